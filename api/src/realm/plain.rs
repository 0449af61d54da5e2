//! Copies of plain data, for crossing between the realms.

use tidelock_sim::{EntityId, Plain};

use super::{Realm, hidden};
use crate::declare::{Result, describe};
use crate::vm::{Table, Value};

const MOST_DEPTH: usize = 32;

/// Roughly in bytes. It also bounds a table that holds another many times over.
const MOST_SIZE: usize = 4 << 20;

/// The fields that the host keeps for every entity, and that none of a script's own may hide.
pub const ENTITY_FIELDS: [&str; 13] = [
    "id",
    "class",
    "alive",
    "dormant",
    "online",
    "state",
    "parent",
    "forward",
    "name",
    "position",
    "velocity",
    "rotation",
    "angular_velocity",
];

/// The id of an entity's table.
#[inline]
pub fn entity_id(table: &Table) -> Option<EntityId> {
    table.get(&hidden::ENTITY).as_number().map(|id| EntityId(id as u64))
}

/// One step of a key path, such as `.name` or `[3]`.
pub fn path_step(key: &Value) -> String {
    let is_name = |text: &String| text.len() < 60 && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    key.to_text().filter(is_name).map_or_else(|| format!("[{}]", describe(key)), |name| format!(".{name}"))
}

/// A value that is not plain, and the keys that lead to it.
pub struct LeftOut {
    pub path: String,
    pub value: Value,
}

struct Copier<'a> {
    realm: &'a Realm,
    /// Whether what is not plain is left out, rather than refused.
    lenient: bool,
    size: usize,
    /// The keys that lead to the value in hand.
    path: Vec<Value>,
    first_left_out: Option<LeftOut>,
}

impl Copier<'_> {
    fn refuse<T>(&self, why: &str) -> Result<T> {
        let path: String = self.path.iter().map(path_step).collect();
        Err(if path.is_empty() { why.into() } else { format!("at `{path}`: {why}") })
    }

    fn copy(&mut self, value: &Value) -> Result<Plain> {
        self.size += 16 + value.as_str().map_or(0, |text| text.bytes().len());
        if self.size > MOST_SIZE || self.path.len() > MOST_DEPTH {
            return self.refuse("the data is larger than 4 MiB, is nested more than 32 deep, or holds itself");
        }
        Ok(match value {
            Value::Nil => Plain::Nil,
            Value::Bool(value) => Plain::Bool(*value),
            Value::Number(number) => Plain::Number(*number),
            Value::Vector(vector) => Plain::Vector(*vector),
            Value::String(text) => Plain::String(text.bytes().to_vec()),
            Value::Table(table) => match entity_id(table) {
                Some(id) => Plain::Entity(id),
                None => Plain::Table(self.entries(table)?),
            },
            _ if self.lenient => {
                let left_out = || LeftOut { path: self.path.iter().map(path_step).collect(), value: value.clone() };
                self.first_left_out.get_or_insert_with(left_out);
                Plain::Nil
            }
            other => return self.refuse(&format!("{} is not plain data", describe(other))),
        })
    }

    fn entries(&mut self, table: &Table) -> Result<Vec<(Plain, Plain)>> {
        let mut entries = Vec::new();
        for key in self.realm.sorted_keys(table).0 {
            self.path.push(key.clone());
            let entry = (self.copy(&key)?, self.copy(&table.get(&key))?);
            self.path.pop();
            if entry.0 != Plain::Nil && entry.1 != Plain::Nil {
                entries.push(entry);
            }
        }
        Ok(entries)
    }
}

impl Realm {
    /// Copies the arguments of a message.
    pub fn message_arguments(&self, values: &[Value]) -> Result<Vec<Plain>> {
        let mut copier = Copier { realm: self, lenient: false, size: 0, path: Vec::new(), first_left_out: None };
        let help = "help: send tables, strings, numbers, booleans, vectors and entities";
        let copy = |value| copier.copy(value).map_err(|why| format!("cannot send this: {why}\n{help}"));
        let copies = values.iter().map(copy).collect::<Result<_>>()?;
        self.charges.borrow_mut().push(self.charge(2 * copier.size));
        Ok(copies)
    }

    /// Copies what is plain of a value, and adds its size to `copied`.
    pub fn plain_part(&self, value: &Value, copied: &mut usize) -> Result<Plain> {
        self.split_plain(value, copied).map(|(copy, _)| copy)
    }

    /// [`Realm::plain_part`], and the first value that it left out.
    pub fn split_plain(&self, value: &Value, copied: &mut usize) -> Result<(Plain, Option<LeftOut>)> {
        let mut copier = Copier { realm: self, lenient: true, size: 0, path: Vec::new(), first_left_out: None };
        let copy = copier.copy(value);
        *copied += copier.size;
        Ok((copy?, copier.first_left_out))
    }

    /// Makes a Lua value of a copy. What lies too deep is left out.
    pub fn value_of(&self, plain: &Plain, frozen: bool, entity: &dyn Fn(EntityId) -> Value) -> Value {
        self.value_at(plain, frozen, entity, 0)
    }

    fn value_at(&self, plain: &Plain, frozen: bool, entity: &dyn Fn(EntityId) -> Value, depth: usize) -> Value {
        match plain {
            Plain::Bool(value) => Value::Bool(*value),
            Plain::Number(number) => Value::Number(*number),
            Plain::Vector(vector) => Value::Vector(*vector),
            Plain::String(bytes) => self.vm.string(bytes),
            Plain::Entity(id) => entity(*id),
            Plain::Table(entries) if depth <= MOST_DEPTH => {
                let (table, inner) = (self.vm.table(), |plain| self.value_at(plain, frozen, entity, depth + 1));
                entries.iter().for_each(|(key, value)| table.set(&inner(key), inner(value)));
                table.set_frozen(frozen);
                table.into()
            }
            Plain::Nil | Plain::Table(_) => Value::Nil,
        }
    }
}
