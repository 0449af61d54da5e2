//! Which pixels of a tile a face covers, and is the nearest at.
//!
//! Each edge is a plane that is positive inside. Two faces that share an edge get planes that are exactly opposite, so
//! they leave no gap.

use std::ops::Range;

use glam::{UVec4, Vec3};
use wide::{f32x4, u32x4};

use super::batch::Face;
use super::grid::{ACROSS, BLOCKS, CELL, CELL_SIDE, CELLS_ACROSS, CELLS_DOWN, Pixels, Place, block_of};
use super::resolve::{self, EDGE_STEPS};
use super::simd::{Cpu, F, I};

/// Blocks that are tried before the cells' depths are brought up to date.
const REVIEW: usize = BLOCKS * 3;

/// The blocks that could be tried in the time that it takes to start on a face.
const START: usize = 8;

/// The most blocks in the box around a small face. A larger one has the ends of each row worked out.
const FEW: usize = 16;

/// The most blocks across a narrow face.
const NARROW: usize = 8;

/// So few blocks are quicker to draw than to try first.
const VERY_FEW: usize = 8;

/// For each width of such a box, how far its blocks are from its first.
static OFFSETS: [[u16; FEW]; FEW + 1] = {
    let (mut table, mut at) = ([[0; FEW]; FEW + 1], 0);
    while at < FEW * FEW {
        let (width, index) = (at / FEW + 1, at % FEW);
        table[width][index] = (index / width * ACROSS + index % width) as u16;
        at += 1;
    }
    table
};

/// How many times over faces may cover a tile. They come nearest first; the rest are left out.
const MOST_LAYERS: usize = 256;

/// A face within a tile.
pub(super) struct Shape {
    /// For each edge, the distance inside it, in steps along a row or a column, whichever crosses it more steeply.
    across: f32x4,
    down: f32x4,
    base: f32x4,
    nearness: Vec3,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Shape {
    #[inline(always)]
    pub(super) fn new(face: &Face, tile: Place) -> Self {
        let (corner, (columns, rows)) = (tile.corner(), face.rect.blocks(tile));
        let (xs, ys) = (face.xs - corner.x, face.ys - corner.y);
        let ([a, b, c, d], [e, f, g, h]) = (xs.to_array(), ys.to_array());
        let (next_xs, next_ys) = (f32x4::from([b, c, d, a]), f32x4::from([f, g, h, e]));
        let (across, down, least) = (next_ys - ys, xs - next_xs, f32x4::splat(1e-12));
        let longest = across.abs().fast_max(down.abs());
        let scale = f32x4::splat(EDGE_STEPS) / longest.fast_max(least);
        let base = longest.simd_gt(least).select((ys * next_xs - xs * next_ys) * scale, f32x4::splat(1e9));
        let slope = face.nearness;
        let nearness = slope.with_z(slope.z - slope.x * a - slope.y * e);
        Self { across: across * scale, down: down * scale, base, nearness, columns, rows }
    }

    #[inline(always)]
    fn edge<C: Cpu>(&self, index: usize, pixels: Pixels<C>) -> F<C> {
        pixels.on(Vec3::new(self.across.to_array()[index], self.down.to_array()[index], self.base.to_array()[index]))
    }

    /// Where it covers these pixels.
    #[inline(always)]
    pub(super) fn covers<C: Cpu>(&self, at: Pixels<C>) -> F<C> {
        self.edge(0, at).min(self.edge(1, at)).min(self.edge(2, at).min(self.edge(3, at))).at_least(0.0)
    }

    #[inline(always)]
    pub(super) fn nearness<C: Cpu>(&self, pixels: Pixels<C>) -> F<C> {
        pixels.on(self.nearness)
    }

    /// Keeps the edges on the side toward the eye from being noted. On a curved surface they are never its outline, and
    /// toward that outline faces grow so thin that they would often be taken for it.
    #[inline(always)]
    pub(super) fn ignore_near_edges(&mut self) {
        let slope = self.nearness.truncate();
        let rise = self.across * slope.x + self.down * slope.y;
        let is_near = rise.simd_lt(f32x4::splat(-0.85 * EDGE_STEPS * slope.length_squared().sqrt()));
        // A power of two, which leaves the sign as it was at every pixel.
        let scale = is_near.select(f32x4::splat(1_048_576.0), f32x4::ONE);
        (self.across, self.down, self.base) = (self.across * scale, self.down * scale, self.base * scale);
    }

    /// The side of a pixel on which each edge lies.
    #[inline(always)]
    pub(super) fn sides(&self) -> UVec4 {
        let is_upright = self.across.abs().simd_gt(self.down.abs());
        let is_after = is_upright.select(self.across, self.down).simd_lt(f32x4::ZERO);
        let first = is_upright.to_bits().select(u32x4::splat(resolve::LEFT), u32x4::splat(resolve::UP));
        // The opposite of each has the next number.
        (first | is_after.to_bits() >> 31_u32).to_array().into()
    }

    /// Where it covers these pixels, and the note of the nearest edge that goes in the top byte of each.
    #[inline(always)]
    pub(super) fn covers_with_edges<C: Cpu>(&self, pixels: Pixels<C>, sides: UVec4) -> (F<C>, I<C>) {
        // The side rides along in the last bits of the distance, whose sign it leaves alone but for that of zero.
        let mut nearest = F::of(EDGE_STEPS);
        for index in 0..4 {
            nearest = nearest.min((self.edge(index, pixels).bits() & !3 | sides[index]).as_float());
        }
        (nearest.greater(-f32::MIN_POSITIVE), resolve::note(nearest, nearest.bits()))
    }

    /// The first column of blocks that it may cover, and the one past the last, in each of eight rows.
    #[inline(always)]
    fn spans<C: Cpu>(&self, first_row: usize) -> [[u32; 8]; 2] {
        // Where each edge crosses a row, in columns. The centres of a block's pixels are less than 0.6 above and below
        // its middle, and over 0.4 from its sides.
        let scale = f32x4::splat(-0.25) / self.across;
        let (slope, start) = (self.down * scale, (self.down.abs() * 0.6 + self.base) * scale);
        let (is_left, is_right) = (self.across.simd_gt(f32x4::ZERO), self.across.simd_lt(f32x4::ZERO));
        let lefts = [(is_left & slope).to_array(), (is_left & (start + 0.1)).to_array()];
        let rights = [(is_right & slope).to_array(), is_right.select(start + 0.9, f32x4::splat(1e9)).to_array()];
        let middles = F::<C>::load([1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0, 15.0]) + (first_row * 2) as i32 as f32;
        let (least, most) = (self.columns.start as i32 as f32, self.columns.end as i32 as f32);
        let (mut first, mut end) = (F::of(least), F::of(most));
        for edge in 0..4 {
            first = middles.mul_add(lefts[0][edge], lefts[1][edge]).max(first);
            end = middles.mul_add(rights[0][edge], rights[1][edge]).min(end);
        }
        let first = first.min(most);
        [first.truncate().array(), end.max(first).truncate().array()]
    }

    /// Lists the blocks that it may cover.
    #[inline(always)]
    fn list<'a, C: Cpu>(&self, hits: &'a mut Hits) -> &'a mut [u16] {
        let (width, area) = (self.columns.len(), self.columns.len() * self.rows.len());
        if area <= FEW {
            let first = (self.rows.start * ACROSS + self.columns.start) as u16;
            for (hit, offset) in hits.iter_mut().zip(OFFSETS[width.min(FEW)]) {
                *hit = first + offset;
            }
            return &mut hits[..area];
        }
        let mut count = 0;
        for first_row in self.rows.clone().step_by(8) {
            let [firsts, ends] = self.spans::<C>(first_row);
            for (row, (first, end)) in (first_row..self.rows.end).zip(firsts.into_iter().zip(ends)) {
                // The longest run is quicker to write than this one, and the next row overwrites what is spare.
                let (block, room) = ((row * ACROSS) as u16 + first as u16, &mut hits[count % BLOCKS..]);
                if width <= NARROW {
                    count_from::<NARROW>(block, room)
                } else {
                    count_from::<ACROSS>(block, room)
                }
                count += end.saturating_sub(first).min(ACROSS as u32) as usize;
            }
        }
        &mut hits[..count]
    }
}

#[inline(always)]
fn count_from<const LENGTH: usize>(first: u16, numbers: &mut [u16]) {
    numbers[..LENGTH].copy_from_slice(&std::array::from_fn::<_, LENGTH, _>(|offset| first + offset as u16));
}

/// The nearness at each pixel of a tile.
pub(super) struct Depths<C: Cpu> {
    pub blocks: [F<C>; BLOCKS],
    /// No more than the least nearness in each cell. A face that is behind all the cells it touches is passed over.
    cells: [F<C>; CELLS_DOWN],
    tried: usize,
    reviewed: usize,
    /// The faces since the last review.
    started: usize,
}

/// Room for a list of a tile's blocks, and for a row more.
pub(super) type Hits = [u16; BLOCKS + ACROSS];
pub(super) const NO_HITS: Hits = [0; BLOCKS + ACROSS];

impl<C: Cpu> Depths<C> {
    #[inline(always)]
    pub(super) fn new(farthest: f32) -> Self {
        Self {
            blocks: [F::of(farthest); BLOCKS],
            cells: [F::of(farthest); CELLS_DOWN],
            tried: 0,
            reviewed: 0,
            started: 0,
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, farthest: f32) {
        self.blocks.fill(F::of(farthest));
        (self.cells, self.tried, self.reviewed, self.started) = ([F::of(farthest); CELLS_DOWN], 0, 0, 0);
    }

    /// Whether a face may be seen, and there is time to find out.
    #[inline(always)]
    pub(super) fn may_show(&mut self, face: &Face, tile: Place) -> bool {
        if self.tried + self.started * START > self.reviewed + REVIEW {
            self.review();
        }
        if self.reviewed == 0 {
            return true;
        }
        let ((columns, rows), mut nearer) = (face.rect.blocks(tile), 0_u32);
        for (row, cells) in self.cells.iter().enumerate() {
            let is_touched = rows.start < (row + 1) * CELL_SIDE && rows.end > row * CELL_SIDE;
            nearer |= cells.less(face.nearest).set_lanes() * u32::from(is_touched);
        }
        let touched = (1 << columns.end.div_ceil(CELL_SIDE)) - (1 << (columns.start / CELL_SIDE));
        nearer & touched != 0 && self.tried < MOST_LAYERS * BLOCKS
    }

    #[inline(always)]
    fn review(&mut self) {
        (self.reviewed, self.started) = (self.tried, 0);
        for row in 0..CELLS_DOWN {
            let mut cells = [0.0; CELLS_ACROSS];
            for (column, cell) in cells.iter_mut().enumerate() {
                let mut least = F::of(f32::MAX);
                for index in 0..CELL {
                    least = least.min(self.blocks[block_of(row * CELLS_ACROSS + column, index)]);
                }
                *cell = least.least();
            }
            self.cells[row] = F::load(cells);
        }
    }

    /// Lists the blocks in which a shape is the nearest at some pixel.
    #[inline(always)]
    pub(super) fn find<'a>(&mut self, shape: &Shape, hits: &'a mut Hits) -> &'a [u16] {
        let hits = self.start(shape, hits);
        self.sift::<true>(shape, hits)
    }

    /// Likewise, but more quickly, and with some in which it is not.
    #[inline(always)]
    pub(super) fn find_roughly<'a>(&mut self, shape: &Shape, hits: &'a mut Hits) -> &'a [u16] {
        let hits = self.start(shape, hits);
        if hits.len() <= VERY_FEW { hits } else { self.sift::<false>(shape, hits) }
    }

    /// Records a shape wherever it is the nearest.
    #[inline(always)]
    pub(super) fn raise(&mut self, shape: &Shape, hits: &mut Hits) {
        if shape.columns.len() <= NARROW {
            // Going row by row saves more arithmetic than leaving out the corners does.
            self.tried += shape.columns.len() * shape.rows.len();
            for row in shape.rows.clone() {
                for column in shape.columns.clone() {
                    self.raise_block(shape, row * ACROSS + column, Pixels::at(column, row));
                }
            }
            return;
        }
        let hits = shape.list::<C>(hits);
        self.tried += hits.len();
        for block in hits.iter().map(|block| usize::from(*block)) {
            self.raise_block(shape, block, Pixels::of(block));
        }
    }

    #[inline(always)]
    fn raise_block(&mut self, shape: &Shape, block: usize, pixels: Pixels<C>) {
        let old = &mut self.blocks[block % BLOCKS];
        *old = shape.covers(pixels).select(shape.nearness(pixels).max(*old), *old);
    }

    #[inline(always)]
    fn start<'a>(&mut self, shape: &Shape, hits: &'a mut Hits) -> &'a mut [u16] {
        let hits = shape.list::<C>(hits);
        (self.tried, self.started) = (self.tried + hits.len(), self.started + 1);
        hits
    }

    /// Keeps the blocks in which a shape's plane is the nearest at some pixel; if `EXACT`, at one that it covers.
    #[inline(always)]
    fn sift<'a, const EXACT: bool>(&self, shape: &Shape, hits: &'a mut [u16]) -> &'a [u16] {
        let mut count = 0;
        for at in 0..hits.len() {
            let block = usize::from(hits[at]) % BLOCKS;
            let pixels = Pixels::of(block);
            let is_nearer = shape.nearness(pixels).greater(self.blocks[block]);
            hits[count] = block as u16;
            count += usize::from(if EXACT { is_nearer & shape.covers(pixels) } else { is_nearer }.any());
        }
        &hits[..count]
    }
}
