//! What clients get of a class: the fields that it lists in `replicate`, and its `relevance`.

use std::collections::BTreeMap;
use std::sync::Arc;

use tidelock_sim::between;
use tidelock_vfs::Problem;

use super::Sim;
use super::declarations::Layer;
use crate::declare::{Options, Record, Result, describe};
use crate::mistakes::unknown;
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value};

/// The long form of a field in `replicate`.
pub static REPLICATED: Record = Record {
    name: "Replicated",
    doc: "How clients get a field.",
    keys: &[
        (
            "type",
            "\"any\"|\"boolean\"|\"integer\"|\"number\"|\"string\"|\"vector\"|\"entity\"|\"table\"?",
            "Clients get `nil` for any other value, and the mod gets an error. An integer is rounded.",
        ),
        ("step", "number?", "A number, or each part of a vector, is rounded to a multiple of this."),
    ],
};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    Vector,
    Entity,
    Table,
}

const TYPES: [(&str, Type); 8] = [
    ("any", Type::Any),
    ("boolean", Type::Boolean),
    ("integer", Type::Integer),
    ("number", Type::Number),
    ("string", Type::String),
    ("vector", Type::Vector),
    ("entity", Type::Entity),
    ("table", Type::Table),
];

/// A field that clients can read.
pub struct Field {
    pub name: Arc<str>,
    pub key: Value,
    /// The mod that gave it its type.
    pub owner: usize,
    kind: Type,
    step: Option<f64>,
}

/// The nearest multiple of a step. For a step such as 0.1, it is the very number that the decimal stands for.
fn rounded(value: f64, step: f64) -> f64 {
    let (steps, in_one) = ((value / step).round(), step.recip().round());
    let nearest = if (in_one * step - 1.0).abs() < 1e-9 { steps / in_one } else { steps * step };
    // Adding zero turns -0 into 0.
    if nearest.is_finite() { nearest + 0.0 } else { value }
}

impl Field {
    /// What clients see of a value, or why they see nothing.
    #[inline]
    pub fn shown(&self, value: Value) -> Result<Value> {
        let round = |number| self.step.map_or(number, |step| rounded(number, step));
        match (self.kind, &value) {
            (Type::Integer | Type::Number | Type::Any, Value::Number(number)) => Ok(Value::Number(round(*number))),
            (Type::Vector | Type::Any, Value::Vector(vector)) => {
                Ok(Value::Vector(vector.map(|part| round(part.into()) as f32)))
            }
            (Type::Any, _) | (_, Value::Nil) | (Type::Boolean, Value::Bool(_)) | (Type::String, Value::String(_)) => {
                Ok(value)
            }
            (Type::Entity, Value::Table(table)) if entity_id(table).is_some() => Ok(value),
            (Type::Table, Value::Table(table)) if entity_id(table).is_none() => Ok(value),
            _ => Err(format!("is declared as {:?}, but is of type {}", TYPES[self.kind as usize].0, value.type_name())),
        }
    }
}

fn type_named(name: &str) -> Result<Type> {
    let found = TYPES.iter().find(|(known, _)| *known == name).map(|(_, kind)| *kind);
    found.ok_or_else(|| unknown("type", name, TYPES.iter().map(|(known, _)| *known)))
}

fn read_form(form: Value) -> Result<(Type, Option<f64>)> {
    let (kind, step) = match &form {
        Value::String(name) => (type_named(&name.text())?, None),
        Value::Table(_) => {
            let options = Options::new(&REPLICATED, form)?;
            (type_named(&options.get_or("type", "any".to_owned())?)?, options.get::<Option<f64>>("step")?)
        }
        other => {
            let help = "write a type, as in health = \"integer\", or a table, as in { type = \"number\", step = 0.1 }";
            return Err(format!("expected a type, got {}\nhelp: {help}", describe(other)));
        }
    };
    match (kind, step) {
        (Type::Integer, None) => Ok((kind, Some(1.0))),
        (_, None) => Ok((kind, None)),
        (Type::Integer, Some(step)) if step.fract() != 0.0 => Err("the `step` of an integer must be whole".into()),
        (Type::Any | Type::Integer | Type::Number | Type::Vector, Some(step)) => {
            between("step", step, 1e-6, 1e9).map(|()| (kind, Some(step)))
        }
        _ => Err("only a number, an integer or a vector can have a `step`".into()),
    }
}

/// Adds what one layer of a class lists. A bare name keeps the type that a weaker layer gave, and `false` takes a field
/// off the list.
pub fn add_fields(sim: &Sim, layer: &Layer, fields: &mut BTreeMap<String, Field>) -> std::result::Result<(), Problem> {
    let field = |name: &str, (kind, step)| Field {
        name: name.into(),
        key: sim.vm.string(name),
        owner: layer.owner,
        kind,
        step,
    };
    let declared = layer.def.field("replicate");
    let names = match declared.as_table() {
        Some(table) => sim.vm.record([("replicate", sim.vm.list(table.sequence()).into())]),
        None => layer.def.clone(),
    };
    for name in layer.read::<Vec<String>>(sim, &names, "replicate")?.into_iter().flatten() {
        fields.entry(name).or_insert_with_key(|name| field(name, (Type::Any, None)));
    }
    for (name, form) in declared.as_table().into_iter().flat_map(Table::named_entries) {
        if form == Value::Bool(false) {
            fields.remove(&name);
            continue;
        }
        let explain = |why| format!("`{name}` in `replicate` of {} `{}`: {why}", layer.kind.word(), layer.name);
        let form = read_form(form).map_err(|why| layer.error(sim, "replicate", &explain(why)))?;
        fields.insert(name.clone(), field(&name, form));
    }
    Ok(())
}

/// One layer's `relevance`, in metres.
pub fn relevance(sim: &Sim, layer: &Layer) -> std::result::Result<Option<f32>, Problem> {
    match layer.def.field("relevance") {
        Value::Nil => Ok(None),
        Value::Number(metres) if metres >= 0.0 => Ok(Some(metres as f32)),
        Value::String(word) if word.bytes() == b"always" => Ok(Some(f32::INFINITY)),
        other => {
            let (word, name, found) = (layer.kind.word(), &layer.name, describe(&other));
            let message =
                format!("`relevance` of {word} `{name}` is {found}\nhelp: give metres from 0 up, or \"always\"");
            Err(layer.error(sim, "relevance", &message))
        }
    }
}
