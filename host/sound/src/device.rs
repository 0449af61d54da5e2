//! The thread that feeds the sound device. The frame never waits for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::SAMPLE_RATE;
use crate::alsa::{Alsa, Pcm};
use crate::backend::{Mix, connect};
use crate::mixer::Mixer;

/// Frames in one write.
const BLOCK: usize = 480;
/// The wait before a device is tried again. It doubles while there is none, up to the second of these.
const RETRY: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(8));
/// How far writing may run ahead of the clock.
const MOST_AHEAD: Duration = Duration::from_millis(200);
/// How long the end of the game waits for a device to close.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Shared {
    is_missing: AtomicBool,
    is_over: AtomicBool,
    first_trouble: OnceLock<String>,
}

/// The system's default sound device, whenever there is one.
pub struct Device {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    has_told: bool,
}

impl Device {
    /// Starts to look for the device, and returns at once with the mixer that plays on it.
    pub fn open() -> (Self, Mixer) {
        let ((manager, mix), shared) = (connect(), Arc::<Shared>::default());
        let theirs = shared.clone();
        let thread = thread::Builder::new().name("sound".into()).spawn(move || theirs.serve(mix));
        let thread = thread.map_err(|error| shared.miss(format!("its thread cannot start ({error})"))).ok();
        (Self { shared, thread, has_told: false }, Mixer::new(manager))
    }

    /// Whether nothing can be heard just now.
    pub fn is_missing(&self) -> bool {
        self.shared.is_missing.load(Ordering::Relaxed)
    }

    /// Why the game is silent. Only the first cause is given, once.
    pub fn take_trouble(&mut self) -> Option<&str> {
        let trouble = self.shared.first_trouble.get()?;
        (!std::mem::replace(&mut self.has_told, true)).then_some(trouble)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.shared.is_over.store(true, Ordering::Relaxed);
        let (Some(thread), began) = (&self.thread, Instant::now()) else { return };
        thread.thread().unpark();
        while !thread.is_finished() && began.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Shared {
    fn miss(&self, why: String) {
        self.is_missing.store(true, Ordering::Relaxed);
        self.first_trouble.get_or_init(|| why);
    }

    fn serve(&self, mut mix: Mix) {
        let Ok(alsa) = Alsa::load() else { return self.miss("libasound.so.2 is not installed".into()) };
        let mut wait = RETRY.0;
        while !self.is_over.load(Ordering::Relaxed) {
            match alsa.open().map(|pcm| self.play(pcm, &mut mix)) {
                Ok(Ok(())) => return,
                Ok(Err(why)) => {
                    self.miss(format!("the sound device was lost ({why})"));
                    wait = RETRY.0;
                }
                Err(why) => self.miss(format!("there is no sound device ({why})")),
            }
            thread::park_timeout(wait);
            wait = (wait * 2).min(RETRY.1);
            // The voices that were let go meanwhile end unheard.
            mix.render(BLOCK * 10);
        }
    }

    fn play(&self, mut pcm: Pcm, mix: &mut Mix) -> Result<(), String> {
        self.is_missing.store(false, Ordering::Relaxed);
        // A real device sets the pace by making writes wait. This, a little faster, holds back one that does not.
        let pace = Duration::from_secs_f64(0.98 * BLOCK as f64 / f64::from(SAMPLE_RATE));
        let mut written_to = Instant::now();
        while !self.is_over.load(Ordering::Relaxed) {
            pcm.write(mix.render(BLOCK))?;
            let now = Instant::now();
            written_to = written_to.max(now) + pace;
            thread::sleep(written_to.saturating_duration_since(now + MOST_AHEAD));
        }
        Ok(())
    }
}
