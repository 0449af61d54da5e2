//! Scripts' joints as rapier's. An end that is not in physics is a fixed body of the joint's own.

use std::f32::consts::PI;

use rapier3d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, RigidBodyBuilder, RigidBodyHandle,
};

use super::{Physics, Pose};
use crate::limits::LARGEST;
use crate::{BodyKind, DT, EntityId, Joint, JointId, JointKind, Motor, Tuning};

/// How hard a motor with a speed corrects it, each second.
const GRIP: f32 = 1000.0;
/// Of a motor with a target, for each kilogram.
const MOTOR_STIFFNESS: f32 = 100.0;
/// Newtons a metre, and newton seconds a metre.
const SPRING: (f32, f32) = (1000.0, 20.0);

/// What one end of a joint holds on to.
#[derive(Clone, Copy)]
pub(crate) enum End {
    Body(EntityId),
    Pin(Pose),
}

fn build(id: JointId, def: &Joint) -> GenericJoint {
    let Tuning { min, max, length, stiffness, damping, motor, motor_force, collide, .. } = def.tuning;
    let mut joint = GenericJoint::new(match def.kind {
        JointKind::Fixed => JointAxesMask::LOCKED_FIXED_AXES,
        JointKind::Ball => JointAxesMask::LOCKED_SPHERICAL_AXES,
        JointKind::Hinge => JointAxesMask::LOCKED_REVOLUTE_AXES,
        JointKind::Slider => JointAxesMask::LOCKED_PRISMATIC_AXES,
        JointKind::Rope | JointKind::Spring => JointAxesMask::empty(),
    });
    // rapier measures its second body from its first.
    (joint.local_frame1, joint.local_frame2) = (def.frames[1].into(), def.frames[0].into());
    (joint.contacts_enabled, joint.user_data) = (collide, id.0.into());
    let (length, drag) = (length.unwrap_or(1.0), damping.filter(|damping| *damping > 0.0));
    match def.kind {
        JointKind::Fixed => {}
        JointKind::Ball => {
            if let Some(max) = max {
                joint.coupled_axes = JointAxesMask::ANG_Y | JointAxesMask::ANG_Z;
                // A least angle of zero would hold it there.
                joint.set_limits(JointAxis::AngY, [-PI, max]);
            }
            if let Some(drag) = drag {
                for axis in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ] {
                    joint.set_motor_model(axis, MotorModel::AccelerationBased).set_motor_velocity(axis, 0.0, drag);
                }
            }
        }
        JointKind::Hinge | JointKind::Slider => {
            let (axis, reach) =
                if def.kind == JointKind::Hinge { (JointAxis::AngX, PI) } else { (JointAxis::LinX, LARGEST) };
            if min.is_some() || max.is_some() {
                joint.set_limits(axis, [min.unwrap_or(-reach), max.unwrap_or(reach)]);
            }
            let stiffness = stiffness.unwrap_or(MOTOR_STIFFNESS);
            match (motor, drag) {
                (Some(Motor::Speed(speed)), _) => joint.set_motor_velocity(axis, speed, GRIP),
                (Some(Motor::Target(target)), _) => {
                    joint.set_motor_position(axis, target, stiffness, damping.unwrap_or(2.0 * stiffness.sqrt()))
                }
                (None, Some(drag)) => joint.set_motor_velocity(axis, 0.0, drag),
                (None, None) => return joint,
            };
            joint.set_motor_model(axis, MotorModel::AccelerationBased);
            joint.set_motor_max_force(axis, motor_force.unwrap_or(f32::MAX));
        }
        JointKind::Rope => {
            joint.coupled_axes = JointAxesMask::LIN_AXES;
            joint.set_limits(JointAxis::LinX, [0.0, length]);
        }
        JointKind::Spring => {
            joint.coupled_axes = JointAxesMask::LIN_AXES;
            joint.set_motor_model(JointAxis::LinX, MotorModel::ForceBased);
            joint.set_motor_position(
                JointAxis::LinX,
                length,
                stiffness.unwrap_or(SPRING.0),
                damping.unwrap_or(SPRING.1),
            );
        }
    }
    joint
}

impl Physics {
    /// Adds a joint, unless neither end is one that it could move.
    pub fn insert_joint(&mut self, id: JointId, def: &Joint, ends: [End; 2]) {
        if !ends.iter().any(|end| matches!(end, End::Body(id) if self.handles[id].kind == BodyKind::Dynamic)) {
            return;
        }
        let [own, other] = ends.map(|end| match end {
            End::Body(id) => self.handles[&id].body,
            End::Pin(pose) => self.rapier.bodies.insert(RigidBodyBuilder::fixed().pose(pose)),
        });
        self.joints.insert(id, self.rapier.insert_impulse_joint(other, own, build(id, def)));
    }

    pub fn retune(&mut self, id: JointId, def: &Joint) {
        if let Some(joint) = self.joints.get(&id).and_then(|&handle| self.rapier.impulse_joints.get_mut(handle, true)) {
            joint.data = build(id, def);
        }
    }

    /// A joint must go before either of its bodies does.
    pub fn remove_joint(&mut self, id: JointId) {
        let joint = self.joints.remove(&id).and_then(|handle| self.rapier.impulse_joints.remove(handle, true));
        for body in joint.iter().flat_map(|joint| [joint.body1(), joint.body2()]) {
            if self.rapier.bodies[body].colliders().is_empty() {
                self.rapier.remove_body(body);
            }
        }
    }

    /// The newtons with which a joint held its ends together in the last step that moved them.
    pub fn tension(&self, id: JointId) -> f32 {
        let Some(joint) = self.joints.get(&id).and_then(|&handle| self.rapier.impulse_joints.get(handle)) else {
            return 0.0;
        };
        let along =
            |axis: usize| joint.impulses[axis] + joint.data.limits[axis].impulse + joint.data.motors[axis].impulse;
        let substeps = self.rapier.integration_parameters.num_solver_iterations as f32;
        glam::Vec3::from([0, 1, 2].map(along)).length() * substeps / DT
    }

    /// Wakes what is joined to a body that a script moves.
    pub(super) fn wake_joined(&mut self, body: RigidBodyHandle) {
        if self.joints.is_empty() {
            return;
        }
        let joined = self.rapier.impulse_joints.attached_joints(body).flat_map(|(a, b, ..)| [a, b]);
        for other in joined.collect::<Vec<_>>() {
            if self.rapier.bodies[other].is_dynamic() && self.rapier.bodies[other].is_sleeping() {
                self.rapier.bodies[other].wake_up(true);
            }
        }
    }

    /// The scripts' joints that rapier has.
    pub(super) fn find_joints(&self) -> impl Iterator<Item = (JointId, ImpulseJointHandle)> {
        let all =
            self.rapier.impulse_joints.iter().map(|(handle, joint)| (JointId(joint.data.user_data as u64), handle));
        all.filter(|(id, _)| id.0 > 0)
    }
}
