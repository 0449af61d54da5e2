//! Checks before those of Luau's functions that could run for long without an interrupt, or reach what is not the
//! script's own.

use std::rc::Rc;

use super::plain::{ENTITY_FIELDS, entity_id};
use super::{Realm, hidden};
use crate::declare::{Result, bind};
use crate::vm::{Call, Str, Table, Value};

/// The most byte comparisons, or elements moved, that one call of a library function may need.
const MOST_WORK: f64 = 134_217_728.0;

/// The most elements, with a string counting once more for each 32 bytes, that are sorted with no interrupt.
const MOST_QUICK_SORT: usize = 1 << 17;

/// Makes a comparator in Lua, which has interrupts, out of none or a host function.
const COMPARATOR: &str =
    "return function(less) return less and function(a, b) return less(a, b) end or function(a, b) return a < b end end";

/// Puts a check before a library function. The check returns whether it has answered the call itself.
fn guard(realm: &Rc<Realm>, library: &str, name: &str, check: fn(&Realm, &mut Call) -> Result<bool>) {
    let table = if library.is_empty() { realm.libraries.clone() } else { realm.libraries.child(library) };
    let original = table.field(name).into_function().expect("Luau has this function");
    let guarded = bind(realm, name, move |realm, call| {
        if !check(realm, call)? {
            call.delegate(&original);
        }
        Ok(())
    });
    table.set_field(name, guarded);
}

/// The text and the needle of a search that could take long.
fn long_search(call: &Call) -> Option<(Str, Str)> {
    let (Value::String(text), Value::String(needle)) = (call.argument(0), call.argument(1)) else { return None };
    (needle.bytes().len() > 16 && text.bytes().len() as f64 * needle.bytes().len() as f64 > MOST_WORK)
        .then_some((text, needle))
}

/// Refuses to empty an entity or a player.
fn refuse_host_table(_: &Realm, call: &mut Call) -> Result<bool> {
    let is_marked = |table: &Table| !table.get(&hidden::ENTITY).is_nil() || !table.get(&hidden::PLAYER).is_nil();
    if call.argument(0).as_table().is_some_and(is_marked) {
        Err("attempt to modify a readonly table".into())
    } else {
        Ok(false)
    }
}

/// Lets `%s`, and the `%*` of an interpolated string, show any value as `tostring` does.
fn format_any_value(realm: &Realm, call: &mut Call) -> Result<bool> {
    let is_text = |value: &Value| matches!(value, Value::String(_) | Value::Number(_));
    if (1..call.len()).all(|position| is_text(&call.argument(position))) {
        return Ok(false);
    }
    let Value::String(format) = call.argument(0) else { return Ok(false) };
    let (mut arguments, mut bytes) =
        (Vec::from_iter((0..call.len()).map(|at| call.argument(at))), format.bytes().iter());
    let conversions = std::iter::from_fn(|| {
        bytes.find(|byte| **byte == b'%')?;
        bytes.find(|byte| !b"-+ #.0123456789".contains(byte))
    });
    for (conversion, value) in conversions.filter(|byte| **byte != b'%').zip(&mut arguments[1..]) {
        if b"s*".contains(conversion) {
            *value = realm.text_of(value)?.into();
        } else if !is_text(value) {
            // Luau's own message names the line.
            return Ok(false);
        }
    }
    call.give(realm.vm.call_through(&realm.host_function("string.format"), &arguments).into_iter().next());
    Ok(true)
}

/// Sorts through a Lua comparator if Luau's own sort could run for long with no interrupt. The order is the same.
fn sort_with_interrupts(realm: &Realm, call: &mut Call) -> Result<bool> {
    let (Value::Table(list), less) = (call.argument(0), call.argument(1)) else { return Ok(false) };
    let weight = |(_, value): (Value, Value)| match value {
        Value::String(text) => 1 + text.bytes().len() / 32,
        Value::Table(table) if table.metatable().is_some() => MOST_QUICK_SORT,
        _ => 1,
    };
    let may_be_long = match &less {
        Value::Nil => list.entries().map(weight).try_fold(MOST_QUICK_SORT, usize::checked_sub).is_none(),
        Value::Function(less) => less.proto().is_none(),
        _ => false,
    };
    if may_be_long {
        let comparator = realm.vm.call_through(&realm.host_function("comparator"), &[less]).into_iter().next();
        realm.vm.call_through(&realm.host_function("table.sort"), &[list.into(), comparator.into()]);
    }
    Ok(may_be_long)
}

/// A handle, or `coroutine.running`, can show one mod the coroutine of another's task.
fn refuse_foreign_task(realm: &Realm, call: &mut Call) -> Result<bool> {
    let Value::Thread(thread) = call.argument(0) else { return Ok(false) };
    match thread.task_owner().filter(|owner| *owner != realm.calling_mod()) {
        Some(owner) => Err(format!("this coroutine is a task of mod `{}`", realm.mods[owner].id)),
        None => Ok(false),
    }
}

pub(super) fn install(realm: &Rc<Realm>) {
    let comparator = realm.host_chunk("table.sort", COMPARATOR);
    realm.hosts.borrow_mut().add("<comparator>", comparator.into_iter().next().into());
    guard(realm, "table", "sort", sort_with_interrupts);
    // Every guarded function has an interrupt, which this one needs when it is the `__eq` of what it searches.
    guard(realm, "table", "find", |_, _| Ok(false));
    ["close", "resume"].into_iter().for_each(|name| guard(realm, "coroutine", name, refuse_foreign_task));
    guard(realm, "string", "find", |_, call| {
        let is_plain = |(_, needle): &(Str, Str)| {
            call.argument(3).is_true() || !needle.bytes().iter().any(|byte| b"^$*+?.([%-".contains(byte))
        };
        let Some((text, needle)) = long_search(call).filter(is_plain) else { return Ok(false) };
        let (text, first) = (text.bytes(), call.argument(2).as_number().unwrap_or(1.0));
        let start = ((if first < 0.0 { text.len() as f64 + first } else { first - 1.0 }) as usize).min(text.len());
        match memchr::memmem::find(&text[start..], needle.bytes()) {
            Some(at) => {
                [start + at + 1, start + at + needle.bytes().len()].into_iter().for_each(|at| call.give(at as f64))
            }
            None => call.give(Value::Nil),
        }
        Ok(true)
    });
    guard(realm, "string", "split", |_, call| {
        long_search(call).map_or(Ok(false), |_| {
            Err("the separator is too long for a text of this size\nhelp: use string.find".into())
        })
    });
    guard(realm, "table", "move", |_, call| {
        let [first, last] = [1, 2].map(|position| call.argument(position).as_number().unwrap_or(f64::NAN));
        if last - first < MOST_WORK / 8.0 {
            Ok(false)
        } else {
            Err("`table.move` needs numbers that are less than 16,777,216 apart".into())
        }
    });
    guard(realm, "table", "clear", refuse_host_table);
    guard(realm, "", "rawset", |_, call| {
        let key = call.argument(0).as_table().and_then(entity_id).and_then(|_| call.argument(1).to_text());
        match key.filter(|key| ENTITY_FIELDS.contains(&key.as_str())) {
            Some(key) => Err(format!("`{key}` is a field of every entity, so `rawset` cannot set it")),
            None => Ok(false),
        }
    });
    guard(realm, "string", "format", format_any_value);
}
