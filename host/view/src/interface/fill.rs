//! Blends the interface's triangles over the picture.

use std::ops::Range;

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use wide::f32x4;

use super::{Atlas, Interface, InterfaceVertex};
use crate::Picture;
use crate::raster::TILE_ROWS;
use crate::raster::lanes::mix;
use crate::raster::outline::{Outline, Plane, topmost};

/// How many times over the interface may cover a tile.
const MAX_LAYERS: usize = 32;

type Face<'a> = (Outline, &'a [InterfaceVertex; 3]);

pub(super) fn draw(interface: &Interface, picture: &mut Picture) {
    let (width, height) = picture.size();
    let mut tiles: Vec<Vec<Face>> = vec![Vec::new(); height.div_ceil(TILE_ROWS)];
    for corners in &interface.triangles {
        if let Some(outline) = Outline::new(corners.map(|corner| corner.position), (width, height)) {
            tiles[outline.tiles(height)].iter_mut().for_each(|tile| tile.push((outline, corners)));
        }
    }
    picture.pixels_mut().par_chunks_mut(width * TILE_ROWS).zip(tiles).enumerate().for_each(
        |(index, (pixels, faces))| {
            let rows = index * TILE_ROWS..height.min((index + 1) * TILE_ROWS);
            for face in topmost(&faces, MAX_LAYERS * pixels.len(), |face| face.0.spans(&rows, width, |_, _| {})) {
                fill(face, &interface.atlas, &rows, width, pixels);
            }
        },
    );
}

fn fill((outline, corners): &Face, atlas: &Atlas, rows: &Range<usize>, width: usize, pixels: &mut [u32]) {
    let textured = corners.iter().any(|corner| corner.texel != Vec2::ZERO);
    if !textured && corners.iter().all(|corner| corner.color == corners[0].color) {
        outline.spans(rows, width, |row, columns| {
            let line = &mut pixels[(row - rows.start) * width..][columns];
            line.iter_mut().for_each(|pixel| *pixel = over(*pixel, corners[0].color));
        });
        return;
    }
    let positions = corners.map(|corner| corner.position);
    let color = Plane::through(positions, corners.map(|corner| f32x4::from(corner.color.map(f32::from))));
    // From the letter's own corner, so that rounding does not depend on where in the atlas it lies.
    let home = corners[0].texel.as_ivec2();
    let texel = Plane::through(positions, corners.map(|corner| corner.texel - home.as_vec2()));
    outline.spans(rows, width, |row, columns| {
        for column in columns {
            let offset = Vec2::new(column as f32, row as f32) + 0.5 - positions[0];
            let coverage = if textured { sample(atlas, home, texel.at(offset)) } else { 1.0 };
            if coverage > 0.0 {
                let channels = (color.at(offset) * coverage).fast_round_int().to_array();
                let pixel = &mut pixels[(row - rows.start) * width + column];
                *pixel = over(*pixel, channels.map(|channel| channel.clamp(0, 255) as u8));
            }
        }
    });
}

/// The atlas's opacity at an offset from a texel's corner, bilinearly.
fn sample(atlas: &Atlas, home: IVec2, offset: Vec2) -> f32 {
    let fixed = (offset.clamp(Vec2::splat(-4096.0), Vec2::splat(4096.0)) * 64.0 + (4096.0 * 64.0 - 31.5)).as_ivec2();
    let (at, share): (IVec2, IVec2) = (home + (fixed >> 6) - 4096, fixed & 63);
    let first = (at.y as usize).wrapping_mul(atlas.width).wrapping_add(at.x as usize);
    let texel = |step: usize| i32::from(atlas.coverage.get(first.wrapping_add(step)).copied().unwrap_or(0));
    let row = |step: usize| texel(step) * (64 - share.x) + texel(step + 1) * share.x;
    (row(0) * (64 - share.y) + row(atlas.width) * share.y) as f32 * (1.0 / (255.0 * 64.0 * 64.0))
}

/// A premultiplied colour over a pixel.
fn over(pixel: u32, [red, green, blue, opacity]: [u8; 4]) -> u32 {
    // No channel above the opacity, so that none can carry into the next.
    let color = u32::from_be_bytes([0, red.min(opacity), green.min(opacity), blue.min(opacity)]);
    mix(pixel, 0, u32::from(opacity) + u32::from(opacity >= 128)) + color
}
