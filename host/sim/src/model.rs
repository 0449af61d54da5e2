//! What an entity looks and sounds like. Saves store these: append variants, never reorder them.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::limits::usable;
use crate::{Color, Scenery, Shape, SoundSource};

/// What an entity looks and sounds like.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Its slots.
    pub parts: Vec<ModelPart>,
    /// The full path of a file of clips that are written as data.
    pub clips: Option<Arc<str>>,
    /// The clip that loops while no other plays.
    pub animation: Option<Arc<str>>,
}

/// One slot of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelPart {
    /// What scripts, clips and other slots call it.
    pub name: Option<Arc<str>>,
    /// The slot or the bone that it hangs from, in place of the entity.
    pub parent: Option<Arc<str>>,
    /// What it holds.
    pub content: Content,
    /// Its colour.
    pub color: Color,
    /// Where its centre is, from its parent's.
    pub offset: Vec3,
    /// Pitch, yaw and roll, on top of its parent's.
    pub rotation: Vec3,
    /// Its stretch, which what hangs from it shares.
    pub scale: Vec3,
    /// Whether it shines by itself, unlit and casting no shadow.
    pub glow: bool,
}

/// What a slot holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// A solid.
    Shape(Shape),
    /// The full path of a glTF file.
    File(Arc<str>),
    /// Nothing: a joint, or a place to attach things.
    Empty,
    /// A light, an emitter, fog or water.
    Scenery(Box<Scenery>),
    /// A sound that loops.
    Sound(Box<SoundSource>),
}

impl ModelPart {
    /// A slot at the entity's centre.
    pub fn new(content: Content, color: Color) -> Self {
        Self {
            name: None,
            parent: None,
            content,
            color,
            offset: Vec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            glow: false,
        }
    }

    /// Its solid, if it holds one.
    pub fn shape(&self) -> Option<&Shape> {
        if let Content::Shape(shape) = &self.content { Some(shape) } else { None }
    }
}

impl Model {
    /// A model of these slots alone.
    pub fn of(parts: Vec<ModelPart>) -> Self {
        Self { parts, ..Self::default() }
    }

    /// Says what is wrong with it, if the picture cannot take it.
    pub fn check(&self) -> Result<(), String> {
        self.parts.iter().try_for_each(|part| {
            usable("offset", part.offset).and(usable("rotation", part.rotation)).map_err(|why| why.to_string())?;
            match &part.content {
                Content::Shape(shape) => shape.check(),
                Content::File(_) | Content::Empty => Ok(()),
                Content::Scenery(scenery) => scenery.check(),
                Content::Sound(source) => source.check(),
            }
        })
    }
}
