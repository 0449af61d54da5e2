//! A mesh in the form that is quickest to set up.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::scene::{Mesh, Vertex};

/// Meshes of up to this many vertices are searched for those that share a place, as a box's do.
const WELDED: usize = 32;

/// A mesh's faces, which it keeps once they are first needed.
#[derive(Clone, Debug)]
pub(crate) struct Facets {
    pub(super) points: Vec<Vec3>,
    pub(super) faces: Vec<Facet>,
    /// The mean colour and normal of each face.
    pub(super) looks: Vec<(Vec4, Vec3)>,
    /// The least Y of any face's normal. Terrain has none that faces away from a sun which is high enough.
    pub(super) steepest: f32,
}

/// A triangle, or two that make a parallelogram. That halves the work for a box, and leaves no seam to be smoothed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    /// Its corners, anticlockwise. A triangle's last is there twice.
    pub points: [u32; 4],
    /// The mesh's vertices at the first three.
    pub vertices: [u32; 3],
    /// Whether it has one colour and one normal all over.
    pub is_plain: bool,
}

impl Facets {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        if mesh.vertices.len() > WELDED {
            return Self::new(mesh, mesh.vertices.iter().map(|vertex| vertex.position).collect(), &[]);
        }
        Self::welded(mesh)
    }

    /// With one point for all the vertices that share a place. Finding them pays only for a mesh that is kept.
    pub(crate) fn welded(mesh: &Mesh) -> Self {
        let (mut points, mut known) = (Vec::new(), FxHashMap::default());
        known.reserve(mesh.vertices.len());
        let weld = |&Vertex { position, .. }: &Vertex| {
            *known.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
                points.push(position);
                points.len() as u32 - 1
            })
        };
        let welds: Vec<_> = mesh.vertices.iter().map(weld).collect();
        Self::new(mesh, points, &welds)
    }

    /// `welds` gives the point of each vertex, unless each has its own.
    fn new(mesh: &Mesh, points: Vec<Vec3>, welds: &[u32]) -> Self {
        let vertex = |index: u32| &mesh.vertices[index as usize];
        let (mut faces, mut rest) = (Vec::with_capacity(mesh.triangles.len()), mesh.triangles.as_slice());
        while let [first @ [a, b, c], others @ ..] = rest {
            let joined = others.first().and_then(|second| join(*first, *second));
            let joined = joined.filter(|corners| is_parallelogram(corners.map(vertex)));
            rest = &others[usize::from(joined.is_some())..];
            let corners @ [a, b, c, _] = joined.unwrap_or([*a, *b, *c, *c]);
            let is_like_first =
                |other| vertex(other).normal == vertex(a).normal && vertex(other).color == vertex(a).color;
            faces.push(Facet {
                points: corners.map(|index| welds.get(index as usize).copied().unwrap_or(index)),
                vertices: [a, b, c],
                is_plain: is_like_first(b) && is_like_first(c),
            });
        }
        let rise = |face: &Facet| {
            let [a, b, c] = face.vertices.map(|index| vertex(index).position);
            (b - a).cross(c - a).normalize_or(Vec3::Y).y
        };
        let steepest = if mesh.closed { -1.0 } else { faces.iter().map(rise).fold(1.0, f32::min) };
        let look = |face: &Facet| {
            let [a, b, c] = face.vertices.map(vertex);
            let color = a.color + (b.color - a.color + (c.color - a.color)) / 3.0;
            (color, (a.normal + b.normal + c.normal).normalize_or(Vec3::Y))
        };
        Self { looks: faces.iter().map(look).collect(), points, faces, steepest }
    }
}

/// The corners of two triangles that share an edge, which runs from the first corner to the third.
fn join([a, b, c]: [u32; 3], second: [u32; 3]) -> Option<[u32; 4]> {
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[a, b, c]| {
        let at = second.iter().position(|index| *index == a)?;
        (second[(at + 1) % 3] == c).then_some([a, b, c, second[(at + 2) % 3]])
    })
}

/// Whether all about the last corner follows from the others.
fn is_parallelogram([a, b, c, d]: [&Vertex; 4]) -> bool {
    let (side, opposite) = (c.position - b.position, d.position - a.position);
    side.distance_squared(opposite) <= side.length_squared() * 1e-10
        && (c.normal - b.normal).abs_diff_eq(d.normal - a.normal, 1e-4)
        && (c.color - b.color).abs_diff_eq(d.color - a.color, 1e-4)
        && (c.uv - b.uv).abs_diff_eq(d.uv - a.uv, 1e-5)
}
