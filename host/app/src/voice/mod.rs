//! The one way out for all that scripts and the host say.

mod bar;
mod board;
mod faults;
mod flood;
mod render;
mod terminal;

use std::cell::{RefCell, RefMut};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_api::Output;
use tidelock_vfs::{Problem, Severity, Vfs};
use tracing::Level;

pub(crate) use self::bar::{Bar, allow_bars, make_room};
use self::board::Board;
pub(crate) use self::board::{Notice, Tone};
use self::faults::Faults;
use self::flood::Flood;
pub(crate) use self::render::{counted, harmless};
pub use self::terminal::Listener;
pub(crate) use self::terminal::{Deaf, Terminal, log_to_stderr};
use crate::{Error, ErrorReport};

/// The source of the host's own log lines.
pub(crate) const HOST: &str = "tidelock";
/// Beyond this, what is held back is let out, at the risk of its being said twice.
const MOST_HELD_BYTES: usize = 16 << 20;
const MOST_OVERHEARD_BYTES: usize = 64 << 10;

enum Said {
    Print(Vec<u8>),
    Log(Level, String, String),
    Problem(Problem),
}

/// Folds repeats, bounds floods and renders problems, for a [`Listener`] and for the window.
pub(crate) struct Voice {
    listener: Rc<dyn Listener>,
    /// What waits on the outcome of an attempt to load, and roughly its size.
    held: RefCell<Option<(Vec<Said>, usize)>>,
    /// Where the source lines of problems come from.
    files: RefCell<Option<Arc<Vfs>>>,
    faults: RefCell<Faults>,
    flood: RefCell<Flood>,
    board: RefCell<Board>,
    /// A copy of what is said, while someone overhears it.
    overheard: RefCell<Option<String>>,
}

impl Voice {
    pub fn new(listener: Rc<dyn Listener>) -> Rc<Self> {
        let (held, files, faults, flood, board, overheard) = Default::default();
        Rc::new(Self { listener, held, files, faults, flood, board, overheard })
    }

    /// What the window shows.
    pub fn board(&self) -> RefMut<'_, Board> {
        self.board.borrow_mut()
    }

    /// Sets the files that problems are quoted from, and returns the last.
    pub fn quote_from(&self, files: Option<Arc<Vfs>>) -> Option<Arc<Vfs>> {
        self.files.replace(files)
    }

    /// An answer to a console command, or a line for the log alone.
    pub fn reply(&self, text: &str) {
        self.write_log(Level::INFO, HOST, text);
    }

    /// News that the window shows too.
    pub fn announce(&self, text: &str) {
        self.reply(text);
        self.board().announce(text);
    }

    /// News of a save. The window shows only its name, since it would cut that end off a long path.
    pub fn announce_save(&self, verb: &str, path: &Path) {
        self.reply(&format!("{verb} {}", path.display()));
        self.board().announce(&format!("{verb} {}", path.file_stem().unwrap_or_default().display()));
    }

    pub fn problems(&self, problems: &[Problem]) {
        problems.iter().cloned().for_each(|problem| self.problem(problem));
    }

    /// Reports a problem, and returns it as the cause of a failure.
    pub fn fail(&self, problem: Problem) -> Error {
        self.fail_with(vec![problem])
    }

    /// The same as [`Self::fail`], for several.
    pub fn fail_with(&self, problems: Vec<Problem>) -> Error {
        self.problems(&problems);
        Error::new(problems)
    }

    /// Keeps back what is said, until [`Self::release`] or [`Self::discard`].
    pub fn hold(&self) {
        self.held.replace(Some(Default::default()));
    }

    pub fn release(&self) {
        self.held.take().into_iter().flat_map(|(said, _)| said).for_each(|said| self.deliver(said));
    }

    pub fn discard(&self) {
        self.held.take();
    }

    /// Lets every problem be shown once more, as when the code has changed.
    pub fn forget(&self) {
        self.faults.borrow_mut().forget();
    }

    /// Runs something that the player asked for, whose problems are shown even if they were before.
    pub fn afresh<T>(&self, action: impl FnOnce() -> T) -> T {
        let outer = self.faults.borrow_mut().begin_request();
        let result = action();
        self.faults.borrow_mut().end_request(outer);
        result
    }

    /// Returns what is said and printed while `action` runs, or the start of it.
    pub fn overhear(&self, action: impl FnOnce()) -> String {
        self.overheard.replace(Some(String::new()));
        action();
        let text = self.overheard.take().unwrap_or_default();
        let start = render::clip(&text, MOST_OVERHEARD_BYTES);
        if start.len() < text.len() { format!("{start}\n(the rest is in the server's output)\n") } else { text }
    }

    /// Adds a line to the window's console, and to what is overheard.
    fn show(&self, text: &str, tone: Tone) {
        self.board().append(text, tone);
        if let Some(copy) = self.overheard.borrow_mut().as_mut().filter(|copy| copy.len() <= MOST_OVERHEARD_BYTES) {
            copy.extend([&*render::escape(render::clip(text, MOST_OVERHEARD_BYTES + 4)), "\n"]);
        }
    }

    /// Lets each mod log a little more. Call it once a tick.
    pub fn breathe(&self) {
        self.flood.borrow_mut().advance();
    }

    /// The errors so far, each with its count.
    pub fn errors(&self) -> Vec<ErrorReport> {
        self.faults.borrow().errors().to_vec()
    }

    /// How many times there has been an error.
    pub fn error_count(&self) -> u64 {
        self.faults.borrow().errors().iter().map(|error| error.count).sum()
    }

    /// Says how much was left unsaid.
    pub fn sum_up(&self) {
        let folded = self.faults.borrow().folded();
        for error in folded {
            let place = match (&error.file, error.line) {
                (Some(file), Some(line)) => format!("at {file}:{line}"),
                _ => format!("\"{}\"", error.message),
            };
            let source = error.mod_id.as_deref().unwrap_or(HOST);
            self.write_log(Level::WARN, source, &format!("the error {place} happened {} times", error.count));
        }
        let dropped = self.flood.borrow().dropped();
        for (source, lines) in dropped {
            self.write_log(Level::WARN, &source, &format!("{lines} log lines were left out"));
        }
    }

    fn say(&self, said: Said, bytes: usize) {
        let mut held = self.held.borrow_mut();
        let Some((waiting, size)) = held.as_mut() else {
            drop(held);
            return self.deliver(said);
        };
        waiting.push(said);
        *size += bytes + size_of::<Said>();
        if *size > MOST_HELD_BYTES {
            drop(held);
            self.release();
        }
    }

    fn deliver(&self, said: Said) {
        match said {
            Said::Print(line) => {
                self.listener.print(&line);
                self.show(&String::from_utf8_lossy(&line), Tone::Plain);
            }
            Said::Log(level, source, text) => {
                if self.admits(&source) {
                    self.write_log(level, &source, &text);
                }
            }
            Said::Problem(problem) => {
                let (is_news, fault) = self.faults.borrow_mut().take_in(&problem);
                let is_error = problem.severity == Severity::Error;
                if is_news && (is_error || problem.mod_id.as_deref().is_none_or(|id| self.admits(id))) {
                    let rendered = render::problem(&problem, self.files.borrow().as_deref());
                    self.listener.problem(&problem, &rendered);
                    self.show(&rendered, problem.severity.into());
                    self.board().notify(&problem, fault);
                } else if let Some(fault) = fault {
                    self.board().recount(fault);
                }
            }
        }
    }

    fn admits(&self, source: &str) -> bool {
        let dropped = self.flood.borrow_mut().admit(source);
        if dropped == Some(1) {
            self.write_log(Level::WARN, source, "this mod logs too much, so some of its lines are left out");
        }
        dropped.is_none()
    }

    fn write_log(&self, level: Level, source: &str, text: &str) {
        let (source, text) = (harmless(source), if source == HOST { render::escape(text) } else { harmless(text) });
        self.listener.log(level, &source, &text);
        let tone = match level {
            Level::ERROR => Tone::Error,
            Level::WARN => Tone::Warning,
            _ => Tone::Plain,
        };
        self.show(&if source == HOST { text } else { format!("[{source}] {text}") }, tone);
    }
}

impl Output for Voice {
    fn print(&self, line: &[u8]) {
        self.say(Said::Print(line.to_vec()), line.len());
    }

    fn log(&self, level: Level, mod_id: &str, text: &str) {
        self.say(Said::Log(level, mod_id.to_owned(), text.to_owned()), text.len());
    }

    fn problem(&self, problem: Problem) {
        let bytes = problem.message.len() + problem.trace.as_ref().map_or(0, String::len);
        self.say(Said::Problem(problem), bytes);
    }
}
