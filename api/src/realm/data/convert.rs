//! Between the values of data files and Lua's.

use std::cell::Cell;
use std::sync::Arc;

use tidelock_vfs::data::{self, Key, Keys, Place};
use tidelock_vfs::{Problem, limits};

use crate::declare::{Result, describe};
use crate::realm::plain::path_step;
use crate::vm::{Table, Value, Vm};

/// Roughly the bytes that all scripts together may add. They lie outside Lua's memory, and so outside its limit.
const MOST_SIZE: usize = 64 << 20;

/// What a section takes beside its keys.
const SECTION_SIZE: usize = 512;

/// What the values that a [`Converter`] is shown are to it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Samples {
    /// They decide each key's type, and stand in for keys that are missing or do not fit.
    Defaults,
    /// They decide only what a file leaves open.
    Hints,
}

/// Makes Lua values of data.
pub struct Converter<'a> {
    vm: &'a Vm,
    samples: Samples,
    is_frozen: bool,
    /// The keys that did not fit their defaults.
    pub misfits: Vec<Problem>,
}

fn is_map(table: &Table) -> bool {
    table.at(1).is_nil() && table.keys().next().is_some()
}

fn kind_of(sample: &Value) -> String {
    match sample {
        Value::Bool(_) => "true or false".into(),
        Value::Vector(_) => "three numbers".into(),
        Value::String(_) => "text".into(),
        Value::Table(list) if !is_map(list) => format!("a list of {}s", list.at(1).type_name()),
        other => format!("a {}", other.type_name()),
    }
}

impl<'a> Converter<'a> {
    /// For tables that scripts only read.
    pub fn read_only(vm: &'a Vm) -> Self {
        Self { vm, samples: Samples::Hints, is_frozen: true, misfits: Vec::new() }
    }

    /// For `data.get` with defaults.
    pub(super) fn with_defaults(vm: &'a Vm) -> Self {
        Self { samples: Samples::Defaults, ..Self::read_only(vm) }
    }

    /// For an entity's fields.
    pub fn writable(vm: &'a Vm) -> Self {
        Self { is_frozen: false, ..Self::read_only(vm) }
    }

    /// A table of keys, each typed like the same key of `samples`.
    pub fn table(&mut self, keys: &Keys, samples: Option<&Table>) -> Table {
        let table = self.vm.table_with_room(0, keys.len());
        for (name, key) in keys {
            let sample = samples.map_or(Value::Nil, |samples| samples.field(name));
            let value = self.value(&key.value, &sample).unwrap_or_else(|| {
                let message = format!("`{name}` must be {}, but is {}", kind_of(&sample), key.value.describe());
                self.misfits.push(key.place.blame(Problem::error(message).help("its default is used instead")));
                sample
            });
            table.set_field(name, value);
        }
        let defaults = samples.filter(|_| self.samples == Samples::Defaults).into_iter().flat_map(Table::entries);
        defaults
            .filter(|(key, _)| !matches!(key, Value::Hidden(_)) && table.get(key).is_nil())
            .for_each(|(key, value)| table.set(&key, value));
        table.set_frozen(self.is_frozen);
        table
    }

    /// `None` if it does not fit a default.
    fn value(&mut self, value: &data::Value, sample: &Value) -> Option<Value> {
        let is_open = self.samples == Samples::Defaults || matches!(value, data::Value::Written(_));
        let typed = match (sample, value) {
            (Value::Vector(_), _) => value.numbers().map(|parts| Value::Vector(parts.into())),
            (Value::Table(samples), data::Value::Table(keys)) if samples.at(1).is_nil() => {
                Some(self.table(keys, Some(samples)).into())
            }
            (Value::Table(samples), _) if is_open || matches!(value, data::Value::List(_) | data::Value::Table(_)) => {
                if is_map(samples) {
                    None
                } else {
                    self.list(&value.items(), &samples.at(1))
                }
            }
            (Value::Number(_), _) if is_open => value.number().map(Value::Number),
            (Value::Bool(_), _) if is_open => value.boolean().map(Value::Bool),
            (Value::String(_), _) if is_open => value.text().map(|text| self.vm.string(text)),
            _ => return self.as_it_looks(value),
        };
        if typed.is_none() && self.samples == Samples::Hints { self.as_it_looks(value) } else { typed }
    }

    fn as_it_looks(&mut self, value: &data::Value) -> Option<Value> {
        match value {
            data::Value::Written(text) => self.as_it_looks(&data::Value::infer(text)),
            data::Value::Bool(value) => Some(Value::Bool(*value)),
            data::Value::Number(number) => Some(Value::Number(*number)),
            data::Value::Text(text) => Some(self.vm.string(text)),
            data::Value::Vector(parts) => Some(Value::Vector((*parts).into())),
            data::Value::List(items) => self.list(items, &Value::Nil),
            data::Value::Table(keys) => Some(self.table(keys, None).into()),
        }
    }

    fn list(&mut self, items: &[data::Value], sample: &Value) -> Option<Value> {
        // Only data leads deeper, since a sample may hold itself.
        let is_of_lists = sample.as_table().is_some_and(|sample| !sample.at(1).is_nil());
        if is_of_lists && !items.iter().all(|item| matches!(item, data::Value::List(_))) {
            return None;
        }
        let items = items.iter().map(|item| self.value(item, sample)).collect::<Option<Vec<_>>>()?;
        let list = self.vm.list(items);
        list.set_frozen(self.is_frozen);
        Some(list.into())
    }
}

/// Makes data of a script's table.
struct Copier<'a> {
    place: &'a Place,
    size: usize,
    /// The keys that lead to the value in hand.
    path: Vec<Value>,
}

impl Copier<'_> {
    fn refuse<T>(&self, why: &str) -> Result<T> {
        let path: String = self.path.iter().map(path_step).collect();
        Err(format!("cannot make data of `keys{path}`: {why}"))
    }

    fn below(&mut self, key: Value, value: &Value) -> Result<data::Value> {
        self.size +=
            [&key, value].iter().map(|part| 32 + part.as_str().map_or(0, |it| it.bytes().len())).sum::<usize>();
        self.path.push(key);
        let copy = match value {
            _ if self.size > MOST_SIZE || self.path.len() > limits::NESTING => {
                return self
                    .refuse("it holds itself, is nested more than 32 deep, or takes what scripts add past 64 MiB");
            }
            Value::Bool(value) => data::Value::Bool(*value),
            Value::Number(number) => data::Value::Number(*number),
            Value::Vector(vector) => data::Value::Vector(vector.to_array()),
            Value::String(text) => data::Value::Text(text.text().into_owned()),
            Value::Table(list) if list.sequence().count() == list.keys().count() => {
                let items = list.sequence().zip(1..).map(|(item, index)| self.below(f64::from(index).into(), &item));
                data::Value::List(items.collect::<Result<_>>()?)
            }
            Value::Table(table) => data::Value::Table(self.keys(table)?),
            other => return self.refuse(&format!("{} is not data", describe(other))),
        };
        self.path.pop();
        Ok(copy)
    }

    fn keys(&mut self, table: &Table) -> Result<Keys> {
        if table.keys().any(|key| key.as_str().is_none()) {
            return self.refuse("its keys must all be strings, unless it is a list within a section");
        }
        let key = |(name, value): (String, Value)| {
            let value = self.below(table.vm().string(&name), &value)?;
            Ok((name.into(), Arc::new(Key { value, place: self.place.clone() })))
        };
        table.named_entries().into_iter().map(key).collect()
    }
}

/// A script's table, as the keys of a section. `added` is the size of those before it, and grows.
pub fn keys_of(table: &Table, place: &Place, added: &Cell<usize>) -> Result<Keys> {
    let mut copier = Copier { place, size: added.get() + SECTION_SIZE, path: Vec::new() };
    if copier.size > MOST_SIZE {
        return copier.refuse("scripts have added more than 64 MiB of data");
    }
    copier.keys(table).inspect(|_| added.set(copier.size))
}
