//! Saves and autosaves. The game stands still only for the capture.

use std::path::{Path, PathBuf};

use tidelock_api::Snapshot;
use tidelock_sim::TICK_SECONDS;
use tidelock_store::{SaveError, Slots, previous_path, read_save};
use tidelock_vfs::Problem;

use super::writer::Outcome;
use super::{Host, Target};
use crate::Error;
use crate::console::Variable;
use crate::error::problem_from;
use crate::profile::Lap;
use crate::report::milliseconds;

/// The slot of F5 and F9, and of `save` and `load` with no name.
pub(crate) const QUICK_SLOT: &str = "quick";
/// Each save that waits holds a copy of the game, so with this many the game waits too.
const MOST_PENDING: usize = 3;

impl Host {
    /// Saves to a slot, or to a path that ends in `.save`, and waits until the file is written.
    pub fn save(&mut self, save: &str) -> Result<(), Error> {
        self.guarded(|host| host.save_in_background(save))?;
        self.await_saves()
    }

    pub(crate) fn save_in_background(&mut self, save: &str) -> Result<(), Error> {
        let path = locate(&self.slots(), save).map_err(|problem| self.voice.fail(problem))?;
        self.begin_save(Target::File(path));
        Ok(())
    }

    pub(crate) fn begin_save(&mut self, target: Target) {
        let lap = Lap::begin("save");
        if self.writer.pending() >= MOST_PENDING {
            let _ = self.await_saves();
        }
        let snapshot = self.capture();
        self.writer.write(snapshot, target);
        self.timings.save_pause_ms = Some(milliseconds(self.profile.end(lap)));
    }

    pub(crate) fn autosave(&mut self) {
        self.ticks_since_autosave = 0;
        self.begin_save(Target::Autosave(self.slots(), self.variables.number(Variable::AutosaveKeep) as usize));
    }

    pub(super) fn autosave_if_due(&mut self) {
        self.ticks_since_autosave += 1;
        let interval = self.variables.number(Variable::Autosave);
        if interval > 0.0 && self.ticks_since_autosave as f64 >= (interval / TICK_SECONDS).round() {
            self.autosave();
        }
    }

    /// Reports the saves that have been written meanwhile.
    pub(super) fn collect_saves(&mut self) {
        while let Some(outcome) = self.writer.poll() {
            let _ = self.report_save(outcome);
        }
    }

    /// Waits for every save, and returns how the last one went.
    pub(crate) fn await_saves(&mut self) -> Result<(), Error> {
        let mut last = Ok(());
        while let Some(outcome) = self.writer.wait() {
            last = self.report_save(outcome);
        }
        last
    }

    fn report_save(&mut self, outcome: Outcome) -> Result<(), Error> {
        let (path, time) = outcome.map_err(|problem| self.voice.afresh(|| self.voice.fail(problem)))?;
        self.timings.save_write_ms = Some(milliseconds(time));
        self.voice.announce(&format!("saved {}", path.display()));
        Ok(())
    }
}

/// The file that a player means by a slot name or a path.
pub(super) fn locate(slots: &Slots, save: &str) -> Result<PathBuf, Problem> {
    slots.resolve(save).map_err(problem_from)
}

/// Reads a save. Its bytes, which a recording embeds, are empty unless they are asked for.
pub(crate) fn read_snapshot(path: &Path, keep_bytes: bool) -> Result<(Snapshot, Vec<u8>), Problem> {
    let save = read_save(path).map_err(|error| match error {
        SaveError::Missing { .. } => problem_from(error).help("`tidelock saves list` shows the saves that there are"),
        error => problem_from(error),
    })?;
    let bytes = if keep_bytes { save.to_bytes().map_err(problem_from)? } else { Vec::new() };
    let snapshot = Snapshot::from_save(save).map_err(|reason| {
        let is_whole = |path: &PathBuf| read_save(path).is_ok_and(|save| Snapshot::from_save(save).is_ok());
        let previous = Some(previous_path(path)).filter(is_whole);
        problem_from(SaveError::Damaged { path: Some(path.to_owned()), member: None, reason, previous })
    })?;
    Ok((snapshot, bytes))
}
