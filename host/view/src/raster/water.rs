//! Water. It has no triangles: each pixel's ray is met with its plane, and waves only tilt its normal.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::grid::{BLOCKS, Bins, CELL, Place, Rect};
use super::lens::{Lens, Rays};
use super::light::Lighting;
use super::noise::Noise;
use super::simd::{Cpu, F, V};
use super::sunlight::Receiver;
use super::tile::Canvas;
use super::unit;
use crate::scene::{Quality, Scene};

/// The most surfaces in view.
const MOST_WATERS: usize = 32;

/// The length of each wave in metres, the way it runs, and how steep it is.
const WAVES: [(f64, f64, f32); 6] =
    [(13.0, 0.3, 0.7), (5.3, 1.2, 0.8), (2.3, -0.5, 0.8), (1.21, 0.75, 0.7), (0.67, 2.3, 0.6), (0.37, -1.3, 0.5)];

/// The length in pixels at which a wave has faded away.
const FINEST: f32 = 5.0;

#[derive(Default)]
pub(super) struct Waters {
    /// The farthest from the eye's level first.
    bins: Bins<Pool>,
    /// That which the eye is in.
    pub around: Option<Pool>,
    waves: Vec<Wave>,
    /// The first bends the waves out of their rows; the second breaks up foam.
    noises: Option<[Noise; 2]>,
    /// Turns of the lapping at the shore.
    tide: f32,
    has_shadows: bool,
}

/// All positions are from the eye.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    level: f32,
    /// Its middle, and half its size.
    center: Vec2,
    half: Vec2,
    /// Its colour where it is deep, in today's light.
    color: Vec3,
    /// One over the metres at which the bed is lost; and that for each channel, of which its own colour lasts longest.
    pub murk: f32,
    absorption: Vec3,
    roughness: f32,
}

struct Wave {
    /// Turns to a metre along X and Z, and at the eye.
    turns: Vec3,
    slope: Vec2,
    length: f32,
    /// What it loses of its height for each metre that a pixel covers.
    fading: f32,
}

/// Eight pixels of a surface, on their way through the stages.
#[derive(Clone, Copy)]
struct Patch<C: Cpu> {
    block: usize,
    covered: F<C>,
    nearness: F<C>,
    point: V<C>,
    way: V<C>,
    distance: F<C>,
    /// Metres of water between the surface and what is behind it.
    thickness: F<C>,
    normal: V<C>,
    swell: F<C>,
    sky: V<C>,
    glitter: F<C>,
    sun: F<C>,
    probe: V<C>,
}

impl Waters {
    pub(super) fn set_up(&mut self, scene: &Scene, lens: &Lens, light: Vec3) {
        let (eye, extent) = (lens.view.eye, lens.projection.extent);
        let seen = scene.waters.iter().filter_map(|water| {
            let (position, half) = (water.position - eye, water.size.map_or(Vec2::MAX, |size| size / 2.0));
            let is_sound = position.is_finite() && water.color.is_finite() && half.cmpgt(Vec2::ZERO).all();
            let rect = match water.size {
                Some(_) => lens.bounds(position, half.length()),
                None => Rect::new(Vec2::ZERO, extent, extent),
            };
            let (color, murk) = (water.color.max(Vec3::splat(0.01)).min(Vec3::ONE), water.clarity.max(0.01).recip());
            let pool = Pool {
                level: if position.y.abs() < 1e-3 { -1e-3 } else { position.y },
                center: if water.size.is_some() { position.xz() } else { Vec2::ZERO },
                half,
                color: color * light,
                murk: murk.max(1e-4),
                absorption: (3.0 - color / color.max_element() * 2.0) * murk.max(1e-4),
                roughness: unit(water.waves),
            };
            // From the side and below, there is no surface to see.
            let is_seen = pool.level < 0.0 || pool.center.abs().cmplt(half).all();
            rect.filter(|_| is_sound && is_seen).map(|rect| (rect, pool))
        });
        let mut seen: Vec<_> = seen.take(MOST_WATERS).collect();
        seen.sort_by(|a, b| b.1.level.abs().total_cmp(&a.1.level.abs()));
        self.around = seen.iter().rev().map(|(_, pool)| *pool).find(|pool| pool.level > 0.0);
        self.bins.reset(lens.projection.size);
        seen.into_iter().filter(|(_, pool)| pool.level < 0.0).for_each(|(rect, pool)| self.bins.push(rect, pool));

        let (eye, time) = (eye.xz().as_dvec2(), if scene.time.is_finite() { scene.time } else { 0.0 });
        let count = if scene.quality == Quality::Low { 4 } else { WAVES.len() };
        self.waves.clear();
        self.waves.extend(WAVES[..count].iter().map(|&(length, angle, steepness)| {
            // Long waves run faster, as on deep water.
            let (way, speed) = (DVec2::from_angle(angle), (9.81 * length / TAU).sqrt() * 0.55);
            let turns = (way / length).extend(((way.dot(eye) - speed * time) / length).fract());
            Wave {
                turns: turns.as_vec3(),
                slope: way.as_vec2() * steepness,
                length: length as f32,
                fading: -FINEST / length as f32,
            }
        }));
        self.noises = Some([Noise::new(1.1, 0.9, eye - time * 0.35), Noise::new(0.09, 2.6, eye + time * 0.12)]);
        (self.tide, self.has_shadows) = ((time * 0.22).fract() as f32, scene.quality > Quality::Low);
    }

    #[inline(always)]
    pub(super) fn touch(&self, tile: Place) -> bool {
        self.bins.in_tile(tile).len() > 0
    }

    /// Draws the surfaces that are seen from above.
    #[inline(always)]
    pub(super) fn draw<C: Cpu>(&self, lighting: &Lighting, canvas: &mut Canvas<C>) {
        let Some(noises) = self.noises else { return };
        let (lighting, rays, mut patches) = (&{ *lighting }, canvas.rays, [Patch::blank(); CELL]);
        for pool in self.bins.in_tile(canvas.place) {
            let pool = &{ *pool };
            let mut block = 0;
            while block < BLOCKS {
                let mut count = 0;
                while count < CELL && block < BLOCKS {
                    count += usize::from(patches[count].meet(pool, &rays, block, canvas.depths.blocks[block]));
                    block += 1;
                }
                for patch in &mut patches[..count] {
                    self.ripple(pool, patch, &noises[0], lighting.pixel);
                }
                for patch in &mut patches[..count] {
                    patch.mirror(lighting);
                }
                if self.has_shadows {
                    lighting.shadows.darken(&mut patches[..count]);
                }
                for patch in &patches[..count] {
                    self.cover(pool, patch, &noises[1], lighting, canvas);
                }
            }
        }
    }

    #[inline(always)]
    fn ripple<C: Cpu>(&self, pool: &Pool, patch: &mut Patch<C>, bends: &Noise, pixel: f32) {
        let (x, z) = (patch.point.x, patch.point.z);
        // Waves that are too fine for their pixels would only flicker.
        let footprint = patch.distance * pixel * patch.way.y.abs().max(1e-3).rough_recip_sqrt();
        patch.swell = bends.at(x, z) * footprint.ramp(9.0, 1.0);
        let (mut across, mut along, mut bend) = (patch.swell * 1.2, patch.swell * -0.9, patch.swell);
        let finest = footprint.least() * FINEST;
        for wave in self.waves.iter().take_while(|wave| wave.length > finest) {
            let turns = x.mul_add(wave.turns.x, z.mul_add(wave.turns.y, bend + wave.turns.z));
            let slope = sine(turns) * footprint.mul_add(wave.fading, 1.0).max(0.0);
            (across, along) = (slope.mul_add(wave.slope.x, across), slope.mul_add(wave.slope.y, along));
            bend = slope.mul_add(0.12, bend * -1.3);
        }
        let steepness = pool.roughness.sqrt() * 0.13;
        patch.normal = V { x: across * steepness, y: F::of(1.0), z: along * steepness }.unit();
    }

    #[inline(always)]
    fn cover<C: Cpu>(&self, pool: &Pool, patch: &Patch<C>, froth: &Noise, lighting: &Lighting, canvas: &mut Canvas<C>) {
        let (behind, slant) = (canvas.colors[patch.block], patch.way.dot(patch.normal));
        // Slopes that face the eye show more of the deep.
        let body = V::of(pool.color).times(patch.sun.mul_add(0.22, (patch.way.y - slant).mul_add(-0.5, 0.78)));
        let mut color = body + (behind - body) * pool.lets_through(patch.thickness);
        let mirror = (slant + 1.0).saturate().square().square().mul_add(0.72, 0.05);
        color = color.lerp(patch.sky, mirror).plus(lighting.sky.sun, patch.glitter * patch.sun);
        let depth = patch.thickness * patch.way.y.abs();
        let reach = 0.18 + pool.roughness * 0.6;
        if depth.less(reach).any() {
            let (shore, froth) = (depth.ramp(reach, 0.0), froth.at(patch.point.x, patch.point.z));
            let lap = sine(shore.mul_add(1.6, patch.swell.mul_add(1.5, -self.tide)));
            let foam = (shore * lap.mul_add(0.3, froth.mul_add(1.3, 0.55)) + shore.square() * 0.35).ramp(0.4, 0.6);
            let white = V::of(lighting.on_level.min(Vec3::ONE)).times(patch.sun.mul_add(0.25, 0.75));
            color = color.lerp(white, foam * (unit(pool.roughness * 8.0) * 0.8));
        }
        color = color.lerp(canvas.air(patch.block), lighting.sky.fog(patch.distance));
        canvas.colors[patch.block] = behind.lerp(color, depth.ramp(0.0, 0.04)).or(behind, patch.covered);
        let [nearness, murk] = &mut canvas.water[patch.block];
        (*nearness, *murk) = (patch.covered.select(patch.nearness, *nearness), patch.covered.select(pool.murk, *murk));
    }

    /// Draws the water around an eye that is in it, and its surface from below.
    #[inline(always)]
    pub(super) fn submerge<C: Cpu>(&self, pool: &Pool, lighting: &Lighting, canvas: &mut Canvas<C>) {
        let Some(noises) = &self.noises else { return };
        let mut patch = Patch::blank();
        for block in 0..BLOCKS {
            let (nearness, mut color) = (canvas.depths.blocks[block], canvas.colors[block]);
            let (way, stretch) = canvas.rays.ways(block);
            let body = V::of(pool.color).times(way.y.mul_add(0.35, 0.9));
            let mut distance = stretch / nearness.max(1e-9);
            if patch.meet(pool, &canvas.rays, block, nearness) {
                self.ripple(pool, &mut patch, &noises[0], lighting.pixel);
                // The world above shows only in a window overhead. Beyond it the surface mirrors the deep.
                let slant = way.dot(patch.normal);
                let sheen = body.times((slant - way.y).mul_add(1.6, 1.2));
                let window = color.lerp(lighting.sky.air(patch.normal), 0.25);
                color = sheen.lerp(window, slant.ramp(0.35, 0.7).eased()).or(color, patch.covered);
                distance = patch.covered.select(patch.distance, distance);
            }
            // One sees further from within, where the surface does not dazzle.
            canvas.colors[block] =
                body + (color - body) * pool.lets_through(distance.mul_add(SUBMERGED, 0.03 / pool.murk));
        }
    }
}

/// How much of its murk water has for an eye that is in it.
pub(super) const SUBMERGED: f32 = 0.2;

impl Pool {
    #[inline(always)]
    fn lets_through<C: Cpu>(&self, metres: F<C>) -> V<C> {
        let left = V::of(Vec3::ONE).plus(-self.absorption, metres);
        V { x: left.x.max(0.0).square(), y: left.y.max(0.0).square(), z: left.z.max(0.0).square() }
    }
}

impl<C: Cpu> Patch<C> {
    #[inline(always)]
    fn blank() -> Self {
        let (zero, none) = (F::of(0.0), V::of(Vec3::ZERO));
        Self {
            block: 0,
            covered: zero,
            nearness: zero,
            point: none,
            way: none,
            distance: zero,
            thickness: zero,
            normal: none,
            swell: zero,
            sky: none,
            glitter: zero,
            sun: zero,
            probe: none,
        }
    }

    /// Puts it where a block's rays meet a pool, and tells whether any does in front of what is `behind`.
    #[inline(always)]
    fn meet(&mut self, pool: &Pool, rays: &Rays, block: usize, behind: F<C>) -> bool {
        let ray = rays.through(block);
        let nearness = ray.y * pool.level.recip();
        if !nearness.greater(behind).any() {
            return false;
        }
        let (depth, (way, stretch)) = (nearness.max(1e-7).recip(), rays.ways(block));
        let point = ray.times(depth);
        let within =
            (point.x - pool.center.x).abs().less(pool.half.x) & (point.z - pool.center.y).abs().less(pool.half.y);
        (self.block, self.covered, self.nearness) = (block, nearness.greater(behind) & within, nearness);
        (self.point, self.way, self.distance) = (point, way, depth * stretch);
        self.thickness = (behind.max(1e-12).recip() - depth) * stretch;
        self.covered.any()
    }

    #[inline(always)]
    fn mirror(&mut self, lighting: &Lighting) {
        let mut way = self.way.plus(self.normal, self.way.dot(self.normal) * -2.0);
        way.y = way.y.abs();
        let offset = way - lighting.sky.toward_sun;
        let square = offset.dot(offset);
        self.glitter = square.ramp(0.008, 0.002).mul_add(0.8, square.ramp(0.12, 0.0).square().square() * 0.3);
        (self.sky, self.sun) = (lighting.sky.mirrored(way), self.covered & 1.0);
    }
}

/// Waves make the shadows waver, and hide their texels.
impl<C: Cpu> Receiver<C> for Patch<C> {
    #[inline(always)]
    fn point(&self) -> V<C> {
        self.point
    }

    #[inline(always)]
    fn lift(&self) -> V<C> {
        self.normal.times(6.0) - Vec3::Y * 6.0
    }

    #[inline(always)]
    fn distance(&self) -> F<C> {
        F::of(1e30)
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

/// Nearly the sine of this many turns.
#[inline(always)]
fn sine<C: Cpu>(turns: F<C>) -> F<C> {
    let part = turns.fract() - 0.5;
    part * part.abs().mul_add(16.0, -8.0)
}
