//! Reading the small picture that a save holds.

use std::io::Cursor;

use tidelock_assets::Image;

/// The most pixels along a side of a thumbnail.
const MOST_SIDE: u32 = 1024;

/// Reads what [`Picture::to_png`](crate::Picture::to_png) made of a small picture. Anything else gives `None`.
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
