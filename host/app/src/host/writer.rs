//! The thread that encodes and writes saves, in the order in which they were captured.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tidelock_api::Snapshot;
use tidelock_store::{Save, Slots, write_save};
use tidelock_vfs::Problem;
use tidelock_view::Picture;

use crate::calendar::now;
use crate::error::problem_from;

/// Where a save goes.
pub(crate) enum Target {
    File(PathBuf),
    /// The oldest of this many autosaves, which is known only once the earlier ones are written.
    Autosave(Slots, usize),
}

/// The file that was written, and how long that took.
pub(super) type Outcome = Result<(PathBuf, Duration), Problem>;

/// Dropping it waits for the saves that are under way.
#[derive(Default)]
pub(super) struct Writer {
    outcomes: VecDeque<Receiver<Outcome>>,
    /// Each save's thread first waits for the one before.
    last: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn write(&mut self, snapshot: Snapshot, thumbnail: Option<Picture>, target: Target) {
        let (sender, outcome) = mpsc::channel();
        let (before, saved_at) = (self.last.take(), now());
        let work = move || {
            join(before);
            let (began, span) = (Instant::now(), tracing::trace_span!("save", name = "write save").entered());
            let path = match target {
                Target::File(path) => path,
                Target::Autosave(slots, keep) => slots.next_autosave(keep),
            };
            let thumbnail = thumbnail.and_then(|picture| picture.to_png().ok());
            let written = write_save(&path, &Save { thumbnail, ..snapshot.into_save(saved_at) });
            drop(span);
            let _ = sender.send(written.map(|()| (path, began.elapsed())).map_err(problem_from));
        };
        self.last = thread::Builder::new().name("save".to_owned()).spawn(work).ok();
        self.outcomes.push_back(outcome);
    }

    /// How many outcomes have not been taken.
    pub fn pending(&self) -> usize {
        self.outcomes.len()
    }

    /// The next outcome, if it is there already.
    pub fn poll(&mut self) -> Option<Outcome> {
        let outcome = match self.outcomes.front()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            received => received.unwrap_or_else(|_| lost()),
        };
        self.outcomes.pop_front();
        Some(outcome)
    }

    /// The next outcome, if any is to come.
    pub fn wait(&mut self) -> Option<Outcome> {
        Some(self.outcomes.pop_front()?.recv().unwrap_or_else(|_| lost()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        join(self.last.take());
    }
}

fn join(thread: Option<JoinHandle<()>>) {
    // A thread that panicked has dropped its sender, and is reported that way.
    let _ = thread.map(JoinHandle::join);
}

fn lost() -> Outcome {
    Err(Problem::error("the game was not saved: the thread that writes saves failed"))
}
