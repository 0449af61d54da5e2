//! Making the entities of a level.

use std::rc::Rc;

use glam::{EulerRot, Quat, Vec3};
use rustc_hash::FxHashMap;
use tidelock_sim::{StateId, orientation};
use tidelock_vfs::Problem;
use tidelock_vfs::data::{Entry, Kind, Level, Turn};

use super::burden::Part;
use super::class::{Class, overlay};
use super::declarations::{self, Layer};
use super::entity::Entity;
use super::{Sim, properties};
use crate::declare::{FromLua, Result};
use crate::parts::{has_content, is_solid};
use crate::realm::hidden;
use crate::realm::plain::entity_id;
use crate::vm::{Deferred, Table, Value};

/// Beyond this many, more errors about one level help nobody.
const MOST_ERRORS: usize = 100;

/// An error from a message of the API, which may end in help.
pub(super) fn problem_from(why: &str) -> Problem {
    let (message, help) = why.split_once("\nhelp: ").map_or((why, None), |(it, help)| (it, Some(help.into())));
    Problem { help, ..Problem::error(message) }
}

fn angles(turn: Quat) -> Vec3 {
    let (yaw, pitch, roll) = turn.to_euler(EulerRot::YXZ);
    // Adding zero turns minus zero into zero.
    Vec3::new(pitch, yaw, roll) + 0.0
}

/// An entry's position, rotation and scale in the world, where it or a parent gives them.
fn placement(level: &Level, entry: &Entry) -> [Option<Vec3>; 3] {
    let rotation = entry.turn.map(|turn| match turn {
        Turn::Angles(angles) => angles.into(),
        Turn::Quaternion(parts) => angles(Quat::from_array(parts)),
    });
    let (position, scale) = (entry.position.map(Vec3::from), entry.scale.map(Vec3::from));
    let Some(parent) = entry.parent else { return [position, rotation, scale] };
    let [origin, outer_rotation, outer_scale] = placement(level, &level.entries[parent]);
    let (turn, stretch) = (orientation(outer_rotation.unwrap_or_default()), outer_scale.unwrap_or(Vec3::ONE));
    [
        Some(origin.unwrap_or_default() + turn * (stretch * position.unwrap_or_default())),
        Some(angles(turn * orientation(rotation.unwrap_or_default()))),
        scale.map(|scale| scale * stretch).or(outer_scale),
    ]
}

/// A copy of a body or a model at another size. A round shape stays round, and takes the wider of X and Z.
fn scaled(part: &Table, scale: Vec3, may_have_parts: bool) -> Table {
    let copy = overlay(None, part);
    let vector = |key, default| Vec3::from_lua(&(), part.field(key)).ok().or(default).map(|vector| vector * scale);
    let radius = part.field("radius").as_number().unwrap_or(0.5);
    let height = part.field("height").as_number().unwrap_or(radius * 4.0);
    copy.set_field("size", vector("size", Some(Vec3::ONE)));
    copy.set_field("offset", vector("offset", None));
    copy.set_field("radius", radius * f64::from(scale.x.max(scale.z)));
    copy.set_field("height", height * f64::from(scale.y));
    for key in ["points", "vertices"] {
        if let Some(points) = part.field(key).as_table() {
            let moved = |item: Value| crate::parts::point(item.clone()).map_or(item, |point| (point * scale).into());
            copy.set_field(key, part.vm().list(points.sequence().map(moved)));
        }
    }
    if !part.field("file").is_nil() {
        let even = part.field("scale").as_number().unwrap_or(1.0) as f32;
        copy.set_field("scale", vector("scale", Some(Vec3::splat(even))));
    }
    if let Some(parts) = part.field("parts").as_table().filter(|_| may_have_parts) {
        let parts =
            parts.sequence().map(|part| part.as_table().map_or(part.clone(), |it| scaled(it, scale, false).into()));
        copy.set_field("parts", part.vm().list(parts));
    }
    copy
}

/// A copy of a model at another size. One of plain solids is scaled as a body is, so that the two go on matching.
fn scaled_model(model: &Table, scale: Vec3) -> Table {
    let parts: Vec<_> = model.field("parts").as_table().map_or(Vec::new(), |parts| parts.sequence().collect());
    let is_group = !parts.is_empty() && !has_content(model);
    let is_plain = |slot: &Table| is_solid(slot) && ["parent", "scale"].iter().all(|key| slot.field(key).is_nil());
    if is_plain(model) && parts.iter().filter_map(Value::as_table).all(is_plain) {
        return scaled(model, scale, true);
    }
    let stretched = |slot: &Table| {
        let copy = overlay(None, slot);
        if !slot.field("parent").is_true() {
            let vector = |key| Vec3::from_lua(&(), slot.field(key)).ok();
            let own = slot.field("scale").as_number().map(|number| Vec3::splat(number as f32)).or(vector("scale"));
            copy.set_field("scale", own.unwrap_or(Vec3::ONE) * scale);
            copy.set_field("offset", vector("offset").map(|offset| offset * scale));
        }
        copy
    };
    let copy = stretched(model);
    if !is_group && !parts.is_empty() {
        let parts = parts.iter().map(|part| part.as_table().map_or(part.clone(), |part| stretched(part).into()));
        copy.set_field("parts", model.vm().list(parts));
    }
    copy
}

impl Sim {
    /// The class of an entry, and its start.
    pub(super) fn entry_start(&self, level: &Level, index: usize) -> Result<(Rc<Class>, Table)> {
        let (vm, entry, data) = (&self.vm, &level.entries[index], self.data.get().clone());
        let (fields, class) = match &entry.kind {
            Kind::Class(name) => {
                self.class_named(name).map(|class| (self.fields_from(&class, &[&entry.fields]), class))
            }
            Kind::Archetype(name) => {
                let help =
                    || data.similar(name).map_or(String::new(), |name| format!("\nhelp: did you mean `{name}`?"));
                let section = data.section(name).ok_or_else(|| format!("unknown archetype `{name}`{}", help()))?;
                self.class_of(section).map(|class| (self.fields_from(&class, &[&section.keys, &entry.fields]), class))
            }
        }?;
        let placement @ [.., scale] = placement(level, entry);
        for (key, vector) in ["position", "rotation", "scale"].into_iter().zip(placement) {
            vector.into_iter().for_each(|vector| fields.set_field(key, vector));
        }
        for (key, of_class) in ["body", "model"].into_iter().zip(&class.part_tables) {
            if let Some((scale, part)) = scale.zip(fields.field(key).into_table().or_else(|| of_class.clone())) {
                fields.set_field(
                    key,
                    if key == "model" { scaled_model(&part, scale) } else { scaled(&part, scale, true) },
                );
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

    /// The full path of the level that a mode's strongest layer names.
    fn level_of(&self, mode: &Rc<Layer>) -> std::result::Result<Option<String>, Problem> {
        let layers = self.declarations.borrow().layers(self, mode)?;
        let layer = layers.iter().map(|(layer, _)| layer).rfind(|layer| !layer.def.field("level").is_nil());
        let Some(layer) = layer.filter(|layer| layer.def.field("level").is_true()) else { return Ok(None) };
        let path = layer.read::<String>(self, &layer.def, "level")?.unwrap_or_default();
        let found = Level::find(&self.setup.vfs, &path, [layer.home.as_str()].into_iter());
        found.map(Some).map_err(|why| Problem { help: why.help, ..layer.error(self, "level", &why.message) })
    }

    /// Finds each mode's level, at the end of loading.
    pub(super) fn find_levels(&self) -> std::result::Result<(), Vec<Problem>> {
        let definitions = self.declarations.borrow().definitions.clone();
        for mode in definitions.iter().filter(|definition| definition.kind == declarations::Kind::Mode) {
            let level = self.level_of(mode).map_err(|problem| vec![problem])?;
            self.levels.borrow_mut().extend(level.map(|level| (mode.name.clone(), level)));
        }
        Ok(())
    }

    /// Puts a level in the place of the current mode's own. The path may start with the folders that hold its mod.
    pub(super) fn choose_level(&self, path: &str) -> std::result::Result<(), Problem> {
        let (vfs, homes) = (&self.setup.vfs, self.mods.iter().rev().map(|found| found.id.as_str()));
        let tails = path.match_indices(['/', '\\']).map(|(at, _)| &path[at + 1..]);
        let mut on_disk = tails.filter_map(|tail| Level::find(vfs, tail, std::iter::empty()).ok());
        let path = Level::find(vfs, path, homes).or_else(|problem| on_disk.next().ok_or(problem))?;
        let mode = self.mode.borrow().as_ref().map(|mode| self.vm.str(mode)).into();
        self.host_record().set_field("level", self.vm.record([("path", self.vm.string(path)), ("mode", mode)]));
        Ok(())
    }

    /// The path of the current mode's level.
    pub(super) fn mode_level(&self) -> Option<String> {
        let (mode, chosen) = (self.mode.borrow().clone(), self.host_record().field("level").into_table());
        let chosen =
            chosen.filter(|chosen| chosen.field("mode").to_text() == mode).and_then(|it| it.field("path").to_text());
        chosen.or_else(|| self.levels.borrow().get(&mode?).cloned())
    }

    /// Loads the level of the mode that has just become current.
    pub(super) fn load_mode_level(&self) {
        if let Some(path) = self.mode_level() {
            let owner = path.split('/').next().and_then(|id| self.owner_named(id)).unwrap_or_else(|| self.owner());
            self.vm.as_owner(owner, || self.load_level(&path));
        }
    }
}
