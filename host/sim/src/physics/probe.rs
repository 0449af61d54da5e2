//! Casts against what a replica holds, for a client, which has no physics of its own.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::parry::query::{Ray, cast_shapes};
use rapier3d::parry::shape::{Ball, SharedShape};

use super::query::{enter, sweep};
use super::{Filter, Hit, Pose, shapes};
use crate::{BodyKind, EntityId, Heightfield, Replica, Shape};

/// How many heightfields keep their solids from one cast to the next.
const KEPT_FIELDS: usize = 32;

/// A ray, or a sphere that moves along one.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    /// How far it goes.
    pub distance: f32,
    /// Zero for a ray.
    pub radius: f32,
}

/// Makes casts, and keeps the solids that are dear to make.
#[derive(Default)]
pub struct Probe {
    fields: Vec<(Arc<Heightfield>, SharedShape)>,
}

impl Probe {
    /// The first body that a cast meets, as it is drawn at `blend`. It passes out of any that it starts in.
    pub fn bodies(&mut self, replica: &Replica, blend: f32, mut cast: Cast, filter: &Filter) -> Option<Hit> {
        let (ignores, mut nearest) = (filter.ignores(), None);
        for entity in &replica.entities {
            let Some(body) = entity.body.as_deref() else { continue };
            let position = entity.previous_position.lerp(entity.position, blend);
            let is_seen = (filter.triggers || body.kind != BodyKind::Trigger)
                && (!filter.only_static || body.kind == BodyKind::Static)
                && filter.layers.admits(body.layers.as_deref())
                && !ignores(entity.id);
            if !is_seen || !cast.comes_near(&body.shape, (position, entity.orientation)) {
                continue;
            }
            let turn = if body.kind == BodyKind::Character { Quat::IDENTITY } else { entity.pose(blend).1 };
            if let Some(hit) = self.shape(entity.id, &body.shape, (position, turn), cast) {
                (cast.distance, nearest) = (hit.distance, Some(hit));
            }
        }
        nearest
    }

    /// Where a cast meets one of an entity's shapes, unless it starts in it.
    pub fn shape(
        &mut self,
        entity: EntityId,
        shape: &Shape,
        (position, turn): (Vec3, Quat),
        cast: Cast,
    ) -> Option<Hit> {
        if !cast.comes_near(shape, (position, turn)) {
            return None;
        }
        let (solid, pose) = (self.solid(shape)?, Pose::from_parts(position, turn));
        let Cast { origin, direction, distance, radius } = cast;
        if solid.is_convex() && solid.contains_point(&pose, origin) {
            return None;
        }
        let (distance, normal, index) = if radius > 0.0 {
            let options = sweep(distance);
            let (start, ball) = (Pose::from_translation(origin), Ball::new(radius));
            let hit = cast_shapes(&pose, Vec3::ZERO, &*solid, &start, direction, &ball, options).ok()??;
            (hit.time_of_impact, turn * hit.normal1, hit.subshape1)
        } else {
            let hit = enter(&*solid, &pose, &Ray::new(origin, direction), distance)?;
            (hit.time_of_impact, hit.normal, hit.subshape)
        };
        let normal = normal.normalize_or(-direction);
        let part = shape.parts().get(index as usize).map(|part| part.number);
        Some(Hit { entity, point: origin + direction * distance - normal * radius, normal, distance, part })
    }

    fn solid(&mut self, shape: &Shape) -> Option<SharedShape> {
        let Shape::Heightfield(field) = shape else { return shape.check().ok().map(|()| shapes::solid(shape)) };
        let known = self.fields.iter().position(|(known, _)| Arc::ptr_eq(known, field));
        let entry = match known {
            Some(index) => self.fields.remove(index),
            None => (field.clone(), shape.check().ok().map(|()| shapes::solid(shape))?),
        };
        self.fields.truncate(KEPT_FIELDS - 1);
        self.fields.insert(0, entry);
        Some(self.fields[0].1.clone())
    }
}

impl Cast {
    /// A sphere that stays where it is.
    pub(crate) fn around(origin: Vec3, radius: f32) -> Self {
        Self { origin, direction: Vec3::X, distance: 0.0, radius }
    }

    /// False only where it is sure to miss.
    pub(crate) fn comes_near(&self, shape: &Shape, (position, turn): (Vec3, Quat)) -> bool {
        // A heightfield's height is not known without reading it, so it is judged from its own above.
        let is_field = matches!(shape, Shape::Heightfield(_));
        let mask = if is_field { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
        let seen = |vector: Vec3| if is_field { turn.inverse() * vector * mask } else { vector };
        let (offset, path) = (seen(position - self.origin), seen(self.direction * self.distance));
        let share = (offset.dot(path) / path.length_squared().max(1e-12)).clamp(0.0, 1.0);
        offset.distance(path * share) <= (shape.extent() * mask).length() / 2.0 + self.radius
    }
}
