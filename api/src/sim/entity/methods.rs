//! An entity's methods for states, events, timers, family, links and parts.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{BodyDef, Model, Refused, Slot, World};

use super::fields::get_state;
use super::{AnyEntity, Entity, Vector};
use crate::declare::{Rest, Result, Seconds, namespace};
use crate::realm::pending::Handle;
use crate::sim::Sim;
use crate::sim::animation::{Hold, Name};
use crate::sim::burden::Part;
use crate::sim::task::Wait;
use crate::vm::{Function, Value};

impl Sim {
    /// Changes a column, with an error that names the entity.
    fn write(
        &self,
        entity: &Entity,
        change: impl FnOnce(&mut World, Slot) -> std::result::Result<(), Refused>,
    ) -> Result {
        let result = change(&mut self.world_mut(), entity.slot);
        result.map_err(|why| self.blame(entity, why))
    }

    /// Runs what may change state. If that ends the state whose `run` called it, the call does not return.
    fn unless_state_ends(&self, work: impl FnOnce() -> Result<Vec<Value>>) -> Result<Wait> {
        let task = self.current_task().filter(|task| {
            self.pending.is(&task.record, &self.pending.keys.scope, "state") && !self.pending.is_over(&task.record)
        });
        self.check_nesting()?;
        let results = work()?;
        Ok(if task.is_some_and(|task| self.pending.is_over(&task.record)) {
            Wait::Suspend
        } else {
            Wait::Return(results)
        })
    }
}

namespace!(
    /// The methods of an entity that has been destroyed raise an error.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Returns whether its class is, extends or includes the one named.
    fn is_a(sim: &Sim, this: AnyEntity, name: String) -> Result<bool> {
        let (classes, name) = (sim.classes(), sim.full_name(&name));
        let class = match this.read(sim, World::class) {
            Some(class) => classes.get(class),
            None if sim.dying.borrow().contains(&this.id) => classes.by_name.get(&*sim.class_name_of(&this.table)),
            None => return Err(sim.explain_absence(&this.table)),
        };
        Ok(class.is_some_and(|class| class.kinds.iter().any(|kind| **kind == name)))
    }

    /// Returns whether its `tags`, an own field or a constant of its class, are or list that word.
    fn has_tag(sim: &Sim, this: Entity, tag: String) -> bool {
        sim.has_tag(this.slot, &sim.vm.string(tag))
    }

    /// Runs `on_exit`, `state_left`, `on_enter` and `state_entered`, then starts the new state's `run`. To the current
    /// state it does nothing; inside another change it queues; from the state's own `run` it does not return.
    fn goto_state(sim: &Sim, this: Entity, state: String) -> Result<Wait> {
        let (class, current) = {
            let world = sim.world.borrow();
            (world.class(this.slot), world.state(this.slot))
        };
        let state = sim.classes().get(class).ok_or("its class is gone")?.state_named(&state)?;
        sim.unless_state_ends(|| {
            if current != Some(state) {
                sim.end_state_task(&this);
            }
            sim.goto_state(&this, state).map(|()| Vec::new())
        })
    }

    /// Returns whether that is its state.
    fn is_in_state(sim: &Sim, this: AnyEntity, state: String) -> Result<bool> {
        this.slot.ok_or_else(|| sim.explain_absence(&this.table))?;
        Ok(get_state(sim, this) == Some(state))
    }

    /// Calls its `on_EVENT`, if it has one in its present state, and returns the results.
    fn send(sim: &Sim, this: Entity, event: String, arguments: Rest) -> Result<Wait> {
        sim.unless_state_ends(|| {
            let results = sim.call_entity(&this, &format!("on_{event}"), &arguments.0);
            if results.is_none() {
                sim.warn_of_misspelt_event(&event);
            }
            Ok(results.unwrap_or_default())
        })
    }

    /// Sends each event target that its level gave it for `event` its own event, with this entity and then the
    /// arguments.
    fn broadcast(sim: &Sim, this: Entity, event: String, arguments: Rest) -> Result<Wait> {
        sim.unless_state_ends(|| {
            sim.broadcast(&this, &event, &arguments.0);
            Ok(Vec::new())
        })
    }

    /// Like `timer.after`, but the timer ends with the entity.
    fn after(sim: &Sim, this: Entity, seconds: Seconds, callback: Function, arguments: Rest) -> Handle {
        sim.start_timer(seconds, false, Some(this.id), callback, &arguments.0)
    }

    /// Like `timer.every`, but the timer ends with the entity.
    fn every(sim: &Sim, this: Entity, seconds: Seconds, callback: Function, arguments: Rest) -> Handle {
        sim.start_timer(seconds, true, Some(this.id), callback, &arguments.0)
    }

    /// Like `task.spawn`, but the task ends with the entity.
    fn spawn_task(sim: &Sim, this: Entity, callback: Function, arguments: Rest) -> Result<Handle> {
        sim.check_nesting()?;
        let task = sim.spawn_task(sim.starter(), callback, &arguments.0, |record, keys| {
            record.set(&keys.entity, this.id.0 as f64)
        });
        Ok(Handle(task.record))
    }

    /// Moves it, with its children, so that queries and the picture see the move at once.
    fn teleport(sim: &Sim, this: Entity, position: Vector) -> Result {
        sim.settle();
        sim.write_vector(&this, "position", position, World::teleport)
    }

    /// Makes it follow a parent, from where it is now; with `nil`, frees it. Destroying the parent frees it too. With
    /// a `bone` of the parent's model, it jumps there and follows that.
    fn attach(sim: &Sim, this: Entity, parent: Option<Entity>, bone: Option<Name>, options: Option<Hold>) -> Result {
        match (parent, bone) {
            (Some(parent), Some(bone)) => sim.attach_to_bone(&this, &parent, bone, options),
            _ if options.is_some() => Err("`attach` takes options only with a parent and a bone".into()),
            (parent, _) => sim.write(&this, |world, slot| world.attach(slot, parent.map(|parent| parent.slot))),
        }
    }

    /// Returns what is attached to it, by id.
    fn children(sim: &Sim, this: Entity) -> Vec<Entity> {
        sim.world.borrow().children(this.slot).filter_map(|(id, _)| sim.living(id)).collect()
    }

    /// Points a named link to another entity; with `nil`, removes the link.
    fn link(sim: &Sim, this: Entity, name: String, target: Option<Entity>) {
        sim.world.borrow_mut().link(this.slot, &name, target.map(|target| target.id));
        sim.charge_change(this.slot, Part::Link(name));
    }

    /// Returns the living entity that a link points to, or `nil`.
    fn linked(sim: &Sim, this: Entity, name: String) -> Option<Entity> {
        sim.living(sim.world.borrow().linked(this.slot, &name)?)
    }

    /// Returns the living entities whose link of that name points to it, by id. It looks at every entity.
    fn linked_from(sim: &Sim, this: Entity, name: String) -> Vec<Entity> {
        let world = sim.world.borrow();
        let sources = world.all().filter(|(_, slot)| world.linked(*slot, &name) == Some(this.id));
        sources.map(|(id, slot)| sim.entity_at(id, slot)).collect()
    }

    /// Changes a body's velocity at once, by newton seconds. At a `point` off its centre, that also spins it.
    fn apply_impulse(sim: &Sim, this: Entity, impulse: Vector, point: Option<Vec3>) -> Result {
        sim.settle();
        sim.write_vector(&this, "impulse", impulse, |world, slot, impulse| world.apply_impulse(slot, impulse, point))
    }

    /// Pushes a body, in newtons, during the next physics step.
    fn apply_force(sim: &Sim, this: Entity, force: Vector) -> Result {
        sim.write_vector(&this, "force", force, World::apply_force)
    }

    /// Gives it a body of its own, or none, in place of its class's.
    fn set_body(sim: &Sim, this: Entity, body: Option<BodyDef>) -> Result {
        sim.write(&this, |world, slot| world.set_body(slot, body.map(Arc::new)))?;
        sim.charge_change(this.slot, Part::Body);
        Ok(())
    }

    /// Gives it a model of its own, or none, in place of its class's.
    fn set_model(sim: &Sim, this: Entity, model: Option<Model>) -> Result {
        let model = model.map(|model| Arc::new(sim.rooted(model)));
        sim.write(&this, |world, slot| world.set_model(slot, model))?;
        sim.charge_change(this.slot, Part::Model);
        Ok(())
    }

    /// Runs `on_destroy`, ends its timers and tasks, and emits `entity_destroyed`.
    fn destroy(sim: &Sim, this: Entity) -> Result {
        sim.check_nesting()?;
        sim.destroy(&this);
        Ok(())
    }
);
