//! The files of the loaded mods, under one tree of paths.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::data::Data;
use crate::file::{Content, File};
use crate::listing::Listing;
use crate::path::fold;
use crate::{Catalog, Found, Manifest, Origin, Problem, decode_text, limits, manifest, normalize, suggest};

const STD: &str = "@std";
const OVERRIDES: &str = "overrides/";

/// Starts the warning about an override with no target.
pub const IDLE_OVERRIDE: &str = "this override replaces nothing";

/// A loaded mod.
#[derive(Clone, Debug)]
pub struct Mod {
    /// The first part of its paths.
    pub id: String,
    /// Whether it was asked for in [`Selection::named`](crate::Selection::named).
    pub named: bool,
    /// What it says about itself.
    pub manifest: Manifest,
    /// Where it is.
    pub origin: Origin,
    pub(crate) listing: Arc<Listing>,
}

impl Mod {
    pub(crate) fn new(found: &Found, named: bool, listing: Arc<Listing>) -> Self {
        Self { id: found.id.clone(), named, manifest: found.manifest.clone(), origin: found.origin.clone(), listing }
    }
}

#[derive(Debug)]
struct Slot {
    path: String,
    file: Arc<File>,
    /// A position in `Vfs::mods`, or none for the standard library.
    provider: Option<usize>,
}

/// Every file of the loaded mods and the standard library, as `MOD_ID/PATH` or `@std/PATH`. Letter case and slash
/// direction are ignored.
///
/// Which files there are is fixed when the mods are selected; their contents are read when asked for.
#[derive(Debug)]
pub struct Vfs {
    mods: Vec<Mod>,
    pub(crate) std: Listing,
    /// By folded path.
    slots: BTreeMap<String, Slot>,
    contested: BTreeMap<String, Vec<String>>,
    data: OnceLock<Arc<Data>>,
    /// Watched, so that a repair is noticed.
    pub(crate) skipped: Vec<Mod>,
    pub(crate) mods_dirs: Vec<PathBuf>,
    /// Whatever keeps the files of a server's mods from being deleted.
    pub(crate) keepsake: Option<Box<dyn Any + Send + Sync>>,
}

/// Whether no override may replace the file `rest` of the mod `owner`.
fn is_fixed(owner: &str, rest: &str) -> bool {
    owner == STD || owner == "std" || rest == manifest::FILE
}

impl Vfs {
    pub(crate) fn mount(catalog: &Catalog, mods: Vec<Mod>, skipped: Vec<Mod>, problems: &mut Vec<Problem>) -> Self {
        let (vfs, idle) = Self::of(mods, Listing::embedded(catalog.std, ""));
        for (id, listing) in vfs.mods.iter().map(|it| (it.id.as_str(), &*it.listing)).chain([(STD, &vfs.std)]) {
            for warning in &listing.warnings {
                let file = format!("{id}/{}", warning.file.as_deref().unwrap_or_default());
                problems.push(warning.clone().in_mod(id).at(file, None));
            }
        }
        problems.extend(idle.iter().filter_map(|(index, target, file)| vfs.why_idle(target, file, *index)));
        Self { skipped, mods_dirs: catalog.mods_dirs.clone(), ..vfs }
    }

    /// Also returns the overrides that replace nothing, each with the position of its mod and its target.
    pub(crate) fn of(mods: Vec<Mod>, std: Listing) -> (Self, Vec<(usize, String, Arc<File>)>) {
        let mounts = mods.iter().enumerate().map(|(index, it)| (it.id.as_str(), &*it.listing, Some(index)));
        let mut slots = BTreeMap::new();
        for (id, listing, provider) in mounts.chain([(STD, &std, None)]) {
            for (key, file) in &listing.files {
                let slot = Slot { path: format!("{id}/{}", file.path), file: file.clone(), provider };
                slots.insert(format!("{id}/{key}"), slot);
            }
        }
        let (mut contested, mut idle) = (BTreeMap::new(), Vec::new());
        for (index, Mod { id, listing, .. }) in mods.iter().enumerate() {
            for (key, file) in &listing.files {
                let Some(target) = key.strip_prefix(OVERRIDES) else { continue };
                match (target.split_once('/'), slots.get_mut(target)) {
                    (Some((owner, rest)), Some(slot)) if !is_fixed(owner, rest) => {
                        contested.entry(slot.path.clone()).or_insert_with(|| vec![owner.to_owned()]).push(id.clone());
                        (slot.file, slot.provider) = (file.clone(), Some(index));
                    }
                    _ => idle.push((index, target.to_owned(), file.clone())),
                }
            }
        }
        let (data, skipped, mods_dirs, keepsake) = Default::default();
        (Self { mods, std, slots, contested, data, skipped, mods_dirs, keepsake }, idle)
    }

    /// Why `file` of the mod at `index` does not take the place of `target`, unless that is as meant.
    fn why_idle(&self, target: &str, file: &File, index: usize) -> Option<Problem> {
        let Mod { id, manifest, .. } = &self.mods[index];
        let idle = |why: String| {
            Problem::warning(format!("{IDLE_OVERRIDE}: {why}")).in_mod(id).at(format!("{id}/{}", file.path), None)
        };
        let Some((owner, rest)) = target.split_once('/') else {
            return Some(idle("it is not in a mod's folder".to_owned()).help("the form is overrides/MOD_ID/PATH"));
        };
        if is_fixed(owner, rest) {
            Some(idle("manifests and the standard library cannot be replaced".to_owned()))
        } else if self.get(owner).is_some() {
            Some(idle(format!("`{owner}` has no file `{rest}`")).or_did_you_mean(self.similar(target)))
        } else if manifest.optional_dependencies.contains_key(owner) {
            None
        } else {
            let problem = idle(format!("mod `{owner}` is not loaded"))
                .help(format!("list `{owner}` under `[dependencies]` or `[optional_dependencies]`"));
            Some(problem.or_did_you_mean(suggest(owner, self.mods.iter().map(|it| it.id.as_str()))))
        }
    }

    fn get(&self, id: &str) -> Option<&Mod> {
        self.mods.iter().find(|it| it.id == id)
    }

    fn slot(&self, path: &str) -> Option<&Slot> {
        self.slots.get(&fold(&normalize(path)?))
    }

    fn under<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a Slot> {
        let from = self.slots.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.take_while(move |(key, _)| key.starts_with(prefix)).map(|(_, slot)| slot)
    }

    /// A file of the same mod whose path is nearly `key`.
    fn similar(&self, key: &str) -> Option<&str> {
        const COMPARED: usize = 2000;
        let mount = key.split_inclusive('/').next()?;
        let paths: Vec<&str> = self.under(mount).take(COMPARED).map(|slot| slot.path.as_str()).collect();
        let rest = suggest(&key[mount.len()..], paths.iter().map(|path| &path[mount.len()..]))?;
        paths.into_iter().find(|path| path[mount.len()..] == *rest)
    }

    /// The mods, in load order.
    pub fn mods(&self) -> &[Mod] {
        &self.mods
    }

    /// The sections of the mods' data files, which the first call reads.
    pub fn data(&self) -> &Arc<Data> {
        self.data.get_or_init(|| Arc::new(Data::load(self)))
    }

    /// The one true spelling of the path of a file that exists.
    pub fn find(&self, path: &str) -> Option<&str> {
        self.slot(path).map(|slot| slot.path.as_str())
    }

    /// Whether there is a file at `path`. A folder does not count.
    pub fn exists(&self, path: &str) -> bool {
        self.slot(path).is_some()
    }

    /// The id of the mod whose file is read at `path`, which an override makes another than the path's. The standard
    /// library's is `std`.
    pub fn provider(&self, path: &str) -> Option<&str> {
        Some(self.slot(path)?.provider.map_or("std", |index| &self.mods[index].id))
    }

    /// Where a file is on disk, unless it is bundled, zipped or a server's.
    pub fn location(&self, path: &str) -> Option<&Path> {
        if let Content::Disk(location) = &self.slot(path)?.file.content { Some(location) } else { None }
    }

    /// A file's bytes.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Problem> {
        self.open(path, |file| file.read(limits::FILE_BYTES))
    }

    /// A file's bytes. For as long as they are kept, every read of that file is served from them.
    pub fn hold(&self, path: &str) -> Result<Arc<Vec<u8>>, Problem> {
        self.open(path, |file| file.hold(limits::FILE_BYTES))
    }

    /// How many bytes a file had when it was listed, unpacked.
    pub fn size(&self, path: &str) -> Option<u64> {
        self.slot(path).map(|slot| slot.file.stamp.size)
    }

    fn open<T>(&self, path: &str, read: impl FnOnce(&File) -> std::io::Result<T>) -> Result<T, Problem> {
        let slot = self.slot(path).ok_or_else(|| self.not_found(path))?;
        read(&slot.file).map_err(|error| {
            let problem = Problem::error(format!("cannot read `{}`: {error}", slot.path)).at(&slot.path, None);
            Problem { mod_id: self.provider(path).map(str::to_owned), ..problem }
        })
    }

    /// A file's text, by [`decode_text`] with the encoding of the mod that provides it.
    pub fn read_text(&self, path: &str) -> Result<String, Problem> {
        let provider = self.slot(path).and_then(|slot| slot.provider);
        Ok(decode_text(&self.read(path)?, provider.and_then(|index| self.mods[index].manifest.encoding.as_deref())))
    }

    fn not_found(&self, path: &str) -> Problem {
        let Some(key) = normalize(path).map(|path| fold(&path)) else {
            return Problem::error(format!("the path `{path}` leads outside its mod")).help("the form is MOD_ID/PATH");
        };
        let problem = Problem::error(format!("there is no file `{path}`"));
        match key.split('/').next().unwrap_or_default() {
            id if id == STD || self.get(id).is_some() => problem.or_did_you_mean(self.similar(&key)),
            id => problem.help(format!("a path starts with the id of a loaded mod, and `{id}` is none")),
        }
    }

    /// The full paths of what lies directly in `folder`, sorted without regard to case. Folders end in `/`.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let Some(folder) = normalize(folder) else { return Vec::new() };
        let prefix = if folder.is_empty() { folder } else { fold(&folder) + "/" };
        let depth = prefix.matches('/').count();
        let (mut children, mut from) = (Vec::new(), Bound::Included(prefix.clone()));
        while let Some((key, slot)) = self.slots.range((from, Bound::Unbounded)).next()
            && let Some(rest) = key.strip_prefix(&prefix)
        {
            let child = slot.path.match_indices('/').nth(depth).map_or(slot.path.as_str(), |(at, _)| &slot.path[..=at]);
            children.push(child.to_owned());
            from = match rest.split_once('/') {
                // `0` follows `/`, so this passes over all that is in the folder.
                Some((name, _)) => Bound::Included(format!("{prefix}{name}0")),
                None => Bound::Excluded(key.clone()),
            };
        }
        children
    }

    /// A hash of the paths and bytes of a mod's own files, the same for a folder and a zip of it. It is empty for a mod
    /// that is not loaded. The first call reads every file that has not been read yet.
    pub fn content_hash(&self, mod_id: &str) -> String {
        self.get(&fold(mod_id)).map(|loaded| loaded.listing.content_hash()).unwrap_or_default()
    }

    /// Each file that overrides replace, with its own mod and then those that replace it, in load order. The last wins.
    pub fn contested(&self) -> Vec<(String, Vec<String>)> {
        self.contested.clone().into_iter().collect()
    }
}
