//! Entities that are several jointed bodies. Rays and overlaps find the entity by any of them; they report no contacts.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, RigidBodyHandle};

use super::{BodyState, Physics, shapes};
use crate::{EntityId, Limb};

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
                self.join([handles[*parent as usize].0, body], joint);
            }
        }
        self.limbs.insert(id, handles);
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
