//! Keeps many loud sounds from clipping.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

const CEILING: f32 = 0.95;
/// Seconds in which most of the loudness comes back.
const RELEASE: f32 = 0.2;

/// Turns the mix down at once for a peak, and up again slowly. kira's compressor lets the start of a peak through.
#[derive(Default)]
pub(crate) struct Limiter {
    peak: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let decay = 1.0 - dt as f32 / RELEASE;
        for frame in frames {
            self.peak = (self.peak * decay).max(frame.left.abs()).max(frame.right.abs()).max(CEILING);
            *frame *= CEILING / self.peak;
        }
    }
}
