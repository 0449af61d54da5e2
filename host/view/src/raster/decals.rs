//! Marks that change the colour of opaque surfaces before those are lit.

use glam::{Mat3, Vec3, Vec4};
use tidelock_assets::Image;
use wide::f32x4;

use super::grid::{Bins, Place};
use super::lens::Lens;
use super::light::Spot;
use super::matrix::lanes;
use super::simd::{Cpu, V};
use super::texture::{Filter, Mipmaps};
use crate::scene::Scene;

/// The most decals in view, and on one cell. The older are left out.
const LIMITS: (usize, usize) = (2048, 12);

/// The decals in view, newest first.
#[derive(Default)]
pub(super) struct Decals<'a>(Bins<Mark<'a>>);

#[derive(Clone, Copy)]
struct Mark<'a> {
    position: Vec3,
    /// The least and the greatest corner of an upright box around it.
    bounds: [f32x4; 2],
    /// From the world to its box, which runs from -1 to 1.
    inward: Mat3,
    outward: Vec3,
    color: Vec4,
    texture: Option<&'a Image>,
    /// About how many pixels wide it is.
    pixels: f32,
}

impl<'a> Decals<'a> {
    pub(super) fn new(scene: &'a Scene, lens: &Lens) -> Self {
        let mut bins = Bins::default();
        bins.reset(lens.projection.size);
        let seen = scene.decals.iter().rev().filter_map(|decal| {
            let (position, half, turn) =
                (decal.position - lens.view.eye, decal.size / 2.0, Mat3::from_quat(decal.orientation));
            let inward = Mat3::from_diagonal(half.recip()) * turn.transpose();
            let rect =
                lens.bounds(position, half.length()).filter(|_| inward.is_finite() && decal.color.is_finite())?;
            let slant = position.normalize_or_zero().dot(turn.z_axis).abs().max(0.1);
            let reach = turn.abs() * half.abs();
            let mark = Mark {
                position,
                bounds: [lanes(position - reach), lanes(position + reach)],
                inward,
                outward: turn.z_axis,
                color: decal.color.clamp(Vec4::ZERO, Vec4::ONE),
                texture: decal.texture.as_deref(),
                pixels: decal.size.x * lens.focus.y * slant.sqrt() / (position.length() - half.x).max(0.1),
            };
            Some((rect, mark))
        });
        seen.take(LIMITS.0).for_each(|(rect, mark)| bins.push(rect, mark));
        Self(bins)
    }

    #[inline(always)]
    pub(super) fn touch(&self, tile: Place) -> bool {
        self.0.in_tile(tile).len() > 0
    }

    /// Marks spots that lie within a box.
    #[inline(always)]
    pub(super) fn mark<C: Cpu>(&self, tile: Place, [low, high]: [Vec3; 2], spots: &mut [Spot<C>], filter: Filter) {
        let (low, high) = (lanes(low), lanes(high));
        let (mut chosen, mut count) = ([None; LIMITS.1], 0);
        for mark in self.0.in_tile(tile) {
            if (low.simd_le(mark.bounds[1]) & mark.bounds[0].simd_le(high)).all() && count < LIMITS.1 {
                (chosen[count], count) = (Some(mark), count + 1);
            }
        }
        for &&mark in chosen[..count].iter().rev().flatten() {
            let texture = mark.texture.map(|image| Mipmaps::once(image, mark.pixels, filter));
            for spot in spots.iter_mut() {
                let at = (spot.point - mark.position).turned(&mark.inward);
                let inside = at.x.abs().max(at.y.abs()).max(at.z.abs()).less(1.0);
                if !inside.any() {
                    continue;
                }
                let fade = spot.normal.dot(mark.outward).ramp(0.1, 0.35) * at.z.abs().ramp(1.0, 0.75);
                let (color, opacity) = if let Some(texture) = &texture {
                    let texels = texture.at(at.x.mul_add(0.5, 0.5), at.y.mul_add(-0.5, 0.5));
                    (V::unpack(texels) * mark.color.truncate(), texels.byte(3) * (1.0 / 255.0))
                } else {
                    (V::of(mark.color.truncate()), at.x.mul_add(at.x, at.y.square()).ramp(1.0, 0.25).eased())
                };
                spot.color = spot.color.lerp(color, (opacity * fade * mark.color.w) & inside);
            }
        }
    }
}
