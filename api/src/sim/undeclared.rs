//! The error for a class, a component or a mode that nothing has declared.

use std::collections::BTreeMap;

use super::Sim;
use super::declarations::Kind;
use crate::mistakes::{bare, namesake, unknown};

/// For each class and component that the standard library can declare, by its bare name, the module to require.
pub type LibraryIndex = BTreeMap<(Kind, String), String>;

/// Reads the library's source, since a module that nobody has required has not run.
fn index_library(sim: &Sim) -> LibraryIndex {
    let (vfs, public) = (&sim.setup.vfs, sim.public_modules());
    let files = vfs.list("@std").into_iter().flat_map(|it| if it.ends_with('/') { vfs.list(&it) } else { vec![it] });
    let mut index = LibraryIndex::new();
    for file in files {
        let Some(module) = file.strip_suffix(".lua").and_then(|name| public.enclosing(name)) else { continue };
        let text = vfs.read_text(&file).unwrap_or_default();
        for kind in [Kind::Class, Kind::Component] {
            let start = format!("world.{}(\"", kind.word());
            for (name, _) in text.split(&start).skip(1).filter_map(|rest| rest.split_once('"')) {
                index.entry((kind, name.into())).or_insert_with(|| module.into());
            }
        }
    }
    index
}

impl Sim {
    /// Points to another mod's of that name, else to the library's module that declares one, else to a near name.
    pub(super) fn undeclared<'a>(
        &self,
        kind: Kind,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> String {
        let index = self.library_index.get_or_init(|| index_library(self));
        match index.get(&(kind, bare(name).into())).filter(|_| namesake(name, known.clone()).is_none()) {
            Some(module) => {
                format!("unknown {} `{name}`\nhelp: the library declares it: add require(\"{module}\")", kind.word())
            }
            None => unknown(kind.word(), name, known),
        }
    }
}
