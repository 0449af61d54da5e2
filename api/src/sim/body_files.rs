//! Bodies whose shapes come from glTF files.

use std::sync::{Arc, Weak};

use glam::Vec3;
use rustc_hash::FxHashMap;
use tidelock_assets::ModelFile;
use tidelock_sim::{BodyDef, Polyhedron, Shape};

use super::Sim;
use crate::declare::{FromLua, Result};
use crate::parts::{polyhedron_of, read_body};
use crate::vm::Value;

/// The shapes that bodies have, by full path, scale and whether each is a hull.
pub(super) type Shapes = FxHashMap<(String, [u32; 3], bool), Weak<Polyhedron>>;

impl Sim {
    fn shape_of_file(&self, path: &str, scale: Vec3, is_convex: bool) -> Result<Shape> {
        let key = (self.asset_path(path), scale.to_array().map(f32::to_bits), is_convex);
        let mut shapes = self.file_shapes.borrow_mut();
        if let Some(known) = shapes.get(&key).and_then(Weak::upgrade) {
            return Ok(Shape::Polyhedron(known));
        }
        let file = self.setup.assets.get::<ModelFile>(&key.0);
        if file.is_placeholder {
            return Ok(Shape::Box { size: Vec3::ONE });
        }
        let made = Arc::new(polyhedron_of(&file, scale, is_convex)?);
        made.surface().map_err(Clone::clone)?;
        if shapes.len() == shapes.capacity() {
            shapes.retain(|_, shape| shape.strong_count() > 0);
        }
        shapes.insert(key, Arc::downgrade(&made));
        Ok(Shape::Polyhedron(made))
    }
}

impl FromLua<Sim> for BodyDef {
    fn from_lua(sim: &Sim, value: Value) -> Result<Self> {
        read_body(value, &|path, scale, is_convex| sim.shape_of_file(path, scale, is_convex))
    }
}
