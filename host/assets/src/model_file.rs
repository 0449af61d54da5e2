//! A model from a file, as plain data.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};
use tidelock_vfs::Problem;

use crate::geometry::bounds;
use crate::{Asset, Geometry, Image, Library};

/// A model from a file.
#[derive(Clone, Debug, Default)]
pub struct ModelFile {
    /// Its nodes, each after its parent.
    pub nodes: Vec<Node>,
    /// Its clips.
    pub clips: Vec<FileClip>,
    /// The least and the greatest corner of a box around it at rest.
    pub bounds: [Vec3; 2],
    /// How far from its origin any of it can be, in any of its clips.
    pub reach: f32,
    /// What is drawn of it.
    pub pieces: Vec<Piece>,
    /// Its skins.
    pub skins: Vec<Skin>,
    /// Whether it stands in for a file that is missing or broken.
    pub is_placeholder: bool,
    pub(crate) bytes: usize,
    /// The files that it names, each with its hash if it could be read.
    pub(crate) other_files: Vec<(String, Option<blake3::Hash>)>,
}

/// Triangles of one material, at a node.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The index of the node that places it, unless a skin does, and has the weights of its morph targets.
    pub node: usize,
    /// The index of its skin, which has every joint that the geometry names.
    pub skin: Option<usize>,
    /// Its triangles.
    pub geometry: Arc<Geometry>,
    /// How they look.
    pub material: Material,
}

/// How a [`Piece`] looks.
#[derive(Clone, Debug)]
pub struct Material {
    /// sRGB and opacity, from 0 to 1.
    pub color: Vec4,
    /// Multiplies the colour.
    pub texture: Option<Arc<Image>>,
    /// Whether it can be seen through. If not, texels less than half opaque are holes.
    pub is_blended: bool,
    /// Whether it is seen from behind too.
    pub two_sided: bool,
    /// Whether it is unlit.
    pub glow: bool,
}

/// The nodes that bend a mesh.
#[derive(Clone, Debug)]
pub struct Skin {
    /// The index of each node, and what takes a point of the mesh into that node's space.
    pub joints: Vec<(usize, Affine3A)>,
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
    /// In its own space, the least and the greatest corner of a box around the points that it moves most.
    pub bulk: Option<[Vec3; 2]>,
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

impl ModelFile {
    /// For each node, how far from the origin its clips can take it, and how much they can enlarge it.
    fn ranges(&self) -> Vec<(f32, f32)> {
        let own = |node: &Node| (node.translation.length(), node.scale.abs().max_element());
        let mut ranges: Vec<_> = self.nodes.iter().map(own).collect();
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            let (skipped, step) = if track.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
            let keys = track.values.as_chunks().0.iter().skip(skipped).step_by(step).map(|key| Vec3::from(*key));
            let (distance, scale) = &mut ranges[track.node];
            match track.channel {
                Channel::Translation => *distance = keys.map(Vec3::length).fold(*distance, f32::max),
                Channel::Scale => *scale = keys.map(|key| key.abs().max_element()).fold(*scale, f32::max),
                Channel::Rotation | Channel::Morphs => {}
            }
        }
        for (at, node) in self.nodes.iter().enumerate() {
            let (distance, scale) = node.parent.map_or((0.0, 1.0), |parent| ranges[parent]);
            ranges[at] = (distance + scale * ranges[at].0, scale * ranges[at].1);
        }
        ranges
    }

    /// Works out its bounds, its reach, and the bulk of each node.
    pub(crate) fn measure(&mut self) {
        let mut rest: Vec<Affine3A> = Vec::new();
        for node in &self.nodes {
            let own = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            rest.push(node.parent.map_or(own, |parent| rest[parent] * own));
        }
        let (ranges, mut reach, mut corners) = (self.ranges(), 0.0_f32, Vec::new());
        for Piece { node, skin, geometry, .. } in &self.pieces {
            let moves = geometry.morphs.iter().flatten().map(|[moved, _]| moved.length_squared());
            let morphed = 2.0 * moves.fold(0.0, f32::max).sqrt();
            let places = geometry.points.iter().enumerate().map(|(at, point)| {
                let joint = skin.map(|skin| self.skins[skin].joints[usize::from(geometry.influences[at][0].0)]);
                let (node, inverse) = joint.unwrap_or((*node, Affine3A::IDENTITY));
                let local = inverse.transform_point3(point.position);
                let [low, high] = self.nodes[node].bulk.unwrap_or([local; 2]);
                self.nodes[node].bulk = Some([low.min(local), high.max(local)]);
                let slack = morphed * inverse.x_axis.length();
                reach = reach.max(ranges[node].0 + ranges[node].1 * (local.length() + slack));
                rest[node].transform_point3(local)
            });
            corners.extend(bounds(places.filter(|place| place.is_finite())));
        }
        (self.bounds, self.reach) = (bounds(corners.into_iter()), reach.min(1e9));
    }
}

impl Asset for ModelFile {
    fn decode(bytes: &[u8], path: &str, library: &Library) -> Result<Self, Problem> {
        crate::gltf::read(bytes, path, library)
    }

    /// It has no pieces: a chequered cube of 1 m is drawn for it, at any scale.
    fn placeholder() -> Self {
        Self { bounds: [Vec3::splat(-0.5), Vec3::splat(0.5)], reach: 0.9, is_placeholder: true, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn outlasts_reload(&self, later: &Library) -> bool {
        let hash_of = |path| later.vfs().read(path).ok().map(|bytes| blake3::hash(&bytes));
        self.other_files.iter().all(|(path, hash)| hash.is_some() && *hash == hash_of(path))
    }
}
