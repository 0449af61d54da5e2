//! How two values differ, in words.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::declare::Result;
use crate::realm::Realm;
use crate::vm::{Table, Value};

/// How many differences are listed, and how many entries of a table are shown.
const MOST_LISTED: usize = 8;
/// How many tables deep a value is shown.
const DEEPEST: usize = 2;
/// How many bytes of a string or a path are shown.
const LONGEST: usize = 120;

/// A table that is compared by its contents.
fn plain(value: &Value) -> Option<&Table> {
    value.as_table().filter(|table| table.metatable().is_none())
}

/// Numbers first, and then strings.
fn sorted(keys: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_by(|a, b| match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::String(a), Value::String(b)) => a.bytes().cmp(b.bytes()),
        _ => {
            let rank = |key: &Value| (key.as_number().is_none(), key.as_str().is_none());
            rank(a).cmp(&rank(b))
        }
    });
    keys
}

/// A key that may be written without brackets.
fn word(key: &Value) -> Option<String> {
    let is_word = |text: &String| {
        text.len() <= LONGEST
            && text.starts_with(|letter: char| !letter.is_ascii_digit())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    key.to_text().filter(is_word)
}

/// A string in quotes, from about the byte `from`.
fn quote(bytes: &[u8], from: usize) -> String {
    let end = bytes.len().min(from + LONGEST);
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    format!("{}{:?}{}", dots(from > 0), String::from_utf8_lossy(&bytes[from..end]), dots(end < bytes.len()))
}

fn show(realm: &Realm, value: &Value, depth: usize) -> Result<String> {
    let Some(table) = plain(value) else {
        return Ok(match value {
            Value::String(text) => quote(text.bytes(), 0),
            Value::Vector(_) => format!("({})", realm.text_of(value)?.text()),
            _ => realm.text_of(value)?.text().chars().take(LONGEST).collect(),
        });
    };
    let keys = sorted(table.keys());
    let mut parts = Vec::new();
    for (index, key) in keys.iter().enumerate().take(if depth == 0 { 0 } else { MOST_LISTED }) {
        let item = show(realm, &table.get(key), depth - 1)?;
        parts.push(match word(key) {
            Some(name) => format!("{name} = {item}"),
            None if key.as_number() == Some(index as f64 + 1.0) => item,
            None => format!("[{}] = {item}", show(realm, key, 0)?),
        });
    }
    if parts.len() < keys.len() {
        parts.push("...".into());
    }
    Ok(if parts.is_empty() { "{}".into() } else { format!("{{ {} }}", parts.join(", ")) })
}

fn are_alike(realm: &Realm, actual: &Value, expected: &Value, margin: f64) -> bool {
    let equality = |value: &Value| value.as_table()?.metatable()?.field("__eq").into_function();
    match (actual, expected) {
        _ if actual == expected => true,
        (Value::Number(a), Value::Number(b)) => (a - b).abs() <= margin || a.is_nan() && b.is_nan(),
        (Value::Vector(a), Value::Vector(b)) => a.as_dvec3().distance(b.as_dvec3()) <= margin,
        _ => equality(actual).filter(|own| equality(expected).as_ref() == Some(own)).is_some_and(|own| {
            realm.vm.call_through(&own, &[actual.clone(), expected.clone()]).first().is_some_and(Value::is_true)
        }),
    }
}

fn contrast(realm: &Realm, actual: &Value, expected: &Value, margin: Option<f64>) -> Result<String> {
    if let (Value::String(actual), Value::String(expected)) = (actual, expected) {
        let same = actual.bytes().iter().zip(expected.bytes()).take_while(|(a, b)| a == b).count();
        let from = if same < LONGEST * 3 / 4 { 0 } else { same - LONGEST / 4 };
        return Ok(format!("expected {}, got {}", quote(expected.bytes(), from), quote(actual.bytes(), from)));
    }
    let margin = margin.filter(|_| matches!(expected, Value::Number(_) | Value::Vector(_)));
    let margin = margin.map_or(String::new(), |margin| format!(" give or take {margin}"));
    Ok(format!("expected {}{margin}, got {}", show(realm, expected, DEEPEST)?, show(realm, actual, DEEPEST)?))
}

/// Describes how two values differ, if they do. Numbers and vectors may be `margin` apart.
pub(super) fn differences(
    realm: &Realm,
    actual: &Value,
    expected: &Value,
    margin: Option<f64>,
) -> Result<Option<String>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut waiting = VecDeque::from([(String::new(), actual.clone(), expected.clone())]);
    while let Some((path, actual, expected)) = waiting.pop_front().filter(|_| found.len() <= MOST_LISTED) {
        if are_alike(realm, &actual, &expected, margin.unwrap_or(0.0)) {
            continue;
        }
        let Some((actual, expected)) = plain(&actual).zip(plain(&expected)) else {
            let words = contrast(realm, &actual, &expected, margin)?;
            if path.is_empty() {
                return Ok(Some(words));
            }
            found.push(format!("at {}: {words}", path.trim_start_matches('.')));
            continue;
        };
        if !seen.insert((actual.address(), expected.address())) {
            continue;
        }
        let unexpected = actual.keys().filter(|key| expected.get(key).is_nil());
        for key in sorted(expected.keys().chain(unexpected)) {
            let (actual, expected) = (actual.get(&key), expected.get(&key));
            if actual == expected {
                continue;
            }
            let path = match word(&key) {
                _ if path.ends_with("...") => path.clone(),
                _ if path.len() > LONGEST => format!("{path}..."),
                Some(name) => format!("{path}.{name}"),
                // Its text would give it a serial number, and so change the game even if the values are equal.
                None if key.address().is_some() => format!("{path}[a {}]", key.type_name()),
                None => format!("{path}[{}]", show(realm, &key, 0)?),
            };
            waiting.push_back((path, actual, expected));
        }
    }
    if let Some(last) = found.get_mut(MOST_LISTED) {
        *last = "and more".into();
    }
    Ok((!found.is_empty()).then(|| format!("the tables differ\n{}", found.join("\n"))))
}
