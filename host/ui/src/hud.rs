//! The head-up display that scripts ask for.

use egui::{Align2, Color32, FontFamily, Rect, Shape, pos2, vec2};
use glam::Vec2;
use tidelock_sim::Color;

use super::canvas::{Canvas, Style, head};
use tidelock_view::scene::View;
use tidelock_view::{Anchor, HudItem, HudKind};

/// The most items in a frame; the rest are left out.
const MAX_ITEMS: usize = 10_000;

/// The most characters of one item.
const MAX_CHARACTERS: usize = 4096;

/// The square pixels of letters in a frame, which bounds the time for layout and the room in the atlas.
const LETTER_AREA: f32 = 6e6;

/// The greatest length in pixels: well beyond any picture, yet exact to a small part of a pixel.
const MAX_LENGTH: f32 = 65_536.0;

struct Hud<'a> {
    canvas: &'a mut Canvas,
    letter_area: f32,
}

pub(super) fn paint(canvas: &mut Canvas, items: &[HudItem], view: &View) {
    let mut hud = Hud { canvas, letter_area: LETTER_AREA };
    for item in items.iter().take(MAX_ITEMS) {
        hud.item(item, view);
    }
}

fn color32(Color([red, green, blue, opacity]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

impl Hud<'_> {
    /// Gives `None` where the item is left out.
    fn item(&mut self, item: &HudItem, view: &View) -> Option<()> {
        let (bounds, unit) = (self.canvas.bounds(), self.canvas.unit());
        let align = alignment(item.anchor);
        let anchor = match item.anchor {
            Anchor::World(point) => view.project(point, Vec2::new(bounds.width(), bounds.height()))?.to_array().into(),
            _ => align.pos_in_rect(&bounds),
        };
        let at = anchor + vec2(item.offset.x, item.offset.y) * unit;
        let length = |units: f32| (units > 0.0).then(|| (units * unit).min(MAX_LENGTH));
        let area = |size: Vec2| Some(vec2(length(size.x)?, length(size.y)?));
        let place = |size| Some(align.anchor_size(at, size)).filter(|it| it.is_finite() && it.intersects(bounds));

        match item.kind {
            HudKind::Text { ref text, size, color } => self.text(text, length(size)?, color, place)?,
            HudKind::Rect { size, color, rounding } => {
                self.rect(place(area(size)?)?, length(rounding).unwrap_or(0.0), color);
            }
            HudKind::Bar { size, fraction, color, background } => {
                let whole = place(area(size)?)?;
                self.rect(whole, 3.0 * unit, background);
                if fraction > 0.0 {
                    let end = pos2(whole.left() + whole.width() * fraction.min(1.0), whole.bottom());
                    self.rect(Rect::from_min_max(whole.min, end), 3.0 * unit, color);
                }
            }
            HudKind::Circle { radius, color } => {
                let radius = length(radius)?;
                let center = place(egui::Vec2::splat(radius * 2.0))?.center();
                self.canvas.shape(Shape::circle_filled(center, radius, color32(color)));
            }
        }
        Some(())
    }

    fn rect(&mut self, rect: Rect, rounding: f32, color: Color) {
        self.canvas.shape(Shape::rect_filled(rect, rounding, color32(color)));
    }

    fn text(
        &mut self,
        text: &str,
        height: f32,
        color: Color,
        place: impl Fn(egui::Vec2) -> Option<Rect>,
    ) -> Option<()> {
        let family = FontFamily::Proportional;
        let style = Style { family, height, color: color32(color), max_width: f32::INFINITY, max_rows: usize::MAX };
        let letter = style.font_height().max(16.0).powi(2);
        // No one item may take all that is left.
        let text = head(text, MAX_CHARACTERS.min((self.letter_area / letter / 2.0) as usize));
        self.letter_area -= text.chars().count() as f32 * letter;
        let text = self.canvas.layout(text, &style);
        let corner = place(text.size())?.min.round();
        let drop = (height / 28.0).round().max(1.0);
        for (offset, strength) in [(vec2(drop, drop + 1.0), 0.25), (vec2(drop, drop), 0.55)] {
            let shade = Color32::from_black_alpha((f32::from(color.0[3]) * strength) as u8);
            self.canvas.text(&text, corner + offset, Some(shade));
        }
        self.canvas.text(&text, corner, None);
        Some(())
    }
}

fn alignment(anchor: Anchor) -> Align2 {
    match anchor {
        Anchor::TopLeft => Align2::LEFT_TOP,
        Anchor::Top => Align2::CENTER_TOP,
        Anchor::TopRight => Align2::RIGHT_TOP,
        Anchor::Left => Align2::LEFT_CENTER,
        Anchor::Center | Anchor::World(_) => Align2::CENTER_CENTER,
        Anchor::Right => Align2::RIGHT_CENTER,
        Anchor::BottomLeft => Align2::LEFT_BOTTOM,
        Anchor::Bottom => Align2::CENTER_BOTTOM,
        Anchor::BottomRight => Align2::RIGHT_BOTTOM,
    }
}
