//! Moving everything by one tick.
//!
//! What scripts did is first handed to physics. Then comes a graph of tasks around the physics step, and a second for
//! what follows it. Last, parents carry their children.

mod relief;

use std::mem::take;
use std::sync::Mutex;

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

pub use self::relief::Relief;
use super::columns::{Column, Motion, flag, relax};
use super::grid::Tier;
use crate::graph::lock;
use crate::limits::confine;
use crate::physics::{BodyState, Party};
use crate::{BodyKind, DT, EntityId, Graph, Slot, Task, World, is_usable};

/// Fewer entities than this drift in less time than it takes to wake a thread.
const MANY: usize = 2000;
/// The same for looking at pairs that may touch.
const MANY_PAIRS: usize = 64;

/// Buffers that a step reuses. They hold nothing between steps.
#[derive(Default)]
pub(super) struct Scratch {
    /// The active entities that have bodies and no parent, by id.
    bodies: Vec<(EntityId, Slot, BodyKind)>,
    /// Characters' new velocities, held back so that collisions are measured by the old.
    walkers: Vec<(Slot, Vec3)>,
    /// What physics made of the dynamic bodies, by id; `None` where the solver gave up.
    states: Vec<(Slot, Option<BodyState>)>,
    moving: Vec<(EntityId, Vec3)>,
    roots: Vec<(EntityId, Slot)>,
    climbed: FxHashSet<Slot>,
    /// The active entities that are off the fast path.
    others: Vec<Slot>,
    /// Those that are on it: they have only a velocity.
    drifters: Vec<Slot>,
    /// Drifters that have left their cell, each with where it was.
    crossings: Vec<(Slot, Vec3)>,
    resting: Vec<Slot>,
}

/// Moves the drifters, and takes those at rest off their list.
fn drift(motions: &mut Column<Motion>, scratch: &mut Scratch) {
    let Scratch { drifters, crossings, resting, .. } = scratch;
    // `retain` would make a call for each entity.
    let mut kept = 0;
    for place in 0..drifters.len() {
        let slot = drifters[place];
        let motion = &mut motions[slot];
        let (mut position, settled) = (motion.position, motion.settled);
        // Adding a zero velocity would still turn -0 into 0.
        let moves = motion.velocity != Vec3::ZERO;
        if moves {
            position = confine(position + motion.velocity * DT);
        }
        (motion.position, motion.settled) = (position, position);
        if Tier::Online.cell(settled) != Tier::Online.cell(position) {
            crossings.push((slot, settled));
        }
        if moves || position != motion.previous {
            drifters[kept] = slot;
            kept += 1;
        } else {
            resting.push(slot);
        }
    }
    drifters.truncate(kept);
}

impl World {
    /// Begins a tick: counts it, and notes where things are for the picture to blend from.
    pub fn advance(&mut self) {
        self.tick += 1;
        for &slot in &self.active {
            let motion = &mut self.motion[slot];
            motion.previous = motion.position;
            if self.flags[slot] & flag::TURNING != 0 {
                let turn = &mut self.turn[slot];
                turn.previous = turn.orientation;
                if turn.angular_velocity == Vec3::ZERO {
                    self.flags[slot] &= !flag::TURNING;
                }
            }
        }
    }

    /// Moves every entity by one tick, and queues the events. Physics runs on the caller's rayon pool.
    pub fn step(&mut self) {
        self.step_with(None);
    }

    /// [`step`](Self::step), within a budget if there is `relief`.
    pub fn step_with(&mut self, relief: Option<&dyn Relief>) {
        let mut scratch = take(&mut self.scratch);
        self.sort_active(&mut scratch);
        self.check_ground(&scratch.others);
        self.move_others(&mut scratch);
        self.drive_bodies(&scratch);
        self.drive_ragdolls();
        if let Some(relief) = relief.filter(|_| !self.is_physics_masked) {
            let budget = self.lighten_ragdolls(relief);
            while self.lighten(&mut scratch, relief, budget) {}
        }
        self.walk_characters(&mut scratch);

        self.carry_crafts();
        self.run_physics_stage(&mut scratch);
        self.set_down_crafts();
        self.run_post_physics_stage(&mut scratch);

        let refunds = self.note_strains();
        self.read_bodies(&mut scratch);
        self.refund(refunds);
        self.snap_joints();
        self.move_children(&mut scratch);
        self.retire(&mut scratch);
        if !self.is_physics_masked {
            self.read_ragdolls();
        }
        self.scratch = scratch;
    }

    /// Empties the active list into `drifters` and `others`.
    fn sort_active(&mut self, scratch: &mut Scratch) {
        self.rouse_ungrounded();
        std::mem::swap(&mut self.active, &mut scratch.drifters);
        let is_special = |slot: &mut Slot| self.has(*slot, flag::SPECIAL);
        if scratch.drifters.iter_mut().any(is_special) {
            scratch.others.extend(scratch.drifters.extract_if(.., is_special));
        }
    }

    fn run_physics_stage(&mut self, scratch: &mut Scratch) {
        let Self { physics, families, slots, motion, is_physics_masked, .. } = self;
        let (has_bodies, has_many) = (!scratch.bodies.is_empty(), scratch.drifters.len() >= MANY);
        let (physics, drifters) = (Mutex::new(physics), Mutex::new((motion, scratch)));
        let step = || lock(&physics).step(&|a, b| families.related(slots, a, b));
        let drift = || {
            let (motion, scratch) = &mut *lock(&drifters);
            drift(motion, scratch);
        };
        let mut graph = Graph::default().with(Task { is_heavy: has_many, ..Task::new("drift", &drift) });
        if !*is_physics_masked {
            // rapier spreads its own work over the pool, so it starts first.
            graph = graph.with(Task { priority: i32::MAX, is_heavy: has_bodies, ..Task::new("rapier", &step) });
        }
        graph.run();
    }

    /// Reads the contacts and the bodies out of physics, and indexes the drifters. No entity changes yet.
    fn run_post_physics_stage(&mut self, scratch: &mut Scratch) {
        let Self { physics, slots, motion, flags, grid, is_physics_masked, .. } = self;
        let Scratch { bodies, states, crossings, .. } = scratch;
        let (has_pairs, has_bodies) = (physics.contacts().count_doubts() >= MANY_PAIRS, bodies.len() >= MANY / 10);
        let (lists, grid) = (Mutex::new((bodies, states)), Mutex::new(grid));
        let party = |id| match slots.get(id) {
            Some(slot) if flags[slot] & flag::ABSENT == 0 => Party::Alive { velocity: motion[slot].velocity },
            Some(slot) if flags[slot] & flag::DESTROYED == 0 => Party::Dormant,
            _ => Party::Gone,
        };
        let report = || physics.report(party);
        let gather = || {
            let (bodies, states) = &mut *lock(&lists);
            // Bodies that fell asleep during the step are only in our list, and those that it woke only in that of physics.
            let awake = physics.awake().filter_map(|id| Some((id, slots.get(id)?, BodyKind::Dynamic)));
            bodies.extend(awake.filter(|&(_, slot, _)| flags[slot] & flag::ACTIVE == 0));
            bodies.sort_by_key(|&(id, ..)| id);
            let dynamic = bodies.drain(..).filter(|&(.., kind)| kind == BodyKind::Dynamic);
            states.extend(dynamic.map(|(id, slot, _)| (slot, physics.state(id))));
        };
        let index = || {
            let mut grid = lock(&grid);
            for &(slot, from) in crossings.iter() {
                grid.shift(Tier::Online, slot, from, motion[slot].settled);
            }
        };
        let mut graph = Graph::default();
        if !*is_physics_masked {
            // Contacts take longest, so they start first.
            graph = graph
                .with(Task { is_heavy: has_pairs, ..Task::new("touches", &report) })
                .with(Task { is_heavy: has_bodies, ..Task::new("bodies", &gather) });
        }
        graph.with(Task { is_heavy: crossings.len() >= MANY / 10, ..Task::new("index", &index) }).run();
        crossings.clear();
        physics.forget_footing();
    }

    /// Makes the active list again, of those that further steps may do something to.
    fn retire(&mut self, scratch: &mut Scratch) {
        std::mem::swap(&mut self.active, &mut scratch.drifters);
        let visited = self.active.len() + scratch.others.len() + scratch.resting.len();
        for slot in scratch.others.drain(..) {
            if self.is_idle(slot) { scratch.resting.push(slot) } else { self.active.push(slot) }
        }
        for slot in scratch.resting.drain(..) {
            self.flags[slot] &= !(flag::ACTIVE | flag::IN_STEP);
            self.watch(slot);
        }
        for list in [&mut self.active, &mut scratch.drifters, &mut scratch.others, &mut scratch.resting] {
            relax(list, visited);
        }
    }

    /// Moves whatever goes by its own velocity, and lists the bodies.
    fn move_others(&mut self, Scratch { others, bodies, .. }: &mut Scratch) {
        others.retain(|&slot| {
            let is_untouched = self.has(slot, flag::IN_STEP) && !self.is_physics_masked;
            let kind = if is_untouched { Some(BodyKind::Dynamic) } else { self.move_other(slot) };
            bodies.extend(kind.map(|kind| (self.id(slot), slot, kind)));
            kind.is_none()
        });
        // They go back in this order, so the next step finds them all but sorted, which a stable sort is quick on.
        bodies.sort_by_key(|&(id, ..)| id);
        others.extend(bodies.iter().map(|&(_, slot, _)| slot));
    }

    /// Returns the kind of its body, if that takes part in the step and has no parent.
    fn move_other(&mut self, slot: Slot) -> Option<BodyKind> {
        if self.has(slot, flag::ABSENT | flag::CHILD) {
            return None;
        }
        let kind = self.acting_kind(slot);
        if self.has(slot, flag::FROZEN) || self.is_physics_masked && kind.is_some() {
            self.arrive(slot);
            return None;
        }
        if matches!(kind, None | Some(BodyKind::Kinematic | BodyKind::Trigger)) && self.velocity(slot) != Vec3::ZERO {
            self.motion[slot].position = confine(self.position(slot) + self.velocity(slot) * DT);
        }
        let spin = self.angular_velocity(slot);
        if !matches!(kind, Some(BodyKind::Static | BodyKind::Dynamic)) && spin != Vec3::ZERO {
            self.orient(slot, (Quat::from_scaled_axis(spin * DT) * self.turn[slot].orientation).normalize());
        }
        self.settle(slot);
        kind
    }

    /// Tells physics what scripts have done to the bodies.
    fn drive_bodies(&mut self, scratch: &Scratch) {
        for &(id, slot, kind) in &scratch.bodies {
            match kind {
                BodyKind::Dynamic if self.has(slot, flag::IN_STEP) => {}
                BodyKind::Dynamic => self.physics.drive(id, self.body_state(slot), self.forces.get(&id).copied()),
                BodyKind::Kinematic => self.physics.glide(id, self.pose(slot)),
                _ => self.physics.place(id, self.pose(slot)),
            }
        }
    }

    fn walk_characters(&mut self, scratch: &mut Scratch) {
        // Characters go last, to meet everything else where the scripts left it.
        for &(id, slot, kind) in &scratch.bodies {
            if kind == BodyKind::Character {
                scratch.walkers.push((slot, self.walk(id, slot)));
            }
        }
    }

    /// Takes what physics made of the bodies.
    fn read_bodies(&mut self, scratch: &mut Scratch) {
        for (slot, velocity) in scratch.walkers.drain(..) {
            self.motion[slot].velocity = velocity;
        }
        while let Some((id, _)) = self.forces.pop_first() {
            self.physics.release(id);
        }
        for (slot, state) in scratch.states.drain(..) {
            if !self.has(slot, flag::ACTIVE) {
                self.flags[slot] |= flag::ACTIVE;
                scratch.others.push(slot);
            }
            self.read_back(slot, state);
        }
    }

    /// Moves a character, and returns its new velocity.
    fn walk(&mut self, id: EntityId, slot: Slot) -> Vec3 {
        let (position, velocity) = self.motion(slot);
        let Self { physics, families, slots, parts, forces, .. } = self;
        let Some(body) = parts[slot].body.as_deref() else { return velocity };
        let is_kin = |other| families.related(slots, id, other);
        let walk = physics.step_character(id, body, (position, velocity), forces.get(&id).copied(), &is_kin);
        self.set_flag(slot, flag::GROUNDED, walk.grounded);
        self.motion[slot].position = walk.position;
        self.settle(slot);
        walk.velocity
    }

    fn read_back(&mut self, slot: Slot, state: Option<BodyState>) {
        let state = state.filter(|state| state.pose.rotation.is_normalized());
        let Some(state) = state.filter(|state| is_usable(state.pose.translation)) else {
            // It left the world, or the solver gave up on it: it starts again from rest at its last good pose.
            self.motion[slot].velocity = Vec3::ZERO;
            self.turn[slot].angular_velocity = Vec3::ZERO;
            return self.rebuild_body(slot);
        };
        let motion = &mut self.motion[slot];
        (motion.position, motion.velocity) = (state.pose.translation, confine(state.velocity));
        self.turn[slot].angular_velocity = confine(state.angular_velocity);
        self.orient(slot, state.pose.rotation);
        self.settle(slot);
        self.set_flag(slot, flag::IN_STEP, is_usable(state.velocity) && is_usable(state.angular_velocity));
    }

    /// Carries every family that has a member which may have moved.
    fn move_children(&mut self, scratch: &mut Scratch) {
        for &member in scratch.others.iter().filter(|&&slot| self.has(slot, flag::CHILD | flag::PARENT)) {
            let mut slot = member;
            while scratch.climbed.insert(slot) {
                match self.parent(slot) {
                    Some(parent) => slot = parent,
                    None => scratch.roots.push((self.id(slot), slot)),
                }
            }
        }
        scratch.climbed.clear();
        scratch.roots.sort_unstable_by_key(|&(id, _)| id);
        for (_, root) in scratch.roots.drain(..) {
            self.carry_descendants(root, Self::arrive);
        }
        // Children that did not move after all must be able to drop out again.
        scratch.others.append(&mut self.active);
    }

    /// Whether further steps would do nothing to an entity until something else does.
    fn is_idle(&self, slot: Slot) -> bool {
        let motion = &self.motion[slot];
        let is_still = motion.position == motion.previous && !self.has(slot, flag::TURNING);
        if self.has(slot, flag::IN_STEP) && !is_still {
            return false;
        }
        match self.acting_kind(slot) {
            _ if self.has(slot, flag::ABSENT) => true,
            _ if self.has(slot, flag::WAITING) => false,
            // It keeps its angular velocity, which does not turn it now.
            _ if self.has(slot, flag::FROZEN) => {
                motion.position == motion.previous && self.turn[slot].orientation == self.turn[slot].previous
            }
            _ if self.has(slot, flag::CHILD) => is_still,
            Some(BodyKind::Character) => false,
            Some(BodyKind::Static) => is_still,
            Some(_) => {
                is_still && motion.velocity == Vec3::ZERO && self.physics.rests_at(self.id(slot), self.pose(slot))
            }
            None => is_still && motion.velocity == Vec3::ZERO,
        }
    }
}
