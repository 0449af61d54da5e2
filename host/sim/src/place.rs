//! Positions with their turns.

use std::ops::Mul;

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::is_usable;
use crate::limits::confine;
use crate::physics::Pose;

/// Turns pitch, yaw and roll into a rotation. At zero an entity faces -Z; positive pitch looks up, positive yaw left.
pub fn orientation(rotation: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, rotation.y, rotation.x, rotation.z)
}

/// A position and a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Where.
    pub position: Vec3,
    /// Which way, of length 1.
    pub turn: Quat,
}

impl Place {
    /// The place that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { position: self.turn.inverse() * -self.position, turn: self.turn.inverse() }
    }

    /// A place on the way to another.
    #[must_use]
    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self { position: self.position.lerp(to.position, share), turn: self.turn.lerp(to.turn, share) }
    }

    /// Whether the world can hold it.
    pub fn is_sound(&self) -> bool {
        is_usable(self.position) && self.turn.is_normalized()
    }
}

impl Mul for Place {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self {
            position: confine(self.position + self.turn * inner.position),
            turn: (self.turn * inner.turn).normalize(),
        }
    }
}

impl From<Place> for Pose {
    fn from(place: Place) -> Self {
        Self::from_parts(place.position, place.turn)
    }
}

impl From<Pose> for Place {
    fn from(pose: Pose) -> Self {
        Self { position: pose.translation, turn: pose.rotation }
    }
}
