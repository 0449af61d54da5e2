//! The triangles of a model's file, at several levels of detail.

use std::any::Any;
use std::sync::OnceLock;

use glam::{IVec3, Vec2, Vec3, Vec4};
use rustc_hash::{FxHashMap, FxHashSet};

/// A mesh with fewer triangles is not made simpler.
const FEW_TRIANGLES: usize = 48;
/// For each try at a simpler mesh, how many cells lie along the diagonal of the box around it.
const GRIDS: [f32; 7] = [512.0, 256.0, 128.0, 64.0, 32.0, 16.0, 8.0];

/// Triangles of one material. All numbers are finite, and all indices in range.
#[derive(Debug, Default)]
pub struct Geometry {
    /// Its points.
    pub points: Vec<Point>,
    /// For each point, the joints that move it; empty for a mesh with no skin.
    pub influences: Vec<Influence>,
    /// For each morph target, how it moves each point and its normal.
    pub morphs: Vec<Vec<[Vec3; 2]>>,
    /// The least and the greatest corner of a box around its points.
    pub bounds: [Vec3; 2],
    /// The whole mesh, and then simpler and simpler ones.
    pub levels: Vec<Detail>,
}

/// A point of a [`Geometry`].
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// Where it is.
    pub position: Vec3,
    /// Out of the surface.
    pub normal: Vec3,
    /// sRGB and opacity, from 0 to 1.
    pub color: Vec4,
    /// Its place on the texture.
    pub uv: Vec2,
}

/// Four joints of a skin, each with its share in a point, greatest first. The shares add up to 1.
pub type Influence = [(u16, f32); 4];

/// One level of detail of a [`Geometry`].
#[derive(Debug, Default)]
pub struct Detail {
    /// The size of what it leaves out, in the mesh's units.
    pub grain: f32,
    /// For each vertex, the point that gives its place, and the one that gives its look.
    pub vertices: Vec<[u32; 2]>,
    /// Indices of `vertices`, anticlockwise from the side that is seen.
    pub triangles: Vec<[u32; 3]>,
    /// Where a renderer keeps what it has made of it, as it is and mirrored.
    pub prepared: [OnceLock<Box<dyn Any + Send + Sync>>; 2],
}

impl Geometry {
    /// Gives it its triangles, and the simpler meshes that are worth having.
    pub(crate) fn with_triangles(mut self, triangles: Vec<[u32; 3]>) -> Self {
        let vertices = (0..self.points.len() as u32).map(|index| [index; 2]).collect();
        self.levels = vec![Detail { vertices, triangles, ..Detail::default() }];
        self.bounds = bounds(self.points.iter().map(|point| point.position));
        let [low, high] = self.bounds;
        for grain in GRIDS.map(|cells| low.distance(high) / cells) {
            let finer = &self.levels[self.levels.len() - 1];
            if finer.triangles.len() < FEW_TRIANGLES || !grain.is_normal() {
                break;
            }
            let simpler = self.clustered(finer, low, grain);
            if !simpler.triangles.is_empty() && simpler.triangles.len() * 3 <= finer.triangles.len() * 2 {
                self.levels.push(simpler);
            }
        }
        self
    }

    /// The simplest level that leaves out nothing larger than `grain`.
    pub fn level(&self, grain: f32) -> &Detail {
        self.levels.iter().rfind(|level| level.grain <= grain).unwrap_or(&self.levels[0])
    }

    /// Moves all the vertices in each cell of a grid to the one nearest their middle. Since that is a point of the
    /// mesh, skins and morphs still work; and since vertices at one place stay together, no seam opens.
    fn clustered(&self, finer: &Detail, origin: Vec3, grain: f32) -> Detail {
        let place = |[place, _]: [u32; 2]| self.points[place as usize].position;
        let (mut numbers, mut sums) = (FxHashMap::<IVec3, usize>::default(), Vec::<Vec4>::new());
        let cell_of = |vertex: &[u32; 2]| {
            let cell = *numbers.entry(((place(*vertex) - origin) / grain).as_ivec3()).or_insert(sums.len());
            sums.resize(sums.len().max(cell + 1), Vec4::ZERO);
            sums[cell] += place(*vertex).extend(1.0);
            cell
        };
        let cells: Vec<usize> = finer.vertices.iter().map(cell_of).collect();
        let mut leaders = vec![(f32::INFINITY, 0); sums.len()];
        for (vertex, &cell) in finer.vertices.iter().zip(&cells) {
            let distance = place(*vertex).distance_squared(sums[cell].truncate() / sums[cell].w);
            if distance <= leaders[cell].0 {
                leaders[cell] = (distance, vertex[0]);
            }
        }

        let (mut level, mut seen, mut kept) =
            (Detail { grain, ..Detail::default() }, FxHashSet::default(), FxHashMap::default());
        for triangle in &finer.triangles {
            let mut corners = triangle.map(|index| cells[index as usize]);
            let [a, b, c] = corners;
            corners.rotate_left(if a < b && a < c { 0 } else { 1 + usize::from(c < b) });
            if a == b || b == c || c == a || !seen.insert(corners) {
                continue;
            }
            level.triangles.push(triangle.map(|index| {
                let (cell, [_, look]) = (cells[index as usize], finer.vertices[index as usize]);
                // Those that look unlike stay apart, which keeps creases and the borders of a texture's islands.
                let Point { normal, color, uv, .. } = self.points[look as usize];
                let kind = ((normal * 1.2).round().as_ivec3(), (color * 6.0).as_ivec4(), (uv * 24.0).as_ivec2());
                *kept.entry((cell, kind)).or_insert_with(|| {
                    level.vertices.push([leaders[cell].1, look]);
                    level.vertices.len() as u32 - 1
                })
            }));
        }
        level
    }

    pub(crate) fn bytes(&self) -> usize {
        let each = 2 * size_of::<Point>() + size_of::<Influence>() + self.morphs.len() * size_of::<[Vec3; 2]>();
        self.points.len() * each + self.levels.iter().map(|level| 24 * level.triangles.len()).sum::<usize>()
    }
}

/// The least and the greatest corner of a box around some points; zeros for none.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.map(|at| [at; 2]).reduce(|[low, high], [at, _]| [low.min(at), high.max(at)]).unwrap_or_default()
}
