//! The queue behind timers and waiting tasks.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::TICK_RATE;

/// Keeps a due tick exact as a Lua number.
const LONGEST_DELAY: u64 = (1 << 52) - 1;

/// A delay in ticks: the nearest number, and at least one.
pub fn delay_ticks(seconds: f64) -> u64 {
    ((seconds * f64::from(TICK_RATE)).round() as u64).clamp(1, LONGEST_DELAY)
}

/// Keys that fall due, in order of tick and then of age.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// From due tick and serial number to key.
    queue: BTreeMap<(u64, u64), u64>,
    places: FxHashMap<u64, (u64, u64)>,
    serial: u64,
}

impl Schedule {
    /// An empty schedule.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a key as the youngest of its tick. A key that is already there moves.
    pub fn add(&mut self, due: u64, key: u64) {
        self.serial += 1;
        if let Some(old) = self.places.insert(key, (due, self.serial)) {
            self.queue.remove(&old);
        }
        self.queue.insert((due, self.serial), key);
    }

    /// Takes a key out, and says whether it was there.
    pub fn remove(&mut self, key: u64) -> bool {
        self.places.remove(&key).and_then(|place| self.queue.remove(&place)).is_some()
    }

    /// The tick on which a key falls due.
    pub fn due_of(&self, key: u64) -> Option<u64> {
        self.places.get(&key).map(|&(due, _)| due)
    }

    /// Takes out the first key that is due on or before `tick`.
    pub fn pop_due(&mut self, tick: u64) -> Option<u64> {
        let key = self.queue.first_entry().filter(|first| first.key().0 <= tick)?.remove();
        self.places.remove(&key);
        Some(key)
    }

    /// How many keys wait.
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// Whether none waits.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Each key with its due tick, in firing order. Adding them in this order restores the schedule.
    pub fn entries(&self) -> Vec<(u64, u64)> {
        self.queue.iter().map(|(&(due, _), &key)| (key, due)).collect()
    }
}
