//! The point of view.

use glam::{Vec2, Vec3};

use super::within_reach;
use crate::Camera;

const DEFAULT_FOV: f32 = 1.0;

/// A camera that is sure to be usable.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Where it is.
    pub eye: Vec3,
    /// Toward the picture's right, of length 1.
    pub right: Vec3,
    /// Toward the picture's top, of length 1.
    pub up: Vec3,
    /// Into the picture, of length 1.
    pub forward: Vec3,
    /// The share of the picture's height that a metre fills, a metre away.
    pub zoom: f32,
}

impl View {
    /// Nothing is drawn nearer than this many metres.
    pub const NEAR: f32 = 0.05;

    /// Gives `None` for a camera that is nowhere.
    pub fn of(camera: &Camera) -> Option<Self> {
        let fov = if camera.fov.is_nan() { DEFAULT_FOV } else { camera.fov.clamp(0.01, 3.0) };
        let upright = Self::new(camera.eye, camera.target - camera.eye, fov);
        let (sin, cos) = if camera.roll.is_finite() { camera.roll.sin_cos() } else { (0.0, 1.0) };
        let (right, up) = (upright.right * cos + upright.up * sin, upright.up * cos - upright.right * sin);
        within_reach(camera.eye).then_some(Self { right, up, ..upright })
    }

    /// Looks down on a sphere from far enough to frame it.
    pub(super) fn overview(center: Vec3, radius: f32) -> Self {
        let back = Vec3::new(-0.2, 0.6, 0.78).normalize();
        Self::new(center + back * (radius * 1.6).max(6.0), -back, DEFAULT_FOV)
    }

    fn new(eye: Vec3, direction: Vec3, fov: f32) -> Self {
        let forward = direction.normalize_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        Self { eye, right, up: right.cross(forward), forward, zoom: 0.5 / (fov / 2.0).tan() }
    }

    /// The way from the eye through a pixel of a picture of this size, of length 1.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Vec3 {
        let across = (pixel - size / 2.0) / (self.zoom * size.y);
        (self.forward + self.right * across.x - self.up * across.y).normalize_or(self.forward)
    }

    /// The pixel at which a point appears in a picture of this size, unless it is behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let offset = point - self.eye;
        let depth = offset.dot(self.forward);
        let across = Vec2::new(offset.dot(self.right), -offset.dot(self.up));
        (depth >= Self::NEAR).then(|| size / 2.0 + across * (self.zoom * size.y / depth))
    }
}
