//! A model from a file, as plain data.

use glam::{Quat, Vec3};

/// A model from a file.
#[derive(Clone, Debug, Default)]
pub struct ModelFile {
    /// Its nodes, each after its parent.
    pub nodes: Vec<Node>,
    /// Its clips.
    pub clips: Vec<FileClip>,
    /// The least and the greatest corner of a box around it at rest.
    pub bounds: [Vec3; 2],
}

/// A bone, or whatever else has a place in a [`ModelFile`].
#[derive(Clone, Debug)]
pub struct Node {
    /// Its name; empty for none.
    pub name: String,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// Where it rests, from its parent.
    pub translation: Vec3,
    /// How it is turned at rest, of length 1.
    pub rotation: Quat,
    /// How it is stretched at rest.
    pub scale: Vec3,
    /// The name and the resting weight of each morph target of its mesh.
    pub morphs: Vec<(String, f32)>,
}

/// A clip of a [`ModelFile`].
#[derive(Clone, Debug)]
pub struct FileClip {
    /// Its name, which no other clip of the file has.
    pub name: String,
    /// What it moves.
    pub tracks: Vec<Track>,
}

/// The keys of one property of one node. All numbers are finite.
#[derive(Clone, Debug)]
pub struct Track {
    /// The index of the node.
    pub node: usize,
    /// What of it changes.
    pub channel: Channel,
    /// How it goes from key to key.
    pub interpolation: Interpolation,
    /// The seconds of each key: at least one, from zero up, and in order.
    pub times: Vec<f32>,
    /// For each key, as many numbers as the channel has; under [`Interpolation::Cubic`] three times as many: the
    /// tangent in, the value, and the tangent out.
    pub values: Vec<f32>,
}

/// A property of a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Three numbers.
    Translation,
    /// Four numbers: X, Y, Z and W.
    Rotation,
    /// Three numbers.
    Scale,
    /// A number for each morph target.
    Morphs,
}

/// How a [`Track`] goes from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps.
    Step,
    /// Evenly.
    Linear,
    /// Along a Hermite spline.
    Cubic,
}

impl crate::Asset for ModelFile {
    fn decode(_: &[u8], _: &str, _: &crate::Library) -> Result<Self, tidelock_vfs::Problem> {
        Err(tidelock_vfs::Problem::error("this is no model"))
    }

    fn placeholder() -> Self {
        Self::default()
    }
}
