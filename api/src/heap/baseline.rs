//! What loading made, and what play has changed in it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use tidelock_store::{Source, ThreadStatus};

use super::closures::ENVIRONMENT;
use super::items::Item;
use crate::realm::Realm;
use crate::vm::{Table, Value};

/// A [`tidelock_store::Step`], with Lua's own values.
#[derive(Clone)]
pub enum Step {
    Mod(String),
    Key(Value),
    KeyAt(u32),
    Item(Item),
    Upvalue(Vec<u8>),
    Metatable,
    Content,
}

/// What play has changed in one object; see [`tidelock_store::Anchor`].
#[derive(Clone, Default)]
pub struct Changes {
    pub keys: Vec<Value>,
    pub contents: bool,
    pub metatable: bool,
}

/// An object as loading left it.
enum Original {
    /// With the entries, metatable and frozenness that it had.
    Table(Table, Option<Table>, bool),
    Variable(Value),
    Buffer(Vec<u8>),
    Thread(Option<ThreadStatus>),
    Function,
}

pub struct Entry {
    pub object: Value,
    pub path: u32,
    original: Original,
    /// For a ghost, what had been changed before it became one.
    earlier: Changes,
}

/// A function or coroutine of a missing mod, as the save had it. It is written back unchanged.
pub enum Sleeper {
    Function { source: Source, index: u32, name: Vec<u8>, upvalues: Vec<(Vec<u8>, Value)> },
    Thread { frames: Vec<SleepingFrame>, open: Vec<(u32, u32, Value)> },
}

pub struct SleepingFrame {
    pub function: Value,
    pub varargs: Vec<Value>,
    pub slots: Vec<Value>,
    pub locals: Vec<Value>,
    pub pc: u32,
    pub line: u32,
}

/// Each object that loading made. A ghost is one that a missing mod made in an earlier run; it keeps its path, so that
/// it is found again when the mod returns.
#[derive(Default)]
pub struct Baseline {
    /// Each after its parent.
    pub paths: Vec<(Option<u32>, Step)>,
    pub entries: Vec<Entry>,
    by_address: FxHashMap<usize, usize>,
    pub ghosts: Vec<Value>,
    /// By the address of the stand-in, which is held here too.
    pub sleepers: FxHashMap<usize, (Value, Sleeper)>,
    /// How many files of each mod have been walked.
    walked: Vec<usize>,
    /// How many entries there were before any file was first required during play.
    early: Option<usize>,
}

impl Baseline {
    pub fn entry(&self, address: usize) -> Option<&Entry> {
        self.by_address.get(&address).map(|index| &self.entries[*index])
    }

    /// Whether a file first required during play made an object, or anything has changed it since it was noted.
    pub fn is_late_or_changed(&self, address: usize) -> bool {
        self.by_address.get(&address).is_some_and(|index| {
            self.early.is_some_and(|early| *index >= early) || {
                let Changes { keys, contents, metatable } = self.entries[*index].changes();
                contents || metatable || !keys.is_empty()
            }
        })
    }

    pub fn add_path(&mut self, parent: Option<u32>, step: Step) -> u32 {
        self.paths.push((parent, step));
        self.paths.len() as u32 - 1
    }

    /// Notes an object as it is now.
    pub fn add(&mut self, object: Value, path: u32, earlier: Changes) {
        let original = match &object {
            Value::Table(table) => {
                let copy = table.vm().table_with_room(table.list_size(), table.hashed_entries().count());
                table.entries().for_each(|(key, value)| copy.set(&key, value));
                Original::Table(copy, table.metatable(), table.is_frozen())
            }
            Value::Variable(variable) => Original::Variable(variable.get()),
            Value::Buffer(buffer) => Original::Buffer(buffer.to_vec()),
            Value::Thread(thread) => Original::Thread(thread.status()),
            _ => Original::Function,
        };
        self.by_address.extend(object.address().map(|address| (address, self.entries.len())));
        self.entries.push(Entry { object, path, original, earlier });
    }
}

impl Entry {
    pub fn changes(&self) -> Changes {
        let mut changes = self.earlier.clone();
        changes.contents |= match (&self.object, &self.original) {
            (Value::Table(now), Original::Table(then, metatable, frozen)) => {
                changes.metatable |= now.metatable() != *metatable || now.is_frozen() != *frozen;
                let set = now.entries().filter(|(key, value)| !then.get(key).is(value)).map(|(key, _)| key);
                let keys: Vec<_> = set.chain(then.keys().filter(|key| now.get(key).is_nil())).collect();
                // A list that play changed goes whole, with any tail of it that has left the array part.
                let length = if keys.is_empty() { 0 } else { now.list_size().max(then.sequence().count()) };
                let in_list = |key: &Value| {
                    key.as_number().is_some_and(|key| key.fract() == 0.0 && (1.0..=length as f64).contains(&key))
                };
                let list_changed = keys.iter().any(in_list);
                let tail = now.hashed_entries().map(|(key, _)| key).filter(|key| list_changed && in_list(key));
                let earlier =
                    std::mem::take(&mut changes.keys).into_iter().filter(|key| then.get(key).is(&now.get(key)));
                changes.keys = keys.iter().filter(|key| !in_list(key)).cloned().chain(tail).chain(earlier).collect();
                list_changed
            }
            (Value::Variable(now), Original::Variable(then)) => !now.get().is(then),
            (Value::Buffer(now), Original::Buffer(then)) => now.to_vec() != *then,
            (Value::Thread(now), Original::Thread(then)) => {
                now.status() != *then || *then == Some(ThreadStatus::Suspended)
            }
            _ => false,
        };
        changes
    }
}

/// A way to an object that has yet to be taken.
type Way = (u32, Step, Value);

/// Gives each object the path that is likeliest to lead to it after an edit: names before positions, and the mod
/// that made it before the others.
struct Walk<'a> {
    realm: &'a Realm,
    baseline: &'a mut Baseline,
    /// The mod in hand.
    owner: usize,
    by_name: VecDeque<Way>,
    /// Elements, upvalues and metatables.
    by_place: VecDeque<Way>,
    /// Variables that only point to what was made elsewhere.
    aliases: VecDeque<Way>,
    /// Values under object keys: the table's path, the key and the value.
    keyed: Vec<(u32, usize, Value)>,
    /// Elements that a later mod added, by that mod.
    later: Vec<Vec<Way>>,
}

impl Walk<'_> {
    /// Notes an object, unless it has a path or was not made by loading. Returns its new path.
    fn note(&mut self, parent: Option<u32>, step: Step, object: &Value) -> Option<u32> {
        let address = object.address().filter(|address| self.baseline.entry(*address).is_none())?;
        self.realm.vm.birth(address)?;
        let path = self.baseline.add_path(parent, step);
        self.baseline.add(object.clone(), path, Changes::default());
        Some(path)
    }

    /// Notes a table of the host's, whose contents the caller goes through in an order of its own.
    fn open(&mut self, parent: u32, holder: &Table, key: &str) -> Option<(u32, Table)> {
        let table = holder.field(key).into_table()?;
        let noted = self.note(Some(parent), Step::Key(self.realm.vm.string(key)), &table.clone().into());
        Some((noted.or_else(|| Some(self.baseline.entry(table.address())?.path))?, table))
    }

    fn way(&self, parent: u32, holder: &Table, key: &str) -> Way {
        (parent, Step::Key(self.realm.vm.string(key)), holder.field(key))
    }

    fn take(&mut self, (parent, step, object): Way) {
        let Some(path) = self.note(Some(parent), step, &object) else { return };
        match &object {
            Value::Table(table) => {
                let length = table.sequence().count() as f64;
                let in_list = |key: &Value| {
                    key.as_number().is_some_and(|key| key.fract() == 0.0 && (1.0..=length).contains(&key))
                };
                let keys = if self.realm.pending.id_of(table).is_some() {
                    vec![self.realm.pending.keys.callback.clone(), self.realm.pending.keys.arguments.clone()]
                } else if table.entries().any(|(key, value)| value.address().is_some() && !in_list(&key)) {
                    self.realm.sorted_keys(table).0
                } else {
                    Vec::new()
                };
                for key in keys.into_iter().filter(|key| !in_list(key)) {
                    match (table.get(&key), key.address()) {
                        (value, _) if value.address().is_none() => {}
                        (value, Some(address)) => self.keyed.push((path, address, value)),
                        (value, None) => self.by_name.push_back((path, Step::Key(key), value)),
                    }
                }
                for (value, maker, item) in self.realm.items_of(table) {
                    let way = (path, Step::Item(item), value);
                    if maker > self.owner { self.later[maker].push(way) } else { self.by_place.push_back(way) }
                }
                self.by_place.push_back((path, Step::Metatable, table.metatable().into()));
            }
            Value::Function(function) => {
                let proto = function.proto();
                let mut names = proto.iter().flat_map(|proto| proto.upvalue_names());
                for (index, value) in function.upvalues().into_iter().enumerate() {
                    let name = names.next().map_or_else(|| index.to_string().into_bytes(), Vec::from);
                    self.by_place.push_back((path, Step::Upvalue(name), value));
                }
                if proto.as_ref().is_some_and(|proto| !self.realm.code.unit_of(proto).origin.is_file()) {
                    self.aliases.push_back((path, Step::Upvalue(ENVIRONMENT.into()), function.env().into()));
                }
            }
            Value::Variable(variable) => self.by_name.push_back((path, Step::Content, variable.get())),
            _ => {}
        }
    }

    fn follow_names(&mut self) {
        while let Some(way) = self.by_name.pop_front() {
            self.take(way);
        }
    }

    fn follow_all(&mut self) {
        loop {
            while let Some(way) =
                self.by_name.pop_front().or_else(|| self.by_place.pop_front()).or_else(|| self.aliases.pop_front())
            {
                self.take(way);
            }
            let baseline = &self.baseline;
            let known = self.keyed.extract_if(.., |(_, key, _)| baseline.entry(*key).is_some());
            self.by_place.extend(
                known.filter_map(|(path, key, value)| Some((path, Step::KeyAt(baseline.entry(key)?.path), value))),
            );
            if self.by_place.is_empty() {
                return;
            }
        }
    }

    /// Goes through the files of the mod in hand that have run since the last walk.
    fn files(&mut self, root: u32) {
        let found = &self.realm.mods[self.owner];
        let Some((files_path, files)) = self.open(root, &found.record, "files") else { return };
        let units = found.files.borrow();
        for unit in &units[std::mem::replace(&mut self.baseline.walked[self.owner], units.len())..] {
            let Some((path, file)) = self.open(files_path, &files, &unit.origin.path) else { continue };
            self.by_name.push_back(self.way(path, &file, "result"));
            if let Some((variables_path, variables)) = self.open(path, &file, "variables") {
                for (name, is_alias) in &unit.outline().variables {
                    let (parent, step, value) = self.way(variables_path, &variables, name);
                    match (&value, is_alias) {
                        (Value::Variable(variable), true) => {
                            let noted = self.note(Some(parent), step, &value);
                            self.aliases.extend(noted.map(|path| (path, Step::Content, variable.get())));
                        }
                        (_, true) => self.aliases.push_back((parent, step, value)),
                        (_, false) => self.by_name.push_back((parent, step, value)),
                    }
                }
            }
            self.follow_names();
            self.by_place.push_back(self.way(path, &file, "declared"));
        }
    }

    fn run(&mut self) {
        let mods = &self.realm.mods;
        let mut roots = Vec::new();
        for found in mods {
            let noted = self.note(None, Step::Mod(found.id.clone()), &found.record.clone().into());
            roots.push(
                noted
                    .or_else(|| Some(self.baseline.entry(found.record.address())?.path))
                    .expect("a record is born while loading"),
            );
        }
        for (owner, found) in mods.iter().enumerate() {
            self.owner = owner;
            if let Some((path, kept)) = self.open(roots[owner], &found.record, "keep") {
                for (name, _) in kept.named_entries() {
                    self.take(self.way(path, &kept, &name));
                }
            }
        }
        self.follow_names();
        for (owner, found) in mods.iter().enumerate() {
            self.owner = owner;
            // These two are the same in every version of the mod. What they hold comes after the files' own names.
            ["mod", "globals"].into_iter().for_each(|key| self.take(self.way(roots[owner], &found.record, key)));
            let held = std::mem::take(&mut self.by_name);
            self.files(roots[owner]);
            self.by_name.extend(held);
            let rest = found.record.named_entries().into_iter().filter(|(key, _)| key != "resolved");
            let rest: Vec<_> = rest.map(|(key, _)| self.way(roots[owner], &found.record, &key)).collect();
            self.by_name.extend(rest);
            self.by_place.extend(std::mem::take(&mut self.later[owner]));
            self.follow_all();
        }
        for (found, root) in mods.iter().zip(roots) {
            self.by_name.push_back(self.way(root, &found.record, "resolved"));
        }
        self.follow_all();
    }
}

impl Realm {
    /// Notes what loading has made since the last call.
    pub fn extend_baseline(&self) {
        let mut baseline = self.baseline.take().unwrap_or_default();
        baseline.walked.resize(self.mods.len(), 0);
        let (by_name, by_place, aliases) = Default::default();
        let later = vec![Vec::new(); self.mods.len()];
        let mut walk = Walk {
            realm: self,
            baseline: &mut baseline,
            owner: 0,
            by_name,
            by_place,
            aliases,
            keyed: Vec::new(),
            later,
        };
        self.vm.guard().exempt(|| walk.run());
        self.vm.forget_births(|address| baseline.entry(address).is_some());
        baseline.early.get_or_insert(baseline.entries.len());
        self.baseline.replace(Some(baseline));
    }
}
