//! Which pixels a triangle covers, and how values vary across it.

use std::ops::{Add, Mul, Range, Sub};

use glam::Vec2;
use wide::f32x4;

use super::lanes::CENTERS;

/// A triangle in the picture, with its corners from top to bottom.
///
/// Each edge is followed down from its upper end, so two triangles that share it agree on it to the last bit, and
/// leave neither gap nor overlap.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    corners: [Vec2; 3],
    /// Its first row in the picture, and the one after its last.
    rows: (u32, u32),
}

#[inline(always)]
fn first_pixels(coordinates: f32x4, limit: usize) -> [i32; 4] {
    let edges = ((coordinates - 0.5) & coordinates.simd_gt(f32x4::splat(0.5))).fast_min((limit as i32 as f32).into());
    // Baseline x86-64 has no instruction that rounds up. A true mask is -1.
    let whole = edges.fast_trunc_int();
    (whole - whole.round_float().simd_lt(edges).to_bits().cast_signed()).to_array()
}

impl Outline {
    /// Gives `None` for a triangle that plainly covers no pixel of a picture of this size.
    #[inline(always)]
    pub(crate) fn new([a, b, c]: [Vec2; 3], (width, height): (usize, usize)) -> Option<Self> {
        let ordered = |a: Vec2, b: Vec2| if b.y < a.y { (b, a) } else { (a, b) };
        let (a, b) = ordered(a, b);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        let bounds = f32x4::from([a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x), a.y, c.y]);
        let [left, right, top, bottom] = first_pixels(bounds, width.max(height)).map(|edge| edge as usize);
        let rows = (top as u32, bottom.min(height) as u32);
        (left < right.min(width) && rows.0 < rows.1).then_some(Self { corners: [a, b, c], rows })
    }

    /// The tiles that it touches, or whose neighbouring row it does.
    pub(crate) fn tiles(&self, height: usize) -> Range<usize> {
        let rows = self.rows.0 as usize..self.rows.1 as usize;
        rows.start.saturating_sub(1) / super::TILE_ROWS..rows.end.min(height - 1) / super::TILE_ROWS + 1
    }

    /// Calls `visit` with each of these rows in which it covers pixels, and their columns. Returns the work: how many
    /// pixels there were, and one for each row.
    pub(crate) fn spans(&self, rows: &Range<usize>, width: usize, mut visit: impl FnMut(usize, Range<usize>)) -> usize {
        let [top, middle, bottom] = self.corners;
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
        let (long, upper, lower) = (slope(top, bottom), slope(top, middle), slope(middle, bottom));
        let own = rows.start.max(self.rows.0 as usize)..rows.end.min(self.rows.1 as usize);
        let mut covered = own.len();
        for first in own.clone().step_by(4) {
            let y = CENTERS + first as i32 as f32;
            let along = |from: Vec2, slope: f32| (y - from.y) * slope + from.x;
            let one = along(top, long);
            let other = y.simd_lt(f32x4::splat(middle.y)).select(along(top, upper), along(middle, lower));
            let (starts, ends) = (first_pixels(one.fast_min(other), width), first_pixels(one.fast_max(other), width));
            for lane in 0..(own.end - first).min(4) {
                if starts[lane] < ends[lane] {
                    covered += (ends[lane] - starts[lane]) as usize;
                    visit(first + lane, starts[lane] as usize..ends[lane] as usize);
                }
            }
        }
        covered
    }
}

/// The last of some layers that together cover no more than `budget` pixels: those beneath could hardly be seen, and
/// without a bound a script could make a frame last minutes.
pub(crate) fn topmost<T>(layers: &[T], budget: usize, pixels: impl Fn(&T) -> usize) -> &[T] {
    let mut spent = 0;
    let buried = layers.iter().rposition(|layer| {
        spent += pixels(layer);
        spent > budget
    });
    &layers[buried.map_or(0, |index| index + 1)..]
}

/// A value that varies linearly across the picture.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plane<T> {
    /// At the triangle's origin.
    pub base: T,
    /// Its change from one column to the next.
    pub across: T,
    /// Its change from one row to the next.
    pub down: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Plane<T> {
    /// Through a value at each corner. The first corner is the origin.
    pub(crate) fn through([a, b, c]: [Vec2; 3], [base, at_b, at_c]: [T; 3]) -> Self {
        let (b, c, to_b, to_c) = (b - a, c - a, at_b - base, at_c - base);
        let scale = b.perp_dot(c).recip();
        Self {
            base,
            across: to_b * (c.y * scale) - to_c * (b.y * scale),
            down: to_c * (b.x * scale) - to_b * (c.x * scale),
        }
    }

    /// Its value at an offset from the origin.
    pub(crate) fn at(&self, offset: Vec2) -> T {
        self.base + self.across * offset.x + self.down * offset.y
    }
}
