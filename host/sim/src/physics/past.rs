//! Queries that meet some bodies where they were, without moving them there.

use glam::Vec3;
use rapier3d::parry::query::{QueryDispatcher, Ray};
use rapier3d::parry::shape::SharedShape;

use super::cropped::Cropped;
use super::query::{enter, sweep};
use super::{Filter, Hit, Physics, Pose, shapes};
use crate::{EntityId, Shape};

/// A body as it was.
pub(crate) struct Past {
    pub id: EntityId,
    pub pose: Pose,
    /// If it is a character that has changed its height since: its shape then, and how much taller it is now.
    pub stance: Option<(Shape, f32)>,
}

struct Ghost {
    id: EntityId,
    solid: SharedShape,
    then: Pose,
    now: Pose,
    growth: f32,
    /// Of a sphere round its position that holds it.
    radius: f32,
}

impl Ghost {
    /// False only where something of `radius` that goes along `path` is sure to miss.
    fn is_near(&self, origin: Vec3, path: Vec3, radius: f32) -> bool {
        let offset = self.then.translation - origin;
        let share = (offset.dot(path) / path.length_squared().max(1e-12)).clamp(0.0, 1.0);
        offset.distance(path * share) <= self.radius + radius + 0.01
    }

    /// The place on the body now for a point and a normal in its own frame. Head and feet stay head and feet.
    fn carry(&self, point: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        (self.now * (point + Vec3::Y * point.y.signum() * self.growth / 2.0), self.now.rotation * normal)
    }
}

/// The bodies that a filter sees, some of them as they were.
pub(crate) struct Rewound<'a> {
    physics: &'a Physics,
    ghosts: Vec<Ghost>,
    /// Sees all the others.
    rest: Filter,
}

fn radius_of(solid: &SharedShape) -> f32 {
    let bounds = solid.compute_local_aabb();
    bounds.mins.abs().max(bounds.maxs.abs()).length()
}

impl Physics {
    pub fn rewind(&self, pasts: impl Iterator<Item = Past>, filter: &Filter) -> Rewound<'_> {
        let sees = self.sees(filter);
        let ghost = |Past { id, pose, stance }| {
            let handles = self.handles.get(&id)?;
            let collider = &self.rapier.colliders[handles.collider];
            let (then, now) = (handles.pose(pose), *collider.position());
            if then == now && stance.is_none() || !sees(collider) {
                return None;
            }
            let (solid, growth) = match stance {
                Some((shape, growth)) => (shapes::walking_solid(&shape), growth),
                None => (collider.shared_shape().clone(), 0.0),
            };
            Some(Ghost { id, radius: radius_of(&solid), solid, then, now, growth })
        };
        let ghosts: Vec<Ghost> = pasts.filter_map(ghost).collect();
        let mut rest = filter.clone();
        rest.ignore.extend(ghosts.iter().map(|ghost| ghost.id));
        rest.ignore.sort_unstable();
        Rewound { physics: self, ghosts, rest }
    }
}

impl Rewound<'_> {
    /// `direction` has length 1.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, distance: f32) -> Option<Hit> {
        let mut first = self.physics.raycast(origin, direction, distance, &self.rest);
        for ghost in &self.ghosts {
            let within = first.map_or(distance.min(1e7), |hit| hit.distance);
            if !ghost.is_near(origin, direction * within, 0.0) {
                continue;
            }
            let ray = Ray::new(origin, direction).inverse_transform_by(&ghost.then);
            if let Some(hit) = enter(&*ghost.solid, &Pose::IDENTITY, &ray, within) {
                let place = (ray.point_at(hit.time_of_impact), hit.normal.normalize_or(-ray.dir));
                first = Some(self.hit(ghost, place, hit.time_of_impact, hit.subshape));
            }
        }
        first
    }

    /// `shape` is convex, and `direction` has length 1.
    pub fn shapecast(&self, shape: &Shape, pose: Pose, direction: Vec3, distance: f32) -> Option<Hit> {
        let mut first = self.physics.shapecast(shape, pose, direction, distance, &self.rest);
        let solid = shapes::solid(shape);
        let radius = radius_of(&solid);
        for ghost in &self.ghosts {
            let within = first.map_or(distance, |hit| hit.distance);
            if !ghost.is_near(pose.translation, direction * within, radius)
                || ghost.solid.is_convex() && ghost.solid.contains_point(&ghost.then, pose.translation)
            {
                continue;
            }
            let (start, way) = (ghost.then.inv_mul(&pose), ghost.then.rotation.inverse() * direction);
            let options = sweep(within);
            if let Ok(Some(hit)) = Cropped.cast_shapes(&start, way, &*ghost.solid, &*solid, options) {
                let point = if hit.witness1.is_finite() { hit.witness1 } else { start.translation };
                first =
                    Some(self.hit(ghost, (point, hit.normal1.normalize_or(-way)), hit.time_of_impact, hit.subshape1));
            }
        }
        first
    }

    pub fn overlap(&self, shape: &Shape, pose: Pose) -> Vec<EntityId> {
        let (mut found, solid) = (self.physics.overlap(shape, pose, &self.rest), shapes::solid(shape));
        let radius = radius_of(&solid);
        let touches = |ghost: &&Ghost| {
            ghost.is_near(pose.translation, Vec3::ZERO, radius)
                && matches!(Cropped.contact(&ghost.then.inv_mul(&pose), &*ghost.solid, &*solid, 0.0), Ok(Some(_)))
        };
        found.extend(self.ghosts.iter().filter(touches).map(|ghost| ghost.id));
        found.sort_unstable();
        found
    }

    fn hit(&self, ghost: &Ghost, (point, normal): (Vec3, Vec3), distance: f32, subshape: u32) -> Hit {
        let (point, normal) = ghost.carry(point, normal);
        let part = self.physics.part_at(ghost.id, subshape).map(|part| part.number);
        Hit { entity: ghost.id, point, normal, distance, part }
    }
}
