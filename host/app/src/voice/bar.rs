//! The progress bar of long work.
//!
//! A thread of its own draws it on standard error, if that is a terminal. Whatever else is written first wipes it, by
//! [`make_room`], and it comes back only after a lull, by when a reader of standard output has had its say too.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::render::escape;

/// Work that ends sooner has no bar.
const DELAY: Duration = Duration::from_millis(700);
const LULL: Duration = Duration::from_millis(200);
const FRAME: Duration = Duration::from_millis(100);

const COUNT: &str = "{prefix} [{bar:24}] {human_pos}/{human_len} {elapsed} {wide_msg}";
const BYTES: &str = "{prefix} [{bar:24}] {bytes}/{total_bytes} {elapsed} {wide_msg}";

static IS_ALLOWED: AtomicBool = AtomicBool::new(false);
static LINE: Mutex<Line> = Mutex::new(Line { work: None, drawn: None, writers: 0, last_written: None });

/// The terminal's last line.
struct Line {
    work: Option<Arc<Work>>,
    drawn: Option<ProgressBar>,
    writers: usize,
    last_written: Option<Instant>,
}

struct Work {
    label: &'static str,
    template: &'static str,
    began: Instant,
    done: AtomicU64,
    total: AtomicU64,
    detail: Mutex<String>,
}

/// Shows how far some work has come, until it is dropped. One that is made while another lasts shows nothing.
pub(crate) struct Bar(Option<Arc<Work>>);

/// Keeps the bar off the terminal until it is dropped.
pub(crate) struct Room(bool);

/// Lets bars be shown. A program that embeds the host has a terminal of its own to look after.
pub(crate) fn allow_bars() {
    IS_ALLOWED.store(io::stderr().is_terminal() && !ProgressDrawTarget::stderr().is_hidden(), Ordering::Relaxed);
}

/// Call it before writing to standard output or standard error.
pub(crate) fn make_room() -> Room {
    let is_needed = IS_ALLOWED.load(Ordering::Relaxed);
    if is_needed {
        let mut line = lock(&LINE);
        line.writers += 1;
        line.wipe();
    }
    Room(is_needed)
}

impl Bar {
    /// For `total` steps, such as ticks.
    pub fn new(label: &'static str, total: u64) -> Self {
        Self::begin(label, COUNT, total)
    }

    /// For `total` bytes.
    pub fn of_bytes(label: &'static str, total: u64) -> Self {
        Self::begin(label, BYTES, total)
    }

    fn begin(label: &'static str, template: &'static str, total: u64) -> Self {
        let mut line = lock(&LINE);
        if !IS_ALLOWED.load(Ordering::Relaxed) || line.work.is_some() {
            return Self(None);
        }
        let (began, done, detail) = (Instant::now(), AtomicU64::new(0), Mutex::default());
        let work = Arc::new(Work { label, template, began, done, total: total.into(), detail });
        let shared = work.clone();
        let painter = std::thread::Builder::new().name("progress".to_owned()).spawn(move || paint(&shared));
        line.work = painter.is_ok().then_some(work);
        Self(line.work.clone())
    }

    /// Whether it will be drawn, if the work lasts.
    pub fn is_visible(&self) -> bool {
        self.0.is_some()
    }

    /// Says how much is done. It is cheap enough for every tick.
    pub fn set(&self, done: u64) {
        self.0.iter().for_each(|work| work.done.store(done, Ordering::Relaxed));
    }

    /// Says how much there is to do in all, as far as is now known.
    pub fn set_total(&self, total: u64) {
        self.0.iter().for_each(|work| work.total.store(total, Ordering::Relaxed));
    }

    /// Says what is being worked on. Any text is safe.
    pub fn describe(&self, detail: &str) {
        self.0.iter().for_each(|work| *lock(&work.detail) = escape(detail).replace(['\n', '\t'], " "));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if self.0.is_some() {
            let mut line = lock(&LINE);
            line.wipe();
            line.work = None;
        }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        if self.0 {
            let mut line = lock(&LINE);
            line.writers -= 1;
            line.last_written = Some(Instant::now());
        }
    }
}

impl Line {
    fn wipe(&mut self) {
        if let Some(drawn) = self.drawn.take() {
            drawn.finish_and_clear();
        }
    }

    fn draw(&mut self, work: &Work) {
        let (done, total) = (work.done.load(Ordering::Relaxed), work.total.load(Ordering::Relaxed));
        let detail = lock(&work.detail).clone();
        let bar = self.drawn.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(work.template).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(total).with_style(style.progress_chars("=> ")).with_prefix(work.label);
            bar.with_position(done).with_elapsed(work.began.elapsed())
        });
        bar.update(|state| {
            state.set_len(total.max(done));
            state.set_pos(done);
        });
        bar.set_message(detail);
    }
}

fn paint(work: &Arc<Work>) {
    std::thread::sleep(DELAY);
    loop {
        let mut line = lock(&LINE);
        if !line.work.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, work)) {
            return;
        }
        if line.writers == 0 && line.last_written.is_none_or(|when| when.elapsed() >= LULL) {
            line.draw(work);
        }
        drop(line);
        std::thread::sleep(FRAME);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
