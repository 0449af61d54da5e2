//! One tick of a character's body, which the simulation and a client that predicts both take.

use glam::Vec3;

use super::{Physics, Pose};
use crate::limits::confine;
use crate::{BodyDef, DT, EntityId};

/// How a tick leaves a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    /// Its centre.
    pub position: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
}

impl Physics {
    /// Moves a character, which is at `position` already, by its velocity, gravity and a force.
    #[inline]
    pub fn step_character(
        &mut self,
        id: EntityId,
        &BodyDef { manual, gravity_scale, .. }: &BodyDef,
        (mut position, mut velocity): (Vec3, Vec3),
        force: Option<Vec3>,
        is_kin: &impl Fn(EntityId) -> bool,
    ) -> Walk {
        if !manual {
            let push = force.map_or(Vec3::ZERO, |force| self.response(id, force, Vec3::ZERO).0);
            velocity = confine(velocity + (self.gravity() * gravity_scale + push) * DT);
        }
        let (motion, pushes) = (if manual { Vec3::ZERO } else { velocity * DT }, velocity.with_y(0.0) != Vec3::ZERO);
        let stride = self.stride(id, (position, motion), pushes, is_kin);
        if !manual {
            position = stride.unwrap_or_else(|| self.walk(id, position, &mut velocity, is_kin));
            self.place(id, Pose::from_translation(position));
        }
        let grounded = stride.is_some() || self.touch_down(id, velocity, is_kin) && (manual || velocity.y <= 0.0);
        if grounded && !manual {
            velocity.y = 0.0;
        }
        Walk { position, velocity, grounded }
    }
}
