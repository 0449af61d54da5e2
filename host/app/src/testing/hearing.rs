//! Sorting what a test's game says: errors fail the test, and the rest is passed on.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use tidelock_vfs::{Problem, Severity};
use tracing::Level;

use super::Fault;
use crate::Listener;
use crate::voice::{HOST, Terminal};

const MOST_FAULTS: usize = 20;
const MOST_PRINTED: usize = 8 << 10;

/// What a game has said.
#[derive(Default)]
pub(super) struct Heard {
    pub faults: Vec<Fault>,
    /// The first different lines of `log.error`, each with its mod.
    pub logged_errors: Vec<String>,
    /// The start of what it printed.
    pub printed: String,
    /// Of all that it printed, other than while it was saved and loaded.
    pub digest: blake3::Hasher,
}

/// Listens to one game after another.
#[derive(Default)]
pub(super) struct Hearing {
    /// Whether the host's warnings are faults too.
    is_strict: bool,
    /// What is amiss in the mods folders, which is no test's doing and has been said.
    ignored: Vec<Problem>,
    /// Whether the game repeats one that has been heard, or is not played at all.
    pub is_muted: Cell<bool>,
    /// Whether the game is being saved, loaded or reloaded.
    pub is_interrupted: Cell<bool>,
    heard: RefCell<Heard>,
    /// Each test loads the same mods, and would repeat their warnings.
    told: RefCell<HashSet<String>>,
}

impl Hearing {
    pub fn new(is_strict: bool, ignored: &[Problem]) -> Self {
        Self { is_strict, ignored: ignored.to_vec(), ..Self::default() }
    }

    pub fn has_faults(&self) -> bool {
        !self.heard.borrow().faults.is_empty()
    }

    pub fn take(&self) -> Heard {
        self.heard.take()
    }

    fn add_fault(&self, message: &str, rendered: &str) {
        let faults = &mut self.heard.borrow_mut().faults;
        if faults.len() < MOST_FAULTS && faults.iter().all(|known| known.rendered != rendered) {
            faults.push(Fault { message: message.to_owned(), rendered: rendered.to_owned() });
        }
    }
}

impl Listener for Hearing {
    fn print(&self, line: &[u8]) {
        let mut heard = self.heard.borrow_mut();
        if !self.is_interrupted.get() {
            heard.digest.update(line).update(b"\n");
        }
        if heard.printed.len() < MOST_PRINTED {
            heard.printed.extend([&*String::from_utf8_lossy(&line[..line.len().min(MOST_PRINTED)]), "\n"]);
        }
        if !self.is_muted.get() {
            Terminal.print(line);
        }
    }

    fn log(&self, level: Level, source: &str, text: &str) {
        if level == Level::ERROR {
            let (logged, line) = (&mut self.heard.borrow_mut().logged_errors, format!("[{source}] error: {text}"));
            if logged.len() < MOST_FAULTS && !logged.contains(&line) {
                logged.push(line);
            }
        }
        let is_new_warning = level <= Level::WARN && self.told.borrow_mut().insert(text.to_owned());
        if source != HOST && (is_new_warning || !self.is_muted.get()) {
            Terminal.log(level, source, text);
        }
    }

    fn problem(&self, problem: &Problem, rendered: &str) {
        if self.ignored.contains(problem) {
            return;
        }
        if problem.severity == Severity::Error || self.is_strict && problem.severity == Severity::Warning {
            self.add_fault(&problem.message, rendered);
        } else if self.told.borrow_mut().insert(rendered.to_owned()) {
            Terminal.problem(problem, rendered);
        }
    }
}
