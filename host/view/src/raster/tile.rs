//! One strip of the picture, from triangles to pixels.

use std::cell::RefCell;
use std::ops::Range;

use wide::u32x4;

use super::geometry::{Triangle, find_nearest};
use super::lanes::{SLACK, four};
use super::outline::topmost;
use super::shade::Shader;
use super::{TILE_ROWS, smooth};

/// The owner of a pixel that no triangle covers.
const SKY: u32 = u32::MAX;

/// How many times over translucent triangles may cover a tile.
const MAX_LAYERS: usize = 24;

/// The buffers of a tile. They hold one more row above and below, since smoothing looks at neighbours.
#[derive(Default)]
pub(super) struct Tile {
    pub rows: Range<usize>,
    pub width: usize,
    pub stride: usize,
    pub nearness: Vec<f32>,
    /// The index of the opaque triangle at each pixel.
    pub owners: Vec<u32>,
    pub colors: Vec<u32>,
}

thread_local! {
    /// Each thread reuses one, which so stays in its cache.
    static TILE: RefCell<Tile> = RefCell::default();
}

impl Tile {
    /// Draws the tile of this index, of a picture of this size, into its pixels.
    pub(super) fn draw(
        index: usize,
        (width, height): (usize, usize),
        opaque: &[&Triangle],
        translucent: &[&Triangle],
        shader: &Shader,
        pixels: &mut [u32],
    ) {
        let own = index * TILE_ROWS..height.min((index + 1) * TILE_ROWS);
        TILE.with_borrow_mut(|tile| {
            tile.clear(own.start.saturating_sub(1)..height.min(own.end + 1), width);
            tile.cover(opaque);
            tile.shade(opaque, shader);
            smooth::edges(tile, opaque, &own, pixels);
            tile.blend(translucent, shader, &own, pixels);
        });
    }

    /// The index of a row's first pixel.
    pub(super) fn start(&self, row: usize) -> usize {
        (row - self.rows.start) * self.stride
    }

    fn clear(&mut self, rows: Range<usize>, width: usize) {
        (self.width, self.stride) = (width, width + SLACK + 1);
        let length = rows.len() * self.stride;
        self.rows = rows;
        self.nearness.clear();
        self.nearness.resize(length, 0.0);
        self.owners.clear();
        self.owners.resize(length, SKY);
        self.colors.resize(length, 0);
    }

    fn cover(&mut self, triangles: &[&Triangle]) {
        let owners = self.owners.as_mut_slice();
        find_nearest(triangles, &self.rows, (self.width, self.stride), &mut self.nearness, |index, at, mask| {
            let owned = mask.to_bits().select(u32x4::splat(index as u32), u32x4::from(four(owners, at)));
            owners[at..at + 4].copy_from_slice(owned.as_array());
        });
    }

    fn shade(&mut self, triangles: &[&Triangle], shader: &Shader) {
        let lines = self.owners.chunks_exact(self.stride).zip(self.colors.chunks_exact_mut(self.stride));
        for (row, (owners, colors)) in self.rows.clone().zip(lines) {
            // From left to right, so that each run paints over what the last one spilt.
            let mut start = 0;
            while start < self.width {
                let end = run_end(owners, start, self.width);
                match triangles.get(owners[start] as usize) {
                    Some(triangle) => shader.paint(triangle, row, start..end, colors),
                    None => shader.paint_sky(row, start..end, colors),
                }
                start = end;
            }
        }
    }

    fn blend(&self, triangles: &[&Triangle], shader: &Shader, rows: &Range<usize>, pixels: &mut [u32]) {
        let area = |triangle: &&Triangle| triangle.outline.spans(rows, self.width, |_, _| {});
        for triangle in topmost(triangles, MAX_LAYERS * pixels.len(), area) {
            triangle.outline.spans(rows, self.width, |row, columns| {
                let line = &mut pixels[(row - rows.start) * self.width..];
                shader.blend(triangle, row, columns, &self.nearness[self.start(row)..], line);
            });
        }
    }
}

/// The first column after `start` that has another owner.
fn run_end(owners: &[u32], start: usize, width: usize) -> usize {
    let owner = u32x4::splat(owners[start]);
    let mut at = start + 1;
    while at < width {
        let same = u32x4::from(four(owners, at)).simd_eq(owner).to_bitmask();
        if same != 0b1111 {
            return width.min(at + same.trailing_ones() as usize);
        }
        at += 4;
    }
    width
}
