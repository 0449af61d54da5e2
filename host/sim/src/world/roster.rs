//! A set of entities in id order.

use crate::{EntityId, Slot};

/// Removal leaves a hole and holes are squeezed out in bulk, so that emptying a long roster is not quadratic.
#[derive(Default)]
pub(super) struct Roster {
    entries: Vec<(EntityId, Option<Slot>)>,
    len: usize,
}

impl Roster {
    /// The entity must not be in it.
    pub fn insert(&mut self, id: EntityId, slot: Slot) {
        self.len += 1;
        if self.entries.last().is_none_or(|&(last, _)| last < id) {
            return self.entries.push((id, Some(slot)));
        }
        match self.search(id) {
            Ok(hole) => self.entries[hole].1 = Some(slot),
            Err(place) => self.entries.insert(place, (id, Some(slot))),
        }
    }

    pub fn remove(&mut self, id: EntityId) {
        if self.search(id).is_ok_and(|place| self.entries[place].1.take().is_some()) {
            self.len -= 1;
            if self.len * 2 < self.entries.len() {
                self.entries.retain(|(_, slot)| slot.is_some());
            }
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (EntityId, Slot)> + Clone {
        self.entries.iter().filter_map(|&(id, slot)| Some((id, slot?)))
    }

    fn search(&self, id: EntityId) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&id, |&(id, _)| id)
    }
}

/// Removes an entity from the roster under `key`, and the roster with its last entity. Says whether it went.
pub(super) fn strike<K: std::hash::Hash + Eq>(
    rosters: &mut rustc_hash::FxHashMap<K, Roster>,
    key: &K,
    id: EntityId,
) -> bool {
    let Some(roster) = rosters.get_mut(key) else { return false };
    roster.remove(id);
    roster.len() == 0 && rosters.remove(key).is_some()
}
