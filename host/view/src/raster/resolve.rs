//! From the drawn world to the picture: smooths edges, and stretches a world drawn at reduced resolution.
//!
//! The top byte of each drawn pixel notes on which side the nearest edge of its face runs, and how far away. That says
//! how much of the pixel, or of its neighbour on that side, the face really covers, and so how to mix the two.

use rayon::prelude::*;

use super::grid::{TILE_COLUMNS, TILE_ROWS};
use super::simd::{self, Cpu, F, I, Job};
use crate::Picture;

/// The sides of a pixel.
pub(super) const LEFT: u32 = 0;
const RIGHT: u32 = 1;
pub(super) const UP: u32 = 2;
const DOWN: u32 = 3;

/// Steps from the centre of one pixel to that of the next.
pub(super) const EDGE_STEPS: f32 = 64.0;

/// An edge half way between two pixels changes neither.
const HALF_WAY: u32 = EDGE_STEPS as u32 / 2;
pub(super) const NO_EDGE: u32 = HALF_WAY << 24;

/// The bits of a drawn pixel that are not its note, whose top two bits are the side, and whose other six the steps.
pub(super) const COLOR: u32 = 0x00ff_ffff;

/// Spare pixels on either side of a drawn row.
pub(super) const PAD: usize = 8;

/// From one drawn row to the next, for a world of this width.
pub(super) fn stride(width: usize) -> usize {
    width.next_multiple_of(TILE_COLUMNS) + 2 * PAD
}

/// The note of an edge that is this many steps away on one side, of which only the last two bits count.
#[inline(always)]
pub(super) fn note<C: Cpu>(steps: F<C>, side: I<C>) -> I<C> {
    steps.less(EDGE_STEPS).select_int(steps.truncate() << 24 | side << 30, NO_EDGE)
}

/// Fills a picture from a world of this size.
pub(super) fn resolve(drawn: &[u32], size: (usize, usize), picture: &mut Picture, portable: bool) {
    let full = picture.size();
    let columns: Vec<_> = (0..full.0.div_ceil(8))
        .map(|group| {
            let taps: [_; 8] = std::array::from_fn(|lane| tap((group * 8 + lane).min(full.0 - 1), size.0, full.0));
            Columns {
                first: taps[0].0,
                lanes: taps.map(|tap| (tap.0 - taps[0].0) as u32),
                shares: taps.map(|tap| tap.1),
            }
        })
        .collect();
    picture.pixels_mut().par_chunks_mut(full.0 * TILE_ROWS).enumerate().for_each(|(index, pixels)| {
        simd::run(Band { drawn, size, full, columns: &columns, top: index * TILE_ROWS, pixels }, portable);
    });
}

/// For one of `to` pixels, the first of the nearest two of `from`, and the second's share out of 64.
fn tap(index: usize, from: usize, to: usize) -> (usize, u32) {
    let at = (((2 * index + 1) * from * 128 / to).saturating_sub(128)).min((from - 1) * 256);
    (at / 256, (at as u32 % 256 + 2) / 4)
}

/// Where eight pixels of a stretched row come from.
struct Columns {
    first: usize,
    lanes: [u32; 8],
    shares: [u32; 8],
}

/// Some rows of the picture.
struct Band<'a> {
    drawn: &'a [u32],
    size: (usize, usize),
    full: (usize, usize),
    columns: &'a [Columns],
    top: usize,
    pixels: &'a mut [u32],
}

impl Job for Band<'_> {
    #[inline(always)]
    fn run<C: Cpu>(mut self) {
        let (width, padded) = (self.full.0, self.full.0.next_multiple_of(8));
        let (mut smooth, mut line) = (vec![0; padded + 16], vec![0; padded]);
        // The last even and odd rows of the world that were widened, and which they are.
        let mut widened = [(usize::MAX, vec![0; padded]), (usize::MAX, vec![0; padded])];
        for (pixels, row) in std::mem::take(&mut self.pixels).chunks_exact_mut(width).zip(self.top..) {
            if self.size == self.full {
                self.smooth::<C>(row, if width == padded { pixels } else { &mut smooth });
                if width != padded {
                    pixels.copy_from_slice(&smooth[..width]);
                }
                continue;
            }
            let (above, share) = tap(row, self.size.1, self.full.1);
            let below = (above + 1).min(self.size.1 - 1);
            for source in [above, below] {
                let (held, wide) = &mut widened[source % 2];
                if std::mem::replace(held, source) != source {
                    self.smooth::<C>(source, &mut smooth);
                    for (out, columns) in wide.chunks_exact_mut(8).zip(self.columns) {
                        let lanes = I::<C>::load(columns.lanes);
                        let left = I::read(&smooth, columns.first).shuffle(lanes);
                        let right = I::read(&smooth, columns.first + 1).shuffle(lanes);
                        out.copy_from_slice(&left.mix_coarsely(right, I::load(columns.shares)).array());
                    }
                }
            }
            let pairs = widened[above % 2].1.chunks_exact(8).zip(widened[below % 2].1.chunks_exact(8));
            let out = if width == padded { &mut *pixels } else { &mut line };
            for (out, (above, below)) in out.chunks_exact_mut(8).zip(pairs) {
                out.copy_from_slice(&I::<C>::read(above, 0).mix_coarsely(I::read(below, 0), I::of(share)).array());
            }
            if width != padded {
                pixels.copy_from_slice(&line[..width]);
            }
        }
    }
}

impl Band<'_> {
    /// Writes a row of the world with smooth edges.
    #[inline(always)]
    fn smooth<C: Cpu>(&self, row: usize, out: &mut [u32]) {
        let (stride, length) = (stride(self.size.0), self.size.0.next_multiple_of(8));
        let line = |row: usize, start: usize| self.drawn[row * stride + start..][..length].chunks_exact(8);
        let beside = line(row, PAD - 1).zip(line(row, PAD + 1));
        let over = line(row.saturating_sub(1), PAD).zip(line((row + 1).min(self.size.1 - 1), PAD));
        for ((out, own), ((left, right), (up, down))) in
            out.chunks_exact_mut(8).zip(line(row, PAD)).zip(beside.zip(over))
        {
            let own = I::<C>::read(own, 0);
            let [left, right, up, down] = [I::read(left, 0), I::read(right, 0), I::read(up, 0), I::read(down, 0)];
            // With its steps counted backward, a neighbour whose edge is on this side has the least note, and the
            // further that edge reaches in, the less it is. Its colour rides along.
            let facing = |side: u32| side << 30 | 63 << 24;
            let beside = (left ^ facing(RIGHT)).min_unsigned(right ^ facing(LEFT));
            let spilt = beside.min_unsigned((up ^ facing(DOWN)).min_unsigned(down ^ facing(UP)));
            let is_after = (own << 1).less(0);
            let beyond = own.less(0).select_int(is_after.select_int(down, up), is_after.select_int(right, left));
            // In the same terms, the neighbour that shows where this pixel's own face ends.
            let bared = (own & (63 << 24)) - (1 << 24);
            let bared = bared.less(0).select_int(0, bared) | beyond & COLOR;
            let other = spilt.min_unsigned(bared).min_unsigned(I::of((HALF_WAY - 1) << 24));
            let share = I::of(HALF_WAY - 1) - (other >> 24);
            out.copy_from_slice(&(own.mix_coarsely(other, share) & COLOR).array());
        }
    }
}
