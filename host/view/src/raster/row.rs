//! What is seen at each pixel of a row, before it is lit.

use std::ops::Range;

use wide::f32x4;

use super::geometry::Triangle;
use super::lanes::{CENTERS, SLACK, Vec3x4, four};

/// How a pixel is lit. It is kept as a number, so that four can be compared at once.
pub(super) mod finish {
    pub const GLOW: f32 = 0.0;
    pub const GROUND: f32 = 1.0;
    pub const SOLID: f32 = 2.0;
}

/// Red, green, blue and opacity; the normal; and the finish.
const CHANNELS: usize = 8;

/// One array for each channel. Colour and normal are multiplied by nearness.
#[derive(Default)]
pub(super) struct Row {
    values: Vec<f32>,
    stride: usize,
}

impl Row {
    pub(super) fn resize(&mut self, width: usize) {
        self.stride = width + SLACK;
        self.values.resize(self.stride * CHANNELS, 0.0);
    }

    /// Records a triangle in these columns. It may write up to three columns beyond.
    #[inline(always)]
    pub(super) fn record(&mut self, triangle: &Triangle, row: usize, columns: Range<usize>) {
        let offset = triangle.offset(columns.start, row);
        let starts = [triangle.color.at(offset).to_array(), triangle.normal.at(offset).to_array()];
        let steps = [triangle.color.across.to_array(), triangle.normal.across.to_array()];
        let (starts, steps, mut x) = (starts.as_flattened(), steps.as_flattened(), CENTERS);
        for column in columns.step_by(4) {
            for channel in 0..CHANNELS {
                let values = if channel == 7 { triangle.finish.into() } else { x * steps[channel] + starts[channel] };
                self.values[channel * self.stride + column..][..4].copy_from_slice(values.as_array());
            }
            x += f32x4::splat(4.0);
        }
    }

    #[inline(always)]
    fn channel(&self, channel: usize, column: usize) -> f32x4 {
        four(&self.values, channel * self.stride + column).into()
    }

    pub(super) fn color(&self, column: usize) -> Vec3x4 {
        Vec3x4(self.channel(0, column), self.channel(1, column), self.channel(2, column))
    }

    pub(super) fn opacity(&self, column: usize) -> f32 {
        self.values[3 * self.stride + column]
    }

    pub(super) fn normal(&self, column: usize) -> Vec3x4 {
        Vec3x4(self.channel(4, column), self.channel(5, column), self.channel(6, column))
    }

    pub(super) fn finish(&self, column: usize) -> f32x4 {
        self.channel(7, column)
    }
}
