//! Tidelock's simulation: tick order, job graph, entities, timers and physics.
//!
//! This crate knows no Lua, window or wall clock.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod animation;
mod effects;
mod gear;
mod graph;
mod input;
mod joint;
mod limits;
mod model;
mod nav;
mod physics;
mod place;
mod plain;
mod random;
mod record;
mod remote;
mod replica;
mod scenery;
mod shape;
mod sound;
mod tick;
mod timers;
mod weather;
mod world;

pub use animation::*;
pub use effects::*;
pub use gear::{Buoyancy, Craft, Driving, Gear, Wheel, WheelPose, WheelState};
pub use graph::{Graph, Task, cause_of};
pub use input::*;
pub use joint::{Joint, JointId, JointKind, Motor, Tuning};
pub use limits::{Refused, between, is_usable};
pub use model::{Content, Edit, Model, ModelPart, SlotKeys};
pub use nav::{Agent, Errand, Navigator, Plan, Planner, Route, Survey};
pub use physics::{Cast, Exposure, Filter, Hit, PhysicsEvent, Probe, Slide, Vicinity, Walk};
pub use place::{Place, orientation};
pub use plain::Plain;
pub use random::{Random, scatter, wander};
pub use record::{Listed, WorldRecord};
pub use remote::{Authority, ChatLine, InputFrame, PlayerView};
pub use replica::{Cue, EntityId, Kinds, Message, Replica, ReplicaEntity, ReplicaPlayer};
pub use scenery::*;
pub use shape::*;
pub use sound::*;
pub use tick::{Scripts, tick};
pub use timers::{Schedule, delay_ticks};
pub use weather::*;
pub use world::{
    Aftermath, Anchors, Borders, ClassId, Explosion, Gaze, Life, MOST_TRAILS, Piece, Presence, Relief, Slot, Spawn,
    StateId, Switching, World,
};

/// Ticks in a second of game time.
pub const TICK_RATE: u32 = 60;

/// Seconds in a tick.
pub const TICK_SECONDS: f64 = 1.0 / TICK_RATE as f64;

/// [`TICK_SECONDS`] at the precision of physics.
const DT: f32 = TICK_SECONDS as f32;
