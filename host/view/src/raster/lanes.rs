//! What the interface's triangles are filled with.

use wide::f32x4;

/// The centres of four pixels in a row, from the left edge of the first.
pub(crate) const CENTERS: f32x4 = f32x4::from_array([0.5, 1.5, 2.5, 3.5]);

/// Mixes two pixels: a `share` of 0 gives the first, and 256 the second.
pub(crate) fn mix(first: u32, second: u32, share: u32) -> u32 {
    let channels =
        |mask: u32| ((first & mask) * (256 - share) + (second & mask) * share + (mask & 0x0080_8080)) >> 8 & mask;
    channels(0x00ff_00ff) | channels(0x0000_ff00)
}
