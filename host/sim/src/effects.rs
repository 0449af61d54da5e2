//! Effects that pass. They are sent to players, and never saved.

use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Color, Emitter, EntityId, Light, Model, Pattern};

/// What players are to see once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EffectCue {
    /// An effect begins.
    Start(Box<Effect>),
    /// All effects end.
    Clear,
}

/// An effect that passes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// What it is.
    pub kind: EffectKind,
    /// Where it is, or starts.
    pub position: Vec3,
    /// Which way it is turned.
    pub orientation: Quat,
    /// The entity that it is stuck to. Its position and orientation are then on that entity's axes.
    pub entity: Option<EntityId>,
    /// Seconds that it lasts.
    pub duration: f32,
}

/// What an [`Effect`] is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum EffectKind {
    /// Layers of particles, all born at once.
    Burst(Vec<Emitter>),
    /// A mark on the surfaces in a box, whose +Z points out of them. It fades in its last `fade` seconds.
    Decal { size: Vec3, color: Color, pattern: Pattern, fade: f32 },
    /// A line that fades; or with a `length`, a streak of so many metres that flies along it.
    Beam { to: Vec3, color: Color, width: f32, length: Option<f32> },
    /// A light that fades.
    Flash(Light),
    /// A model that flies and turns.
    Model { model: Arc<Model>, velocity: Vec3, spin: Vec3, gravity: f32 },
    /// Lines for debugging.
    Outline { figure: Figure, color: Color },
}

/// What debugging lines show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    /// A line to a point.
    Line(Vec3),
    /// An arrow to a point.
    Arrow(Vec3),
    /// A box of a size.
    Box(Vec3),
    /// A sphere of a radius.
    Sphere(f32),
}
