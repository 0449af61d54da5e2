//! Lines in the world, as ribbons that face the camera and fade at their edges.

use glam::{Vec3, Vec4};

use crate::Line;
use crate::scene::{Instance, Mesh, Vertex, View, grid_triangles, unit_color, within_reach};

/// The most lines in a frame; the rest are left out.
const MOST_LINES: usize = 50_000;

/// The most pieces that one line is made of.
const MOST_PIECES: usize = 12;

pub(super) fn ribbons<'a>(lines: &'a [Line], view: &'a View, height: f32) -> impl Iterator<Item = Instance> + 'a {
    lines.iter().take(MOST_LINES).filter_map(move |line| ribbon(line, view, view.zoom * height))
}

fn ribbon(line: &Line, view: &View, pixels_a_metre: f32) -> Option<Instance> {
    if !(within_reach(line.from) && within_reach(line.to) && within_reach(Vec3::splat(line.width))) {
        return None;
    }
    let (from, to) = (line.from - view.eye, line.to - view.eye);
    let side = from.cross(to - from).try_normalize()?;
    // A pixel's width grows with depth, so the part behind the camera must go first.
    let (start, end) = (from.dot(view.forward) - View::NEAR, to.dot(view.forward) - View::NEAR);
    let cut = || from.lerp(to, start / (start - end));
    let ends = match (start > 0.0, end > 0.0) {
        (true, true) => [from, to],
        (true, false) => [from, cut()],
        (false, true) => [cut(), to],
        (false, false) => return None,
    };
    // Where one piece is far deeper at one end than at the other, its soft edges come out skewed.
    let depths = ends.map(|end| end.dot(view.forward).max(View::NEAR));
    let ratio = depths[1] / depths[0];
    let pieces = (ratio.log2().abs().ceil() as usize).clamp(1, MOST_PIECES);
    let joints = (1..pieces).map(|joint| (ratio.powf(joint as f32 / pieces as f32) - 1.0) / (ratio - 1.0));
    let points = [ends[0]].into_iter().chain(joints.map(|share| ends[0].lerp(ends[1], share))).chain([ends[1]]);
    let vertices = points.flat_map(|point| {
        let pixel = point.dot(view.forward).max(View::NEAR) / pixels_a_metre;
        let half = line.width.max(pixel) / 2.0;
        let (core, halo) = (half * 0.6, (half * 1.4).max(half * 0.6 + pixel));
        [(halo, 0.0), (core, 1.0), (-core, 1.0), (-halo, 0.0)].map(|(out, opacity)| Vertex {
            position: point + side * out,
            normal: Vec3::Y,
            color: Vec4::ONE.with_w(opacity),
            uv: glam::Vec2::ZERO,
        })
    });
    Some(Instance {
        glow: true,
        color: unit_color(line.color),
        ..Instance::new(Mesh::new(vertices.collect(), grid_triangles(4, pieces + 1), false), view.eye)
    })
}
