//! Things, as the server has them.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::content::{self, Kind};
use super::patch;

/// The patches of smaller things are made again for each client.
const LEAST_CACHED: usize = 256;

/// Bytes that never change.
pub struct Thing {
    /// Never 0. It is even if all clients may get it, and odd if one feed made it.
    pub id: u64,
    pub kind: Kind,
    pub bytes: Box<[u8]>,
    is_retired: AtomicBool,
    /// The last patch that was made, and the id of its base.
    patch: Mutex<Option<(u64, Arc<[u8]>)>>,
}

impl Thing {
    /// Whether the game no longer has it. The same bytes would be a new thing.
    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed)
    }

    pub fn patch_on(&self, base: Option<&Self>) -> Arc<[u8]> {
        let (id, base) = base.map_or((0, &[][..]), |base| (base.id, &base.bytes));
        let make = || patch::make(base, &self.bytes).into();
        // Two feeds may each have a thing of the same odd id.
        if self.bytes.len() < LEAST_CACHED || id % 2 > self.id % 2 {
            return make();
        }
        let mut last = self.patch.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(on, _)| *on != id);
        last.get_or_insert_with(|| (id, make())).1.clone()
    }
}

/// A thing that the game has now. Dropping this retires it.
pub struct Current(pub Arc<Thing>);

impl Drop for Current {
    fn drop(&mut self) {
        self.0.is_retired.store(true, Ordering::Relaxed);
    }
}

/// Makes things, and numbers them.
pub struct Mint {
    next_id: u64,
    /// What was last written.
    bytes: Vec<u8>,
    by_content: FxHashMap<u64, Weak<Current>>,
    /// The weak pointer keeps the address from being used again.
    by_address: FxHashMap<usize, (Weak<dyn Any + Send + Sync>, Weak<Current>)>,
    /// How many entries the two maps had after the dead ones last went.
    tidy_size: usize,
    has_warned: bool,
}

impl Mint {
    pub fn starting_at(next_id: u64) -> Self {
        let (bytes, by_content, by_address) = Default::default();
        Self { next_id, bytes, by_content, by_address, tidy_size: 0, has_warned: false }
    }

    fn write(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.bytes.clear();
        write(&mut self.bytes);
    }

    /// A thing of what was last written, unless that is too much for a client.
    fn strike(&mut self, kind: Kind) -> Option<Current> {
        if self.bytes.len() > kind.most_bytes() {
            if !std::mem::replace(&mut self.has_warned, true) {
                let most = kind.most_bytes() >> 20;
                tracing::warn!("a body, a model or some shared data is over {most} MiB, so clients do not get it");
            }
            return None;
        }
        self.next_id += 2;
        let (id, bytes) = (self.next_id - 2, self.bytes.as_slice().into());
        Some(Current(Arc::new(Thing { id, kind, bytes, is_retired: false.into(), patch: Mutex::default() })))
    }

    /// A thing of its own.
    pub fn make(&mut self, kind: Kind, write: impl FnOnce(&mut Vec<u8>)) -> Option<Current> {
        self.write(write);
        self.strike(kind)
    }

    /// Replaces a thing, if its bytes have changed.
    pub fn renew(&mut self, thing: &mut Option<Current>, kind: Kind, write: impl FnOnce(&mut Vec<u8>)) {
        self.write(write);
        if thing.as_ref().is_none_or(|old| *old.0.bytes != *self.bytes) {
            *thing = self.strike(kind);
        }
    }

    /// The one thing that has these bytes.
    pub fn intern(&mut self, kind: Kind, write: impl FnOnce(&mut Vec<u8>)) -> Option<Arc<Current>> {
        self.write(write);
        let hash = FxBuildHasher.hash_one((kind, &self.bytes));
        let known = self.by_content.get(&hash).and_then(Weak::upgrade);
        known.filter(|known| known.0.kind == kind && *known.0.bytes == *self.bytes).or_else(|| {
            let thing = Arc::new(self.strike(kind)?);
            self.tidy();
            self.by_content.insert(hash, Arc::downgrade(&thing));
            Some(thing)
        })
    }

    /// The same for a value that many entities may share, which is written only for the first.
    pub fn intern_shared<T: Serialize + Any + Send + Sync>(
        &mut self,
        kind: Kind,
        value: &Arc<T>,
    ) -> Option<Arc<Current>> {
        let address = Arc::as_ptr(value).addr();
        self.by_address.get(&address).and_then(|(_, thing)| thing.upgrade()).or_else(|| {
            let thing = self.intern(kind, |bytes| content::put(bytes, value))?;
            self.tidy();
            self.by_address.insert(address, (Arc::<T>::downgrade(value), Arc::downgrade(&thing)));
            Some(thing)
        })
    }

    fn tidy(&mut self) {
        if self.by_content.len() + self.by_address.len() > 2 * self.tidy_size + 256 {
            self.by_content.retain(|_, thing| thing.strong_count() > 0);
            self.by_address.retain(|_, (value, thing)| value.strong_count() > 0 && thing.strong_count() > 0);
            self.tidy_size = self.by_content.len() + self.by_address.len();
        }
    }
}
