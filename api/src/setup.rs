//! What the host gives a realm, and what it gets back.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tidelock_assets::Library;
use tidelock_vfs::{Problem, SettingValue, Vfs};

use crate::TestRig;

/// What either realm is made from.
#[derive(Clone)]
pub struct Setup {
    /// The mods, in load order, and their files.
    pub vfs: Arc<Vfs>,
    /// What has been read of those files.
    pub assets: Arc<Library>,
    /// Settings that differ from their defaults, by mod id and name.
    pub settings: BTreeMap<String, BTreeMap<String, SettingValue>>,
    /// Values for the mods' console variables, by name. They are set once the mods have loaded, before any `start`.
    pub variables: Vec<(String, String)>,
    /// What a mod may use.
    pub limits: Limits,
    /// Where the scripts' words go.
    pub output: Rc<dyn Output>,
    /// The file of tests that the simulation loads too, under `tidelock test`.
    pub test: Option<Rc<TestRig>>,
}

/// What a mod may use before it is suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Script time in one tick or frame.
    pub timeout: Duration,
    /// Script time while loading, starting or migrating.
    pub load_timeout: Duration,
    /// Bytes of Lua memory, and of what the host keeps for the mod.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { timeout: Duration::from_millis(500), load_timeout: Duration::from_secs(10), memory: 1024 << 20 }
    }
}

/// Receives what scripts say, and what goes wrong in them. It must not call back into the realm.
pub trait Output {
    /// One call of `print`, with no line end.
    fn print(&self, line: &[u8]);
    /// One call of `log.info`, `log.warn` or `log.error`.
    fn log(&self, level: tracing::Level, mod_id: &str, text: &str);
    /// An error, warning or note. A repeated fault arrives each time, with the same mod, file and line; the entity
    /// and the traceback are in [`Problem::trace`].
    fn problem(&self, problem: Problem);
    /// The scripts of the mod at this place in the load order are about to load; one past the last, all have.
    fn loading(&self, _place: usize) {}
}

/// What a mod has used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    /// The mod.
    pub id: String,
    /// Whether it overran a limit.
    pub suspended: bool,
    /// Bytes of Lua memory, garbage included, and of what the host keeps for it.
    pub memory: usize,
}

/// The point at which something was cut short. Clocks and collectors differ between runs, so a replay records these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// A mod was suspended.
    Mod {
        /// Which.
        mod_id: String,
        /// How many interrupts the VM had counted in that call of `tick`, `apply` or `capture`.
        interrupts: u64,
        /// Whether it was for memory rather than time.
        memory: bool,
    },
    /// `offline_cap_ms` ended the tick's offline updates.
    OfflineRound {
        /// How many had been made.
        updates: u64,
    },
    /// A job that fell due had overrun a limit, or its mod's jobs had held the tick up for too long.
    Job {
        /// The id of the task that waited for it.
        task: u64,
        /// Whether it was for memory rather than time.
        memory: bool,
    },
}

/// Something that a script asked of the host, to be done between ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// `game.save(slot)`; the name has been checked.
    Save(String),
    /// `game.load(slot)`; the name has been checked.
    Load(String),
    /// `game.write_level(name, text)`; both have been checked.
    WriteLevel(String, String),
    /// `game.quit()`.
    Quit,
}

/// A console command or variable that a mod declared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConsoleEntry {
    /// What is typed.
    pub name: String,
    /// What `help` says of it.
    pub help: String,
    /// A variable's present value; `None` for a command.
    pub value: Option<String>,
}

/// A [`ConsoleEntry`] with its mod. `MOD_ID:name` reaches it, whoever else has the name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnedEntry {
    /// The mod that declared it.
    pub mod_id: String,
    /// Under its bare name.
    pub entry: ConsoleEntry,
    /// Whether one of the simulation's own variables has that name too.
    pub has_name_of_rule: bool,
}

impl OwnedEntry {
    /// The entry under the name `MOD_ID:name`.
    pub fn qualified(self) -> ConsoleEntry {
        ConsoleEntry { name: format!("{}:{}", self.mod_id, self.entry.name), ..self.entry }
    }
}
