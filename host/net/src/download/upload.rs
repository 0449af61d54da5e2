//! A server's side of one client's download.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::shelf::Contents;
use super::wire::{self, Answer, MOST_RESUMED, PIECE_BYTES, Piece, Request};
use super::{Hash, Shelf};
use crate::codec::encode;

/// How long a client waits for the reload that follows an edit of the file that it is to get next.
const RELOAD_WAIT: Duration = Duration::from_secs(5);
/// How many times over one client can have a game's files read. A sound one needs two at most.
const MOST_ROUNDS: u64 = 3;

/// What is left to send to one client.
#[derive(Debug, Default)]
pub struct Upload {
    order: Option<Order>,
    /// The serial of a shelf, and the bytes of the files on it that were opened for this client.
    opened: (u64, u64),
}

/// A request that is being answered.
#[derive(Debug)]
struct Order {
    offer: Hash,
    ticket: u64,
    wanted: Vec<u8>,
    resumed: Vec<(usize, u64)>,
    /// The first position in the offer that has not been looked at.
    position: usize,
    current: Option<Sending>,
}

#[derive(Debug)]
struct Sending {
    contents: Arc<Contents>,
    offset: usize,
    gone_since: Option<Instant>,
}

impl Upload {
    /// Takes a message of the client's [`Download`](super::Download). An error says why to dismiss that client.
    pub fn hear(&mut self, shelf: &Shelf, bytes: &[u8]) -> Result<(), String> {
        let malformed = || "a malformed request for files".to_owned();
        let Request { offer, ticket, wanted, resumed } = wire::decode(bytes).ok_or_else(malformed)?;
        if offer != shelf.fingerprint {
            // The client has yet to hear of a reload.
            return Ok(());
        }
        let is_within = |&(position, offset): &(usize, u64)| shelf.size(position).is_some_and(|size| offset < size);
        let is_sound = resumed.len() <= MOST_RESUMED && resumed.iter().all(is_within);
        if !is_sound || wanted.len() != shelf.file_count().div_ceil(8) {
            return Err(malformed());
        } else if *opened_on(&mut self.opened, shelf) > MOST_ROUNDS * shelf.total_bytes {
            return Err("too many requests for the same files".to_owned());
        }
        self.order = Some(Order { offer, ticket, wanted: wanted.to_vec(), resumed, position: 0, current: None });
        Ok(())
    }

    /// The next message for the client. There may be none now and more later, while a large file is being read.
    pub fn next(&mut self, shelf: &Shelf, now: Instant) -> Option<Vec<u8>> {
        self.order.take_if(|order| order.offer != shelf.fingerprint);
        let order = self.order.as_mut()?;
        if order.current.is_none() {
            order.current = order.open_next(shelf, opened_on(&mut self.opened, shelf));
        }
        let ticket = order.ticket;
        let Some(sending) = &mut order.current else {
            self.order = None;
            return None;
        };
        let Some(bytes) = sending.contents.get()? else {
            if now.saturating_duration_since(*sending.gone_since.get_or_insert(now)) < RELOAD_WAIT {
                return None;
            }
            self.order = None;
            return Some(encode(&Answer { ticket, piece: Piece::Gone }));
        };
        let plain = &bytes[sending.offset..bytes.len().min(sending.offset + PIECE_BYTES)];
        let deflated = wire::deflate(plain);
        let piece = deflated.as_deref().map_or(Piece::Plain(plain), Piece::Deflated);
        let message = encode(&Answer { ticket, piece });
        sending.offset += plain.len();
        if sending.offset == bytes.len() {
            order.current = None;
        }
        Some(message)
    }
}

/// The count of opened bytes, which starts again with each shelf.
fn opened_on<'a>(opened: &'a mut (u64, u64), shelf: &Shelf) -> &'a mut u64 {
    if opened.0 != shelf.serial {
        *opened = (shelf.serial, 0);
    }
    &mut opened.1
}

impl Order {
    fn open_next(&mut self, shelf: &Shelf, opened: &mut u64) -> Option<Sending> {
        let is_wanted = |at: &usize| self.wanted[at / 8] & (1 << (at % 8)) != 0 && shelf.size(*at) > Some(0);
        let position = (self.position..shelf.file_count()).find(is_wanted)?;
        self.position = position + 1;
        *opened += shelf.size(position)?;
        let offset = self.resumed.iter().find(|(at, _)| *at == position).map_or(0, |(_, offset)| *offset as usize);
        Some(Sending { contents: shelf.open(position), offset, gone_since: None })
    }
}
