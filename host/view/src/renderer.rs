//! From a replica to a picture.

use std::time::Duration;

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

/// Chooses a [`Renderer::render_scale`] that keeps frames within a budget.
///
/// In a crowded scene the faces and shadows cost more than the pixels. So before it goes below three quarters, it asks
/// for [`Renderer::is_eased`].
#[derive(Clone, Debug)]
pub struct AdaptiveScale {
    budget: Duration,
    sixteenths: u8,
    is_eased: bool,
    samples: Vec<Duration>,
}

impl AdaptiveScale {
    /// Frames between decisions, which go by the median so that one hitch changes nothing.
    const WINDOW: usize = 15;

    /// The sixteenths at which the quality changes.
    const TURN: u8 = 12;

    /// Whether the quality should be lowered too.
    pub fn is_eased(&self) -> bool {
        self.is_eased
    }

    /// Starts at full resolution.
    pub fn new(budget: Duration) -> Self {
        Self { budget, sixteenths: 16, is_eased: false, samples: Vec::new() }
    }

    /// Takes the time that the last frame worked, not counting sleep, and returns the next scale, from 0.5 to 1.
    pub fn update(&mut self, frame_time: Duration) -> f32 {
        self.samples.push(frame_time);
        if self.samples.len() == Self::WINDOW {
            self.samples.sort_unstable();
            let load = self.samples[Self::WINDOW / 2].as_secs_f32() / self.budget.as_secs_f32();
            // One step costs at most 27% more, so a step up never calls for a step down.
            let step = match load {
                1.4.. => -2,
                1.0.. => -1,
                ..0.78 => 1,
                _ => 0,
            };
            let at_turn = self.sixteenths == Self::TURN;
            if at_turn && !self.is_eased && step < 0 {
                self.is_eased = true;
            } else if at_turn && self.is_eased && step > 0 {
                // The better quality costs up to half as much again.
                self.is_eased = load > 0.64;
            } else {
                let (least, most) = if self.is_eased { (8, Self::TURN) } else { (Self::TURN, 16) };
                self.sixteenths = self.sixteenths.saturating_add_signed(step).clamp(least, most);
            }
            self.samples.clear();
        }
        f32::from(self.sixteenths) / 16.0
    }
}
