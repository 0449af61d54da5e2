//! From `MOD...` and `--mod-list` to the names of mods.

use std::path::Path;

use tidelock_vfs::{ModList, Problem, read_mod_list};

use super::args::ModArgs;
use crate::Config;
use crate::launch::scan;

pub(super) struct Chosen {
    /// Those of the list, and then those of the command line.
    pub names: Vec<String>,
    /// The default mode, where a lock file states it and no further mod is named.
    pub mode: Option<String>,
}

impl ModArgs {
    /// Fails if the list is a lock file, and any of its mods is missing or differs.
    pub(super) fn choose(&self, config: &Config) -> Result<Chosen, Vec<Problem>> {
        let given = self.given();
        let (listed, mode) = match self.list().map_err(|problem| vec![problem])? {
            ModList::Names(names) => (names, None),
            ModList::Lock(lock) => {
                let names = lock.verify(&scan(&config.mods_dirs), &given)?;
                let adds_nothing = given.iter().all(|name| names.contains(name));
                (names, lock.mode.filter(|_| adds_nothing))
            }
        };
        Ok(Chosen { names: [listed, given].concat(), mode })
    }

    /// The same names, whatever a lock file pins them to.
    pub(super) fn names(&self) -> Result<Vec<String>, Problem> {
        let listed = match self.list()? {
            ModList::Names(names) => names,
            ModList::Lock(lock) => lock.ids().map(str::to_owned).collect(),
        };
        Ok([listed, self.given()].concat())
    }

    fn list(&self) -> Result<ModList, Problem> {
        self.mod_list.as_deref().map_or(Ok(ModList::Names(Vec::new())), read_mod_list)
    }

    fn given(&self) -> Vec<String> {
        let mut names = Vec::new();
        for word in &self.mods {
            if Path::new(word).exists() {
                names.push(word.clone());
            } else {
                names.extend(word.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned));
            }
        }
        names
    }
}
