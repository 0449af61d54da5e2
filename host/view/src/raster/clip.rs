//! Cuts faces at the near plane, and at a margin around the picture within which coordinates stay exact.

use glam::{DVec4, Vec2, Vec3, Vec4};
use wide::f32x4;

use super::lens::Projection;
use crate::scene::View;

/// Pixels of margin. Few faces reach beyond it, so few are cut.
const MARGIN: f32 = 1024.0;

/// A bit for each plane that a point is outside of: the near one, and the four of the margin. The point has not been
/// divided by W. One that is not a number is outside of all.
#[inline(always)]
pub(super) fn outside(point: Vec4, size: Vec2) -> u8 {
    let sides = f32x4::from([point.x, point.y, size.x * point.w - point.x, size.y * point.w - point.y]);
    !(f32x4::splat(-MARGIN * point.w).simd_le(sides).to_bitmask() as u8 | u8::from(point.w >= View::NEAR) << 4) & 31
}

/// Whether any of a sphere may be outside of a plane.
#[inline(always)]
pub(super) fn may_cut(center: Vec3, radius: f32, projection: &Projection) -> bool {
    let (middle, reach) = (projection.matrix * center.extend(1.0), projection.stretch * radius);
    let (least, most) = (middle - reach, (middle + reach).with_w(middle.w - reach.w));
    outside(least, projection.extent) | outside(most, projection.extent) != 0
}

/// Leaves in the first list what is left of a face. The second is room to work in.
pub(super) fn cut(corners: &[Vec4], size: Vec2, [polygon, spare]: &mut [Vec<DVec4>; 2]) {
    // Ground that is kilometres wide is cut centimetres from the eye, which single precision cannot do.
    polygon.clear();
    polygon.extend(corners.iter().map(|corner| corner.as_dvec4()));
    let (margin, far) = (f64::from(MARGIN), (size + MARGIN).as_dvec2());
    let planes = [
        (DVec4::W, f64::from(View::NEAR)),
        (DVec4::new(1.0, 0.0, 0.0, margin), 0.0),
        (DVec4::new(0.0, 1.0, 0.0, margin), 0.0),
        (DVec4::new(-1.0, 0.0, 0.0, far.x), 0.0),
        (DVec4::new(0.0, -1.0, 0.0, far.y), 0.0),
    ];
    for (plane, offset) in planes {
        let height = |point: DVec4| point.dot(plane) - offset;
        spare.clear();
        for (&this, &next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let inside = height(this) >= 0.0;
            if inside {
                spare.push(this);
            }
            if inside != (height(next) >= 0.0) {
                // Always from the inside out, so that both faces on an edge get the same point.
                let (start, end) = if inside { (this, next) } else { (next, this) };
                spare.push(start + (end - start) * (height(start) / (height(start) - height(end))));
            }
        }
        std::mem::swap(polygon, spare);
    }
}
