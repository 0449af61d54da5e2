//! Which pixels a triangle covers, and how values vary across it.

use std::ops::{Add, Mul, Range, Sub};

use glam::Vec2;

/// A triangle in the picture, with its corners from top to bottom.
///
/// Each edge is followed down from its upper end, so two triangles that share it agree on it to the last bit, and
/// leave neither gap nor overlap.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub corners: [Vec2; 3],
}

/// The first pixel whose centre is at or past a coordinate, from 0 to `limit`.
fn first_pixel(coordinate: f32, limit: usize) -> usize {
    let edge = (coordinate - 0.5).max(0.0).min(limit as f32);
    // `ceil` is a library call on baseline x86-64.
    let whole = edge as i32;
    (whole + i32::from((whole as f32) < edge)) as usize
}

impl Outline {
    /// Gives `None` for a triangle that plainly covers no pixel of a picture of this size.
    pub(super) fn new([a, b, c]: [Vec2; 3], (width, height): (usize, usize)) -> Option<Self> {
        let ordered = |a: Vec2, b: Vec2| if b.y < a.y { (b, a) } else { (a, b) };
        let (a, b) = ordered(a, b);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        let outline = Self { corners: [a, b, c] };
        let columns = first_pixel(a.x.min(b.x).min(c.x), width)..first_pixel(a.x.max(b.x).max(c.x), width);
        (!columns.is_empty() && !outline.rows(height).is_empty()).then_some(outline)
    }

    fn rows(&self, height: usize) -> Range<usize> {
        first_pixel(self.corners[0].y, height)..first_pixel(self.corners[2].y, height)
    }

    /// The tiles that it touches, or whose neighbouring row it does.
    pub(super) fn tiles(&self, height: usize) -> Range<usize> {
        let rows = self.rows(height);
        rows.start.saturating_sub(1) / super::TILE_ROWS..rows.end.min(height - 1) / super::TILE_ROWS + 1
    }

    /// Calls `visit` with each of these rows in which it covers pixels, and their columns. Returns how many in all.
    pub(super) fn spans(&self, rows: &Range<usize>, width: usize, mut visit: impl FnMut(usize, Range<usize>)) -> usize {
        let [top, middle, bottom] = self.corners;
        let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
        let (long, upper, lower) = (slope(top, bottom), slope(top, middle), slope(middle, bottom));
        let (own, mut covered) = (self.rows(rows.end), 0);
        for row in own.start.max(rows.start)..own.end {
            let y = row as i32 as f32 + 0.5;
            let one = top.x + (y - top.y) * long;
            let other = if y < middle.y { top.x + (y - top.y) * upper } else { middle.x + (y - middle.y) * lower };
            let (one, other) = (first_pixel(one, width), first_pixel(other, width));
            if one != other {
                covered += one.abs_diff(other);
                visit(row, one.min(other)..one.max(other));
            }
        }
        covered
    }
}

/// The last of some layers that together cover no more than `budget` pixels: those beneath could hardly be seen, and
/// without a bound a script could make a frame last minutes.
pub(super) fn topmost<T>(layers: &[T], budget: usize, pixels: impl Fn(&T) -> usize) -> &[T] {
    let mut spent = 0;
    let buried = layers.iter().rposition(|layer| {
        spent += pixels(layer);
        spent > budget
    });
    &layers[buried.map_or(0, |index| index + 1)..]
}

/// A value that varies linearly across the picture.
#[derive(Clone, Copy, Default)]
pub(super) struct Plane<T> {
    /// At the triangle's origin.
    pub base: T,
    /// Its change from one column to the next.
    pub across: T,
    /// Its change from one row to the next.
    pub down: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Plane<T> {
    /// Through a value at each corner. The first corner is the origin.
    pub(super) fn through([a, b, c]: [Vec2; 3], [base, at_b, at_c]: [T; 3]) -> Self {
        let (b, c, to_b, to_c) = (b - a, c - a, at_b - base, at_c - base);
        let scale = b.perp_dot(c).recip();
        Self {
            base,
            across: to_b * (c.y * scale) - to_c * (b.y * scale),
            down: to_c * (b.x * scale) - to_b * (c.x * scale),
        }
    }

    /// Its value at an offset from the origin.
    pub(super) fn at(&self, offset: Vec2) -> T {
        self.base + self.across * offset.x + self.down * offset.y
    }
}
