//! The two ends of kira: the one that starts voices, and the one that is asked for samples.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use crate::SAMPLE_RATE;
use crate::limiter::Limiter;

/// The largest budget of voices, and room for those that are dying away.
const MOST_VOICES: usize = 1024;

pub(crate) type Manager = AudioManager<Handover>;

/// A backend that only passes kira's renderer on.
pub(crate) struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// The mixed sound.
pub(crate) struct Mix {
    renderer: Renderer,
    floats: Vec<f32>,
    samples: Vec<i16>,
}

impl Mix {
    /// The next frames, left and right in turn.
    pub fn render(&mut self, frames: usize) -> &[i16] {
        self.floats.resize(frames * 2, 0.0);
        self.renderer.on_start_processing();
        self.renderer.process(&mut self.floats, 2);
        self.samples.clear();
        self.samples.extend(self.floats.iter().map(|sample| (sample * f32::from(i16::MAX)).round() as i16));
        &self.samples
    }
}

pub(crate) fn connect() -> (Manager, Mix) {
    let main_track_builder =
        MainTrackBuilder::new().sound_capacity(MOST_VOICES).with_built_effect(Box::new(Limiter::default()));
    let Ok(mut manager) = Manager::new(AudioManagerSettings { main_track_builder, ..Default::default() });
    let renderer = manager.backend_mut().0.take().expect("a new manager starts its backend");
    (manager, Mix { renderer, floats: Vec::new(), samples: Vec::new() })
}
