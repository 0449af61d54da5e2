//! How much of the sun reaches a point, from the shadow maps.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::grid::CELL;
use super::shadow::{Map, PLOT};
use super::simd::{Cpu, F, V};

/// The share of the last map's radius within which it fades out.
const FADE: f32 = 0.15;

/// Texels by which every point is moved toward the sun.
const BIAS: f32 = 0.75;

/// The most plots that are searched for something that could shade a cell.
const PLOTS: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Sunlight<'a> {
    pub axes: Mat3,
    pub maps: &'a [Map],
    pub heights: &'a [f32],
    /// The greatest height in each plot.
    pub peaks: &'a [f32],
    pub side: usize,
    /// The size, a metre away, above which texels would show, and so nine of them are mixed rather than four.
    pub coarse: f32,
}

/// Eight points on which shadows may fall.
pub(super) trait Receiver<C: Cpu> {
    fn point(&self) -> V<C>;
    /// How far each is moved, in texels.
    fn lift(&self) -> V<C>;
    /// How far away each is, as far as the size of texels matters.
    fn distance(&self) -> F<C>;
    /// The sunlight on each, which is zero where no look-up is wanted.
    fn sun(&mut self) -> &mut F<C>;
    /// Room for their columns, rows and heights in the maps.
    fn probe(&mut self) -> &mut V<C>;
}

/// The map that some points are likely to lie in, which spares them a search. All is in its texels.
#[derive(Clone, Copy)]
struct Guess {
    matrix: Mat3,
    eye: Vec3,
    texel: f32,
    /// The middle and the reach of its own square, and of the next finer map's, which is a hole in it.
    squares: [(Vec2, f32); 2],
    /// The distance within which its texels are coarse.
    near: f32,
}

impl Sunlight<'_> {
    /// Takes away the sunlight that is hidden from up to a cell of blocks, which lie near each other.
    #[inline(always)]
    pub(super) fn darken<C: Cpu>(&self, blocks: &mut [impl Receiver<C>]) {
        let Some(guess) = blocks.get(blocks.len() / 2).and_then(|block| self.guess(block.point().first())) else {
            return;
        };
        let (mut sunny, mut count) = ([0; CELL], 0);
        for (index, block) in blocks.iter_mut().enumerate() {
            sunny[count % CELL] = index as u8;
            count += usize::from(block.sun().greater(0.0).any());
        }
        if count == 0 {
            return;
        }
        let (sunny, most) = (&sunny[..count], F::of(f32::MAX));
        let (mut low, mut high, mut nearest) = (V::grey(most), [-most; 2], most);
        for &index in sunny {
            let block = &mut blocks[usize::from(index)];
            let (V { x, y, z }, matrix) = (block.point().plus(block.lift(), guess.texel), &guess.matrix);
            let at = V::of(guess.eye).plus(matrix.x_axis, x).plus(matrix.y_axis, y).plus(matrix.z_axis, z);
            let aside = !block.sun().greater(0.0) & most;
            (low, nearest) = (low.min(at + V::grey(aside)), nearest.min(block.distance() + aside));
            (high, *block.probe()) = ([high[0].max(at.x - aside), high[1].max(at.y - aside)], at);
        }
        let (lowest, low) = (low.z, Vec2::new(low.x.least(), low.y.least()));
        let high = -Vec2::new((-high[0]).least(), (-high[1]).least());
        let [(center, reach), (hole, hole_reach)] = guess.squares;
        let is_within = (high - center).max(center - low).cmple(Vec2::splat(reach)).all();
        if !is_within || (low - hole).max(hole - high).cmplt(Vec2::splat(hole_reach)).all() {
            for &index in sunny {
                self.darken_anywhere(&mut blocks[usize::from(index)]);
            }
        } else if self.may_shade(low, high, lowest) {
            let is_coarse = nearest.less(guess.near).any();
            for &index in sunny {
                let block = &mut blocks[usize::from(index)];
                let shade = if is_coarse { self.smooth(*block.probe()) } else { self.sharp(*block.probe()) };
                *block.sun() = *block.sun() * shade.rest();
            }
        }
    }

    /// Whether anything may lie above some heights, between two corners.
    #[inline(always)]
    fn may_shade<C: Cpu>(&self, low: Vec2, high: Vec2, heights: F<C>) -> bool {
        let plot = |texel: f32| usize::from(texel as u16) / PLOT;
        let (columns, rows) = (plot(low.x - 1.0)..plot(high.x + 1.0) + 1, plot(low.y - 1.0)..plot(high.y + 1.0) + 1);
        if columns.len() * rows.len() > PLOTS {
            return true;
        }
        for row in rows {
            for column in columns.clone() {
                let peak = self.peaks.get(row * (self.side / PLOT) + column).unwrap_or(&f32::MAX);
                if heights.less(*peak).any() {
                    return true;
                }
            }
        }
        false
    }

    /// For points near this one.
    #[inline(always)]
    fn guess(&self, point: Vec3) -> Option<Guess> {
        let (point, last) = ((self.axes * point).xy(), self.maps.len().checked_sub(1)?);
        let holds = |map: &Map| (point - map.center).abs().max_element() < map.reach;
        let index = self.maps[..last].iter().position(holds).unwrap_or(last);
        let (map, scale) = (&self.maps[index], self.maps[index].texel.recip());
        let square = |other: &Map, share: f32| (other.center * scale + map.eye, other.reach * scale * share);
        let hole = index.checked_sub(1).map_or((Vec2::ZERO, f32::MIN), |finer| square(&self.maps[finer], 1.0));
        Some(Guess {
            matrix: Mat3::from_diagonal(Vec3::new(scale, scale, 1.0)) * self.axes,
            eye: map.eye.extend(BIAS * map.texel),
            texel: map.texel,
            squares: [square(map, if index == last { 1.0 - FADE } else { 1.0 }), hole],
            near: map.texel / self.coarse,
        })
    }

    /// Darkens points that may lie in any of the maps, or in none.
    #[inline(always)]
    fn darken_anywhere<C: Cpu>(&self, block: &mut impl Receiver<C>) {
        let Some((last, others)) = self.maps.split_last() else { return };
        let (point, wanted) = (block.point(), block.sun().greater(0.0));
        let point = point.turned(&self.axes);
        let strength = from(point, last.center).ramp(last.reach, last.reach * (1.0 - FADE)) & wanted;
        if !strength.greater(0.0).any() {
            return;
        }
        let (mut texel, mut x, mut y) = (F::of(last.texel), F::of(last.eye.x), F::of(last.eye.y));
        for map in others.iter().rev() {
            let inside = from(point, map.center).less(map.reach);
            (texel, x, y) = (inside.select(map.texel, texel), inside.select(map.eye.x, x), inside.select(map.eye.y, y));
        }
        let (lift, scale) = (block.lift().turned(&self.axes), texel.recip());
        let at = V {
            x: point.x.mul_add(scale, x + lift.x),
            y: point.y.mul_add(scale, y + lift.y),
            z: (lift.z + BIAS).mul_add(texel, point.z),
        };
        let is_coarse = ((block.distance() * self.coarse).less(texel) & wanted).any();
        let shade = if is_coarse { self.smooth(at) } else { self.sharp(at) };
        *block.sun() = *block.sun() * (shade * strength).rest();
    }

    /// How much is hidden, from the four texels around each place.
    #[inline(always)]
    fn sharp<C: Cpu>(&self, at: V<C>) -> F<C> {
        let ([[a, b, _], [c, d, _], _], across, down) = self.around(at, 2);
        let upper = (a.greater(at.z) & across.rest()) + (b.greater(at.z) & across);
        let lower = (c.greater(at.z) & across.rest()) + (d.greater(at.z) & across);
        upper.lerp(lower, down).saturate()
    }

    /// Likewise from nine.
    #[inline(always)]
    fn smooth<C: Cpu>(&self, at: V<C>) -> F<C> {
        let (rows, across, down) = self.around(at, 3);
        let ([one, two, three], down, mut shade) = (spline(across), spline(down), F::of(0.0));
        for index in 0..3 {
            let [a, b, c] = rows[index];
            let hidden = (a.greater(at.z) & one) + (b.greater(at.z) & two) + (c.greater(at.z) & three);
            shade = hidden.mul_add(down[index], shade);
        }
        shade.saturate()
    }

    /// The heights in a square around each place, and how far across and down a texel that is.
    #[inline(always)]
    fn around<C: Cpu>(&self, at: V<C>, side: usize) -> ([[F<C>; 3]; 3], F<C>, F<C>) {
        let reach = (side - 1) as f32 / 2.0;
        let (x, y) = (at.x - reach, at.y - reach);
        let (left, top) = (x.truncate(), y.truncate());
        let heights = F::gather_square(self.heights, self.side, side, top * self.side as u32 + left);
        (heights, x - left.to_float(), y - top.to_float())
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
