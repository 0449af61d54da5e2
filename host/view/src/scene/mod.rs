//! One frame as plain data, which says nothing of how it is drawn.

mod builder;
mod dressing;
mod meshes;
mod patches;
mod placing;
mod plan;
mod sight;
mod solids;
mod terrain;
mod view;

use std::sync::{Arc, OnceLock};

use glam::{Mat3, Quat, Vec2, Vec3, Vec4};
use tidelock_assets::Image;

use crate::raster::Facets;

pub use builder::SceneBuilder;
pub use dressing::*;
pub(crate) use placing::PlacedScenery;
pub use view::View;

/// All that a frame shows.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The point of view.
    pub view: View,
    /// Sun, sky and fog.
    pub lights: Lights,
    /// The solid instances, nearest first.
    pub opaque: Vec<Instance>,
    /// The instances that can be seen through, farthest first. They cast no shadow.
    pub translucent: Vec<Instance>,
    /// Lights beside the sun, the most telling first.
    pub lamps: Vec<Lamp>,
    /// Bodies of fog, nearest first.
    pub mists: Vec<Mist>,
    /// Surfaces of water.
    pub waters: Vec<Water>,
    /// Marks on solid surfaces, oldest first.
    pub decals: Vec<Decal>,
    /// Particles, farthest first.
    pub sprites: Vec<Sprite>,
    /// Seconds of game time, which move waves and clouds.
    pub time: f64,
    /// How much care is taken.
    pub quality: Quality,
}

impl Scene {
    /// Nothing but the sky.
    pub fn empty(view: View, lights: Lights) -> Self {
        let (opaque, translucent, lamps, mists, waters, decals, sprites, time, quality) = Default::default();
        Self { view, lights, opaque, translucent, lamps, mists, waters, decals, sprites, time, quality }
    }
}

/// How much care is taken over a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    /// For slow machines.
    Low,
    /// Enough for 60 frames a second on two cores.
    #[default]
    Medium,
    /// The best.
    High,
}

/// Sun, sky and fog. Colours are sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lights {
    /// Toward the sun, of length 1.
    pub sun_direction: Vec3,
    /// The colour of sunlight.
    pub sun: Vec3,
    /// The sky overhead.
    pub sky: Vec3,
    /// The sky at and below the horizon.
    pub horizon: Vec3,
    /// One over the distance at which fog hides everything; zero for no fog.
    pub fog_density: f32,
    /// How much of the sky is cloud, from 0 to 1.
    pub clouds: f32,
    /// Metres in X and Z that the clouds have drifted.
    pub cloud_drift: Vec2,
    /// From 0 by day to 1, when stars show, and the disc at `sun_direction` is the moon.
    pub night: f32,
    /// How wet surfaces are, from 0 to 1.
    pub wetness: f32,
}

impl Lights {
    /// The light of the whole sky, as the squares of sRGB values.
    pub(crate) fn skylight(&self) -> Vec3 {
        (self.sky * self.sky).midpoint(self.horizon * self.horizon)
    }
}

/// Triangles that can be placed many times.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// Its vertices.
    pub vertices: Vec<Vertex>,
    /// Indices of vertices, anticlockwise from the side that is seen.
    pub triangles: Vec<[u32; 3]>,
    /// The least and the greatest corner of a box around it.
    pub bounds: [Vec3; 2],
    /// Whether it encloses a solid, as terrain does not.
    pub closed: bool,
    facets: OnceLock<Facets>,
}

impl Mesh {
    /// A mesh of these triangles, whose indices must be in range.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>, closed: bool) -> Arc<Self> {
        let bounds = vertices
            .iter()
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], vertex| [low.min(vertex.position), high.max(vertex.position)]);
        Arc::new(Self { vertices, triangles, bounds, closed, facets: OnceLock::new() })
    }

    pub(crate) fn facets(&self) -> &Facets {
        self.facets.get_or_init(|| Facets::of(self))
    }

    /// Takes the time to make it quicker to draw, for one that many frames will use.
    fn for_keeping(self: Arc<Self>) -> Arc<Self> {
        self.facets.get_or_init(|| Facets::welded(&self));
        self
    }
}

/// A point of a [`Mesh`].
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Out of the surface.
    pub normal: Vec3,
    /// sRGB and opacity, from 0 to 1.
    pub color: Vec4,
    /// Its place on the texture, which repeats: 0 to 1 from the top left.
    pub uv: Vec2,
}

/// A mesh at a place in the world.
#[derive(Clone, Debug)]
pub struct Instance {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// Where the mesh's origin is.
    pub position: Vec3,
    /// Which way it is turned.
    pub orientation: Quat,
    /// Its stretch along its own axes, above zero.
    pub scale: Vec3,
    /// Multiplies the colours of the vertices.
    pub color: Vec4,
    /// Whether it is unlit and casts no shadow.
    pub glow: bool,
    /// Multiplies the colours too. On an opaque instance, texels less than half opaque are holes.
    pub texture: Option<Arc<Image>>,
    /// Multiplies the vertices' places on the texture.
    pub tiling: Vec2,
    /// Whether its triangles are seen from behind too.
    pub two_sided: bool,
    /// Whether a translucent instance adds its light to what is behind it.
    pub additive: bool,
}

impl Instance {
    /// A white, lit mesh, neither turned nor stretched.
    pub fn new(mesh: Arc<Mesh>, position: Vec3) -> Self {
        Self {
            mesh,
            position,
            orientation: Quat::IDENTITY,
            scale: Vec3::ONE,
            color: Vec4::ONE,
            glow: false,
            texture: None,
            tiling: Vec2::ONE,
            two_sided: false,
            additive: false,
        }
    }

    /// Its turn and stretch together.
    pub fn basis(&self) -> Mat3 {
        Mat3::from_quat(self.orientation) * Mat3::from_diagonal(self.scale)
    }

    /// How far a point is from the box around it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let [low, high] = self.mesh.bounds.map(|corner| corner * self.scale);
        let local = self.orientation.inverse() * (point - self.position);
        local.distance(local.max(low).min(high))
    }
}

/// The greatest coordinate or size that is drawn, in metres. Its square is far from overflowing.
const REACH: f32 = 1e9;

/// False for NaN too.
pub(crate) fn within_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(REACH)).all()
}

pub(crate) fn unit_color(color: tidelock_sim::Color) -> Vec4 {
    Vec4::from_array(color.0.map(f32::from)) / 255.0
}

/// Two triangles for each cell of a grid of vertices, split along the diagonal that physics uses for terrain.
pub(crate) fn grid_triangles(columns: usize, rows: usize) -> Vec<[u32; 3]> {
    let (columns, rows) = (columns as u32, rows as u32);
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    cells.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]).collect()
}
