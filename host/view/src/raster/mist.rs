//! Bodies of fog. Their density falls as a parabola from the middle, so what a ray passes through has a closed form.

use glam::{Mat3, Vec3};

use super::grid::{Bins, Place, Rect};
use super::lens::Lens;
use super::simd::{Cpu, F, V};
use crate::scene::{Quality, Scene};

/// The mists in view, nearest first.
#[derive(Default)]
pub(super) struct Mists(Bins<(Rect, Body)>);

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// From the world to where it is a sphere of radius 1.
    inward: Mat3,
    /// The eye, there.
    eye: Vec3,
    density: f32,
    pub color: Vec3,
}

impl Mists {
    /// `light` multiplies their colours.
    pub(super) fn set_up(&mut self, scene: &Scene, lens: &Lens, light: Vec3) {
        self.0.reset(lens.projection.size);
        let seen = scene.mists.iter().filter_map(|mist| {
            let position = mist.position - lens.view.eye;
            let inward = Mat3::from_diagonal(mist.radii.recip()) * Mat3::from_quat(mist.orientation).transpose();
            let is_sound = inward.is_finite() && mist.color.is_finite() && mist.density > 0.0;
            let rect = lens
                .bounds_of_box(position, Mat3::from_quat(mist.orientation).abs() * mist.radii)
                .filter(|_| is_sound)?;
            let color = mist.color.clamp(Vec3::ZERO, Vec3::ONE) * light.min(Vec3::ONE);
            Some((rect, Body { inward, eye: inward * -position, density: mist.density.min(1e4), color }))
        });
        let limit = if scene.quality == Quality::Low { 8 } else { 24 };
        seen.take(limit).for_each(|(rect, body)| self.0.push(rect, (rect, body)));
    }

    /// Those that may be seen in a tile, farthest first.
    #[inline(always)]
    pub(super) fn in_tile(&self, tile: Place) -> impl Iterator<Item = &(Rect, Body)> {
        self.0.in_tile(tile).rev()
    }
}

impl Body {
    /// How much it hides of what lies this far along these directions.
    #[inline(always)]
    pub(super) fn hides<C: Cpu>(&self, way: V<C>, distance: F<C>) -> F<C> {
        let step = way.turned(&self.inward);
        let square = step.dot(step);
        let per_square = square.recip();
        // Along the ray, from where it passes closest to the middle.
        let start = step.dot(self.eye) * per_square;
        let closest = V::of(self.eye).plus(step, -start);
        let peak = closest.dot(closest).rest();
        if !peak.greater(0.0).any() {
            return F::of(0.0);
        }
        let half = (peak.max(0.0) * per_square).sqrt();
        let (from, to) = (start.max(-half).min(half), (start + distance).max(-half).min(half));
        let mean = peak - square * (from + to).mul_add(to, from.square()) * (1.0 / 3.0);
        let depth = (mean * (to - from) * self.density).max(0.0);
        // Near enough to one less the exponential.
        depth.mul_add(0.25, 1.0).square().square().recip().rest().saturate()
    }
}
