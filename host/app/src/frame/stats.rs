//! How the window's frames went, for the report.

use std::time::{Duration, Instant};

use crate::profile::Histogram;
use crate::report::{ScaleReport, WindowReport, milliseconds};

/// Caches fill and the render scale settles in this time, after each start, load and reload.
const WARM_UP: Duration = Duration::from_secs(2);

/// One frame.
pub(super) struct Sample {
    pub began: Instant,
    /// The [`Host::generation`](crate::Host) that it showed.
    pub generation: u64,
    pub work: Duration,
    pub draw: Duration,
    pub draw_cpu: Option<Duration>,
    pub scale: f32,
    pub is_eased: bool,
}

#[derive(Default)]
pub(crate) struct FrameStats {
    /// The generation of the last frame, when its first frame began, and when the last did.
    last: Option<(u64, Instant, Instant)>,
    frames: u64,
    lengths: Histogram,
    work: Histogram,
    draw: Duration,
    draw_cpu: Option<Duration>,
    scale_sum: f64,
    eased_frames: u64,
    least_scale: Option<f32>,
}

impl FrameStats {
    pub(super) fn add(&mut self, frame: &Sample) {
        let same_game = self.last.filter(|(generation, ..)| *generation == frame.generation);
        let (_, first, before) = same_game.unwrap_or((0, frame.began, frame.began));
        self.last = Some((frame.generation, first, frame.began));
        if before - first < WARM_UP {
            return;
        }
        self.frames += 1;
        self.lengths.add(frame.began - before);
        self.work.add(frame.work);
        self.draw += frame.draw;
        self.draw_cpu = frame.draw_cpu.map(|time| time + self.draw_cpu.unwrap_or_default());
        self.scale_sum += f64::from(frame.scale);
        self.eased_frames += u64::from(frame.is_eased);
        self.least_scale = Some(self.least_scale.map_or(frame.scale, |least| least.min(frame.scale)));
    }

    /// `None` until a frame has counted.
    pub fn report(&self) -> Option<WindowReport> {
        let (min, count, frame_ms) = (f64::from(self.least_scale?), self.frames as f64, self.lengths.times());
        Some(WindowReport {
            frames: self.frames,
            fps: 1000.0 / frame_ms.mean,
            frame_ms,
            work_ms: self.work.times(),
            draw_ms: milliseconds(self.draw) / count,
            draw_cpu_ms: self.draw_cpu.map(|time| milliseconds(time) / count),
            render_scale: ScaleReport { mean: self.scale_sum / count, min, eased: self.eased_frames as f64 / count },
        })
    }
}

/// The processor time that all threads of this process have used, where the system tells it.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[allow(unsafe_code)]
pub(super) fn processor_time() -> Option<Duration> {
    const CLOCK_PROCESS_CPUTIME_ID: i32 = 2;
    unsafe extern "C" {
        fn clock_gettime(clock: i32, time: *mut [i64; 2]) -> i32;
    }
    let mut time = [0; 2];
    // SAFETY: on 64-bit Linux a `timespec` is two 64-bit integers, and the call writes nothing else.
    let status = unsafe { clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &raw mut time) };
    (status == 0).then(|| Duration::new(time[0] as u64, time[1] as u32))
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub(super) fn processor_time() -> Option<Duration> {
    None
}
