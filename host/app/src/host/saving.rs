//! Saves and autosaves. The game stands still only for the capture.

use std::path::{Path, PathBuf};

use tidelock_api::Snapshot;
use tidelock_sim::TICK_SECONDS;
use tidelock_store::{SaveError, Slots, previous_path, read_save};
use tidelock_vfs::Problem;
use tidelock_view::Picture;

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
const THUMBNAIL_SIZE: (usize, usize) = (480, 270);

impl Host {
    /// Saves to a slot, or to a path that ends in `.save`, and waits until the file is written.
    pub fn save(&mut self, save: &str) -> Result<(), Error> {
        self.guarded(|host| host.save_in_background(save))?;
        self.await_saves()
    }

    pub(crate) fn save_in_background(&mut self, save: &str) -> Result<(), Error> {
        if self.is_guest() {
            self.refuse_as_guest()?;
        }
        if self.is_at_title {
            return Err(self.voice.fail(Problem::error("there is no game to save").help("start or load one first")));
        }
        let path = locate(&self.slots(), save).map_err(|problem| self.voice.fail(problem))?;
        self.begin_save(Target::File(path));
        Ok(())
    }

    pub(crate) fn begin_save(&mut self, target: Target) {
        let lap = Lap::begin("save");
        if self.writer.pending() >= MOST_PENDING {
            let _ = self.await_saves();
        }
        let (snapshot, thumbnail) = (self.capture(), self.thumbnail());
        self.writer.write(snapshot, thumbnail, target);
        self.saved_at_tick = Some(self.current_tick());
        self.timings.save_pause_ms = Some(milliseconds(self.profile.end(lap)));
    }

    /// A small picture of the world, if there is a window. It runs no script.
    fn thumbnail(&mut self) -> Option<Picture> {
        let is_shown = self.game.presentation.is_some() && !self.variables.is_on(Variable::NoPicture);
        let shared = self.window_renderer.clone().filter(|_| is_shown)?;
        let (mut renderer, mut picture) = (shared.borrow_mut(), Picture::new(THUMBNAIL_SIZE.0, THUMBNAIL_SIZE.1));
        let scale = std::mem::replace(&mut renderer.render_scale, 1.0);
        self.draw(&mut renderer, 1.0, &mut picture);
        renderer.render_scale = scale;
        Some(picture)
    }

    /// Whether the player would lose anything if the game ended now.
    pub(crate) fn has_unsaved_play(&self) -> bool {
        self.has_own_game() && self.playback.is_none() && self.saved_at_tick != Some(self.current_tick())
    }

    pub(crate) fn autosave(&mut self) {
        self.ticks_since_autosave = 0;
        if !self.has_own_game() {
            return;
        }
        let in_turn = Target::Autosave(self.slots(), self.variables.number(Variable::AutosaveKeep) as usize);
        self.begin_save(self.autosave_file.clone().map_or(in_turn, Target::File));
    }

    /// How many saves have yet to be reported.
    pub(crate) fn pending_saves(&self) -> usize {
        self.writer.pending()
    }

    /// Keeps what has been played of the host's own game, and ends its recording, before a server's replaces it.
    pub(crate) fn put_own_game_away(&mut self) {
        match self.config.save.take().filter(|_| self.has_own_game()) {
            Some(slot) => self.save(&slot).unwrap_or_else(|error| self.fail_run(error)),
            None if self.has_unsaved_play() => self.autosave(),
            None => {}
        }
        self.end_recording();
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
        self.saved_at_tick.take_if(|_| outcome.is_err());
        let (path, time) = outcome.map_err(|problem| self.voice.afresh(|| self.voice.fail(problem)))?;
        self.timings.save_write_ms = Some(milliseconds(time));
        self.voice.announce_save("saved", &path);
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
