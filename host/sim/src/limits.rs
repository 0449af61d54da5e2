//! The bounds on every number that reaches physics or the picture. Scripts and saves pass the same checks.

use glam::Vec3;

use crate::{BodyDef, Model};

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

impl From<Refused> for String {
    fn from(why: Refused) -> Self {
        why.to_string()
    }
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

/// Refuses a number that is out of range, or is none.
pub fn between<T: Into<f64>>(name: &str, value: impl Into<f64>, least: T, most: T) -> Result<(), String> {
    let (value, least, most) = (value.into(), least.into(), most.into());
    // A bound such as 0.01 must let its own nearest `f32` through.
    if (least..=most).contains(&value) || [least, most].iter().any(|bound| f64::from(*bound as f32) == value) {
        return Ok(());
    }
    Err(format!("`{name}` must be from {} to {}, but is {}", least as f32, most as f32, value as f32))
}

/// [`between`] for each of some numbers.
pub(crate) fn each_between(name: &str, values: impl AsRef<[f32]>, least: f32, most: f32) -> Result<(), String> {
    values.as_ref().iter().try_for_each(|&value| between(name, value, least, most))
}
