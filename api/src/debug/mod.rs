//! The debugger: stopping scripts, and looking into them. It knows no protocol; a [`Frontend`] speaks for the user.
//!
//! A stop is a call that does not return until the user goes on, so the whole game waits inside the instruction.

mod breakpoints;
mod evaluate;
mod scopes;
mod sources;
mod stack;
mod stepping;
mod values;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use tidelock_vfs::Problem;

pub use breakpoints::Breakpoint;
pub use sources::Source;
pub use stack::StackFrame;
pub use stepping::Step;
pub use values::{Rows, Shown};

use crate::realm::Realm;
use crate::vm::{Deferred, Spot, Value, Watcher};
use crate::{Output, Setup};

thread_local! {
    static CURRENT: RefCell<Weak<Debugger>> = const { RefCell::new(Weak::new()) };
}

/// Why the game has stopped.
pub enum Cause {
    /// The breakpoint with this id.
    Breakpoint(u32),
    /// A step has ended.
    Step,
    /// It was asked to.
    Pause,
    /// An error that no script catches.
    Error(String),
}

/// The user's side of a [`Debugger`].
pub trait Frontend {
    /// Does what the user has asked for, without waiting. In the middle of a script, nothing may be evaluated.
    fn poll(&self, debugger: &Debugger, is_in_script: bool);
    /// Does what the user asks for, until the game is to go on.
    fn hold(&self, debugger: &Debugger, thread: u32, cause: Cause);
    /// A file has loaded, and a breakpoint in it is now on this line.
    fn placed(&self, breakpoint: u32, line: u32);
    /// A line from a script or a log point.
    fn print(&self, line: &str);
}

/// Debugs every simulation and client that is made on its thread for as long as it lives. Jobs are left alone.
pub struct Debugger {
    frontend: Rc<dyn Frontend>,
    /// Oldest first. A reload has two of each realm for a moment.
    targets: RefCell<Vec<Weak<Target>>>,
    breakpoints: breakpoints::Breakpoints,
    sources: sources::Sources,
    handles: values::Handles,
    goal: Cell<Option<stepping::Goal>>,
    stops_on_errors: Cell<bool>,
    is_stopped: Cell<bool>,
    /// Whether the debugger is at work, so that whatever runs is an evaluation.
    is_busy: Cell<bool>,
    /// The length of the stops since the last frame.
    held: Cell<Duration>,
}

/// One realm under the debugger.
struct Target {
    debugger: Weak<Debugger>,
    realm: Weak<Realm>,
    marks: breakpoints::Marks,
}

impl Debugger {
    /// Starts debugging on this thread.
    pub fn start(frontend: Rc<dyn Frontend>) -> Rc<Self> {
        let (targets, breakpoints, sources, handles, goal, stops_on_errors, is_stopped, is_busy, held) =
            Default::default();
        let debugger = Rc::new(Self {
            frontend,
            targets,
            breakpoints,
            sources,
            handles,
            goal,
            stops_on_errors,
            is_stopped,
            is_busy,
            held,
        });
        CURRENT.set(Rc::downgrade(&debugger));
        debugger
    }

    /// The debugger of this thread.
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Weak::upgrade)
    }

    /// Has `make` make a realm, and watches it.
    pub(crate) fn watch(self: &Rc<Self>, setup: Setup, make: impl FnOnce(Setup) -> Rc<Realm>) -> Rc<Realm> {
        let output = Rc::new(Echo { output: setup.output.clone(), frontend: self.frontend.clone() });
        let realm = make(Setup { output, ..setup });
        let target =
            Rc::new(Target { debugger: Rc::downgrade(self), realm: Rc::downgrade(&realm), marks: Default::default() });
        self.targets.borrow_mut().retain(|target| target.strong_count() > 0);
        self.targets.borrow_mut().push(Rc::downgrade(&target));
        realm.vm.watch(target);
        realm.vm.set_stepping(self.goal.get().is_some());
        realm
    }

    fn realms(&self) -> Vec<(Rc<Target>, Rc<Realm>)> {
        let targets = self.targets.borrow();
        let targets = targets.iter().filter_map(Weak::upgrade);
        targets.filter_map(|target| target.realm.upgrade().map(|realm| (target, realm))).collect()
    }

    /// The newest simulation or client, if any mod has code in it.
    fn realm(&self, is_simulation: bool) -> Option<Rc<Realm>> {
        let (_, realm) = self.realms().into_iter().rfind(|(_, realm)| realm.is_simulation == is_simulation)?;
        let has_code = sources::units(&realm).any(|unit| unit.origin.owner.is_some());
        has_code.then_some(realm)
    }

    /// To be called while no script runs, once a frame. Returns how long the game has been stopped since the last call.
    pub fn between_frames(&self) -> Duration {
        self.work(|| {
            if let Some(cause) = self.review_goal() {
                self.stop(self.threads().first().map_or(stack::SIMULATION, |(id, _)| *id), cause);
            }
            self.frontend.poll(self, false);
        });
        self.held.take()
    }

    /// Says whether an error that no script catches stops the game.
    pub fn stop_on_errors(&self, is_on: bool) {
        self.stops_on_errors.set(is_on);
    }

    /// Forgets all that would stop the game.
    pub fn reset(&self) {
        self.stop_on_errors(false);
        self.aim(None);
        self.clear_breakpoints();
    }

    fn work(&self, work: impl FnOnce()) {
        if !self.is_busy.replace(true) {
            let _done = Deferred(|| self.is_busy.set(false));
            work();
        }
    }

    fn stop(&self, thread: u32, cause: Cause) {
        let began = Instant::now();
        self.aim(None);
        self.is_stopped.set(true);
        self.frontend.hold(self, thread, cause);
        self.is_stopped.set(false);
        self.handles.clear();
        self.held.update(|held| held + began.elapsed());
    }

    fn stop_in(&self, realm: &Realm, cause: Cause) {
        realm.vm.aside(|| self.stop(stack::running_thread(realm), cause));
    }
}

impl Target {
    fn work(&self, work: impl FnOnce(&Debugger, &Rc<Realm>)) {
        if let (Some(debugger), Some(realm)) = (self.debugger.upgrade(), self.realm.upgrade()) {
            debugger.work(|| work(&debugger, &realm));
        }
    }
}

impl Watcher for Target {
    fn arrive(&self, spot: Spot) {
        self.work(|debugger, realm| {
            let hit = if spot.has_breakpoint { debugger.hit(self, realm, spot) } else { None };
            if let Some(cause) = hit.or_else(|| debugger.reached(realm, spot)) {
                debugger.stop_in(realm, cause);
            }
            debugger.follow_return(realm, spot);
        });
    }

    fn fail(&self, error: &Value) {
        self.work(|debugger, realm| {
            if debugger.stops_on_errors.get() && !realm.vm.aside(|| stack::running_frames(realm).is_empty()) {
                let text = realm.vm.aside(|| values::as_text(realm, error));
                debugger.stop_in(realm, Cause::Error(text));
                // The calls that a step would go on in are about to end.
                debugger.aim(None);
            }
        });
    }

    fn beat(&self) {
        self.work(|debugger, realm| realm.vm.aside(|| debugger.frontend.poll(debugger, true)));
    }

    fn load(&self, tag: usize) {
        if let (Some(debugger), Some(realm)) = (self.debugger.upgrade(), self.realm.upgrade()) {
            debugger.mark_loaded(self, &realm, tag);
        }
    }
}

/// Shows the user what scripts say at once, where the host would keep it back until loading is over.
struct Echo {
    output: Rc<dyn Output>,
    frontend: Rc<dyn Frontend>,
}

impl Output for Echo {
    fn print(&self, line: &[u8]) {
        self.frontend.print(&String::from_utf8_lossy(line));
        self.output.print(line);
    }

    fn log(&self, level: tracing::Level, mod_id: &str, text: &str) {
        let level_word = match level {
            tracing::Level::ERROR => "error: ",
            tracing::Level::WARN => "warning: ",
            _ => "",
        };
        self.frontend.print(&format!("[{mod_id}] {level_word}{text}"));
        self.output.log(level, mod_id, text);
    }

    fn problem(&self, problem: Problem) {
        self.output.problem(problem);
    }

    fn loading(&self, place: usize) {
        self.output.loading(place);
    }
}
