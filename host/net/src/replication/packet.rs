//! State packets, acknowledgements, and the records of the bulk stream.
//!
//! A packet is a [`Head`], and then an [`Update`] for each of some entities, by rising id and packed bit by bit.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tidelock_sim::EntityId;

use super::bits::{Reader, Writer, number_bits, varint_bytes};
use super::content::{self, aspect};
use super::pose::Motion;
use super::{Malformed, require};

pub const MOST_BYTES: usize = 1100;

/// How many packets an acknowledgement covers. A client ignores any that is older.
pub const WINDOW: u64 = u128::BITS as u64;

/// Ticks and ids must stay exact as Lua numbers.
const LARGEST_COUNT: u64 = 1 << 52;

/// The age, in ticks, of an entity that was there all along.
pub const OLD: u64 = 63;

/// What all the packets of one tick say.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stamp {
    pub tick: u64,
    /// The client's last input frame that has been played.
    pub frame: u64,
    /// Whether the client has acknowledged all its surroundings.
    pub is_ready: bool,
    /// Metres. Rounded positions are measured from here.
    pub origin: [i32; 3],
}

/// How a thing is made.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    /// The id of a thing that the client holds, or 0.
    pub base: u64,
    pub patch: Arc<[u8]>,
}

/// A thing that a packet needs. The rest of the packet names it by its place in the list of these.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mention {
    pub id: u64,
    /// Unless the client is known to hold it.
    pub recipe: Option<Recipe>,
}

impl Mention {
    pub fn size(&self) -> usize {
        let of_recipe =
            |Recipe { base, patch }: &Recipe| varint_bytes(*base) + varint_bytes(patch.len() as u64) + patch.len();
        varint_bytes(self.id) + 1 + self.recipe.as_ref().map_or(0, of_recipe)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Notice {
    /// A topic has this thing now.
    Topic { topic: u16, mention: u16 },
    /// This cue happened so many ticks ago.
    Cue { mention: u16, age: u8 },
    /// An entity has gone. That undoes what packets said of it until so many packets ago.
    Gone { id: EntityId, age: u64 },
}

impl Notice {
    pub const MOST_BYTES: usize = 21;

    fn size(self) -> usize {
        1 + match self {
            Self::Topic { topic, mention } => varint_bytes(topic.into()) + varint_bytes(mention.into()),
            Self::Cue { mention, .. } => varint_bytes(mention.into()) + 1,
            Self::Gone { id, age } => varint_bytes(id.0) + varint_bytes(age),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Head {
    /// Counts up from 1.
    pub sequence: u64,
    pub stamp: Stamp,
    pub mentions: Vec<Mention>,
    pub notices: Vec<Notice>,
    updates: u16,
}

/// What has changed of an entity.
#[derive(Clone, Copy, Default)]
pub struct Update {
    /// Its age, if the client may not know it. It then has all of its pose, and just the aspects that are given.
    pub age: Option<u64>,
    /// For each aspect that has changed, its mention; or none, if the entity has lost it.
    pub aspects: [Option<Option<usize>>; aspect::COUNT],
    pub motion: Option<Motion>,
}

impl Update {
    /// With its id, but without its mentions.
    pub const MOST_BYTES: usize = 80;

    fn write(&self, bits: &mut Writer) {
        let only_moves = self.age.is_none() && self.aspects.iter().all(Option::is_none) && self.motion.is_some();
        bits.flag(only_moves);
        if !only_moves {
            bits.flag(self.age.is_some());
            self.age.inspect(|age| bits.put(*age, OLD.count_ones()));
            for aspect in self.aspects {
                bits.flag(aspect.is_some());
                aspect.inspect(|mention| bits.number(mention.map_or(0, |at| at as u64 + 1)));
            }
            bits.flag(self.motion.is_some());
        }
        self.motion.inspect(|motion| motion.write(bits));
    }

    fn read(bits: &mut Reader) -> Result<Self, Malformed> {
        if bits.flag()? {
            return Ok(Self { motion: Some(Motion::read(bits)?), ..Self::default() });
        }
        let mut update = Self { age: bits.maybe(|bits| bits.take(OLD.count_ones()))?, ..Self::default() };
        for aspect in &mut update.aspects {
            *aspect = bits.maybe(|bits| Ok((bits.number()? as usize).checked_sub(1)))?;
        }
        Ok(Self { motion: bits.maybe(Motion::read)?, ..update })
    }
}

/// A packet that is being filled.
#[derive(Default)]
pub struct Draft {
    head: Head,
    /// By id, with where each is in `bits`.
    updates: Vec<(u64, Range<usize>)>,
    bits: Writer,
    /// In bits; a few more than it will have.
    size: usize,
}

impl Draft {
    pub fn begin(&mut self, sequence: u64, stamp: Stamp) {
        self.head = Head { sequence, stamp, ..Head::default() };
        self.updates.clear();
        self.bits.clear();
        // Each of three counts may grow by a byte.
        self.size = 8 * (postcard::experimental::serialized_size(&self.head).unwrap_or(64) + 3);
    }

    pub fn sequence(&self) -> u64 {
        self.head.sequence
    }

    pub fn size(&self) -> usize {
        self.size.div_ceil(8)
    }

    pub fn place_of(&self, id: u64) -> Option<usize> {
        self.head.mentions.iter().position(|mention| mention.id == id)
    }

    /// Lists a thing, if that is yet to be done, and gives its place.
    pub fn mention(&mut self, mention: Mention) -> usize {
        self.place_of(mention.id).unwrap_or_else(|| {
            self.size += 8 * mention.size();
            self.head.mentions.push(mention);
            self.head.mentions.len() - 1
        })
    }

    pub fn notice(&mut self, notice: Notice) {
        self.size += 8 * notice.size();
        self.head.notices.push(notice);
    }

    /// Adds an entity that it does not have yet.
    pub fn update(&mut self, EntityId(id): EntityId, update: &Update) {
        let start = self.bits.len();
        update.write(&mut self.bits);
        let at = self.updates.partition_point(|(other, _)| *other < id);
        let before = at.checked_sub(1).map_or(0, |before| self.updates[before].0);
        self.size += self.bits.len() - start + number_bits(id - before);
        if let Some((after, _)) = self.updates.get(at) {
            self.size = self.size + number_bits(after - id) - number_bits(after - before);
        }
        self.updates.insert(at, (id, start..self.bits.len()));
    }

    pub fn finish(&mut self) -> Vec<u8> {
        let (mut packet, mut bits, mut last) = (Vec::with_capacity(self.size()), Writer::default(), 0);
        self.head.updates = self.updates.len() as u16;
        content::put(&mut packet, &self.head);
        for (id, range) in self.updates.drain(..) {
            bits.number(id - last);
            bits.append(&self.bits, range);
            last = id;
        }
        packet.extend(bits.bytes());
        packet
    }
}

pub fn read(packet: &[u8]) -> Result<(Head, Vec<(EntityId, Update)>), Malformed> {
    require(packet.len() <= MOST_BYTES, "a packet is too large")?;
    let (head, rest): (Head, _) = postcard::take_from_bytes(packet)?;
    let largest = head.sequence.max(head.stamp.tick).max(head.stamp.frame);
    require(head.sequence > 0 && largest < LARGEST_COUNT, "a packet's counters are out of range")?;
    let (mut bits, mut id, mut updates) = (Reader::new(rest), 0_u64, Vec::new());
    for _ in 0..head.updates {
        id = id.saturating_add(bits.number()?);
        require(id < LARGEST_COUNT, "an entity's id is too large")?;
        updates.push((EntityId(id), Update::read(&mut bits)?));
    }
    Ok((head, updates))
}

/// What a client has received.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Ack {
    /// The highest sequence number.
    pub newest: u64,
    /// Bit N is set if the packet N before that one has not come.
    missing: u128,
    /// Bytes of the bulk stream.
    pub bulk: u64,
}

impl Ack {
    pub fn is_too_old(&self, sequence: u64) -> bool {
        self.newest.saturating_sub(sequence) >= WINDOW
    }

    pub fn has(&self, sequence: u64) -> bool {
        self.newest.checked_sub(sequence).is_some_and(|back| back < WINDOW && self.missing >> back & 1 == 0)
    }

    /// Notes a packet that is not too old.
    pub fn note(&mut self, sequence: u64) {
        let ahead = sequence.saturating_sub(self.newest).min(WINDOW) as u32;
        self.missing = !(!self.missing).unbounded_shl(ahead);
        self.newest = self.newest.max(sequence);
        self.missing &= !(1 << (self.newest - sequence));
    }
}

/// In the bulk stream, each follows its length, as four bytes from the lowest up.
#[derive(Serialize, Deserialize)]
pub enum Record<'a> {
    /// A thing, as a patch on one that the client holds, or on none.
    Thing { id: u64, base: u64, patch: &'a [u8] },
    /// Things that no packet from `floor` on needs: a varint for each, the difference of its id from the last.
    Forget { floor: u64, ids: &'a [u8] },
}
