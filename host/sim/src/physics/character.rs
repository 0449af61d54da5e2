//! Walking: rapier's character controller, with our own sense of the ground around it. It keeps no state.
//!
//! A client that predicts has the same bodies in another tree. So no result here may depend on the order of the tree.

use glam::Vec3;
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::QueryDispatcher;
use rapier3d::prelude::{Collider, ColliderHandle, ColliderSet, QueryFilter, QueryPipeline, Ray, Shape as Solid};

use super::cropped::Cropped;
use super::limbs::is_limb;
use super::query::sweep;
use super::stride::{Stride, Surroundings};
use super::{Filter, Physics, Pose, meet, owner, shapes};
use crate::limits::confine;
use crate::{BodyKind, DT, EntityId, Shape};

/// The gap that a character keeps. It is within rapier's contact distance, so that collisions are reported.
pub(super) const GAP: f32 = 0.01;
/// Anything this close is touched.
pub(super) const REACH: f32 = 0.05;
/// Radians: 50 degrees.
const STEEPEST: f32 = 0.8727;
/// The cosine of [`STEEPEST`].
pub(super) const FLATNESS: f32 = 0.6428;
/// The highest step, as a share of a character's height.
pub(super) const STEP: f32 = 0.25;
/// Bounds the work of one move.
pub(super) const LONGEST_MOVE: f32 = 1000.0;
/// A longer move may meet too many bodies to put in order.
const LONGEST_ORDERED_MOVE: f32 = 2.0;
/// Newtons with which a character pushes, for each of its kilograms.
const STRENGTH: f32 = 20.0;

/// Where a character's move ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    /// Its centre.
    pub position: Vec3,
    /// Whether it stands on something there.
    pub grounded: bool,
}

/// Something within a character's reach.
#[derive(Clone, Copy)]
struct Touched<'a> {
    collider: &'a Collider,
    point: Vec3,
    /// Toward the character.
    normal: Vec3,
    /// Negative where they overlap.
    gap: f32,
}

impl<'a> Touched<'a> {
    /// Each part or triangle counts by itself, so that a wall does not hide the floor of the same body.
    fn all(solid: &dyn Solid, pose: &Pose, collider: &'a Collider) -> impl Iterator<Item = Self> + use<'a> {
        let (frame, mut parts) = (collider.position(), Vec::new());
        let Some(composite) = collider.shape().as_composite_shape() else {
            return Self::between(solid, pose, collider, (collider.shape(), frame)).into_iter().chain(parts);
        };
        for index in composite.bvh().intersect_aabb(&solid.compute_aabb(&frame.inv_mul(pose)).loosened(REACH)) {
            composite.map_part_at(index, &mut |place, part, _| {
                parts.extend(Self::between(
                    solid,
                    pose,
                    collider,
                    (part, &place.map_or(*frame, |place| frame * place)),
                ));
            });
        }
        None.into_iter().chain(parts)
    }

    fn between(
        solid: &dyn Solid,
        pose: &Pose,
        collider: &'a Collider,
        (part, frame): (&dyn Solid, &Pose),
    ) -> Option<Self> {
        let contact = Cropped.contact(&frame.inv_mul(pose), part, solid, REACH).ok()??;
        let (point, normal, gap) = (frame * contact.point1, frame.rotation * contact.normal1, contact.dist);
        (point.is_finite() && normal.is_normalized() && gap.is_finite()).then_some(Self {
            collider,
            point,
            normal,
            gap,
        })
    }

    fn is_ground(&self) -> bool {
        // A round foot on the edge of a stair touches it at a slant, so look at the surface just past the point too.
        let tread_is_flat = || {
            let above = self.point - self.normal.with_y(0.0) * GAP + Vec3::Y * REACH;
            let ray = Ray::new(above, Vec3::NEG_Y);
            let hit = self.collider.shape().cast_ray_and_get_normal(self.collider.position(), &ray, 2.0 * REACH, true);
            hit.is_some_and(|hit| hit.time_of_impact > 0.0 && hit.normal.y >= FLATNESS)
        };
        self.normal.y >= FLATNESS || self.normal.y > 0.1 && tread_is_flat()
    }
}

struct Walker<'a> {
    physics: &'a Physics,
    queries: QueryPipeline<'a>,
    solid: &'a dyn Solid,
}

impl<'a> Walker<'a> {
    fn touched(&'a self, position: Vec3) -> impl Iterator<Item = Touched<'a>> {
        let pose = Pose::from_translation(position);
        let nearby = self.queries.intersect_aabb_conservative(self.solid.compute_aabb(&pose).loosened(REACH));
        nearby.flat_map(move |(_, collider)| Touched::all(self.solid, &pose, collider))
    }

    fn is_grounded(&self, position: Vec3) -> bool {
        self.touched(position).any(|touched| touched.is_ground())
    }

    /// The bodies that a move may meet, by id, with a tree of their own; `None` if their order cannot matter.
    fn in_order(&self, from: Vec3, motion: Vec3) -> Option<(ColliderSet, Bvh)> {
        let length = Some(motion.length()).filter(|length| *length <= LONGEST_ORDERED_MOVE)?;
        let own = self.solid.compute_aabb(&Pose::from_translation(from));
        // The controller looks up and ahead for a step, and down for the ground.
        let region = own.loosened(length + 2.0 * STEP * own.extents().max_element() + 2.0 * REACH);
        let nearby = self.queries.intersect_aabb_conservative(region);
        let bounded = nearby.map(|(_, collider)| (collider, collider.compute_aabb().loosened(REACH)));
        let mut found: Vec<_> = bounded.filter(|(_, bounds)| bounds.intersects(&region)).collect();
        if found.len() < 2 {
            return None;
        }
        found.sort_unstable_by_key(|(collider, _)| owner(collider));
        let mut colliders = ColliderSet::with_capacity(found.len());
        found.iter().for_each(|(collider, _)| _ = colliders.insert((*collider).clone()));
        Some((colliders, Bvh::from_iter(BvhBuildStrategy::Binned, found.iter().map(|(_, bounds)| *bounds).enumerate())))
    }

    /// One pass of the controller.
    fn travel(&self, from: Vec3, motion: Vec3) -> Vec3 {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(GAP),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Relative(STEP),
                min_width: CharacterLength::Relative(0.2),
                include_dynamic_bodies: true,
            }),
            max_slope_climb_angle: STEEPEST,
            min_slope_slide_angle: STEEPEST,
            ..Default::default()
        };
        // Shown the bodies, it would drag a character along with any other that it brushes, as if on a platform.
        let mut queries = QueryPipeline { bodies: &self.physics.no_bodies, dispatcher: &Cropped, ..self.queries };
        // Of two bodies that it meets at once, it slides along the first that it finds.
        let ordered = self.in_order(from, motion);
        if let Some((colliders, bvh)) = &ordered {
            queries = QueryPipeline { colliders, bvh, filter: QueryFilter::new(), ..queries };
        }
        let motion = motion.clamp_length_max(LONGEST_MOVE);
        let moved = controller.move_shape(DT, &queries, self.solid, &Pose::from_translation(from), motion, |_| {});
        if moved.translation.is_finite() { confine(from + moved.translation) } else { from }
    }

    /// Where a move ends, and the ground that it began on.
    fn slide(&'a self, mut position: Vec3, motion: Vec3) -> (Vec3, Option<Touched<'a>>) {
        let (mut ground, mut escape) = (None::<Touched>, Vec3::ZERO);
        let mut all: Vec<_> = self.touched(position).collect();
        all.sort_by_key(|touched| owner(touched.collider));
        for touched in all {
            // The controller frees only a character that stands still. Dynamic bodies give way by themselves.
            if touched.gap < 0.0 && self.physics.handles[&owner(touched.collider)].kind != BodyKind::Dynamic {
                escape += touched.normal * (GAP - touched.gap - escape.dot(touched.normal)).max(0.0);
            }
            if ground.is_none_or(|ground| touched.gap < ground.gap) && touched.is_ground() {
                ground = Some(touched);
            }
        }
        if escape != Vec3::ZERO {
            position = confine(position + escape);
        }
        let Some(footing) = ground.filter(|_| motion.y <= 0.0) else {
            return (if motion == Vec3::ZERO { position } else { self.travel(position, motion) }, ground);
        };
        if motion.x != 0.0 || motion.z != 0.0 || footing.gap > 1.5 * GAP {
            // Pressed down, a character stalls at steps and now and then on a flat floor. Snapping keeps it grounded.
            position = self.travel(position, motion.with_y(0.0));
            if motion.y < 0.0 && !self.is_grounded(position) {
                position = self.travel(position, Vec3::Y * motion.y);
            }
        }
        (position, ground)
    }
}

impl Physics {
    fn with_walker<T>(
        &self,
        solid: &dyn Solid,
        passes: impl Fn(EntityId) -> bool,
        work: impl FnOnce(&Walker) -> T,
    ) -> T {
        let admits = |_: ColliderHandle, collider: &Collider| {
            !collider.is_sensor() && !is_limb(collider) && !passes(owner(collider))
        };
        work(&Walker { physics: self, queries: self.queries(&admits), solid })
    }

    /// Whether `id` is a character with `other` in its reach.
    pub(super) fn reaches(&self, id: EntityId, other: EntityId) -> bool {
        self.handles[&id].kind == BodyKind::Character && {
            let [own, other] = [id, other].map(|id| &self.rapier.colliders[self.handles[&id].collider]);
            Touched::all(own.shape(), own.position(), other).next().is_some()
        }
    }

    pub fn slide(&self, shape: &Shape, position: Vec3, motion: Vec3, filter: &Filter) -> Slide {
        let (solid, ignores) = (shapes::walking_solid(shape), filter.ignores());
        let passes = |id| {
            let is_static = || self.handles[&id].kind == BodyKind::Static;
            ignores(id)
                || !filter.layers.admits(super::layers_of(&self.details, id))
                || filter.only_static && !is_static()
        };
        let stride = solid.as_capsule().map(|capsule| Stride { capsule, from: position, motion, pushes: false });
        if let Some((end, _)) = stride.and_then(|stride| stride.take(self, &mut Surroundings::default(), passes)) {
            return Slide { position: confine(end), grounded: true };
        }
        self.with_walker(&*solid, passes, |walker| {
            let (position, _) = walker.slide(position, motion);
            Slide { position, grounded: motion.y <= 0.0 && walker.is_grounded(position) }
        })
    }

    /// Whether a character goes through another entity.
    #[inline]
    fn passes(&self, id: EntityId, other: EntityId, is_kin: &impl Fn(EntityId) -> bool) -> bool {
        other == id || is_kin(other) || !meet(&self.details, id, other)
    }

    /// Moves a character by the short cut, if that serves, and returns where it then stands on the ground.
    pub(super) fn stride(
        &mut self,
        id: EntityId,
        (from, motion): (Vec3, Vec3),
        pushes: bool,
        is_kin: &impl Fn(EntityId) -> bool,
    ) -> Option<Vec3> {
        let collider = self.handles[&id].collider;
        let capsule = &self.rapier.colliders[collider].shape().as_capsule().copied()?;
        let mut around = std::mem::take(&mut self.surroundings);
        let taken =
            Stride { capsule, from, motion, pushes }.take(self, &mut around, |other| self.passes(id, other, is_kin));
        self.surroundings = around;
        let (end, ground) = taken?;
        if self.contacts().are_touching(id, ground) {
            self.footing.insert(id, ground);
        }
        Some(confine(end))
    }

    /// Ends a step, once its contacts are reported.
    pub fn forget_footing(&mut self) {
        self.footing.clear();
    }

    /// Whether a character could rise by so many metres from a position.
    pub fn has_headroom(&self, id: EntityId, position: Vec3, rise: f32, is_kin: &impl Fn(EntityId) -> bool) -> bool {
        let solid = self.rapier.colliders[self.handles[&id].collider].shape();
        let options = sweep(rise);
        self.with_walker(
            solid,
            |other| self.passes(id, other, is_kin),
            |walker| {
                let queries = QueryPipeline { dispatcher: &Cropped, ..walker.queries };
                queries.cast_shape(&Pose::from_translation(position), Vec3::Y, solid, options).is_none()
            },
        )
    }

    /// Where a character's velocity and its platform take it in this step. A ceiling or a crevice ends its rise or fall.
    pub(super) fn walk(
        &self,
        id: EntityId,
        from: Vec3,
        velocity: &mut Vec3,
        is_kin: &impl Fn(EntityId) -> bool,
    ) -> Vec3 {
        let solid = self.rapier.colliders[self.handles[&id].collider].shape();
        let passes = |other| self.passes(id, other, is_kin);
        let motion = *velocity * DT;
        let (end, ground) = self.with_walker(solid, passes, |walker| {
            let (end, ground) = walker.slide(from, motion);
            (end, ground.map(|ground| owner(ground.collider)))
        });
        if motion.y.abs() > 2.0 * GAP && (end.y - from.y) / motion.y < 0.1 {
            velocity.y = 0.0;
        }
        let Some(platform) = ground else { return end };
        let body = &self.rapier.bodies[self.handles[&platform].body];
        if !body.is_kinematic() || body.position() == body.next_position() {
            return end;
        }
        let carried = body.next_position() * body.position().inverse_transform_point(end) - end;
        self.with_walker(solid, |other| other == platform || passes(other), |walker| walker.travel(end, carried))
    }

    /// Has a character push the dynamic bodies that it walks against, and says whether it stands on something.
    pub(super) fn touch_down(&mut self, id: EntityId, velocity: Vec3, is_kin: &impl Fn(EntityId) -> bool) -> bool {
        let own = &self.rapier.colliders[self.handles[&id].collider];
        let (mut grounded, mut pushes) = (false, Vec::new());
        self.with_walker(
            own.shape(),
            |other| self.passes(id, other, is_kin),
            |walker| {
                for touched in walker.touched(own.translation()) {
                    grounded = grounded || touched.is_ground();
                    let handle = self.handles[&owner(touched.collider)].body;
                    let body = &self.rapier.bodies[handle];
                    if body.is_dynamic() && touched.normal.y.abs() < FLATNESS {
                        let away = -touched.normal.with_y(0.0).normalize();
                        let closing = (velocity - body.linvel()).dot(away);
                        if velocity.dot(away) > 0.0
                            && closing > 0.0
                            && pushes.iter().all(|&(pushed, _)| pushed != handle)
                        {
                            pushes.push((handle, away * (closing * body.mass()).min(own.mass() * STRENGTH * DT)));
                        }
                    }
                }
            },
        );
        for (body, impulse) in pushes {
            self.rapier.bodies[body].apply_impulse(impulse, true);
        }
        grounded
    }
}
