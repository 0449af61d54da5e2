//! Our definitions as rapier's shapes, bodies and colliders. All have passed their checks.

use glam::Vec3;
use rapier3d::parry::shape::{HeightFieldFlags, TriMeshFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, Collider, ColliderBuilder, Group,
    InteractionGroups, MassProperties, RigidBody, RigidBodyBuilder, SharedShape,
};

use super::BodyState;
use crate::{BodyDef, BodyKind, DT, Heightfield, Limb, Polyhedron, Shape};

/// Kilograms a cubic metre, for a body with no mass given. It makes a person-sized capsule weigh about 80 kg.
const DENSITY: f32 = 100.0;
/// A dynamic body no larger than this is swept against moving bodies too, so that a bullet cannot pass through them.
const BULLET_SIZE: f32 = 0.5;
/// The metres and radians a second under which a limb may sleep. Joints at their limits never quite stop trembling.
const LIMB_CALM: (f32, f32) = (0.2, 2.0);

const SCENERY: Group = Group::GROUP_1;
const MOVERS: Group = Group::GROUP_2;
const TRIGGERS: Group = Group::GROUP_3;
const WALKERS: Group = Group::GROUP_4;
const LIMBS: Group = Group::GROUP_5;
/// Only a mark: it is in no filter that lacks `SCENERY`.
const STATIC: Group = Group::GROUP_6;

pub(super) fn solid(shape: &Shape) -> SharedShape {
    match *shape {
        Shape::Box { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, height } => capsule(radius, height),
        Shape::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, radius),
        Shape::Cone { radius, height } => SharedShape::cone(height / 2.0, radius),
        Shape::Heightfield(ref field) => terrain(field),
        Shape::Polyhedron(ref polyhedron) => polyhedron.solid.get(|| faceted(polyhedron)).clone(),
        Shape::Compound(ref compound) => {
            let parts = || compound.parts().iter().map(|part| (part.place().into(), solid(&part.shape))).collect();
            compound.solid.get(|| SharedShape::compound(parts())).clone()
        }
    }
}

fn faceted(polyhedron: &Polyhedron) -> SharedShape {
    let Ok(surface) = polyhedron.surface() else { return SharedShape::ball(0.5) };
    let (points, half) = (surface.points.clone(), surface.extent / 2.0);
    let made = if polyhedron.is_convex() {
        SharedShape::convex_mesh(points, &surface.triangles)
    } else {
        SharedShape::trimesh_with_flags(points, surface.triangles.clone(), TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED)
            .ok()
    };
    // parry merges faces that are nearly in one plane, and may be left with too few.
    let made = made.filter(|made| made.as_convex_polyhedron().is_none_or(|hull| !hull.faces().is_empty()));
    made.unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z))
}

/// The volume and the centre of mass of a convex or compound shape.
pub(crate) fn balance(shape: &Shape) -> (f32, Vec3) {
    let properties = solid(shape).mass_properties(1.0);
    (properties.mass().max(f32::MIN_POSITIVE), properties.local_com)
}

pub(super) fn is_static(collider: &Collider) -> bool {
    collider.collision_groups().memberships.contains(STATIC)
}

/// A character's solid. Flat round bases stick to large boxes, so cylinders and cones walk as capsules.
pub(super) fn walking_solid(shape: &Shape) -> SharedShape {
    match *shape {
        Shape::Cylinder { radius, height } | Shape::Cone { radius, height } => capsule(radius, height),
        _ => solid(shape),
    }
}

fn capsule(radius: f32, height: f32) -> SharedShape {
    let half_shaft = height / 2.0 - radius;
    if half_shaft > 0.0 { SharedShape::capsule_y(half_shaft, radius) } else { SharedShape::ball(height / 2.0) }
}

fn terrain(field: &Heightfield) -> SharedShape {
    let (rows, columns) = (field.rows as usize, field.columns as usize);
    // rapier wants column after column.
    let heights = (0..rows * columns).map(|place| field.heights[place % rows * columns + place / rows]).collect();
    let heights = Array2::new(rows, columns, heights);
    SharedShape::heightfield_with_flags(heights, field.size, HeightFieldFlags::FIX_INTERNAL_EDGES)
}

pub(super) fn build(
    def: &BodyDef,
    kind: BodyKind,
    attached: bool,
    state: BodyState,
) -> (RigidBodyBuilder, ColliderBuilder) {
    let body = match kind {
        BodyKind::Static | BodyKind::Trigger => RigidBodyBuilder::fixed().pose(state.pose),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_position_based().pose(state.pose),
        BodyKind::Character => RigidBodyBuilder::kinematic_position_based().translation(state.pose.translation),
        BodyKind::Dynamic => RigidBodyBuilder::dynamic()
            .pose(state.pose)
            .linvel(state.velocity)
            .angvel(state.angular_velocity)
            .gravity_scale(def.gravity_scale)
            .ccd_enabled(def.shape.extent().max_element() <= BULLET_SIZE),
    };
    let is_mesh = def.shape.is_mesh();
    // A trigger does not report the ground that it stands on, or another trigger.
    let (group, meets) = match kind {
        BodyKind::Static => (SCENERY | STATIC, MOVERS | WALKERS | LIMBS),
        // Two meshes could take the product of their triangles to compare.
        _ if is_mesh => (SCENERY, MOVERS | WALKERS | LIMBS),
        BodyKind::Trigger => (TRIGGERS, MOVERS | WALKERS),
        BodyKind::Character => (WALKERS, Group::ALL),
        _ => (MOVERS, Group::ALL),
    };
    // The filter keeps kin apart. It also stops rapier from reusing a pair's last result over a short move, which
    // would hide a slow character's arrival at a wall.
    let hooks = match def.layers {
        Some(_) => ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::FILTER_INTERSECTION_PAIR,
        None if attached || kind == BodyKind::Character => ActiveHooks::FILTER_CONTACT_PAIRS,
        None => ActiveHooks::empty(),
    };
    let shape = if kind == BodyKind::Character { walking_solid(&def.shape) } else { solid(&def.shape) };
    let mut collider = ColliderBuilder::new(shape)
        .friction(def.friction)
        .restitution(def.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .sensor(kind == BodyKind::Trigger)
        .collision_groups(InteractionGroups::all().with_memberships(group).with_filter(meets))
        .solver_groups(super::carrying::solver_groups(def, kind))
        .active_events(ActiveEvents::COLLISION_EVENTS)
        // By default rapier looks only at pairs with a dynamic body, and a trigger would miss a character.
        .active_collision_types(ActiveCollisionTypes::all())
        .active_hooks(hooks);
    if let Some(weakest) = def.shape.parts().iter().filter_map(|part| part.strength).reduce(f32::min) {
        collider = collider.active_events(ActiveEvents::COLLISION_EVENTS | ActiveEvents::CONTACT_FORCE_EVENTS);
        collider = collider.contact_force_event_threshold(weakest / DT);
    }
    let collider = match def.mass {
        // An open mesh has no volume to speak of, and nothing moves it.
        _ if is_mesh => collider.mass_properties(MassProperties::new(Vec3::ZERO, 1.0, Vec3::ONE)),
        Some(mass) => collider.mass(mass),
        None => collider.density(DENSITY),
    };
    (body, collider)
}

/// A limb meets neither triggers nor characters, and the filter keeps it from its own family.
pub(super) fn limb(limb: &Limb) -> (RigidBody, ColliderBuilder) {
    let mut body = RigidBodyBuilder::dynamic()
        .pose(limb.place.into())
        .linvel(limb.velocity)
        .angvel(limb.angular_velocity)
        .linear_damping(0.1)
        .angular_damping(1.0)
        .build();
    let activation = body.activation_mut();
    (activation.normalized_linear_threshold, activation.angular_threshold) = LIMB_CALM;
    let collider = ColliderBuilder::new(solid(&Shape::Box { size: limb.size }))
        .translation(limb.center)
        .mass(limb.mass)
        .friction(0.8)
        .collision_groups(InteractionGroups::all().with_memberships(LIMBS).with_filter(SCENERY | MOVERS | LIMBS))
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
    (body, collider)
}
