//! `hud`: text and shapes over the picture.

use std::cell::Cell;

use glam::{Vec2, Vec3};
use tidelock_sim::Color;
use tidelock_view::{Anchor, HudItem, HudKind, ImagePart, TextAlign};

use super::{Viewer, add};
use crate::declare::{Options, Record, Result, alias, namespace};
use crate::vm::{Table, Value};

const MOST_TEXT: usize = 4096;
const MOST_CORNERS: usize = 128;
/// Of all lines and polygons in a frame.
const MOST_POINTS: usize = 50_000;
/// The picture's height, in the HUD's units.
const HEIGHT: f64 = 720.0;
pub(super) const WHITE: Color = Color([255; 4]);

/// The keys of an item's style.
pub static STYLE: Record = Record {
    name: "Style",
    doc: "Where and how a HUD item is drawn. Lengths count 720 to the picture's height.",
    keys: &[
        ("anchor", ANCHOR_TYPE, "The point of the item that lies on that point of the picture; `top_left` by default."),
        ("at", "vector?", "A point of the world to centre it on, in place of an anchor."),
        ("cling", "boolean?", "Whether it stays at the picture's edge while `at` is out of sight; true for a marker."),
        ("x", "number?", "Moves it right."),
        ("y", "number?", "Moves it down."),
        ("color", "string?", "White by default. An image is tinted with it."),
        ("size", "number?", "The height of text; 20 by default, and 16 for a marker."),
        ("align", "\"left\"|\"center\"|\"right\"?", "The side that lines of text keep to; by default the anchor's."),
        ("width", "number?", "Of a rectangle or a bar, 200 by default; of an image; or where text wraps."),
        ("height", "number?", "Of a rectangle or a bar, 16 by default; or of an image."),
        ("radius", "number?", "Of a circle, 4 by default; or of a rectangle's corners."),
        ("background", "string?", "The colour of a bar's empty part."),
        ("thickness", "number?", "Of a line; 2 by default."),
        ("rotation", "number?", "Turns an image about its centre, or a line or polygon about its origin, clockwise."),
        ("part", "number[]?", "The left, top, width and height of the part of an image to show, in its pixels."),
        ("round", "boolean?", "Whether an image is cut to the circle or ellipse that fits it."),
    ],
};

pub(super) const ANCHOR_TYPE: &str =
    "\"top_left\"|\"top\"|\"top_right\"|\"left\"|\"center\"|\"right\"|\"bottom_left\"|\"bottom\"|\"bottom_right\"?";

pub(super) const ANCHORS: [(&str, Anchor); 9] = [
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

const SIDES: [(&str, TextAlign); 3] =
    [("left", TextAlign::Left), ("center", TextAlign::Center), ("right", TextAlign::Right)];

alias!(Style(Table) = "Style");
alias!(Points(Table) = "number[]");

/// What it keeps from frame to frame.
#[derive(Default)]
pub(super) struct State {
    /// The picture's width over its height.
    pub aspect: Cell<Option<f64>>,
    /// How many points this frame's lines and polygons have.
    points: Cell<usize>,
}

pub(super) fn pair(options: &Options, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2> {
    Ok(Vec2::new(options.get_or(x, default.x)?, options.get_or(y, default.y)?))
}

fn area(options: &Options) -> Result<Vec2> {
    pair(options, ["width", "height"], Vec2::new(200.0, 16.0))
}

impl Viewer {
    /// Runs in each frame, before the `frame` event.
    pub(super) fn begin_hud(&self) {
        self.hud.points.set(0);
    }

    pub(super) fn hud_size(&self) -> Vec2 {
        Vec2::new(get_width(self) as f32, HEIGHT as f32)
    }

    /// Any value as text, cut to a bearable length.
    pub(super) fn shown_text(&self, value: &Value) -> Result<String> {
        let text = self.text_of(value)?;
        Ok(String::from_utf8_lossy(&text.bytes()[..text.bytes().len().min(MOST_TEXT)]).into_owned())
    }

    /// An image, by the keys `part`, `width`, `height` and `round`.
    pub(super) fn image_part(&self, path: &str, options: &Options, tint: Color) -> Result<ImagePart> {
        if path.len() > 1024 {
            return Err("an image's path may have at most 1,024 bytes".into());
        }
        let part = options.get::<Option<Vec<f32>>>("part")?.map(<[f32; 4]>::try_from).transpose();
        Ok(ImagePart {
            path: if tidelock_assets::is_camera_path(path) { path.into() } else { self.asset_path(path) },
            part: part.map_err(|_| "`part` must be four numbers\nhelp: write { left, top, width, height }")?,
            size: [options.get("width")?, options.get("height")?],
            tint,
            is_round: options.get_or("round", false)?,
        })
    }

    /// Adds an item, whose kind is made from the style and its colour.
    fn show(&self, style: Option<Style>, kind: impl FnOnce(&Options, Color) -> Result<HudKind>) -> Result {
        let options = Options::optional(&STYLE, style.map(|it| it.0))?;
        let in_world = if options.get_or("cling", false)? { Anchor::Clinging } else { Anchor::World };
        let anchor = options.get::<Option<Vec3>>("at")?.map(in_world).or(options.choice("anchor", &ANCHORS)?);
        self.place(anchor.unwrap_or(Anchor::TopLeft), &options, kind(&options, options.get_or("color", WHITE)?)?)
    }

    fn place(&self, anchor: Anchor, options: &Options, kind: HudKind) -> Result {
        let item = HudItem { anchor, offset: pair(options, ["x", "y"], Vec2::ZERO)?, kind };
        add(&mut self.presentation.borrow_mut().display.hud, item)
    }

    fn points(&self, Points(list): Points, options: &Options, most: usize) -> Result<Vec<Vec2>> {
        let number = |value: Value| value.as_number().map(|it| it as f32).filter(|it| it.is_finite());
        let numbers: Option<Vec<f32>> = list.sequence().take(most * 2 + 2).map(number).collect();
        let numbers = numbers.filter(|numbers| numbers.len() % 2 == 0);
        let numbers =
            numbers.ok_or("the points must be pairs of finite numbers\nhelp: write { x1, y1, x2, y2, ... }")?;
        if numbers.len() > most * 2 {
            return Err(format!("this shape may have at most {most} points"));
        }
        self.hud.points.set(self.hud.points.get().saturating_add(numbers.len() / 2));
        if self.hud.points.get() > MOST_POINTS {
            return Err("lines and polygons have more than 50,000 points in one frame".into());
        }
        let turn = Vec2::from_angle(options.get_or("rotation", 0.0)?);
        Ok(numbers.chunks_exact(2).map(|point| turn.rotate(Vec2::from_slice(point))).collect())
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
        let text = viewer.shown_text(&text)?;
        viewer.show(style, |options, color| {
            let (align, width) = (options.choice("align", &SIDES)?, options.get("width")?);
            Ok(HudKind::Text { text, size: options.get_or("size", 20.0)?, color, align, width })
        })
    }

    /// Draws a filled rectangle.
    fn rect(viewer: &Viewer, style: Option<Style>) -> Result {
        viewer.show(style, |options, color| {
            Ok(HudKind::Rect { size: area(options)?, color, rounding: options.get_or("radius", 0.0)? })
        })
    }

    /// Draws a bar that is full from the left, by a fraction from 0 to 1.
    fn bar(viewer: &Viewer, fraction: f32, style: Option<Style>) -> Result {
        viewer.show(style, |options, color| {
            let background = options.get_or("background", Color([0, 0, 0, 128]))?;
            Ok(HudKind::Bar { size: area(options)?, fraction, color, background })
        })
    }

    /// Draws a filled circle.
    fn circle(viewer: &Viewer, style: Option<Style>) -> Result {
        viewer.show(style, |options, color| Ok(HudKind::Circle { radius: options.get_or("radius", 4.0)?, color }))
    }

    /// Draws a PNG or JPEG file, or what a camera sees, as `camera:NAME`. With only a `width` or a `height` it keeps its
    /// shape; with neither, each of its pixels is one unit.
    fn image(viewer: &Viewer, path: String, style: Option<Style>) -> Result {
        viewer.show(style, |options, color| {
            let image = viewer.image_part(&path, options, color)?;
            Ok(HudKind::Image { image, rotation: options.get_or("rotation", 0.0)? })
        })
    }

    /// Draws a line through up to 4,096 points, `{ x1, y1, x2, y2, ... }`, which count from the anchor.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     hud.line({ -8, 0, 8, 0 }, { anchor = "center" })
    ///     hud.line({ 0, -8, 0, 8 }, { anchor = "center" })
    /// end)
    /// ```
    fn line(viewer: &Viewer, points: Points, style: Option<Style>) -> Result {
        viewer.show(style, |options, color| {
            let points = viewer.points(points, options, 4096)?;
            Ok(HudKind::Line { points, thickness: options.get_or("thickness", 2.0)?, color })
        })
    }

    /// Fills a polygon of up to 128 corners, which are given as for `hud.line`.
    fn polygon(viewer: &Viewer, points: Points, style: Option<Style>) -> Result {
        viewer.show(style, |options, color| {
            Ok(HudKind::Polygon { points: viewer.points(points, options, MOST_CORNERS)?, color })
        })
    }

    /// Marks a point of the world with a diamond and a caption. While the point is out of sight, an arrow at the
    /// picture's edge shows the way.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     hud.marker(vector.create(40, 2, -10), "Radio mast", { color = "#ffd060" })
    /// end)
    /// ```
    fn marker(viewer: &Viewer, position: Vec3, caption: Option<Value>, style: Option<Style>) -> Result {
        let text = caption.map(|caption| viewer.shown_text(&caption)).transpose()?.unwrap_or_default();
        let options = Options::optional(&STYLE, style.map(|it| it.0))?;
        let anchor = if options.get_or("cling", true)? { Anchor::Clinging } else { Anchor::World };
        let (size, color) = (options.get_or("size", 16.0)?, options.get_or("color", WHITE)?);
        viewer.place(anchor(position), &options, HudKind::Marker { text, size, color })
    }
);

namespace!(
    pub static HUD_FIELDS: Namespace<Viewer> = Fields("hud");

    /// The picture's width in the HUD's units: 1,280 in a window of 16 by 9.
    fn get_width(viewer: &Viewer) -> f64 {
        viewer.hud.aspect.get().map_or(1280.0, |aspect| aspect * HEIGHT)
    }

    /// The picture's height in the HUD's units, which is always 720.
    fn get_height(_: &Viewer) -> f64 {
        HEIGHT
    }
);
