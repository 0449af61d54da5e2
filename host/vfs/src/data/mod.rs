//! Data files and levels.
//!
//! Each file, whatever its format, becomes a list of [`Layer`]s: definitions of sections, and patches to them. [`Data`]
//! keeps the layers and resolves them, so a script's later patch still reaches every section that inherits from it.

mod files;
mod grid;
mod image;
mod includes;
mod layer;
mod level;
mod library;
mod ltx;
mod refusal;
mod resolve;
mod sector;
mod source;
mod terrain;
mod toml;
mod value;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub use grid::{Cell, Grid};
pub use layer::{Layer, Role, check_name};
pub use level::{Entry, EventTarget, Kind, Level, Turn};
pub use sector::{Outline, Preload, Sector};
pub use terrain::Terrain;
pub use value::{Key, Keys, Place, Value};

use crate::path::fold;
use crate::{Problem, Vfs, suggest};

/// A section, with all that it inherits.
#[derive(Clone, Debug)]
pub struct Section {
    /// In lower case.
    pub name: String,
    /// Where it is first defined.
    pub place: Place,
    /// Its keys.
    pub keys: Keys,
}

impl Section {
    /// The full name of its class, and where that is written, if it is an archetype.
    pub fn class(&self) -> Option<(String, &Place)> {
        let key = self.keys.get("class")?;
        Some((key.place.full_name(&key.value.text()?), &key.place))
    }
}

/// All that is said about one name.
#[derive(Clone, Debug, Default)]
struct Draft {
    layers: Vec<Layer>,
    /// `None` if nothing defines it. A deleted section is resolved too, for its children.
    section: Option<Section>,
    is_deleted: bool,
    /// Its share of [`Data::copied`].
    copied: usize,
    /// Found as it was resolved, each with the name that was unknown, if that is the cause.
    problems: Vec<(Problem, Option<String>)>,
}

/// A set of sections.
#[derive(Clone, Debug, Default)]
pub struct Data {
    drafts: BTreeMap<String, Draft>,
    /// The sections that name each as a parent.
    children: BTreeMap<String, BTreeSet<String>>,
    /// The full name of each archetype of a library, by its name there; `None` if several libraries have it.
    short_names: BTreeMap<String, Option<String>>,
    /// How many keys resolving has copied.
    copied: usize,
    file_problems: Vec<Problem>,
    problems: OnceLock<Vec<Problem>>,
}

impl Data {
    /// Merges the `data/` files of all mods. What is broken is left out, and is among the [`problems`](Self::problems).
    pub fn load(vfs: &Vfs) -> Self {
        files::read_all(vfs)
    }

    /// Reads one file, with its includes and its patches. It fails only if there is no such data file.
    pub fn load_file(vfs: &Vfs, path: &str) -> Result<Self, Problem> {
        files::read_one(vfs, path)
    }

    fn of(layers: Vec<Layer>, file_problems: Vec<Problem>) -> Self {
        let mut data = Self { file_problems, ..Self::default() };
        for layer in layers {
            if let Some(short) = &layer.short_name {
                let known = data.short_names.entry(short.clone()).or_insert_with(|| Some(layer.name.clone()));
                known.take_if(|known| *known != layer.name);
            }
            data.drafts.entry(layer.name.clone()).or_default().layers.push(layer);
        }
        data.resolve(&data.drafts.keys().cloned().collect());
        data
    }

    /// Adds a script's definition or patch. Returns the names of the sections that it may have changed.
    pub fn apply(&mut self, layer: Layer) -> BTreeSet<String> {
        let name = if layer.role == Role::Define { layer.name.clone() } else { self.full_name(&layer.name) };
        let mut changed = self.descendants(&name);
        self.drafts.entry(name.clone()).or_default().layers.push(layer);
        changed.insert(name);
        self.resolve(&changed);
        self.problems.take();
        changed
    }

    fn full_name(&self, name: &str) -> String {
        let name = fold(name);
        let in_library = self.short_names.get(&name).filter(|_| !self.drafts.contains_key(&name));
        in_library.cloned().flatten().unwrap_or(name)
    }

    fn descendants(&self, name: &str) -> BTreeSet<String> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![name]);
        while let Some(name) = waiting.pop() {
            let children = self.children.get(name).into_iter().flatten();
            waiting.extend(children.filter(|child| found.insert((*child).clone())).map(String::as_str));
        }
        found
    }

    /// The section with a name, in any letter case.
    pub fn section(&self, name: &str) -> Option<&Section> {
        if self.drafts.is_empty() {
            return None;
        }
        self.drafts.get(&self.full_name(name)).filter(|draft| !draft.is_deleted)?.section.as_ref()
    }

    /// All sections, by name.
    pub fn sections(&self) -> impl Iterator<Item = &Section> + Clone {
        self.drafts.values().filter(|draft| !draft.is_deleted).filter_map(|draft| draft.section.as_ref())
    }

    /// The sections that inherit from one, directly or not, by name.
    pub fn heirs(&self, parent: &str) -> Vec<&Section> {
        self.descendants(&self.full_name(parent)).iter().filter_map(|name| self.section(name)).collect()
    }

    /// The full name of each class that an archetype names, and where it does so.
    pub fn classes(&self) -> Vec<(String, Place)> {
        let classes: BTreeSet<_> = self.sections().filter_map(Section::class).collect();
        classes.into_iter().map(|(class, place)| (class, place.clone())).collect()
    }

    /// Each `section.key` that several mods set, with those mods in order. The last wins.
    pub fn contested(&self) -> Vec<(String, Vec<String>)> {
        let drafts = self.drafts.iter().filter(|(_, draft)| draft.section.is_some());
        drafts.flat_map(|(name, draft)| layer::contested(name, &draft.layers)).collect()
    }

    /// The section that a name is likely a misspelling of.
    pub fn similar(&self, name: &str) -> Option<&str> {
        const COMPARED: usize = 5000;
        suggest(name, self.sections().take(COMPARED).map(|section| section.name.as_str()))
    }

    /// What is wrong in the files, and between them: missing parents, rings, and patches with no target.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| {
            let between = self.drafts.values().flat_map(|draft| &draft.problems).take(source::MOST_PROBLEMS * 2);
            let between = between.map(|(problem, unknown)| {
                problem.clone().or_did_you_mean(unknown.as_ref().and_then(|name| self.similar(name)))
            });
            self.file_problems.iter().cloned().chain(between).collect()
        })
    }
}
