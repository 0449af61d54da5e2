//! Capturing the simulation. `docs/save-format.md` describes the root table.

use std::collections::BTreeMap;

use tidelock_store::{Graph, ModRecord};
use tidelock_vfs::Problem;

use super::{Sim, Snapshot};
use crate::heap::{Capture, sidecar};
use crate::realm::pending::FIRST_PLAY_ID;
use crate::vm::Value;

impl Sim {
    fn capture_scripts(&self) -> Graph {
        let (vm, world, dormant) = (&self.vm, self.world(), self.dormant.borrow());
        let [mods, random, defaults, since, starts] = [(); 5].map(|()| vm.table());
        for (id, absent) in &dormant.mods {
            mods.set_field(id, absent.record.clone());
            random.set_field(id, absent.random.clone());
            since.set_field(id, absent.since as f64);
        }
        for found in &self.mods {
            mods.set_field(&found.id, found.record.clone());
            random.set_field(
                &found.id,
                vm.string(found.random.borrow().state().map(|word| format!("{word:016x}")).concat()),
            );
        }
        dormant.defaults.iter().for_each(|(class, properties)| defaults.set_field(class, properties.clone()));
        self.classes().by_name.iter().for_each(|(name, class)| defaults.set_field(name, class.properties.clone()));

        let mut entities: Vec<_> = world.all().chain(world.dormant()).collect();
        entities.sort_by_key(|(id, _)| *id);
        let mut pending = self.pending.all();
        pending.extend(dormant.pending.iter().filter(|entry| !self.pending.is_over(&entry.record)).cloned());
        pending.retain(|entry| entry.id >= FIRST_PLAY_ID);
        pending.sort_by_key(|entry| entry.id);
        pending.iter().for_each(|entry| {
            starts.set(&Value::Number(entry.id as f64), self.start_text(entry).map(|text| vm.str(text)))
        });
        let late = self.late_files().into_iter().map(|file| (self.mods[file.owner.unwrap_or(0)].id.clone(), file.path));
        let late = late.chain(dormant.late.iter().cloned()).map(|(id, path)| vm.list([vm.string(id), vm.string(path)]));

        let root = vm.record([
            ("mods", mods.into()),
            ("entities", vm.list(entities.into_iter().map(|(_, slot)| self.table_at(slot))).into()),
            ("pending", vm.list(pending.into_iter().map(|entry| entry.record)).into()),
            ("next_id", (self.pending.next_id.get() as f64).into()),
            ("players", vm.list(self.players.borrow().values().map(|player| player.0.clone())).into()),
            ("random", random.into()),
            ("defaults", defaults.into()),
            ("dormant_since", since.into()),
            ("late_files", vm.list(late).into()),
            ("serials", self.serials.borrow().clone().into()),
        ]);
        if !self.absent.borrow().is_empty() {
            root.set_field("absent_players", vm.list(self.absent.borrow().values().map(|player| player.0.clone())));
        }
        Capture::run(self, &root, &vm.record([("starts", starts.into())]))
    }

    /// Runs each mod's `save_state`. One that fails, or cannot run, gets an empty graph: its variables are saved anyway,
    /// and handing `load_state` half a table would lose them.
    pub(super) fn capture_sidecars(&self) -> BTreeMap<String, Graph> {
        let mut sidecars = self.dormant.borrow().sidecars.clone();
        let mut owners: Vec<_> =
            self.pending.handlers(b"save_state").iter().flat_map(|list| list.iter()).map(|entry| entry.owner).collect();
        owners.dedup();
        for owner in owners {
            let (id, data) = (&self.mods[owner].id, self.vm.table());
            let (graph, refusals) = match self.emit_to(owner, "save_state", &[data.clone().into()]) {
                true => sidecar::write(&data),
                false => (Graph::default(), Vec::new()),
            };
            for refusal in refusals {
                let help = "it holds tables, strings, numbers, booleans, vectors and entities; keep the rest in variables, which are saved whole";
                self.setup.output.problem(
                    Problem::error(format!("`save_state` of mod `{id}` leaves something out: {refusal}"))
                        .in_mod(id)
                        .help(help),
                );
            }
            sidecars.insert(id.clone(), graph);
        }
        sidecars
    }

    /// The present mods, as a save lists them.
    pub(super) fn mod_records(&self) -> Vec<ModRecord> {
        let present = self.setup.vfs.mods().iter().map(|found| ModRecord {
            id: found.id.clone(),
            version: found.manifest.version.to_string(),
            hash: self.setup.vfs.content_hash(&found.id),
            dormant: false,
            settings: self
                .setup
                .settings
                .get(&found.id)
                .into_iter()
                .flatten()
                .map(|(name, value)| (name.clone(), value.to_string()))
                .collect(),
        });
        present.collect()
    }

    /// The state between two ticks. It runs no script.
    pub(super) fn snapshot(&self, sidecars: BTreeMap<String, Graph>) -> Snapshot {
        self.finish_paths();
        let mut mods = self.mod_records();
        mods.extend(self.dormant.borrow().mods.values().map(|absent| absent.saved.clone()));
        let (mode, scripts) = (self.mode.borrow().clone(), self.capture_scripts());
        Snapshot { seed: self.seed, mode, mods, world: self.world().capture(), scripts, sidecars }
    }
}
