//! Mixing into a file, in place of a device.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::SAMPLE_RATE;
use crate::backend::{Mix, connect};
use crate::mixer::Mixer;

/// A WAV file holds 4 GiB.
const MOST_SECONDS: f64 = 6.0 * 3600.0;

/// A WAV file that is mixed on demand, so that the same game gives the same file.
pub struct Tape {
    mix: Mix,
    writer: WavWriter<BufWriter<File>>,
    seconds: f64,
}

impl Tape {
    /// Makes the file, and the mixer that plays into it.
    pub fn create(path: &Path) -> io::Result<(Self, Mixer)> {
        let spec =
            WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let (writer, (manager, mix)) = (WavWriter::create(path, spec).map_err(io::Error::other)?, connect());
        Ok((Self { mix, writer, seconds: 0.0 }, Mixer::new(manager)))
    }

    /// Mixes and writes the next seconds.
    pub fn record(&mut self, seconds: f64) -> io::Result<()> {
        self.seconds += seconds;
        if self.seconds > MOST_SECONDS {
            return Err(io::Error::other("a recording ends after six hours"));
        }
        let due = (self.seconds * f64::from(SAMPLE_RATE)).round() as u32;
        let samples = self.mix.render(due.saturating_sub(self.writer.duration()) as usize);
        samples.iter().try_for_each(|sample| self.writer.write_sample(*sample)).map_err(io::Error::other)
    }

    /// Completes the file.
    pub fn finish(self) -> io::Result<()> {
        self.writer.finalize().map_err(io::Error::other)
    }
}
