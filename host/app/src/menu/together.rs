//! The page that opens the game to others, and lists those who have come.

use std::net::{Ipv4Addr, SocketAddr};

use egui::{Align2, Ui, vec2};
use tidelock_net::session::PeerInfo;
use tidelock_net::transport::{DEFAULT_PORT, plain_text};
use tidelock_ui::theme::{ERROR, FAINT, GOOD, WARNING};
use tidelock_vfs::SettingValue;

use super::Act;
use super::form::Form;
use super::look::{caption, line, paragraph, scrolling, split};
use super::sheet::{Dialog, sheet};
use crate::Host;
use crate::console::Variable;

#[derive(Default)]
pub(super) struct Together {
    /// Whether other machines may join.
    is_for_network: bool,
    port: String,
    was_open: bool,
}

/// What can be changed whether the game is open or not. The password is not: each letter would take effect at once.
fn rules(ui: &mut Ui, form: &mut Form, host: &mut Host) {
    let (words, most) = (form.words, host.variables.number(Variable::MaxPlayers));
    if let Some(step) = form.stepper(ui, &words.get("together-limit"), &most.to_string()) {
        host.variables.set_number(Variable::MaxPlayers, most + f64::from(step));
    }
    let mut name = host.variables.text(Variable::ServerName).to_owned();
    form.field(ui, &words.get("together-name"), &mut name, &host.own_server_name());
    host.variables.put(Variable::ServerName, SettingValue::Text(name));
}

impl Together {
    pub fn show(&mut self, ui: &mut Ui, form: &mut Form, host: &mut Host) -> Option<Act> {
        let words = form.words;
        let is_open = host.server_address().is_some();
        if std::mem::replace(&mut self.was_open, is_open) != is_open {
            form.cursor.row = 0;
        }
        sheet(ui, form, &words.get("menu-together"), "menu-keys", |ui, form, room| {
            let (list, side) = split(room);
            let Some(address) = host.server_address() else {
                let act = scrolling(ui, list, "closed", |ui| self.closed(ui, form, host));
                scrolling(ui, side.with_min_y(side.top() + 36.0), "about", |ui| self.about(ui, form, host));
                return act;
            };
            let act = scrolling(ui, list, "open", |ui| open(ui, form, host, address));
            scrolling(ui, side, "guests", |ui| guests(ui, form, &host.peers())).or(act)
        })
    }

    fn port(&self) -> Option<u16> {
        if self.port.trim().is_empty() { Some(DEFAULT_PORT) } else { self.port.trim().parse().ok() }
    }

    fn closed(&mut self, ui: &mut Ui, form: &mut Form, host: &mut Host) -> Option<Act> {
        let words = form.words;
        caption(ui, &words.get("together-closed"));
        let reach = words.get(if self.is_for_network { "together-network" } else { "together-machine" });
        self.is_for_network ^= form.stepper(ui, &words.get("together-reach"), &reach).is_some();
        form.field(ui, &words.get("together-port"), &mut self.port, &DEFAULT_PORT.to_string());
        let mut password = host.variables.text(Variable::Password).to_owned();
        form.secret(ui, &words.get("join-password"), &mut password, &words.get("together-no-password"));
        host.variables.put(Variable::Password, SettingValue::Text(password));
        rules(ui, form, host);
        let ip = if self.is_for_network { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        form.button(ui, &words.get("together-open")).then(|| match self.port() {
            Some(port) => Act::OpenGame(SocketAddr::new(ip.into(), port)),
            None => Act::Ask(Dialog::news(words.get("together-failed"), words.get("together-bad-port"))),
        })
    }

    fn about(&self, ui: &mut Ui, form: &Form, host: &Host) {
        let is_unguarded = self.is_for_network && host.variables.text(Variable::Password).is_empty();
        let notes = [
            (true, if self.is_for_network { "together-network-about" } else { "together-machine-about" }, FAINT),
            (true, "together-about", FAINT),
            (is_unguarded, "together-unguarded", WARNING),
            (self.port().is_none(), "together-bad-port", ERROR),
        ];
        for (_, key, color) in notes.into_iter().filter(|(is_so, ..)| *is_so) {
            paragraph(ui, &form.words.get(key), 17.0, color);
            ui.add_space(12.0);
        }
    }
}

fn open(ui: &mut Ui, form: &mut Form, host: &mut Host, address: SocketAddr) -> Option<Act> {
    let words = form.words;
    caption(ui, &words.get("together-opened"));
    let key = if address.ip().is_unspecified() { "together-at-port" } else { "together-at-address" };
    let arguments = [("address", address.to_string().into()), ("port", address.port().to_string().into())];
    paragraph(ui, &words.with(key, &arguments), 17.0, GOOD);
    ui.add_space(8.0);
    rules(ui, form, host);
    form.button(ui, &words.get("together-close")).then(|| Act::CloseGame.unless_it_sends_away())
}

fn guests(ui: &mut Ui, form: &mut Form, peers: &[PeerInfo]) -> Option<Act> {
    let (words, mut act) = (form.words, None);
    caption(ui, &words.get("together-players"));
    if peers.is_empty() {
        paragraph(ui, &words.get("together-nobody"), 16.0, FAINT);
    }
    for peer in peers {
        let (row, name) = (form.row(ui, 56.0), plain_text(&peer.name, 64));
        let text = row.rect.shrink2(vec2(0.0, 7.0));
        let (about, figures) = text.split_left_right_at_x(text.right() - 90.0);
        line(ui, about, Align2::LEFT_TOP, &name, 20.0, row.ink());
        line(ui, about, Align2::LEFT_BOTTOM, &peer.address.to_string(), 14.0, FAINT);
        let ping = words.with("together-ping", &[("ping", (peer.stats.round_trip.as_millis() as f64).into())]);
        let state = if peer.player.is_some() { ping } else { words.get("together-arriving") };
        line(ui, figures, Align2::RIGHT_CENTER, &state, 15.0, FAINT);
        if row.is_accepted() {
            let answers = vec![
                ("menu-cancel", Act::Nothing),
                ("together-kick", Act::Kick(peer.peer)),
                ("together-ban", Act::Ban(peer.peer)),
            ];
            act = Some(Act::Ask(Dialog { title: name, text: words.get("together-kick-text"), answers }));
        }
    }
    act
}
