//! Entities, as scripts hold them.
//!
//! An entity is a table that holds its own fields and, under a hidden key, its id. The rest is in the world's columns
//! and in its class, behind one metatable that all entities share.

mod fields;
mod methods;

use std::rc::Rc;

use glam::Vec3;
use tidelock_sim::{EntityId, Life, Refused, Slot, World};
use tidelock_vfs::Problem;

pub use self::fields::FIELDS;
pub use self::methods::METHODS;
use super::Sim;
use super::life::part_named;
use crate::declare::{Fields, FromLua, Result, ToLua, Typed, bind, describe};
use crate::realm::hidden;
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value, Vm};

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

    /// An error that names the entity.
    pub(super) fn blame(&self, entity: &Entity, why: impl std::fmt::Display) -> String {
        format!("{}: {why}", self.describe_entity(&entity.table))
    }

    fn explain_absence(&self, table: &Table) -> String {
        let world = self.world.borrow();
        let is_dormant =
            entity_id(table).and_then(|id| world.slot(id)).is_some_and(|slot| world.life(slot) == Life::Dormant);
        let why = if is_dormant { "is dormant, because its mod or class is missing" } else { "has been destroyed" };
        format!("{} {why}\nhelp: check its `alive` first", self.describe_entity(table))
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
        Err(self.blame(entity, why))
    }
}

crate::declare::alias!(Vector(Value) = "vector");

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
        let place = entity.read(sim, |world, slot| classes.stance_of(world, slot));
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
