//! Rows of which one is current, worked alike by pointer, keys and pad.

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Stroke, Ui, Vec2, pos2, vec2};
use tidelock_ui::head;
use tidelock_ui::theme::{ACCENT, FAINT, INK, LINE, WELL};

use super::look::{arrow, fade, line};
use super::nav::Nav;
use crate::interface::Words;

pub(super) const ROW_HEIGHT: f32 = 36.0;
const TEXT_SIZE: f32 = 18.0;
const LONGEST_FIELD: usize = 200;

/// What a page keeps of its rows between frames.
#[derive(Default)]
pub(super) struct Cursor {
    pub row: usize,
    /// How many there were in the last frame; `None` before the first.
    pub rows: Option<usize>,
}

/// One frame of a page.
pub(super) struct Form<'a> {
    pub cursor: &'a mut Cursor,
    pub words: &'a Words,
    /// Whether a pad was used last.
    pub has_pad: bool,
    nav: Option<Nav>,
    /// Whether the current row must be scrolled into view.
    is_moved: bool,
    next: usize,
}

pub(super) struct Row {
    /// Without its margins.
    pub rect: Rect,
    pub is_current: bool,
    /// What is done to it. A click accepts it.
    pub nav: Option<Nav>,
    response: Response,
}

impl Row {
    pub fn is_accepted(&self) -> bool {
        self.nav == Some(Nav::Accept)
    }

    /// Accepted by a key. A click only puts the caret in a field.
    pub fn is_entered(&self) -> bool {
        self.is_accepted() && !self.response.clicked()
    }

    pub fn is_clicked_in(&self, part: Rect) -> bool {
        self.response.clicked() && self.response.interact_pointer_pos().is_some_and(|at| part.x_range().contains(at.x))
    }

    pub fn ink(&self) -> Color32 {
        if self.is_current { INK } else { INK.gamma_multiply(0.8) }
    }
}

impl<'a> Form<'a> {
    pub fn new(cursor: &'a mut Cursor, words: &'a Words, nav: Option<Nav>, has_pad: bool) -> Self {
        if let Some(rows) = cursor.rows.filter(|rows| *rows > 0) {
            let (is_up, is_down) = (nav == Some(Nav::Up), nav == Some(Nav::Down));
            cursor.row = (cursor.row.min(rows - 1) + rows + usize::from(is_down) - usize::from(is_up)) % rows;
        }
        Self { is_moved: nav.is_some() || cursor.rows.is_none(), cursor, words, has_pad, nav, next: 0 }
    }

    pub fn end(self) {
        self.cursor.rows = Some(self.next);
    }

    /// An empty row.
    pub fn row(&mut self, ui: &mut Ui, height: f32) -> Row {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        if response.clicked() || response.hovered() && ui.input(|input| input.pointer.delta() != Vec2::ZERO) {
            self.cursor.row = self.next;
        }
        let is_current = self.cursor.row == self.next;
        self.next += 1;
        let mut nav = None;
        if is_current {
            nav = if response.clicked() { Some(Nav::Accept) } else { self.nav.take() };
            fade(ui, rect, ACCENT.gamma_multiply(0.26), ACCENT.gamma_multiply(0.04));
            ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, ACCENT);
            if self.is_moved {
                ui.scroll_to_rect(rect.expand2(vec2(0.0, ROW_HEIGHT)), None);
            }
        }
        Row { rect: rect.shrink2(vec2(14.0, 0.0)), is_current, nav, response }
    }

    /// Whether the last row added is the current one.
    pub fn is_on_last(&self) -> bool {
        self.cursor.row + 1 == self.next
    }

    pub fn button(&mut self, ui: &mut Ui, label: &str) -> bool {
        let row = self.row(ui, ROW_HEIGHT + 2.0);
        line(ui, row.rect, Align2::LEFT_CENTER, label, TEXT_SIZE + 1.0, row.ink());
        row.is_accepted()
    }

    /// A row with a label, and the room for its value.
    fn labelled(&mut self, ui: &mut Ui, label: &str) -> (Row, Rect) {
        let row = self.row(ui, ROW_HEIGHT);
        let (left, right) = row.rect.split_left_right_at_fraction(0.48);
        line(ui, left, Align2::LEFT_CENTER, label, TEXT_SIZE, row.ink());
        (row, right)
    }

    /// Returns the new value, as do the rows below.
    pub fn switch(&mut self, ui: &mut Ui, label: &str, is_on: bool) -> Option<bool> {
        let (row, room) = self.labelled(ui, label);
        paint_switch(ui, pos2(room.right() - 20.0, room.center().y), is_on);
        matches!(row.nav?, Nav::Accept | Nav::Left | Nav::Right).then_some(!is_on)
    }

    /// Shows `shown`, and returns -1 or 1 to step to the choice before or after it.
    pub fn stepper(&mut self, ui: &mut Ui, label: &str, shown: &str) -> Option<i32> {
        let (row, room) = self.labelled(ui, label);
        let color = if row.is_current { ACCENT } else { FAINT };
        arrow(ui, room.left_center() + vec2(8.0, 0.0), Vec2::LEFT, color);
        arrow(ui, room.right_center() - vec2(8.0, 0.0), Vec2::RIGHT, color);
        line(ui, room.shrink2(vec2(20.0, 0.0)), Align2::CENTER_CENTER, shown, TEXT_SIZE, row.ink());
        if row.is_accepted() {
            return Some(if row.is_clicked_in(room.split_left_right_at_fraction(0.35).0) { -1 } else { 1 });
        }
        Some(row.nav?.step()).filter(|step| *step != 0)
    }

    /// Steps through values, among which `value` need not be.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: &T,
        all: &[T],
        show: impl Fn(&T) -> String,
    ) -> Option<T> {
        let step = self.stepper(ui, label, &show(value))?;
        let place =
            all.iter().position(|it| it == value).map_or(0, |place| (place as i32 + step).rem_euclid(all.len() as i32));
        all.get(place as usize).cloned()
    }

    pub fn slider(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: f64,
        [min, max, step]: [f64; 3],
        shown: &str,
    ) -> Option<f64> {
        let (row, room) = self.labelled(ui, label);
        line(ui, room.with_min_x(room.right() - 62.0), Align2::RIGHT_CENTER, shown, TEXT_SIZE - 1.0, row.ink());
        let track = Rect::from_x_y_ranges(
            room.left() + 6.0..=room.right() - 72.0,
            room.center().y - 2.0..=room.center().y + 2.0,
        );
        let share = if max > min { ((value - min) / (max - min)).clamp(0.0, 1.0) as f32 } else { 0.0 };
        let knob = track.lerp_inside(vec2(share, 0.5));
        ui.painter().rect_filled(track, 2.0, LINE);
        ui.painter().rect_filled(track.with_max_x(knob.x), 2.0, ACCENT);
        ui.painter().circle_filled(knob, if row.is_current { 8.0 } else { 6.0 }, INK);
        let wanted = match row.response.interact_pointer_pos().filter(|at| at.x > track.left() - 24.0) {
            Some(at) => min + f64::from((at.x - track.left()) / track.width().max(1.0)) * (max - min),
            None => value + step * f64::from(Some(row.nav?.step()).filter(|way| *way != 0)?),
        };
        // Dividing by a whole number gives 0.3 where multiplying by 0.1 would not.
        let snapped =
            if step < 1.0 { (wanted / step).round() / step.recip().round() } else { (wanted / step).round() * step };
        Some(snapped.min(max).max(min)).filter(|new| *new != value)
    }

    /// A line of text, which shows `hint` while it is empty.
    pub fn field(&mut self, ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Row {
        self.text_row(ui, label, text, hint, str::to_owned)
    }

    /// The same, with a dot for each letter.
    pub fn secret(&mut self, ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Row {
        self.text_row(ui, label, text, hint, |text| "•".repeat(text.chars().count()))
    }

    fn text_row(&mut self, ui: &mut Ui, label: &str, text: &mut String, hint: &str, show: fn(&str) -> String) -> Row {
        let (row, room) = self.labelled(ui, label);
        match &row.nav {
            Some(Nav::Type(typed)) if text.len() < LONGEST_FIELD => *text += typed,
            Some(Nav::Erase) => drop(text.pop()),
            Some(Nav::Extra) => text.clear(),
            _ => {}
        }
        let (well, edge) = (room.shrink2(vec2(0.0, 4.0)), Stroke::new(1.0, if row.is_current { ACCENT } else { LINE }));
        ui.painter().rect(well, 4.0, WELL, edge, egui::StrokeKind::Inside);
        let (shown, color) = if text.is_empty() { (hint.to_owned(), FAINT) } else { (show(text), INK) };
        let caret = if row.is_current && !text.is_empty() { "|" } else { "" };
        let (within, font) = (well.shrink2(vec2(8.0, 0.0)), FontId::proportional(TEXT_SIZE - 1.0));
        let galley = ui.painter().layout_no_wrap(head(&shown, LONGEST_FIELD * 2).to_owned() + caret, font, color);
        // Of a long text, the end shows while it is being typed.
        let is_long = !caret.is_empty() && galley.size().x > within.width();
        let align = if is_long { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
        let painter = ui.painter().with_clip_rect(within);
        painter.galley(align.align_size_within_rect(galley.size(), within).min, galley, color);
        row
    }
}

pub(super) fn paint_switch(ui: &Ui, middle: egui::Pos2, is_on: bool) {
    ui.painter().rect_filled(Rect::from_center_size(middle, vec2(38.0, 20.0)), 10.0, if is_on { ACCENT } else { LINE });
    ui.painter().circle_filled(
        middle + vec2(if is_on { 9.0 } else { -9.0 }, 0.0),
        7.0,
        if is_on { INK } else { FAINT },
    );
}
