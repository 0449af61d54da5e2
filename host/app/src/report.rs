//! A game's figures, as `--report` writes them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

/// The state of a game and what it has cost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The last tick played.
    pub tick: u64,
    /// A hash of all that a save holds of the simulation.
    pub state_hash: String,
    /// Living entities.
    pub entities: usize,
    /// Those of them that are simulated in full.
    pub online: usize,
    /// Frames given to the client.
    pub frames: u64,
    /// How long the simulation's ticks took.
    pub tick_ms: TickTimes,
    /// How long other work took.
    #[serde(flatten)]
    pub timings: Timings,
    /// The size of the simulation's Lua heap, garbage included.
    pub lua_heap_bytes: usize,
    /// The mods in load order, and then the skipped ones.
    pub mods: Vec<ModReport>,
    /// The errors, in the order in which each first happened.
    pub errors: Vec<ErrorReport>,
}

/// Milliseconds a tick. The percentiles are within 0.4%.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct TickTimes {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// What 99 in 100 stay within.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

/// Milliseconds that the last of each kind of work took, if there was any.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Timings {
    /// Starting a new game.
    pub start_ms: Option<f64>,
    /// Capturing a save, for which the game stands still.
    pub save_pause_ms: Option<f64>,
    /// Encoding and writing it, on another thread.
    pub save_write_ms: Option<f64>,
    /// Reading a save and restoring it.
    pub load_ms: Option<f64>,
    /// A whole reload.
    pub reload_ms: Option<f64>,
}

/// One mod of a [`Report`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModReport {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// Whether it runs.
    pub status: ModStatus,
    /// Time in its callbacks, in both realms, since the host was made.
    pub cpu_ms: f64,
    /// Its Lua memory in both realms, garbage included.
    pub memory_bytes: usize,
}

/// Whether a mod runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ModStatus {
    /// It does.
    Running,
    /// It overran a limit, and waits for a reload.
    Suspended,
    /// It could not be loaded.
    Skipped,
}

/// One error of a [`Report`], as it first happened.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ErrorReport {
    /// The mod to blame.
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// The file, as `MOD_ID/PATH`.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<u32>,
    /// The cause.
    pub message: String,
    /// The entity and the traceback.
    pub trace: Option<String>,
    /// How many times it happened.
    pub count: u64,
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// The lengths of any number of ticks, in bounded memory.
#[derive(Debug, Default)]
pub(crate) struct Histogram {
    /// By the upper half of the bits of the time as an `f32`, which orders like the time.
    buckets: BTreeMap<u32, u64>,
    count: u64,
    total: f64,
    max: f64,
}

impl Histogram {
    pub fn add(&mut self, time: Duration) {
        let time = milliseconds(time);
        *self.buckets.entry((time as f32).to_bits() >> 16).or_default() += 1;
        self.count += 1;
        self.total += time;
        self.max = self.max.max(time);
    }

    pub fn times(&self) -> TickTimes {
        let mean = self.total / self.count.max(1) as f64;
        TickTimes { mean, p50: self.percentile(50), p99: self.percentile(99), max: self.max }
    }

    fn percentile(&self, percent: u64) -> f64 {
        let mut seen = 0;
        let bucket = self.buckets.iter().find(|&(_, count)| {
            seen += count;
            seen * 100 >= self.count * percent
        });
        bucket.map_or(0.0, |(bits, _)| f64::from(f32::from_bits(bits << 16 | 0x8000)).min(self.max))
    }
}
