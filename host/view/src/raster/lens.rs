//! How the world maps to pixels. All positions are from the eye, which keeps their precision.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::grid::{Pixels, Place, Rect};
use super::simd::{Cpu, F, V};
use crate::scene::View;

/// A mapping onto a picture, for the camera or for the sun.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// Once divided by W, X and Y are pixels, and Z is *nearness*: greater for what is nearer.
    pub matrix: Mat4,
    /// The most that a step of a metre changes each of X, Y, Z and W.
    pub stretch: Vec4,
    pub size: (usize, usize),
    pub extent: Vec2,
}

impl Projection {
    pub(super) fn new(matrix: Mat4, size: (usize, usize)) -> Self {
        let stretch = Vec4::from([0, 1, 2, 3].map(|row| matrix.row(row).truncate().length()));
        Self { matrix, stretch, size, extent: Vec2::new(size.0 as f32, size.1 as f32) }
    }
}

/// The camera. Its nearness is one over the depth, and zero for the sky.
pub(super) struct Lens {
    pub view: View,
    pub projection: Projection,
    /// The pixels that a metre fills, a metre away.
    pub focus: Vec2,
    /// The planes around what it sees, facing in.
    pub frustum: [Vec3; 4],
    /// From a column, a row and 1 to the ray through that point, one metre deep.
    rays: Mat3,
}

impl Lens {
    pub(super) fn new(view: &View, size: (usize, usize), aspect: f32) -> Self {
        let extent = Vec2::new(size.0 as f32, size.1 as f32);
        let focus = Vec2::new(view.zoom / aspect, view.zoom) * extent;
        let x = view.right * focus.x + view.forward * (extent.x / 2.0);
        let y = view.forward * (extent.y / 2.0) - view.up * focus.y;
        let matrix = Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::W, view.forward.extend(0.0)).transpose();
        let (across, down) = (view.right / focus.x, -view.up / focus.y);
        Self {
            view: *view,
            projection: Projection::new(matrix, size),
            focus,
            frustum: [x, y, view.forward * extent.x - x, view.forward * extent.y - y].map(Vec3::normalize_or_zero),
            rays: Mat3::from_cols(across, down, view.forward - (across * extent.x + down * extent.y) / 2.0),
        }
    }

    #[inline(always)]
    pub(super) fn sees(&self, center: Vec3, radius: f32) -> bool {
        self.frustum.iter().all(|plane| plane.dot(center) >= -radius)
    }

    /// The pixel and the depth of a point that is in front.
    pub(super) fn project(&self, point: Vec3) -> (Vec2, f32) {
        let point = self.projection.matrix * point.extend(1.0);
        (point.xy() / point.w, point.w)
    }

    /// The pixels that a sphere may cover. `None` for one that is not a number, too.
    pub(super) fn bounds(&self, center: Vec3, radius: f32) -> Option<Rect> {
        self.bounds_in_view(center, Vec3::splat(radius)).filter(|_| self.sees(center, radius))
    }

    /// Likewise for an upright box, given half its size.
    pub(super) fn bounds_of_box(&self, center: Vec3, half: Vec3) -> Option<Rect> {
        let reach = [self.view.right, self.view.up, self.view.forward].map(|axis| axis.abs().dot(half));
        self.bounds_in_view(center, reach.into()).filter(|_| self.sees(center, half.length()))
    }

    fn bounds_in_view(&self, center: Vec3, half: Vec3) -> Option<Rect> {
        let depth = center.dot(self.view.forward);
        if !(center.is_finite() && half.is_finite() && half.min_element() >= 0.0) {
            return None;
        }
        let across = Vec2::new(center.dot(self.view.right), -center.dot(self.view.up));
        let [near, far] = [depth - half.z, depth + half.z].map(|depth| self.focus / depth.max(1e-3));
        let (low, high, extent) = (across - half.truncate(), across + half.truncate(), self.projection.extent);
        Rect::new((low * near).min(low * far) + extent / 2.0, (high * near).max(high * far) + extent / 2.0, extent)
    }

    pub(super) fn rays(&self, tile: Place) -> Rays {
        Rays(Mat3 { z_axis: self.rays * tile.corner().extend(1.0), ..self.rays })
    }
}

/// The rays through a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Rays(Mat3);

impl Rays {
    /// One metre deep.
    #[inline(always)]
    pub(super) fn through<C: Cpu>(&self, block: usize) -> V<C> {
        let Pixels { x, y } = Pixels::of(block);
        V::of(self.0.z_axis).plus(self.0.y_axis, y).plus(self.0.x_axis, x)
    }

    /// The directions through the middle of each row of four blocks from this one on, in the lanes of one block.
    #[inline(always)]
    pub(super) fn sparse<C: Cpu>(&self, block: usize) -> V<C> {
        self.through::<C>(block).plus(self.0.x_axis, F::load([1.5, 4.5, 7.5, 10.5, 1.5, 4.5, 7.5, 10.5])).unit()
    }

    /// Those through the ends of each row of three blocks from this one on, in the lanes of one block.
    #[inline(always)]
    pub(super) fn at_ends<C: Cpu>(&self, block: usize) -> V<C> {
        self.through::<C>(block).plus(self.0.x_axis, F::load([-0.5, 2.5, 5.5, 8.5, -0.5, 2.5, 5.5, 8.5]))
    }

    /// Their directions, and the metres along each to a metre of depth.
    #[inline(always)]
    pub(super) fn ways<C: Cpu>(&self, block: usize) -> (V<C>, F<C>) {
        let ray = self.through(block);
        let square = ray.dot(ray);
        let shrink = square.rough_recip_sqrt();
        (ray.times(shrink), square * shrink)
    }
}
