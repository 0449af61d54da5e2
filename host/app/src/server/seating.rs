//! Keeping the simulation's players the same as those who are there.

use tidelock_api::Seat;
use tidelock_net::transport::{PeerId, PublicKey, plain_text};
use tidelock_sim::{Input, PlayerId};

use super::LONGEST_REASON;
use crate::Host;
use crate::game::{PLAYER, Role};
use crate::host::LONGEST_NAME;

/// Someone at another machine who is in the game.
#[derive(Clone)]
pub(super) struct Visitor {
    pub player: PlayerId,
    pub name: String,
    pub is_spectator: bool,
    key: String,
}

impl Host {
    /// Does for the players what follows a launch. In another world, who is here joins and who is not leaves.
    pub(crate) fn seat_everyone(&mut self, is_same_world: bool) {
        if self.is_at_title {
            self.stop_serving("the host ended the game");
        }
        self.announce_game(is_same_world);
        if is_same_world {
            return;
        }
        self.leaving.clear();
        let visitors = self.server.as_ref().map(|server| server.visitors.clone()).unwrap_or_default();
        let has_own = self.game.role == Role::Player;
        for seat in self.game.sim.seats() {
            let is_own = has_own && seat.player == PLAYER;
            if is_own && seat.key.is_empty() {
                continue;
            }
            if is_own || visitors.values().any(|it| it.key == seat.key && it.is_spectator == seat.is_spectator) {
                self.put_to_rest(&seat);
            } else {
                self.let_go(seat.player);
            }
        }
        if has_own {
            let name = self.player_name();
            self.apply(Input::Join { player: PLAYER, name, key: String::new(), is_spectator: false });
        }
        // A new game gives the ids out in the order that they had.
        let mut visitors: Vec<_> = visitors.into_iter().collect();
        visitors.sort_by_key(|(_, visitor)| visitor.player);
        visitors.into_iter().for_each(|(peer, visitor)| _ = self.seat(PeerId(peer), visitor));
    }

    /// Lets someone who has the mods into the game.
    pub(super) fn admit(&mut self, peer: PeerId, key: PublicKey, name: &str, is_spectator: bool) {
        let key = key.to_string();
        // They may be back before the tick that was to end their last visit.
        let old = self.game.sim.seats().into_iter().find(|seat| seat.key == key && self.leaving.contains(&seat.player));
        if let Some(Seat { player, .. }) = old {
            self.leaving.retain(|other| *other != player);
            self.apply(Input::Leave { player });
        }
        let name = self.free_name(name);
        let player = self.seat(peer, Visitor { player: PLAYER, name: name.clone(), is_spectator, key });
        let role = if is_spectator { "a spectator".to_owned() } else { format!("player {}", player.0) };
        self.voice.reply(&format!("{name} joined as {role}"));
    }

    /// Gives a visitor the id that their key has in this game.
    fn seat(&mut self, peer: PeerId, visitor: Visitor) -> PlayerId {
        let Visitor { name, is_spectator, key, .. } = visitor.clone();
        let player = self.game.sim.id_for(&key, is_spectator);
        if let Some(server) = &mut self.server {
            server.hub.seat(peer, player);
            server.visitors.insert(peer.0, Visitor { player, ..visitor });
        }
        self.apply(Input::Join { player, name, key, is_spectator });
        player
    }

    /// A name that is plain and that nobody in the game has, so that none can pass for another.
    fn free_name(&self, wanted: &str) -> String {
        let plain = plain_text(wanted, LONGEST_NAME);
        let wanted = Some(plain.trim()).filter(|name| !name.is_empty()).unwrap_or("Player");
        let seats = self.game.sim.seats().into_iter().filter(|seat| !self.leaving.contains(&seat.player));
        let taken: Vec<String> = seats.map(|seat| seat.name.to_lowercase()).collect();
        let stem: String = wanted.chars().take(LONGEST_NAME - " (999)".len()).collect();
        let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
        names.find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default()
    }

    /// Hears that a connection has ended.
    pub(super) fn see_off(&mut self, peer: PeerId, name: &str, why: &str) {
        let visitor = self.server.as_mut().and_then(|server| server.visitors.remove(&peer.0));
        let name = visitor.as_ref().map_or_else(|| plain_text(name, LONGEST_NAME), |visitor| visitor.name.clone());
        let cause = if why == "left" { String::new() } else { format!(": {}", plain_text(why, LONGEST_REASON)) };
        self.voice.reply(&format!("{name} left{cause}"));
        visitor.into_iter().for_each(|visitor| self.let_go(visitor.player));
    }

    /// Has a player leave. One who holds a key stays for a tick without it, or else a mod that steers the characters of
    /// `game.players()` would leave theirs running.
    pub(super) fn let_go(&mut self, player: PlayerId) {
        match self.game.sim.seats().into_iter().find(|seat| seat.player == player && !seat.held.is_empty()) {
            Some(seat) => {
                self.put_to_rest(&seat);
                self.leaving.push(player);
            }
            None => self.apply(Input::Leave { player }),
        }
    }

    /// Call it after each tick.
    pub(super) fn finish_leaving(&mut self) {
        for player in std::mem::take(&mut self.leaving) {
            self.apply(Input::Leave { player });
        }
    }

    fn put_to_rest(&mut self, seat: &Seat) {
        let scheme = self.game.sim.controls(seat.player).scheme;
        for action in seat.held.iter().filter_map(|name| scheme.action(name)) {
            self.apply(Input::Action { player: seat.player, name: action.name.clone(), value: action.kind.at_rest() });
        }
    }
}
