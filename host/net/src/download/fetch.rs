//! A client's side of a download.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tidelock_vfs::{Blob, Catalog, Plan, Problem, Received};

use super::cache::{CACHE_BYTES, Cache, Partial, prune_cache};
use super::wire::{self, Answer, MOST_RESUMED, PIECE_BYTES, Piece, Request};
use super::{Hash, Offer, OfferedFile, local};
use crate::codec::encode;
use crate::random_number;

/// How far a [`Download`] has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Of `total_bytes`, with what an earlier download left.
    pub done_bytes: u64,
    /// The size of the files that the client lacked.
    pub total_bytes: u64,
    /// The `MOD_ID/PATH` that is arriving, in plain text. Empty at the end.
    pub file: String,
}

/// A file that has yet to arrive.
#[derive(Debug)]
struct Want {
    /// In the offer.
    position: usize,
    /// With the whole `MOD_ID/PATH`.
    file: OfferedFile,
    partial: Option<Box<Partial>>,
    /// Whether an earlier download fetched its start.
    is_resumed: bool,
}

/// Gathers the files of one [`Offer`].
#[derive(Debug)]
pub struct Download {
    offer: Offer,
    at_hand: HashMap<Hash, Blob>,
    cache_dir: PathBuf,
    /// None if the client had all files without it.
    cache: Option<Cache>,
    /// In the order in which they come.
    wanted: VecDeque<Want>,
    /// Resumed files whose start proved wrong. They are asked for again at the end.
    spoiled: Vec<Want>,
    ticket: u64,
    request: Option<Vec<u8>>,
    done_bytes: u64,
    total_bytes: u64,
}

impl Download {
    /// Checks `offer` and looks for its files. Fails if those that are lacking have more than `most_bytes`.
    pub fn begin(offer: Offer, cache_dir: &Path, local: &Catalog, most_bytes: u64) -> Result<Self, Problem> {
        offer.check()?;
        let mut download = Self {
            at_hand: local::find(&offer, local),
            offer,
            cache_dir: cache_dir.to_owned(),
            cache: None,
            wanted: VecDeque::new(),
            spoiled: Vec::new(),
            ticket: 0,
            request: None,
            done_bytes: 0,
            total_bytes: 0,
        };
        download.list_wants().map_err(|error| unwritable(cache_dir, &error))?;
        if download.total_bytes > most_bytes {
            return Err(too_large(download.total_bytes, most_bytes));
        }
        if let Some(cache) = download.cache.as_ref().filter(|_| !download.wanted.is_empty()) {
            // A cache that stays too large is no reason not to play.
            let _ = prune_cache(cache_dir, CACHE_BYTES.saturating_sub(download.total_bytes));
            let resumable = download.wanted.iter_mut().filter_map(|want| Some((cache.resume(&want.file)?, want)));
            for (partial, want) in resumable.take(MOST_RESUMED) {
                download.done_bytes += partial.length;
                (want.partial, want.is_resumed) = (Some(Box::new(partial)), true);
            }
            download.ask();
        }
        Ok(download)
    }

    /// Takes the message for the server's [`Upload`](super::Upload). There can be another after a [`Download::hear`].
    pub fn take_request(&mut self) -> Option<Vec<u8>> {
        self.request.take()
    }

    /// Takes a message from the server. After an error the download cannot go on.
    pub fn hear(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        let Answer { ticket, piece } = wire::decode(bytes).ok_or_else(|| faulty("a malformed piece of a file"))?;
        let (Some(cache), Some(want), true) = (&self.cache, self.wanted.front_mut(), ticket == self.ticket) else {
            return Ok(());
        };
        let OfferedFile { path, size, .. } = &want.file;
        let length = (size - want.partial.as_ref().map_or(0, |it| it.length)).min(PIECE_BYTES as u64) as usize;
        let bytes = match piece {
            Piece::Plain(bytes) => (bytes.len() == length).then_some(Cow::Borrowed(bytes)),
            Piece::Deflated(bytes) => wire::inflate(bytes, length).map(Cow::Owned),
            Piece::Gone => {
                let problem = Problem::error(format!("`{path}` was changed on the server, which has not loaded it"));
                return Err(problem.help("join again once the server has reloaded its mods"));
            }
        };
        let bytes = bytes.ok_or_else(|| faulty(&format!("a piece of `{path}` that is not of the size it stated")))?;
        let failed = |error| unwritable(&self.cache_dir, &error);
        let mut partial =
            want.partial.take().map_or_else(|| cache.start(&want.file).map(Box::new), Ok).map_err(failed)?;
        partial.append(&bytes).map_err(failed)?;
        self.done_bytes = self.total_bytes.min(self.done_bytes + length as u64);
        if partial.length < *size {
            want.partial = Some(partial);
            return Ok(());
        }
        match partial.seal(&want.file.hash).map_err(failed)? {
            Some(blob) => {
                self.at_hand.insert(want.file.hash, blob);
                self.wanted.pop_front();
            }
            None if want.is_resumed => {
                self.done_bytes = self.done_bytes.saturating_sub(*size);
                self.spoiled.extend(self.wanted.pop_front().map(|want| Want { is_resumed: false, ..want }));
            }
            None => return Err(faulty(&format!("a `{path}` that does not have the hash it stated"))),
        }
        if self.wanted.is_empty() && !self.spoiled.is_empty() {
            self.wanted.extend(self.spoiled.drain(..));
            self.ask();
        }
        Ok(())
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        let file = self.wanted.front().map(|want| want.file.path.clone()).unwrap_or_default();
        Progress { done_bytes: self.done_bytes, total_bytes: self.total_bytes, file }
    }

    /// Whether every file is at hand.
    pub fn is_done(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Mounts the server's mods, and no others. Every later read of a file is checked against its hash.
    pub fn finish(self) -> Result<Plan, Problem> {
        let gather = |files: Vec<OfferedFile>| {
            let find = |OfferedFile { path, hash, .. }| Some((path, self.at_hand.get(&hash)?.clone(), hash));
            let files: Option<Vec<_>> = files.into_iter().map(find).collect();
            files.ok_or_else(|| Problem::error("the server's mods have not all arrived").help("join again"))
        };
        let mut mods = Vec::new();
        for offered in self.offer.mods {
            mods.push(Received { id: offered.id, version: offered.version, files: gather(offered.files)? });
        }
        Plan::received(mods, gather(self.offer.std)?, self.cache)
    }

    /// Lists the files that are neither at hand nor in the cache, one for each hash.
    fn list_wants(&mut self) -> io::Result<()> {
        let mut seen = HashSet::new();
        let mut lacking: Vec<_> = self.offer.files().enumerate().collect();
        lacking.retain(|(_, (_, file))| !self.at_hand.contains_key(&file.hash) && seen.insert(file.hash));
        if lacking.is_empty() {
            return Ok(());
        }
        let cache = self.cache.insert(Cache::open(&self.cache_dir, seen.iter())?);
        for (position, (id, file)) in lacking {
            if let Some(blob) = cache.find(file) {
                self.at_hand.insert(file.hash, blob);
            } else {
                self.total_bytes += file.size;
                let file = OfferedFile { path: format!("{id}/{}", file.path), ..*file };
                self.wanted.push_back(Want { position, file, partial: None, is_resumed: false });
            }
        }
        Ok(())
    }

    fn ask(&mut self) {
        let mut wanted = vec![0; self.offer.files().count().div_ceil(8)];
        for Want { position, .. } in &self.wanted {
            wanted[position / 8] |= 1 << (position % 8);
        }
        let resumed = self.wanted.iter().filter_map(|it| Some((it.position, it.partial.as_ref()?.length))).collect();
        // With the top bit set, every ticket takes as many bytes.
        self.ticket = random_number() | (1 << 63);
        let request = Request { offer: self.offer.fingerprint(), ticket: self.ticket, wanted: &wanted, resumed };
        self.request = Some(encode(&request));
    }
}

fn faulty(what: &str) -> Problem {
    Problem::error(format!("the server sent {what}"))
        .help("join again; if that fails too, tell whoever runs the server")
}

fn too_large(bytes: u64, most_bytes: u64) -> Problem {
    let (needed, limit) = (bytes.div_ceil(1 << 20), most_bytes >> 20);
    Problem::error(format!("the server's mods need a download of {needed} MB, and the limit is {limit} MB"))
        .help(format!("if you trust the server, set `download_limit_mb` to {needed} or more"))
}

fn unwritable(cache_dir: &Path, error: &io::Error) -> Problem {
    Problem::error(format!("cannot keep the server's mods in {}: {error}", cache_dir.display()))
        .help("see that the folder can be written to, and that its disk has room")
}
