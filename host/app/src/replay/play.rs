//! Playing a replay.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tidelock_api::{Output, Snapshot, Stop};
use tidelock_store::Save;
use tidelock_store::replay::{Journal, read_journal};
use tidelock_vfs::{Catalog, Origin, Problem, Selection};

use super::drafts::Unpacked;
use super::{FORMAT, Header, Launched, Record, RecordedMod, Source, build};
use crate::console::Variables;
use crate::error::problem_from;
use crate::game::{Game, Role};
use crate::launch::{Begin, Launch, scan};
use crate::voice::Voice;
use crate::{Config, Error, Host};

/// A replay that is being played.
#[derive(Default)]
pub(crate) struct Playback {
    pub(super) records: VecDeque<Record>,
    /// How many of those that were read from a file are ticks.
    pub ticks_left: u64,
    drafts: Unpacked,
    captured: Option<Snapshot>,
    /// What is not as it was recorded, by the id of the mod; the program's is empty.
    differences: BTreeMap<String, String>,
    /// The tick of the last hash that matched.
    checked: Option<u64>,
    rerun: Option<Rerun>,
}

/// Other mods for a replay's input. Their game takes its own course, so the recorded hashes and stops do not hold.
pub(crate) struct Rerun {
    /// Ids or paths, in place of the recorded mods, unless there are none.
    pub named: Vec<String>,
    /// The ids of those that play, in load order.
    pub kept: Vec<String>,
}

impl Rerun {
    /// `found` has the id or path of each `recorded` mod.
    fn select(&self, recorded: &[RecordedMod], found: Vec<String>) -> Selection {
        if !self.named.is_empty() {
            return Selection::subset(self.named.clone(), self.kept.clone());
        }
        Selection::subset(found, recorded.iter().map(|it| it.id.clone()).filter(|id| self.kept.contains(id)).collect())
    }
}

impl Playback {
    pub fn read(path: &Path, voice: &Voice) -> Result<Self, Problem> {
        let refuse = |why: &str| Problem::error(format!("the replay {} cannot be played: {why}", path.display()));
        let Journal { header, records, truncated } = read_journal::<Header, Record>(path).map_err(problem_from)?;
        if header.format != FORMAT {
            return Err(refuse(&format!("it has format {}, from {}", header.format, header.build)));
        }
        let mut playback = Self::default();
        if header.build != build() {
            playback.note(voice, "", format!("it was recorded by {}, and this is {}", header.build, build()));
        }
        if truncated {
            voice.problem(Problem::warning("the replay is cut short or damaged, so it ends at its last whole record"));
        }
        playback.ticks_left = records.iter().filter(|record| matches!(record, Record::Tick { .. })).count() as u64;
        for record in records {
            match record {
                Record::Draft(draft) => playback.drafts.add(draft).map_err(|error| refuse(&error.to_string()))?,
                record => playback.records.push_back(record),
            }
        }
        Ok(playback)
    }

    /// The mods of each start, load and reload.
    pub fn selections(&self, catalog: &Catalog) -> Vec<Selection> {
        let of = |record: &Record| {
            let Record::Launch(launched) = record else { return None };
            let named = launched.mods.iter().map(|recorded| self.find(recorded, catalog)).collect();
            Some(Selection { named, is_exact: true, ..Selection::default() })
        };
        self.records.iter().filter_map(of).collect()
    }

    fn note(&mut self, voice: &Voice, id: &str, difference: String) {
        voice.problem(Problem::warning(format!("the replay may not match: {difference}")));
        self.differences.insert(id.to_owned(), difference);
    }

    fn launch(&mut self, launched: Launched, mods_dirs: &[PathBuf], voice: &Rc<Voice>) -> Result<Game, Error> {
        let damaged = |why: String| voice.fail(Problem::error(format!("the replay is damaged: {why}")));
        let Launched { source, mods, settings, variables, limits } = launched;
        let saved;
        let begin = match &source {
            Source::New { seed, mode, level } => {
                Begin::New { seed: *seed, mode: mode.as_deref(), level: level.as_deref() }
            }
            Source::Save(bytes) => {
                let save = Save::from_bytes(bytes).map_err(|error| error.to_string());
                saved = save.and_then(Snapshot::from_save).map_err(damaged)?;
                Begin::Load(&saved)
            }
            Source::Capture => {
                saved = self.captured.take().ok_or_else(|| damaged("a reload has nothing to restore".to_owned()))?;
                Begin::Reload(&saved)
            }
        };
        let catalog = scan(mods_dirs);
        let named = mods.iter().map(|recorded| self.find(recorded, &catalog)).collect();
        let selection = match &self.rerun {
            Some(rerun) => rerun.select(&mods, named),
            None => Selection { named, is_exact: true, ..Selection::default() },
        };
        // Differences are told first, since one may be why the launch fails.
        if self.rerun.is_none()
            && let Ok(plan) = catalog.select(&selection)
        {
            for recorded @ RecordedMod { id, version, hash, .. } in &mods {
                if self.drafts.folder_of(recorded).is_none() && plan.vfs.content_hash(id) != *hash {
                    self.note(voice, id, format!("mod `{id}` differs from the one recorded (version {version})"));
                }
            }
        }
        let (essential, limits, progress) = (Vec::new(), limits.into(), Default::default());
        Launch {
            role: Role::Player,
            catalog: &catalog,
            selection,
            essential,
            settings,
            variables,
            limits,
            begin,
            progress,
            test: None,
        }
        .run(voice)
    }

    /// The id or path of a recorded mod: its draft, else the one in the mods folders, else where it was.
    fn find(&self, recorded: &RecordedMod, catalog: &Catalog) -> String {
        let is_found = catalog.mods().iter().any(|found| found.id == recorded.id && found.origin != Origin::Bundled);
        let as_it_was = recorded.path.as_deref().filter(|path| !is_found && path.exists());
        self.drafts.folder_of(recorded).or(as_it_was).map_or_else(|| recorded.id.clone(), |it| it.display().to_string())
    }

    fn plan_stops(&self, game: &Game, stops: Vec<Stop>) {
        if self.rerun.is_none() {
            game.sim.plan_stops(stops);
        }
    }

    fn mismatch(&self, tick: u64) -> Problem {
        let since = self.checked.map_or(String::new(), |checked| format!(" (it did at tick {checked})"));
        let message = format!("the replay does not match the recording at tick {tick}{since}");
        if self.differences.is_empty() {
            return Problem::error(message).help(
                "every mod is as it was recorded, so one may depend on the collector or on an unpromised order; \
                 `tidelock verify` can find it",
            );
        }
        let causes: Vec<&str> = self.differences.values().map(String::as_str).collect();
        Problem::error(format!("{message}: {}", causes.join("; ")))
    }
}

impl Host {
    /// A host that plays the replay in a file.
    pub(crate) fn replay(config: Config, path: &Path) -> Result<Self, Error> {
        let voice = Voice::new(config.listener.clone());
        let playback = Playback::read(path, &voice).map_err(|problem| voice.fail(problem))?;
        Self::following(playback, config, voice)
    }

    /// A host that feeds the replay in a file to other mods.
    pub(crate) fn rerun(config: Config, path: &Path, rerun: Rerun) -> Result<Self, Error> {
        let voice = Voice::new(config.listener.clone());
        let playback = Playback::read(path, &voice).map_err(|problem| voice.fail(problem))?;
        Self::following(Playback { rerun: Some(rerun), ..playback }, config, voice)
    }

    pub(super) fn following(mut playback: Playback, config: Config, voice: Rc<Voice>) -> Result<Self, Error> {
        let Some(Record::Launch(launched)) = playback.records.pop_front() else {
            return Err(voice.fail(Problem::error("the replay holds no game")));
        };
        let game = playback.launch(*launched, &config.mods_dirs, &voice)?;
        let mut host = Self::around(game, config, voice, Variables::default());
        host.playback = Some(playback);
        Ok(host)
    }

    /// Plays what was recorded between two ticks, and ends the game at the end of the replay.
    pub(crate) fn play_until_tick(&mut self) {
        while let Some(playback) = self.playback.as_mut().filter(|_| self.is_running) {
            match playback.records.front() {
                Some(Record::Tick { .. }) => return,
                Some(_) => self.play_record(),
                None => {
                    self.is_running = false;
                    self.voice.reply(&match playback.checked {
                        Some(tick) => format!("the replay matches the recording up to tick {tick}"),
                        None => "the replay holds no hash to check it by".to_owned(),
                    });
                }
            }
        }
    }

    pub(crate) fn play_tick(&mut self) {
        self.play_until_tick();
        if self.is_running {
            self.play_record();
        }
    }

    /// Plays the next record. A failure ends the game.
    pub(super) fn play_record(&mut self) {
        let Some(mut playback) = self.playback.take() else { return };
        if let Some(Err(error)) = playback.records.pop_front().map(|record| self.play(record, &mut playback)) {
            self.fail_run(error);
            self.is_running = false;
        }
        self.playback = Some(playback);
    }

    fn play(&mut self, record: Record, playback: &mut Playback) -> Result<(), Error> {
        match record {
            Record::Launch(launched) => {
                let game = playback.launch(*launched, &self.config.mods_dirs, &self.voice)?;
                self.replace_game(game);
            }
            Record::Tick { inputs, stops } => {
                playback.ticks_left = playback.ticks_left.saturating_sub(1);
                playback.plan_stops(&self.game, stops);
                self.run_tick(inputs);
            }
            Record::Apply { input, stops } => {
                playback.plan_stops(&self.game, stops);
                self.apply(input);
            }
            Record::Capture { stops } => {
                playback.plan_stops(&self.game, stops);
                playback.captured = Some(self.capture());
            }
            Record::Limits(limits) => self.set_limits(limits.into()),
            Record::Hash { .. } if playback.rerun.is_some() => {}
            Record::Hash { tick, hash } if hash == self.state_hash() => playback.checked = Some(tick),
            Record::Hash { tick, .. } => return Err(self.voice.fail(playback.mismatch(tick))),
            Record::Draft(_) => {}
        }
        Ok(())
    }
}
