//! Writing a replay.

use std::path::Path;
use std::time::Duration;

use tidelock_sim::TICK_RATE;
use tidelock_store::replay::JournalWriter;
use tidelock_vfs::{Mod, Problem};

use super::drafts::Copies;
use super::{FORMAT, Header, Launched, Record, RecordedMod, Source, build};
use crate::Host;
use crate::error::problem_from;
use crate::profile::Lap;

/// Hashes are a second of game time apart, or further if they would take more of it than this.
const HASH_TIME_A_SECOND: Duration = Duration::from_millis(20);

/// Where records go.
pub(crate) enum Recorder {
    File {
        journal: JournalWriter,
        copies: Copies,
        ticks_to_hash: u32,
    },
    /// For another host in this process to follow.
    Memory(Vec<Record>),
}

impl Recorder {
    pub fn to_file(path: &Path) -> Result<Self, Problem> {
        let journal = JournalWriter::create(path, &Header { format: FORMAT, build: build() }).map_err(problem_from)?;
        Ok(Self::File { journal, copies: Copies::default(), ticks_to_hash: 1 })
    }
}

impl Host {
    /// Adds a record, if there is a recording. If the disk refuses, the game goes on without one.
    pub(crate) fn record(&mut self, make: impl FnOnce() -> Record) {
        let written = match &mut self.recorder {
            None => return,
            Some(Recorder::Memory(records)) => return records.push(make()),
            Some(Recorder::File { journal, .. }) => {
                let record = make();
                let is_routine = matches!(record, Record::Tick { .. });
                journal.append(&record).and_then(|()| if is_routine { Ok(()) } else { journal.flush() })
            }
        };
        if let Err(error) = written {
            self.recorder = None;
            self.fail_run(self.voice.fail(problem_from(error).help("the recording ends here")));
        }
    }

    pub(crate) fn record_launch(&mut self, mut source: Source) {
        let Some(recorder) = &mut self.recorder else { return };
        let plan = &self.game.plan;
        let describe = |loaded: &Mod| RecordedMod {
            id: loaded.id.clone(),
            version: loaded.manifest.version.to_string(),
            hash: plan.vfs.content_hash(&loaded.id),
            // A journal can hold only a path that is Unicode.
            path: loaded.origin.path().and_then(|path| path.canonicalize().ok()).filter(|path| path.to_str().is_some()),
        };
        let mods: Vec<RecordedMod> = plan.vfs.mods().iter().map(describe).collect();
        // A replay names every mod, which could make another mode the default.
        if let Source::New { mode: mode @ None, .. } = &mut source {
            mode.clone_from(&plan.default_mode);
        }
        let drafts = match recorder {
            Recorder::File { copies, .. } => copies.update(&mods, &plan.vfs),
            Recorder::Memory(_) => Vec::new(),
        };
        drafts.into_iter().for_each(|draft| self.record(|| Record::Draft(draft)));
        let (settings, limits) = (self.game.settings(), self.game.setup.limits.into());
        let variables = self.game.setup.variables.clone();
        self.record(|| Record::Launch(Box::new(Launched { source, mods, settings, variables, limits })));
    }

    /// Call it after each tick.
    pub(crate) fn record_hash_if_due(&mut self) {
        if let Some(Recorder::File { ticks_to_hash, .. }) = &mut self.recorder {
            *ticks_to_hash -= 1;
            if *ticks_to_hash == 0 {
                self.record_hash();
            }
        }
    }

    pub(crate) fn end_recording(&mut self) {
        self.record_hash();
        self.recorder = None;
    }

    fn record_hash(&mut self) {
        let Some(Recorder::File { ticks_to_hash, .. }) = &mut self.recorder else { return };
        let lap = Lap::begin("record");
        let (tick, hash) = (self.game.sim.current_tick(), self.game.sim.state_hash());
        let seconds = self.profile.end(lap).div_duration_f64(HASH_TIME_A_SECOND).clamp(1.0, 60.0);
        *ticks_to_hash = seconds as u32 * TICK_RATE;
        self.record(|| Record::Hash { tick, hash });
    }
}
