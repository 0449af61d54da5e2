//! Marks that change the colour of opaque surfaces before those are lit.

use glam::{Mat3, Vec3, Vec4};
use tidelock_assets::Image;

use super::grid::{Bins, Place};
use super::lens::Lens;
use super::light::Spot;
use super::simd::{Cpu, V};
use super::texture::{self, Filter};
use crate::scene::Scene;

/// The most decals in view, and on one cell. The older are left out.
const LIMITS: (usize, usize) = (2048, 12);

/// The decals in view, newest first.
#[derive(Default)]
pub(super) struct Decals<'a>(Bins<Mark<'a>>);

struct Mark<'a> {
    position: Vec3,
    /// Half the extent of an upright box around it.
    reach: Vec3,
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
            let mark = Mark {
                position,
                reach: turn.abs() * half.abs(),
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
        let overlaps = |it: &&Mark| ((it.position + it.reach).cmpge(low) & (it.position - it.reach).cmple(high)).all();
        let mut chosen = [None; LIMITS.1];
        chosen.iter_mut().zip(self.0.in_tile(tile).filter(overlaps)).for_each(|(slot, mark)| *slot = Some(mark));
        for mark in chosen.into_iter().rev().flatten() {
            for spot in spots.iter_mut() {
                let at = (spot.point - mark.position).turned(&mark.inward);
                let inside = at.x.abs().max(at.y.abs()).max(at.z.abs()).less(1.0);
                if !inside.any() {
                    continue;
                }
                let fade = spot.normal.dot(mark.outward).ramp(0.1, 0.35) * at.z.abs().ramp(1.0, 0.75);
                let (color, opacity) = if let Some(image) = mark.texture {
                    let texels =
                        texture::once(image, at.x.mul_add(0.5, 0.5), at.y.mul_add(-0.5, 0.5), mark.pixels, filter);
                    (V::unpack(texels) * mark.color.truncate(), texels.byte(3) * (1.0 / 255.0))
                } else {
                    (V::of(mark.color.truncate()), at.x.mul_add(at.x, at.y.square()).ramp(1.0, 0.25).eased())
                };
                spot.color = spot.color.lerp(color, (opacity * fade * mark.color.w) & inside);
            }
        }
    }
}
