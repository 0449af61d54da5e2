//! Lights, emitters, fog, water, passing effects and the weather, as both realms describe and read them.

pub mod passing;
mod scenery;
pub mod weather;

pub use scenery::scenery;

use crate::declare::Record;

/// The option tables of both realms.
pub static RECORDS: &[&Record] = &[
    &scenery::LIGHT,
    &scenery::EMITTER,
    &scenery::FOG,
    &scenery::WATER,
    &passing::BURST,
    &passing::DECAL,
    &passing::BEAM,
    &passing::TRACER,
    &passing::FLASH,
    &passing::MODEL_EFFECT,
    &passing::DEBUG,
];
