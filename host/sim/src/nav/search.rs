//! A* over patches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec3};
use rustc_hash::FxHashMap;

use super::mesh::{Gate, Mesh, Patch, Spot};
use super::pull::pull;

/// The rest of the way counts for this much more, so that the search keeps to few tiles.
const HASTE: f64 = 1.15;
const MOST_VISITS: usize = 40_000;
/// A search for a goal that has no ground ends after so many patches that bring it no nearer.
const PATIENCE: usize = 600;

/// A way that is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Errand {
    /// The start.
    pub from: Vec3,
    /// The goal.
    pub to: Vec3,
    /// How far, in X and Z, either end may be from walkable ground.
    pub snap: f32,
    /// Longer ways are not tried.
    pub max_length: f32,
}

/// A way that was found.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The start, the corners and the end, on the ground.
    pub points: Vec<Vec3>,
    /// Whether it ends at the goal.
    pub is_complete: bool,
}

struct Node {
    /// Where the best way so far enters the patch.
    spot: Spot,
    length: f64,
    estimate: f64,
    /// The node before, and the gate from it.
    back: Option<(usize, Gate)>,
    is_visited: bool,
}

struct Search {
    goal: DVec2,
    max_length: f64,
    nodes: Vec<Node>,
    numbers: FxHashMap<Patch, usize>,
    /// An estimate's bits and a node; with a side, that node's way into the next tile, which may never be needed.
    open: BinaryHeap<Reverse<(u64, usize, Option<usize>)>>,
}

impl Search {
    /// Where a gate is best passed on the way from a node to the goal, the length until then, and the estimate.
    fn cross(&self, from: usize, gate: &Gate) -> Option<(DVec2, f64, f64)> {
        let (Node { spot, length, .. }, axis, [low, high]) = (&self.nodes[from], gate.side / 2, gate.posts());
        let (before, after) = ((gate.across - spot.at[axis]).abs(), (self.goal[axis] - gate.across).abs());
        let along = spot.at.lerp(self.goal, before / (before + after).max(1e-9))[1 - axis];
        let at = gate.point(along.clamp(low, high));
        let (length, rest) = (length + at.distance(spot.at), at.distance(self.goal));
        (length + rest <= self.max_length).then_some((at, length, length + HASTE * rest))
    }

    fn reach(&mut self, from: usize, gate: &Gate) {
        let known = self.numbers.get(&gate.into).copied();
        if known.is_some_and(|known| self.nodes[known].is_visited) {
            return;
        }
        let Some((at, length, estimate)) = self.cross(from, gate) else { return };
        let spot = Spot { patch: gate.into, at };
        let node = Node { spot, length, estimate, back: Some((from, *gate)), is_visited: false };
        match known {
            Some(known) if self.nodes[known].estimate <= estimate => return,
            Some(known) => self.nodes[known] = node,
            None => {
                self.numbers.insert(gate.into, self.nodes.len());
                self.nodes.push(node);
            }
        }
        self.open.push(Reverse((estimate.to_bits(), known.unwrap_or(self.nodes.len() - 1), None)));
    }

    /// Returns the node of the goal's patch; or else of the one that comes nearest.
    fn run(&mut self, mesh: &mut Mesh, goal: Option<Spot>) -> usize {
        let (goal_height, cell) = (goal.map(|goal| mesh.height(goal)), mesh.agent().cell());
        let (mut gates, mut visits) = (Vec::new(), 0);
        let (mut best, mut best_miss, mut best_visit) = (0, f64::INFINITY, 0);
        while let Some(Reverse((_, node, rim))) = self.open.pop() {
            let patch = self.nodes[node].spot.patch;
            if let Some(side) = rim {
                mesh.gates(patch, side, &mut gates);
                gates.iter().for_each(|gate| self.reach(node, gate));
                continue;
            }
            if std::mem::replace(&mut self.nodes[node].is_visited, true) {
                continue;
            }
            if goal.is_some_and(|goal| goal.patch == patch) {
                return node;
            }
            visits += 1;
            let nearest = mesh.onto(patch, self.goal);
            let rise = goal_height.map_or(0.0, |height| (height - mesh.height(nearest)) / cell);
            let miss = nearest.at.distance_squared(self.goal) + f64::from(rise * rise);
            if miss < best_miss {
                (best, best_miss, best_visit) = (node, miss, visits);
            }
            if mesh.is_spent() || visits > MOST_VISITS || goal.is_none() && visits > best_visit + PATIENCE {
                break;
            }
            for side in 0..4 {
                if !mesh.is_on_rim(patch, side) {
                    mesh.gates(patch, side, &mut gates);
                    gates.iter().for_each(|gate| self.reach(node, gate));
                } else if let Some((.., estimate)) = self.cross(node, &mesh.side(patch, side)) {
                    self.open.push(Reverse((estimate.to_bits(), node, Some(side))));
                }
            }
        }
        best
    }
}

pub(super) fn route(mesh: &mut Mesh, errand: &Errand) -> Option<Route> {
    let (agent, start, goal) =
        (mesh.agent(), mesh.nearest(errand.from, errand.snap)?, mesh.nearest(errand.to, errand.snap));
    let target = goal.map_or(agent.cells_of(errand.to), |goal| goal.at);
    let first = Node { spot: start, length: 0.0, estimate: 0.0, back: None, is_visited: false };
    let mut search = Search {
        goal: target,
        max_length: f64::from(errand.max_length / agent.cell()),
        nodes: vec![first],
        numbers: FxHashMap::from_iter([(start.patch, 0)]),
        open: BinaryHeap::from([Reverse((0, 0, None))]),
    };
    let last = search.run(mesh, goal);
    let backs = std::iter::successors(search.nodes[last].back, |&(node, _)| search.nodes[node].back);
    let mut corridor: Vec<_> = backs.map(|(_, gate)| gate).collect();
    corridor.reverse();
    let patch = search.nodes[last].spot.patch;
    let end = mesh.onto(patch, target);
    let points = pull(mesh, start, corridor, end).into_iter().map(|spot| mesh.point(spot)).collect();
    Some(Route { points, is_complete: goal.is_some_and(|goal| goal.patch == patch) })
}
