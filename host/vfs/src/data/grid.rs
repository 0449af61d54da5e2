//! A level's `[grid]`: which sectors there are, and where their files lie.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::refusal::{Refusal, refuse, table, text, unknown_keys};
use super::source::Source;
use super::{Key, Keys, Place, Value};
use crate::{Problem, Vfs, normalize};

/// The key of a level that declares its grid.
pub(super) const KEY: &str = "grid";

const MOST_SECTORS: usize = 65_536;
/// Blocks may overlap, so this bounds the work of reading them.
const MOST_LISTED: u64 = 1 << 20;
/// How far from the origin the world goes, in metres.
const FARTHEST: f32 = 1e7;

/// A sector's place in its grid: X and Z, each divided by the grid's size and rounded down.
pub type Cell = (i32, i32);

/// What one `[[grid.sectors]]` says of its sectors.
#[derive(Debug)]
pub(super) struct Block {
    pub file: Option<Arc<Key>>,
    /// The grid's `terrain`, and then its own.
    pub terrain: Vec<Arc<Key>>,
}

/// The sectors of a level.
#[derive(Debug)]
pub struct Grid {
    /// Where it is declared.
    pub place: Place,
    /// The side of a sector, in metres.
    pub size: f32,
    /// How near an observer a sector loads, if the level says.
    pub distance: Option<f32>,
    /// Seconds from asking for a read to using it.
    pub read_time: f32,
    /// How many entities go in in one tick.
    pub things_per_tick: usize,
    pub(super) blocks: BTreeMap<Cell, Arc<Block>>,
}

/// Two whole numbers, as a cell.
pub(super) fn cell_in(value: &Value) -> Option<Cell> {
    let [x, z] = value.numbers().filter(|pair: &[f32; 2]| pair.iter().all(|it| it.fract() == 0.0 && it.abs() < 1e7))?;
    Some((x as i32, z as i32))
}

/// The full path of what is named at `place`, with a cell in the place of `{x}` and `{z}`. It may start beside the file
/// that names it, at that file's mod, or with a mod's id.
pub(super) fn locate(vfs: &Vfs, place: &Place, written: &str, (x, z): Cell) -> Result<String, Refusal> {
    let written = written.replace("{x}", &x.to_string()).replace("{z}", &z.to_string());
    let beside = place.file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let home = place.file.split('/').next().unwrap_or_default();
    let paths = [format!("{beside}/{written}"), format!("{home}/{written}"), written.clone()];
    let folder = |path: &String| normalize(path).filter(|path| path.contains('/') && !vfs.list(path).is_empty());
    paths.iter().find_map(|path| vfs.find(path).map(str::to_owned).or_else(|| folder(path))).ok_or_else(|| {
        let problem = Problem::error(format!("there is no file `{written}`"));
        (place.clone(), problem.help(format!("a path starts at {beside}/, at {home}/, or with a mod's id")))
    })
}

fn number(keys: &Keys, name: &str, range: RangeInclusive<f32>) -> Result<Option<f32>, Refusal> {
    let read = |key: &Arc<Key>| {
        let number = key.value.number().map(|number| number as f32).filter(|number| range.contains(number));
        number.ok_or_else(|| refuse(name, key, &format!("a number from {} to {}", range.start(), range.end())))
    };
    keys.get(name).map(read).transpose()
}

impl Grid {
    /// Reports what is wrong. A bad block is left out, and a grid with no sound `size` is none.
    pub(super) fn read(source: &Source, key: &Key) -> Option<Self> {
        let report = |(place, problem): Refusal| source.report(&place, problem);
        let keys = table(KEY, key).map_err(report).ok()?;
        let known = ["size", "distance", "read_time", "things_per_tick", "terrain", "sectors"];
        unknown_keys(keys, &known, "[grid]").into_iter().for_each(report);
        let lacks = |name: &str, help: &str| {
            report((key.place.clone(), Problem::error(format!("this grid has no `{name}`")).help(help)));
        };
        let Some(size) = number(keys, "size", 16.0..=100_000.0).map_err(report).ok()? else {
            lacks("size", "give the side of a sector in metres, as in `size = 128`");
            return None;
        };
        let optional = |name, range| number(keys, name, range).map_err(report).ok().flatten();
        let mut grid = Self {
            place: key.place.clone(),
            size,
            distance: optional("distance", 0.0..=FARTHEST),
            read_time: optional("read_time", 0.0..=10.0).unwrap_or(0.25),
            things_per_tick: optional("things_per_tick", 1.0..=100_000.0).map_or(50, |count| count as usize),
            blocks: BTreeMap::new(),
        };
        let Some(list) = keys.get("sectors") else {
            lacks("sectors", "add `[[grid.sectors]]`, with `from`, `to` and `file`");
            return None;
        };
        let mut listed = 0;
        for value in list.value.items() {
            let block = Key { value, place: list.place.clone() };
            grid.add(source, &block, keys.get("terrain"), &mut listed).unwrap_or_else(report);
        }
        Some(grid)
    }

    fn add(&mut self, source: &Source, key: &Key, terrain: Option<&Arc<Key>>, listed: &mut u64) -> Result<(), Refusal> {
        let keys = table("sectors", key)?;
        for (place, problem) in unknown_keys(keys, &["from", "to", "file", "terrain"], "[[grid.sectors]]") {
            source.report(&place, problem);
        }
        let place = keys.values().map(|key| &key.place).min().unwrap_or(&key.place).clone();
        let corner = |name: &str| {
            let is_in_world = |&(x, z): &Cell| (x.abs().max(z.abs()) + 1) as f32 * self.size <= FARTHEST;
            let kind = "two whole numbers, for a sector within 10,000 km of the origin";
            let read = |key: &Arc<Key>| cell_in(&key.value).filter(is_in_world).ok_or_else(|| refuse(name, key, kind));
            keys.get(name).map(read).transpose()
        };
        let no_corner = || Problem::error("these sectors have no `from`").help("write `from = [X, Z]`");
        let from = corner("from")?.ok_or_else(|| (place.clone(), no_corner()))?;
        let to = corner("to")?.unwrap_or(from);
        keys.get("file").map(|key| text("file", key)).transpose()?;

        let (xs, zs) = (from.0.min(to.0)..=from.0.max(to.0), from.1.min(to.1)..=from.1.max(to.1));
        let cells = || xs.clone().flat_map(|x| zs.clone().map(move |z| (x, z)));
        *listed += u64::from(from.0.abs_diff(to.0) + 1) * u64::from(from.1.abs_diff(to.1) + 1);
        let added = || cells().filter(|cell| !self.blocks.contains_key(cell)).count();
        if *listed > MOST_LISTED || self.blocks.len() + added() > MOST_SECTORS {
            let problem = Problem::error("these sectors are left out, as a grid has at most 65,536");
            return Err((place, problem.help("`from` and `to` count sectors, not metres")));
        }
        let terrain = terrain.into_iter().chain(keys.get("terrain")).cloned().collect();
        let block = Arc::new(Block { file: keys.get("file").cloned(), terrain });
        self.blocks.extend(cells().map(|cell| (cell, block.clone())));
        Ok(())
    }

    /// Its cells, by X and then by Z.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.blocks.keys().copied()
    }

    /// Its cells from one corner to the other, which is not before it on either axis.
    pub fn cells_within(&self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        (from.0..=to.0).flat_map(move |x| self.blocks.range((x, from.1)..=(x, to.1)).map(|(cell, _)| *cell))
    }

    /// Whether there is a sector in a cell.
    pub fn has(&self, cell: Cell) -> bool {
        self.blocks.contains_key(&cell)
    }

    /// The cell that a point is in, whether or not there is a sector in it.
    pub fn cell_at(&self, x: f32, z: f32) -> Cell {
        ((x / self.size).floor() as i32, (z / self.size).floor() as i32)
    }
}
