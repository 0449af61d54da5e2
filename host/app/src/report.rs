//! A game's figures, as `--report` writes them.

use std::time::Duration;

use serde::Serialize;

/// The state of a game and what it has cost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The last tick played.
    pub tick: u64,
    /// A hash of all that a save holds of the simulation; empty after a crash, and on a server's guest.
    pub state_hash: String,
    /// Living entities.
    pub entities: usize,
    /// Those of them that are simulated in full.
    pub online: usize,
    /// Frames given to the client.
    pub frames: u64,
    /// The ticks that the times here cover: those since the host was made, or since the profile was reset.
    pub profiled_ticks: u64,
    /// How long the simulation's ticks took.
    pub tick_ms: TimeStats,
    /// How frames went, if there was a window for longer than its warm-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<WindowReport>,
    /// The connection, on a server's guest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkReport>,
    /// What was sent to players at other machines, if the game was open to them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<crate::ServerReport>,
    /// How long other work took.
    #[serde(flatten)]
    pub timings: Timings,
    /// The size of the simulation's Lua heap, garbage included.
    pub lua_heap_bytes: usize,
    /// The process's physical memory, where the system tells it.
    pub resident_bytes: Option<u64>,
    /// The most that it has been.
    pub peak_resident_bytes: Option<u64>,
    /// The mods in load order, and then the skipped ones.
    pub mods: Vec<ModReport>,
    /// The errors, in the order in which each first happened.
    pub errors: Vec<ErrorReport>,
    /// The phases of the tick, in order.
    pub tick_phases: Vec<PhaseReport>,
    /// The phases of the frame, of which `tick` is one.
    pub frame_phases: Vec<PhaseReport>,
    /// The classes that have entities or have run, the dearest first.
    pub classes: Vec<ClassReport>,
    /// The callbacks that have run, the dearest first.
    pub callbacks: Vec<CallbackReport>,
}

/// A guest's connection to its server. Serialised, it also has the figures of the link and of prediction.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NetworkReport {
    /// The server's address, as it was given.
    pub address: String,
    /// What the server calls itself.
    pub server_name: String,
    /// The player's id, once the server has given one.
    pub player: Option<u32>,
    /// The ticks that have been played there.
    pub ticks: u64,
    /// How the link and the clocks have done.
    #[serde(flatten)]
    pub(crate) link: tidelock_net::session::GuestStats,
    /// How often the player's own movement was foreseen wrongly, since the scripts were last loaded.
    pub(crate) prediction: tidelock_api::PredictionStats,
}

/// The frames of a window, without those of the first two seconds after each start, load and reload.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct WindowReport {
    /// How many there were.
    pub frames: u64,
    /// How many there were in a second.
    pub fps: f64,
    /// From the start of each to the start of the next.
    pub frame_ms: TimeStats,
    /// The part of that which was not spent waiting for the next.
    pub work_ms: TimeStats,
    /// The mean time to draw the world and the interface.
    pub draw_ms: f64,
    /// The mean processor time of all threads meanwhile, where the system tells it.
    pub draw_cpu_ms: Option<f64>,
    /// The share of full resolution at which the world was drawn.
    pub render_scale: ScaleReport,
}

/// The render scales of a [`WindowReport`].
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ScaleReport {
    /// The mean over all frames.
    pub mean: f64,
    /// The share of frames that were drawn at a lower quality than the chosen one.
    pub eased: f64,
    /// The least in one.
    pub min: f64,
}

/// Milliseconds a tick, or a frame. The percentiles are within 0.4%.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TimeStats {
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
    /// Time in its callbacks, in both realms.
    pub cpu_ms: f64,
    /// The Lua memory that they allocated, whether it is kept or not.
    pub allocated_bytes: u64,
    /// Its Lua memory in both realms, garbage included.
    pub memory_bytes: usize,
}

/// One phase of a [`Report`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PhaseReport {
    /// Its name.
    pub name: String,
    /// All its time.
    pub total_ms: f64,
    /// The mean over all ticks or frames, also those without it.
    pub mean_ms: f64,
    /// The most in one.
    pub max_ms: f64,
}

/// One class of a [`Report`], without its subclasses.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClassReport {
    /// Its full name.
    pub name: String,
    /// Its living entities.
    pub entities: usize,
    /// Time in its callbacks.
    pub cpu_ms: f64,
    /// The Lua memory that they allocated, whether it is kept or not.
    pub allocated_bytes: u64,
    /// The entities' Lua tables and what those alone lead to, estimated from a sample.
    pub memory_bytes: usize,
}

/// One callback of a [`Report`], without the callbacks that it set off.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CallbackReport {
    /// The mod in whose name it ran.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// Where it ran.
    pub realm: Realm,
    /// The class of the entities that it ran for.
    pub class: Option<String>,
    /// Its name; `(other)` for the rest of a mod's work, such as loading.
    pub name: String,
    /// Where a function that no class holds begins, as `MOD_ID/PATH:LINE`.
    pub place: Option<String>,
    /// How often it ran.
    pub calls: u64,
    /// For how long.
    pub cpu_ms: f64,
    /// The Lua memory that it allocated, whether that is kept or not.
    pub allocated_bytes: u64,
}

/// One of the two places where scripts run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Realm {
    /// That of `init.lua`.
    Simulation,
    /// That of `client.lua`.
    Client,
}

/// Whether a mod runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
