//! Arithmetic on four pixels at once, and on packed colours.

use glam::Vec3;
use wide::{f32x4, u32x4};

/// The centres of four pixels in a row, from the left edge of the first.
pub(crate) const CENTERS: f32x4 = f32x4::from_array([0.5, 1.5, 2.5, 3.5]);

/// Spare elements at the end of a buffer, so that four can be read and written from its last one.
pub(crate) const SLACK: usize = 3;

/// A vector or a colour for each of four pixels.
#[derive(Clone, Copy)]
pub(crate) struct Vec3x4(pub f32x4, pub f32x4, pub f32x4);

impl Vec3x4 {
    pub(crate) fn splat(value: Vec3) -> Self {
        Self(value.x.into(), value.y.into(), value.z.into())
    }

    pub(crate) fn dot(self, other: Self) -> f32x4 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    pub(crate) fn times(self, factor: f32x4) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }

    /// This plus `other` times `factor`.
    pub(crate) fn plus(self, other: Self, factor: f32x4) -> Self {
        Self(self.0 + other.0 * factor, self.1 + other.1 * factor, self.2 + other.2 * factor)
    }

    pub(crate) fn lerp(self, other: Self, share: f32x4) -> Self {
        self.plus(Self(other.0 - self.0, other.1 - self.1, other.2 - self.2), share)
    }

    /// Colours from 0 to 1, as pixels. `dither` is from 0 to 1 too.
    pub(crate) fn pack(self, dither: f32x4) -> [u32; 4] {
        let byte = |channel| (saturate(channel) * 255.0 + dither).fast_trunc_int().cast_unsigned();
        let packed: u32x4 = byte(self.0) << 16 | byte(self.1) << 8 | byte(self.2);
        (packed & u32x4::splat(0x00ff_ffff)).to_array()
    }
}

pub(crate) fn saturate(value: f32x4) -> f32x4 {
    value.fast_max(f32x4::ZERO).fast_min(f32x4::ONE)
}

/// Four elements from an index on.
pub(crate) fn four<T: Copy>(buffer: &[T], at: usize) -> [T; 4] {
    let slice = &buffer[at..at + 4];
    [slice[0], slice[1], slice[2], slice[3]]
}

/// Mixes two pixels: a `share` of 0 gives the first, and 256 the second.
pub(crate) fn mix(first: u32, second: u32, share: u32) -> u32 {
    let channels =
        |mask: u32| ((first & mask) * (256 - share) + (second & mask) * share + (mask & 0x0080_8080)) >> 8 & mask;
    channels(0x00ff_00ff) | channels(0x0000_ff00)
}
