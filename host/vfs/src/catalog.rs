//! Every mod that could be loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::DirEntry;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::discover::{discover, file_name, is_root_file, stem};
use crate::found::keep_newer;
use crate::listing::Listing;
use crate::naming::{identify, to_id};
use crate::path::{fold, is_litter};
use crate::{Choices, Embedded, Found, Origin, Problem, Severity, limits, mods_at, suggest};

/// One thing in a mods folder, for those who call a mod by its folder or a pack by its name.
#[derive(Clone, Debug)]
struct Package {
    /// Folded, with and without the extension.
    names: [String; 2],
    ids: Vec<String>,
    problems: Vec<Problem>,
}

/// The bundled mods and those in the mods folders, one for each id.
#[derive(Clone, Debug)]
pub struct Catalog {
    mods: Vec<Found>,
    by_id: BTreeMap<String, usize>,
    packages: Vec<Package>,
    copies: Vec<Found>,
    problems: Vec<Problem>,
    /// With links resolved.
    pub(crate) mods_dirs: Vec<PathBuf>,
    pub(crate) bundled: Embedded,
    pub(crate) std: Embedded,
}

impl Catalog {
    /// Looks through `mods_dirs`, of which some may not exist. `bundled` has paths such as `outpost/init.lua`, and
    /// `std` such as `movement.lua`.
    pub fn scan(mods_dirs: &[PathBuf], bundled: Embedded, std: Embedded) -> Self {
        let mut catalog = Self {
            mods: Vec::new(),
            by_id: BTreeMap::new(),
            packages: Vec::new(),
            copies: Vec::new(),
            problems: Vec::new(),
            mods_dirs: Vec::new(),
            bundled,
            std,
        };
        let folders = bundled.iter().filter_map(|(path, _)| Some(path.split_once(['/', '\\'])?.0));
        for name in folders.filter(|name| !is_litter(name)).collect::<BTreeSet<_>>() {
            catalog.add(Found::listed(name, Origin::Bundled, Listing::embedded(bundled, &format!("{name}/"))));
        }
        // A copy on disk keeps the place in the order of the bundled mod that it replaces.
        let bundled_ids: BTreeSet<String> = catalog.by_id.keys().cloned().collect();
        for dir in mods_dirs {
            if let Err(error) = catalog.scan_dir(dir)
                && error.kind() != ErrorKind::NotFound
            {
                let problem = Problem::warning(format!("cannot read the mods folder: {error}"));
                catalog.problems.push(problem.at(dir.display().to_string(), None));
            }
        }
        catalog.sort(|found| (!bundled_ids.contains(&found.id), found.id.clone()));
        match mods_dirs.first().map(|dir| Choices::read(dir)) {
            Some(Ok(choices)) => catalog.obey(&choices),
            Some(Err(problem)) => catalog.problems.push(Problem { severity: Severity::Warning, ..problem }),
            None => {}
        }
        catalog
    }

    fn obey(&mut self, choices: &Choices) {
        self.problems.extend(choices.problems());
        for (id, is_enabled) in choices.by_id() {
            if let Some(&index) = self.by_id.get(&id) {
                self.mods[index].manifest.enabled = is_enabled;
            }
        }
        let places: BTreeMap<String, usize> = choices.order().into_iter().zip(0..).collect();
        self.sort(|found| places.get(&found.id).copied().unwrap_or(usize::MAX));
    }

    fn sort<K: Ord>(&mut self, key: impl FnMut(&Found) -> K) {
        self.mods.sort_by_cached_key(key);
        self.by_id = self.mods.iter().enumerate().map(|(index, found)| (found.id.clone(), index)).collect();
    }

    /// The ids of the installed mods that a player means by `name`, which may be a pack's.
    pub fn ids_of(&self, name: &str) -> Result<Vec<String>, Problem> {
        let installed = |Found { id, .. }| match self.get(&id) {
            Some(_) => Ok(id),
            None => Err(self.missing(&id, format!("mod `{id}` is not installed"))),
        };
        self.look_up(name, &mut Vec::new())?.into_iter().map(installed).collect()
    }

    /// Every mod, broken and disabled ones too: those that the player has ordered, the bundled, and then the rest by id.
    pub fn mods(&self) -> &[Found] {
        &self.mods
    }

    /// Every mod in the mods folders, also the copies that another one hides.
    pub fn copies(&self) -> &[Found] {
        &self.copies
    }

    /// The [content hash](crate::Vfs::content_hash) that a mod would have, if it and all its files can be read.
    pub fn content_hash(&self, found: &Found) -> Result<String, Problem> {
        if let Some(fault) = &found.fault {
            return Err(fault.clone());
        }
        let listing = found.list(&self.mods_dirs)?;
        for file in listing.files.values().filter(|file| file.digest().is_none()) {
            let unreadable = |error| found.refusal(&format!("cannot read `{}`: {error}", file.path));
            file.fetch(limits::FILE_BYTES).map_err(unreadable)?;
        }
        Ok(listing.content_hash())
    }

    /// What is amiss in the mods folders, such as two copies of a mod or a `.rar`. What is amiss within a mod is
    /// reported when it is selected.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    fn scan_dir(&mut self, dir: &Path) -> std::io::Result<()> {
        let real = dir.canonicalize()?;
        if self.mods_dirs.contains(&real) {
            return Ok(());
        }
        let mut entries: Vec<DirEntry> = dir.read_dir()?.flatten().collect();
        self.mods_dirs.push(real.clone());
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            let name = file_name(&path);
            if is_root_file(&name) {
                let problem = Problem::warning(format!("`{name}` lies directly in the mods folder, and is ignored"));
                self.problems
                    .push(problem.at(path.display().to_string(), None).help("give each mod a folder of its own"));
            } else if !is_litter(&name) {
                let mut discovery = discover(&path);
                if let [found] = &mut discovery.mods[..]
                    && found.origin.path() == Some(&path)
                    && entry.file_type().is_ok_and(|kind| kind.is_dir())
                {
                    found.real_folder = Some(real.join(entry.file_name()));
                }
                let ids = discovery.mods.iter().map(|found| found.id.clone()).collect();
                self.problems.extend_from_slice(&discovery.problems);
                self.packages.push(Package {
                    names: [fold(&name), fold(&stem(&path))],
                    ids,
                    problems: discovery.problems,
                });
                self.copies.extend_from_slice(&discovery.mods);
                discovery.mods.into_iter().for_each(|found| self.add(found));
            }
        }
        Ok(())
    }

    fn add(&mut self, found: Found) {
        match self.by_id.get(&found.id) {
            Some(&index) => self.problems.extend(keep_newer(&mut self.mods[index], found)),
            None => {
                self.by_id.insert(found.id.clone(), self.mods.len());
                self.mods.push(found);
            }
        }
    }

    /// The mod with this id.
    pub fn get(&self, id: &str) -> Option<&Found> {
        self.by_id.get(id).map(|&index| &self.mods[index])
    }

    /// The mods that a player means by `name`: an id, something in a mods folder, or a path.
    pub fn look_up(&self, name: &str, problems: &mut Vec<Problem>) -> Result<Vec<Found>, Problem> {
        let folded = fold(name);
        if let Some(found) = self.get(&folded) {
            return Ok(vec![found.clone()]);
        }
        let as_path =
            [name.to_owned(), name.replace('\\', "/")].map(PathBuf::from).into_iter().find(|path| path.exists());
        let is_path = name.contains(['/', '\\']);
        let package = self.packages.iter().find(|package| !package.ids.is_empty() && package.names.contains(&folded));
        if let Some(package) = package.filter(|_| as_path.is_none() || !name.contains('.')) {
            return Ok(package.ids.iter().filter_map(|id| self.get(id)).cloned().collect());
        }
        if let Some(path) = as_path {
            return mods_at(&path, problems);
        }
        if is_path {
            return Err(Problem::error(format!("there is no mod at `{name}`: no such file or folder")));
        }
        let found = self.get(&to_id(name)).or_else(|| self.get(&identify(name).0));
        found
            .map(|found| vec![found.clone()])
            .ok_or_else(|| self.missing(name, format!("mod `{name}` is not installed")))
    }

    /// An error with the best advice about a mod that is not here.
    pub(crate) fn missing(&self, name: &str, message: String) -> Problem {
        let (problem, id) = (Problem::error(message), identify(name).0);
        let is_meant = |package: &&Package| package.names.iter().any(|name| identify(name).0 == id);
        let mut unusable = self.packages.iter().filter(|package| !package.problems.is_empty());
        if let Some(Problem { file: Some(file), message, help, .. }) = unusable.find(is_meant).map(|it| &it.problems[0])
        {
            return problem
                .help(format!("{file}: {message}{}", help.as_ref().map_or(String::new(), |help| format!("; {help}"))));
        }
        let place = self.mods_dirs.first().map_or("the mods folder".to_owned(), |dir| dir.display().to_string());
        problem
            .help(format!("put its folder or zip in {place}"))
            .or_did_you_mean(suggest(name, self.by_id.keys().map(String::as_str)))
    }
}
