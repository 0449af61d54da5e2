//! The contents of a file, apart from its place in a mod.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::file::{Content, File, Stamp};
use crate::limits;

/// A file on disk, and the member if it is a zip.
type Place = (PathBuf, String);
type Hashes = BTreeMap<Place, (Stamp, [u8; 32])>;

/// The hashes that this process has worked out. Every reload lists the files anew, and need not read them anew.
fn remembered() -> MutexGuard<'static, Hashes> {
    static HASHES: Mutex<Hashes> = Mutex::new(BTreeMap::new());
    HASHES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Bytes that can be read: from a folder, a zip or the program itself.
#[derive(Clone, Debug)]
pub struct Blob(pub(crate) Arc<File>);

impl Blob {
    /// The file at `location`.
    pub fn on_disk(location: PathBuf) -> io::Result<Self> {
        let metadata = location.metadata()?;
        Ok(Self(Arc::new(File::on_disk("", location, &metadata))))
    }

    /// Bytes that are built into the program.
    pub fn built_in(bytes: &'static [u8]) -> Self {
        Self(Arc::new(File::built_in("", bytes)))
    }

    /// How many bytes it had when it was listed.
    pub fn size(&self) -> u64 {
        self.0.stamp.size
    }

    /// The bytes as they are now.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        self.0.fetch(limits::FILE_BYTES)
    }

    /// The bytes, if their BLAKE3 hash is `hash`.
    pub fn read_checked(&self, hash: &[u8; 32]) -> io::Result<Vec<u8>> {
        let bytes = self.read()?;
        if blake3::hash(&bytes) == *hash {
            return Ok(bytes);
        }
        self.place().and_then(|place| remembered().remove(&place));
        Err(io::Error::other("it has changed on this machine since the server's mods were loaded"))
    }

    /// The size and the BLAKE3 hash of the bytes as they are now. A file that has not changed is read only once.
    pub fn measure(&self) -> io::Result<(u64, [u8; 32])> {
        let stamp = match &self.0.content {
            Content::Disk(location) => Stamp::of(&location.metadata()?),
            _ => self.0.stamp,
        };
        let place = self.place();
        if let Some((known, hash)) = place.as_ref().and_then(|place| remembered().get(place).copied())
            && known == stamp
        {
            return Ok((stamp.size, hash));
        }
        let is_settled = stamp.is_settled_at(SystemTime::now());
        let bytes = self.read()?;
        let (size, hash) = (bytes.len() as u64, blake3::hash(&bytes).into());
        if let Some(place) = place.filter(|_| is_settled && size == stamp.size) {
            let mut hashes = remembered();
            if hashes.len() >= 2 * limits::ENTRIES {
                hashes.clear();
            }
            hashes.insert(place, (stamp, hash));
        }
        Ok((size, hash))
    }

    fn place(&self) -> Option<Place> {
        match &self.0.content {
            Content::Disk(location) => Some((location.clone(), String::new())),
            Content::Packed(zip, position) => Some((zip.path.clone(), zip.members[*position].path.clone())),
            Content::Static(_) | Content::Checked(..) => None,
        }
    }
}
