//! The files that a server hands out.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread;

use tidelock_vfs::{Blob, Problem, Vfs};

use super::{Hash, Offer, OfferedFile, OfferedMod};

/// Files up to this size, such as scripts, are kept in memory. Players can then join while an edit on disk waits to be
/// loaded, or has failed to.
const KEPT_FILE_BYTES: u64 = 256 << 10;
const KEPT_BYTES: u64 = 32 << 20;
/// A larger file is read on another thread, so that the game goes on meanwhile.
const QUICK_FILE_BYTES: u64 = 2 << 20;

/// A file's bytes once they are read, or none if they are no longer those that were offered.
pub(super) type Contents = OnceLock<Option<Vec<u8>>>;

#[derive(Debug)]
struct Item {
    blob: Blob,
    size: u64,
    hash: Hash,
    kept: Option<Arc<Contents>>,
    /// Shared by all clients that are in the middle of this file.
    lent: Mutex<Weak<Contents>>,
}

impl Item {
    /// Keeps the bytes if they fit in `room`.
    fn new(blob: Blob, room: &mut u64) -> io::Result<Self> {
        let ((size, hash), kept) = if blob.size() <= KEPT_FILE_BYTES.min(*room) {
            let bytes = blob.read()?;
            *room = room.saturating_sub(bytes.len() as u64);
            ((bytes.len() as u64, blake3::hash(&bytes).into()), Some(Arc::new(Some(bytes).into())))
        } else {
            (blob.measure()?, None)
        };
        Ok(Self { blob, size, hash, kept, lent: Mutex::default() })
    }
}

/// The files of one game of a server. Nothing leaves it but bytes that have an offered hash.
#[derive(Debug)]
pub struct Shelf {
    offer: Offer,
    /// In the offer's order.
    items: Vec<Item>,
    withheld: Vec<Problem>,
    pub(super) fingerprint: Hash,
    pub(super) total_bytes: u64,
    /// Tells this shelf from another with the same files.
    pub(super) serial: u64,
}

impl Shelf {
    /// Offers the mods of `vfs`. A large file is read only if this process has not yet seen it as it is.
    pub fn new(vfs: &Arc<Vfs>) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let shared = vfs.shared_files();
        let (mut items, mut withheld, mut room) = (Vec::new(), shared.withheld, KEPT_BYTES);
        let mut shelve = |id: &str, files: Vec<(String, Blob)>| {
            let mut offered = Vec::new();
            for (path, blob) in files {
                match Item::new(blob, &mut room) {
                    Ok(item) => {
                        offered.push(OfferedFile { path, size: item.size, hash: item.hash });
                        items.push(item);
                    }
                    Err(error) => {
                        let message = format!("`{id}/{path}` is not sent to players: {error}");
                        withheld.push(Problem::warning(message).in_mod(id));
                    }
                }
            }
            offered
        };
        let mut offer = Offer::default();
        for (loaded, files) in vfs.mods().iter().zip(shared.mods) {
            let (id, version) = (loaded.id.clone(), loaded.manifest.version.clone());
            offer.mods.push(OfferedMod { files: shelve(&id, files), id, version });
        }
        offer.std = shelve("@std", shared.std);
        withheld.extend(offer.check().err().map(|problem| Problem { help: None, ..problem }));
        let (fingerprint, total_bytes) = (offer.fingerprint(), items.iter().map(|item| item.size).sum());
        Self { offer, items, withheld, fingerprint, total_bytes, serial: SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    /// What to tell each client.
    pub fn offer(&self) -> &Offer {
        &self.offer
    }

    /// Why players do not get some files that the game has here.
    pub fn withheld(&self) -> &[Problem] {
        &self.withheld
    }

    pub(super) fn file_count(&self) -> usize {
        self.items.len()
    }

    /// The size of the file at `position` in the offer.
    pub(super) fn size(&self, position: usize) -> Option<u64> {
        self.items.get(position).map(|item| item.size)
    }

    /// The file at `position` in the offer, which may still be being read.
    pub(super) fn open(&self, position: usize) -> Arc<Contents> {
        let item = &self.items[position];
        let mut lent = item.lent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(contents) = item.kept.clone().or_else(|| lent.upgrade()) {
            return contents;
        }
        let contents = Arc::new(Contents::new());
        *lent = Arc::downgrade(&contents);
        let (blob, hash, target) = (item.blob.clone(), item.hash, contents.clone());
        let read = move || {
            target.get_or_init(|| blob.read_checked(&hash).ok());
        };
        if item.size <= QUICK_FILE_BYTES || thread::Builder::new().name("upload".into()).spawn(read.clone()).is_err() {
            read();
        }
        contents
    }
}
