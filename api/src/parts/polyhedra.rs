//! Hulls and meshes, from lists of points and from glTF files.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use tidelock_assets::ModelFile;
use tidelock_sim::{Polyhedron, Shape};

use crate::declare::{FromLua, Options, Result, describe};
use crate::vm::{Table, Value};

/// The most points of a file that a hull is made of.
const MOST_FILE_POINTS: usize = 300_000;

fn list<T>(options: &Options, key: &str, most: usize, read: impl Fn(Value) -> Result<T>) -> Result<Vec<T>> {
    let list = options.get::<Table>(key)?;
    if !list.at(most + 1).is_nil() {
        return Err(format!("`{key}` has at most {most} items"));
    }
    let items = list.sequence().take(most).zip(1..);
    items.map(|(item, number)| read(item).map_err(|why| format!("`{key}`, item {number}: {why}"))).collect()
}

fn three_numbers(value: &Value) -> Option<[f64; 3]> {
    let list = value.as_table().filter(|list| list.at(4).is_nil())?;
    Some([list.at(1).as_number()?, list.at(2).as_number()?, list.at(3).as_number()?])
}

/// A vector, or three numbers as a data file has them.
pub fn point(value: Value) -> Result<Vec3> {
    let listed = three_numbers(&value).map(|numbers| Value::Vector(numbers.map(|number| number as f32).into()));
    Vec3::from_lua(&(), listed.unwrap_or(value))
}

fn triangle(value: Value) -> Result<[u32; 3]> {
    let corners = three_numbers(&value).filter(|all| all.iter().all(|corner| *corner >= 1.0 && corner.fract() == 0.0));
    let why = || format!("expected three places in `vertices`, such as {{ 1, 2, 3 }}, got {}", describe(&value));
    corners.map(|corners| corners.map(|corner| corner as u32 - 1)).ok_or_else(why)
}

pub(super) fn convex(options: &Options) -> Result<Shape> {
    Ok(Shape::Polyhedron(Arc::new(Polyhedron::hull(list(options, "points", Polyhedron::MOST_CORNERS, point)?))))
}

pub(super) fn mesh(options: &Options) -> Result<Shape> {
    let vertices = list(options, "vertices", 3 * Polyhedron::MOST_TRIANGLES, point)?;
    let triangles = list(options, "triangles", Polyhedron::MOST_TRIANGLES, triangle)?;
    Ok(Shape::Polyhedron(Arc::new(Polyhedron::mesh(vertices, triangles))))
}

/// The hull or the mesh of all of a file, at rest.
pub fn polyhedron_of(file: &ModelFile, scale: Vec3, is_convex: bool) -> Result<Polyhedron> {
    let mut rest: Vec<Affine3A> = Vec::new();
    for node in &file.nodes {
        let own = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
        rest.push(node.parent.map_or(own, |parent| rest[parent] * own));
    }
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for piece in &file.pieces {
        let (geometry, first) = (&piece.geometry, points.len() as u32);
        let whole = geometry.levels.iter().take(1).filter(|_| !is_convex).flat_map(|level| &level.triangles);
        triangles.extend(whole.take(Polyhedron::MOST_TRIANGLES + 1).map(|corners| corners.map(|at| first + at)));
        if points.len() + geometry.points.len() > MOST_FILE_POINTS || triangles.len() > Polyhedron::MOST_TRIANGLES {
            return Err("a body's file has at most 100,000 triangles and 300,000 vertices\n\
                        help: export a simpler model for it"
                .into());
        }
        points.extend(geometry.points.iter().enumerate().map(|(at, point)| {
            let joint = piece.skin.map(|skin| file.skins[skin].joints[usize::from(geometry.influences[at][0].0)]);
            let (node, inverse) = joint.unwrap_or((piece.node, Affine3A::IDENTITY));
            scale * rest[node].transform_point3(inverse.transform_point3(point.position))
        }));
    }
    Ok(if is_convex { Polyhedron::hull(points) } else { Polyhedron::mesh(points, triangles) })
}
