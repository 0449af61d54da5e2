//! Where spectators look from, which decides what a server sends them. They bring nothing online.

use glam::Vec3;
use tidelock_sim::{Plain, PlayerId};

use super::Sim;
use super::player::Player;
use crate::vm::Value;

/// The name of the message by which a spectator's client says where it is: at a point, or with the player of a number.
pub const WATCH_MESSAGE: &str = "@watch";

/// No level reaches further, and distances stay finite.
const FARTHEST: f32 = 1e7;

impl Sim {
    pub(super) fn watch(&self, spectator: PlayerId, arguments: &[Plain]) {
        let Some(record) = self.player(spectator).filter(Player::is_spectator).map(|it| it.record()) else { return };
        match arguments {
            [Plain::Vector(point)] if point.length() <= FARTHEST => record.set_field("watched", *point),
            [Plain::Number(player)] if player.is_finite() => record.set_field("watched", *player),
            _ => {}
        }
    }

    pub(super) fn watched_point(&self, spectator: PlayerId) -> Option<Vec3> {
        match self.player(spectator).filter(Player::is_spectator)?.record().field("watched") {
            Value::Vector(point) => Some(point),
            Value::Number(player) => self.world().viewpoint(PlayerId(player as u32)),
            _ => None,
        }
    }
}
