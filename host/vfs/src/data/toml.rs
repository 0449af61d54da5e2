//! TOML: a table for each section.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::source::{Source, too_deep};
use super::{Keys, Layer, Role, Value};
use crate::manifest::toml_help;
use crate::{Problem, limits};

/// A file's keys. What follows a syntax error could land in the wrong table, so such a file gives none.
pub(super) fn parse(source: &Source) -> Spanned<DeTable<'_>> {
    DeTable::parse(&source.text).unwrap_or_else(|error| {
        let place = source.place(error.span().map_or(0, |span| span.start));
        let line = source.text.lines().nth(place.line as usize - 1).unwrap_or_default();
        let problem = Problem::error(format!("this file is left out, as it is not valid TOML: {}", error.message()));
        source.leave_out(&place, problem.help(toml_help(line)));
        Spanned::new(0..0, DeTable::new())
    })
}

fn value(source: &Source, written: &Spanned<DeValue>, depth: usize) -> Result<Value, Problem> {
    let finite = |number: Option<f64>| {
        let problem = || Problem::error("this number is not finite, or is too large");
        number.filter(|number| number.is_finite()).map(Value::Number).ok_or_else(problem)
    };
    match written.get_ref() {
        _ if depth > limits::NESTING => Err(too_deep()),
        DeValue::String(text) => Ok(Value::Text(text.to_string())),
        DeValue::Boolean(flag) => Ok(Value::Bool(*flag)),
        DeValue::Integer(whole) => finite(i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|it| it as f64)),
        DeValue::Float(float) => finite(float.as_str().parse().ok()),
        DeValue::Datetime(moment) => Ok(Value::Text(moment.to_string())),
        DeValue::Array(items) => {
            items.iter().map(|item| value(source, item, depth + 1)).collect::<Result<_, _>>().map(Value::List)
        }
        DeValue::Table(table) => Ok(Value::Table(keys(source, table, depth + 1))),
    }
}

/// A table's keys, without the bad ones.
pub(super) fn keys<'a, 'i: 'a>(
    source: &Source,
    table: impl IntoIterator<Item = (&'a Spanned<DeString<'i>>, &'a Spanned<DeValue<'i>>)>,
    depth: usize,
) -> Keys {
    let mut keys = Keys::new();
    for (name, written) in table {
        match value(source, written, depth) {
            Ok(value) => drop(keys.insert(name.get_ref().as_ref().into(), source.key(name.span().start, value))),
            Err(problem) => source.report(&source.place(name.span().start), problem),
        }
    }
    keys
}

/// A data file's sections, as they stand in it.
pub(super) fn layers(source: &Source) -> Vec<Layer> {
    let mut layers = Vec::new();
    for (name, written) in parse(source).get_ref() {
        let (place, name) = (source.place(name.span().start), name.get_ref());
        if let Some(table) = written.get_ref().as_table() {
            layers.push(Layer::new(name, Role::Define, place).with_keys(keys(source, table, 1)));
        } else {
            let problem = Problem::error(format!("`{name}` is in no section"));
            source.report(
                &place,
                problem.help(format!("put `[section]` above it; for a list, write `[[section.{name}]]`")),
            );
        }
    }
    layers.sort_by_key(|layer| layer.place.line);
    layers
}
