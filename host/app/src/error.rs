//! Why the host could not do something.

use std::fmt;

use tidelock_vfs::{Problem, suggest};

/// A failure. The [`Listener`](crate::Listener) has already heard of it.
#[derive(Debug)]
pub struct Error {
    /// Its causes; there is at least one.
    pub problems: Vec<Problem>,
    pub(crate) is_usage: bool,
}

impl Error {
    /// Tells nobody, unlike [`Voice::fail`](crate::voice::Voice::fail).
    pub(crate) fn new(problems: Vec<Problem>) -> Self {
        Self { problems, is_usage: false }
    }

    /// Puts it down to an option that makes no sense.
    pub(crate) fn into_usage(self) -> Self {
        Self { is_usage: true, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes: Vec<String> = self.problems.iter().map(Problem::to_string).collect();
        f.write_str(&causes.join("\n"))
    }
}

impl std::error::Error for Error {}

/// A problem that says what a lower layer's error says.
pub(crate) fn problem_from(error: impl fmt::Display) -> Problem {
    Problem::error(error.to_string())
}

/// An error about a name that is none of `known`, with the nearest of them or else `advice`.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>, advice: &str) -> Problem {
    let help = suggest(name, known).map_or_else(|| advice.to_owned(), |guess| format!("did you mean `{guess}`?"));
    Problem::error(format!("there is no {what} `{name}`")).help(help)
}
