//! The pixels of a screenshot.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// Red, green and blue, row by row from the top.
#[derive(PartialEq)]
pub struct Shot {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Shot {
    /// Reads a PNG file.
    pub fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(frame.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        Self { width: frame.width as usize, pixels }
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The left, top, right and bottom of what is not black.
    pub fn covered(&self) -> Option<[usize; 4]> {
        let lit = (0..self.pixels.len()).filter(|&at| self.pixels[at] != [0; 3]);
        let boxes = lit.map(|at| (at % self.width, at / self.width)).map(|(x, y)| [x, y, x + 1, y + 1]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    /// The mean colour of a region, given as shares of the picture: left, top, right and bottom.
    pub fn mean(&self, [left, top, right, bottom]: [f32; 4]) -> [f32; 3] {
        let span = |from: f32, to: f32, size: usize| (from * size as f32) as usize..(to * size as f32) as usize;
        let row = |y| span(left, right, self.width).map(move |x| self.at(x, y));
        let pixels: Vec<_> = span(top, bottom, self.height()).flat_map(row).collect();
        [0, 1, 2].map(|channel| pixels.iter().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / pixels.len() as f32)
    }

    pub fn brightness(&self, region: [f32; 4]) -> f32 {
        self.mean(region).iter().sum::<f32>() / 3.0
    }

    /// How many pixels differ by more than rounding or dithering would make them.
    pub fn differences(&self, other: &Self) -> usize {
        assert_eq!(self.pixels.len(), other.pixels.len());
        let pairs = self.pixels.iter().zip(&other.pixels);
        pairs.filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 10)).count()
    }
}
