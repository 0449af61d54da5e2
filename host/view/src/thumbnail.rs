//! Pictures as PNG files in memory, as saves hold them.

use std::io::{self, Cursor};

use tidelock_assets::Image;

use crate::Picture;

/// The most pixels along a side of a thumbnail.
const MOST_SIDE: u32 = 1024;

impl Picture {
    /// The bytes of a PNG file of it.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let rgb: Vec<u8> =
            self.pixels().iter().flat_map(|pixel| [(pixel >> 16) as u8, (pixel >> 8) as u8, *pixel as u8]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size().0 as u32, self.size().1 as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        writer.finish()?;
        Ok(file)
    }
}

/// Reads what [`Picture::to_png`] made of a small picture. Anything else gives `None`.
pub fn decode_thumbnail(file: &[u8]) -> Option<Image> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    let (width, height) = reader.info().size();
    if width.max(height) > MOST_SIDE || reader.output_color_type() != (png::ColorType::Rgb, png::BitDepth::Eight) {
        return None;
    }
    let mut rgb = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut rgb).ok()?;
    let texels = rgb.chunks_exact(3).map(|it| u32::from_be_bytes([255, it[0], it[1], it[2]]));
    Some(Image::new(width as usize, height as usize, texels.collect()))
}
