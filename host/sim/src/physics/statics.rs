//! Static bodies as triangles, for navigation.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{Shape, SharedShape, TypedShape};
use rustc_hash::FxHashSet;

use super::{Physics, Pose, layers_of, owner};
use crate::{BodyKind, EntityId, Layers};

/// With more changes than this unread, the reader starts again from nothing.
const MOST_CHANGES: usize = 1 << 16;

/// The static bodies that have come, gone or moved. `None` until someone asks, so that other games pay nothing.
#[derive(Default)]
pub(super) struct Changes(Option<FxHashSet<EntityId>>);

impl Changes {
    #[inline]
    pub fn note(&mut self, id: EntityId, kind: BodyKind) {
        if let Some(changed) = self.0.as_mut().filter(|_| kind == BodyKind::Static)
            && changed.insert(id)
            && changed.len() > MOST_CHANGES
        {
            self.0 = None;
        }
    }
}

/// Takes the triangles of a body.
pub(crate) trait Tracer {
    /// One triangle. Those of a convex piece, which is filled, come together and are followed by [`fill`](Self::fill).
    fn triangle(&mut self, corners: [Vec3; 3], is_convex: bool);
    /// Ends a convex piece.
    fn fill(&mut self);
    /// Whether it wants no more.
    fn is_full(&self) -> bool;
}

/// A static body, apart from the world. It shares its shape.
pub(crate) struct Fixture {
    shape: SharedShape,
    pose: Pose,
    /// The corners of the box around it.
    pub bounds: [Vec3; 2],
}

impl Fixture {
    /// Hands over the triangles that may lie over the square from `origin` to `origin + side`, measured from `origin`.
    pub fn trace(&self, origin: Vec3, side: f32, tracer: &mut impl Tracer) {
        let [low, high] = self.bounds.map(|corner| corner.y - origin.y);
        let region = Aabb::new(Vec3::new(0.0, low - 1.0, 0.0), Vec3::new(side, high + 1.0, side));
        trace(&*self.shape, &Pose::from_parts(self.pose.translation - origin, self.pose.rotation), &region, tracer);
    }
}

/// How many sides a circle gets.
fn sides(radius: f32) -> u32 {
    (14.0 * radius.sqrt()).clamp(12.0, 64.0) as u32
}

fn trace(shape: &dyn Shape, pose: &Pose, region: &Aabb, tracer: &mut impl Tracer) {
    if tracer.is_full() || !shape.compute_aabb(pose).intersects(region) {
        return;
    }
    let local = region.transform_by(&pose.inverse());
    let mut sheet = |corners: [Vec3; 3]| tracer.triangle(corners.map(|corner| *pose * corner), false);
    let (points, triangles) = match shape.as_typed_shape() {
        TypedShape::HeightField(field) => {
            return field.map_elements_in_local_aabb(&local, &mut |_, it| sheet([it.a, it.b, it.c]));
        }
        TypedShape::TriMesh(mesh) => {
            let near = mesh.bvh().intersect_aabb(&local).map(|index| mesh.triangle(index));
            return near.for_each(|it| sheet([it.a, it.b, it.c]));
        }
        TypedShape::Compound(compound) => {
            return compound.shapes().iter().for_each(|(at, part)| trace(&**part, &(*pose * *at), region, tracer));
        }
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::Ball(ball) => ball.to_trimesh(sides(ball.radius), sides(ball.radius) / 2),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(sides(capsule.radius), sides(capsule.radius) / 4 * 2),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(sides(cylinder.radius)),
        TypedShape::Cone(cone) => cone.to_trimesh(sides(cone.radius)),
        _ => shape.compute_local_aabb().to_trimesh(),
    };
    for triangle in triangles {
        tracer.triangle(triangle.map(|index| *pose * points[index as usize]), true);
    }
    tracer.fill();
}

impl Physics {
    /// The entities whose static bodies have changed since the last call. With `true`, that is unknown, and these are
    /// all that have a body.
    pub fn take_static_changes(&mut self) -> (Vec<EntityId>, bool) {
        match self.static_changes.0.replace(FxHashSet::default()) {
            Some(changed) => (changed.into_iter().collect(), false),
            None => (self.rapier.colliders.iter().map(|(_, collider)| owner(collider)).collect(), true),
        }
    }

    /// An entity's body, if it is static and meets the default layer.
    pub fn fixture(&self, id: EntityId) -> Option<Fixture> {
        let is_met = Layers::meet(layers_of(&self.details, id), None);
        let handles = self.handles.get(&id).filter(|handles| handles.kind == BodyKind::Static && is_met)?;
        let collider = &self.rapier.colliders[handles.collider];
        let Aabb { mins, maxs } = collider.compute_aabb();
        Some(Fixture { shape: collider.shared_shape().clone(), pose: *collider.position(), bounds: [mins, maxs] })
    }
}
