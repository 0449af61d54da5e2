//! Which mods are tested, and which files of theirs hold tests.

use std::sync::Arc;

use tidelock_api::TestCase;
use tidelock_vfs::{Catalog, Origin, Plan, Problem, Selection, Vfs};

use super::Fault;

/// A mod whose tests are to run.
pub(crate) struct Suite {
    pub id: String,
    /// What to name so that it loads.
    pub named: Vec<String>,
    /// The files of it and its dependencies, or why it cannot load.
    pub vfs: Result<Arc<Vfs>, Vec<Problem>>,
}

/// A file of tests, and what it declares.
pub(crate) struct TestFile<'a> {
    pub suite: &'a Suite,
    /// Its `MOD_ID/PATH`; only the id, for a mod that cannot load.
    pub path: String,
    pub cases: Result<Vec<TestCase>, Vec<Fault>>,
}

/// The scripts in a folder and those below it.
pub(super) fn scripts_under(vfs: &Vfs, folder: &str) -> Vec<String> {
    let (mut folders, mut scripts) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in vfs.list(&folder) {
            if path.ends_with('/') {
                folders.push(path);
            } else if [".lua", ".luau"].iter().any(|ending| path.to_lowercase().ends_with(ending)) {
                scripts.push(path);
            }
        }
    }
    scripts.sort_by_cached_key(|path| path.to_lowercase());
    scripts
}

impl Suite {
    /// The scripts in its `tests/`, other than the helpers, whose names or folders start with `_`.
    pub fn paths(&self) -> Vec<String> {
        let scripts = self.vfs.iter().flat_map(|vfs| scripts_under(vfs, &format!("{}/tests", self.id)));
        scripts.filter(|path| !path.contains("/_")).collect()
    }
}

fn select(catalog: &Catalog, named: &[String]) -> Result<Plan, Vec<Problem>> {
    catalog.select(&Selection { named: named.to_vec(), ..Selection::default() })
}

/// The named mods; with no names, those in the mods folders that have tests.
pub(crate) fn suites(catalog: &Catalog, names: &[String]) -> Vec<Suite> {
    if names.is_empty() {
        let found = catalog.mods().iter().filter(|found| !matches!(found.origin, Origin::Bundled));
        let with_tests = found.filter_map(|found| {
            let named = vec![found.id.clone()];
            let suite = Suite { id: found.id.clone(), vfs: select(catalog, &named).map(|plan| plan.vfs), named };
            let has_folder = found.origin.path().is_some_and(|path| path.join("tests").is_dir());
            (!suite.paths().is_empty() || suite.vfs.is_err() && has_folder).then_some(suite)
        });
        return with_tests.collect();
    }
    let mut suites = Vec::<Suite>::new();
    for name in names {
        // A mod is tested alone, unless it needs another that is known only by its path.
        let with_others = names.iter().filter(|other| *other != name).chain([name]).cloned().collect();
        let attempt = |named: Vec<String>| select(catalog, &named).map(|plan| (plan.vfs, named));
        match attempt(vec![name.clone()]).or_else(|alone| attempt(with_others).map_err(|_| alone)) {
            Ok((vfs, named)) => {
                for loaded in vfs.mods().iter().filter(|loaded| loaded.named) {
                    if suites.iter().all(|suite| suite.id != loaded.id) {
                        suites.push(Suite { id: loaded.id.clone(), named: named.clone(), vfs: Ok(vfs.clone()) });
                    }
                }
            }
            Err(problems) => suites.push(Suite { id: name.clone(), named: Vec::new(), vfs: Err(problems) }),
        }
    }
    suites
}
