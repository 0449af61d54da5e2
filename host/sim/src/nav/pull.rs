//! From a corridor of gates to a few corners.

use glam::DVec2;

use super::mesh::{Gate, Mesh, Spot};

/// How many corners ahead a short cut is sought.
const LOOK_AHEAD: usize = 6;
/// How many times the corridor is straightened.
const ROUNDS: usize = 3;
/// In cells: how far a corner moves out from what it goes around, where there is room.
const BERTH: f64 = 0.8;
/// In cells: the room to each side of a line that takes the place of a corner.
const MARGIN: f64 = 0.45;

/// A spot, and the number of gates up to its patch.
type Corner = (Spot, usize);

/// The shortest line through all the gates.
fn funnel(start: Spot, corridor: &[Gate], end: Spot) -> Vec<Corner> {
    // To the right of the way, then to the left.
    let posts = |passed: usize| match corridor.get(passed - 1) {
        Some(gate) => {
            let [low, high] = gate.posts().map(|along| Spot { patch: gate.into, at: gate.point(along) });
            if matches!(gate.side, 1 | 2) { [low, high] } else { [high, low] }
        }
        None => [end; 2],
    };
    let (mut corners, mut apex, mut passed) = (vec![(start, 0)], start.at, 0);
    let mut arms = [(start, 0); 2];
    while passed <= corridor.len() {
        passed += 1;
        for (hand, post) in posts(passed).into_iter().enumerate() {
            let inward = |arm: usize| [1.0, -1.0][hand] * (arms[arm].0.at - apex).perp_dot(post.at - apex);
            if inward(hand) < 0.0 {
                continue;
            }
            if arms[hand].0.at == apex || arms[1 - hand].0.at == apex || inward(1 - hand) < 0.0 {
                arms[hand] = (post, passed);
                continue;
            }
            let corner = arms[1 - hand];
            (apex, passed, arms) = (corner.0.at, corner.1, [corner; 2]);
            corners.extend((passed <= corridor.len()).then_some(corner));
            break;
        }
    }
    corners.push((end, corridor.len()));
    corners
}

/// Replaces stretches of a corridor with straight walks between its corners.
fn straighten(mesh: &mut Mesh, corridor: &[Gate], corners: &[Corner]) -> Vec<Gate> {
    let (mut straight, mut walked, mut from) = (Vec::<Gate>::new(), Vec::new(), 0);
    while from + 1 < corners.len() {
        let cuts_to = |&to: &usize| {
            let (goal, passed) = corners[to];
            walked.clear();
            let (end, is_there) = mesh.walk(corners[from].0, goal.at, &mut walked);
            // A corner is on its gate, so a walk may end on the near side of that.
            let last = corridor[..passed].last().filter(|gate| gate.from == end.patch && to + 1 < corners.len());
            walked.extend(last);
            is_there && (end.patch == goal.patch || last.is_some())
        };
        let cut = (from + 2..corners.len().min(from + LOOK_AHEAD + 1)).rev().find(cuts_to);
        let gates = if cut.is_some() { &walked[..] } else { &corridor[corners[from].1..corners[from + 1].1] };
        for gate in gates {
            if straight.pop_if(|last| last.from == gate.into && last.along == gate.along).is_none() {
                straight.push(*gate);
            }
        }
        from = cut.unwrap_or(from + 1);
    }
    straight
}

fn walk(mesh: &mut Mesh, from: Spot, to: DVec2) -> (Spot, bool) {
    mesh.walk(from, to, &mut Vec::new())
}

fn is_open(mesh: &mut Mesh, from: Spot, to: Spot) -> bool {
    let (end, is_there) = walk(mesh, from, to.at);
    is_there && (mesh.height(end) - mesh.height(to)).abs() < mesh.agent().height / 2.0
}

fn is_wide_open(mesh: &mut Mesh, from: Spot, to: Spot) -> bool {
    let aside = (to.at - from.at).normalize_or_zero().perp() * MARGIN;
    is_open(mesh, from, to)
        && [aside, -aside].into_iter().all(|aside| {
            let (start, _) = walk(mesh, from, from.at + aside);
            walk(mesh, start, to.at + aside).0.at.distance(to.at) < 1.0
        })
}

/// The start, the corners and the end.
pub fn pull(mesh: &mut Mesh, start: Spot, mut corridor: Vec<Gate>, end: Spot) -> Vec<Spot> {
    let mut corners = funnel(start, &corridor, end);
    for _ in 0..ROUNDS {
        if corners.len() > 2 {
            corridor = straighten(mesh, &corridor, &corners);
            corners = funnel(start, &corridor, end);
        }
    }
    let mut spots: Vec<_> = corners.into_iter().map(|(spot, _)| spot).collect();
    for index in 1..spots.len() - 1 {
        let [before, corner, after] = [spots[index - 1], spots[index], spots[index + 1]];
        let away = |from: Spot| (corner.at - from.at).normalize_or_zero();
        let out = (away(before) + away(after)).normalize_or_zero();
        let (moved, _) = walk(mesh, corner, corner.at + out * BERTH);
        let has_room = walk(mesh, corner, corner.at + out * (BERTH + MARGIN)).1;
        if has_room && is_open(mesh, before, moved) && is_open(mesh, moved, after) {
            spots[index] = moved;
        }
    }
    // Gates end where patches meet too, which bends the line where nothing is in its way.
    let mut kept = vec![start];
    for pair in spots[1..].windows(2) {
        if !is_wide_open(mesh, kept[kept.len() - 1], pair[1]) {
            kept.push(pair[0]);
        }
    }
    kept.push(end);
    kept
}
