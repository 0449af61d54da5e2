//! One strip of the picture, from triangles to pixels.

use std::cell::RefCell;
use std::ops::Range;

use wide::{f32x4, u32x4};

use super::geometry::{Geometry, Triangle, find_nearest};
use super::lanes::{CENTERS, SLACK, four, mix};
use super::outline::topmost;
use super::row::Row;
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
    seen: Row,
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
        opaque: &Geometry,
        translucent: &Geometry,
        shader: &Shader,
        pixels: &mut [u32],
    ) {
        let own = index * TILE_ROWS..height.min((index + 1) * TILE_ROWS);
        TILE.with_borrow_mut(|tile| {
            tile.clear(own.start.saturating_sub(1)..height.min(own.end + 1), width);
            let triangles = opaque.triangles(index);
            tile.cover(&triangles);
            tile.shade(&triangles, shader);
            smooth::copy(tile, &triangles, opaque.edges(index), &own, pixels);
            tile.blend(&translucent.triangles(index), shader, &own, pixels);
        });
    }

    /// The index of a row's first pixel.
    pub(super) fn start(&self, row: usize) -> usize {
        (row - self.rows.start) * self.stride
    }

    fn clear(&mut self, rows: Range<usize>, width: usize) {
        (self.width, self.stride) = (width, width + SLACK);
        let length = rows.len() * self.stride;
        self.rows = rows;
        self.nearness.clear();
        self.nearness.resize(length, 0.0);
        self.owners.clear();
        self.owners.resize(length, SKY);
        self.colors.resize(length, 0);
        self.seen.resize(width);
    }

    fn cover(&mut self, triangles: &[&Triangle]) {
        let owners = self.owners.as_mut_slice();
        find_nearest(triangles, &self.rows, (self.width, self.stride), &mut self.nearness, |index, at, mask| {
            let owned = mask.to_bits().select(u32x4::splat(index as u32), u32x4::from(four(owners, at)));
            owners[at..at + 4].copy_from_slice(owned.as_array());
        });
    }

    fn shade(&mut self, triangles: &[&Triangle], shader: &Shader) {
        for row in self.rows.clone() {
            let (first, mut start) = (self.start(row), 0);
            let owners = &self.owners[first..];
            // From left to right, so that each run writes over what the last one spilt.
            while start < self.width {
                let end = run_end(owners, start, self.width);
                if let Some(triangle) = triangles.get(owners[start] as usize) {
                    self.seen.record(triangle, row, start..end);
                }
                start = end;
            }
            shader.paint(&self.seen, &self.nearness[first..], row, 0..self.width, &mut self.colors[first..]);
        }
    }

    /// Blends triangles over `pixels`, wherever they are nearer than what is there.
    fn blend(&mut self, triangles: &[&Triangle], shader: &Shader, rows: &Range<usize>, pixels: &mut [u32]) {
        let width = self.width;
        let mut nearness = vec![0.0; self.stride];
        let area = |triangle: &&Triangle| triangle.outline.spans(rows, width, |_, _| {});
        for triangle in topmost(triangles, MAX_LAYERS * pixels.len(), area) {
            triangle.outline.spans(rows, width, |row, columns| {
                let base = triangle.nearness.at(triangle.offset(columns.start, row));
                let (mut x, end, mut any) = (CENTERS, f32x4::splat(columns.len() as f32), f32x4::ZERO);
                for column in columns.clone().step_by(4) {
                    let own = x * triangle.nearness.across + base;
                    let nearer =
                        own.simd_gt(f32x4::from(four(&self.nearness, self.start(row) + column))) & x.simd_lt(end);
                    nearness[column..][..4].copy_from_slice((own & nearer).as_array());
                    (x, any) = (x + 4.0, any | nearer);
                }
                if any.none() {
                    return;
                }
                self.seen.record(triangle, row, columns.clone());
                shader.paint(&self.seen, &nearness, row, columns.clone(), &mut self.colors);
                for column in columns.filter(|column| nearness[*column] > 0.0) {
                    let share = (self.seen.opacity(column) / nearness[column] * 256.0 + 0.5) as u32;
                    let pixel = &mut pixels[(row - rows.start) * width + column];
                    *pixel = mix(*pixel, self.colors[column], share.min(256));
                }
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
