//! How far a start, a load or a reload has come, for a thread that shows it.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tidelock_api::Output;
use tidelock_vfs::{Problem, Vfs};

use crate::voice::Voice;

/// What is being done.
#[derive(Clone)]
pub(crate) struct Stage {
    /// When the whole began.
    pub since: Instant,
    /// The key of its translation.
    pub caption: &'static str,
    /// The name of the mod, if it concerns one.
    pub subject: String,
    /// The share that is done, roughly. It never falls.
    pub share: f32,
}

impl Stage {
    pub fn first() -> Self {
        Self { since: Instant::now(), caption: "loading-files", subject: String::new(), share: 0.05 }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<Option<Stage>>>);

/// Loading lasts until this is dropped.
pub(crate) struct Loading(Progress);

impl Progress {
    pub fn begin(&self) -> Loading {
        *self.lock() = Some(Stage::first());
        Loading(self.clone())
    }

    /// `None` unless something is loading.
    pub fn stage(&self) -> Option<Stage> {
        self.lock().clone()
    }

    fn reach(&self, caption: &'static str, subject: &str, share: f32) {
        if let Some(stage) = &mut *self.lock() {
            *stage = Stage { since: stage.since, caption, subject: subject.to_owned(), share: share.max(stage.share) };
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Stage>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        *self.0.lock() = None;
    }
}

/// The realms' way out, which also follows their loading: first the simulation's, then the client's.
pub(super) struct Reporting {
    voice: Rc<Voice>,
    progress: Progress,
    names: Vec<String>,
    is_simulation_loaded: Cell<bool>,
}

impl Reporting {
    pub fn new(voice: Rc<Voice>, progress: Progress, files: &Vfs) -> Self {
        let names = files.mods().iter().map(|loaded| loaded.manifest.name.clone()).collect();
        Self { voice, progress, names, is_simulation_loaded: Cell::new(false) }
    }
}

impl Output for Reporting {
    fn print(&self, line: &[u8]) {
        self.voice.print(line);
    }

    fn log(&self, level: tracing::Level, mod_id: &str, text: &str) {
        self.voice.log(level, mod_id, text);
    }

    fn problem(&self, problem: Problem) {
        self.voice.problem(problem);
    }

    fn loading(&self, place: usize) {
        let done = place as f32 / self.names.len().max(1) as f32;
        match (self.names.get(place), self.is_simulation_loaded.get()) {
            (Some(name), false) => self.progress.reach("loading-mod", name, 0.15 + 0.4 * done),
            (None, false) => {
                self.is_simulation_loaded.set(true);
                self.progress.reach("loading-world", "", 0.55);
            }
            (_, true) => self.progress.reach("loading-client", "", 0.85 + 0.15 * done),
        }
    }
}
