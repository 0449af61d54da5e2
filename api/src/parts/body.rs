//! Bodies and their parts, from the tables that describe them.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{BodyDef, BodyKind, BodyPart, Compound, LayerSet, Layers, Shape};

use super::model::number_or_vector;
use super::{BODY, shape};
use crate::declare::{FromLua, Options, Record, Result};
use crate::vm::{Table, Value};

/// The keys of a part of a body.
pub static BODY_PART: Record = Record {
    name: "BodyPart",
    doc: "One solid of a compound body. It cannot be a heightfield or a mesh.",
    keys: with_shape!(
        ("file", "string?", "A glTF model, whose convex hull it is."),
        ("scale", "number|vector?", "The stretch of that file."),
        ("name", "string?", "What hits and contacts call it. The model's slot of this name breaks off with it."),
        ("offset", "vector?", "From the entity's position."),
        ("rotation", "vector?", "Pitch, yaw and roll."),
        ("strength", "number?", "The newton seconds of a contact or a blast that break it off. It needs a `name`."),
        ("color", "string?", "Ignored, so that one list can be the `parts` of both a body and a model."),
    ),
};

/// Gives the hull (with `true`) or the mesh of the glTF file at a path, stretched.
pub type Files<'a> = &'a dyn Fn(&str, Vec3, bool) -> Result<Shape>;

/// Two lists of layers, under these keys.
pub fn layer_set(options: &Options, only: &str, except: &str) -> Result<LayerSet> {
    let names = |key| -> Result<Option<Vec<Arc<str>>>> {
        let list = options.get::<Value>(key)?;
        if list.as_table().is_some_and(|list| !list.at(LayerSet::MOST_NAMES + 1).is_nil()) {
            return Err(format!("`{key}` has at most {} names", LayerSet::MOST_NAMES));
        }
        let names = if list.is_nil() { None } else { Some(options.get::<Vec<String>>(key)?) };
        Ok(names.map(|names| names.into_iter().map(Into::into).collect()))
    };
    let set = LayerSet { only: names(only)?, except: names(except)?.unwrap_or_default() };
    set.check().map(|()| set)
}

/// A solid that may come from a file.
fn solid(table: &Table, options: &Options, files: Files, is_convex: bool) -> Result<Shape> {
    let Some(path) = options.get::<Option<String>>("file")? else {
        if !table.field("scale").is_nil() {
            return Err("`scale` stretches only a `file`\nhelp: give the shape its size".into());
        }
        return shape(options, None);
    };
    let is_convex = options.choice("shape", &[("convex", true), ("mesh", false)])?.unwrap_or(is_convex);
    let scale = number_or_vector(table, "scale", Vec3::ONE)?;
    if !(scale.is_finite() && scale.min_element() > 0.0) {
        return Err("`scale` must be above zero".into());
    }
    files(&path, scale, is_convex).map_err(|why| format!("`{path}`: {why}"))
}

fn part(number: u16, value: Value, files: Files) -> Result<BodyPart> {
    let (options, table) = (Options::new(&BODY_PART, value.clone())?, Table::from_lua(&(), value)?);
    let part = BodyPart {
        number,
        name: options.get::<Option<String>>("name")?.map(Into::into),
        shape: solid(&table, &options, files, true)?,
        offset: options.get_or("offset", Vec3::ZERO)?,
        rotation: options.get_or("rotation", Vec3::ZERO)?,
        strength: options.get("strength")?,
    };
    part.check().map(|()| part)
}

/// The parts of a list. A `shape` or a `file` beside them is one more, at the origin.
fn compound(table: &Table, options: &Options, files: Files) -> Result<Shape> {
    let listed = options.get::<Vec<Value>>("parts")?.into_iter().take(Compound::MOST_PARTS + 1).zip(1..);
    let parts = listed.map(|(value, number)| part(number, value, files).map_err(|why| format!("part {number}: {why}")));
    let mut parts = parts.collect::<Result<Vec<_>>>()?;
    if ["shape", "file"].iter().any(|key| !table.field(key).is_nil()) {
        let (shape, (name, offset, rotation, strength)) = (solid(table, options, files, true)?, Default::default());
        parts.push(BodyPart { number: parts.len() as u16 + 1, name, shape, offset, rotation, strength });
    }
    Ok(Shape::Compound(Arc::new(Compound::new(parts))))
}

/// Reads a body.
pub fn read_body(value: Value, files: Files) -> Result<BodyDef> {
    use BodyKind::{Character, Dynamic, Kinematic, Static, Trigger};
    let (options, table) = (Options::new(&BODY, value.clone())?, Table::from_lua(&(), value)?);
    let kinds = [
        ("static", Static),
        ("dynamic", Dynamic),
        ("kinematic", Kinematic),
        ("character", Character),
        ("trigger", Trigger),
    ];
    let kind = options.choice("kind", &kinds)?.unwrap_or(Static);
    let layers = Layers {
        own: options.get_or("layer", Layers::DEFAULT.to_owned())?.into(),
        meets: layer_set(&options, "collides_with", "passes_through")?,
    };
    let is_plain = *layers.own == *Layers::DEFAULT && layers.meets == LayerSet::default();
    let body = BodyDef {
        kind,
        shape: match table.field("parts") {
            Value::Nil => solid(&table, &options, files, !matches!(kind, Static | Kinematic))?,
            _ => compound(&table, &options, files)?,
        },
        mass: options.get("mass")?,
        gear: super::gear::gear(&options)?,
        friction: options.get_or("friction", 0.5)?,
        restitution: options.get_or("restitution", 0.0)?,
        gravity_scale: options.get_or("gravity_scale", 1.0)?,
        manual: options.get_or("manual", false)?,
        layers: (!is_plain).then(|| Arc::new(layers)),
    };
    body.check().map(|()| body)
}
