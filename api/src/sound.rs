//! Sounds, from the tables that describe them.

use tidelock_sim::SoundSource;

use crate::declare::{Options, Record, Result};

/// The option tables of both realms.
pub static RECORDS: &[&Record] = &[];

/// Reads a slot's `sound`, if it has one.
pub fn source(_slot: &Options) -> Result<Option<SoundSource>> {
    Ok(None)
}
