//! A short cut for most of what characters do: a capsule that stands or walks on gentle, static ground, and bumps into
//! only upright things. Its foot is a ball, whose height over triangles and level boxes has a formula. It keeps no state.

use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::QueryDispatcher;
use rapier3d::parry::shape::{Capsule, Shape as Solid, Triangle};
use rapier3d::prelude::Collider;

use super::character::{FLATNESS, GAP, REACH};
use super::cropped::Cropped;
use super::limbs::is_limb;
use super::pillars::{self, Pillar};
use super::{Physics, Pose, owner, shapes};
use crate::{BodyKind, EntityId};

/// The tangent of the steepest slope.
const GRADE: f32 = 1.2;

/// What the short cut reuses. Places are from the centre of the foot.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// Triangles that can be walked on, each with its upward normal and its owner.
    floors: Vec<([Vec3; 3], Vec3, EntityId)>,
    /// The heights of level boxes that lie under the whole move.
    levels: Vec<(f32, EntityId)>,
    /// Triangles that cannot be walked on.
    walls: Vec<Triangle>,
    pillars: Vec<Pillar>,
}

/// Where the foot rests.
#[derive(Clone, Copy)]
struct Rest {
    height: f32,
    normal: Vec3,
    ground: EntityId,
}

/// How high the centre of a ball is when it is lowered onto a triangle along the Y axis, and the normal there.
#[inline]
fn lower(corners: [Vec3; 3], normal: Vec3, radius: f32) -> Option<(f32, Vec3)> {
    let edges = [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])];
    let touch = -normal * radius;
    let sides = edges.map(|(a, b)| (b.x - a.x) * (touch.z - a.z) - (b.z - a.z) * (touch.x - a.x));
    if sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0) {
        return Some(((radius + normal.dot(corners[0])) / normal.y, normal));
    }
    let on_edge = |(a, b): (Vec3, Vec3)| {
        // In the upright plane of the edge, the ball is a circle.
        let (way, length) = (b - a).with_y(0.0).normalize_and_length();
        let (along, aside) = (-a.dot(way), a.x * way.z - a.z * way.x);
        let circle = Some(radius * radius - aside * aside).filter(|square| *square > 0.0 && length > 0.0)?.sqrt();
        let slope = (b.y - a.y) / length;
        let at = (along + circle * slope / (1.0 + slope * slope).sqrt()).clamp(0.0, length);
        let rise = Some(circle * circle - (at - along) * (at - along)).filter(|square| *square > 0.0)?.sqrt();
        let point = a + (b - a) * (at / length);
        Some((point.y + rise, (-point).with_y(rise) / radius))
    };
    edges.into_iter().filter_map(on_edge).max_by(|a, b| a.0.total_cmp(&b.0))
}

impl Surroundings {
    fn add(&mut self, triangle: &Triangle, pose: &Pose, owner: EntityId) {
        let corners = [triangle.a, triangle.b, triangle.c].map(|corner| pose * corner);
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        if normal.y.abs() >= FLATNESS {
            self.floors.push((corners, normal * normal.y.signum(), owner));
        } else {
            self.walls.push(Triangle::from(corners));
        }
    }

    /// Where a ball rests after a level move. Between equals the lower id wins, whatever their order.
    fn rest(&self, motion: Vec3, radius: f32) -> Option<Rest> {
        let on_floors = self.floors.iter().filter_map(|&(corners, normal, ground)| {
            let (height, normal) = lower(corners.map(|corner| corner - motion), normal, radius)?;
            Some(Rest { height, normal, ground })
        });
        let on_levels = self.levels.iter().map(|&(top, ground)| Rest { height: top + radius, normal: Vec3::Y, ground });
        let highest =
            on_floors.chain(on_levels).max_by(|a, b| a.height.total_cmp(&b.height).then(b.ground.cmp(&a.ground)));
        highest.filter(|rest| rest.normal.y >= FLATNESS)
    }
}

/// One character's move.
pub(super) struct Stride<'a> {
    pub capsule: &'a Capsule,
    pub from: Vec3,
    pub motion: Vec3,
    /// Whether it would push a dynamic body that it touched.
    pub pushes: bool,
}

impl Stride<'_> {
    /// The height of a box's top, if that is level, near the foot, and under all of the move.
    fn level(&self, solid: &dyn Solid, pose: &Pose) -> Option<f32> {
        let half = solid.as_cuboid().filter(|_| pose.rotation.x == 0.0 && pose.rotation.z == 0.0)?.half_extents;
        let (top, under) = (pose.translation.y + half.y, (pose.rotation.inverse() * pose.translation).abs());
        let room = (half.x - under.x).min(half.z - under.z);
        (room >= self.motion.length() + GAP && top < -self.capsule.radius + GAP).then_some(top)
    }

    /// Where the move ends and whose ground it is there; `None` if it needs the controller.
    pub fn take(
        mut self,
        physics: &Physics,
        around: &mut Surroundings,
        passes: impl Fn(EntityId) -> bool,
    ) -> Option<(Vec3, EntityId)> {
        let (is_rising, radius) = (self.motion.y > 0.0, self.capsule.radius);
        self.motion.y = 0.0;
        let length = self.motion.length();
        if is_rising || length > radius {
            return None;
        }
        let (lift, leeway) = (Vec3::Y * self.capsule.half_height(), GRADE * length + REACH);
        let foot = self.from - lift;
        let reach = Aabb::from_half_extents(lift, lift + radius).loosened(leeway);
        let mut obstacles: Vec<(&Collider, &dyn Solid, Pose)> = Vec::new();
        around.floors.clear();
        around.levels.clear();
        around.walls.clear();
        around.pillars.clear();
        let queries = physics.rapier.query_pipeline();
        for (_, collider) in queries.intersect_aabb_conservative(reach.translated(foot)) {
            let (id, solid) = (owner(collider), collider.shape());
            if collider.is_sensor() || is_limb(collider) || passes(id) {
                continue;
            }
            let pose = Pose::from_parts(collider.translation() - foot, collider.rotation());
            let pillar = |solid: &dyn Solid, pose: &Pose| Pillar::of(id, solid, pose, self.capsule, leeway);
            let is_upright = pose.rotation == Quat::IDENTITY;
            let local =
                || if is_upright { reach.translated(-pose.translation) } else { reach.transform_by(&pose.inverse()) };
            if !shapes::is_static(collider) {
                let is_firm = physics.handles[&id].kind != BodyKind::Dynamic;
                match pillar(solid, &pose).filter(|_| is_firm) {
                    Some(pillar) => around.pillars.push(pillar),
                    None => obstacles.push((collider, solid, pose)),
                }
            } else if let Some(field) = solid.as_heightfield() {
                field.map_elements_in_local_aabb(&local(), &mut |_, triangle| around.add(triangle, &pose, id));
            } else if let Some(mesh) = solid.as_trimesh() {
                mesh.bvh().intersect_aabb(&local()).for_each(|index| around.add(&mesh.triangle(index), &pose, id));
            } else if let Some(compound) = solid.as_compound() {
                for index in compound.bvh().intersect_aabb(&local()) {
                    let (place, part) = &compound.shapes()[index as usize];
                    let (part, pose) = (&**part, pose * *place);
                    match (self.level(part, &pose), pillar(part, &pose)) {
                        (Some(top), _) => around.levels.push((top, id)),
                        (_, Some(pillar)) => around.pillars.push(pillar),
                        _ => obstacles.push((collider, part, pose)),
                    }
                }
            } else if let Some(top) = self.level(solid, &pose) {
                around.levels.push((top, id));
            } else if let Some(pillar) = pillar(solid, &pose) {
                around.pillars.push(pillar);
            } else {
                obstacles.push((collider, solid, pose));
            }
        }

        let start = around.rest(Vec3::ZERO, radius + GAP)?;
        if !(0.0..=1.5 * GAP).contains(&(GAP - start.height * start.normal.y)) {
            return None;
        }
        let (mut shift, mut ground, mut clearance) = (Vec3::ZERO, start.ground, 0.0);
        // Uphill it goes as far as the controller would take it.
        let wish = (self.motion - start.normal * self.motion.dot(start.normal).min(0.0)).with_y(0.0);
        let level = pillars::slide(&mut around.pillars, wish)?;
        if level != Vec3::ZERO {
            let end = around.rest(level, radius + GAP).filter(|end| end.height.abs() <= GRADE * length + GAP)?;
            (shift, ground, clearance) = (level.with_y(end.height), end.ground, 0.9 * GAP);
        }
        let end = Pose::from_translation(lift + shift);
        let bounds = Aabb::from_half_extents(end.translation, lift + radius);
        let is_clear = |solid: &dyn Solid, pose: &Pose, gap: f32| {
            !solid.compute_aabb(pose).intersects(&bounds.loosened(gap))
                || matches!(Cropped.contact(&pose.inv_mul(&end), solid, self.capsule, gap), Ok(None))
        };
        let gap_to = |collider: &Collider| if self.pushes && !shapes::is_static(collider) { REACH } else { clearance };
        let is_free = obstacles.iter().all(|(collider, solid, pose)| is_clear(*solid, pose, gap_to(collider)))
            && around.walls.iter().all(|wall| is_clear(wall, &Pose::IDENTITY, clearance));
        is_free.then(|| (if level != Vec3::ZERO { self.from + shift } else { self.from }, ground))
    }
}
