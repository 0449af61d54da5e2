//! The names by which an editor knows code.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::Debugger;
use crate::code::Unit;
use crate::realm::Realm;

/// Where the text of some code is.
pub enum Source {
    /// In a file.
    Disk(PathBuf),
    /// Only in the game: a bundled, zipped or downloaded file, one from before an edit, or a string that was loaded.
    Held {
        /// What to call it, which is also its path for [`Debugger::set_breakpoints`].
        name: String,
        /// For [`Debugger::source`].
        reference: u32,
    },
}

/// The names and texts that have been given a reference, which is their place plus one.
#[derive(Default)]
pub(super) struct Sources(RefCell<Vec<(String, Arc<str>)>>);

/// All code of a realm.
pub(super) fn units(realm: &Realm) -> impl Iterator<Item = Rc<Unit>> + '_ {
    (1..).map_while(|tag| realm.code.unit(tag))
}

fn is_present_file(unit: &Unit) -> bool {
    unit.origin.is_file() && !unit.is_stale
}

/// Code that is no file's present text has a name of its own, so that the file's breakpoints pass it by.
fn name_of(unit: &Unit) -> String {
    if is_present_file(unit) {
        return unit.name.clone();
    }
    let (kind, hash) = (if unit.origin.is_file() { "old" } else { "string" }, blake3::hash(unit.text.as_bytes()));
    let stem = unit.name.strip_suffix(".lua").unwrap_or(&unit.name);
    format!("{stem}.{kind}-{}.lua", &hash.to_hex()[..6])
}

fn location<'a>(realm: &'a Realm, unit: &Unit) -> Option<&'a Path> {
    realm.setup.vfs.location(&unit.name).filter(|_| is_present_file(unit))
}

/// Whether an editor means this code by `path`. For code that is in no file, any copy under the same name will do.
pub(super) fn is_meant(realm: &Realm, unit: &Unit, path: &str) -> bool {
    let (name, folded) = (name_of(unit).to_lowercase(), path.replace('\\', "/").to_lowercase());
    if let Some(location) = location(realm, unit) {
        let is_same = |path: PathBuf| location.canonicalize().is_ok_and(|location| location == path);
        return folded == name || Path::new(path).canonicalize().is_ok_and(is_same);
    }
    let ends_in = |ending: &str| Path::new(&folded).ends_with(ending);
    let is_library_copy = |rest| ends_in(&format!("stdlib/{rest}"));
    unit.origin.owner.is_some()
        && (ends_in(&name) || ends_in(&format!("@{name}")) || name.strip_prefix("@std/").is_some_and(is_library_copy))
}

impl Debugger {
    pub(super) fn source_of(&self, realm: &Realm, unit: &Unit) -> Source {
        // The editor's own spelling comes first, or it would open a file that it reaches by a link a second time.
        let has_text = |path: &str| std::fs::read(path).is_ok_and(|bytes| bytes == unit.text.as_bytes());
        let is_open = |path: &&String| {
            let is_file = Path::new(path).is_absolute() && Path::new(path).is_file();
            is_file && is_meant(realm, unit, path) && (location(realm, unit).is_some() || has_text(path))
        };
        let open = self.breakpoints.paths().iter().find(is_open).map(PathBuf::from);
        if let Some(path) = open.or_else(|| location(realm, unit)?.canonicalize().ok()) {
            return Source::Disk(path);
        }
        let (mut held, entry) = (self.sources.0.borrow_mut(), (name_of(unit), unit.text.clone()));
        let place = held.iter().position(|known| *known == entry).unwrap_or_else(|| {
            held.push(entry.clone());
            held.len() - 1
        });
        Source::Held { name: entry.0, reference: place as u32 + 1 }
    }

    /// The name and the text of a [`Source::Held`].
    pub fn source(&self, reference: u32) -> Option<(String, Arc<str>)> {
        self.sources.0.borrow().get((reference as usize).checked_sub(1)?).cloned()
    }

    /// The files that have been loaded, by name.
    pub fn loaded_sources(&self) -> Vec<Source> {
        let mut files = std::collections::BTreeMap::new();
        for realm in [true, false].into_iter().filter_map(|is_simulation| self.realm(is_simulation)) {
            for unit in units(&realm).filter(|unit| is_present_file(unit)) {
                files.entry(unit.name.clone()).or_insert_with(|| self.source_of(&realm, &unit));
            }
        }
        files.into_values().collect()
    }
}
