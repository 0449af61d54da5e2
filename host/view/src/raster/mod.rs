//! Draws a scene on the processor.
//!
//! Triangles are set up in batches and sorted into tiles as wide as the picture. A tile first finds the nearest
//! triangle at each pixel, then shades each pixel once, smooths the edges, and blends what is translucent. The cuts
//! into batches and tiles never depend on the number of threads, so neither does the picture.

mod batch;
mod clip;
mod geometry;
pub(crate) mod lanes;
pub(crate) mod outline;
mod row;
mod shade;
mod shadow;
mod smooth;
mod tile;
mod upscale;

use rayon::prelude::*;

use crate::{Picture, Scene};
use geometry::{Geometry, Projection, Purpose};
use shade::Shader;
use shadow::Shadows;
use tile::Tile;

/// Rows of pixels in a tile.
pub(crate) const TILE_ROWS: usize = 32;

/// The buffers that one frame leaves for the next to fill.
#[derive(Default)]
pub struct Rasteriser {
    opaque: Geometry,
    translucent: Geometry,
    shadows: Shadows,
    reduced: Vec<u32>,
}

impl Rasteriser {
    /// Draws the world at `scale` of the picture's resolution.
    pub fn draw(&mut self, scene: &Scene, scale: f32, picture: &mut Picture) {
        let full = picture.size();
        let reduce = |side: usize| ((side as f32 * scale).round() as usize).clamp(1, side);
        let size = (reduce(full.0), reduce(full.1));
        let projection = Projection::camera(&scene.view, size, full.0 as f32 / full.1 as f32);
        rayon::join(
            || self.shadows.draw(scene, size.1),
            || {
                self.opaque.set_up(&scene.opaque, &projection);
                self.translucent
                    .set_up(&scene.translucent, &Projection { purpose: Purpose::Translucent, ..projection });
            },
        );

        let shader = Shader::new(scene, &projection, &self.shadows);
        let draw_world = |pixels: &mut [u32]| {
            let tiles = pixels.par_chunks_mut(size.0 * TILE_ROWS).enumerate().with_max_len(1);
            tiles.for_each(|(index, pixels)| {
                Tile::draw(index, size, &self.opaque, &self.translucent, &shader, pixels);
            });
        };
        if size == full {
            draw_world(picture.pixels_mut());
        } else {
            self.reduced.resize(size.0 * size.1, 0);
            draw_world(&mut self.reduced);
            upscale::stretch(&self.reduced, size, picture);
        }
    }
}
