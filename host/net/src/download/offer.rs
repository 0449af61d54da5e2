//! The list of a server's mods and their files.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tidelock_vfs::{Problem, Version, is_sound_id, limits, sound_path_key};

use super::Hash;

/// The most that an offer which passes [`Offer::check`] takes, as postcard encodes it.
pub(crate) const MOST_OFFER_BYTES: usize = 16 << 20;
/// In all mods together.
const MOST_FILES: usize = limits::ENTRIES;
const MOST_MODS: usize = 4096;
const MOST_PATH_BYTES: usize = 8 << 20;
const MOST_VERSION_BYTES: usize = 256;
/// Copies of a file cost nothing to fetch, but the game reads each of them.
const MOST_REPEATED_BYTES: u64 = 2 << 30;

/// What a client needs to play on a server.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// In load order.
    pub mods: Vec<OfferedMod>,
    /// The standard library.
    pub std: Vec<OfferedFile>,
}

/// A mod of an [`Offer`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfferedMod {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: Version,
    /// Its own files, with its overrides under `overrides/`.
    pub files: Vec<OfferedFile>,
}

/// A file of an [`Offer`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfferedFile {
    /// From its mod's root.
    pub path: String,
    /// In bytes.
    pub size: u64,
    /// The BLAKE3 hash of its bytes.
    pub hash: [u8; 32],
}

impl Offer {
    /// Refuses an offer that is beyond the limits, or that no sound server makes.
    pub fn check(&self) -> Result<(), Problem> {
        self.check_extent().and_then(|()| self.check_names()).and_then(|()| self.check_sizes()).map_err(|why| {
            Problem::error(format!("the server's list of mods is refused: {why}")).help("tell whoever runs the server")
        })
    }

    /// Every file with the id of its mod. Messages name a file by its position here.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &OfferedFile)> {
        self.folders().flat_map(|(id, files)| files.iter().map(move |file| (id, file)))
    }

    /// The files of each mod, and then those of the standard library.
    pub(super) fn folders(&self) -> impl Iterator<Item = (&str, &[OfferedFile])> {
        self.mods.iter().map(|it| (it.id.as_str(), it.files.as_slice())).chain([("@std", self.std.as_slice())])
    }

    /// The same for two offers in which each position means the same bytes.
    pub(super) fn fingerprint(&self) -> Hash {
        let mut hasher = blake3::Hasher::new();
        for (_, file) in self.files() {
            hasher.update(&file.hash);
        }
        hasher.finalize().into()
    }

    fn check_extent(&self) -> Result<(), String> {
        if self.mods.len() > MOST_MODS {
            Err(format!("it has more than {MOST_MODS} mods"))
        } else if self.files().count() > MOST_FILES {
            Err(format!("it has more than {MOST_FILES} files"))
        } else if self.files().map(|(_, file)| file.path.len()).sum::<usize>() > MOST_PATH_BYTES {
            Err("the paths of its files are too long".to_owned())
        } else if self.mods.iter().any(|it| it.version.pre.len() + it.version.build.len() > MOST_VERSION_BYTES) {
            Err("the version of a mod is too long".to_owned())
        } else {
            Ok(())
        }
    }

    fn check_names(&self) -> Result<(), String> {
        let mut ids = HashSet::new();
        for OfferedMod { id, .. } in &self.mods {
            if !is_sound_id(id) {
                return Err(format!("`{}` cannot be the id of a mod", quote(id)));
            } else if !ids.insert(id) {
                return Err(format!("it has the mod `{id}` twice"));
            }
        }
        for (id, files) in self.folders() {
            let mut keys = HashSet::new();
            for OfferedFile { path, .. } in files {
                let key =
                    sound_path_key(path).ok_or_else(|| format!("`{}` cannot be a path in `{id}`", quote(path)))?;
                if !keys.insert(key) {
                    return Err(format!("it has the file `{id}/{path}` twice"));
                }
            }
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<(), String> {
        let empty: Hash = blake3::hash(&[]).into();
        let (mut sizes, mut repeated) = (HashMap::new(), 0);
        for (id, OfferedFile { path, size, hash }) in self.files() {
            let known = sizes.insert(hash, *size);
            if *size > limits::FILE_BYTES {
                return Err(format!("`{id}/{path}` is larger than the limit of {} MiB", limits::FILE_BYTES >> 20));
            } else if known.is_some_and(|known| known != *size) || (*size == 0) != (*hash == empty) {
                return Err(format!("the size of `{id}/{path}` does not fit its hash"));
            }
            repeated += known.unwrap_or(0);
        }
        if repeated > MOST_REPEATED_BYTES {
            return Err(format!("it has more than {} GiB of copies of the same files", MOST_REPEATED_BYTES >> 30));
        }
        Ok(())
    }
}

/// The start of a name that failed its check, fit for a message.
fn quote(name: &str) -> String {
    name.chars().take(80).flat_map(char::escape_debug).collect()
}
