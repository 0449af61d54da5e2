//! The patches of a heightfield, and their meshes at each level of detail.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use tidelock_sim::Heightfield;

use super::{Mesh, Vertex, unit_color, within_reach};

/// Cells along the side of a patch.
const PATCH: usize = 16;
/// At level `n`, every 2^n-th point is drawn.
pub(super) const LEVELS: usize = 5;
/// The most cells drawn along a side; a finer field is thinned.
const MOST_CELLS: usize = 1024;

/// The heightfields that abut one, toward -X, +X, -Z and +Z.
pub(super) type Neighbours<'a> = [Option<&'a Arc<Heightfield>>; 4];

/// The level of a patch, and those of its edges toward -X, +X, -Z and +Z, which are no coarser.
pub(super) type Levels = (u8, [u8; 4]);

/// What is known of a patch without its mesh.
pub(super) struct Patch {
    /// The least and the greatest corner of a box around it.
    pub bounds: [Vec3; 2],
    /// The longer side of its cells at level 0.
    pub cell: f32,
    /// For each level, how far its surface is from the true one, at most.
    pub errors: [f32; LEVELS],
}

/// A heightfield in patches.
pub(super) struct Survey {
    /// Along X and along Z, the points of each patch. Neighbours share one.
    pub runs: [Vec<Vec<usize>>; 2],
    /// Row after row.
    pub patches: Vec<Patch>,
}

/// Which of `count` points a level keeps.
fn kept(count: usize, level: u8) -> Vec<usize> {
    (0..count - 1).step_by(1 << level).chain([count - 1]).collect()
}

impl Patch {
    fn of(field: &Heightfield, columns: &[usize], rows: &[usize]) -> Self {
        let points: Vec<_> =
            rows.iter().flat_map(|row| columns.iter().map(|column| point(field, *column, *row))).collect();
        let bounds = points.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(*at), high.max(*at)]);
        let height = |x: usize, z: usize| points[z * columns.len() + x].y;
        let error = |level: usize| {
            // The kept points before and after one, and how far it is between them.
            let span = |at: usize, count: usize| {
                let before = at >> level << level;
                let after = (before + (1 << level)).min(count - 1);
                (before, after, (at - before) as f32 / (after - before).max(1) as f32)
            };
            let miss = |at: usize| {
                let ((x0, x1, u), (z0, z1, v)) =
                    (span(at % columns.len(), columns.len()), span(at / columns.len(), rows.len()));
                let (corner, u, v) =
                    if u + v <= 1.0 { (height(x0, z0), u, v) } else { (height(x1, z1), 1.0 - v, 1.0 - u) };
                (corner + (height(x1, z0) - corner) * u + (height(x0, z1) - corner) * v - points[at].y).abs()
            };
            (0..points.len()).map(miss).fold(0.0, f32::max)
        };
        let cell = (points[columns.len() + 1] - points[0]).with_y(0.0).abs().max_element();
        Self { bounds, cell, errors: std::array::from_fn(|level| if level == 0 { 0.0 } else { error(level) }) }
    }
}

impl Survey {
    /// The field must be whole.
    pub fn of(field: &Heightfield) -> Self {
        let runs = [field.columns, field.rows].map(|points| runs(points as usize));
        let patches =
            runs[1].iter().flat_map(|rows| runs[0].iter().map(|columns| Patch::of(field, columns, rows))).collect();
        Self { runs, patches }
    }

    /// The mesh of a patch. A cell along an edge that is finer than itself is a fan, so that no crack opens there.
    pub fn mesh(&self, field: &Heightfield, patch: usize, (level, edges): Levels, around: &Neighbours) -> Arc<Mesh> {
        let (columns, rows) = (&self.runs[0][patch % self.runs[0].len()], &self.runs[1][patch / self.runs[0].len()]);
        let (mut vertices, mut triangles, mut numbers) = (Vec::new(), Vec::new(), [[None; PATCH + 1]; PATCH + 1]);
        let mut number = |(x, z): (usize, usize)| -> u32 {
            *numbers[z][x].get_or_insert_with(|| {
                vertices.push(vertex(field, around, columns[x], rows[z]));
                vertices.len() as u32 - 1
            })
        };
        let step = |edge: usize, is_on_it: bool| 1 << if is_on_it { edges[edge] } else { level };
        let (xs, zs, mut rim) = (kept(columns.len(), level), kept(rows.len(), level), Vec::new());
        for (x, z) in zs.windows(2).flat_map(|z| xs.windows(2).map(move |x| (x, z))) {
            let (x0, x1, z0, z1) = (x[0], x[1], z[0], z[1]);
            let (is_last_x, is_last_z) = (x1 == columns.len() - 1, z1 == rows.len() - 1);
            // Anticlockwise from above, each side with its first corner.
            rim.clear();
            rim.extend((z0..z1).step_by(step(0, x0 == 0)).map(|z| (x0, z)));
            rim.extend((x0..x1).step_by(step(3, is_last_z)).map(|x| (x, z1)));
            rim.push((x1, z1));
            rim.extend((z0..z1).step_by(step(1, is_last_x)).rev().map(|z| (x1, z)));
            rim.extend((x0..x1).step_by(step(2, z0 == 0)).skip(1).rev().map(|x| (x, z0)));
            if let [a, b, c, d] = rim[..] {
                // Along the diagonal that physics uses.
                triangles.extend([[a, b, d], [d, b, c]].map(|corners| corners.map(&mut number)));
            } else {
                let hub = (x0.midpoint(x1), z0.midpoint(z1));
                let spokes = rim.iter().zip(rim.iter().cycle().skip(1)).filter(|(a, b)| **a != hub && **b != hub);
                triangles.extend(spokes.map(|(a, b)| [hub, *a, *b].map(&mut number)));
            }
        }
        Mesh::new(vertices, triangles, false)
    }
}

pub(super) fn is_whole(field: &Heightfield) -> bool {
    let (columns, rows) = (field.columns as usize, field.rows as usize);
    columns >= 2 && rows >= 2 && columns.checked_mul(rows) == Some(field.heights.len())
}

/// The points along one side that are drawn, patch by patch. Neighbours share one.
fn runs(points: usize) -> Vec<Vec<usize>> {
    let last = points - 1;
    let kept: Vec<_> = (0..last).step_by(last.div_ceil(MOST_CELLS)).chain([last]).collect();
    (0..kept.len() - 1).step_by(PATCH).map(|start| kept[start..kept.len().min(start + PATCH + 1)].to_vec()).collect()
}

fn point(field: &Heightfield, column: usize, row: usize) -> Vec3 {
    let (columns, rows) = (field.columns as usize, field.rows as usize);
    let (column, row) = (column.min(columns - 1), row.min(rows - 1));
    let (x, z) = (column as f32 / (columns - 1) as f32 - 0.5, row as f32 / (rows - 1) as f32 - 0.5);
    let point = Vec3::new(x, field.heights[row * columns + column], z) * field.size;
    if within_reach(point) { point } else { point.with_y(0.0) }
}

/// The step toward +X or +Z across the cell of a neighbour that lies beside a point. It is zero away from that edge.
fn step_beyond(field: &Heightfield, around: &Neighbours, axis: usize, at: [usize; 2]) -> Vec3 {
    let last = |field: &Heightfield| [field.columns as usize - 1, field.rows as usize - 1];
    let (own, along, is_far) = (last(field), 1 - axis, at[axis] > 0);
    let Some(other) = around[2 * axis + usize::from(is_far)].filter(|_| at[axis] == 0 || at[axis] == own[axis]) else {
        return Vec3::ZERO;
    };
    let mut from = [0; 2];
    from[axis] = if is_far { 0 } else { last(other)[axis] - 1 };
    from[along] = (at[along] * last(other)[along] + own[along] / 2) / own[along];
    point(other, from[0] + along, from[1] + axis) - point(other, from[0], from[1])
}

fn vertex(field: &Heightfield, around: &Neighbours, column: usize, row: usize) -> Vertex {
    let beyond = |axis| step_beyond(field, around, axis, [column, row]);
    let along_x = point(field, column + 1, row) - point(field, column.saturating_sub(1), row) + beyond(0);
    let along_z = point(field, column, row + 1) - point(field, column, row.saturating_sub(1)) + beyond(1);
    let color = field.colors.get(row * field.columns as usize + column);
    Vertex {
        uv: Vec2::new(column as f32 / (field.columns - 1) as f32, row as f32 / (field.rows - 1) as f32),
        position: point(field, column, row),
        normal: along_z.cross(along_x).normalize_or(Vec3::Y),
        color: color.map_or(Vec4::ONE, |color| unit_color(*color).with_w(1.0)),
    }
}
