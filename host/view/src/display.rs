//! What `client.lua` shows over the world.

mod windows;

use glam::{Vec2, Vec3};
use tidelock_sim::Color;

pub use self::windows::*;

/// What `client.lua` shows over the world.
#[derive(Clone, Debug, Default)]
pub struct Display {
    /// The head-up display, from back to front.
    pub hud: Vec<HudItem>,
    /// The windows, which lie over it.
    pub windows: Vec<ScriptWindow>,
    /// What is being said, oldest first.
    pub subtitles: Vec<String>,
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
    /// The same, but a point that is out of sight gives the place at the picture's edge that is nearest its direction.
    Clinging(Vec3),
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
        /// Which side its lines keep to; that of the anchor if `None`.
        align: Option<TextAlign>,
        /// Longer lines are wrapped.
        width: Option<f32>,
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
    /// An image.
    Image {
        /// What is shown.
        image: ImagePart,
        /// Its turn about its centre, clockwise, in radians.
        rotation: f32,
    },
    /// A line through points, which are offsets like the item's own.
    Line {
        /// From end to end.
        points: Vec<Vec2>,
        /// How wide it is.
        thickness: f32,
        /// Its colour.
        color: Color,
    },
    /// A filled polygon, whose points are offsets like the item's own.
    Polygon {
        /// Its corners, in order.
        points: Vec<Vec2>,
        /// Its colour.
        color: Color,
    },
    /// A diamond with a caption, which becomes an arrow where it clings to the picture's edge.
    Marker {
        /// The caption.
        text: String,
        /// The font's height, which the diamond goes by too.
        size: f32,
        /// The colour of both.
        color: Color,
    },
}

/// The side that lines of text keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextAlign {
    /// The left.
    Left,
    /// Neither.
    Center,
    /// The right.
    Right,
}

/// An image or a part of one, as the HUD and windows show it.
#[derive(Clone, Debug, PartialEq)]
pub struct ImagePart {
    /// Where the library has it.
    pub path: String,
    /// The left, top, width and height of the part, in texels; `None` for the whole.
    pub part: Option<[f32; 4]>,
    /// Its width and height. One that is lacking follows from the other, or is the number of texels.
    pub size: [Option<f32>; 2],
    /// What its colours are multiplied by.
    pub tint: Color,
    /// Whether only the ellipse that fits it is shown.
    pub is_round: bool,
}
