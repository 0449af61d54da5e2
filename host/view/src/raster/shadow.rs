//! The sun's shadows: nested maps of what it sees, finest near the eye.

use glam::{Mat3, Mat4, Vec3};
use rayon::prelude::*;
use wide::f32x4;

use super::TILE_ROWS;
use super::geometry::{Geometry, Projection, Purpose, find_nearest};
use super::lanes::{SLACK, Vec3x4, four, saturate};
use crate::Scene;

/// Half of each map's side in metres, for an eye near the ground.
const RADII: [f32; 3] = [10.0, 30.0, 90.0];

/// Texels within which the last map fades out.
const FADE: f32 = 48.0;

/// Texels along the side of a block.
const BLOCK: usize = 4;

#[derive(Default)]
pub(super) struct Shadows {
    /// Takes a vector of the world to the maps' right and down, and toward the sun.
    axes: Mat3,
    maps: [Map; RADII.len()],
}

#[derive(Default)]
struct Map {
    geometry: Geometry,
    /// How near the sun the nearest caster is, in texels.
    heights: Vec<f32>,
    /// The greatest height in each block and the next ones to the right and below. Most points lie above it, and so
    /// need no look at `heights`, which is too large for the cache.
    peaks: Vec<f32>,
    /// Texels along its side.
    side: usize,
    texels_a_metre: f32,
    /// Where the eye is, in texels from the map's middle.
    eye: Vec3,
}

impl Shadows {
    /// Draws maps fine enough for a picture of this height.
    pub(super) fn draw(&mut self, scene: &Scene, height: usize) {
        let side = height.clamp(384, 2048).next_multiple_of(TILE_ROWS);
        let half = side as f32 / 2.0;
        let (view, sun) = (&scene.view, scene.lights.sun_direction);
        // Skewed, since edges that run nearly along a row of texels show their steps the most.
        let right = Vec3::new(0.3, 1.0, 0.1).cross(sun).normalize_or(sun.any_orthonormal_vector());
        let axes = Mat3::from_cols(right, right.cross(sun), sun).transpose();
        self.axes = axes;
        // From afar the maps move out to the nearest thing, and grow in steps, so that their texels seldom shift.
        let gap = scene.opaque.first().map_or(0.0, |nearest| nearest.distance(view.eye));
        let growth = (gap / 10.0).max(1.0).log2().floor().exp2();
        self.maps.par_iter_mut().zip(RADII).for_each(|(map, radius)| {
            let radius = radius * growth;
            (map.side, map.texels_a_metre) = (side, half / radius);
            let scaled = axes * map.texels_a_metre;
            let middle = view.eye + view.forward * (gap + radius * 0.7);
            // Whole texels, or edges would crawl as the eye moves.
            map.eye = scaled * view.eye - (scaled * middle).round();
            let matrix = Mat4::from_translation(map.eye + Vec3::new(half, half, 0.0)) * Mat4::from_mat3(scaled);
            map.draw(scene, &Projection { origin: view.eye, matrix, size: (side, side), purpose: Purpose::Shadow });
        });
    }

    /// How much of the sun reaches those `wanted` of four points, given from the eye. Each is looked up `lift` texels
    /// along its normal.
    #[inline(always)]
    pub(super) fn sunlight(&self, point: Vec3x4, normal: Vec3x4, lift: f32x4, mut wanted: f32x4) -> f32x4 {
        let turn = |vector: Vec3x4| {
            let (x, y, z) = (self.axes.x_axis, self.axes.y_axis, self.axes.z_axis);
            Vec3x4::splat(x).times(vector.0).plus(Vec3x4::splat(y), vector.1).plus(Vec3x4::splat(z), vector.2)
        };
        let (point, normal, mut light) = (turn(point), turn(normal), f32x4::ONE);
        for (index, map) in self.maps.iter().enumerate() {
            let at = Vec3x4::splat(map.eye).plus(point, map.texels_a_metre.into()).plus(normal, lift);
            let limit = f32x4::splat((map.side as i32 / 2 - 3) as f32);
            // Each on its own, so that a NaN in either counts as outside.
            let inside = at.0.abs().simd_lt(limit) & at.1.abs().simd_lt(limit) & wanted;
            if inside.any() {
                let room = limit - at.0.abs().fast_max(at.1.abs());
                let strength = if index + 1 < RADII.len() { f32x4::ONE } else { saturate(room * FADE.recip()) };
                light -= (map.shade(at, inside) * strength) & inside;
                wanted ^= inside;
                if wanted.none() {
                    break;
                }
            }
        }
        light
    }
}

impl Map {
    fn draw(&mut self, scene: &Scene, projection: &Projection) {
        self.geometry.set_up(&scene.opaque, projection);
        let stride = self.side + SLACK;
        self.heights.resize(stride * self.side, 0.0);
        let blocks = self.side / BLOCK;
        self.peaks.resize(blocks * blocks, 0.0);
        let peaks = self.peaks.par_chunks_mut(blocks * TILE_ROWS / BLOCK);
        self.heights.par_chunks_mut(stride * TILE_ROWS).zip(peaks).enumerate().for_each(|(tile, (heights, peaks))| {
            heights.fill(f32::MIN);
            let rows = tile * TILE_ROWS..(tile + 1) * TILE_ROWS;
            find_nearest(&self.geometry.triangles(tile), &rows, (self.side, stride), heights, |_, _, _| {});
            for (heights, peaks) in heights.chunks_exact(stride * BLOCK).zip(peaks.chunks_exact_mut(blocks)) {
                for (block, peak) in peaks.iter_mut().enumerate() {
                    let row = |row: usize| f32x4::from(four(heights, row * stride + block * BLOCK));
                    *peak = row(0).fast_max(row(1)).fast_max(row(2).fast_max(row(3))).fast_reduce_max();
                }
            }
        });
        for step in [1, blocks] {
            for at in 0..self.peaks.len() - step {
                self.peaks[at] = self.peaks[at].max(self.peaks[at + step]);
            }
        }
    }

    /// How shaded four points `inside` the map are, from the three by three texels around each.
    #[inline(always)]
    fn shade(&self, at: Vec3x4, inside: f32x4) -> f32x4 {
        let (stride, corner) = (self.side + SLACK, (self.side as i32 / 2 - 1) as f32);
        let (x, y) = ((at.0 + corner) & inside, (at.1 + corner) & inside);
        let (left, top) = (x.fast_trunc_int(), y.fast_trunc_int());
        let (heights, blocks) = (at.2 + 0.75, self.side / BLOCK);
        let peak = |lane: usize| {
            self.peaks[top.as_array()[lane] as usize / BLOCK * blocks + left.as_array()[lane] as usize / BLOCK]
        };
        if (f32x4::from([peak(0), peak(1), peak(2), peak(3)]).simd_gt(heights) & inside).none() {
            return f32x4::ZERO;
        }
        let heights = heights.to_array();
        let mut hidden = [[f32x4::ZERO; 4]; 3];
        let mut any = f32x4::ZERO;
        for lane in 0..4 {
            let first = top.as_array()[lane] as usize * stride + left.as_array()[lane] as usize;
            let window = &self.heights[first..first + 2 * stride + 4];
            for (row, hidden) in hidden.iter_mut().enumerate() {
                hidden[lane] = f32x4::from(four(window, row * stride)).simd_gt(f32x4::splat(heights[lane]));
                any |= hidden[lane];
            }
        }
        if any.none() {
            return f32x4::ZERO;
        }
        let (across, down) = (spline(x - left.round_float()), spline(y - top.round_float()));
        let row = |index: usize| {
            let columns = f32x4::transpose(hidden[index]);
            ((columns[0] & across[0]) + (columns[1] & across[1]) + (columns[2] & across[2])) * down[index]
        };
        row(0) + row(1) + row(2)
    }
}

/// The weights of three texels, for a point this far through the middle one.
fn spline(through: f32x4) -> [f32x4; 3] {
    let rest = f32x4::ONE - through;
    [rest * rest * 0.5, rest * through + 0.5, through * through * 0.5]
}
