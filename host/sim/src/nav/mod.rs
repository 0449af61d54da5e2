//! Navigation: where an agent can walk, and how it gets from one place to another.
//!
//! The world is cut into square tiles of cells. The static bodies over a tile become columns of spans (`columns`), and
//! the tops that have room become rectangular patches (`tile`). A query joins the tiles that it needs (`mesh`), finds a
//! corridor of patches (`search`) and pulls a line taut through it (`pull`).
//!
//! Every answer follows from a [`Survey`] alone, which never changes. The `atlas` of built tiles only saves time: even
//! the bounds on a query count a tile that was found as one that was built.

mod atlas;
mod columns;
mod mesh;
mod planner;
mod pull;
mod scene;
mod search;
mod tile;

use std::sync::Arc;

use glam::{DVec2, Vec3};
pub use planner::{Plan, Planner};
pub use search::{Errand, Route};

use self::atlas::Atlas;
use self::mesh::Mesh;
use self::scene::{Scene, Tracker};
use crate::{Random, World, between};

/// Cells along a tile's side.
const SIDE: usize = 128;
/// How many places [`Survey::random`] tries.
const TRIES: usize = 8;

/// Who walks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// How far it keeps from walls and drops.
    pub radius: f32,
    /// The headroom that it needs.
    pub height: f32,
    /// The highest step.
    pub step: f32,
    /// The steepest ground, in radians.
    pub slope: f32,
    /// The deepest water.
    pub wade: f32,
}

impl Default for Agent {
    fn default() -> Self {
        Self { radius: 0.4, height: 1.8, step: 0.4, slope: std::f32::consts::FRAC_PI_4, wade: 1.0 }
    }
}

impl Agent {
    /// Says what is wrong with it, if no mesh can be built for it.
    pub fn check(&self) -> Result<(), String> {
        between("radius", self.radius, 0.1, 10.0)?;
        between("height", self.height, 0.2, 50.0)?;
        between("step", self.step, 0.0, self.height)?;
        between("slope", self.slope, 0.0, 1.4)?;
        between("wade", self.wade, 0.0, 1e7)
    }

    /// The side of a cell. One cell is left out beside each wall, which keeps the next one's centre a radius away.
    fn cell(&self) -> f32 {
        self.radius * 0.625
    }

    /// The most by which neighbouring floors may differ.
    fn climb(&self) -> f32 {
        self.step.max(1.1 * self.cell() * self.slope.tan()).max(0.01)
    }

    /// A place in cells. Round numbers of metres, where walls tend to be, fall in the middle of a cell.
    fn cells_of(&self, point: Vec3) -> DVec2 {
        DVec2::new(point.x.into(), point.z.into()) / f64::from(self.cell()) + 0.5
    }

    fn point_at(&self, cells: DVec2, height: f32) -> Vec3 {
        let metres = (cells - 0.5) * f64::from(self.cell());
        Vec3::new(metres.x as f32, height, metres.y as f32)
    }
}

/// Follows the static bodies of one world, and keeps the tiles that were built from them. Nothing of it is saved.
#[derive(Default)]
pub struct Navigator {
    tracker: Tracker,
    atlas: Arc<Atlas>,
}

impl Navigator {
    /// The world as it is now, for an agent that has passed its check.
    pub fn survey(&mut self, world: &mut World, agent: Agent) -> Survey {
        let sea = world.weather.sea_level(world.tick() as f64 / f64::from(crate::TICK_RATE));
        // In steps, so that a tide does not renew the shore at each tick.
        let deep = sea.map_or(f32::MIN, |level| ((level as f32 - agent.wade) * 8.0).floor() / 8.0);
        Survey { scene: self.tracker.follow(&mut world.physics), atlas: self.atlas.clone(), agent, deep }
    }

    /// The bytes that surveys since the last call may have had to copy, and keep for as long as they last.
    pub fn take_copied(&mut self) -> usize {
        std::mem::take(&mut self.tracker.copied)
    }

    /// The middle of a tile that was too intricate to build, and so is closed.
    pub fn overfull(&self) -> Option<Vec3> {
        self.atlas.overfull.get().copied()
    }
}

/// The static bodies and the sea at one moment, as one agent finds them. Any thread may ask it.
pub struct Survey {
    scene: Arc<Scene>,
    atlas: Arc<Atlas>,
    agent: Agent,
    /// Floors below this are under too much water.
    deep: f32,
}

impl Survey {
    /// The nearest walkable point, among those within `range` in X and Z.
    pub fn nearest(&self, point: Vec3, range: f32) -> Option<Vec3> {
        let mut mesh = Mesh::new(self);
        mesh.nearest(point, range).map(|spot| mesh.point(spot))
    }

    /// A walkable point within `radius` in X and Z, if a few tries find one.
    pub fn random(&self, center: Vec3, radius: f32, random: &mut Random) -> Option<Vec3> {
        let mut mesh = Mesh::new(self);
        let mut share = || (2.0 * random.next_f64() - 1.0) as f32;
        let offsets = std::iter::repeat_with(|| Vec3::new(share(), 0.0, share()));
        offsets.filter(|offset| offset.length_squared() <= 1.0).take(TRIES).find_map(|offset| {
            let spot = mesh.nearest(center + offset * radius, radius.min(4.0 * self.agent.radius))?;
            Some(mesh.point(spot)).filter(|point| (*point - center).with_y(0.0).length() <= radius)
        })
    }

    /// Whether a straight walk arrives, and where it ends. `None` if there is no ground within `snap` of the start.
    pub fn straight(&self, from: Vec3, to: Vec3, snap: f32) -> Option<(bool, Vec3)> {
        let mut mesh = Mesh::new(self);
        let (start, target) = (mesh.nearest(from, snap)?, self.agent.cells_of(to));
        let (end, _) = mesh.walk(start, target, &mut Vec::new());
        // Whoever leans on a wall is a little off the mesh, and a floor above or below is not the one that was meant.
        let goal =
            Some(to).filter(|_| end.at.distance(target) < 4.0).and_then(|to| mesh.nearest(to, self.agent.radius));
        let arrives = goal.is_some_and(|goal| {
            let (last, is_there) = mesh.walk(end, goal.at, &mut Vec::new());
            is_there && (mesh.height(last) - mesh.height(goal)).abs() < self.agent.height / 2.0
        });
        Some((arrives, mesh.point(end)))
    }

    /// Both ends of each line that bounds the walkable ground within `radius` in X and Z.
    pub fn edges(&self, center: Vec3, radius: f32) -> Vec<[Vec3; 2]> {
        Mesh::new(self).edges(center, radius)
    }

    /// A way to the goal, or as near as can be found. `None` if there is no ground at the start.
    pub fn route(&self, errand: &Errand) -> Option<Route> {
        search::route(&mut Mesh::new(self), errand)
    }
}
