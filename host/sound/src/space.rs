//! How loud a sound is at the listener, and from which side it comes.

use glam::{Affine3A, Vec3};
use tidelock_sim::Spread;

/// The share of its range within which a point has its full volume.
const NEAR: f32 = 0.1;
/// Even the far ear hears a little.
const WIDEST_PAN: f32 = 0.9;

/// The player's ears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    position: Vec3,
    right: Vec3,
}

/// What a place does to a sound.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heard {
    pub gain: f32,
    /// From -1 on the left to 1 on the right.
    pan: f32,
    pub is_point: bool,
}

impl Heard {
    /// A sound with no place.
    pub const EVERYWHERE: Self = Self { gain: 1.0, pan: 0.0, is_point: false };

    /// Left and right, of the same power wherever it is panned.
    pub fn gains(self, volume: f32) -> [f32; 2] {
        [1.0 - self.pan, 1.0 + self.pan].map(|share| share.sqrt() * self.gain * volume)
    }
}

impl Listener {
    /// One who stands upright and looks along `forward`.
    pub fn new(position: Vec3, forward: Vec3) -> Self {
        Self { position, right: forward.cross(Vec3::Y).normalize_or(Vec3::X) }
    }

    /// Hears a sound whose area, if it has one, is moved, turned and stretched by `place`.
    pub(crate) fn hear(&self, spread: Spread, place: Affine3A) -> Heard {
        let local = || place.inverse().transform_point3(self.position);
        let nearest = match spread {
            Spread::Point { .. } => Vec3::ZERO,
            Spread::Box { size, .. } => local().min(size / 2.0).max(-size / 2.0),
            Spread::Sphere { radius, .. } => local().clamp_length_max(radius),
        };
        let way = place.transform_point3(nearest) - self.position;
        let distance = way.length();
        if !distance.is_finite() {
            return Heard::default();
        }
        // A sound gets its direction gradually, so that passing through it does not flip it from ear to ear.
        let (gain, direction) = match spread {
            Spread::Point { range } => {
                let near = range * NEAR;
                let out = ((distance - near) / (range - near)).clamp(0.0, 1.0);
                (near / distance.max(near) * (1.0 - out * out), (distance / 2.0).min(1.0))
            }
            Spread::Box { edge, .. } | Spread::Sphere { edge, .. } => {
                let out = (distance / edge.max(0.05)).min(1.0);
                (1.0 - out * out * (3.0 - 2.0 * out), out)
            }
        };
        let pan = way.normalize_or_zero().dot(self.right) * direction * WIDEST_PAN;
        Heard { gain, pan, is_point: matches!(spread, Spread::Point { .. }) }
    }
}
