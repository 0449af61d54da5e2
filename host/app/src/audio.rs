//! The game's sound, from the host's side.

use tidelock_api::FrameTime;
use tidelock_sim::SoundCue;

use crate::Host;

/// The mixer, which outlasts loads and reloads.
#[derive(Default)]
pub(crate) struct Audio {}

impl Host {
    /// Plays one frame's sound, after the client has run.
    pub(crate) fn play_sounds(&mut self, _cues: Vec<SoundCue>, _time: FrameTime) {}
}
