//! Commands that wait their turn.

use std::collections::VecDeque;

use tidelock_vfs::Problem;

const DEEPEST_EXEC: u32 = 16;

#[derive(Debug, Default)]
pub(crate) struct Buffer {
    /// Each with the number of `exec`s that it is inside.
    lines: VecDeque<(String, u32)>,
    /// That of the line last taken.
    depth: u32,
    /// Ticks until the next line may run.
    wait: u64,
    /// Whether they come from the remote console.
    pub(super) is_remote: bool,
}

impl Buffer {
    /// One for what has come from the remote console.
    pub fn remote(text: &str) -> Self {
        let mut buffer = Self { is_remote: true, ..Self::default() };
        buffer.push(text);
        buffer
    }

    /// Adds lines at the end.
    pub fn push(&mut self, text: &str) {
        self.lines.extend(text.lines().map(|line| (line.to_owned(), 0)));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether a line could run now.
    pub fn is_ready(&self) -> bool {
        self.wait == 0 && !self.lines.is_empty()
    }

    pub fn count_tick(&mut self) {
        self.wait = self.wait.saturating_sub(1);
    }

    /// Holds back the lines that follow for this many ticks; 0 lets them go.
    pub fn wait(&mut self, ticks: u64) {
        self.wait = ticks;
    }

    /// The name of the command that is next.
    pub(super) fn next_word(&self) -> Option<&str> {
        self.lines.front()?.0.trim_start().split(|letter: char| letter == ';' || letter.is_whitespace()).next()
    }

    pub(super) fn next_line(&mut self) -> Option<String> {
        let (line, depth) = if self.is_ready() { self.lines.pop_front()? } else { return None };
        self.depth = depth;
        Some(line)
    }

    /// Returns what is left of the line last taken.
    pub(super) fn put_back(&mut self, rest: &str) {
        if !rest.is_empty() {
            self.lines.push_front((rest.to_owned(), self.depth));
        }
    }

    /// Puts a file's lines before all others. Where files run each other without end, all of them are abandoned.
    pub(super) fn insert_file(&mut self, text: &str) -> Result<(), Problem> {
        if self.depth >= DEEPEST_EXEC {
            self.lines.retain(|(_, depth)| *depth == 0);
            let problem = Problem::error(format!("`exec` is nested more than {DEEPEST_EXEC} deep"));
            return Err(problem.help("a file must not run itself"));
        }
        text.lines().rev().for_each(|line| self.lines.push_front((line.to_owned(), self.depth + 1)));
        Ok(())
    }
}
