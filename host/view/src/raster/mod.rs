//! Draws a scene on the processor, eight pixels at a time.
//!
//! Faces are set up in batches and sorted into tiles, as are lamps, decals, mists, waters and sprites. A tile first
//! records the unlit colour and the normal of the nearest opaque face at each pixel. It then lights each pixel once,
//! adds sky, water and mist, and blends what is translucent. A last pass smooths edges and stretches the world over the
//! picture. The cuts into batches and tiles never depend on the number of threads, so neither does the picture.

mod batch;
mod blend;
mod clip;
mod cover;
mod decals;
mod facets;
mod geometry;
mod grid;
mod lamps;
mod lens;
mod light;
mod matrix;
mod mist;
mod noise;
mod resolve;
mod shadow;
mod simd;
mod sky;
mod sprites;
mod sunlight;
mod surface;
mod texture;
mod tile;
mod water;
mod world;

use rayon::prelude::*;

use crate::{Picture, Quality, Scene};
use decals::Decals;
pub(crate) use facets::Facets;
use geometry::{Geometry, Order, Placed, Purpose};
use grid::TILE_ROWS;
use lamps::Lamps;
use lens::Lens;
use light::Lighting;
use mist::Mists;
use shadow::Shadows;
use texture::Filter;
use water::Waters;
use world::World;

/// The buffers that one frame leaves for the next to fill.
#[derive(Default)]
pub struct Rasteriser {
    portable: bool,
    opaque: Geometry,
    translucent: Geometry,
    shadows: Shadows,
    lamps: Lamps,
    mists: Mists,
    waters: Waters,
    drawn: Vec<u32>,
}

impl Rasteriser {
    /// One that uses only the instructions that every processor has, as any does where AVX2 is lacking.
    pub fn portable() -> Self {
        Self { portable: true, ..Self::default() }
    }

    /// Draws the world at `scale` of the picture's resolution.
    pub fn draw(&mut self, scene: &Scene, scale: f32, picture: &mut Picture) {
        let (full, portable) = (picture.size(), self.portable);
        let reduce = |side: usize| ((side as f32 * scale).round() as usize).clamp(1, side);
        let size = (reduce(full.0), reduce(full.1));
        let lens = &Lens::new(&scene.view, size, full.0 as f32 / full.1 as f32);
        let opaque = &Placed::all(&scene.opaque, scene.view.eye);
        let translucent = &Placed::all(&scene.translucent, scene.view.eye);
        let cast_shadows = || match light::daylight(scene) > 0.0 {
            true => self.shadows.draw(scene, opaque, lens, full.1, portable),
            false => self.shadows.put_out(),
        };
        let set_up = || {
            let (projection, wanted) = (&lens.projection, |it: &Placed| lens.sees(it.center, it.radius));
            let order = Order { placed: opaque, projection, purpose: Purpose::Opaque, wanted, portable };
            self.opaque.set_up(&order);
            self.translucent.set_up(&Order { placed: translucent, purpose: Purpose::Translucent, ..order });
            self.lamps.set_up(scene, lens);
            (Decals::new(scene, lens), sprites::set_up(scene, lens))
        };
        let ((), (decals, sprites)) = rayon::join(cast_shadows, set_up);
        let lighting = Lighting::new(scene, &self.shadows, lens.focus.y.recip());
        self.mists.set_up(scene, lens, lighting.on_level);
        self.waters.set_up(scene, lens, lighting.on_level);
        let world = &World {
            lens,
            lighting,
            filter: match scene.quality {
                Quality::Low => Filter::Nearest,
                Quality::Medium => Filter::Bilinear,
                Quality::High => Filter::Trilinear,
            },
            opaque: (&self.opaque, opaque),
            translucent: (&self.translucent, translucent),
            lamps: &self.lamps,
            decals,
            mists: &self.mists,
            waters: &self.waters,
            sprites,
        };
        let strip = resolve::stride(size.0) * TILE_ROWS;
        self.drawn.resize(strip * size.1.div_ceil(TILE_ROWS), 0);
        let strips = self.drawn.par_chunks_mut(strip).enumerate().with_max_len(1);
        strips.for_each(|(row, pixels)| simd::run(tile::Strip { world, row, pixels }, portable));
        resolve::resolve(&self.drawn, size, picture, portable);
    }
}

/// Brings a number within 0 and 1. One that is not a number is 0.
#[inline(always)]
fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
