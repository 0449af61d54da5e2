//! A picture in memory.

use std::io;
use std::path::Path;

/// A grid of pixels, which needs no display.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
}

impl Picture {
    /// The most pixels along either side.
    pub const MAX_SIDE: usize = 8192;

    /// A black picture. Each side is brought within 1 and [`Self::MAX_SIDE`].
    pub fn new(width: usize, height: usize) -> Self {
        let (width, height) = (width.clamp(1, Self::MAX_SIDE), height.clamp(1, Self::MAX_SIDE));
        Self { width, height, pixels: vec![0; width * height] }
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// Row after row from the top left, each pixel `0x00RRGGBB` in sRGB.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [u32] {
        &mut self.pixels
    }

    /// Writes the picture as a PNG file.
    pub fn save_png(&self, path: &Path) -> io::Result<()> {
        std::fs::write(path, self.to_png()?)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}
