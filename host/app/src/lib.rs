//! A game host whose games are Lua mods.
//!
//! A [`Host`] finds the mods that a [`Config`] names, starts them, and plays one tick for each call of
//! [`Host::tick`]. It needs no window and keeps no time of its own. `examples/embed.rs` is a whole program.
//!
//! This crate is Tidelock's only stable Rust API. The `tidelock-*` crates under it are internal.

mod action_value;
mod audio;
mod bisect;
mod calendar;
mod cli;
mod clock;
mod config;
mod console;
mod debug;
mod error;
mod files;
mod frame;
mod game;
mod guest;
mod host;
mod interface;
mod launch;
mod menu;
mod preferences;
mod profile;
mod replay;
mod report;
mod server;
mod testing;
mod voice;

pub use action_value::ActionValue;
pub use cli::{parse_command_line, run_command_line};
pub use config::Config;
pub use error::Error;
pub use host::Host;
pub use report::{
    CallbackReport, ClassReport, ErrorReport, ModReport, ModStatus, NetworkReport, PhaseReport, Realm, Report,
    ScaleReport, TimeStats, Timings, WindowReport,
};
pub use server::{PlayerReport, ServerReport};
pub use tidelock_sim::TICK_RATE;
pub use tidelock_vfs::{Problem, Severity};
pub use tracing::Level;
pub use voice::Listener;
