//! The frames that pages are shown in.

use egui::{Align2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use tidelock_ui::theme::{ACCENT, FAINT, INK, LINE};

use super::Act;
use super::form::{Form, ROW_HEIGHT};
use super::look::{NIGHT, arrow, line, paragraph, scrolling, within};

fn panel(ui: &Ui, most: Vec2) -> Rect {
    let screen = ui.max_rect();
    let rect =
        Rect::from_center_size(screen.center(), most.min(screen.size() - vec2(24.0, 24.0)).max(vec2(240.0, 200.0)));
    ui.painter().rect(rect, 10.0, NIGHT.gamma_multiply(0.94), Stroke::new(1.0, LINE), egui::StrokeKind::Inside);
    rect.shrink2(vec2(28.0, 18.0))
}

/// A page with a title, a way back for the pointer, and the keys that work in it: the translation of `keys`, or of that
/// with `-pad`. `fill` gets the room that is left.
pub(super) fn sheet(
    ui: &mut Ui,
    form: &mut Form,
    title: &str,
    keys: &str,
    fill: impl FnOnce(&mut Ui, &mut Form, Rect) -> Option<Act>,
) -> Option<Act> {
    let inside = panel(ui, vec2(1060.0, 620.0));
    let (head, rest) = inside.split_top_bottom_at_y(inside.top() + 52.0);
    let (body, foot) = rest.split_top_bottom_at_y(rest.bottom() - 26.0);
    let (name, way_back) = head.split_left_right_at_x(head.right() - 110.0);
    line(ui, name, Align2::LEFT_CENTER, title, 30.0, INK);
    let back = ui.interact(way_back, ui.scope_id().with("back"), Sense::CLICK);
    let color = if back.hovered() { ACCENT } else { FAINT };
    arrow(ui, way_back.left_center() + vec2(36.0, 0.0), Vec2::LEFT, color);
    line(
        ui,
        way_back.with_min_x(way_back.left() + 50.0),
        Align2::LEFT_CENTER,
        &form.words.get("menu-back"),
        17.0,
        color,
    );
    ui.painter().hline(head.x_range(), head.bottom(), Stroke::new(1.0, LINE));
    let keys = form.words.get(&if form.has_pad { format!("{keys}-pad") } else { keys.to_owned() });
    line(ui, foot, Align2::LEFT_BOTTOM, &keys, 14.0, FAINT);
    fill(ui, form, body.shrink2(vec2(0.0, 10.0))).or(back.clicked().then_some(Act::Back))
}

/// A question, or news, with what can be done about it.
#[derive(Clone)]
pub(super) struct Dialog {
    pub title: String,
    pub text: String,
    /// Each with the key of its label. The first is current at first.
    pub answers: Vec<(&'static str, Act)>,
}

impl Dialog {
    pub fn news(title: String, text: String) -> Self {
        Self { title, text, answers: vec![("menu-ok", Act::Nothing)] }
    }

    pub fn show(&self, ui: &mut Ui, form: &mut Form) -> Option<Act> {
        let answers = self.answers.len() as f32 * (ROW_HEIGHT + 5.0);
        let lines: usize = self.text.lines().map(|line| 1 + line.chars().count() / 66).sum();
        let inside = panel(ui, vec2(600.0, 104.0 + 22.0 * lines.min(14) as f32 + answers));
        let (head, rest) = inside.split_top_bottom_at_y(inside.top() + 48.0);
        let (body, foot) = rest.split_top_bottom_at_y(rest.bottom() - answers);
        line(ui, head, Align2::LEFT_CENTER, &self.title, 25.0, INK);
        scrolling(ui, body, "question", |ui| paragraph(ui, &self.text, 17.0, FAINT));
        within(ui, foot, "answers", |ui| {
            let pressed = self.answers.iter().filter(|(label, _)| form.button(ui, &form.words.get(label)));
            pressed.map(|(_, act)| act.clone()).reduce(|first, _| first)
        })
    }
}
