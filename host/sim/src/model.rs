//! What an entity looks and sounds like. Saves store these: append variants, never reorder them.

mod edits;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use edits::{Edit, SlotKeys};

use crate::limits::{between, each_between, usable};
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
    /// How it differs from its class's model, if it is that with some slots changed.
    pub edits: Option<Vec<Edit>>,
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
    /// Whether it adds its light to what is behind it.
    pub additive: bool,
    /// Whether it is seen and heard. [`Model::is_shown`] also asks what it hangs from.
    pub visible: bool,
    /// The full path of the image on its solid, or of one in place of its file's.
    pub texture: Option<Arc<str>>,
    /// How many times the image repeats, across and down.
    pub tiling: Vec2,
    /// How readily it bends in the wind; 0 for not at all.
    pub sway: f32,
    /// It is drawn when its entity is at least this far from the camera.
    pub near: f32,
    /// It is drawn when its entity is nearer to the camera than this.
    pub far: f32,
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
            additive: false,
            visible: true,
            texture: None,
            tiling: Vec2::ONE,
            sway: 0.0,
            near: 0.0,
            far: f32::MAX,
        }
    }

    /// Its solid, if it holds one.
    pub fn shape(&self) -> Option<&Shape> {
        if let Content::Shape(shape) = &self.content { Some(shape) } else { None }
    }

    /// The paths of the files that it names.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Arc<str>> {
        let of_content = match &mut self.content {
            Content::File(path) => vec![path],
            Content::Scenery(scenery) => scenery.files_mut().collect(),
            Content::Sound(source) => vec![&mut source.file],
            Content::Shape(_) | Content::Empty => Vec::new(),
        };
        of_content.into_iter().chain(&mut self.texture)
    }

    /// Says what is wrong with it, if the picture cannot take it.
    pub fn check(&self) -> Result<(), String> {
        usable("offset", self.offset).and(usable("rotation", self.rotation))?;
        each_between("scale", self.scale.to_array(), 0.0, 1e6)?;
        each_between("tiling", self.tiling.to_array(), -1e6, 1e6)?;
        between("sway", self.sway, 0.0, 10.0)?;
        between("near", self.near, 0.0, 1e9)?;
        if self.far.is_nan() || self.far <= self.near {
            return Err(format!("`far` must be more than `near`, which is {}, but is {}", self.near, self.far));
        }
        match &self.content {
            Content::Shape(shape) => shape.check(),
            Content::File(_) | Content::Empty => Ok(()),
            Content::Scenery(scenery) => scenery.check(),
            Content::Sound(source) => source.check(),
        }
    }
}

impl Model {
    /// The most slots in a model.
    pub const MOST_SLOTS: usize = 1024;
    /// The most slots that one may hang from, one above another.
    pub const MOST_DEPTH: usize = 32;

    /// A model of these slots alone.
    pub fn of(parts: Vec<ModelPart>) -> Self {
        Self { parts, ..Self::default() }
    }

    /// The index of the slot with a name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name.as_deref() == Some(name))
    }

    /// A slot, then the slot that it hangs from, and so on. It ends at a bone, and after [`Self::MOST_DEPTH`] parents.
    pub fn lineage(&self, slot: usize) -> impl Iterator<Item = usize> {
        let parent = |slot: &usize| self.find(self.parts[*slot].parent.as_ref()?);
        std::iter::successors(Some(slot), parent).take(Self::MOST_DEPTH + 1)
    }

    /// A slot and all that hang from it, in the model's order.
    pub fn subtree(&self, top: usize) -> Vec<usize> {
        let named = self.parts.iter().enumerate().rev().filter_map(|(at, part)| Some((part.name.as_deref()?, at)));
        let named: rustc_hash::FxHashMap<_, _> = named.collect();
        let parents: Vec<_> = self.parts.iter().map(|part| named.get(part.parent.as_deref()?).copied()).collect();
        let lineage = |at| std::iter::successors(Some(at), |at: &usize| parents[*at]).take(Self::MOST_DEPTH + 1);
        (0..self.parts.len()).filter(|&at| lineage(at).any(|above| above == top)).collect()
    }

    /// Whether a slot is visible, and so are the slots that it hangs from.
    pub fn is_shown(&self, slot: usize) -> bool {
        self.lineage(slot).all(|slot| self.parts[slot].visible)
    }

    /// The paths of the files that it names.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Arc<str>> {
        self.parts.iter_mut().flat_map(ModelPart::files_mut).chain(&mut self.clips)
    }

    /// Says what is wrong with it, if the picture cannot take it.
    pub fn check(&self) -> Result<(), String> {
        if self.parts.len() > Self::MOST_SLOTS {
            return Err("a model has at most 1,024 slots".into());
        }
        self.parts.iter().try_for_each(ModelPart::check)
    }
}
