//! What a hub and a guest say to each other. Each message of the transport is one record.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tidelock_sim::{ActionValue, ChatLine, Plain, PlayerId};

use super::Limit;
pub use crate::codec::{decode, encode};
use crate::download::Offer;

/// No tick or frame is numbered higher, so that sums of them do not overflow.
pub(super) const MOST_COUNT: u64 = 1 << 53;

/// From the server, on `Control`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Notice {
    /// The game was started, loaded or reloaded.
    Game {
        /// The same as before after a reload.
        epoch: u64,
        /// Its files.
        offer: Offer,
        /// The mods' settings.
        settings: BTreeMap<String, BTreeMap<String, String>>,
        /// What the server calls itself.
        server_name: String,
    },
    /// Which player the client is.
    Seat(PlayerId),
    /// What `player:send` sent.
    Message {
        /// The tick that sent it.
        tick: u64,
        /// Its name.
        name: String,
        /// Its arguments.
        args: Vec<Plain>,
    },
    /// A line of chat.
    Chat(ChatLine),
    /// Something that the client sent was dropped.
    Dropped(Limit),
}

/// From the server, on `Bulk`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cargo<'a> {
    /// A piece of a download.
    File(&'a [u8]),
    /// Something large that entities share.
    Resource {
        /// The world that it is for.
        epoch: u64,
        /// Replication's message.
        bytes: &'a [u8],
    },
}

/// From the server, on `State`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum News<'a> {
    /// How the clocks stand.
    Pulse(Pulse),
    /// A part of the world.
    State {
        /// Of which world.
        epoch: u64,
        /// Replication's packet.
        bytes: &'a [u8],
    },
}

/// How the clocks stand. It is sent after each tick, and now and then while there are none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pulse {
    /// Of which world.
    pub epoch: u64,
    /// Counts up, so that one that was overtaken is known.
    pub number: u64,
    /// The last tick that was published.
    pub tick: u64,
    /// Game seconds to a real one; 0 while paused.
    pub speed: f32,
    /// The newest frame of input that has arrived.
    pub received: u64,
    /// How many more frames are waiting than need to be, in sixteenths.
    pub surplus: i16,
    /// In how many ticks the client's frame was missing.
    pub late_frames: u64,
}

/// From the client, on `Control`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// It asks for files.
    Files(Vec<u8>),
    /// Its scripts have loaded.
    Ready {
        /// For which world.
        epoch: u64,
    },
    /// What `net.send` sent.
    Message {
        /// In which world.
        epoch: u64,
        /// The frame of input that it goes with.
        frame: u64,
        /// Its name.
        name: String,
        /// Its arguments.
        args: Vec<Plain>,
    },
    /// A line of chat.
    Chat(String),
}

/// From the client, on `State`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// Of which world.
    pub epoch: u64,
    /// Replication's acknowledgement.
    pub ack: Vec<u8>,
    /// The input that the server is not known to have.
    pub run: Run,
}

/// Frames of input that follow each other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    /// The number of the first.
    pub first: u64,
    /// The actions that were away from rest before it.
    pub before: Vec<(ActionId, ActionValue)>,
    /// The frames.
    pub steps: Vec<Step>,
}

/// One frame of a [`Run`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Step {
    /// The tick that the player was looking at.
    pub shown: u64,
    /// The values that actions took, in order.
    pub changes: Vec<(ActionId, ActionValue)>,
}

/// Stands for an action's name, whatever a reload does to the order of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ActionId([u8; 4]);

impl ActionId {
    /// The id of a name.
    pub fn of(name: &str) -> Self {
        let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
        Self([a, b, c, d])
    }
}
