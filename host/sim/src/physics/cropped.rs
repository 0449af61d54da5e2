//! Shape queries that look at only the nearby part of a large box or of terrain.
//!
//! Their error grows with the size of the shapes: uncropped, a capsule sinks 20 cm into a floor 2 km wide.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::details::{cast_shapes_composite_shape_shape, contact_composite_shape_shape};
use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher, NonlinearRigidMotion, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::parry::shape::{Cuboid, HeightField, Shape};

use super::Pose;

/// How far beyond the other shape a box is kept. It exceeds every gap that a character asks about.
const MARGIN: f32 = 1.0;
/// Smaller boxes are exact enough whole.
const LARGE: f32 = 8.0;

/// Answers the two queries that walking makes, for a first shape that may be large.
pub(super) struct Cropped;

/// The part of a large box around `region`, and that part's centre.
fn crop(shape: &dyn Shape, region: impl FnOnce() -> Aabb) -> Option<(Cuboid, Vec3)> {
    let large = shape.as_cuboid().filter(|cuboid| cuboid.half_extents.max_element() > LARGE / 2.0)?;
    let part = large.local_aabb().intersection(&region().loosened(MARGIN))?;
    Some((Cuboid::new(part.half_extents()), part.center()))
}

/// Sweeps a shape over terrain, a stretch at a time. parry's own sweep stops looking after one cell when it is level.
fn cast_on_terrain(
    pose: &Pose,
    velocity: Vec3,
    terrain: &HeightField,
    shape: &dyn Shape,
    options: ShapeCastOptions,
) -> Option<ShapeCastHit> {
    let bounds = shape.compute_aabb(pose).loosened(2.0 * options.target_distance);
    let stretch = bounds.extents().max_element().max(MARGIN) / velocity.length();
    let mut first = None::<ShapeCastHit>;
    let mut start = 0.0;
    while start < first.map_or(options.max_time_of_impact, |hit| hit.time_of_impact) && start + stretch > start {
        let end = options.max_time_of_impact.min(start + stretch);
        let swept = bounds.translated(velocity * start).merged(&bounds.translated(velocity * end));
        terrain.map_elements_in_local_aabb(&swept, &mut |_, triangle| {
            if let Ok(Some(hit)) = DefaultQueryDispatcher.cast_shapes(pose, velocity, triangle, shape, options)
                && first.is_none_or(|first| hit.time_of_impact < first.time_of_impact)
            {
                first = Some(hit);
            }
        });
        start = end;
    }
    first
}

impl QueryDispatcher for Cropped {
    fn contact(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Result<Option<Contact>, Unsupported> {
        if let Some(compound) = a.as_compound() {
            return Ok(contact_composite_shape_shape(self, pose, compound, b, reach));
        }
        if let Some((part, centre)) = crop(a, || b.compute_aabb(pose)) {
            let contact =
                DefaultQueryDispatcher.contact(&(Pose::from_translation(-centre) * *pose), &part, b, reach)?;
            // Any deeper, and the way out might be through a face that cropping made.
            if contact.is_none_or(|contact| contact.dist > -MARGIN / 2.0) {
                return Ok(contact.map(|contact| Contact { point1: contact.point1 + centre, ..contact }));
            }
        }
        DefaultQueryDispatcher.contact(pose, a, b, reach)
    }

    fn cast_shapes(
        &self,
        pose: &Pose,
        velocity: Vec3,
        a: &dyn Shape,
        b: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        if let Some(terrain) = a.as_heightfield() {
            return Ok(cast_on_terrain(pose, velocity, terrain, b, options));
        }
        if let Some(compound) = a.as_compound() {
            return Ok(cast_shapes_composite_shape_shape(self, pose, velocity, compound, b, options));
        }
        let end = Pose::from_translation(velocity * options.max_time_of_impact) * *pose;
        let Some((part, centre)) = crop(a, || b.compute_swept_aabb(pose, &end)) else {
            return DefaultQueryDispatcher.cast_shapes(pose, velocity, a, b, options);
        };
        let pose = Pose::from_translation(-centre) * *pose;
        let hit = DefaultQueryDispatcher.cast_shapes(&pose, velocity, &part, b, options)?;
        Ok(hit.map(|hit| ShapeCastHit { witness1: hit.witness1 + centre, ..hit }))
    }

    fn intersection_test(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> Result<ShapeIntersection, Unsupported> {
        DefaultQueryDispatcher.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> Result<ShapeDistance, Unsupported> {
        DefaultQueryDispatcher.distance(pose, a, b)
    }

    fn closest_points(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        most: f32,
    ) -> Result<ClosestPoints, Unsupported> {
        DefaultQueryDispatcher.closest_points(pose, a, b, most)
    }

    fn cast_shapes_nonlinear(
        &self,
        motion_a: &NonlinearRigidMotion,
        a: &dyn Shape,
        motion_b: &NonlinearRigidMotion,
        b: &dyn Shape,
        start: f32,
        end: f32,
        stop_inside: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        DefaultQueryDispatcher.cast_shapes_nonlinear(motion_a, a, motion_b, b, start, end, stop_inside)
    }
}
