//! What stands between two points.

use glam::Vec3;
use rapier3d::prelude::{Collider, Ray};

use super::limbs::is_limb;
use super::query::enter;
use super::{Physics, layers_of, owner};
use crate::{BodyKind, EntityId, LayerSet};

impl Physics {
    /// The centre of the box around an entity's body, and half its sides.
    pub fn outline(&self, id: EntityId) -> Option<(Vec3, Vec3)> {
        let bounds = self.rapier.colliders[self.handles.get(&id)?.collider].compute_aabb();
        Some((bounds.center(), bounds.half_extents()))
    }

    /// How many bodies a line enters, up to `most`. Characters, ragdolls and triggers do not count.
    pub fn count_barriers(
        &self,
        [from, to]: [Vec3; 2],
        most: usize,
        layers: &LayerSet,
        passes: impl Fn(EntityId) -> bool,
    ) -> usize {
        let Some(direction) = (to - from).try_normalize() else { return 0 };
        let (ray, length, is_choosy) = (Ray::new(from, direction), from.distance(to), *layers != LayerSet::default());
        let is_barrier = |id| {
            self.handles.get(&id).is_some_and(|it| it.kind != BodyKind::Character)
                && !passes(id)
                && (!is_choosy || layers.admits(layers_of(&self.details, id)))
        };
        let admits = |_, it: &Collider| !it.is_sensor() && !is_limb(it) && is_barrier(owner(it));
        let queries = self.queries(&admits);
        let hits = queries.intersect_ray(ray, length, true).filter(|(_, it, hit)| {
            hit.time_of_impact > 0.0 || enter(it.shape(), it.position(), &ray, length).is_some()
        });
        hits.take(most).count()
    }
}
