//! One frame as plain data, which says nothing of how it is drawn.

mod builder;
mod canvas;
mod hud;
mod lines;
mod panels;
mod solids;
mod terrain;
mod view;

use std::sync::{Arc, OnceLock};

use glam::{Mat3, Quat, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

pub use builder::SceneBuilder;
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
    /// What is drawn over the world.
    pub interface: Interface,
}

/// Sun, sky and fog. Colours are sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug)]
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
    neighbours: OnceLock<Vec<[u32; 3]>>,
}

impl Mesh {
    fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>, closed: bool) -> Arc<Self> {
        let bounds = vertices
            .iter()
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], vertex| [low.min(vertex.position), high.max(vertex.position)]);
        Arc::new(Self { vertices, triangles, bounds, closed, neighbours: OnceLock::new() })
    }

    /// For each triangle, the one across the edge that starts at each corner; `u32::MAX` at a crease or a border.
    pub fn neighbours(&self) -> &[[u32; 3]] {
        self.neighbours.get_or_init(|| {
            let edges = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
            let faces = self.triangles.iter().zip(0..);
            let owners: FxHashMap<_, u32> =
                faces.flat_map(|(face, index)| edges(face).map(|edge| (edge, index))).collect();
            let across = |(from, to)| owners.get(&(to, from)).copied().unwrap_or(u32::MAX);
            self.triangles.iter().map(|face| edges(face).map(across)).collect()
        })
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
}

impl Instance {
    /// Its turn and stretch together.
    pub fn basis(&self) -> Mat3 {
        Mat3::from_quat(self.orientation) * Mat3::from_diagonal(self.scale)
    }

    /// The centre and the radius of a sphere around it.
    pub fn sphere(&self) -> (Vec3, f32) {
        let [low, high] = self.mesh.bounds.map(|corner| corner * self.scale);
        (self.position + self.orientation * low.midpoint(high), low.distance(high) / 2.0)
    }

    /// How far a point is from the box around it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let [low, high] = self.mesh.bounds.map(|corner| corner * self.scale);
        let local = self.orientation.inverse() * (point - self.position);
        local.distance(local.max(low).min(high))
    }
}

/// Flat triangles over the world, from back to front.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The triangles, in either winding.
    pub triangles: Vec<[InterfaceVertex; 3]>,
    /// The shapes of letters.
    pub atlas: Arc<Atlas>,
}

/// A corner of a triangle of the [`Interface`].
#[derive(Clone, Copy, Debug)]
pub struct InterfaceVertex {
    /// Pixels from the picture's top left.
    pub position: Vec2,
    /// Texels from the atlas's top left; zero at all three corners for a plain fill.
    pub texel: Vec2,
    /// sRGB, premultiplied, and opacity.
    pub color: [u8; 4],
}

/// A texture of opacities.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// Texels in a row.
    pub width: usize,
    /// Row after row.
    pub coverage: Vec<u8>,
}

/// The greatest coordinate or size that is drawn, in metres. Its square is far from overflowing.
const REACH: f32 = 1e9;

/// False for NaN too.
fn within_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(REACH)).all()
}

fn unit_color(color: tidelock_sim::Color) -> Vec4 {
    Vec4::from_array(color.0.map(f32::from)) / 255.0
}

/// Two triangles for each cell of a grid of vertices, split along the diagonal that physics uses for terrain.
fn grid_triangles(columns: usize, rows: usize) -> Vec<[u32; 3]> {
    let (columns, rows) = (columns as u32, rows as u32);
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    cells.flat_map(|at| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]]).collect()
}
