//! Transforms on four lanes. The simulation's determinism leaves glam without vector instructions.

use glam::{Mat3, Mat4, Vec3};
use wide::f32x4;

/// Four columns.
#[derive(Clone, Copy)]
pub(super) struct Matrix([f32x4; 4]);

impl Matrix {
    /// Scales, turns, and then moves.
    #[inline(always)]
    pub(super) fn new(turn: &Mat3, scale: Vec3, position: Vec3) -> Self {
        let [x, y, z] = [lanes(turn.x_axis), lanes(turn.y_axis), lanes(turn.z_axis)];
        Self([x * scale.x, y * scale.y, z * scale.z, lanes(position)])
    }

    /// This, and then a projection.
    #[inline(always)]
    pub(super) fn then(&self, projection: &Mat4) -> Self {
        let [a, b, c, d] = projection.to_cols_array_2d();
        let (outer, [x, y, z, w]) = (Self([a.into(), b.into(), c.into(), d.into()]), self.0);
        Self([outer.step(vector(x)), outer.step(vector(y)), outer.step(vector(z)), outer.point(vector(w))])
    }

    #[inline(always)]
    pub(super) fn step(&self, step: Vec3) -> f32x4 {
        self.0[0] * step.x + self.0[1] * step.y + self.0[2] * step.z
    }

    #[inline(always)]
    pub(super) fn point(&self, point: Vec3) -> f32x4 {
        self.step(point) + self.0[3]
    }
}

/// With zero in the last lane.
#[inline(always)]
pub(super) fn lanes(vector: Vec3) -> f32x4 {
    vector.extend(0.0).to_array().into()
}

/// The first three lanes.
#[inline(always)]
pub(super) fn vector(lanes: f32x4) -> Vec3 {
    let [x, y, z, _] = lanes.to_array();
    Vec3::new(x, y, z)
}

/// The first three lanes, at length 1.
#[inline(always)]
pub(super) fn unit(lanes: f32x4) -> f32x4 {
    lanes / (vector(lanes * lanes).element_sum() + 1e-20).sqrt()
}
