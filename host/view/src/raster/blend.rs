//! Lays translucent faces and sprites over a tile, from the farthest to the nearest.

use super::batch::Face;
use super::cover::{Hits, Shape};
use super::grid::{BLOCKS, CELL, Pixels, Rect};
use super::light::{self, Spot};
use super::simd::{Cpu, F, I, apart};
use super::sprites::Billboard;
use super::surface::{Surface, finish};
use super::tile::Canvas;
use super::world::World;

/// How many times over the boxes around faces, and around sprites, may cover a tile. Those beneath could hardly be
/// seen, and without a bound a script could make a frame last minutes.
const MOST_LAYERS: (usize, usize) = (64, 96);

#[inline(always)]
pub(super) fn draw<C: Cpu>(
    world: &World,
    canvas: &mut Canvas<C>,
    faces: &[Face],
    hits: &mut Hits,
    spots: &mut [Spot<C>; CELL],
) {
    let place = canvas.place;
    let topmost = |rects: &mut dyn Iterator<Item = Rect>, layers: usize| {
        let areas = rects.map(|rect| rect.blocks(place)).map(|(columns, rows)| columns.len() * rows.len());
        areas.scan(layers * BLOCKS, |left, area| left.checked_sub(area).map(|rest| *left = rest)).count()
    };
    let faces = &faces[faces.len() - topmost(&mut faces.iter().rev().map(|face| face.rect), MOST_LAYERS.0)..];
    let kept = topmost(&mut world.sprites.in_tile(place).rev().map(|sprite| sprite.rect), MOST_LAYERS.1);
    let sprites = world.sprites.in_tile(place);
    let buried = sprites.len() - kept;
    let (mut sprites, mut faces) = (sprites.skip(buried).peekable(), faces.iter().peekable());
    let distance = |face: &Face| world.translucent.1[face.origin().instance].center.length();
    loop {
        let is_behind = |sprite: &&Billboard| faces.peek().is_none_or(|face| sprite.distance > distance(face));
        if let Some(sprite) = sprites.next_if(is_behind) {
            apart!(C, sprite.draw(world, canvas));
        } else if let Some(face) = faces.next() {
            apart!(C, draw_face(world, canvas, face, hits, spots));
        } else {
            break;
        }
    }
}

#[inline(always)]
fn draw_face<C: Cpu>(world: &World, canvas: &mut Canvas<C>, face: &Face, hits: &mut Hits, spots: &mut [Spot<C>; CELL]) {
    let (shape, lighting, place) = (Shape::new(face, canvas.place), &world.lighting, canvas.place);
    let hits = canvas.depths.find(&shape, hits);
    if hits.is_empty() {
        return;
    }
    let placed = &world.translucent.1[face.origin().instance];
    let (surface, sides) = (Surface::new(face, placed, &world.lens.projection, place, world.filter), shape.sides());
    let mut opacities = [F::of(0.0); CELL];
    for hits in hits.chunks(CELL) {
        let spots = &mut spots[..hits.len()];
        for ((spot, opacity), block) in spots.iter_mut().zip(&mut opacities).zip(hits) {
            let (block, pixels) = (usize::from(*block), Pixels::of(usize::from(*block)));
            let ((covered, edges), nearness) = (shape.covers_with_edges(pixels, sides), shape.nearness(pixels));
            let (covered, sample) = (covered & nearness.greater(canvas.depths.blocks[block]), surface.at(pixels));
            spot.place(&canvas.rays, block, nearness, covered);
            (spot.color, spot.normal, spot.finish) = (sample.color, sample.normal.unit(), I::of(surface.finish));
            *opacity = (sample.opacity * sample.texel_opacity).saturate()
                * canvas.clear_of_water(world, block, nearness.recip())
                * canvas.clear_of_mist(world, spot.way, spot.distance);
            let is_rim = covered & opacity.greater(0.2) & !edges.equals(super::resolve::NO_EDGE);
            canvas.paints[block] = is_rim.select_int(edges, canvas.paints[block]);
        }
        if surface.finish != finish::GLOW {
            if world.lamps.touch(place) {
                world.lamps.shine(place, light::bounds(spots), spots);
            }
            lighting.light(spots);
        }
        for (spot, opacity) in spots.iter().zip(opacities) {
            let (old, fog) = (canvas.colors[spot.block], lighting.fog(spot));
            let new = match placed.instance.additive {
                true => old.plus(spot.color, opacity * fog.rest()),
                false => old.lerp(spot.color.lerp(canvas.air(spot.block), fog), opacity),
            };
            canvas.colors[spot.block] = new.or(old, spot.covered);
        }
    }
}
