//! Giving a path to each object that loading made.

use std::collections::VecDeque;

use super::baseline::{Baseline, Changes, Step, is_index};
use super::closures::ENVIRONMENT;
use crate::realm::Realm;
use crate::vm::{Table, Value};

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
                let length = table.sequence().count();
                let in_list = |key: &Value| is_index(key, length);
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
