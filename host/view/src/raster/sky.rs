//! The sky, and the fog that has its colour.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::lens::Rays;
use super::noise::{self, Noise};
use super::simd::{Cpu, F, I, V};
use super::unit;
use crate::scene::{Quality, Scene};

/// The blocks that lie between the four ends which one row of lanes holds.
pub(super) const RUN: usize = 3;

/// Metres from the eye up to the clouds.
const CLOUD_HEIGHT: f32 = 420.0;

/// The radius of the sun's disc and of the moon's, in radians.
const DISCS: (f32, f32) = (0.028, 0.036);

/// Cells from the zenith to the horizon, each of which may hold a star.
const STAR_CELLS: f32 = 46.0;

#[derive(Clone, Copy)]
pub(super) struct Sky {
    pub toward_sun: Vec3,
    /// The sun's colour, as far as it is up and not hidden by cloud.
    pub sun: Vec3,
    overhead: Vec3,
    horizon: Vec3,
    /// How much a low sun sets the horizon aglow.
    dusk: f32,
    night: f32,
    pub fog_density: f32,
    /// Radians from one pixel to the next.
    pixel: f32,
    /// Turns of the stars' twinkling.
    twinkle: f32,
    clouds: Option<Clouds>,
    craters: Noise,
}

#[derive(Clone, Copy)]
struct Clouds {
    shapes: Noise,
    wisps: Option<Noise>,
    /// The value of the noise above which there is cloud.
    threshold: f32,
    /// A step toward the sun, in metres.
    sunward: Vec2,
    bright: Vec3,
    dark: Vec3,
}

impl Sky {
    pub(super) fn new(scene: &Scene, pixel: f32) -> Self {
        let lights = &scene.lights;
        let (cover, night, height) = (unit(lights.clouds), unit(lights.night), lights.sun_direction.y);
        let sun = lights.sun * unit(height * 7.0 + 1.0) * (1.0 - unit(cover * 2.5 - 1.5) * 0.85);
        let clouds = (cover > 0.0).then(|| {
            let origin = scene.view.eye.xz().as_dvec2() - lights.cloud_drift.as_dvec2();
            let haze = lights.horizon.lerp(lights.sky, 0.4);
            let grey = haze.lerp(Vec3::splat(haze.element_sum() / 3.0), 0.45);
            Clouds {
                shapes: Noise::new(34.0, 0.4, origin),
                // They drift a little faster, so that clouds change shape.
                wisps: (scene.quality > Quality::Low)
                    .then(|| Noise::new(7.5, 2.0, origin - lights.cloud_drift.as_dvec2() * 0.4)),
                threshold: 0.36 - cover * 0.62 - cover.powi(4) * 0.3,
                sunward: lights.sun_direction.xz().normalize_or(Vec2::X) * 60.0,
                bright: (grey * grey * 0.75 + sun * sun * (0.66 - night * 0.4)).powf(0.5).min(Vec3::ONE),
                dark: grey * (1.02 - cover * 0.24) + sun * 0.04,
            }
        });
        Self {
            toward_sun: lights.sun_direction,
            sun,
            overhead: lights.sky,
            horizon: lights.horizon,
            dusk: unit(1.0 - height.abs() * 3.2) * (1.0 - night),
            night,
            fog_density: lights.fog_density,
            pixel,
            twinkle: (scene.time * 0.4).fract() as f32,
            clouds,
            craters: Noise::new(0.0022, 0.0, Default::default()),
        }
    }

    /// The colour of clear air in these directions.
    #[inline(always)]
    pub(super) fn air<C: Cpu>(&self, way: V<C>) -> V<C> {
        let haze = way.y.saturate().rest().square().square();
        let closeness = way.dot(self.toward_sun).max(0.01).square();
        let glare = closeness.square().square().mul_add(0.14, closeness * haze * (self.dusk * 0.4));
        V::of(self.overhead).lerp(self.horizon, haze).plus(self.sun, glare)
    }

    /// How much of something the fog hides, this many metres away.
    #[inline(always)]
    pub(super) fn fog<C: Cpu>(&self, distance: F<C>) -> F<C> {
        let fog = (distance * self.fog_density).saturate();
        fog * fog.mul_add(fog.mul_add(-1.65, 2.3), 0.35)
    }

    /// Paints what is behind the air of a run of up to [`RUN`] blocks in a row, from `first` on.
    ///
    /// Clouds are worked out only at the ends of each block's rows. Their outlines are cut afterward, and stay sharp.
    #[inline(always)]
    pub(super) fn paint<C: Cpu>(&self, rays: &Rays, first: usize, colors: &mut [V<C>]) {
        let way = exact_unit(rays.at_ends(first));
        if !way.y.greater(0.0).any() {
            return;
        }
        let offset = way - self.toward_sun;
        let has_disc = offset.dot(offset).less((0.3 + self.pixel * 2.0).powi(2)).any();
        if has_disc || self.night > 0.0 {
            for (color, block) in colors.iter_mut().zip(first..) {
                let way = exact_unit(rays.through(block));
                if self.night > 0.0 {
                    *color = color.plus(Vec3::new(0.9, 0.94, 1.0), self.stars(way));
                }
                if has_disc {
                    *color = self.with_disc(*color, way - self.toward_sun, way.y.ramp(0.0, 0.012));
                }
            }
        }
        let Some(clouds) = &self.clouds else { return };
        let (x, z) = Clouds::hit(way);
        let shape = clouds.shapes.at(x, z);
        let mut thickness = shape - clouds.threshold;
        if !thickness.greater(-0.09).any() {
            return;
        }
        if let Some(wisps) = &clouds.wisps {
            thickness = wisps.at(x, z).mul_add(way.y.ramp(0.0, 0.25) * 0.24, thickness);
        }
        if !thickness.greater(0.0).any() {
            return;
        }
        // A cloud is bright where it is thin, and where it thins toward the sun.
        let relief = shape - clouds.shapes.at(x + clouds.sunward.x, z + clouds.sunward.y);
        let lit = relief.mul_add(2.2, thickness.min(0.45).mul_add(-1.5, 0.88)).saturate();
        let (lining, clearness) =
            (way.dot(self.toward_sun).max(0.01).square().square().square() * 0.16, Clouds::clearness(way));
        let along = F::load([0.125, 0.375, 0.625, 0.875, 0.125, 0.375, 0.625, 0.875]);
        for (color, index) in colors.iter_mut().zip(0..) {
            let left = I::load([0, 0, 0, 0, 4, 4, 4, 4]) + index;
            let thickness = thickness.shuffle(left).lerp(thickness.shuffle(left + 1), along);
            let lit = lit.shuffle(left).lerp(lit.shuffle(left + 1), along);
            let cloud = V::of(clouds.dark).lerp(clouds.bright, lit).plus(self.sun, lining.shuffle(left) * lit);
            *color = color.lerp(cloud, thickness.ramp(0.0, 0.085).eased() * clearness.shuffle(left));
        }
    }

    /// The sky in these directions as water mirrors it: with plainer clouds, and nothing behind them.
    #[inline(always)]
    pub(super) fn mirrored<C: Cpu>(&self, way: V<C>) -> V<C> {
        let Some(clouds) = &self.clouds else { return self.air(way) };
        let (x, z) = Clouds::hit(way);
        let cover = (clouds.shapes.at(x, z) - clouds.threshold).ramp(-0.03, 0.2);
        self.air(way).lerp(clouds.dark.lerp(clouds.bright, 0.6), cover * Clouds::clearness(way))
    }

    /// Adds the sun or the moon, and its halo. `offset` is from its middle.
    #[inline(always)]
    fn with_disc<C: Cpu>(&self, color: V<C>, offset: V<C>, risen: F<C>) -> V<C> {
        let (angle, radius) = (offset.dot(offset).sqrt(), DISCS.0 + (DISCS.1 - DISCS.0) * self.night);
        let halo = angle.ramp(0.3, 0.0).square().square() * (0.42 - self.night * 0.14);
        let color = color.plus(self.sun, halo * risen);
        let disc = angle.ramp(radius + self.pixel.max(0.002), radius) * risen;
        let seas = self.craters.at(offset.x - offset.z, offset.y * 1.4).ramp(0.0, 0.2).mul_add(-0.2, 1.0);
        let moon = V::of(Vec3::new(0.92, 0.94, 1.0)).times(seas);
        let face = (color + (self.sun + self.sun.max_element() * 0.25)).lerp(moon, self.night);
        color.lerp(face, disc * unit(self.sun.max_element() * 6.0))
    }

    #[inline(always)]
    fn stars<C: Cpu>(&self, way: V<C>) -> F<C> {
        // This projection of the dome keeps circles round.
        let scale = F::of(STAR_CELLS) / (way.y.max(0.0) + 1.0);
        let (u, v) = (way.x * scale, way.z * scale);
        let star = noise::hash(u.floor().truncate(), v.floor().truncate());
        let across = u.fract() - star.byte(0).mul_add(0.6 / 255.0, 0.2);
        let down = v.fract() - star.byte(1).mul_add(0.6 / 255.0, 0.2);
        let radius = (scale * (self.pixel * 1.3)).min(0.2);
        let spot = (across.mul_add(across, down.square()) / radius.square()).rest().max(0.0);
        let twinkle = (star.byte(3).mul_add(1.0 / 255.0, self.twinkle).fract() - 0.5).abs().mul_add(0.7, 0.65);
        let brightness = star.byte(2).ramp(90.0, 255.0).square();
        spot * brightness.square() * twinkle * way.y.ramp(0.02, 0.3) * (self.night * self.night)
    }
}

#[inline(always)]
fn exact_unit<C: Cpu>(ray: V<C>) -> V<C> {
    ray.times(ray.dot(ray).sqrt().recip())
}

impl Clouds {
    /// Where these directions meet the clouds, whose layer curves down toward the horizon.
    #[inline(always)]
    fn hit<C: Cpu>(way: V<C>) -> (F<C>, F<C>) {
        let reach = F::of(CLOUD_HEIGHT) / (way.y.max(0.0) + 0.14);
        (way.x * reach, way.z * reach)
    }

    /// How little the haze of the horizon hides them.
    #[inline(always)]
    fn clearness<C: Cpu>(way: V<C>) -> F<C> {
        way.y.ramp(0.2, 0.01).square().rest() * 0.96
    }
}
