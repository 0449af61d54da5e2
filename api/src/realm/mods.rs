//! `mod`: what each mod knows of itself and of the others.

use std::cell::RefCell;
use std::rc::Rc;

use tidelock_sim::Random;
use tidelock_vfs::SettingValue;

use super::Realm;
use crate::code::Unit;
use crate::declare::{Record, alias, namespace};
use crate::vm::{Table, Value, Vm};

/// One mod in one realm.
pub struct Mod {
    pub id: String,
    /// All that it has declared or can reach: `files`, `globals`, `mod`, `keep`, `declared` and so on.
    pub record: Table,
    pub globals: Table,
    /// The files that have run, in the order in which they ended.
    pub files: RefCell<Vec<Rc<Unit>>>,
    pub random: RefCell<Random>,
}

impl Mod {
    pub(super) fn new(vm: &Vm, id: &str, seed: u64) -> Self {
        let (record, globals) = vm.noting_births(|| (vm.table(), vm.table()));
        Self { id: id.into(), record, globals, files: RefCell::default(), random: RefCell::new(Random::new(seed, id)) }
    }

    /// The table that its scripts know as `mod`.
    pub fn table(&self) -> Table {
        self.record.child("mod")
    }
}

impl Realm {
    /// The settings of a mod, by name.
    pub fn settings_of(&self, found: &tidelock_vfs::Mod) -> Vec<(String, SettingValue)> {
        let chosen = |name: &str| self.setup.settings.get(&found.id)?.get(name);
        let settings = found.manifest.settings.iter();
        settings.map(|(name, setting)| (name.clone(), chosen(name).unwrap_or(&setting.default).clone())).collect()
    }

    fn describe_mod(&self, owner: usize) -> Table {
        let (vm, table, settings) = (&self.vm, self.vm.table(), self.vm.table());
        table.set_field("id", vm.string(&self.mods[owner].id));
        if let Some(found) = self.setup.vfs.mods().get(owner) {
            table.set_field("name", vm.string(&found.manifest.name));
            table.set_field("version", vm.string(found.manifest.version.to_string()));
            for (name, value) in self.settings_of(found) {
                let value = match value {
                    SettingValue::Bool(value) => value.into(),
                    SettingValue::Number(number) => number.into(),
                    SettingValue::Text(text) => vm.string(text),
                };
                settings.set_field(&name, value);
            }
        }
        table.set_field("settings", settings.frozen());
        table
    }

    /// Gives a mod the globals that are its own.
    pub(super) fn furnish(&self, owner: usize) {
        let (vm, Mod { record, globals, .. }) = (&self.vm, &self.mods[owner]);
        let table = self.describe_mod(owner);
        let metatable = |name| self.hosts.borrow().get(name).cloned().and_then(Value::into_table);
        table.set_field("shared", (!self.is_job()).then(|| vm.table()));
        table.set_metatable(metatable("<mod>").as_ref());
        let (path, config) = (vm.string("?.lua;?/init.lua"), vm.string("/\n;\n?\n!\n-\n"));
        let package = vm.record([
            ("loaded", vm.table().into()),
            ("preload", vm.table().into()),
            ("path", path),
            ("config", config),
        ]);
        for (name, value) in [("mod", &table), ("package", &package), ("_G", globals)] {
            globals.set_field(name, value.clone());
        }
        for (name, value) in [("mod", table), ("package", package), ("globals", globals.clone()), ("files", vm.table())]
        {
            record.set_field(name, value);
        }
        globals.set_metatable(metatable("<globals>").as_ref());
        globals.set_trusts_libraries(true);
    }
}

/// The fields of `mod`.
pub static MOD_INFO: Record = Record {
    name: "ModInfo",
    doc: "What `mod` holds of the running mod, and `mod.find` gives of another.",
    keys: &[
        ("id", "string", "Its id."),
        ("name", "string", "Its name for players."),
        ("version", "string", "Its version, such as `\"1.2.0\"`."),
        ("settings", "table<string, any>", "The settings that its manifest declares; read-only."),
        ("shared", "table", "Plain data that the simulation writes and every client can read."),
    ],
};

alias!(ModInfo(Table) = "ModInfo");

namespace!(
    /// The running mod. It also has the fields of a `ModInfo`.
    pub static MOD: Namespace<Realm> = Functions("mod");

    /// Describes a mod that is part of this game, or returns `nil`.
    fn find(realm: &Realm, id: String) -> Option<ModInfo> {
        let owner = realm.setup.vfs.mods().iter().position(|found| found.id.eq_ignore_ascii_case(&id))?;
        let info = realm.describe_mod(owner);
        info.set_field("shared", (!realm.is_job()).then(|| realm.mods[owner].table().field("shared")));
        Some(ModInfo(info.frozen()))
    }

    /// Returns the id of the nearest other mod among the callers of the running function; if there is none, that of
    /// the mod whose callback is running.
    fn caller(realm: &Realm) -> String {
        let own = realm.calling_mod();
        let other = realm.callers().filter_map(|(unit, _)| unit.origin.owner).find(|owner| *owner != own);
        realm.mods[other.unwrap_or_else(|| realm.owner())].id.clone()
    }

    /// Gives a table that loading made a lasting name, and returns it. Saves then find it by that name, wherever
    /// the code has moved it.
    ///
    /// ```lua
    /// local scores = mod.keep("scores", {})
    /// ```
    fn keep(realm: &Realm, key: String, value: Value) -> crate::declare::Result<Value> {
        if !realm.is_loading() {
            return Err("`mod.keep` is for top-level code; whatever play makes is saved without it".into());
        }
        let kept = realm.mods[realm.calling_mod()].record.child("keep");
        if !kept.field(&key).is_nil() {
            return Err(format!("this mod already keeps something as {key:?}\nhelp: give each its own name"));
        }
        kept.set_field(&key, value.clone());
        Ok(value)
    }
);
