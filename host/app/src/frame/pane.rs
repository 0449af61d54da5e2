//! The window, on a thread apart from the game's.
//!
//! Some systems allow windows only on the main thread, so it is the game that gets a new one. The window's thread
//! presents the game's pictures, gathers what the devices do, and draws the loading screen while the game is busy.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use tidelock_vfs::Problem;
use tidelock_view::{DeviceFrame, Picture, Window, WindowError};

use super::loading::LoadingScreen;
use crate::Error;
use crate::interface::Words;
use crate::launch::{Progress, Stage};

/// No less than the main thread has, since scripts may recurse deeply.
const STACK_BYTES: usize = 16 << 20;
/// The time between looks at the window while no frames come.
const IDLE: Duration = Duration::from_millis(33);
/// A load that ends sooner shows no loading screen.
const SHORT_LOAD: Duration = Duration::from_millis(250);
/// How long a frame waits for the devices to be read afresh.
const POLL_PATIENCE: Duration = Duration::from_millis(2);

type Size = (usize, usize);

struct Request {
    size: Size,
    is_borderless: bool,
    interrupted: Arc<AtomicBool>,
    answer: mpsc::Sender<Result<(), WindowError>>,
}

/// How the game wants the window.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub is_captured: bool,
    pub is_borderless: bool,
}

/// How the window was when it was last looked at.
#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    pub size: Size,
    pub is_focused: bool,
    pub is_closed: bool,
}

#[derive(Default)]
struct State {
    request: Option<Request>,
    manner: Manner,
    new_size: Option<Size>,
    words: Words,
    /// The picture to present next, and those that are free to draw in.
    ready: Option<Picture>,
    spares: Vec<Picture>,
    devices: DeviceFrame,
    status: Status,
    wants_poll: bool,
    is_presenting: bool,
    /// Whether there is a game, and so something that ending at once could lose.
    has_started: bool,
    has_ended: bool,
    /// Whether a debugger holds the game, so that the pointer is needed elsewhere.
    is_frozen: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    progress: Progress,
}

/// The game's end of the window. Dropping it closes the window.
pub(crate) struct Pane(Arc<Shared>);

/// What a debugger needs of the window while it holds the game.
pub(crate) struct Freezer(Arc<Shared>);

impl Freezer {
    pub fn set(&self, is_frozen: bool) {
        self.0.lock().is_frozen = is_frozen;
    }

    pub fn is_closed(&self) -> bool {
        self.0.lock().status.is_closed
    }
}

impl Pane {
    /// Runs `game` on a new thread, and its window on this one. If the player gives up before the game has started,
    /// that thread is left to end with the process.
    pub fn serve(game: impl FnOnce(Self) -> Result<(), Error> + Send + 'static) -> Result<Result<(), Error>, Problem> {
        let shared = Arc::<Shared>::default();
        let pane = Self(shared.clone());
        let builder = std::thread::Builder::new().name("game".to_owned()).stack_size(STACK_BYTES);
        let thread = builder
            .spawn(move || game(pane))
            .map_err(|error| Problem::error(format!("cannot start threads: {error}")))?;
        let request = shared.wait(Duration::MAX, |state| state.request.is_some() || state.has_ended).request.take();
        if let Some(request) = request {
            shared.run_window(&request);
            let mut state = shared.lock();
            if state.status.is_closed && !state.has_started && !state.has_ended {
                // With the lock kept, the game cannot start after all.
                state.has_ended = true;
                std::mem::forget(state);
                return Ok(Ok(()));
            }
        }
        thread.join().map_err(|payload| crate::host::problem_of_panic(&*payload))
    }

    /// Opens the window, which shows the loading screen until the first picture.
    pub fn open(&self, size: Size, is_borderless: bool, interrupted: Arc<AtomicBool>) -> Result<(), WindowError> {
        let (answer, outcome) = mpsc::channel();
        self.0.change(|state| state.request = Some(Request { size, is_borderless, interrupted, answer }));
        outcome.recv().unwrap_or_else(|_| Err(WindowError::Refused("its thread has ended".to_owned())))
    }

    pub fn freezer(&self) -> Freezer {
        Freezer(self.0.clone())
    }

    pub fn progress(&self) -> Progress {
        self.0.progress.clone()
    }

    /// Takes note that there is a game.
    pub(super) fn start(&self) -> Status {
        let mut state = self.0.lock();
        state.has_started = true;
        state.status
    }

    pub(super) fn status(&self) -> Status {
        self.0.lock().status
    }

    /// What the devices did since the last poll.
    pub(super) fn poll(&self) -> DeviceFrame {
        // They are read just before presenting, which is recent enough.
        self.0.change(|state| state.wants_poll = !state.is_presenting);
        let mut state = self.0.wait(POLL_PATIENCE, |state| !state.wants_poll);
        let last = &state.devices;
        let still = DeviceFrame {
            held: last.held.clone(),
            pointer: last.pointer,
            size: last.size,
            analog: last.analog.clone(),
            ..DeviceFrame::default()
        };
        std::mem::replace(&mut state.devices, still)
    }

    pub(super) fn set(&self, manner: Manner, words: Words) {
        let mut state = self.0.lock();
        (state.manner, state.words) = (manner, words);
    }

    pub(super) fn resize(&self, size: Size) {
        self.0.lock().new_size = Some(size);
    }

    /// A picture that fills the window, with anything in it.
    pub(super) fn blank(&self) -> Picture {
        let mut state = self.0.lock();
        let size = state.status.size;
        state.spares.pop().filter(|spare| spare.size() == size).unwrap_or_else(|| Picture::new(size.0, size.1))
    }

    /// Hands a picture over, in place of one that has not been shown yet.
    pub(super) fn present(&self, picture: Picture) {
        self.0.change(|state| {
            let unseen = state.ready.replace(picture);
            state.spares.extend(unseen);
        });
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        self.0.change(|state| state.has_ended = true);
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn wait(&self, patience: Duration, is_met: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        self.changed
            .wait_timeout_while(self.lock(), patience, |state| !is_met(state))
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }

    /// Returns when the window is to close, or could not open.
    fn run_window(&self, request: &Request) {
        let mut window = match Window::open("Tidelock", request.size.0, request.size.1) {
            Ok(window) => window,
            Err(error) => return drop(request.answer.send(Err(error))),
        };
        self.change(|state| {
            state.manner.is_borderless = request.is_borderless;
            state.status = Status { size: window.size(), is_focused: true, is_closed: false };
        });
        let _ = request.answer.send(Ok(()));
        // Until the first picture there is nothing else to show.
        let (mut screen, mut opening) = (None::<LoadingScreen>, Some(Stage::first()));
        loop {
            let mut state = self.wait(IDLE, |state| state.ready.is_some() || state.wants_poll || state.has_ended);
            let (picture, manner, new_size) = (state.ready.take(), state.manner, state.new_size.take());
            let is_over = state.has_ended || !state.has_started && request.interrupted.load(Ordering::Relaxed);
            let is_frozen = state.is_frozen;
            drop(state);
            let stage = match (self.progress.stage(), &mut opening) {
                (Some(stage), Some(opening)) => Some(std::mem::replace(opening, stage)),
                (None, Some(opening)) => Some(opening.clone()),
                (stage, None) => stage.filter(|stage| stage.since.elapsed() > SHORT_LOAD),
            };
            window.set_borderless(manner.is_borderless);
            new_size.into_iter().for_each(|(width, height)| window.resize(width, height));
            window.set_captured(manner.is_captured && stage.is_none() && !is_frozen);
            let mut devices = window.poll();
            if stage.is_some() || is_frozen {
                // The view must not jump when the game shows. Keys and their text wait their turn.
                devices.mouse_delta = glam::Vec2::ZERO;
            }
            let status = Status {
                size: window.size(),
                is_focused: window.is_focused(),
                is_closed: is_over || !window.is_open(),
            };
            self.change(|state| {
                state.devices.merge(devices);
                (state.status, state.wants_poll, state.is_presenting) = (status, false, picture.is_some());
            });
            if status.is_closed {
                return;
            }
            if let Some(picture) = picture {
                window.present(&picture);
                (screen, opening) = (None, None);
                let mut state = self.lock();
                state.spares.push(picture);
                state.is_presenting = false;
            } else if let Some(stage) = stage {
                let words = self.lock().words.clone();
                window.present(screen.get_or_insert_default().draw(&stage, &words, status.size));
            }
        }
    }
}
