//! Spawning and destroying entities.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{BodyDef, EntityId, Life, Model, Slot, Spawn, StateId, is_usable};

use super::Sim;
use super::class::Class;
use super::entity::{Entity, READ_ONLY};
use super::properties::{self, overlay};
use crate::declare::{FromLua, Record, Result};
use crate::parts::overlay_model;
use crate::profile::Work;
use crate::realm::hidden;
use crate::realm::plain::entity_id;
use crate::vm::{Deferred, Table, Value};

/// The fields that `world.spawn` gives a meaning to.
pub static SPAWN: Record = Record {
    name: "SpawnFields",
    doc: "What a new entity starts with. Other keys become its own fields, in place of the class's properties.",
    keys: &[
        ("name", "string?", "For `world.find`."),
        ("position", "vector?", "Where it is."),
        ("velocity", "vector?", "Metres a second."),
        ("rotation", "vector?", "Pitch, yaw and roll."),
        ("angular_velocity", "vector?", "Radians a second about each axis."),
        ("state", "string?", "A state to start in, in place of the initial one."),
        ("body", "Body?", "Keys that replace those of the class's body."),
        ("model", "Model?", "Keys that replace those of the class's model."),
        ("can_switch_online", "boolean?", "In place of the class's."),
        ("can_switch_offline", "boolean?", "In place of the class's."),
        ("tags", "string[]?", "Words for `has_tag` and `world.near`. It is one of its own fields."),
    ],
};

/// Whether a key is one that the host keeps, rather than the entity's table.
pub fn is_built_in(key: &Value, value: &Value) -> bool {
    match key.as_str().map(|key| key.bytes()) {
        Some(b"name" | b"position" | b"velocity" | b"rotation" | b"angular_velocity" | b"state") => true,
        Some(b"can_switch_online" | b"can_switch_offline") => true,
        _ => part_named(key, value).is_some(),
    }
}

/// `body` or `model`, if a field describes one. Any other value, such as an entity, is the script's own.
pub fn part_named(key: &Value, value: &Value) -> Option<&'static str> {
    let key = key.as_str()?.bytes();
    let part = ["body", "model"].into_iter().find(|part| part.as_bytes() == key)?;
    value.as_table().filter(|table| entity_id(table).is_none()).map(|_| part)
}

impl Sim {
    /// A copy of the table of a `body` or a `model`, with the keys that the mod `owner` wrote in `over`.
    pub(super) fn vary(&self, part: &str, base: Option<&Table>, over: &Table, owner: usize) -> Table {
        let has_paths = part == "model" || ["file", "parts"].iter().any(|key| !over.field(key).is_nil());
        let over = if has_paths { self.rooted_table(over, &|_| owner) } else { over.clone() };
        if part == "model" { overlay_model(base, &over) } else { overlay(base, &over) }
    }

    /// The table of an entity that has a slot.
    #[inline]
    pub(super) fn table_at(&self, slot: Slot) -> Table {
        self.tables.get(slot.index()).expect("each entity has a table")
    }

    pub(super) fn entity_at(&self, id: EntityId, slot: Slot) -> Entity {
        Entity { table: self.table_at(slot), id, slot }
    }

    pub(super) fn is_alive(&self, id: EntityId) -> bool {
        let world = self.world.borrow();
        world.slot(id).is_some_and(|slot| world.life(slot) == Life::Alive)
    }

    /// A living entity.
    pub(super) fn living(&self, id: EntityId) -> Option<Entity> {
        let world = self.world.borrow();
        world.slot(id).filter(|slot| world.life(*slot) == Life::Alive).map(|slot| self.entity_at(id, slot))
    }

    /// An entity's table, or a new one that stands for an entity that is gone.
    pub(super) fn table_of(&self, id: EntityId) -> Table {
        let slot = self.world.borrow().slot(id);
        slot.map_or_else(|| self.entity_table(id, 0), |slot| self.table_at(slot))
    }

    pub(super) fn entity_table(&self, EntityId(id): EntityId, fields: usize) -> Table {
        let table = self.vm.table_with_room(0, fields + 1);
        table.set(&hidden::ENTITY, id as f64);
        table.set_metatable(Some(&self.entity_metatable));
        table
    }

    pub(super) fn spawn(&self, class: &Class, fields: Option<Table>) -> Result<Entity> {
        let (entity, state) = self.make(class, fields)?;
        self.awaken(&entity, state).map(|()| entity)
    }

    /// Puts an entity in the world, and runs no script. Returns it with the state that it is to start in.
    pub(super) fn make(&self, class: &Class, fields: Option<Table>) -> Result<(Entity, Option<StateId>)> {
        // The fields may be those of the entity being updated.
        self.settle();
        let defaults =
            class.properties.entries().filter(|(key, _)| fields.as_ref().is_none_or(|fields| fields.get(key).is_nil()));
        let defaults = defaults.map(|(key, value)| (key, properties::copy(&value)));
        let given = fields.iter().flat_map(Table::entries).filter(|(key, _)| !matches!(key, Value::Hidden(_)));
        let (mut built_in, own): (Vec<_>, Vec<_>) =
            defaults.chain(given).partition(|(key, value)| is_built_in(key, value));
        if let Some(key) = READ_ONLY
            .iter()
            .find(|name| own.iter().any(|(key, _)| key.as_str().is_some_and(|key| key.bytes() == name.as_bytes())))
        {
            return Err(format!("`{key}` is a read-only field of every entity, so `world.spawn` cannot set it"));
        }
        built_in.sort_by(|a, b| a.0.as_str().map(|key| key.bytes()).cmp(&b.0.as_str().map(|key| key.bytes())));

        let mut spawn = Spawn { body: class.body.clone(), model: class.model.clone(), ..Spawn::new(class.id) };
        let (mut state, mut spin) = (class.initial_state, None);
        for (key, value) in built_in {
            let key = key.to_text().unwrap_or_default();
            let varied = || {
                let vary = |over| self.vary(&key, class.part_table(&key), over, self.calling_mod());
                Value::from(value.as_table().map(vary))
            };
            let read = match key.as_str() {
                "name" => String::from_lua(self, value).map(|name| spawn.name = Some(name.into())),
                "position" => Vec3::from_lua(self, value).map(|position| spawn.position = position),
                "velocity" => Vec3::from_lua(self, value).map(|velocity| spawn.velocity = velocity),
                "rotation" => Vec3::from_lua(self, value).map(|rotation| spawn.rotation = rotation),
                "angular_velocity" => Vec3::from_lua(self, value)
                    .and_then(|velocity| is_usable(velocity).then_some(velocity).ok_or("it is too fast".into()))
                    .map(|velocity| spin = Some(velocity)),
                "state" => {
                    String::from_lua(self, value).and_then(|name| class.state_named(&name)).map(|id| state = Some(id))
                }
                "can_switch_offline" => bool::from_lua(self, value).map(|can| spawn.can_switch[0] = Some(can)),
                "can_switch_online" => bool::from_lua(self, value).map(|can| spawn.can_switch[1] = Some(can)),
                "body" => BodyDef::from_lua(self, varied())
                    .map(|body| (spawn.body, spawn.own_body) = (Some(Arc::new(body)), true)),
                _ => Model::from_lua(self, varied())
                    .map(|model| (spawn.model, spawn.own_model) = (Some(Arc::new(model)), true)),
            };
            read.map_err(|why| format!("cannot spawn `{}`: `{key}`: {why}", class.name))?;
        }

        // An update borrows two more fields.
        let table = self.entity_table(self.world.borrow().next_id(), own.len() + 2 * usize::from(class.is_updated()));
        own.into_iter().for_each(|(key, value)| table.set(&key, value));
        // The host itself spawns a mode's level.
        let spawner = self.vm.guard().owner().unwrap_or(class.owner);
        table.set(&hidden::SPAWNER, (spawner != class.owner).then(|| self.vm.string(&self.mods[spawner].id)));
        let entity = {
            let mut world = self.world_mut();
            let slot = world.spawn(spawn).map_err(|why| format!("cannot spawn `{}`: {why}", class.name))?;
            self.tables.set(slot.index(), Some(&table));
            if !world.is_online(slot) {
                table.trim();
            }
            self.charge_entity(&world, slot, spawner);
            let tick = world.tick();
            world.set_updated(slot, tick);
            spin.into_iter().for_each(|spin| _ = world.set_angular_velocity(slot, spin));
            Entity { table, id: world.id(slot), slot }
        };
        Ok((entity, state))
    }

    /// Runs the scripts of an entity that has just been made.
    pub(super) fn awaken(&self, entity: &Entity, state: Option<StateId>) -> Result {
        self.transition(entity, || {
            self.call_entity(entity, "on_spawn", &[]);
            self.emit("entity_spawned", &[entity.table.clone().into()]);
            state
        })
    }

    /// Destroys an entity, with its callback and its event.
    pub(super) fn destroy(&self, entity: &Entity) {
        if !self.dying.borrow_mut().insert(entity.id) {
            return;
        }
        let _done = Deferred(|| _ = self.dying.borrow_mut().remove(&entity.id));
        self.call_entity(entity, "on_destroy", &[]);
        self.remove(entity);
        self.emit("entity_destroyed", &[entity.table.clone().into()]);
    }

    /// Destroys an entity, and runs no script.
    pub(super) fn remove(&self, Entity { table, id, slot }: &Entity) {
        let mut world = self.world_mut();
        if world.life(*slot) != Life::Destroyed {
            self.release_all_waiters(&world, *slot);
            world.destroy(*slot);
            self.charges.borrow_mut().release(self.vm.guard(), *id, *slot);
            self.destroyed.borrow_mut().push(*slot);
            self.pending.attached_to(*id).iter().for_each(|entry| self.pending.cancel(&entry.record));
            table.set(&hidden::CLASS, self.vm.string(&**world.class_name(world.class(*slot))));
            table.set(&hidden::POSITION, world.position(*slot));
            if !table.get(&hidden::START).is_nil() {
                table.set(&hidden::START, Value::Nil);
            }
        }
    }

    /// Lets go of the tables of destroyed entities, before their slots are used again.
    pub(super) fn forget_destroyed(&self) {
        self.destroyed.borrow_mut().drain(..).for_each(|slot| self.tables.set(slot.index(), None));
    }

    /// Runs an entity's callback, as its present state has it. Returns its results, if it has that callback.
    pub(super) fn call_entity(&self, entity: &Entity, name: &str, arguments: &[Value]) -> Option<Vec<Value>> {
        let (classes, world) = (self.classes(), self.world.borrow());
        let class = classes.get(world.class(entity.slot)).filter(|_| world.life(entity.slot) == Life::Alive)?;
        let callback = class.stance(world.state(entity.slot)).behaviour.callback(name)?;
        drop(world);
        let arguments: Vec<_> = [entity.table.clone().into()].into_iter().chain(arguments.iter().cloned()).collect();
        let context = || format!("in `{name}` of {}", self.describe_entity(&entity.table));
        let work = Work::Entities { class: &class.name, callback: name, calls: 1 };
        Some(self.run_as(work, callback.owner, &callback.function, &arguments, context).unwrap_or_default())
    }
}
