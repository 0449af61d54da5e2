//! `world`: declaring classes, and making and finding entities.

use std::rc::Rc;

use glam::Vec3;
use tidelock_sim::{EntityId, Life, Slot};
use tidelock_vfs::data::Level;

use super::Sim;
use super::class::{Class, Classes};
use super::declarations::Kind;
use super::entity::Entity;
use crate::declare::{FromLua, Options, Record, Result, Typed, alias, namespace};
use crate::vm::{Table, Value};

/// A longer list, shared by many entities, would make one query take minutes.
const MOST_TAGS: usize = 64;

alias!(Entities(Table) = "Entity[]");
alias!(ClassDef(Table) = "Class");
alias!(SpawnFields(Table) = "SpawnFields");

/// The keys of `world.near`'s filter.
pub static NEAR: Record = Record {
    name: "NearFilter",
    doc: "Which entities `world.near` returns.",
    keys: &[
        ("class", "string?", "Only those of a class with its subclasses, or with a component."),
        ("tag", "string?", "Only those with this tag."),
        ("online", "boolean?", "Only those that are online; with `false`, offline."),
        ("limit", "integer?", "Only so many, the nearest."),
    ],
};

#[derive(Default)]
pub struct NearFilter {
    class: Option<String>,
    tag: Option<String>,
    online: Option<bool>,
    limit: Option<i64>,
}

impl Typed for NearFilter {
    fn lua_type() -> String {
        format!("string|{}", NEAR.name)
    }
}

impl<C> FromLua<C> for NearFilter {
    fn from_lua(context: &C, value: Value) -> Result<Self> {
        if value.as_table().is_none() {
            return Ok(Self { class: Some(String::from_lua(context, value)?), ..Self::default() });
        }
        let options = Options::new(&NEAR, value)?;
        let (class, tag) = (options.get("class")?, options.get("tag")?);
        Ok(Self { class, tag, online: options.get("online")?, limit: options.get("limit")? })
    }
}

namespace!(
    /// Classes and entities. A class is named `mod_id:name`; within its mod the bare name will do.
    pub static WORLD: Namespace<Sim> = Functions("world");

    /// Declares a class, and returns `def`, which is read when all mods have loaded.
    ///
    /// ```lua
    /// world.class("ball", {
    ///     properties = { bounces = 0 },
    ///     body = { kind = "dynamic", shape = "sphere", radius = 0.3, restitution = 0.8 },
    ///     model = { shape = "sphere", radius = 0.3, color = "#e0a030" },
    ///     on_collision = function(self) self.bounces = self.bounces + 1 end,
    /// })
    /// ```
    fn class(sim: &Sim, name: String, def: ClassDef) -> Result<ClassDef> {
        sim.declare(Kind::Class, &name, def.0, false).map(ClassDef)
    }

    /// Declares properties, callbacks and methods that classes can include through `components`.
    fn component(sim: &Sim, name: String, def: ClassDef) -> Result<ClassDef> {
        sim.declare(Kind::Component, &name, def.0, false).map(ClassDef)
    }

    /// Changes a class or a component, and so its subclasses. Tables merge by key, in load order; lists are replaced.
    fn patch(sim: &Sim, class: String, def: ClassDef) -> Result {
        sim.declare(Kind::Class, &class, def.0, true).map(drop)
    }

    /// Makes an entity of a class or an archetype, runs its `on_spawn`, emits `entity_spawned`, and enters its first
    /// state.
    fn spawn(sim: &Sim, class: String, fields: Option<SpawnFields>) -> Result<Entity> {
        sim.in_play("`world.spawn`")?;
        sim.check_nesting()?;
        sim.spawn_named(&class, fields.map(|fields| fields.0))
    }

    /// Adds the entities of a level file to the world, and returns them. All exist and are linked before any
    /// `on_spawn` runs. A bad entry is reported and left out.
    fn load_level(sim: &Sim, path: String) -> Result<Vec<Entity>> {
        sim.in_play("`world.load_level`")?;
        sim.check_nesting()?;
        let found = Level::find(&sim.setup.vfs, &path, [sim.mods[sim.calling_mod()].id.as_str()].into_iter());
        let path = found.map_err(|why| format!("{}\nhelp: {}", why.message, why.help.unwrap_or_default()))?;
        Ok(sim.load_level(&path))
    }

    /// Returns the living entity with an id, or `nil`.
    fn get(sim: &Sim, id: i64) -> Result<Option<Entity>> {
        sim.in_play("`world.get`").map(|()| sim.living(EntityId(id as u64)))
    }

    /// Returns the oldest living entity with a name, or `nil`.
    fn find(sim: &Sim, name: String) -> Result<Option<Entity>> {
        sim.in_play("`world.find`")?;
        let world = sim.world.borrow();
        Ok(world
            .find(&name)
            .filter(|slot| world.life(*slot) == Life::Alive)
            .map(|slot| sim.entity_at(world.id(slot), slot)))
    }

    /// Returns the living entities by id: all, or those of a class with its subclasses, or those with a component.
    fn all(sim: &Sim, class: Option<String>) -> Result<Entities> {
        sim.in_play("`world.all`")?;
        let (world, classes) = (sim.world.borrow(), sim.classes());
        let mut found: Vec<_> = match class {
            Some(class) => sim.family(&classes, &class)?.iter().flat_map(|class| world.of_class(class.id)).collect(),
            None => world.all().collect(),
        };
        found.sort_by_key(|(id, _)| *id);
        Ok(sim.entities(found))
    }

    /// Returns how many entities `world.all` would.
    fn count(sim: &Sim, class: Option<String>) -> Result<i64> {
        sim.in_play("`world.count`")?;
        let (world, classes) = (sim.world.borrow(), sim.classes());
        let Some(class) = class else { return Ok(world.count() as i64) };
        Ok(sim.family(&classes, &class)?.iter().map(|class| world.count_class(class.id) as i64).sum())
    }

    /// Returns the entities whose centres are within `radius`, nearest first. A string as the filter is a class.
    ///
    /// ```lua
    /// world.class("bush", {})
    /// events.on("start", function()
    ///     local ripe = world.spawn("bush", { position = vector.create(9, 0, 0), tags = { "food" } })
    ///     assert(world.near(vector.zero, 50, { tag = "food", limit = 1 })[1] == ripe)
    /// end)
    /// ```
    fn near(sim: &Sim, position: Vec3, radius: f64, filter: Option<NearFilter>) -> Result<Entities> {
        sim.in_play("`world.near`")?;
        let NearFilter { class, tag, online, limit } = filter.unwrap_or_default();
        let (world, classes, tag) = (sim.world.borrow(), sim.classes(), tag.map(|tag| sim.vm.string(tag)));
        let family = class.map(|class| sim.family(&classes, &class)).transpose()?;
        let is_wanted = |slot| family.is_none_or(|family| family.iter().any(|class| class.id == world.class(slot)));
        let found = world.near_where(position, radius.min(1e9) as f32, online, is_wanted).into_iter();
        let found = found.filter(|&(_, slot)| tag.as_ref().is_none_or(|tag| sim.has_tag(slot, tag)));
        let limit = limit.map_or(usize::MAX, |limit| limit.max(0) as usize);
        Ok(sim.entities(found.take(limit).collect()))
    }
);

impl Sim {
    /// Holds one table at a time, since there may be a million.
    fn entities(&self, found: Vec<(EntityId, Slot)>) -> Entities {
        Entities(self.vm.list(found.into_iter().map(|(_, slot)| self.table_at(slot))))
    }

    pub(super) fn has_tag(&self, slot: Slot, tag: &Value) -> bool {
        let mut tags = self.table_at(slot).field("tags");
        if tags.is_nil() {
            let (world, classes) = (self.world.borrow(), self.classes());
            tags = classes.stance_of(&world, slot).map(|stance| stance.behaviour.members.field("tags")).into();
        }
        // Data files give a list of one as the word alone, and scripts like sets.
        let lists = |tags: &Table| tags.get(tag).is_true() || tags.sequence().take(MOST_TAGS).any(|own| own == *tag);
        tags == *tag || tags.as_table().is_some_and(lists)
    }

    /// The classes that a script means by a name. A mod that is not in the game has none, which is no error.
    fn family<'a>(&self, classes: &'a Classes, name: &str) -> Result<&'a [Rc<Class>]> {
        let name = self.full_name(name);
        match classes.families.get(name.as_str()) {
            Some(family) => Ok(family),
            None if self.owner_named(name.split(':').next().unwrap_or("")).is_none() => Ok(&[]),
            None => Err(self.undeclared(Kind::Class, &name, classes.families.keys().map(|name| &**name))),
        }
    }
}
