//! The tiles that one query has needed so far, as one surface. Places are in the world's cells.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::tile::{ROUGHNESS, Rectangle, Tile};
use super::{Agent, SIDE, Survey};

/// The work of all of a query's tiles: about 200 of open ground.
const MOST_WORK: usize = 14_000_000;
/// The patches of all of a query's straight walks.
const MOST_STEPS: usize = 500_000;
const MOST_EDGES: usize = 10_000;
/// In cells. What is this near a line is on it.
const HAIR: f64 = 1e-6;

/// A rectangle of one of the query's tiles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Patch(u32, u32);

/// A place on a patch.
#[derive(Clone, Copy)]
pub struct Spot {
    pub patch: Patch,
    pub at: DVec2,
}

/// Where one patch leads into another.
#[derive(Clone, Copy)]
pub struct Gate {
    pub from: Patch,
    pub into: Patch,
    /// Of `from`.
    pub side: usize,
    /// Where that side is, on its own axis.
    pub across: f64,
    /// Its ends, on the other axis.
    pub along: [f64; 2],
}

impl Gate {
    pub fn point(&self, along: f64) -> DVec2 {
        if self.side < 2 { DVec2::new(self.across, along) } else { DVec2::new(along, self.across) }
    }

    /// Its ends, each at the centre of a cell.
    pub fn posts(&self) -> [f64; 2] {
        [self.along[0] + 0.5, self.along[1] - 0.5]
    }
}

pub struct Mesh<'a> {
    survey: &'a Survey,
    tiles: Vec<(IVec2, Arc<Tile>)>,
    numbers: FxHashMap<IVec2, u32>,
    work: usize,
    steps: usize,
}

impl<'a> Mesh<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        Self { survey, tiles: Vec::new(), numbers: FxHashMap::default(), work: 0, steps: 0 }
    }

    pub fn agent(&self) -> &'a Agent {
        &self.survey.agent
    }

    /// Whether it will take in no more tiles.
    pub fn is_spent(&self) -> bool {
        self.work > MOST_WORK
    }

    fn load(&mut self, place: IVec2) -> Option<u32> {
        if !self.numbers.contains_key(&place) && !self.is_spent() {
            let tile = self.survey.tile(place);
            self.work += tile.work;
            self.numbers.insert(place, self.tiles.len() as u32);
            self.tiles.push((place, tile));
        }
        self.numbers.get(&place).copied()
    }

    /// A patch's rectangle, and the corner of its tile.
    #[inline]
    fn rectangle(&self, Patch(tile, index): Patch) -> (&Rectangle, DVec2) {
        let (place, tile) = &self.tiles[tile as usize];
        (&tile.rectangles[index as usize], place.as_dvec2() * SIDE as f64)
    }

    /// Its least and its greatest corner.
    #[inline]
    pub fn bounds(&self, patch: Patch) -> [DVec2; 2] {
        let (rectangle, origin) = self.rectangle(patch);
        let [left, right, back, front] = rectangle.sides.map(f64::from);
        [origin + DVec2::new(left, back), origin + DVec2::new(right, front)]
    }

    pub fn height(&self, Spot { patch, at }: Spot) -> f32 {
        let (rectangle, origin) = self.rectangle(patch);
        rectangle.height((at - origin).as_vec2())
    }

    pub fn point(&self, spot: Spot) -> Vec3 {
        self.agent().point_at(spot.at, self.height(spot))
    }

    /// The place itself if it is on the patch; else the nearest that is half a cell in.
    pub fn onto(&self, patch: Patch, at: DVec2) -> Spot {
        let [low, high] = self.bounds(patch);
        Spot { patch, at: if at.clamp(low, high) == at { at } else { at.clamp(low + 0.5, high - 0.5) } }
    }

    /// The whole of one side, as a gate that leads nowhere.
    pub fn side(&self, patch: Patch, side: usize) -> Gate {
        let (bounds, axis) = (self.bounds(patch), side / 2);
        Gate { from: patch, into: patch, side, across: bounds[side % 2][axis], along: bounds.map(|it| it[1 - axis]) }
    }

    pub fn is_on_rim(&self, patch: Patch, side: usize) -> bool {
        self.rectangle(patch).0.is_on_rim(side)
    }

    /// Replaces `gates` with those in one side of a patch. For a side on the rim, that takes in the next tile.
    pub fn gates(&mut self, patch: Patch, side: usize, gates: &mut Vec<Gate>) {
        gates.clear();
        let (whole, (&rectangle, origin)) = (self.side(patch, side), self.rectangle(patch));
        let gate =
            |into, along: [u8; 2]| Gate { into, along: along.map(|at| origin[1 - side / 2] + f64::from(at)), ..whole };
        let (place, tile) = &self.tiles[patch.0 as usize];
        if !rectangle.is_on_rim(side) {
            let links = tile.links_of(&rectangle).iter().filter(|link| usize::from(link.side) == side);
            return gates.extend(links.map(|link| gate(Patch(patch.0, link.into), link.along)));
        }
        let Some(next) = self.load(*place + [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y][side]) else { return };
        // Each walkable floor has a step to all sides, so only the floors of other storeys must be told apart.
        let (agent, tile, [from, to]) = (self.agent(), &self.tiles[next as usize].1, rectangle.along(side));
        for &index in &tile.rims[side ^ 1] {
            let [other_from, other_to] = tile.rectangles[index as usize].along(side);
            let gate = gate(Patch(next, index), [from.max(other_from), to.min(other_to)]);
            let height = |patch| self.height(Spot { patch, at: gate.point((gate.along[0] + gate.along[1]) / 2.0) });
            let is_level =
                || (height(patch) - height(gate.into)).abs() <= agent.climb() + 2.0 * ROUGHNESS * agent.cell();
            if gate.along[0] < gate.along[1] && is_level() {
                gates.push(gate);
            }
        }
    }

    /// The tiles within so many cells, nearest first, each with its distance.
    fn around(at: DVec2, range: f64) -> Vec<(f64, IVec2)> {
        let [low, high] = [at - range, at + range].map(|corner| (corner / SIDE as f64).floor().as_ivec2());
        let places = (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z)));
        let distance = |corner: DVec2| at.clamp(corner, corner + SIDE as f64).distance(at);
        let places = places.map(|place| (distance(place.as_dvec2() * SIDE as f64), place));
        let mut places: Vec<_> = places.filter(|(distance, _)| *distance <= range).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places
    }

    fn patches(&mut self, place: IVec2) -> impl Iterator<Item = Patch> + use<> {
        let (tile, count) = self.load(place).map_or((0, 0), |at| (at, self.tiles[at as usize].1.rectangles.len()));
        (0..count as u32).map(move |index| Patch(tile, index))
    }

    /// The nearest spot within `range` metres in X and Z. A floor that the point could be standing on counts as level.
    pub fn nearest(&mut self, point: Vec3, range: f32) -> Option<Spot> {
        let (agent, cell) = (self.agent(), f64::from(self.agent().cell()));
        let (at, range) = (agent.cells_of(point), f64::from(range) / cell);
        let mut best = (f64::INFINITY, None);
        for (distance, place) in Self::around(at, range) {
            if distance >= best.0 {
                break;
            }
            for patch in self.patches(place) {
                let [low, high] = self.bounds(patch);
                let aside = at.clamp(low, high).distance(at);
                if aside <= range && aside < best.0 {
                    let spot = self.onto(patch, at);
                    let above = point.y - self.height(spot);
                    let off = f64::from((-above - agent.cell()).max(above - 0.75 * agent.height).max(0.0)) / cell;
                    // A point that is far above or below a slope belongs to the ground straight under or over it.
                    let distance = (aside * aside + (off * 0.5).powi(2)).sqrt().max(aside + off * 0.25);
                    best = if distance < best.0 { (distance, Some(spot)) } else { best };
                }
            }
        }
        best.1
    }

    /// Goes straight toward a place, and lists the gates on the way. Returns where it ends, and whether it is there.
    pub fn walk(&mut self, from: Spot, to: DVec2, passed: &mut Vec<Gate>) -> (Spot, bool) {
        let (way, mut patch, mut gates) = (to - from.at, from.patch, Vec::new());
        loop {
            let bounds @ [low, high] = self.bounds(patch);
            if to.clamp(low, high).abs_diff_eq(to, HAIR) {
                return (Spot { patch, at: to }, true);
            }
            let exit = |axis: usize| {
                let end = usize::from(way[axis] > 0.0);
                let share = (bounds[end][axis] - from.at[axis]) / way[axis];
                (if way[axis].abs() > HAIR / 2.0 { share } else { f64::INFINITY }, 2 * axis + end)
            };
            let (share, side) = if exit(0).0 <= exit(1).0 { exit(0) } else { exit(1) };
            let at = (from.at + way * share.clamp(0.0, 1.0)).clamp(low, high);
            self.steps += 1;
            self.gates(patch, side, &mut gates);
            // Where two gates meet, the one that the line is heading into.
            let (along, drift) = (at[1 - side / 2], HAIR / 2.0 * way[1 - side / 2].signum());
            let holds =
                |at: f64, margin: f64| move |it: &&Gate| it.along[0] - margin <= at && at <= it.along[1] + margin;
            let gate = gates.iter().find(holds(along + drift, 0.0)).or_else(|| gates.iter().find(holds(along, HAIR)));
            let Some(gate) = gate.filter(|_| self.steps < MOST_STEPS) else { return (Spot { patch, at }, false) };
            passed.push(*gate);
            patch = gate.into;
        }
    }

    /// The stretches of sides that lead nowhere.
    pub fn edges(&mut self, center: Vec3, radius: f32) -> Vec<[Vec3; 2]> {
        let (at, range) = (self.agent().cells_of(center), f64::from(radius / self.agent().cell()));
        let (mut edges, mut gates) = (Vec::new(), Vec::new());
        for (_, place) in Self::around(at, range) {
            for (patch, side) in self.patches(place).flat_map(|patch| (0..4).map(move |side| (patch, side))) {
                let whole = self.side(patch, side);
                let [from, to] = whole.along;
                let is_near = |from, to| at.clamp(whole.point(from), whole.point(to)).distance(at) <= range;
                if !is_near(from, to) || edges.len() >= MOST_EDGES {
                    continue;
                }
                self.gates(patch, side, &mut gates);
                gates.sort_by(|a, b| a.along[0].total_cmp(&b.along[0]));
                let mut last = from;
                for [open, shut] in gates.iter().map(|gate| gate.along).chain([[to; 2]]) {
                    if open > last && is_near(last, open) {
                        edges.push([last, open].map(|along| self.point(Spot { patch, at: whole.point(along) })));
                    }
                    last = last.max(shut);
                }
            }
        }
        edges.truncate(MOST_EDGES);
        edges
    }
}
