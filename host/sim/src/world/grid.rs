//! The spatial index behind `near`: a hash of upright columns, each a linked list threaded through the slots.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::columns::Column;
use crate::Slot;
use crate::limits::confine;

type Cell = (u32, u32);

/// Floats this large are 8 apart, and still are with any usable coordinate added.
const ROUNDER: f32 = (3 << 25) as f32;

/// Cells are 8 m wide. Adding [`ROUNDER`] rounds to a cell far faster than a conversion would, and the bits of
/// neighbouring floats are neighbouring numbers.
#[inline]
fn cell(position: Vec3) -> Cell {
    ((position.x + ROUNDER).to_bits(), (position.z + ROUNDER).to_bits())
}

#[derive(Clone, Copy, Default)]
struct Neighbours {
    before: Option<Slot>,
    after: Option<Slot>,
}

#[derive(Default)]
pub(super) struct Grid {
    heads: FxHashMap<Cell, Slot>,
    neighbours: Column<Neighbours>,
}

impl Grid {
    pub fn insert(&mut self, slot: Slot, position: Vec3) {
        self.link(slot, cell(position));
    }

    fn link(&mut self, slot: Slot, cell: Cell) {
        let after = self.heads.insert(cell, slot);
        self.neighbours.put(slot, Neighbours { before: None, after });
        if let Some(after) = after {
            self.neighbours[after].before = Some(slot);
        }
    }

    /// `position` must be where the slot was last put.
    pub fn remove(&mut self, slot: Slot, position: Vec3) {
        self.unlink(slot, cell(position));
    }

    fn unlink(&mut self, slot: Slot, cell: Cell) {
        let Neighbours { before, after } = self.neighbours[slot];
        if let Some(after) = after {
            self.neighbours[after].before = before;
        }
        match (before, after) {
            (Some(before), _) => self.neighbours[before].after = after,
            (None, Some(after)) => _ = self.heads.insert(cell, after),
            (None, None) => _ = self.heads.remove(&cell),
        }
    }

    #[inline]
    pub fn shift(&mut self, slot: Slot, from: Vec3, to: Vec3) {
        let (from, to) = (cell(from), cell(to));
        if from != to {
            self.unlink(slot, from);
            self.link(slot, to);
        }
    }

    /// Visits at least every slot within `radius`, in no fixed order.
    pub fn around(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(Slot)) {
        // The margin covers rounding in the caller's own measure of distance.
        let reach = radius * 1.001;
        let (low, high) = (cell(confine(centre - reach)), cell(confine(centre + reach)));
        let (xs, zs) = (low.0..=high.0, low.1..=high.1);
        let walk = |&head: &Slot| {
            std::iter::successors(Some(head), |&slot| self.neighbours[slot].after).for_each(&mut visit);
        };
        if i64::from(high.0 - low.0 + 1) * i64::from(high.1 - low.1 + 1) > self.heads.len() as i64 {
            self.heads
                .iter()
                .filter(|((x, z), _)| xs.contains(x) && zs.contains(z))
                .map(|(_, head)| head)
                .for_each(walk);
        } else {
            xs.flat_map(|x| zs.clone().filter_map(move |z| self.heads.get(&(x, z)))).for_each(walk);
        }
    }
}
