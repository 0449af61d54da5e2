//! Images, as the HUD and windows show them.

use std::f32::consts::TAU;

use egui::emath::Rot2;
use egui::epaint::Vertex;
use egui::{Color32, Context, Mesh, Rect, TextureId, Vec2, pos2, vec2};
use tidelock_assets::{Image, Library};
use tidelock_view::ImagePart;

use crate::{color32, texture};

/// An image that is ready to be drawn in this frame.
pub(crate) struct Sprite {
    pub texture: TextureId,
    pub uv: Rect,
    pub size: Vec2,
    pub tint: Color32,
    is_round: bool,
}

impl Sprite {
    /// Gives `None` for one with no area.
    pub fn new(context: &Context, assets: &Library, image: &ImagePart) -> Option<Self> {
        let whole = texture(context, &assets.get::<Image>(&image.path));
        let [left, top, width, height] = image.part.unwrap_or([0.0, 0.0, whole.size.x, whole.size.y]);
        let size = match image.size {
            [Some(across), Some(down)] => vec2(across, down),
            [Some(across), None] => vec2(across, across * height / width),
            [None, Some(down)] => vec2(down * width / height, down),
            [None, None] => vec2(width, height),
        };
        let mut texels = Rect::from_min_size(pos2(left, top), vec2(width, height));
        if image.part.is_some() && size != texels.size() {
            // Or its neighbours in the atlas would bleed into it.
            texels = texels.shrink(0.5);
        }
        let uv = Rect::from_min_size((texels.min.to_vec2() / whole.size).to_pos2(), texels.size() / whole.size);
        let sprite = Self { texture: whole.id, uv, size, tint: color32(image.tint), is_round: image.is_round };
        (size.x > 0.0 && size.y > 0.0 && size.is_finite() && uv.is_finite()).then_some(sprite)
    }

    /// Its triangles, turned about the middle of `rect`. A `pixel` is so many points wide.
    pub fn mesh(&self, rect: Rect, rotation: f32, pixel: f32) -> Mesh {
        let (mut mesh, turn) = (Mesh::with_texture(self.texture), Rot2::from_angle(rotation));
        let vertex = |offset: Vec2, color| Vertex {
            pos: rect.center() + turn * (offset * rect.size()),
            uv: self.uv.center() + offset * self.uv.size(),
            color,
        };
        let is_soft = self.is_round || rotation != 0.0;
        let sides =
            if self.is_round { ((rect.size().max_elem() / pixel).sqrt() * 4.0).clamp(12.0, 96.0) as u32 } else { 4 };
        let inner = if is_soft {
            (Vec2::splat(1.0) - Vec2::splat(2.0 * pixel) / rect.size()).max(Vec2::ZERO)
        } else {
            Vec2::splat(1.0)
        };
        for side in 0..sides {
            let outward = match self.is_round {
                true => Vec2::angled(side as f32 * TAU / sides as f32) / 2.0,
                false => [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)][side as usize],
            };
            mesh.vertices.extend([vertex(outward * inner, self.tint), vertex(outward, Color32::TRANSPARENT)]);
            let (this, next) = (side * 2, (side + 1) % sides * 2);
            if side > 0 && next > 0 {
                mesh.add_triangle(0, this, next);
            }
            if is_soft {
                mesh.add_triangle(this, this + 1, next);
                mesh.add_triangle(next, this + 1, next + 1);
            }
        }
        mesh
    }
}
