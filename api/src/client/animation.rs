//! Slots and bones, as a client sees them.

use super::Viewer;
use crate::declare::{Namespace, Record};

/// Its global tables, each one's functions before its fields.
pub static NAMESPACES: &[&Namespace<Viewer>] = &[];

/// Its methods of entities, and the members of its own types.
pub static MEMBERS: &[&Namespace<Viewer>] = &[];

/// Its option tables and results.
pub static RECORDS: &[&Record] = &[];
