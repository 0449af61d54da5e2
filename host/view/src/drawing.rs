//! What `client.lua` draws in the world.

use std::sync::Arc;

use glam::{Quat, Vec3};
use tidelock_sim::{Color, Model};

/// What `client.lua` draws in the world.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// Sun, sky and fog.
    pub environment: Environment,
    /// Models that belong to no entity.
    pub models: Vec<LooseModel>,
    /// Glowing lines in the world.
    pub lines: Vec<Line>,
}

impl Drawing {
    /// What stays for the next frame.
    pub fn kept(&self) -> Self {
        Self { environment: self.environment, ..Self::default() }
    }
}

/// What a client has put in place of the weather's sun, sky and fog.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Environment {
    /// Toward the sun, of any length.
    pub sun_direction: Option<Vec3>,
    /// The colour of sunlight.
    pub sun_color: Option<Color>,
    /// The sky overhead, which also lights the shade.
    pub sky_color: Option<Color>,
    /// The sky at the horizon, and the fog.
    pub horizon_color: Option<Color>,
    /// How many metres away fog hides everything. Zero or less means no fog.
    pub fog_distance: Option<f32>,
}

/// A model that belongs to no entity.
#[derive(Clone, Debug, PartialEq)]
pub struct LooseModel {
    /// What it looks like.
    pub model: Arc<Model>,
    /// Whether it is placed from the camera, as a weapon in the hands is.
    pub is_held: bool,
    /// How many slots it and those before it in the frame have.
    pub slots_so_far: usize,
    /// Where it is.
    pub position: Vec3,
    /// Which way it is turned.
    pub orientation: Quat,
}

/// A glowing line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// In metres; it is never drawn thinner than about a pixel.
    pub width: f32,
    /// Its colour.
    pub color: Color,
}
