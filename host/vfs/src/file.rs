//! One file of a mod, wherever its bytes are.

use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use crate::archive::Archive;
use crate::{Blob, limits};

/// Two saves this close together can leave the same times on a file.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// What can be known of a file's contents without reading them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
    /// A zip member's checksum; on Unix, the time of the last change, which copying tools cannot set back.
    pub mark: i64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let mark = {
            use std::os::unix::fs::MetadataExt;
            metadata.ctime().wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let mark = 0;
        Self { size: metadata.len(), modified: metadata.modified().ok(), mark }
    }

    /// Whether any save after `moment` must give the file another stamp.
    pub fn is_settled_at(&self, moment: SystemTime) -> bool {
        let age = |modified| moment.duration_since(modified).unwrap_or_else(|ahead| ahead.duration());
        self.modified.is_none_or(|modified| age(modified) > CLOCK_STEP)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Static(&'static [u8]),
    Disk(PathBuf),
    Packed(Arc<Archive>, usize),
    /// Another file, for as long as it has this hash.
    Checked(Blob, [u8; 32]),
}

/// One file of a mod.
#[derive(Debug)]
pub(crate) struct File {
    /// From the mod's root, as its author spelled it.
    pub path: String,
    pub stamp: Stamp,
    /// When `stamp` was taken.
    pub listed: SystemTime,
    pub content: Content,
    /// Of the bytes as they were first read, which are the ones that the game runs on.
    digest: OnceLock<blake3::Hash>,
    used: AtomicBool,
    /// The contents, for as long as anyone keeps what [`File::hold`] gave.
    held: Mutex<Weak<Vec<u8>>>,
}

impl File {
    pub fn new(path: &str, stamp: Stamp, content: Content) -> Self {
        Self {
            path: path.to_owned(),
            stamp,
            listed: SystemTime::now(),
            content,
            digest: OnceLock::new(),
            used: AtomicBool::new(false),
            held: Mutex::default(),
        }
    }

    pub fn on_disk(path: &str, location: PathBuf, metadata: &Metadata) -> Self {
        Self::new(path, Stamp::of(metadata), Content::Disk(location))
    }

    pub fn built_in(path: &str, bytes: &'static [u8]) -> Self {
        Self::new(path, Stamp { size: bytes.len() as u64, ..Stamp::default() }, Content::Static(bytes))
    }

    /// Reads the file for the game.
    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        self.mark_used();
        let bytes = self.fetch(limit)?;
        self.digest.get_or_init(|| blake3::hash(&bytes));
        Ok(bytes)
    }

    /// Reads the file, and serves later reads from memory while the result is kept.
    pub fn hold(&self, limit: u64) -> io::Result<Arc<Vec<u8>>> {
        let bytes = self.in_memory().map_or_else(|| self.read(limit).map(Arc::new), Ok)?;
        // Another thread may have been quicker.
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = held.upgrade().unwrap_or(bytes);
        *held = Arc::downgrade(&bytes);
        Ok(bytes)
    }

    fn in_memory(&self) -> Option<Arc<Vec<u8>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner).upgrade()
    }

    /// Reads the file without counting that as a use.
    pub fn fetch(&self, limit: u64) -> io::Result<Vec<u8>> {
        match &self.content {
            _ if self.stamp.size > limit => Err(too_large(limit)),
            _ if let Some(bytes) = self.in_memory() => Ok(bytes.to_vec()),
            Content::Static(bytes) => Ok(bytes.to_vec()),
            Content::Disk(location) => read_at_most(open_regular(location)?, self.stamp.size, limit),
            Content::Packed(archive, position) => archive.read(*position),
            Content::Checked(blob, hash) => blob.read_checked(hash),
        }
    }

    /// The hash of the contents, unless they cannot be read.
    pub fn digest(&self) -> Option<blake3::Hash> {
        if self.digest.get().is_none() {
            let bytes = self.fetch(limits::FILE_BYTES).ok()?;
            self.digest.get_or_init(|| blake3::hash(&bytes));
        }
        self.known_digest()
    }

    /// The hash, if the file has been read.
    pub fn known_digest(&self) -> Option<blake3::Hash> {
        self.digest.get().copied()
    }

    /// Whether a file on disk still has its stamp.
    pub fn is_as_listed(&self) -> bool {
        matches!(&self.content, Content::Disk(path) if path.metadata().is_ok_and(|now| Stamp::of(&now) == self.stamp))
    }

    pub fn mark_used(&self) {
        self.used.store(true, Ordering::Relaxed);
    }

    /// Whether the game has asked for the contents.
    pub fn is_used(&self) -> bool {
        self.used.load(Ordering::Relaxed)
    }
}

/// Opening a pipe or a device could wait for ever.
pub(crate) fn open_regular(path: &Path) -> io::Result<fs::File> {
    if path.metadata()?.is_file() { fs::File::open(path) } else { Err(io::Error::other("it is not a regular file")) }
}

pub(crate) fn read_at_most(reader: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit) as usize);
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than the limit of {}", limits::spell(limit)))
}
