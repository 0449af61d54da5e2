//! Levels that are a grid of sectors.
//!
//! A wanted sector is read twice away from the main thread: first for its outline, which tells what it depends on and
//! whether it fits the budget, and then whole. Each read is due on a tick that is fixed when it is asked for, and no
//! decision looks at a read before then. A sector's things are made once and then live on, offline; only its terrain
//! and its preloads come and go.

mod api;
mod contents;
mod fill;
mod ground;
mod map;
mod plan;
mod reader;
mod wishes;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub use api::SECTORS;
use map::{Map, Stage, Tracked, by_cell};
use tidelock_vfs::Problem;
use tidelock_vfs::data::{Cell, Grid, Level};

use super::Sim;
use crate::vm::{Table, Value};

/// The key of the host's record under which saves keep that of the grid.
const RECORD: &str = "sectors";
/// After so many ticks with no observer and no sector, the modder is told why the world is empty.
const PATIENCE: u64 = 50;

/// The sectors of the present level.
#[derive(Default)]
pub struct Stream(RefCell<Option<Rc<Map>>>);

/// What changes if a grid's cells do.
fn shape_of(grid: &Grid) -> String {
    let cells: Vec<_> = grid.cells().flat_map(|(x, z)| [x, z]).flat_map(i32::to_le_bytes).collect();
    blake3::Hasher::new().update(&grid.size.to_le_bytes()).update(&cells).finalize().to_hex()[..32].into()
}

impl Sim {
    fn map(&self) -> Option<Rc<Map>> {
        self.stream.0.borrow().clone()
    }

    fn open_map(&self, path: &str, grid: Arc<Grid>, record: Table) -> Rc<Map> {
        let owner = self.owner_of_path(path).unwrap_or(self.mods.len() - 1);
        let map = Rc::new(Map::new(grid, owner, record));
        self.stream.0.replace(Some(map.clone()));
        map
    }

    /// Tells the world where ground has yet to come, unless the grid is as it was.
    fn lay_out(&self, map: &Map) {
        let (shape, size) = (shape_of(&map.grid), f64::from(map.grid.size));
        if map.record.field("shape").to_text().as_ref() == Some(&shape) {
            return;
        }
        if map.record.field("size").as_number() != Some(size) {
            for cell in by_cell(&map.record.field("visited")).into_keys() {
                _ = self.ground_of(map, cell).map(|ground| self.world_mut().teleport(ground.slot, map.centre(cell)));
            }
        }
        map.record.set_field("shape", self.vm.string(shape));
        map.record.set_field("size", size);
        let mut world = self.world_mut();
        world.set_sector_size(Some(map.grid.size));
        map.grid.cells().for_each(|cell| world.set_ground_missing(cell, !map.has_reached(cell, Stage::Loaded)));
    }

    /// Starts on the grid of a level that is being loaded.
    pub(super) fn begin_streaming(&self, level: &Level) {
        let Some(grid) = &level.grid else { return };
        if let Some(map) = self.map() {
            let problem = Problem::error(format!("this grid is ignored, as that of {} is in use", map.grid.place.file));
            let help = "there is one grid at a time; `game.set_mode` ends it";
            return self.setup.output.problem(grid.place.blame(problem.help(help)));
        }
        let [stages, visited, kept] = [(); 3].map(|()| self.vm.table().into());
        let path = self.vm.string(&level.path);
        let record = self.vm.record([("level", path), ("stages", stages), ("visited", visited), ("kept", kept)]);
        self.host_record().set_field(RECORD, record.clone());
        self.lay_out(&self.open_map(&level.path, grid.clone(), record));
    }

    /// Whether a tick would have to wait for the disk.
    pub(super) fn is_read_late(&self, tick: u64) -> bool {
        let is_late = |sector: &Tracked| {
            sector.due <= tick
                && (sector.survey.iter().any(|survey| !survey.is_done())
                    || sector.read.iter().any(|read| !read.is_done()))
        };
        self.map().is_some_and(|map| map.tracked().values().any(is_late))
    }

    /// Loads and unloads sectors, each tick, just before entities switch.
    pub(super) fn stream_sectors(&self) {
        // What a suspended mod's sectors hold could not be made, and would be lost.
        let Some(map) = self.map().filter(|map| !self.vm.guard().is_suspended(map.owner)) else { return };
        self.take_due_reads(&map);
        self.plan_sectors(&map);
        self.fill_sectors(&map);
        if map.is_settled() {
            self.hash_ahead(&map);
        }

        let is_idle = !self.world().is_observed() && map.tracked().is_empty();
        map.idle_ticks.set(if is_idle { map.idle_ticks.get() + 1 } else { 0 });
        if map.idle_ticks.get() == PATIENCE {
            let problem = Problem::note("no sector of this level is loaded yet, as there is no observer");
            let help = "call player:possess(entity) or world.add_observer(entity)";
            self.setup.output.problem(map.grid.place.blame(problem.help(help)));
        }
    }

    /// Takes up streaming in a restored game, before any script runs. It reads again what had been read, so an edit
    /// shows at once; with no edit, nothing changes.
    pub(super) fn resume_streaming(&self) {
        let Some(record) = self.host_record().field(RECORD).into_table() else { return };
        let path = record.field("level").to_text().unwrap_or_default();
        let level = self.setup.vfs.find(&path).map(|path| Level::load(&self.setup.vfs, path));
        let Some(grid) = level.and_then(|level| level.grid) else {
            let message = format!("the grid of {path} is gone or broken, so no sector comes or goes until it is back");
            self.setup.output.problem(Problem::warning(message));
            record.set_field("shape", Value::Nil);
            return self.world_mut().set_sector_size(None);
        };
        let map = &*self.open_map(&path, grid, record);
        let mut stages = map.saved_stages();
        for (&cell, &(stage, due)) in &stages {
            map.adopt_stage(cell, stage);
            map.sector(cell).due = due;
            match stage {
                _ if !map.grid.has(cell) => self.take_out(map, cell),
                Stage::Surveying => self.ask_survey(map, cell, due),
                Stage::Surveyed => self.ask_survey(map, cell, 0),
                Stage::Reading => {
                    self.ask_survey(map, cell, 0);
                    self.ask_read(map, cell, due);
                }
                Stage::Filling | Stage::Filled | Stage::Loaded => self.ask_read(map, cell, 0),
            }
        }
        self.lay_out(map);
        stages.retain(|cell, _| map.grid.has(*cell));
        for (cell, (stage, _)) in stages {
            match stage {
                Stage::Surveying => {}
                Stage::Surveyed | Stage::Reading => self.take_survey(map, cell),
                Stage::Filling => self.take_read(map, cell),
                Stage::Filled | Stage::Loaded => self.resume_filled(map, cell, stage),
            }
        }
    }

    fn resume_filled(&self, map: &Map, cell: Cell, stage: Stage) {
        self.take_read(map, cell);
        if self.has_work(map, cell) {
            map.set_stage(cell, Stage::Filling);
            return self.world_mut().set_ground_missing(cell, true);
        }
        map.sector(cell).work = None;
        if stage == Stage::Loaded {
            self.ask_late_preloads(map, cell);
        }
    }

    /// Forgets the level's sectors, as a mode ends and before its entities go.
    pub(super) fn end_streaming(&self) {
        self.stream.0.take();
        self.host_record().set_field(RECORD, Value::Nil);
        self.world_mut().set_sector_size(None);
    }
}
