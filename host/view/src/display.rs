//! What `client.lua` shows over the world.

use glam::{Vec2, Vec3};
use tidelock_sim::Color;

/// What `client.lua` shows over the world.
#[derive(Clone, Debug, Default)]
pub struct Display {
    /// The head-up display, from back to front.
    pub hud: Vec<HudItem>,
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
