//! What carries a body: wheels and buoyancy. Saves store these.
//!
//! Both are forces that follow from where the body is and how it moves. A [`Craft`] remembers only the controls, and
//! what scripts and the picture are told.

mod floats;
mod wheels;

use std::sync::Arc;

pub(crate) use floats::Water;
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};
pub(crate) use wheels::{Footing, roll};

use crate::limits::{between, each_between};
use crate::physics::Pose;
use crate::{BodyKind, EntityId, is_usable};

/// The wheels and the buoyancy of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gear {
    /// Its wheels.
    pub wheels: Vec<Wheel>,
    /// How it floats, if it does.
    pub buoyancy: Option<Buoyancy>,
}

/// A wheel on a spring. It is a ray, and has no solid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wheel {
    /// Where its hub is while it bears an even share of the weight.
    pub offset: Vec3,
    /// Its radius.
    pub radius: f32,
    /// How far the hub can go up, and down.
    pub travel: f32,
    /// At 1, a bounce just dies without swinging back.
    pub damping: f32,
    /// The tyre's coefficient of friction.
    pub grip: f32,
    /// How much the tyre's forces tip the body: 1 as in nature, 0 not at all.
    pub lean: f32,
    /// A factor on the steering angle.
    pub steer: f32,
    /// Whether the engine turns it.
    pub drive: bool,
    /// Whether the handbrake locks it.
    pub handbrake: bool,
    /// The slot or the bone that shows it.
    pub slot: Option<Arc<str>>,
}

/// How a body floats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buoyancy {
    /// The share of its hull that is under water when it floats. Above 1 it sinks.
    pub draft: f32,
    /// The box that displaces water; `None` for the box around the body.
    pub size: Option<Vec3>,
    /// Where that box's centre is, if it has a `size`.
    pub offset: Vec3,
    /// How fast water slows it along each of its axes: at 1, to a third in about a second.
    pub drag: Vec3,
    /// The same for turning.
    pub spin_drag: f32,
    /// Radians a second, each second, that turn it upright when it lies on its side.
    pub righting: f32,
}

/// What a script has asked of the wheels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Driving {
    /// Metres a second, each second, forward.
    pub push: f32,
    /// Radians to the left.
    pub steer: f32,
    /// Metres a second, each second.
    pub brake: f32,
    /// Whether the handbrake is on.
    pub handbrake: bool,
}

/// A wheel as of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelState {
    /// What it stands on, where, and the way that the surface faces.
    pub ground: Option<(EntityId, Vec3, Vec3)>,
    /// Metres a second at its rim.
    pub speed: f32,
    /// Metres a second at which its tyre slides.
    pub skid: f32,
    /// How it is placed.
    pub pose: WheelPose,
    previous: WheelPose,
}

/// How a wheel is placed, from its rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelPose {
    /// Metres up.
    pub lift: f32,
    /// Radians to the left.
    pub steer: f32,
    /// Radians that it has rolled forward.
    pub angle: f32,
}

/// The state of a body that has [`Gear`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Craft {
    pub(crate) driving: Driving,
    /// Whether `driving` has changed since the last step.
    pub(crate) is_roused: bool,
    /// The last tick at which it was awake.
    pub(crate) moved: u64,
    /// One for each wheel.
    pub wheels: Vec<WheelState>,
    /// The share of its hull that is under water.
    pub submersion: f32,
}

/// A copy of a dynamic body, on which the impulses of one step are tried out.
#[derive(Clone, Copy)]
pub(crate) struct Rigid {
    pub pose: Pose,
    pub mass: f32,
    /// Its centre of mass, in the world.
    pub center: Vec3,
    /// The inverse of its inertia, in the world.
    pub agility: Mat3,
    /// The gravity that acts on it.
    pub gravity: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// The sum of the impulses so far, and of their moments.
    pub impulse: Vec3,
    pub moment: Vec3,
}

impl Rigid {
    fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center)
    }

    /// The mass that an impulse along `way` meets at a point.
    fn mass_at(&self, point: Vec3, way: Vec3) -> f32 {
        let lever = (point - self.center).cross(way);
        (self.mass.recip() + lever.dot(self.agility * lever)).recip()
    }

    fn push(&mut self, impulse: Vec3, point: Vec3) {
        self.impulse += impulse;
        self.velocity += impulse / self.mass;
        self.twist((point - self.center).cross(impulse));
    }

    fn twist(&mut self, moment: Vec3) {
        self.moment += moment;
        self.spin += self.agility * moment;
    }
}

impl Gear {
    /// The most wheels on a body.
    pub const MOST_WHEELS: usize = 16;

    pub(crate) fn check(&self, kind: BodyKind) -> Result<(), String> {
        if kind != BodyKind::Dynamic {
            return Err("only a `dynamic` body can have `wheels` or `buoyancy`".into());
        }
        if self.wheels.len() > Self::MOST_WHEELS {
            return Err(format!("a body can have {} wheels, not {}", Self::MOST_WHEELS, self.wheels.len()));
        }
        for (wheel, number) in self.wheels.iter().zip(1..) {
            wheel.check().map_err(|why| format!("wheel {number}: {why}"))?;
        }
        self.buoyancy.iter().try_for_each(Buoyancy::check).map_err(|why| format!("`buoyancy`: {why}"))
    }
}

impl Wheel {
    fn check(&self) -> Result<(), String> {
        each_between("offset", self.offset.to_array(), -500.0, 500.0)?;
        between("radius", self.radius, 0.01, 20.0)?;
        between("travel", self.travel, 0.02, 10.0)?;
        between("damping", self.damping, 0.0, 5.0)?;
        between("grip", self.grip, 0.0, 10.0)?;
        between("lean", self.lean, 0.0, 1.0)?;
        between("steer", self.steer, -1.0, 1.0)
    }
}

impl Buoyancy {
    fn check(&self) -> Result<(), String> {
        between("draft", self.draft, 0.02, 100.0)?;
        each_between("size", self.size.unwrap_or(Vec3::ONE).to_array(), 0.001, 1000.0)?;
        each_between("offset", self.offset.to_array(), -500.0, 500.0)?;
        each_between("drag", [self.drag.x, self.drag.y], 0.0, 100.0)?;
        between("forward_drag", self.drag.z, 0.0, 100.0)?;
        between("spin_drag", self.spin_drag, 0.0, 100.0)?;
        between("righting", self.righting, 0.0, 200.0)
    }
}

impl Driving {
    pub(crate) fn check(&self) -> Result<(), String> {
        between("push", self.push, -1000.0, 1000.0)?;
        between("steer", self.steer, -1.5, 1.5)?;
        between("brake", self.brake, 0.0, 1000.0)
    }
}

impl Craft {
    pub(crate) fn check(&self) -> Result<(), String> {
        let is_sound = |wheel: &WheelState| {
            let poses = [wheel.pose, wheel.previous].map(|pose| Vec3::new(pose.lift, pose.steer, pose.angle));
            let (_, point, normal) = wheel.ground.unwrap_or((EntityId(0), Vec3::ZERO, Vec3::Y));
            poses.into_iter().chain([point, normal, Vec3::new(wheel.speed, wheel.skid, 0.0)]).all(is_usable)
        };
        if self.wheels.len() > Gear::MOST_WHEELS || !self.wheels.iter().all(is_sound) {
            return Err("its wheels are nowhere".into());
        }
        self.driving.check().and(between("submersion", self.submersion, 0.0, 1.0))
    }
}
