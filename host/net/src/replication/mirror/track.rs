//! One entity's recent past, and where that puts it at any tick.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::TICK_RATE;

use super::store::Opened;
use crate::replication::content::aspect;
use crate::replication::pose::{Frame, Grain, Motion, Pose};

/// An entity goes on by itself for twice the time between its last two updates, within these ticks.
pub const LEAST_COASTING: u64 = 12;
const MOST_COASTING: u64 = 600;

pub type Looks = [Option<Arc<Opened>>; aspect::COUNT];

#[derive(Clone, Default)]
pub struct Sample {
    pub tick: u64,
    pub pose: Pose,
    pub frame: Frame,
    pub is_moving: bool,
    pub looks: Arc<Looks>,
}

/// How far the mirror has come.
#[derive(Clone, Copy)]
pub struct Times {
    /// The last tick that was shown, and the first that may still be.
    pub shown: u64,
    pub earliest: u64,
    /// Nothing moves after this tick.
    pub horizon: u64,
    pub most_samples: usize,
}

#[derive(Default)]
pub struct Track {
    /// Earlier packets have nothing to say of it.
    pub sequence: u64,
    /// The ticks in which it came and went.
    pub born: u64,
    pub gone: Option<u64>,
    /// By tick. Only one that has gone can have none.
    samples: VecDeque<Sample>,
    /// Metres a tick after the last sample, and for how many ticks.
    drift: Vec3,
    coasting: u64,
}

/// The nearest vector that the picture and physics can take.
pub fn confine(vector: Vec3) -> Vec3 {
    vector.clamp(Vec3::splat(-1e7), Vec3::splat(1e7))
}

impl Sample {
    /// This, with what a packet says of the pose.
    pub fn moved(self, motion: Motion, origin: Vec3) -> Self {
        let frame = motion.frame.unwrap_or(self.frame);
        let is_relative = motion.grain != Grain::Exact && frame.carrier.is_none();
        let pose = Pose {
            position: confine(if is_relative { origin + motion.position } else { motion.position }),
            orientation: motion.orientation.unwrap_or(self.pose.orientation),
            velocity: motion.velocity.map_or(self.pose.velocity, confine),
        };
        Self { pose, frame, is_moving: motion.is_moving, ..self }
    }
}

impl Track {
    pub fn starting_at(born: u64) -> Self {
        Self { born, samples: VecDeque::with_capacity(1), ..Self::default() }
    }

    pub fn last(&self) -> Option<&Sample> {
        self.samples.back()
    }

    pub fn push(&mut self, mut sample: Sample, times: Times) {
        let (mut slope, mut gap) = (Vec3::ZERO, 0);
        if let Some(last) = self.samples.back() {
            sample.tick = sample.tick.max(last.tick);
            if last.is_moving && last.frame == sample.frame {
                gap = sample.tick - last.tick;
                slope = (sample.pose.position - last.pose.position) / gap.max(1) as f32;
            }
            // It sets out from where it was last shown, or else from its rest a tick ago.
            let start = if last.is_moving { times.shown } else { sample.tick.saturating_sub(1) };
            if last.tick == sample.tick {
                self.samples.pop_back();
            } else if (last.tick + 1..sample.tick).contains(&start) && last.pose != sample.pose {
                let start = Sample { tick: start, pose: self.coast(last, start.min(times.horizon)), ..last.clone() };
                self.samples.push_back(start);
            }
        }
        // What a script moves by its position has no velocity.
        self.drift = if sample.pose.velocity == Vec3::ZERO { slope } else { sample.pose.velocity / TICK_RATE as f32 };
        self.coasting = (2 * gap).clamp(LEAST_COASTING, MOST_COASTING);
        self.samples.push_back(sample);
        self.forget_before(times.earliest);
        while self.samples.len() > times.most_samples {
            self.samples.remove(1);
        }
    }

    pub fn forget_before(&mut self, tick: u64) {
        while self.samples.get(1).is_some_and(|next| next.tick <= tick) {
            self.samples.pop_front();
        }
    }

    fn coast(&self, last: &Sample, tick: u64) -> Pose {
        if !last.is_moving || last.frame.carrier.is_some() || tick <= last.tick {
            return last.pose;
        }
        let ticks = (tick - last.tick).min(self.coasting) as f32;
        Pose { position: confine(last.pose.position + self.drift * ticks), ..last.pose }
    }

    /// The sample that holds at a tick, and the pose in its frame.
    pub fn at(&self, tick: u64, horizon: u64) -> Option<(&Sample, Pose)> {
        let at = self.samples.iter().skip(1).take_while(|sample| sample.tick <= tick).count();
        let from = self.samples.get(at)?;
        let pose = match self.samples.get(at + 1) {
            None => self.coast(from, tick.min(horizon)),
            Some(to) if tick <= from.tick || to.frame != from.frame || to.pose == from.pose => from.pose,
            Some(to) => {
                let (share, from, to) = ((tick - from.tick) as f32 / (to.tick - from.tick) as f32, from.pose, to.pose);
                Pose {
                    position: confine(from.position.lerp(to.position, share)),
                    orientation: from.orientation.lerp(to.orientation, share),
                    velocity: confine(from.velocity.lerp(to.velocity, share)),
                }
            }
        };
        Some((from, pose))
    }
}
