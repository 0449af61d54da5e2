//! Faults in the sectors of a level, and in how they fit together.

use std::collections::BTreeMap;

use tidelock_vfs::Problem;
use tidelock_vfs::data::{Cell, Grid, Level, Sector, Terrain};

use super::Subject;

/// One mistake in a level can be a fault of each of its sectors.
const MOST_PROBLEMS: usize = 100;
/// Metres by which two edges may differ.
const MOST_GAP: f32 = 0.02;

/// The heights along a terrain's edge toward -X and toward -Z, or toward +X and +Z.
fn edges(terrain: &Terrain, are_far: bool) -> [Vec<f32>; 2] {
    let Terrain { columns, ref heights, .. } = *terrain;
    let [column, row] = if are_far { [columns - 1, heights.len() - columns] } else { [0, 0] };
    [heights[column..].iter().step_by(columns).copied().collect(), heights[row..][..columns].to_vec()]
}

/// How far the points of one edge are at most from another, which may have more points or fewer.
fn gap(edge: &[f32], other: &[f32]) -> f32 {
    let apart = |(index, height): (usize, &f32)| {
        let at = (index * (other.len() - 1)) as f32 / (edge.len() - 1) as f32;
        let before = (at as usize).min(other.len() - 2);
        (other[before] + (other[before + 1] - other[before]) * (at - before as f32) - height).abs()
    };
    edge.iter().enumerate().map(apart).fold(0.0, f32::max)
}

/// Compares a terrain with those before it, whose far edges are `known`.
fn seams(known: &BTreeMap<Cell, [Vec<f32>; 2]>, (x, z): Cell, terrain: &Terrain) -> Vec<Problem> {
    let compare = |(axis, (edge, other)): (usize, (Vec<f32>, Cell))| {
        let theirs = &known.get(&other)?[axis];
        let gap = gap(&edge, theirs).max(gap(theirs, &edge));
        let message =
            format!("the terrain of sector {x}, {z} is up to {gap:.2} m from that of {}, {}", other.0, other.1);
        let help = "neighbours share the points of their edge: export tiles that overlap by one, and look at `flip`";
        (gap > MOST_GAP).then(|| terrain.place.blame(Problem::warning(message + " at their edge").help(help)))
    };
    edges(terrain, false).into_iter().zip([(x - 1, z), (x, z - 1)]).enumerate().filter_map(compare).collect()
}

/// A warning for the first entity that is not in its sector. One on the very edge is.
fn stray(grid: &Grid, (x, z): Cell, level: &Level) -> Option<Problem> {
    let [xs, zs] = [x, z].map(|at| at as f32 * grid.size..=(at + 1) as f32 * grid.size);
    let is_outside = |[x, _, z]: [f32; 3]| !xs.contains(&x) || !zs.contains(&z);
    let entry = level.entries.iter().find(|entry| entry.parent.is_none() && entry.position.is_some_and(is_outside))?;
    let problem = Problem::warning(format!("this entity is outside its sector, {x}, {z}")).help(format!(
        "positions are in the world, where the sector has X from {} to {} and Z from {} to {}",
        xs.start(),
        xs.end(),
        zs.start(),
        zs.end()
    ));
    Some(entry.place.blame(problem))
}

/// Reads every sector of a grid. `check_file` is given the file of each.
pub fn check(subject: &Subject, grid: &Grid, mut check_file: impl FnMut(&Level) -> Vec<Problem>) -> Vec<Problem> {
    let (mut found, mut known) = (Vec::new(), BTreeMap::new());
    for cell in grid.cells() {
        let Sector { level, terrain, mut problems, .. } = Sector::read(&subject.vfs, grid, cell);
        if let Some(level) = &level {
            problems.extend(check_file(level).into_iter().chain(stray(grid, cell, level)));
        }
        if let Some(terrain) = &terrain {
            problems
                .extend(subject.check_class(&terrain.class, &terrain.place, true).map(|it| terrain.place.blame(it)));
            problems.extend(seams(&known, cell, terrain));
            known.insert(cell, edges(terrain, true));
        }
        for problem in problems {
            if found.len() <= MOST_PROBLEMS && !found.contains(&problem) {
                found.push(problem);
            }
        }
    }
    if let Some(last) = found.get_mut(MOST_PROBLEMS) {
        *last = grid.place.blame(Problem::error("the sectors of this grid have more problems than are shown"));
    }
    found
}
