//! Levels: lists of entities, with the references between them resolved.

mod from_toml;
mod from_xml;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::files::below;
use super::refusal::{Refusal, refuse, text};
use super::source::Source;
use super::{Grid, Key, Keys, Place, grid};
use crate::path::extension;
use crate::{Problem, Vfs, limits, suggest};

const FORMATS: [&str; 2] = ["toml", "xml"];

/// What an entry is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A class, by its full name.
    Class(String),
    /// An archetype, as it is written.
    Archetype(String),
}

/// How an entry is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// Pitch, yaw and roll, in radians.
    Angles([f32; 3]),
    /// A unit quaternion, as x, y, z and w.
    Quaternion([f32; 4]),
}

/// What one entity's event sets off in another. `T` is how the other is named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventTarget<T = usize> {
    /// The event that the entity broadcasts.
    pub on: String,
    /// The other.
    pub target: T,
    /// The event that the other is sent.
    pub send: String,
}

/// One entity of a level. It refers to others by their index in [`Level::entries`].
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where it starts.
    pub place: Place,
    /// What it is made from.
    pub kind: Kind,
    /// For `world.find`.
    pub name: Option<String>,
    /// What tells it from the others across edits of the file: its id, or else its name if it is the first with that.
    pub label: Option<String>,
    /// With Y up, and from its parent if it has one; so are `turn` and `scale`.
    pub position: Option<[f32; 3]>,
    /// Its rotation.
    pub turn: Option<Turn>,
    /// A factor for each of its own axes.
    pub scale: Option<[f32; 3]>,
    /// Its other fields.
    pub fields: Keys,
    /// What it is attached to. No chain of parents is a ring.
    pub parent: Option<usize>,
    /// Its named links.
    pub links: Vec<(String, usize)>,
    /// What its events set off.
    pub events: Vec<EventTarget>,
}

/// An entry whose references are still ids or names.
struct Unlinked {
    entry: Entry,
    id: Option<String>,
    parent: Option<Arc<Key>>,
    links: Vec<(String, Arc<Key>)>,
    events: Vec<EventTarget<Arc<Key>>>,
}

fn triple(name: &str, key: &Key) -> Result<[f32; 3], Refusal> {
    key.value.numbers().ok_or_else(|| refuse(name, key, "three numbers, with commas between them"))
}

fn scale(name: &str, key: &Key) -> Result<[f32; 3], Refusal> {
    let factors = key.value.numbers().or_else(|| key.value.numbers().map(|[factor]| [factor; 3]));
    let factors = factors.filter(|factors| factors.iter().all(|factor| *factor > 0.0));
    factors.ok_or_else(|| refuse(name, key, "one number or three, each above zero"))
}

impl Unlinked {
    /// `keys` are the format's words for a class and an archetype, with what the entry gives for each.
    fn new(place: Place, keys: [(&str, Option<&Arc<Key>>); 2]) -> Result<Self, Refusal> {
        let kind = match keys {
            [_, (word, Some(key))] => Kind::Archetype(text(word, key)?),
            [(word, Some(key)), _] => Kind::Class(place.full_name(&text(word, key)?)),
            [(class, _), (archetype, _)] => {
                return Err((place, Problem::error(format!("it has neither `{class}` nor `{archetype}`"))));
            }
        };
        let (name, label, position, turn, scale, fields, parent, links, events) = Default::default();
        let entry = Entry { place, kind, name, label, position, turn, scale, fields, parent, links, events };
        Ok(Self { entry, id: None, parent: None, links: Vec::new(), events: Vec::new() })
    }
}

/// A level file.
#[derive(Clone, Debug)]
pub struct Level {
    /// A `MOD_ID/PATH`.
    pub path: String,
    /// The sound entries, in the order of the file.
    pub entries: Vec<Entry>,
    /// Its sectors, if it has any.
    pub grid: Option<Arc<Grid>>,
    /// Why the other entries are left out, and what is wrong with the grid.
    pub problems: Vec<Problem>,
    /// The keys that have a meaning only where the file is a sector.
    pub(super) sector_keys: Keys,
    /// Whether the whole file is unreadable.
    pub(super) is_left_out: bool,
}

impl Level {
    /// The full path of a level. `path` may start at the root or the `levels/` of one of `homes`, and lack its ending.
    pub fn find<'a>(vfs: &Vfs, path: &str, homes: impl Iterator<Item = &'a str> + Clone) -> Result<String, Problem> {
        let folders = homes.clone().flat_map(|home| [format!("{home}/"), format!("{home}/levels/")]);
        let candidates = [String::new()].into_iter().chain(folders);
        let candidates = candidates.flat_map(|folder| ["", ".toml", ".xml"].map(|end| format!("{folder}{path}{end}")));
        let mut found = candidates.filter_map(|path| vfs.find(&path)).filter(|it| FORMATS.contains(&&*extension(it)));
        found.next().map(Into::into).ok_or_else(|| {
            let known = Self::paths(vfs);
            let listed = known.iter().take(10).map(String::as_str).collect::<Vec<_>>().join(", ");
            let help =
                if known.is_empty() { "no mod has a .toml or .xml file in levels/" } else { "the levels include " };
            Problem::error(format!("there is no level `{path}`")).help(format!("{help}{listed}"))
        })
    }

    /// The files in the `levels/` folders of all mods.
    pub fn paths(vfs: &Vfs) -> Vec<String> {
        vfs.mods().iter().flat_map(|loaded| below(vfs, &format!("{}/levels", loaded.id), &FORMATS)).collect()
    }

    /// Reads a path that [`Level::find`] or [`Level::paths`] gave.
    pub fn load(vfs: &Vfs, path: &str) -> Self {
        let source = Source::read(vfs, path);
        let (read, mut sector_keys) =
            if extension(path) == "xml" { (from_xml::entries(&source), Keys::new()) } else { from_toml::read(&source) };
        let entries = link(&source, read);
        let grid = sector_keys.remove(grid::KEY).and_then(|key| Grid::read(&source, &key)).map(Arc::new);
        let is_left_out = source.is_left_out();
        Self { path: path.into(), entries, grid, problems: source.finish(), sector_keys, is_left_out }
    }

    /// For a file that is loaded as a level, a warning about what only a sector can have.
    pub fn idle_sector_keys(&self) -> Option<Problem> {
        let (name, key) = self.sector_keys.iter().min_by_key(|(_, key)| key.place.line)?;
        let problem = Problem::warning(format!("`{name}` is ignored, as this file is not a sector of any level"));
        Some(key.place.blame(problem.help("name it as a `file` in a level's `[[grid.sectors]]`")))
    }

    /// The indexes of the entries, in the smallest groups that no reference leaves, and else in the order of the file.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        fn first(earlier: &mut [usize], mut at: usize) -> usize {
            while earlier[at] != at {
                earlier[at] = earlier[earlier[at]];
                at = earlier[at];
            }
            at
        }
        let mut earlier = Vec::from_iter(0..self.entries.len());
        for (at, entry) in self.entries.iter().enumerate() {
            let links = entry.links.iter().map(|(_, target)| *target);
            for other in links.chain(entry.parent).chain(entry.events.iter().map(|event| event.target)) {
                let (a, b) = (first(&mut earlier, at), first(&mut earlier, other));
                earlier[a.max(b)] = a.min(b);
            }
        }
        let mut groups = BTreeMap::<usize, Vec<usize>>::new();
        (0..earlier.len()).for_each(|at| groups.entry(first(&mut earlier, at)).or_default().push(at));
        groups.into_values().collect()
    }
}

/// Where the ids and names of a level lead.
#[derive(Default)]
struct Index {
    ids: BTreeMap<String, usize>,
    names: BTreeMap<String, usize>,
    /// How many suggestions have been looked for.
    misses: usize,
}

impl Index {
    fn add(&mut self, source: &Source, mut read: Unlinked, earlier: &[Unlinked]) -> Result<Unlinked, Refusal> {
        let (entry, line) = (&mut read.entry, |index: usize| earlier[index].entry.place.line);
        if let Some(id) = &read.id {
            let first = *self.ids.entry(id.clone()).or_insert(earlier.len());
            if first < earlier.len() {
                let problem = Problem::error(format!("its id {id} is that of the entry on line {}", line(first)));
                return Err((entry.place.clone(), problem));
            }
            entry.label = Some(format!("id {id}"));
        }
        if let Some(name) = &entry.name {
            let first = *self.names.entry(name.clone()).or_insert(earlier.len());
            if first < earlier.len() {
                let problem = Problem::warning(format!("the entry on line {} is named `{name}` too", line(first)));
                source.report(&entry.place, problem.help("`world.find` and links by name give the first"));
            } else {
                entry.label.get_or_insert_with(|| format!("name {name}"));
            }
        }
        Ok(read)
    }

    fn follow(&mut self, source: &Source, key: &Key) -> Option<usize> {
        let text = key.value.text().unwrap_or_default();
        let found = self.ids.get(&text).or(self.names.get(&text)).copied();
        if found.is_none() {
            self.misses += 1;
            let names = self.names.keys().map(String::as_str);
            let problem =
                Problem::error(format!("no entity of this level has the id or name {}", key.value.describe()));
            let guess = if self.misses < 20 { suggest(&text, names) } else { None };
            source.report(&key.place, problem.or_did_you_mean(guess));
        }
        found
    }
}

/// Notes every id and name first, so that a reference may point up or down the file.
fn link(source: &Source, read: Vec<Result<Unlinked, Refusal>>) -> Vec<Entry> {
    let (mut index, mut sound) = (Index::default(), Vec::new());
    for read in read {
        match read.and_then(|read| index.add(source, read, &sound)) {
            Ok(read) => sound.push(read),
            Err((place, problem)) => source.report(
                &place,
                Problem { message: format!("this entity is left out: {}", problem.message), ..problem },
            ),
        }
    }
    let linked = sound.into_iter().map(|Unlinked { mut entry, parent, links, events, .. }| {
        entry.parent = parent.and_then(|key| index.follow(source, &key));
        entry.links.extend(links.into_iter().filter_map(|(name, key)| Some((name, index.follow(source, &key)?))));
        for EventTarget { on, target, send } in events {
            entry.events.extend(index.follow(source, &target).map(|target| EventTarget { on, target, send }));
        }
        entry
    });
    let mut entries: Vec<_> = linked.collect();
    for at in 0..entries.len() {
        if std::iter::successors(entries[at].parent, |up| entries[*up].parent).nth(limits::NESTING).is_some() {
            let message = format!("this entity's parents form a cycle, or are more than {} deep", limits::NESTING);
            source.report(&entries[at].place, Problem::error(message));
            entries[at].parent = None;
        }
    }
    entries
}
