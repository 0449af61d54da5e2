//! What a server tells anybody who asks.

use serde::{Deserialize, Serialize};

use super::wire::{PART_BYTES, PARTS_AT_ONCE};
use super::{MOST_NAME_CHARS, MOST_PLAYERS, plain_text};
use crate::codec::encode;

const MOST_LABEL_CHARS: usize = 64;
const MOST_MODS: usize = 256;
/// A status goes in one burst, since the next question may find it changed.
const MOST_BYTES: usize = PART_BYTES * PARTS_AT_ONCE;

/// A server at a glance. The server itself fills in `has_password` and `uptime`, and raises `max_players` to its door's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// What its owner calls it.
    pub name: String,
    /// The version of Tidelock.
    pub version: String,
    /// The game mode.
    pub mode: String,
    /// The game's tick.
    pub tick: u64,
    /// How long a tick takes to compute.
    pub tick_ms: f32,
    /// The mods, in load order.
    pub mods: Vec<String>,
    /// Who is in.
    pub players: Vec<PlayerStatus>,
    /// How many may be.
    pub max_players: usize,
    /// Whether joining takes a password.
    pub has_password: bool,
    /// Seconds since it began to listen.
    pub uptime: u64,
}

/// A player in a [`Status`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerStatus {
    /// Their name.
    pub name: String,
    /// Their round trip, in milliseconds.
    pub ping_ms: u32,
    /// Whether they only watch.
    pub is_spectator: bool,
}

impl Status {
    /// Cuts the lists short if they are too long to send.
    pub(super) fn into_bytes(self) -> Vec<u8> {
        let mut status = self.made_plain();
        loop {
            let bytes = encode(&status);
            if bytes.len() <= MOST_BYTES {
                return bytes;
            }
            if status.mods.is_empty() {
                status.players.truncate(status.players.len() * 7 / 8);
            }
            status.mods.truncate(status.mods.len() / 2);
        }
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        (bytes.len() <= MOST_BYTES).then(|| postcard::from_bytes(bytes).ok()).flatten().map(Self::made_plain)
    }

    fn made_plain(mut self) -> Self {
        self.mods.truncate(MOST_MODS);
        self.players.truncate(MOST_PLAYERS + 1);
        for label in [&mut self.name, &mut self.version, &mut self.mode].into_iter().chain(&mut self.mods) {
            *label = plain_text(label, MOST_LABEL_CHARS);
        }
        self.players.iter_mut().for_each(|player| player.name = plain_text(&player.name, MOST_NAME_CHARS));
        self.tick_ms = if self.tick_ms.is_finite() { self.tick_ms.clamp(0.0, 1e6) } else { 0.0 };
        self
    }
}
