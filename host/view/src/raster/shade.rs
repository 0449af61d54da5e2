//! The colour of surfaces and of the sky.
//!
//! Light adds up as the squares of sRGB values, which is near enough to linear and needs only a square root to undo.

use std::ops::Range;

use glam::{Mat3, Vec3, Vec4Swizzles};
use wide::f32x4;

use super::geometry::Projection;
use super::lanes::{CENTERS, Vec3x4, four, saturate};
use super::row::{Row, finish};
use super::shadow::Shadows;
use crate::Scene;

/// Added before rounding, in even and odd rows, to keep gradients from breaking into bands.
const DITHER: [[f32; 4]; 2] = [[0.125, 0.625, 0.125, 0.625], [0.875, 0.375, 0.875, 0.375]];

/// Quads that pass each stage together. One long chain of arithmetic would leave the processor waiting on itself.
const GROUP: usize = 16;

/// Texels by which a solid's surface is lifted out of its own shadow.
const LIFT: f32 = 1.8;

pub(super) struct Shader<'a> {
    shadows: &'a Shadows,
    /// From a column, a row and 1 to the ray through that point, one metre deep.
    rays: Mat3,
    toward_sun: Vec3x4,
    sunlight: Vec3x4,
    light_from_above: Vec3x4,
    light_from_below: Vec3x4,
    sun: Vec3x4,
    sky: Vec3x4,
    horizon: Vec3x4,
    fog_density: f32,
}

/// Four pixels on their way through the stages of shading.
#[derive(Clone, Copy)]
struct Quad {
    /// From the eye, one metre deep.
    ray: Vec3x4,
    /// About one over the ray's length.
    shrink: f32x4,
    depth: f32x4,
    /// Where there is a surface, not sky.
    covered: f32x4,
    normal: Vec3x4,
    /// The share of full sunlight that falls on them.
    sun: f32x4,
    color: Vec3x4,
}

/// `value` to the power of two to the power of `times`.
fn squared(value: f32x4, times: u32) -> f32x4 {
    (0..times).fold(value, |value, _| value * value)
}

impl<'a> Shader<'a> {
    pub(super) fn new(scene: &Scene, projection: &Projection, shadows: &'a Shadows) -> Self {
        let lights = &scene.lights;
        let [x, y, w] = [0, 1, 3].map(|row| projection.matrix.row(row).xyz());
        let daylight = (lights.sun_direction.y * 10.0 + 1.0).clamp(0.0, 1.0);
        let sunlight = lights.sun * lights.sun * daylight;
        let skylight = (lights.sky * lights.sky).midpoint(lights.horizon * lights.horizon);
        Self {
            shadows,
            rays: Mat3::from_cols(x, y, w).transpose().as_dmat3().inverse().as_mat3(),
            toward_sun: Vec3x4::splat(lights.sun_direction),
            sunlight: Vec3x4::splat(sunlight * 1.25),
            light_from_above: Vec3x4::splat(skylight * 0.66 + 0.01),
            light_from_below: Vec3x4::splat(skylight * 0.16 + sunlight * 0.08 + 0.01),
            sun: Vec3x4::splat(lights.sun * daylight),
            sky: Vec3x4::splat(lights.sky),
            horizon: Vec3x4::splat(lights.horizon),
            fog_density: lights.fog_density,
        }
    }

    /// Colours part of a row, which is sky where `nearness` is zero. It may write up to three pixels beyond.
    pub(super) fn paint(&self, seen: &Row, nearness: &[f32], row: usize, columns: Range<usize>, pixels: &mut [u32]) {
        let first = Vec3x4::splat(self.rays * Vec3::new(0.0, row as f32 + 0.5, 1.0));
        let (across, dither, zero) = (Vec3x4::splat(self.rays.x_axis), DITHER[row % 2].into(), f32x4::ZERO);
        let mut quads =
            [Quad { ray: first, shrink: zero, depth: zero, covered: zero, normal: first, sun: zero, color: first };
                GROUP];
        for start in columns.clone().step_by(GROUP * 4) {
            let quads = &mut quads[..(columns.end - start).div_ceil(4).min(GROUP)];
            let column = |index: usize| start + index * 4;
            for (index, quad) in quads.iter_mut().enumerate() {
                let nearness = f32x4::from(four(nearness, column(index)));
                quad.ray = first.plus(across, CENTERS + column(index) as i32 as f32);
                quad.shrink = quad.ray.dot(quad.ray).recip_sqrt();
                quad.covered = nearness.simd_gt(zero);
                if quad.covered.any() {
                    quad.depth = (f32x4::ONE / nearness) & quad.covered;
                    let normal = seen.normal(column(index)).times(quad.depth);
                    quad.normal = normal.times((normal.dot(normal) + 1e-12).recip_sqrt());
                    quad.sun = quad.normal.dot(self.toward_sun).fast_max(zero) & quad.covered;
                }
            }
            for (index, quad) in quads.iter_mut().enumerate() {
                let lit = quad.sun.simd_gt(zero) & quad.covered;
                if lit.any() {
                    let lift = seen.finish(column(index)).simd_eq(f32x4::splat(finish::SOLID)) & f32x4::splat(LIFT);
                    quad.sun *= self.shadows.sunlight(quad.ray.times(quad.depth), quad.normal, lift, lit);
                }
            }
            for (index, quad) in quads.iter_mut().enumerate().filter(|(_, quad)| quad.covered.any()) {
                quad.color = self.light(quad, seen.color(column(index)), seen.finish(column(index)));
            }
            for (index, quad) in quads.iter().enumerate() {
                let color = self.through_air(quad, seen.finish(column(index)));
                pixels[column(index)..][..4].copy_from_slice(&color.pack(dither));
            }
        }
    }

    #[inline(always)]
    fn light(&self, quad: &Quad, color: Vec3x4, finish: f32x4) -> Vec3x4 {
        let facing = quad.normal.dot(self.toward_sun);
        // The sky is brighter toward the sun, and without that a shaded side would look flat.
        let sun = quad.sun + facing * 0.04 + 0.04;
        let light =
            self.light_from_below.lerp(self.light_from_above, quad.normal.1 * 0.5 + 0.5).plus(self.sunlight, sun);
        let glow = finish.simd_eq(f32x4::splat(finish::GLOW));
        let channel = |color: f32x4, light: f32x4| color * quad.depth * glow.select(f32x4::ONE, light.sqrt());
        let lit = Vec3x4(channel(color.0, light.0), channel(color.1, light.1), channel(color.2, light.2));
        let shine = quad.sun & finish.simd_eq(f32x4::splat(finish::SOLID));
        if shine.simd_gt(f32x4::ZERO).none() {
            return lit;
        }
        let mirrored = quad.ray.dot(self.toward_sun) - quad.ray.dot(quad.normal) * facing * 2.0;
        lit.plus(self.sun, squared((mirrored * quad.shrink).fast_max(0.1.into()), 4) * shine * 0.2)
    }

    /// Adds fog to surfaces, and paints the sky where there is none.
    #[inline(always)]
    fn through_air(&self, quad: &Quad, finish: f32x4) -> Vec3x4 {
        let (square, shrink) = (quad.ray.dot(quad.ray), quad.shrink);
        let closeness = (quad.ray.dot(self.toward_sun) * shrink).fast_max(0.01.into());
        let mut glare = squared(closeness, 3) * 0.14;
        if closeness.simd_gt(f32x4::splat(0.97)).any() {
            // The rim of the disc needs a more exact length.
            let closeness = quad.ray.dot(self.toward_sun) / square.sqrt();
            let disc = saturate((closeness - 0.9996) * 6000.0) + squared(closeness.fast_max(0.9.into()), 8) * 0.3;
            glare += quad.covered.select(f32x4::ZERO, disc);
        }
        let haze = squared(f32x4::ONE - saturate(quad.ray.1 * shrink), 2);
        let air = self.sky.lerp(self.horizon, haze).plus(self.sun, glare);
        if quad.covered.none() {
            return air;
        }
        let fog = saturate(quad.depth * square * shrink * self.fog_density);
        let fog = fog * (fog * (f32x4::splat(2.3) - fog * 1.65) + 0.35);
        let fog = finish.simd_eq(f32x4::splat(finish::GLOW)).select(fog * fog * fog, fog);
        let Vec3x4(red, green, blue) = quad.color.lerp(air, fog);
        Vec3x4(quad.covered.select(red, air.0), quad.covered.select(green, air.1), quad.covered.select(blue, air.2))
    }
}
