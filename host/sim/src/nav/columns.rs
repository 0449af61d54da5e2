//! From triangles to the floors of each cell of a tile. X and Z are in cells here, and Y in metres.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Agent, SIDE};
use crate::physics::Tracer;

/// Cells along a side, with one of the neighbouring tiles' at each end.
pub const WIDE: usize = SIDE + 2;
pub const NONE: u32 = u32::MAX;
/// A tile that takes more than this is closed. Open ground takes about 25,000.
const MOST_WORK: usize = 3_000_000;
const MOST_SPANS: usize = 32 * WIDE * WIDE;
/// The work of a triangle, beside that of its cells.
const TRIANGLE: usize = 4;
const SLIVER: usize = 6;

/// A stretch of a column in which the agent has no room.
#[derive(Clone, Copy)]
struct Span {
    low: f32,
    high: f32,
    /// Its highest surface that is not too steep.
    floor: f32,
}

impl Span {
    const EMPTY: Self = Self { low: f32::INFINITY, high: f32::NEG_INFINITY, floor: f32::NEG_INFINITY };

    #[inline]
    fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), floor: self.floor.max(other.floor) }
    }
}

/// The part of a wall that is in one cell. Whole cells alone would let the agent into gaps that are a little too narrow.
struct Sliver {
    cell: [usize; 2],
    ends: [Vec2; 2],
    low: f32,
    high: f32,
}

impl Sliver {
    fn distance(&self, point: Vec2) -> f32 {
        let (from, way) = (point - self.ends[0], self.ends[1] - self.ends[0]);
        from.distance(way * (from.dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0))
    }
}

/// Somewhere to stand in one cell.
#[derive(Clone, Copy)]
pub struct Floor {
    pub height: f32,
    ceiling: f32,
    /// The floors that can be stepped to, toward -X, +X, -Z and +Z. There are none outside the tile proper, or too
    /// near a wall.
    pub beside: [u32; 4],
}

pub struct Floors {
    pub all: Vec<Floor>,
    /// Where the floors of each cell begin, and then the end.
    pub starts: Vec<u32>,
    /// The lowest and the highest, with those under water.
    pub heights: [f32; 2],
}

pub struct Columns {
    agent: Agent,
    /// The square of the tangent of the steepest slope.
    steepest: f32,
    /// The lowest span of each cell.
    firsts: Vec<u32>,
    /// Each with the one above it.
    spans: Vec<(Span, u32)>,
    /// The convex piece that is coming in, and its cells.
    piece: Vec<Span>,
    touched: Vec<u32>,
    slivers: Vec<Sliver>,
    pub work: usize,
}

/// The part of a line that is within one row or column of cells.
#[inline]
fn within(a: Vec3, b: Vec3, axis: usize, cell: usize) -> Option<[Vec3; 2]> {
    let (low, high, from, to) = (cell as f32, cell as f32 + 1.0, a[axis], b[axis]);
    if from.max(to) < low || from.min(to) > high {
        return None;
    }
    let cut = |end: Vec3| match end[axis] {
        at if at < low => a + (b - a) * ((low - from) / (to - from)),
        at if at > high => a + (b - a) * ((high - from) / (to - from)),
        _ => end,
    };
    Some([cut(a), cut(b)])
}

fn extremes(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

/// The rows or columns of the tile that some points reach over.
fn cells(points: &[Vec3], axis: usize) -> std::ops::Range<usize> {
    let (low, high) = extremes(points.iter().map(|point| point[axis]));
    (low as usize).min(WIDE)..((high + 1.0) as usize).min(WIDE)
}

impl Columns {
    pub fn new(agent: &Agent) -> Self {
        Self {
            agent: *agent,
            steepest: (agent.slope + 0.002).tan().powi(2),
            firsts: vec![NONE; WIDE * WIDE],
            spans: Vec::with_capacity(WIDE * WIDE * 5 / 4),
            piece: vec![Span::EMPTY; WIDE * WIDE],
            touched: Vec::new(),
            slivers: Vec::new(),
            work: 0,
        }
    }

    /// Adds a span, joined with all that leave it too little room.
    #[inline]
    fn insert(&mut self, cell: usize, mut span: Span) {
        let (mut below, mut above, mut place) = (NONE, self.firsts[cell], NONE);
        while let Some(&(other, next)) = self.spans.get(above as usize) {
            if other.low >= span.high + self.agent.height {
                break;
            } else if other.high + self.agent.height <= span.low {
                (below, self.work) = (above, self.work + 1);
            } else {
                (span, place) = (span.join(other), above);
            }
            above = next;
        }
        if place == NONE {
            place = self.spans.len() as u32;
            self.spans.push((span, above));
        } else {
            self.spans[place as usize] = (span, above);
        }
        *self.spans.get_mut(below as usize).map_or(&mut self.firsts[cell], |(_, next)| next) = place;
    }

    #[inline]
    fn add(&mut self, cell: usize, span: Span, is_convex: bool) {
        if !is_convex {
            return self.insert(cell, span);
        }
        if self.piece[cell].low == f32::INFINITY {
            self.touched.push(cell as u32);
        }
        self.piece[cell] = self.piece[cell].join(span);
    }

    /// The floors that are not below `deep`; `None` if there was too much.
    pub fn into_floors(self, deep: f32) -> Option<Floors> {
        if self.is_full() {
            return None;
        }
        let (mut all, mut starts) = (Vec::with_capacity(self.spans.len()), Vec::with_capacity(WIDE * WIDE + 1));
        let (climb, mut heights) = (self.agent.climb(), [f32::INFINITY, f32::NEG_INFINITY]);
        for &first in &self.firsts {
            starts.push(all.len() as u32);
            let mut next = first;
            while let Some(&(span, above)) = self.spans.get(next as usize) {
                next = above;
                if span.high - span.floor <= climb {
                    heights = [heights[0].min(span.floor), heights[1].max(span.floor)];
                    let ceiling = self.spans.get(above as usize).map_or(f32::INFINITY, |(span, _)| span.low);
                    all.extend((span.floor >= deep).then_some(Floor {
                        height: span.floor,
                        ceiling,
                        beside: [NONE; 4],
                    }));
                }
            }
        }
        starts.push(all.len() as u32);
        for cell in (1..=SIDE).flat_map(|z| z * WIDE + 1..z * WIDE + 1 + SIDE) {
            for index in starts[cell]..starts[cell + 1] {
                let Floor { height, ceiling, .. } = all[index as usize];
                let is_step = |&other: &u32| {
                    let other = &all[other as usize];
                    (other.height - height).abs() <= climb
                        && other.ceiling.min(ceiling) - other.height.max(height) >= self.agent.height
                };
                let step_to = |cell: usize| (starts[cell]..starts[cell + 1]).find(is_step).unwrap_or(NONE);
                let beside = [step_to(cell - 1), step_to(cell + 1), step_to(cell - WIDE), step_to(cell + WIDE)];
                all[index as usize].beside = beside;
            }
        }
        let mut floors = Floors { all, starts, heights };
        self.slivers.iter().for_each(|sliver| self.keep_clear(sliver, &mut floors));
        Some(floors)
    }

    /// Cuts off the floors that are within the agent's radius of a wall. The next steps of a stair are no wall.
    fn keep_clear(&self, sliver: &Sliver, floors: &mut Floors) {
        let (radius, stair) = (self.agent.radius / self.agent.cell(), 2.0 * self.agent.step.max(self.agent.radius));
        let [columns, rows] = sliver.cell.map(|at| at.saturating_sub(2)..(at + 3).min(WIDE));
        for (x, z) in rows.flat_map(|z| columns.clone().map(move |x| (x, z))) {
            let (cell, center) = (z * WIDE + x, Vec2::new(x as f32, z as f32) + 0.5);
            for floor in &mut floors.all[floors.starts[cell] as usize..floors.starts[cell + 1] as usize] {
                let is_level = sliver.high > floor.height + stair && sliver.low < floor.height + self.agent.height;
                if is_level && sliver.distance(center) < radius {
                    floor.beside = [NONE; 4];
                }
            }
        }
    }
}

impl Tracer for Columns {
    /// Marks every cell that the triangle touches, so that no wall is too thin.
    fn triangle(&mut self, corners: [Vec3; 3], is_convex: bool) {
        if self.is_full() {
            return;
        }
        self.work += TRIANGLE;
        let (cell, normal) = (self.agent.cell(), (corners[1] - corners[0]).cross(corners[2] - corners[0]));
        let rise = Vec3::new(normal.x, 0.0, normal.z) / -normal.y;
        let (is_gentle, rise) = (rise.length_squared() <= self.steepest, rise * cell);
        let corners @ [a, b, c] = corners.map(|corner| corner / Vec3::new(cell, 1.0, cell));
        let (lowest, highest) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let lengthwise = if normal.x.abs() > normal.z.abs() { 2 } else { 0 };
        if cells(&corners, 0).is_empty() {
            return;
        }
        for z in cells(&corners, 2) {
            let (mut outline, mut count) = ([Vec3::ZERO; 6], 0);
            for ends in [within(a, b, 2, z), within(b, c, 2, z), within(c, a, 2, z)].into_iter().flatten() {
                outline[count..count + 2].copy_from_slice(&ends);
                count += 2;
            }
            let row = cells(&outline[..count], 0);
            self.work += 1 + row.len() * if is_gentle { 1 } else { 2 };
            let at_zero = a.y + rise.z * (z as f32 + 0.5 - a.z) + rise.x * (0.5 - a.x);
            for x in row {
                let span = if is_gentle {
                    let height = (at_zero + rise.x * x as f32).max(lowest).min(highest);
                    Span { low: height, high: height, floor: height }
                } else {
                    let lines = (0..count).filter_map(|at| within(outline[at], outline[(at + 1) % count], 0, x));
                    let points = lines.flatten();
                    let (low, high) = extremes(points.clone().map(|point| point.y));
                    if high - low > self.agent.radius {
                        let along = |a: &Vec3, b: &Vec3| a[lengthwise].total_cmp(&b[lengthwise]);
                        let ends = [points.clone().min_by(along), points.max_by(along)];
                        self.slivers.push(Sliver {
                            cell: [x, z],
                            ends: ends.map(|end| end.unwrap_or(a).xz()),
                            low,
                            high,
                        });
                        self.work += SLIVER;
                    }
                    Span { low, high, ..Span::EMPTY }
                };
                if span.low <= span.high {
                    self.add(z * WIDE + x, span, is_convex);
                }
            }
        }
    }

    fn fill(&mut self) {
        while let Some(cell) = self.touched.pop() {
            let span = std::mem::replace(&mut self.piece[cell as usize], Span::EMPTY);
            self.insert(cell as usize, span);
        }
    }

    fn is_full(&self) -> bool {
        self.work > MOST_WORK || self.spans.len() > MOST_SPANS
    }
}
