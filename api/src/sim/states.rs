//! Changing an entity's state.

use tidelock_sim::{Life, StateId};

use super::Sim;
use super::entity::Entity;
use crate::declare::Result;
use crate::vm::{Deferred, Value};

/// How many changes one change may set off.
const MOST_CHANGES: usize = 100;

impl Sim {
    /// Changes state now, or after the change in progress.
    pub(super) fn goto_state(&self, entity: &Entity, state: StateId) -> Result {
        if let Some(queue) = self.transitions.borrow_mut().get_mut(&entity.id) {
            if queue.len() <= MOST_CHANGES {
                queue.push_back(state);
            }
            return Ok(());
        }
        self.transition(entity, || Some(state))
    }

    /// Runs `first`, and goes to the state that it returns, unless it asked for others. Then goes to each state asked
    /// for on the way.
    pub(super) fn transition(&self, entity: &Entity, first: impl FnOnce() -> Option<StateId>) -> Result {
        self.transitions.borrow_mut().entry(entity.id).or_default();
        let _done = Deferred(|| _ = self.transitions.borrow_mut().remove(&entity.id));
        let queued = || self.transitions.borrow_mut().get_mut(&entity.id)?.pop_front();
        let wanted = first();
        let mut next = queued().or(wanted);
        for _ in 0..MOST_CHANGES {
            let Some(state) = next else { return Ok(()) };
            self.change_state(entity, state);
            next = queued();
        }
        Err(format!(
            "the states of {} set each other off more than {MOST_CHANGES} times in a row\nhelp: wait between them, in `run` or with `self:after`",
            self.describe_entity(&entity.table)
        ))
    }

    /// Ends the task of an entity's state.
    pub(super) fn end_state_task(&self, entity: &Entity) {
        let tasks = self.pending.attached_to(entity.id).into_iter();
        tasks
            .filter(|task| self.pending.is(&task.record, &self.pending.keys.scope, "state"))
            .for_each(|task| self.pending.cancel(&task.record));
    }

    fn change_state(&self, entity: &Entity, new: StateId) {
        let (slot, classes) = (entity.slot, self.classes());
        let is_alive = || self.world.borrow().life(slot) == Life::Alive;
        let (old, class) = {
            let world = self.world.borrow();
            (world.state(slot), classes.get(world.class(slot)))
        };
        let Some(class) = class.filter(|_| is_alive() && old != Some(new)) else { return };
        let announce = |event: &str, state: StateId| {
            if self.pending.is_heard(event) && is_alive() {
                let name = self.vm.string(&**self.world.borrow().state_name(state));
                self.emit(event, &[entity.table.clone().into(), name]);
            }
        };
        if let Some(old) = old {
            self.end_state_task(entity);
            self.call_entity(entity, "on_exit", &[]);
            announce("state_left", old);
        }
        if is_alive() {
            let mut world = self.world_mut();
            world.set_state(slot, Some(new));
            if class.stance(old).interval != class.stance(Some(new)).interval {
                world.set_updated(slot, self.tick.get());
            }
        }
        self.call_entity(entity, "on_enter", &[]);
        announce("state_entered", new);
        if let Some(run) = class.stance(Some(new)).run.as_ref().filter(|_| is_alive()) {
            self.spawn_task(run.owner, run.function.clone(), &[Value::from(entity.table.clone())], |record, keys| {
                record.set(&keys.entity, entity.id.0 as f64);
                record.set(&keys.scope, self.vm.string("state"));
            });
        }
    }
}
