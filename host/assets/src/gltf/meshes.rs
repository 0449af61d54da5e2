//! From glTF's primitives to triangles.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::materials::{Dress, srgb};
use super::source::{Result, Source, broken, too_large};
use crate::{Geometry, Influence, Point};

/// In a file, counting a mesh each time that a node has it.
pub(super) const MOST_TRIANGLES: usize = 1_000_000;

fn triangles(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    let runs = corners.windows(3).zip(0..);
    let all: Vec<_> = match mode {
        Mode::TriangleStrip => runs.map(|(run, at)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect(),
        Mode::TriangleFan => runs.map(|(run, _)| [corners[0], run[1], run[2]]).collect(),
        _ => corners.as_chunks().0.to_vec(),
    };
    all.into_iter().filter(|[a, b, c]| a != b && b != c && c != a).collect()
}

/// The four greatest shares in a point, of up to eight.
fn influence(shares: impl Iterator<Item = (f32, f32)>) -> Influence {
    let mut all = [(0, 0.0); 8];
    for (kept, (joint, weight)) in all.iter_mut().zip(shares.filter(|(_, weight)| *weight > 1e-6)) {
        *kept = (joint as u16, weight);
    }
    all.sort_by(|a, b| f32::total_cmp(&b.1, &a.1));
    let four = [all[0], all[1], all[2], all[3]];
    match four.iter().map(|(_, weight)| weight).sum::<f32>() {
        0.0 => [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)],
        total => four.map(|(joint, weight)| (joint, weight / total)),
    }
}

/// Reads what a primitive has for each of its points.
struct Attributes<'a> {
    source: &'a Source<'a>,
    primitive: &'a Primitive,
    count: usize,
}

impl Attributes<'_> {
    fn find(&self, name: Semantic) -> Option<Index<Accessor>> {
        self.primitive.attributes.get(&Valid(name)).copied()
    }

    fn fitting<T>(&self, items: Vec<T>) -> Result<Vec<T>> {
        if items.len() == self.count { Ok(items) } else { Err(broken("the attributes of a mesh differ in length")) }
    }

    fn items<const N: usize>(&self, index: Option<Index<Accessor>>) -> Result<Option<Vec<[f32; N]>>> {
        index.map(|index| self.fitting(self.source.items(index)?)).transpose()
    }

    fn colors(&self) -> Result<Option<Vec<Vec4>>> {
        let Some(index) = self.find(Semantic::Colors(0)) else { return Ok(None) };
        let (numbers, width) = self.source.numbers(index, &[3, 4])?;
        let color = |parts: &[f32]| srgb(Vec3::from_slice(parts).extend(parts.get(3).copied().unwrap_or(1.0)));
        self.fitting(numbers.chunks_exact(width).map(color).collect()).map(Some)
    }

    fn influences(&self) -> Result<Vec<Influence>> {
        let mut sets = Vec::new();
        for set in 0..2 {
            let joints = self.items::<4>(self.find(Semantic::Joints(set)))?;
            sets.extend(joints.zip(self.items::<4>(self.find(Semantic::Weights(set)))?));
        }
        let of_point = |at: usize| influence(sets.iter().flat_map(|set| set.0[at].into_iter().zip(set.1[at])));
        Ok((0..if sets.is_empty() { 0 } else { self.count }).map(of_point).collect())
    }

    fn morphs(&self) -> Result<Vec<Vec<[Vec3; 2]>>> {
        let read = |target: &gltf::json::mesh::MorphTarget| {
            self.source.spend(6 * self.count)?;
            let moves = [self.items::<3>(target.positions)?, self.items::<3>(target.normals)?];
            let of_point =
                |at: usize| moves.each_ref().map(|all| all.as_ref().map_or(Vec3::ZERO, |all| all[at].into()));
            Ok((0..self.count).map(of_point).collect())
        };
        self.primitive.targets.iter().flatten().map(read).collect()
    }
}

/// Gives each triangle points of its own, with the normal of its face.
fn faceted(smooth: &Geometry, triangles: &mut [[u32; 3]]) -> Geometry {
    fn apart<T: Copy>(list: &[T], triangles: &[[u32; 3]]) -> Vec<T> {
        triangles.iter().flatten().filter_map(|index| list.get(*index as usize).copied()).collect()
    }
    let mut points = apart(&smooth.points, triangles);
    for corners in points.as_chunks_mut::<3>().0 {
        let [a, b, c] = corners.map(|point| point.position);
        corners.iter_mut().for_each(|point| point.normal = (b - a).cross(c - a).normalize_or(Vec3::Y));
    }
    let morphs = smooth.morphs.iter().map(|moves| apart(moves, triangles)).collect();
    let geometry = Geometry { points, morphs, influences: apart(&smooth.influences, triangles), ..Geometry::default() };
    triangles.iter_mut().zip(0..).for_each(|(triangle, at)| *triangle = [3 * at, 3 * at + 1, 3 * at + 2]);
    geometry
}

/// `None` for points and lines, which are not drawn.
pub(super) fn read(source: &Source, primitive: &Primitive, dress: &Dress) -> Result<Option<Geometry>> {
    let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
        return Ok(None);
    };
    let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(None) };
    let positions = source.items::<3>(*positions)?;
    let attributes = Attributes { source, primitive, count: positions.len() };
    let corners: Vec<u32> = match primitive.indices {
        Some(index) => source.items::<1>(index)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    if corners.len().max(positions.len()) > 3 * MOST_TRIANGLES {
        return Err(too_large("a million triangles"));
    }
    if corners.iter().any(|index| *index as usize >= positions.len()) {
        return Err(broken("a triangle names a point that its mesh lacks"));
    }
    let mut triangles = triangles(mode, &corners);
    if triangles.is_empty() {
        return Ok(None);
    }

    let (normals, colors) = (attributes.items::<3>(attributes.find(Semantic::Normals))?, attributes.colors()?);
    let uvs = attributes.items::<2>(attributes.find(Semantic::TexCoords(dress.uv_set)))?;
    let point = |at: usize| {
        let color = colors.as_ref().map_or(Vec4::ONE, |colors| colors[at]);
        Point {
            position: positions[at].into(),
            normal: normals.as_ref().map_or(Vec3::Y, |normals| Vec3::from(normals[at]).normalize_or(Vec3::Y)),
            color: if dress.material.is_blended { color } else { color.with_w(1.0) },
            uv: uvs.as_ref().map_or(Vec2::ZERO, |uvs| dress.uv_transform.transform_point2(uvs[at].into())),
        }
    };
    source.spend(9 * positions.len())?;
    let (points, influences) = ((0..positions.len()).map(point).collect(), attributes.influences()?);
    let mut geometry = Geometry { points, influences, morphs: attributes.morphs()?, ..Geometry::default() };
    if normals.is_none() {
        source.spend((triangles.len() * 18).saturating_mul(geometry.morphs.len() + 2))?;
        geometry = faceted(&geometry, &mut triangles);
    }
    Ok(Some(geometry.with_triangles(triangles)))
}
