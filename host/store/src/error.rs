//! What can go wrong with a save, in words for players.

use std::io;
use std::path::{Path, PathBuf};

use crate::meta::FORMAT_VERSION;

/// Why a save could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// There is no such file.
    #[error("there is no save at {}", path.display())]
    Missing {
        /// Where it was looked for.
        path: PathBuf,
    },
    /// The file is not a whole save.
    #[error("{} is damaged: {}{reason}{}", name(path), place(member), offer(previous))]
    Damaged {
        /// The file, if it was read from one.
        path: Option<PathBuf>,
        /// The member at fault; `None` for the container itself.
        member: Option<String>,
        /// What is wrong.
        reason: String,
        /// The save before it, if that one is whole.
        previous: Option<PathBuf>,
    },
    /// A later version of the program wrote it.
    #[error(
        "{} has format {format}, and this version of Tidelock reads formats up to {FORMAT_VERSION}; \
         update Tidelock to load it",
        name(path)
    )]
    Newer {
        /// The file, if it was read from one.
        path: Option<PathBuf>,
        /// Its format.
        format: u32,
    },
    /// The state could not have been loaded again, so nothing was written.
    #[error("the game was not saved: in `{member}`, {reason}")]
    Unsavable {
        /// The member at fault.
        member: String,
        /// What is wrong.
        reason: String,
    },
    /// The text cannot be a slot's name.
    #[error("{name:?} cannot be the name of a save: {reason}")]
    BadSlot {
        /// The text.
        name: String,
        /// The rule that it breaks.
        reason: &'static str,
    },
    /// The system refused.
    #[error("could not {action} {}: {source}", path.display())]
    Io {
        /// `read`, `write` or `delete`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
}

impl SaveError {
    pub(crate) fn damaged(member: Option<&str>, reason: impl ToString) -> SaveError {
        SaveError::Damaged { path: None, member: member.map(str::to_owned), reason: reason.to_string(), previous: None }
    }

    pub(crate) fn unsavable(member: &str, reason: impl ToString) -> SaveError {
        SaveError::Unsavable { member: member.to_owned(), reason: reason.to_string() }
    }

    pub(crate) fn reading(path: &Path, source: io::Error) -> SaveError {
        match source.kind() {
            io::ErrorKind::NotFound => SaveError::Missing { path: path.to_owned() },
            _ => SaveError::Io { action: "read", path: path.to_owned(), source },
        }
    }
}

fn name(path: &Option<PathBuf>) -> String {
    path.as_ref().map_or_else(|| "the save".to_owned(), |path| format!("the save {}", path.display()))
}

fn place(member: &Option<String>) -> String {
    member.as_ref().map(|member| format!("in `{member}`, ")).unwrap_or_default()
}

fn offer(previous: &Option<PathBuf>) -> String {
    let offer = |path: &PathBuf| format!(". The previous save is whole: load {} instead", path.display());
    previous.as_ref().map(offer).unwrap_or_default()
}
