//! The game's state, from a server to each client.
//!
//! A [`Source`] notes at which update each part of the game last changed. A [`Feed`] sends its client the parts that
//! have changed since what the client acknowledged, the most pressing first, and a [`Mirror`] puts them together.
//!
//! Poses are rounded and packed bit by bit. All else is a *thing*: bytes with a number, which a client gets once,
//! however many entities have it. A thing travels as a patch on one that the client is known to hold, usually the one
//! that it replaces: inside the packet that first mentions it, or in the bulk stream if it is too large for that.
//! So no packet depends on one that may have been lost.

mod bits;
mod content;
mod feed;
mod mirror;
mod packet;
mod patch;
mod pose;
mod source;
mod things;
mod values;

pub use feed::Feed;
pub use mirror::Mirror;
pub use source::Source;

/// The most entities that one client is sent.
const MOST_ENTITIES: usize = 200_000;

/// How many ancestors an entity's pose may depend on.
const MOST_CARRIERS: usize = 16;

/// What one client may be sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// Bytes a second on the wire, once the client has its surroundings. Terrain and other large things come on top.
    pub bytes_per_second: u32,
    /// Metres within which entities are sent, unless their class has a `relevance`.
    pub distance: f32,
}

impl Allowance {
    /// Less would not pay for a packet in each tick.
    pub const LEAST_BYTES_PER_SECOND: u32 = 10_000;
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes_per_second: 60_000, distance: 750.0 }
    }
}

/// What a [`Feed`] has for its client in one tick.
#[derive(Debug, Default)]
pub struct Outgoing {
    /// Packets that may be lost, repeated or reordered, each of at most 1,100 bytes.
    pub state: Vec<Vec<u8>>,
    /// Messages that must all arrive, in order, each of at most 16 KiB.
    pub bulk: Vec<Vec<u8>>,
}

/// Why a [`Mirror`] refused what a server sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

impl From<postcard::Error> for Malformed {
    fn from(_: postcard::Error) -> Self {
        malformed("the game's state cannot be read")
    }
}

fn malformed(why: &str) -> Malformed {
    Malformed(why.to_owned())
}

fn require(holds: bool, otherwise: &str) -> Result<(), Malformed> {
    if holds { Ok(()) } else { Err(malformed(otherwise)) }
}
