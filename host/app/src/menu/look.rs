//! The shapes and type of the menus.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, RichText, Shape, Stroke, Ui, Vec2, pos2, vec2};
use tidelock_assets::Image;
use tidelock_ui::theme::{ACCENT, FAINT, INK, LINE, WELL};

/// The colour that the game fades into behind a menu.
pub(crate) const NIGHT: Color32 = Color32::from_rgb(9, 14, 24);
/// Mods and saves can hold text of any length.
const MOST_LETTERS: usize = 1500;

fn clipped(text: &str) -> String {
    text.chars().take(MOST_LETTERS).collect()
}

/// One line within a rectangle, cut short if need be.
pub(crate) fn line(ui: &Ui, within: Rect, align: Align2, text: &str, size: f32, color: Color32) {
    if ui.is_rect_visible(within) {
        let mut job = LayoutJob::simple_singleline(clipped(text), FontId::proportional(size), color);
        job.wrap = TextWrapping::truncate_at_width(within.width().max(1.0));
        let galley = ui.painter().layout_job(job);
        ui.painter().galley(align.align_size_within_rect(galley.size(), within).min, galley, color);
    }
}

/// Text that wraps.
pub(super) fn paragraph(ui: &mut Ui, text: &str, size: f32, color: Color32) {
    if !text.is_empty() {
        ui.add(egui::Label::new(RichText::new(clipped(text)).size(size).color(color)).wrap().selectable(false));
    }
}

/// The name of a group of rows or facts.
pub(super) fn caption(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 32.0));
    line(ui, rect.shrink2(vec2(0.0, 4.0)), Align2::LEFT_BOTTOM, &text.to_uppercase(), 13.0, ACCENT);
}

/// Fills a rectangle with a colour that changes from left to right.
pub(super) fn fade(ui: &Ui, rect: Rect, left: Color32, right: Color32) {
    let mut mesh = Mesh::default();
    mesh.colored_vertex(rect.left_top(), left);
    mesh.colored_vertex(rect.right_top(), right);
    mesh.colored_vertex(rect.left_bottom(), left);
    mesh.colored_vertex(rect.right_bottom(), right);
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(2, 1, 3);
    ui.painter().add(mesh);
}

/// A small arrowhead that points along a unit vector.
pub(super) fn arrow(ui: &Ui, at: Pos2, way: Vec2, color: Color32) {
    let (back, side) = (at - way * 3.0, way.rot90() * 6.0);
    ui.painter().add(Shape::line(vec![back + side, at + way * 3.0, back - side], Stroke::new(2.0, color)));
}

/// A moon on its orbit round a planet.
pub(crate) fn emblem(ui: &Ui, middle: Pos2, radius: f32, angle: f32) {
    let (painter, outward) = (ui.painter(), Vec2::angled(angle));
    painter.circle_stroke(middle, radius, Stroke::new(radius / 16.0, INK.gamma_multiply(0.55)));
    painter.circle_filled(middle, radius * 0.46, ACCENT);
    painter.circle_filled(middle + outward * radius, radius * 0.2, INK);
}

/// The program's name, in spaced capitals.
pub(crate) fn wordmark(ui: &Ui, at: Pos2, align: Align2, size: f32) {
    let mut job = LayoutJob::simple_singleline("TIDELOCK".to_owned(), FontId::proportional(size), INK);
    job.sections.iter_mut().for_each(|section| section.format.extra_letter_spacing = size * 0.14);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(align.anchor_size(at, galley.size()).min, galley, INK);
}

/// A save's thumbnail, or an empty frame.
pub(super) fn thumbnail(ui: &Ui, rect: Rect, image: Option<&Arc<Image>>) {
    match image {
        Some(image) => {
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            ui.painter().image(tidelock_ui::texture(ui.ctx(), image).id, rect, whole, Color32::WHITE);
        }
        None => {
            ui.painter().rect_filled(rect, 0.0, WELL);
            let radius = rect.height() / 5.0;
            ui.painter().circle_stroke(rect.center(), radius, Stroke::new(1.5, FAINT.gamma_multiply(0.5)));
            ui.painter().circle_filled(rect.center(), radius * 0.46, FAINT.gamma_multiply(0.5));
        }
    }
    ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.0, LINE), egui::StrokeKind::Outside);
}

/// Lays out from the top of a rectangle.
pub(super) fn within<T>(ui: &mut Ui, rect: Rect, name: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let layout = egui::Layout::top_down(egui::Align::Min);
    let mut child = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect).layout(layout));
    child.spacing_mut().item_spacing = vec2(8.0, 3.0);
    add(&mut child)
}

/// The same as [`within`], for what may not fit.
pub(super) fn scrolling<T>(ui: &mut Ui, rect: Rect, name: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    within(ui, rect, name, |ui| egui::ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, add).inner)
}

/// A list on the left, and what is said of its current row on the right.
pub(super) fn split(rect: Rect) -> (Rect, Rect) {
    let (left, right) = rect.split_left_right_at_fraction(0.54);
    (left.with_max_x(left.right() - 12.0), right.with_min_x(right.left() + 12.0))
}
