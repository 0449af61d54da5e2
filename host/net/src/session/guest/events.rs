//! What a client is given, and what it tells.

use std::path::PathBuf;

use serde::Serialize;
use tidelock_sim::{ChatLine, PlayerId};
use tidelock_vfs::{Catalog, Plan, Problem};

use crate::download::Progress;
use crate::session::Announcement;

/// Where a client gets a server's files.
#[derive(Debug)]
pub struct Fetching {
    /// Where downloads are kept.
    pub cache_dir: PathBuf,
    /// The mods that it has.
    pub local: Catalog,
    /// The most that it will download.
    pub most_bytes: u64,
}

/// How far a client has come. A reload does not interrupt `Playing`.
#[derive(Clone, Debug)]
pub enum Phase {
    /// It waits for the server's answer.
    Connecting {
        /// Which try this is, from 1.
        attempt: u32,
    },
    /// It is fetching files.
    Downloading(Progress),
    /// It waits for [`Guest::ready`](super::Guest::ready).
    Loading,
    /// It waits for the world.
    Syncing,
    /// It is in the game.
    Playing,
    /// The connection is over.
    Ended,
}

/// What a client must act on.
#[derive(Debug)]
pub enum GuestEvent {
    /// It has the files of a game: load its scripts, and call [`Guest::ready`](super::Guest::ready). It comes again at each reload or load.
    Game {
        /// The mods.
        plan: Plan,
        /// The rest.
        announcement: Announcement,
    },
    /// Which player it is.
    Seated(PlayerId),
    /// A line of chat.
    Chat(ChatLine),
    /// Something that it sent was over a limit.
    Warning(Problem),
    /// The connection failed.
    Ended(Problem),
    /// The server ended in good order, with this reason.
    Closed(String),
}

/// How a client's connection is doing.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GuestStats {
    /// To the server and back.
    pub ping_ms: f64,
    /// The share of packets lately lost.
    pub loss: f32,
    /// On the wire.
    pub sent_bytes: u64,
    /// On the wire.
    pub received_bytes: u64,
    /// Of those, what was files.
    pub downloaded_bytes: u64,
    /// The newest tick that it has heard of.
    pub server_tick: u64,
    /// The tick that it shows.
    pub shown_tick: u64,
    /// By how many ticks that is older.
    pub delay_ticks: u64,
    /// The frames of input that it has made since the last load.
    pub frames: u64,
    /// In how many ticks since the last load the server lacked its frame.
    pub late_frames: u64,
    /// Whether the server is paused.
    pub is_paused: bool,
    /// Whether the server has stopped sending ticks without saying so.
    pub is_stalled: bool,
}
