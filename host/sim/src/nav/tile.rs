//! A tile's walkable floors, gathered into rectangles.
//!
//! A side is 0 for -X, 1 for +X, 2 for -Z and 3 for +Z. So `side / 2` is the axis across it, and `side ^ 1` faces it.

use glam::Vec2;

use super::columns::{Floors, NONE, WIDE};
use super::{Agent, SIDE};

/// No rectangle crosses a multiple of this many cells, which keeps them from being long and thin.
const BLOCK: usize = 32;
/// How far a rectangle's surface may be from its floors, in cells.
pub const ROUGHNESS: f32 = 0.8;
/// The work of a tile with nothing on it.
const LEAST_WORK: usize = 10_000;
/// The work of a floor, beside that of the triangles.
const FLOOR: usize = 2;

#[derive(Clone, Copy)]
pub struct Rectangle {
    /// Its bounds in the tile's cells, by side.
    pub sides: [u8; 4],
    /// At the centres of its corner cells, row after row.
    heights: [f32; 4],
    /// The range of its links.
    links: [u32; 2],
}

impl Rectangle {
    /// The height at a place in the tile's cells.
    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        let ([left, right, back, front], [a, b, c, d]) = (self.sides.map(f32::from), self.heights);
        let x = (at.x - left - 0.5) / (right - left - 1.0).max(1.0);
        let z = (at.y - back - 0.5) / (front - back - 1.0).max(1.0);
        let (near, far) = (a + (b - a) * x, c + (d - c) * x);
        near + (far - near) * z
    }

    /// Where a side begins and ends.
    pub fn along(&self, side: usize) -> [u8; 2] {
        if side < 2 { [self.sides[2], self.sides[3]] } else { [self.sides[0], self.sides[1]] }
    }

    /// Whether a side lies on the tile's own.
    pub fn is_on_rim(&self, side: usize) -> bool {
        usize::from(self.sides[side]) == SIDE * (side % 2)
    }
}

/// A stretch of a rectangle's side that leads to another in the same tile.
#[derive(Clone, Copy)]
pub struct Link {
    pub side: u8,
    pub along: [u8; 2],
    pub into: u32,
}

pub struct Tile {
    pub rectangles: Vec<Rectangle>,
    links: Vec<Link>,
    /// The rectangles along each side.
    pub rims: [Vec<u32>; 4],
    /// The lowest and the highest floor, with those under water.
    pub heights: [f32; 2],
    /// What it took to build, by a count that is the same everywhere.
    pub work: usize,
}

/// Grows rectangles over the floors that have a step to all four sides.
struct Paver<'a> {
    floors: &'a Floors,
    /// The rectangle of each floor.
    owners: Vec<u32>,
    /// The floors of the one that is growing, by row and column.
    grid: [[u32; BLOCK]; BLOCK],
    roughness: f32,
}

impl Paver<'_> {
    #[inline]
    fn is_free(&self, floor: u32) -> bool {
        self.owners[floor as usize] == NONE && !self.floors.all[floor as usize].beside.contains(&NONE)
    }

    /// Takes in the floor at a column and row, if it is free and is a step from those before it.
    #[inline]
    fn take(&mut self, x: usize, z: usize) -> bool {
        let beside = |floor: u32, side: usize| self.floors.all[floor as usize].beside[side];
        let floor = if x > 0 { beside(self.grid[z][x - 1], 1) } else { beside(self.grid[z - 1][x], 3) };
        let fits = self.is_free(floor) && (z == 0 || beside(self.grid[z - 1][x], 3) == floor);
        self.grid[z][x] = floor;
        fits
    }

    fn height(&self, x: usize, z: usize) -> f32 {
        self.floors.all[self.grid[z][x] as usize].height
    }

    fn corners(&self, [width, depth]: [usize; 2]) -> [f32; 4] {
        [(0, 0), (width - 1, 0), (0, depth - 1), (width - 1, depth - 1)].map(|(x, z)| self.height(x, z))
    }

    fn is_smooth(&self, size @ [width, depth]: [usize; 2]) -> bool {
        let [a, b, c, d] = self.corners(size);
        (0..depth).all(|z| {
            let share = z as f32 / (depth - 1).max(1) as f32;
            let (left, right) = (a + (c - a) * share, b + (d - b) * share);
            let rise = (right - left) / (width - 1).max(1) as f32;
            (0..width).all(|x| (left + rise * x as f32 - self.height(x, z)).abs() <= self.roughness)
        })
    }

    /// The width and depth of a rectangle from one floor, toward +X and +Z. It doubles for as long as it stays smooth.
    fn grow(&mut self, seed: u32, mut room: [usize; 2]) -> [usize; 2] {
        self.grid[0][0] = seed;
        let mut kept = [1, 1];
        for most in [2, 4, 8, 16, BLOCK] {
            let [mut width, mut depth] = kept;
            while width < room[0].min(most) || depth < room[1].min(most) {
                if width < room[0].min(most) {
                    if (0..depth).all(|z| self.take(width, z)) { width += 1 } else { room[0] = width }
                }
                if depth < room[1].min(most) {
                    if (0..width).all(|x| self.take(x, depth)) { depth += 1 } else { room[1] = depth }
                }
            }
            if [width, depth] == kept || !self.is_smooth([width, depth]) {
                break;
            }
            kept = [width, depth];
        }
        kept
    }
}

impl Tile {
    /// One with nowhere to walk, at any height of the sea.
    pub fn closed(work: usize) -> Self {
        let heights = [f32::INFINITY, f32::NEG_INFINITY];
        Self { rectangles: Vec::new(), links: Vec::new(), rims: Default::default(), heights, work }
    }

    pub fn new(floors: &Floors, agent: &Agent, work: usize) -> Self {
        let mut tile = Self { heights: floors.heights, ..Self::closed(LEAST_WORK + work + FLOOR * floors.all.len()) };
        let (owners, roughness) = (vec![NONE; floors.all.len()], ROUGHNESS * agent.cell());
        let mut paver = Paver { floors, owners, grid: [[NONE; BLOCK]; BLOCK], roughness };
        // For each rectangle and side in turn, the floors just outside it.
        let mut outside = Vec::new();
        for (x, z) in (0..SIDE).flat_map(|z| (0..SIDE).map(move |x| (x, z))) {
            let cell = (z + 1) * WIDE + x + 1;
            for seed in floors.starts[cell]..floors.starts[cell + 1] {
                if !paver.is_free(seed) {
                    continue;
                }
                let size @ [width, depth] = paver.grow(seed, [BLOCK - x % BLOCK, BLOCK - z % BLOCK]);
                for row in &paver.grid[..depth] {
                    row[..width].iter().for_each(|&floor| paver.owners[floor as usize] = tile.rectangles.len() as u32);
                }
                let beside = |x: usize, z: usize, side: usize| floors.all[paver.grid[z][x] as usize].beside[side];
                outside.extend((0..depth).map(|z| beside(0, z, 0)).chain((0..depth).map(|z| beside(width - 1, z, 1))));
                outside.extend((0..width).map(|x| beside(x, 0, 2)).chain((0..width).map(|x| beside(x, depth - 1, 3))));
                let sides = [x, x + width, z, z + depth].map(|bound| bound as u8);
                tile.rectangles.push(Rectangle { sides, heights: paver.corners(size), links: [0; 2] });
            }
        }
        tile.link(outside.into_iter().map(|floor| paver.owners[floor as usize]));
        tile.rectangles.shrink_to_fit();
        tile.links.shrink_to_fit();
        tile
    }

    fn link(&mut self, mut outside: impl Iterator<Item = u32>) {
        for (index, rectangle) in self.rectangles.iter_mut().enumerate() {
            let first = self.links.len();
            for side in 0..4 {
                let ([from, to], mut last) = (rectangle.along(side), NONE);
                for (at, into) in (from..to).zip(&mut outside) {
                    match self.links.last_mut() {
                        _ if into == NONE => {}
                        Some(link) if into == last => link.along[1] = at + 1,
                        _ => self.links.push(Link { side: side as u8, along: [at, at + 1], into }),
                    }
                    last = into;
                }
                self.rims[side].extend(rectangle.is_on_rim(side).then_some(index as u32));
            }
            rectangle.links = [first as u32, self.links.len() as u32];
        }
    }

    pub fn links_of(&self, rectangle: &Rectangle) -> &[Link] {
        &self.links[rectangle.links[0] as usize..rectangle.links[1] as usize]
    }

    /// With its place in the atlas.
    pub fn bytes(&self) -> usize {
        let rims: usize = self.rims.iter().map(|rim| 4 * rim.capacity()).sum();
        400 + size_of_val(&self.rectangles[..]) + size_of_val(&self.links[..]) + rims
    }
}
