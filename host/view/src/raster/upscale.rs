//! Stretches a world drawn at reduced resolution over the picture, bilinearly.

use rayon::prelude::*;

use super::TILE_ROWS;
use super::lanes::mix;
use crate::Picture;

/// For each of `to` pixels, the nearest two of `from`, and the second's share out of 256.
fn taps(from: usize, to: usize) -> Vec<(usize, usize, u32)> {
    let tap = |index: usize| {
        let at = ((index as f32 + 0.5) * from as f32 / to as f32 - 0.5).max(0.0);
        let first = (at as usize).min(from - 1);
        (first, (first + 1).min(from - 1), (at.fract() * 256.0) as u32)
    };
    (0..to).map(tap).collect()
}

pub(super) fn stretch(source: &[u32], (source_width, source_height): (usize, usize), picture: &mut Picture) {
    let (width, height) = picture.size();
    let (columns, rows) = (taps(source_width, width), taps(source_height, height));
    picture.pixels_mut().par_chunks_mut(width * TILE_ROWS).zip(rows.par_chunks(TILE_ROWS)).for_each(
        |(pixels, rows)| {
            // Each source row is widened once; mixing whole rows is then plain vector work.
            let (first, last) = (rows[0].0, rows[rows.len() - 1].1);
            let mut wide = Vec::with_capacity((last + 1 - first) * width);
            for line in source.chunks_exact(source_width).take(last + 1).skip(first) {
                wide.extend(columns.iter().map(|&(left, right, share)| mix(line[left], line[right], share)));
            }
            for (line, &(above, below, share)) in pixels.chunks_exact_mut(width).zip(rows) {
                let pairs = wide[(above - first) * width..].iter().zip(&wide[(below - first) * width..]);
                line.iter_mut().zip(pairs).for_each(|(pixel, (above, below))| *pixel = mix(*above, *below, share));
            }
        },
    );
}
