//! The joints that scripts make. Saves store these: append variants, never reorder them.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

use crate::limits::{FORCE_LIMIT, LARGEST, SMALLEST, between};
use crate::{EntityId, Place};

/// A joint's number, from 1 up. None is ever used twice in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JointId(pub u64);

/// What a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JointKind {
    /// Nothing.
    Fixed,
    /// Turning about a point.
    Ball,
    /// Turning about its axis.
    Hinge,
    /// Moving along its axis.
    Slider,
    /// Everything, within a distance.
    Rope,
    /// Everything, but it pulls and pushes toward a distance.
    Spring,
}

/// What drives a hinge or a slider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Motor {
    /// It keeps up radians or metres a second.
    Speed(f32),
    /// It makes for a position.
    Target(f32),
}

/// What can be changed about a joint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The least position of a hinge or a slider.
    pub min: Option<f32>,
    /// The greatest; for a ball, how far its axis may swing.
    pub max: Option<f32>,
    /// Of a rope, or of a spring at rest.
    pub length: Option<f32>,
    /// Of a spring, or of a motor that has a target.
    pub stiffness: Option<f32>,
    /// How strongly it resists moving.
    pub damping: Option<f32>,
    /// What drives it.
    pub motor: Option<Motor>,
    /// The most newtons or newton metres of its motor.
    pub motor_force: Option<f32>,
    /// The newtons that break it.
    pub break_force: Option<f32>,
    /// Whether its two bodies collide.
    pub collide: bool,
}

/// A joint between two entities, or between one and the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// What it leaves free.
    pub kind: JointKind,
    /// What it holds.
    pub entity: EntityId,
    /// What it holds that to; `None` for the world.
    pub other: Option<EntityId>,
    /// Its anchor in each of those, with X along its axis.
    pub frames: [Place; 2],
    /// Its limits, motor and strength.
    pub tuning: Tuning,
}

impl Joint {
    /// The most joints in a world, which bounds their share of a step.
    pub const MOST: usize = 10_000;
    /// The most joints of one entity.
    pub(crate) const MOST_OF_ONE: usize = 256;

    /// The entities that it joins.
    pub fn ends(&self) -> impl Iterator<Item = EntityId> + use<> {
        [self.entity].into_iter().chain(self.other)
    }

    /// Says what is wrong with it, if physics cannot take it.
    pub fn check(&self) -> Result<(), String> {
        use JointKind::{Ball, Fixed, Hinge, Rope, Slider, Spring};
        if self.other == Some(self.entity) {
            return Err("a joint needs two different entities".into());
        }
        if !self.frames.iter().all(|frame| frame.is_sound()) {
            return Err("a joint's anchor is too far away".into());
        }
        let Tuning { min, max, length, stiffness, damping, motor, motor_force, break_force, .. } = self.tuning;
        let (speed, target) = match motor {
            Some(Motor::Speed(speed)) => (Some(speed), None),
            Some(Motor::Target(target)) => (None, Some(target)),
            None => (None, None),
        };
        let reach = if self.kind == Slider { LARGEST } else { PI };
        // A name, its value, the joints that have it, and its range.
        type Key<'a> = (&'a str, Option<f32>, &'a [JointKind], f32, f32);
        let keys: [Key; 9] = [
            ("min", min, &[Hinge, Slider], -reach, max.unwrap_or(reach)),
            ("max", max, &[Ball, Hinge, Slider], if self.kind == Ball { 0.0 } else { -reach }, reach),
            ("length", length, &[Rope, Spring], SMALLEST, LARGEST),
            ("stiffness", stiffness, &[Hinge, Slider, Spring], SMALLEST, 1e9),
            ("damping", damping, &[Ball, Hinge, Slider, Spring], 0.0, 1e9),
            ("motor_speed", speed, &[Hinge, Slider], -1000.0, 1000.0),
            ("motor_target", target, &[Hinge, Slider], -reach, reach),
            ("motor_force", motor_force, &[Hinge, Slider], 0.0, FORCE_LIMIT),
            ("break_force", break_force, &[Fixed, Ball, Hinge, Slider, Rope, Spring], 0.0, FORCE_LIMIT),
        ];
        keys.into_iter().try_for_each(|(key, value, kinds, least, most)| match value {
            Some(_) if !kinds.contains(&self.kind) => {
                Err(format!("a {} joint has no `{key}`", format!("{:?}", self.kind).to_lowercase()))
            }
            Some(value) => between(key, value, least, most),
            None => Ok(()),
        })
    }
}
