//! What an entity is to physics and to the picture. Saves store these: append variants, never reorder them.

mod checks;
mod compound;
mod hull;
mod layers;
mod polyhedron;

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use compound::{BodyPart, Compound};
pub use layers::{LayerSet, Layers};
pub use polyhedron::{Polyhedron, Surface};

use crate::{Gear, Refused};

/// A triangle, with all that physics and the picture make of it, weighs as much as so many points of terrain.
const TRIANGLE_POINTS: usize = 40;

/// A solid, centred on its origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A box.
    Box {
        /// Edge to edge.
        size: Vec3,
    },
    /// A sphere.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// An upright capsule.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Tip to tip; at least twice the radius.
        height: f32,
    },
    /// An upright cylinder.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Base to top.
        height: f32,
    },
    /// An upright cone.
    Cone {
        /// The radius of its base.
        radius: f32,
        /// Base to tip.
        height: f32,
    },
    /// Terrain.
    Heightfield(Arc<Heightfield>),
    /// A convex hull or a mesh.
    Polyhedron(Arc<Polyhedron>),
    /// Several parts; only for a body.
    Compound(Arc<Compound>),
}

impl Shape {
    /// The same capsule, cylinder or box with another height. It has not been checked.
    pub(crate) fn with_height(&self, height: f32) -> Option<Self> {
        match *self {
            Self::Capsule { radius, .. } => Some(Self::Capsule { radius, height }),
            Self::Cylinder { radius, .. } => Some(Self::Cylinder { radius, height }),
            Self::Box { size } => Some(Self::Box { size: size.with_y(height) }),
            _ => None,
        }
    }

    /// Whether it is one solid with an inside, and no hollows.
    pub fn is_convex(&self) -> bool {
        match self {
            Self::Heightfield(_) | Self::Compound(_) => false,
            Self::Polyhedron(polyhedron) => polyhedron.is_convex(),
            _ => true,
        }
    }

    /// Whether it is triangles with no inside.
    pub(crate) fn is_mesh(&self) -> bool {
        matches!(self, Self::Polyhedron(polyhedron) if !polyhedron.is_convex())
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

    /// Its parts, if it is a compound.
    pub fn parts(&self) -> &[BodyPart] {
        if let Self::Compound(compound) = self { compound.parts() } else { &[] }
    }
}

/// Something that follows from its holder, and is worked out when it is first needed.
pub struct Memo<T>(OnceLock<T>);

impl<T> Memo<T> {
    /// The value, which `make` gives the first time.
    pub fn get(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(make)
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> PartialEq for Memo<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> std::fmt::Debug for Memo<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

/// A grid of heights, at least 2 by 2, centred on its origin in X and Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heightfield {
    /// Points along X.
    pub columns: u32,
    /// Points along Z.
    pub rows: u32,
    /// Edge to edge in X and Z; Y scales the heights.
    pub size: Vec3,
    /// Row after row, from -Z to +Z, each from -X to +X.
    pub heights: Vec<f32>,
    /// A colour for each point, in the same order; empty where the model's one colour serves.
    pub colors: Vec<Color>,
}

/// How a body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    /// It stays where scripts put it.
    Static,
    /// Forces and collisions move it.
    Dynamic,
    /// It moves by its velocity and pushes dynamic bodies; nothing stops it.
    Kinematic,
    /// It stays upright, moves by its velocity, falls, slides along walls and climbs steps.
    Character,
    /// It stops nothing and reports what enters and leaves it. It moves by its velocity.
    Trigger,
}

impl BodyKind {
    /// Whether gravity and impulses move it.
    #[inline]
    pub(crate) fn is_loose(self) -> bool {
        matches!(self, Self::Dynamic | Self::Character)
    }

    /// How it behaves, given whether it is attached. A parent overrides gravity and collisions.
    #[inline]
    pub(crate) fn acting(self, is_attached: bool) -> Self {
        if is_attached && self.is_loose() { Self::Kinematic } else { self }
    }
}

/// An entity's body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyDef {
    /// How it moves.
    pub kind: BodyKind,
    /// Its solid.
    pub shape: Shape,
    /// Kilograms; `None` derives it from the volume.
    pub mass: Option<f32>,
    /// Its wheels and buoyancy.
    pub gear: Option<Arc<Gear>>,
    /// The coefficient of friction.
    pub friction: f32,
    /// How much it bounces, from 0 to 1.
    pub restitution: f32,
    /// How much of gravity acts on a dynamic body or a character.
    pub gravity_scale: f32,
    /// A character that a script moves with `physics.slide`: the step leaves its position and velocity alone.
    pub manual: bool,
    /// `None` for a body of the default layer that meets all.
    pub layers: Option<Arc<Layers>>,
}

impl BodyDef {
    /// A body with the defaults for all else.
    pub fn new(kind: BodyKind, shape: Shape) -> Self {
        Self {
            kind,
            shape,
            mass: None,
            gear: None,
            friction: 0.5,
            restitution: 0.0,
            gravity_scale: 1.0,
            manual: false,
            layers: None,
        }
    }

    /// A character's body with another height, if `body` is one that can have it.
    pub(crate) fn with_height(body: Option<&Self>, height: f32) -> Result<Self, Refused> {
        let character = body.filter(|body| body.kind == BodyKind::Character);
        let Some((body, shape)) = character.and_then(|body| Some((body, body.shape.with_height(height)?))) else {
            let why = "only a `character` that is a capsule, a cylinder or a box has a height to set";
            return Err(Refused::Part(why.into()));
        };
        let body = Self { shape, ..body.clone() };
        body.check().map_err(Refused::Part)?;
        Ok(body)
    }

    /// Its part of that number, unless that has broken off.
    pub fn part(&self, number: u16) -> Option<&BodyPart> {
        self.shape.parts().iter().find(|part| part.number == number)
    }
}

/// Red, green, blue and opacity, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);
