//! What a scene has beside meshes. Colours are sRGB, from 0 to 1.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};
use tidelock_assets::Image;

/// A point light, or a spot light. It casts no shadow.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Where it is.
    pub position: Vec3,
    /// Its colour.
    pub color: Vec3,
    /// At 1, it is as bright close by as the sun.
    pub intensity: f32,
    /// Metres at which it has faded to nothing.
    pub radius: f32,
    /// For a spot light: the way it shines, of length 1, and the cosine of the angle from there to its rim.
    pub cone: Option<(Vec3, f32)>,
}

/// An ellipsoid of fog, thickest in its middle.
#[derive(Clone, Copy, Debug)]
pub struct Mist {
    /// Its middle.
    pub position: Vec3,
    /// Which way it is turned.
    pub orientation: Quat,
    /// Half its extent along each of its axes, above zero.
    pub radii: Vec3,
    /// Its colour in full daylight.
    pub color: Vec3,
    /// How much of the light a metre of its middle takes away.
    pub density: f32,
}

/// A level surface of water, with waves and reflected sky, which hides more of its bed the deeper that is.
#[derive(Clone, Copy, Debug)]
pub struct Water {
    /// Its middle.
    pub position: Vec3,
    /// Edge to edge in X and Z; `None` for a sea that reaches the horizon.
    pub size: Option<Vec2>,
    /// Its colour where it is deep.
    pub color: Vec3,
    /// Metres that can be seen through it.
    pub clarity: f32,
    /// From 0 for a mirror to 1 for a storm.
    pub waves: f32,
}

/// A mark that is projected along its own -Z onto the opaque surfaces within its box, and lit as they are.
#[derive(Clone, Debug)]
pub struct Decal {
    /// The middle of its box.
    pub position: Vec3,
    /// Its +Z points out of the surface.
    pub orientation: Quat,
    /// Its box, edge to edge, above zero.
    pub size: Vec3,
    /// Colour and opacity.
    pub color: Vec4,
    /// Its picture; `None` for a soft disc.
    pub texture: Option<Arc<Image>>,
}

/// A particle: an unlit picture that faces the camera, and fades with fog.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Its middle.
    pub position: Vec3,
    /// Metres across.
    pub size: f32,
    /// From its middle to one end, for a streak such as rain; zero for a square.
    pub stretch: Vec3,
    /// Radians that a square is turned by.
    pub angle: f32,
    /// Colour and opacity.
    pub color: Vec4,
    /// Whether it adds its light to what is behind it.
    pub additive: bool,
    /// Its picture; `None` for a soft disc.
    pub texture: Option<Arc<Image>>,
}
