//! A mod that has been found, and which of two copies counts.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::discover::{file_name, is_root_file};
use crate::file::File;
use crate::listing::Listing;
use crate::naming::RESERVED;
use crate::{Manifest, Origin, Problem, folder, limits, manifest};

/// A mod in a [`Catalog`](crate::Catalog).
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
    /// Its folder with links resolved, where the scan knows that for free.
    pub(crate) real_folder: Option<PathBuf>,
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
        let mut found = Self {
            id: manifest.id.clone(),
            manifest,
            origin,
            fault,
            warnings,
            real_folder: None,
            manifest_file,
            listing,
        };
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
        let listing = match &self.real_folder {
            Some(root) => folder::list(root, mods_dirs),
            None => Listing::on_disk(&self.origin, mods_dirs),
        };
        let mut listing = listing.map_err(|why| self.refusal(&why))?;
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
