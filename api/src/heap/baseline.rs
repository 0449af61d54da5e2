//! What loading made, and what play has changed in it.

use rustc_hash::FxHashMap;
use tidelock_store::{Source, ThreadStatus};

use super::items::Item;
use crate::vm::{Table, Value};

/// A [`tidelock_store::Step`], with Lua's own values.
#[derive(Clone)]
pub enum Step {
    Mod(String),
    Key(Value),
    KeyAt(u32),
    Item(Item),
    Upvalue(Vec<u8>),
    Metatable,
    Content,
}

/// What play has changed in one object; see [`tidelock_store::Anchor`].
#[derive(Clone, Default)]
pub struct Changes {
    pub keys: Vec<Value>,
    pub contents: bool,
    pub metatable: bool,
}

/// An object as loading left it.
enum Original {
    /// With the entries, metatable and frozenness that it had.
    Table(Table, Option<Table>, bool),
    Variable(Value),
    Buffer(Vec<u8>),
    Thread(Option<ThreadStatus>),
    Function,
}

pub struct Entry {
    pub object: Value,
    pub path: u32,
    original: Original,
    /// For a ghost, what had been changed before it became one.
    earlier: Changes,
}

/// A function or coroutine of a missing mod, as the save had it. It is written back unchanged.
pub enum Sleeper {
    Function { source: Source, index: u32, name: Vec<u8>, upvalues: Vec<(Vec<u8>, Value)> },
    Thread { frames: Vec<SleepingFrame>, open: Vec<(u32, u32, Value)> },
}

pub struct SleepingFrame {
    pub function: Value,
    pub varargs: Vec<Value>,
    pub slots: Vec<Value>,
    pub locals: Vec<Value>,
    pub pc: u32,
    pub line: u32,
}

/// Each object that loading made. A ghost is one that a missing mod made in an earlier run; it keeps its path, so that
/// it is found again when the mod returns.
#[derive(Default)]
pub struct Baseline {
    /// Each after its parent.
    pub paths: Vec<(Option<u32>, Step)>,
    pub entries: Vec<Entry>,
    by_address: FxHashMap<usize, usize>,
    pub ghosts: Vec<Value>,
    /// By the address of the stand-in, which is held here too.
    pub sleepers: FxHashMap<usize, (Value, Sleeper)>,
    /// How many files of each mod have been walked.
    pub(super) walked: Vec<usize>,
    /// How many entries there were before any file was first required during play.
    pub(super) early: Option<usize>,
}

impl Baseline {
    pub fn entry(&self, address: usize) -> Option<&Entry> {
        self.by_address.get(&address).map(|index| &self.entries[*index])
    }

    /// Whether a file first required during play made an object, or anything has changed it since it was noted.
    pub fn is_late_or_changed(&self, address: usize) -> bool {
        self.by_address.get(&address).is_some_and(|index| {
            self.early.is_some_and(|early| *index >= early) || {
                let Changes { keys, contents, metatable } = self.entries[*index].changes();
                contents || metatable || !keys.is_empty()
            }
        })
    }

    pub fn add_path(&mut self, parent: Option<u32>, step: Step) -> u32 {
        self.paths.push((parent, step));
        self.paths.len() as u32 - 1
    }

    /// Notes an object as it is now.
    pub fn add(&mut self, object: Value, path: u32, earlier: Changes) {
        let original = match &object {
            Value::Table(table) => {
                let copy = table.vm().table_with_room(table.list_size(), table.hashed_entries().count());
                table.entries().for_each(|(key, value)| copy.set(&key, value));
                Original::Table(copy, table.metatable(), table.is_frozen())
            }
            Value::Variable(variable) => Original::Variable(variable.get()),
            Value::Buffer(buffer) => Original::Buffer(buffer.to_vec()),
            Value::Thread(thread) => Original::Thread(thread.status()),
            _ => Original::Function,
        };
        self.by_address.extend(object.address().map(|address| (address, self.entries.len())));
        self.entries.push(Entry { object, path, original, earlier });
    }
}

/// Whether a key is a place in a list of this length.
pub(super) fn is_index(key: &Value, length: usize) -> bool {
    key.as_number().is_some_and(|key| key.fract() == 0.0 && (1.0..=length as f64).contains(&key))
}

impl Entry {
    pub fn changes(&self) -> Changes {
        let mut changes = self.earlier.clone();
        changes.contents |= match (&self.object, &self.original) {
            (Value::Table(now), Original::Table(then, metatable, frozen)) => {
                changes.metatable |= now.metatable() != *metatable || now.is_frozen() != *frozen;
                let set = now.entries().filter(|(key, value)| !then.get(key).is(value)).map(|(key, _)| key);
                let keys: Vec<_> = set.chain(then.keys().filter(|key| now.get(key).is_nil())).collect();
                // A list that play changed goes whole, with any tail of it that has left the array part.
                let length = if keys.is_empty() { 0 } else { now.list_size().max(then.sequence().count()) };
                let in_list = |key: &Value| is_index(key, length);
                let list_changed = keys.iter().any(in_list);
                let tail = now.hashed_entries().map(|(key, _)| key).filter(|key| list_changed && in_list(key));
                let earlier =
                    std::mem::take(&mut changes.keys).into_iter().filter(|key| then.get(key).is(&now.get(key)));
                changes.keys = keys.iter().filter(|key| !in_list(key)).cloned().chain(tail).chain(earlier).collect();
                list_changed
            }
            (Value::Variable(now), Original::Variable(then)) => !now.get().is(then),
            (Value::Buffer(now), Original::Buffer(then)) => now.to_vec() != *then,
            (Value::Thread(now), Original::Thread(then)) => {
                now.status() != *then || *then == Some(ThreadStatus::Suspended)
            }
            _ => false,
        };
        changes
    }
}
