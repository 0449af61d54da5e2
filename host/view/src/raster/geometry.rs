//! The triangles that a projection sees, and which is nearest at each pixel.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use wide::f32x4;

use super::TILE_ROWS;
use super::batch::Batch;
use super::lanes::{CENTERS, four};
use super::outline::{Outline, Plane};
use super::smooth::Edge;
use crate::scene::{Instance, View};

/// Runs of instances that are set up side by side.
const BATCHES: usize = 16;

/// How many times over opaque triangles may cover a tile. They come nearest first; the rest are left out.
const MAX_LAYERS: usize = 256;

/// How the world maps to pixels.
pub(super) struct Projection {
    /// Subtracted from all positions first, to keep their precision.
    pub origin: Vec3,
    /// Once divided by W, X and Y are pixels, and Z is greater for what is nearer.
    pub matrix: Mat4,
    pub size: (usize, usize),
    pub purpose: Purpose,
}

/// What triangles are set up for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Only the depth of what casts shadows.
    Shadow,
    /// Depth, colour, and the edges to smooth.
    Opaque,
    /// Depth and colour.
    Translucent,
}

impl Projection {
    /// W is the distance along the view, and Z is 1.
    pub(super) fn camera(view: &View, size: (usize, usize), aspect: f32) -> Self {
        let x = (view.right * (view.zoom / aspect) + view.forward / 2.0) * size.0 as f32;
        let y = (view.forward / 2.0 - view.up * view.zoom) * size.1 as f32;
        let matrix = Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::W, view.forward.extend(0.0)).transpose();
        Self { origin: view.eye, matrix, size, purpose: Purpose::Opaque }
    }

    pub(super) fn for_sun(&self) -> bool {
        self.purpose == Purpose::Shadow
    }

    pub(super) fn extent(&self) -> Vec2 {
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
    /// The index of its instance.
    pub instance: u32,
    /// One of [`finish`](super::row::finish).
    pub finish: f32,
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
            batch.clear(projection.size.1.div_ceil(TILE_ROWS));
            let own = instances.len() * index / BATCHES..instances.len() * (index + 1) / BATCHES;
            for (instance, index) in instances[own.clone()].iter().zip(own) {
                let (center, radius) = instance.sphere();
                let center = (center - projection.origin).extend(1.0);
                if frustum.iter().all(|plane| plane.dot(center) >= -radius) && !(projection.for_sun() && instance.glow)
                {
                    batch.add(instance, index as u32, projection);
                }
            }
        });
    }

    /// The triangles that touch a tile, in the order of their instances.
    pub(super) fn triangles(&self, tile: usize) -> Vec<&Triangle> {
        let mut triangles = Vec::new();
        self.0.iter().for_each(|batch| triangles.extend(batch.triangles.in_tile(tile)));
        triangles
    }

    /// The edges to smooth in a tile, in the order of their instances.
    pub(super) fn edges(&self, tile: usize) -> impl Iterator<Item = &Edge> {
        self.0.iter().flat_map(move |batch| batch.edges.in_tile(tile))
    }
}
