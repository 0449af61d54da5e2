//! `meta.toml`: what can be said about a save without loading it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::SaveError;

/// The format that this version writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

pub(crate) const META: &str = "meta.toml";

/// When a save was made, and with what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meta {
    /// The version of the save format: [`FORMAT_VERSION`] for a new save.
    pub format: u32,
    /// The version of the program that wrote it.
    pub host_version: String,
    /// The version of Luau whose compiler the suspended calls depend on.
    pub luau_version: String,
    /// The last tick played.
    pub tick: u64,
    /// The game's seed.
    #[serde(with = "as_text")]
    pub seed: u64,
    /// The current game mode.
    pub mode: Option<String>,
    /// When it was written, in seconds since 1970 (UTC).
    pub saved_at: u64,
    /// The mods, in load order.
    pub mods: Vec<ModRecord>,
}

impl Default for Meta {
    fn default() -> Self {
        Meta {
            format: FORMAT_VERSION,
            host_version: String::new(),
            luau_version: String::new(),
            tick: 0,
            seed: 0,
            mode: None,
            saved_at: 0,
            mods: Vec::new(),
        }
    }
}

/// A mod that a save holds state for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModRecord {
    /// Its id.
    pub id: String,
    /// Its version when it last ran.
    pub version: String,
    /// A hash of its files when it last ran.
    pub hash: String,
    /// It was not loaded, and its state is only carried along.
    pub dormant: bool,
    /// Its settings, as they would be given to `--set`.
    pub settings: BTreeMap<String, String>,
}

/// What is read first, since a newer format may have changed all the rest.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// No checksum covers a zip's names, so without this list a damaged name would lose a sidecar unnoticed.
#[derive(Serialize, Deserialize)]
struct Contents {
    sidecars: BTreeSet<String>,
}

impl Meta {
    pub(crate) fn to_toml(&self, sidecars: BTreeSet<String>) -> Result<String, SaveError> {
        let failed = |error| SaveError::unsavable(META, error);
        if self.format == 0 {
            return Err(SaveError::unsavable(META, "there is no format 0"));
        }
        // Before the rest, which ends in tables.
        Ok(toml::to_string(&Contents { sidecars }).map_err(failed)? + &toml::to_string(self).map_err(failed)?)
    }

    /// Also returns the mods that have sidecars.
    pub(crate) fn from_toml(bytes: &[u8]) -> Result<(Meta, BTreeSet<String>), SaveError> {
        let failed = |error: toml::de::Error| SaveError::damaged(Some(META), error.message());
        match toml::from_slice::<Version>(bytes).map_err(failed)?.format {
            0 => Err(SaveError::damaged(Some(META), "there is no format 0")),
            format if format > FORMAT_VERSION => Err(SaveError::Newer { path: None, format }),
            _ => Ok((
                toml::from_slice(bytes).map_err(failed)?,
                toml::from_slice::<Contents>(bytes).map_err(failed)?.sidecars,
            )),
        }
    }
}

/// TOML's integers are signed, and a seed may use all 64 bits.
mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
