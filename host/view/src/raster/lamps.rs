//! Point and spot lights. Each cell takes only those that reach the box around its pixels.

use glam::Vec3;

use super::grid::{Bins, Place};
use super::lens::Lens;
use super::light::{FULL_LIGHT, Spot};
use super::simd::{Cpu, V};
use crate::scene::{Quality, Scene};

/// The most lamps in view; the less telling are left out.
const MOST_LAMPS: usize = 512;

/// The share of a spot light's cone, in cosines, over which its rim fades.
const RIM: f32 = 0.5;

#[derive(Default)]
pub(super) struct Lamps {
    bins: Bins<Bulb>,
    /// The most that light a cell.
    limit: usize,
}

#[derive(Clone, Copy)]
struct Bulb {
    position: Vec3,
    radius: f32,
    light: Vec3,
    /// The way it shines, and the cosines at which that is nothing and all.
    cone: Option<(Vec3, f32, f32)>,
}

impl Lamps {
    pub(super) fn set_up(&mut self, scene: &Scene, lens: &Lens) {
        self.bins.reset(lens.projection.size);
        self.limit = match scene.quality {
            Quality::Low => 8,
            Quality::Medium => 16,
            Quality::High => 32,
        };
        let seen = scene.lamps.iter().filter_map(|lamp| {
            let (position, light) = (lamp.position - lens.view.eye, lamp.color * lamp.color * lamp.intensity);
            let cone = lamp.cone.map(|(way, rim)| (way, rim.min(0.9999), rim + (1.0 - rim).max(1e-4) * RIM));
            let is_sound = light.is_finite() && cone.is_none_or(|(way, _, full)| (way * full).is_finite());
            let light = (light * FULL_LIGHT).clamp(Vec3::ZERO, Vec3::splat(1e4));
            let rect = lens.bounds(position, lamp.radius).filter(|_| is_sound && lamp.radius > 1e-3)?;
            Some((rect, Bulb { position, radius: lamp.radius, light, cone }))
        });
        seen.take(MOST_LAMPS).for_each(|(rect, bulb)| self.bins.push(rect, bulb));
    }

    #[inline(always)]
    pub(super) fn touch(&self, tile: Place) -> bool {
        self.bins.in_tile(tile).len() > 0
    }

    /// Adds their light to spots that lie within a box.
    #[inline(always)]
    pub(super) fn shine<C: Cpu>(&self, tile: Place, [low, high]: [Vec3; 2], spots: &mut [Spot<C>]) {
        let reaches =
            |bulb: &&Bulb| bulb.position.max(low).min(high).distance_squared(bulb.position) < bulb.radius.powi(2);
        for &bulb in self.bins.in_tile(tile).filter(reaches).take(self.limit) {
            let per_square = bulb.radius.powi(2).recip();
            for spot in spots.iter_mut() {
                let toward = V::of(bulb.position) - spot.point;
                let square = toward.dot(toward) + 1e-6;
                let (shrink, share) = (square.rough_recip_sqrt(), square * per_square);
                // A little wraps round, as it would by bouncing.
                let facing = (toward.dot(spot.normal) * shrink).mul_add(0.8, 0.2).max(0.0);
                let mut strength = share.rest().max(0.0).square() * facing / share.mul_add(2.0, 1.0);
                if let Some((way, rim, full)) = bulb.cone {
                    strength = strength * (toward.dot(-way) * shrink).ramp(rim, full).square();
                }
                spot.lamplight = spot.lamplight.plus(bulb.light, strength);
            }
        }
    }
}
