//! Ray casts and overlaps.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, QueryPipeline, Ray};

use super::{Physics, Pose, owner, shapes};
use crate::limits::MOTION_LIMIT;
use crate::{EntityId, Shape};

/// Which bodies a query sees.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Entities that it passes through.
    pub ignore: Vec<EntityId>,
    /// Whether it sees triggers.
    pub triggers: bool,
}

impl Filter {
    /// Sorts the list, which may be as long as that of the bodies that a query meets.
    pub(super) fn ignores(&self) -> impl Fn(EntityId) -> bool {
        let mut ignored = self.ignore.clone();
        ignored.sort_unstable();
        move |id| ignored.binary_search(&id).is_ok()
    }

    fn sees(&self) -> impl Fn(&Collider) -> bool {
        let ignores = self.ignores();
        move |collider| (self.triggers || !collider.is_sensor()) && !ignores(owner(collider))
    }
}

/// Where a ray met a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Whose body.
    pub entity: EntityId,
    /// Where.
    pub point: Vec3,
    /// Out of the surface.
    pub normal: Vec3,
    /// Metres from the ray's origin.
    pub distance: f32,
}

impl Physics {
    pub(super) fn queries<'a>(&'a self, admits: &'a impl Fn(ColliderHandle, &Collider) -> bool) -> QueryPipeline<'a> {
        self.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(admits))
    }

    /// `direction` has length 1.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, distance: f32, filter: &Filter) -> Option<Hit> {
        let holds_origin = |collider: &Collider| {
            collider.shape().is_convex() && collider.shape().contains_point(collider.position(), origin)
        };
        let sees = filter.sees();
        let admits = |_, collider: &Collider| sees(collider) && !holds_origin(collider);
        let (ray, distance) = (Ray::new(origin, direction), distance.min(4.0 * MOTION_LIMIT));
        let (collider, hit) = self.queries(&admits).cast_ray_and_get_normal(&ray, distance, true)?;
        Some(Hit {
            entity: owner(&self.rapier.colliders[collider]),
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-direction),
            distance: hit.time_of_impact,
        })
    }

    pub fn overlap(&self, shape: &Shape, pose: Pose, filter: &Filter) -> Vec<EntityId> {
        let sees = filter.sees();
        let admits = |_, collider: &Collider| sees(collider);
        let (queries, solid) = (self.queries(&admits), shapes::solid(shape));
        let overlaps = |collider: &&Collider| {
            let (between, other) = (pose.inv_mul(collider.position()), collider.shape());
            match queries.dispatcher.intersection_test(&between, &*solid, other) {
                Ok(test) => test.intersecting,
                // Heightfields have no such test.
                Err(_) => matches!(queries.dispatcher.contact(&between, &*solid, other, 0.0), Ok(Some(_))),
            }
        };
        let nearby = queries.intersect_aabb_conservative(solid.compute_aabb(&pose)).map(|(_, collider)| collider);
        let mut found: Vec<_> = nearby.filter(overlaps).map(owner).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
