//! The colours of one triangle of the interface. All are `0xAARRGGBB`, premultiplied.

use std::ops::{Add, Mul, Sub};

use glam::{I64Vec2, IVec2, Vec2};
use wide::f32x4;

use super::{Atlas, InterfaceTexture, InterfaceVertex};

const PAIRS: u32 = 0x00ff_00ff;
const WHITE: u32 = u32::MAX;

/// A value that varies linearly across the picture.
#[derive(Clone, Copy)]
pub(super) struct Slope<T> {
    origin: Vec2,
    base: T,
    across: T,
    down: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Slope<T> {
    fn through([a, b, c]: [Vec2; 3], [base, at_b, at_c]: [T; 3]) -> Self {
        let (b, c, to_b, to_c) = (b - a, c - a, at_b - base, at_c - base);
        let scale = b.perp_dot(c).recip();
        let (across, down) = (to_b * (c.y * scale) - to_c * (b.y * scale), to_c * (b.x * scale) - to_b * (c.x * scale));
        Self { origin: a, base, across, down }
    }

    fn at(&self, column: usize, row: usize) -> T {
        let offset = Vec2::new(column as i32 as f32, row as i32 as f32) + 0.5 - self.origin;
        self.base + self.across * offset.x + self.down * offset.y
    }
}

pub(super) enum Tint {
    Flat(u32),
    Graded(Slope<f32x4>),
}

/// How a triangle's pixels get their colours, the cheapest way first.
pub(super) enum Paint<'a> {
    Plain(Tint),
    /// A letter whose texels lie on pixels, at this offset.
    Stamp(u32, &'a Atlas, IVec2),
    Letter(Tint, &'a Atlas, Slope<Vec2>),
    Image {
        tint: Tint,
        level: (usize, usize, &'a [u32]),
        is_opaque: bool,
        texel: Slope<Vec2>,
    },
}

impl<'a> Paint<'a> {
    pub fn new(corners: &[InterfaceVertex; 3], texture: &'a InterfaceTexture) -> Self {
        let (positions, uvs) = (corners.map(|corner| corner.position), corners.map(|corner| corner.uv));
        let tint = match corners.map(|corner| corner.color) {
            [a, b, c] if a == b && a == c => Tint::Flat(pack(a)),
            colors => Tint::Graded(Slope::through(positions, colors.map(|it| f32x4::from(it.map(f32::from))))),
        };
        let texels = |width: usize, height: usize| uvs.map(|uv| uv * Vec2::new(width as f32, height as f32));
        match texture {
            InterfaceTexture::Letters(_) if uvs == [Vec2::ZERO; 3] => Self::Plain(tint),
            InterfaceTexture::Letters(atlas) => {
                let texels = texels(atlas.width, atlas.coverage.len() / atlas.width.max(1));
                let shift = (texels[0] - positions[0] + 16384.5).as_ivec2().saturating_sub(IVec2::splat(16384));
                let is_aligned = (0..3).all(|at| (texels[at] - positions[at]).abs_diff_eq(shift.as_vec2(), 0.02));
                match tint {
                    Tint::Flat(color) if is_aligned => Self::Stamp(color, atlas, shift),
                    tint => Self::Letter(tint, atlas, Slope::through(positions, texels)),
                }
            }
            InterfaceTexture::Image(image) => {
                let full = Slope::through(positions, texels(image.size().0, image.size().1));
                let step = full.across.length().max(full.down.length());
                let level = image.level((step.log2() + 0.25) as usize);
                let texel = Slope::through(positions, texels(level.0, level.1));
                Self::Image { tint, level, is_opaque: image.is_opaque(), texel }
            }
        }
    }

    /// Blends over the pixels that start at a column of a row.
    #[inline]
    pub fn span(&self, column: usize, row: usize, pixels: &mut [u32]) {
        match *self {
            Self::Plain(Tint::Flat(color)) if color >> 24 == 255 => pixels.fill(color & 0xff_ffff),
            Self::Plain(Tint::Flat(color)) => pixels.iter_mut().for_each(|pixel| *pixel = over(*pixel, color)),
            Self::Plain(Tint::Graded(ref slope)) if slope.across == f32x4::ZERO => {
                let color = round(slope.at(column, row));
                pixels.iter_mut().for_each(|pixel| *pixel = over(*pixel, color));
            }
            Self::Plain(ref tint) => tint.each(column, row, pixels, |color| color),
            Self::Stamp(color, atlas, shift) => {
                let first = (row as i64 + i64::from(shift.y)) * atlas.width as i64 + column as i64 + i64::from(shift.x);
                for (pixel, &coverage) in pixels.iter_mut().zip(atlas.coverage.get(first as usize..).unwrap_or(&[])) {
                    *pixel = over(*pixel, scale(color, weight(coverage.into())));
                }
            }
            Self::Letter(ref tint, atlas, ref texel) => {
                let size = (atlas.width, atlas.coverage.len() / atlas.width.max(1));
                let mut next =
                    sampler(texel, column, row, size, |at| atlas.coverage.get(at).map_or(0, |&it| it.into()));
                tint.each(column, row, pixels, |color| scale(color, weight(next())));
            }
            Self::Image { ref tint, level: (width, height, texels), is_opaque, ref texel } => {
                let fetch = |at: usize| if is_opaque { texels[at] } else { premultiply(texels[at]) };
                let mut next = sampler(texel, column, row, (width, height), fetch);
                tint.each(column, row, pixels, |color| if color == WHITE { next() } else { multiply(next(), color) });
            }
        }
    }
}

impl Tint {
    /// Blends what `shade` makes of its colour over each pixel in turn.
    #[inline(always)]
    fn each(&self, column: usize, row: usize, pixels: &mut [u32], mut shade: impl FnMut(u32) -> u32) {
        match self {
            Self::Flat(color) => pixels.iter_mut().for_each(|pixel| *pixel = over(*pixel, shade(*color))),
            Self::Graded(slope) => {
                let mut color = slope.at(column, row);
                for pixel in pixels {
                    *pixel = over(*pixel, shade(round(color)));
                    color += slope.across;
                }
            }
        }
    }
}

/// Gives the texture's colour at one pixel after another, bilinearly.
#[inline(always)]
fn sampler(
    texel: &Slope<Vec2>,
    column: usize,
    row: usize,
    (width, height): (usize, usize),
    fetch: impl Fn(usize) -> u32,
) -> impl FnMut() -> u32 {
    let fixed = |texels: Vec2| (texels.max(Vec2::splat(-1e6)).min(Vec2::splat(1e6)) * 65536.0).as_i64vec2();
    let (mut at, step) = (fixed(texel.at(column, row) - 0.5) + 128, fixed(texel.across));
    let last = (I64Vec2::new(width.max(1) as i64, height.max(1) as i64) - 1) * 65536;
    move || {
        let here = at.max(I64Vec2::ZERO).min(last);
        at += step;
        let first = (here.y >> 16) as usize * width + (here.x >> 16) as usize;
        let (right, down) = ((here.x >> 8 & 255) as u32, (here.y >> 8 & 255) as u32);
        // A share of 0 reads no neighbour, and the last row and column have no other share.
        let along = |first: usize| if right == 0 { fetch(first) } else { mix(fetch(first), fetch(first + 1), right) };
        if down == 0 { along(first) } else { mix(along(first), along(first + width), down) }
    }
}

/// No channel is left above the opacity, so that none can carry into the next.
#[inline(always)]
fn pack([red, green, blue, opacity]: [u8; 4]) -> u32 {
    u32::from_be_bytes([opacity, red.min(opacity), green.min(opacity), blue.min(opacity)])
}

#[inline(always)]
fn round(color: f32x4) -> u32 {
    pack(color.fast_max(f32x4::ZERO).fast_min(f32x4::splat(255.0)).fast_round_int().to_array().map(|it| it as u8))
}

/// From a share of 255 to one of 256.
#[inline(always)]
fn weight(share: u32) -> u32 {
    share + (share >> 7)
}

#[inline(always)]
fn scale(color: u32, weight: u32) -> u32 {
    ((color & PAIRS) * weight + 0x0080_0080) >> 8 & PAIRS | ((color >> 8 & PAIRS) * weight + 0x0080_0080) & !PAIRS
}

#[inline(always)]
fn mix(first: u32, second: u32, share: u32) -> u32 {
    let pairs = |first: u32, second: u32| (first & PAIRS) * (256 - share) + (second & PAIRS) * share + 0x0080_0080;
    pairs(first, second) >> 8 & PAIRS | pairs(first >> 8, second >> 8) & !PAIRS
}

#[inline(always)]
fn premultiply(texel: u32) -> u32 {
    scale(texel | 0xff00_0000, weight(texel >> 24))
}

#[inline(always)]
fn multiply(color: u32, tint: u32) -> u32 {
    let channel = |shift: u32| ((color >> shift & 255) * weight(tint >> shift & 255) + 128) >> 8 << shift;
    channel(24) | channel(16) | channel(8) | channel(0)
}

#[inline(always)]
fn over(pixel: u32, color: u32) -> u32 {
    (scale(pixel, 256 - weight(color >> 24)) + (color & 0xff_ffff)) & 0xff_ffff
}
