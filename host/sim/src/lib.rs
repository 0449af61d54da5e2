//! Tidelock's simulation: tick order, entities, timers and physics.
//!
//! This crate knows no Lua, window or wall clock.

mod input;
mod plain;
mod replica;
mod shape;

pub use input::{ActionDef, ActionKind, ActionValue, Input, PlayerId};
pub use plain::Plain;
pub use replica::{EntityId, Message, Replica, ReplicaEntity, ReplicaPlayer};
pub use shape::{BodyDef, BodyKind, Color, Heightfield, Model, ModelPart, Shape, orientation};

/// Ticks in a second of game time.
pub const TICK_RATE: u32 = 60;

/// Seconds in a tick.
pub const TICK_SECONDS: f64 = 1.0 / TICK_RATE as f64;
