//! `hud`: text and shapes over the picture.

use glam::{Vec2, Vec3};
use tidelock_sim::Color;
use tidelock_view::{Anchor, HudItem, HudKind};

use super::{Viewer, add};
use crate::declare::{Options, Record, Result, alias, namespace};
use crate::vm::{Table, Value};

const MOST_TEXT: usize = 4096;

/// The keys of an item's style.
pub static STYLE: Record = Record {
    name: "Style",
    doc: "Where and how a HUD item is drawn. Lengths count 720 to the picture's height.",
    keys: &[
        (
            "anchor",
            "\"top_left\"|\"top\"|\"top_right\"|\"left\"|\"center\"|\"right\"|\"bottom_left\"|\"bottom\"|\"bottom_right\"?",
            "The point of the item that lies on that point of the picture; `top_left` by default.",
        ),
        ("at", "vector?", "A point of the world to centre it on, in place of an anchor."),
        ("x", "number?", "Moves it right."),
        ("y", "number?", "Moves it down."),
        ("color", "string?", "White by default."),
        ("size", "number?", "The height of text; 20 by default."),
        ("width", "number?", "Of a rectangle or a bar; 200 by default."),
        ("height", "number?", "Of a rectangle or a bar; 16 by default."),
        ("radius", "number?", "Of a circle, 4 by default; or of a rectangle's corners."),
        ("background", "string?", "The colour of a bar's empty part."),
    ],
};

const ANCHORS: [(&str, Anchor); 9] = [
    ("top_left", Anchor::TopLeft),
    ("top", Anchor::Top),
    ("top_right", Anchor::TopRight),
    ("left", Anchor::Left),
    ("center", Anchor::Center),
    ("right", Anchor::Right),
    ("bottom_left", Anchor::BottomLeft),
    ("bottom", Anchor::Bottom),
    ("bottom_right", Anchor::BottomRight),
];

alias!(Style(Table) = "Style");

impl Viewer {
    /// Adds an item, whose kind is made from the style, its colour and its size.
    fn show(&self, style: Option<Style>, kind: impl FnOnce(&Options, Color, Vec2) -> Result<HudKind>) -> Result {
        let options = Options::new(&STYLE, style.map_or_else(|| self.vm.table(), |style| style.0).into())?;
        let pair = |[x, y]: [&str; 2], default: Vec2| {
            Result::Ok(Vec2::new(options.get_or(x, default.x)?, options.get_or(y, default.y)?))
        };
        let anchor = options.get::<Option<Vec3>>("at")?.map(Anchor::World).or(options.choice("anchor", &ANCHORS)?);
        let kind = kind(
            &options,
            options.get_or("color", Color([255; 4]))?,
            pair(["width", "height"], Vec2::new(200.0, 16.0))?,
        )?;
        let item = HudItem { anchor: anchor.unwrap_or(Anchor::TopLeft), offset: pair(["x", "y"], Vec2::ZERO)?, kind };
        add(&mut self.presentation.borrow_mut().display.hud, item)
    }
}

namespace!(
    /// The head-up display. Each call draws in this frame only, over those before it.
    pub static HUD: Namespace<Viewer> = Functions("hud");

    /// Draws any value as text, up to 4,096 bytes of it.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     hud.text(("%.0f s"):format(game.time), { anchor = "top", y = 12, size = 32, color = "#ffe080" })
    /// end)
    /// ```
    fn text(viewer: &Viewer, text: Value, style: Option<Style>) -> Result {
        let text = viewer.text_of(&text)?;
        let text = String::from_utf8_lossy(&text.bytes()[..text.bytes().len().min(MOST_TEXT)]).into_owned();
        viewer.show(style, |options, color, _| {
            Ok(HudKind::Text { text, size: options.get_or("size", 20.0)?, color, align: None, width: None })
        })
    }

    /// Draws a filled rectangle.
    fn rect(viewer: &Viewer, style: Option<Style>) -> Result {
        viewer.show(style, |options, color, size| {
            Ok(HudKind::Rect { size, color, rounding: options.get_or("radius", 0.0)? })
        })
    }

    /// Draws a bar that is full from the left, by a fraction from 0 to 1.
    fn bar(viewer: &Viewer, fraction: f32, style: Option<Style>) -> Result {
        viewer.show(style, |options, color, size| {
            Ok(HudKind::Bar { size, fraction, color, background: options.get_or("background", Color([0, 0, 0, 128]))? })
        })
    }

    /// Draws a filled circle.
    fn circle(viewer: &Viewer, style: Option<Style>) -> Result {
        viewer.show(style, |options, color, _| Ok(HudKind::Circle { radius: options.get_or("radius", 4.0)?, color }))
    }
);
