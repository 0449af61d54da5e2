//! Where a mod comes from, and the list of its files.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::SystemTime;

use crate::archive::Archive;
use crate::path::{fold, is_litter, is_product};
use crate::{Blob, Embedded, Problem, folder, limits};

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

/// The files of one mod at one moment.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// By folded path.
    pub files: BTreeMap<String, Arc<File>>,
    /// Its folders on disk, and the targets of its links to files.
    pub places: Vec<PathBuf>,
    /// What was left out. Each names its file from the mod's root.
    pub warnings: Vec<Problem>,
}

impl Listing {
    /// Files must come in the order of their paths, so that the same twin wins in a folder and in a zip.
    pub fn add(&mut self, file: File) {
        match self.files.entry(fold(&file.path)) {
            entry if is_product(entry.key()) => {}
            Entry::Vacant(entry) => drop(entry.insert(Arc::new(file))),
            Entry::Occupied(mut entry) => {
                let hidden = &entry.get().path;
                let message = format!("`{hidden}` and `{0}` differ only in letter case; `{0}` is used", file.path);
                self.warnings.push(Problem::warning(message).at(&file.path, None).help("remove or rename one of them"));
                entry.insert(Arc::new(file));
            }
        }
    }

    /// The embedded files whose paths start with `folder`.
    pub fn embedded(files: Embedded, folder: &str) -> Self {
        let mut listing = Self::default();
        for (path, bytes) in files {
            if let Some(path) = path.replace('\\', "/").strip_prefix(folder)
                && !path.split('/').any(is_litter)
            {
                let stamp = Stamp { size: bytes.len() as u64, ..Stamp::default() };
                listing.add(File::new(path, stamp, Content::Static(bytes)));
            }
        }
        listing
    }

    pub fn packed(archive: &Arc<Archive>, folder: &str) -> Self {
        let mut listing = Self::default();
        for position in archive.under(folder) {
            let member = &archive.members[position];
            let stamp = Stamp { size: member.size, modified: None, mark: member.crc.into() };
            listing.add(File::new(&member.path[folder.len()..], stamp, Content::Packed(archive.clone(), position)));
        }
        for link in archive.links.iter().filter_map(|link| link.strip_prefix(folder)) {
            listing.leave_out(link, "is a link, and links in a zip are not followed");
        }
        listing
    }

    /// Lists a mod as it is on disk now. Its links may lead into `mods_dirs`. The error says why it is refused.
    pub fn on_disk(origin: &Origin, mods_dirs: &[PathBuf]) -> Result<Self, String> {
        match origin {
            Origin::Bundled | Origin::Server => Ok(Self::default()),
            Origin::Folder(path) => folder::list(path, mods_dirs),
            Origin::Zip { path, folder } => Ok(Self::packed(&Arc::new(Archive::open(path)?), folder)),
            Origin::Script(path) => {
                let metadata = path.metadata().map_err(|error| error.to_string())?;
                let mut listing = Self::default();
                listing.add(File::on_disk("init.lua", path.clone(), &metadata));
                Ok(listing)
            }
        }
    }

    pub fn content_hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (key, file) in &self.files {
            hasher.update(key.as_bytes()).update(&[0]).update(&file.digest().map_or([0; 32], Into::into));
        }
        hasher.finalize().to_hex().to_string()
    }

    pub fn leave_out(&mut self, path: &str, why: &str) {
        self.warnings.push(Problem::warning(format!("`{path}` is left out: it {why}")).at(path, None));
    }
}
