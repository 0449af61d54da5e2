//! Uses of a mod that the manifest does not ask for.

use std::collections::{BTreeMap, BTreeSet};

use tidelock_vfs::{Problem, Vfs, suggest};

use super::scripts::Script;
use super::{Subject, finding};

/// For each mod: itself, its dependencies, optional or not, and theirs.
pub struct Needs(Vec<BTreeSet<String>>);

impl Needs {
    pub fn new(vfs: &Vfs) -> Self {
        let (mut needs, mut places) = (Vec::<BTreeSet<String>>::new(), BTreeMap::new());
        for (place, found) in vfs.mods().iter().enumerate() {
            let (required, optional) =
                (found.manifest.dependencies.keys(), found.manifest.optional_dependencies.keys());
            let mut ids: BTreeSet<String> = required.chain(optional).cloned().collect();
            let earlier: Vec<usize> = ids.iter().filter_map(|id| places.get(id).copied()).collect();
            ids.extend(earlier.into_iter().flat_map(|place| needs[place].clone()).chain([found.id.clone()]));
            places.insert(&found.id, place);
            needs.push(ids);
        }
        Self(needs)
    }

    pub fn declares(&self, owner: usize, id: &str) -> bool {
        self.0[owner].contains(id)
    }

    pub fn of(&self, owner: usize) -> impl Iterator<Item = &str> {
        self.0[owner].iter().map(String::as_str)
    }
}

impl Subject {
    /// Whether a mod names an optional dependency that is not here, and so may use names that nothing here declares.
    pub(super) fn misses_a_mod(&self, owner: usize) -> bool {
        self.needs.of(owner).any(|id| self.owner_named(id).is_none())
    }

    /// The problem with a script's use of `what` from mod `id`, if that is no dependency. With `is_vital`, the use
    /// fails where that mod is missing.
    pub(super) fn undeclared(&self, script: &Script, id: &str, what: &str, is_vital: bool) -> Option<Problem> {
        if self.needs.declares(script.owner, id) {
            return None;
        }
        let looks_first = script.given_to(&["mod.find"]).any(|asked| asked.text.eq_ignore_ascii_case(id));
        self.undeclared_by(script.author, id, what, is_vital && !looks_first)
    }

    /// The same for any file of the mod `owner`.
    pub(super) fn undeclared_by(&self, owner: usize, id: &str, what: &str, is_vital: bool) -> Option<Problem> {
        if self.needs.declares(owner, id) {
            return None;
        }
        let (author, is_here) = (&self.vfs.mods()[owner].id, self.owner_named(id).is_some());
        let table = if is_vital { "dependencies" } else { "optional_dependencies" };
        let help = match suggest(id, self.needs.of(owner)).filter(|_| !is_here) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("add {id} = \"*\" under [{table}] in mod.toml"),
        };
        // A mod with no manifest relies on the list that it is started with, which is right as long as it works.
        let is_certain = is_vital && (!is_here || self.vfs.exists(&format!("{author}/mod.toml")));
        Some(
            finding(is_certain, format!("`{what}` is from mod `{id}`, which is not a dependency of this one"))
                .help(help),
        )
    }
}
