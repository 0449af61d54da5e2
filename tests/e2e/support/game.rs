//! A game in the test's own process.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use tempfile::TempDir;
use tidelock::{Config, Error, Host, Level, Listener, Problem, Severity};

use super::{PATIENT, Sandbox};

impl Sandbox {
    /// Starts a new game in this process.
    #[track_caller]
    pub fn host(&self, mods: &[&str]) -> Game {
        self.try_host(mods, |_| {}).unwrap()
    }

    /// The same with a variable or a setting, as `--set` gives it.
    #[track_caller]
    pub fn host_with(&self, mods: &[&str], name: &str, value: &str) -> Game {
        self.try_host(mods, |config| config.set.push((name.into(), value.into()))).unwrap()
    }

    /// Loads a slot in a fresh host in this process.
    #[track_caller]
    pub fn load(&self, mods: &[&str], slot: &str) -> Game {
        self.try_host(mods, |config| config.load = Some(slot.to_owned())).unwrap()
    }

    /// Starts a host in this process, with any options.
    pub fn try_host(&self, mods: &[&str], adjust: impl FnOnce(&mut Config)) -> Result<Game, Error> {
        let heard = Rc::new(Heard::default());
        let mut config = Config::new(mods.iter().copied());
        config.mods_dirs = vec![self.path("mods")];
        config.saves_dir = self.path("savegames");
        config.listener = heard.clone();
        let (name, value) = PATIENT.trim_start_matches("--set ").split_once('=').unwrap();
        config.set.push((name.into(), value.into()));
        adjust(&mut config);
        Ok(Game { host: Host::new(config)?, heard, _folder: self.0.clone() })
    }
}

/// A [`Host`] in this process, with what it has said.
pub struct Game {
    pub host: Host,
    heard: Rc<Heard>,
    _folder: Arc<TempDir>,
}

impl Game {
    /// Plays some ticks.
    pub fn ticks(&mut self, count: u64) -> &mut Self {
        (0..count).for_each(|_| self.host.tick().unwrap());
        self
    }

    /// Runs console commands.
    pub fn command(&mut self, line: &str) -> &mut Self {
        self.host.command(line);
        self
    }

    /// What `print` shows of some Lua expressions, with spaces between them.
    #[track_caller]
    pub fn ask(&mut self, expressions: &str) -> String {
        self.command(&format!("lua print({expressions})")).prints().join("\n").replace('\t', " ")
    }

    /// Takes the lines printed since the last call. Fails if there was an error that [`Self::problems`] has not taken.
    #[track_caller]
    pub fn prints(&mut self) -> Vec<String> {
        let is_sound = self.heard.problems.borrow().iter().all(|problem| problem.severity != Severity::Error);
        assert!(is_sound, "{}", self.said());
        self.heard.prints.take()
    }

    /// Takes the errors, warnings and notes since the last call. A repeated one is there only once; its count is in
    /// the report.
    pub fn problems(&mut self) -> Vec<Problem> {
        self.heard.problems.take()
    }

    /// Takes all that would have gone to standard error since the last call, and with it the problems.
    pub fn said(&mut self) -> String {
        self.problems();
        self.heard.said.take()
    }
}

#[derive(Default)]
struct Heard {
    prints: RefCell<Vec<String>>,
    problems: RefCell<Vec<Problem>>,
    said: RefCell<String>,
}

impl Listener for Heard {
    fn print(&self, line: &[u8]) {
        self.prints.borrow_mut().push(String::from_utf8_lossy(line).into_owned());
    }

    fn log(&self, level: Level, source: &str, text: &str) {
        *self.said.borrow_mut() += &format!("{level} [{source}] {text}\n");
    }

    fn problem(&self, problem: &Problem, rendered: &str) {
        self.problems.borrow_mut().push(problem.clone());
        self.said.borrow_mut().extend([rendered, "\n"]);
    }
}
