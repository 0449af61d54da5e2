//! Tidelock's sound: voices, mixing and the device.
//!
//! Once a frame the [`Mixer`] learns what is playing and where the listener is, and gives voices to the sounds that
//! matter most. kira mixes those: on a thread that feeds the device, or on demand into a [`Tape`].
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod alsa;
mod backend;
mod device;
mod limiter;
mod mixer;
mod slots;
mod space;
mod subtitles;
mod tape;
mod voice;

pub use device::Device;
pub use mixer::{Mixer, Moment, Settings};
pub use space::Listener;
pub use subtitles::Subtitle;
pub use tape::Tape;

/// Frames a second of all that is mixed. It is always stereo.
const SAMPLE_RATE: u32 = 48_000;
