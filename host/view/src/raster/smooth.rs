//! Smooths the edges at which shapes end or fold, by mixing the two pixels that each step of an edge runs between.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::TILE_ROWS;
use super::geometry::Triangle;
use super::lanes::mix;
use super::outline::first_pixel;
use super::tile::Tile;

/// What lies just outside an edge may be this much nearer than it, as at a crease, without hiding it.
const TOLERANCE: f32 = 1.03;

/// The most steps along edges for each pixel of a tile. Edges come nearest first; the rest stay jagged.
const MAX_STEPS: f32 = 16.0;

/// An edge, anticlockwise around its instance. X and Y are pixels, and Z is nearness.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    pub instance: u32,
}

impl Edge {
    /// The tiles in which it may change a pixel.
    pub(super) fn tiles(&self, height: usize) -> Range<usize> {
        let row = |y: f32| first_pixel(y, height - 1) / TILE_ROWS;
        row(self.from.y.min(self.to.y) - 1.0)..row(self.from.y.max(self.to.y)) + 1
    }

    /// Calls `visit` with the pixels inside and outside it, how far between their centres it runs, and its nearness.
    fn steps(&self, rows: &Range<usize>, width: usize, mut visit: impl FnMut([(usize, usize); 2], f32, f32)) {
        let run = self.to - self.from;
        let steep = run.y.abs() > run.x.abs();
        // From here on X is the direction in which it mostly runs.
        let (from, run, along, across) = match steep {
            true => (self.from.yxz(), run.yxz(), rows.clone(), 0..width),
            false => (self.from, run, 0..width, rows.clone()),
        };
        let (slope, inside_first) = (run / run.x, (run.x > 0.0) != steep);
        let (start, end) = (from.x.min(from.x + run.x), from.x.max(from.x + run.x));
        let (low, high) = (across.start as f32 + 0.5, across.end as f32 - 0.5);
        for step in first_pixel(start, along.end).max(along.start)..first_pixel(end, along.end) {
            let point = from + slope * (step as i32 as f32 + 0.5 - from.x);
            if point.y > low && point.y <= high {
                let second = first_pixel(point.y, across.end).clamp(across.start + 1, across.end - 1);
                let pixel = |side: usize| if steep { (side, step) } else { (step, side) };
                let (pair, past_first) = ([pixel(second - 1), pixel(second)], point.y + 0.5 - second as i32 as f32);
                let (pair, reach) =
                    if inside_first { (pair, past_first) } else { ([pair[1], pair[0]], 1.0 - past_first) };
                visit(pair, reach, point.z);
            }
        }
    }
}

/// Copies these rows of a tile to `pixels`, with smooth edges.
pub(super) fn copy<'a>(
    tile: &Tile,
    triangles: &[&Triangle],
    edges: impl Iterator<Item = &'a Edge>,
    rows: &Range<usize>,
    pixels: &mut [u32],
) {
    let width = tile.width;
    for (row, line) in rows.clone().zip(pixels.chunks_exact_mut(width)) {
        line.copy_from_slice(&tile.colors[tile.start(row)..][..width]);
    }
    let mut steps_left = MAX_STEPS * (width * TILE_ROWS) as f32;
    for edge in edges {
        steps_left -= (edge.to.x - edge.from.x).abs() + (edge.to.y - edge.from.y).abs().min(TILE_ROWS as f32);
        if steps_left < 0.0 {
            break;
        }
        edge.steps(&tile.rows, width, |pair, reach, nearness| {
            let [inside, outside] = pair.map(|(column, row)| tile.start(row) + column);
            let owner = triangles.get(tile.owners[inside] as usize);
            if tile.nearness[outside] < nearness * TOLERANCE && owner.is_some_and(|it| it.instance == edge.instance) {
                let ((column, row), share) = if reach < 0.5 { (pair[0], 0.5 - reach) } else { (pair[1], 1.5 - reach) };
                if rows.contains(&row) {
                    let share = ((share * 256.0) as u32).min(256);
                    pixels[(row - rows.start) * width + column] = mix(tile.colors[inside], tile.colors[outside], share);
                }
            }
        });
    }
}
