//! Data that can cross between the realms.

use glam::Vec3;
use serde::{Deserialize, Serialize};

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
    Table(Vec<(Plain, Plain)>),
}
