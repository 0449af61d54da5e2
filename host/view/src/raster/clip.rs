//! Cuts triangles at the near plane, and at a margin around the picture within which coordinates stay exact.

use glam::{DVec4, Vec2, Vec4};
use wide::f32x4;

use crate::scene::View;

/// Pixels of margin. Few triangles reach beyond it, so few are cut.
const MARGIN: f32 = 1024.0;

/// A vertex after projection and before the division by W.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub position: Vec4,
    pub color: f32x4,
    pub normal: f32x4,
}

/// A bit for each plane that a point is outside of: the near one, and the four at `margin` around the picture.
pub(super) fn outside(point: Vec4, size: Vec2, margin: f32) -> u8 {
    let sides = f32x4::from([point.x, point.y, size.x * point.w - point.x, size.y * point.w - point.y]);
    sides.simd_lt(f32x4::splat(-margin * point.w)).to_bitmask() as u8 | u8::from(point.w < View::NEAR) << 4
}

pub(super) fn needs_cut(point: Vec4, size: Vec2) -> bool {
    outside(point, size, MARGIN) != 0
}

/// What is left of a triangle, as a convex polygon.
pub(super) fn cut(triangle: [Corner; 3], size: Vec2) -> impl Iterator<Item = Corner> {
    // Ground that is kilometres wide is cut centimetres from the eye, which single precision cannot do.
    let mut polygon: Vec<_> = triangle.iter().map(|corner| (corner.position.as_dvec4(), *corner)).collect();
    let (margin, far) = (f64::from(MARGIN), (size + MARGIN).as_dvec2());
    let planes = [
        (DVec4::W, f64::from(View::NEAR)),
        (DVec4::new(1.0, 0.0, 0.0, margin), 0.0),
        (DVec4::new(0.0, 1.0, 0.0, margin), 0.0),
        (DVec4::new(-1.0, 0.0, 0.0, far.x), 0.0),
        (DVec4::new(0.0, -1.0, 0.0, far.y), 0.0),
    ];
    let mut kept = Vec::with_capacity(8);
    for (plane, offset) in planes {
        let height = |point: DVec4| point.dot(plane) - offset;
        for (this, next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let inside = height(this.0) >= 0.0;
            if inside {
                kept.push(*this);
            }
            if inside != (height(next.0) >= 0.0) {
                // Always from the inside out, so that both triangles on an edge get the same point.
                let (&(start, from), &(end, to)) = if inside { (this, next) } else { (next, this) };
                let share = height(start) / (height(start) - height(end));
                let point = start + (end - start) * share;
                let color = from.color + (to.color - from.color) * share as f32;
                let normal = from.normal + (to.normal - from.normal) * share as f32;
                kept.push((point, Corner { position: point.as_vec4(), color, normal }));
            }
        }
        std::mem::swap(&mut polygon, &mut kept);
        kept.clear();
    }
    polygon.into_iter().map(|(_, corner)| corner)
}
