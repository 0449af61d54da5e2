//! Things, as a client has them, and the bulk stream that brings the large ones.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use crate::replication::bits::take_varint;
use crate::replication::content::{self, Content, Kind};
use crate::replication::packet::Record;
use crate::replication::{Malformed, malformed, patch, require};

/// The memory that all things may take.
const MOST_BYTES: usize = 768 << 20;
/// What each takes beside its bytes.
const ENTRY_BYTES: usize = 256;
const LONGEST_RECORD: usize = content::MOST_BYTES + 1024;

/// Memory that counts against the limit until this is dropped.
struct Charge {
    bytes: usize,
    total: Arc<AtomicUsize>,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// A thing that has been read and checked.
pub struct Opened {
    pub content: Content,
    kind: Kind,
    charge: Charge,
}

impl Opened {
    /// About how much memory a copy would take.
    pub fn weight(&self) -> usize {
        self.charge.bytes
    }
}

struct Stored {
    bytes: Vec<u8>,
    opened: Weak<Opened>,
    /// For a cue, whether it has happened.
    is_spent: bool,
    _charge: Charge,
}

#[derive(Default)]
pub struct Store {
    things: HashMap<u64, Stored>,
    total: Arc<AtomicUsize>,
    /// The start of a record whose end is yet to come.
    stream: Vec<u8>,
    /// Earlier packets may need what has been forgotten.
    pub floor: u64,
}

fn charge(total: &Arc<AtomicUsize>, bytes: usize) -> Result<Charge, Malformed> {
    let charge = Charge { bytes: bytes + ENTRY_BYTES, total: total.clone() };
    let before = total.fetch_add(charge.bytes, Ordering::Relaxed);
    require(before + charge.bytes <= MOST_BYTES, "the game's state takes more than 768 MiB").map(|()| charge)
}

fn missing() -> Malformed {
    malformed("a part of the game's state was never sent")
}

impl Store {
    /// Makes a thing, unless it is here already.
    pub fn define(&mut self, id: u64, base: u64, patch: &[u8]) -> Result<(), Malformed> {
        if !self.things.contains_key(&id) {
            let base = if base == 0 { &[][..] } else { &self.things.get(&base).ok_or_else(missing)?.bytes };
            let bytes = patch::apply(base, patch, content::MOST_BYTES)?;
            let _charge = charge(&self.total, bytes.len())?;
            self.things.insert(id, Stored { bytes, opened: Weak::new(), is_spent: false, _charge });
        }
        Ok(())
    }

    pub fn open(&mut self, id: u64, kind: Kind) -> Result<Arc<Opened>, Malformed> {
        let stored = self.things.get_mut(&id).ok_or_else(missing)?;
        if let Some(opened) = stored.opened.upgrade() {
            return require(opened.kind == kind, "a part of the game's state is of the wrong kind").map(|()| opened);
        }
        let (content, weight) = Content::read(kind, &stored.bytes)?;
        let opened = Arc::new(Opened { content, kind, charge: charge(&self.total, weight)? });
        stored.opened = Arc::downgrade(&opened);
        Ok(opened)
    }

    /// Opens a cue, the first time that it is asked for.
    pub fn spend(&mut self, id: u64) -> Result<Option<Arc<Opened>>, Malformed> {
        let is_spent = std::mem::replace(&mut self.things.get_mut(&id).ok_or_else(missing)?.is_spent, true);
        (!is_spent).then(|| self.open(id, Kind::Cue)).transpose()
    }

    /// Takes the next bytes of the bulk stream.
    pub fn hear(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        let mut stream = std::mem::take(&mut self.stream);
        stream.extend(bytes);
        let mut rest = stream.as_slice();
        while let Some((length, after)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            require(length <= LONGEST_RECORD, "a part of the game's state is too large")?;
            let Some((record, after)) = after.split_at_checked(length) else { break };
            self.take(postcard::from_bytes(record)?)?;
            rest = after;
        }
        stream.drain(..stream.len() - rest.len());
        self.stream = stream;
        Ok(())
    }

    fn take(&mut self, record: Record) -> Result<(), Malformed> {
        match record {
            Record::Thing { id, base, patch } => self.define(id, base, patch),
            Record::Forget { floor, mut ids } => {
                self.floor = self.floor.max(floor);
                let mut id = 0_u64;
                while !ids.is_empty() {
                    id = id.wrapping_add(take_varint(&mut ids)?);
                    self.things.remove(&id);
                }
                Ok(())
            }
        }
    }
}
