//! One sector of a [`Grid`]. Its file is a level file that may also have the [`KEYS`].

use std::collections::BTreeSet;
use std::sync::Arc;

use super::grid::{cell_in, locate};
use super::refusal::{Refusal, refuse, text};
use super::terrain::{self, Terrain};
use super::{Cell, Grid, Key, Keys, Level, Value};
use crate::path::extension;
use crate::{Problem, Vfs};

/// What a sector's file has beside its entities.
pub(super) const KEYS: [&str; 4] = ["terrain", "dependencies", "preload", "preload_later"];

const MOST_PRELOADS: usize = 10_000;
/// What a point of terrain counts for: its height and colour, and their copies in physics and after a load.
const POINT_BYTES: u64 = 16;

/// A file that is kept in memory while its sector is in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Preload {
    /// A `MOD_ID/PATH`.
    pub path: Arc<str>,
    /// Its size, unpacked.
    pub bytes: u64,
}

/// What must be known of a sector to decide whether there is room for it. It depends on the files alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The other sectors that must be in with it.
    pub dependencies: Vec<Cell>,
    /// What its file and its terrain count for.
    pub bytes: u64,
    /// The files to read before it goes in.
    pub preload: Vec<Preload>,
    /// The files to read afterwards.
    pub preload_later: Vec<Preload>,
}

/// A sector, as its files have it.
#[derive(Debug, Default)]
pub struct Sector {
    /// What it needs.
    pub outline: Outline,
    /// Its file, if it has one, with its things. The problems are in [`Sector::problems`].
    pub level: Option<Level>,
    /// Its ground.
    pub terrain: Option<Terrain>,
    /// Whether its file or its terrain cannot be read, so that none of it can go in.
    pub is_broken: bool,
    /// What is wrong with it.
    pub problems: Vec<Problem>,
}

/// Marks the reading of a file in a trace.
pub(super) fn reading<T>(path: &str, read: impl FnOnce() -> T) -> T {
    tracing::trace_span!("read", name = path).in_scope(read)
}

fn files_at(vfs: &Vfs, path: String, files: &mut BTreeSet<Preload>) {
    match vfs.size(&path) {
        _ if files.len() > MOST_PRELOADS => {}
        Some(bytes) => drop(files.insert(Preload { path: path.into(), bytes })),
        None => vfs.list(&path).into_iter().for_each(|inner| files_at(vfs, inner, files)),
    }
}

impl Preload {
    /// Reads the file. While the result is kept, the [`Vfs`] serves the file from it.
    pub fn hold(&self, vfs: &Vfs) -> Result<Arc<Vec<u8>>, Problem> {
        reading(&self.path, || vfs.hold(&self.path))
    }
}

impl Sector {
    /// Reads the sector in a cell of a grid, but not its preloads.
    pub fn read(vfs: &Vfs, grid: &Grid, cell: Cell) -> Self {
        let (mut sector, keys) = Self::read_file(vfs, grid, cell);
        match keys.map(|keys| Terrain::read(vfs, &keys, cell)).transpose() {
            Ok(terrain) => sector.terrain = terrain,
            Err(refusal) => sector.fail(cell, refusal),
        }
        sector
    }

    /// The outline that [`Sector::read`] would give, for less work.
    pub fn survey(vfs: &Vfs, grid: &Grid, cell: Cell) -> Outline {
        Self::read_file(vfs, grid, cell).0.outline
    }

    /// All but the terrain, and the keys that describe that.
    fn read_file(vfs: &Vfs, grid: &Grid, cell: Cell) -> (Self, Option<Keys>) {
        let mut sector = Self::default();
        let Some(block) = grid.blocks.get(&cell) else { return (sector, None) };
        let mut layers = block.terrain.clone();
        if let Some(key) = &block.file {
            match Self::path_of(vfs, key, cell) {
                Ok(path) => layers.extend(sector.take_in(vfs, grid, cell, reading(&path, || Level::load(vfs, &path)))),
                Err(refusal) => sector.fail(cell, refusal),
            }
        }
        if sector.is_broken {
            return (sector, None);
        }
        let keys = terrain::merge(&layers, &mut sector.problems).map_err(|refusal| sector.fail(cell, refusal));
        let own = layers.get(block.terrain.len()).filter(|own| matches!(own.value, Value::Table(_)));
        if let (Ok(None), Some(own)) = (&keys, own) {
            sector.report((own.place.clone(), Problem::warning("this terrain is ignored, as it has no `heights`")));
        }
        let keys = keys.ok().flatten();
        sector.outline.bytes += keys.as_ref().map_or(0, |keys| terrain::points(vfs, keys, cell) * POINT_BYTES);
        (sector, keys)
    }

    fn path_of(vfs: &Vfs, key: &Key, cell: Cell) -> Result<String, Refusal> {
        let path = locate(vfs, &key.place, &text("file", key)?, cell)?;
        let is_level = matches!(&*extension(&path), "toml" | "xml") && vfs.exists(&path);
        if is_level { Ok(path) } else { Err(refuse("file", key, "a .toml or .xml file")) }
    }

    fn fail(&mut self, (x, z): Cell, (place, problem): Refusal) {
        let message = format!("sector {x}, {z} is left empty: {}", problem.message);
        self.problems.push(place.blame(Problem { message, ..problem }));
        self.is_broken = true;
    }

    fn report(&mut self, (place, problem): Refusal) {
        if self.problems.len() < super::source::MOST_PROBLEMS {
            self.problems.push(place.blame(problem));
        }
    }

    /// Takes what a sector's file says. Returns its `terrain`.
    fn take_in(&mut self, vfs: &Vfs, grid: &Grid, cell: Cell, mut level: Level) -> Option<Arc<Key>> {
        (self.problems, self.is_broken) = (std::mem::take(&mut level.problems), level.is_left_out);
        if let Some(inner) = level.grid.take() {
            self.report((inner.place.clone(), Problem::error("a sector cannot have a `grid` of its own")));
        }
        for entry in &level.entries {
            for (name, key) in KEYS[1..].iter().filter_map(|name| entry.fields.get_key_value(*name)) {
                let problem = Problem::warning(format!("here `{name}` is only a field of this entity"));
                self.report((key.place.clone(), problem.help("for the sector, put it above the first `[...]`")));
            }
        }
        let mut keys = std::mem::take(&mut level.sector_keys);
        let dependencies = keys.get("dependencies").map_or(Vec::new(), |key| self.dependencies(grid, key));
        let [preload, later] = ["preload", "preload_later"]
            .map(|name| keys.get(name).map_or(BTreeSet::new(), |key| self.preloads(vfs, name, key, cell)));
        self.outline = Outline {
            dependencies: dependencies.into_iter().filter(|other| *other != cell).collect(),
            bytes: if self.is_broken { 0 } else { vfs.size(&level.path).unwrap_or(0) },
            preload_later: later.difference(&preload).cloned().collect(),
            preload: preload.into_iter().collect(),
        };
        self.level = Some(level);
        keys.remove("terrain")
    }

    fn dependencies(&mut self, grid: &Grid, key: &Key) -> Vec<Cell> {
        let listed = || key.value.items().iter().map(cell_in).collect::<Option<BTreeSet<_>>>();
        let Some(cells) = cell_in(&key.value).map(|one| BTreeSet::from([one])).or_else(listed) else {
            self.report(refuse("dependencies", key, "a list of sectors, such as [[0, 1], [1, 1]]"));
            return Vec::new();
        };
        let (known, unknown): (Vec<_>, Vec<_>) = cells.into_iter().partition(|cell| grid.has(*cell));
        for (x, z) in unknown {
            self.report((key.place.clone(), Problem::error(format!("the level has no sector {x}, {z} to depend on"))));
        }
        known
    }

    fn preloads(&mut self, vfs: &Vfs, name: &str, key: &Key, cell: Cell) -> BTreeSet<Preload> {
        let mut files = BTreeSet::new();
        for item in key.value.items().iter().take(MOST_PRELOADS + 1) {
            let path = match item {
                Value::Text(written) => locate(vfs, &key.place, written, cell),
                _ => Err(refuse(name, key, "a list of files or folders")),
            };
            path.map_or_else(|refusal| self.report(refusal), |path| files_at(vfs, path, &mut files));
        }
        if files.len() > MOST_PRELOADS {
            self.report((
                key.place.clone(),
                Problem::error(format!("`{name}` has more files than the limit of 10,000")),
            ));
            files.clear();
        }
        files
    }
}
