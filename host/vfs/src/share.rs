//! Mods that pass between machines: what a server may hand out, and mounting what a client was handed.

use std::any::Any;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use semver::Version;

use crate::file::{Content, File};
use crate::listing::Listing;
use crate::naming::{RESERVED, to_id};
use crate::path::{fold, is_litter, is_record, tidy};
use crate::{Blob, Catalog, Manifest, Mod, Origin, Plan, Problem, Vfs, limits, manifest};

const ID_BYTES: usize = 255;
const PATH_BYTES: usize = 1024;

/// Whether `c` can break a line, steer a terminal or reorder the text round it.
fn is_unruly(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a mod can have this id.
pub fn is_sound_id(id: &str) -> bool {
    (1..=ID_BYTES).contains(&id.len()) && to_id(id) == id && !RESERVED.contains(&id)
}

/// The spelling by which `path`, from a mod's root, is compared with others, if it may pass between machines: it is
/// tidy, stays in its mod, is plain text, and names nothing hidden.
pub fn sound_path_key(path: &str) -> Option<String> {
    let is_sound = (1..=PATH_BYTES).contains(&path.len())
        && tidy(path, 0).is_some_and(|tidy| tidy == path)
        && path.split('/').count() <= limits::PATH_DEPTH
        && !path.split('/').any(is_litter)
        && !path.contains(is_unruly);
    is_sound.then(|| fold(path))
}

/// The files of a game that other machines may have, each with its path from its mod's root.
#[derive(Debug, Default)]
pub struct SharedFiles {
    /// For each of [`Vfs::mods`].
    pub mods: Vec<Vec<(String, Blob)>>,
    /// The standard library.
    pub std: Vec<(String, Blob)>,
    /// A warning for each file that the game can read here but that is not handed out.
    pub withheld: Vec<Problem>,
}

/// A mod of a server, all of whose files are at hand.
#[derive(Debug)]
pub struct Received {
    /// Must pass [`is_sound_id`].
    pub id: String,
    /// The manifest may not state it, since a folder's name can.
    pub version: Version,
    /// Each file's path, which must pass [`sound_path_key`], where it is, and the hash that every read is checked for.
    pub files: Vec<(String, Blob, [u8; 32])>,
}

impl Vfs {
    /// What a server may hand out.
    pub fn shared_files(&self) -> SharedFiles {
        let folders = self.mods().iter().filter(|it| matches!(it.origin, Origin::Folder(_)));
        let roots: HashSet<PathBuf> = folders.filter_map(|it| it.origin.path()?.canonicalize().ok()).collect();
        let entry = |file: &Arc<File>| (file.path.clone(), Blob(file.clone()));
        let mut shared = SharedFiles { std: self.std.files.values().map(entry).collect(), ..SharedFiles::default() };
        for Mod { id, origin, listing, .. } in self.mods() {
            let mut files = Vec::new();
            for (key, file) in listing.files.iter().filter(|(key, file)| !is_record(key) || file.is_used()) {
                let why = match (origin, &file.content) {
                    _ if sound_path_key(key).and(sound_path_key(&file.path)).is_none() => "its name is not plain text",
                    (Origin::Folder(_), Content::Disk(location)) if !is_within(location, &roots) => {
                        "it is gone, or links to a file that is hidden or in no loaded mod"
                    }
                    _ => {
                        // The watcher must follow what clients read, too.
                        file.mark_used();
                        files.push(entry(file));
                        continue;
                    }
                };
                let message = format!("`{id}/{}` is not sent to players: {why}", file.path.replace(is_unruly, "?"));
                shared.withheld.push(Problem::warning(message).in_mod(id));
            }
            shared.mods.push(files);
        }
        shared
    }
}

/// Whether `location`, with its links resolved, is a file of one of the mods at `roots` that is not hidden.
fn is_within(location: &Path, roots: &HashSet<PathBuf>) -> bool {
    let Ok(real) = location.canonicalize() else { return false };
    let inner = real.ancestors().find(|folder| roots.contains(*folder)).and_then(|root| real.strip_prefix(root).ok());
    inner.is_some_and(|inner| !inner.iter().any(|name| is_litter(&name.to_string_lossy())))
}

impl Catalog {
    /// The files of the bundled mods and the standard library, also those that a copy on disk replaces.
    pub fn built_in_files(&self) -> impl Iterator<Item = Blob> + use<> {
        let (bundled, std) = (self.bundled, self.std);
        bundled.iter().chain(std).map(|(_, bytes)| Blob::built_in(bytes))
    }

    /// The files of the player's own mod `id`, each with its [`sound_path_key`].
    pub fn own_files(&self, id: &str) -> Vec<(String, Blob)> {
        let own = self.get(id).filter(|found| found.origin != Origin::Bundled);
        let Some(listing) = own.and_then(|found| found.list(&self.mods_dirs).ok()) else { return Vec::new() };
        listing.files.iter().map(|(key, file)| (key.clone(), Blob(file.clone()))).collect()
    }
}

impl Plan {
    /// Mounts a server's mods in the order given, with its standard library. `keepsake` lives as long as the files can
    /// be read. Warnings about the mods are the server's business, and there are none here.
    pub fn received(
        mods: Vec<Received>,
        std: Vec<(String, Blob, [u8; 32])>,
        keepsake: impl Any + Send + Sync,
    ) -> Result<Self, Problem> {
        let mods = mods.into_iter().map(Received::into_mod).collect::<Result<_, _>>()?;
        let (mut vfs, _) = Vfs::of(mods, list(std));
        vfs.keepsake = Some(Box::new(keepsake));
        Ok(Self { vfs: Arc::new(vfs), skipped: Vec::new(), problems: Vec::new(), default_mode: None })
    }
}

impl Received {
    fn into_mod(self) -> Result<Mod, Problem> {
        let Self { id, version, files } = self;
        let listing = list(files);
        let mut manifest = Manifest { id: id.clone(), name: id.clone(), ..Manifest::implied("") };
        let fault = match listing.files.get(manifest::FILE).map(|file| file.read(limits::MANIFEST_BYTES)) {
            Some(Ok(bytes)) => manifest.read(&bytes).1.map(|fault| fault.message),
            Some(Err(error)) => Some(error.to_string()),
            None => None,
        };
        if let Some(fault) = fault {
            let fault: String = fault.chars().filter(|&c| !is_unruly(c)).take(200).collect();
            let problem = Problem::error(format!("cannot read the manifest of the server's mod `{id}`: {fault}"));
            return Err(problem.in_mod(id).help("the server may run another version of the game"));
        }
        (manifest.id, manifest.version) = (id.clone(), version);
        for text in [&mut manifest.name, &mut manifest.description] {
            *text = text.replace(is_unruly, " ");
        }
        Ok(Mod { id, named: false, manifest, origin: Origin::Server, listing: Arc::new(listing) })
    }
}

fn list(files: Vec<(String, Blob, [u8; 32])>) -> Listing {
    let mut listing = Listing::default();
    for (path, blob, hash) in files {
        listing.add(File::new(&path, blob.0.stamp, Content::Checked(blob, hash)));
    }
    listing
}
