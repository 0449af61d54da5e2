//! Connections: the handshake, the channels, and what a server answers without one.
//!
//! From the socket upwards: the `gate` answers strangers and admits players; a `tunnel` (netcode) encrypts an admitted
//! player's packets; `channels` (renet) turn those into messages. None of the three touches a socket or reads a clock.
//! [`Server`] and [`Link`] drive them, each on a thread of its own, so that a game that is busy loading stays connected.

mod address;
mod browser;
mod budget;
#[allow(missing_docs, reason = "public only through `layers`")]
mod caller;
#[allow(missing_docs, reason = "public only through `layers`")]
mod channels;
mod connection;
mod ending;
#[allow(missing_docs, reason = "public only through `layers`")]
mod gate;
mod identity;
mod link;
mod pace;
mod peers;
mod screen;
#[allow(missing_docs, reason = "public only through `layers`")]
mod secret;
mod server;
mod status;
mod stream;
mod text;
#[allow(missing_docs, reason = "public only through `layers`")]
mod tunnel;
#[allow(missing_docs, reason = "public only through `layers`")]
mod wire;

use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use self::address::{DEFAULT_PORT, DEFAULT_SEARCH, resolve, search_targets};
pub use self::browser::{Browser, Found};
pub use self::caller::{CommandAnswer, query, remote_command};
pub use self::ending::Ending;
pub use self::identity::{Identity, PublicKey};
pub use self::link::{Link, LinkState};
pub use self::server::{CommandId, PeerId, Server, ServerEvent};
pub use self::status::{PlayerStatus, Status};
pub use self::text::plain_text;
pub use self::wire::PROTOCOL;

/// The layers under [`Server`] and [`Link`], for tests that play a peer who breaks the rules.
#[doc(hidden)]
pub mod layers {
    pub use super::caller::Caller;
    pub use super::channels::{Channels, Fault, Side};
    pub use super::gate::{Gate, Outcome};
    pub use super::secret::{Agreement, Secret};
    pub use super::tunnel::{Heard, Ticket, Tunnel};
    pub use super::wire::{Answer, Application, Purpose, Question, Refusal};
}

/// The longest message on [`Channel::State`]. With all its headers it fits the smallest packet that IPv6 allows.
pub const MOST_STATE_BYTES: usize = 1180;
/// The longest reliable message from a server. A longer one ends the connection.
const MOST_BYTES_TO_CLIENT: usize = 32 << 20;
/// The longest reliable message from a client. A longer one ends the connection.
pub const MOST_BYTES_TO_SERVER: usize = 256 << 10;
/// The most connections that a server takes, whatever its [`Door`] says.
const MOST_PLAYERS: usize = 256;
/// The length to which a player's name is cut.
pub const MOST_NAME_CHARS: usize = 32;
/// How often a client tries to reach a server: once, and four times more.
pub const ATTEMPTS: u32 = 5;

/// How a message travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// Reliable and in order; sent first.
    Control,
    /// May be lost or overtaken. Each message has at most [`MOST_STATE_BYTES`].
    State,
    /// Reliable and in order; sent last, as fast as the link bears.
    Bulk,
}

/// Who asks to join.
#[derive(Clone)]
pub struct Credentials {
    /// What the server knows the player by.
    pub identity: Identity,
    /// What others see.
    pub name: String,
    /// The server's password. One that has none ignores it.
    pub password: String,
    /// Whether they only watch.
    pub is_spectator: bool,
}

/// Whom a server lets in.
#[derive(Clone, PartialEq, Eq)]
pub struct Door {
    /// What players must know; empty for none.
    pub password: String,
    /// What the remote console asks for. While this is empty it is off.
    pub rcon_password: String,
    /// The most connections, spectators included.
    pub max_players: usize,
    /// Players who may not join.
    pub banned_keys: Vec<PublicKey>,
    /// Addresses from which nobody may join.
    pub banned_addresses: Vec<IpAddr>,
}

impl Default for Door {
    fn default() -> Self {
        Self {
            password: String::new(),
            rcon_password: String::new(),
            max_players: 32,
            banned_keys: Vec::new(),
            banned_addresses: Vec::new(),
        }
    }
}

impl Door {
    fn bans_address(&self, address: IpAddr) -> bool {
        self.banned_addresses.iter().any(|banned| banned.to_canonical() == address.to_canonical())
    }
}

/// How a connection fares.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkStats {
    /// There and back, smoothed.
    pub round_trip: Duration,
    /// The share of the packets sent in the last seconds that were lost, from 0 to 1.
    pub loss: f32,
    /// All that was sent, with the headers of UDP and IPv4.
    pub sent_bytes: u64,
    /// All that was received, counted likewise.
    pub received_bytes: u64,
}

/// How long to wait for the other side.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For an answer, before an attempt to reach a server fails: 2 s, or `TIDELOCK_RETRY_MS`.
    pub answer: Duration,
    /// For any packet, before a connection counts as lost: 15 s.
    pub silence: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        let chosen = std::env::var("TIDELOCK_RETRY_MS").ok().and_then(|text| text.trim().parse::<u64>().ok());
        Self {
            answer: Duration::from_millis(chosen.unwrap_or(2000).clamp(10, 60_000)),
            silence: Duration::from_secs(15),
        }
    }
}

/// The longest that a socket's thread sleeps.
const NAP: Duration = Duration::from_millis(8);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
