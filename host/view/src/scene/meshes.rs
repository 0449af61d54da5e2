//! Meshes of the pieces of files: as they are, or bent by morph targets and skins.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3};
use tidelock_assets::{Detail, Geometry, Point};

use super::{Mesh, Vertex};

/// Morph targets of less weight change nothing that can be seen.
pub(super) const LEAST_WEIGHT: f32 = 1e-3;

fn wound(triangles: &[[u32; 3]], is_mirrored: bool) -> Vec<[u32; 3]> {
    if is_mirrored { triangles.iter().map(|&[a, b, c]| [a, c, b]).collect() } else { triangles.to_vec() }
}

/// What takes normals where a matrix takes points, but for their length.
fn for_normals(matrix: &Mat3A) -> Mat3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum()
}

/// A copy of a mesh under a transform that no instance can have, such as a shear.
pub(super) fn warped(mesh: &Mesh, matrix: &Mat3A) -> Arc<Mesh> {
    let normals = for_normals(matrix);
    let vertex = |vertex: &Vertex| Vertex {
        position: *matrix * vertex.position,
        normal: (normals * vertex.normal).normalize_or(Vec3::Y),
        ..*vertex
    };
    Mesh::new(
        mesh.vertices.iter().map(vertex).collect(),
        wound(&mesh.triangles, matrix.determinant() < 0.0),
        mesh.closed,
    )
}

/// A level of a geometry as it is, or mirrored in X. It is made once, and kept with the file.
pub(super) fn rigid(geometry: &Geometry, level: &Detail, is_mirrored: bool) -> Arc<Mesh> {
    let make = || -> Arc<Mesh> {
        if is_mirrored {
            return warped(&rigid(geometry, level, false), &Mat3A::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)));
        }
        let vertex = |&[place, look]: &[u32; 2]| {
            let Point { normal, color, uv, .. } = geometry.points[look as usize];
            Vertex { position: geometry.points[place as usize].position, normal, color, uv }
        };
        Mesh::new(level.vertices.iter().map(vertex).collect(), level.triangles.clone(), true)
    };
    let kept = level.prepared[usize::from(is_mirrored)].get_or_init(|| Box::new(make().for_keeping()));
    kept.downcast_ref::<Arc<Mesh>>().map_or_else(make, Arc::clone)
}

/// A level of a geometry, moved by its morph targets and then by `joints`. One with no skin has a single joint.
pub(super) fn bent(geometry: &Geometry, level: &Detail, weights: &[f32], joints: &[Affine3A]) -> Arc<Mesh> {
    let morphs: Vec<_> =
        geometry.morphs.iter().zip(weights).filter(|(_, weight)| weight.abs() > LEAST_WEIGHT).collect();
    let normals: Vec<_> = joints.iter().map(|joint| for_normals(&joint.matrix3)).collect();
    let vertex = |indices: &[u32; 2]| {
        let [place, look] = indices.map(|index| index as usize);
        let (mut position, Point { mut normal, color, uv, .. }) =
            (geometry.points[place].position, geometry.points[look]);
        for (moves, weight) in &morphs {
            position += moves[place][0] * **weight;
            normal += moves[look][1] * **weight;
        }
        let shares = if joints.len() > 1 { &geometry.influences[place][..] } else { &[(0, 1.0)] };
        let (mut moved, mut turned) = (Vec3::ZERO, Vec3::ZERO);
        for &(joint, share) in shares.iter().take_while(|(_, share)| *share > 0.0) {
            moved += joints[usize::from(joint)].transform_point3(position) * share;
            turned += normals[usize::from(joint)] * normal * share;
        }
        Vertex { position: moved, normal: turned.normalize_or(Vec3::Y), color, uv }
    };
    let is_mirrored = joints[0].matrix3.determinant() < 0.0;
    Mesh::new(level.vertices.iter().map(vertex).collect(), wound(&level.triangles, is_mirrored), true)
}
