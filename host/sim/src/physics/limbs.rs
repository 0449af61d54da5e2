//! Entities that are several jointed bodies. Rays and overlaps find the entity by any of them; they report no contacts.

use glam::Vec3;
use rapier3d::prelude::{
    Collider, ColliderHandle, GenericJointBuilder, JointAxesMask, JointAxis, MotorModel, RigidBodyHandle,
};

use super::{BodyState, Physics, shapes};
use crate::{EntityId, Limb, LimbJoint};

/// How strongly a joint resists turning, each second.
const STIFFNESS: f32 = 6.0;

pub(super) type LimbHandles = Vec<(RigidBodyHandle, ColliderHandle)>;

/// Which of its entity's limbs a body or a collider is. The entity's id takes the low half of their data.
pub(super) fn limb_index(user_data: u128) -> Option<usize> {
    ((user_data >> 64) as usize).checked_sub(1)
}

pub(super) fn is_limb(collider: &Collider) -> bool {
    limb_index(collider.user_data).is_some()
}

impl Physics {
    pub fn has_limbs(&self, id: EntityId) -> bool {
        self.limbs.contains_key(&id)
    }

    /// The entities that have limbs, by id.
    pub fn limbed(&self) -> impl Iterator<Item = EntityId> {
        self.limbs.keys().copied()
    }

    /// Adds an entity's limbs and their joints. Queries see them at once.
    pub fn insert_limbs(&mut self, id: EntityId, limbs: &[Limb]) {
        let mut handles = LimbHandles::new();
        for (limb, number) in limbs.iter().zip(1u128..) {
            let ((mut body, collider), data) = (shapes::limb(limb), number << 64 | u128::from(id.0));
            body.user_data = data;
            let (body, collider) = self.rapier.insert(body, collider.user_data(data));
            self.show(collider);
            handles.push((body, collider));
        }
        for (limb, &(body, _)) in limbs.iter().zip(&handles) {
            if let Some((parent, joint)) = &limb.joint {
                self.join_limbs([handles[*parent as usize].0, body], joint);
            }
        }
        self.limbs.insert(id, handles);
    }

    /// Joins two limbs, which then pass through each other.
    fn join_limbs(&mut self, [first, second]: [RigidBodyHandle; 2], joint: &LimbJoint) {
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

    pub fn remove_limbs(&mut self, id: EntityId) {
        if let Some(handles) = self.limbs.remove(&id) {
            handles.into_iter().for_each(|(body, _)| _ = self.rapier.remove_body(body));
            self.clear_if_empty();
        }
    }

    pub fn are_limbs_asleep(&self, id: EntityId) -> bool {
        self.limbs[&id].iter().all(|&(body, _)| self.rapier.bodies[body].is_sleeping())
    }

    /// `None` for a limb that the solver gave up on.
    pub fn limb_states(&self, id: EntityId) -> impl Iterator<Item = Option<BodyState>> {
        self.limbs[&id].iter().map(|&(body, _)| self.state_of(body))
    }

    /// Changes a limb's velocities.
    pub fn drive_limb(&mut self, id: EntityId, index: usize, velocity: Vec3, angular_velocity: Vec3) {
        let body = &mut self.rapier.bodies[self.limbs[&id][index].0];
        body.set_linvel(velocity, true);
        body.set_angvel(angular_velocity, true);
    }
}
