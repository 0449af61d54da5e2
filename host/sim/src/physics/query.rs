//! Casts and overlaps.

use std::cell::RefCell;

use glam::Vec3;
use rapier3d::parry::query::{RayIntersection, ShapeCastOptions};
use rapier3d::parry::shape::Shape as Solid;
use rapier3d::prelude::{Collider, ColliderHandle, QueryFilter, QueryPipeline, Ray};

use super::cropped::Cropped;
use super::{Physics, Pose, layers_of, owner, shapes};
use crate::limits::MOTION_LIMIT;
use crate::{EntityId, LayerSet, PlayerId, Shape, is_usable};

/// Which bodies a query sees.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Entities that it passes through.
    pub ignore: Vec<EntityId>,
    /// Whether it sees triggers.
    pub triggers: bool,
    /// The layers that it sees.
    pub layers: LayerSet,
    /// Whether it sees only static bodies.
    pub only_static: bool,
    /// Casts and overlaps meet moving bodies where this player sees them. A hit's `point` and `normal` are then those
    /// of the same place on the body as it is now.
    pub seen_by: Option<PlayerId>,
}

impl Filter {
    /// Sorts the list, which may be as long as that of the bodies that a query meets.
    pub(super) fn ignores(&self) -> impl Fn(EntityId) -> bool {
        let mut ignored = self.ignore.clone();
        ignored.sort_unstable();
        move |id| ignored.binary_search(&id).is_ok()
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
    /// The number of the part, if the body has parts.
    pub part: Option<u16>,
}

/// Whether a query can be made with a shape.
pub(crate) fn is_probe(shape: &Shape) -> bool {
    shape.is_convex() && shape.check().is_ok()
}

/// The same, at a position and with a motion or a rotation.
pub(crate) fn can_query(shape: &Shape, position: Vec3, change: Vec3) -> bool {
    is_probe(shape) && is_usable(position) && is_usable(change)
}

/// A cast that is not stopped by what it is on its way out of.
pub(super) fn sweep(distance: f32) -> ShapeCastOptions {
    ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(distance) }
}

/// Where a ray enters a solid, passing over it, or over any of its parts, if it starts inside.
pub(super) fn enter(solid: &dyn Solid, pose: &Pose, ray: &Ray, distance: f32) -> Option<RayIntersection> {
    let Some(compound) = solid.as_compound() else {
        let is_inside = solid.is_convex() && solid.contains_point(pose, ray.origin);
        return if is_inside { None } else { solid.cast_ray_and_get_normal(pose, ray, distance, true) };
    };
    let hits = compound.shapes().iter().zip(0..).filter_map(|((place, part), subshape)| {
        Some(RayIntersection { subshape, ..enter(&**part, &(pose * place), ray, distance)? })
    });
    hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
}

impl Physics {
    pub(super) fn sees<'a>(&'a self, filter: &'a Filter) -> impl Fn(&Collider) -> bool {
        let (ignores, is_choosy) = (filter.ignores(), filter.layers != LayerSet::default());
        move |collider| {
            (filter.triggers || !collider.is_sensor())
                && !ignores(owner(collider))
                && (!filter.only_static || shapes::is_static(collider))
                && (!is_choosy || filter.layers.admits(layers_of(&self.details, owner(collider))))
        }
    }

    pub(super) fn queries<'a>(&'a self, admits: &'a impl Fn(ColliderHandle, &Collider) -> bool) -> QueryPipeline<'a> {
        self.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(admits))
    }

    /// `direction` has length 1.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, distance: f32, filter: &Filter) -> Option<Hit> {
        self.cast_ray(origin, direction, distance, &self.sees(filter))
    }

    /// The same among the colliders that `sees` picks.
    pub(super) fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        distance: f32,
        sees: &impl Fn(&Collider) -> bool,
    ) -> Option<Hit> {
        let around = RefCell::new(Vec::new());
        let holds_origin = |handle, collider: &Collider| {
            let (solid, is_compound) = (collider.shape(), collider.shape().as_compound().is_some());
            let holds = (solid.is_convex() || is_compound) && solid.contains_point(collider.position(), origin);
            if holds && is_compound {
                around.borrow_mut().push(handle);
            }
            holds
        };
        let admits = |handle, collider: &Collider| sees(collider) && !holds_origin(handle, collider);
        let (ray, distance) = (Ray::new(origin, direction), distance.min(4.0 * MOTION_LIMIT));
        let mut first = self.queries(&admits).cast_ray_and_get_normal(&ray, distance, true);
        // A ray that starts in one part still meets the others.
        for handle in around.take() {
            let (collider, within) = (&self.rapier.colliders[handle], first.map_or(distance, |it| it.1.time_of_impact));
            first = enter(collider.shape(), collider.position(), &ray, within).map(|hit| (handle, hit)).or(first);
        }
        let (entity, hit) = first.map(|(collider, hit)| (owner(&self.rapier.colliders[collider]), hit))?;
        Some(Hit {
            entity,
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal.normalize_or(-direction),
            distance: hit.time_of_impact,
            part: self.part_at(entity, hit.subshape).map(|part| part.number),
        })
    }

    /// The first body that a convex shape meets, passing out of any that its origin starts in. `direction` has length 1.
    pub fn shapecast(&self, shape: &Shape, pose: Pose, direction: Vec3, distance: f32, filter: &Filter) -> Option<Hit> {
        let sees = self.sees(filter);
        let admits = |_, collider: &Collider| {
            let solid = collider.shape();
            sees(collider) && !(solid.is_convex() && solid.contains_point(collider.position(), pose.translation))
        };
        let queries = QueryPipeline { dispatcher: &Cropped, ..self.queries(&admits) };
        let options = sweep(distance);
        let (collider, hit) = queries.cast_shape(&pose, direction, &*shapes::solid(shape), options)?;
        let entity = owner(&self.rapier.colliders[collider]);
        Some(Hit {
            entity,
            point: if hit.witness1.is_finite() { hit.witness1 } else { pose.translation },
            normal: hit.normal1.normalize_or(-direction),
            distance: hit.time_of_impact,
            part: self.part_at(entity, hit.subshape1).map(|part| part.number),
        })
    }

    pub fn overlap(&self, shape: &Shape, pose: Pose, filter: &Filter) -> Vec<EntityId> {
        let sees = self.sees(filter);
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
