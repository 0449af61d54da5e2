//! The host's own panels: console, notices and status.

use egui::{Align2, Color32, FontFamily, Rect, Shape, pos2, vec2};

use super::canvas::{Canvas, Style, Text, head};
use crate::{ConsoleView, Notice, Overlay};

const PANEL: Color32 = Color32::from_rgba_premultiplied(12, 15, 21, 215);
const CONSOLE: Color32 = Color32::from_rgba_premultiplied(10, 13, 18, 240);
const ERROR_PANEL: Color32 = Color32::from_rgba_premultiplied(52, 12, 14, 238);
const INK: Color32 = Color32::from_rgb(228, 233, 240);
const ACCENT: Color32 = Color32::from_rgb(120, 200, 255);

/// The most characters of one notice or console line.
const MAX_CHARACTERS: usize = 2000;

pub(super) fn paint(canvas: &mut Canvas, overlay: &Overlay) {
    // Messages must stay legible in a small window.
    let em = (15.0 * canvas.unit()).clamp(12.0, 64.0).round();
    let mut free = canvas.bounds();
    if let Some(status) = &overlay.status {
        let style = Style { max_rows: 1, ..style(FontFamily::Proportional, em * 1.6, free.width() - em * 3.0) };
        let text = canvas.layout(head(status, 200), &style);
        let center = pos2(free.center().x, free.height() * 0.8);
        panel(canvas, &text, Align2::CENTER_CENTER.anchor_size(center, text.size() + vec2(em * 2.0, em)), PANEL);
    }
    if let Some(view) = &overlay.console {
        let (top, rest) = free.split_top_bottom_at_fraction(0.45);
        console(canvas, view, top, em);
        free = rest;
    }
    notices(canvas, &overlay.notices, free.shrink(em), em);
}

fn style(family: FontFamily, height: f32, max_width: f32) -> Style {
    Style { family, height, color: INK, max_width, max_rows: usize::MAX }
}

fn panel(canvas: &mut Canvas, text: &Text, rect: Rect, color: Color32) {
    canvas.shape(Shape::rect_filled(rect, 5.0 * canvas.unit(), color));
    canvas.text(text, rect.center() - text.size() / 2.0, None);
}

fn notices(canvas: &mut Canvas, notices: &[Notice], area: Rect, em: f32) {
    let (padding, gap) = (vec2(em * 1.6, em), em / 3.0);
    let max_rows = (((area.height() - padding.y) / (em * 1.25)) as usize).max(1);
    let (mut shown, mut height) = (Vec::new(), 0.0);
    for notice in notices.iter().rev() {
        let (family, size, color) = match notice.error {
            true => (FontFamily::Monospace, em - 1.0, ERROR_PANEL),
            false => (FontFamily::Proportional, em + 1.0, PANEL),
        };
        let style = Style { max_rows, ..style(family, size, area.width() - padding.x) };
        let text = canvas.layout(head(notice.text.trim_end(), MAX_CHARACTERS), &style);
        height += text.size().y + padding.y + gap;
        if height > area.height() && !shown.is_empty() {
            break;
        }
        shown.push((text, color));
    }
    let mut at = area.center_top();
    for (text, color) in shown.iter().rev() {
        let rect = Align2::CENTER_TOP.anchor_size(at, text.size() + padding);
        panel(canvas, text, rect, *color);
        at.y = rect.bottom() + gap;
    }
}

fn console(canvas: &mut Canvas, view: &ConsoleView, area: Rect, em: f32) {
    canvas.shape(Shape::rect_filled(area, 0.0, CONSOLE));
    canvas.shape(Shape::rect_filled(area.with_min_y(area.bottom() - em / 8.0), 0.0, ACCENT));
    let inner = area.shrink(em * 0.6);
    let output = style(FontFamily::Monospace, em - 1.0, inner.width());

    // The end of a long input is where the typing goes on.
    let start = view.input.char_indices().rev().take(MAX_CHARACTERS).last().map_or(0, |(index, _)| index);
    let prompt = canvas.layout(&format!("> {}_", &view.input[start..]), &Style { color: ACCENT, ..output.clone() });
    let mut top = inner.bottom() - prompt.size().y;
    canvas.text(&prompt, pos2(inner.left(), top), None);
    top -= em / 3.0;
    for line in view.lines.iter().rev() {
        if top <= 0.0 {
            break;
        }
        let text = canvas.layout(head(line, MAX_CHARACTERS), &output);
        top -= text.size().y.max(em);
        canvas.text(&text, pos2(inner.left(), top), None);
    }
}
