//! Upright boxes, capsules and cylinders that are too high to step on. To a walking capsule they are shapes on a map.

use glam::{Quat, Vec3};
use rapier3d::parry::shape::{Capsule, Shape as Solid, TypedShape};

use super::Pose;
use super::character::{GAP, STEP};
use crate::EntityId;

/// How many times a move is pushed out of all the pillars.
const ROUNDS: usize = 3;

/// A rectangle with round corners, which the walker's axis must stay out of.
pub(super) struct Pillar {
    owner: EntityId,
    center: Vec3,
    turn: Quat,
    half: Vec3,
    radius: f32,
}

impl Pillar {
    /// `pose` is from the centre of the walker's foot, which rises or sinks by at most `leeway`.
    pub fn of(owner: EntityId, solid: &dyn Solid, pose: &Pose, walker: &Capsule, leeway: f32) -> Option<Self> {
        let (half, radius) = match solid.as_typed_shape() {
            _ if pose.rotation.x != 0.0 || pose.rotation.z != 0.0 => return None,
            TypedShape::Cuboid(cuboid) => (cuboid.half_extents, 0.0),
            TypedShape::Capsule(capsule) => (Vec3::Y * capsule.half_height(), capsule.radius),
            TypedShape::Cylinder(cylinder) => (Vec3::Y * cylinder.half_height, cylinder.radius),
            _ => return None,
        };
        // Its straight side must face the walker's, above the highest step.
        let step = (STEP * (walker.height() + 2.0 * walker.radius) + 2.0 * GAP - walker.radius).max(0.0);
        let faces =
            pose.translation.y + half.y > step + leeway && pose.translation.y - half.y < walker.height() - leeway;
        faces.then_some(Self {
            owner,
            center: pose.translation,
            turn: pose.rotation,
            half,
            radius: radius + walker.radius,
        })
    }

    /// The level way out of it from a point, and the gap there.
    fn gap(&self, point: Vec3) -> (Vec3, f32) {
        let local = (self.turn.inverse() * (point - self.center)).with_y(0.0);
        let (way, distance) = (local - local.clamp(-self.half, self.half)).normalize_and_length();
        (self.turn * way, distance - self.radius)
    }
}

/// What is left of a level move that slides along some pillars; `None` if it starts in one.
pub(super) fn slide(pillars: &mut [Pillar], wish: Vec3) -> Option<Vec3> {
    // They come in the order of a tree, which is another on a client that predicts.
    pillars.sort_by_key(|pillar| pillar.owner);
    if pillars.iter().any(|pillar| pillar.gap(Vec3::ZERO).1 < 0.0) {
        return None;
    }
    let mut motion = wish;
    for _ in 0..if wish == Vec3::ZERO { 0 } else { ROUNDS } {
        let mut is_free = true;
        for pillar in &*pillars {
            let (way, gap) = pillar.gap(motion);
            if gap < 0.9 * GAP {
                (motion, is_free) = (motion + way * (GAP - gap), false);
            }
        }
        if is_free && motion.length() <= wish.length() + GAP {
            return Some(motion);
        }
    }
    // It is wedged.
    Some(Vec3::ZERO)
}
