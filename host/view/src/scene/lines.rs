//! Lines in the world, as ribbons that face the camera and fade at their edges.

use glam::{Quat, Vec3, Vec4};

use super::{Instance, Mesh, Vertex, View, grid_triangles, unit_color, within_reach};
use crate::Line;

/// The most lines in a frame; the rest are left out.
const MAX_LINES: usize = 50_000;

pub(super) fn ribbons<'a>(lines: &'a [Line], view: &'a View, height: f32) -> impl Iterator<Item = Instance> + 'a {
    lines.iter().take(MAX_LINES).filter_map(move |line| ribbon(line, view, view.zoom * height))
}

fn ribbon(line: &Line, view: &View, pixels_a_metre: f32) -> Option<Instance> {
    if !(within_reach(line.from) && within_reach(line.to) && within_reach(Vec3::splat(line.width))) {
        return None;
    }
    let (from, to) = (line.from - view.eye, line.to - view.eye);
    let side = (to - from).cross(from).try_normalize()?;
    // A pixel's width grows with depth, so the part behind the camera must go first.
    let (start, end) = (from.dot(view.forward) - View::NEAR, to.dot(view.forward) - View::NEAR);
    let cut = || from.lerp(to, start / (start - end));
    let ends = match (start > 0.0, end > 0.0) {
        (true, true) => [from, to],
        (true, false) => [from, cut()],
        (false, true) => [cut(), to],
        (false, false) => return None,
    };
    let vertices = ends.into_iter().flat_map(|point| {
        let pixel = point.dot(view.forward).max(View::NEAR) / pixels_a_metre;
        let half = line.width.max(pixel) / 2.0;
        let (core, halo) = (half * 0.6, (half * 1.4).max(half * 0.6 + pixel));
        [(halo, 0.0), (core, 1.0), (-core, 1.0), (-halo, 0.0)].map(|(out, opacity)| Vertex {
            position: point + side * out,
            normal: Vec3::Y,
            color: Vec4::ONE.with_w(opacity),
        })
    });
    Some(Instance {
        mesh: Mesh::new(vertices.collect(), grid_triangles(4, 2), false),
        position: view.eye,
        orientation: Quat::IDENTITY,
        scale: Vec3::ONE,
        color: unit_color(line.color),
        glow: true,
    })
}
