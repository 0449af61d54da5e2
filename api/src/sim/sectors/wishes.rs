//! Which sectors are wanted, and how much.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashSet;
use tidelock_vfs::data::Cell;

use super::map::{Map, Stage, by_cell};
use crate::sim::Sim;
use crate::sim::rules::SWITCH_DISTANCE;

/// The most cells that are looked at around all observers together.
const MOST_SEARCHED: usize = 250_000;
/// A body asks for the ground that it will be over in so many seconds.
const FORESIGHT: f32 = 1.5;
/// Within one such part of a sector's side, an observer or a body still holds a sector that it has left.
const STRIPS: i32 = 8;

/// Why a sector is wanted, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// An observer stands on it.
    Underfoot,
    /// A script keeps it.
    Kept,
    /// It is near an observer, or under an online body.
    Near,
}

/// For each sector, its need and then its rank among those of that need.
#[derive(Default)]
struct Wishes(BTreeMap<Cell, (Need, u32)>);

impl Wishes {
    fn add(&mut self, cell: Cell, need: Need, distance: f32) {
        // Floats that are not negative sort as their bits do.
        let wish = (need, distance.to_bits());
        self.0.entry(cell).and_modify(|known| *known = wish.min(*known)).or_insert(wish);
    }
}

impl Sim {
    /// The sectors under the online bodies that fall, and those that they are heading for or have barely left.
    fn trodden(&self, map: &Map) -> FxHashSet<Cell> {
        let (mut strips, mut cells) = (FxHashSet::default(), FxHashSet::default());
        for (position, velocity) in self.world().ground_users() {
            let strip = (position / map.grid.size * STRIPS as f32).floor().as_ivec3();
            if strips.insert((strip.x, strip.z)) {
                let around = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
                    .map(|(x, z)| ((strip.x + x).div_euclid(STRIPS), (strip.z + z).div_euclid(STRIPS)));
                cells.extend(around.into_iter().filter(|cell| map.stage(*cell).is_some()));
            }
            let heading = (velocity.with_y(0.0) * FORESIGHT).clamp_length_max(map.grid.size);
            cells.extend([position, position + heading].map(|point| map.cell_at(point)));
        }
        cells.retain(|cell| map.grid.has(*cell));
        cells
    }

    /// The wanted sectors, the most wanted first.
    pub(super) fn wishes(&self, map: &Map) -> Vec<(Need, Cell)> {
        let (observers, size): (Vec<Vec3>, _) = (self.world().observers().collect(), map.grid.size);
        let widest = ((MOST_SEARCHED / observers.len().max(1)).isqrt() / 2).max(1) as f32 * size;
        let inner = map.grid.distance.unwrap_or(self.rule_number(&SWITCH_DISTANCE) as f32).min(widest);
        let margin = (inner / 5.0).max(size / 4.0);
        // Where memory is short, a sector that is in gives way only to one that is clearly nearer.
        let rank =
            |cell, distance: f32| distance + if map.has_reached(cell, Stage::Reading) { 0.0 } else { size / 2.0 };

        let (mut wishes, outer) = (Wishes::default(), inner + margin);
        for &observer in &observers {
            let own = map.cell_at(observer);
            for cell in map.grid.cells_within(map.cell_at(observer - outer), map.cell_at(observer + outer)) {
                let distance = map.distance(observer, cell);
                if cell == own || distance <= size / STRIPS as f32 && map.has_reached(cell, Stage::Reading) {
                    wishes.add(cell, Need::Underfoot, distance);
                } else if distance <= inner || distance <= outer && map.stage(cell).is_some() {
                    wishes.add(cell, Need::Near, rank(cell, distance));
                }
            }
        }
        for cell in self.trodden(map) {
            if !wishes.0.contains_key(&cell) {
                wishes.add(cell, Need::Near, rank(cell, map.least_distance(&observers, cell)));
            }
        }
        let keepers = map.record.child("kept").named_entries().into_iter();
        for (_, cells) in keepers.filter(|(id, _)| self.owner_named(id).is_some()) {
            for cell in by_cell(&cells).into_keys().filter(|cell| map.grid.has(*cell)) {
                wishes.add(cell, Need::Kept, rank(cell, 0.0));
            }
        }

        let mut wishes: Vec<_> = wishes.0.into_iter().collect();
        wishes.sort_by_key(|(_, wish)| *wish);
        wishes.into_iter().map(|(cell, (need, _))| (need, cell)).collect()
    }
}
