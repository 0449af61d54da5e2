//! Weather, lights, particles and effects that pass: all that dresses a scene beside its models.

mod lines;

use tidelock_sim::EffectCue;

use crate::scene::{Lights, PlacedScenery, Scene, unit_color};
use crate::{Environment, Frame};

/// The effects that are under way.
#[derive(Default)]
pub struct Effects {}

impl Effects {
    /// Starts an effect, at `time` seconds of game time.
    pub fn start(&mut self, _cue: &EffectCue, _time: f64) {}

    /// Is told of each frame of the client, whether or not it is drawn.
    pub fn advance(&mut self, _time: f64) {}
}

/// Sun, sky and fog. `extra_sight` is metres by which fog must recede, for an overview.
pub(crate) fn lights(frame: &Frame, extra_sight: f32) -> Lights {
    let environment = &frame.presentation.drawing.environment;
    let fog_distance = if environment.fog_distance > 0.0 { environment.fog_distance + extra_sight } else { 0.0 };
    Lights {
        sun_direction: environment.sun_direction.normalize_or(Environment::default().sun_direction.normalize()),
        sun: unit_color(environment.sun_color).truncate(),
        sky: unit_color(environment.sky_color).truncate(),
        horizon: unit_color(environment.horizon_color).truncate(),
        fog_density: if fog_distance > 0.0 { fog_distance.max(1e-3).recip() } else { 0.0 },
        ..Lights::default()
    }
}

/// Adds all but the models to a scene, for a picture of this height.
pub(crate) fn dress(scene: &mut Scene, frame: &Frame, _slots: &[PlacedScenery], height: f32) {
    scene.translucent.extend(lines::ribbons(&frame.presentation.drawing.lines, &scene.view, height));
}
