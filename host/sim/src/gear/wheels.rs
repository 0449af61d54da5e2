//! Springs and tyres.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::{Driving, Rigid, Wheel, WheelPose, WheelState};
use crate::limits::confine;
use crate::{Animation, Bend, DT, Ease, EntityId};

/// How often the wheels take turns to correct each other.
const ROUNDS: usize = 4;
/// How much a spring stiffens toward the end of its travel, in shares of its load at rest.
const PROGRESSION: f32 = 3.0;
/// The most that a damper or a bump stop bears, in the same shares. It keeps a kerb from throwing the body.
const HARDEST: f32 = 6.0;
/// The slope of the slip angle at which a tyre has all its grip.
const SLIP: f32 = 0.07;
/// Metres a second under which a tyre does not slip at all.
const CREEP: f32 = 0.15;
/// Metres a second, each second, that rolling costs.
const ROLLING: f32 = 0.3;
/// What is left of a locked wheel's grip.
const LOCKED_GRIP: f32 = 0.45;
/// The share of its speed that a wheel keeps for each tick in the air.
const COASTING: f32 = 0.98;

/// What a wheel's ray met.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    pub entity: EntityId,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    /// That of the ground at the point.
    pub velocity: Vec3,
    /// What the wheel took from the ground in this step.
    pub impulse: Vec3,
}

/// An impulse along one way, which stops the motion along it as far as its bounds allow.
struct Hold {
    point: Vec3,
    way: Vec3,
    bounds: (f32, f32),
    impulse: f32,
}

impl Hold {
    fn tighten(&mut self, body: &mut Rigid, ground: Vec3) {
        let speed = (body.velocity_at(self.point) - ground).dot(self.way);
        let wanted = self.impulse - speed * body.mass_at(self.point, self.way);
        let impulse = wanted.max(self.bounds.0).min(self.bounds.1);
        body.push(self.way * (impulse - self.impulse), self.point);
        self.impulse = impulse;
    }
}

/// A wheel on the ground.
struct Tyre {
    index: usize,
    /// The bump stop, the grip to the side, and the brake.
    holds: [Hold; 3],
    /// That of the spring and the engine.
    impulse: Vec3,
    /// Metres a second by which the engine spins it.
    wheelspin: f32,
}

impl Wheel {
    /// The origin, direction and length of its ray, which starts at the top of its travel.
    pub(crate) fn ray(&self, body: &Rigid) -> (Vec3, Vec3, f32) {
        let origin = body.pose.translation + body.pose.rotation * (self.offset + Vec3::Y * self.travel);
        (origin, body.pose.rotation * Vec3::NEG_Y, 2.0 * self.travel + self.radius)
    }

    /// How far above its rest the hub is. On a bump it may be beyond its travel.
    pub(crate) fn lift(&self, footing: Option<&Footing>) -> f32 {
        footing.map_or(-self.travel, |footing| self.travel + self.radius - footing.distance)
    }

    /// Puts a wheel's move of the tick `moved` into an animation for the picture.
    pub(crate) fn show(&self, state: &WheelState, moved: u64, animation: &mut Animation) {
        let Some(slot) = &self.slot else { return };
        for (pose, ticks) in [(state.previous, 0), (state.pose, 1)] {
            let turn = Quat::from_rotation_y(pose.steer) * Quat::from_rotation_x(-pose.angle);
            let bend = Bend { turn, offset: Vec3::Y * pose.lift, ..Bend::NONE };
            // If scripts have set all the bones that can be, the wheel is drawn at rest.
            _ = animation.bend(slot, bend, moved.saturating_sub(1), ticks, Ease::Linear);
        }
    }

    /// `shares` are one over the number of wheels, and of those that the engine turns on the ground.
    fn tyre(&self, index: usize, body: &Rigid, footing: &Footing, driving: Driving, shares: (f32, f32)) -> Tyre {
        let (Footing { point, normal, .. }, turn) = (*footing, body.pose.rotation);
        let (mass, gravity) = (body.mass * shares.0, body.gravity.length());
        let (rest, squeeze) = (mass * gravity * DT, self.lift(Some(footing)) / self.travel);
        let motion = body.velocity_at(point) - footing.velocity;

        let spring = rest * (1.0 + squeeze.min(1.0) + PROGRESSION * squeeze.clamp(0.0, 1.0).powi(2));
        // A damper that took more than the motion itself would feed it.
        let damper = 2.0 * self.damping * (gravity / self.travel).sqrt() * mass * DT;
        let damper = damper.min(body.mass_at(point, normal) * shares.0);
        let load = (spring + (-motion.dot(normal) * damper).min(rest * HARDEST)).max(0.0);

        let heading = turn * Quat::from_rotation_y(driving.steer * self.steer) * Vec3::NEG_Z;
        let forward = heading.reject_from_normalized(normal).normalize_or_zero();
        let side = forward.cross(normal);
        let is_locked = driving.handbrake && self.handbrake;
        // Half the grip comes with the mere touch, so that bumps do not take the steering away.
        let grip = self.grip * (load.min(3.0 * rest) + rest) / 2.0 * if is_locked { LOCKED_GRIP } else { 1.0 };
        let slip = ((motion.dot(side).abs() + CREEP) / (motion.dot(forward).abs() * SLIP + CREEP)).min(1.0);
        let engine = if self.drive && !is_locked { driving.push * body.mass * shares.1 * DT } else { 0.0 };
        let push = engine.max(-grip).min(grip);
        let brake = if is_locked { grip } else { ((driving.brake + ROLLING) * mass * DT).min(grip) };

        let up = turn * Vec3::Y;
        let raised = point + up * ((body.center - point).dot(up) * (1.0 - self.lean));
        let hold = |point, way, bounds| Hold { point, way, bounds, impulse: 0.0 };
        Tyre {
            index,
            holds: [
                hold(point, normal, (0.0, if squeeze > 1.0 { rest * HARDEST } else { 0.0 })),
                hold(raised, side, (-grip * slip, grip * slip)),
                hold(raised, forward, (-brake, brake)),
            ],
            impulse: forward * push + normal * load,
            wheelspin: (engine - push) / (mass * DT),
        }
    }
}

/// Gives a body the impulses of its wheels for one step, and notes them in the footings.
pub(crate) fn roll(
    body: &mut Rigid,
    (wheels, states): (&[Wheel], &mut [WheelState]),
    footings: &mut [Option<Footing>],
    driving: Driving,
) {
    let standing = || wheels.iter().zip(&*footings).enumerate().filter_map(|(at, (it, on))| Some((at, it, (*on)?)));
    let driven = standing().filter(|(_, wheel, _)| wheel.drive).count().max(1);
    let shares = ((wheels.len() as f32).recip(), (driven as f32).recip());
    let mut tyres: Vec<_> = standing().map(|(at, it, on)| (it.tyre(at, body, &on, driving, shares), on)).collect();

    // The tyres answer the motion that the body would have at the end of the step, so it does not creep on a slope.
    body.velocity += body.gravity * DT;
    for (tyre, footing) in &tyres {
        let load = footing.normal * tyre.impulse.dot(footing.normal);
        body.push(load, footing.point);
        body.push(tyre.impulse - load, tyre.holds[2].point);
    }
    for _ in 0..ROUNDS {
        for (tyre, footing) in &mut tyres {
            tyre.holds.iter_mut().for_each(|hold| hold.tighten(body, footing.velocity));
        }
    }

    for state in &mut *states {
        (state.ground, state.speed, state.skid) = (None, state.speed * COASTING, 0.0);
    }
    for (Tyre { index, holds, impulse, wheelspin }, footing) in tyres {
        let [_, side, along] = holds.each_ref().map(|it| (body.velocity_at(it.point) - footing.velocity).dot(it.way));
        let speed = if driving.handbrake && wheels[index].handbrake { 0.0 } else { along + wheelspin };
        let skid = (side.abs() - along.abs() * SLIP).max(0.0) + (speed - along).abs();
        let (sound, state) = (confine(Vec3::new(speed, skid, 0.0)), &mut states[index]);
        (state.speed, state.skid) = (sound.x, sound.y);
        state.ground = Some((footing.entity, confine(footing.point), footing.normal));
        let impulse = holds.iter().fold(impulse, |sum, hold| sum + hold.way * hold.impulse);
        footings[index] = Some(Footing { impulse, ..footing });
    }
    for ((wheel, state), footing) in wheels.iter().zip(states).zip(&*footings) {
        if driving.handbrake && wheel.handbrake {
            state.speed = 0.0;
        }
        let pose = WheelPose {
            lift: wheel.lift(footing.as_ref()).min(wheel.travel),
            steer: driving.steer * wheel.steer,
            angle: (state.pose.angle + state.speed / wheel.radius * DT) % TAU,
        };
        state.previous = std::mem::replace(&mut state.pose, pose);
    }
}
