//! Filling polygons whose edges do not cross.

use egui::{Color32, Mesh, Pos2, Shape, Stroke, pos2};

/// A convex polygon has soft edges. Any other is cut into trapezia, one row of them between each two corners.
pub(crate) fn filled(mut points: Vec<Pos2>, color: Color32) -> Shape {
    let count = points.len();
    let edge = |at: usize| points[(at + 1) % count] - points[at % count];
    let turns: Vec<f32> = (0..count).map(|at| edge(at).x * edge(at + 1).y - edge(at).y * edge(at + 1).x).collect();
    let is_clockwise = turns.iter().all(|&turn| turn >= 0.0);
    if is_clockwise || turns.iter().all(|&turn| turn <= 0.0) {
        if !is_clockwise {
            points.reverse();
        }
        return Shape::convex_polygon(points, color, Stroke::NONE);
    }
    let mut levels: Vec<f32> = points.iter().map(|point| point.y).collect();
    levels.sort_by(f32::total_cmp);
    levels.dedup();
    let mut mesh = Mesh::default();
    for pair in levels.windows(2) {
        let crossing = |at: usize| {
            let (from, to) = (points[at], points[(at + 1) % count]);
            let at_level = |y: f32| pos2(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y), y);
            (from.y.min(to.y) <= pair[0] && from.y.max(to.y) >= pair[1]).then(|| [at_level(pair[0]), at_level(pair[1])])
        };
        let mut crossings: Vec<_> = (0..count).filter_map(crossing).collect();
        crossings.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        for sides in crossings.chunks_exact(2) {
            let first = mesh.vertices.len() as u32;
            sides.as_flattened().iter().for_each(|&corner| mesh.colored_vertex(corner, color));
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 2, first + 1, first + 3);
        }
    }
    Shape::mesh(mesh)
}
