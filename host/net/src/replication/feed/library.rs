//! The things that a client holds or is being sent, and the bulk stream.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::codec::encode;
use crate::replication::bits::put_varint;
use crate::replication::content;
use crate::replication::packet::{Mention, Recipe, Record};
use crate::replication::things::Thing;

/// The most bytes of patches that one entity, topic or cue may put in a packet.
pub const MOST_INLINE: usize = 840;

const MESSAGE_BYTES: usize = 16 << 10;
/// In one tick. No more is queued than that, so what becomes pressing need not wait behind much.
const TICK_BYTES: usize = 64 << 10;
const MOST_UNACKNOWLEDGED: u64 = 512 << 10;
/// What a client that is playing may be sent at once, as when new terrain comes into reach.
const BURST_BYTES: i64 = 4 << 20;

/// Each patch leaves the client with a whole new thing. These are the bytes of those in a tick: for one, and for all.
const CHURN_OF_ONE: usize = 32 << 10;
const CHURN: i64 = 256 << 10;
/// Smaller things are limited enough by the size of a packet.
const LEAST_CHURNED: usize = 2048;

/// Ticks for which a retired thing stays as a base, and between searches for those that have done so.
const KEPT: u64 = 120;
const SWEEP: u64 = 30;

/// As [`Held::arrives`], for a thing that has only been in packets.
const UNCONFIRMED: u64 = u64::MAX;

struct Held {
    thing: Arc<Thing>,
    /// The client has it once it has so many bytes of the bulk stream.
    arrives: u64,
    /// The clock as it was first sent, and as it was last of use.
    made: u64,
    used: u64,
    /// Whether it is in the bulk stream, and no packet has needed it since.
    is_unseen: bool,
}

/// What a packet can say of a thing.
pub enum Supply {
    Ready(Mention),
    /// It is on its way. Meanwhile here is an earlier one, which is newer than what the client shows.
    StandIn(Mention),
    Wait,
}

#[derive(Default)]
pub struct Library {
    held: FxHashMap<u64, Held>,
    outbox: VecDeque<u8>,
    /// Bytes of the stream.
    sent: u64,
    acknowledged: u64,
    /// Bytes that have been sent, and churned, and are yet to be earned.
    debt: i64,
    churned: i64,
    clock: u64,
    /// For each of the last sweeps, oldest first, the sequence number of the next packet.
    floors: VecDeque<u64>,
}

impl Library {
    pub fn begin(&mut self, clock: u64) {
        (self.clock, self.churned) = (clock, (self.churned - CHURN).max(0));
    }

    pub fn hear(&mut self, bytes: u64) {
        self.acknowledged = bytes.clamp(self.acknowledged, self.sent);
    }

    /// A packet with a thing's recipe has arrived.
    pub fn confirm(&mut self, id: u64) {
        self.held.entry(id).and_modify(|held| held.arrives = 0);
    }

    /// Gets a thing to the client, in a packet if its patch has at most `room` bytes.
    ///
    /// `base` is the id of one that is like it, or 0. While that is in the bulk stream, nothing follows it there.
    pub fn supply(&mut self, thing: &Arc<Thing>, base: &mut u64, room: usize) -> Supply {
        let (clock, acknowledged, size) = (self.clock, self.acknowledged, thing.bytes.len());
        let is_coming = |held: &Held| held.arrives > acknowledged && held.arrives != UNCONFIRMED;
        let is_new = match self.held.get_mut(&thing.id) {
            Some(held) if is_coming(held) => {
                *base = thing.id;
                return Supply::Wait;
            }
            Some(held) if held.arrives <= acknowledged => {
                (held.used, held.is_unseen) = (clock, false);
                return Supply::Ready(Mention { id: thing.id, recipe: None });
            }
            held => held.is_none(),
        };
        // Even the word to forget a thing takes room, and this client takes nothing out.
        if is_new && self.outbox.len() > content::MOST_BYTES + (1 << 20) {
            return Supply::Wait;
        }
        let mut like = self.held.get_mut(base).filter(|held| held.arrives != UNCONFIRMED);
        let is_churned = is_new && like.is_some() && size >= LEAST_CHURNED;
        if let Some(like) = &mut like {
            like.used = clock;
            let is_early = self.churned > CHURN || clock < like.made + (size / CHURN_OF_ONE).min(60) as u64;
            if is_coming(like) || is_churned && is_early && !like.is_unseen {
                return Supply::Wait;
            }
        }
        let is_full = self.outbox.len() >= TICK_BYTES;
        // It would hardly deflate to a tenth, so that is not tried.
        if is_full && like.is_none() && size > 10 * room {
            return Supply::Wait;
        }
        let (on, patch) =
            (like.as_ref().map_or(0, |like| like.thing.id), thing.patch_on(like.as_ref().map(|it| &*it.thing)));
        let is_inline = patch.len() <= room;
        if !is_inline && is_full {
            return Supply::Wait;
        }
        let stands_in = like.is_some_and(|like| std::mem::take(&mut like.is_unseen) && like.thing.kind == thing.kind);
        self.churned += if is_churned { size as i64 } else { 0 };
        let arrives =
            if is_inline { UNCONFIRMED } else { self.queue(&Record::Thing { id: thing.id, base: on, patch: &patch }) };
        self.held
            .insert(thing.id, Held { thing: thing.clone(), arrives, made: clock, used: clock, is_unseen: !is_inline });
        if is_inline {
            return Supply::Ready(Mention { id: thing.id, recipe: Some(Recipe { base: on, patch }) });
        }
        *base = thing.id;
        if stands_in { Supply::StandIn(Mention { id: on, recipe: None }) } else { Supply::Wait }
    }

    /// Adds a record to the stream, and says where it ends.
    fn queue(&mut self, record: &Record) -> u64 {
        let bytes = encode(record);
        self.outbox.extend((bytes.len() as u32).to_le_bytes());
        self.outbox.extend(&bytes);
        self.sent + self.outbox.len() as u64
    }

    /// Has the client drop what the game no longer has, once no packet that needs it can matter.
    fn sweep(&mut self, sequence: u64) {
        self.floors.push_back(sequence + 1);
        if self.floors.len() as u64 > KEPT / SWEEP + 1 {
            self.floors.pop_front();
        }
        let mut ids = Vec::new();
        self.held.retain(|id, held| {
            if !held.thing.is_retired() || held.arrives > self.acknowledged && held.arrives != UNCONFIRMED {
                held.used = self.clock;
            }
            let is_kept = held.used + KEPT > self.clock;
            ids.extend((!is_kept).then_some(*id));
            is_kept
        });
        ids.sort_unstable();
        for ids in ids.chunks(4096) {
            let mut bytes = Vec::new();
            ids.iter().zip([&0].into_iter().chain(ids)).for_each(|(id, last)| put_varint(&mut bytes, id - last));
            self.queue(&Record::Forget { floor: self.floors[0], ids: &bytes });
        }
    }

    /// This tick's part of the stream. `sequence` is that of its last packet. With an `income` of bytes for each tick,
    /// the stream keeps to half of that in the long run.
    pub fn finish(&mut self, sequence: u64, income: Option<i64>) -> Vec<Vec<u8>> {
        if self.clock.is_multiple_of(SWEEP) {
            self.sweep(sequence);
        }
        self.debt = income.map_or(0, |income| (self.debt - income / 2).max(0));
        let window = MOST_UNACKNOWLEDGED.saturating_sub(self.sent - self.acknowledged) as usize;
        let count = self.outbox.len().min(TICK_BYTES).min(window).min((BURST_BYTES - self.debt) as usize);
        (self.sent, self.debt) = (self.sent + count as u64, self.debt + count as i64);
        self.outbox.drain(..count).collect::<Vec<_>>().chunks(MESSAGE_BYTES).map(<[u8]>::to_vec).collect()
    }
}
