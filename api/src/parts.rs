//! Bodies and models, from the tables that describe them.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{BodyDef, BodyKind, Color, Content, Heightfield, Model, ModelPart, Shape};

use crate::declare::{FromLua, Options, Record, Result, Typed};
use crate::vm::Value;

const MOST_PARTS: usize = 1024;
/// In all the heightfields of a model, whose parts could share one table.
const MOST_POINTS: usize = 4097 * 4097;

macro_rules! with_shape {
    ($($key:expr),* $(,)?) => {
        &[
            ("shape", "\"box\"|\"sphere\"|\"capsule\"|\"cylinder\"|\"cone\"|\"heightfield\"?", "The solid, centred on the entity. A box by default."),
            ("size", "vector?", "A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights."),
            ("radius", "number?", "Of a sphere, capsule, cylinder or cone; 0.5 by default."),
            ("height", "number?", "Of a capsule, tip to tip, or of a cylinder or cone."),
            ("heights", "number[][]?", "A heightfield's rows, from -Z to +Z, each from -X to +X."),
            $($key),*
        ]
    };
}

/// The keys of a solid.
pub static SHAPE: Record = Record { name: "Shape", doc: "A solid. A `Body` will do for one.", keys: with_shape!() };

/// The keys of a body.
pub static BODY: Record = Record {
    name: "Body",
    doc: "What an entity is to physics.",
    keys: with_shape!(
        (
            "kind",
            "\"static\"|\"dynamic\"|\"kinematic\"|\"character\"|\"trigger\"?",
            "How it moves; `static` by default. A character stays upright, moves by its velocity, falls and climbs steps."
        ),
        ("mass", "number?", "Kilograms; by default 100 for each cubic metre."),
        ("friction", "number?", "0.5 by default."),
        ("restitution", "number?", "How much it bounces, from 0 (the default) to 1."),
        ("gravity_scale", "number?", "How much of gravity acts on it; 1 by default."),
        (
            "manual",
            "boolean?",
            "For a character that a script moves with `physics.slide`: physics leaves its position alone."
        ),
    ),
};

/// The keys of a model.
pub static MODEL: Record = Record {
    name: "Model",
    doc: "What an entity looks like: one shape, a list of `parts`, or both.",
    keys: with_shape!(
        ("color", "string?", "`#rgb`, `#rrggbb` or, with opacity, `#rrggbbaa`."),
        ("colors", "string[][]?", "A colour for each point of a heightfield."),
        ("offset", "vector?", "From the entity's centre."),
        ("rotation", "vector?", "Pitch, yaw and roll, on top of the entity's."),
        ("glow", "boolean?", "Whether it shines by itself, unlit and casting no shadow."),
        ("name", "string?", "What scripts, clips and other slots call it."),
        ("parent", "string?", "The slot or the bone that it hangs from."),
        ("light", "Light?", "A light, in place of a shape."),
        ("emitter", "Emitter?", "A source of particles, in place of a shape."),
        ("fog", "Fog?", "A body of fog, in place of a shape."),
        ("water", "Water?", "A surface of water, in place of a shape."),
        ("sound", "SoundSource?", "A sound that loops, in place of a shape."),
        ("parts", "Model[]?", "Further shapes, at most 1,024. One with no `color` has the model's."),
    ),
};

/// A list of equally long lists, end to end, and the length of each.
fn grid<T: FromLua<()>>(options: &Options, key: &str) -> Result<(Vec<T>, usize)> {
    let (mut points, mut columns) = (Vec::new(), 0);
    for (index, row) in options.get_or::<Vec<Value>>(key, Vec::new())?.into_iter().enumerate() {
        let row = row.into_table().ok_or_else(|| format!("`{key}` is a list of rows, each a list"))?;
        let row = Vec::<T>::from_lua(&(), row.into()).map_err(|why| format!("`{key}`, row {}: {why}", index + 1))?;
        if index > 0 && row.len() != columns || points.len() > 1 << 25 {
            return Err(format!("the rows of `{key}` must be equally long, and at most 4,097 by 4,097"));
        }
        columns = row.len();
        points.extend(row);
    }
    Ok((points, columns))
}

fn shape(options: &Options) -> Result<Shape> {
    type Read = fn(&Options) -> Result<Shape>;
    fn round(options: &Options) -> Result<(f32, f32)> {
        let radius = options.get_or("radius", 0.5)?;
        Ok((radius, options.get_or("height", radius * 4.0)?))
    }
    let shapes: [(&str, Read); 6] = [
        ("box", |options| Ok(Shape::Box { size: options.get_or("size", Vec3::ONE)? })),
        ("sphere", |options| round(options).map(|(radius, _)| Shape::Sphere { radius })),
        ("capsule", |options| round(options).map(|(radius, height)| Shape::Capsule { radius, height })),
        ("cylinder", |options| round(options).map(|(radius, height)| Shape::Cylinder { radius, height })),
        ("cone", |options| round(options).map(|(radius, height)| Shape::Cone { radius, height })),
        ("heightfield", |options| {
            let ((heights, columns), (colors, _)) = (grid::<f32>(options, "heights")?, grid(options, "colors")?);
            let (rows, size) = ((heights.len() / columns.max(1)) as u32, options.get("size")?);
            Ok(Shape::Heightfield(Arc::new(Heightfield { columns: columns as u32, rows, size, heights, colors })))
        }),
    ];
    let shape = options.choice("shape", &shapes)?.unwrap_or(shapes[0].1)(options)?;
    shape.check().map(|()| shape)
}

macro_rules! typed {
    ($($type:ty = $record:ident),*) => {$(
        impl Typed for $type {
            fn lua_type() -> String {
                $record.name.into()
            }
        }
    )*};
}

typed!(Shape = SHAPE, BodyDef = BODY, Model = MODEL);

impl<C> FromLua<C> for Shape {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        shape(&Options::new(&BODY, value)?)
    }
}

impl<C> FromLua<C> for BodyDef {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        use BodyKind::{Character, Dynamic, Kinematic, Static, Trigger};
        let options = Options::new(&BODY, value)?;
        let kinds = [
            ("static", Static),
            ("dynamic", Dynamic),
            ("kinematic", Kinematic),
            ("character", Character),
            ("trigger", Trigger),
        ];
        let body = BodyDef {
            kind: options.choice("kind", &kinds)?.unwrap_or(Static),
            shape: shape(&options)?,
            mass: options.get("mass")?,
            friction: options.get_or("friction", 0.5)?,
            restitution: options.get_or("restitution", 0.0)?,
            gravity_scale: options.get_or("gravity_scale", 1.0)?,
            manual: options.get_or("manual", false)?,
        };
        body.check().map(|()| body)
    }
}

fn part(options: &Options, color: Color) -> Result<ModelPart> {
    let content = match (crate::effects::scenery(options)?, crate::sound::source(options)?) {
        (Some(scenery), _) => Content::Scenery(Box::new(scenery)),
        (_, Some(source)) => Content::Sound(Box::new(source)),
        _ => Content::Shape(shape(options)?),
    };
    Ok(ModelPart {
        name: options.get::<Option<String>>("name")?.map(Into::into),
        parent: options.get::<Option<String>>("parent")?.map(Into::into),
        scale: Vec3::ONE,
        content,
        color: options.get_or("color", color)?,
        offset: options.get_or("offset", Vec3::ZERO)?,
        rotation: options.get_or("rotation", Vec3::ZERO)?,
        glow: options.get_or("glow", false)?,
    })
}

impl<C> FromLua<C> for Model {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let options = Options::new(&MODEL, value)?;
        let (listed, color) =
            (options.get::<Option<Vec<Value>>>("parts")?, options.get_or("color", Color([200, 200, 200, 255]))?);
        let mut parts = Vec::new();
        if listed.is_none() || options.get::<Option<Value>>("shape")?.is_some() {
            parts.push(part(&options, color)?);
        }
        for (index, value) in listed.into_iter().flatten().enumerate() {
            let options = Options::new(&MODEL, value);
            if index == MOST_PARTS
                || options.as_ref().is_ok_and(|options| options.get_or("parts", Value::Nil) != Ok(Value::Nil))
            {
                return Err("a model has at most 1,024 `parts`, and a part has none of its own".into());
            }
            parts.push(
                options
                    .and_then(|options| part(&options, color))
                    .map_err(|why| format!("part {}: {why}", index + 1))?,
            );
            if parts.iter().filter_map(ModelPart::shape).map(Shape::points).sum::<usize>() > MOST_POINTS {
                return Err("the heightfields of one model have at most 4,097 by 4,097 points in all".into());
            }
        }
        let model = Model::of(parts);
        model.check().map(|()| model)
    }
}

/// The option tables of both realms.
pub static RECORDS: &[&Record] = &[&BODY, &MODEL, &SHAPE];
