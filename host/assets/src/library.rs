//! The assets of one set of mods.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use tidelock_vfs::{Problem, Vfs};

use crate::Translations;

/// Something that is read from a file.
pub trait Asset: Any + Send + Sync + Sized {
    /// Decodes the file at `path`. The library names the file and the mod in a problem that names none.
    fn decode(bytes: &[u8], path: &str, library: &Library) -> Result<Self, Problem>;

    /// What stands in for a file that is missing or broken.
    fn placeholder() -> Self;
}

type Shelf = FxHashMap<Box<str>, Arc<dyn Any + Send + Sync>>;

/// The assets of one set of mods, each read when it is first asked for.
pub struct Library {
    vfs: Arc<Vfs>,
    shelves: Mutex<FxHashMap<TypeId, Shelf>>,
    problems: Mutex<Vec<Problem>>,
    translations: OnceLock<Arc<Translations>>,
    pub(crate) rigs: crate::animation::Rigs,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    /// A library that has read nothing yet.
    pub fn new(vfs: Arc<Vfs>) -> Self {
        Self {
            vfs,
            shelves: Mutex::default(),
            problems: Mutex::default(),
            translations: OnceLock::new(),
            rigs: Default::default(),
        }
    }

    /// The files that it reads.
    pub fn vfs(&self) -> &Arc<Vfs> {
        &self.vfs
    }

    /// The asset at a full path. One that cannot be read is reported once, and its placeholder is given.
    pub fn get<T: Asset>(&self, path: &str) -> Arc<T> {
        let known = lock(&self.shelves).get(&TypeId::of::<T>()).and_then(|shelf| shelf.get(path).cloned());
        known.and_then(|asset| asset.downcast().ok()).unwrap_or_else(|| {
            let read = self.vfs.read(path).and_then(|bytes| T::decode(&bytes, path, self));
            let asset = Arc::new(read.unwrap_or_else(|problem| {
                self.report(if problem.file.is_some() { problem } else { problem.at(path, None) });
                T::placeholder()
            }));
            self.put(path, asset.clone());
            asset
        })
    }

    /// Makes an asset that comes from no file, such as what a camera sees, the one at a path.
    pub fn put<T: Asset>(&self, path: &str, asset: Arc<T>) {
        lock(&self.shelves).entry(TypeId::of::<T>()).or_default().insert(path.into(), asset);
    }

    /// The mods' translations and fonts, which the first call reads.
    pub fn translations(&self) -> &Arc<Translations> {
        self.translations
            .get_or_init(|| Arc::new(Translations::of_mods(&self.vfs, &mut |problem| self.report(problem))))
    }

    /// Keeps a problem for the host to tell.
    pub fn report(&self, problem: Problem) {
        lock(&self.problems).push(problem);
    }

    /// The problems since the last call.
    pub fn take_problems(&self) -> Vec<Problem> {
        std::mem::take(&mut lock(&self.problems))
    }
}
