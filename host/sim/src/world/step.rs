//! Moving everything by one tick.

use std::mem::take;
use std::time::Duration;

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::columns::flag;
use crate::limits::confine;
use crate::physics::{Party, Pose};
use crate::{BodyKind, DT, EntityId, Slot, World, is_usable};

/// Says what to do about a step that would take too long.
pub trait Relief {
    /// How long a step may take, by a count of its work that is the same on every machine.
    fn physics_budget(&self) -> Duration;
    /// Given entities with their shares of a step that is over budget, chooses some to halt: they lose their bodies and
    /// stand still until the world is restored. It is asked again until the step fits, or it chooses none with a body.
    fn choose_halted(&self, world: &World, shares: &[(Slot, u64)]) -> Vec<Slot>;
}

/// Buffers that a step reuses. They hold nothing between steps.
#[derive(Default)]
pub(super) struct Scratch {
    /// The active entities that have bodies and no parent, by id.
    bodies: Vec<(EntityId, Slot, BodyKind)>,
    /// Characters' new velocities, held back so that collisions are measured by the old.
    walkers: Vec<(Slot, Vec3)>,
    awake: Vec<EntityId>,
    moving: Vec<(EntityId, Vec3)>,
    roots: Vec<(EntityId, Slot)>,
    climbed: FxHashSet<Slot>,
    /// The active entities that are off the fast path.
    others: Vec<Slot>,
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
        self.move_plain(&mut scratch);
        self.move_others(&mut scratch);
        self.drive_bodies(&scratch);
        if let Some(relief) = relief {
            while self.lighten(&mut scratch, relief) {}
        }
        self.move_bodies(&mut scratch);
        self.move_children(&mut scratch);
        for slot in scratch.others.drain(..) {
            if self.is_idle(slot) {
                self.flags[slot] &= !flag::ACTIVE;
            } else {
                self.active.push(slot);
            }
        }
        self.scratch = scratch;
    }

    /// The fast path: entities that only have a velocity. The rest leave the active list for `others`.
    fn move_plain(&mut self, scratch: &mut Scratch) {
        let Self { active, flags, motion, grid, .. } = self;
        // `retain` would make a call for each entity.
        let mut kept = 0;
        for place in 0..active.len() {
            let slot = active[place];
            if flags[slot] != flag::ACTIVE {
                scratch.others.push(slot);
                continue;
            }
            let motion = &mut motion[slot];
            let (mut position, settled) = (motion.position, motion.settled);
            // Adding a zero velocity would still turn -0 into 0.
            let moves = motion.velocity != Vec3::ZERO;
            if moves {
                position = confine(position + motion.velocity * DT);
            }
            (motion.position, motion.settled) = (position, position);
            grid.shift(slot, settled, position);
            if moves || position != motion.previous {
                active[kept] = slot;
                kept += 1;
            } else {
                flags[slot] = 0;
            }
        }
        active.truncate(kept);
    }

    /// Moves whatever goes by its own velocity, and lists the bodies.
    fn move_others(&mut self, scratch: &mut Scratch) {
        for &slot in &scratch.others {
            if self.has(slot, flag::ABSENT | flag::CHILD | flag::HALTED) {
                continue;
            }
            let kind = self.acting_kind(slot);
            scratch.bodies.extend(kind.map(|kind| (self.id(slot), slot, kind)));
            if matches!(kind, None | Some(BodyKind::Kinematic | BodyKind::Trigger)) && self.velocity(slot) != Vec3::ZERO
            {
                self.motion[slot].position = confine(self.position(slot) + self.velocity(slot) * DT);
            }
            let spin = self.angular_velocity(slot);
            if !matches!(kind, Some(BodyKind::Static | BodyKind::Dynamic)) && spin != Vec3::ZERO {
                self.orient(slot, (Quat::from_scaled_axis(spin * DT) * self.turn[slot].orientation).normalize());
            }
            self.settle(slot);
        }
        scratch.bodies.sort_unstable_by_key(|&(id, ..)| id);
    }

    /// Tells physics what scripts have done to the bodies.
    fn drive_bodies(&mut self, scratch: &Scratch) {
        for &(id, slot, kind) in &scratch.bodies {
            match kind {
                BodyKind::Dynamic => self.physics.drive(id, self.body_state(slot), self.forces.get(&id).copied()),
                BodyKind::Kinematic => self.physics.glide(id, self.pose(slot)),
                _ => self.physics.place(id, self.pose(slot)),
            }
        }
    }

    /// Halts some bodies if the step is over budget, and returns whether it did.
    fn lighten(&mut self, scratch: &mut Scratch, relief: &dyn Relief) -> bool {
        let moving = scratch.bodies.iter().filter(|&&(id, ..)| self.physics.is_moving(id));
        scratch.moving.extend(moving.map(|&(id, slot, _)| (id, self.velocity(slot))));
        let budget = u64::try_from(relief.physics_budget().as_nanos()).unwrap_or(u64::MAX);
        let Some(shares) = self.physics.overload(&mut scratch.moving, budget) else { return false };
        let shares: Vec<_> = shares.into_iter().map(|(id, share)| (self.slots[&id], share)).collect();
        let mut halted = relief.choose_halted(self, &shares);
        halted.retain(|&slot| self.has(slot, flag::BODY));
        for &slot in &halted {
            self.flags[slot] |= flag::HALTED;
            self.rebuild_body(slot);
        }
        scratch.bodies.retain(|&(_, slot, _)| self.has(slot, flag::BODY));
        !halted.is_empty()
    }

    fn move_bodies(&mut self, scratch: &mut Scratch) {
        // Characters go last, to meet everything else where the scripts left it.
        for &(id, slot, kind) in &scratch.bodies {
            if kind == BodyKind::Character {
                scratch.walkers.push((slot, self.walk(id, slot)));
            }
        }

        let Self { physics, families, slots, motion, flags, .. } = self;
        physics.step(&|a, b| families.related(slots, a, b));
        physics.report(|id| match slots.get(&id) {
            Some(&slot) if flags[slot] & flag::ABSENT == 0 => Party::Alive { velocity: motion[slot].velocity },
            Some(&slot) if flags[slot] & flag::DESTROYED == 0 => Party::Dormant,
            _ => Party::Gone,
        });
        for (slot, velocity) in scratch.walkers.drain(..) {
            self.motion[slot].velocity = velocity;
        }
        while let Some((id, _)) = self.forces.pop_first() {
            self.physics.release(id);
        }

        // Bodies that fell asleep during the step are only in our list, and those that it woke only in that of physics.
        scratch.awake.extend(self.physics.awake());
        for id in scratch.awake.drain(..) {
            if let Some(slot) = self.slot(id).filter(|&slot| !self.has(slot, flag::ACTIVE)) {
                self.flags[slot] |= flag::ACTIVE;
                scratch.others.push(slot);
                scratch.bodies.push((id, slot, BodyKind::Dynamic));
            }
        }
        scratch.bodies.sort_unstable_by_key(|&(id, ..)| id);
        for (id, slot, _) in scratch.bodies.drain(..).filter(|&(.., kind)| kind == BodyKind::Dynamic) {
            self.read_back(id, slot);
        }
    }

    /// Moves a character, and returns its new velocity.
    fn walk(&mut self, id: EntityId, slot: Slot) -> Vec3 {
        let (position, mut velocity) = self.motion(slot);
        let (manual, gravity_scale) = self.body(slot).map_or((true, 0.0), |body| (body.manual, body.gravity_scale));
        let Self { physics, families, slots, .. } = self;
        let is_kin = |other| families.related(slots, id, other);
        let mut end = position;
        if !manual {
            let push = self.forces.get(&id).map_or(Vec3::ZERO, |&force| physics.response(id, force, Vec3::ZERO).0);
            velocity = confine(velocity + (physics.gravity() * gravity_scale + push) * DT);
            end = physics.walk(id, position, &mut velocity, &is_kin);
            physics.place(id, Pose::from_translation(end));
        }
        let grounded = physics.touch_down(id, velocity, &is_kin) && (manual || velocity.y <= 0.0);
        if grounded && !manual {
            velocity.y = 0.0;
        }
        self.parts[slot].grounded = grounded;
        self.motion[slot].position = end;
        self.settle(slot);
        velocity
    }

    fn read_back(&mut self, id: EntityId, slot: Slot) {
        let state = self.physics.state(id).filter(|state| state.pose.rotation.is_normalized());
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
        let listed = self.active.len();
        for (_, root) in scratch.roots.drain(..) {
            self.carry_descendants(root, Self::arrive);
        }
        // Children that did not move after all must be able to drop out again.
        scratch.others.extend(self.active.drain(listed..));
    }

    /// Whether further steps would do nothing to an entity until something else does.
    fn is_idle(&self, slot: Slot) -> bool {
        let motion = &self.motion[slot];
        let is_still = motion.position == motion.previous && !self.has(slot, flag::TURNING);
        match self.acting_kind(slot) {
            _ if self.has(slot, flag::ABSENT) => true,
            _ if self.has(slot, flag::CHILD | flag::HALTED) => is_still,
            Some(BodyKind::Character) => false,
            Some(BodyKind::Static) => is_still,
            Some(_) => {
                is_still && motion.velocity == Vec3::ZERO && self.physics.rests_at(self.id(slot), self.pose(slot))
            }
            None => is_still && motion.velocity == Vec3::ZERO,
        }
    }
}
