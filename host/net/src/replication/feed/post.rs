//! The packets of a feed: filling them, and learning what became of each.

use std::collections::VecDeque;

use tidelock_sim::EntityId;

use super::entities::News;
use crate::replication::packet::{self, Ack, Draft, Mention, Notice, Stamp, Update};

/// What IP, UDP and the transport add to a packet.
pub const OVERHEAD: i64 = 64;
/// A packet counts as lost once one has arrived that left so many ticks after it.
const PATIENCE: u64 = 3;
/// So many packets are remembered for a client that says nothing.
const MOST_FLIGHTS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Arrived,
    /// It may still arrive.
    Lost,
}

/// Something in a packet whose fate matters.
#[derive(Clone, Copy)]
pub enum Cargo {
    Entity(News),
    Recipe(u64),
    Topic { topic: usize, id: u64 },
    Cue(u64),
}

struct Flight {
    sequence: u64,
    clock: u64,
    is_lost: bool,
    cargo: Vec<Cargo>,
}

#[derive(Default)]
pub struct Post {
    draft: Draft,
    cargo: Vec<Cargo>,
    stamp: Stamp,
    clock: u64,
    /// This tick's, and their bytes on the wire.
    packets: Vec<Vec<u8>>,
    sealed_bytes: i64,
    /// Those that are not known to have arrived, oldest first.
    flights: VecDeque<Flight>,
    /// The newest that has, and when it left.
    newest: (u64, u64),
}

impl Post {
    pub fn begin(&mut self, clock: u64, stamp: Stamp) {
        (self.clock, self.stamp, self.sealed_bytes) = (clock, stamp, 0);
        self.draft.begin(self.sequence() + 1, stamp);
    }

    /// Of the packet that is being filled.
    pub fn sequence(&self) -> u64 {
        self.draft.sequence()
    }

    pub fn stamp(&self) -> &Stamp {
        &self.stamp
    }

    /// Bytes on the wire in this tick.
    pub fn spent(&self) -> i64 {
        self.sealed_bytes + self.draft.size() as i64 + OVERHEAD
    }

    pub fn fits(&self, bytes: usize) -> bool {
        self.draft.size() + bytes <= packet::MOST_BYTES
    }

    /// Starts another packet, unless this one has room for some things and some bytes more.
    pub fn make_room<'a>(&mut self, mentions: impl IntoIterator<Item = &'a Mention>, bytes: usize) {
        let unlisted = mentions.into_iter().filter(|mention| self.draft.place_of(mention.id).is_none());
        if !self.fits(unlisted.map(Mention::size).sum::<usize>() + bytes) {
            self.seal();
            self.draft.begin(self.sequence() + 1, self.stamp);
        }
    }

    pub fn mention(&mut self, mention: Mention) -> usize {
        self.cargo.extend(mention.recipe.is_some().then_some(Cargo::Recipe(mention.id)));
        self.draft.mention(mention)
    }

    pub fn notice(&mut self, notice: Notice, cargo: Cargo) {
        self.draft.notice(notice);
        self.cargo.push(cargo);
    }

    pub fn update(&mut self, id: EntityId, update: &Update) {
        self.draft.update(id, update);
    }

    pub fn carry(&mut self, news: News) {
        self.cargo.push(Cargo::Entity(news));
    }

    fn seal(&mut self) {
        let (packet, cargo) = (self.draft.finish(), self.cargo.drain(..).collect());
        self.sealed_bytes += packet.len() as i64 + OVERHEAD;
        self.packets.push(packet);
        self.flights.push_back(Flight { sequence: self.sequence(), clock: self.clock, is_lost: false, cargo });
    }

    pub fn finish(&mut self) -> Vec<Vec<u8>> {
        self.seal();
        std::mem::take(&mut self.packets)
    }

    /// Whether one acknowledgement could still cover all that is on its way, and some more.
    pub fn has_room(&self) -> bool {
        self.sequence() - self.newest.0 < packet::WINDOW * 3 / 4
    }

    /// Whether there are packets to give up on, with or without an acknowledgement.
    pub fn is_overdue(&self) -> bool {
        self.flights.len() > MOST_FLIGHTS
    }

    /// Tells the fate, the sequence number and the cargo of each packet that an acknowledgement decides.
    pub fn settle(&mut self, ack: &Ack, mut tell: impl FnMut(Fate, u64, &[Cargo])) {
        if ack.newest > self.sequence() {
            return;
        }
        if let Ok(at) = self.flights.binary_search_by_key(&ack.newest, |flight| flight.sequence) {
            self.newest = self.newest.max((ack.newest, self.flights[at].clock));
        }
        let mut excess = self.flights.len().saturating_sub(MOST_FLIGHTS);
        self.flights.retain_mut(|flight| {
            let is_given_up = excess > 0 || ack.is_too_old(flight.sequence);
            excess = excess.saturating_sub(1);
            if ack.has(flight.sequence) {
                tell(Fate::Arrived, flight.sequence, &flight.cargo);
                return false;
            }
            if !flight.is_lost && (is_given_up || flight.clock + PATIENCE <= self.newest.1) {
                flight.is_lost = true;
                tell(Fate::Lost, flight.sequence, &flight.cargo);
            }
            !is_given_up
        });
    }
}
