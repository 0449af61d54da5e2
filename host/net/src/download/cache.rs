//! The folder in which a client keeps what it has fetched. Any number of clients may share it.
//!
//! | name | holds |
//! |---|---|
//! | `HASH` | a whole file |
//! | `HASH.part` | the start of one; whoever adds to it holds a lock on it |
//! | `RANDOM.temp` | the start of a file whose `.part` another client holds |
//! | `RANDOM.hashes` | the hashes that a client needs |
//! | `RANDOM.lease` | nothing; that client holds a lock on it for as long as it needs them |
//! | `lock` | nothing; held while a lease is written and while files are pruned |
//!
//! Nothing is synced to disk, since every file is checked against its hash before it is used.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use tidelock_vfs::Blob;

use super::local::is_copy;
use super::{Hash, OfferedFile};
use crate::random_number;

/// What the cache is pruned to before a download, counting that download.
pub(super) const CACHE_BYTES: u64 = 2 << 30;
/// What a file of any size takes on disk.
const BLOCK_BYTES: u64 = 4096;
/// A file's time says when it was last needed, to within this.
const USE_STEP: Duration = Duration::from_secs(3600);

fn hex(hash: &Hash) -> String {
    blake3::Hash::from_bytes(*hash).to_hex().to_string()
}

fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Locks `file` unless another has. Where the file system has no locks, all count as free.
fn claim(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Takes the lock of the whole cache. A client that is stopped while it has it must not stop the others.
fn lock(dir: &Path) -> io::Result<File> {
    let file = open_to_write(&dir.join("lock"))?;
    for _ in 0..200 {
        if claim(&file) {
            break;
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}

/// Deletes the files that were needed longest ago until the cache holds at most `most_bytes`. It spares those that a
/// running client needs, and whatever else lies in the folder.
pub fn prune_cache(dir: &Path, most_bytes: u64) -> io::Result<()> {
    let _lock = lock(dir)?;
    let (mut leased, mut files) = (HashSet::new(), Vec::new());
    for entry in dir.read_dir()?.flatten() {
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let (stem, kind) = name.split_once('.').unwrap_or((&name, ""));
        let Some(metadata) = entry.metadata().ok().filter(|it| it.is_file()) else { continue };
        match (stem.len(), kind) {
            _ if !stem.bytes().all(|digit| digit.is_ascii_hexdigit()) => {}
            (16, "lease" | "temp") if File::open(&path).is_ok_and(|file| claim(&file)) => drop(fs::remove_file(path)),
            (16, "lease") => {
                let hashes = fs::read(path.with_extension("hashes")).unwrap_or_default();
                leased.extend(hashes.as_chunks().0.iter().map(hex));
            }
            (16, "hashes") if !path.with_extension("lease").exists() => drop(fs::remove_file(path)),
            (64, "" | "part") => {
                let size = metadata.len().next_multiple_of(BLOCK_BYTES);
                files.push((metadata.modified().ok(), stem.to_owned(), path, size));
            }
            _ => {}
        }
    }
    files.sort();
    let mut total: u64 = files.iter().map(|(.., size)| size).sum();
    for (_, hash, path, size) in files {
        if total > most_bytes && !leased.contains(&hash) && fs::remove_file(path).is_ok() {
            total -= size;
        }
    }
    Ok(())
}

/// One client's use of the cache. The files that it was opened for are not pruned while it lives.
#[derive(Debug)]
pub(super) struct Cache {
    dir: PathBuf,
    lease: PathBuf,
    _held: File,
}

impl Cache {
    pub fn open<'a>(dir: &Path, needed: impl Iterator<Item = &'a Hash>) -> io::Result<Self> {
        fs::create_dir_all(dir)?;
        let _lock = lock(dir)?;
        let lease = dir.join(format!("{:016x}.lease", random_number()));
        let held = open_to_write(&lease)?;
        claim(&held);
        let cache = Self { dir: dir.to_owned(), lease, _held: held };
        fs::write(cache.lease.with_extension("hashes"), needed.flatten().copied().collect::<Vec<u8>>())?;
        Ok(cache)
    }

    /// The cached copy of `file`, if there is a sound one.
    pub fn find(&self, file: &OfferedFile) -> Option<Blob> {
        let path = self.dir.join(hex(&file.hash));
        let metadata = path.metadata().ok().filter(|it| it.is_file())?;
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
        if age > Some(USE_STEP) {
            let _ = File::options().write(true).open(&path).and_then(|it| it.set_modified(SystemTime::now()));
        }
        Blob::on_disk(path).ok().filter(|blob| is_copy(blob, file))
    }

    /// Takes up the start of `file` that an earlier download left, if any.
    pub fn resume(&self, file: &OfferedFile) -> Option<Partial> {
        let whole = self.dir.join(hex(&file.hash));
        let path = whole.with_extension("part");
        path.metadata().ok().filter(|it| it.is_file() && (1..file.size).contains(&it.len()))?;
        let mut partial = Partial::claim(path, whole).ok()??;
        partial.length = partial.hasher.update_reader(io::Read::take(&partial.file, file.size)).ok()?.count();
        (partial.length < file.size).then_some(partial)
    }

    /// Begins `file` from its first byte.
    pub fn start(&self, file: &OfferedFile) -> io::Result<Partial> {
        let whole = self.dir.join(hex(&file.hash));
        let partial = match Partial::claim(whole.with_extension("part"), whole.clone()) {
            Ok(Some(partial)) => partial,
            _ => {
                let _lock = lock(&self.dir)?;
                let path = self.dir.join(format!("{:016x}.temp", random_number()));
                Partial::claim(path, whole)?.ok_or_else(|| io::Error::from(io::ErrorKind::ResourceBusy))?
            }
        };
        partial.file.set_len(0)?;
        Ok(partial)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.lease);
        let _ = fs::remove_file(self.lease.with_extension("hashes"));
    }
}

/// A file that is arriving. What has come stays on disk when this is dropped.
#[derive(Debug)]
pub(super) struct Partial {
    file: File,
    path: PathBuf,
    /// Where it goes once it is whole.
    whole: PathBuf,
    hasher: blake3::Hasher,
    pub length: u64,
}

impl Partial {
    /// Opens `path`, unless another client is writing there.
    fn claim(path: PathBuf, whole: PathBuf) -> io::Result<Option<Self>> {
        let file = open_to_write(&path)?;
        let is_ours = claim(&file) && is_still_at(&file, &path);
        Ok(is_ours.then(|| Self { file, path, whole, hasher: blake3::Hasher::new(), length: 0 }))
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.hasher.update(bytes);
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Puts the file in the cache if it has this hash, and else deletes it.
    pub fn seal(self, hash: &Hash) -> io::Result<Option<Blob>> {
        if self.hasher.finalize() != *hash {
            fs::remove_file(&self.path)?;
            return Ok(None);
        }
        if self.whole.is_dir() {
            fs::remove_dir(&self.whole)?;
        }
        fs::rename(&self.path, &self.whole)?;
        Blob::on_disk(self.whole).map(Some)
    }
}

/// Between the opening of a file and its locking, another client may have finished and renamed it.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(open), Ok(named)) if open.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}
