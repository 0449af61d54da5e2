//! How surfaces are lit.
//!
//! Light adds up as the squares of sRGB values, which is near enough to linear and needs only a square root to undo.
//! Each stage loops over up to a cell of blocks: one long chain of arithmetic would leave the processor waiting on
//! itself.

use glam::{Vec3, Vec3Swizzles};

use super::lens::Rays;
use super::noise::Noise;
use super::shadow::Shadows;
use super::simd::{Cpu, F, I, V};
use super::sky::Sky;
use super::sunlight::{Probe, Sunlight};
use super::surface::finish;
use super::unit;
use crate::scene::{Quality, Scene};

/// Texels by which a surface is lifted out of its own shadow.
const LIFT: f32 = 1.8;

/// The light of a white sun, or lamp, on a surface that faces it.
pub(super) const FULL_LIGHT: f32 = 1.25;

/// A block of a surface, on its way through the stages.
#[derive(Clone, Copy)]
pub(super) struct Spot<C: Cpu> {
    pub block: usize,
    /// The mask of the pixels that it covers.
    pub covered: F<C>,
    /// From the eye.
    pub point: V<C>,
    pub way: V<C>,
    pub distance: F<C>,
    pub normal: V<C>,
    pub finish: I<C>,
    pub color: V<C>,
    /// The light that falls on it from lamps.
    pub lamplight: V<C>,
    /// The share of full sunlight that falls on it.
    sun: F<C>,
    probe: Probe<C>,
}

impl<C: Cpu> Spot<C> {
    #[inline(always)]
    pub(super) fn blank() -> Self {
        let (zero, none) = (F::of(0.0), V::of(Vec3::ZERO));
        Self {
            block: 0,
            covered: zero,
            point: none,
            way: none,
            distance: zero,
            normal: none,
            finish: zero.bits(),
            color: none,
            lamplight: none,
            sun: zero,
            probe: Probe::lit(),
        }
    }

    /// Puts it in a block, at this nearness where it is `covered`.
    #[inline(always)]
    pub(super) fn place(&mut self, rays: &Rays, block: usize, nearness: F<C>, covered: F<C>) {
        let (way, stretch) = rays.ways(block);
        let depth = nearness.recip() & covered;
        (self.block, self.covered, self.way, self.distance) = (block, covered, way, depth * stretch);
        (self.point, self.lamplight) = (rays.through(block).times(depth), V::of(Vec3::ZERO));
    }
}

/// The corners of a box around what some spots cover.
#[inline(always)]
pub(super) fn bounds<C: Cpu>(spots: &[Spot<C>]) -> [Vec3; 2] {
    let (mut low, mut opposite) = (V::of(Vec3::MAX), V::of(Vec3::MAX));
    for spot in spots {
        low = low.min(spot.point.or(Vec3::MAX, spot.covered));
        opposite = opposite.min(spot.point.times(-1.0).or(Vec3::MAX, spot.covered));
    }
    [
        Vec3::new(low.x.least(), low.y.least(), low.z.least()),
        -Vec3::new(opposite.x.least(), opposite.y.least(), opposite.z.least()),
    ]
}

/// Loops work on a copy of it, which the compiler knows that they cannot change, and so reads only once.
#[derive(Clone, Copy)]
pub(super) struct Lighting<'a> {
    pub sky: Sky,
    pub shadows: Sunlight<'a>,
    /// What multiplies a colour that lies level and open to the sky: about 1 at noon.
    pub on_level: Vec3,
    sunlight: Vec3,
    from_above: Vec3,
    from_below: Vec3,
    /// The colour of the sun's highlights.
    gleam: Vec3,
    wetness: f32,
    /// Patches metres wide, and a grain of centimetres.
    patches: Noise,
    grain: Option<Noise>,
    /// The metres that a pixel covers, a metre away.
    pub pixel: f32,
}

/// How much of the sun is above the horizon.
pub(super) fn daylight(scene: &Scene) -> f32 {
    unit(scene.lights.sun_direction.y * 10.0 + 1.0)
}

impl<'a> Lighting<'a> {
    pub(super) fn new(scene: &Scene, shadows: &'a Shadows, pixel: f32) -> Self {
        let (lights, eye) = (&scene.lights, scene.view.eye.xz().as_dvec2());
        let sunlight = lights.sun * lights.sun * daylight(scene);
        let skylight = (lights.sky * lights.sky).midpoint(lights.horizon * lights.horizon);
        Self {
            sky: Sky::new(scene, pixel),
            shadows: shadows.sunlight(scene.quality, pixel),
            on_level: (skylight * 0.66 + 0.01 + sunlight * (lights.sun_direction.y.max(0.0) * 0.8 + 0.1)).powf(0.5),
            sunlight: sunlight * FULL_LIGHT,
            from_above: skylight * 0.66 + 0.01,
            from_below: skylight * 0.16 + sunlight * 0.08 + 0.01,
            gleam: lights.sun * daylight(scene),
            wetness: unit(lights.wetness),
            patches: Noise::new(0.55, 0.5, eye),
            grain: (scene.quality > Quality::Low).then(|| Noise::new(0.035, 1.9, eye)),
            pixel,
        }
    }

    /// Varies bare terrain, so that it does not look flat.
    #[inline(always)]
    pub(super) fn roughen<C: Cpu>(self, spots: &mut [Spot<C>]) {
        for spot in spots {
            let is_ground = spot.finish.equals(finish::GROUND);
            if !is_ground.any() {
                continue;
            }
            let (x, z) = (spot.point.x, spot.point.z);
            let footprint = spot.distance * self.pixel * spot.way.dot(spot.normal).abs().max(0.02).rough_recip_sqrt();
            let patch = self.patches.at(x, z) * footprint.ramp(2.5, 0.5);
            let (mut shade, nearby) = (patch * 0.17, footprint.ramp(0.1, 0.02) & is_ground);
            if let Some(grain) = &self.grain
                && nearby.greater(0.0).any()
            {
                shade = (grain.at(x, z) * nearby).mul_add(spot.normal.y.square() * 0.15, shade);
            }
            let tint = V::grey(shade + 1.0).plus(Vec3::new(0.09, 0.02, -0.05), patch);
            spot.color = (spot.color * tint).or(spot.color, is_ground);
        }
    }

    /// Turns the spots' own colours into those that they have in the light.
    #[inline(always)]
    pub(super) fn light<C: Cpu>(self, spots: &mut [Spot<C>]) {
        let toward_sun = self.sky.toward_sun;
        let guess = spots.get(spots.len() / 2).and_then(|spot| self.shadows.guess(spot.point.first()));
        for spot in spots.iter_mut() {
            (spot.sun, spot.probe.taps) = (spot.normal.dot(toward_sun).max(0.0) & spot.covered, 0);
            if let Some(guess) = &guess
                && spot.sun.greater(0.0).any()
            {
                let lift = spot.normal.times(!spot.finish.equals(finish::GROUND) & LIFT);
                spot.probe = self.shadows.locate(guess, spot.point, lift, spot.distance, spot.sun.greater(0.0));
            }
        }
        for spot in spots.iter_mut() {
            spot.sun = spot.sun * self.shadows.at(&spot.probe);
        }
        for spot in spots.iter_mut() {
            let facing = spot.normal.dot(toward_sun);
            // The sky is brighter toward the sun, and without that a shaded side would look flat.
            let sun = facing.mul_add(0.04, spot.sun + 0.04);
            let (middle, rise) = (self.from_above.midpoint(self.from_below), (self.from_above - self.from_below) / 2.0);
            let light = (spot.lamplight + middle).plus(rise, spot.normal.y).plus(self.sunlight, sun);
            let slant = spot.way.dot(spot.normal);
            let mirrored = (slant * facing).mul_add(-2.0, spot.way.dot(toward_sun)).max(0.1);
            let highlight = mirrored.square().square().square().square() * spot.sun;
            let mut lit =
                (spot.color * light.rough_sqrt()).plus(self.gleam, highlight * 0.2 & spot.finish.equals(finish::SOLID));
            if self.wetness > 0.0 {
                lit = self.wet(spot, lit, slant, highlight);
            }
            spot.color = spot.color.or(lit, spot.finish.equals(finish::GLOW));
        }
    }

    /// What is wet is darker and mirrors the sky, most of all where puddles stand on level ground.
    #[inline(always)]
    fn wet<C: Cpu>(&self, spot: &Spot<C>, lit: V<C>, slant: F<C>, highlight: F<C>) -> V<C> {
        let wet = spot.normal.y.mul_add(0.4, 0.6) * self.wetness;
        let level = spot.normal.y.ramp(0.985, 0.998) & spot.finish.equals(finish::GROUND);
        let mut puddle = F::of(0.0);
        if level.greater(0.0).any() {
            let shore = self.wetness * 0.3 - 0.44;
            puddle = self.patches.at(spot.point.x, spot.point.z).ramp(shore + 0.03, shore - 0.03) * level;
        }
        let grazing = (slant + 1.0).saturate().square().square();
        let mirror = grazing.mul_add(0.8, 0.1) * puddle.mul_add(0.65, wet * 0.25);
        let sky = self.sky.air(spot.way.plus(spot.normal, slant * -2.0));
        let sheen =
            lit.times(wet.mul_add(-0.22, 1.0)).lerp(sky, mirror).plus(self.gleam, highlight.square() * wet * 0.3);
        sheen.plus(spot.lamplight, mirror * 0.5)
    }

    /// How much of a spot the fog hides. What glows shines further through it.
    #[inline(always)]
    pub(super) fn fog<C: Cpu>(&self, spot: &Spot<C>) -> F<C> {
        let fog = self.sky.fog(spot.distance);
        spot.finish.equals(finish::GLOW).select(fog.square() * fog, fog)
    }
}
