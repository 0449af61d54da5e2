//! The list of a mod's files.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use crate::archive::Archive;
use crate::file::{Content, File, Stamp};
use crate::path::{fold, is_litter, is_product};
use crate::{Embedded, Origin, Problem, folder};

/// The files of one mod at one moment.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// By folded path.
    pub files: BTreeMap<String, Arc<File>>,
    /// Its folders on disk, and the targets of its links to files.
    pub places: Vec<PathBuf>,
    /// What was left out. Each names its file from the mod's root.
    pub warnings: Vec<Problem>,
}

impl Listing {
    /// Files must come in the order of their paths, so that the same twin wins in a folder and in a zip.
    pub fn add(&mut self, file: File) {
        match self.files.entry(fold(&file.path)) {
            entry if is_product(entry.key()) => {}
            Entry::Vacant(entry) => drop(entry.insert(Arc::new(file))),
            Entry::Occupied(mut entry) => {
                let hidden = &entry.get().path;
                let message = format!("`{hidden}` and `{0}` differ only in letter case; `{0}` is used", file.path);
                self.warnings.push(Problem::warning(message).at(&file.path, None).help("remove or rename one of them"));
                entry.insert(Arc::new(file));
            }
        }
    }

    /// The embedded files whose paths start with `folder`.
    pub fn embedded(files: Embedded, folder: &str) -> Self {
        let mut listing = Self::default();
        for (path, bytes) in files {
            if let Some(path) = path.replace('\\', "/").strip_prefix(folder)
                && !path.split('/').any(is_litter)
            {
                listing.add(File::built_in(path, bytes));
            }
        }
        listing
    }

    pub fn packed(archive: &Arc<Archive>, folder: &str) -> Self {
        let mut listing = Self::default();
        for position in archive.under(folder) {
            let member = &archive.members[position];
            let stamp = Stamp { size: member.size, modified: None, mark: member.crc.into() };
            listing.add(File::new(&member.path[folder.len()..], stamp, Content::Packed(archive.clone(), position)));
        }
        for link in archive.links.iter().filter_map(|link| link.strip_prefix(folder)) {
            listing.leave_out(link, "is a link, and links in a zip are not followed");
        }
        listing
    }

    /// Lists a mod as it is on disk now. Its links may lead into `mods_dirs`. The error says why it is refused.
    pub fn on_disk(origin: &Origin, mods_dirs: &[PathBuf]) -> Result<Self, String> {
        match origin {
            Origin::Bundled | Origin::Server => Ok(Self::default()),
            Origin::Folder(path) => folder::list(&path.canonicalize().map_err(|error| error.to_string())?, mods_dirs),
            Origin::Zip { path, folder } => Ok(Self::packed(&Arc::new(Archive::open(path)?), folder)),
            Origin::Script(path) => {
                let metadata = path.metadata().map_err(|error| error.to_string())?;
                let mut listing = Self::default();
                listing.add(File::on_disk("init.lua", path.clone(), &metadata));
                Ok(listing)
            }
        }
    }

    pub fn content_hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (key, file) in &self.files {
            hasher.update(key.as_bytes()).update(&[0]).update(&file.digest().map_or([0; 32], Into::into));
        }
        hasher.finalize().to_hex().to_string()
    }

    pub fn leave_out(&mut self, path: &str, why: &str) {
        self.warnings.push(Problem::warning(format!("`{path}` is left out: it {why}")).at(path, None));
    }
}
