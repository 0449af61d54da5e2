//! The sun's shadows: nested maps of what it sees, finest near the eye.
//!
//! A point is looked up in the finest map that holds it. So what lies well within one map is left out of the coarser
//! ones, and most things are drawn only once.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::cover::{Depths, NO_HITS, Shape};
use super::geometry::{Geometry, Order, Placed, Purpose};
use super::grid::{ACROSS, BLOCKS, Pixels, Place, TILE_COLUMNS, TILE_ROWS};
use super::lens::{Lens, Projection};
use super::simd::{self, Cpu, F, Job};
use super::sunlight::Sunlight;
use super::surface::Surface;
use super::texture::Filter;
use crate::scene::{Quality, Scene};

/// Texels at the edge of a map that are left to the next, since a look-up reaches that far.
const BORDER: f32 = 5.0;

/// Texels along the side of a plot, whose highest point is kept.
pub(super) const PLOT: usize = 8;

/// The height where nothing casts a shadow.
const NOTHING: f32 = f32::MIN;

#[derive(Default)]
pub(super) struct Shadows {
    /// Takes a vector of the world to the maps' right and down, and toward the sun.
    axes: Mat3,
    maps: Vec<Map>,
    geometries: [Geometry; 4],
    /// How many metres nearer the sun than the eye the nearest caster is. The maps lie one below another.
    heights: Vec<f32>,
    /// The greatest of `heights` in each plot.
    peaks: Vec<f32>,
    /// For each tile of `heights`, whether it is known to hold nothing.
    blank: Vec<bool>,
    /// Texels along the side of a map.
    side: usize,
}

/// All in metres along the maps' axes, from the eye.
#[derive(Clone, Copy)]
pub(super) struct Map {
    pub center: Vec2,
    /// How far from its centre it is used.
    pub reach: f32,
    pub texel: f32,
    /// The texel of `heights` at which the eye is.
    pub eye: Vec2,
}

impl Shadows {
    /// Draws maps fine enough for a picture of this height.
    pub(super) fn draw(&mut self, scene: &Scene, placed: &[Placed], lens: &Lens, height: usize, portable: bool) {
        self.lay_out(scene, height);
        let (side, axes, maps, sun) = (self.side, self.axes, &self.maps, scene.lights.sun_direction);
        let (tiles_across, level_rise) = (side / TILE_COLUMNS, sun.xz().length());
        let buffers = self.heights.par_chunks_mut(side * side).zip(self.blank.par_chunks_mut(side * side / BLOCKS / 8));
        let buffers = buffers.zip(self.peaks.par_chunks_mut(side * side / PLOT / PLOT));
        buffers.zip(&mut self.geometries[..maps.len()]).enumerate().for_each(
            |(index, (((heights, blank), peaks), geometry))| {
                let (map, finer) = (&maps[index], index.checked_sub(1).map(|finer| &maps[finer]));
                let corner = map.eye - Vec2::Y * (index * side) as f32;
                let scale = Mat3::from_diagonal(Vec2::splat(map.texel.recip()).extend(1.0));
                let matrix = Mat4::from_translation(corner.extend(0.0)) * Mat4::from_mat3(scale * axes);
                let projection = &Projection::new(matrix, (side, side));
                let wanted = |it: &Placed| {
                    let at = (axes * it.center).xy();
                    let from = |map: &Map| (at - map.center).abs().max_element();
                    let is_gentle = it.is_terrain && it.facets.steepest > level_rise && it.instance.scale == Vec3::ONE;
                    from(map) - it.radius < map.reach + BORDER * map.texel
                    && finer.is_none_or(|finer| from(finer) + it.radius > finer.reach - BORDER * map.texel)
                    && it.radius > map.texel * 0.7
                    && !it.instance.glow
                    && !(is_gentle && it.transform.step(Vec3::Y).to_array()[1] == 1.0)
                    // Its shadow must be able to fall within the view.
                    && lens.frustum.iter().all(|plane| {
                        plane.dot(sun) < 0.0 || plane.dot(it.center) >= -it.radius - BORDER * map.texel
                    })
                };
                geometry.set_up(&Order { placed, projection, purpose: Purpose::Shadow, wanted, portable });
                let strips = heights.par_chunks_mut(side * TILE_ROWS).zip(blank.par_chunks_mut(tiles_across));
                let strips = strips.zip(peaks.par_chunks_mut(side * TILE_ROWS / PLOT / PLOT));
                strips.enumerate().for_each(|(row, ((heights, blank), peaks))| {
                    simd::run(Strip { geometry, placed, projection, row, heights, peaks, blank }, portable);
                });
            },
        );
    }

    fn lay_out(&mut self, scene: &Scene, height: usize) {
        // Half of each map's side in metres, for an eye near the ground; and its texels to a row of the picture.
        let (radii, fineness): (&[f32], _) = match scene.quality {
            Quality::Low => (&[14.0, 60.0], 0.5),
            Quality::Medium => (&[10.0, 32.0, 110.0], 0.85),
            Quality::High => (&[9.0, 24.0, 70.0, 220.0], 1.4),
        };
        let side = ((height as f32 * fineness) as usize).clamp(384, 2048).next_multiple_of(TILE_COLUMNS);
        if self.heights.len() != side * side * radii.len() || self.side != side {
            (self.side, self.heights) = (side, vec![NOTHING; side * side * radii.len()]);
            self.peaks = vec![NOTHING; self.heights.len() / PLOT / PLOT];
            self.blank = vec![true; self.heights.len() / BLOCKS / 8];
        }
        let (view, sun) = (&scene.view, scene.lights.sun_direction);
        // Skewed, since edges that run nearly along a row of texels show their steps the most.
        let right = Vec3::new(0.3, 1.0, 0.1).cross(sun).normalize_or(Vec3::X);
        self.axes = Mat3::from_cols(right, right.cross(sun), sun).transpose();
        // From afar the maps move out to the nearest thing, and grow in steps, so that their texels seldom shift.
        let gap = scene.opaque.first().map_or(0.0, |nearest| nearest.distance(view.eye));
        let (growth, half) = ((gap / 10.0).max(1.0).log2().floor().exp2(), side as f32 / 2.0);
        let eye = (self.axes.as_dmat3() * view.eye.as_dvec3()).truncate();
        self.maps.clear();
        for (index, radius) in radii.iter().map(|radius| radius * growth).enumerate() {
            let (texel, ahead) = (radius / half, (self.axes * view.forward).xy() * (gap + radius * 0.75));
            // Whole texels of the world, or edges would crawl as the eye moves.
            let center = (((eye + ahead.as_dvec2()) / f64::from(texel)).round() * f64::from(texel) - eye).as_vec2();
            let eye = Vec2::new(half, half + (index * side) as f32) - center / texel;
            self.maps.push(Map { center, reach: radius - BORDER * texel, texel, eye });
        }
    }

    /// Forgets the maps, for a frame with no sun.
    pub(super) fn put_out(&mut self) {
        self.maps.clear();
    }

    /// What looks the maps up, for a picture whose pixels are this many metres wide a metre away.
    pub(super) fn sunlight(&self, quality: Quality, pixel: f32) -> Sunlight<'_> {
        let coarse = match quality {
            Quality::Low => f32::INFINITY,
            Quality::Medium => pixel * 2.5,
            Quality::High => 0.0,
        };
        Sunlight {
            axes: self.axes,
            maps: &self.maps,
            heights: &self.heights,
            peaks: &self.peaks,
            side: self.side,
            coarse,
        }
    }
}

/// One row of a map's tiles.
struct Strip<'a> {
    geometry: &'a Geometry,
    placed: &'a [Placed<'a>],
    projection: &'a Projection,
    row: usize,
    heights: &'a mut [f32],
    peaks: &'a mut [f32],
    blank: &'a mut [bool],
}

impl Job for Strip<'_> {
    #[inline(always)]
    fn run<C: Cpu>(self) {
        let (side, mut faces, mut hits) = (self.projection.size.0, Vec::new(), NO_HITS);
        let mut depths = Depths::<C>::new(NOTHING);
        for (tile, blank) in Place::row(self.row, side).zip(self.blank) {
            self.geometry.list(tile, &mut faces);
            if std::mem::replace(blank, faces.is_empty()) && faces.is_empty() {
                continue;
            }
            depths.clear(NOTHING);
            for face in &faces {
                if !depths.may_show(face, tile) {
                    continue;
                }
                let shape = Shape::new(face, tile);
                if face.paint().is_some() {
                    depths.raise(&shape, &mut hits);
                    continue;
                }
                let surface =
                    Surface::new(face, &self.placed[face.origin().instance], self.projection, tile, Filter::Nearest);
                for &block in depths.find(&shape, &mut hits) {
                    let (pixels, old) = (Pixels::of(block.into()), &mut depths.blocks[usize::from(block)]);
                    let is_there = shape.covers(pixels) & surface.at(pixels).texel_opacity.greater(0.5);
                    *old = is_there.select(shape.nearness(pixels).max(*old), *old);
                }
            }
            for (blocks, peaks) in
                depths.blocks.chunks_exact(ACROSS * PLOT / 2).zip(self.peaks.chunks_exact_mut(side / PLOT))
            {
                for (plot, peak) in peaks[tile.left / PLOT..][..TILE_COLUMNS / PLOT].iter_mut().enumerate() {
                    let mut highest = F::of(NOTHING);
                    for at in 0..PLOT * PLOT / 8 {
                        highest = highest.max(blocks[at / (PLOT / 4) * ACROSS + plot * (PLOT / 4) + at % (PLOT / 4)]);
                    }
                    *peak = -(-highest).least();
                }
            }
            for (blocks, lines) in depths.blocks.chunks_exact(ACROSS).zip(self.heights.chunks_exact_mut(side * 2)) {
                let (upper, lower) = lines.split_at_mut(side);
                let pairs = upper[tile.left..].chunks_exact_mut(4).zip(lower[tile.left..].chunks_exact_mut(4));
                for (block, (upper, lower)) in blocks.iter().zip(pairs) {
                    upper.copy_from_slice(&block.array()[..4]);
                    lower.copy_from_slice(&block.array()[4..]);
                }
            }
        }
    }
}
