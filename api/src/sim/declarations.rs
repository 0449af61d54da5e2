//! Classes, components and modes as mods declare them, and the layers that each is made of.

use std::collections::BTreeMap;
use std::rc::Rc;

use tidelock_vfs::{Problem, Severity};

use super::Sim;
use crate::code::Unit;
use crate::declare::{FromLua, Result};
use crate::mistakes::{problem_from, unknown};
use crate::vm::{Table, Value};

/// How long a line of ancestors and components may be.
const MOST_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Class,
    Component,
    Mode,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Component => "component",
            Self::Mode => "mode",
        }
    }
}

/// One table that a mod declared: a definition, or a patch to one.
pub struct Layer {
    pub kind: Kind,
    /// The full name of what it defines or patches.
    pub name: String,
    pub def: Table,
    pub owner: usize,
    /// The mod that its bare names belong to.
    pub home: String,
    place: Option<(Rc<Unit>, u32)>,
}

impl Layer {
    pub fn full_name(&self, name: &str) -> String {
        if name.contains(':') { name.into() } else { format!("{}:{name}", self.home) }
    }

    /// An error in this table, on the first line from its start that has `word`.
    pub fn error(&self, sim: &Sim, word: &str, message: &str) -> Problem {
        let problem = problem_from(message).in_mod(&sim.mods[self.owner].id);
        let Some((unit, start)) = &self.place else { return problem };
        let has_word = |line: &str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|found| found == word);
        let offset = unit.text.lines().skip((*start as usize).saturating_sub(1)).position(has_word).unwrap_or(0);
        problem.at(&unit.name, Some(start + offset as u32))
    }

    /// Reads a key of this table, or of one within it.
    pub fn read<T: FromLua<Sim>>(
        &self,
        sim: &Sim,
        table: &Table,
        key: &str,
    ) -> std::result::Result<Option<T>, Problem> {
        let explain = |why| self.error(sim, key, &format!("`{key}` of {} `{}`: {why}", self.kind.word(), self.name));
        Option::<T>::from_lua(sim, table.field(key)).map_err(explain)
    }
}

type Layers = Vec<(Rc<Layer>, Rc<Layer>)>;

/// All that mods have declared. Classes and components share one space of names, and modes have another.
#[derive(Default)]
pub struct Declarations {
    /// In load order.
    pub definitions: Vec<Rc<Layer>>,
    by_name: BTreeMap<(bool, String), Rc<Layer>>,
    patches: BTreeMap<(bool, String), Vec<Rc<Layer>>>,
}

impl Declarations {
    fn names(&self, is_mode: bool) -> impl Iterator<Item = &str> + Clone {
        self.by_name.keys().filter(move |key| key.0 == is_mode).map(|key| key.1.as_str())
    }

    /// The definitions, and then the patches.
    pub fn all_layers(&self) -> Vec<Rc<Layer>> {
        self.definitions.iter().chain(self.patches.values().flatten()).cloned().collect()
    }

    /// A warning for each patch of something that does not exist, after the name of that.
    pub fn idle_patches(&self, sim: &Sim) -> Vec<(String, Problem)> {
        let idle = self.patches.iter().filter(|(key, _)| !self.by_name.contains_key(key));
        let idle = idle.flat_map(|((is_mode, _), patches)| patches.iter().map(|patch| (*is_mode, patch)));
        let warn = |(is_mode, patch): (bool, &Rc<Layer>)| {
            let message =
                format!("this patch does nothing: {}", unknown(patch.kind.word(), &patch.name, self.names(is_mode)));
            let problem = patch.error(sim, "patch", &message);
            (patch.name.clone(), Problem { severity: Severity::Warning, ..problem })
        };
        idle.map(warn).collect()
    }

    /// The layers of a definition, weakest first: its parent's, its components', its own, and its patches. Each comes
    /// with the definition that it is part of.
    pub fn layers(&self, sim: &Sim, definition: &Rc<Layer>) -> std::result::Result<Layers, Problem> {
        let mut layers = Vec::new();
        self.gather(sim, definition, &mut Vec::new(), &mut layers).map(|()| layers)
    }

    fn gather(
        &self,
        sim: &Sim,
        definition: &Rc<Layer>,
        within: &mut Vec<String>,
        layers: &mut Layers,
    ) -> std::result::Result<(), Problem> {
        let (is_mode, name) = (definition.kind == Kind::Mode, &definition.name);
        if within.contains(name) || within.len() > MOST_DEPTH {
            let message = format!(
                "`{name}` is built on itself, or more than {MOST_DEPTH} deep: {} -> {name}",
                within.join(" -> ")
            );
            return Err(definition.error(sim, "extends", &message));
        }
        if layers.iter().any(|(known, _)| Rc::ptr_eq(known, definition)) {
            return Ok(());
        }
        within.push(name.clone());
        let own: Vec<_> =
            [definition].into_iter().chain(self.patches.get(&(is_mode, name.clone())).into_iter().flatten()).collect();
        for (key, kind) in [("extends", definition.kind), ("components", Kind::Component)] {
            for layer in own.iter().filter(|_| !is_mode || key == "extends") {
                for base in layer.read::<Vec<String>>(sim, &layer.def, key)?.into_iter().flatten() {
                    let base = layer.full_name(&base);
                    let found = self.by_name.get(&(is_mode, base.clone()));
                    if let Some(found) = found.filter(|found| found.kind != kind) {
                        let help = "`extends` takes a class, and `components` takes components";
                        let message = format!("`{base}` is a {}\nhelp: {help}", found.kind.word());
                        return Err(layer.error(sim, key, &message));
                    }
                    let why = || sim.undeclared(kind, &base, self.names(is_mode));
                    self.gather(sim, found.ok_or_else(|| layer.error(sim, key, &why()))?, within, layers)?;
                }
            }
        }
        within.pop();
        layers.extend(own.into_iter().map(|layer| (layer.clone(), definition.clone())));
        Ok(())
    }
}

impl Sim {
    /// Refuses a declaration that comes too late for a restore to repeat it.
    pub(super) fn declaring(&self, what: &str) -> Result {
        if self.is_loading() && self.baseline.borrow().is_none() {
            return Ok(());
        }
        Err(format!(
            "{what} can only be declared while mods load\nhelp: move it to the top level of init.lua, or of a file required there"
        ))
    }

    /// Notes a class of the host's own, which has nothing until mods patch it.
    pub(super) fn declare_bare_class(&self, name: &str) {
        let (def, owner) = (self.vm.table(), self.mods.len() - 1);
        let layer =
            Rc::new(Layer { kind: Kind::Class, name: name.into(), def, owner, home: "std".into(), place: None });
        let mut declarations = self.declarations.borrow_mut();
        declarations.by_name.insert((false, name.into()), layer.clone());
        declarations.definitions.push(layer);
    }

    /// Notes a definition or a patch, and returns its table.
    pub(super) fn declare(&self, kind: Kind, name: &str, def: Table, is_patch: bool) -> Result<Table> {
        self.declaring(&format!("a {}", if is_patch { "patch" } else { kind.word() }))?;
        let (name, owner, home) = (self.full_name(name), self.owner(), self.mods[self.calling_mod()].id.clone());
        let place = self.callers().find(|(unit, _)| unit.origin.is_file() && !unit.origin.is_library());
        let layer = Rc::new(Layer { kind, name: name.clone(), def: def.clone(), owner, home, place });
        let (key, mut declarations) = ((kind == Kind::Mode, name.clone()), self.declarations.borrow_mut());
        let holder = self.mods[owner].record.child(if key.0 { "modes" } else { "classes" });
        if is_patch {
            holder.child(&format!("{name} patches")).push(def.clone());
            declarations.patches.entry(key).or_default().push(layer);
            return Ok(def);
        }
        let prefix = name.split(':').next().unwrap_or("");
        if name.ends_with(':') || prefix != layer.home && prefix != self.mods[owner].id {
            return Err(format!(
                "`{name}` is not a name of this mod\nhelp: use a bare name; to change another mod's {}, patch it",
                kind.word()
            ));
        }
        if declarations.by_name.contains_key(&key) {
            return Err(format!("`{name}` is declared twice\nhelp: give each its own name, or patch the first"));
        }
        holder.set_field(&name, Value::from(def.clone()));
        declarations.by_name.insert(key, layer.clone());
        declarations.definitions.push(layer);
        Ok(def)
    }
}
