//! Where a mod comes from.

use std::fmt;
use std::path::{Path, PathBuf};

/// Where a mod was found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Built into the program.
    Bundled,
    /// A folder.
    Folder(PathBuf),
    /// A zip, or a folder within one.
    Zip {
        /// The zip file.
        path: PathBuf,
        /// Empty, or ends in `/`.
        folder: String,
    },
    /// A single script.
    Script(PathBuf),
    /// The server that the player has joined.
    Server,
}

impl Origin {
    /// The folder or file on disk.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Bundled | Self::Server => None,
            Self::Folder(path) | Self::Zip { path, .. } | Self::Script(path) => Some(path),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bundled => f.write_str("bundled"),
            Self::Server => f.write_str("the server"),
            Self::Zip { path, folder } if !folder.is_empty() => {
                write!(f, "{}/{}", path.display(), folder.trim_end_matches('/'))
            }
            Self::Folder(path) | Self::Zip { path, .. } | Self::Script(path) => path.display().fmt(f),
        }
    }
}
