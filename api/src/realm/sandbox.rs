//! What scripts can reach, and the names under which saves know it.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Realm, bits, compat, data, events, files, io, log, mods, order, pending, require, safeguards, vfs};
use crate::declare::{Namespace, bind};
use crate::vm::{Function, Table, Value};

/// The API of both realms, other than `mod` and handles.
pub static NAMESPACES: [&Namespace<Realm>; 13] = [
    &events::EVENTS,
    &log::LOG,
    &log::PRINT,
    &io::IO,
    &data::DATA,
    &vfs::VFS,
    &require::REQUIRE,
    &compat::GLOBALS,
    &compat::MATH,
    &compat::OS,
    &compat::DEBUG,
    &compat::TABLE,
    &bits::BIT,
];

/// Gets hold of the functions that only appear as results of others.
const SPECIMENS: &str = "return (ipairs({})), coroutine.wrap(print), string.gmatch('', ''), (utf8.codes(''))";

/// Luau's functions that are replaced, and that their replacements call.
const ORIGINALS: [(&str, &str); 5] =
    [("os", "time"), ("os", "date"), ("string", "format"), ("debug", "info"), ("table", "sort")];

/// The host's own tables and functions. A save refers to them by name, so no name may change.
#[derive(Default)]
pub struct Hosts {
    by_name: BTreeMap<String, Value>,
    by_address: FxHashMap<usize, Rc<str>>,
    /// Models of the closures that library functions make, by their machine code.
    models: FxHashMap<usize, (&'static str, Function)>,
}

impl Hosts {
    pub fn add(&mut self, name: &str, value: Value) {
        if let Some(address) = value.address() {
            self.by_address.entry(address).or_insert_with(|| name.into());
        }
        self.by_name.insert(name.into(), value);
    }

    /// Freezes a table, and names it and what it holds.
    pub fn add_all(&mut self, name: &str, table: &Table) {
        self.add(name, table.clone().into());
        table.set_frozen(true);
        for (key, value) in table.named_entries() {
            let name = if name.is_empty() { key } else { format!("{name}.{key}") };
            match &value {
                Value::Table(inner) if !self.by_address.contains_key(&inner.address()) => self.add_all(&name, inner),
                _ => self.add(&name, value),
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.by_name.get(name)
    }

    pub fn name_of(&self, address: usize) -> Option<&Rc<str>> {
        self.by_address.get(&address)
    }

    /// The name and model of a closure that a library function made.
    pub fn model_of(&self, function: &Function) -> Option<&(&'static str, Function)> {
        self.models.get(&function.host_code()?)
    }

    pub fn model_named(&self, name: &[u8]) -> Option<&Function> {
        self.models.values().find(|(known, _)| known.as_bytes() == name).map(|(_, model)| model)
    }

    /// The names in a namespace, or among the globals.
    pub fn names_in(&self, namespace: &str) -> Vec<String> {
        let names = self.by_name.keys().map(|name| name.rsplit_once('.').unwrap_or(("", name)));
        let public = |(head, name): &(&str, &str)| *head == namespace && name.starts_with(char::is_alphabetic);
        names.filter(public).map(|(_, name)| name.into()).collect()
    }
}

impl Realm {
    /// A function that the sandbox keeps as `<name>`, and that no global leads to.
    pub(super) fn host_function(&self, name: &str) -> Function {
        let function = self.hosts.borrow().get(&format!("<{name}>")).cloned();
        function.and_then(Value::into_function).expect("`install` keeps it")
    }

    /// Fills a metatable, so that scripts can neither see nor change it.
    pub fn protect_metatable<const N: usize>(&self, metatable: &Table, name: &str, fields: [(&str, Value); N]) {
        fields.into_iter().for_each(|(key, value)| metatable.set_field(key, value));
        metatable.set_field("__metatable", self.vm.string(name));
        self.hosts.borrow_mut().add_all(&format!("<{name}>"), metatable);
    }

    /// Makes a metatable that scripts can neither see nor change.
    pub fn metatable<const N: usize>(&self, name: &str, fields: [(&str, Value); N]) -> Table {
        let metatable = self.vm.table();
        self.protect_metatable(&metatable, name, fields);
        metatable
    }

    /// Freezes the libraries and the API, and gives each mod its globals. `mod_functions` go in each `mod`.
    pub fn seal(self: &Rc<Self>, mod_functions: Table) {
        mods::MOD.fill(self, &mod_functions);
        let assign = bind(self, "__newindex", |realm, call| {
            let (Value::Table(globals), key) = (call.argument(0), call.argument(1)) else { return Ok(()) };
            if globals.is_frozen() {
                return Err("attempt to modify a readonly table".into());
            }
            if !realm.libraries.get(&key).is_nil() {
                globals.set_trusts_libraries(false);
            }
            globals.set(&key, call.argument(2));
            Ok(())
        });
        self.hosts.borrow_mut().add_all("", &self.libraries);
        self.libraries.set_trusts_libraries(true);
        self.metatable("globals", [("__index", self.libraries.clone().into()), ("__newindex", assign.into())]);
        self.metatable("mod", [("__index", mod_functions.into())]);
        // A job furnishes only the mods that it needs.
        if !self.is_job() {
            self.while_loading(|| (0..self.mods.len()).for_each(|owner| self.furnish(owner)));
        }
    }
}

pub(super) fn install(realm: &Rc<Realm>) {
    let (vm, libraries) = (&realm.vm, &realm.libraries);
    let specimens = realm.host_chunk("specimens", SPECIMENS);
    let functions: Vec<_> = specimens.into_iter().filter_map(Value::into_function).collect();
    for (name, model) in ["ipairs", "coroutine.wrap", "string.gmatch", "utf8.codes"].into_iter().zip(functions) {
        realm.hosts.borrow_mut().models.insert(model.host_code().expect("a library function"), (name, model));
    }
    for name in ["getfenv", "setfenv", "newproxy", "_G"] {
        libraries.set_field(name, Value::Nil);
    }
    for (library, name) in ORIGINALS {
        realm.hosts.borrow_mut().add(&format!("<{library}.{name}>"), libraries.child(library).field(name));
    }
    safeguards::install(realm);
    NAMESPACES.iter().for_each(|namespace| namespace.install(realm));
    io::install(realm);
    order::install(realm);
    files::install(realm);
    pending::install(realm);

    for (name, sample) in [("<string>", vm.string("")), ("<vector>", Value::Vector(glam::Vec3::ZERO))] {
        let metatable = vm.metatable_of(&sample).expect("the libraries give these a metatable").frozen();
        realm.hosts.borrow_mut().add(name, metatable.into());
    }
    realm.serials.borrow().set_metatable(Some(&realm.metatable("serials", [("__mode", vm.string("k"))])));
}
