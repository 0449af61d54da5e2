//! Reads images at eight places at once. All eight use the same mipmaps.

use glam::Vec2;
use tidelock_assets::Image;

use super::simd::{Cpu, F, I};

/// How texels are mixed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filter {
    /// Not at all.
    Nearest,
    /// Four of the best mipmap.
    Bilinear,
    /// Four of each of the two best.
    Trilinear,
}

/// The texels of an image that repeats, for the pixels of a block. How far apart they lie chooses the mipmap.
#[inline(always)]
pub(super) fn tiled<C: Cpu>(image: &Image, u: F<C>, v: F<C>, filter: Filter) -> I<C> {
    let ((width, height), us, vs) = (image.size(), u.array(), v.array());
    let size = Vec2::new(width as i32 as f32, height as i32 as f32);
    let across = (Vec2::new(us[2] - us[1], vs[2] - vs[1]) * size).length_squared();
    let down = (Vec2::new(us[5] - us[1], vs[5] - vs[1]) * size).length_squared();
    // Ground seen at a slant would be a blur if the longer step alone decided.
    let level = level(across.min(down).max(across.max(down) * 0.3));
    Mipmaps::new(image, level, filter).read::<C, true>(u.fract(), v.fract())
}

/// The mipmap in 256ths, for the square of the texels from one pixel to the next. A float's bits are nearly its
/// logarithm.
#[inline(always)]
fn level(square: f32) -> u32 {
    (square.to_bits() >> 16 & 0x7fff).saturating_sub(127 << 7)
}

/// The mipmaps of an image that suit some size.
#[derive(Clone, Copy)]
pub(super) struct Mipmaps<'a> {
    image: &'a Image,
    best: (usize, usize, &'a [u32]),
    /// The next smaller, and its share out of 256.
    next: (usize, u32),
    is_mixed: bool,
}

impl<'a> Mipmaps<'a> {
    /// For an image that is shown once, about `pixels` wide.
    #[inline(always)]
    pub(super) fn once(image: &'a Image, pixels: f32, filter: Filter) -> Self {
        let step = image.size().0 as i32 as f32 / pixels;
        Self::new(image, level(step * step), filter)
    }

    #[inline(always)]
    fn new(image: &'a Image, level: u32, filter: Filter) -> Self {
        let (best, share) =
            if filter == Filter::Trilinear { (level >> 8, level & 255) } else { ((level + 100) >> 8, 0) };
        let next = (best as usize + 1, share);
        Self { image, best: image.level(best as usize), next, is_mixed: filter != Filter::Nearest }
    }

    /// The texels at places from 0 to 1.
    #[inline(always)]
    pub(super) fn at<C: Cpu>(&self, u: F<C>, v: F<C>) -> I<C> {
        self.read::<C, false>(u, v)
    }

    #[inline(always)]
    fn read<C: Cpu, const REPEATS: bool>(&self, u: F<C>, v: F<C>) -> I<C> {
        if !self.is_mixed {
            let (width, height, texels) = self.best;
            let (width, height) = (width as i32 as f32, height as i32 as f32);
            let (x, y) = ((u * width).max(0.0).min(width - 1.0), (v * height).max(0.0).min(height - 1.0));
            return I::gather(texels, y.truncate() * self.best.0 as u32 + x.truncate());
        }
        let (sharp, (next, share)) = (bilinear::<C, REPEATS>(self.best, u, v), self.next);
        if share == 0 {
            return sharp;
        }
        sharp.mix(bilinear::<C, REPEATS>(self.image.level(next), u, v), I::of(share))
    }
}

#[inline(always)]
fn bilinear<C: Cpu, const REPEATS: bool>((width, height, texels): (usize, usize, &[u32]), u: F<C>, v: F<C>) -> I<C> {
    let (left, right, across) = neighbours::<C, REPEATS>(u, width as u32);
    let (top, bottom, down) = neighbours::<C, REPEATS>(v, height as u32);
    let (top, bottom) = (top * width as u32, bottom * width as u32);
    let upper = I::gather(texels, top + left).mix(I::gather(texels, top + right), across);
    upper.mix(I::gather(texels, bottom + left).mix(I::gather(texels, bottom + right), across), down)
}

/// The texels on either side of a place from 0 to 1, and the second's share out of 256.
#[inline(always)]
fn neighbours<C: Cpu, const REPEATS: bool>(place: F<C>, count: u32) -> (I<C>, I<C>, I<C>) {
    let fixed = place.saturate().mul_add(count as i32 as f32 * 256.0, 128.0).truncate();
    let (second, last) = (fixed >> 8, count - 1);
    let (before, after) = if REPEATS { (last, 0) } else { (0, last) };
    (second.equals(0).select_int(before, second - 1), second.equals(count).select_int(after, second), fixed & 255)
}
