//! Bodies of several parts.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Heightfield, Memo, Polyhedron, Shape};
use crate::limits::{FORCE_LIMIT, LARGEST, between, check_name, usable, within};
use crate::physics::Solid;
use crate::{Place, orientation};

/// Convex solids that move as one.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Compound {
    parts: Vec<BodyPart>,
    #[serde(skip)]
    extent: Memo<Result<Vec3, String>>,
    #[serde(skip)]
    pub(crate) solid: Memo<Solid>,
}

/// One solid of a [`Compound`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyPart {
    /// It stays the same when others break off. Numbers rise along the list.
    pub number: u16,
    /// What scripts call it.
    pub name: Option<Arc<str>>,
    /// Its solid, which is convex.
    #[serde(deserialize_with = "Unnested::deserialize")]
    pub shape: Shape,
    /// Where its origin is, from the body's.
    pub offset: Vec3,
    /// Pitch, yaw and roll.
    pub rotation: Vec3,
    /// The newton seconds that break it off.
    pub strength: Option<f32>,
}

/// The first variants of [`Shape`], so that no file can nest compounds until the stack overflows.
#[derive(Deserialize)]
#[serde(remote = "Shape")]
enum Unnested {
    Box { size: Vec3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Cone { radius: f32, height: f32 },
    Heightfield(Arc<Heightfield>),
    Polyhedron(Arc<Polyhedron>),
}

impl BodyPart {
    /// Where it is in its body.
    pub fn place(&self) -> Place {
        Place { position: self.offset, turn: orientation(self.rotation) }
    }

    /// Says what is wrong with it, if physics cannot take it.
    pub fn check(&self) -> Result<(), String> {
        if !self.shape.is_convex() {
            return Err("a part cannot be a heightfield or a mesh\nhelp: use `convex`, or an entity of its own".into());
        }
        self.shape.check()?;
        within("offset", self.offset, LARGEST).and(usable("rotation", self.rotation))?;
        self.name.as_deref().map_or(Ok(()), check_name)?;
        match self.strength {
            Some(_) if self.name.is_none() => Err("a part with a `strength` needs a `name`".into()),
            Some(strength) => between("strength", strength, 0.001, FORCE_LIMIT),
            None => Ok(()),
        }
    }
}

impl Compound {
    /// The most parts of one body.
    pub const MOST_PARTS: usize = 256;

    /// One of these parts.
    pub fn new(parts: Vec<BodyPart>) -> Self {
        Self { parts, extent: Memo::default(), solid: Memo::default() }
    }

    /// Its parts.
    pub fn parts(&self) -> &[BodyPart] {
        &self.parts
    }

    /// The sides of a box around it that is centred on the origin, or what is wrong with it.
    pub(crate) fn extent(&self) -> Result<&Vec3, &String> {
        self.extent.get(|| self.survey()).as_ref()
    }

    fn survey(&self) -> Result<Vec3, String> {
        if !(1..=Self::MOST_PARTS).contains(&self.parts.len()) {
            return Err(format!("a body has 1 to {} `parts`", Self::MOST_PARTS));
        }
        if !self.parts.is_sorted_by(|a, b| a.number < b.number) {
            return Err("the parts are out of order".into());
        }
        self.parts.iter().enumerate().try_fold(Vec3::ZERO, |extent, (at, part)| {
            part.check().map_err(|why| format!("part {}: {why}", at + 1))?;
            if let Some(name) = part.name.as_ref().filter(|_| self.parts[..at].iter().any(|it| it.name == part.name)) {
                return Err(format!("two parts are named `{name}`\nhelp: give each its own name"));
            }
            Ok(extent.max(2.0 * part.offset.abs() + Mat3::from_quat(part.place().turn).abs() * part.shape.extent()))
        })
    }
}
