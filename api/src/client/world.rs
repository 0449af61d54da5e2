//! `world`, as a client sees it.

use std::rc::Rc;

use glam::{Quat, Vec3};
use tidelock_sim::{EntityId, Replica, ReplicaEntity};

use super::Viewer;
use crate::declare::{Fields, FromLua, Result, ToLua, Typed, bind, describe, namespace};
use crate::parts::angles;
use crate::realm::hidden;
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value, Vm};

/// An entity, which may have gone since a script got it.
pub struct Seen(pub Table);

impl Seen {
    pub fn id(&self) -> EntityId {
        entity_id(&self.0).unwrap_or(EntityId(0))
    }

    fn read<T>(&self, viewer: &Viewer, field: impl FnOnce(&ReplicaEntity) -> T) -> Option<T> {
        viewer.replica().entity(self.id()).map(field)
    }

    fn pose(&self, viewer: &Viewer) -> (Vec3, Quat) {
        self.read(viewer, |entity| entity.pose(viewer.time.get().blend)).unwrap_or_default()
    }
}

impl Typed for Seen {
    fn lua_type() -> String {
        "Entity".into()
    }
}

impl FromLua<Viewer> for Seen {
    fn from_lua(_: &Viewer, value: Value) -> Result<Self> {
        let table = value.as_table().filter(|table| entity_id(table).is_some()).cloned();
        table.map(Self).ok_or_else(|| format!("expected an entity, got {}", describe(&value)))
    }
}

impl ToLua for Seen {
    fn to_lua(self, _: &Vm) -> Value {
        self.0.into()
    }
}

/// Whether an entity's class is, extends or includes the one with this full name.
fn is_of_kind(replica: &Replica, entity: &ReplicaEntity, name: &str) -> bool {
    replica.kinds.get(&entity.class).into_iter().flatten().any(|kind| **kind == *name)
}

impl Viewer {
    pub(super) fn entity(&self, id: EntityId) -> Seen {
        let mut entities = self.entities.borrow_mut();
        let table = entities.entry(id).or_insert_with(|| {
            let table = self.vm.table_with_room(0, 1);
            table.set(&hidden::ENTITY, id.0 as f64);
            table.set_metatable(Some(&self.entity_metatable));
            table
        });
        Seen(table.clone())
    }

    /// Goes through the entities of a class, or all, by id.
    fn members<T>(&self, class: Option<String>, mut pick: impl FnMut(&ReplicaEntity) -> Option<T>) -> Vec<T> {
        let (replica, class) = (self.replica(), class.map(|class| self.full_name(&class)));
        replica
            .entities
            .iter()
            .filter(|entity| class.as_ref().is_none_or(|class| is_of_kind(&replica, entity, class)))
            .filter_map(&mut pick)
            .collect()
    }
}

namespace!(
    /// The entities, read-only.
    pub static WORLD: Namespace<Viewer> = Functions("world");

    /// Returns the living entity with an id, or `nil`.
    fn get(viewer: &Viewer, id: i64) -> Option<Seen> {
        viewer.replica().entity(EntityId(id as u64)).map(|entity| viewer.entity(entity.id))
    }

    /// Returns the oldest living entity with a name, or `nil`.
    fn find(viewer: &Viewer, name: String) -> Option<Seen> {
        viewer
            .replica()
            .entities
            .iter()
            .find(|entity| entity.name.as_deref() == Some(&name))
            .map(|entity| viewer.entity(entity.id))
    }

    /// Returns the living entities by id: all, or those of a class with its subclasses, or those with a component.
    fn all(viewer: &Viewer, class: Option<String>) -> Vec<Seen> {
        viewer.members(class, |entity| Some(viewer.entity(entity.id)))
    }

    /// Returns how many entities `world.all` would.
    fn count(viewer: &Viewer, class: Option<String>) -> i64 {
        viewer.members(class, |_| Some(())).len() as i64
    }

    /// Returns the entities whose centres are within `radius`, nearest first; only those of `class` if it is given.
    fn near(viewer: &Viewer, position: Vec3, radius: f64, class: Option<String>) -> Vec<Seen> {
        let mut found = viewer.members(class, |entity| {
            Some((entity.position.distance(position), entity.id)).filter(|(distance, _)| f64::from(*distance) <= radius)
        });
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, id)| viewer.entity(id)).collect()
    }
);

namespace!(
    /// An entity, read-only. Beside these it has the fields that its class lists in `replicate`.
    pub static FIELDS: Namespace<Viewer> = Fields("Entity");

    /// Its number.
    fn get_id(_: &Viewer, this: Seen) -> i64 {
        this.id().0 as i64
    }

    /// The full name of its class, while it is alive.
    fn get_class(viewer: &Viewer, this: Seen) -> Option<String> {
        this.read(viewer, |entity| entity.class.to_string())
    }

    /// Whether it is in the world.
    fn get_alive(viewer: &Viewer, this: Seen) -> bool {
        this.read(viewer, |_| ()).is_some()
    }

    /// Its name.
    fn get_name(viewer: &Viewer, this: Seen) -> Option<String> {
        this.read(viewer, |entity| entity.name.as_deref().map(Into::into))?
    }

    /// The name of its state.
    fn get_state(viewer: &Viewer, this: Seen) -> Option<String> {
        this.read(viewer, |entity| entity.state.as_deref().map(Into::into))?
    }

    /// What it is attached to.
    fn get_parent(viewer: &Viewer, this: Seen) -> Option<Seen> {
        this.read(viewer, |entity| entity.parent)?.map(|parent| viewer.entity(parent))
    }

    /// Where it is drawn in this frame, between its last two ticks.
    fn get_position(viewer: &Viewer, this: Seen) -> Vec3 {
        this.pose(viewer).0
    }

    /// Pitch, yaw and roll, as it is drawn in this frame.
    fn get_rotation(viewer: &Viewer, this: Seen) -> Vec3 {
        angles(this.pose(viewer).1)
    }

    /// The way that it faces in this frame.
    fn get_forward(viewer: &Viewer, this: Seen) -> Vec3 {
        this.pose(viewer).1 * Vec3::NEG_Z
    }

    /// Metres a second.
    fn get_velocity(viewer: &Viewer, this: Seen) -> Vec3 {
        this.read(viewer, |entity| entity.velocity).unwrap_or_default()
    }
);

namespace!(
    /// Questions about an entity.
    pub static METHODS: Namespace<Viewer> = Methods("Entity");

    /// Returns whether its class is, extends or includes the one named.
    fn is_a(viewer: &Viewer, this: Seen, name: String) -> bool {
        let (replica, name) = (viewer.replica(), viewer.full_name(&name));
        replica.entity(this.id()).is_some_and(|entity| is_of_kind(&replica, entity, &name))
    }

    /// Returns whether that is its state.
    fn is_in_state(viewer: &Viewer, this: Seen, state: String) -> bool {
        get_state(viewer, this) == Some(state)
    }
);

pub(super) fn install(viewer: &Rc<Viewer>) {
    let (methods, fields) = (viewer.vm.table(), Fields::new(viewer, &FIELDS));
    super::members().iter().filter(|it| it.place == METHODS.place).for_each(|it| it.fill(viewer, &methods));
    let index = bind(viewer, "__index", move |viewer, call| {
        let key = call.argument(1);
        if let Some(getter) = fields.getter(&key) {
            return getter(viewer, call);
        }
        let replicated = Seen::from_lua(viewer, call.argument(0))?.read(viewer, |entity| {
            let (_, value) = entity
                .fields
                .iter()
                .find(|(name, _)| key.as_str().is_some_and(|key| key.bytes() == name.as_bytes()))?;
            Some(viewer.read_only(value))
        });
        call.give(replicated.flatten().unwrap_or_else(|| methods.get(&key)));
        Ok(())
    });
    let new_index = bind(viewer, "__newindex", |_, _| {
        Err("the world is read-only in client.lua\nhelp: ask the simulation with net.send, or keep a table of your own, keyed by entity".into())
    });
    // The debugger asks this for the names of the replicated fields.
    let list = bind(viewer, "__fields", |viewer, call| {
        Seen::from_lua(viewer, call.argument(0))?.read(viewer, |entity| {
            entity.fields.iter().for_each(|(name, _)| call.give(viewer.vm.string(name.as_bytes())));
        });
        Ok(())
    });
    viewer.protect_metatable(
        &viewer.entity_metatable,
        "entity",
        [("__index", index.into()), ("__newindex", new_index.into()), ("__fields", list.into())],
    );
}
