//! Timers, tasks and handlers.
//!
//! Each is a frozen Lua table, which is also the handle that scripts hold. So it is charged to its mod and saved like
//! any other value, and one that top-level code declared is matched with its successor like any other. This module
//! keeps only indexes, which can be made again from the tables.

mod handle;
mod start;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::btree_map::Entry::Occupied;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tidelock_sim::{EntityId, Schedule};

pub(super) use self::handle::install;
pub use self::handle::{HANDLE, Handle};
use crate::vm::{Charge, Site, Table, Value, Vm};

/// Ids below this are given in load order, anew at each load; those from it up are given in play, and saved.
pub const FIRST_PLAY_ID: u64 = 1 << 32;

macro_rules! keys {
    ($($(#[$doc:meta])* $key:ident),*) => {
        /// The keys of a record; each is its name after an underscore. Saves store them.
        pub struct Keys {
            $($(#[$doc])* pub $key: Value),*
        }

        impl Keys {
            fn new(vm: &Vm) -> Self {
                Self { $($key: vm.string(concat!("_", stringify!($key)))),* }
            }
        }
    };
}

keys!(
    id,
    /// `timer`, `task` or `handler`.
    kind,
    /// The mod's id. A record that is over has none.
    owner,
    callback,
    /// A list, with its length under 0.
    arguments,
    /// The tick to run at.
    due,
    /// Ticks between the calls of a repeating timer.
    period,
    /// The event that a handler or task waits for.
    event,
    /// The id of the entity that it ends with.
    entity,
    /// `state` or `mode`, for the `run` of one.
    scope,
    name,
    thread,
    /// The path of the module whose job a task waits for; or `:path`, for a path.
    job,
    /// That job's input, packed; or that path, once it is found.
    input
);

/// Where a timer or task was started.
#[derive(Clone)]
pub enum Start {
    At(Site),
    /// As a save gave it.
    Text(Rc<str>),
}

/// A record that is not over.
#[derive(Clone)]
pub struct Entry {
    pub id: u64,
    pub owner: usize,
    pub record: Table,
    pub start: Option<Start>,
}

#[derive(Default)]
struct Indexes {
    /// Each with the charge for its place in these indexes, and for the names that they copy.
    entries: BTreeMap<u64, (Entry, Charge)>,
    schedule: Schedule,
    /// By owner, then id. A list is replaced rather than changed while an event goes through it.
    handlers: FxHashMap<Vec<u8>, Rc<Vec<Entry>>>,
    waiting: FxHashMap<Vec<u8>, BTreeSet<u64>>,
    attached: BTreeSet<(u64, u64)>,
    named: FxHashMap<(usize, Vec<u8>), u64>,
    /// What is dropped when a task's present wait ends, however it ends.
    held: FxHashMap<u64, Box<dyn Any>>,
}

impl Indexes {
    fn add_wait(&mut self, id: u64, due: Option<u64>, event: &Value) {
        due.into_iter().for_each(|due| self.schedule.add(due, id));
        if let Some(event) = event.as_str() {
            self.waiting.entry(event.bytes().to_vec()).or_default().insert(id);
        }
    }
}

/// All timers, tasks and handlers of a realm.
pub struct Pending {
    pub keys: Keys,
    metatable: Table,
    indexes: RefCell<Indexes>,
    pub next_declared: Cell<u64>,
    pub next_id: Cell<u64>,
    /// The tasks that the host has resumed, innermost last.
    pub running: RefCell<Vec<Entry>>,
}

impl Pending {
    pub(super) fn new(vm: &Vm) -> Self {
        Self {
            keys: Keys::new(vm),
            metatable: vm.table(),
            indexes: RefCell::default(),
            next_declared: Cell::new(1),
            next_id: Cell::new(FIRST_PLAY_ID),
            running: RefCell::default(),
        }
    }

    pub fn metatable(&self) -> &Table {
        &self.metatable
    }

    /// A record's id; `None` for any other table.
    pub fn id_of(&self, table: &Table) -> Option<u64> {
        table.has_metatable(&self.metatable).then(|| self.number(table, &self.keys.id))?
    }

    pub fn number(&self, record: &Table, key: &Value) -> Option<u64> {
        record.get(key).as_number().map(|number| number as u64)
    }

    fn bytes(&self, record: &Table, key: &Value) -> Option<Vec<u8>> {
        record.get(key).as_str().map(|text| text.bytes().to_vec())
    }

    pub fn is(&self, record: &Table, key: &Value, word: &str) -> bool {
        record.get(key).as_str().is_some_and(|text| text.bytes() == word.as_bytes())
    }

    pub fn is_over(&self, record: &Table) -> bool {
        record.get(&self.keys.owner).is_nil()
    }

    pub fn get(&self, id: u64) -> Option<Entry> {
        self.indexes.borrow().entries.get(&id).map(|(entry, _)| entry.clone())
    }

    /// Every entry, by id.
    pub fn all(&self) -> Vec<Entry> {
        self.select(|_| true)
    }

    /// The entries that pass a test, by id.
    pub fn select(&self, test: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        self.indexes.borrow().entries.values().map(|(entry, _)| entry).filter(|entry| test(entry)).cloned().collect()
    }

    /// What top-level code has declared, by id.
    pub fn declared(&self) -> Vec<Entry> {
        self.indexes.borrow().entries.range(..FIRST_PLAY_ID).map(|(_, (entry, _))| entry.clone()).collect()
    }

    /// Forgets every entry, and returns them.
    pub fn take_all(&self) -> Vec<Entry> {
        self.indexes.take().entries.into_values().map(|(entry, _)| entry).collect()
    }

    pub fn handlers(&self, event: &[u8]) -> Option<Rc<Vec<Entry>>> {
        self.indexes.borrow().handlers.get(event).cloned()
    }

    /// The tasks that wait for an event, oldest first.
    pub fn waiting(&self, event: &[u8]) -> Vec<u64> {
        self.indexes.borrow().waiting.get(event).into_iter().flatten().copied().collect()
    }

    /// Whether anything would hear an event.
    pub fn is_heard(&self, event: &str) -> bool {
        let indexes = self.indexes.borrow();
        indexes.handlers.contains_key(event.as_bytes()) || indexes.waiting.contains_key(event.as_bytes())
    }

    /// The timers and tasks that end with an entity.
    pub fn attached_to(&self, EntityId(entity): EntityId) -> Vec<Entry> {
        let indexes = self.indexes.borrow();
        indexes.attached.range((entity, 0)..=(entity, u64::MAX)).map(|(_, id)| indexes.entries[id].0.clone()).collect()
    }

    pub fn named(&self, owner: usize, name: &[u8]) -> Option<Entry> {
        self.get(*self.indexes.borrow().named.get(&(owner, name.to_vec()))?)
    }

    /// Takes the first entry that is due off the schedule, by due tick and then by age, and returns that tick and its id.
    pub(super) fn pop_due(&self, tick: u64) -> Option<(u64, u64)> {
        self.indexes.borrow_mut().schedule.pop_due(tick)
    }

    fn charge(&self, Entry { owner, record, .. }: &Entry) -> Charge {
        let length = |key| record.get(key).as_str().map_or(0, |text| text.bytes().len());
        record.vm().guard().ledger.charge(*owner, 200 + length(&self.keys.event) + length(&self.keys.name))
    }

    /// Indexes a record by what its fields say.
    pub fn add(&self, entry: Entry) {
        let (keys, Entry { id, owner, record, .. }) = (&self.keys, entry.clone());
        let mut indexes = self.indexes.borrow_mut();
        if indexes.entries.contains_key(&id) {
            return;
        }
        indexes.entries.insert(id, (entry.clone(), self.charge(&entry)));
        if let Value::Thread(thread) = record.get(&keys.thread) {
            thread.set_task_owner(owner);
        }
        indexes.attached.extend(self.number(&record, &keys.entity).map(|entity| (entity, id)));
        indexes.named.extend(self.bytes(&record, &keys.name).map(|name| ((owner, name), id)));
        if self.is(&record, &keys.kind, "handler") {
            let list =
                Rc::make_mut(indexes.handlers.entry(self.bytes(&record, &keys.event).unwrap_or_default()).or_default());
            list.insert(list.partition_point(|other| (other.owner, other.id) < (owner, id)), entry);
        } else {
            indexes.add_wait(id, self.number(&record, &keys.due), &record.get(&keys.event));
        }
    }

    /// Takes a record's wait out of the indexes, and ends its job.
    fn end_wait(&self, indexes: &mut Indexes, id: u64, record: &Table) {
        self.number(record, &self.keys.due).into_iter().for_each(|due| indexes.schedule.remove(due, id));
        if let Some(old) = self.bytes(record, &self.keys.event)
            && indexes.waiting.get_mut(&old).is_some_and(|ids| ids.remove(&id) && ids.is_empty())
        {
            indexes.waiting.remove(&old);
        }
        if !record.get(&self.keys.job).is_nil() {
            indexes.held.remove(&id);
            [&self.keys.job, &self.keys.input].into_iter().for_each(|key| record.set(key, Value::Nil));
        }
    }

    /// Sets when a timer or task runs next, and the event that wakes it sooner.
    pub fn set_wait(&self, entry @ Entry { id, record, .. }: &Entry, due: Option<u64>, event: Value) {
        let indexes = &mut *self.indexes.borrow_mut();
        if !indexes.entries.contains_key(id) {
            return;
        }
        self.end_wait(indexes, *id, record);
        indexes.add_wait(*id, due, &event);
        record.set(&self.keys.due, due.map(|due| due as f64));
        record.set_borrowed(&self.keys.event, &event);
        if !event.is_nil() {
            indexes.entries.entry(*id).and_modify(|(_, charge)| *charge = self.charge(entry));
        }
    }

    /// Keeps what `make` returns for as long as a task waits for its present job. Whatever was kept is dropped first.
    pub fn hold_for_wait<T: Any>(&self, task: &Entry, make: impl FnOnce() -> T) {
        self.indexes.borrow_mut().held.remove(&task.id);
        let held = Box::new(make());
        self.indexes.borrow_mut().held.insert(task.id, held);
    }

    /// Ends a record for good. One that runs goes on until it next waits.
    pub fn cancel(&self, record: &Table) {
        let (keys, indexes) = (&self.keys, &mut *self.indexes.borrow_mut());
        if let Some(Occupied(place)) = self.id_of(record).map(|id| indexes.entries.entry(id))
            && place.get().0.record == *record
        {
            let (Entry { id, owner, .. }, _) = &place.remove();
            let event = self.bytes(record, &keys.event).unwrap_or_default();
            self.end_wait(indexes, *id, record);
            self.number(record, &keys.entity).map(|entity| indexes.attached.remove(&(entity, *id)));
            self.bytes(record, &keys.name).map(|name| indexes.named.remove(&(*owner, name)));
            if let Some(list) = indexes.handlers.get_mut(&event)
                && let Ok(index) = list.binary_search_by_key(&(*owner, *id), |other| (other.owner, other.id))
            {
                Rc::make_mut(list).remove(index);
                if list.is_empty() {
                    indexes.handlers.remove(&event);
                }
            }
        }
        let Keys { owner, callback, arguments, thread, due, event, job, input, .. } = keys;
        for key in [owner, callback, arguments, thread, due, event, job, input] {
            record.set(key, Value::Nil);
        }
    }

    /// The arguments that a record's callback gets.
    pub fn arguments(&self, record: &Table) -> Vec<Value> {
        let Value::Table(list) = record.get(&self.keys.arguments) else { return Vec::new() };
        let count = list.at(0).as_number().map_or(0, |count| (count as usize).min(1 << 20));
        (1..=count).map(|index| list.at(index)).collect()
    }
}
