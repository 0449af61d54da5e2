//! Smooths edges. Where two neighbouring pixels differ, the nearer one's triangle says just where between them it ends.

use std::ops::Range;

use glam::Vec2;
use wide::{u8x16, u32x4};

use super::geometry::Triangle;
use super::lanes::{four, mix};
use super::tile::Tile;

/// A smaller step in every channel is not worth smoothing.
const CONTRAST: u8 = 10;

/// Copies these rows of a tile to `pixels`, with smooth edges.
pub(super) fn edges(tile: &Tile, triangles: &[&Triangle], rows: &Range<usize>, pixels: &mut [u32]) {
    let width = tile.width;
    for (row, line) in rows.clone().zip(pixels.chunks_exact_mut(width)) {
        line.copy_from_slice(&tile.colors[tile.start(row)..][..width]);
    }
    for row in tile.rows.clone() {
        let below = if row + 1 < tile.rows.end { width } else { 0 };
        for (right, down, columns) in [(1, 0, width - 1), (0, 1, below)] {
            steps(tile, tile.start(row), right + down * tile.stride, columns, |column| {
                let index = |(column, row): (usize, usize)| tile.start(row) + column;
                let (mut near, mut far) = ((column, row), (column + right, row + down));
                if tile.nearness[index(far)] > tile.nearness[index(near)] {
                    (near, far) = (far, near);
                }
                let reach_of = |from, to| reach(triangles.get(tile.owners[index(from)] as usize)?, from, to);
                let Some(reach) = reach_of(near, far) else { return };
                let ((column, row), other) = if reach < 0.5 { (near, far) } else { (far, near) };
                if rows.contains(&row) {
                    let pixel = &mut pixels[(row - rows.start) * width + column];
                    *pixel = mix(*pixel, tile.colors[index(other)], ((reach - 0.5).abs() * 256.0) as u32);
                }
            });
        }
    }
}

/// Calls `visit` with each column whose pixel differs, in owner and in colour, from the one `step` further on.
fn steps(tile: &Tile, start: usize, step: usize, columns: usize, mut visit: impl FnMut(usize)) {
    for column in (0..columns).step_by(4) {
        let at = start + column;
        let bytes = |at| u8x16::from_ne_bytes(u32x4::from(four(&tile.colors, at)).to_ne_bytes());
        let (here, there) = (bytes(at), bytes(at + step));
        let excess = (here.saturating_sub(there) | there.saturating_sub(here)).saturating_sub(u8x16::splat(CONTRAST));
        let mut lanes = u32x4::from_ne_bytes(excess.to_ne_bytes()).simd_eq(u32x4::splat(0)).to_bitmask() ^ 0b1111;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            if column + lane < columns && tile.owners[at + lane] != tile.owners[at + lane + step] {
                visit(column + lane);
            }
        }
    }
}

/// How far a triangle reaches from the centre of a pixel toward its neighbour's, from 0 to 1. Gives `None` where it
/// does not end between them, or ends in an edge that the pairs in the other direction measure better.
fn reach(triangle: &Triangle, from: (usize, usize), to: (usize, usize)) -> Option<f32> {
    let center = |(column, row): (usize, usize)| Vec2::new(column as f32, row as f32) + 0.5;
    let (start, step) = (center(from), center(to) - center(from));
    let [a, b, c] = triangle.outline.corners;
    let winding = (b - a).perp_dot(c - a).signum();
    let mut exit = (1.0, false);
    for (tail, head) in [(a, b), (b, c), (c, a)] {
        let inward = (head - tail).perp() * winding;
        let closing = -inward.dot(step);
        let distance = inward.dot(start - tail) / closing;
        if closing > 0.0 && distance <= exit.0 {
            exit = (distance, closing >= inward.abs().max_element());
        }
    }
    exit.1.then_some(exit.0.max(0.0))
}
