//! A client's collision world: those bodies of a replica that are near its queries, in the simulation's own physics.
//! It is never stepped, and what it is asked gets the answer that the simulation would give.

use std::iter::successors;
use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::prelude::PhysicsWorld;
use rustc_hash::FxHashMap;

use super::{BodyState, Cast, Filter, Hit, Physics, Pose, Slide, Walk, can_query, is_probe};
use crate::limits::{GRAVITY_LIMIT, check_parts, confine, usable, within};
use crate::world::{MOST_GENERATIONS, Pool, pools_of, surface_among};
use crate::{BodyDef, BodyKind, DT, EntityId, Refused, Replica, ReplicaEntity, Shape, is_usable};

/// Metres taken in beyond what a query needs, so that the next ones find theirs there.
const MARGIN: f32 = 8.0;
/// How many times a body may go unwanted before it is dropped. Terrain is dear to make again.
const PATIENCE: u32 = 300;
const MOST_BODIES: usize = 4096;
/// Of terrain and meshes: a little over two of the largest heightfields.
const MOST_CELLS: u64 = 36_000_000;
/// rapier lists each change for a step that never comes, so its world is made anew after this many.
const MOST_CHANGES: usize = 20_000;

struct Held {
    body: Arc<BodyDef>,
    kind: BodyKind,
    /// That of a character, which prediction may have changed.
    height: f32,
    unwanted: u32,
    is_present: bool,
}

/// Answers queries about a replica. Call [`expire`](Self::expire) whenever that is another.
#[derive(Default)]
pub struct Vicinity {
    physics: Physics,
    held: FxHashMap<EntityId, Held>,
    /// The centre and radius within which all bodies are held.
    covered: Option<(Vec3, f32)>,
    pools: Option<Vec<(Vec3, Quat, Vec<Pool>)>>,
    changes: usize,
}

impl ReplicaEntity {
    /// Its body and how that behaves, if the simulation has it in physics.
    fn acting_body(&self) -> Option<(&Arc<BodyDef>, BodyKind)> {
        let body = self.body.as_ref().filter(|_| self.animation.as_ref().is_none_or(|it| it.limp.is_none()))?;
        Some((body, body.kind.acting(self.parent.is_some())))
    }
}

impl Replica {
    /// An entity, its parent, and so on up.
    pub fn lineage(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        successors(Some(id), |id| self.entity(*id)?.parent).take(MOST_GENERATIONS)
    }

    fn are_kin(&self, a: EntityId, b: EntityId) -> bool {
        self.lineage(a).last() == self.lineage(b).last()
    }
}

impl Vicinity {
    /// Has the next query look at its replica again.
    pub fn expire(&mut self) {
        (self.covered, self.pools) = (None, None);
    }

    /// The first body that a cast meets.
    pub fn cast(&mut self, replica: &Replica, cast: Cast, filter: &Filter) -> Option<Hit> {
        let Cast { origin, direction, distance, radius } = Some(cast).filter(|cast| is_usable(cast.origin))?;
        if radius > 0.0 {
            let ball = Shape::Sphere { radius };
            self.prepare(replica, &ball, origin, direction * distance).ok().filter(|is_made| *is_made)?;
            return self.physics.shapecast(&ball, Pose::from_translation(origin), direction, distance, filter);
        }
        self.cover(replica, origin, distance);
        self.physics.raycast(origin, direction, distance, filter)
    }

    /// The entities whose bodies overlap an upright shape, by id.
    pub fn overlap(
        &mut self,
        replica: &Replica,
        shape: &Shape,
        position: Vec3,
        filter: &Filter,
    ) -> Result<Vec<EntityId>, Refused> {
        let is_made = self.prepare(replica, shape, position, Vec3::ZERO)?;
        Ok(if is_made { self.physics.overlap(shape, Pose::from_translation(position), filter) } else { Vec::new() })
    }

    /// Where a character of that shape would end up.
    pub fn slide(
        &mut self,
        replica: &Replica,
        shape: &Shape,
        (position, motion): (Vec3, Vec3),
        filter: &Filter,
    ) -> Result<Slide, Refused> {
        if !self.prepare(replica, shape, position, motion)? {
            return Ok(Slide { position, grounded: false });
        }
        Ok(self.physics.slide(shape, position, motion, filter))
    }

    /// The height of the water's surface above or below a position, at a tick.
    pub fn water_level(&mut self, replica: &Replica, tick: u64, position: Vec3) -> Option<f32> {
        let pools = self.pools.get_or_insert_with(|| {
            let pools = replica.entities.iter().filter_map(|entity| {
                let pools: Vec<_> = pools_of(entity.model.as_ref()?).collect();
                (!pools.is_empty()).then_some((entity.position, entity.orientation, pools))
            });
            pools.collect()
        });
        let pools = pools.iter().map(|(place, turn, pools)| (*place, *turn, &pools[..]));
        surface_among(&replica.weather, tick, pools, position).map(|surface| surface.height(position))
    }

    /// What a tick does to an entity that has this position and velocity, and this height if it is a character. One
    /// that physics or a parent would move stays as it is.
    pub fn walk(
        &mut self,
        replica: &Replica,
        (id, height): (EntityId, Option<f32>),
        (position, velocity): (Vec3, Vec3),
    ) -> Result<Walk, Refused> {
        let (position, velocity) = (usable("position", position)?, usable("velocity", velocity)?);
        let position = match replica.entity(id).and_then(|entity| entity.body.as_ref()) {
            Some(body) if body.kind == BodyKind::Character => {
                self.place_character(replica, (id, body, height), position, velocity * DT)?;
                let is_kin = |other| replica.are_kin(id, other);
                return Ok(self.physics.step_character(id, body, (position, velocity), None, &is_kin));
            }
            Some(body) if matches!(body.kind, BodyKind::Static | BodyKind::Dynamic) => position,
            _ => confine(position + velocity * DT),
        };
        Ok(Walk { position, velocity, grounded: false })
    }

    /// Where a character of one height has its centre once it has another; `None` if there is no room for that.
    pub fn set_height(
        &mut self,
        replica: &Replica,
        (id, old): (EntityId, Option<f32>),
        position: Vec3,
        height: f32,
    ) -> Result<Option<Vec3>, Refused> {
        let body = replica.entity(id).and_then(|entity| entity.body.as_ref()).zip(old);
        BodyDef::with_height(body.map(|(body, _)| &**body), height)?;
        let Some((body, old)) = body else { return Ok(None) };
        let rise = height - old;
        if rise > 0.0 {
            self.place_character(replica, (id, body, Some(old)), usable("position", position)?, Vec3::Y * rise)?;
            if !self.physics.has_headroom(id, position, rise, &|other| replica.are_kin(id, other)) {
                return Ok(None);
            }
        }
        Ok(Some(position + Vec3::Y * rise / 2.0))
    }

    /// Puts a character where prediction has it, among all that a move from there could meet.
    fn place_character(
        &mut self,
        replica: &Replica,
        (id, body, height): (EntityId, &Arc<BodyDef>, Option<f32>),
        position: Vec3,
        motion: Vec3,
    ) -> Result<(), Refused> {
        let shape = height.and_then(|height| body.shape.with_height(height)).unwrap_or_else(|| body.shape.clone());
        if is_probe(&shape) {
            self.prepare(replica, &shape, position, motion)?;
        } else {
            self.cover(replica, position, reach(&shape, motion));
        }
        let (height, kind, pose) = (shape.extent().y, BodyKind::Character, Pose::from_translation(position));
        if !self.held.get(&id).is_some_and(|held| held.kind == kind && held.height == height) {
            let resized = BodyDef { shape, ..BodyDef::clone(body) };
            check_parts(Some(&resized), None)?;
            self.insert(id, (body, kind), &resized, pose);
        }
        self.physics.place(id, pose);
        self.changes += 2;
        Ok(())
    }

    /// Takes in all that a moving shape could meet. Returns whether a query can be made with it.
    fn prepare(&mut self, replica: &Replica, shape: &Shape, position: Vec3, motion: Vec3) -> Result<bool, Refused> {
        if !can_query(shape, position, motion) {
            return Ok(false);
        }
        self.cover(replica, position, reach(shape, motion));
        self.physics.check_width(shape, position, motion).map(|()| true)
    }

    /// Makes sure that all bodies within a radius are held, and that all that are held are as the replica has them.
    fn cover(&mut self, replica: &Replica, center: Vec3, radius: f32) {
        if self.changes > MOST_CHANGES {
            self.renew();
        }
        if self.covered.is_some_and(|(known, within)| known.distance(center) + radius <= within) {
            return;
        }
        self.covered = Some((center, radius + MARGIN));
        self.physics.rapier.gravity = within("gravity", replica.gravity, GRAVITY_LIMIT).unwrap_or_default();
        let patience = if self.is_full(0) { 0 } else { PATIENCE };
        self.held.values_mut().for_each(|held| held.is_present = false);
        for entity in &replica.entities {
            let Some((body, kind)) = entity.acting_body() else { continue };
            if is_usable(entity.position) && entity.orientation.is_normalized() {
                let is_near = Cast::around(center, radius + MARGIN)
                    .comes_near(&body.shape, (entity.position, entity.orientation));
                self.follow(entity, (body, kind), is_near);
            }
        }
        let gone = self.held.extract_if(|_, held| !held.is_present || held.unwanted > patience);
        for (id, _) in gone {
            self.physics.remove(id);
            self.physics.describe(id, None);
        }
    }

    fn follow(&mut self, entity: &ReplicaEntity, (body, kind): (&Arc<BodyDef>, BodyKind), is_near: bool) {
        let pose = Pose::from_parts(entity.position, entity.orientation);
        let is_same = |held: &&mut Held| held.kind == kind && (Arc::ptr_eq(&held.body, body) || held.body == *body);
        if let Some(held) = self.held.get_mut(&entity.id).filter(is_same) {
            (held.body, held.is_present) = (body.clone(), true);
            held.unwanted = if is_near { 0 } else { held.unwanted + 1 };
            self.physics.place(entity.id, pose);
            self.changes += usize::from(kind != BodyKind::Static || entity.position != entity.previous_position);
            return;
        }
        let cells = if let Shape::Heightfield(field) = &body.shape { field.heights.len() as u64 } else { 0 };
        if is_near && !self.is_full(cells) && check_parts(Some(body), None).is_ok() {
            self.insert(entity.id, (body, kind), body, pose);
        }
    }

    fn is_full(&self, more_cells: u64) -> bool {
        self.held.len() >= MOST_BODIES || self.physics.cells + more_cells > MOST_CELLS
    }

    /// `made` is what goes into physics for `body`.
    fn insert(&mut self, id: EntityId, (body, kind): (&Arc<BodyDef>, BodyKind), made: &BodyDef, pose: Pose) {
        let state = BodyState { pose, velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO };
        self.physics.remove(id);
        self.physics.insert(id, made, kind, false, state);
        self.physics.describe(id, Some(body));
        let height = made.shape.extent().y;
        self.held.insert(id, Held { body: body.clone(), kind, height, unwanted: 0, is_present: true });
        self.changes += 2;
    }

    /// Moves the bodies, with the solids that they have, to a fresh world.
    fn renew(&mut self) {
        let physics = &mut self.physics;
        let fresh = PhysicsWorld { gravity: physics.gravity(), ..PhysicsWorld::new() };
        let old = std::mem::replace(&mut physics.rapier, fresh);
        for (id, mut handles) in std::mem::take(&mut physics.handles) {
            let (body, collider) = (old.bodies[handles.body].clone(), old.colliders[handles.collider].clone());
            (handles.body, handles.collider) = physics.rapier.insert(body, collider);
            physics.handles.insert(id, handles);
            physics.show(handles.collider);
        }
        self.changes = 0;
    }
}

/// How far from its start a moving shape can meet something, with room for steps and for a way out of what it is in.
fn reach(shape: &Shape, motion: Vec3) -> f32 {
    motion.length() + 2.0 * shape.extent().length()
}
