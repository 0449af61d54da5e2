//! The offered files that a client has without its cache.

use std::collections::{HashMap, HashSet};

use tidelock_vfs::{Blob, Catalog, sound_path_key};

use super::{Hash, Offer, OfferedFile};

/// Whether `blob` holds the bytes of `file`.
pub(super) fn is_copy(blob: &Blob, file: &OfferedFile) -> bool {
    blob.size() == file.size && blob.measure().is_ok_and(|found| found == (file.size, file.hash))
}

/// Finds files among the bundled mods, the standard library and the player's own mods.
///
/// A server learns that a client has whatever it does not ask for. So a file of the player's own counts only under the
/// same mod id and path: an offer cannot search for a hash, nor try many guesses at one file's contents.
pub(super) fn find(offer: &Offer, local: &Catalog) -> HashMap<Hash, Blob> {
    let offered: HashSet<(u64, Hash)> = offer.files().map(|(_, file)| (file.size, file.hash)).collect();
    let mut found = HashMap::new();
    for blob in local.built_in_files().chain([Blob::built_in(&[])]) {
        if let Some((_, hash)) = blob.measure().ok().filter(|it| offered.contains(it)) {
            found.insert(hash, blob);
        }
    }
    for offered in &offer.mods {
        let own: HashMap<String, Blob> = local.own_files(&offered.id).into_iter().collect();
        for file in &offered.files {
            if !found.contains_key(&file.hash)
                && let Some(blob) = sound_path_key(&file.path).and_then(|key| own.get(&key))
                && is_copy(blob, file)
            {
                found.insert(file.hash, blob.clone());
            }
        }
    }
    found
}
