//! Our definitions as rapier's shapes, bodies and colliders. All have passed their checks.

use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, Group, InteractionGroups,
    RigidBody, RigidBodyBuilder, SharedShape,
};

use super::BodyState;
use crate::{BodyDef, BodyKind, Heightfield, Limb, Shape};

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

pub(super) fn solid(shape: &Shape) -> SharedShape {
    match *shape {
        Shape::Box { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Shape::Sphere { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, height } => capsule(radius, height),
        Shape::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, radius),
        Shape::Cone { radius, height } => SharedShape::cone(height / 2.0, radius),
        Shape::Heightfield(ref field) => terrain(field),
    }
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
    // A trigger does not report the ground that it stands on, or another trigger.
    let (group, meets) = match kind {
        BodyKind::Static => (SCENERY, MOVERS | WALKERS | LIMBS),
        BodyKind::Trigger => (TRIGGERS, MOVERS | WALKERS),
        BodyKind::Character => (WALKERS, Group::ALL),
        _ => (MOVERS, Group::ALL),
    };
    // The filter keeps kin apart. It also stops rapier from reusing a pair's last result over a short move, which
    // would hide a slow character's arrival at a wall.
    let is_filtered = attached || kind == BodyKind::Character;
    let shape = if kind == BodyKind::Character { walking_solid(&def.shape) } else { solid(&def.shape) };
    let collider = ColliderBuilder::new(shape)
        .friction(def.friction)
        .restitution(def.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .sensor(kind == BodyKind::Trigger)
        .collision_groups(InteractionGroups::all().with_memberships(group).with_filter(meets))
        .solver_groups(super::carrying::solver_groups(def, kind))
        .active_events(ActiveEvents::COLLISION_EVENTS)
        // By default rapier looks only at pairs with a dynamic body, and a trigger would miss a character.
        .active_collision_types(ActiveCollisionTypes::all())
        .active_hooks(if is_filtered { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() });
    (body, if let Some(mass) = def.mass { collider.mass(mass) } else { collider.density(DENSITY) })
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
