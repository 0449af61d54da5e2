//! An egui context that draws on a picture.

use std::sync::Arc;
use std::time::Instant;

use egui::epaint::text::{FallbackRequest, FontData, FontInsert, FontProvider};
use egui::epaint::textures::TexturesDelta;
use egui::epaint::{ClippedPrimitive, ImageData, Primitive};
use egui::load::SizedTexture;
use egui::{Context, Id, OutputCommand, Pos2, RawInput, Rect, TextureId, Ui, ViewportId};
use glam::Vec2;
use rustc_hash::FxHashMap;
use tidelock_assets::{Font, Image};
use tidelock_view::{Atlas, DeviceFrame, Interface, InterfaceLayer, InterfaceTexture, InterfaceVertex, Picture};

use crate::devices::Devices;
use crate::theme;

/// The picture's height in points.
pub(crate) const HEIGHT: f32 = 720.0;
/// The fewest pixels to a point at which text is still legible.
const LEAST_SCALE: f32 = 0.75;

/// The images of one frame, by the numbers of their textures.
#[derive(Clone, Default)]
struct Images(Vec<Arc<Image>>);

/// Makes an image a texture, for the present frame.
pub fn texture(context: &Context, image: &Arc<Image>) -> SizedTexture {
    let index = context.data_mut(|data| {
        let Images(images) = data.get_temp_mut_or_default(Id::NULL);
        if !images.last().is_some_and(|last| Arc::ptr_eq(last, image)) {
            images.push(image.clone());
        }
        images.len() - 1
    });
    SizedTexture::new(TextureId::User(index as u64), [image.size().0 as f32, image.size().1 as f32])
}

/// An egui context, with Tidelock's theme. The picture is 720 points high, unless it has under 540 pixels.
pub struct Gui {
    context: Context,
    devices: Devices,
    atlas: Arc<Atlas>,
    /// What `Context::load_texture` has made.
    loaded: FxHashMap<TextureId, Arc<Image>>,
    fonts: Vec<Font>,
    began: Instant,
}

impl Default for Gui {
    fn default() -> Self {
        let context = Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(theme::apply);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.warn_on_id_clash = false;
        });
        let (devices, atlas, loaded, fonts) = Default::default();
        Self { context, devices, atlas, loaded, fonts, began: Instant::now() }
    }
}

impl Gui {
    /// Runs a frame, and draws it over the picture. `build` may be called twice, as egui finds the sizes of things.
    pub fn run(&mut self, devices: &DeviceFrame, picture: &mut Picture, build: impl FnMut(&mut Ui)) {
        self.lay_out(devices, picture.size(), self.began.elapsed().as_secs_f64(), build).draw(picture);
    }

    /// Draws what a new context comes to rest at, without input, and the same every time.
    pub fn still(mut self, picture: &mut Picture, mut build: impl FnMut(&mut Ui)) {
        self.context.all_styles_mut(|style| style.animation_time = 0.0);
        let size = picture.size();
        let frames = (0..4).map(|second| self.lay_out(&DeviceFrame::default(), size, second.into(), &mut build));
        frames.fold(Interface::default(), |_, later| later).draw(picture);
    }

    /// Whether a window or an area of the last frame lies under a pixel, or something is being dragged.
    pub fn covers(&self, pixel: Option<Vec2>) -> bool {
        let layer =
            |pixel: Vec2| self.context.layer_id_at(Pos2::new(pixel.x, pixel.y) / self.context.pixels_per_point());
        let is_over = pixel.and_then(layer).is_some_and(|layer| layer.order != egui::Order::Background);
        is_over || self.context.egui_is_using_pointer()
    }

    /// Whether a text field has the focus.
    pub fn wants_keyboard(&self) -> bool {
        self.context.text_edit_focused()
    }

    /// The context itself.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Sets the fonts that are tried for letters that the built-in ones lack. It costs nothing if they are the same.
    pub fn set_fonts(&mut self, fonts: &[Font]) {
        if self.fonts.iter().map(|it| Arc::as_ptr(&it.bytes)).eq(fonts.iter().map(|it| Arc::as_ptr(&it.bytes))) {
            return;
        }
        self.fonts = fonts.to_vec();
        // egui passes over a provider's font that it cannot parse, but panics at one among its definitions.
        let provider = |font: &Font| {
            let insert = FontInsert::new(&font.path, FontData::from_blob(font.bytes.clone(), 0), Vec::new());
            Arc::new(move |_: &FallbackRequest<'_>| Some(insert.clone())) as Arc<dyn FontProvider>
        };
        self.context.set_font_providers(fonts.iter().map(provider).collect());
    }

    fn lay_out(
        &mut self,
        devices: &DeviceFrame,
        size: (usize, usize),
        time: f64,
        build: impl FnMut(&mut Ui),
    ) -> Interface {
        let size = egui::vec2(size.0 as f32, size.1 as f32);
        let scale = (size.y / HEIGHT).max(LEAST_SCALE);
        let has_focus = self.context.egui_wants_keyboard_input();
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size / scale)),
            max_texture_side: Some(4096),
            time: Some(time),
            events: self.devices.events(devices, scale, has_focus),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut output = self.context.run_ui(input, build);
        for command in std::mem::take(&mut output.platform_output.commands) {
            if let OutputCommand::CopyText(text) = command {
                self.devices.copied = text;
            }
        }
        self.update_atlas(&output.textures_delta);
        self.load_textures(&output.textures_delta);
        let Images(images) = self.context.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(Id::NULL)));
        let primitives = self.context.tessellate(std::mem::take(&mut output.shapes), scale);
        let layers = primitives.iter().filter_map(|it| self.layer(it, &images, scale)).collect();
        self.loaded.retain(|id, _| !output.textures_delta.free.contains(id));
        output.textures_delta.clear();
        Interface { layers }
    }

    fn layer(&self, clipped: &ClippedPrimitive, images: &[Arc<Image>], scale: f32) -> Option<InterfaceLayer> {
        let Primitive::Mesh(mesh) = &clipped.primitive else { return None };
        let texture = match mesh.texture_id {
            TextureId::Managed(0) => InterfaceTexture::Letters(self.atlas.clone()),
            id @ TextureId::Managed(_) => InterfaceTexture::Image(self.loaded.get(&id)?.clone()),
            TextureId::User(index) => InterfaceTexture::Image(images.get(index as usize)?.clone()),
        };
        let pixel = |point: Pos2| Vec2 { x: point.x * scale, y: point.y * scale };
        let corner = |index: u32| {
            let vertex = &mesh.vertices[index as usize];
            let uv = Vec2 { x: vertex.uv.x, y: vertex.uv.y };
            InterfaceVertex { position: pixel(vertex.pos), uv, color: vertex.color.to_array() }
        };
        let triangles = mesh.indices.as_chunks::<3>().0.iter().map(|&[a, b, c]| [corner(a), corner(b), corner(c)]);
        let clip = [pixel(clipped.clip_rect.min), pixel(clipped.clip_rect.max)];
        Some(InterfaceLayer { triangles: triangles.collect(), texture, clip })
    }

    fn update_atlas(&mut self, deltas: &TexturesDelta) {
        for delta in deltas.set.get(&TextureId::Managed(0)).into_iter().flatten() {
            let ImageData::Color(image) = &delta.image;
            let atlas = Arc::make_mut(&mut self.atlas);
            if delta.pos.is_none() {
                *atlas = Atlas { width: image.width(), coverage: vec![0; image.pixels().len()] };
            }
            let [left, top] = delta.pos.unwrap_or_default();
            let rows = image.pixels().chunks_exact(image.width().max(1));
            for (row, changed) in atlas.coverage.chunks_exact_mut(atlas.width.max(1)).skip(top).zip(rows) {
                row[left..].iter_mut().zip(changed).for_each(|(coverage, texel)| *coverage = texel.a());
            }
        }
    }

    /// Takes whole textures; a change to a part of one is not followed.
    fn load_textures(&mut self, deltas: &TexturesDelta) {
        for (id, changes) in deltas.set.iter().filter(|(id, _)| **id != TextureId::Managed(0)) {
            if let Some(ImageData::Color(image)) = changes.iter().rfind(|it| it.pos.is_none()).map(|it| &it.image) {
                let texels =
                    image.pixels().iter().map(|it| u32::from_be_bytes(it.to_srgba_unmultiplied()).rotate_right(8));
                self.loaded.insert(*id, Arc::new(Image::new(image.width(), image.height(), texels.collect())));
            }
        }
    }
}
