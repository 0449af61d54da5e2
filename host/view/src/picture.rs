//! A picture in memory.

use std::io;
use std::path::Path;

/// The most pixels along either side.
const MOST_SIDE: usize = 8192;

/// A grid of pixels, which needs no display.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
}

impl Picture {
    /// A black picture. Each side is brought within 1 and 8,192.
    pub fn new(width: usize, height: usize) -> Self {
        let (width, height) = Self::bounded((width, height));
        Self { width, height, pixels: vec![0; width * height] }
    }

    /// The nearest size that a picture can have.
    pub(crate) fn bounded((width, height): (usize, usize)) -> (usize, usize) {
        (width.clamp(1, MOST_SIDE), height.clamp(1, MOST_SIDE))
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

    /// The bytes of a PNG file of it.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let rgb: Vec<u8> =
            self.pixels.iter().flat_map(|pixel| [(pixel >> 16) as u8, (pixel >> 8) as u8, *pixel as u8]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        writer.finish()?;
        Ok(file)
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
