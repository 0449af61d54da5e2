//! Tidelock's network: transport, replication and the download of mods.
//!
//! It knows no Lua: it carries what the simulation publishes, and answers with input.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod codec;
pub mod download;
pub mod replication;
pub mod session;
pub mod transport;

/// A number that nobody can guess, and that no other process is likely to choose.
fn random_number() -> u64 {
    u64::from_le_bytes(renetcode::generate_random_bytes())
}
