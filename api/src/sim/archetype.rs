//! Entities whose starting fields come from data files, and how edits to those files reach them.
//!
//! Such an entity holds its *start* under a hidden key: the name of its archetype, or its level and its label there,
//! and the fields that those gave. A restore works the start out again, and compares the two.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{BodyDef, Model, Slot};
use tidelock_vfs::data::{self, Key, Keys, Level, Section};

use super::Sim;
use super::class::Class;
use super::declarations::Kind;
use super::entity::{Entity, READ_ONLY};
use super::life::{is_built_in, part_named};
use super::properties::{self, overlay};
use crate::declare::{FromLua, Result};
use crate::mistakes::{did_you_mean, split_help};
use crate::parts::{has_content, overlay_model};
use crate::realm::data::Converter;
use crate::realm::hidden;
use crate::vm::{Table, Value};

/// The fields that data gave an entity.
pub fn given_fields(entity: &Table) -> Option<Table> {
    entity.get(&hidden::START).into_table()?.field("fields").into_table()
}

fn is_read_only(key: &Value) -> bool {
    key.to_text().is_some_and(|key| READ_ONLY.contains(&key.as_str()))
}

/// An entity, whether it turns rather than moves, and its new rotation or position.
type Move = (Slot, bool, Vec3);

/// A level, and the index of each entry that has a label.
type Labelled = (Level, BTreeMap<String, usize>);

impl Sim {
    pub(super) fn class_named(&self, name: &str) -> Result<Rc<Class>> {
        let classes = self.classes();
        match classes.by_name.get(name) {
            Some(class) => Ok(class.clone()),
            None if classes.families.contains_key(name) => {
                Err(format!("`{name}` is a component\nhelp: spawn a class that lists it in `components`"))
            }
            None => Err(self.undeclared(Kind::Class, name, classes.by_name.keys().map(|name| &**name))),
        }
    }

    /// An archetype's class.
    pub(super) fn class_of(&self, section: &Section) -> Result<Rc<Class>> {
        let name = &section.name;
        let (class, place) =
            section.class().ok_or_else(|| format!("the section `{name}` is no archetype, as it has no `class`"))?;
        self.class_named(&class).map_err(|why| format!("archetype `{name}` at {}:{}: {why}", place.file, place.line))
    }

    /// The mod whose file wrote a key of the table in `outer`.
    fn writer_of(&self, outer: &Key, name: &str) -> Option<usize> {
        let inner = if let data::Value::Table(keys) = &outer.value { keys.get(name) } else { None };
        self.owner_of_path(&inner.map_or(outer, |key| key).place.file)
    }

    /// Makes fields of keys, weakest first. Each is typed like the class's property, and a table is merged into that.
    pub(super) fn fields_from(&self, class: &Class, sources: &[&Keys]) -> Table {
        let (vm, vector, text) = (&self.vm, Value::Vector(Vec3::ZERO), self.vm.string(""));
        let [part, hints] = [vm.table(), overlay(None, &class.properties)];
        ["size", "offset", "rotation", "scale", "tiling"].iter().for_each(|key| part.set_field(key, vector.clone()));
        ["name", "parent", "animation"].iter().for_each(|key| part.set_field(key, text.clone()));
        ["parts", "wheels"].iter().for_each(|key| part.set_field(key, vm.list([part.clone()])));
        part.set_field("buoyancy", part.clone());
        ["position", "velocity", "rotation", "angular_velocity"]
            .iter()
            .for_each(|key| hints.set_field(key, vector.clone()));
        ["name", "state"].iter().for_each(|key| hints.set_field(key, text.clone()));
        ["body", "model"].iter().for_each(|key| hints.set_field(key, part.clone()));

        let fields = vm.table();
        for keys in sources {
            let given = Converter::writable(vm).table(keys, Some(&hints));
            for (key, value) in
                given.entries().filter(|(key, value)| value.as_table().is_some() && fields.get(key).is_nil())
            {
                let part = part_named(&key, &value).map(|part| class.part_table(part).cloned());
                fields.set(&key, properties::copy(&part.map_or_else(|| class.properties.get(&key), Value::from)));
            }
            if let Some((model, key)) = given.field("model").into_table().zip(keys.get("model")) {
                let model = self.rooted_table(&model, &|name| self.writer_of(key, name).unwrap_or(class.owner));
                // This drops a content that the new keys replace. Tables in the two are merged below.
                if let Some(old) = fields.field("model").into_table().filter(|_| has_content(&model)) {
                    let kept = overlay_model(Some(&old), &model);
                    let dropped: Vec<_> = old.keys().filter(|key| kept.get(key).is_nil()).collect();
                    dropped.iter().for_each(|key| old.set(key, Value::Nil));
                }
                given.set_field("model", model);
            }
            if let Some((body, key)) = given.field("body").into_table().zip(keys.get("body")) {
                given.set_field(
                    "body",
                    self.rooted_table(&body, &|name| self.writer_of(key, name).unwrap_or(class.owner)),
                );
            }
            properties::merge(&fields, &given);
        }
        fields.set_field("class", Value::Nil);
        fields
    }

    /// The class of an archetype, and the start that its entities share.
    pub(super) fn archetype_start(&self, section: &Section) -> Result<(Rc<Class>, Table)> {
        let (class, known) = (self.class_of(section)?, self.archetypes.borrow().get(&section.name).cloned());
        let start = known.unwrap_or_else(|| {
            let fields = self.fields_from(&class, &[&section.keys]);
            let start = self.vm.record([("archetype", self.vm.string(&section.name)), ("fields", fields.into())]);
            self.archetypes.borrow_mut().insert(section.name.clone(), start.clone());
            start
        });
        Ok((class, start))
    }

    /// Spawns what a script means by a name. A class comes before an archetype, unless that is of this very class.
    pub(super) fn spawn_named(&self, name: &str, given: Option<Table>) -> Result<Entity> {
        let (full_name, data, classes) = (self.full_name(name), self.data.get().clone(), self.classes());
        let is_of_class = |section: &Section| section.class().is_some_and(|(class, _)| class == full_name);
        let section = match (classes.by_name.get(full_name.as_str()), data.section(name)) {
            (Some(class), section) if !section.is_some_and(is_of_class) => return self.spawn(class, given),
            (_, Some(section)) => section,
            (_, None) => {
                let why = self.class_named(&full_name).err().unwrap_or_default();
                let guess = if split_help(&why).1.is_none() { data.similar(name) } else { None };
                return Err(why + &did_you_mean(guess));
            }
        };
        let ((class, start), has_fields) = (self.archetype_start(section)?, given.is_some());
        let fields = properties::copy(&start.field("fields")).into_table().expect("a start has fields");
        self.settle();
        for (key, value) in given.iter().flat_map(Table::entries) {
            let varied = part_named(&key, &value).zip(value.as_table());
            let varied = varied
                .map(|(part, over)| self.vary(part, fields.get(&key).as_table(), over, self.calling_mod()).into());
            fields.set(&key, varied.unwrap_or(value));
        }
        let (entity, state) = self.make(&class, Some(fields)).map_err(|why| {
            let (name, place) = (&section.name, &section.place);
            let beside = if has_fields { ", with the fields given" } else { "" };
            format!("archetype `{name}` at {}:{}{beside}: {why}", place.file, place.line)
        })?;
        entity.table.set(&hidden::START, start);
        self.awaken(&entity, state).map(|()| entity)
    }

    /// A saved start, as the files have it now.
    fn start_now(&self, old: &Table, levels: &mut BTreeMap<String, Labelled>) -> Option<(Rc<Class>, Table)> {
        let Some(path) = old.field("level").to_text() else {
            return self.archetype_start(self.data.get().clone().section(&old.field("archetype").to_text()?)?).ok();
        };
        let path = self.setup.vfs.find(&path)?;
        let (level, labels) = levels.entry(path.into()).or_insert_with(|| {
            let level = Level::load(&self.setup.vfs, path);
            let labels = level.entries.iter().zip(0..).filter_map(|(entry, at)| Some((entry.label.clone()?, at)));
            let labels = labels.collect();
            (level, labels)
        });
        self.entry_start(level, *labels.get(&old.field("entry").to_text()?)?).ok()
    }

    /// Gives each field that still has its old starting value the new one. An entity whose archetype or entry is gone,
    /// or is of another class now, stays as it is. Returns the levels that it read.
    pub(super) fn follow_data_edits(&self) -> Vec<Level> {
        let (mut levels, mut moves) = (BTreeMap::new(), Vec::new());
        let slots: Vec<_> = self.world().all().map(|(_, slot)| slot).collect();
        for slot in slots {
            let table = self.table_at(slot);
            let Some((start, old)) = table.get(&hidden::START).into_table().zip(given_fields(&table)) else { continue };
            let Some(class) = self.classes().get(self.world().class(slot)).cloned() else { continue };
            self.within_limits(class.owner, || {
                if let Some((_, start)) = self.start_now(&start, &mut levels).filter(|(now, _)| now.id == class.id) {
                    table.set(&hidden::START, start);
                    self.follow_fields(&class, slot, &old, &mut moves);
                }
            });
        }
        // A parent carries its children along, so it moves first.
        let mut world = self.world_mut();
        moves.sort_by_cached_key(|(slot, ..)| {
            std::iter::successors(Some(*slot), |slot| world.parent(*slot)).take(64).count()
        });
        for (slot, is_turn, to) in moves {
            _ = if is_turn { world.set_rotation(slot, to) } else { world.teleport(slot, to) };
        }
        levels.into_values().map(|(level, _)| level).collect()
    }

    /// Brings an entity from the `old` fields to those of its new start, but for the moves, which it adds to a list.
    fn follow_fields(&self, class: &Class, slot: Slot, old: &Table, moves: &mut Vec<Move>) {
        let table = self.table_at(slot);
        let new = given_fields(&table).expect("a start has fields");
        // Where data is silent, the class's property counts; an edit to that has reached the entity already.
        let starting = |fields: &Table, key: &Value| match fields.get(key) {
            Value::Nil => class.properties.get(key),
            value => value,
        };
        for key in new.keys().chain(old.keys().filter(|key| new.get(key).is_nil() && key.as_str().is_some())) {
            let (was, is) = (starting(old, &key), starting(&new, &key));
            if properties::alike(&was, &is) {
                continue;
            }
            if is_built_in(&key, &was) || is_built_in(&key, &is) {
                moves.extend(self.follow_built_in(class, slot, &key.to_text().unwrap_or_default(), [was, is]));
            } else if properties::alike(&table.get(&key), &was) && !is_read_only(&key) {
                table.set(&key, properties::copy(&is));
            }
        }
    }

    /// Changes a body or a model. For a position or a rotation, returns the move that is due.
    fn follow_built_in(&self, class: &Class, slot: Slot, key: &str, values: [Value; 2]) -> Option<Move> {
        fn parts<T: FromLua<Sim> + PartialEq>(
            sim: &Sim,
            values: [Value; 2],
            of_class: &Option<Arc<T>>,
        ) -> [Option<Arc<T>>; 2] {
            values.map(|value| T::from_lua(sim, value).ok().map(Arc::new).or_else(|| of_class.clone()))
        }
        let mut world = self.world_mut();
        match key {
            "position" | "rotation" => {
                let [was, is] = values.map(|value| Vec3::from_lua(&(), value).unwrap_or_default());
                let present = if key == "position" { world.position(slot) } else { world.rotation(slot) };
                // Following a parent rounds a little.
                return present.abs_diff_eq(was, 1e-4).then_some((slot, key == "rotation", is));
            }
            "can_switch_online" | "can_switch_offline" => {
                let ([was, is], online) =
                    (values.map(|value| bool::from_lua(&(), value).ok()), key.ends_with("online"));
                if was.is_none_or(|was| was == world.can_switch(slot)[usize::from(online)]) {
                    world.set_can_switch(slot, online, is);
                }
            }
            "body" => {
                let [was, is] = parts::<BodyDef>(self, values, &class.body);
                _ = (world.body(slot) == was.as_ref()).then(|| world.set_body(slot, is));
            }
            "model" => {
                let [was, is] = parts::<Model>(self, values, &class.model);
                _ = (world.model(slot) == was.as_ref()).then(|| world.set_model(slot, is));
            }
            _ => {}
        }
        None
    }
}
