//! How much memory the entities of a class hold.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::realm::plain::entity_id;
use crate::vm::{Table, Value};

/// How many entities stand for their class.
pub const SAMPLE: usize = 1000;
/// No further entity is weighed after this many values.
const MOST_VALUES: usize = 200_000;

/// The mean bytes of some entities' tables, with the tables, strings and buffers that only one of them leads to.
pub fn mean_weight(entities: impl Iterator<Item = Option<Table>>) -> f64 {
    // By address: the only entity that leads there, if there is only one, and the size.
    let mut found = FxHashMap::<usize, (Option<usize>, usize)>::default();
    let (mut count, mut visits) = (0, 0);
    for entity in entities {
        if visits > MOST_VALUES {
            break;
        }
        count += 1;
        let mut waiting: Vec<_> = entity.iter().map(|table| Value::Table(table.clone())).collect();
        while let Some(value) = waiting.pop() {
            let (address, bytes) = match &value {
                Value::String(text) => (text.address(), 25 + text.bytes().len()),
                Value::Buffer(buffer) => (value.address().unwrap_or(0), 8 + buffer.len()),
                Value::Table(table) if Some(table) == entity.as_ref() || entity_id(table).is_none() => {
                    (table.address(), table.bytes())
                }
                _ => continue,
            };
            match found.entry(address) {
                Entry::Vacant(place) => _ = place.insert((Some(count), bytes)),
                Entry::Occupied(mut place) if place.get().0.is_some_and(|only| only != count) => {
                    place.get_mut().0 = None
                }
                Entry::Occupied(_) => continue,
            }
            for (key, held) in value.as_table().into_iter().flat_map(Table::entries) {
                visits += 1;
                waiting.extend([key, held].into_iter().filter(|it| it.address().is_some() || it.as_str().is_some()));
            }
        }
    }
    found.values().filter_map(|(only, bytes)| only.and(Some(*bytes))).sum::<usize>() as f64 / count.max(1) as f64
}
