//! Data that can cross between the realms.

use std::cell::Cell;

use glam::Vec3;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::EntityId;

/// A copy of a Lua value that holds no code, no metatable and no cycle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Plain {
    /// `nil`.
    #[default]
    Nil,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A vector.
    Vector(Vec3),
    /// A string.
    String(Vec<u8>),
    /// An entity.
    Entity(EntityId),
    /// A table's keys and values, in key order.
    Table(#[serde(deserialize_with = "shallow_entries")] Vec<(Plain, Plain)>),
}

impl Plain {
    /// The most tables that are read one inside another. It is a few more than a script can send.
    pub const MOST_DEPTH: usize = 40;
}

/// Reads a table's entries, unless they lie so deep that a file or a packet could overflow the stack.
fn shallow_entries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(Plain, Plain)>, D::Error> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth >= Plain::MOST_DEPTH {
        return Err(D::Error::custom("a value is nested too deeply"));
    }
    DEPTH.set(depth + 1);
    let entries = Vec::deserialize(deserializer);
    DEPTH.set(depth);
    entries
}
