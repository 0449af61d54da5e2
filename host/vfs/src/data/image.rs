//! Heights and colours as terrain and paint programs export them.

use std::io::Cursor;

use png::{BitDepth, Decoder, Transformations};

use crate::Problem;

/// Equally long rows, end to end.
pub(super) struct Rows<T> {
    pub columns: usize,
    pub points: Vec<T>,
}

impl<T> Rows<T> {
    /// How many rows there are.
    pub fn count(&self) -> usize {
        self.points.len() / self.columns
    }

    /// Puts the last row first.
    pub fn flip(&mut self) {
        self.points.reverse();
        self.points.chunks_mut(self.columns).for_each(<[T]>::reverse);
    }
}

impl<T: Copy> Rows<T> {
    /// The nearest point for each of another grid, of at least 2 by 2, that has the same edges.
    pub fn stretched(&self, columns: usize, rows: usize) -> Vec<T> {
        let nearest = |at: usize, wanted: usize, own: usize| (2 * at * (own - 1) + wanted - 1) / (2 * (wanted - 1));
        let point = |at: usize| {
            let row = nearest(at / columns, rows, self.count());
            self.points[row * self.columns + nearest(at % columns, columns, self.columns)]
        };
        (0..columns * rows).map(point).collect()
    }
}

fn too_large(columns: usize, rows: usize, most: usize) -> Problem {
    Problem::error(format!("is {columns} by {rows} points, and the limit is {most} a side"))
        .help("export smaller tiles, one for each sector")
}

/// How many pixels a PNG file says that it has.
pub(super) fn pixels_in_png(bytes: &[u8]) -> Option<u64> {
    let (width, height) = Decoder::new(Cursor::new(bytes)).read_header_info().ok()?.size();
    Some(u64::from(width) * u64::from(height))
}

/// Decodes a PNG file. `convert` takes each pixel's red, green and blue, from 0 to 65,535.
fn png<T>(bytes: &[u8], most: usize, convert: impl Fn([u16; 3]) -> T) -> Result<Rows<T>, Problem> {
    let damaged = |why: png::DecodingError| Problem::error(format!("is not a sound PNG file: {why}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) as usize > most {
        return Err(too_large(width as usize, height as usize, most));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut buffer = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut buffer).map_err(damaged)?;
    let (samples, width) = (frame.color_type.samples(), if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 });
    let pixel = |pixel: &[u8]| {
        let starts = if samples < 3 { [0; 3] } else { [0, width, 2 * width] };
        // One byte is taken twice, so that 255 is white too.
        convert(starts.map(|at| u16::from_be_bytes([pixel[at], pixel[at + width - 1]])))
    };
    let points = buffer[..frame.buffer_size()].chunks_exact(samples * width).map(pixel).collect();
    Ok(Rows { columns: frame.width as usize, points })
}

/// Decodes a square of numbers of `N` bytes, with no header. `convert` takes them with the low byte first.
fn raw<const N: usize>(
    bytes: &[u8],
    is_big_endian: bool,
    most: usize,
    convert: impl Fn([u8; N]) -> f32,
) -> Result<Rows<f32>, Problem> {
    let columns = (bytes.len() / N).isqrt();
    if columns == 0 || columns * columns * N != bytes.len() {
        let problem = Problem::error(format!("has {} bytes, which is no square of {}-bit heights", bytes.len(), N * 8));
        return Err(problem.help("export it as a square, with one channel and no header"));
    } else if columns > most {
        return Err(too_large(columns, columns, most));
    }
    let point = |&(mut number): &[u8; N]| {
        if is_big_endian {
            number.reverse();
        }
        convert(number)
    };
    Ok(Rows { columns, points: bytes.as_chunks::<N>().0.iter().map(point).collect() })
}

/// Decodes a file by the ending of its name. Black is 0 and white is 1. An error is what follows the file's name.
pub(super) fn heights(ending: &str, bytes: &[u8], is_big_endian: bool, most: usize) -> Result<Rows<f32>, Problem> {
    let share = |level: u16| f32::from(level) / f32::from(u16::MAX);
    match ending {
        "png" => png(bytes, most, |[red, ..]| share(red)),
        "r16" | "raw" => raw(bytes, is_big_endian, most, |number| share(u16::from_le_bytes(number))),
        "r32" => raw(bytes, is_big_endian, most, f32::from_le_bytes),
        _ => Err(Problem::error("is in no format of heights").help("export it as .r16, .raw, .r32 or .png")),
    }
}

/// Decodes a PNG file, without its opacity. An error is what follows the file's name.
pub(super) fn colors(bytes: &[u8], most: usize) -> Result<Rows<[u8; 4]>, Problem> {
    png(bytes, most, |levels| {
        let [red, green, blue] = levels.map(|level| level.to_be_bytes()[0]);
        [red, green, blue, 255]
    })
}
