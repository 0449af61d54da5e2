//! Lights, emitters, fog, water and passing effects, from the tables that describe them.

use tidelock_sim::Scenery;

use crate::declare::{Options, Record, Result};

/// The option tables of both realms.
pub static RECORDS: &[&Record] = &[];

/// Reads a slot's `light`, `emitter`, `fog` or `water`, if it has one.
pub fn scenery(_slot: &Options) -> Result<Option<Scenery>> {
    Ok(None)
}
