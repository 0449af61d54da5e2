//! The mod manager's lists: of mods, and of conflicts.

use egui::{Align2, Stroke, Ui, Vec2, vec2};
use tidelock_ui::theme::{ACCENT, FAINT, LINE};

use super::Manager;
use crate::Host;
use crate::menu::form::{Form, paint_switch};
use crate::menu::look::{arrow, line, paragraph, scrolling, split, within};
use crate::menu::nav::Nav;
use crate::menu::sheet::sheet;
use crate::menu::{Act, Topic};

const MOST_CONFLICTS: usize = 500;

impl Manager {
    pub(in crate::menu) fn show_list(&mut self, ui: &mut Ui, form: &mut Form, host: &Host) -> Option<Act> {
        let words = form.words;
        sheet(ui, form, &words.get("menu-mods"), "mods-keys", |ui, form, room| {
            let (left, side) = split(room);
            let (list, foot) = left.split_top_bottom_at_y(left.bottom() - 88.0);
            let (mut act, mut shift) = (None, None);
            scrolling(ui, list, "mods", |ui| {
                for place in 0..self.entries.len() {
                    match self.row(ui, form, place, host) {
                        Some(Nav::Accept) => act = Some(Act::Open(Topic::Mod(self.entries[place].manifest.id.clone()))),
                        Some(Nav::Extra | Nav::Left | Nav::Right) => self.toggle(place),
                        Some(Nav::Type(text)) if text == " " => self.toggle(place),
                        Some(Nav::Earlier) => shift = Some((place, -1)),
                        Some(Nav::Later) => shift = Some((place, 1)),
                        _ => {}
                    }
                }
            });
            if let Some((place, step)) = shift {
                form.cursor.row = self.shift(place, step);
            }
            ui.painter().hline(foot.x_range(), foot.top() + 3.0, Stroke::new(1.0, LINE));
            within(ui, foot.with_min_y(foot.top() + 8.0), "actions", |ui| {
                let count = self.conflicts(None, words).take(MOST_CONFLICTS).count();
                if form.button(ui, &format!("{} ({count})", words.get("mods-conflicts"))) {
                    act = Some(Act::Open(Topic::Conflicts));
                }
                if form.button(ui, &words.get(if self.is_changed() { "mods-apply-changes" } else { "mods-apply" })) {
                    act = Some(Act::ApplyMods);
                }
            });
            scrolling(ui, side, "mod", |ui| match self.entries.get(form.cursor.row) {
                Some(entry) => self.describe(ui, entry, host, words),
                None => self.describe_all(ui, host, words),
            });
            act
        })
    }

    /// Returns what is done to the row, with a click on one of its parts as the key for that.
    fn row(&self, ui: &mut Ui, form: &mut Form, place: usize, host: &Host) -> Option<Nav> {
        let (entry, row) = (&self.entries[place], form.row(ui, 44.0));
        let (switch, rest) = row.rect.split_left_right_at_x(row.rect.left() + 48.0);
        let (rest, arrows) = rest.split_left_right_at_x(rest.right() - 52.0);
        let (up, down) = arrows.split_left_right_at_fraction(0.5);
        if ui.is_rect_visible(row.rect) {
            paint_switch(ui, switch.left_center() + vec2(19.0, 0.0), entry.is_on);
            let (number, rest) = rest.split_left_right_at_x(rest.left() + 28.0);
            let (name, state) = rest.split_left_right_at_fraction(0.66);
            let mut loading = self.loading().iter().filter(|it| self.failure(&it.id, host).is_none());
            if let Some(order) = loading.position(|it| it.id == entry.manifest.id) {
                line(ui, number, Align2::CENTER_CENTER, &(order + 1).to_string(), 14.0, FAINT);
            }
            line(ui, name, Align2::LEFT_CENTER, &form.words.get(&entry.manifest.name), 19.0, row.ink());
            let (key, color, _) = self.status(entry, host);
            line(ui, state.shrink2(vec2(6.0, 0.0)), Align2::RIGHT_CENTER, &form.words.get(key), 14.0, color);
            let color = if row.is_current { ACCENT } else { LINE };
            arrow(ui, up.center(), Vec2::UP, color);
            arrow(ui, down.center(), Vec2::DOWN, color);
        }
        let parts = [(switch, Nav::Extra), (up, Nav::Earlier), (down, Nav::Later)];
        parts.into_iter().find(|(part, _)| row.is_clicked_in(*part)).map(|(_, nav)| nav).or(row.nav)
    }

    pub(in crate::menu) fn show_conflicts(&self, ui: &mut Ui, form: &mut Form) -> Option<Act> {
        let words = form.words;
        sheet(ui, form, &words.get("mods-conflicts"), "menu-keys", |ui, form, room| {
            scrolling(ui, room, "conflicts", |ui| {
                let mut conflicts = self.conflicts(None, words).peekable();
                paragraph(
                    ui,
                    &words.get(if conflicts.peek().is_some() { "mods-conflicts-about" } else { "mods-no-conflicts" }),
                    16.0,
                    FAINT,
                );
                ui.add_space(8.0);
                for conflict in conflicts.by_ref().take(MOST_CONFLICTS) {
                    let row = form.row(ui, 36.0);
                    let (kind, rest) = row.rect.split_left_right_at_x(row.rect.left() + 100.0);
                    let (subject, outcome) = rest.split_left_right_at_fraction(0.58);
                    line(ui, kind, Align2::LEFT_CENTER, &words.get(conflict.kind), 14.0, FAINT);
                    line(ui, subject, Align2::LEFT_CENTER, &conflict.subject, 17.0, row.ink());
                    line(ui, outcome, Align2::RIGHT_CENTER, &conflict.outcome, 16.0, ACCENT);
                }
                if conflicts.next().is_some() {
                    paragraph(ui, &words.get("mods-more-conflicts"), 16.0, FAINT);
                }
            });
            None
        })
    }
}
