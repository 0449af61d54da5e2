//! Sound, recorded to a file and measured.

mod device;
mod files;
mod lasting;
mod mixing;

use std::f32::consts::TAU;
use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use crate::support::Sandbox;

const RATE: f32 = 48_000.0;
/// The amplitude of every test tone.
const FULL: f32 = 0.25;
/// Three seconds of 500 Hz and three of 1,000, from `oggenc`. It is long enough to be decoded as it plays.
const TWO_TONES: &[u8] = include_bytes!("sound/two_tones.ogg");

/// A WAV file with a sine of its own frequency in each channel.
fn wav(frequencies: &[f32], seconds: f32, sample_rate: u32, bits_per_sample: u16) -> Vec<u8> {
    let sample_format = if bits_per_sample == 32 { SampleFormat::Float } else { SampleFormat::Int };
    let spec = WavSpec { channels: frequencies.len() as u16, sample_rate, bits_per_sample, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, spec).unwrap();
    for frame in 0..(seconds * sample_rate as f32) as u32 {
        for frequency in frequencies {
            let value = FULL * (TAU * (frequency * frame as f32 / sample_rate as f32).fract()).sin();
            match sample_format {
                SampleFormat::Float => writer.write_sample(value).unwrap(),
                SampleFormat::Int => writer.write_sample((value * (1 << (bits_per_sample - 1)) as f32) as i32).unwrap(),
            }
        }
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// The mod `m`, which runs `start` as the game starts. It has half a second each of 500, 700 and 1,100 Hz in `500.wav`
/// and so on, and `two_tones.ogg`. The listener is at the origin and faces -Z.
fn stage(start: &str) -> Sandbox {
    let sandbox = Sandbox::script(&format!(
        "local V = vector.create\nworld.class('thing', {{}})\nevents.on('start', function()\n{start}\nend)"
    ));
    for frequency in [500.0, 700.0, 1100.0] {
        sandbox.write(&format!("m/{frequency}.wav"), wav(&[frequency], 0.5, 22_000, 16));
    }
    sandbox.write("m/two_tones.ogg", TWO_TONES);
    sandbox
}

/// Left and right.
struct Recording([Vec<f32>; 2]);

impl Recording {
    fn of(samples: &[i16]) -> Self {
        Self([0, 1].map(|side| samples.iter().skip(side).step_by(2).map(|it| f32::from(*it) / 32767.0).collect()))
    }

    fn read(sandbox: &Sandbox) -> Self {
        let mut reader = WavReader::open(sandbox.path("out.wav")).unwrap();
        Self::of(&reader.samples().map(Result::unwrap).collect::<Vec<i16>>())
    }

    /// The amplitude of one frequency on each side, as a share of [`FULL`], in the twentieth of a second from `time`.
    fn sides(&self, frequency: f32, time: f32) -> [f32; 2] {
        self.0.each_ref().map(|side| {
            let window = &side[(time * RATE) as usize..][..RATE as usize / 20];
            let sum = |wave: fn(f32) -> f32| -> f32 {
                window.iter().zip(0u16..).map(|(it, at)| it * wave(TAU * frequency * f32::from(at) / RATE)).sum()
            };
            sum(f32::sin).hypot(sum(f32::cos)) * 2.0 / window.len() as f32 / FULL
        })
    }

    /// The same of both sides together.
    fn level(&self, frequency: f32, time: f32) -> f32 {
        let [left, right] = self.sides(frequency, time);
        left.hypot(right) / 2f32.sqrt()
    }

    /// Insists on the level of each frequency at each time.
    #[track_caller]
    fn has(&self, expected: &[(f32, f32, f32)]) {
        for &(frequency, time, level) in expected {
            let found = self.level(frequency, time);
            assert!((found - level).abs() < 0.03, "{frequency} Hz at {time} s has {found}, not {level}");
        }
    }

    fn peak(&self) -> f32 {
        self.0.iter().flatten().fold(0.0, |peak, sample| sample.abs().max(peak))
    }
}

#[track_caller]
fn record(sandbox: &Sandbox, options: &str, ticks: u64) -> Recording {
    sandbox.play(&format!("m --record-sound out.wav {options}"), ticks);
    Recording::read(sandbox)
}
