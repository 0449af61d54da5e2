//! What is drawn of glTF's materials: base colour, texture, opacity, and whether light matters.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;
use tidelock_vfs::Problem;

use super::source::{Result, Source, broken, item, tame, too_large};
use crate::{Asset, Image, Material};

/// In all the images of a file.
const MOST_TEXELS: usize = 128 << 20;
/// An image that is meant to be seen as squares is enlarged to about this side, so that smoothing spares them.
const CRISP_SIDE: usize = 512;

/// What a texture's opacity means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Opacity {
    Ignored,
    /// Below this, a texel is a hole.
    Cut(u8),
    Kept,
}

/// A material, and what it asks of the mesh.
pub(super) struct Dress {
    pub material: Material,
    /// Which of the mesh's sets of texture coordinates it uses.
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

#[derive(Default)]
pub(super) struct Materials {
    images: FxHashMap<usize, Arc<Image>>,
    /// By image, opacity and enlargement.
    variants: FxHashMap<(usize, Opacity, usize), Arc<Image>>,
    pub texels: usize,
}

/// From glTF's linear colours.
pub(super) fn srgb(color: Vec4) -> Vec4 {
    let color = color.map(tame).clamp(Vec4::ZERO, Vec4::ONE);
    let encode = |part: f32| if part <= 0.003_130_8 { part * 12.92 } else { 1.055 * part.powf(1.0 / 2.4) - 0.055 };
    color.truncate().map(encode).extend(color.w)
}

fn decode(source: &Source, image: &json::Image) -> Result<Image> {
    let bytes = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => source.view(view)?.0.to_vec(),
        (Some(uri), _) => source.fetch(uri)?,
        _ => return Err(broken("an image has no contents")),
    };
    source.spend(bytes.len() / 16)?;
    Image::decode(&bytes, source.path, source.library).map_err(|problem| {
        let name = image.uri.as_ref().filter(|uri| !uri.starts_with("data:")).or(image.name.as_ref());
        Problem { message: format!("in its image `{:.200}`: {}", name.map_or("", |it| it), problem.message), ..problem }
    })
}

impl Materials {
    fn count(&mut self, (width, height): (usize, usize)) -> Result<()> {
        self.texels += width * height;
        if self.texels > MOST_TEXELS { Err(too_large("134 million texels")) } else { Ok(()) }
    }

    /// An image that is missing or broken does not spoil the rest of the model.
    fn image(&mut self, source: &Source, index: Index<json::Image>) -> Result<Arc<Image>> {
        if let Some(image) = self.images.get(&index.value()) {
            return Ok(image.clone());
        }
        let image = item(&source.root.images, index, "image").and_then(|image| decode(source, image));
        let image = Arc::new(image.unwrap_or_else(|problem| {
            source.library.report(source.library.blame(problem, source.path));
            // No file has this path, so a reload decodes the model again, and tells of the fault again.
            source.others.borrow_mut().push((String::new(), None));
            Image::placeholder()
        }));
        self.count(image.size())?;
        Ok(self.images.entry(index.value()).or_insert(image).clone())
    }

    fn texture(&mut self, source: &Source, info: &Info, opacity: Opacity) -> Result<Arc<Image>> {
        let texture = item(&source.root.textures, info.index, "texture")?;
        let image = self.image(source, texture.source)?;
        let sampler = texture.sampler.and_then(|index| source.root.samplers.get(index.value()));
        let is_crisp = sampler.is_some_and(|sampler| matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest))));
        let (width, height, texels) = image.level(0);
        let zoom = if is_crisp { (CRISP_SIDE / width.max(height)).clamp(1, 16) } else { 1 };
        let opacity = if image.is_opaque() || opacity == Opacity::Cut(128) { Opacity::Kept } else { opacity };
        if zoom == 1 && opacity == Opacity::Kept {
            return Ok(image);
        }
        let (key, columns, rows) = ((texture.source.value(), opacity, zoom), width * zoom, height * zoom);
        if !self.variants.contains_key(&key) {
            self.count((columns, rows))?;
            let texel = |at: usize| match (texels[at / columns / zoom * width + at % columns / zoom], opacity) {
                (texel, Opacity::Kept) => texel,
                (texel, Opacity::Cut(least)) if texel >> 24 < least.into() => texel & 0x00ff_ffff,
                (texel, _) => texel | 0xff00_0000,
            };
            self.variants.insert(key, Arc::new(Image::new(columns, rows, (0..columns * rows).map(texel).collect())));
        }
        Ok(self.variants[&key].clone())
    }

    pub fn dress(&mut self, source: &Source, index: Option<Index<json::Material>>) -> Result<Dress> {
        let plain = json::Material::default();
        let given = index.map_or(Ok(&plain), |index| item(&source.root.materials, index, "material"))?;
        let base = &given.pbr_metallic_roughness;
        let (mut color, mut info) = (Vec4::from(base.base_color_factor.0).map(tame), base.base_color_texture.as_ref());

        // A surface is either lit or not, so it glows where its own light is the most of what would be seen.
        let emitted = Vec3::from(given.emissive_factor.0).map(tame);
        let is_all_emitted = match (&given.emissive_texture, info) {
            (None, _) => emitted.max_element() >= 0.5 * color.truncate().max_element(),
            (Some(own), Some(info)) if own.index == info.index => emitted.max_element() >= 0.5,
            (Some(_), _) => color.truncate().max_element() < 0.05,
        };
        let is_emitting = emitted.max_element() > 0.0 && is_all_emitted;
        if is_emitting {
            (color, info) = (emitted.extend(color.w), given.emissive_texture.as_ref().or(info));
        }

        let cutoff = given.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) / color.w.max(1e-3);
        let opacity = match given.alpha_mode {
            Valid(AlphaMode::Blend) => Opacity::Kept,
            Valid(AlphaMode::Mask) => Opacity::Cut((cutoff * 255.0).round() as u8),
            _ => Opacity::Ignored,
        };
        let is_blended = opacity == Opacity::Kept;
        let material = Material {
            color: srgb(if is_blended { color } else { color.with_w(1.0) }),
            texture: info.map(|info| self.texture(source, info, opacity)).transpose()?,
            is_blended,
            two_sided: given.double_sided,
            glow: is_emitting || given.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some()),
        };
        let moved = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref());
        let uv_transform = moved.map_or(Affine2::IDENTITY, |moved| {
            let [scale, offset] = [moved.scale.0, moved.offset.0].map(|pair| Vec2::from(pair).map(tame));
            Affine2::from_scale_angle_translation(scale, -tame(moved.rotation.0), offset)
        });
        let uv_set = moved.and_then(|moved| moved.tex_coord).or(info.map(|info| info.tex_coord)).unwrap_or(0);
        Ok(Dress { material, uv_set, uv_transform })
    }
}
