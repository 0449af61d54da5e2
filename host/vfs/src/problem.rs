//! The one type in which everything is reported to players and modders.

use std::fmt;

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Something failed.
    Error,
    /// Things go on, but probably not as was meant.
    Warning,
    /// Worth knowing.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// What went wrong, where, and what to do about it. It may gain fields, so end a pattern for it with `..`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The mod to blame.
    pub mod_id: Option<String>,
    /// A `MOD_ID/PATH`, or a path on disk for a file outside any mod.
    pub file: Option<String>,
    /// The line in `file`, from 1.
    pub line: Option<u32>,
    /// The cause.
    pub message: String,
    /// What to do.
    pub help: Option<String>,
    /// A script's traceback.
    pub trace: Option<String>,
    /// Keeps room for further fields. `#[non_exhaustive]` would forbid `..problem` in Tidelock's other crates.
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

impl Problem {
    fn new(severity: Severity, message: String) -> Self {
        Self { severity, mod_id: None, file: None, line: None, message, help: None, trace: None, __non_exhaustive: () }
    }

    /// A [`Severity::Error`].
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    /// A [`Severity::Warning`].
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    /// A [`Severity::Note`].
    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message.into())
    }

    /// Names the mod to blame.
    #[must_use]
    pub fn in_mod(self, id: impl Into<String>) -> Self {
        Self { mod_id: Some(id.into()), ..self }
    }

    /// Names the place.
    #[must_use]
    pub fn at(self, file: impl Into<String>, line: Option<u32>) -> Self {
        Self { file: Some(file.into()), line, ..self }
    }

    /// Says what to do.
    #[must_use]
    pub fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }

    /// Adds a traceback.
    #[must_use]
    pub fn trace(self, text: impl Into<String>) -> Self {
        Self { trace: Some(text.into()), ..self }
    }

    /// Offers a likely spelling, if there is one, in place of any other help.
    pub(crate) fn or_did_you_mean(self, guess: Option<&str>) -> Self {
        match guess {
            Some(guess) => self.help(format!("did you mean `{guess}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity, self.message)?;
        match (&self.file, self.line, &self.mod_id) {
            (Some(file), Some(line), _) => write!(f, "\n  --> {file}:{line}")?,
            (Some(file), None, _) => write!(f, "\n  --> {file}")?,
            (None, _, Some(id)) => write!(f, "\n  --> mod `{id}`")?,
            (None, _, None) => {}
        }
        if let Some(help) = &self.help {
            write!(f, "\n  help: {help}")?;
        }
        self.trace.iter().flat_map(|trace| trace.lines()).try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Problem {}
