//! What a step or a query would cost, worked out beforehand, since rapier cannot be stopped halfway.
//!
//! Costs are nominal nanoseconds, counted from the bodies alone, so that every machine agrees on them.

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::Collider;

use super::character::LONGEST_MOVE;
use super::{Handles, Physics, Pose, owner, shapes};
use crate::{BodyKind, DT, EntityId, Shape};

/// Each side of a pair that rapier tests.
const PAIR: u64 = 1000;
/// Each side of a pair that it drops at once, such as two static bodies.
const IDLE_PAIR: u64 = 40;
/// A cell of terrain under a body.
const CELL: u64 = 1000;
/// A body with more neighbours of its own size than this must be deep inside them, which costs the solver more.
const CROWD: u32 = 32;
/// Each neighbour beyond that.
const CROWDING: u64 = 4000;
/// The same for a character, which works out its way from each.
const JOSTLING: u64 = 32_000;
/// How many times a character's move looks at what is around it.
const WALK: u64 = 4;
/// The speed to which rapier holds dynamic bodies.
const FASTEST: f32 = 400.0;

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

/// How many cells a collider has, if it is terrain.
pub(super) fn cells_of(collider: &Collider) -> u64 {
    collider.shape().as_heightfield().map_or(0, |field| (field.nrows() * field.ncols()) as u64)
}

/// How many cells of `terrain` lie under `bounds` as it moves.
fn cells_under(terrain: &Collider, bounds: impl FnOnce() -> Aabb, motion: Vec3) -> u64 {
    let Some(field) = terrain.shape().as_heightfield() else { return 0 };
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
    pub fn is_moving(&self, id: EntityId) -> bool {
        let Handles { body, kind, .. } = self.handles[&id];
        let body = &self.rapier.bodies[body];
        match kind {
            BodyKind::Dynamic => !body.is_sleeping(),
            BodyKind::Character => true,
            _ => body.position() != body.next_position(),
        }
    }

    /// If the next step would cost more than `budget`, returns the shares of the cost that were counted before it ran
    /// out. `moving` holds bodies with their velocities, and is used up.
    pub fn overload(&self, moving: &mut Vec<(EntityId, Vec3)>, budget: u64) -> Option<Vec<(EntityId, u64)>> {
        let (busy, all) = ((moving.len() + self.placed.len()) as u64, self.handles.len() as u64);
        let dearest = own_cost(BodyKind::Character) + all * (WALK * PAIR + JOSTLING);
        if self.cells == 0 && busy.saturating_mul(dearest) <= budget {
            moving.clear();
            return None;
        }
        moving.extend(self.placed.iter().map(|&id| (id, Vec3::ZERO)));
        moving.sort_by_key(|&(id, _)| id);
        moving.dedup_by_key(|&mut (id, _)| id);

        let queries = self.rapier.query_pipeline();
        let (mut shares, mut total) = (Vec::with_capacity(moving.len()), 0u64);
        for (id, velocity) in moving.drain(..) {
            let Handles { collider: handle, kind, .. } = self.handles[&id];
            let own = &self.rapier.colliders[handle];
            let (motion, passes, crowding) = match kind {
                BodyKind::Character => ((velocity * DT).clamp_length_max(LONGEST_MOVE), WALK, JOSTLING),
                BodyKind::Dynamic => (velocity.clamp_length_max(FASTEST) * DT, 1, CROWDING),
                _ => (Vec3::ZERO, 1, CROWDING),
            };
            let (bounds, mut cost, mut peers) = (own.compute_aabb(), own_cost(kind), 0);
            for (_, other) in queries.intersect_aabb_conservative(swept(bounds, motion)).filter(|hit| hit.0 != handle) {
                if !own.collision_groups().test(other.collision_groups()) {
                    cost += IDLE_PAIR;
                    continue;
                }
                let cells =
                    cells_under(other, || bounds, motion) + cells_under(own, || other.compute_aabb(), Vec3::ZERO);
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
                return Some(shares);
            }
        }
        None
    }

    /// Whether a query would look at more than `most` cells of terrain.
    pub fn covers_more_cells(&self, shape: &Shape, position: Vec3, motion: Vec3, most: u64) -> bool {
        if self.cells <= most {
            return false;
        }
        let bounds = shapes::solid(shape).compute_aabb(&Pose::from_translation(position));
        let (queries, motion) = (self.rapier.query_pipeline(), motion.clamp_length_max(LONGEST_MOVE));
        let nearby = queries.intersect_aabb_conservative(swept(bounds, motion));
        nearby.map(|(_, other)| cells_under(other, || bounds, motion)).fold(0, u64::saturating_add) > most
    }
}
