//! What a step or a query would cost, worked out beforehand, since rapier cannot be stopped halfway.
//!
//! Costs are nominal nanoseconds, counted from the bodies alone, so that every machine agrees on them.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::TraversalAction;
use rapier3d::parry::shape::{Shape as Solid, TypedShape};
use rapier3d::prelude::{Collider, ColliderHandle};

use super::census::Census;
use super::character::LONGEST_MOVE;
use super::{Handles, Physics, Pose, meet, owner, shapes};
use crate::limits::MOST_QUERY_CELLS;
use crate::{BodyKind, DT, EntityId, Refused, Shape};

/// Each side of a pair that rapier tests.
const PAIR: u64 = 1000;
/// Each side of a pair that it drops at once, such as two static bodies.
const IDLE_PAIR: u64 = 40;
/// A cell of terrain under a body, a triangle of a mesh, or a part of a compound.
const CELL: u64 = 1000;
/// A body with more neighbours of its own size than this must be deep inside them, which costs the solver more.
const CROWD: u64 = 32;
/// Each neighbour beyond that.
const CROWDING: u64 = 4000;
/// The same for a character, which works out its way from each.
const JOSTLING: u64 = 32_000;
/// How many times a character's move looks at what is around it.
const WALK: u64 = 4;
/// A limb, with its joint.
const LIMB: u64 = 10_000;
/// A hull with more corners than this costs a cell for each so many.
const CORNERS: u64 = 32;
/// The speed to which rapier holds dynamic bodies.
const FASTEST: f32 = 400.0;

/// Fewer busy bodies than this are counted sooner than estimated.
const FEW: usize = 64;
/// An estimate gives up if more bodies than this lie among the busy ones, for each of those.
const MOST_BYSTANDERS: usize = 8;
/// It also does if this many are terrain, or too large for the census.
const MOST_LARGE: usize = 128;

/// The sides of the census's cells, in sizes of the average busy body. Wide cells are quicker, and narrow ones truer.
const GRAINS: [f32; 2] = [5.0, 1.1];

/// After an estimate within this share of the budget, a few steps may go uncounted. Nearer to the budget the leeway
/// shrinks, to none at the budget itself.
const EASY_SHARE: u64 = 4;
/// How far the fastest body may go in those, in sizes of the smallest. So only a bounded number can meet that were apart.
const LEEWAY_SIZES: f32 = 2.0;
const LEEWAY_STEPS: u32 = 8;

/// What may happen before the work must be counted again.
#[derive(Default)]
struct Leeway {
    steps: u32,
    metres: f32,
    moving: usize,
}

/// What counting reuses.
#[derive(Default)]
pub(super) struct Tally {
    census: Census,
    /// The grain that last served, which is tried first.
    grain: usize,
    busy: Vec<Busy>,
    /// What the census left out, each with its collider if that is terrain.
    large: Vec<(Aabb, Option<ColliderHandle>)>,
    shares: Vec<(EntityId, u64)>,
    leeway: Leeway,
}

/// A body that the next step has work to do for.
struct Busy {
    collider: ColliderHandle,
    kind: BodyKind,
    motion: Vec3,
    /// Holds all that it may meet.
    reach: Aabb,
}

fn motion_of(kind: BodyKind, velocity: Vec3) -> Vec3 {
    match kind {
        BodyKind::Character => (velocity * DT).clamp_length_max(LONGEST_MOVE),
        BodyKind::Dynamic => velocity.clamp_length_max(FASTEST) * DT,
        _ => Vec3::ZERO,
    }
}

/// How many times a body looks at its neighbours, and what each beyond a crowd costs it.
fn rates(kind: BodyKind) -> (u64, u64) {
    if kind == BodyKind::Character { (WALK, JOSTLING) } else { (1, CROWDING) }
}

fn own_cost(kind: BodyKind) -> u64 {
    match kind {
        BodyKind::Static | BodyKind::Trigger => 100,
        BodyKind::Kinematic => 1000,
        BodyKind::Dynamic => 2500,
        BodyKind::Character => 10_000,
    }
}

fn swept(bounds: Aabb, motion: Vec3) -> Aabb {
    Aabb::new(bounds.mins + motion.min(Vec3::ZERO), bounds.maxs + motion.max(Vec3::ZERO))
}

/// How many cells a collider has, if it is terrain; or how many others would cost as much.
pub(super) fn cells_of(collider: &Collider) -> u64 {
    match collider.shape().as_typed_shape() {
        TypedShape::HeightField(field) => (field.nrows() * field.ncols()) as u64,
        TypedShape::TriMesh(mesh) => mesh.num_triangles() as u64,
        TypedShape::Compound(compound) => compound.shapes().iter().map(|(_, part)| 1 + corner_cells(&**part)).sum(),
        _ => corner_cells(collider.shape()),
    }
}

fn corner_cells(solid: &dyn Solid) -> u64 {
    solid.as_convex_polyhedron().map_or(0, |hull| hull.points().len() as u64 / CORNERS)
}

/// The same as [`cells_under`] for what is not terrain.
fn pieces_under(collider: &Collider, bounds: impl FnOnce() -> Aabb, motion: Vec3) -> u64 {
    let solid = collider.shape();
    let Some(composite) = solid.as_composite_shape() else { return corner_cells(solid) };
    let region = swept(bounds(), motion).transform_by(&collider.position().inverse());
    let parts = solid.as_compound().map_or(&[][..], |compound| compound.shapes());
    let cells = |index: u32| 1 + parts.get(index as usize).map_or(0, |(_, part)| corner_cells(&**part));
    composite.bvh().intersect_aabb(&region).map(cells).sum()
}

/// How many cells two colliders compare. Each part of a compound looks at the other by itself.
fn cells_between(own: &Collider, bounds: Aabb, other: &Collider, motion: Vec3) -> u64 {
    let plain = cells_under(other, || bounds, motion) + cells_under(own, || other.compute_aabb(), Vec3::ZERO);
    let Some(compound) = own.shape().as_compound().filter(|_| cells_of(other) > 0) else { return plain };
    let near = other.compute_aabb().loosened(motion.length());
    let parts = compound.aabbs().iter().map(|part| part.transform_by(own.position()));
    parts
        .filter(|part| part.intersects(&near))
        .map(|part| cells_under(other, || part, motion))
        .fold(plain, u64::saturating_add)
}

/// How many cells of `terrain` lie under `bounds` as it moves.
fn cells_under(terrain: &Collider, bounds: impl FnOnce() -> Aabb, motion: Vec3) -> u64 {
    let Some(field) = terrain.shape().as_heightfield() else { return pieces_under(terrain, bounds, motion) };
    let frame = terrain.position().inverse();
    let (bounds, motion) = (bounds().transform_by(&frame), frame.rotation * motion);
    let cells = |sides: Vec3| {
        let sides = sides.min(field.scale());
        (sides.x / field.cell_width() + 2.0) * (sides.z / field.cell_height() + 2.0)
    };
    // A long sweep is made a stretch at a time.
    let stretches = (motion.length() / bounds.extents().max_element().max(1.0)).ceil().max(1.0);
    let on_terrain = field.scale().length() / motion.length().max(1.0);
    ((stretches * on_terrain.min(1.0)).ceil() * cells(bounds.extents() + motion.abs() / stretches)) as u64
}

impl Physics {
    /// Whether the next step has work to do for a body that has not been placed since the last.
    #[inline]
    pub fn is_moving(&self, id: EntityId) -> bool {
        let Handles { body, kind, .. } = self.handles[&id];
        let body = &self.rapier.bodies[body];
        match kind {
            BodyKind::Dynamic => !body.is_sleeping(),
            BodyKind::Character => true,
            _ => body.position() != body.next_position(),
        }
    }

    /// Whether a recent estimate will do for the next step, in which so many bodies move, none faster than `speed`.
    pub fn has_leeway(&mut self, moving: usize, speed: f32) -> bool {
        let leeway = &mut self.tally.leeway;
        leeway.metres -= speed * DT;
        let holds = leeway.steps > 0 && leeway.metres >= 0.0 && moving <= leeway.moving && self.placed.is_empty();
        leeway.steps = if holds { leeway.steps - 1 } else { 0 };
        holds
    }

    /// If the next step would cost more than `budget`, returns the shares of the cost that were counted before it ran
    /// out. `moving` holds bodies with their velocities, and is used up.
    pub fn overload(&mut self, moving: &mut Vec<(EntityId, Vec3)>, budget: u64) -> Option<Vec<(EntityId, u64)>> {
        let mut tally = std::mem::take(&mut self.tally);
        let (busy, all) = (moving.len() + self.placed.len(), self.rapier.colliders.len() as u64);
        let dearest = own_cost(BodyKind::Character) + all * (WALK * PAIR + JOSTLING);
        let is_light = self.cells == 0 && (busy as u64).saturating_mul(dearest) <= budget
            || busy >= FEW && self.surely_fits(moving, budget, &mut tally);
        let is_over = !is_light && self.count(moving, budget, &mut tally.shares) > budget;
        moving.clear();
        self.tally = tally;
        is_over.then(|| std::mem::take(&mut self.tally.shares))
    }

    /// Whether an estimate shows that [`count`](Self::count) would stay within `budget`.
    fn surely_fits(&self, moving: &[(EntityId, Vec3)], budget: u64, tally: &mut Tally) -> bool {
        let tree = self.rapier.query_pipeline().bvh;
        let (mut region, mut sizes, mut smallest) = (Aabb::new_invalid(), 0.0, f32::MAX);
        tally.busy.clear();
        for (id, velocity) in moving.iter().copied().chain(self.placed.iter().map(|&id| (id, Vec3::ZERO))) {
            let Handles { collider, kind, .. } = self.handles[&id];
            let is_terrain = self.cells > 0 && cells_of(&self.rapier.colliders[collider]) > 0;
            let Some(leaf) = tree.leaf_node(collider.into_raw_parts().0).filter(|_| !is_terrain) else { return false };
            let motion = motion_of(kind, velocity);
            let reach = swept(leaf.aabb(), motion);
            region.merge(&reach);
            sizes += leaf.aabb().extents().min_element();
            smallest = smallest.min(leaf.aabb().extents().min_element());
            tally.busy.push(Busy { collider, kind, motion, reach });
        }
        GRAINS.iter().any(|_| {
            let cell = GRAINS[tally.grain] * sizes / tally.busy.len() as f32;
            let most = self.estimate(&region, cell, tally).unwrap_or(u64::MAX);
            let easy = budget / EASY_SHARE;
            if most < budget {
                let share = ((budget - most) as f32 / (budget - easy) as f32).min(1.0);
                let moving = moving.len() + (share * moving.len() as f32 / 4.0) as usize;
                tally.leeway = Leeway { steps: LEEWAY_STEPS, metres: share * LEEWAY_SIZES * smallest, moving };
            }
            if most > budget || most > easy && tally.grain + 1 < GRAINS.len() {
                tally.grain = (tally.grain + 1) % GRAINS.len();
            }
            most <= budget
        })
    }

    /// At least the cost of the busy bodies, which lie in `region`.
    fn estimate(&self, region: &Aabb, cell: f32, Tally { census, busy, large, .. }: &mut Tally) -> Option<u64> {
        let (tree, colliders) = (self.rapier.query_pipeline().bvh, &self.rapier.colliders);
        let mut room = busy.len() * (1 + MOST_BYSTANDERS);
        census.reset(room.min(colliders.len()), cell);
        large.clear();
        tree.traverse(|node| {
            let bounds = node.aabb();
            if !bounds.intersects(region) {
                return TraversalAction::Prune;
            }
            let Some(index) = node.leaf_data() else { return TraversalAction::Continue };
            let found = if self.cells > 0 { colliders.get_unknown_gen(index) } else { None };
            let terrain = found.filter(|(collider, _)| cells_of(collider) > 0).map(|(_, handle)| handle);
            if terrain.is_some() || !census.enter(&bounds) {
                large.push((bounds, terrain));
            }
            room = if large.len() < MOST_LARGE { room - 1 } else { 0 };
            if room > 0 { TraversalAction::Continue } else { TraversalAction::EarlyExit }
        });

        (room > 0).then(|| {
            let costs = busy.iter().map(|&Busy { collider, kind, motion, reach }| {
                let (mut peers, mut cells) = (census.most_around(&reach).unwrap_or(colliders.len() as u64), 0u64);
                for (_, terrain) in large.iter().filter(|(bounds, _)| bounds.intersects(&reach)) {
                    peers += 1;
                    if let Some(terrain) = *terrain {
                        let bounds = || colliders[collider].compute_aabb();
                        cells = cells.saturating_add(cells_under(&colliders[terrain], bounds, motion));
                    }
                }
                let (passes, crowding) = rates(kind);
                let cost = own_cost(kind) + peers * passes * PAIR + peers.saturating_sub(CROWD) * crowding;
                cells.saturating_mul(passes * CELL).saturating_add(cost)
            });
            costs.fold(0, u64::saturating_add)
        })
    }

    /// Counts the next step's cost, with each body's shares of it, until it passes `budget`.
    fn count(&self, moving: &mut Vec<(EntityId, Vec3)>, budget: u64, shares: &mut Vec<(EntityId, u64)>) -> u64 {
        moving.extend(self.placed.iter().map(|&id| (id, Vec3::ZERO)));
        moving.sort_by_key(|&(id, _)| id);
        moving.dedup_by_key(|&mut (id, _)| id);

        let queries = self.rapier.query_pipeline();
        let mut total = 0u64;
        shares.clear();
        for (id, velocity) in moving.drain(..) {
            let Handles { collider: handle, kind, .. } = self.handles[&id];
            let own = &self.rapier.colliders[handle];
            let (motion, (passes, crowding)) = (motion_of(kind, velocity), rates(kind));
            let (bounds, mut cost, mut peers) = (own.compute_aabb(), own_cost(kind), 0);
            for (_, other) in queries.intersect_aabb_conservative(swept(bounds, motion)).filter(|hit| hit.0 != handle) {
                if !own.collision_groups().test(other.collision_groups()) || !meet(&self.details, id, owner(other)) {
                    cost += IDLE_PAIR;
                    continue;
                }
                let cells = cells_between(own, bounds, other, motion);
                cost = cost.saturating_add(cells.saturating_mul(passes * CELL)).saturating_add(passes * PAIR);
                peers += 1;
                // The crowd is to blame, rather than whatever falls into it.
                if peers > CROWD && other.compute_aabb().extents().min_element() >= bounds.extents().min_element() / 2.0
                {
                    shares.push((owner(other), crowding));
                    total += crowding;
                }
            }
            shares.push((id, cost.min(budget)));
            total = total.saturating_add(cost);
            if total > budget {
                break;
            }
        }
        total
    }

    /// Counts what the limbs would cost the next step, with each entity's shares of it, until it passes `budget`.
    pub fn limb_load(&self, budget: u64) -> (u64, Vec<(EntityId, u64)>) {
        let (queries, mut total, mut shares) = (self.rapier.query_pipeline(), 0u64, Vec::new());
        for (&id, limbs) in self.limbs.iter().filter(|(id, _)| !self.are_limbs_asleep(**id)) {
            let mut cost = 0u64;
            for &(body, collider) in limbs {
                let motion = motion_of(BodyKind::Dynamic, self.rapier.bodies[body].linvel());
                let (bounds, mut peers, mut cells) = (self.rapier.colliders[collider].compute_aabb(), 0, 0u64);
                for (_, other) in queries.intersect_aabb_conservative(swept(bounds, motion)) {
                    peers += u64::from(owner(other) != id);
                    cells = cells.saturating_add(cells_under(other, || bounds, motion));
                }
                let own = LIMB + peers * PAIR + peers.saturating_sub(CROWD) * CROWDING;
                cost = cost.saturating_add(own).saturating_add(cells.saturating_mul(CELL));
            }
            shares.push((id, cost.min(budget)));
            total = total.saturating_add(cost);
            if total > budget {
                break;
            }
        }
        (total, shares)
    }

    /// Refuses a query that would look at too many cells of terrain.
    pub fn check_width(&self, shape: &Shape, position: Vec3, motion: Vec3) -> Result<(), Refused> {
        if self.cells <= MOST_QUERY_CELLS {
            return Ok(());
        }
        let bounds = shapes::solid(shape).compute_aabb(&Pose::from_translation(position));
        let (queries, motion) = (self.rapier.query_pipeline(), motion.clamp_length_max(LONGEST_MOVE));
        let nearby = queries.intersect_aabb_conservative(swept(bounds, motion));
        let cells = nearby.map(|(_, other)| cells_under(other, || bounds, motion)).fold(0, u64::saturating_add);
        if cells > MOST_QUERY_CELLS { Err(Refused::TooWide) } else { Ok(()) }
    }
}
