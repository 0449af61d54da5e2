//! Tidelock's network: transport, replication and the download of mods.
//!
//! It knows no Lua: it carries what the simulation publishes, and answers with input.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

pub mod download;
pub mod replication;
pub mod session;
pub mod transport;
