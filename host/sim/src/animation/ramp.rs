//! Numbers that change over some ticks.

use serde::{Deserialize, Serialize};

/// How a change is spread over its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    /// Evenly.
    Linear,
    /// It starts slowly.
    In,
    /// It ends slowly.
    Out,
    /// It starts and ends slowly.
    Smooth,
}

/// A number on its way to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    from: f32,
    to: f32,
    start: u64,
    ticks: u32,
    ease: Ease,
}

impl Ramp {
    /// One that has arrived.
    pub const fn fixed(value: f32) -> Self {
        Self { from: value, to: value, start: 0, ticks: 0, ease: Ease::Linear }
    }

    /// One that goes on from where this is at `tick`. If that is its goal already, nothing changes.
    #[must_use]
    pub fn toward(self, to: f32, tick: u64, ticks: u32, ease: Ease) -> Self {
        if to == self.to { self } else { Self { from: self.at(tick as f64), to, start: tick, ticks, ease } }
    }

    /// Its value at a tick, which may have a fraction.
    pub fn at(&self, tick: f64) -> f32 {
        let passed = tick - self.start as f64;
        if self.ticks == 0 || passed >= f64::from(self.ticks) {
            return self.to;
        }
        let share = (passed.max(0.0) / f64::from(self.ticks)) as f32;
        let share = match self.ease {
            Ease::Linear => share,
            Ease::In => share * share,
            Ease::Out => share * (2.0 - share),
            Ease::Smooth => share * share * (3.0 - 2.0 * share),
        };
        (self.from + (self.to - self.from) * share).clamp(self.from.min(self.to), self.from.max(self.to))
    }

    /// Where it is going.
    pub fn goal(&self) -> f32 {
        self.to
    }

    pub(super) fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The tick at which it arrives.
    pub(super) fn end(&self) -> u64 {
        self.start.saturating_add(self.ticks.into())
    }

    pub(super) fn is_within(&self, least: f32, most: f32) -> bool {
        (least..=most).contains(&self.from) && (least..=most).contains(&self.to)
    }

    pub(super) fn is_share(&self) -> bool {
        self.is_within(0.0, 1.0)
    }
}
