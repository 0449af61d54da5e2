//! The assets of one set of mods.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_sim::{Content, Model};
use tidelock_vfs::{Problem, Vfs};

use crate::animation::Rigs;
use crate::camera_images::CameraImages;
use crate::{Image, ModelFile, Translations, is_camera_path};

/// Bytes of decoded assets, beyond which no more are read.
const MOST_BYTES: usize = 2 << 30;
/// Paths of one kind of asset. Scripts can make up any number.
const MOST_PATHS: usize = 16_384;
const LONGEST_PATH: usize = 1024;
const MOST_PROBLEMS: usize = 1000;

/// Places for placeholders, under names that no file has.
const REFUSED: &str = "\0refused";
const UNDRAWN: &str = "\0undrawn";

/// Something that is read from a file.
pub trait Asset: Any + Send + Sync + Sized {
    /// Decodes the file at `path`. The library names the file and the mod in a problem that names none. Other threads
    /// may be waiting for it, so it must not use rayon.
    fn decode(bytes: &[u8], path: &str, library: &Library) -> Result<Self, Problem>;

    /// What stands in for a file that is missing or broken.
    fn placeholder() -> Self;

    /// Roughly the memory that it takes.
    fn bytes(&self) -> usize {
        0
    }

    /// Whether a later library, in which its own file is unchanged, can have it without decoding that again.
    fn outlasts_reload(&self, _later: &Library) -> bool {
        false
    }
}

type Stored = Arc<dyn Any + Send + Sync>;
type Shelves<T> = Mutex<FxHashMap<TypeId, FxHashMap<Box<str>, T>>>;

/// What was last decoded at each path, with the hash of the file. Libraries that are alive together share it, which is
/// how a reloaded game gets the assets of the one that it replaces.
type Decoded = Shelves<(blake3::Hash, Stored)>;

/// The assets of one set of mods, each read when it is first asked for.
pub struct Library {
    vfs: Arc<Vfs>,
    serial: u64,
    shelves: Shelves<Arc<OnceLock<Stored>>>,
    decoded: Arc<Decoded>,
    bytes: AtomicUsize,
    /// All so far, and those not yet taken.
    problems: Mutex<(FxHashSet<Problem>, Vec<Problem>)>,
    translations: OnceLock<Arc<Translations>>,
    camera_images: Mutex<CameraImages>,
    pub(crate) rigs: Mutex<Rigs>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    /// A library that has read nothing yet.
    pub fn new(vfs: Arc<Vfs>) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        static DECODED: Mutex<Weak<Decoded>> = Mutex::new(Weak::new());
        let mut shared = lock(&DECODED);
        let decoded = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&decoded);
        // What no living game has used is not likely to be wanted by the next.
        lock(&decoded).values_mut().for_each(|shelf| shelf.retain(|_, (_, asset)| Arc::strong_count(asset) > 1));
        let (shelves, bytes, problems, translations, camera_images, rigs) = Default::default();
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        Self { vfs, serial, shelves, decoded, bytes, problems, translations, camera_images, rigs }
    }

    /// The files that it reads.
    pub fn vfs(&self) -> &Arc<Vfs> {
        &self.vfs
    }

    /// A number that no other library has, for those who keep what they got from it.
    pub fn serial(&self) -> u64 {
        self.serial
    }

    /// The asset at a full path. One that cannot be read is reported once, and its placeholder is given.
    pub fn get<T: Asset>(&self, path: &str) -> Arc<T> {
        if is_camera_path(path)
            && let Some(image) = lock(&self.camera_images).get(path)
            && let Ok(image) = (image as Stored).downcast()
        {
            return image;
        }
        // All cameras that have no image share a placeholder.
        let path = if is_camera_path(path) { UNDRAWN } else { path };
        let (place, is_refused) = {
            let mut shelves = lock(&self.shelves);
            let shelf = shelves.entry(TypeId::of::<T>()).or_default();
            match shelf.get(path) {
                Some(place) => (place.clone(), false),
                None => {
                    // All that are refused share a place.
                    let is_refused = shelf.len() >= MOST_PATHS || path.len() > LONGEST_PATH;
                    (shelf.entry(if is_refused { REFUSED } else { path }.into()).or_default().clone(), is_refused)
                }
            }
        };
        let read = || -> Stored {
            let problem = match is_refused {
                true => Problem::error("over 16,384 assets of one kind were asked for, or a path of over 1,024 bytes")
                    .help("those are placeholders; look for a script that makes up paths"),
                false if path == UNDRAWN => return Arc::new(T::placeholder()),
                false => match self.read::<T>(path) {
                    Ok(asset) => return asset,
                    Err(problem) => self.blame(problem, path),
                },
            };
            self.report(problem);
            Arc::new(T::placeholder())
        };
        place.get_or_init(read).clone().downcast().expect("each shelf holds one type")
    }

    fn read<T: Asset>(&self, path: &str) -> Result<Arc<T>, Problem> {
        if self.bytes.load(Ordering::Relaxed) > MOST_BYTES {
            return Err(Problem::error("this file is not loaded, as the game's assets already take 2 GiB")
                .help("make the largest images smaller: one of 4,096 pixels each way takes 85 MiB"));
        }
        let (bytes, kind) = (self.vfs.read(path)?, TypeId::of::<T>());
        let hash = blake3::hash(&bytes);
        let earlier = lock(&self.decoded).get(&kind).and_then(|shelf| shelf.get(path).cloned());
        let earlier = earlier.filter(|(known, _)| *known == hash).and_then(|(_, asset)| asset.downcast::<T>().ok());
        let asset = match earlier.filter(|asset| asset.outlasts_reload(self)) {
            Some(asset) => asset,
            None => Arc::new(T::decode(&bytes, path, self)?),
        };
        lock(&self.decoded).entry(kind).or_default().insert(path.into(), (hash, asset.clone()));
        self.bytes.fetch_add(asset.bytes(), Ordering::Relaxed);
        Ok(asset)
    }

    /// Names a file and its mod in a problem that names none.
    pub(crate) fn blame(&self, problem: Problem, path: &str) -> Problem {
        let mut named = self.vfs.mods().iter().map(|found| found.id.as_str());
        let owner = self.vfs.provider(path).or_else(|| named.find(|id| path.split('/').next() == Some(*id)));
        let problem = Problem { mod_id: problem.mod_id.or(owner.map(Into::into)), ..problem };
        if problem.file.is_some() { problem } else { problem.at(path, None) }
    }

    /// Reads the glTF files and images of some models side by side, so that the first sight of them does not stutter.
    pub fn preload<'a>(&self, models: impl IntoIterator<Item = &'a Model>) {
        let mut paths = std::collections::BTreeSet::new();
        for part in models.into_iter().flat_map(|model| &model.parts) {
            paths.extend(part.texture.iter().map(|path| (path, false)));
            if let Content::File(path) = &part.content {
                paths.insert((path, true));
            }
        }
        paths.into_par_iter().for_each(|(path, is_model)| match is_model {
            true => drop(self.get::<ModelFile>(path)),
            false => drop(self.get::<Image>(path)),
        });
    }

    /// Keeps what a camera has drawn, under its [path](crate::camera_path).
    pub fn put_camera_image(&self, path: &str, image: Arc<Image>) {
        lock(&self.camera_images).put(path, image);
    }

    /// The mods' translations and fonts, which the first call reads.
    pub fn translations(&self) -> &Arc<Translations> {
        self.translations
            .get_or_init(|| Arc::new(Translations::of_mods(&self.vfs, &mut |problem| self.report(problem))))
    }

    /// Keeps a problem for the host to tell, unless it has had the same one before.
    pub fn report(&self, problem: Problem) {
        let (known, fresh) = &mut *lock(&self.problems);
        if known.len() < MOST_PROBLEMS && known.insert(problem.clone()) {
            fresh.push(problem);
            if known.len() == MOST_PROBLEMS {
                fresh.push(Problem::note("after 1,000 problems with assets, no more are told"));
            }
        }
    }

    /// Tells, once, that a cap has left something out.
    pub fn warn(&self, message: &str, help: &str) {
        self.report(Problem::warning(message).help(help));
    }

    /// The problems since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.problems).1)
    }
}
