//! The bounds on every number that reaches physics or the picture. Scripts and saves pass the same checks.

use glam::Vec3;

use crate::{BodyDef, BodyKind, Heightfield, Model, Shape};

/// The largest component of a position, a rotation or a velocity.
pub(crate) const MOTION_LIMIT: f32 = 1e7;
/// The largest component of a force or an impulse.
pub(crate) const FORCE_LIMIT: f32 = 1e12;
/// The largest component of gravity.
pub(crate) const GRAVITY_LIMIT: f32 = 1e5;

/// The most cells of terrain that one query may look at.
pub(crate) const MOST_QUERY_CELLS: u64 = 250_000;

/// Each moving entity is measured against each observer at each tick.
pub(crate) const MOST_OBSERVERS: usize = 256;

pub(crate) const SMALLEST: f32 = 0.001;
pub(crate) const LARGEST: f32 = 100_000.0;
/// Kilograms.
pub(crate) const LIGHTEST: f32 = 0.0001;
/// Bytes in the name of a part or a layer.
const LONGEST_NAME: usize = 256;
/// A triangle, with all that physics and the picture make of it, weighs as much as so many points of terrain.
const TRIANGLE_POINTS: usize = 40;
/// The longest side of a dynamic body or a character.
const LARGEST_MOVER: f32 = 1000.0;
/// Points along one side of a heightfield.
const MOST_POINTS: u32 = 4097;
const SMALLEST_CELL: f32 = 0.01;

/// Why the world did not take a change. It stays as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refused {
    /// A vector is not finite, or is absurdly large.
    #[error("`{field}` must be finite and within {limit:e} of zero on each axis, but is {value:?}")]
    Unusable {
        /// What it was meant for, such as `position`.
        field: &'static str,
        /// The vector.
        value: [f32; 3],
        /// The bound on each component.
        limit: f32,
    },
    /// A body or a model failed its check.
    #[error("{0}")]
    Part(String),
    /// An attachment would close a ring.
    #[error("an entity cannot be attached to itself or to something that is attached to it")]
    Cycle,
    /// One end of an attachment is destroyed or dormant.
    #[error("only living entities can be attached")]
    NotAlive,
    /// A query would take too long.
    #[error(
        "the shape covers more than {MOST_QUERY_CELLS} cells of terrain or triangles; use a smaller one, or a shorter move"
    )]
    TooWide,
    /// There are too many observers.
    #[error("there can be {MOST_OBSERVERS} observers beside the players; remove one first")]
    TooManyObservers,
}

/// Whether a vector will do as a position, a rotation or a velocity.
#[inline]
pub fn is_usable(value: Vec3) -> bool {
    is_within(value, MOTION_LIMIT)
}

#[inline]
fn is_within(value: Vec3, limit: f32) -> bool {
    (value.x.abs() <= limit) & (value.y.abs() <= limit) & (value.z.abs() <= limit)
}

pub(crate) fn within(field: &'static str, value: Vec3, limit: f32) -> Result<Vec3, Refused> {
    if is_within(value, limit) { Ok(value) } else { Err(Refused::Unusable { field, value: value.into(), limit }) }
}

pub(crate) fn usable(field: &'static str, value: Vec3) -> Result<Vec3, Refused> {
    within(field, value, MOTION_LIMIT)
}

/// The nearest usable vector to one that the simulation computed, so that whatever it saves will load.
#[inline]
pub(crate) fn confine(value: Vec3) -> Vec3 {
    // Part by part, this stays in registers.
    value.map(|part| if part.abs() <= MOTION_LIMIT { part } else { clamp(part) })
}

#[cold]
fn clamp(part: f32) -> f32 {
    if part.is_nan() { 0.0 } else { MOTION_LIMIT.copysign(part) }
}

pub(crate) fn check_parts(body: Option<&BodyDef>, model: Option<&Model>) -> Result<(), Refused> {
    body.map_or(Ok(()), BodyDef::check).and(model.map_or(Ok(()), Model::check)).map_err(Refused::Part)
}

pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if name.len() <= LONGEST_NAME { Ok(()) } else { Err(format!("a name has at most {LONGEST_NAME} bytes")) }
}

pub(crate) fn between(field: &str, value: f32, least: f32, most: f32) -> Result<(), String> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err(format!("`{field}` must be from {least} to {most}, but is {value}"))
}

fn lengths(field: &str, values: &[f32]) -> Result<(), String> {
    values.iter().try_for_each(|&value| between(field, value, SMALLEST, LARGEST))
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

    /// How many points it has, if it is a heightfield; or else how many would take as much memory.
    pub fn points(&self) -> usize {
        match self {
            Self::Heightfield(field) => field.heights.len(),
            Self::Polyhedron(polyhedron) => TRIANGLE_POINTS * polyhedron.triangle_count(),
            _ => self.parts().iter().map(|part| 2 * TRIANGLE_POINTS + part.shape.points()).sum(),
        }
    }

    /// The sides of the box around it that is centred on its origin; for a heightfield, its `size`.
    pub fn extent(&self) -> Vec3 {
        match *self {
            Self::Box { size } => size,
            Self::Sphere { radius } => Vec3::splat(2.0 * radius),
            Self::Capsule { radius, height } | Self::Cylinder { radius, height } | Self::Cone { radius, height } => {
                Vec3::new(2.0 * radius, height, 2.0 * radius)
            }
            Self::Heightfield(ref field) => field.size,
            Self::Polyhedron(ref polyhedron) => polyhedron.surface().map_or(Vec3::ZERO, |surface| surface.extent),
            Self::Compound(ref compound) => compound.extent().copied().unwrap_or_default(),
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
        self.heights.iter().try_for_each(|&height| between("heights", height, -highest, highest))
    }
}

impl BodyDef {
    /// Says what is wrong with it, if physics cannot take it.
    pub fn check(&self) -> Result<(), String> {
        self.shape.check()?;
        if matches!(self.shape, Shape::Heightfield(_)) && !matches!(self.kind, BodyKind::Static | BodyKind::Kinematic) {
            return Err("a heightfield has no inside, so its body must be `static` or `kinematic`".into());
        }
        let is_mesh = matches!(&self.shape, Shape::Polyhedron(polyhedron) if !polyhedron.is_convex());
        if is_mesh && !matches!(self.kind, BodyKind::Static | BodyKind::Kinematic) {
            return Err("a mesh has no inside, so its body must be `static` or `kinematic`\n\
                        help: use `convex`, or several `parts`"
                .into());
        }
        if self.kind == BodyKind::Character && !self.shape.is_convex() {
            return Err("a `character` cannot have `parts`".into());
        }
        self.layers.as_ref().map_or(Ok(()), |layers| layers.check())?;
        let is_mover = matches!(self.kind, BodyKind::Dynamic | BodyKind::Character);
        if is_mover && self.shape.extent().max_element() > LARGEST_MOVER {
            return Err(format!("a `dynamic` or `character` body can be at most {LARGEST_MOVER} m across"));
        }
        self.mass.map_or(Ok(()), |mass| between("mass", mass, LIGHTEST, 1e9))?;
        self.gear.iter().try_for_each(|gear| gear.check(self.kind))?;
        between("friction", self.friction, 0.0, 1000.0)?;
        between("restitution", self.restitution, 0.0, 1.0)?;
        between("gravity_scale", self.gravity_scale, -1000.0, 1000.0)
    }
}
