//! The page that joins a game: by its address, or from those that answer on the local network.

use egui::{Align2, Color32, Pos2, Rect, Stroke, Ui, vec2};
use tidelock_net::transport::{Browser, Found, plain_text, search_targets};
use tidelock_ui::theme::{ERROR, FAINT, WARNING};
use tidelock_vfs::SettingValue;

use super::form::Form;
use super::home::mode_title;
use super::look::{caption, line, paragraph, scrolling};
use super::sheet::sheet;
use super::{Act, plainly};
use crate::Host;
use crate::console::Variable;
use crate::interface::Words;

const MOST_LISTED: usize = 64;
/// The place of the password among the rows.
const PASSWORD_ROW: usize = 2;

pub(super) struct Join {
    address: String,
    name: String,
    password: String,
    is_spectator: bool,
    /// Or why there is no search.
    browser: Result<Browser, String>,
}

fn search(targets: &str, words: &Words) -> Result<Browser, String> {
    let failure = |reason: String| words.with("join-search-failed", &[("reason", reason.into())]);
    let targets = search_targets(targets).map_err(|problem| failure(format!("`lan_search`: {}", plainly(&problem))))?;
    if targets.is_empty() {
        return Err(words.get("join-no-search"));
    }
    Browser::search(targets).map_err(|error| failure(error.to_string()))
}

impl Join {
    pub fn new(host: &Host) -> Self {
        let text = |variable| host.variables.text(variable).to_owned();
        Self {
            address: text(Variable::LastServer),
            name: text(Variable::PlayerName),
            password: String::new(),
            is_spectator: false,
            browser: search(&text(Variable::LanSearch), &host.words()),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, form: &mut Form, host: &mut Host) -> Option<Act> {
        let words = form.words;
        sheet(ui, form, &words.get("menu-join"), "menu-keys", |ui, form, room| {
            let (left, right) = room.split_left_right_at_fraction(0.5);
            let is_asked = scrolling(ui, left.with_max_x(left.right() - 12.0), "join", |ui| self.fields(ui, form));
            let chosen = scrolling(ui, right.with_min_x(right.left() + 12.0), "servers", |ui| self.servers(ui, form));
            if let Some(Found { address, status, .. }) = &chosen {
                self.address = address.to_string();
                if !status.has_password {
                    self.password.clear();
                } else if self.password.is_empty() {
                    form.cursor.row = PASSWORD_ROW;
                    return None;
                }
            }
            if is_asked && self.address.trim().is_empty() {
                form.cursor.row = 0;
                return None;
            }
            (is_asked || chosen.is_some()).then(|| self.join(host))
        })
    }

    fn join(&self, host: &mut Host) -> Act {
        let (address, name) = (self.address.trim().to_owned(), self.name.trim());
        host.variables.put(Variable::LastServer, SettingValue::Text(address.clone()));
        let name = if name.is_empty() {
            host.variables.describe(Variable::PlayerName).1.default.clone()
        } else {
            SettingValue::Text(name.to_owned())
        };
        host.variables.put(Variable::PlayerName, name);
        Act::Join { address, password: self.password.clone(), is_spectator: self.is_spectator }
    }

    /// Returns whether the player asks to join, as Enter in any field does.
    fn fields(&mut self, ui: &mut Ui, form: &mut Form) -> bool {
        let words = form.words;
        caption(ui, &words.get("join-by-address"));
        let rows = [
            form.field(ui, &words.get("join-address"), &mut self.address, &words.get("join-address-hint")),
            form.field(ui, &words.get("join-name"), &mut self.name, ""),
            form.secret(ui, &words.get("join-password"), &mut self.password, &words.get("join-password-hint")),
        ];
        self.is_spectator =
            form.switch(ui, &words.get("join-spectate"), self.is_spectator).unwrap_or(self.is_spectator);
        let is_pressed = form.button(ui, &words.get("join-go"));
        ui.add_space(16.0);
        paragraph(ui, &words.get("join-warning"), 15.0, WARNING);
        is_pressed || rows.iter().any(|row| row.is_entered())
    }

    /// Returns the server that is chosen.
    fn servers(&self, ui: &mut Ui, form: &mut Form) -> Option<Found> {
        let words = form.words;
        caption(ui, &words.get("join-nearby"));
        let mut found = match &self.browser {
            Ok(browser) => browser.found(),
            Err(why) => {
                paragraph(ui, why, 16.0, FAINT);
                return None;
            }
        };
        if found.is_empty() {
            paragraph(ui, &words.get("join-searching"), 16.0, FAINT);
        }
        found.truncate(MOST_LISTED);
        found.into_iter().filter(|server| server_row(ui, form, server)).last()
    }
}

/// Returns whether it is chosen.
fn server_row(ui: &mut Ui, form: &mut Form, Found { address, status, round_trip }: &Found) -> bool {
    let (words, row) = (form.words, form.row(ui, 60.0));
    let text = row.rect.shrink2(vec2(0.0, 8.0));
    let (about, figures) = text.split_left_right_at_x(text.right() - 90.0);
    let name = about.with_min_x(about.left() + if status.has_password { 22.0 } else { 0.0 });
    if status.has_password {
        lock(ui, about.left_top() + vec2(7.0, 15.0), WARNING);
    }
    line(ui, name, Align2::LEFT_TOP, &plain_text(&status.name, 64), 20.0, row.ink());
    let mode = (!status.mode.is_empty()).then(|| mode_title(&plain_text(&status.mode, 64), &[], words) + "  ·  ");
    line(ui, about, Align2::LEFT_BOTTOM, &format!("{}{address}", mode.unwrap_or_default()), 14.0, FAINT);
    let (count, most) = (status.players.len(), status.max_players);
    let color = if count >= most { ERROR } else { row.ink() };
    line(ui, figures, Align2::RIGHT_TOP, &format!("{count} / {most}"), 18.0, color);
    let ping = words.with("together-ping", &[("ping", (round_trip.as_millis() as f64).into())]);
    line(ui, figures, Align2::RIGHT_BOTTOM, &ping, 14.0, FAINT);
    row.is_accepted()
}

fn lock(ui: &Ui, middle: Pos2, color: Color32) {
    ui.painter().circle_stroke(middle - vec2(0.0, 5.5), 3.8, Stroke::new(1.8, color));
    ui.painter().rect_filled(Rect::from_center_size(middle, vec2(13.0, 10.0)), 2.0, color);
}
