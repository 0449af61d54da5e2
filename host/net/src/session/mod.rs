//! A server's and a client's side of one game.
//!
//! A [`Hub`] and its [`Guest`]s put transport, download and replication together. A guest sends one frame of input a
//! tick, which the hub plays from an [`InputQueue`]; the hub tells it how full that queue is, and the guest runs its
//! clock a little faster or slower to suit. What the guest shows is a few ticks old, by as many as its [`Playhead`]
//! finds that it needs.
//!
//! Each start or load begins an epoch, and what is left of another is ignored. A reload only brings new files: the
//! world, its ticks and the input go on.

mod clock;
mod frames;
mod guest;
mod hub;
mod limits;
mod peer;
mod queue;
mod stage;
pub mod wire;

use std::collections::BTreeMap;

pub use self::clock::{Playhead, Tempo, nudge};
pub use self::frames::Recorder;
pub use self::guest::{Fetching, Guest, GuestEvent, GuestStats, Phase};
pub use self::hub::{Hub, HubEvent, PeerInfo};
pub use self::limits::Limit;
pub use self::queue::InputQueue;
pub use self::stage::Seen;

/// What a client must know of a game, beside its files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Announcement {
    /// The mods' settings, by mod and name.
    pub settings: BTreeMap<String, BTreeMap<String, String>>,
    /// Whether the world goes on from the last announcement, as it does in a reload.
    pub is_same_world: bool,
    /// What the server calls itself.
    pub server_name: String,
}
