//! `sound`: what players hear.

use super::Sim;
use crate::declare::{Namespace, Record};

/// Its global tables, each one's functions before its fields.
pub static NAMESPACES: &[&Namespace<Sim>] = &[];

/// Its methods of entities, and the members of its own types.
pub static MEMBERS: &[&Namespace<Sim>] = &[];

/// Its option tables and results.
pub static RECORDS: &[&Record] = &[];
