//! Tidelock's Lua: the VM, the API of both realms, and heap capture.
//!
//! A [`Simulation`] runs every mod's `init.lua`, at fixed ticks, and can be captured and restored whole. A [`Client`]
//! runs every `client.lua`, once a frame, on what the simulation publishes.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod actions;
mod check;
mod client;
mod code;
pub mod debug;
mod declare;
mod effects;
mod heap;
mod manual;
mod mistakes;
mod parts;
mod profile;
mod realm;
mod setup;
mod sim;
mod sound;
mod vm;

pub use check::{Checked, check};
pub use client::{Client, FrameTime, PredictionStats};
pub use code::coverage::{Coverage, measure_coverage, take_coverage};
pub use manual::generated_files;
pub use profile::{Census, Cost, Subject};
pub use realm::CONSOLE;
pub use setup::{ConsoleEntry, Limits, Output, OwnedEntry, Request, Setup, Stop, Usage};
pub use sim::test::{Gesture, TestCase, TestRig, Wish, find_tests, is_test_path};
pub use sim::{Inspection, ModeListing, Restore, Seat, Simulation, Snapshot, WATCH_MESSAGE};

/// The version of Luau, whose compiler decides the shape of saved tasks.
pub const LUAU_VERSION: &str = "0.740";
