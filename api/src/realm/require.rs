//! `require`: what a name means, and which of the standard library's files a mod may name.

use std::collections::BTreeSet;

use tidelock_vfs::{Vfs, normalize, suggest};

use super::Realm;
use super::hints::missing_help;
use crate::code::Origin;
use crate::declare::{Result, namespace};
use crate::vm::Value;

const LIBRARIES: [&str; 10] = ["bit", "bit32", "buffer", "coroutine", "debug", "math", "os", "string", "table", "utf8"];

/// The modules of the standard library that mods may require, each as `@std/NAME`. Its other files can then change.
pub struct PublicModules(BTreeSet<String>);

impl PublicModules {
    /// The list comes with the library, which a guest has from its server.
    fn of(vfs: &Vfs) -> Self {
        let list = vfs.read_text("@std/public.txt").unwrap_or_default();
        Self(list.split_whitespace().map(|name| format!("@std/{name}")).collect())
    }

    /// The module with this name, or else the nearest whose folder holds it.
    pub fn enclosing<'a>(&self, name: &'a str) -> Option<&'a str> {
        let mut names = std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0));
        names.find(|name| self.0.contains(*name))
    }

    /// What to write in place of a name that is not among them.
    fn help(&self, name: &str) -> String {
        let names = self.0.iter().map(|known| known.trim_start_matches("@std/"));
        let similar = suggest(name.trim_start_matches("@std/"), names).map(|known| format!("@std/{known}"));
        match similar.as_deref().or_else(|| self.enclosing(name)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "the manual's page on the library lists its modules".into(),
        }
    }
}

impl Realm {
    /// The script that a name means to the file that called the running host function.
    pub fn resolve(&self, name: &str) -> Result<Origin> {
        let asking = self.calling_mod();
        let file = self.callers().find(|(unit, _)| unit.origin.is_file()).map(|(unit, _)| unit.name.clone());
        let file = file.unwrap_or_else(|| format!("{}/init.lua", self.mods[asking].id));
        self.resolve_in(asking, &file, name)
    }

    /// Whether `require` can answer a name without a file.
    pub fn is_provided(&self, owner: usize, name: &str) -> bool {
        let package = self.mods[owner].record.child("package");
        let holds = |table| package.field(table).into_table().is_some_and(|table| table.field(name).is_true());
        LIBRARIES.contains(&name) || holds("loaded") || holds("preload")
    }

    /// The script that `require(name)` means in a file of the mod `asking`.
    pub fn resolve_in(&self, asking: usize, file: &str, name: &str) -> Result<Origin> {
        let origin = self.find_module(asking, file, name)?;
        let module = origin.path.trim_end_matches(".lua");
        if origin.is_library() && !file.starts_with("@std/") && !self.public_modules().0.contains(module) {
            let help = self.public_modules().help(module);
            return Err(format!("module {name:?} is private to the library\nhelp: {help}"));
        }
        Ok(origin)
    }

    pub fn public_modules(&self) -> &PublicModules {
        self.public_modules.get_or_init(|| PublicModules::of(&self.setup.vfs))
    }

    /// [`Realm::resolve_in`], for the host, which may load any file of the library.
    pub fn find_module(&self, asking: usize, file: &str, name: &str) -> Result<Origin> {
        let (root, folder) =
            (file.split('/').next().unwrap_or(""), file.rsplit_once('/').map_or("", |(folder, _)| folder));
        let name = &name.replace('\\', "/");
        let path = if name.starts_with("./") || name.starts_with("../") {
            format!("{folder}/{name}")
        } else if let Some(path) = name.strip_prefix('@').filter(|_| !name.starts_with("@std/")) {
            let (id, rest) = path.split_once('/').unwrap_or((path, ""));
            let owner = self.owner_named(&id.to_lowercase());
            let is_waiting = |owner: &usize| *owner > self.owner() && self.is_declaring();
            if owner.filter(|owner| !is_waiting(owner)).is_none() {
                return Err(format!(
                    "mod `{id}` is not loaded before this one\nhelp: add it to [dependencies] in mod.toml"
                ));
            }
            let entry = if self.is_simulation { "init" } else { "client" };
            format!("{id}/{}", if rest.is_empty() { entry } else { rest })
        } else if name.starts_with('@') {
            name.clone()
        } else if name.ends_with(".lua") && self.setup.vfs.exists(&format!("{root}/{name}")) {
            format!("{root}/{name}")
        } else {
            format!("{root}/{}", name.replace('.', "/"))
        };
        let path = normalize(&path)
            .ok_or_else(|| format!("{name:?} leaves its mod\nhelp: write require(\"@other_mod/file\")"))?;
        self.find_script(asking, &path).ok_or_else(|| {
            let help = match path.starts_with("@std/") && root != "@std" {
                true => Some(self.public_modules().help(path.to_lowercase().trim_end_matches(".lua"))),
                false => self.similar_script(&path).or_else(|| missing_help(&format!("{name}.")).map(Into::into)),
            };
            let help = help.map_or(String::new(), |help| format!("\nhelp: {help}"));
            format!("module {name:?} not found: there is no {path}.lua{help}")
        })
    }

    /// Suggests a script that lies beside one that is missing.
    fn similar_script(&self, path: &str) -> Option<String> {
        let (folder, stem) = path.rsplit_once('/').unwrap_or((path, ""));
        let near = self.setup.vfs.list(folder);
        let stems = near.iter().filter_map(|file| file.rsplit('/').next()?.strip_suffix(".lua"));
        suggest(stem, stems).map(|stem| format!("did you mean `{stem}`?"))
    }
}

namespace!(
    /// Loading files.
    pub static REQUIRE: Namespace<Realm> = Functions("");

    /// Runs a script once, and returns what it returned. The name is `"./near"`, `"lib.json"` (from the mod's root),
    /// `"@other_mod"`, `"@other_mod/file"` or `"@std/name"`.
    fn require(realm: &Realm, name: String) -> Result<Value> {
        let package = realm.mods[realm.calling_mod()].record.child("package");
        let is_bare = !name.starts_with(['.', '@']);
        let known = |table: &str| {
            package.field(table).into_table().filter(|_| is_bare).map_or(Value::Nil, |table| table.field(&name))
        };
        if known("loaded").is_true() {
            return Ok(known("loaded"));
        }
        let result = match (known("preload"), realm.resolve(&name)) {
            (Value::Function(loader), _) => {
                realm.vm.call_through(&loader, &[realm.vm.string(&name)]).into_iter().next().into()
            }
            (_, Err(_)) if LIBRARIES.contains(&name.as_str()) => return Ok(realm.libraries.field(&name)),
            (_, origin) => realm.run_file(&origin?, &name)?,
        };
        let result = if result == Value::Bool(true) && known("loaded").is_true() { known("loaded") } else { result };
        if let Some(loaded) = package.field("loaded").into_table().filter(|loaded| is_bare && !loaded.is_frozen()) {
            loaded.set_field(&name, result.clone());
        }
        Ok(result)
    }
);
