//! Which data files are read, and in what order.
//!
//! A file counts once however often it is included, so includes can neither loop nor multiply.

use std::collections::{BTreeMap, BTreeSet};

use super::includes::{self, is_patch, split, within_mod};
use super::layer::Stage;
use super::ltx::{self, Item};
use super::source::Source;
use super::{Data, Layer, Place, check_name, library, toml};
use crate::path::extension;
use crate::{Problem, Vfs, limits};

const FORMATS: [&str; 3] = ["ltx", "toml", "xml"];

/// The files at any depth below a folder that have one of some endings, sorted.
pub(super) fn below(vfs: &Vfs, folder: &str, formats: &[&str]) -> Vec<String> {
    let inner = |path: String| match path.ends_with('/') {
        true => below(vfs, &path, formats),
        false => Vec::from_iter(formats.contains(&extension(&path).as_str()).then_some(path)),
    };
    vfs.list(folder).into_iter().flat_map(inner).collect()
}

struct Reader<'a> {
    vfs: &'a Vfs,
    /// Files that have been parsed and not yet merged. Each include names one file that exists.
    parsed: BTreeMap<String, Vec<Item>>,
    merged: BTreeSet<String>,
    /// The files that are being included, outermost first.
    chain: Vec<String>,
    searched: usize,
    layers: Vec<Layer>,
    problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    fn new(vfs: &'a Vfs) -> Self {
        let (parsed, merged, chain, searched, layers, problems) = Default::default();
        Self { vfs, parsed, merged, chain, searched, layers, problems }
    }

    fn parse(&mut self, path: &str) -> Vec<Item> {
        let source = Source::read(self.vfs, path);
        let written = match extension(path).as_str() {
            "toml" => toml::layers(&source).into_iter().map(Item::Layer).collect(),
            "xml" => library::layers(&source).into_iter().map(Item::Layer).collect(),
            _ => ltx::parse(&source),
        };
        let (mut items, mut included) = (Vec::new(), BTreeSet::new());
        for item in written {
            let (name, place) = match item {
                Item::Include(name, place) => (name, place),
                Item::Layer(layer) => {
                    match check_name(&layer.name) {
                        Ok(()) => items.push(Item::Layer(layer)),
                        Err(problem) => source.report(&layer.place, problem),
                    }
                    continue;
                }
            };
            match includes::find(self.vfs, path, &name, &mut self.searched) {
                Ok(found) => {
                    let new = found.into_iter().filter(|path| included.insert(path.clone()));
                    items.extend(new.map(|path| Item::Include(path, place.clone())));
                }
                Err(problem) => source.report(&place, problem),
            }
        }
        self.problems.extend(source.finish());
        items
    }

    /// Takes the layers of a file, and of those that it includes, unless that has been done.
    fn merge(&mut self, path: &str, in_patch_file: bool) {
        if !self.merged.insert(path.into()) {
            return;
        }
        let home = path.split('/').next();
        let position = self.vfs.mods().iter().position(|loaded| Some(loaded.id.as_str()) == home).unwrap_or(0);
        self.chain.push(path.into());
        for item in self.parsed.remove(path).unwrap_or_else(|| self.parse(path)) {
            match item {
                Item::Layer(layer) => {
                    let order = (position, if in_patch_file { Stage::PatchFile } else { layer.order.1 });
                    self.layers.push(Layer { order, ..layer });
                }
                Item::Include(path, place) => self.include(&path, &place, in_patch_file),
            }
        }
        self.chain.pop();
    }

    fn include(&mut self, path: &str, place: &Place, in_patch_file: bool) {
        let message = if let Some(start) = self.chain.iter().position(|open| open == path) {
            format!("files include each other in a cycle: {} -> {path}", self.chain[start..].join(" -> "))
        } else if self.chain.len() > limits::INCLUDE_DEPTH && !self.merged.contains(path) {
            format!("includes are nested deeper than the limit of {}", limits::INCLUDE_DEPTH)
        } else {
            return self.merge(path, in_patch_file);
        };
        self.problems.push(place.blame(Problem::error(message).help("this include is left out")));
    }

    fn merge_mod(&mut self, id: &str) {
        let paths = below(self.vfs, &format!("{id}/data"), &FORMATS);
        let mut included = BTreeSet::new();
        for path in &paths {
            let items = self.parse(path);
            let named =
                items.iter().filter_map(|item| if let Item::Include(path, _) = item { Some(path) } else { None });
            included.extend(named.cloned());
            self.parsed.insert(path.clone(), items);
        }
        // An included file takes its place from the include. Those that are left at the end are in a cycle.
        let mut order: Vec<_> = paths.iter().collect();
        order.sort_by_key(|path| (included.contains(*path), is_patch(path)));
        for path in order {
            if is_patch(path) && includes::target(self.vfs, path).is_none() {
                let problem = Problem::warning(
                    "this file is named as a patch, but no mod has the file that it patches",
                )
                .help("mod_X_NAME.ltx patches X.ltx in the same folder of any mod; its sections apply all the same");
                self.problems.push(problem.in_mod(self.vfs.provider(path).unwrap_or(id)).at(path, None));
            }
            self.merge(path, is_patch(path));
        }
    }
}

pub(super) fn read_all(vfs: &Vfs) -> Data {
    let mut reader = Reader::new(vfs);
    vfs.mods().iter().for_each(|loaded| reader.merge_mod(&loaded.id));
    Data::of(reader.layers, reader.problems)
}

pub(super) fn read_one(vfs: &Vfs, path: &str) -> Result<Data, Problem> {
    let path = vfs.find(path).map_or_else(|| vfs.read(path).map(|_| path), Ok)?;
    if !FORMATS.contains(&extension(path).as_str()) {
        return Err(Problem::error(format!("`{path}` is not a data file")).help("those end in .toml, .ltx or .xml"));
    }
    let mut reader = Reader::new(vfs);
    reader.merge(path, false);
    let targets: BTreeSet<_> = reader.merged.iter().map(|path| within_mod(path)).collect();
    let folders: BTreeSet<_> = targets.iter().map(|path| split(path).0).collect();
    for loaded in vfs.mods() {
        let beside = folders.iter().flat_map(|folder| vfs.list(&format!("{}/{folder}", loaded.id)));
        for patch in beside.filter(|path| includes::target(vfs, path).is_some_and(|target| targets.contains(&target))) {
            reader.merge(&patch, true);
        }
    }
    Ok(Data::of(reader.layers, reader.problems))
}
