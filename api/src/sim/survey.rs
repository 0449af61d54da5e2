//! Loading the simulation only to see what the mods declare, going on past each mistake.

use std::collections::BTreeSet;
use std::rc::Rc;

use tidelock_sim::World;
use tidelock_vfs::Problem;

use super::behaviour::{Draft, misspelt};
use super::class::{CLASS, STATE};
use super::declarations::{Kind, Layer};
use super::{Sim, game};
use crate::declare::Record;
use crate::parts::{Media, paths_in};
use crate::realm::Realm;
use crate::vm::{Table, Value};
use crate::{OwnedEntry, Setup};

/// The names that loading has declared.
#[derive(Default)]
pub struct Declared {
    pub classes: BTreeSet<String>,
    pub components: BTreeSet<String>,
    pub modes: BTreeSet<String>,
    /// Those of all classes together.
    pub states: BTreeSet<String>,
    pub actions: BTreeSet<String>,
    pub console: Vec<OwnedEntry>,
    /// The warning for each patch with no target, after that target's name.
    pub idle_patches: Vec<(String, Problem)>,
    /// The full paths in the models of classes and archetypes, each with an error at its place.
    pub media: Vec<(Media, String, Problem)>,
    /// The mods whose top-level code did not run to its end, and so may declare more.
    pub unfinished: BTreeSet<usize>,
}

impl Sim {
    /// Reports each bad key of a table, and mends it, so that resolving gets as far as the next kind of mistake.
    fn mend(&self, layer: &Rc<Layer>, table: &Table, records: &[&'static Record], whose: &str) {
        for (key, value) in table.named_entries() {
            let (pair, alone) = ((layer.clone(), layer.clone()), self.vm.record([(&key, value.clone())]));
            let Err(problem) = Draft::default().add(self, &pair, &alone, records, whose) else { continue };
            self.setup.output.problem(problem);
            if !table.is_frozen() {
                table.set_field(&key, Value::Nil);
                let meant = misspelt(&key, records).filter(|meant| table.field(meant).is_nil());
                meant.into_iter().for_each(|meant| table.set_field(meant, value.clone()));
            }
        }
    }

    fn media(&self, layers: &[Rc<Layer>]) -> Vec<(Media, String, Problem)> {
        let mut found = Vec::new();
        for (layer, key) in layers.iter().flat_map(|layer| [(layer, "model"), (layer, "body")]) {
            let Some(model) = layer.def.field(key).into_table() else { continue };
            let home = self.owner_named(&layer.home).unwrap_or(layer.owner);
            for (media, path) in paths_in(&self.rooted_table(&model, &|_| home)) {
                let stem = path.rsplit(|c: char| !c.is_alphanumeric() && c != '_').nth(1).unwrap_or("model");
                let problem = layer.error(self, stem, "");
                found.push((media, path, problem));
            }
        }
        for section in self.data.get().clone().sections() {
            let Some(key) = section.keys.get("model") else { continue };
            let start = self.archetype_start(section).ok().and_then(|(_, start)| start.field("fields").into_table());
            let paths = start.and_then(|fields| fields.field("model").as_table().map(paths_in)).unwrap_or_default();
            found.extend(paths.into_iter().map(|(media, path)| (media, path, key.place.blame(Problem::error("")))));
        }
        found
    }

    /// The mods that `failures` name, and those that need them.
    fn unfinished(&self, failures: &[Problem]) -> BTreeSet<usize> {
        let mut owners: BTreeSet<usize> =
            failures.iter().filter_map(|it| self.owner_named(it.mod_id.as_ref()?)).collect();
        for (owner, found) in self.setup.vfs.mods().iter().enumerate() {
            let mut needs = found.manifest.dependencies.keys();
            if let Some(need) = needs.find(|id| self.owner_named(id).is_some_and(|need| owners.contains(&need))) {
                let message =
                    format!("the scripts of `{}` were read but not run, because `{need}` does not load", found.id);
                self.setup.output.problem(Problem::note(message).in_mod(&found.id));
                owners.insert(owner);
            }
        }
        owners
    }
}

/// Runs all top-level code, and reports all that is wrong with it to the setup's output.
pub fn load(setup: Setup) -> (Rc<Realm>, Declared) {
    let sim = Sim::new(setup, 0, World::new());
    let report = |problem| sim.setup.output.problem(problem);
    let failures = sim.load_mods("init").err().unwrap_or_default();
    let mut declared = Declared { unfinished: sim.unfinished(&failures), ..Declared::default() };
    sim.begin_round(true, None);
    // The event is held back if any `init` failed. A mod that it suspends has loaded its own.
    let has_loaded =
        |owner: &usize| sim.mods[*owner].files.borrow().iter().any(|unit| unit.origin.path.starts_with("init."));
    if !declared.unfinished.iter().all(has_loaded) {
        for owner in (0..sim.mods.len()).filter(|owner| !declared.unfinished.contains(owner)) {
            sim.while_loading(|| sim.emit_to(owner, "mods_loaded", &[]));
        }
    }
    failures.into_iter().chain(sim.take_halts()).for_each(report);

    let layers = sim.declarations.borrow().all_layers();
    for layer in &layers {
        let records: &[&Record] = if layer.kind == Kind::Mode { &[&game::MODE] } else { &[&CLASS] };
        sim.mend(layer, &layer.def, records, &format!("{} `{}`", layer.kind.word(), layer.name));
        let states = layer.def.field("states").into_table().filter(|_| layer.kind != Kind::Mode);
        for (state, table) in states.iter().flat_map(Table::named_entries) {
            if let Some(table) = table.as_table() {
                sim.mend(layer, table, &[&STATE, &CLASS], &format!("state `{state}` of class `{}`", layer.name));
            }
            declared.states.insert(state);
        }
    }
    for definition in &sim.declarations.borrow().definitions {
        let names = match definition.kind {
            Kind::Class => &mut declared.classes,
            Kind::Component => &mut declared.components,
            Kind::Mode => &mut declared.modes,
        };
        names.insert(definition.name.clone());
    }
    declared.actions.extend(sim.scheme.borrow().actions.iter().map(|action| action.name.clone()));
    declared.console = sim.owned_console_entries();
    declared.idle_patches = sim.declarations.borrow().idle_patches(&sim);

    // What a mod that broke off has declared may rest on what it has not.
    let is_finished = |id: &String| sim.owner_named(id).is_none_or(|owner| !declared.unfinished.contains(&owner));
    let unresolved = sim.while_loading(|| sim.resolve_declarations()).err().into_iter().flatten();
    unresolved.filter(|problem| problem.mod_id.as_ref().is_none_or(is_finished)).for_each(report);
    declared.media = sim.media(&layers);
    sim.find_levels().err().into_iter().flatten().for_each(report);
    (sim.realm.clone(), declared)
}
