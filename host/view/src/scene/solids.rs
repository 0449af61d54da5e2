//! Meshes of the simple shapes, each filling a cube of side 1.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, Vec4};
use tidelock_sim::{Shape, Surface};

use super::{Mesh, Vertex, grid_triangles};

/// Capsules whose proportions differ by less than one such step of a doubling share a mesh.
const CAPSULE_STEPS: f32 = 16.0;

/// How many sides a round solid has, from so many pixels across.
const SIDES: [(f32, usize); 5] = [(0.0, 8), (16.0, 12), (40.0, 16), (90.0, 24), (200.0, 40)];

#[derive(Clone, Copy)]
enum Solid {
    Box,
    /// A sphere is a capsule with no steps of slenderness.
    Capsule(u8),
    Cylinder,
    Cone,
}

/// The meshes made so far, by solid and number of sides. There are few enough to keep them all.
pub(super) struct Solids(Vec<[OnceLock<Arc<Mesh>>; SIDES.len()]>);

impl Default for Solids {
    fn default() -> Self {
        Self(vec![Default::default(); 3 + 256])
    }
}

/// A shape's extent along its own axes.
#[inline]
pub(super) fn size(shape: &Shape) -> Vec3 {
    match *shape {
        Shape::Box { size } => size,
        Shape::Sphere { radius } => Vec3::splat(radius * 2.0),
        Shape::Capsule { radius, height } if height < radius * 2.0 => Vec3::splat(radius * 2.0),
        Shape::Capsule { radius, height } | Shape::Cylinder { radius, height } | Shape::Cone { radius, height } => {
            Vec3::new(radius * 2.0, height, radius * 2.0)
        }
        Shape::Heightfield(ref field) => field.size.abs(),
        Shape::Polyhedron(_) | Shape::Compound(_) => shape.extent(),
    }
}

impl Solids {
    /// A mesh that looks round when it is this wide in the picture.
    #[inline]
    pub(super) fn mesh(&self, shape: &Shape, pixels_across: f32) -> Arc<Mesh> {
        let (solid, row) = match *shape {
            Shape::Box { .. } | Shape::Heightfield(_) | Shape::Compound(_) => (Solid::Box, 0),
            Shape::Polyhedron(ref polyhedron) => {
                let make = || polyhedron.surface().map_or_else(|_| cube(), faceted);
                return polyhedron.prepared.get(|| Box::new(make())).downcast_ref().map_or_else(make, Arc::clone);
            }
            Shape::Cylinder { .. } => (Solid::Cylinder, 1),
            Shape::Cone { .. } => (Solid::Cone, 2),
            Shape::Sphere { .. } => (Solid::Capsule(0), 3),
            Shape::Capsule { radius, height } => {
                let steps = ((height / radius / 2.0).log2() * CAPSULE_STEPS).round() as u8;
                (Solid::Capsule(steps), 3 + usize::from(steps))
            }
        };
        let level = SIDES.iter().rposition(|(least, _)| row > 0 && pixels_across >= *least).unwrap_or(0);
        self.0[row][level].get_or_init(|| build(solid, SIDES[level].1)).clone()
    }
}

fn build(solid: Solid, sides: usize) -> Arc<Mesh> {
    let (tip, rim) = (Vec2::new(0.0, 0.5), Vec2::new(0.5, -0.5));
    let base = [(rim, Vec2::NEG_Y), (-tip, Vec2::NEG_Y)];
    match solid {
        Solid::Box => cube(),
        Solid::Capsule(steps) => {
            lathe(&[&capsule_outline((f32::from(steps) / CAPSULE_STEPS).exp2(), sides / 4)], sides)
        }
        Solid::Cylinder => {
            let edge = Vec2::splat(0.5);
            lathe(&[&[(tip, Vec2::Y), (edge, Vec2::Y)], &[(edge, Vec2::X), (rim, Vec2::X)], &base], sides)
        }
        Solid::Cone => {
            // Rings near the tip keep the shading from breaking into facets there.
            let side = [0.0, 0.15, 0.45, 1.0].map(|down| (tip.lerp(rim, down), Vec2::new(1.0, 0.5)));
            lathe(&[&side, &base], sides)
        }
    }
}

fn capsule_outline(slenderness: f32, rings: usize) -> Vec<(Vec2, Vec2)> {
    let dome = (0..=rings).map(|ring| {
        let (out, up) = (FRAC_PI_2 * ring as f32 / rings as f32).sin_cos();
        (Vec2::new(out, 1.0 - (1.0 - up) / slenderness) / 2.0, Vec2::new(out, up * slenderness))
    });
    let flip = Vec2::new(1.0, -1.0);
    dome.clone().chain(dome.rev().map(|(point, normal)| (point * flip, normal * flip))).collect()
}

/// Turns outlines about the Y axis. Each runs from top to bottom, as points with their normals. A texture goes once
/// around, with its middle at the front, and lies flat on a level end.
fn lathe(outlines: &[&[(Vec2, Vec2)]], sides: usize) -> Arc<Mesh> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for outline in outlines {
        let first = vertices.len() as u32;
        triangles.extend(grid_triangles(sides + 1, outline.len()).iter().map(|face| face.map(|index| first + index)));
        let (is_level, mut down) = (outline[0].0.y == outline[outline.len() - 1].0.y, 0.0);
        let length: f32 = outline.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum();
        for (at, &(point, normal)) in outline.iter().enumerate() {
            down += point.distance(outline[at.saturating_sub(1)].0) / length;
            vertices.extend((0..=sides).map(|side| {
                let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
                let turn = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
                let flat = Vec2::new(sin, cos * normal.y) * point.x + 0.5;
                let uv = if is_level { flat } else { Vec2::new(side as f32 / sides as f32, down) };
                Vertex { position: turn(point), normal: turn(normal), color: Vec4::ONE, uv }
            }));
        }
    }
    triangles.retain(|face| {
        let [a, b, c] = face.map(|index| vertices[index as usize].position);
        a != b && b != c && c != a
    });
    Mesh::new(vertices, triangles, true)
}

/// Flat faces, shrunk into the cube. A texture lies on each as on the side of a box that faces most nearly its way.
fn faceted(Surface { points, triangles, extent }: &Surface) -> Arc<Mesh> {
    let vertices = triangles.iter().flat_map(|corners| {
        let [a, b, c] = corners.map(|corner| points[corner as usize] / *extent);
        let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3();
        let axis = (normal / *extent).abs().max_position();
        let side = Vec3::AXES[axis] * normal[axis].signum();
        let up = if axis == 1 { Vec3::NEG_Z * side.y } else { Vec3::Y };
        let uv = |position: Vec3| Vec2::new(position.dot(up.cross(side)), -position.dot(up)) + 0.5;
        [a, b, c].map(|position| Vertex { position, normal, color: Vec4::ONE, uv: uv(position) })
    });
    let corners = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
    Mesh::new(vertices.collect(), corners.collect(), true)
}

fn cube() -> Arc<Mesh> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        // A texture stands upright on the sides, and on the top its own top is toward the front.
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        let across = up.cross(normal);
        let first = vertices.len() as u32;
        triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        let corners = [-across - up, across - up, across + up, up - across];
        vertices.extend(corners.map(|corner| Vertex {
            position: (normal + corner) / 2.0,
            normal,
            color: Vec4::ONE,
            uv: Vec2::new(corner.dot(across), -corner.dot(up)) / 2.0 + 0.5,
        }));
    }
    Mesh::new(vertices, triangles, true)
}
