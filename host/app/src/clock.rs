//! Fixed ticks under a free frame rate.

use std::time::Duration;

use tidelock_sim::TICK_RATE;

/// The most real seconds that one frame makes up for. After a longer stall the game goes on from where it was.
const MOST_CATCH_UP: f64 = 0.25;
/// About how many seconds the frame rate is averaged over.
const SMOOTHING: f64 = 0.5;

/// How long a frame must take under two limits on the frame rate, where 0 is no limit.
pub(crate) fn least_frame_time(fps_max: f64, fps_unfocused: f64, is_focused: bool) -> Duration {
    // Slower than a frame a second, the window would seem dead.
    let time = |fps: f64| if fps > 0.0 { Duration::from_secs(1).div_f64(fps.max(1.0)) } else { Duration::ZERO };
    time(fps_max).max(time(if is_focused { 0.0 } else { fps_unfocused }))
}

/// Turns the lengths of frames into ticks that are due.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    /// Frames begun.
    pub frames: u64,
    /// Real seconds that the last frame took.
    pub real_dt: f64,
    /// Game seconds that it stood for.
    pub game_dt: f64,
    /// The running mean of `real_dt`.
    mean_dt: f64,
    /// Game time not played yet, in ticks.
    owed: f64,
    /// The real seconds since this frame began that are already in `owed`.
    credited: f64,
    /// Ticks to play whatever the time.
    steps: u64,
    is_paused: bool,
}

impl Clock {
    /// Takes in the time since the last frame began. `speed` is game seconds to a real one, and 0 when paused.
    pub fn begin_frame(&mut self, elapsed: Duration, speed: f64) {
        self.frames += 1;
        self.is_paused = speed == 0.0;
        self.real_dt = elapsed.as_secs_f64();
        self.game_dt = self.real_dt.min(MOST_CATCH_UP) * speed;
        let weight = (self.real_dt / SMOOTHING).clamp(1.0 / self.frames as f64, 1.0);
        self.mean_dt += (self.real_dt - self.mean_dt) * weight;
        self.run_on(elapsed, speed);
        self.credited = 0.0;
    }

    /// Takes in the time since this frame began, for ticks that cannot wait for the next.
    pub fn run_on(&mut self, elapsed: Duration, speed: f64) {
        let (seconds, rate) = (elapsed.as_secs_f64().max(self.credited), f64::from(TICK_RATE));
        let fresh = (seconds - std::mem::replace(&mut self.credited, seconds)).min(MOST_CATCH_UP);
        self.owed = (self.owed + fresh * speed * rate).min(MOST_CATCH_UP * speed * rate + self.owed.fract());
    }

    /// Asks for ticks beyond what time brings.
    pub fn step(&mut self, ticks: u64) {
        self.steps = self.steps.saturating_add(ticks);
    }

    /// Whether a tick is due; if so, it counts as played.
    pub fn take_tick(&mut self) -> bool {
        if self.steps > 0 {
            self.steps -= 1;
        } else if self.owed >= 1.0 {
            self.owed -= 1.0;
        } else {
            return false;
        }
        true
    }

    /// Gives up the ticks that are overdue, so that a game too slow for its machine slows down.
    pub fn forgive(&mut self) {
        self.owed = self.owed.fract();
    }

    /// Whether no tick will come until the player asks for one.
    pub fn is_stalled(&self) -> bool {
        self.is_paused && self.steps == 0
    }

    /// The real time from the start of this frame to the next tick, if that is less than a tick's length.
    pub fn until_tick(&self, speed: f64) -> Duration {
        let ticks = if speed > 0.0 { ((1.0 - self.owed) / speed).clamp(0.05, 1.0) } else { 1.0 };
        Duration::from_secs_f64(ticks / f64::from(TICK_RATE))
    }

    /// The moment to draw, between the last two ticks: 0 is the earlier, 1 the later.
    pub fn blend(&self) -> f32 {
        if self.is_paused { 1.0 } else { self.owed.min(1.0) as f32 }
    }

    /// Frames a second, smoothed.
    pub fn fps(&self) -> f64 {
        if self.mean_dt > 0.0 { 1.0 / self.mean_dt } else { 0.0 }
    }
}
