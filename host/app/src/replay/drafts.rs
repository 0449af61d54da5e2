//! Mods that were edited during a recording. The disk keeps only their last version, so the journal keeps the others.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use tidelock_vfs::Vfs;

use super::{Draft, RecordedMod};

/// A larger mod is not copied, and a replay cannot follow its edits.
const MOST_BYTES: usize = 16 << 20;

type Files = BTreeMap<String, Vec<u8>>;

/// Holds a copy of each running mod, in case it is edited.
#[derive(Default)]
pub(crate) struct Copies {
    /// By mod id, each with its hash.
    running: BTreeMap<String, (String, Files)>,
    /// Each mod's last draft.
    written: HashMap<String, Files>,
}

impl Copies {
    /// Takes in the mods of a launch, and returns the versions that it supersedes.
    pub(super) fn update(&mut self, mods: &[RecordedMod], vfs: &Vfs) -> Vec<Draft> {
        let is_running = |id: &str, hash: &str| mods.iter().any(|it| it.id == id && it.hash == hash);
        let mut drafts = Vec::new();
        for (id, (hash, files)) in self.running.extract_if(.., |id, (hash, _)| !is_running(id, hash)) {
            let last = self.written.entry(id.clone()).or_default();
            let news = |(path, bytes): (&String, &Vec<u8>)| {
                (path.clone(), (last.get(path) != Some(bytes)).then(|| bytes.clone()))
            };
            drafts.push(Draft { id, hash, files: files.iter().map(news).collect() });
            *last = files;
        }
        for RecordedMod { id, hash, .. } in mods.iter().filter(|it| it.path.is_some()) {
            if !self.running.contains_key(id) {
                self.running.extend(copy(id, vfs).map(|files| (id.clone(), (hash.clone(), files))));
            }
        }
        drafts
    }
}

fn copy(id: &str, vfs: &Vfs) -> Option<Files> {
    let (mut files, mut room, mut pending) = (Files::new(), MOST_BYTES, vfs.list(id));
    while let Some(path) = pending.pop() {
        if path.ends_with('/') {
            pending.extend(vfs.list(&path));
        } else if let Ok(bytes) = vfs.read(&path) {
            room = room.checked_sub(bytes.len())?;
            files.insert(path[id.len() + 1..].to_owned(), bytes);
        }
    }
    Some(files)
}

/// A journal's drafts, as mods in a temporary folder.
#[derive(Default)]
pub(super) struct Unpacked {
    root: Option<TempDir>,
    /// By mod id and hash, oldest first.
    folders: Vec<(String, String, PathBuf)>,
}

impl Unpacked {
    pub fn add(&mut self, Draft { id, hash, files }: Draft) -> io::Result<()> {
        let root = self.root.take().map_or_else(tempfile::tempdir, Ok)?;
        let folder = self.root.insert(root).path().join(self.folders.len().to_string()).join(inside(&id)?);
        let last = self.folders.iter().rfind(|(known, ..)| *known == id).map(|(.., folder)| folder);
        for (path, contents) in files {
            let target = folder.join(inside(&path)?);
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            match (contents, last) {
                (Some(contents), _) => fs::write(target, contents)?,
                (None, Some(last)) => fs::hard_link(last.join(&path), target)?,
                (None, None) => return Err(io::Error::other(format!("`{path}` has no contents"))),
            }
        }
        self.folders.push((id, hash, folder));
        Ok(())
    }

    pub fn folder_of(&self, wanted: &RecordedMod) -> Option<&Path> {
        let found = self.folders.iter().find(|(id, hash, _)| *id == wanted.id && *hash == wanted.hash);
        found.map(|(.., folder)| folder.as_path())
    }
}

/// Refuses a path that could lead out of the folder that it is joined to.
fn inside(path: &str) -> io::Result<&Path> {
    let is_plain = !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    is_plain.then(|| Path::new(path)).ok_or_else(|| io::Error::other(format!("`{path}` is not a path within a mod")))
}
