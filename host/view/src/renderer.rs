//! From a replica to a picture.

use tidelock_assets::Library;
use tidelock_sim::{Replica, TICK_SECONDS};

use crate::monitors::Monitors;
use crate::scene::{Quality, SceneBuilder, View};
use crate::{Effects, Picture, Presentation, Rasteriser};

/// All that a picture is made from.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// The game.
    pub replica: &'a Replica,
    /// The moment between the last two ticks: 0 is the earlier, 1 the later.
    pub blend: f32,
    /// What scripts ask for.
    pub presentation: &'a Presentation,
    /// The effects that are under way.
    pub effects: &'a Effects,
    /// Models and images.
    pub assets: &'a Library,
    /// How much care is taken.
    pub quality: Quality,
}

/// The seconds of game time at `blend` of the way from the tick before `tick` to that one.
pub fn shown_time(tick: u64, blend: f32) -> f64 {
    (tick as f64 - 1.0 + f64::from(blend)).max(0.0) * TICK_SECONDS
}

impl Frame<'_> {
    /// The seconds of game time that it shows.
    pub fn time(&self) -> f64 {
        shown_time(self.replica.tick, self.blend)
    }
}

/// Draws frames, on the caller's rayon pool. A picture does not depend on the number of threads.
pub struct Renderer {
    /// The world's resolution as a share of the picture's, from 0.25 to 1.
    pub render_scale: f32,
    /// Whether it draws at one quality below the frame's.
    pub is_eased: bool,
    monitors: Monitors,
    builder: SceneBuilder,
    rasteriser: Rasteriser,
}

impl Renderer {
    /// A renderer at full resolution.
    pub fn new() -> Self {
        Self {
            render_scale: 1.0,
            is_eased: false,
            monitors: Monitors::default(),
            builder: SceneBuilder::default(),
            rasteriser: Rasteriser::default(),
        }
    }

    /// Draws a frame's world, and returns its point of view.
    pub fn draw(&mut self, frame: &Frame, picture: &mut Picture) -> View {
        let quality = match frame.quality {
            quality if !self.is_eased => quality,
            Quality::High => Quality::Medium,
            Quality::Medium | Quality::Low => Quality::Low,
        };
        let blend = if frame.blend.is_nan() { 1.0 } else { frame.blend.clamp(0.0, 1.0) };
        let frame = Frame { blend, quality, ..*frame };
        self.monitors.draw(&frame);
        let scene = self.builder.build(&frame, frame.presentation.camera.as_ref(), picture.size());
        let scale = if self.render_scale.is_nan() { 1.0 } else { self.render_scale.clamp(0.25, 1.0) };
        self.rasteriser.draw(&scene, scale, picture);
        scene.view
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}
