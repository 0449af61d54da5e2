//! Points of view, as scripts ask for them.

use glam::Vec3;
use tidelock_sim::EntityId;

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// The angle from the picture's bottom to its top, in radians.
    pub fov: f32,
    /// Radians that it leans to the left.
    pub roll: f32,
    /// Metres by which fog recedes, for a view from far above.
    pub extra_sight: f32,
}

impl Camera {
    /// An upright one that looks at a point.
    pub fn new(eye: Vec3, target: Vec3, fov: f32) -> Self {
        Self { eye, target, fov, roll: 0.0, extra_sight: 0.0 }
    }
}

/// A camera that is drawn to an image.
#[derive(Clone, Debug, PartialEq)]
pub struct Monitor {
    /// The image's path in the library.
    pub path: String,
    /// Its point of view.
    pub camera: Camera,
    /// The image's width and height.
    pub size: (usize, usize),
    /// The only entities that it sees, if it does not see all.
    pub only: Option<Vec<EntityId>>,
    /// Seconds of game time for which one image serves.
    pub interval: f64,
}
