//! Sets of entities: in id order, and for finding one by its id.

use rustc_hash::FxHashMap;

use crate::{EntityId, Slot};

/// The most entries that one change moves.
const RUN: usize = 256;

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Entry {
    id: u64,
    slot: Slot,
}

fn pairs(run: &[Entry]) -> impl DoubleEndedIterator<Item = (EntityId, Slot)> + Clone {
    run.iter().map(|&Entry { id, slot }| (EntityId(id), slot))
}

/// Entities in id order, in short runs so that a change in the middle is cheap. No run is empty.
#[derive(Default)]
pub(super) struct Roster {
    runs: Vec<Vec<Entry>>,
    len: usize,
}

impl Roster {
    /// The entity must not be in it.
    pub fn insert(&mut self, EntityId(id): EntityId, slot: Slot) {
        self.len += 1;
        let entry = Entry { id, slot };
        match self.runs.last_mut() {
            Some(last) if id < last[last.len() - 1].id => {}
            Some(last) if last.len() < RUN => return last.push(entry),
            _ => return self.runs.push(vec![entry]),
        }
        let (mut run, mut place) = self.search(id);
        if self.runs[run].len() == RUN {
            let upper = self.runs[run].split_off(RUN / 2);
            self.runs.insert(run + 1, upper);
            (run, place) = self.search(id);
        }
        self.runs[run].insert(place, entry);
    }

    pub fn remove(&mut self, EntityId(id): EntityId) {
        let (run, place) = self.search(id);
        let Some(entries) = self.runs.get_mut(run).filter(|entries| id == { entries[place].id }) else { return };
        self.len -= 1;
        entries.remove(place);
        if entries.is_empty() {
            self.runs.remove(run);
        } else if entries.len() * 4 < entries.capacity() {
            entries.shrink_to(entries.len() * 2);
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (EntityId, Slot)> + Clone {
        self.runs.iter().flat_map(|run| pairs(run))
    }

    /// Fills `slots` with those whose ids are below `id`.
    pub fn list_below(&self, id: EntityId, slots: &mut Vec<Slot>) {
        let (last, place) = self.search(id.0);
        slots.clear();
        for run in self.runs[..last].iter().map(Vec::as_slice).chain(self.runs.get(last).map(|run| &run[..place])) {
            slots.extend(run.iter().map(|entry| entry.slot));
        }
    }

    /// Every entity once, from the first with an id above `id`, and round.
    pub fn round_from(&self, id: EntityId) -> impl Iterator<Item = (EntityId, Slot)> {
        let (run, place) = self.search(id.0 + 1);
        let rest = self.runs[run..].iter().flat_map(|run| pairs(run)).skip(place);
        rest.chain(self.iter()).take(self.len)
    }

    /// The run and the place in it of the first entry whose id is at least `id`.
    fn search(&self, id: u64) -> (usize, usize) {
        let run = self.runs.partition_point(|run| id > run[run.len() - 1].id);
        (run, self.runs.get(run).map_or(0, |run| run.partition_point(|entry| id > entry.id)))
    }
}

/// Removes an entity from the roster under `key`, and the roster with its last entity. Says whether it went.
pub(super) fn strike<K: std::hash::Hash + Eq>(rosters: &mut FxHashMap<K, Roster>, key: &K, id: EntityId) -> bool {
    let Some(roster) = rosters.get_mut(key) else { return false };
    roster.remove(id);
    roster.len() == 0 && rosters.remove(key).is_some()
}

const PAGE: u64 = 16;

/// From id to slot. Neighbouring ids share an entry, since entities tend to come and go together.
#[derive(Default)]
pub(super) struct Directory(FxHashMap<u64, [Option<Slot>; PAGE as usize]>);

impl Directory {
    #[inline]
    pub fn get(&self, EntityId(id): EntityId) -> Option<Slot> {
        self.0.get(&(id / PAGE))?[(id % PAGE) as usize]
    }

    /// The slot of an entity that is known to have one.
    pub fn of(&self, id: EntityId) -> Slot {
        self.get(id).expect("the entity has a slot")
    }

    pub fn set(&mut self, EntityId(id): EntityId, slot: Option<Slot>) {
        let page = self.0.entry(id / PAGE).or_default();
        page[(id % PAGE) as usize] = slot;
        if page.iter().all(Option::is_none) {
            self.0.remove(&(id / PAGE));
        }
    }
}
