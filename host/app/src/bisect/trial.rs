//! Playing the game with some of its mods, unheard, and leaving nothing on the disk.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tidelock_api::Output;
use tidelock_store::Slots;
use tidelock_vfs::{Mod, Problem, Selection, Severity};
use tracing::Level;

use super::symptom::{Signature, Symptom};
use crate::error::problem_from;
use crate::frame::InputScript;
use crate::host::{Opening, read_snapshot, selection};
use crate::launch::{PLAYED_WITHOUT, scan};
use crate::replay::{Playback, Rerun};
use crate::report::milliseconds;
use crate::voice::{Bar, Voice};
use crate::{Config, Error, Host, Listener};

/// A tick is slow only if it is in this many runs out of as many, since anything else on the machine can delay it once.
const SLOW_RUNS: usize = 3;
/// The longest that a timed tick is put off for a job or the disk, as it would be in real time.
const PATIENCE: Duration = Duration::from_secs(1);

/// The game that has the fault.
pub(crate) struct Subject {
    pub config: Config,
    pub replay: Option<PathBuf>,
    pub input: Option<PathBuf>,
    pub exec: Vec<String>,
    /// `None` for the whole replay.
    pub ticks: Option<u64>,
    pub interrupted: Arc<AtomicBool>,
}

/// One time that the fault was seen.
pub(super) struct Sighting {
    pub what: String,
    /// What the game had to do without.
    pub notes: Vec<Problem>,
}

/// Keeps a game's problems, and drops what it says.
#[derive(Default)]
struct Ear {
    errors: RefCell<Vec<Problem>>,
    notes: RefCell<Vec<Problem>>,
}

impl Listener for Ear {
    fn print(&self, _: &[u8]) {}

    fn log(&self, _: Level, _: &str, _: &str) {}

    fn problem(&self, problem: &Problem, _: &str) {
        if problem.severity == Severity::Error {
            self.errors.borrow_mut().push(problem.clone());
        } else if problem.message.starts_with(PLAYED_WITHOUT) {
            self.notes.borrow_mut().push(problem.clone());
        }
    }
}

/// How a run stands, after its start or a tick.
struct Moment<'a> {
    /// How many ticks it has played.
    played: u64,
    /// The game's own count.
    tick: u64,
    took: Duration,
    /// Those since the last moment.
    errors: &'a [Problem],
}

pub(super) struct Bench<'a> {
    subject: Subject,
    /// In load order.
    mods: Vec<Mod>,
    default_mode: Option<String>,
    /// Read in the game of all the mods, which has all the actions.
    script: Option<InputScript>,
    bar: &'a Bar,
    voice: &'a Voice,
}

impl<'a> Bench<'a> {
    pub fn new(mut subject: Subject, bar: &'a Bar, voice: &'a Voice) -> Result<Self, Error> {
        let config = &mut subject.config;
        let save = config.load.as_deref().map(|save| Slots::new(&config.saves_dir).resolve(save));
        let save = save.transpose().map_err(|error| voice.fail(problem_from(error)).into_usage())?;
        let read = save.as_deref().map(|path| read_snapshot(path, false)).transpose().map_err(|it| voice.fail(it))?;
        config.load = save.map(|path| path.display().to_string());
        // Otherwise an error in `--exec` would be put down to whichever mod comes last in each trial.
        config.set.insert(0, ("lua_mod".to_owned(), tidelock_api::CONSOLE.to_owned()));

        let catalog = scan(&config.mods_dirs);
        let replay = subject.replay.as_deref().map(|path| Playback::read(path, voice));
        let replay = replay.transpose().map_err(|problem| voice.fail(problem))?;
        let selections = match &replay {
            Some(replay) if config.mods.is_empty() => replay.selections(&catalog),
            _ => vec![selection(config, &catalog, read.as_ref().map(|(snapshot, _)| snapshot), Vec::new())],
        };
        let (mut mods, mut default_mode) = (Vec::<Mod>::new(), None);
        for selection in selections {
            let plan = catalog.select(&selection).map_err(|problems| voice.fail_with(problems))?;
            voice.problems(&plan.problems);
            for loaded in plan.vfs.mods() {
                if mods.iter().all(|known| known.id != loaded.id) {
                    mods.push(loaded.clone());
                }
            }
            default_mode = plan.default_mode;
            voice.quote_from(Some(plan.vfs));
        }
        subject.ticks = subject.ticks.into_iter().chain(replay.map(|replay| replay.ticks_left)).min();
        bar.set_total(subject.ticks.unwrap_or(0));
        bar.describe("with all the mods");
        Ok(Self { subject, mods, default_mode, script: None, bar, voice })
    }

    pub fn mods(&self) -> &[Mod] {
        &self.mods
    }

    /// Shows the first error of a mod's that mentions `text`, in the game of all the mods.
    pub fn first_error(&mut self, text: &str) -> Result<Option<(Symptom, Sighting)>, Error> {
        let folders: Vec<String> = self.mods.iter().map(|it| format!("{}/", it.id)).collect();
        let is_in_a_mod = |file: &String| folders.iter().any(|folder| file.starts_with(folder));
        let (voice, mut found) = (self.voice, None);
        self.play(None, false, |Moment { tick, errors, .. }| {
            for error in errors {
                if error.mod_id.is_none() && !error.file.as_ref().is_some_and(is_in_a_mod) {
                    // Such as a slip in `--exec`, which may be why the fault does not come.
                    voice.problem(error.clone());
                } else if found.is_none() && mentions(error, text) {
                    voice.problem(error.clone());
                    let when = if tick == 0 { "the start".to_owned() } else { format!("tick {tick}") };
                    let sighting = Sighting { what: format!("this error, of {when},"), notes: Vec::new() };
                    found = Some((Symptom::Error(Signature::of(error)), sighting));
                }
            }
            found.is_some()
        })?;
        Ok(found)
    }

    /// Looks for a symptom in the game of the mods `ids` alone.
    pub fn try_with(&mut self, ids: &[String], symptom: &Symptom) -> Result<Option<Sighting>, Error> {
        let signature = match symptom {
            Symptom::Error(signature) => signature,
            Symptom::SlowTick(limit) => return self.slow_tick(Some(ids), *limit),
        };
        let mut is_seen = false;
        let notes = self.play(Some(ids), false, |moment| {
            is_seen = moment.errors.iter().any(|error| Signature::of(error) == *signature);
            is_seen
        })?;
        Ok(is_seen.then(|| Sighting { what: "the error".to_owned(), notes }))
    }

    /// Looks for a tick that is slow in every run. After each false alarm more ticks are gathered before they are
    /// checked, so that a busy machine costs few more runs.
    pub fn slow_tick(&mut self, ids: Option<&[String]>, limit: Duration) -> Result<Option<Sighting>, Error> {
        let (mut cleared, mut batch) = (0, 1);
        loop {
            let mut slow = Vec::new();
            let notes = self.play(ids, true, |Moment { played, tick, took, .. }| {
                slow.extend((played > cleared && took > limit).then_some((played, tick, took)));
                slow.len() >= batch
            })?;
            let stopped_at = slow.last().filter(|_| slow.len() >= batch).map(|&(played, ..)| played);
            for _ in 1..SLOW_RUNS {
                let Some(&(last, ..)) = slow.last() else { break };
                let suspects = std::mem::take(&mut slow);
                self.play(ids, true, |Moment { played, tick, took, .. }| {
                    let found = suspects.binary_search_by_key(&played, |it| it.0).ok().filter(|_| took > limit);
                    slow.extend(found.map(|found| (played, tick, took.min(suspects[found].2))));
                    played >= last
                })?;
            }
            if let Some(&(_, tick, took)) = slow.first() {
                let (limit, took) = (milliseconds(limit), milliseconds(took));
                let what = format!("a tick of over {limit} ms, as tick {tick} is at {took:.1} ms,");
                return Ok(Some(Sighting { what, notes }));
            }
            let Some(played) = stopped_at else { return Ok(None) };
            (cleared, batch) = (played, batch * 8);
        }
    }

    /// Plays until `is_enough` or the end, and returns the notes. With no `ids` the game is the one that was asked for,
    /// so it must start, unless its failure is enough.
    fn play(
        &mut self,
        ids: Option<&[String]>,
        is_timed: bool,
        mut is_enough: impl FnMut(Moment) -> bool,
    ) -> Result<Vec<Problem>, Error> {
        let scratch = tempfile::tempdir().map_err(|error| self.voice.fail(problem_from(error)))?;
        let ear = Rc::new(Ear::default());
        let config =
            Config { saves_dir: scratch.path().to_owned(), listener: ear.clone(), ..self.subject.config.clone() };
        self.bar.set(0);
        self.heed_signals()?;
        let started = self.start(config, ids);
        let tick = started.as_ref().map_or(0, Host::current_tick);
        if is_enough(Moment { played: 0, tick, took: Duration::ZERO, errors: &ear.errors.take() }) {
            return Ok(ear.notes.take());
        }
        let mut host = match started {
            Ok(host) => host,
            Err(_) if ids.is_some() => return Ok(Vec::new()),
            Err(error) => return Err(Error { is_usage: error.is_usage, ..self.voice.fail_with(error.problems) }),
        };
        // The first mods folder is where scripts write levels.
        host.config.mods_dirs.insert(0, scratch.path().join("mods"));
        if let Some(path) = self.subject.input.as_deref().filter(|_| ids.is_none()) {
            self.script = Some(InputScript::read(path, &host.scheme().actions).map_err(|it| self.voice.fail(it))?);
        }
        self.subject.exec.iter().for_each(|line| host.buffer.push(line));
        for played in 1..=self.subject.ticks.unwrap_or(0) {
            self.heed_signals()?;
            let took = self.tick(&mut host, is_timed).map_err(|crash| self.voice.fail_with(crash.problems))?;
            self.bar.set(played);
            let moment = Moment { played, tick: host.current_tick(), took, errors: &ear.errors.take() };
            if is_enough(moment) || !host.is_running() {
                break;
            }
        }
        let _ = host.await_saves();
        Ok(ear.notes.take())
    }

    fn start(&self, config: Config, ids: Option<&[String]>) -> Result<Host, Error> {
        let named = config.mods.clone();
        if let Some(path) = &self.subject.replay {
            let all = || self.mods.iter().map(|it| it.id.clone()).collect();
            return Host::rerun(config, path, Rerun { named, kept: ids.map_or_else(all, <[_]>::to_vec) });
        }
        let Some(ids) = ids else { return Host::new(config) };
        let subset = Some(Selection::subset(named, ids.to_vec()));
        let mode = config.mode.clone().or_else(|| self.default_mode.clone());
        Host::start(Config { mode, ..config }, Opening { subset, ..Opening::default() })
    }

    /// As [`Host::tick`]. The time is that of the tick and the client's frame, without the commands before them.
    fn tick(&self, host: &mut Host, is_timed: bool) -> Result<Duration, Error> {
        let mut took = Duration::ZERO;
        host.guarded(|host| {
            host.profile.begin_frame();
            host.service();
            let due = Instant::now();
            while is_timed && host.would_wait() && due.elapsed() < PATIENCE {
                std::thread::sleep(Duration::from_micros(200));
            }
            if host.is_running() {
                self.script.iter().for_each(|script| script.feed(host));
                let began = Instant::now();
                host.step();
                host.frame_for_tick();
                took = began.elapsed();
                host.end_frame();
            }
            Ok(())
        })?;
        Ok(took)
    }

    fn heed_signals(&self) -> Result<(), Error> {
        if self.subject.interrupted.load(Ordering::Relaxed) {
            return Err(self.voice.fail(Problem::error("the search was interrupted")));
        }
        Ok(())
    }
}

fn mentions(error: &Problem, text: &str) -> bool {
    let place = error.file.as_ref().map(|file| format!("{file}:{}", error.line.unwrap_or(0)));
    error.message.contains(text) || place.is_some_and(|place| place.contains(text))
}
