//! `vfs`: reading the files of mods.

use super::Realm;
use crate::declare::namespace;
use crate::vm::Str;

impl Realm {
    /// A path starts with a mod's id; one that does not is taken from the calling mod's root.
    pub fn asset_path(&self, path: &str) -> String {
        self.asset_path_in(self.calling_mod(), path)
    }

    /// The same for a path that is written in a file of `owner`.
    pub fn asset_path_in(&self, owner: usize, path: &str) -> String {
        let first = path.split(['/', '\\']).next().unwrap_or("").to_lowercase();
        let is_full = first == "@std" || self.setup.vfs.mods().iter().any(|found| found.id == first);
        if is_full { path.into() } else { format!("{}/{path}", self.mods[owner].id) }
    }
}

namespace!(
    /// The files of all mods, after overrides. A path is `MOD_ID/PATH`, or starts at the calling mod's root.
    pub static VFS: Namespace<Realm> = Functions("vfs");

    /// Returns a file's bytes, or `nil` and the reason.
    fn read(realm: &Realm, path: String) -> (Option<Str>, Option<String>) {
        match realm.setup.vfs.read(&realm.asset_path(&path)) {
            Ok(bytes) => (Some(realm.vm.str(bytes)), None),
            Err(problem) => (None, Some(problem.message)),
        }
    }

    /// Returns whether a file exists.
    fn exists(realm: &Realm, path: String) -> bool {
        realm.setup.vfs.exists(&realm.asset_path(&path))
    }

    /// Returns the full paths of what a folder holds, sorted. Those of folders end in `/`.
    fn list(realm: &Realm, folder: String) -> Vec<String> {
        realm.setup.vfs.list(&realm.asset_path(&folder))
    }
);
