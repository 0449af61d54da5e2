//! An entity's fields and methods.
//!
//! An entity is a table that holds its own fields and, under a hidden key, its id. The rest is in the world's columns
//! and in its class, behind one metatable that all entities share.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{BodyDef, EntityId, Life, Model, Refused, Slot, World};
use tidelock_vfs::Problem;

use super::Sim;
use super::animation::{Hold, Name};
use super::burden::Part;
use super::life::part_named;
use super::timer::Wait;
use crate::declare::{Fields, FromLua, Rest, Result, Seconds, ToLua, Typed, bind, describe, namespace};
use crate::realm::hidden;
use crate::realm::pending::Handle;
use crate::realm::plain::entity_id;
use crate::vm::{Function, Table, Value, Vm};

/// The fields that no script can set.
pub const READ_ONLY: [&str; 8] = ["id", "class", "alive", "dormant", "online", "state", "parent", "forward"];

/// A living entity.
#[derive(Clone)]
pub struct Entity {
    pub table: Table,
    pub id: EntityId,
    pub slot: Slot,
}

/// An entity that may be destroyed or dormant.
pub struct AnyEntity {
    pub table: Table,
    pub id: EntityId,
    /// `None` once it has been destroyed and its last callbacks are over.
    slot: Option<Slot>,
}

impl Typed for AnyEntity {
    fn lua_type() -> String {
        "Entity".into()
    }
}

impl Typed for Entity {
    fn lua_type() -> String {
        AnyEntity::lua_type()
    }
}

impl FromLua<Sim> for AnyEntity {
    #[inline]
    fn from_lua(sim: &Sim, value: Value) -> Result<Self> {
        let Some(id) = value.as_table().and_then(entity_id) else {
            return Err(format!(
                "expected an entity, got {}\nhelp: methods are called with a colon, as in self:destroy()",
                describe(&value)
            ));
        };
        let world = sim.world.borrow();
        let slot =
            world.slot(id).filter(|slot| world.life(*slot) != Life::Destroyed || sim.dying.borrow().contains(&id));
        Ok(Self { table: value.into_table().expect("it has an id"), id, slot })
    }
}

impl FromLua<Sim> for Entity {
    #[inline]
    fn from_lua(sim: &Sim, value: Value) -> Result<Self> {
        let AnyEntity { table, id, slot } = AnyEntity::from_lua(sim, value)?;
        match slot.filter(|slot| sim.world.borrow().life(*slot) == Life::Alive) {
            Some(slot) if !sim.is_loading() => Ok(Self { table, id, slot }),
            Some(_) => Err(sim.in_play("an entity").err().unwrap_or_default()),
            None => Err(sim.explain_absence(&table)),
        }
    }
}

impl ToLua for Entity {
    fn to_lua(self, _: &Vm) -> Value {
        self.table.into()
    }
}

impl ToLua for AnyEntity {
    fn to_lua(self, _: &Vm) -> Value {
        self.table.into()
    }
}

impl AnyEntity {
    /// Reads a column. The entity being updated has its position and velocity as plain fields, so never gets here for them.
    #[inline]
    fn read<T>(&self, sim: &Sim, column: impl FnOnce(&World, Slot) -> T) -> Option<T> {
        self.slot.map(|slot| column(&sim.world.borrow(), slot))
    }
}

impl Sim {
    fn class_name_of(&self, table: &Table) -> String {
        let world = self.world.borrow();
        let class =
            entity_id(table).and_then(|id| world.slot(id)).map(|slot| world.class_name(world.class(slot)).to_string());
        class.or_else(|| table.get(&hidden::CLASS).to_text()).unwrap_or_default()
    }

    /// Names an entity for the modder.
    pub(super) fn describe_entity(&self, table: &Table) -> String {
        format!("entity {} ({})", entity_id(table).map_or(0, |id| id.0), self.class_name_of(table))
    }

    fn explain_absence(&self, table: &Table) -> String {
        let world = self.world.borrow();
        let is_dormant =
            entity_id(table).and_then(|id| world.slot(id)).is_some_and(|slot| world.life(slot) == Life::Dormant);
        let why = if is_dormant { "is dormant, because its mod or class is missing" } else { "has been destroyed" };
        format!("{} {why}\nhelp: check its `alive` first", self.describe_entity(table))
    }

    /// Changes a column, with an error that names the entity.
    fn write(
        &self,
        entity: &Entity,
        change: impl FnOnce(&mut World, Slot) -> std::result::Result<(), Refused>,
    ) -> Result {
        let result = change(&mut self.world_mut(), entity.slot);
        result.map_err(|why| format!("{}: {why}", self.describe_entity(&entity.table)))
    }

    /// Sets a vector, which is checked here so that the error can name the entity.
    fn write_vector(
        &self,
        entity: &Entity,
        field: &str,
        value: Vector,
        set: impl FnOnce(&mut World, Slot, Vec3) -> std::result::Result<(), Refused>,
    ) -> Result {
        // A parent and its child must learn of each other's moves in the order in which they were made.
        if self.lent.get() != Some(entity.slot) {
            self.settle();
        }
        let why = match value.0 {
            Value::Vector(vector) => match set(&mut self.world.borrow_mut(), entity.slot, vector) {
                Ok(()) => return Ok(()),
                Err(why) => why.to_string(),
            },
            other => format!("`{field}` must be a vector, but is {}", describe(&other)),
        };
        Err(format!("{}: {why}", self.describe_entity(&entity.table)))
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

crate::declare::alias!(Vector(Value) = "vector");

namespace!(
    /// A thing in the world. Beside these it has its own fields, and its class's methods.
    pub static FIELDS: Namespace<Sim> = Fields("Entity");

    /// Its number, which no other entity of this game ever has.
    fn get_id(_: &Sim, this: AnyEntity) -> i64 {
        this.id.0 as i64
    }

    /// The full name of its class.
    fn get_class(sim: &Sim, this: AnyEntity) -> String {
        sim.class_name_of(&this.table)
    }

    /// False from the moment that it is destroyed, and while it is dormant.
    fn get_alive(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::life) == Some(Life::Alive)
    }

    /// Whether its mod or its class is missing.
    fn get_dormant(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::life) == Some(Life::Dormant)
    }

    /// Whether it is alive and has its body, its model and its `on_update`, as it does near an observer.
    fn get_online(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, |world, slot| world.is_online(slot) && world.life(slot) == Life::Alive) == Some(true)
    }

    /// With `false`, it is offline once there is an observer. Assigning `nil` leaves this to its class again.
    fn get_can_switch_online(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::can_switch).is_some_and(|[_, can]| can)
    }

    fn set_can_switch_online(sim: &Sim, this: Entity, assigned: Option<bool>) {
        sim.world.borrow_mut().set_can_switch(this.slot, true, assigned);
    }

    /// With `false`, it is online wherever it is. Assigning `nil` leaves this to its class again.
    fn get_can_switch_offline(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::can_switch).is_some_and(|[can, _]| can)
    }

    fn set_can_switch_offline(sim: &Sim, this: Entity, assigned: Option<bool>) {
        sim.world.borrow_mut().set_can_switch(this.slot, false, assigned);
    }

    /// Whether its body is held still until its sector has loaded. An own field of this name hides it.
    fn get_awaits_ground(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::awaits_ground) == Some(true)
    }

    /// The name of its state.
    fn get_state(sim: &Sim, this: AnyEntity) -> Option<String> {
        this.read(sim, |world, slot| world.state(slot).map(|state| world.state_name(state).to_string()))?
    }

    /// What it is attached to.
    fn get_parent(sim: &Sim, this: AnyEntity) -> Option<Entity> {
        this.read(sim, |world, slot| world.parent(slot).map(|parent| sim.entity_at(world.id(parent), parent)))?
    }

    /// The way that it faces; -Z with no rotation.
    fn get_forward(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::forward).unwrap_or(Vec3::NEG_Z)
    }

    /// Whether a character stood on something in the last physics step. An own field of this name hides it.
    fn get_grounded(sim: &Sim, this: AnyEntity) -> bool {
        this.read(sim, World::grounded) == Some(true)
    }

    /// Its name, for `world.find`.
    fn get_name(sim: &Sim, this: AnyEntity) -> Option<String> {
        this.read(sim, |world, slot| world.name(slot).map(|name| name.to_string()))?
    }

    fn set_name(sim: &Sim, this: Entity, assigned: Option<String>) {
        sim.world.borrow_mut().set_name(this.slot, assigned.map(Into::into));
        sim.charge_change(this.slot, Part::Name);
    }

    /// Where its centre is, or last was. Scripts see a new one at once, and queries from the next physics step.
    fn get_position(sim: &Sim, this: AnyEntity) -> Vec3 {
        let last =
            || if let Value::Vector(position) = this.table.get(&hidden::POSITION) { position } else { Vec3::ZERO };
        this.read(sim, World::position).unwrap_or_else(last)
    }

    fn set_position(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "position", assigned, World::set_position)
    }

    /// Metres a second. An entity with no body moves by it too, while it is online.
    fn get_velocity(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::velocity).unwrap_or_default()
    }

    fn set_velocity(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "velocity", assigned, World::set_velocity)
    }

    /// Pitch, yaw and roll, in radians. Positive pitch looks up, and positive yaw left.
    fn get_rotation(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::rotation).unwrap_or_default()
    }

    fn set_rotation(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "rotation", assigned, World::set_rotation)
    }

    /// Radians a second about each axis.
    fn get_angular_velocity(sim: &Sim, this: AnyEntity) -> Vec3 {
        this.read(sim, World::angular_velocity).unwrap_or_default()
    }

    fn set_angular_velocity(sim: &Sim, this: Entity, assigned: Vector) -> Result {
        sim.write_vector(&this, "angular_velocity", assigned, World::set_angular_velocity)
    }
);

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
        sim.unless_state_ends(|| Ok(sim.call_entity(&this, &format!("on_{event}"), &arguments.0)))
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

pub(super) fn install(sim: &Rc<Sim>) {
    let methods = sim.methods_of("Entity");
    let refuse = bind(sim, "method", |sim, call| {
        Err(call.argument(0).as_table().map_or("this entity is not alive".into(), |table| sim.explain_absence(table)))
    });
    sim.hosts.borrow_mut().add_all("<Entity>", &methods);
    sim.hosts.borrow_mut().add("<absent method>", refuse.clone().into());

    let fields = Fields::new(sim, &FIELDS);
    let index = bind(sim, "__index", move |sim, call| {
        let key = call.argument(1);
        if let Some(getter) = fields.getter(&key) {
            return getter(sim, call);
        }
        let (entity, classes) = (AnyEntity::from_lua(sim, call.argument(0))?, sim.classes.borrow());
        let place = entity.read(sim, |world, slot| Some(classes.get(world.class(slot))?.stance(world.state(slot))));
        let member = match place {
            Some(stance) => stance.map_or(Value::Nil, |stance| stance.behaviour.members.get(&key)),
            None => match classes
                .by_name
                .get(sim.class_name_of(&entity.table).as_str())
                .map(|class| class.stance(None).behaviour.members.get(&key))
            {
                Some(Value::Function(_)) => refuse.clone().into(),
                constant => constant.into(),
            },
        };
        call.give(if member.is_nil() { methods.get(&key) } else { member });
        Ok(())
    });

    let fields = Fields::new(sim, &FIELDS);
    let new_index = bind(sim, "__newindex", move |sim, call| {
        let key = call.argument(1);
        if let Some(setter) = fields.setter(&key) {
            call.skip(1);
            return setter(sim, call);
        }
        let table = AnyEntity::from_lua(sim, call.argument(0))?.table;
        match key.as_str().and_then(|key| READ_ONLY.into_iter().find(|name| name.as_bytes() == key.bytes())) {
            Some("state") => Err("`state` is read-only\nhelp: call :goto_state(name)".into()),
            Some("parent") => Err("`parent` is read-only\nhelp: call :attach(parent)".into()),
            Some(name) => Err(format!("`{name}` is a read-only field of every entity")),
            None if key.is_nil() => Err("table index is nil".into()),
            None => {
                if let Some(part) = part_named(&key, &call.argument(2)) {
                    let problem = Problem::warning(format!("this makes a plain field, and leaves the {part} as it is"));
                    sim.setup.output.problem(sim.here(problem.help(format!("call :set_{part}(...)"))));
                }
                table.set(&key, call.argument(2));
                Ok(())
            }
        }
    });

    let to_string = bind(sim, "__tostring", |sim, call| {
        let table = AnyEntity::from_lua(sim, call.argument(0))?.table;
        call.give(sim.vm.string(sim.describe_entity(&table)));
        Ok(())
    });
    let metamethods = [("__index", index.into()), ("__newindex", new_index.into()), ("__tostring", to_string.into())];
    sim.protect_metatable(&sim.entity_metatable, "entity", metamethods);
}
