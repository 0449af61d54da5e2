//! Tidelock's save files: the value graph, the container, the sidecar and the replay journal.
//!
//! `docs/save-format.md` describes the bytes. Nothing here recurses on the depth of the data.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod atom;
mod codec;
mod diff;
mod error;
mod file;
pub mod graph;
mod hash;
mod json;
mod meta;
mod parts;
pub mod replay;
mod save;
pub mod sidecar;
mod slots;
mod text;
mod validate;

pub use diff::{Difference, diff_graphs};
pub use error::SaveError;
pub use file::{delete_save, previous_path, read_meta, read_save, read_thumbnail, write_save};
pub use graph::*;
pub use hash::hash_graph;
pub use json::to_json;
pub use meta::{FORMAT_VERSION, Meta, ModRecord};
pub use save::Save;
pub use slots::{Slot, Slots};
