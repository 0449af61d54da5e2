//! From instances to triangles in the picture, sorted into tiles.

use std::ops::Range;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use wide::f32x4;

use super::TILE_ROWS;
use super::clip::{self, Corner};
use super::lanes::{CENTERS, four};
use super::outline::{Outline, Plane};
use crate::scene::{Instance, View};

/// Runs of instances that are set up side by side.
const BATCHES: usize = 16;

/// The most triangles kept from a batch, which bounds memory.
const MAX_TRIANGLES: usize = 100_000;

/// How many times over opaque triangles may cover a tile. They come nearest first; the rest are left out.
const MAX_LAYERS: usize = 256;

/// How the world maps to pixels.
pub(super) struct Projection {
    /// Subtracted from all positions first, to keep their precision.
    pub origin: Vec3,
    /// Once divided by W, X and Y are pixels, and Z is greater for what is nearer.
    pub matrix: Mat4,
    pub size: (usize, usize),
    /// Whether this is the sun's view, which needs only the depth of what casts shadows.
    pub sun: bool,
}

impl Projection {
    /// W is the distance along the view, and Z is 1.
    pub(super) fn camera(view: &View, size: (usize, usize), aspect: f32) -> Self {
        let x = (view.right * (view.zoom / aspect) + view.forward / 2.0) * size.0 as f32;
        let y = (view.forward / 2.0 - view.up * view.zoom) * size.1 as f32;
        let matrix = Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::W, view.forward.extend(0.0)).transpose();
        Self { origin: view.eye, matrix, size, sun: false }
    }

    fn extent(&self) -> Vec2 {
        Vec2::new(self.size.0 as f32, self.size.1 as f32)
    }

    /// The planes around what it sees, facing in.
    fn frustum(&self) -> [Vec4; 4] {
        let (x, y, w, extent) = (self.matrix.row(0), self.matrix.row(1), self.matrix.row(3), self.extent());
        [x, y, w * extent.x - x, w * extent.y - y].map(|plane| plane / plane.xyz().length())
    }
}

/// A triangle that is ready to draw.
pub(super) struct Triangle {
    pub outline: Outline,
    /// Where its planes have their base.
    pub origin: Vec2,
    pub nearness: Plane<f32>,
    /// Colour and opacity, times nearness.
    pub color: Plane<f32x4>,
    /// The normal, times nearness.
    pub normal: Plane<f32x4>,
    pub glow: bool,
    pub closed: bool,
}

impl Triangle {
    /// From its origin to the left edge of a pixel, halfway down.
    pub(super) fn offset(&self, column: usize, row: usize) -> Vec2 {
        Vec2::new(column as i32 as f32, row as i32 as f32 + 0.5) - self.origin
    }
}

/// Raises a buffer of these rows to the nearness of each triangle. Wherever four elements are looked at, `won` gets
/// the triangle's index, the first element's, and the mask of those where the triangle is now the nearest.
pub(super) fn find_nearest(
    triangles: &[&Triangle],
    rows: &Range<usize>,
    (width, stride): (usize, usize),
    buffer: &mut [f32],
    mut won: impl FnMut(usize, usize, f32x4),
) {
    let mut covered = 0;
    for (index, triangle) in triangles.iter().enumerate() {
        covered += triangle.outline.spans(rows, width, |row, columns| {
            let (start, length) = ((row - rows.start) * stride + columns.start, columns.len());
            let base = f32x4::splat(triangle.nearness.at(triangle.offset(columns.start, row)));
            let (mut x, end) = (CENTERS, f32x4::splat(length as i32 as f32));
            for at in (start..start + length).step_by(4) {
                let (new, old) = (base + x * triangle.nearness.across, f32x4::from(four(buffer, at)));
                let mask = new.simd_gt(old) & x.simd_lt(end);
                buffer[at..at + 4].copy_from_slice(mask.select(new, old).as_array());
                won(index, at, mask);
                x += f32x4::splat(4.0);
            }
        });
        if covered > MAX_LAYERS * width * TILE_ROWS {
            break;
        }
    }
}

/// The triangles of some instances, as one projection sees them.
#[derive(Default)]
pub(super) struct Geometry([Batch; BATCHES]);

impl Geometry {
    pub(super) fn set_up(&mut self, instances: &[Instance], projection: &Projection) {
        let frustum = projection.frustum();
        self.0.par_iter_mut().enumerate().for_each(|(index, batch)| {
            batch.triangles.clear();
            batch.tiles.resize_with(projection.size.1.div_ceil(TILE_ROWS), Vec::new);
            batch.tiles.iter_mut().for_each(Vec::clear);
            for instance in &instances[instances.len() * index / BATCHES..instances.len() * (index + 1) / BATCHES] {
                let (center, radius) = instance.sphere();
                let center = (center - projection.origin).extend(1.0);
                let seen = frustum.iter().all(|plane| plane.dot(center) >= -radius);
                if seen && !(projection.sun && instance.glow) && batch.triangles.len() < MAX_TRIANGLES {
                    batch.add_instance(instance, projection);
                }
            }
        });
    }

    /// The triangles that touch a tile, in the order of their instances.
    pub(super) fn in_tile(&self, tile: usize) -> Vec<&Triangle> {
        let mut triangles = Vec::with_capacity(self.0.iter().map(|batch| batch.tiles[tile].len()).sum());
        for batch in &self.0 {
            triangles.extend(batch.tiles[tile].iter().map(|index| &batch.triangles[*index as usize]));
        }
        triangles
    }
}

#[derive(Default)]
struct Batch {
    triangles: Vec<Triangle>,
    tiles: Vec<Vec<u32>>,
    vertices: Vec<Projected>,
}

#[derive(Clone, Copy)]
struct Projected {
    corner: Corner,
    pixel: Vec2,
    outside: u8,
    needs_cut: bool,
}

impl Batch {
    fn add_instance(&mut self, instance: &Instance, projection: &Projection) {
        let place = Mat4::from_translation(instance.position - projection.origin) * Mat4::from_mat3(instance.basis());
        let matrix = projection.matrix * place;
        let turn = Mat3::from_quat(instance.orientation) * Mat3::from_diagonal(instance.scale.recip());
        let extent = projection.extent();
        let mut vertices = std::mem::take(&mut self.vertices);
        vertices.clear();
        vertices.extend(instance.mesh.vertices.iter().map(|vertex| {
            let position = matrix * vertex.position.extend(1.0);
            let mut corner = Corner { position, ..Corner::default() };
            if !projection.sun {
                corner.color = (vertex.color * instance.color).to_array().into();
                corner.normal = (turn * vertex.normal).normalize_or(Vec3::Y).extend(0.0).to_array().into();
            }
            let (outside, needs_cut) = (clip::outside(position, extent, 0.0), clip::needs_cut(position, extent));
            Projected { corner, pixel: position.xy() / position.w, outside, needs_cut }
        }));

        for &[a, b, c] in &instance.mesh.triangles {
            let (a, b, c) = (&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]);
            if a.outside & b.outside & c.outside != 0 {
                continue;
            }
            if a.needs_cut | b.needs_cut | c.needs_cut {
                let polygon: Vec<_> = clip::cut([a.corner, b.corner, c.corner], extent).collect();
                for last in 2..polygon.len() {
                    let corners = [&polygon[0], &polygon[last - 1], &polygon[last]];
                    self.add(corners.map(|it| it.position.xy() / it.position.w), corners, instance, projection);
                }
            } else {
                self.add([a.pixel, b.pixel, c.pixel], [&a.corner, &b.corner, &c.corner], instance, projection);
            }
        }
        self.vertices = vertices;
    }

    #[inline(always)]
    fn add(&mut self, pixels: [Vec2; 3], [a, b, c]: [&Corner; 3], instance: &Instance, projection: &Projection) {
        // Terrain casts shadows with the slopes that face away from the sun: they are few, and cannot speckle the
        // lit ones.
        let closed = instance.mesh.closed;
        let area = (pixels[2] - pixels[0]).perp_dot(pixels[1] - pixels[0]);
        let facing = if projection.sun && !closed { area < -1e-6 } else { area > 1e-6 };
        if !facing {
            return;
        }
        let Some(outline) = Outline::new(pixels, projection.size) else { return };
        let near = [a.position.z / a.position.w, b.position.z / b.position.w, c.position.z / c.position.w];
        let varying = |a: f32x4, b: f32x4, c: f32x4| match projection.sun {
            true => Plane::default(),
            false => Plane::through(pixels, [a * near[0], b * near[1], c * near[2]]),
        };
        for tile in &mut self.tiles[outline.tiles(projection.size.1)] {
            tile.push(self.triangles.len() as u32);
        }
        self.triangles.push(Triangle {
            outline,
            origin: pixels[0],
            nearness: Plane::through(pixels, near),
            color: varying(a.color, b.color, c.color),
            normal: varying(a.normal, b.normal, c.normal),
            glow: instance.glow,
            closed,
        });
    }
}
