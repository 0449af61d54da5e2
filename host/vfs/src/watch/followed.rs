//! One watched mod: how its files were when last reported, and how they differ now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use crate::file::{File, Stamp};
use crate::listing::Listing;
use crate::path::{extension, is_record};
use crate::{Mod, Origin};

/// The most bytes that are read just to tell later whether they change: for all new mods together, or one saved file.
pub(super) const HASH_BUDGET: u64 = 64 << 20;
/// How long a difference must stay the same to count.
const REST: Duration = Duration::from_millis(75);
/// The same for files that are gone or empty, as they are in the middle of a save.
const REST_WHEN_MISSING: Duration = Duration::from_millis(600);

/// One state of a file.
#[derive(Clone, PartialEq)]
struct Sighting {
    path: String,
    stamp: Stamp,
    digest: Option<blake3::Hash>,
}

pub(super) struct Followed {
    id: String,
    /// Tells which files the game has used.
    loaded: Arc<Listing>,
    /// By folded path. Only a report changes what counts as the contents here, so no edit can be missed.
    known: BTreeMap<String, Sighting>,
    /// When `known` was last compared with the disk.
    checked: SystemTime,
    /// How the disk differs from `known`, and since when.
    changes: BTreeMap<String, Option<Sighting>>,
    since: Instant,
    /// The size of a zip, which is unreadable for as long as it is being copied in.
    zip_size: Option<u64>,
    reported: Option<SystemTime>,
    /// Real paths. An event at one of them, or directly in one, concerns this mod.
    places: BTreeSet<PathBuf>,
    /// Whether it needs another look, even if no event comes.
    pub stirred: bool,
}

impl Followed {
    pub fn new(loaded: &Mod, budget: &mut u64) -> Self {
        let mut files: Vec<_> = loaded.listing.files.iter().collect();
        files.sort_by_key(|(_, file)| file.stamp.size);
        let mut sight = |file: &File| {
            // A zip member's stamp holds its checksum already.
            let digest = file.stamp.modified.and_then(|_| {
                file.known_digest().or_else(|| {
                    *budget = budget.checked_sub(file.stamp.size)?;
                    file.is_as_listed().then(|| file.digest()).flatten()
                })
            });
            Sighting { path: file.path.clone(), stamp: file.stamp, digest }
        };
        Self {
            id: loaded.id.clone(),
            loaded: loaded.listing.clone(),
            known: files.into_iter().map(|(key, file)| (key.clone(), sight(file))).collect(),
            checked: loaded.listing.files.values().map(|file| file.listed).min().unwrap_or_else(SystemTime::now),
            changes: BTreeMap::new(),
            since: Instant::now(),
            zip_size: None,
            reported: None,
            places: BTreeSet::new(),
            stirred: true,
        }
    }

    pub fn reloaded(mut self, loaded: &Mod) -> Self {
        // The reload may have read an edit that was undone before we saw it, which is then a change to report.
        for (key, file) in loaded.listing.files.iter().filter(|(_, file)| Some(file.listed) > self.reported) {
            if let Some(known) = self.known.get_mut(key)
                && known.digest.zip(file.known_digest()).is_some_and(|(known, read)| known != read)
            {
                (known.stamp, known.digest, self.stirred) = (Stamp::default(), None, true);
            }
        }
        Self { id: loaded.id.clone(), loaded: loaded.listing.clone(), ..self }
    }

    /// Compares the disk with what is known. Returns whether there are other folders to watch than before.
    pub fn look(&mut self, origin: &Origin, mods_dirs: &[PathBuf]) -> bool {
        let now = SystemTime::now();
        let listing = Listing::on_disk(origin, mods_dirs).unwrap_or_default();
        let mut changes = BTreeMap::new();
        for (key, file) in &listing.files {
            if let Some(sighting) = self.compare(key, file) {
                changes.insert(key.clone(), Some(sighting));
            }
        }
        let gone = self.known.keys().filter(|key| !listing.files.contains_key(*key) && self.matters(key));
        changes.extend(gone.map(|key| (key.clone(), None)));
        self.checked = now;
        let zip_size = match origin {
            Origin::Zip { path, .. } => path.metadata().ok().map(|metadata| metadata.len()),
            _ => None,
        };
        if changes != self.changes || zip_size != self.zip_size {
            (self.changes, self.zip_size, self.since) = (changes, zip_size, Instant::now());
        }

        let real =
            listing.places.iter().map(PathBuf::as_path).chain(origin.path()).filter_map(|it| it.canonicalize().ok());
        let places: BTreeSet<PathBuf> = real.chain(origin.path().and_then(entry_in_real_folder)).collect();
        let moved = places != self.places;
        self.places = places;
        // Files can be saved in a new folder before it is watched.
        self.stirred = moved || !self.changes.is_empty();
        moved
    }

    /// The new state of a file, if it has one.
    fn compare(&mut self, key: &str, file: &File) -> Option<Sighting> {
        if !self.matters(key) {
            return None;
        }
        let is_settled = file.stamp.is_settled_at(self.checked);
        let known = self.known.get_mut(key);
        let stands = |known: &Sighting| known.stamp == file.stamp && (is_settled || known.digest.is_none());
        if known.as_deref().is_some_and(stands) && !self.changes.contains_key(key) {
            return None;
        }
        let digest = (file.stamp.modified.is_some() && file.stamp.size <= HASH_BUDGET).then(|| file.digest()).flatten();
        match known {
            Some(known) if digest.and(known.digest).map_or(known.stamp == file.stamp, |was| Some(was) == digest) => {
                known.stamp = file.stamp;
                None
            }
            _ => Some(Sighting { path: file.path.clone(), stamp: file.stamp, digest }),
        }
    }

    /// A game that is run from within a mod's folder writes there. Such files count only if the game reads them.
    fn matters(&self, key: &str) -> bool {
        let is_output = is_record(key) || !key.contains('/') && matches!(extension(key).as_str(), "png" | "json");
        !is_output || self.loaded.files.get(key).is_some_and(|file| file.is_used())
    }

    pub fn is_among(&self, touched: &BTreeSet<PathBuf>) -> bool {
        touched.iter().flat_map(|path| path.ancestors().take(2)).any(|path| self.places.contains(path))
    }

    /// Files are watched through their folders, since a save often replaces the file itself.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.places.iter().filter(|place| place.is_dir()).cloned();
        own.chain(self.places.iter().filter_map(|place| Some(place.parent()?.to_owned())))
    }

    pub fn was_edited(&self) -> bool {
        self.reported.is_some() || !self.changes.is_empty()
    }

    pub fn is_at_rest(&self) -> bool {
        let is_missing = |change: &Option<Sighting>| change.as_ref().is_none_or(|file| file.stamp.size == 0);
        let rest = if self.changes.values().any(is_missing) { REST_WHEN_MISSING } else { REST };
        self.changes.is_empty() || self.since.elapsed() >= rest
    }

    /// Accepts the changes, and returns their paths.
    pub fn take_changes(&mut self) -> Vec<String> {
        if !self.changes.is_empty() {
            self.reported = Some(SystemTime::now());
        }
        let mut paths = Vec::new();
        for (key, change) in std::mem::take(&mut self.changes) {
            let before = self.known.remove(&key);
            paths.extend(change.as_ref().or(before.as_ref()).map(|file| format!("{}/{}", self.id, file.path)));
            self.known.extend(change.map(|file| (key, file)));
        }
        paths
    }
}

/// Where `path`, or the first folder on the way to it that is missing, would appear in a folder that exists.
fn entry_in_real_folder(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|entry| Some(entry.parent()?.canonicalize().ok()?.join(entry.file_name()?)))
}
