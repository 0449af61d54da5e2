//! The callbacks of a class, a state or a mode, once inheritance, components, patches and wraps are resolved.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tidelock_vfs::Problem;

use super::Sim;
use super::declarations::{Kind, Layer};
use crate::declare::{Record, describe};
use crate::vm::{Function, Table, Value};

/// Joins callbacks in Lua, so that a task can wait inside them. Saved tasks resume in this text.
const GLUE: &str = "
local function join(first, second)
    return function(...) first(...) return second(...) end
end
local function around(outer, wrapped)
    local function inner(...) if wrapped then return wrapped(...) end end
    return function(...) return outer(inner, ...) end
end
return join, around";

/// Words in their own right, though they are close to a known key.
const WORDS: [&str; 8] = ["stats", "status", "stages", "opponents", "extents", "replicated", "on_edit", "on_send"];

/// A function, and the mod in whose name it runs.
#[derive(Clone)]
pub struct Callback {
    pub function: Function,
    pub owner: usize,
}

/// What something does in one state.
pub struct Behaviour {
    /// Its callbacks, methods and constants.
    pub members: Table,
    callbacks: FxHashMap<String, Callback>,
}

impl Behaviour {
    pub fn callback(&self, name: &str) -> Option<&Callback> {
        self.callbacks.get(name)
    }
}

/// A behaviour as the layers so far describe it.
#[derive(Clone, Default)]
pub struct Draft {
    members: BTreeMap<String, (Value, usize)>,
    /// The components' callbacks, which run before the class's own, each with its component.
    joined: BTreeMap<String, Vec<(String, Callback)>>,
    wraps: BTreeMap<String, Vec<Callback>>,
}

/// The known key that an unknown one is a slip of the finger away from. Other names are the mod's own.
pub fn misspelt(key: &str, records: &[&'static Record]) -> Option<&'static str> {
    let known = || records.iter().flat_map(|record| record.keys).map(|(name, ..)| *name);
    let is_near = |name: &&str| {
        let slips = 1 + usize::from(name.len() >= 10 && !name.starts_with("on_"));
        // Each letter that one has and the other lacks takes a slip. That is far quicker to tell than the distance.
        let is_alike = key.chars().filter(|letter| !name.contains(*letter)).count() <= slips;
        name.len() >= 6
            && name.len().abs_diff(key.chars().count()) <= slips
            && is_alike
            && strsim::damerau_levenshtein(key, name) <= slips
    };
    let is_unknown = key.len() < 40 && !WORDS.contains(&key) && known().all(|name| name != key);
    known().filter(|_| is_unknown).find(is_near)
}

impl Draft {
    /// Adds one table of a layer. `records` list the keys with a meaning; `whose` names the table for messages.
    pub fn add(
        &mut self,
        sim: &Sim,
        (layer, part_of): &(Rc<Layer>, Rc<Layer>),
        table: &Table,
        records: &[&'static Record],
        whose: &str,
    ) -> Result<(), Problem> {
        // A suspended mod's changes to another's class would stop that class too.
        let is_silenced = sim.vm.guard().is_suspended(layer.owner);
        for (key, value) in table.named_entries() {
            let is_function = matches!(value, Value::Function(_));
            // A class may have `on_tick`, for `e:send("tick")`; nothing sends to a mode.
            let meant = (key == "on_tick" && part_of.kind == Kind::Mode).then_some("on_update");
            let meant = meant.or_else(|| misspelt(&key, records));
            if let Some(meant) = meant.filter(|meant| meant.starts_with("on_") || !is_function) {
                let what = if meant.starts_with("on_") { "callback" } else { "key" };
                return Err(layer.error(
                    sim,
                    &key,
                    &format!("unknown {what} `{key}` in {whose}\nhelp: did you mean `{meant}`?"),
                ));
            }
            let known = records.iter().flat_map(|record| record.keys).find(|(name, ..)| *name == key);
            match known.map(|(_, lua_type, _)| lua_type.starts_with("fun")) {
                Some(false) => continue,
                Some(true) if !is_function && value != Value::Bool(false) => {
                    return Err(layer.error(
                        sim,
                        &key,
                        &format!("`{key}` in {whose} must be a function, but is {}", describe(&value)),
                    ));
                }
                _ if is_silenced && is_function && self.members.contains_key(&key) => continue,
                _ => {}
            }
            if part_of.kind == Kind::Component && *table == layer.def && key.starts_with("on_") {
                let joined = self.joined.entry(key).or_default();
                joined.retain(|(component, _)| *component != part_of.name);
                let function = value.into_function().filter(|_| !is_silenced);
                joined
                    .extend(function.map(|function| (part_of.name.clone(), Callback { function, owner: layer.owner })));
            } else {
                self.members.insert(key, (value, layer.owner));
            }
        }
        let wraps = layer.read::<Table>(sim, table, "wrap")?.filter(|_| !is_silenced);
        for (key, _) in wraps.iter().flat_map(Table::named_entries) {
            if let Some(meant) = misspelt(&key, records).filter(|meant| meant.starts_with("on_")) {
                return Err(layer.error(
                    sim,
                    &key,
                    &format!("unknown callback `{key}` in `wrap` of {whose}\nhelp: did you mean `{meant}`?"),
                ));
            }
            let function = wraps.as_ref().map(|wraps| layer.read(sim, wraps, &key)).transpose()?.flatten();
            self.wraps
                .entry(key)
                .or_default()
                .extend(function.map(|function| Callback { function, owner: layer.owner }));
        }
        Ok(())
    }

    pub fn finish(self, sim: &Sim, glue: &Glue) -> Behaviour {
        let members = sim.vm.table();
        let mut callbacks = FxHashMap::default();
        for (name, (value, owner)) in self.members {
            members.set_field(&name, value.clone());
            callbacks.extend(value.into_function().map(|function| (name, Callback { function, owner })));
        }
        let joins = self
            .joined
            .into_iter()
            .flat_map(|(name, list)| list.into_iter().rev().map(move |(_, first)| (name.clone(), first, false)));
        let wraps = self
            .wraps
            .into_iter()
            .flat_map(|(name, list)| list.into_iter().map(move |outer| (name.clone(), outer, true)));
        for (name, added, is_wrap) in joins.chain(wraps) {
            let inner = callbacks.remove(&name).filter(|inner| !sim.vm.guard().is_suspended(inner.owner));
            let callback = match (inner, is_wrap) {
                (None, false) => added,
                (inner, _) => {
                    let owner = inner.as_ref().map_or(added.owner, |inner| inner.owner);
                    let arguments = [added.function.into(), inner.map(|inner| inner.function).into()];
                    let made = sim
                        .vm
                        .call(&glue.0[usize::from(is_wrap)], &arguments)
                        .ok()
                        .and_then(|mut made| made.pop()?.into_function());
                    Callback { function: made.expect("the glue makes a function"), owner }
                }
            };
            members.set_field(&name, callback.function.clone());
            callbacks.insert(name, callback);
        }
        Behaviour { members, callbacks }
    }
}

/// The functions of [`GLUE`].
pub struct Glue(Vec<Function>);

impl Glue {
    pub fn new(sim: &Sim) -> Self {
        Self(sim.host_chunk("glue", GLUE).into_iter().filter_map(Value::into_function).collect())
    }
}
