//! rapier's whole state, without which a restored game drifts from the saved one after a single step.
//!
//! rapier trusts its own indexes, and they are private, so they cannot be validated. Instead a digest seals the cache
//! to the bytes of its world: if either has changed, rapier never sees it.

use std::collections::BTreeMap;

use rapier3d::prelude::PhysicsWorld;

use super::by_id::ById;
use super::limbs::{LimbHandles, is_limb, limb_index};
use super::{Handles, Physics, load, owner};
use crate::{BodyKind, EntityId};

pub(crate) struct Cache(Box<PhysicsWorld>);

/// The last number counts changes to how we build bodies.
fn tag() -> String {
    format!("rapier3d {} 3\n", rapier3d::VERSION)
}

fn seal(world: &[u8], state: &[u8]) -> [u8; 32] {
    blake3::Hasher::new().update(blake3::hash(world).as_bytes()).update(state).finalize().into()
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl Cache {
    fn of(rapier: &PhysicsWorld) -> Self {
        Self(Box::new(PhysicsWorld {
            gravity: rapier.gravity,
            islands: rapier.islands.clone(),
            broad_phase: rapier.broad_phase.clone(),
            narrow_phase: rapier.narrow_phase.clone(),
            bodies: rapier.bodies.clone(),
            colliders: rapier.colliders.clone(),
            impulse_joints: rapier.impulse_joints.clone(),
            multibody_joints: rapier.multibody_joints.clone(),
            ..PhysicsWorld::new()
        }))
    }

    pub fn encode(&self, world: &[u8]) -> Vec<u8> {
        // A save is whole without its cache.
        let Ok(state) = postcard::to_stdvec(&self.0) else { return Vec::new() };
        [tag().as_bytes(), &seal(world, &state), &state].concat()
    }

    pub fn decode(bytes: &[u8], world: &[u8]) -> Option<Self> {
        let (digest, state) = bytes.strip_prefix(tag().as_bytes())?.split_first_chunk()?;
        if *digest != seal(world, state) {
            return None;
        }
        postcard::from_bytes(state).ok().map(Self)
    }
}

impl Physics {
    pub fn cache(&self) -> Option<Cache> {
        (!self.is_empty()).then(|| Cache::of(&self.rapier))
    }

    /// Takes over a cache if it holds exactly these bodies, and so many limbs of these entities. Both are in id order.
    pub fn adopt(
        &mut self,
        Cache(rapier): Cache,
        bodies: &[(EntityId, BodyKind)],
        limbed: &[(EntityId, usize)],
    ) -> bool {
        let mut parts: Vec<_> = rapier.colliders.iter().filter(|(_, collider)| is_limb(collider)).collect();
        parts.sort_by_key(|(_, collider)| limb_index(collider.user_data));
        let mut limbs = BTreeMap::<_, LimbHandles>::new();
        for (handle, collider) in parts {
            limbs.entry(owner(collider)).or_default().extend(collider.parent().map(|body| (body, handle)));
        }
        if !limbs.iter().map(|(&id, limbs)| (id, limbs.len())).eq(limbed.iter().copied()) {
            return false;
        }
        let found = rapier.colliders.iter().filter(|(_, collider)| !is_limb(collider)).map(|(handle, collider)| {
            let (id, kind) = bodies[bodies.binary_search_by_key(&owner(collider), |&(id, _)| id).ok()?];
            Some((id, Handles { body: collider.parent()?, collider: handle, kind }))
        });
        let handles: Option<ById<_>> = found.collect();
        let Some(handles) = handles.filter(|handles| handles.len() == bodies.len()) else { return false };
        let modified = rapier.colliders.clone().take_modified();
        let modified = modified.iter().filter_map(|&handle| rapier.colliders.get(handle));
        self.placed = modified.filter(|collider| !is_limb(collider)).map(owner).collect();
        self.cells = rapier.colliders.iter().map(|(_, collider)| load::cells_of(collider)).sum();
        (self.rapier, self.handles, self.limbs) = (*rapier, handles, limbs);
        self.joints = self.find_joints().collect();
        true
    }
}
