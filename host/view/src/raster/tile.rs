//! One tile of the picture, from faces to pixels.

use glam::Vec3;

use super::batch::Face;
use super::blend;
use super::cover::{Depths, Hits, NO_HITS, Shape};
use super::grid::{ACROSS, BLOCKS, CELL, CELL_SIDE, CELLS_ACROSS, Pixels, Place, TILE_ROWS, block_of};
use super::lens::Rays;
use super::light::{self, Spot};
use super::resolve::{COLOR, NO_EDGE, PAD};
use super::simd::{Cpu, F, I, Job, V, apart};
use super::sky::RUN;
use super::surface::{Surface, pack_normal, unpack_normal};
use super::water::SUBMERGED;
use super::world::World;

/// Added before rounding, to keep gradients from breaking into bands.
const DITHER: [f32; 8] = [0.125, 0.625, 0.25, 0.75, 0.875, 0.375, 0.75, 0.25];

/// A face with more blocks in its box has so few at its edges that the rough search will do.
const LARGE: usize = 96;

/// One row of tiles.
pub(super) struct Strip<'a> {
    pub world: &'a World<'a>,
    pub row: usize,
    /// [`TILE_ROWS`] rows of whole tiles, with padding on either side.
    pub pixels: &'a mut [u32],
}

/// The buffers of a tile.
pub(super) struct Canvas<C: Cpu> {
    pub place: Place,
    pub rays: Rays,
    pub depths: Depths<C>,
    /// The unlit colour of the opaque surface, under the note of its nearest edge.
    pub paints: [I<C>; BLOCKS],
    normals: [I<C>; BLOCKS],
    pub colors: [V<C>; BLOCKS],
    /// The colour of clear air, which changes so slowly that one lane serves four pixels.
    airs: [V<C>; BLOCKS / 4],
    /// The nearness of the water's surface, or zero, and its murk. They hold only if the tile `has_water`.
    pub water: [[F<C>; 2]; BLOCKS],
    has_water: bool,
}

impl Job for Strip<'_> {
    #[inline(always)]
    fn run<C: Cpu>(self) {
        let (world, stride, width) = (self.world, self.pixels.len() / TILE_ROWS, self.world.lens.projection.size.0);
        let canvas = &mut Canvas::<C> {
            place: Place::default(),
            rays: Rays::default(),
            depths: Depths::new(0.0),
            paints: [I::of(0); BLOCKS],
            normals: [I::of(0); BLOCKS],
            colors: [V::of(Vec3::ZERO); BLOCKS],
            airs: [V::of(Vec3::ZERO); BLOCKS / 4],
            water: [[F::of(0.0); 2]; BLOCKS],
            has_water: false,
        };
        let (mut faces, hits, spots) = (Vec::new(), &mut { NO_HITS }, &mut [Spot::blank(); CELL]);
        for place in Place::row(self.row, width) {
            (canvas.place, canvas.rays, canvas.has_water) = (place, world.lens.rays(place), world.waters.touch(place));
            world.opaque.0.list(place, &mut faces);
            apart!(C, canvas.cover(world, &faces, hits));
            apart!(C, canvas.paint_sky(world));
            if !faces.is_empty() {
                apart!(C, canvas.shade(world, spots));
            }
            if canvas.has_water {
                canvas.water.fill([F::of(0.0); 2]);
                apart!(C, world.waters.draw(&world.lighting, canvas));
            }
            apart!(C, canvas.add_mist(world));
            if let Some(pool) = &world.waters.around {
                apart!(C, world.waters.submerge(pool, &world.lighting, canvas));
            }
            world.translucent.0.list(place, &mut faces);
            blend::draw(world, canvas, &faces, hits, spots);
            apart!(C, canvas.write(&mut self.pixels[PAD + place.left..], stride));
        }
        for line in self.pixels.chunks_exact_mut(stride) {
            (line[PAD - 1], line[PAD + width]) = (line[PAD] & COLOR | NO_EDGE, line[PAD + width - 1] & COLOR | NO_EDGE);
        }
    }
}

impl<C: Cpu> Canvas<C> {
    /// Finds the nearest opaque surface at each pixel.
    #[inline(always)]
    fn cover(&mut self, world: &World, faces: &[Face], hits: &mut Hits) {
        self.depths.clear(0.0);
        self.paints.fill(I::of(NO_EDGE));
        for face in faces {
            if !self.depths.may_show(face, self.place) {
                continue;
            }
            let mut shape = Shape::new(face, self.place);
            let sides = shape.sides();
            if let Some(paint) = face.paint() {
                let hits = self.depths.find_roughly(&shape, hits);
                for block in hits.iter().map(|block| usize::from(*block) % BLOCKS) {
                    let pixels = Pixels::of(block);
                    let (covered, edges) = shape.covers_with_edges(pixels, sides);
                    self.record(block, covered, shape.nearness(pixels), edges | paint.color, I::of(paint.normal));
                }
                continue;
            }
            let is_large = shape.columns.len() * shape.rows.len() > LARGE;
            let hits = if is_large { self.depths.find_roughly(&shape, hits) } else { self.depths.find(&shape, hits) };
            if hits.is_empty() {
                continue;
            }
            let placed = &world.opaque.1[face.origin().instance];
            let surface = Surface::new(face, placed, &world.lens.projection, self.place, world.filter);
            if surface.is_curved && !placed.instance.two_sided {
                shape.ignore_near_edges();
            }
            for block in hits.iter().map(|block| usize::from(*block) % BLOCKS) {
                let pixels = Pixels::of(block);
                let ((covered, edges), sample) = (shape.covers_with_edges(pixels, sides), surface.at(pixels));
                let (paint, normal) = (edges | sample.color.pack(0.5), pack_normal(sample.normal, surface.finish));
                self.record(block, covered & sample.texel_opacity.greater(0.5), shape.nearness(pixels), paint, normal);
            }
        }
    }

    #[inline(always)]
    fn record(&mut self, block: usize, covered: F<C>, nearness: F<C>, paint: I<C>, normal: I<C>) {
        let won = covered & nearness.greater(self.depths.blocks[block]);
        self.depths.blocks[block] = won.select(nearness, self.depths.blocks[block]);
        self.paints[block] = won.select_int(paint, self.paints[block]);
        self.normals[block] = won.select_int(normal, self.normals[block]);
    }

    #[inline(always)]
    fn paint_sky(&mut self, world: &World) {
        let (sky, rays) = (world.lighting.sky, self.rays);
        for (index, air) in self.airs.iter_mut().enumerate() {
            *air = sky.air(rays.sparse(index * 4));
        }
        for row in (0..BLOCKS).step_by(ACROSS) {
            for first in (row..row + ACROSS).step_by(RUN) {
                let end = (first + RUN).min(row + ACROSS);
                let [a, b, c]: [_; RUN] = [first, first + 1, end - 1];
                if self.depths.blocks[a].min(self.depths.blocks[b]).min(self.depths.blocks[c]).greater(0.0).all() {
                    continue;
                }
                for block in first..end {
                    self.colors[block] = self.air(block);
                }
                sky.paint(&rays, first, &mut self.colors[first..end]);
            }
        }
    }

    /// The colour of fog in a block.
    #[inline(always)]
    pub(super) fn air(&self, block: usize) -> V<C> {
        const LANES: [[u32; 8]; 4] =
            [[0, 0, 0, 0, 4, 4, 4, 4], [1, 1, 1, 1, 5, 5, 5, 5], [2, 2, 2, 2, 6, 6, 6, 6], [3, 3, 3, 3, 7, 7, 7, 7]];
        self.airs[block % BLOCKS / 4].shuffle(I::load(LANES[block % 4]))
    }

    /// Lights the opaque surfaces, cell by cell.
    #[inline(always)]
    fn shade(&mut self, world: &World, spots: &mut [Spot<C>; CELL]) {
        let (lighting, (width, height)) = (&world.lighting, world.lens.projection.size);
        let (rays, has_fog) = (self.rays, lighting.sky.fog_density > 0.0);
        let is_dressed = world.decals.touch(self.place) || world.lamps.touch(self.place);
        for cell in 0..BLOCKS / CELL {
            let (left, top) = (cell % CELLS_ACROSS * CELL_SIDE * 4, cell / CELLS_ACROSS * CELL_SIDE * 2);
            if self.place.left + left >= width || self.place.top + top >= height {
                continue;
            }
            let mut count = 0;
            for block in (0..CELL).map(|index| block_of(cell, index)) {
                let nearness = self.depths.blocks[block];
                if nearness.greater(0.0).any() {
                    let spot = &mut spots[count];
                    spot.place(&rays, block, nearness, nearness.greater(0.0));
                    (spot.normal, spot.finish) = unpack_normal(self.normals[block]);
                    // Beside the sky lie the normals of some earlier tile.
                    spot.finish = spot.finish & spot.covered.bits();
                    spot.color = V::unpack(self.paints[block]);
                    count += 1;
                }
            }
            let spots = &mut spots[..count];
            lighting.roughen(spots);
            if is_dressed && count > 0 {
                let bounds = light::bounds(spots);
                apart!(C, world.decals.mark(self.place, bounds, spots, world.filter));
                apart!(C, world.lamps.shine(self.place, bounds, spots));
            }
            apart!(C, lighting.light(spots));
            for spot in spots {
                let color =
                    if has_fog { spot.color.lerp(self.air(spot.block), lighting.fog(spot)) } else { spot.color };
                self.colors[spot.block] = color.or(self.colors[spot.block], spot.covered);
            }
        }
    }

    #[inline(always)]
    fn add_mist(&mut self, world: &World) {
        let rays = self.rays;
        for &(rect, mist) in world.mists.in_tile(self.place) {
            let (columns, rows) = rect.blocks(self.place);
            for block in rows.flat_map(|row| row * ACROSS + columns.start..row * ACROSS + columns.end) {
                let (way, stretch) = rays.ways(block);
                let water = if self.has_water { self.water[block][0] } else { F::of(0.0) };
                let distance = stretch / self.depths.blocks[block].max(water).max(1e-9);
                self.colors[block] = self.colors[block].lerp(mist.color, mist.hides(way, distance));
            }
        }
    }

    /// How much shows through mists of what lies this far along these directions.
    #[inline(always)]
    pub(super) fn clear_of_mist(&self, world: &World, way: V<C>, distance: F<C>) -> F<C> {
        let mut clear = F::of(1.0);
        for (_, mist) in world.mists.in_tile(self.place) {
            clear = clear * mist.hides(way, distance).rest();
        }
        clear
    }

    /// How much shows through water of what lies at this depth. So what is translucent needs no sorting against it.
    #[inline(always)]
    pub(super) fn clear_of_water(&self, world: &World, block: usize, depth: F<C>) -> F<C> {
        if let Some(pool) = &world.waters.around {
            return (depth * (pool.murk * SUBMERGED)).saturate().rest().square();
        }
        let [nearness, murk] = self.water[block];
        if !self.has_water || !(nearness * depth).greater(1.0).any() {
            return F::of(1.0);
        }
        let clear = ((depth - nearness.recip()) * murk).saturate().rest().square() * 0.75;
        (nearness * depth).greater(1.0).select(clear, 1.0)
    }

    /// Writes its colours under the notes of their edges, from its top left corner on.
    #[inline(always)]
    fn write(&self, pixels: &mut [u32], stride: usize) {
        for row in 0..BLOCKS / ACROSS {
            let (upper, lower) = pixels[row * 2 * stride..].split_at_mut(stride);
            let pairs = upper.chunks_exact_mut(4).zip(lower.chunks_exact_mut(4));
            for (block, (upper, lower)) in (row * ACROSS..(row + 1) * ACROSS).zip(pairs) {
                let packed = (self.colors[block].pack(F::load(DITHER)) | self.paints[block] & !COLOR).array();
                upper.copy_from_slice(&packed[..4]);
                lower.copy_from_slice(&packed[4..]);
            }
        }
    }
}
