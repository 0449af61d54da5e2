//! The head-up display that scripts ask for.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};
use glam::Vec3;
use tidelock_assets::Library;
use tidelock_sim::Color;
use tidelock_view::scene::View;
use tidelock_view::{Anchor, Display, HudItem, HudKind, TextAlign};

use crate::gui::HEIGHT;
use crate::images::Sprite;
use crate::{color32, head, polygon};

/// The most items in a frame; the rest are left out.
const MOST_ITEMS: usize = 10_000;
/// The most characters of one item.
const MOST_CHARACTERS: usize = 4096;
/// The square pixels of letters in a frame, which bounds the time for layout and the room in the atlas.
const LETTER_AREA: f32 = 6e6;
/// The most corners of the pieces that polygons are cut into, in a frame.
const MOST_CORNERS: usize = 200_000;
/// The greatest length in points: well beyond any picture, yet exact to a small part of a pixel.
const LONGEST: f32 = 16_384.0;
/// Taller letters are stretched, so that they do not fill the atlas.
const TALLEST_LETTER: f32 = 128.0;
/// How far within the picture's edge a clinging item stays.
const EDGE_MARGIN: f32 = 32.0;

struct Hud<'a> {
    painter: &'a Painter,
    view: &'a View,
    assets: &'a Library,
    bounds: Rect,
    /// Points in a unit of the HUD, and in a pixel.
    unit: f32,
    pixel: f32,
    letter_area: f32,
    corners: usize,
}

/// Text that is laid out, and how much it is enlarged.
struct Text(Arc<Galley>, f32);

impl Text {
    fn size(&self) -> Vec2 {
        self.0.size() * self.1
    }
}

/// Paints the HUD and the subtitles.
pub fn show_hud(ui: &Ui, display: &Display, view: &View, assets: &Library) {
    let (bounds, pixel) = (ui.ctx().content_rect(), ui.ctx().pixels_per_point().recip());
    let (painter, unit) = (ui.painter(), bounds.height() / HEIGHT);
    let mut hud = Hud { painter, view, assets, bounds, unit, pixel, letter_area: LETTER_AREA, corners: 0 };
    for item in display.hud.iter().take(MOST_ITEMS) {
        hud.item(item);
    }
    hud.letter_area = LETTER_AREA;
    hud.subtitles(&display.subtitles);
}

impl Hud<'_> {
    /// Gives `None` where the item is left out.
    fn item(&mut self, item: &HudItem) -> Option<()> {
        let (bounds, unit, align) = (self.bounds, self.unit, alignment(item.anchor));
        let (anchor, outward) = match item.anchor {
            Anchor::World(point) => (self.project(point)?, None),
            Anchor::Clinging(point) => self.cling(point),
            _ => (align.pos_in_rect(&bounds), None),
        };
        let at = anchor + vec2(item.offset.x, item.offset.y) * unit;
        let length = |units: f32| (units > 0.0).then(|| (units * unit).min(LONGEST));
        let area = |width: f32, height: f32| Some(vec2(length(width)?, length(height)?));
        let is_seen = |rect: &Rect| rect.is_finite() && rect.intersects(bounds);
        let place = |size| Some(align.anchor_size(at, size)).filter(is_seen);
        let path = |points: &[glam::Vec2], least: usize| {
            let mut points: Vec<Pos2> = points.iter().map(|point| at + vec2(point.x, point.y) * unit).collect();
            points.dedup();
            let is_near = |point: &Pos2| point.x.abs() < LONGEST * 8.0 && point.y.abs() < LONGEST * 8.0;
            (points.len() >= least && points.iter().all(is_near)).then_some(points)
        };

        match item.kind {
            HudKind::Text { ref text, size, color, align: side, width } => {
                let side = side.map_or(align.x(), |side| match side {
                    TextAlign::Left => Align::Min,
                    TextAlign::Center => Align::Center,
                    TextAlign::Right => Align::Max,
                });
                let width = width.and_then(length);
                let text = self.layout(text, length(size)?, side, width);
                let frame = place(vec2(width.unwrap_or(text.size().x), text.size().y))?;
                self.text(&text, Align2([side, Align::Min]).align_size_within_rect(text.size(), frame).min, color);
            }
            HudKind::Rect { size, color, rounding } => {
                self.painter.rect_filled(
                    place(area(size.x, size.y)?)?,
                    length(rounding).unwrap_or(0.0),
                    color32(color),
                );
            }
            HudKind::Bar { size, fraction, color, background } => {
                let whole = place(area(size.x, size.y)?)?;
                self.painter.rect_filled(whole, 3.0 * unit, color32(background));
                if fraction > 0.0 {
                    let full = whole.with_max_x(whole.left() + whole.width() * fraction.min(1.0));
                    self.painter.rect_filled(full, 3.0 * unit, color32(color));
                }
            }
            HudKind::Circle { radius, color } => {
                let radius = length(radius)?;
                self.painter.circle_filled(place(Vec2::splat(radius * 2.0))?.center(), radius, color32(color));
            }
            HudKind::Image { ref image, rotation } => {
                let sprite = Sprite::new(self.painter.ctx(), self.assets, image)?;
                let rect = align.anchor_size(at, area(sprite.size.x, sprite.size.y)?);
                if is_seen(&rect.expand(rect.size().max_elem() / 2.0)) && rotation.is_finite() {
                    self.painter.add(sprite.mesh(rect, rotation, self.pixel));
                }
            }
            HudKind::Line { ref points, thickness, color } => {
                self.painter.line(path(points, 2)?, Stroke::new(length(thickness)?, color32(color)));
            }
            HudKind::Polygon { ref points, color } if self.corners < MOST_CORNERS => {
                let shape = polygon::filled(path(points, 3)?, color32(color));
                self.corners += if let Shape::Mesh(mesh) = &shape { mesh.vertices.len() } else { 0 };
                self.painter.add(shape);
            }
            HudKind::Polygon { .. } => return None,
            HudKind::Marker { ref text, size, color } => {
                let at = if outward.is_some() { anchor } else { at };
                self.marker(Some(at).filter(|at| bounds.contains(*at))?, outward, text, length(size)?, color);
            }
        }
        Some(())
    }

    fn project(&self, point: Vec3) -> Option<Pos2> {
        Some(self.view.project(point, glam::vec2(self.bounds.width(), self.bounds.height()))?.to_array().into())
    }

    /// Where a point is shown, and which way it lies if that is at the edge.
    fn cling(&self, point: Vec3) -> (Pos2, Option<Vec2>) {
        let inner = self.bounds.shrink(EDGE_MARGIN * self.unit);
        if let Some(at) = self.project(point).filter(|at| inner.contains(*at)) {
            return (at, None);
        }
        let offset = point - self.view.eye;
        // What is behind counts as below, so that the arrow does not flit from edge to edge.
        let behind = (-offset.dot(self.view.forward)).max(0.0);
        let way = glam::vec2(offset.dot(self.view.right), behind / 2.0 - offset.dot(self.view.up));
        let way = Vec2::from(way.normalize_or(glam::Vec2::Y).to_array());
        (inner.center() + way * (inner.size() / 2.0 / way.abs()).min_elem(), Some(way))
    }

    fn marker(&mut self, at: Pos2, outward: Option<Vec2>, caption: &str, size: f32, color: Color) {
        let way = outward.unwrap_or(Vec2::UP);
        let corners: &[(f32, f32)] = match outward {
            Some(_) => &[(0.8, 0.0), (-0.4, -0.6), (-0.4, 0.6)],
            None => &[(0.5, 0.0), (0.0, -0.4), (-0.5, 0.0), (0.0, 0.4)],
        };
        let points = corners.iter().map(|(along, across)| at + (way * *along + way.rot90() * *across) * size).collect();
        let outline = Stroke::new(1.5 * self.unit, Color32::from_black_alpha(color.0[3] / 2));
        self.painter.add(Shape::convex_polygon(points, color32(color), outline));
        let text = self.layout(caption, size, Align::Center, None);
        let reach = (text.size() / 2.0 / way.abs()).min_elem().min(text.size().x) + size * 0.7;
        let center = at + if outward.is_some() { -way * reach } else { vec2(0.0, -size * 0.6 - text.size().y / 2.0) };
        let corner = (center - text.size() / 2.0).min(self.bounds.max - text.size()).max(self.bounds.min);
        self.text(&text, corner, color);
    }

    fn subtitles(&mut self, lines: &[String]) {
        let size = (22.0 * self.unit).max(16.0);
        let mut bottom = self.bounds.height() * 0.86;
        for line in lines.iter().rev().filter(|line| !line.trim().is_empty()).take(4) {
            let text = self.layout(head(line, 400), size, Align::Center, Some(self.bounds.width() * 0.66));
            let padded = text.size() + vec2(size * 1.2, size * 0.45);
            let rect = Align2::CENTER_BOTTOM.anchor_size(pos2(self.bounds.center().x, bottom), padded);
            self.painter.rect_filled(rect, size / 4.0, Color32::from_black_alpha(170));
            self.text(&text, rect.center() - text.size() / 2.0, Color([255; 4]));
            bottom = rect.top() - size / 6.0;
        }
    }

    fn layout(&mut self, text: &str, height: f32, side: Align, width: Option<f32>) -> Text {
        let pixels = height / self.pixel;
        let (made, stretch) = (pixels.round().clamp(1.0, TALLEST_LETTER), (pixels / TALLEST_LETTER).max(1.0));
        let letter = made.max(16.0).powi(2);
        // No one item may take all that is left.
        let text = head(text, MOST_CHARACTERS.min((self.letter_area / letter / 2.0) as usize));
        self.letter_area -= text.chars().count() as f32 * letter;
        let width = width.map_or(f32::INFINITY, |width| (width / stretch).max(1.0));
        let job =
            LayoutJob::simple(text.to_owned(), FontId::proportional(made * self.pixel), Color32::PLACEHOLDER, width);
        Text(self.painter.layout_job(LayoutJob { halign: side, ..job }), stretch)
    }

    /// Draws text and its shadow, with the top left corner at a point.
    fn text(&self, Text(galley, stretch): &Text, corner: Pos2, color: Color) {
        let height = galley.rows.first().map_or(0.0, |row| row.height()) * stretch;
        let drop = Vec2::splat((height / self.pixel / 30.0).round().max(1.0) * self.pixel);
        let shade = Color32::from_black_alpha((f32::from(color.0[3]) * 0.7) as u8);
        for (corner, color) in [(corner + drop, shade), (corner, color32(color))] {
            let origin = corner - galley.rect.min.to_vec2() * *stretch;
            let mut shape = Shape::Text(TextShape::new(origin, galley.clone(), color));
            if *stretch > 1.0 {
                shape.transform(TSTransform::new(origin.to_vec2() * (1.0 - stretch), *stretch));
            }
            self.painter.add(shape);
        }
    }
}

pub(crate) fn alignment(anchor: Anchor) -> Align2 {
    match anchor {
        Anchor::TopLeft => Align2::LEFT_TOP,
        Anchor::Top => Align2::CENTER_TOP,
        Anchor::TopRight => Align2::RIGHT_TOP,
        Anchor::Left => Align2::LEFT_CENTER,
        Anchor::Center | Anchor::World(_) | Anchor::Clinging(_) => Align2::CENTER_CENTER,
        Anchor::Right => Align2::RIGHT_CENTER,
        Anchor::BottomLeft => Align2::LEFT_BOTTOM,
        Anchor::Bottom => Align2::CENTER_BOTTOM,
        Anchor::BottomRight => Align2::RIGHT_BOTTOM,
    }
}
