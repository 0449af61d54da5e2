//! Which parts of compound bodies are hit harder than they can bear.

use rapier3d::prelude::{ColliderHandle, ContactManifold, ContactPair};

use super::{Physics, owner};
use crate::{BodyPart, EntityId};

/// A part this near to the other body has a share in their contact.
const TOUCHING: f32 = 0.025;

/// A part that is to break off.
#[derive(Clone, Copy)]
pub(crate) struct Strain {
    pub entity: EntityId,
    pub part: u16,
    /// What hit it.
    pub other: EntityId,
    /// How much of the blow its strength stood.
    pub share: f32,
}

impl Physics {
    /// The part of a compound body that is rapier's `index`.
    pub(super) fn part_at(&self, id: EntityId, index: u32) -> Option<&BodyPart> {
        self.details.get(&id).filter(|_| self.handles.contains_key(&id))?.shape.parts().get(index as usize)
    }

    /// The part of one side of a pair that a manifold is about.
    pub(super) fn part_in(&self, id: EntityId, pair: &ContactPair, manifold: &ContactManifold) -> Option<&BodyPart> {
        self.details.get(&id)?;
        let is_first = owner(&self.rapier.colliders[pair.collider1]) == id;
        self.part_at(id, if is_first { manifold.subshape1 } else { manifold.subshape2 })
    }

    /// Shares a blow evenly among the parts of each side that take it.
    pub(super) fn strike(&self, colliders: [ColliderHandle; 2], impulse: f32, strains: &mut Vec<Strain>) {
        let Some(pair) = self.contact_pair(colliders[0], colliders[1]) else { return };
        let [a, b] = colliders.map(|handle| owner(&self.rapier.colliders[handle]));
        for (entity, other) in [(a, b), (b, a)].into_iter().filter(|(id, _)| self.details.contains_key(id)) {
            let gap = |manifold: &ContactManifold| manifold.points.iter().map(|it| it.dist).fold(f32::MAX, f32::min);
            let least = pair.manifolds().iter().map(gap).fold(f32::MAX / 2.0, f32::min).max(0.0);
            let near = pair.manifolds().iter().filter(|manifold| gap(manifold) <= least + TOUCHING);
            let mut parts: Vec<_> = near.filter_map(|manifold| self.part_in(entity, pair, manifold)).collect();
            parts.sort_unstable_by_key(|part| part.number);
            parts.dedup_by_key(|part| part.number);
            let each = impulse / parts.len() as f32;
            // One part that holds is enough to stop what hit it.
            let borne = parts.iter().map(|part| part.strength.map_or(1.0, |strength| strength / each));
            let share = borne.fold(0.0, f32::max).min(1.0);
            let broken = parts.iter().filter(|part| part.strength.is_some_and(|strength| each >= strength));
            strains.extend(broken.map(|part| Strain { entity, part: part.number, other, share }));
        }
    }

    /// The parts that the last step overstrained, by entity and number.
    pub fn take_strains(&mut self) -> Vec<Strain> {
        let mut strains = std::mem::take(&mut self.contacts().strains);
        for (colliders, impulse) in std::mem::take(&mut self.contacts().blows) {
            self.strike(colliders, impulse, &mut strains);
        }
        strains.sort_unstable_by_key(|strain| (strain.entity, strain.part, strain.share.to_bits(), strain.other));
        strains.dedup_by_key(|strain| (strain.entity, strain.part));
        strains
    }
}
