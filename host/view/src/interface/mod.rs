//! The interface as flat triangles.

mod fill;

use std::sync::Arc;

use glam::Vec2;

use crate::Picture;

/// Flat triangles over the world, from back to front.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The triangles, in either winding.
    pub triangles: Vec<[InterfaceVertex; 3]>,
    /// The shapes of letters.
    pub atlas: Arc<Atlas>,
}

/// A corner of a triangle of the [`Interface`].
#[derive(Clone, Copy, Debug)]
pub struct InterfaceVertex {
    /// Pixels from the picture's top left.
    pub position: Vec2,
    /// Texels from the atlas's top left; zero at all three corners for a plain fill.
    pub texel: Vec2,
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
