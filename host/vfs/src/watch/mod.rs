//! Noticing edits.
//!
//! Editors save in too many ways for events to be interpreted. An event only says which mod to look at: its files are
//! then compared with how they were when last reported, and a difference counts once it has stopped changing. A slow
//! sweep over every mod covers the disks that send no events.

mod followed;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::{EventKindMask, PathOp, RecommendedWatcher, RecursiveMode, WatchPathConfig, Watcher as _};

use self::followed::{Followed, HASH_BUDGET};
use crate::{Origin, Problem, Vfs};

/// The time between looks at a mod that may be changing.
const LOOK_INTERVAL: Duration = Duration::from_millis(25);
const SWEEP_INTERVAL: Duration = Duration::from_secs(2);
/// Sweeps are spaced to take at most one part in this many of a core's time.
const SWEEP_SHARE: u32 = 200;

enum Signal {
    /// Something may have happened at these paths.
    Touched(Vec<PathBuf>),
    Stop,
}

/// Reports edits to the mods of a [`Vfs`], once for each save. The disk is examined on another thread.
pub struct Watcher {
    state: Arc<Mutex<State>>,
    signals: Sender<Signal>,
    changes: Receiver<Vec<String>>,
}

impl Watcher {
    /// A watcher that follows nothing yet.
    pub fn new() -> Result<Self, Problem> {
        let (signals, inbox) = mpsc::channel();
        let (outbox, changes) = mpsc::channel();
        let sender = signals.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            let _ = sender.send(Signal::Touched(event.map_or_else(|error| error.paths, |event| event.paths)));
        };
        let events = RecommendedWatcher::new(forward, notify::Config::default().with_event_kinds(EventKindMask::CORE))
            .inspect_err(|error| {
                tracing::warn!("edits will be noticed late, as the system gives no file events: {error}")
            });
        let state = Arc::new(Mutex::new(State { events: events.ok(), ..State::default() }));
        let shared = state.clone();
        std::thread::Builder::new()
            .name("watcher".to_owned())
            .spawn(move || run(&shared, &inbox, &outbox))
            .map_err(|error| Problem::error(format!("cannot watch for edits: {error}")))?;
        Ok(Self { state, signals, changes })
    }

    /// Follows the mods of `vfs`, skipped ones too. Call it again after each reload: an edit made since the last poll,
    /// or since `vfs` was selected, is still reported.
    pub fn follow(&mut self, vfs: &Vfs) {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).follow(vfs);
        let _ = self.signals.send(Signal::Touched(Vec::new()));
    }

    /// The sorted `MOD_ID/PATH`s that were changed, added or removed since the last poll. It never waits.
    pub fn poll(&mut self) -> Vec<String> {
        self.changes.try_iter().flatten().collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

fn run(state: &Mutex<State>, inbox: &Receiver<Signal>, outbox: &Sender<Vec<String>>) {
    let mut next_sweep = Instant::now() + SWEEP_INTERVAL;
    let mut busy = false;
    loop {
        let wait = if busy { Duration::ZERO } else { next_sweep.saturating_duration_since(Instant::now()) };
        let first = match inbox.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            signal => signal.ok(),
        };
        std::thread::sleep(LOOK_INTERVAL);
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut touched = BTreeSet::new();
        for signal in first.into_iter().chain(inbox.try_iter()) {
            match signal {
                Signal::Touched(paths) => touched.extend(paths),
                Signal::Stop => return,
            }
        }
        let started = Instant::now();
        let sweep = started >= next_sweep;
        let changed = state.look(&touched, sweep);
        if sweep {
            next_sweep = Instant::now() + SWEEP_INTERVAL.max(started.elapsed() * SWEEP_SHARE);
        }
        if !changed.is_empty() && outbox.send(changed).is_err() {
            return;
        }
        busy = state.mods.values().any(|followed| followed.stirred);
    }
}

#[derive(Default)]
struct State {
    events: Option<RecommendedWatcher>,
    mods: HashMap<Origin, Followed>,
    mods_dirs: Vec<PathBuf>,
}

impl State {
    fn follow(&mut self, vfs: &Vfs) {
        self.mods_dirs.clone_from(&vfs.mods_dirs);
        let mut before = std::mem::take(&mut self.mods);
        let mut budget = HASH_BUDGET;
        for loaded in vfs.mods().iter().chain(&vfs.skipped).filter(|it| it.origin.path().is_some()) {
            let followed = match before.remove(&loaded.origin) {
                Some(followed) => followed.reloaded(loaded),
                None => Followed::new(loaded, &mut budget),
            };
            self.mods.insert(loaded.origin.clone(), followed);
        }
        // A mod that an edit took out of the game may be brought back by the next one.
        for (origin, mut followed) in before {
            followed.look(&origin, &self.mods_dirs);
            if followed.was_edited() {
                self.mods.insert(origin, followed);
            }
        }
    }

    /// Returns the changed paths, once every mod is at rest.
    fn look(&mut self, touched: &BTreeSet<PathBuf>, sweep: bool) -> Vec<String> {
        let mut folders = BTreeSet::new();
        for (origin, followed) in &mut self.mods {
            let is_touched = followed.is_among(touched);
            if sweep || is_touched || followed.stirred {
                let moved = followed.look(origin, &self.mods_dirs);
                // A folder that was replaced by one of the same name needs watching again.
                if moved || is_touched {
                    folders.extend(followed.folders());
                }
            }
        }
        self.watch(folders);
        if self.mods.values().all(Followed::is_at_rest) {
            self.mods.values_mut().flat_map(Followed::take_changes).collect()
        } else {
            Vec::new()
        }
    }

    fn watch(&mut self, folders: BTreeSet<PathBuf>) {
        let Some(events) = &mut self.events else { return };
        let watch = |folder| PathOp::Watch(folder, WatchPathConfig::new(RecursiveMode::NonRecursive));
        let mut pending: Vec<PathOp> = folders.into_iter().map(watch).collect();
        while !pending.is_empty() {
            // A folder that cannot be watched is left to the sweep.
            pending = events.update_paths(pending).map_or_else(|error| error.remaining, |()| Vec::new());
        }
    }
}
