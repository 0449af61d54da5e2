//! `game` and `net`, as a client sees them.

use tidelock_sim::{Message, Replica};

use super::Viewer;
use crate::declare::{Record, Rest, Result, alias, namespace};
use crate::realm::events::MESSAGE;
use crate::realm::pending::Handle;
use crate::vm::{Function, Table};

/// How many messages may wait for the next tick.
const MOST_MESSAGES: usize = 1000;

/// A player, as a client sees one.
pub static PLAYER: Record = Record {
    name: "Player",
    doc: "Someone who plays; read-only.",
    keys: &[
        ("id", "integer", "Their number."),
        ("name", "string", "Their name."),
        ("entity", "Entity?", "What they possess."),
        ("spectator", "boolean", "Whether they only watch."),
        ("score", "number?", "Their `player.score`, if the simulation has set that to a number."),
        ("ping_ms", "integer", "Their round trip to the server in milliseconds; 0 at the server itself."),
        ("shared", "table", "The plain data in their `player.shared`; empty for any other player."),
    ],
};

alias!(Player(Table) = "Player");

impl Viewer {
    pub(super) fn see_players(&self, replica: &Replica) {
        let mut before = self.players.take();
        let tables = replica.players.iter().map(|player| {
            let table = before.remove(&player.id).unwrap_or_else(|| self.vm.table().frozen());
            table.set_field("id", f64::from(player.id.0));
            table.set_field("name", self.vm.string(&player.name));
            table.set_field("entity", player.entity.map(|id| self.entity(id).0));
            table.set_field("spectator", player.is_spectator);
            table.set_field("score", player.score);
            table.set_field("ping_ms", f64::from(player.ping));
            self.refill(&table.child("shared"), &player.shared);
            (player.id, table)
        });
        self.players.replace(tables.collect());
    }

    /// The spectators, or else the players.
    fn present(&self, are_spectators: bool) -> Vec<Player> {
        let (replica, tables) = (self.replica.borrow(), self.players.borrow());
        let chosen = replica.players.iter().filter(|player| player.is_spectator == are_spectators);
        chosen.filter_map(|player| tables.get(&player.id).cloned().map(Player)).collect()
    }
}

namespace!(
    /// The game, read-only. The `frame(dt)` event comes once a frame, or once a tick when there is no window.
    pub static GAME: Namespace<Viewer> = Functions("game");

    /// Returns the players, by id, without the spectators.
    fn players(viewer: &Viewer) -> Vec<Player> {
        viewer.present(false)
    }

    /// Returns those who only watch, by id.
    fn spectators(viewer: &Viewer) -> Vec<Player> {
        viewer.present(true)
    }
);

namespace!(
    /// Top-level code runs before the first frame, and so sees nothing of the game.
    pub static GAME_FIELDS: Namespace<Viewer> = Fields("game");

    /// The player at this machine.
    fn get_player(viewer: &Viewer) -> Option<Player> {
        viewer.players.borrow().get(&viewer.player.get()).cloned().map(Player)
    }

    /// The last tick that has run.
    fn get_tick(viewer: &Viewer) -> i64 {
        viewer.tick.get() as i64
    }

    /// Seconds of game time at that tick.
    fn get_time(viewer: &Viewer) -> f64 {
        viewer.realm.time()
    }

    /// The full name of the mode.
    fn get_current_mode(viewer: &Viewer) -> Option<String> {
        viewer.replica.borrow().mode.clone()
    }

    /// Whether the game is paused.
    fn get_paused(viewer: &Viewer) -> bool {
        viewer.time.get().paused
    }

    /// Whether the game is only the backdrop of the main menu, where it has no input and no HUD.
    fn get_at_title(viewer: &Viewer) -> bool {
        viewer.time.get().at_title
    }

    /// Real seconds since the last frame. The `dt` of the `frame` event is game time, which pauses and scales.
    fn get_real_dt(viewer: &Viewer) -> f64 {
        viewer.time.get().real_dt
    }

    /// Frames a second, smoothed.
    fn get_fps(viewer: &Viewer) -> f64 {
        viewer.time.get().fps
    }

    /// Frames so far.
    fn get_frame_count(viewer: &Viewer) -> i64 {
        viewer.time.get().count as i64
    }
);

namespace!(
    /// Messages to and from the simulation.
    pub static NET: Namespace<Viewer> = Functions("net");

    /// Sends a copy of plain data to the simulation's `net.on` handlers, at its next tick.
    fn send(viewer: &Viewer, name: String, arguments: Rest) -> Result {
        if viewer.messages.borrow().len() >= MOST_MESSAGES {
            return Err("more than 1,000 messages were sent in one frame".into());
        }
        let args = viewer.message_arguments(&arguments.0)?;
        viewer.messages.borrow_mut().push(Message { name, args });
        Ok(())
    }

    /// Calls `callback(...)` for each `player:send` of that name.
    fn on(viewer: &Viewer, name: String, callback: Function) -> Handle {
        viewer.listen(format!("{MESSAGE}{name}").as_bytes(), callback)
    }
);
