//! What the window shows of all that is said: notices, and the console's scrollback.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tidelock_vfs::{Problem, Severity};

use super::render::{clip, escape};

const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 400;
const MOST_NOTICES: usize = 32;
const NEWS_TIME: Duration = Duration::from_secs(5);
const ERROR_TIME: Duration = Duration::from_secs(15);

/// How grave a line or a notice is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Warning,
    Error,
}

impl From<Severity> for Tone {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Note => Self::Plain,
        }
    }
}

/// A few words that the window shows for a while.
#[derive(Clone)]
pub(crate) struct Notice {
    pub text: String,
    pub tone: Tone,
    /// The file and line, or the mod.
    pub place: Option<String>,
    /// How many times it has happened.
    pub count: u64,
    /// An error's number among all errors.
    fault: Option<usize>,
    /// When it goes; with none it stays until the errors are cleared.
    until: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Board {
    lines: VecDeque<(String, Tone)>,
    written: usize,
    notices: Vec<Notice>,
}

impl Board {
    pub(super) fn append(&mut self, text: &str, tone: Tone) {
        for line in text.lines().take(MOST_LINES) {
            if self.lines.len() == MOST_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back((escape(clip(line, LONGEST_LINE)), tone));
            self.written += 1;
        }
    }

    pub(super) fn announce(&mut self, text: &str) {
        self.notify(&Problem::note(text), None);
    }

    pub(super) fn notify(&mut self, problem: &Problem, fault: Option<usize>) {
        let place = match (&problem.file, problem.line) {
            (Some(file), Some(line)) => Some(format!("{file}:{line}")),
            (file, _) => file.clone().or_else(|| problem.mod_id.clone()),
        };
        let [text, place] =
            [Some(&problem.message), place.as_ref()].map(|it| it.map(|it| escape(clip(it, LONGEST_LINE))));
        let (text, tone) = (text.unwrap_or_default(), Tone::from(problem.severity));
        self.notices.retain(|old| (&old.text, &old.place) != (&text, &place));
        if self.notices.len() == MOST_NOTICES {
            let passing = self.notices.iter().position(|notice| notice.until.is_some());
            self.notices.remove(passing.unwrap_or(0));
        }
        let until = Some(Instant::now() + if tone == Tone::Error { ERROR_TIME } else { NEWS_TIME });
        self.notices.push(Notice { text, tone, place, count: 1, fault, until });
    }

    /// Counts an error that has happened again. Its notice stays for as long as it goes on happening.
    pub(super) fn recount(&mut self, fault: usize) {
        if let Some(notice) = self.notices.iter_mut().find(|notice| notice.fault == Some(fault)) {
            notice.count += 1;
            notice.until = notice.until.map(|until| until.max(Instant::now() + NEWS_TIME));
        }
    }

    /// Keeps the errors that are on show until [`Self::clear_errors`].
    pub fn pin_errors(&mut self) {
        self.notices.iter_mut().filter(|notice| notice.tone == Tone::Error).for_each(|notice| notice.until = None);
    }

    pub fn clear_errors(&mut self) {
        self.notices.retain(|notice| notice.tone != Tone::Error);
    }

    /// Oldest first.
    pub fn notices(&mut self) -> Vec<Notice> {
        let now = Instant::now();
        self.notices.retain(|notice| notice.until.is_none_or(|until| until > now));
        self.notices.clone()
    }

    /// The scrollback, oldest first.
    pub fn lines(&self) -> &VecDeque<(String, Tone)> {
        &self.lines
    }

    /// How many lines the scrollback has ever had.
    pub fn written(&self) -> usize {
        self.written
    }
}
