//! The queue behind timers and waiting tasks.

use std::collections::BTreeSet;

use crate::TICK_RATE;

/// Keeps a due tick exact as a Lua number.
const LONGEST_DELAY: u64 = (1 << 52) - 1;

/// A delay in ticks: the nearest number, and at least one.
pub fn delay_ticks(seconds: f64) -> u64 {
    ((seconds * f64::from(TICK_RATE)).round() as u64).clamp(1, LONGEST_DELAY)
}

/// Ids that fall due, in order of tick and then of id.
#[derive(Clone, Debug, Default)]
pub struct Schedule(BTreeSet<(u64, u64)>);

impl Schedule {
    /// Has an id fall due on a tick.
    pub fn add(&mut self, due: u64, id: u64) {
        self.0.insert((due, id));
    }

    /// Takes that back.
    pub fn remove(&mut self, due: u64, id: u64) {
        self.0.remove(&(due, id));
    }

    /// Takes out the first id that is due on or before `tick`, and returns it after its due tick.
    pub fn pop_due(&mut self, tick: u64) -> Option<(u64, u64)> {
        self.0.first().filter(|(due, _)| *due <= tick)?;
        self.0.pop_first()
    }
}
