//! The sun's shadows: nested maps of what it sees, finest near the eye.

use glam::{Mat3, Mat4, Vec3};
use rayon::prelude::*;
use wide::f32x4;

use super::TILE_ROWS;
use super::geometry::{Geometry, Projection, find_nearest};
use super::lanes::{SLACK, Vec3x4, four, saturate};
use crate::Scene;

/// Texels along a map's side.
const SIDE: usize = 1024;
const STRIDE: usize = SIDE + SLACK;
const HALF: f32 = SIDE as f32 / 2.0;

/// Half of each map's side in metres, for an eye near the ground.
const RADII: [f32; 3] = [12.0, 36.0, 108.0];

/// Texels within which the last map fades out.
const FADE: f32 = 64.0;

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
    texels_a_metre: f32,
    /// Where the eye is, in texels from the map's middle.
    eye: Vec3,
}

impl Shadows {
    pub(super) fn draw(&mut self, scene: &Scene) {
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
            map.texels_a_metre = HALF / radius;
            let scaled = axes * map.texels_a_metre;
            let middle = view.eye + view.forward * (gap + radius * 0.7);
            // Whole texels, or edges would crawl as the eye moves.
            map.eye = scaled * view.eye - (scaled * middle).round();
            let matrix = Mat4::from_translation(map.eye + Vec3::new(HALF, HALF, 0.0)) * Mat4::from_mat3(scaled);
            map.draw(scene, &Projection { origin: view.eye, matrix, size: (SIDE, SIDE), sun: true });
        });
    }

    /// How much of the sun reaches four points, given from the eye. They are looked up `lift` texels along `normal`.
    #[inline(always)]
    pub(super) fn sunlight(&self, point: Vec3x4, normal: Vec3x4, lift: f32) -> f32x4 {
        let turn = |vector: Vec3x4| {
            let [x, y, z] = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis].map(Vec3x4::splat);
            x.times(vector.0).plus(y, vector.1).plus(z, vector.2)
        };
        let (point, normal) = (turn(point), turn(normal));
        for (index, map) in self.maps.iter().enumerate() {
            let at = Vec3x4::splat(map.eye).plus(point, map.texels_a_metre.into()).plus(normal, lift.into());
            let room = f32x4::splat(HALF - 3.0) - at.0.abs().fast_max(at.1.abs());
            if room.simd_gt(f32x4::ZERO).all() {
                let shade = map.shade(at);
                return f32x4::ONE
                    - if index + 1 < RADII.len() { shade } else { shade * saturate(room * FADE.recip()) };
            }
        }
        f32x4::ONE
    }
}

impl Map {
    fn draw(&mut self, scene: &Scene, projection: &Projection) {
        self.geometry.set_up(&scene.opaque, projection);
        self.heights.resize(STRIDE * SIDE, 0.0);
        self.heights.par_chunks_mut(STRIDE * TILE_ROWS).enumerate().for_each(|(tile, heights)| {
            heights.fill(f32::MIN);
            let rows = tile * TILE_ROWS..(tile + 1) * TILE_ROWS;
            find_nearest(&self.geometry.in_tile(tile), &rows, (SIDE, STRIDE), heights, |_, _, _| {});
        });
    }

    /// How shaded four points are, from the three by three texels around each.
    #[inline(always)]
    fn shade(&self, at: Vec3x4) -> f32x4 {
        let (x, y) = (at.0 + (HALF - 1.0), at.1 + (HALF - 1.0));
        let (left, top) = (x.fast_trunc_int(), y.fast_trunc_int());
        let heights = (at.2 + 0.75).to_array();
        let mut hidden = [[f32x4::ZERO; 4]; 3];
        let mut any = f32x4::ZERO;
        for lane in 0..4 {
            let first =
                (top.as_array()[lane] as usize).min(SIDE - 3) * STRIDE + (left.as_array()[lane] as usize).min(SIDE - 3);
            let window = &self.heights[first..first + 2 * STRIDE + 4];
            for (row, hidden) in hidden.iter_mut().enumerate() {
                hidden[lane] = f32x4::from(four(window, row * STRIDE)).simd_gt(f32x4::splat(heights[lane]));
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
