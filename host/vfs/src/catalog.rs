//! Every mod that could be loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::discover::{discover, file_name, is_root_file, stem};
use crate::files::{File, Listing};
use crate::naming::{RESERVED, identify, to_id};
use crate::path::{fold, is_litter};
use crate::{Choices, Embedded, Manifest, Origin, Problem, Severity, limits, manifest, suggest};

/// A mod in a [`Catalog`].
#[derive(Clone, Debug)]
pub struct Found {
    /// The same as the manifest's.
    pub id: String,
    /// For a broken mod, as much as could be read.
    pub manifest: Manifest,
    /// Where it is.
    pub origin: Origin,
    /// Why it cannot be loaded, if it cannot.
    pub fault: Option<Problem>,
    pub(crate) warnings: Vec<Problem>,
    manifest_file: Option<Arc<File>>,
    /// Folders are listed only when they are selected.
    listing: Option<Arc<Listing>>,
}

impl Found {
    pub(crate) fn new(
        name: &str,
        origin: Origin,
        manifest_file: Option<Arc<File>>,
        listing: Option<Arc<Listing>>,
    ) -> Self {
        let mut manifest = Manifest::implied(name);
        let (warnings, fault) = match manifest_file.as_ref().map(|file| file.read(limits::MANIFEST_BYTES)) {
            None => (Vec::new(), None),
            Some(Ok(bytes)) => manifest.read(&bytes),
            Some(Err(error)) => {
                let problem = Problem::error(format!("cannot read {}: {error}", manifest::FILE));
                (Vec::new(), Some(problem.in_mod(&manifest.id).at(format!("{origin}/{}", manifest::FILE), None)))
            }
        };
        let mut found = Self { id: manifest.id.clone(), manifest, origin, fault, warnings, manifest_file, listing };
        if found.id.is_empty() || RESERVED.contains(&found.id.as_str()) {
            let why = match found.id.as_str() {
                "" => "its name has no letter or digit to make an id of".to_owned(),
                id => format!("the id `{id}` is reserved"),
            };
            found.fault = Some(found.refusal(&why).help("rename it, or set another `id` in its mod.toml"));
        }
        found
    }

    pub(crate) fn listed(name: &str, origin: Origin, listing: Listing) -> Self {
        Self::new(name, origin, listing.files.get(manifest::FILE).cloned(), Some(Arc::new(listing)))
    }

    pub(crate) fn refusal(&self, why: &str) -> Problem {
        Problem::error(format!("cannot load {}: {why}", self.origin)).in_mod(&self.id)
    }

    pub(crate) fn list(&self, mods_dirs: &[PathBuf]) -> Result<Arc<Listing>, Problem> {
        if let Some(listing) = &self.listing {
            return Ok(listing.clone());
        }
        let mut listing = Listing::on_disk(&self.origin, mods_dirs).map_err(|why| self.refusal(&why))?;
        // The watcher must compare with the manifest that was read, not with one saved since.
        if let (Some(read), Some(listed)) = (&self.manifest_file, listing.files.get_mut(manifest::FILE)) {
            *listed = read.clone();
        }
        Ok(Arc::new(listing))
    }

    /// When the file that makes this a mod was last saved.
    fn modified(&self) -> Option<SystemTime> {
        let path = self.origin.path()?;
        let modified = |path: &Path| path.metadata().ok()?.modified().ok();
        let root_files = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        root_files
            .filter(|file| is_root_file(&file_name(file)))
            .filter_map(|file| modified(&file))
            .max()
            .or(modified(path))
    }
}

/// One thing in a mods folder, for those who call a mod by its folder or a pack by its name.
#[derive(Clone, Debug)]
struct Download {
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
    downloads: Vec<Download>,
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
            downloads: Vec::new(),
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
        catalog.mods.sort_by_cached_key(|found| (!bundled_ids.contains(&found.id), found.id.clone()));
        catalog.by_id = catalog.mods.iter().enumerate().map(|(index, found)| (found.id.clone(), index)).collect();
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
        self.mods.sort_by_key(|found| places.get(&found.id).copied().unwrap_or(usize::MAX));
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
        let mut paths: Vec<PathBuf> = dir.read_dir()?.flatten().map(|entry| entry.path()).collect();
        self.mods_dirs.push(real);
        paths.sort();
        for path in paths {
            let name = file_name(&path);
            if is_root_file(&name) {
                let problem = Problem::warning(format!("`{name}` lies directly in the mods folder, and is ignored"));
                self.problems
                    .push(problem.at(path.display().to_string(), None).help("give each mod a folder of its own"));
            } else if !is_litter(&name) {
                let discovery = discover(&path);
                let ids = discovery.mods.iter().map(|found| found.id.clone()).collect();
                self.problems.extend_from_slice(&discovery.problems);
                self.downloads.push(Download {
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
        let download =
            self.downloads.iter().find(|download| !download.ids.is_empty() && download.names.contains(&folded));
        if let Some(download) = download.filter(|_| as_path.is_none() || !name.contains('.')) {
            return Ok(download.ids.iter().filter_map(|id| self.get(id)).cloned().collect());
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
        let is_meant = |download: &&Download| download.names.iter().any(|name| identify(name).0 == id);
        let mut unusable = self.downloads.iter().filter(|download| !download.problems.is_empty());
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

/// The mods in a folder, a zip or a script, of which there is at least one. Warnings go to `problems`.
pub fn mods_at(path: &Path, problems: &mut Vec<Problem>) -> Result<Vec<Found>, Problem> {
    let is_manifest = fold(&file_name(path)) == manifest::FILE;
    let discovery = discover(&if is_manifest { Path::new(".").join(path).with_file_name("") } else { path.to_owned() });
    if discovery.mods.is_empty() {
        let problem = discovery.problems.into_iter().next().unwrap_or_else(|| {
            Problem::error(format!("`{}` is not a mod", path.display())).help("name a folder, a .zip or a .lua file")
        });
        return Err(Problem { severity: Severity::Error, ..problem });
    }
    problems.extend(discovery.problems);
    Ok(discovery.mods)
}

/// Leaves in `kept` the better of two copies of a mod, and says so unless that goes without saying.
pub(crate) fn keep_newer(kept: &mut Found, mut other: Found) -> Option<Problem> {
    if kept.origin == Origin::Bundled {
        *kept = other;
        return None;
    }
    let real = |found: &Found| match &found.origin {
        Origin::Zip { path, folder } => Some(path.canonicalize().ok()?.join(folder)),
        origin => origin.path()?.canonicalize().ok(),
    };
    if other.origin == Origin::Bundled || real(kept) == real(&other) {
        return None;
    }
    let rank = |found: &Found| (found.fault.is_none(), found.manifest.version.clone(), found.modified());
    if rank(&other) > rank(kept) {
        std::mem::swap(kept, &mut other);
    }
    let describe = |found: &Found| match &found.fault {
        Some(fault) => format!("{} (broken: {})", found.origin, fault.message),
        None => format!("{} (version {})", found.origin, found.manifest.version),
    };
    let message = format!("two copies of mod `{}`: using {}, not {}", kept.id, describe(kept), describe(&other));
    Some(Problem::warning(message).in_mod(&kept.id).help("remove the one that you do not want"))
}
