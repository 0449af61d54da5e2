//! What the window shows of all that is said: notices, and the console's scrollback.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tidelock_ui::Notice;

use super::render::{clip, escape};

const MOST_LINES: usize = 500;
const LONGEST_LINE: usize = 400;
const MOST_NOTICES: usize = 8;
const NEWS_TIME: Duration = Duration::from_secs(5);
const ERROR_TIME: Duration = Duration::from_secs(15);

#[derive(Default)]
pub(crate) struct Board {
    lines: VecDeque<String>,
    /// Each with the time at which it goes; one with none stays until the errors are cleared.
    notices: Vec<(Notice, Option<Instant>)>,
}

impl Board {
    pub(super) fn append(&mut self, text: &str) {
        for line in text.lines().take(MOST_LINES) {
            if self.lines.len() == MOST_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back(escape(clip(line, LONGEST_LINE)));
        }
    }

    pub(super) fn notify(&mut self, text: String, error: bool) {
        if self.notices.len() == MOST_NOTICES {
            let passing = self.notices.iter().position(|(_, until)| until.is_some());
            self.notices.remove(passing.unwrap_or(0));
        }
        self.notices.push((Notice { text, error }, Some(Instant::now() + if error { ERROR_TIME } else { NEWS_TIME })));
    }

    /// Keeps the errors that are on show until [`Self::clear_errors`].
    pub fn pin_errors(&mut self) {
        self.notices.iter_mut().filter(|(notice, _)| notice.error).for_each(|(_, until)| *until = None);
    }

    pub fn clear_errors(&mut self) {
        self.notices.retain(|(notice, _)| !notice.error);
    }

    pub fn notices(&mut self) -> Vec<Notice> {
        let now = Instant::now();
        self.notices.retain(|(_, until)| until.is_none_or(|until| until > now));
        self.notices.iter().map(|(notice, _)| notice.clone()).collect()
    }

    /// The scrollback, oldest first.
    pub fn lines(&self) -> Vec<String> {
        self.lines.iter().cloned().collect()
    }
}
