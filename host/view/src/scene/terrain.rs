//! Meshes of heightfields, in patches that can be culled apart.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use tidelock_sim::Heightfield;

use super::{Mesh, Vertex, grid_triangles, unit_color, within_reach};

/// Cells along the side of a patch.
const PATCH: usize = 16;

/// The most cells drawn along a side; a finer field is thinned.
const MAX_CELLS: usize = 512;

/// Once a frame has this many patches, the heightfields that are farther away are left out. It bounds memory.
const MAX_PATCHES: usize = 8192;

/// The heightfields that abut one, toward -X, +X, -Z and +Z.
pub(super) type Neighbours<'a> = [Option<&'a Arc<Heightfield>>; 4];

/// Where the upright heightfields of a frame lie, so that those of one size that abut are shaded as one.
#[derive(Default)]
pub(super) struct Tiling<'a>(FxHashMap<[i64; 4], &'a Arc<Heightfield>>);

impl<'a> Tiling<'a> {
    /// Steps along a side, to which positions are rounded.
    const STEPS: i64 = 64;

    fn key(field: &Heightfield, position: Vec3, [x, z]: [i64; 2]) -> [i64; 4] {
        let steps = (position / field.size * Self::STEPS as f32).round().as_ivec3().as_i64vec3();
        [
            field.size.x.to_bits().into(),
            field.size.z.to_bits().into(),
            steps.x + x * Self::STEPS,
            steps.z + z * Self::STEPS,
        ]
    }

    pub(super) fn add(&mut self, field: &'a Arc<Heightfield>, position: Vec3) {
        if is_whole(field) {
            self.0.insert(Self::key(field, position, [0, 0]), field);
        }
    }

    pub(super) fn around(&self, field: &Heightfield, position: Vec3) -> Neighbours<'a> {
        [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|way| self.0.get(&Self::key(field, position, way)).copied())
    }
}

#[derive(Default)]
pub(super) struct Terrains {
    /// By the address of a heightfield in use: its inner patches, and with those of its neighbours, its outer ones.
    known: FxHashMap<(usize, Option<[usize; 4]>), Terrain>,
    patches_used: usize,
}

struct Terrain {
    /// Keeps the addresses from being given to others.
    _fields: Vec<Arc<Heightfield>>,
    patches: Vec<Arc<Mesh>>,
    used: bool,
}

impl Terrains {
    pub(super) fn meshes(&mut self, field: &Arc<Heightfield>, neighbours: Neighbours, mut add: impl FnMut(&Arc<Mesh>)) {
        if self.patches_used >= MAX_PATCHES {
            return;
        }
        let address = |field: &Arc<Heightfield>| Arc::as_ptr(field).addr();
        for around in [None, Some(neighbours)] {
            let build = || Terrain {
                _fields: around.into_iter().flatten().flatten().chain([field]).cloned().collect(),
                patches: patches(field, around),
                used: true,
            };
            let key = (address(field), around.map(|around| around.map(|field| field.map_or(0, address))));
            let terrain = self.known.entry(key).or_insert_with(build);
            terrain.used = true;
            self.patches_used += terrain.patches.len();
            terrain.patches.iter().for_each(&mut add);
        }
    }

    /// Ends a frame, and drops what it did not ask for.
    pub(super) fn forget_unused(&mut self) {
        self.known.retain(|_, terrain| std::mem::take(&mut terrain.used));
        self.patches_used = 0;
    }
}

fn is_whole(field: &Heightfield) -> bool {
    let (columns, rows) = (field.columns as usize, field.rows as usize);
    columns >= 2 && rows >= 2 && columns.checked_mul(rows) == Some(field.heights.len())
}

/// The patches along the edges, which depend on what is `around`; with `None`, the others.
fn patches(field: &Heightfield, around: Option<Neighbours>) -> Vec<Arc<Mesh>> {
    if !is_whole(field) {
        return Vec::new();
    }
    let (column_runs, row_runs, mut patches) = (runs(field.columns as usize), runs(field.rows as usize), Vec::new());
    let is_outer = |run: &[usize], points: u32| run[0] == 0 || run[run.len() - 1] == points as usize - 1;
    for rows in &row_runs {
        for columns in &column_runs {
            if (is_outer(rows, field.rows) || is_outer(columns, field.columns)) == around.is_some() {
                let around = &around.unwrap_or_default();
                let points =
                    rows.iter().flat_map(|row| columns.iter().map(|column| vertex(field, around, *column, *row)));
                patches.push(Mesh::new(points.collect(), grid_triangles(columns.len(), rows.len()), false));
            }
        }
    }
    patches
}

/// The points along one side that are drawn, patch by patch. Neighbours share one.
fn runs(points: usize) -> Vec<Vec<usize>> {
    let last = points - 1;
    let kept: Vec<_> = (0..last).step_by(last.div_ceil(MAX_CELLS)).chain([last]).collect();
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
        uv: glam::Vec2::ZERO,
        position: point(field, column, row),
        normal: along_z.cross(along_x).normalize_or(Vec3::Y),
        color: color.map_or(Vec4::ONE, |color| unit_color(*color).with_w(1.0)),
    }
}
