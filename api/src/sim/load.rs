//! Restoring the simulation on whatever mods there are now.

mod entities;
mod pending;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tidelock_sim::{EntityId, Random};
use tidelock_store::{self as store, Graph, ModRecord};
use tidelock_vfs::{Problem, Severity, Version, parse_version};

use super::player::Player;
use super::{Restore, Sim, Snapshot};
use crate::code::Origin;
use crate::heap::{Past, Restorer, records, sidecar};
use crate::realm::pending::Entry;
use crate::vm::{Function, Table, Value};

/// A mod that a save has and this game lacks.
pub struct Absent {
    pub saved: ModRecord,
    pub record: Value,
    pub random: Value,
    /// The tick at which it went.
    pub since: u64,
}

/// What missing mods and classes own. It is written back into each save.
#[derive(Default)]
pub struct Dormant {
    pub mods: BTreeMap<String, Absent>,
    pub pending: Vec<Entry>,
    pub defaults: BTreeMap<String, Value>,
    pub sidecars: BTreeMap<String, Graph>,
    /// Mod and path.
    pub late: Vec<(String, String)>,
}

/// A mod's due migration steps, and its saved variables by file.
type Due = (usize, Vec<(Version, Function)>, Table);

/// The heap, restored.
struct Heap {
    root: Table,
    starts: Table,
    entities: FxHashMap<EntityId, Table>,
    migrations: Vec<Due>,
    notices: Vec<Problem>,
}

pub fn damaged(why: impl std::fmt::Display) -> Vec<Problem> {
    vec![Problem::error(format!("the save is damaged: {why}"))]
}

fn text(graph: &Graph, value: store::Value) -> String {
    if let store::Value::String(id) = value { graph.text(id) } else { String::new() }
}

impl Sim {
    /// Restores a snapshot into freshly loaded mods.
    pub(super) fn restore(&self, snapshot: &Snapshot, why: Restore) -> Result<(), Vec<Problem>> {
        records::check(&snapshot.scripts).map_err(damaged)?;
        let carried = self.require_late_files(&snapshot.scripts)?;
        let Heap { root, starts, mut entities, migrations, mut notices } =
            self.vm.without_collector(|| self.restore_heap(snapshot, !carried.is_empty())).map_err(damaged)?;
        self.adopt_mods(snapshot, &root);
        self.apply_rules();
        let stateless = self.adopt_entities(&root, why, &mut notices);
        self.charge_restored();
        let levels = self.follow_data_edits();
        if why == Restore::Reload {
            self.check_levels(levels, snapshot)?;
        }
        self.adopt_pending(&root, &starts, &carried, &mut notices);
        self.resume_jobs();
        self.resume_sounds();
        self.resume_streaming();
        if let Some(mode) = snapshot.mode.as_ref().filter(|mode| !self.classes().modes.contains_key(*mode)) {
            notices.push(Problem::warning(format!(
                "the mode `{mode}` is missing, so the game goes on without its callbacks"
            )));
        }

        self.begin_round(true, None);
        let saved = |owner: usize| snapshot.mods.iter().find(|saved| saved.id == self.mods[owner].id);
        let mut data_of = |owner: usize| match snapshot.sidecars.get(&self.mods[owner].id) {
            Some(graph) => {
                sidecar::read(self, graph, &mut |id| entities.entry(id).or_insert_with(|| self.table_of(id)).clone())
            }
            None => saved(owner).map(|_| self.vm.table()),
        };
        let data: Vec<_> = (0..self.mods.len()).map(|owner| self.vm.as_owner(owner, || data_of(owner))).collect();
        for (owner, steps, old) in migrations {
            let arguments = [data[owner].clone().unwrap_or_else(|| self.vm.table()).into(), old.into()];
            steps.iter().try_for_each(|(version, step)| self.migrate(owner, version, step, &arguments))?;
        }
        self.preset_variables();
        notices.into_iter().for_each(|notice| self.setup.output.problem(notice));
        for (owner, data) in data.into_iter().enumerate() {
            data.into_iter().for_each(|data| _ = self.emit_to(owner, "load_state", &[data.into()]));
        }
        for entity in stateless.into_iter().filter_map(|id| self.living(id)) {
            let (class, state) = (self.world().class(entity.slot), self.world().state(entity.slot));
            let initial = self.classes().get(class).and_then(|class| class.initial_state).filter(|_| state.is_none());
            self.transition(&entity, || initial).unwrap_or_else(|why| self.setup.output.problem(Problem::error(why)));
        }
        (0..self.mods.len() - 1)
            .filter(|owner| saved(*owner).is_none())
            .for_each(|owner| _ = self.emit_to(owner, "start", &[]));
        self.announce_changes(snapshot);
        Ok(())
    }

    /// Runs the files that were first required during play. Returns those that cannot run without the game around
    /// them, and so go on as they were saved.
    fn require_late_files(&self, graph: &Graph) -> Result<Vec<Origin>, Vec<Problem>> {
        self.begin_round(true, None);
        let mut carried = Vec::new();
        for (_, file) in graph.entries(graph.field(graph.root, "late_files")) {
            let mut parts = graph.entries(file).map(|(_, part)| text(graph, part));
            let (id, path) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            let origin = Origin { owner: self.owner_named(&id), path };
            if origin.owner.is_none() {
                self.dormant.borrow_mut().late.push((id, origin.path));
            } else if origin.is_file() && self.setup.vfs.exists(&self.name_of(&origin)) {
                self.compile_file(&origin).map_err(|problem| vec![problem])?;
                let first = self.pending.next_declared.get();
                let Err(problem) = self.load_file(&origin) else { continue };
                let declared = self.pending.all().into_iter().filter(|entry| entry.id >= first);
                declared.for_each(|entry| self.pending.cancel(&entry.record));
                let (name, why) = (self.name_of(&origin), &problem.message);
                let message = format!("{name} goes on as it was saved, because it failed to run again: {why}");
                let problem = Problem { message, severity: Severity::Warning, ..problem };
                self.setup.output.problem(problem.help("top-level code runs before the game is restored"));
                self.keep_late_file(origin.clone());
                carried.push(origin);
            }
        }
        Ok(carried)
    }

    fn restore_heap(&self, snapshot: &Snapshot, is_any_carried: bool) -> Result<Heap, String> {
        let graph = &snapshot.scripts;
        let mut restorer = Restorer::new(self, graph);
        let is_same_code = || self.mod_records().iter().eq(snapshot.mods.iter().filter(|saved| !saved.dormant));
        restorer.merge(!self.late_files().is_empty() && is_same_code())?;
        let classes = self.classes();
        for (_, entity) in graph.entries(graph.field(graph.root, "entities")) {
            let id = graph.entity_id(entity).map(EntityId);
            let class = id.and_then(|id| self.world().slot(id)).and_then(|slot| classes.get(self.world().class(slot)));
            self.vm.as_owner(class.map_or(0, |class| class.owner), || restorer.restore(entity))?;
        }
        let root = restorer
            .restore(graph.root)?
            .into_table()
            .filter(|root| root.metatable().is_none())
            .ok_or("it has no root")?;
        let starts = restorer.restore(graph.field(store::Value::Node(store::NodeId(0)), "starts"))?.into_table();

        let mut migrations = Vec::new();
        for (owner, found) in self.setup.vfs.mods().iter().enumerate() {
            let saved =
                snapshot.mods.iter().find(|saved| saved.id == found.id).and_then(|saved| parse_version(&saved.version));
            let steps =
                saved.map_or(Vec::new(), |saved| self.migrations.borrow().due(owner, &saved, &found.manifest.version));
            if !steps.is_empty() {
                migrations.push((owner, steps, Past::new(&mut restorer).variables_of(&found.id)?));
            }
        }
        let is_any_missing = snapshot.mods.iter().any(|saved| self.owner_named(&saved.id).is_none());
        let entities = std::mem::take(&mut restorer.entities);
        let migrated: Vec<_> = migrations.iter().map(|(owner, ..)| *owner).collect();
        let notices = restorer.finish(is_any_missing || is_any_carried, &migrated)?;
        Ok(Heap { root, starts: starts.unwrap_or_else(|| self.vm.table()), entities, migrations, notices })
    }

    fn adopt_mods(&self, snapshot: &Snapshot, root: &Table) {
        let (random, mut dormant) = (root.child("random"), self.dormant.borrow_mut());
        for found in &self.mods {
            let state = random.field(&found.id).to_text().unwrap_or_default();
            let words = [0, 1, 2, 3]
                .map(|word| state.get(word * 16..word * 16 + 16).and_then(|hex| u64::from_str_radix(hex, 16).ok()));
            if let [Some(a), Some(b), Some(c), Some(d)] = words {
                found.random.replace(Random::from_state([a, b, c, d]));
            }
            if found.globals.keys().any(|key| !self.libraries.get(&key).is_nil()) {
                found.globals.set_trusts_libraries(false);
            }
        }
        for saved in snapshot.mods.iter().filter(|saved| self.owner_named(&saved.id).is_none()) {
            let since =
                root.child("dormant_since").field(&saved.id).as_number().map_or(self.tick.get(), |tick| tick as u64);
            let (record, random) = (root.child("mods").field(&saved.id), random.field(&saved.id));
            dormant.mods.insert(
                saved.id.clone(),
                Absent { saved: ModRecord { dormant: true, ..saved.clone() }, record, random, since },
            );
            dormant
                .sidecars
                .extend(snapshot.sidecars.get_key_value(&saved.id).map(|(id, graph)| (id.clone(), graph.clone())));
        }
        for (key, players) in [("players", &self.players), ("absent_players", &self.absent)] {
            let list = root.child(key);
            let saved = list.sequence().filter_map(Value::into_table).map(Player);
            players.replace(saved.filter_map(|player| Some((player.id()?, player))).collect());
        }
        self.serials.replace(root.child("serials"));
        self.mode.replace(snapshot.mode.clone());
    }

    fn migrate(
        &self,
        owner: usize,
        version: &Version,
        step: &Function,
        arguments: &[Value],
    ) -> Result<(), Vec<Problem>> {
        let result = self.enter(owner, || self.vm.call(step, arguments));
        let failure = result.and_then(Result::err).map(|failure| self.problem_of(&failure, owner, ""));
        let Some(problem) = self.take_halts().pop().or(failure) else { return Ok(()) };
        let message = format!(
            "migration {version} of mod `{}` failed, so nothing was changed: {}",
            self.mods[owner].id, problem.message
        );
        Err(vec![Problem { message, mod_id: None, ..problem }])
    }

    /// Emits `mods_changed`, if any mod has come, gone or changed its version.
    fn announce_changes(&self, snapshot: &Snapshot) {
        let mut versions: BTreeMap<&str, [Option<String>; 2]> = BTreeMap::new();
        snapshot
            .mods
            .iter()
            .filter(|saved| !saved.dormant)
            .for_each(|saved| versions.entry(&saved.id).or_default()[0] = Some(saved.version.clone()));
        self.setup
            .vfs
            .mods()
            .iter()
            .for_each(|found| versions.entry(&found.id).or_default()[1] = Some(found.manifest.version.to_string()));
        versions.retain(|_, [old, new]| old != new);
        let changes = versions.into_iter().map(|(id, [old, new])| {
            let change = if old.is_none() {
                "added"
            } else if new.is_none() {
                "removed"
            } else {
                "updated"
            };
            let [id, change, old, new] =
                [Some(id.into()), Some(change.into()), old, new].map(|text| text.map(|text| self.vm.str(text)).into());
            self.vm.record([("id", id), ("change", change), ("old_version", old), ("new_version", new)])
        });
        let changes = self.vm.list(changes);
        if !changes.at(1).is_nil() {
            self.emit("mods_changed", &[changes.into()]);
        }
    }
}
