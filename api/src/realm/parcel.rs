//! Plain data as bytes, for the way to a job and back.
//!
//! A value comes first, then the contents of each table in the order in which the tables were met, so nothing recurses.
//! A string, table or buffer that is met again is written as its number. Saves hold parcels, so equal data must give
//! equal bytes, and bytes that are read may be nonsense.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::plain::{entity_id, path_step};
use super::{Realm, hidden};
use crate::declare::{Result, describe};
use crate::vm::{Table, Value, Vm};

const MOST_BYTES: usize = 64 << 20;

const NIL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const NUMBER: u8 = 3;
const VECTOR: u8 = 4;
const STRING: u8 = 5;
const BUFFER: u8 = 6;
/// With the size of its list, and the number of its other entries.
const TABLE: u8 = 7;
const AGAIN: u8 = 8;

const PLAIN: &str = "a job takes and returns tables, strings, numbers, booleans, vectors and buffers";

/// The table that holds a value, by its place among the tables, and the key there.
type Way = Option<(usize, Value)>;

struct Packer<'a> {
    realm: &'a Realm,
    name: &'a str,
    bytes: Vec<u8>,
    /// By address.
    numbers: FxHashMap<usize, usize>,
    tables: Vec<(Table, Way)>,
}

impl Packer<'_> {
    fn refuse(&self, way: &Way, why: &str, help: &str) -> Result {
        let ways = std::iter::successors(way.as_ref(), |(table, _)| self.tables[*table].1.as_ref());
        let keys: Vec<_> = ways.map(|(_, key)| key).collect();
        let path: String = keys.iter().rev().take(20).map(|key| path_step(key)).collect();
        Err(format!("`{}{path}{}` {why}\nhelp: {help}", self.name, if keys.len() > 20 { "..." } else { "" }))
    }

    fn check_room(&self, more: usize) -> Result {
        if self.bytes.len() + more <= MOST_BYTES {
            return Ok(());
        }
        self.refuse(&None, "is larger than 64 MiB", "split the work into several jobs")
    }

    fn head(&mut self, tag: u8, size: usize) {
        self.bytes.push(tag);
        self.bytes.extend((size as u32).to_le_bytes());
    }

    /// Gives an object its number, or else writes the one that it has.
    fn is_new(&mut self, address: usize) -> bool {
        let next = self.numbers.len();
        let number = *self.numbers.entry(address).or_insert(next);
        if number != next {
            self.head(AGAIN, number);
        }
        number == next
    }

    fn blob(&mut self, tag: u8, bytes: &[u8]) -> Result {
        self.check_room(bytes.len())?;
        self.head(tag, bytes.len());
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn table(&mut self, table: &Table, way: Way) -> Result {
        if table.metatable().is_some() {
            if entity_id(table).is_some() {
                return self.refuse(&way, "is an entity", "a job sees no world: pass the entity's `id` or its fields");
            } else if !table.get(&hidden::PLAYER).is_nil() || self.realm.pending.id_of(table).is_some() {
                return self.refuse(&way, "is a player or a handle, which is not plain data", PLAIN);
            }
        }
        self.head(TABLE, table.list_size());
        self.bytes.extend((table.hashed_entries().count() as u32).to_le_bytes());
        self.tables.push((table.clone(), way));
        Ok(())
    }

    fn value(&mut self, value: &Value, way: impl FnOnce() -> Way) -> Result {
        match value {
            Value::Nil => self.bytes.push(NIL),
            Value::Bool(value) => self.bytes.push(if *value { TRUE } else { FALSE }),
            // The bits of a NaN differ between native and interpreted code.
            Value::Number(number) => {
                self.bytes.push(NUMBER);
                self.bytes.extend(if number.is_nan() { f64::NAN } else { *number }.to_le_bytes());
            }
            Value::Vector(vector) => {
                self.bytes.push(VECTOR);
                let parts = vector.to_array().map(|part| if part.is_nan() { f32::NAN } else { part });
                self.bytes.extend(parts.into_iter().flat_map(f32::to_le_bytes));
            }
            Value::String(text) if self.is_new(text.address()) => self.blob(STRING, text.bytes())?,
            Value::Table(table) if self.is_new(table.address()) => self.table(table, way())?,
            Value::Buffer(buffer) if self.is_new(value.address().unwrap_or(0)) => {
                self.check_room(buffer.len())?;
                self.blob(BUFFER, &buffer.to_vec())?;
            }
            Value::String(_) | Value::Table(_) | Value::Buffer(_) => {}
            other => self.refuse(&way(), &format!("is {}, which is not plain data", describe(other)), PLAIN)?,
        }
        self.check_room(0)
    }

    fn contents(&mut self, place: usize, table: &Table) -> Result {
        for index in 1..=table.list_size() {
            self.value(&table.at(index), || Some((place, Value::Number(index as f64))))?;
        }
        let mut entries: Vec<_> = table.hashed_entries().collect();
        let is_plain = |key: &_| matches!(key, Value::String(_) | Value::Number(_) | Value::Bool(_) | Value::Vector(_));
        if !entries.iter().all(|(key, _)| is_plain(key)) {
            let help = "use strings, numbers, booleans or vectors as keys, such as an entity's `id`";
            return self.refuse(&self.tables[place].1, "has an object as a key", help);
        }
        self.realm.sort_entries(&mut entries);
        for (key, value) in entries {
            self.value(&key, || None)?;
            self.value(&value, || Some((place, key)))?;
        }
        Ok(())
    }
}

struct Unpacker<'a> {
    vm: &'a Vm,
    bytes: &'a [u8],
    /// How many more keys and values the bytes could hold, so that no size is trusted.
    room: usize,
    objects: Vec<Value>,
    /// With the size of the list, and the number of other entries.
    tables: Vec<(Table, usize, usize)>,
}

impl Unpacker<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes.split_off(..N)?.try_into().ok()
    }

    fn size(&mut self) -> Option<usize> {
        self.take().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn value(&mut self) -> Option<Value> {
        let [tag] = self.take()?;
        let object = match tag {
            NIL => return Some(Value::Nil),
            FALSE | TRUE => return Some(Value::Bool(tag == TRUE)),
            NUMBER => return Some(Value::Number(f64::from_le_bytes(self.take()?))),
            VECTOR => {
                let parts = [self.take()?, self.take()?, self.take()?];
                return Some(Vec3::from(parts.map(f32::from_le_bytes)).into());
            }
            AGAIN => return self.size().and_then(|number| self.objects.get(number).cloned()),
            STRING => {
                let size = self.size()?;
                self.vm.string(self.bytes.split_off(..size)?)
            }
            BUFFER => {
                let size = self.size()?;
                let (bytes, buffer) = (self.bytes.split_off(..size)?, self.vm.buffer(size)?);
                buffer.fill(bytes);
                Value::Buffer(buffer)
            }
            TABLE => {
                let (list, entries) = (self.size()?, self.size()?);
                self.room = self.room.checked_sub(list + 2 * entries)?;
                let table = self.vm.table_with_room(list, entries);
                self.tables.push((table.clone(), list, entries));
                table.into()
            }
            _ => return None,
        };
        self.objects.push(object.clone());
        Some(object)
    }
}

impl Realm {
    /// Copies plain data, without its metatables. An error calls the value `name`.
    pub fn pack(&self, value: &Value, name: &str) -> Result<Vec<u8>> {
        let (bytes, numbers, tables) = Default::default();
        let (mut packer, mut place) = (Packer { realm: self, name, bytes, numbers, tables }, 0);
        packer.value(value, || None)?;
        while let Some(table) = packer.tables.get(place).map(|(table, _)| table.clone()) {
            packer.contents(place, &table)?;
            place += 1;
        }
        Ok(packer.bytes)
    }

    /// Makes the value that [`Realm::pack`] copied; `None` if the bytes are damaged.
    pub fn unpack(&self, bytes: &[u8]) -> Option<Value> {
        let (objects, tables) = Default::default();
        let mut unpacker = Unpacker { vm: &self.vm, bytes, room: bytes.len().min(MOST_BYTES), objects, tables };
        let (value, mut place) = (unpacker.value()?, 0);
        while let Some((table, list, entries)) = unpacker.tables.get(place).cloned() {
            for index in 1..=list {
                table.set_at(index, unpacker.value()?);
            }
            for _ in 0..entries {
                table.set(&unpacker.value()?, unpacker.value()?);
            }
            place += 1;
        }
        unpacker.bytes.is_empty().then_some(value)
    }
}
