//! Who is in the game, and who has been: joining, leaving and coming back.
//!
//! A player who leaves keeps their table, and is known again by the `key` in its record. A spectator has a table only
//! while they watch, and an id from a range of its own, so that a player who comes to watch loses nothing.

use tidelock_sim::PlayerId;
use tidelock_vfs::Problem;

use super::Sim;
use super::player::Player;
use super::rules::REMEMBERED_PLAYERS;
use crate::realm::hidden;
use crate::vm::{Table, Value};

const FIRST_SPECTATOR: u32 = 1_000_000_001;

/// Those who have played for fewer ticks are forgotten first, so that a stream of strangers pushes out no regular.
const BRIEF_VISIT: f64 = 3600.0;

/// Someone who is in the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Their id.
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// Their public key; empty for the player at this machine.
    pub key: String,
    /// Whether they only watch.
    pub is_spectator: bool,
    /// The names of their actions that are away from rest.
    pub held: Vec<String>,
}

impl Player {
    fn belongs_to(&self, key: &str) -> bool {
        self.record().field("key").as_str().is_some_and(|own| own.bytes() == key.as_bytes())
    }

    fn number(&self, field: &str) -> f64 {
        self.record().field(field).as_number().unwrap_or_default()
    }
}

impl Sim {
    /// Whoever has an id, if they are in the game.
    pub(super) fn player(&self, id: PlayerId) -> Option<Player> {
        self.players.borrow().get(&id).cloned()
    }

    /// A player's id, while they are in the game.
    pub(super) fn present_id(&self, player: &Player) -> Option<PlayerId> {
        player.id().filter(|id| self.players.borrow().get(id) == Some(player))
    }

    /// The spectators who are in the game, or else the players, by id.
    pub(super) fn present(&self, are_spectators: bool) -> Vec<Player> {
        let (players, first) = (self.players.borrow(), PlayerId(FIRST_SPECTATOR));
        let chosen = if are_spectators { players.range(first..) } else { players.range(..first) };
        chosen.map(|(_, player)| player.clone()).collect()
    }

    pub(super) fn seats(&self) -> Vec<Seat> {
        let seat = |player: &Player| {
            let actions = player.record().field("actions").into_table();
            Some(Seat {
                player: player.id()?,
                name: player.name(),
                key: player.remote_key().unwrap_or_default(),
                is_spectator: player.is_spectator(),
                held: actions.iter().flat_map(Table::named_entries).map(|(name, _)| name).collect(),
            })
        };
        self.players.borrow().values().filter_map(seat).collect()
    }

    pub(super) fn id_for(&self, key: &str, is_spectator: bool) -> PlayerId {
        let is_here = |player: &Player| player.remote_key().is_some_and(|own| own == key);
        if let Some(id) = self.present(is_spectator).into_iter().find(is_here).and_then(|player| player.id()) {
            return id;
        }
        let (present, absent, first) = (self.players.borrow(), self.absent.borrow(), PlayerId(FIRST_SPECTATOR));
        if is_spectator {
            return (FIRST_SPECTATOR..).map(PlayerId).find(|id| !present.contains_key(id)).unwrap_or(first);
        }
        let returning = absent.iter().rev().find(|(_, player)| player.belongs_to(key));
        let highest = present.range(..first).chain(absent.range(..first)).map(|(id, _)| id.0).max();
        returning.map_or(PlayerId(highest.unwrap_or(0) + 1), |(id, _)| *id)
    }

    pub(super) fn join(&self, id: PlayerId, name: &str, key: &str, is_spectator: bool) {
        let was_here = self.player(id);
        let returning = self.absent.borrow_mut().remove(&id);
        let is_arriving = was_here.is_none();
        let player = was_here.or(returning).unwrap_or_else(|| self.new_player(id));
        let record = player.record();
        record.set_field("name", self.vm.string(name));
        if key.is_empty() {
            self.world_mut().set_lag(id, 0);
        } else {
            record.set_field("key", self.vm.string(key));
        }
        // Whoever loads a server's save plays its player 1, who stays the property of their key.
        self.mark(&player, "is_borrowed", key.is_empty() && !record.field("key").is_nil());
        if !is_arriving {
            return;
        }
        self.mark(&player, "is_spectator", is_spectator);
        if !key.is_empty() {
            record.set_field("since", self.tick.get() as f64);
        }
        self.players.borrow_mut().insert(id, player.clone());
        if is_spectator { self.emit("spectator_joined", &[player.0.into()]) } else { self.welcome(id, &player) }
    }

    /// Sets a flag of a record that is mostly without it.
    fn mark(&self, player: &Player, flag: &str, is_on: bool) {
        if is_on != player.record().field(flag).is_true() {
            player.record().set_field(flag, is_on.then_some(true));
        }
    }

    fn new_player(&self, id: PlayerId) -> Player {
        let (vm, player) = (&self.vm, self.vm.table());
        player.set(&hidden::PLAYER, f64::from(id.0));
        let [shared, actions, pressed] = [(); 3].map(|()| vm.table().into());
        player.set(&hidden::RECORD, vm.record([("shared", shared), ("actions", actions), ("pressed", pressed)]));
        player.set_metatable(Some(&self.player_metatable));
        Player(player)
    }

    fn welcome(&self, id: PlayerId, player: &Player) {
        let (kept, arguments) = (self.entity_of(player), [player.0.clone().into()]);
        if let Some(entity) = &kept {
            self.world_mut().observe_from(id, Some(entity.slot));
        }
        if kept.is_none() || self.mode_callback("on_player_left").is_some() {
            self.call_mode("on_player_joined", &arguments);
        }
        let before = self.entity_of(player).map(|entity| entity.id);
        self.emit("player_joined", &arguments);
        let is_replaced = |old| self.is_alive(old) && self.entity_of(player).is_some_and(|new| new.id != old);
        if kept.is_some_and(|kept| Some(kept.id) == before && is_replaced(kept.id)) {
            let message = "a handler of `player_joined` gave a returning player a second character";
            let help = "the event comes again when they return; begin with `if player.entity then return end`";
            self.setup.output.problem(Problem::warning(message).help(help));
        }
    }

    pub(super) fn leave(&self, id: PlayerId) {
        let Some(player) = self.players.borrow_mut().remove(&id) else { return };
        let (record, arguments) = (player.record(), [player.0.clone().into()]);
        self.world_mut().set_lag(id, 0);
        if player.is_spectator() {
            return self.emit("spectator_left", &arguments);
        }
        self.world_mut().remove_player(id);
        for table in ["actions", "pressed", "held", "phases"] {
            record.set_field(table, self.vm.table());
        }
        let now = self.tick.get() as f64;
        record.set_field("played", player.number("played") + now - player.number("since"));
        record.set_field("since", now);
        self.absent.borrow_mut().insert(id, player);
        self.call_mode("on_player_left", &arguments);
        self.emit("player_left", &arguments);
        while self.absent.borrow().len() as f64 > self.rule_number(&REMEMBERED_PLAYERS) && self.forget_one() {}
    }

    /// Forgets an absent player, and returns whether there was one. The highest id stays, so that none is given twice.
    fn forget_one(&self) -> bool {
        let absent = self.absent.borrow().clone();
        let highest = absent.keys().copied().chain(self.present(false).iter().filter_map(Player::id)).max();
        let others = absent.into_iter().filter(|(id, _)| Some(*id) != highest);
        let claim = |player: &Player| (player.number("played") >= BRIEF_VISIT, player.number("since") as u64);
        let Some((id, player)) = others.min_by_key(|(_, player)| claim(player)) else { return false };
        self.absent.borrow_mut().remove(&id);
        self.emit("player_forgotten", &[player.0.clone().into()]);
        let is_held = |entity: &Value| {
            let (present, absent) = (self.players.borrow(), self.absent.borrow());
            present.values().chain(absent.values()).any(|it| it.record().field("entity") == *entity)
        };
        if let Some(entity) = self.entity_of(&player).filter(|entity| !is_held(&entity.table.clone().into())) {
            self.destroy(&entity);
        }
        true
    }
}
