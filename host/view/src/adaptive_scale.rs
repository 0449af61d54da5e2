//! Trading the picture's detail for its speed.

use std::time::Duration;

/// Chooses a [`Renderer::render_scale`](crate::Renderer::render_scale) that keeps frames within a budget.
///
/// In a crowded scene the faces and shadows cost more than the pixels. So before it goes below three quarters, it asks
/// for [`Renderer::is_eased`](crate::Renderer::is_eased).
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

    /// Starts at full resolution.
    pub fn new(budget: Duration) -> Self {
        Self { budget, sixteenths: 16, is_eased: false, samples: Vec::new() }
    }

    /// Whether the quality should be lowered too.
    pub fn is_eased(&self) -> bool {
        self.is_eased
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
