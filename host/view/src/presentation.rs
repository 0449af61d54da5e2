//! What `client.lua` asks for in a frame. Any value is harmless: what cannot be drawn is left out.

use glam::{Quat, Vec2, Vec3};
use tidelock_sim::{Color, EntityId, Model};

/// All that scripts add to a frame.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    /// The point of view; `None` gives an overview that frames the entities.
    pub camera: Option<Camera>,
    /// Entities that are not drawn and cast no shadow.
    pub hidden: Vec<EntityId>,
    /// Sun, sky and fog.
    pub environment: Environment,
    /// Models that belong to no entity.
    pub effects: Vec<Effect>,
    /// Glowing lines in the world.
    pub lines: Vec<Line>,
    /// The head-up display, from back to front.
    pub hud: Vec<HudItem>,
}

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

/// Sun, sky and fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// Toward the sun, of any length.
    pub sun_direction: Vec3,
    /// The colour of sunlight.
    pub sun_color: Color,
    /// The sky overhead, which also lights the shade.
    pub sky_color: Color,
    /// The sky at the horizon, and the fog.
    pub horizon_color: Color,
    /// How many metres away fog hides everything. Zero or less means no fog.
    pub fog_distance: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(0.55, 0.62, 0.4),
            sun_color: Color([255, 238, 208, 255]),
            sky_color: Color([74, 134, 212, 255]),
            horizon_color: Color([200, 218, 232, 255]),
            fog_distance: 300.0,
        }
    }
}

/// A model drawn for one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    /// What it looks like.
    pub model: Model,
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

/// One thing on the head-up display. Lengths are in units of 1/720 of the picture's height.
#[derive(Clone, Debug, PartialEq)]
pub struct HudItem {
    /// The point it aligns to: at `TopRight`, the item's top right corner lies on the picture's.
    pub anchor: Anchor,
    /// From the anchor; +X is right and +Y is down.
    pub offset: Vec2,
    /// What it is.
    pub kind: HudKind,
}

/// A point of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// The top left corner.
    TopLeft,
    /// The middle of the top edge.
    Top,
    /// The top right corner.
    TopRight,
    /// The middle of the left edge.
    Left,
    /// The middle.
    Center,
    /// The middle of the right edge.
    Right,
    /// The bottom left corner.
    BottomLeft,
    /// The middle of the bottom edge.
    Bottom,
    /// The bottom right corner.
    BottomRight,
    /// Where a point of the world appears. The item is centred on it, and left out when it is behind the camera.
    World(Vec3),
}

/// What a [`HudItem`] shows.
#[derive(Clone, Debug, PartialEq)]
pub enum HudKind {
    /// Text with a soft shadow.
    Text {
        /// One or more lines.
        text: String,
        /// The font's height.
        size: f32,
        /// Its colour.
        color: Color,
    },
    /// A filled rectangle.
    Rect {
        /// Width and height.
        size: Vec2,
        /// Its colour.
        color: Color,
        /// The radius of its corners.
        rounding: f32,
    },
    /// A bar that fills from the left.
    Bar {
        /// Width and height.
        size: Vec2,
        /// How full it is, from 0 to 1.
        fraction: f32,
        /// The colour of the full part.
        color: Color,
        /// The colour behind it.
        background: Color,
    },
    /// A filled circle.
    Circle {
        /// Its radius.
        radius: f32,
        /// Its colour.
        color: Color,
    },
}
