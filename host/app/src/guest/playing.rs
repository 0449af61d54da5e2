//! A guest's tick.

use std::rc::Rc;

use tidelock_net::session::Seen;
use tidelock_sim::Input;

use crate::Host;
use crate::game::Role;
use crate::profile::Lap;

impl Host {
    /// Sends the player's input, and takes the world as it is to be shown. Returns whether that was a tick of play,
    /// which those before the world is seen, and the one that brings it, are not.
    pub(crate) fn tick_as_guest(&mut self) -> bool {
        let (lap, is_arriving, is_playing) = (Lap::begin("tick"), self.is_arriving(), self.joining().is_none());
        let Some(visit) = &mut self.guest else { return false };
        // What waits before the arrival was meant for the host's own game.
        let inputs = if is_arriving { Vec::new() } else { std::mem::take(&mut self.inputs) };
        let Some(Seen { mut replica, messages, cues, authority, frames }) = visit.link.tick(&inputs) else {
            return false;
        };
        self.take_over();
        let Some(visit) = self.guest.as_mut().filter(|_| self.game.role == Role::Guest) else { return false };
        visit.ticks = Some(visit.ticks.unwrap_or(0) + u64::from(is_playing));
        let game = &mut self.game;
        game.player = visit.player.unwrap_or(game.player);
        game.client.seat(game.player);
        game.client.predict(&mut replica, authority.as_ref(), &frames);
        game.replica = Some(Rc::new(replica));
        game.cues.extend(cues);
        if game.client.has_scripts() {
            game.messages.extend(messages);
        }
        self.profile.end_tick(lap, &self.game.sim);
        is_playing
    }

    /// Does what cannot wait for a tick, while a paused server allows none.
    pub(super) fn bear_pause(&mut self) {
        if self.pace_as_guest() > 0.0 {
            return;
        }
        let Some(visit) = &mut self.guest else { return };
        for input in self.inputs.extract_if(.., |input| matches!(input, Input::Chat { .. })) {
            if let Input::Chat { text, .. } = input {
                visit.link.say(&text);
            }
        }
        self.take_over();
    }

    /// Puts a staged game in the place of the present one.
    fn take_over(&mut self) {
        let Some(visit) = &mut self.guest else { return };
        let (staged, is_new_world) = (visit.staged.take(), std::mem::take(&mut visit.is_new_world));
        let (is_first, player) = (visit.ticks.is_none(), visit.player);
        if is_new_world {
            self.effects = Default::default();
        }
        let Some(mut game) = staged else { return };
        if is_first {
            self.put_own_game_away();
            self.inputs.clear();
            self.buffer.wait(0);
            let seat = player.map(|player| format!(" as player {}", player.0)).unwrap_or_default();
            self.voice.reply(&format!("joined {}{seat}", self.server_name().unwrap_or_default()));
        } else if is_new_world {
            self.voice.announce("the server has begun another game");
        } else {
            (game.messages, game.cues) = (std::mem::take(&mut self.game.messages), std::mem::take(&mut self.game.cues));
            self.voice.announce("the server has reloaded its mods");
        }
        (game.player, game.replica) = (self.game.player, self.game.replica.clone());
        game.client.seat(game.player);
        self.is_at_title = false;
        self.replace_game(game);
    }

    /// Game seconds to a real one, as the server has them.
    pub(crate) fn speed_as_guest(&self) -> f64 {
        self.guest.as_ref().filter(|_| self.joining().is_none()).map_or(1.0, |visit| visit.link.game_speed())
    }

    /// The factor on the clock, which keeps it in step with the server's.
    pub(crate) fn pace_as_guest(&self) -> f64 {
        self.guest.as_ref().filter(|_| self.joining().is_none()).map_or(1.0, |visit| visit.link.speed())
    }
}
