//! Our joints as rapier's. A joint goes with either of its bodies.

use rapier3d::prelude::{GenericJointBuilder, JointAxesMask, JointAxis, MotorModel, RigidBodyHandle};

use super::{Physics, Pose};
use crate::{Joint, Place};

/// How strongly a joint resists turning, each second.
const STIFFNESS: f32 = 6.0;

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

impl Physics {
    /// Joins two bodies, which then pass through each other.
    pub(super) fn join(&mut self, [first, second]: [RigidBodyHandle; 2], joint: &Joint) {
        let mut built = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
            .local_frame1(joint.frames[0].into())
            .local_frame2(joint.frames[1].into())
            .contacts_enabled(false);
        for (index, axis) in [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().enumerate() {
            built = built
                .limits(axis, joint.limits.map(|limit| limit[index]))
                .motor_model(axis, MotorModel::AccelerationBased)
                .motor_velocity(axis, 0.0, STIFFNESS);
        }
        self.rapier.insert_impulse_joint(first, second, built);
    }
}
