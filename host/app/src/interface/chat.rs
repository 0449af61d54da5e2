//! Chat on its way: from the player to the simulation, and from there to the log, the window and other machines.

use std::collections::{BTreeMap, VecDeque};

use tidelock_api::Output;
use tidelock_net::transport::plain_text;
use tidelock_sim::{ChatLine, Input, PlayerId, ReplicaPlayer};
use tidelock_vfs::Problem;
use tracing::Level;

use crate::game::Role;
use crate::{Error, Host};

/// The most characters that a player can say at once.
pub(super) const LONGEST_SAID: usize = 200;
/// Mods can add to that.
const LONGEST_LINE: usize = 400;
pub(super) const LONGEST_NAME: usize = 48;
const MOST_KEPT: usize = 32;

/// The lines that this machine's player has had.
#[derive(Default)]
pub(super) struct Chat {
    /// Oldest first, each with its age in real seconds.
    pub lines: VecDeque<(ChatLine, f64)>,
    /// Who was in the game in the last frame; `None` unless it is shared.
    present: Option<BTreeMap<PlayerId, String>>,
}

impl Chat {
    pub fn age(&mut self, seconds: f64) {
        self.lines.iter_mut().for_each(|(_, age)| *age += seconds);
    }

    fn add(&mut self, line: ChatLine) {
        if self.lines.len() == MOST_KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back((line, 0.0));
    }
}

/// `None` if nothing is left of it.
fn made_plain(ChatLine { from, text }: ChatLine) -> Option<ChatLine> {
    let from = from.map(|name| plain_text(&name, LONGEST_NAME));
    Some(ChatLine { from, text: plain_text(&text, LONGEST_LINE) }).filter(|line| !line.text.trim().is_empty())
}

impl Host {
    /// Says something, as this machine's player if there is one and `is_own`, or else as the server.
    pub(crate) fn say(&mut self, text: &str, is_own: bool) -> Result<(), Error> {
        let text = plain_text(text, LONGEST_SAID + 1);
        if text.chars().count() > LONGEST_SAID {
            let problem = Problem::error(format!("a line of chat can have {LONGEST_SAID} characters"));
            return Err(self.voice.fail(problem.help("say it in several")));
        }
        let player = (is_own && self.game.role != Role::Server).then_some(self.game.player);
        match text.trim().to_owned() {
            text if text.is_empty() => {}
            text if self.is_guest() => self.inputs.push(Input::Chat { player, text }),
            text => self.apply(Input::Chat { player, text }),
        }
        Ok(())
    }

    /// Hands out what the simulation has said.
    pub(crate) fn pass_chat(&mut self) {
        let said = self.game.sim.take_chat();
        // A line for several players comes once for each.
        for copies in said.chunk_by(|(one, line), (next, same)| one.is_some() && one < next && line == same) {
            let Some(line) = made_plain(copies[0].1.clone()).filter(|_| !self.is_at_title) else { continue };
            self.log_chat(&line);
            for (to, _) in copies {
                if self.game.role != Role::Server && to.is_none_or(|to| to == self.game.player) {
                    self.interface.chat.add(line.clone());
                }
                if let Some(server) = &mut self.server {
                    server.chat(*to, &line);
                }
            }
        }
    }

    /// Shows and logs a line that a server has sent.
    pub(crate) fn hear_chat(&mut self, line: ChatLine) {
        if let Some(line) = made_plain(line) {
            self.log_chat(&line);
            self.interface.chat.add(line);
        }
    }

    /// No name can end early, and so pass for another.
    fn log_chat(&self, ChatLine { from, text }: &ChatLine) {
        let speaker = from.as_ref().map_or_else(|| "*".to_owned(), |name| format!("<{}>", name.replace('>', "›")));
        self.voice.log(Level::INFO, "chat", &format!("{speaker} {text}"));
    }

    /// Tells of those who have come and gone since the last frame. A server has its own log of that.
    pub(super) fn tell_of_comings_and_goings(&mut self, players: Option<&[ReplicaPlayer]>) {
        let Some(players) = players else { return self.interface.chat.present = None };
        let now: BTreeMap<_, _> = players.iter().map(|it| (it.id, plain_text(&it.name, LONGEST_NAME))).collect();
        // While a guest waits for a new game's first tick, it sees nobody at all.
        if !now.contains_key(&self.game.player) {
            return;
        }
        let Some(before) = self.interface.chat.present.replace(now.clone()) else { return };
        let gone = before.iter().filter(|(id, _)| !now.contains_key(id)).map(|(_, name)| ("chat-left", name));
        let come = players.iter().filter(|player| !before.contains_key(&player.id));
        let come = come.map(|it| (if it.is_spectator { "chat-watches" } else { "chat-joined" }, &now[&it.id]));
        for (key, name) in gone.chain(come).take(MOST_KEPT) {
            let line = ChatLine { from: None, text: self.words().with(key, &[("name", name.clone().into())]) };
            if self.is_guest() { self.hear_chat(line) } else { self.interface.chat.add(line) }
        }
    }
}
