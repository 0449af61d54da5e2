//! Replays: a journal of all that enters the simulation, with hashes to check it by.
//!
//! The types here are the file format: append variants and never reorder them, and change nothing else without
//! raising [`FORMAT`].

mod drafts;
mod play;
mod record;
mod verify;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tidelock_api::{Limits, Stop};
use tidelock_sim::Input;

pub(crate) use self::play::{Playback, Rerun};
pub(crate) use self::record::Recorder;
pub(crate) use self::verify::verify;
use crate::Config;
use crate::game::Settings;

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    format: u32,
    /// See [`build`].
    build: String,
}

/// What must be the same for a replay to be sure to match.
fn build() -> String {
    format!("Tidelock {} with Luau {}", env!("CARGO_PKG_VERSION"), tidelock_api::LUAU_VERSION)
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Record {
    /// The game begins, or is replaced.
    Launch(Box<Launched>),
    Tick {
        inputs: Vec<Input>,
        stops: Vec<Stop>,
    },
    Apply {
        input: Input,
        stops: Vec<Stop>,
    },
    /// The game was captured, for a save or a reload.
    Capture {
        stops: Vec<Stop>,
    },
    Limits(RecordedLimits),
    Hash {
        tick: u64,
        hash: String,
    },
    /// The files of a mod as an earlier launch knew it.
    Draft(Draft),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Launched {
    source: Source,
    /// In load order.
    mods: Vec<RecordedMod>,
    settings: Settings,
    /// The mods' console variables that were set as it launched.
    variables: Vec<(String, String)>,
    limits: RecordedLimits,
}

/// Where a launched game's state came from.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    New {
        seed: u64,
        mode: Option<String>,
        level: Option<String>,
    },
    /// A whole save file.
    Save(Vec<u8>),
    /// The last [`Record::Capture`].
    Capture,
}

impl Source {
    pub fn new_game(config: &Config) -> Self {
        Self::New { seed: config.seed, mode: config.mode.clone(), level: config.level.clone() }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct RecordedMod {
    id: String,
    version: String,
    hash: String,
    /// Where it was, unless it was bundled.
    path: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    id: String,
    hash: String,
    /// Paths within the mod. One with no contents is as in the mod's last draft.
    files: Vec<(String, Option<Vec<u8>>)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RecordedLimits {
    timeout_ms: u32,
    load_timeout_ms: u32,
    memory: usize,
}

impl From<Limits> for RecordedLimits {
    fn from(Limits { timeout, load_timeout, memory }: Limits) -> Self {
        Self { timeout_ms: timeout.as_millis() as u32, load_timeout_ms: load_timeout.as_millis() as u32, memory }
    }
}

impl From<RecordedLimits> for Limits {
    fn from(limits: RecordedLimits) -> Self {
        let [timeout, load_timeout] =
            [limits.timeout_ms, limits.load_timeout_ms].map(|ms| Duration::from_millis(ms.into()));
        // What the recording's machine loaded in time must not fail on a slower one.
        Self { timeout, load_timeout: load_timeout.max(Self::default().load_timeout), memory: limits.memory }
    }
}
