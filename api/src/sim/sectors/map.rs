//! How far each sector has come, and the record that saves keep of it.
//!
//! The record is a table of `level` (its path), `size`, `shape` (a digest of the grid), `next` (the tick of the next
//! plan), and three tables with keys such as `"-1,4"`: `stages`, `visited`, and `kept` within each mod's id. All else
//! follows from the level's files, and a restore reads it again.

use std::cell::{OnceCell, Ref, RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use tidelock_vfs::Problem;
use tidelock_vfs::data::{Cell, Grid, Outline};

use super::contents::Contents;
use super::fill::Work;
use super::ground::Fingerprint;
use super::reader::{Reader, Ticket};
use crate::vm::{Table, Value};

/// The most sectors that one can bring in, itself among them.
pub const MOST_TOGETHER: usize = 64;

/// The steps by which a sector comes in.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Its outline is being read.
    #[default]
    Surveying,
    /// It waits for room, or for the outlines of its dependencies.
    Surveyed,
    /// It is being read. From here on it counts against the budget.
    Reading,
    /// Its ground and things are going in.
    Filling,
    /// It waits for its dependencies.
    Filled,
    Loaded,
}

const STAGES: [(Stage, &str); 6] = [
    (Stage::Surveying, "surveying"),
    (Stage::Surveyed, "surveyed"),
    (Stage::Reading, "reading"),
    (Stage::Filling, "filling"),
    (Stage::Filled, "filled"),
    (Stage::Loaded, "loaded"),
];

/// A sector that is in, or is wanted.
#[derive(Default)]
pub struct Tracked {
    pub stage: Stage,
    /// The tick at which its last read is, or was, due.
    pub due: u64,
    pub outline: Outline,
    pub survey: Option<Ticket<Outline>>,
    pub read: Option<Ticket<Contents>>,
    pub work: Option<Work>,
    pub is_broken: bool,
    pub fingerprint: Option<Fingerprint>,
    /// The preloads, which the `Vfs` serves while they are held here.
    pub held: Vec<Arc<Vec<u8>>>,
    pub held_later: Vec<Ticket<Result<Arc<Vec<u8>>, Problem>>>,
}

/// The memory of some sectors. A file that several preload counts once.
#[derive(Default)]
pub struct Account {
    pub bytes: u64,
    files: FxHashSet<Arc<str>>,
}

impl Account {
    /// What further sectors would add.
    pub fn extra<'a>(&self, outlines: impl Iterator<Item = &'a Outline>) -> Self {
        let mut extra = Self::default();
        for outline in outlines {
            let files = outline.preload.iter().chain(&outline.preload_later);
            let new = files.filter(|file| !self.files.contains(&file.path) && extra.files.insert(file.path.clone()));
            extra.bytes += outline.bytes + new.map(|file| file.bytes).sum::<u64>();
        }
        extra
    }

    pub fn add(&mut self, extra: Self) {
        self.bytes += extra.bytes;
        self.files.extend(extra.files);
    }
}

pub fn key_of((x, z): Cell) -> String {
    format!("{x},{z}")
}

/// The entries of one of the record's tables, by cell.
pub fn by_cell(table: &Value) -> BTreeMap<Cell, Value> {
    let cell = |(key, value): (String, Value)| {
        let (x, z) = key.split_once(',')?;
        Some(((x.parse().ok()?, z.parse().ok()?), value))
    };
    table.as_table().map(Table::named_entries).into_iter().flatten().filter_map(cell).collect()
}

/// The grid in use. Never run Lua while holding a borrow of it.
pub struct Map {
    pub grid: Arc<Grid>,
    /// The level's mod, which answers for what its sectors hold.
    pub owner: usize,
    pub record: Table,
    /// For the reads that fall due.
    pub reader: Reader,
    /// For `preload_later`, which must hold up none of those.
    pub late_reader: Reader,
    /// See [`Sim::hash_ahead`](crate::sim::Sim::hash_ahead).
    pub hashing: OnceCell<(Reader, Ticket<()>)>,
    /// For how many ticks nothing at all has asked for a sector.
    pub idle_ticks: std::cell::Cell<u64>,
    tracked: RefCell<BTreeMap<Cell, Tracked>>,
    /// Those that are neither surveyed nor loaded. A tick looks at no others.
    busy: RefCell<BTreeSet<Cell>>,
}

impl Map {
    pub fn new(grid: Arc<Grid>, owner: usize, record: Table) -> Self {
        let (reader, late_reader, hashing, idle_ticks, tracked, busy) = Default::default();
        Self { grid, owner, record, reader, late_reader, hashing, idle_ticks, tracked, busy }
    }

    pub fn tracked(&self) -> Ref<'_, BTreeMap<Cell, Tracked>> {
        self.tracked.borrow()
    }

    pub fn sector(&self, cell: Cell) -> RefMut<'_, Tracked> {
        RefMut::map(self.tracked.borrow_mut(), |tracked| tracked.entry(cell).or_default())
    }

    pub fn stage(&self, cell: Cell) -> Option<Stage> {
        self.tracked().get(&cell).map(|sector| sector.stage)
    }

    pub fn has_reached(&self, cell: Cell, stage: Stage) -> bool {
        self.stage(cell) >= Some(stage)
    }

    /// The sectors at a stage other than `Surveyed` or `Loaded`.
    pub fn at_stage(&self, stage: Stage) -> Vec<Cell> {
        self.busy.borrow().iter().copied().filter(|cell| self.stage(*cell) == Some(stage)).collect()
    }

    /// Whether there are sectors, and none is on its way.
    pub fn is_settled(&self) -> bool {
        self.busy.borrow().is_empty() && !self.tracked().is_empty()
    }

    /// The stages and due ticks that the record has.
    pub fn saved_stages(&self) -> BTreeMap<Cell, (Stage, u64)> {
        let read = |(cell, saved): (Cell, Value)| {
            let saved = saved.into_table()?;
            let name = saved.field("stage").to_text()?;
            let (stage, _) = STAGES.into_iter().find(|(_, known)| *known == name)?;
            Some((cell, (stage, saved.field("due").as_number()?.min(1e15) as u64)))
        };
        by_cell(&self.record.field("stages")).into_iter().filter_map(read).collect()
    }

    /// Sets a stage that the record has already.
    pub fn adopt_stage(&self, cell: Cell, stage: Stage) {
        self.sector(cell).stage = stage;
        let mut busy = self.busy.borrow_mut();
        _ = if matches!(stage, Stage::Surveyed | Stage::Loaded) { busy.remove(&cell) } else { busy.insert(cell) };
    }

    pub fn set_stage(&self, cell: Cell, stage: Stage) {
        self.adopt_stage(cell, stage);
        let (vm, due) = (self.record.vm(), self.sector(cell).due as f64);
        let saved = vm.record([("stage", vm.string(STAGES[stage as usize].1)), ("due", due.into())]);
        self.record.child("stages").set_field(&key_of(cell), saved);
        self.plan_soon();
    }

    /// Lets go of all that was read for a sector.
    pub fn forget(&self, cell: Cell) {
        self.tracked.borrow_mut().remove(&cell);
        self.busy.borrow_mut().remove(&cell);
        self.record.child("stages").set_field(&key_of(cell), Value::Nil);
        self.plan_soon();
    }

    pub fn plan_soon(&self) {
        self.record.set_field("next", 0.0);
    }

    /// What lasts of a sector that has been in: `ground`, `body` and `model`; `placed` or `is_full`.
    pub fn visited(&self, cell: Cell) -> Option<Table> {
        self.record.field("visited").into_table()?.field(&key_of(cell)).into_table()
    }

    /// [`Map::visited`], for changing it.
    pub fn visit(&self, cell: Cell) -> Table {
        self.record.child("visited").child(&key_of(cell))
    }

    /// A sector and all that it is known to depend on, each after its dependencies unless those form a ring.
    pub fn with_dependencies(&self, cell: Cell) -> Vec<Cell> {
        fn gather(tracked: &BTreeMap<Cell, Tracked>, cell: Cell, seen: &mut Vec<Cell>, order: &mut Vec<Cell>) {
            seen.push(cell);
            for &other in tracked.get(&cell).map_or(&[][..], |sector| &sector.outline.dependencies) {
                if seen.len() == MOST_TOGETHER {
                    break;
                } else if !seen.contains(&other) {
                    gather(tracked, other, seen, order);
                }
            }
            order.push(cell);
        }
        let mut order = Vec::new();
        gather(&self.tracked(), cell, &mut Vec::new(), &mut order);
        order
    }

    /// The bytes that count against the budget.
    pub fn memory(&self) -> u64 {
        let tracked = self.tracked();
        let counted = tracked.values().filter(|sector| sector.stage >= Stage::Reading);
        Account::default().extra(counted.map(|sector| &sector.outline)).bytes
    }

    pub fn cell_at(&self, position: Vec3) -> Cell {
        self.grid.cell_at(position.x, position.z)
    }

    pub fn centre(&self, (x, z): Cell) -> Vec3 {
        Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5) * self.grid.size
    }

    /// From a point to the nearest edge of a sector, whatever the height.
    pub fn distance(&self, position: Vec3, cell: Cell) -> f32 {
        let apart = (position - self.centre(cell)).abs() - self.grid.size / 2.0;
        Vec2::new(apart.x, apart.z).max(Vec2::ZERO).length()
    }

    /// From the nearest of some points; 0 if there are none.
    pub fn least_distance(&self, positions: &[Vec3], cell: Cell) -> f32 {
        positions.iter().map(|position| self.distance(*position, cell)).reduce(f32::min).unwrap_or(0.0)
    }
}
