//! The part of `mod` that carries old saves over.

use std::collections::BTreeMap;

use tidelock_vfs::{Problem, Version, parse_version};

use super::Sim;
use crate::declare::{Result, namespace};
use crate::vm::Function;

/// What mods have declared about their past.
#[derive(Default)]
pub struct Migrations {
    /// In the order declared.
    steps: Vec<(usize, Version, Function)>,
    renames: BTreeMap<String, String>,
}

impl Migrations {
    /// A mod's steps after the saved version, up to the current one, oldest first.
    pub fn due(&self, owner: usize, saved: &Version, current: &Version) -> Vec<(Version, Function)> {
        let due =
            self.steps.iter().filter(|(known, version, _)| *known == owner && saved < version && version <= current);
        let mut due: Vec<_> = due.map(|(_, version, step)| (version.clone(), step.clone())).collect();
        due.sort_by(|a, b| a.0.cmp(&b.0));
        due
    }

    /// Each name that a class has had since `name`, in order.
    pub fn later_names<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(name), |name| self.renames.get(*name).map(String::as_str))
            .take(self.renames.len() + 1)
    }
}

namespace!(
    /// `migration` and `rename_class` carry its old saves over.
    pub static MOD: Namespace<Sim> = Functions("mod");

    /// Declares a step for saves made before `version`. It runs once, after the restore and before `load_state`, and may
    /// touch the world. `step(data, old)` gets what `save_state` wrote, and the saved variables by file, even those that
    /// the code no longer has. If it fails, the save is not loaded.
    ///
    /// ```toml example/mod.toml
    /// version = "2.0.0"
    /// ```
    ///
    /// ```lua
    /// local score = 0
    /// mod.migration("2.0", function(_, old) score = old["init.lua"].kills * 10 end)
    /// ```
    fn migration(sim: &Sim, version: String, step: Function) -> Result {
        sim.declaring("a migration")?;
        let version = parse_version(&version)
            .ok_or_else(|| format!("{version:?} is not a version\nhelp: write it like \"1.2.0\""))?;
        let own = sim.setup.vfs.mods().get(sim.owner()).map(|found| &found.manifest.version);
        if let Some(own) = own.filter(|own| **own < version) {
            let problem =
                Problem::warning(format!("the migration to {version} will not run, since the mod is at {own}"));
            sim.setup.output.problem(sim.here(problem.help("raise `version` in mod.toml")));
        }
        sim.mods[sim.owner()].record.child("migrations").push(step.clone());
        sim.migrations.borrow_mut().steps.push((sim.owner(), version, step));
        Ok(())
    }

    /// Declares that saved entities of a class that no longer exists belong to another.
    fn rename_class(sim: &Sim, old: String, new: String) -> Result {
        sim.declaring("a renaming")?;
        sim.migrations.borrow_mut().renames.insert(sim.full_name(&old), sim.full_name(&new));
        Ok(())
    }
);
