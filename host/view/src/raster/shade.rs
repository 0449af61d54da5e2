//! The colour of surfaces and of the sky.
//!
//! Light adds up as the squares of sRGB values, which is near enough to linear and needs only a square root to undo.

use std::ops::Range;

use glam::{Mat3, Vec3, Vec4Swizzles};
use wide::f32x4;

use super::geometry::{Projection, Triangle};
use super::lanes::{CENTERS, Vec3x4, four, mix, saturate};
use super::outline::Plane;
use super::shadow::Shadows;
use crate::Scene;

/// Added before rounding, in even and odd rows, to keep gradients from breaking into bands.
const DITHER: [[f32; 5]; 2] = [[0.125, 0.625, 0.125, 0.625, 0.125], [0.875, 0.375, 0.875, 0.375, 0.875]];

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

/// Four pixels of a row.
struct Quad {
    /// Their centres, from the left edge of the span.
    x: f32x4,
    /// The directions in which they look.
    direction: Vec3x4,
    /// Metres along those for each metre of depth.
    stretch: f32x4,
    dither: f32x4,
}

/// A triangle's values at the left edge of a span.
struct Span<'a> {
    triangle: &'a Triangle,
    nearness: f32,
    color: f32x4,
    normal: f32x4,
}

impl<'a> Span<'a> {
    fn new(triangle: &'a Triangle, column: usize, row: usize) -> Self {
        let offset = triangle.offset(column, row);
        let (color, normal) = (triangle.color.at(offset), triangle.normal.at(offset));
        Self { triangle, nearness: triangle.nearness.at(offset), color, normal }
    }

    fn nearness(&self, x: f32x4) -> f32x4 {
        (x * self.triangle.nearness.across + self.nearness).fast_max(f32x4::splat(1e-12))
    }
}

fn vary(start: f32x4, plane: &Plane<f32x4>, x: f32x4) -> (Vec3x4, f32x4) {
    let channel = |index: usize| x * plane.across.as_array()[index] + start.as_array()[index];
    (Vec3x4(channel(0), channel(1), channel(2)), channel(3))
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
            light_from_above: Vec3x4::splat(skylight * 0.62 + sunlight * 0.04 + 0.01),
            light_from_below: Vec3x4::splat(skylight * 0.16 + sunlight * 0.1 + 0.01),
            sun: Vec3x4::splat(lights.sun * daylight),
            sky: Vec3x4::splat(lights.sky),
            horizon: Vec3x4::splat(lights.horizon),
            fog_density: lights.fog_density,
        }
    }

    /// Paints the sky in part of a row. It may paint up to three pixels beyond.
    pub(super) fn paint_sky(&self, row: usize, columns: Range<usize>, pixels: &mut [u32]) {
        self.quads(row, columns, |column, quad| {
            let closeness = quad.direction.dot(self.toward_sun);
            let disc = saturate((closeness - 0.9994) * 5000.0) + squared(closeness.fast_max(0.9.into()), 8) * 0.35;
            let color = self.air(quad.direction).plus(self.sun, disc);
            pixels[column..column + 4].copy_from_slice(&color.pack(quad.dither));
        });
    }

    /// Paints a triangle in part of a row. It may paint up to three pixels beyond.
    pub(super) fn paint(&self, triangle: &Triangle, row: usize, columns: Range<usize>, pixels: &mut [u32]) {
        let span = Span::new(triangle, columns.start, row);
        self.quads(row, columns, |column, quad| {
            pixels[column..column + 4].copy_from_slice(&self.surface(&span, quad).0.pack(quad.dither));
        });
    }

    /// Blends a triangle into part of a row, wherever it is nearer than what is there.
    pub(super) fn blend(
        &self,
        triangle: &Triangle,
        row: usize,
        columns: Range<usize>,
        nearest: &[f32],
        pixels: &mut [u32],
    ) {
        let (span, end) = (Span::new(triangle, columns.start, row), columns.end);
        self.quads(row, columns, |column, quad| {
            let seen = span.nearness(quad.x).simd_gt(f32x4::from(four(nearest, column)));
            if seen.any() {
                let (color, opacity) = self.surface(&span, quad);
                let shares = ((saturate(opacity) & seen) * 256.0).fast_round_int().to_array();
                for ((pixel, color), share) in pixels[column..end].iter_mut().zip(color.pack(quad.dither)).zip(shares) {
                    *pixel = mix(*pixel, color, (share as u32).min(256));
                }
            }
        });
    }

    #[inline(always)]
    fn quads(&self, row: usize, columns: Range<usize>, mut visit: impl FnMut(usize, &Quad)) {
        let first = Vec3x4::splat(self.rays * Vec3::new(columns.start as i32 as f32, row as i32 as f32 + 0.5, 1.0));
        let dither = four(&DITHER[row % 2], columns.start % 2).into();
        // Lanes beyond the end repeat the last pixel, since a triangle's values mean nothing outside it.
        let (mut centers, last) = (CENTERS, f32x4::splat(columns.len() as i32 as f32 - 0.5));
        for column in columns.step_by(4) {
            let x = centers.fast_min(last);
            let ray = first.plus(Vec3x4::splat(self.rays.x_axis), x);
            let stretch = ray.dot(ray).sqrt();
            visit(column, &Quad { x, direction: ray.times(f32x4::ONE / stretch), stretch, dither });
            centers += f32x4::splat(4.0);
        }
    }

    /// The colour of the sky and of thick fog.
    #[inline(always)]
    fn air(&self, direction: Vec3x4) -> Vec3x4 {
        let haze = squared(f32x4::ONE - saturate(direction.1), 2);
        let glare = squared(direction.dot(self.toward_sun).fast_max(0.01.into()), 3);
        self.sky.lerp(self.horizon, haze).plus(self.sun, glare * 0.14)
    }

    /// Colour and opacity.
    #[inline(always)]
    fn surface(&self, span: &Span, quad: &Quad) -> (Vec3x4, f32x4) {
        let triangle = span.triangle;
        let depth = f32x4::ONE / span.nearness(quad.x);
        let distance = depth * quad.stretch;
        let (color, opacity) = vary(span.color, &triangle.color, quad.x);
        let mut color = color.times(depth);
        let fog = saturate(distance * self.fog_density);
        let mut fog = fog * (fog * (f32x4::splat(2.3) - fog * 1.65) + 0.35);
        if triangle.glow {
            fog = squared(fog.fast_max(1e-4.into()), 2);
        } else {
            let normal = vary(span.normal, &triangle.normal, quad.x).0.times(depth);
            let normal = normal.times((normal.dot(normal) + 1e-12).recip_sqrt());
            color = self.light(color, normal, quad.direction, distance, triangle.closed);
        }
        (color.lerp(self.air(quad.direction), fog), opacity * depth)
    }

    #[inline(always)]
    fn light(&self, color: Vec3x4, normal: Vec3x4, direction: Vec3x4, distance: f32x4, solid: bool) -> Vec3x4 {
        let facing = normal.dot(self.toward_sun);
        let mut sun = facing.fast_max(f32x4::ZERO);
        if facing.simd_gt(f32x4::ZERO).any() {
            sun *= self.shadows.sunlight(direction.times(distance), normal, if solid { LIFT } else { 0.0 });
        }
        let light = self.light_from_below.lerp(self.light_from_above, normal.1 * 0.5 + 0.5).plus(self.sunlight, sun);
        let lit = Vec3x4(color.0 * light.0.sqrt(), color.1 * light.1.sqrt(), color.2 * light.2.sqrt());
        if !solid {
            return lit;
        }
        let mirrored = direction.dot(self.toward_sun) - direction.dot(normal) * facing * 2.0;
        lit.plus(self.sun, squared(mirrored.fast_max(0.1.into()), 4) * sun * 0.2)
    }
}
