//! The spatial index: hashes of upright columns, each a linked list threaded through the slots.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::columns::Column;
use crate::Slot;
use crate::limits::confine;

type Cell = (u32, u32);

/// Which of the two indexes an entity is in.
#[derive(Clone, Copy)]
pub(super) enum Tier {
    /// Cells are 8 m wide.
    Online,
    /// Cells are 32 m wide, since these are searched from far away.
    Offline,
}

impl Tier {
    /// Adding a large float rounds to a cell far faster than a conversion would, and the bits of neighbouring floats are
    /// neighbouring numbers. These are a cell apart, and still are with any usable coordinate added.
    #[inline]
    pub fn cell(self, position: Vec3) -> Cell {
        let rounder = [(3 << 25) as f32, (3 << 27) as f32][self as usize];
        ((position.x + rounder).to_bits(), (position.z + rounder).to_bits())
    }
}

#[derive(Clone, Copy, Default)]
struct Neighbours {
    before: Option<Slot>,
    after: Option<Slot>,
}

#[derive(Default)]
pub(super) struct Grid {
    heads: [FxHashMap<Cell, Slot>; 2],
    neighbours: Column<Neighbours>,
}

impl Grid {
    pub fn insert(&mut self, tier: Tier, slot: Slot, position: Vec3) {
        let after = self.heads[tier as usize].insert(tier.cell(position), slot);
        self.neighbours.put(slot, Neighbours { before: None, after });
        if let Some(after) = after {
            self.neighbours[after].before = Some(slot);
        }
    }

    /// `tier` and `position` must be where the slot was last put.
    pub fn remove(&mut self, tier: Tier, slot: Slot, position: Vec3) {
        let (Neighbours { before, after }, heads) = (self.neighbours[slot], &mut self.heads[tier as usize]);
        if let Some(after) = after {
            self.neighbours[after].before = before;
        }
        match (before, after) {
            (Some(before), _) => self.neighbours[before].after = after,
            (None, Some(after)) => _ = heads.insert(tier.cell(position), after),
            (None, None) => _ = heads.remove(&tier.cell(position)),
        }
    }

    #[inline]
    pub fn shift(&mut self, tier: Tier, slot: Slot, from: Vec3, to: Vec3) {
        if tier.cell(from) != tier.cell(to) {
            self.remove(tier, slot, from);
            self.insert(tier, slot, to);
        }
    }

    /// Visits at least every slot of a tier within `radius`, in no fixed order.
    pub fn around(&self, tier: Tier, centre: Vec3, radius: f32, mut visit: impl FnMut(Slot)) {
        // The margin covers rounding in the caller's own measure of distance.
        let (reach, heads) = (radius * 1.001, &self.heads[tier as usize]);
        let (low, high) = (tier.cell(confine(centre - reach)), tier.cell(confine(centre + reach)));
        let (xs, zs) = (low.0..=high.0, low.1..=high.1);
        let walk = |&head: &Slot| {
            std::iter::successors(Some(head), |&slot| self.neighbours[slot].after).for_each(&mut visit);
        };
        if i64::from(high.0 - low.0 + 1) * i64::from(high.1 - low.1 + 1) > heads.len() as i64 {
            heads.iter().filter(|((x, z), _)| xs.contains(x) && zs.contains(z)).map(|(_, head)| head).for_each(walk);
        } else {
            xs.flat_map(|x| zs.clone().filter_map(move |z| heads.get(&(x, z)))).for_each(walk);
        }
    }
}
