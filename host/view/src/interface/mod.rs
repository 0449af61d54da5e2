//! The interface as flat triangles.

mod fill;
mod paint;

use std::sync::Arc;

use glam::Vec2;
use tidelock_assets::Image;

use crate::Picture;

/// Flat triangles over the world.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// From back to front.
    pub layers: Vec<InterfaceLayer>,
}

/// Triangles that share a texture and a clip rectangle.
#[derive(Clone, Debug)]
pub struct InterfaceLayer {
    /// From back to front, in either winding.
    pub triangles: Vec<[InterfaceVertex; 3]>,
    /// What their colours are multiplied by.
    pub texture: InterfaceTexture,
    /// The top left and the bottom right corner of what may be drawn on, in pixels.
    pub clip: [Vec2; 2],
}

/// The texture of an [`InterfaceLayer`].
#[derive(Clone, Debug)]
pub enum InterfaceTexture {
    /// The shapes of letters. A triangle whose `uv` is zero at all three corners is a plain fill.
    Letters(Arc<Atlas>),
    /// An image, whose edges go on for ever.
    Image(Arc<Image>),
}

/// A corner of a triangle of the [`Interface`].
#[derive(Clone, Copy, Debug)]
pub struct InterfaceVertex {
    /// Pixels from the picture's top left.
    pub position: Vec2,
    /// From 0 at the texture's top left to 1 at its bottom right.
    pub uv: Vec2,
    /// sRGB, premultiplied, and opacity.
    pub color: [u8; 4],
}

/// A texture of opacities.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    /// Texels in a row.
    pub width: usize,
    /// Row after row.
    pub coverage: Vec<u8>,
}

impl Interface {
    /// Blends it over a picture.
    pub fn draw(&self, picture: &mut Picture) {
        fill::draw(self, picture);
    }
}
