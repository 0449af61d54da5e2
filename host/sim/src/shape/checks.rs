//! Which shapes and bodies physics and the picture can take.

use super::{BodyDef, BodyKind, Heightfield, Shape};
use crate::limits::{LARGEST, LIGHTEST, SMALLEST, between, each_between};

/// The longest side of a dynamic body or a character.
const LARGEST_MOVER: f32 = 1000.0;
/// Points along one side of a heightfield.
const MOST_POINTS: u32 = 4097;
const SMALLEST_CELL: f32 = 0.01;

fn lengths(field: &str, values: &[f32]) -> Result<(), String> {
    each_between(field, values, SMALLEST, LARGEST)
}

impl Shape {
    /// Says what is wrong with it, if physics or the picture cannot take it.
    pub fn check(&self) -> Result<(), String> {
        match *self {
            Self::Box { size } => lengths("size", &size.to_array()),
            Self::Sphere { radius } => lengths("radius", &[radius]),
            Self::Capsule { radius, height } if height < 2.0 * radius => Err(format!(
                "a capsule's `height` is tip to tip, so it must be at least twice its `radius` of {radius}, but is {height}"
            )),
            Self::Capsule { radius, height } | Self::Cylinder { radius, height } | Self::Cone { radius, height } => {
                lengths("radius", &[radius]).and(lengths("height", &[height]))
            }
            Self::Heightfield(ref field) => field.check(),
            Self::Polyhedron(ref polyhedron) => polyhedron.surface().map(drop).map_err(Clone::clone),
            Self::Compound(ref compound) => compound.extent().map(drop).map_err(Clone::clone),
        }
    }
}

impl Heightfield {
    fn check(&self) -> Result<(), String> {
        let Self { columns, rows, size, .. } = *self;
        if ![columns, rows].iter().all(|side| (2..=MOST_POINTS).contains(side)) {
            return Err(format!("a heightfield has 2 to {MOST_POINTS} points on each side, not {columns} by {rows}"));
        }
        let points = (columns * rows) as usize;
        if self.heights.len() != points {
            return Err(format!(
                "a heightfield of {columns} by {rows} needs {points} heights, not {}",
                self.heights.len()
            ));
        }
        if ![0, points].contains(&self.colors.len()) {
            return Err(format!("a heightfield of {points} points needs as many colors, not {}", self.colors.len()));
        }
        lengths("size", &size.to_array())?;
        if (size.x / (columns - 1) as f32).min(size.z / (rows - 1) as f32) < SMALLEST_CELL {
            return Err(format!(
                "a heightfield's points must be at least {SMALLEST_CELL} m apart: give it a larger `size`"
            ));
        }
        let highest = LARGEST / size.y;
        each_between("heights", &self.heights, -highest, highest)
    }
}

impl BodyDef {
    /// Says what is wrong with it, if physics cannot take it.
    pub fn check(&self) -> Result<(), String> {
        self.shape.check()?;
        if matches!(self.shape, Shape::Heightfield(_)) && !matches!(self.kind, BodyKind::Static | BodyKind::Kinematic) {
            return Err("a heightfield has no inside, so its body must be `static` or `kinematic`".into());
        }
        if self.shape.is_mesh() && !matches!(self.kind, BodyKind::Static | BodyKind::Kinematic) {
            return Err("a mesh has no inside, so its body must be `static` or `kinematic`\n\
                        help: use `convex`, or several `parts`"
                .into());
        }
        if self.kind == BodyKind::Character && !self.shape.is_convex() {
            return Err("a `character` cannot have `parts`".into());
        }
        self.layers.as_ref().map_or(Ok(()), |layers| layers.check())?;
        if self.kind.is_loose() && self.shape.extent().max_element() > LARGEST_MOVER {
            return Err(format!("a `dynamic` or `character` body can be at most {LARGEST_MOVER} m across"));
        }
        self.mass.map_or(Ok(()), |mass| between("mass", mass, LIGHTEST, 1e9))?;
        self.gear.iter().try_for_each(|gear| gear.check(self.kind))?;
        between("friction", self.friction, 0.0, 1000.0)?;
        between("restitution", self.restitution, 0.0, 1.0)?;
        between("gravity_scale", self.gravity_scale, -1000.0, 1000.0)
    }
}
