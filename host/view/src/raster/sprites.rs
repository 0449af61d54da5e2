//! Particles: parallelograms in the picture, each at one depth, that fade where they meet a surface.

use glam::{Mat2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tidelock_assets::Image;

use super::grid::{ACROSS, BLOCKS, Bins, Pixels, Place, Rect};
use super::lens::Lens;
use super::simd::{Cpu, F, V};
use super::texture::Mipmaps;
use super::tile::Canvas;
use super::world::World;
use crate::scene::{Scene, Sprite, View};

/// The most sprites that are looked at. The farther are left out.
const MOST_SPRITES: usize = 100_000;

/// Half the least width in pixels. A thinner sprite would flicker, so it is drawn this wide and fainter.
const THINNEST: f32 = 0.9;

/// A sprite in the picture.
#[derive(Clone, Copy)]
pub(super) struct Billboard<'a> {
    pub rect: Rect,
    /// From the eye.
    position: Vec3,
    pub distance: f32,
    center: Vec2,
    /// From pixels to its own right and down, which run from -1 to 1.
    inward: Mat2,
    depth: f32,
    /// One over the metres in front of a surface within which it fades.
    hardness: f32,
    width: f32,
    color: Vec4,
    additive: bool,
    texture: Option<&'a Image>,
}

/// The sprites in view, farthest first.
pub(super) fn set_up<'a>(scene: &'a Scene, lens: &Lens) -> Bins<Billboard<'a>> {
    let sprites = &scene.sprites[scene.sprites.len().saturating_sub(MOST_SPRITES)..];
    let seen: Vec<_> = sprites.par_iter().with_min_len(1024).filter_map(|it| Billboard::new(it, lens)).collect();
    let mut bins = Bins::default();
    bins.reset(lens.projection.size);
    seen.into_iter().for_each(|billboard| bins.push(billboard.rect, billboard));
    bins
}

impl<'a> Billboard<'a> {
    fn new(sprite: &'a Sprite, lens: &Lens) -> Option<Self> {
        let position = sprite.position - lens.view.eye;
        let (mut center, depth) = lens.project(position);
        if !(depth > View::NEAR && sprite.size > 0.0 && sprite.color.w > 0.0 && sprite.color.is_finite()) {
            return None;
        }
        let radius = sprite.size / 2.0 * lens.focus.y / depth;
        let (half, mut color) = (radius.max(THINNEST), sprite.color.clamp(Vec4::ZERO, Vec4::ONE));
        color.w *= radius / half;
        let (right, down) = if sprite.stretch == Vec3::ZERO {
            color.w *= radius / half;
            let right = if sprite.angle == 0.0 { Vec2::X } else { Vec2::from_angle(-sprite.angle) };
            (right * half, right.perp() * half)
        } else {
            // Shortened so that neither end passes the eye.
            let stretch = sprite.stretch * (depth * 0.8 / sprite.stretch.dot(lens.view.forward).abs()).min(1.0);
            let (head, tail) = (lens.project(position + stretch).0, lens.project(position - stretch).0);
            let (way, length) = ((tail - head).normalize_or(Vec2::Y), head.distance(tail) / 2.0);
            center = head.midpoint(tail);
            (-way.perp() * half, way * length.max(half))
        };
        let (reach, inward) = (right.abs() + down.abs(), Mat2::from_cols(right, down).inverse());
        let rect = Rect::new(center - reach, center + reach, lens.projection.extent)?;
        (inward.is_finite() && center.is_finite()).then(|| Self {
            rect,
            position,
            distance: position.length(),
            center,
            inward,
            depth,
            hardness: (sprite.size * 0.4).clamp(0.01, 2.0).recip(),
            width: half * 2.0,
            color,
            additive: sprite.additive,
            texture: sprite.texture.as_deref(),
        })
    }

    /// Planes over a tile, of its own right and down.
    #[inline(always)]
    fn planes(&self, tile: Place) -> [Vec3; 2] {
        let base = self.inward * (tile.corner() - self.center);
        [self.inward.row(0).extend(base.x), self.inward.row(1).extend(base.y)]
    }

    #[inline(always)]
    pub(super) fn draw<C: Cpu>(self, world: &World, canvas: &mut Canvas<C>) {
        let (way, distance, sky) = (V::of(self.position / self.distance), F::of(self.distance), &world.lighting.sky);
        let strength = sky.fog(distance).rest() * canvas.clear_of_mist(world, way, distance) * self.color.w;
        let ((columns, rows), [right, down]) = (self.rect.blocks(canvas.place), self.planes(canvas.place));
        let (tint, keep) = (self.color.truncate(), if self.additive { 0.0 } else { -1.0 });
        let texture = self.texture.map(|image| Mipmaps::once(image, self.width, world.filter));
        for row in rows {
            for column in columns.clone() {
                let (block, pixels) = ((row * ACROSS + column) % BLOCKS, Pixels::at(column, row));
                let (x, y, behind) = (pixels.on(right), pixels.on(down), canvas.depths.blocks[block]);
                // The metres to what is behind, times its nearness.
                let room = behind.mul_add(-self.depth, 1.0);
                let inside = x.abs().max(y.abs()).less(1.0) & room.greater(0.0);
                if !inside.any() {
                    continue;
                }
                let (color, opacity) = if let Some(texture) = &texture {
                    let texels = texture.at(x.mul_add(0.5, 0.5), y.mul_add(0.5, 0.5));
                    (V::unpack(texels) * tint, texels.byte(3) * (1.0 / 255.0))
                } else {
                    (V::of(tint), x.mul_add(x, y.square()).rest().max(0.0).square())
                };
                let fade =
                    (room * self.hardness / behind).min(1.0) * canvas.clear_of_water(world, block, F::of(self.depth));
                let (opacity, old) = ((opacity * fade * strength) & inside, canvas.colors[block]);
                canvas.colors[block] = old.plus(color.plus(old, keep), opacity);
            }
        }
    }
}
