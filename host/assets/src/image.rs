//! Images, with their mipmaps.

use std::io::Cursor;

use tidelock_vfs::Problem;

use crate::{Asset, Library};

/// The most texels along either side.
const MOST_SIDE: u32 = 8192;

/// A grid of texels, each `0xAARRGGBB` in sRGB and not premultiplied, at every halving of its size.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    levels: Vec<(usize, usize, Vec<u32>)>,
    is_opaque: bool,
}

impl Image {
    /// Takes texels row after row from the top left. Any that are lacking are clear.
    pub fn new(width: usize, height: usize, mut texels: Vec<u32>) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        texels.resize(width * height, 0);
        let is_opaque = texels.iter().all(|texel| texel >> 24 == 255);
        let levels = std::iter::successors(Some((width, height, texels)), halve).collect();
        Self { levels, is_opaque }
    }

    /// Width and height.
    pub fn size(&self) -> (usize, usize) {
        (self.levels[0].0, self.levels[0].1)
    }

    /// How many mipmaps it has, the full size among them. The last is one texel.
    pub fn levels(&self) -> usize {
        self.levels.len()
    }

    /// The width, height and texels of a mipmap, or of the last. Level 0 is the full size.
    #[inline]
    pub fn level(&self, level: usize) -> (usize, usize, &[u32]) {
        let (width, height, texels) = &self.levels[level.min(self.levels.len() - 1)];
        (*width, *height, texels)
    }

    /// Whether nothing shows through any texel.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }
}

/// Colours are weighted by opacity, so that those of clear texels do not bleed into edges.
fn halve((width, height, texels): &(usize, usize, Vec<u32>)) -> Option<(usize, usize, Vec<u32>)> {
    if texels.len() == 1 {
        return None;
    }
    let (columns, rows) = ((width / 2).max(1), (height / 2).max(1));
    let mut half = Vec::with_capacity(columns * rows);
    for row in 0..rows {
        let [upper, lower] = [0, 1].map(|step| &texels[(row * 2 + step).min(height - 1) * width..][..*width]);
        half.extend((0..columns).map(|column| {
            let (left, right) = (column * 2, (column * 2 + 1).min(width - 1));
            let four = [upper[left], upper[right], lower[left], lower[right]];
            let weights = four.map(|texel| (texel >> 24) + 1);
            let total: u32 = weights.iter().sum();
            let channel = |shift: u32| {
                let sum: u32 = (0..4).map(|at| (four[at] >> shift & 255) * weights[at]).sum();
                ((sum + total / 2) / total) << shift
            };
            ((total - 2) / 4) << 24 | channel(16) | channel(8) | channel(0)
        }));
    }
    Some((columns, rows, half))
}

impl Asset for Image {
    fn decode(bytes: &[u8], _: &str, _: &Library) -> Result<Self, Problem> {
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(MOST_SIDE), Some(MOST_SIDE));
        let read = || {
            let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
            reader.limits(limits);
            reader.decode()
        };
        let image = read().map_err(|error| {
            Problem::error(format!("this image cannot be read: {error}"))
                .help("save it as PNG or JPEG, at most 8,192 pixels each way")
        })?;
        let image = image.into_rgba8();
        let texels = image.pixels().map(|texel| u32::from_be_bytes(texel.0).rotate_right(8)).collect();
        Ok(Self::new(image.width() as usize, image.height() as usize, texels))
    }

    /// A chequerboard of magenta and black.
    fn placeholder() -> Self {
        let texel = |at: usize| if (at % 64 / 16 + at / 64 / 16).is_multiple_of(2) { 0xffff_00ff } else { 0xff18_1818 };
        Self::new(64, 64, (0..64 * 64).map(texel).collect())
    }

    fn bytes(&self) -> usize {
        self.levels.iter().map(|(.., texels)| 4 * texels.len()).sum()
    }

    fn outlasts_reload(&self, _: &Library) -> bool {
        true
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size().0, self.size().1)
    }
}
