//! The packets that pass outside a connection: a client's questions, and a server's answers.
//!
//! Each begins with a mark, the protocol's number and a number that the asker chose. That much stays the same in every
//! version, as do the least and the most bytes of a question, so that any two can tell that they differ. No packet of
//! netcode's begins as these do.

use serde::{Deserialize, Serialize};

use super::secret::Secret;
use super::{Credentials, Ending, MOST_NAME_CHARS, PublicKey, plain_text};
use crate::codec::encode;

/// Goes up with every change to anything that crosses the wire, and with every addition to the client's Lua API: a guest
/// runs the server's scripts and standard library.
pub const PROTOCOL: u16 = 1;

pub(super) const MOST_PACKET_BYTES: usize = 1400;
pub(super) const MOST_COMMAND_BYTES: usize = 1024;
pub(super) const MOST_REASON_CHARS: usize = 200;
/// A long answer goes in parts of this size,
pub(super) const PART_BYTES: usize = 1180;
/// so many for each question.
pub(super) const PARTS_AT_ONCE: usize = 16;

const QUESTION_MARK: [u8; 4] = *b"\xffTLQ";
const ANSWER_MARK: [u8; 4] = *b"\xffTLA";
/// Questions are padded to this, which is more than any answer to an address that is not proven.
const LEAST_QUESTION_BYTES: usize = 64;

/// Proves that the asker receives what is sent to their address.
pub(super) type Cookie = [u8; 16];

/// Which password an exchange is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Join,
    Command,
}

/// From a client, who repeats it until it is answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Asks for a cookie.
    Hello,
    /// Asks for the status, which comes in parts.
    Status { cookie: Cookie },
    /// Begins to agree on a secret.
    Open { cookie: Cookie, purpose: Purpose, share: Vec<u8> },
    /// An [`Application`] or a command, under that secret. Asks for the parts of the reply from `first_part` on.
    Request { sealed: Vec<u8>, first_part: u8 },
}

/// From a server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// `server_id` shows when two addresses are one server.
    Cookie {
        cookie: Cookie,
        has_password: bool,
        server_id: u64,
    },
    Opened {
        share: Vec<u8>,
    },
    Refused(Refusal),
    /// The command has yet to finish.
    Working,
    /// Parts belong together if they are of one edition.
    Part {
        edition: u32,
        index: u8,
        count: u8,
        bytes: Vec<u8>,
    },
}

/// Why a server turns somebody away, at the door or later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    WrongPassword,
    TooManyGuesses { seconds: u32 },
    NoConsole,
    Unproven,
    Full,
    Banned,
    Replaced,
    Dismissed(String),
    Closed(String),
}

/// A request to join.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Application {
    pub key: PublicKey,
    pub name: String,
    pub is_spectator: bool,
    /// Of the exchange, so that it is worth nothing in any other.
    pub signature: Vec<u8>,
}

impl Application {
    pub fn new(credentials: &Credentials, secret: &Secret) -> Self {
        Self {
            key: credentials.identity.key(),
            name: plain_text(&credentials.name, MOST_NAME_CHARS),
            is_spectator: credentials.is_spectator,
            signature: credentials.identity.sign(&secret.transcript()),
        }
    }
}

/// What the asker chose, and the question unless it is of another protocol.
pub(super) type Asked = (u64, Option<Question>);

impl Question {
    pub fn to_packet(&self, nonce: u64) -> Vec<u8> {
        let mut packet = [header(QUESTION_MARK, nonce), encode(self)].concat();
        packet.resize(packet.len().max(LEAST_QUESTION_BYTES), 0);
        packet
    }

    pub fn from_packet(packet: &[u8]) -> Option<Asked> {
        let (protocol, nonce, body) = split(QUESTION_MARK, packet).filter(|_| packet.len() >= LEAST_QUESTION_BYTES)?;
        Some((nonce, if protocol == PROTOCOL { Some(postcard::from_bytes(body).ok()?) } else { None }))
    }

    pub(super) fn is_meant(packet: &[u8]) -> bool {
        packet.starts_with(&QUESTION_MARK)
    }
}

impl Answer {
    pub fn to_packet(&self, nonce: u64) -> Vec<u8> {
        [header(ANSWER_MARK, nonce), encode(self)].concat()
    }

    /// The answer to a question of another protocol.
    pub(super) fn other_version(nonce: u64) -> Vec<u8> {
        header(ANSWER_MARK, nonce)
    }

    /// `None` unless it answers the asker who chose `nonce`.
    pub fn from_packet(packet: &[u8], nonce: u64) -> Option<Result<Self, Ending>> {
        let (theirs, _, body) = split(ANSWER_MARK, packet).filter(|header| header.1 == nonce)?;
        if theirs == PROTOCOL { postcard::from_bytes(body).ok().map(Ok) } else { Some(Err(Ending::Version { theirs })) }
    }

    /// One burst of the parts of `whole`, which is not empty and has at most 255.
    pub(super) fn parts(whole: &[u8], edition: u32, first: u8) -> Vec<Self> {
        let count = whole.len().div_ceil(PART_BYTES) as u8;
        let burst = (0..count).zip(whole.chunks(PART_BYTES)).skip(first.into()).take(PARTS_AT_ONCE);
        burst.map(|(index, bytes)| Self::Part { edition, index, count, bytes: bytes.to_vec() }).collect()
    }
}

/// A long answer, as its parts come in.
#[derive(Default)]
pub(super) struct Puzzle {
    edition: u32,
    parts: Vec<Option<Vec<u8>>>,
}

impl Puzzle {
    /// Returns the whole once it is there.
    pub fn add(&mut self, answer: Answer) -> Option<Vec<u8>> {
        let Answer::Part { edition, index, count, bytes } = answer else { return None };
        if edition != self.edition || self.parts.len() != usize::from(count) {
            *self = Self { edition, parts: vec![None; count.into()] };
        }
        *self.parts.get_mut(usize::from(index))? = Some(bytes);
        self.parts.iter().all(Option::is_some).then(|| self.parts.drain(..).flatten().flatten().collect())
    }

    pub fn first_missing(&self) -> u8 {
        self.parts.iter().position(Option::is_none).unwrap_or(0) as u8
    }
}

fn header(mark: [u8; 4], nonce: u64) -> Vec<u8> {
    [&mark[..], &PROTOCOL.to_le_bytes(), &nonce.to_le_bytes()].concat()
}

fn split(mark: [u8; 4], packet: &[u8]) -> Option<(u16, u64, &[u8])> {
    let (protocol, rest) = packet.strip_prefix(&mark)?.split_first_chunk()?;
    let (nonce, body) = rest.split_first_chunk()?;
    Some((u16::from_le_bytes(*protocol), u64::from_le_bytes(*nonce), body))
}
