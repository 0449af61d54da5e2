//! One clip's clock, and its place among its notifies.
//!
//! The clock counts *laps*, so two blended clips stay in step, and a clip whose length is edited does not jump. A lap
//! keeps the notifies that it began with, and counts those that it has given. So none is lost or repeated, whatever
//! happens to the speed or to the clip's file.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Ease, Ramp};
use crate::TICK_SECONDS;

/// How many notifies a clip can have.
pub const MOST_NOTIFIES: usize = 64;

/// All that the simulation knows of a clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// Its length, and that of the clip it is blended with.
    pub seconds: [f32; 2],
    /// Each notify's share of the length, from 0 to 1 and in order, and its name.
    pub notifies: Vec<(f32, Arc<str>)>,
}

/// A clip that plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    /// Its name; `None` shows what lies under the layer.
    pub clip: Option<Arc<str>>,
    /// The clip that it is blended with.
    pub toward: Option<Arc<str>>,
    /// How far it has replaced the earlier clips of its layer.
    pub fade: Ramp,
    /// How far it replaces what lies under its layer.
    pub weight: Ramp,
    /// The bones that it moves, with all that hangs from them; empty for all.
    pub mask: Vec<Arc<str>>,
    /// Whether it adds to what lies under its layer.
    pub is_additive: bool,
    /// Whether it starts again at its end.
    pub loops: bool,
    /// Whether it keeps its last pose.
    pub holds: bool,
    /// Whether it runs from its end to its start.
    pub is_reversed: bool,
    blend: Ramp,
    speed: f32,
    timing: Arc<Timing>,
    /// The laps that it had run at the tick `since`, from the start of the lap whose notifies are being given.
    laps: f64,
    since: u64,
    /// How many of those have been given. One more stands for the end.
    given: u32,
}

impl Play {
    /// A clip that starts at `tick`, and fades in over `ticks`.
    pub fn new(clip: Option<Arc<str>>, timing: Arc<Timing>, tick: u64, ticks: u32) -> Self {
        Self {
            clip,
            toward: None,
            fade: Ramp::fixed(0.0).toward(1.0, tick, ticks, Ease::Smooth),
            weight: Ramp::fixed(1.0),
            mask: Vec::new(),
            is_additive: false,
            loops: false,
            holds: false,
            is_reversed: false,
            blend: Ramp::fixed(0.0),
            speed: 1.0,
            timing,
            laps: 0.0,
            since: tick,
            given: 0,
        }
    }

    pub(super) fn rest(tick: u64, ticks: u32) -> Self {
        Self::new(None, Arc::default(), tick, ticks)
    }

    /// The length and the notifies of its present lap.
    pub fn timing(&self) -> &Arc<Timing> {
        &self.timing
    }

    /// How far it is blended toward the second clip.
    pub fn blend(&self) -> Ramp {
        self.blend
    }

    /// Its speed, where 1 is as the clip was made.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Its length at a speed of 1.
    pub fn seconds(&self) -> f64 {
        let [first, second] = self.timing.seconds.map(f64::from);
        (first + (second - first) * f64::from(self.blend.goal())).max(TICK_SECONDS)
    }

    /// Whether it has told of its end.
    pub fn has_ended(&self) -> bool {
        self.given as usize > self.timing.notifies.len()
    }

    /// How far through the clip it is at a tick, from 0 to 1.
    pub fn progress(&self, tick: f64) -> f32 {
        let laps = self.laps_at(tick);
        let share = if self.loops { laps - laps.floor() } else { laps.clamp(0.0, 1.0) } as f32;
        if self.is_reversed { 1.0 - share } else { share }
    }

    /// Changes its speed and its blend, with no jump.
    pub fn steer(&mut self, tick: u64, speed: f32, blend: Ramp) {
        if (speed, blend) != (self.speed, self.blend) {
            self.restart_clock(tick);
            (self.speed, self.blend) = (speed, blend);
        }
    }

    /// Has it begin some seconds in, past the notifies before that.
    pub fn skip(&mut self, seconds: f64) {
        let laps = seconds / self.seconds();
        self.laps = if self.loops { laps - laps.floor() } else { laps.min(1.0) };
        self.given = self.timing.notifies.partition_point(|(at, _)| *at < self.laps as f32) as u32;
    }

    /// Stops it where it is, for good and with no word.
    pub(crate) fn halt(&mut self, tick: u64) {
        self.steer(tick, 0.0, self.blend);
        self.given = self.timing.notifies.len() as u32 + 1;
    }

    /// Passes over the notifies that a loop had up to `tick`.
    pub(crate) fn catch_up(&mut self, tick: u64) {
        if self.loops && self.due(true).is_some_and(|due| due <= tick) {
            self.restart_clock(tick);
            let reached = self.laps + self.rate() / 2.0;
            self.laps -= reached.floor();
            let share = reached - reached.floor();
            self.given = self.timing.notifies.partition_point(|(at, _)| f64::from(*at) <= share) as u32;
        }
    }

    /// Laps a tick; at most one, which bounds the notifies of a tick.
    fn rate(&self) -> f64 {
        (f64::from(self.speed) * TICK_SECONDS / self.seconds()).min(1.0)
    }

    fn laps_at(&self, tick: f64) -> f64 {
        self.laps + (tick - self.since as f64) * self.rate()
    }

    fn restart_clock(&mut self, tick: u64) {
        (self.laps, self.since) = (self.laps_at(tick as f64), tick);
    }

    /// The tick nearest to its next notify or its end. A loop has none while its entity is offline.
    pub(super) fn due(&self, is_online: bool) -> Option<u64> {
        if self.clip.is_none() || self.has_ended() || self.loops && !is_online {
            return None;
        }
        let ahead = self.timing.notifies.get(self.given as usize).map_or(1.0, |(at, _)| f64::from(*at)) - self.laps;
        let ticks = if ahead <= 0.0 { 0.0 } else { (ahead / self.rate()).round() };
        ticks.is_finite().then(|| self.since.saturating_add(ticks as u64))
    }

    /// Takes the name of a notify that is due, or `Some(None)` for the end.
    pub(super) fn take_due(
        &mut self,
        tick: u64,
        is_online: bool,
        retime: &mut dyn FnMut(&Self) -> Option<Arc<Timing>>,
    ) -> Option<Option<Arc<str>>> {
        while self.due(is_online)? <= tick {
            let name = self.timing.notifies.get(self.given as usize).map(|(_, name)| name.clone());
            if name.is_some() || !self.loops {
                self.given += 1;
                return Some(name);
            }
            self.restart_clock(tick);
            // A loop that has fallen behind, as in a damaged save, does not make up for it.
            (self.laps, self.given) = (if self.laps < 3.0 { self.laps - 1.0 } else { 0.0 }, 0);
            self.timing = retime(self).unwrap_or_else(|| self.timing.clone());
        }
        None
    }

    pub(super) fn is_sound(&self) -> bool {
        let Timing { seconds, notifies } = &*self.timing;
        [self.fade, self.weight, self.blend].iter().all(Ramp::is_share)
            && (0.0..=100.0).contains(&self.speed)
            && self.laps.abs() < 1e17
            && self.since < 1 << 52
            && self.mask.len() <= 64
            && seconds.iter().all(|seconds| seconds.is_finite() && *seconds >= 0.0)
            && notifies.len() <= MOST_NOTIFIES
            && notifies.iter().all(|(at, _)| (0.0..=1.0).contains(at))
            && notifies.is_sorted_by(|a, b| a.0 <= b.0)
    }
}
