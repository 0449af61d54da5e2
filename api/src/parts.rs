//! Bodies and models, from the tables that describe them.

use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use tidelock_sim::{BodyDef, Heightfield, Model, Shape};

use crate::declare::{FromLua, Options, Record, Result, Typed};
use crate::vm::Value;

macro_rules! with_shape {
    ($($key:expr),* $(,)?) => {
        &[
            ("shape", "\"box\"|\"sphere\"|\"capsule\"|\"cylinder\"|\"cone\"|\"heightfield\"|\"convex\"|\"mesh\"?", "The solid, centred on the entity. A box by default."),
            ("size", "vector?", "A box, edge to edge; 1 m each way by default. For a heightfield, its extent in X and Z, and in Y a factor on its heights."),
            ("radius", "number?", "Of a sphere, capsule, cylinder or cone; 0.5 by default."),
            ("height", "number?", "Of a capsule, tip to tip, or of a cylinder or cone."),
            ("heights", "number[][]?", "A heightfield's rows, from -Z to +Z, each from -X to +X."),
            ("points", "vector[]?", "4 to 256 points, from its origin, that a convex shape is wrapped around."),
            ("vertices", "vector[]?", "The corners of a mesh, from its origin."),
            ("triangles", "integer[][]?", "A mesh's triangles, each three places in `vertices`, anticlockwise from outside."),
            $($key),*
        ]
    };
}

mod body;
mod gear;
mod model;
mod paths;
mod polyhedra;

pub use body::{layer_set, read_body};
pub use model::{GREY, MODEL, SLOT, change_slot, check_slots, has_content, is_solid, overlay_model};
pub use paths::{Media, paths_in};
pub use polyhedra::{point, polyhedron_of};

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
        ("parts", "BodyPart[]?", "Up to 256 solids that move as one. A `shape` beside them is one more."),
        ("file", "string?", "A glTF model that gives it a `mesh`, or if it must have an inside a `convex` shape."),
        ("scale", "number|vector?", "The stretch of that file."),
        ("layer", "string?", "A name of your choice for its sort of body; `default` by default."),
        ("collides_with", "string|string[]?", "The only layers that it meets."),
        ("passes_through", "string|string[]?", "Layers that it does not meet."),
        ("mass", "number?", "Kilograms; by default 100 for each cubic metre."),
        ("wheels", "(Wheel[]|false)?", "Up to 16 wheels that carry a dynamic body."),
        ("buoyancy", "(Buoyancy|false)?", "Makes a dynamic body float; `{}` will do."),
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

/// Reads a solid. What is left out is as in `old`, if that is of the same kind.
fn shape(options: &Options, old: Option<&Shape>) -> Result<Shape> {
    let kinds =
        ["box", "sphere", "capsule", "cylinder", "cone", "heightfield", "convex", "mesh"].map(|kind| (kind, kind));
    let has = |key| options.get::<Value>(key).is_ok_and(|value| !value.is_nil());
    let implied = || if has("points") { Some("convex") } else { has("vertices").then_some("mesh") };
    let kind = options.choice("shape", &kinds)?.or_else(implied).or(old.map(kind_of)).unwrap_or("box");
    let old = old.filter(|old| kind_of(old) == kind);
    let round = || -> Result<(f32, f32)> {
        let (radius, height) = old.map_or((None, None), roundness);
        let radius = options.get_or("radius", radius.unwrap_or(0.5))?;
        Ok((radius, options.get_or("height", height.unwrap_or(radius * 4.0))?))
    };
    let shape = match (kind, old) {
        (_, Some(Shape::Box { size })) => Shape::Box { size: options.get_or("size", *size)? },
        ("box", _) => Shape::Box { size: options.get_or("size", Vec3::ONE)? },
        ("sphere", _) => Shape::Sphere { radius: round()?.0 },
        ("capsule", _) => round().map(|(radius, height)| Shape::Capsule { radius, height })?,
        ("cylinder", _) => round().map(|(radius, height)| Shape::Cylinder { radius, height })?,
        ("cone", _) => round().map(|(radius, height)| Shape::Cone { radius, height })?,
        ("convex" | "mesh", Some(old)) if implied().is_none() && !has("triangles") => old.clone(),
        ("convex", _) => polyhedra::convex(options)?,
        ("mesh", _) => polyhedra::mesh(options)?,
        (_, Some(Shape::Heightfield(old))) if options.get::<Value>("heights")?.is_nil() => {
            let (size, (colors, _)) = (options.get_or("size", old.size)?, grid(options, "colors")?);
            let colors = if colors.is_empty() { old.colors.clone() } else { colors };
            Shape::Heightfield(Arc::new(Heightfield { size, colors, heights: old.heights.clone(), ..**old }))
        }
        _ => {
            let ((heights, columns), (colors, _)) = (grid::<f32>(options, "heights")?, grid(options, "colors")?);
            let size = match old {
                Some(Shape::Heightfield(old)) => options.get_or("size", old.size)?,
                _ => options.get("size")?,
            };
            let rows = (heights.len() / columns.max(1)) as u32;
            Shape::Heightfield(Arc::new(Heightfield { columns: columns as u32, rows, size, heights, colors }))
        }
    };
    shape.check().map(|()| shape)
}

/// A solid's `shape`.
pub fn kind_of(shape: &Shape) -> &'static str {
    match shape {
        Shape::Box { .. } => "box",
        Shape::Sphere { .. } => "sphere",
        Shape::Capsule { .. } => "capsule",
        Shape::Cylinder { .. } => "cylinder",
        Shape::Cone { .. } => "cone",
        Shape::Heightfield(_) => "heightfield",
        Shape::Polyhedron(polyhedron) if polyhedron.is_convex() => "convex",
        Shape::Polyhedron(_) => "mesh",
        Shape::Compound(_) => "parts",
    }
}

/// A solid's `radius` and `height`.
pub fn roundness(shape: &Shape) -> (Option<f32>, Option<f32>) {
    match *shape {
        Shape::Sphere { radius } => (Some(radius), None),
        Shape::Capsule { radius, height } | Shape::Cylinder { radius, height } | Shape::Cone { radius, height } => {
            (Some(radius), Some(height))
        }
        _ => (None, None),
    }
}

/// The pitch, yaw and roll of a turn.
pub fn angles(turn: Quat) -> Vec3 {
    let (yaw, pitch, roll) = turn.to_euler(EulerRot::YXZ);
    // Adding zero turns minus zero into zero.
    Vec3::new(pitch, yaw, roll) + 0.0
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
        if value.as_table().is_some_and(|table| ["parts", "file"].iter().any(|key| !table.field(key).is_nil())) {
            return Err("a query's shape cannot have `parts` or a `file`".into());
        }
        shape(&Options::new(&BODY, value)?, None)
    }
}

/// The option tables of both realms.
pub static RECORDS: &[&Record] = &[&BODY, &body::BODY_PART, &MODEL, &SLOT, &SHAPE, &gear::WHEEL, &gear::BUOYANCY];
