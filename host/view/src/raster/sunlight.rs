//! How much of the sun reaches a point, from the shadow maps.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::shadow::Map;
use super::simd::{Cpu, F, V};

/// The share of the last map's radius within which it fades out.
const FADE: f32 = 0.15;

/// Texels by which every point is moved toward the sun.
const BIAS: f32 = 0.75;

#[derive(Clone, Copy)]
pub(super) struct Sunlight<'a> {
    pub axes: Mat3,
    pub maps: &'a [Map],
    pub heights: &'a [f32],
    pub side: usize,
    /// The size, a metre away, above which texels would show, and so nine of them are mixed rather than four.
    pub coarse: f32,
}

/// Eight places in the maps.
#[derive(Clone, Copy)]
pub(super) struct Probe<C: Cpu> {
    /// Column, row and height.
    at: V<C>,
    /// Zero beyond the last map.
    strength: F<C>,
    /// How many texels are mixed along each axis. With none, all is lit.
    pub taps: u8,
}

/// The map that some points are likely to lie in, which spares them a search. All is in its texels.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    matrix: Mat3,
    eye: Vec3,
    texel: f32,
    /// The middle and the reach of its own square, and of the next finer map's, which is a hole in it.
    squares: [(Vec2, f32); 2],
    /// The distance within which its texels are coarse.
    near: f32,
}

impl<C: Cpu> Probe<C> {
    #[inline(always)]
    pub(super) fn lit() -> Self {
        Self { at: V::of(Vec3::ZERO), strength: F::of(0.0), taps: 0 }
    }
}

impl Sunlight<'_> {
    /// For points near this one.
    #[inline(always)]
    pub(super) fn guess(&self, point: Vec3) -> Option<Guess> {
        let (point, last) = ((self.axes * point).xy(), self.maps.len().checked_sub(1)?);
        let holds = |map: &Map| (point - map.center).abs().max_element() < map.reach;
        let index = self.maps[..last].iter().position(holds).unwrap_or(last);
        let (map, scale) = (&self.maps[index], self.maps[index].texel.recip());
        let square = |other: &Map, share: f32| (other.center * scale + map.eye, other.reach * scale * share);
        let hole = index.checked_sub(1).map_or((Vec2::ZERO, -1.0), |finer| square(&self.maps[finer], 1.0));
        Some(Guess {
            matrix: Mat3::from_diagonal(Vec3::new(scale, scale, 1.0)) * self.axes,
            eye: map.eye.extend(BIAS * map.texel),
            texel: map.texel,
            squares: [square(map, if index == last { 1.0 - FADE } else { 1.0 }), hole],
            near: map.texel / self.coarse,
        })
    }

    /// Where those `wanted` of eight points lie in the maps, each moved by `lift`, which is in texels.
    #[inline(always)]
    pub(super) fn locate<C: Cpu>(
        &self,
        guess: &Guess,
        point: V<C>,
        lift: V<C>,
        distance: F<C>,
        wanted: F<C>,
    ) -> Probe<C> {
        let (V { x, y, z }, [own, hole]) = (point.plus(lift, guess.texel), guess.squares);
        let at =
            V::of(guess.eye).plus(guess.matrix.x_axis, x).plus(guess.matrix.y_axis, y).plus(guess.matrix.z_axis, z);
        if !((from(at, own.0).greater(own.1) | from(at, hole.0).less(hole.1)) & wanted).any() {
            return Probe { at, strength: F::of(1.0), taps: 2 + u8::from((distance.less(guess.near) & wanted).any()) };
        }
        let Some((last, others)) = self.maps.split_last() else { return Probe::lit() };
        let point = point.turned(&self.axes);
        let strength = from(point, last.center).ramp(last.reach, last.reach * (1.0 - FADE)) & wanted;
        if !strength.greater(0.0).any() {
            return Probe::lit();
        }
        let (mut texel, mut x, mut y) = (F::of(last.texel), F::of(last.eye.x), F::of(last.eye.y));
        for map in others.iter().rev() {
            let inside = from(point, map.center).less(map.reach);
            (texel, x, y) = (inside.select(map.texel, texel), inside.select(map.eye.x, x), inside.select(map.eye.y, y));
        }
        let (lift, scale) = (lift.turned(&self.axes), texel.recip());
        let at = V {
            x: point.x.mul_add(scale, x + lift.x),
            y: point.y.mul_add(scale, y + lift.y),
            z: (lift.z + BIAS).mul_add(texel, point.z),
        };
        Probe { at, strength, taps: 2 + u8::from(((distance * self.coarse).less(texel) & wanted).any()) }
    }

    /// From 0 in shadow to 1 in the open.
    #[inline(always)]
    pub(super) fn at<C: Cpu>(&self, &Probe { at, strength, taps }: &Probe<C>) -> F<C> {
        if taps == 0 {
            return F::of(1.0);
        }
        let reach = if taps == 2 { 0.5 } else { 1.0 };
        let (x, y) = (at.x - reach, at.y - reach);
        let (left, top) = (x.truncate(), y.truncate());
        let (across, down, first) = (x - left.to_float(), y - top.to_float(), top * self.side as u32 + left);
        let length = self.heights.len() - 2 * self.side;
        let rows = [&self.heights[..length], &self.heights[self.side..][..length], &self.heights[2 * self.side..]];
        let mut shade = F::of(0.0);
        if taps == 2 {
            for (row, weight) in [(rows[0], down.rest()), (rows[1], down)] {
                let [a, b, _] = F::gather_three(row, first);
                shade = ((a.greater(at.z) & across.rest()) + (b.greater(at.z) & across)).mul_add(weight, shade);
            }
        } else {
            let ([one, two, three], down) = (spline(across), spline(down));
            for index in 0..3 {
                let [a, b, c] = F::gather_three(rows[index], first);
                let hidden = (a.greater(at.z) & one) + (b.greater(at.z) & two) + (c.greater(at.z) & three);
                shade = hidden.mul_add(down[index], shade);
            }
        }
        (shade.saturate() * strength).rest()
    }
}

/// How far points are from the middle of a square.
#[inline(always)]
fn from<C: Cpu>(point: V<C>, center: Vec2) -> F<C> {
    (point.x - center.x).abs().max((point.y - center.y).abs())
}

/// The weights of three texels, for a point this far through the middle one.
#[inline(always)]
fn spline<C: Cpu>(through: F<C>) -> [F<C>; 3] {
    let rest = through.rest();
    [rest.square() * 0.5, rest.mul_add(through, 0.5), through.square() * 0.5]
}
