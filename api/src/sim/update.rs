//! `on_update` and `on_post_update`: the hot path.
//!
//! For the length of each call the entity's position and velocity are plain fields, which native code reads and writes
//! without calling the host.

use std::cell::Cell;
use std::convert::identity;

use glam::Vec3;
use tidelock_sim::{EntityId, Life, Slot, TICK_SECONDS, is_usable};
use tidelock_vfs::Problem;

use super::Sim;
use super::behaviour::Callback;
use super::class::Class;
use super::rules::NO_AI;
use crate::profile::Work;
use crate::vm::Updater;

/// One callback, for the entities of one class.
struct Batch<'a> {
    class: &'a Class,
    is_post: bool,
    slots: &'a [Slot],
    /// The place after that of the entity being updated.
    next: Cell<usize>,
    /// Whose callback is running.
    owner: Cell<usize>,
}

impl Sim {
    /// Copies back the position and velocity of the entity being updated. From then on they go through its metatable.
    #[inline]
    pub(super) fn settle(&self) {
        if let Some(slot) = self.lent.take() {
            self.take_back(slot);
        }
    }

    #[inline(always)]
    fn take_back(&self, slot: Slot) {
        let (position, velocity) = self.tables.reclaim(slot.index(), &self.lent_fields);
        if is_usable(position) && is_usable(velocity) {
            self.world.borrow_mut().set_motion(slot, position, velocity);
        } else {
            // Copied part by part, so that the usual way can keep them in registers.
            self.refuse_motion(slot, [position.map(identity), velocity.map(identity)]);
        }
    }

    #[cold]
    fn refuse_motion(&self, slot: Slot, vectors: [Vec3; 2]) {
        let (classes, vectors) =
            (self.classes(), vectors.map(|vector| Some(vector).filter(|vector| is_usable(*vector))));
        let callback = {
            let mut world = self.world.borrow_mut();
            let (position, velocity) = world.motion(slot);
            world.set_motion(slot, vectors[0].unwrap_or(position), vectors[1].unwrap_or(velocity));
            classes
                .stance_of(&world, slot)
                .and_then(|stance| stance.on_update.as_ref().or(stance.on_post_update.as_ref()))
        };
        let place = callback
            .and_then(|callback| callback.function.proto())
            .map(|proto| (self.code.unit_of(&proto), proto.line()));
        for (field, _) in ["position", "velocity"].into_iter().zip(vectors).filter(|(_, vector)| vector.is_none()) {
            let message = format!(
                "{}: `{field}` must be a finite vector within 1e7 of zero, so its old value stays",
                self.describe_entity(&self.table_at(slot))
            );
            let help = "normalising a zero vector, or dividing by zero, gives NaN";
            let mut problem = Problem::error(message).help(help).in_mod(&self.mods[self.owner()].id);
            if let Some((unit, line)) = place.as_ref().filter(|(unit, _)| unit.origin.is_file()) {
                problem = problem.at(&unit.name, Some(*line));
            }
            self.setup.output.problem(problem);
        }
    }

    /// Goes on with a batch, until its end or an error.
    fn run_batch(&self, batch: &Batch, updater: &Updater) {
        let (&Batch { class, is_post, slots, .. }, tick, guard) = (batch, self.tick.get(), self.vm.guard());
        let plan = |state| {
            let stance = class.stance(state);
            let (callback, ticks) =
                if is_post { (&stance.on_post_update, 1) } else { (&stance.on_update, stance.interval) };
            (state, callback.as_ref(), ticks, ticks as f64 * TICK_SECONDS)
        };
        let mut last = plan(None);
        for index in batch.next.get()..slots.len() {
            batch.next.set(index + 1);
            if let Some(later) = slots.get(index + 12) {
                self.tables.prefetch(later.index(), slots[index + 6].index());
            }
            let (slot, mut world) = (slots[index], self.world.borrow_mut());
            if world.state(slot) != last.0 {
                last = plan(world.state(slot));
            }
            let (_, Some(callback), interval, seconds) = last else { continue };
            if world.life(slot) != Life::Alive || guard.suspensions() > 0 && guard.is_suspended(callback.owner) {
                continue;
            }
            if interval > 1 {
                if tick.saturating_sub(world.updated(slot)) < interval {
                    continue;
                }
                world.set_updated(slot, tick);
            }
            drop(world);
            batch.owner.set(callback.owner);
            if callback.owner == class.owner {
                self.update_entity(updater, callback, slot, seconds);
            } else {
                self.vm.as_owner(callback.owner, move || self.update_entity(updater, callback, slot, seconds));
            }
        }
    }

    #[inline(always)]
    fn update_entity(&self, updater: &Updater, callback: &Callback, slot: Slot, seconds: f64) {
        let (position, velocity) = (self.world.borrow().position(slot), self.world.borrow().velocity(slot));
        self.lent.set(Some(slot));
        updater.call(&callback.function, slot.index(), position, velocity, seconds);
        if self.lent.take().is_some() {
            self.take_back(slot);
        }
    }

    /// Runs `on_update` or `on_post_update` for the online entities of one class that are older than `newest`.
    fn update_class(&self, class: &Class, is_post: bool, newest: EntityId) {
        let mut slots = self.batch.take();
        self.world.borrow().list_online(class.id, newest, &mut slots);
        let callback = if is_post { "on_post_update" } else { "on_update" };
        let batch = Batch { class, is_post, slots: &slots, next: Cell::new(0), owner: Cell::new(class.owner) };
        let run = || {
            let go_on = |updater: &Updater| self.run_batch(&batch, updater);
            while let Err(failure) = self.vm.updating(&self.tables, &self.lent_fields, &go_on) {
                let Some(&slot) = slots.get(batch.next.get().wrapping_sub(1)) else { break };
                self.vm.as_owner(batch.owner.get(), || self.settle());
                let entity = self.describe_entity(&self.table_at(slot));
                self.report(&failure, batch.owner.get(), &format!("in `{callback}` of {entity}"));
            }
        };
        if !slots.is_empty() {
            let work = Work::Entities { class: &class.name, callback, calls: slots.len() };
            self.vm.as_owner(class.owner, || self.measure(class.owner, work, run));
        }
        self.batch.replace(slots);
    }

    /// Whether a mask leaves out a class's updates.
    pub(super) fn is_masked(&self, class: &Class) -> bool {
        class.is_ai && self.is_rule_on(&NO_AI)
    }

    pub(super) fn update_all(&self, is_post: bool) {
        let (newest, classes) = (self.world.borrow().next_id(), self.classes());
        for class in classes.updating[usize::from(is_post)].iter().filter(|class| !self.is_masked(class)) {
            self.update_class(class, is_post, newest);
        }
    }
}
