//! The convex hull of some points.
//!
//! parry's own has assertions that rounding can trip. This one decides on a grid, in whole numbers, so that whatever
//! the points are, it ends, and gives a closed surface.

use std::collections::BTreeSet;

use glam::{I64Vec3, Vec3};

/// Steps of the grid along the longest side. Products of three coordinates must fit in 63 bits.
const GRID: f32 = 65_536.0;
/// A point no more steps than this outside the hull is left out, which keeps slivers away.
const SLACK: f64 = 4.0;
/// Points that are no more steps than this from one plane have no inside.
const THINNEST: f64 = 16.0;

struct Face {
    corners: [u32; 3],
    normal: I64Vec3,
    origin: I64Vec3,
    /// The points that it answers for, each with its height above it.
    outside: Vec<(f64, u32)>,
    highest: Option<(f64, u32)>,
}

impl Face {
    fn new(grid: &[I64Vec3], corners: [u32; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner as usize]);
        Self { corners, normal: (b - a).cross(c - a), origin: a, outside: Vec::new(), highest: None }
    }

    fn height(&self, point: I64Vec3) -> f64 {
        self.normal.dot(point - self.origin) as f64 / self.normal.as_dvec3().length().max(1.0)
    }
}

/// Gives each point to the face that it is highest above.
fn assign(faces: &mut [Face], grid: &[I64Vec3], points: impl Iterator<Item = u32>) {
    for point in points {
        let heights = faces.iter_mut().map(|face| (face.height(grid[point as usize]), face));
        if let Some((height, face)) = heights.filter(|(height, _)| *height > SLACK).max_by(|a, b| a.0.total_cmp(&b.0)) {
            face.outside.push((height, point));
            face.highest = face.highest.filter(|highest| highest.0 >= height).or(Some((height, point)));
        }
    }
}

/// Four faces around much of the points.
fn tetrahedron(grid: &[I64Vec3]) -> Option<Vec<Face>> {
    let furthest = |measure: &dyn Fn(I64Vec3) -> f64| {
        (0..grid.len() as u32).max_by(|&a, &b| measure(grid[a as usize]).total_cmp(&measure(grid[b as usize])))
    };
    let a = furthest(&|point| (point - grid[0]).length_squared() as f64)?;
    let start = grid[a as usize];
    let b = furthest(&|point| (point - start).length_squared() as f64)?;
    let c = furthest(&|point| (point - start).cross(grid[b as usize] - start).as_dvec3().length_squared())?;
    let base = Face::new(grid, [a, b, c]);
    let d = furthest(&|point| base.height(point).abs())?;
    let height = base.height(grid[d as usize]);
    let [b, c] = if height > 0.0 { [c, b] } else { [b, c] };
    let faces = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| Face::new(grid, corners));
    (height.abs() > THINNEST).then(|| faces.into())
}

/// The corners and the triangles of the hull of finite points, anticlockwise from outside; `None` if they are flat.
/// The most telling corners are found first, and `most` are kept.
pub(super) fn hull(points: &[Vec3], most: usize) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let low = points.iter().copied().reduce(Vec3::min)?;
    let side = (points.iter().copied().reduce(Vec3::max)? - low).max_element().max(1e-6);
    let grid: Vec<_> = points.iter().map(|&point| ((point - low) / side * GRID).round().as_i64vec3()).collect();
    let mut faces = tetrahedron(&grid)?;
    assign(&mut faces, &grid, 0..grid.len() as u32);
    for _ in 4..most {
        let Some((_, apex)) = faces.iter().filter_map(|face| face.highest).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let is_seen = |face: &mut Face| face.normal.dot(grid[apex as usize] - face.origin) > 0;
        let seen: Vec<_> = faces.extract_if(.., is_seen).collect();
        let edges: BTreeSet<_> =
            seen.iter().flat_map(|&Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]).collect();
        let (rim, first) = (edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))), faces.len());
        faces.extend(rim.map(|&(a, b)| Face::new(&grid, [a, b, apex])));
        assign(&mut faces[first..], &grid, seen.iter().flat_map(|face| &face.outside).map(|&(_, point)| point));
    }
    let used: Vec<_> = faces.iter().flat_map(|face| face.corners).collect::<BTreeSet<_>>().into_iter().collect();
    let renumber = |corner| used.partition_point(|&other| other < corner) as u32;
    let triangles = faces.iter().map(|face| face.corners.map(renumber)).collect();
    Some((used.iter().map(|&corner| points[corner as usize]).collect(), triangles))
}
