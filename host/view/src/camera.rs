//! Points of view, as scripts ask for them.

use glam::Vec3;

/// A point of view, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// The angle from the picture's bottom to its top, in radians.
    pub fov: f32,
}

impl Camera {
    /// One that looks at a point.
    pub fn new(eye: Vec3, target: Vec3, fov: f32) -> Self {
        Self { eye, target, fov }
    }
}
