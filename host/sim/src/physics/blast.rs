//! What an explosion reaches.

use glam::{Vec3, vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::QueryDispatcher;
use rapier3d::parry::shape::{Ball, Shape as Solid};
use rapier3d::prelude::Collider;

use super::cropped::Cropped;
use super::limbs::is_limb;
use super::{Filter, Physics, Pose, owner};
use crate::{BodyKind, EntityId, LayerSet};

/// A blast this near to a surface, on either side, counts as that far outside it.
const CLEARANCE: f32 = 0.05;
/// A dynamic body whose longest side is shorter covers nothing.
const LEAST_COVER: f32 = 0.5;
/// Where rays are aimed, in the box around a body: a spiral from its foot to its top.
const AIMS: [Vec3; 7] = [
    vec3(0.6, -0.75, 0.0),
    vec3(-0.4, -0.5, 0.4),
    vec3(0.0, -0.25, -0.6),
    vec3(0.4, 0.0, 0.4),
    vec3(-0.6, 0.25, 0.0),
    vec3(0.4, 0.5, -0.4),
    vec3(0.0, 0.8, 0.3),
];

/// What a blast does to one body, or to one part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure {
    /// Whose body.
    pub entity: EntityId,
    /// The share of the rays to it that nothing covered, above 0.
    pub share: f32,
    /// Metres to its nearest point.
    pub distance: f32,
    /// That point.
    pub point: Vec3,
    /// The way that it is pushed, of length 1.
    pub direction: Vec3,
}

/// One explosion, among the bodies.
pub(crate) struct Blast<'a> {
    physics: &'a Physics,
    center: Vec3,
    radius: f32,
    /// Where rays start, and what may stop them.
    cover: Option<(Vec3, Filter)>,
}

impl Physics {
    pub fn blast(&self, center: Vec3, radius: f32, cover: Option<&Filter>) -> Blast<'_> {
        let mut blast = Blast { physics: self, center, radius, cover: None };
        blast.cover = cover.map(|filter| {
            // Walls still cover when only some layers are to be hurt.
            let layers = LayerSet { only: None, except: filter.layers.except.clone() };
            let filter = Filter { ignore: filter.ignore.clone(), layers, ..Filter::default() };
            (blast.in_the_open(&filter), filter)
        });
        blast
    }

    /// The kilograms and the centre of mass of a body that can be pushed.
    pub fn heft(&self, id: EntityId) -> Option<(f32, Vec3)> {
        if let Some(limbs) = self.limbs.get(&id) {
            let mass = limbs.iter().map(|&(_, collider)| self.rapier.colliders[collider].mass()).sum();
            return Some((mass, self.rapier.colliders[limbs.first()?.1].translation()));
        }
        let handles = self.handles.get(&id)?;
        let collider = &self.rapier.colliders[handles.collider];
        handles.kind.is_loose().then(|| (collider.mass(), collider.position() * collider.mass_properties().local_com))
    }
}

impl Blast<'_> {
    fn gives_cover(&self, collider: &Collider) -> bool {
        !is_limb(collider)
            && match self.physics.handles[&owner(collider)].kind {
                BodyKind::Static | BodyKind::Kinematic => true,
                BodyKind::Dynamic => collider.shape().compute_local_aabb().extents().max_element() >= LEAST_COVER,
                BodyKind::Character | BodyKind::Trigger => false,
            }
    }

    /// The centre, moved off any surface that it lies on, as that of a rocket does.
    fn in_the_open(&self, filter: &Filter) -> Vec3 {
        let (queries, sees) = (self.physics.rapier.query_pipeline(), self.physics.sees(filter));
        let nearby = queries.intersect_aabb_conservative(Aabb::from_half_extents(self.center, Vec3::splat(CLEARANCE)));
        let mut nearby: Vec<_> = nearby.map(|(_, it)| it).filter(|it| sees(it) && self.gives_cover(it)).collect();
        nearby.sort_unstable_by_key(|collider| owner(collider));
        nearby.into_iter().fold(self.center, |origin, collider| {
            let frame = collider.position();
            let between = frame.inv_mul(&Pose::from_translation(origin));
            let contact = Cropped.contact(&between, collider.shape(), &Ball::new(CLEARANCE), 0.0).ok().flatten();
            match contact.filter(|contact| contact.dist > -2.0 * CLEARANCE && contact.normal1.is_finite()) {
                Some(_) if collider.shape().as_heightfield().is_some() => origin + Vec3::Y * 2.0 * CLEARANCE,
                Some(contact) => origin - frame.rotation * contact.normal1 * contact.dist,
                None => origin,
            }
        })
    }

    /// The share of some points of an entity that no other body hides.
    fn share(&self, id: EntityId, points: impl Iterator<Item = Vec3>) -> f32 {
        let Some((origin, filter)) = &self.cover else { return 1.0 };
        let sees = self.physics.sees(filter);
        let stops = |collider: &Collider| owner(collider) == id || sees(collider) && self.gives_cover(collider);
        let is_open = |point: Vec3| {
            let Some(direction) = (point - *origin).try_normalize() else { return true };
            let length = (point.distance(*origin) - CLEARANCE / 5.0).max(0.0);
            self.physics.cast_ray(*origin, direction, length, &stops).is_none_or(|hit| hit.entity == id)
        };
        let (open, all) = points.fold((0.0, 0.0), |(open, all), point| (open + f32::from(is_open(point)), all + 1.0));
        open / all
    }

    fn nearest(&self, solid: &dyn Solid, pose: &Pose, to: Vec3) -> Vec3 {
        solid.project_point(pose, to, solid.as_trimesh().is_none()).point
    }

    /// The bodies within reach, other than terrain, nearest first; and whether there were more than `most`.
    pub fn exposures(&self, filter: &Filter, most: usize) -> (Vec<Exposure>, bool) {
        let (queries, sees) = (self.physics.rapier.query_pipeline(), self.physics.sees(filter));
        let nearby =
            queries.intersect_aabb_conservative(Aabb::from_half_extents(self.center, Vec3::splat(self.radius)));
        let nearby = nearby.map(|(_, it)| it).filter(|it| sees(it) && it.shape().as_heightfield().is_none());
        let reached =
            nearby.map(|collider| (self.nearest(collider.shape(), collider.position(), self.center), collider));
        let reached = reached.map(|(point, collider)| (point.distance(self.center), point, collider));
        let mut reached: Vec<_> = reached.filter(|(distance, ..)| *distance < self.radius).collect();
        // Of a ragdoll, the nearest limb stays.
        reached
            .sort_unstable_by_key(|&(distance, _, collider)| (owner(collider), distance.to_bits(), collider.user_data));
        reached.dedup_by_key(|(.., collider)| owner(collider));
        reached.sort_by_key(|(distance, ..)| distance.to_bits());
        let is_cut = reached.len() > most;
        let exposures = reached.into_iter().take(most).map(|(distance, point, collider)| {
            let entity = owner(collider);
            let aim = self.physics.heft(entity).map_or(point, |(_, center)| center);
            let share = self.share(entity, self.aims(collider).into_iter().chain([point]));
            Exposure { entity, share, distance, point, direction: (aim - self.center).normalize_or(Vec3::Y) }
        });
        (exposures.filter(|exposure| exposure.share > 0.0).collect(), is_cut)
    }

    /// Points spread over as much of a body as is within reach.
    fn aims(&self, collider: &Collider) -> Vec<Vec3> {
        if self.cover.is_none() {
            return Vec::new();
        }
        if let Some(limbs) = self.physics.limbs.get(&owner(collider)) {
            return limbs.iter().map(|&(_, limb)| self.physics.rapier.colliders[limb].translation()).collect();
        }
        let (pose, whole) = (collider.position(), collider.shape().compute_local_aabb());
        let reach = Aabb::from_half_extents(pose.inverse_transform_point(self.center), Vec3::splat(self.radius));
        let part = whole.intersection(&reach).unwrap_or(whole);
        AIMS.map(|aim| self.nearest(collider.shape(), pose, pose * (part.center() + aim * part.half_extents()))).into()
    }

    /// The parts of a body that a blast of this `impulse` breaks off, by number.
    pub fn broken_parts(&self, entity: EntityId, impulse: f32) -> Vec<(u16, Exposure)> {
        let Some(handles) = self.physics.handles.get(&entity) else { return Vec::new() };
        let collider = &self.physics.rapier.colliders[handles.collider];
        let solids = collider.shape().as_compound().map_or(&[][..], |compound| compound.shapes());
        let broken = solids.iter().zip(0..).filter_map(|((place, solid), index)| {
            let part = self.physics.part_at(entity, index)?;
            let (strength, pose) = (part.strength?, collider.position() * place);
            let point = self.nearest(&**solid, &pose, self.center);
            let (distance, direction) =
                (point.distance(self.center), (pose.translation - self.center).normalize_or(Vec3::Y));
            let most = Some(impulse * (1.0 - distance / self.radius)).filter(|most| *most >= strength)?;
            let share = self.share(entity, [point, pose.translation].into_iter());
            (most * share >= strength).then_some((part.number, Exposure { entity, share, distance, point, direction }))
        });
        broken.collect()
    }
}
