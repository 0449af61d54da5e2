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
use super::sunlight::{Receiver, Sunlight};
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
    /// The cosine between its normal and the way to the sun.
    facing: F<C>,
    /// The share of full sunlight that falls on it.
    sun: F<C>,
    probe: V<C>,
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
            facing: zero,
            sun: zero,
            probe: none,
        }
    }

    #[inline(always)]
    fn tint_ground(&mut self, tint: V<C>) {
        self.color = (self.color * tint).or(self.color, self.finish.equals(finish::GROUND));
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

impl<C: Cpu> Receiver<C> for Spot<C> {
    #[inline(always)]
    fn point(&self) -> V<C> {
        self.point
    }

    #[inline(always)]
    fn lift(&self) -> V<C> {
        self.normal.times(!self.finish.equals(finish::GROUND) & LIFT)
    }

    #[inline(always)]
    fn distance(&self) -> F<C> {
        self.distance
    }

    #[inline(always)]
    fn sun(&mut self) -> &mut F<C> {
        &mut self.sun
    }

    #[inline(always)]
    fn probe(&mut self) -> &mut V<C> {
        &mut self.probe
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

#[derive(Clone, Copy)]
pub(super) struct Lighting<'a> {
    pub sky: Sky,
    pub shadows: Sunlight<'a>,
    /// What multiplies a colour that lies level and open to the sky: about 1 at noon.
    pub on_level: Vec3,
    sunlight: Vec3,
    /// The light on an upright surface that the sun does not reach, and how much more a level one gets.
    ambient: Vec3,
    from_above: Vec3,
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
        let skylight = lights.skylight();
        let (above, below) = (skylight * 0.66 + 0.01, skylight * 0.16 + sunlight * 0.08 + 0.01);
        Self {
            sky: Sky::new(scene, pixel),
            shadows: shadows.sunlight(scene.quality, pixel),
            on_level: (skylight * 0.66 + 0.01 + sunlight * (lights.sun_direction.y.max(0.0) * 0.8 + 0.1)).powf(0.5),
            sunlight: sunlight * FULL_LIGHT,
            ambient: above.midpoint(below),
            from_above: (above - below) / 2.0,
            gleam: lights.sun * daylight(scene),
            wetness: unit(lights.wetness),
            patches: Noise::new(0.55, 0.5, eye),
            grain: (scene.quality > Quality::Low).then(|| Noise::new(0.035, 1.9, eye)),
            pixel,
        }
    }

    /// Varies bare terrain, so that it does not look flat. That is faint, and drawn out sideways by the perspective, so
    /// one lane serves two pixels of a row, and two spots are done at once.
    #[inline(always)]
    pub(super) fn roughen<C: Cpu>(&self, spots: &mut [Spot<C>]) {
        let is_even = I::<C>::load([0, 1, 0, 1, 0, 1, 0, 1]).equals(0);
        for pair in spots.chunks_mut(2) {
            let (one, other) = (&pair[0], &pair[pair.len() - 1]);
            if !(one.finish.equals(finish::GROUND) | other.finish.equals(finish::GROUND)).any() {
                continue;
            }
            let (V { x, z, .. }, normal) = (one.point.or(other.point, is_even), one.normal.or(other.normal, is_even));
            let slant = one.way.or(other.way, is_even).dot(normal).abs().max(0.02);
            let footprint = is_even.select(one.distance, other.distance) * self.pixel * slant.rough_recip_sqrt();
            let is_ground = is_even.select_int(one.finish, other.finish).equals(finish::GROUND);
            let patch = (self.patches.at(x, z) * footprint.ramp(2.5, 0.5)) & is_ground;
            let (mut shade, nearby) = (patch.mul_add(0.17, 1.0), footprint.ramp(0.1, 0.02) & is_ground);
            if let Some(grain) = &self.grain
                && nearby.greater(0.0).any()
            {
                shade = (grain.at(x, z) * nearby).mul_add(normal.y.square() * 0.15, shade);
            }
            let tint = V::grey(shade).plus(Vec3::new(0.09, 0.02, -0.05), patch);
            pair[0].tint_ground(tint.shuffle(I::load([0, 0, 2, 2, 4, 4, 6, 6])));
            if let Some(other) = pair.get_mut(1) {
                other.tint_ground(tint.shuffle(I::load([1, 1, 3, 3, 5, 5, 7, 7])));
            }
        }
    }

    /// Turns the spots' own colours into those that they have in the light. There is a cell of them at most.
    #[inline(always)]
    pub(super) fn light<C: Cpu>(&self, spots: &mut [Spot<C>]) {
        let (toward_sun, sunlight, ambient, from_above) =
            (self.sky.toward_sun, self.sunlight, self.ambient, self.from_above);
        for spot in spots.iter_mut() {
            spot.facing = spot.normal.dot(toward_sun);
            spot.sun = spot.facing.max(0.0) & spot.covered;
        }
        self.shadows.darken(spots);
        for spot in spots.iter_mut() {
            // The sky is brighter toward the sun, and without that a shaded side would look flat.
            let sun = spot.facing.mul_add(0.04, spot.sun + 0.04);
            let light = (spot.lamplight + ambient).plus(from_above, spot.normal.y).plus(sunlight, sun);
            let (mut lit, is_solid) = (spot.color * light.rough_sqrt(), spot.finish.equals(finish::SOLID));
            if is_solid.any() || self.wetness > 0.0 {
                let slant = spot.way.dot(spot.normal);
                let mirrored = (slant * spot.facing).mul_add(-2.0, spot.way.dot(toward_sun)).max(0.1);
                let highlight = mirrored.square().square().square().square() * spot.sun;
                lit = lit.plus(self.gleam, (highlight * 0.2) & is_solid);
                if self.wetness > 0.0 {
                    lit = self.wet(spot, lit, slant, highlight);
                }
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
