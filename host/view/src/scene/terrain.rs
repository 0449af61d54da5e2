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

/// Once a frame has this many patches, further heightfields are left out. It bounds memory.
const MAX_PATCHES: usize = 8192;

#[derive(Default)]
pub(super) struct Terrains {
    /// The heightfields in use, by address.
    known: FxHashMap<usize, Terrain>,
    patches_used: usize,
}

struct Terrain {
    /// Keeps the address from being given to another.
    _field: Arc<Heightfield>,
    patches: Vec<Arc<Mesh>>,
    used: bool,
}

impl Terrains {
    pub(super) fn meshes(&mut self, field: &Arc<Heightfield>) -> &[Arc<Mesh>] {
        if self.patches_used >= MAX_PATCHES {
            return &[];
        }
        let build = || Terrain { _field: field.clone(), patches: patches(field), used: true };
        let terrain = self.known.entry(Arc::as_ptr(field).addr()).or_insert_with(build);
        terrain.used = true;
        self.patches_used += terrain.patches.len();
        &terrain.patches
    }

    /// Ends a frame, and drops what it did not ask for.
    pub(super) fn forget_unused(&mut self) {
        self.known.retain(|_, terrain| std::mem::take(&mut terrain.used));
        self.patches_used = 0;
    }
}

fn patches(field: &Heightfield) -> Vec<Arc<Mesh>> {
    let (columns, rows) = (field.columns as usize, field.rows as usize);
    if columns < 2 || rows < 2 || columns.checked_mul(rows) != Some(field.heights.len()) {
        return Vec::new();
    }
    let (column_runs, mut patches) = (runs(columns), Vec::new());
    for rows in runs(rows) {
        for columns in &column_runs {
            let points = rows.iter().flat_map(|row| columns.iter().map(|column| vertex(field, *column, *row)));
            patches.push(Mesh::new(points.collect(), grid_triangles(columns.len(), rows.len()), false));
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

fn vertex(field: &Heightfield, column: usize, row: usize) -> Vertex {
    let (columns, rows) = (field.columns as usize, field.rows as usize);
    let point = |column: usize, row: usize| {
        let (column, row) = (column.min(columns - 1), row.min(rows - 1));
        let (x, z) = (column as f32 / (columns - 1) as f32 - 0.5, row as f32 / (rows - 1) as f32 - 0.5);
        let point = Vec3::new(x, field.heights[row * columns + column], z) * field.size;
        if within_reach(point) { point } else { point.with_y(0.0) }
    };
    let along_x = point(column + 1, row) - point(column.saturating_sub(1), row);
    let along_z = point(column, row + 1) - point(column, row.saturating_sub(1));
    Vertex {
        position: point(column, row),
        normal: along_z.cross(along_x).normalize_or(Vec3::Y),
        color: field.colors.get(row * columns + column).map_or(Vec4::ONE, |color| unit_color(*color).with_w(1.0)),
    }
}
