//! Default fields: merging, copying and comparing them. Only merging recurses, and only so far.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::vm::{Table, Value};

const MOST_MERGE_DEPTH: usize = 8;

/// A table that each entity gets its own copy of. Frozen and protected ones, entities among them, are shared.
fn own(value: &Value) -> Option<&Table> {
    let is_protected =
        |table: &Table| table.metatable().is_some_and(|metatable| !metatable.field("__metatable").is_nil());
    value.as_table().filter(|table| !table.is_frozen() && !is_protected(table))
}

/// A copy of `base` with the keys of `over`.
pub fn overlay(base: Option<&Table>, over: &Table) -> Table {
    let merged = over.vm().table();
    base.into_iter().chain([over]).flat_map(Table::entries).for_each(|(key, value)| merged.set(&key, value));
    merged
}

/// Copies a value and the tables in it, keeping their metatables, keys, and what they share.
pub fn copy(value: &Value) -> Value {
    if own(value).is_none() {
        return value.clone();
    }
    let (mut copies, mut waiting) = (FxHashMap::<usize, Table>::default(), Vec::new());
    let mut copy_of = |value: &Value, waiting: &mut Vec<(Table, Table)>| {
        let Some(table) = own(value) else { return value.clone() };
        let copy = copies.entry(table.address()).or_insert_with(|| {
            let copy = table.vm().table_with_room(table.list_size(), table.hashed_entries().count());
            copy.set_metatable(table.metatable().as_ref());
            waiting.push((table.clone(), copy.clone()));
            copy
        });
        copy.clone().into()
    };
    let root = copy_of(value, &mut waiting);
    while let Some((table, copy)) = waiting.pop() {
        table.entries().for_each(|(key, value)| copy.set(&key, copy_of(&value, &mut waiting)));
    }
    root
}

/// Puts copies of what `from` holds in `into`. Tables are merged by key, but a list replaces what was there.
pub fn merge(into: &Table, from: &Table) {
    merge_at(into, from, 0, &mut FxHashMap::default());
}

/// Tables may hold each other many times over, so each pair is merged once. `merged` keeps them at their addresses.
fn merge_at(into: &Table, from: &Table, depth: usize, merged: &mut FxHashMap<[usize; 2], [Table; 2]>) {
    if merged.insert([into, from].map(Table::address), [into, from].map(Table::clone)).is_some() {
        return;
    }
    let is_map = |table: &&Table| table.at(1).is_nil() && table.keys().next().is_some();
    for (key, value) in from.entries() {
        // A read-only table, such as a section of the data, is shared until something is merged into it.
        let shared = into.get(&key).into_table().filter(|table| table.is_frozen() && table.metatable().is_none());
        if let Some(shared) = shared.filter(|_| own(&value).filter(is_map).is_some()) {
            into.set(&key, overlay(None, &shared));
        }
        match (own(&into.get(&key)).filter(is_map), own(&value).filter(is_map)) {
            (Some(into), Some(from)) if depth < MOST_MERGE_DEPTH => merge_at(into, from, depth + 1, merged),
            _ => into.set(&key, copy(&value)),
        }
    }
}

/// A writable copy of a section of the data, which is a tree of bounded depth.
pub fn thaw(section: &Table) -> Table {
    let copy = section.vm().table_with_room(section.list_size(), section.hashed_entries().count());
    for (key, value) in section.entries() {
        copy.set(&key, value.as_table().map(thaw).map_or(value, Value::from));
    }
    copy
}

/// Whether one could be a copy of the other.
pub fn alike(a: &Value, b: &Value) -> bool {
    if a.is(b) {
        return true;
    }
    let (mut seen, mut waiting) = (FxHashSet::default(), vec![(a.clone(), b.clone())]);
    while let Some((a, b)) = waiting.pop() {
        match (own(&a), own(&b)) {
            _ if a.is(&b) => {}
            (Some(a), Some(b)) if !seen.insert((a.address(), b.address())) => {}
            (Some(a), Some(b)) if a.metatable() == b.metatable() && a.keys().count() == b.keys().count() => {
                waiting.extend(a.entries().map(|(key, value)| (value, b.get(&key))));
            }
            _ => return false,
        }
    }
    true
}
