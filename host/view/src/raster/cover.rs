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

/// Faces more than this many blocks wide have the ends of each row worked out, rather than tried.
const WIDE: usize = 8;

/// Blocks that are tried before the cells' depths are brought up to date.
const REVIEW: usize = BLOCKS * 3;

/// The blocks that could be tried in the time that it takes to start on a face.
const START: usize = 8;

/// The most blocks in the box around a small face.
const FEW: usize = 8;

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
        let is_near = rise.simd_lt(f32x4::splat(-0.85 * EDGE_STEPS * slope.length()));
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

    /// The blocks of a row that it may cover.
    #[inline(always)]
    fn span(&self, row: usize) -> Range<usize> {
        let middle = (row * 2 + 1) as i32 as f32;
        let most = self.down * middle + self.down.abs() + self.base;
        let crossing = most / self.across * -0.25;
        let (zero, beyond) = (f32x4::ZERO, f32x4::splat(ACROSS as f32));
        let crossing = crossing.fast_max(f32x4::splat(-1.0)).fast_min(beyond);
        let first = self.across.simd_gt(zero).select(crossing, zero).fast_trunc_int().to_array();
        let end = (self.across.simd_lt(zero).select(crossing, beyond) + 1.0).fast_trunc_int().to_array();
        let (first, end) = (first.into_iter().fold(0, i32::max), end.into_iter().fold(i32::MAX, i32::min).max(0));
        self.columns.start.max(first as usize)..self.columns.end.min(end as usize)
    }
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

/// Some blocks of a tile.
pub(super) type Hits = [u16; BLOCKS];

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
        let mut count = 0;
        self.started += 1;
        for row in shape.rows.clone() {
            for column in self.columns(shape, row) {
                let (block, pixels) = ((row * ACROSS + column) % BLOCKS, Pixels::at(column, row));
                hits[count % BLOCKS] = block as u16;
                count += usize::from((shape.covers(pixels) & shape.nearness(pixels).greater(self.blocks[block])).any());
            }
        }
        &hits[..count]
    }

    /// Likewise, but lists all the blocks of a small shape, for which trying them first would not pay.
    #[inline(always)]
    pub(super) fn find_roughly<'a>(&mut self, shape: &Shape, hits: &'a mut Hits) -> &'a [u16] {
        let (width, count) = (shape.columns.len(), shape.columns.len() * shape.rows.len());
        if count > FEW {
            return self.find(shape, hits);
        }
        let first = (shape.rows.start * ACROSS + shape.columns.start) as u16;
        for (hit, offset) in hits.iter_mut().zip(OFFSETS[width.min(FEW)]) {
            *hit = first + offset;
        }
        (self.tried, self.started) = (self.tried + count, self.started + 1);
        &hits[..count]
    }

    /// Records a shape wherever it is the nearest.
    #[inline(always)]
    pub(super) fn raise(&mut self, shape: &Shape) {
        for row in shape.rows.clone() {
            for column in self.columns(shape, row) {
                let pixels = Pixels::at(column, row);
                let old = &mut self.blocks[(row * ACROSS + column) % BLOCKS];
                *old = shape.covers(pixels).select(shape.nearness(pixels).max(*old), *old);
            }
        }
    }

    #[inline(always)]
    fn columns(&mut self, shape: &Shape, row: usize) -> Range<usize> {
        let columns = if shape.columns.len() > WIDE { shape.span(row) } else { shape.columns.clone() };
        self.tried += columns.len();
        columns
    }
}
