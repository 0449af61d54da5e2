//! Making the entities of a level.

mod of_modes;
mod placing;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use tidelock_sim::StateId;
use tidelock_vfs::data::{Entry, Kind, Level};

use self::placing::{placement, scaled_body, scaled_model};
use super::burden::Part;
use super::class::Class;
use super::entity::Entity;
use super::{Sim, properties};
use crate::declare::Result;
use crate::mistakes::{did_you_mean, problem_from};
use crate::realm::hidden;
use crate::realm::plain::entity_id;
use crate::vm::{Deferred, Table, Value};

/// Beyond this many, more errors about one level help nobody.
const MOST_ERRORS: usize = 100;

impl Sim {
    /// The class of an entry, and its start.
    pub(super) fn entry_start(&self, level: &Level, index: usize) -> Result<(Rc<Class>, Table)> {
        let (vm, entry, data) = (&self.vm, &level.entries[index], self.data.get().clone());
        let (fields, class) = match &entry.kind {
            Kind::Class(name) => {
                self.class_named(name).map(|class| (self.fields_from(&class, &[&entry.fields]), class))
            }
            Kind::Archetype(name) => {
                let unknown = || format!("unknown archetype `{name}`{}", did_you_mean(data.similar(name)));
                let section = data.section(name).ok_or_else(unknown)?;
                self.class_of(section).map(|class| (self.fields_from(&class, &[&section.keys, &entry.fields]), class))
            }
        }?;
        let placement @ [.., scale] = placement(level, entry);
        for (key, vector) in ["position", "rotation", "scale"].into_iter().zip(placement) {
            vector.into_iter().for_each(|vector| fields.set_field(key, vector));
        }
        for key in ["body", "model"] {
            let part = fields.field(key).into_table().or_else(|| class.part_table(key).cloned());
            if let Some((scale, part)) = scale.zip(part) {
                let scaled = if key == "model" { scaled_model } else { scaled_body };
                fields.set_field(key, scaled(&part, scale));
            }
        }
        entry.name.iter().for_each(|name| fields.set_field("name", vm.string(name)));
        let label = entry.label.as_ref().map(|label| vm.str(label)).into();
        Ok((class, vm.record([("level", vm.string(&level.path)), ("entry", label), ("fields", fields.into())])))
    }

    /// Does one entry's work, unless the mod has overrun a limit. Files can ask for any amount, with no script in it.
    pub(super) fn within_limits<T>(&self, owner: usize, work: impl FnOnce() -> T) -> Option<T> {
        (!self.vm.guard().is_suspended(owner)).then(|| self.vm.as_callback(owner, work))
    }

    fn make_entry(&self, level: &Level, index: usize) -> Result<(Entity, Option<StateId>)> {
        let (entry, (class, start)) = (&level.entries[index], self.entry_start(level, index)?);
        let (entity, state) = self.make(&class, properties::copy(&start.field("fields")).into_table())?;
        // An entry with no label cannot be told from the others after an edit, so only its archetype reaches it.
        let start = match &entry.kind {
            _ if entry.label.is_some() => Some(start),
            Kind::Archetype(name) => {
                self.data.get().clone().section(name).and_then(|it| Some(self.archetype_start(it).ok()?.1))
            }
            Kind::Class(_) => None,
        };
        entity.table.set(&hidden::START, start);
        Ok((entity, state))
    }

    /// Gives an entity its parent, links and event targets. A reference to an entry that was left out is dropped.
    fn connect<'a>(&self, entity: &Entity, entry: &Entry, made: impl Fn(usize) -> Option<&'a Entity>) {
        for (name, target) in &entry.links {
            self.world_mut().link(entity.slot, name, made(*target).map(|target| target.id));
            self.charge_change(entity.slot, Part::Link(name.clone()));
        }
        if let Some(parent) = entry.parent.and_then(&made) {
            // Both are alive, and a level's parents form no ring.
            _ = self.world_mut().attach(entity.slot, Some(parent.slot));
        }
        let targets = entry.events.iter().filter_map(|event| {
            let (on, send) = (self.vm.string(&event.on), self.vm.string(&event.send));
            Some(self.vm.record([("on", on), ("target", made(event.target)?.table.clone().into()), ("send", send)]))
        });
        let targets: Vec<_> = targets.collect();
        if !targets.is_empty() {
            entity.table.set(&hidden::TARGETS, self.vm.list(targets));
        }
    }

    /// Starts on a level's grid, and makes its entities.
    pub(super) fn load_level(&self, path: &str) -> Vec<Entity> {
        let level = Level::load(&self.setup.vfs, path);
        let problems = level.problems.iter().cloned().chain(level.idle_sector_keys());
        problems.for_each(|problem| self.setup.output.problem(problem));
        self.begin_streaming(&level);
        self.make_entries(&level, &Vec::from_iter(0..level.entries.len())).1
    }

    /// Makes some of a level's entities and connects them, and only then runs their scripts. Returns how many it came
    /// to before the mod was suspended, and those that are alive.
    pub(super) fn make_entries(&self, level: &Level, indexes: &[usize]) -> (usize, Vec<Entity>) {
        let mut errors = 0;
        let mut report = |entry: &Entry, why: String| {
            errors += 1;
            if errors <= MOST_ERRORS {
                self.setup.output.problem(entry.place.blame(problem_from(&why)));
            }
        };
        let (mut tried, mut made) = (0, FxHashMap::default());
        for &index in indexes {
            match self.within_limits(self.owner(), || self.make_entry(level, index)) {
                Some(Ok(entity)) => drop(made.insert(index, entity)),
                Some(Err(why)) => report(&level.entries[index], format!("this entity is left out: {why}")),
                None => break,
            }
            tried += 1;
        }
        let sound = || indexes.iter().filter_map(|index| Some((&level.entries[*index], made.get(index)?)));
        for (entry, (entity, _)) in sound() {
            self.connect(entity, entry, |index| made.get(&index).map(|(entity, _)| entity));
            // A change of state that another's `on_spawn` asks for waits for the entity's own.
            self.transitions.borrow_mut().entry(entity.id).or_default();
        }
        let _done =
            Deferred(|| sound().for_each(|(_, (entity, _))| _ = self.transitions.borrow_mut().remove(&entity.id)));
        for (entry, (entity, state)) in sound().filter(|(_, (entity, _))| self.is_alive(entity.id)) {
            self.awaken(entity, *state).unwrap_or_else(|why| report(entry, why));
        }
        (tried, sound().filter_map(|(_, (entity, _))| self.living(entity.id)).collect())
    }

    /// Sends an event to the targets that a level gave an entity for it.
    pub(super) fn broadcast(&self, entity: &Entity, event: &str, arguments: &[Value]) {
        let arguments = [&[entity.table.clone().into()], arguments].concat();
        let targets = entity.table.get(&hidden::TARGETS).into_table();
        for row in targets.iter().flat_map(Table::sequence).filter_map(Value::into_table) {
            let target = row.field("target").as_table().and_then(entity_id).and_then(|id| self.living(id));
            if let Some(target) = target.filter(|_| row.field("on").to_text().as_deref() == Some(event)) {
                self.call_entity(
                    &target,
                    &format!("on_{}", row.field("send").to_text().unwrap_or_default()),
                    &arguments,
                );
            }
        }
    }
}
