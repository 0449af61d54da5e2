//! Shapes and text, turned into triangles by egui. All lengths here are pixels.

use std::sync::Arc;

use egui::epaint::text::{Fonts, LayoutJob, TextOptions, ViewportKey};
use egui::epaint::{ImageData, Mesh, TessellationOptions, Tessellator};
use egui::{Color32, FontDefinitions, FontFamily, FontId, Galley, Pos2, Rect, Shape};
use glam::Vec2;

use tidelock_view::{Atlas, Interface, InterfaceVertex};

/// Taller letters are made at this height and stretched, so that they cannot fill the atlas.
const MAX_FONT_HEIGHT: f32 = 160.0;

/// Text that is laid out.
pub(super) struct Text {
    galley: Arc<Galley>,
    stretch: f32,
}

impl Text {
    pub(super) fn size(&self) -> egui::Vec2 {
        self.galley.size() * self.stretch
    }
}

/// How text is laid out.
#[derive(Clone)]
pub(super) struct Style {
    pub family: FontFamily,
    pub height: f32,
    pub color: Color32,
    /// Longer rows are wrapped.
    pub max_width: f32,
    /// An ellipsis stands for further rows.
    pub max_rows: usize,
}

impl Style {
    /// The height at which its letters are made.
    pub(super) fn font_height(&self) -> f32 {
        self.height.round().clamp(1.0, MAX_FONT_HEIGHT)
    }
}

pub(super) struct Canvas {
    fonts: Fonts,
    tessellator: Tessellator,
    mesh: Mesh,
    atlas: Arc<Atlas>,
    size: Vec2,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            fonts: Fonts::new(text_options(), FontDefinitions::default()),
            // A texture of size 1 leaves coordinates in texels, which stay right as the atlas grows.
            tessellator: Tessellator::new(1.0, TessellationOptions::default(), [1, 1], Vec::new()),
            mesh: Mesh::default(),
            atlas: Arc::default(),
            size: Vec2::ONE,
        }
    }
}

fn text_options() -> TextOptions {
    TextOptions { max_texture_side: 4096, ..TextOptions::default() }
}

/// The first so many characters.
pub(super) fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

impl Canvas {
    pub(super) fn begin(&mut self, size: Vec2) {
        self.size = size;
        self.fonts.begin_pass(text_options(), ViewportKey::default());
        self.mesh.clear();
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, egui::vec2(self.size.x, self.size.y))
    }

    /// Pixels in a unit of the interface.
    pub(super) fn unit(&self) -> f32 {
        self.size.y / 720.0
    }

    pub(super) fn shape(&mut self, shape: Shape) {
        self.tessellator.tessellate_shape(shape, &mut self.mesh);
    }

    pub(super) fn layout(&mut self, text: &str, style: &Style) -> Text {
        let font = FontId::new(style.font_height(), style.family.clone());
        let mut job = LayoutJob::simple(text.to_owned(), font, style.color, style.max_width.max(1.0));
        job.wrap.max_rows = style.max_rows;
        let galley = self.fonts.with_pixels_per_point(1.0).layout_job(job);
        Text { galley, stretch: (style.height / MAX_FONT_HEIGHT).max(1.0) }
    }

    /// Draws text with its top left corner at a point, in its own colour unless another is given.
    pub(super) fn text(&mut self, text: &Text, at: Pos2, color: Option<Color32>) {
        let first = self.mesh.vertices.len();
        let mut shape = egui::epaint::TextShape::new(Pos2::ZERO, text.galley.clone(), Color32::WHITE);
        shape.override_text_color = color;
        self.tessellator.tessellate_text(&shape, &mut self.mesh);
        for vertex in &mut self.mesh.vertices[first..] {
            vertex.pos = at.round() + vertex.pos.to_vec2() * text.stretch;
        }
    }

    pub(super) fn finish(&mut self) -> Interface {
        self.update_atlas();
        let corner = |index: u32| {
            let vertex = self.mesh.vertices[index as usize];
            InterfaceVertex {
                position: Vec2::new(vertex.pos.x, vertex.pos.y),
                texel: Vec2::new(vertex.uv.x, vertex.uv.y),
                color: vertex.color.to_array(),
            }
        };
        let triangles = self.mesh.indices.as_chunks::<3>().0.iter().map(|face| face.map(corner)).collect();
        Interface { triangles, atlas: self.atlas.clone() }
    }

    fn update_atlas(&mut self) {
        let Some(delta) = self.fonts.font_image_delta() else { return };
        let ImageData::Color(image) = &delta.image;
        let [width, height] = self.fonts.font_image_resolution();
        let atlas = Arc::make_mut(&mut self.atlas);
        atlas.width = width;
        atlas.coverage.resize(width * height, 0);
        let [left, top] = delta.pos.unwrap_or_default();
        let rows = image.pixels().chunks_exact(image.width().max(1));
        for (row, changed) in atlas.coverage.chunks_exact_mut(width).skip(top).zip(rows) {
            for (coverage, texel) in row[left..].iter_mut().zip(changed) {
                *coverage = texel.a();
            }
        }
    }
}
