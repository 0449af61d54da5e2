//! The scripts' part of a tick.

use glam::Vec3;
use tidelock_sim::{EntityId, Input, Life, PhysicsEvent, Relief, Scripts, Slot, TICK_SECONDS, is_usable};
use tidelock_vfs::Problem;

use super::Sim;
use super::class::Class;
use crate::declare::Record;
use crate::profile::Work;
use crate::realm::hidden;
use crate::vm::{Deferred, Table, Value};

/// What `on_collision` is told.
pub static CONTACT: Record = Record {
    name: "Contact",
    doc: "Where two bodies met.",
    keys: &[
        ("point", "vector", "Where."),
        ("normal", "vector", "From the other body toward this one."),
        ("impulse", "number", "How hard, in newton seconds."),
    ],
};

impl Sim {
    /// Copies back the position and velocity of the entity being updated. From then on they go through its metatable.
    #[inline]
    pub(super) fn settle(&self) {
        if let Some(slot) = self.lent.take() {
            self.take_back(slot, &self.table_at(slot));
        }
    }

    #[inline]
    fn take_back(&self, slot: Slot, table: &Table) {
        match table.reclaim(&self.order.lent) {
            [Some(position), Some(velocity)] if is_usable(position) & is_usable(velocity) => {
                self.world.borrow_mut().set_motion(slot, position, velocity);
            }
            vectors => self.refuse_motion(slot, table, vectors),
        }
    }

    #[cold]
    fn refuse_motion(&self, slot: Slot, table: &Table, vectors: [Option<Vec3>; 2]) {
        let (classes, vectors) = (self.classes(), vectors.map(|vector| vector.filter(|vector| is_usable(*vector))));
        let callback = {
            let mut world = self.world.borrow_mut();
            let (position, velocity) = world.motion(slot);
            world.set_motion(slot, vectors[0].unwrap_or(position), vectors[1].unwrap_or(velocity));
            classes.get(world.class(slot)).and_then(|class| class.stance(world.state(slot)).on_update.as_ref())
        };
        let place = callback
            .and_then(|callback| callback.function.proto())
            .map(|proto| (self.code.unit_of(&proto), proto.line()));
        for (field, _) in ["position", "velocity"].into_iter().zip(vectors).filter(|(_, vector)| vector.is_none()) {
            let message = format!(
                "{}: `{field}` must be a finite vector within 1e7 of zero, so its old value stays",
                self.describe_entity(table)
            );
            let help = "normalising a zero vector, or dividing by zero, gives NaN";
            let mut problem = Problem::error(message).help(help).in_mod(&self.mods[self.owner()].id);
            if let Some((unit, line)) = place.as_ref().filter(|(unit, _)| unit.origin.is_file()) {
                problem = problem.at(&unit.name, Some(*line));
            }
            self.setup.output.problem(problem);
        }
    }

    /// Runs `on_update` or `on_post_update` for the entities of one class that are older than `newest`.
    ///
    /// For the length of each call the entity's position and velocity are plain fields, which native code reads and
    /// writes without calling the host.
    fn update_class(&self, class: &Class, is_post: bool, newest: EntityId) {
        let (mut batch, tick, guard) = (self.batch.take(), self.tick.get(), self.vm.guard());
        batch.clear();
        batch.extend(self.world.borrow().of_class(class.id).take_while(|(id, _)| *id < newest).map(|(_, slot)| slot));
        let run = || {
            for (index, &slot) in batch.iter().enumerate() {
                for (ahead, entries) in [(8, false), (4, true)] {
                    if let Some(later) = batch.get(index + ahead)
                        && let Some(table) = &self.tables.borrow()[later.index()]
                    {
                        table.prefetch(entries);
                    }
                }
                let mut world = self.world.borrow_mut();
                let stance = class.stance(world.state(slot));
                let Some(callback) = (if is_post { &stance.on_post_update } else { &stance.on_update }) else {
                    continue;
                };
                let interval = if is_post { 1 } else { stance.interval };
                if world.life(slot) != Life::Alive
                    || guard.is_suspended(callback.owner)
                    || interval > 1 && tick.saturating_sub(world.updated(slot)) < interval
                {
                    continue;
                }
                if interval > 1 {
                    world.set_updated(slot, tick);
                }
                let (motion, table) = (world.motion(slot), self.table_at(slot));
                drop(world);
                let call = || {
                    table.lend(&self.order.lent, motion.into());
                    self.lent.set(Some(slot));
                    let result = self.vm.update(&callback.function, &table, interval as f64 * TICK_SECONDS);
                    if self.lent.take().is_some() {
                        self.take_back(slot, &table);
                    }
                    result
                };
                if let Err(failure) =
                    if callback.owner == class.owner { call() } else { self.vm.as_owner(callback.owner, call) }
                {
                    let name = if is_post { "on_post_update" } else { "on_update" };
                    self.report(&failure, callback.owner, &format!("in `{name}` of {}", self.describe_entity(&table)));
                }
            }
        };
        if !batch.is_empty() {
            let callback = if is_post { "on_post_update" } else { "on_update" };
            let work = Work::Entities { class: &class.name, callback, calls: batch.len() };
            self.vm.as_owner(class.owner, || self.measure(class.owner, work, run));
        }
        self.batch.replace(batch);
    }

    fn update_all(&self, is_post: bool) {
        let newest = self.world.borrow().next_id();
        self.classes().updating[usize::from(is_post)]
            .iter()
            .for_each(|class| self.update_class(class, is_post, newest));
    }

    /// Tells each of two entities of the other, even if the first then destroys itself, as a bullet does. `extra`
    /// gives any further argument, for the first or the second.
    fn tell_both(&self, name: &str, pair: [(EntityId, Table); 2], extra: impl Fn(bool) -> Option<Value>) {
        for (is_first, (own, _), (other, table)) in [(true, &pair[0], &pair[1]), (false, &pair[1], &pair[0])] {
            let Some(entity) = self.living(*own) else { continue };
            let (classes, world) = (self.classes(), self.world.borrow());
            let listens = classes
                .get(world.class(entity.slot))
                .is_some_and(|class| class.stance(world.state(entity.slot)).behaviour.callback(name).is_some());
            drop(world);
            if listens {
                // One that has been destroyed can still be asked what it was.
                let is_gone = self.living(*other).is_none() && self.dying.borrow_mut().insert(*other);
                let _done = Deferred(|| _ = is_gone && self.dying.borrow_mut().remove(other));
                let arguments: Vec<_> = [table.clone().into()].into_iter().chain(extra(is_first)).collect();
                self.call_entity(&entity, name, &arguments);
            }
        }
    }

    /// Tells a trigger and its visitor of an arrival or a departure. The trigger holds the visitor's table meanwhile,
    /// so that one destroyed inside leaves as the same object.
    fn cross_trigger(&self, trigger: EntityId, other: EntityId, enters: bool) {
        let (table, key) = (self.table_of(trigger), Value::Number(other.0 as f64));
        let visitors = table.get(&hidden::VISITORS).into_table().unwrap_or_else(|| self.vm.table());
        let visitor = if enters {
            self.living(trigger).and(self.living(other)).map(|visitor| visitor.table)
        } else {
            visitors.get(&key).into_table()
        };
        // One that was destroyed before its arrival could be told does not depart either.
        let Some(visitor) = visitor else { return };
        visitors.set(&key, enters.then(|| visitor.clone()));
        table.set(&hidden::VISITORS, visitors);
        let name = if enters { "on_trigger_enter" } else { "on_trigger_leave" };
        self.tell_both(name, [(trigger, table), (other, visitor)], |_| None);
    }
}

impl Scripts for Sim {
    fn phase(&self, name: Option<&'static str>) {
        self.realm.phase(name);
    }

    fn relief(&self) -> Option<&dyn Relief> {
        Some(self)
    }

    fn input(&self, input: &Input) {
        self.tick.set(self.world.borrow().tick());
        match input {
            Input::Join { player, name } => self.join(*player, name),
            Input::Leave { player } => self.leave(*player),
            Input::Action { player, name, value } => self.drive(*player, name, *value),
            Input::Message { player, name, args } => self.receive(*player, name, args),
            Input::Command { name, args } => self.run_command(name, args),
            Input::Variable { name, value } => self.set_variable(name, value),
            Input::Lua { code } => self.run_typed(code),
        }
    }

    fn run_due(&self) {
        self.tick.set(self.world.borrow().tick());
        self.run_jobs_and_timers();
    }

    fn update_mode(&self) {
        self.call_mode("on_update", &[TICK_SECONDS.into()]);
    }

    fn emit_tick(&self) {
        self.emit("tick", &[TICK_SECONDS.into()]);
    }

    fn update_entities(&self) {
        self.update_all(false);
    }

    fn physics_event(&self, event: &PhysicsEvent) {
        let are_alive = |pair: [EntityId; 2]| pair.into_iter().all(|id| self.living(id).is_some());
        match *event {
            PhysicsEvent::Collision { a, b, point, normal, impulse } if are_alive([a, b]) => {
                self.tell_both("on_collision", [a, b].map(|id| (id, self.table_of(id))), |is_first| {
                    let normal = if is_first { normal } else { -normal };
                    Some(
                        self.vm
                            .record([
                                ("point", point.into()),
                                ("normal", normal.into()),
                                ("impulse", f64::from(impulse).into()),
                            ])
                            .into(),
                    )
                })
            }
            PhysicsEvent::TriggerEnter { trigger, other } => self.cross_trigger(trigger, other, true),
            PhysicsEvent::TriggerLeave { trigger, other } => self.cross_trigger(trigger, other, false),
            _ => {}
        }
    }

    fn post_update(&self) {
        self.update_all(true);
        self.call_mode("on_post_update", &[TICK_SECONDS.into()]);
    }

    fn switch(&self) {
        self.stream_sectors();
    }

    fn forget(&self) {
        self.forget_presses();
        self.forget_destroyed();
    }
}
