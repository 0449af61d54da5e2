//! A quick upper bound on how many boxes overlap another, from counts in a grid.
//!
//! Two boxes that share cells share exactly one in which, on each axis, at least one of them begins. Counting a pair
//! only there counts it once. Cells that fall on one place in the table can only raise a count.

use glam::{IVec3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;

/// A box over more cells than this is not worth entering.
const MOST_CELLS: f32 = 128.0;
/// Adding this rounds a number into the low bits of the sum, much faster than a cast does.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// Beyond so many cells from the origin, an `f32` no longer tells one from the next.
const FURTHEST: f32 = 1e7;
/// Places in the table for each box.
const ROOM: usize = 4;

/// What a box adds to a cell, by the set of axes on which it begins there: 1 in the byte of each set that completes it.
const ENTRY: [u64; 8] = {
    let (mut entry, mut index) = ([0; 8], 0);
    while index < 64 {
        let (own, other) = (index / 8, index % 8);
        entry[own] |= (((own | other) == 7) as u64) << (8 * other);
        index += 1;
    }
    entry
};

#[derive(Default)]
pub(super) struct Census {
    /// Eight counts of a byte each. Every box adds to the highest, so that one overflows first.
    table: Vec<u64>,
    cells_a_metre: f32,
    has_overflowed: bool,
}

impl Census {
    /// Empties it, for about `count` boxes of about `size` metres.
    pub fn reset(&mut self, count: usize, size: f32) {
        self.table.clear();
        self.table.resize((count.max(1) * ROOM).next_power_of_two(), 0);
        (self.cells_a_metre, self.has_overflowed) = (size.recip(), false);
    }

    /// Enters a box, unless it is too large.
    #[inline]
    pub fn enter(&mut self, bounds: &Aabb) -> bool {
        let Some(span) = self.span(bounds) else { return false };
        let Self { table, has_overflowed, .. } = self;
        visit(span, table.len(), |place, begins| {
            let (sum, is_over) = table[place].overflowing_add(ENTRY[begins]);
            table[place] = sum;
            *has_overflowed |= is_over;
        });
        true
    }

    /// At least as many as the entered boxes that overlap one. `None` if it is too large, or they are too crowded.
    #[inline]
    pub fn most_around(&self, bounds: &Aabb) -> Option<u64> {
        let (span, mut count) = (self.span(bounds).filter(|_| !self.has_overflowed)?, 0);
        visit(span, self.table.len(), |place, begins| count += (self.table[place] >> (8 * begins)) & 0xff);
        Some(count)
    }

    /// The first and last cells of a box.
    #[inline]
    fn span(&self, bounds: &Aabb) -> Option<[IVec3; 2]> {
        let cell = |part: f32| (f64::from(part * self.cells_a_metre) + ROUNDER).to_bits() as i32;
        let [first, last] = [bounds.mins, bounds.maxs].map(|at| IVec3::new(cell(at.x), cell(at.y), cell(at.z)));
        let reach = bounds.mins.abs().max(bounds.maxs.abs()).max_element() * self.cells_a_metre;
        let cells = (bounds.extents() * self.cells_a_metre + Vec3::ONE).element_product();
        (reach < FURTHEST && cells <= MOST_CELLS).then_some([first, last])
    }
}

/// Gives each cell's place in a table, and the axes on which the span begins there.
#[inline]
fn visit([first, last]: [IVec3; 2], places: usize, mut each: impl FnMut(usize, usize)) {
    for z in first.z..last.z + 1 {
        for y in first.y..last.y + 1 {
            // Cells of one row lie side by side, and so in one cache line.
            let row = (y.wrapping_mul(0x2545_f491) ^ z.wrapping_mul(0x5851_f42d)) >> 8;
            let begins = (usize::from(y == first.y) << 1) | (usize::from(z == first.z) << 2);
            for x in first.x..last.x + 1 {
                each(row.wrapping_add(x) as usize & (places - 1), begins | usize::from(x == first.x));
            }
        }
    }
}
