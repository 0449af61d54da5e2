//! How a picture is cut up: into tiles, which fit the cache; those into cells, for which lamps and decals are chosen;
//! and those into blocks of four pixels by two, one pixel to a lane.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::simd::{Cpu, F};

/// Columns of pixels in a tile.
pub(super) const TILE_COLUMNS: usize = 128;

/// Rows of pixels in a tile.
pub(super) const TILE_ROWS: usize = 32;

/// Blocks in a row of a tile.
pub(super) const ACROSS: usize = TILE_COLUMNS / 4;

/// Blocks in a tile, which are numbered row after row.
pub(super) const BLOCKS: usize = ACROSS * TILE_ROWS / 2;

/// Blocks along either side of a cell.
pub(super) const CELL_SIDE: usize = 4;

/// Blocks in a cell.
pub(super) const CELL: usize = CELL_SIDE * CELL_SIDE;

/// Cells in a row of a tile, one to a lane.
pub(super) const CELLS_ACROSS: usize = ACROSS / CELL_SIDE;

/// Rows of cells in a tile.
pub(super) const CELLS_DOWN: usize = BLOCKS / CELL / CELLS_ACROSS;

/// The `index`th block of a cell.
#[inline(always)]
pub(super) fn block_of(cell: usize, index: usize) -> usize {
    (cell / CELLS_ACROSS * CELL_SIDE + index / CELL_SIDE) * ACROSS + cell % CELLS_ACROSS * CELL_SIDE + index % CELL_SIDE
}

#[repr(align(32))]
struct Table<const N: usize>([[f32; 8]; N]);

/// Coordinates for each column or row of blocks. They lie a hair off the pixels' centres, so that an edge hardly ever
/// runs exactly through one and gives it to two faces.
const fn centers<const N: usize>(is_across: bool) -> Table<N> {
    let (mut table, mut at) = ([[0.0; 8]; N], 0);
    while at < N * 8 {
        let (block, lane) = (at / 8, at % 8);
        table[block][lane] =
            if is_across { (block * 4 + lane % 4) as f32 + 0.50013 } else { (block * 2 + lane / 4) as f32 + 0.50029 };
        at += 1;
    }
    Table(table)
}

static COLUMNS: Table<ACROSS> = centers(true);
static ROWS: Table<{ BLOCKS / ACROSS }> = centers(false);

/// The pixels of a block, from the corner of its tile.
#[derive(Clone, Copy)]
pub(super) struct Pixels<C: Cpu> {
    pub x: F<C>,
    pub y: F<C>,
}

impl<C: Cpu> Pixels<C> {
    #[inline(always)]
    pub(super) fn at(column: usize, row: usize) -> Self {
        Self { x: F::load(COLUMNS.0[column % ACROSS]), y: F::load(ROWS.0[row % (BLOCKS / ACROSS)]) }
    }

    #[inline(always)]
    pub(super) fn of(block: usize) -> Self {
        Self::at(block, block / ACROSS)
    }

    /// A value that varies linearly, given as its change across, its change down, and its value at the tile's corner.
    #[inline(always)]
    pub(super) fn on(self, plane: Vec3) -> F<C> {
        self.x.mul_add(plane.x, self.y.mul_add(plane.y, plane.z))
    }
}

/// Some pixels of a picture. The right and bottom edges are past them.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

impl Rect {
    /// The pixels whose centres may lie between two corners, if there are any.
    #[inline(always)]
    pub(super) fn new(low: Vec2, high: Vec2, extent: Vec2) -> Option<Self> {
        let edges = wide::f32x4::from([low.x, low.y, high.x, high.y]) + wide::f32x4::from([0.499, 0.499, 0.501, 0.501]);
        let edges = edges.fast_max(wide::f32x4::ZERO).fast_min([extent.x, extent.y, extent.x, extent.y].into());
        let [left, top, right, bottom] = edges.fast_trunc_int().to_array().map(|edge| edge as u16);
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }

    /// The columns and the rows of a tile's blocks that it touches. It must touch the tile.
    #[inline(always)]
    pub(super) fn blocks(self, tile: Place) -> (Range<usize>, Range<usize>) {
        let within = |edge: u16, start: usize, length: usize| usize::from(edge).saturating_sub(start).min(length);
        let (left, right) = (within(self.left, tile.left, TILE_COLUMNS), within(self.right, tile.left, TILE_COLUMNS));
        let (top, bottom) = (within(self.top, tile.top, TILE_ROWS), within(self.bottom, tile.top, TILE_ROWS));
        (left / 4..right.div_ceil(4), top / 2..bottom.div_ceil(2))
    }
}

/// Where a tile is in its picture.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub index: usize,
    pub left: usize,
    pub top: usize,
}

impl Place {
    /// The tiles of one row, in a picture of this width.
    pub(super) fn row(row: usize, width: usize) -> impl Iterator<Item = Self> {
        let across = width.div_ceil(TILE_COLUMNS);
        (0..across).map(move |at| Self { index: row * across + at, left: at * TILE_COLUMNS, top: row * TILE_ROWS })
    }

    #[inline(always)]
    pub(super) fn corner(self) -> Vec2 {
        Vec2::new(self.left as i32 as f32, self.top as i32 as f32)
    }
}

/// Items, and a list for each tile of those that may touch it, in the order in which they came.
pub(super) struct Bins<T> {
    items: Vec<T>,
    tiles: Vec<Vec<u32>>,
    across: usize,
    /// How many of the items are in those lists, and how many entries they make.
    listed: usize,
    entries: usize,
}

impl<T> Default for Bins<T> {
    fn default() -> Self {
        Self { items: Vec::new(), tiles: Vec::new(), across: 0, listed: 0, entries: 0 }
    }
}

impl<T> Bins<T> {
    /// The most items, and the most entries in the tiles' lists. They bound memory: further items are left out.
    const LIMITS: (usize, usize) = (150_000, 2_000_000);

    /// Empties it for a picture of this size.
    pub(super) fn reset(&mut self, (width, height): (usize, usize)) {
        self.items.clear();
        (self.across, self.listed, self.entries) = (width.div_ceil(TILE_COLUMNS), 0, 0);
        self.tiles.resize_with(self.across * height.div_ceil(TILE_ROWS), Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
    }

    pub(super) fn push(&mut self, rect: Rect, item: T) {
        self.hold(item);
        self.list_held(|_| rect);
    }

    /// Takes an item, which no tile lists yet.
    #[inline(always)]
    pub(super) fn hold(&mut self, item: T) {
        if self.items.len() < Self::LIMITS.0 {
            self.items.push(item);
        }
    }

    #[inline]
    pub(super) fn list_held(&mut self, rect_of: impl Fn(&T) -> Rect) {
        let first = std::mem::replace(&mut self.listed, self.items.len());
        for (rect, index) in self.items[first..].iter().map(rect_of).zip(first as u32..) {
            if self.entries >= Self::LIMITS.1 {
                return;
            }
            let (column, row) = (usize::from(rect.left) / TILE_COLUMNS, usize::from(rect.top) / TILE_ROWS);
            let last = (usize::from(rect.right - 1) / TILE_COLUMNS, usize::from(rect.bottom - 1) / TILE_ROWS);
            self.entries += (last.0 + 1 - column) * (last.1 + 1 - row);
            if last == (column, row) {
                self.tiles[row * self.across + column].push(index);
                continue;
            }
            for row in row..last.1 + 1 {
                for column in column..last.0 + 1 {
                    self.tiles[row * self.across + column].push(index);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn in_tile(&self, tile: Place) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.tiles[tile.index].iter().map(|index| &self.items[*index as usize])
    }
}
