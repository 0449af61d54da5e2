//! Saves on disk: written whole or not at all, with the one before kept.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use crate::error::SaveError;
use crate::meta::{META, Meta};
use crate::save::{LONGEST_FILE, Members, Save, THUMBNAIL};

/// Comes before `.save` in the name of a previous save.
pub(crate) const PREVIOUS: &str = ".previous";
const TEMPORARY_PREFIX: &str = ".tidelock-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// One write at a time, so that each sees the save that the last one left.
static WRITING: Mutex<()> = Mutex::new(());

/// Where the save before this one is kept: `quick.previous.save` for `quick.save`.
pub fn previous_path(path: &Path) -> PathBuf {
    let stem = if path.extension().is_some_and(|end| end == "save") { path.file_stem() } else { path.file_name() };
    let mut name = stem.unwrap_or_default().to_owned();
    name.push(PREVIOUS);
    name.push(".save");
    path.with_file_name(name)
}

/// Writes a save, making its folder if need be. At every instant `path` holds the old save or the new one, whole.
///
/// The old save goes to [`previous_path`], unless it is damaged.
pub fn write_save(path: impl AsRef<Path>, save: &Save) -> Result<(), SaveError> {
    let path = path.as_ref();
    let bytes = save.to_bytes()?;
    let _turn = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let old = match read_bytes(path) {
        Ok(old) => (!matches!(Save::check(&old), Err(SaveError::Damaged { .. }))).then_some(old),
        Err(SaveError::Missing { .. } | SaveError::Damaged { .. }) => None,
        Err(SaveError::Io { source, .. }) => return Err(writing(path, source)),
        Err(error) => return Err(error),
    };
    replace(path, &bytes, old.as_deref()).map_err(|source| writing(path, source))
}

fn writing(path: &Path, source: io::Error) -> SaveError {
    SaveError::Io { action: "write", path: path.to_owned(), source }
}

/// Reads and validates a save.
pub fn read_save(path: impl AsRef<Path>) -> Result<Save, SaveError> {
    let path = path.as_ref();
    read_bytes(path).and_then(|bytes| Save::from_bytes(&bytes)).map_err(|error| explain(error, path))
}

/// Reads only a save's `meta.toml`; the other members may yet prove damaged.
pub fn read_meta(path: impl AsRef<Path>) -> Result<Meta, SaveError> {
    let path = path.as_ref();
    let read = || {
        let (file, length) = open(path)?;
        Meta::from_toml(&Members::open(BufReader::new(file), length)?.read(META)?)
    };
    read().map(|(meta, _)| meta).map_err(|error| explain(error, path))
}

/// Reads only a save's thumbnail, if it has a whole one.
pub fn read_thumbnail(path: impl AsRef<Path>) -> Option<Vec<u8>> {
    let (file, length) = open(path.as_ref()).ok()?;
    Members::open(BufReader::new(file), length).ok()?.read(THUMBNAIL).ok()
}

/// Removes a save, and the one that was kept from before it.
pub fn delete_save(path: impl AsRef<Path>) -> Result<(), SaveError> {
    let _turn = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    [path.as_ref().to_owned(), previous_path(path.as_ref())].into_iter().try_for_each(|path| {
        match fs::remove_file(&path) {
            Err(source) if source.kind() != io::ErrorKind::NotFound => {
                Err(SaveError::Io { action: "delete", path, source })
            }
            _ => Ok(()),
        }
    })
}

/// Names the file, and offers the previous save in place of a damaged one.
fn explain(mut error: SaveError, file: &Path) -> SaveError {
    if let SaveError::Damaged { path, .. } | SaveError::Newer { path, .. } = &mut error {
        *path = Some(file.to_owned());
    }
    if let SaveError::Damaged { previous, .. } = &mut error {
        let is_whole = |path: &PathBuf| read_bytes(path).is_ok_and(|bytes| Save::check(&bytes).is_ok());
        *previous = Some(previous_path(file)).filter(is_whole);
    }
    error
}

/// Opens a file and gives its length. A pipe or a device is refused first, since it may never answer or end.
pub(crate) fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

fn open(path: &Path) -> Result<(File, u64), SaveError> {
    match open_regular(path).map_err(|source| SaveError::reading(path, source))? {
        (_, length) if length > LONGEST_FILE => Err(SaveError::damaged(None, "it is larger than any save")),
        opened => Ok(opened),
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, SaveError> {
    let mut bytes = Vec::new();
    open(path)?.0.read_to_end(&mut bytes).map_err(|source| SaveError::reading(path, source))?;
    Ok(bytes)
}

fn replace(path: &Path, new: &[u8], old: Option<&[u8]>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    remove_stale_files(folder);
    // All that needs room on the disk comes before the first rename. The old save is copied, because moving it
    // would leave the path empty for a moment.
    let new = Temporary::write(folder, new)?;
    if let Some(old) = old {
        fs::rename(&Temporary::write(folder, old)?.path, previous_path(path))?;
    }
    fs::rename(&new.path, path)?;
    sync_folder(folder)
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder this way, and some file systems cannot sync one.
    let Ok(folder) = File::open(folder) else { return Ok(()) };
    match folder.sync_all() {
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        result => result,
    }
}

/// Removes the temporary files of writers that died. A living writer holds a lock on its own.
fn remove_stale_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX))
            && open_regular(&entry.path()).is_ok_and(|(file, _)| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A locked, synced file that is removed when dropped, unless it has been renamed.
struct Temporary {
    path: PathBuf,
    file: File,
}

impl Temporary {
    fn write(folder: &Path, bytes: &[u8]) -> io::Result<Temporary> {
        let mut attempt = 0u64;
        let mut temporary = loop {
            let path = folder.join(format!("{TEMPORARY_PREFIX}{}-{attempt}{TEMPORARY_SUFFIX}", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => break Temporary { path, file: file? },
            }
        };
        // Where locks do not work, nothing is taken for stale either.
        let _ = temporary.file.try_lock();
        temporary.file.write_all(bytes)?;
        // Autosaves rotate by this time, and the kernel's own stamp is too coarse to order two quick saves.
        let _ = temporary.file.set_modified(SystemTime::now());
        temporary.file.sync_all()?;
        Ok(temporary)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
