//! From instances to triangles and edges in the picture, sorted into tiles.

use std::ops::Range;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4Swizzles};
use wide::f32x4;

use super::clip::{self, Corner};
use super::geometry::{Projection, Purpose, Triangle};
use super::outline::{Outline, Plane};
use super::row::finish;
use super::smooth::Edge;
use crate::scene::Instance;

/// The most triangles and edges in a batch, which bounds memory. Further instances are left out.
const MAX_ITEMS: usize = 200_000;

/// The most triangles that a batch looks at, which bounds time likewise.
const MAX_WORK: usize = 500_000;

/// Items, and a list for each tile of those that touch it.
pub(super) struct Bins<T> {
    items: Vec<T>,
    tiles: Vec<Vec<u32>>,
}

impl<T> Default for Bins<T> {
    fn default() -> Self {
        Self { items: Vec::new(), tiles: Vec::new() }
    }
}

impl<T> Bins<T> {
    fn clear(&mut self, tiles: usize) {
        self.items.clear();
        self.tiles.resize_with(tiles, Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    fn push(&mut self, tiles: Range<usize>, item: T) {
        self.tiles[tiles].iter_mut().for_each(|tile| tile.push(self.items.len() as u32));
        self.items.push(item);
    }

    pub(super) fn in_tile(&self, tile: usize) -> impl Iterator<Item = &T> {
        self.tiles[tile].iter().map(|index| &self.items[*index as usize])
    }
}

/// What one thread sets up at a time.
#[derive(Default)]
pub(super) struct Batch {
    pub triangles: Bins<Triangle>,
    pub edges: Bins<Edge>,
    vertices: Vec<Projected>,
    /// For each triangle of the instance at hand, whether it was drawn uncut.
    whole: Vec<bool>,
    work: usize,
}

#[derive(Clone, Copy)]
struct Projected {
    corner: Corner,
    pixel: Vec2,
    nearness: f32,
    outside: u8,
    needs_cut: bool,
}

impl Projected {
    #[inline(always)]
    fn new(corner: Corner, extent: Vec2) -> Self {
        let (position, scale) = (corner.position, corner.position.w.recip());
        let (outside, needs_cut) = (clip::outside(position, extent, 0.0), clip::needs_cut(position, extent));
        Self { corner, pixel: position.xy() * scale, nearness: position.z * scale, outside, needs_cut }
    }
}

/// The instance at hand.
struct Source<'a> {
    instance: &'a Instance,
    index: u32,
    projection: &'a Projection,
}

impl Batch {
    pub(super) fn clear(&mut self, tiles: usize) {
        self.triangles.clear(tiles);
        self.edges.clear(tiles);
        self.work = 0;
    }

    pub(super) fn add(&mut self, instance: &Instance, index: u32, projection: &Projection) {
        self.work += instance.mesh.triangles.len();
        if self.work > MAX_WORK || self.triangles.items.len() + self.edges.items.len() > MAX_ITEMS {
            return;
        }
        let (source, extent) = (Source { instance, index, projection }, projection.extent());
        let smooth = projection.purpose == Purpose::Opaque;
        source.project(&mut self.vertices);
        self.whole.clear();
        for &[a, b, c] in &instance.mesh.triangles {
            let (a, b, c) = (&self.vertices[a as usize], &self.vertices[b as usize], &self.vertices[c as usize]);
            let (seen, cut) = (a.outside & b.outside & c.outside == 0, a.needs_cut | b.needs_cut | c.needs_cut);
            self.whole.push(seen && !cut && source.triangle([a, b, c], &mut self.triangles));
            if seen && cut {
                let corners = clip::cut([a.corner, b.corner, c.corner], extent);
                let fan: Vec<_> = corners.map(|corner| Projected::new(corner, extent)).collect();
                let drawn = (2..fan.len())
                    .filter(|&at| source.triangle([&fan[0], &fan[at - 1], &fan[at]], &mut self.triangles));
                if drawn.count() > 0 && smooth {
                    (0..fan.len()).for_each(|at| source.edge(&fan[at], &fan[(at + 1) % fan.len()], &mut self.edges));
                }
            }
        }
        if smooth {
            self.add_silhouette(&source);
        }
    }

    /// Adds the edges at which the instance ends or folds.
    fn add_silhouette(&mut self, source: &Source) {
        let mesh = &source.instance.mesh;
        let faces = mesh.triangles.iter().zip(mesh.neighbours()).zip(&self.whole);
        for ((face, neighbours), _) in faces.filter(|(_, whole)| **whole) {
            for side in 0..3 {
                if self.whole.get(neighbours[side] as usize) != Some(&true) {
                    let (from, to) = (face[side] as usize, face[(side + 1) % 3] as usize);
                    source.edge(&self.vertices[from], &self.vertices[to], &mut self.edges);
                }
            }
        }
    }
}

impl Source<'_> {
    fn project(&self, vertices: &mut Vec<Projected>) {
        let Self { instance, projection, .. } = self;
        let place = Mat4::from_translation(instance.position - projection.origin) * Mat4::from_mat3(instance.basis());
        let (matrix, extent) = (projection.matrix * place, projection.extent());
        let turn = Mat3::from_quat(instance.orientation) * Mat3::from_diagonal(instance.scale.recip());
        vertices.clear();
        vertices.extend(instance.mesh.vertices.iter().map(|vertex| {
            let mut corner = Corner { position: matrix * vertex.position.extend(1.0), ..Corner::default() };
            if !projection.for_sun() {
                corner.color = (vertex.color * instance.color).to_array().into();
                corner.normal = (turn * vertex.normal).normalize_or(Vec3::Y).extend(0.0).to_array().into();
            }
            Projected::new(corner, extent)
        }));
    }

    /// Adds a triangle, and tells whether it faces the right way.
    #[inline(always)]
    fn triangle(&self, [a, b, c]: [&Projected; 3], triangles: &mut Bins<Triangle>) -> bool {
        let (projection, closed) = (self.projection, self.instance.mesh.closed);
        let area = (c.pixel - a.pixel).perp_dot(b.pixel - a.pixel);
        // Terrain casts shadows with the slopes that face away from the sun: they are few, and cannot speckle the
        // lit ones.
        let facing = if projection.for_sun() && !closed { area < -1e-6 } else { area > 1e-6 };
        let pixels = [a.pixel, b.pixel, c.pixel];
        if facing && let Some(outline) = Outline::new(pixels, projection.size) {
            let varying = |at_a: f32x4, at_b: f32x4, at_c: f32x4| match projection.for_sun() {
                true => Plane::default(),
                false => Plane::through(pixels, [at_a * a.nearness, at_b * b.nearness, at_c * c.nearness]),
            };
            let triangle = Triangle {
                outline,
                origin: a.pixel,
                nearness: Plane::through(pixels, [a.nearness, b.nearness, c.nearness]),
                color: varying(a.corner.color, b.corner.color, c.corner.color),
                normal: varying(a.corner.normal, b.corner.normal, c.corner.normal),
                instance: self.index,
                finish: match (self.instance.glow, closed) {
                    (true, _) => finish::GLOW,
                    (false, false) => finish::GROUND,
                    (false, true) => finish::SOLID,
                },
            };
            triangles.push(outline.tiles(projection.size.1), triangle);
        }
        facing
    }

    fn edge(&self, from: &Projected, to: &Projected, edges: &mut Bins<Edge>) {
        let edge =
            Edge { from: from.pixel.extend(from.nearness), to: to.pixel.extend(to.nearness), instance: self.index };
        edges.push(edge.tiles(self.projection.size.1), edge);
    }
}
