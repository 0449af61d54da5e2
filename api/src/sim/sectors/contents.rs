//! Asking for a sector's files, and taking what was read on the tick that it is due.

use std::sync::Arc;

use tidelock_vfs::Vfs;
use tidelock_vfs::data::{Cell, Grid, Sector};

use super::ground::Ground;
use super::map::{Map, Stage};
use super::reader::Reader;
use crate::mistakes::{bare, problem_from};
use crate::sim::Sim;

/// A sector that has been read, with all done that needs no world.
pub struct Contents {
    /// Without its terrain.
    sector: Sector,
    groups: Vec<Vec<usize>>,
    ground: Option<Ground>,
    held: Vec<Arc<Vec<u8>>>,
}

impl Contents {
    fn read(vfs: &Vfs, grid: &Grid, cell: Cell, wants_things: bool) -> Self {
        let (mut sector, mut held) = (Sector::read(vfs, grid, cell), Vec::new());
        for file in &sector.outline.preload {
            file.hold(vfs).map_or_else(|problem| sector.problems.push(problem), |bytes| held.push(bytes));
        }
        sector.level.take_if(|_| !wants_things);
        let groups = sector.level.as_ref().map_or(Vec::new(), |level| level.groups());
        let ground = sector.terrain.take().map(|terrain| Ground::new(terrain, grid.size));
        Self { sector, groups, ground, held }
    }
}

impl Sim {
    /// Has a sector's outline read.
    pub(super) fn ask_survey(&self, map: &Map, cell: Cell, due: u64) {
        let (vfs, grid) = (self.setup.vfs.clone(), map.grid.clone());
        map.sector(cell).survey = Some(map.reader.ask(due, move || Sector::survey(&vfs, &grid, cell)));
    }

    /// Has a sector read, with its first tier of preloads.
    pub(super) fn ask_read(&self, map: &Map, cell: Cell, due: u64) {
        let (vfs, grid) = (self.setup.vfs.clone(), map.grid.clone());
        let wants_things = !map.visited(cell).is_some_and(|visited| visited.field("is_full").is_true());
        map.sector(cell).read = Some(map.reader.ask(due, move || Contents::read(&vfs, &grid, cell, wants_things)));
    }

    /// Has the second tier read. Nothing waits for it: until it is there, a script's read goes to the disk.
    pub(super) fn ask_late_preloads(&self, map: &Map, cell: Cell) {
        let mut sector = map.sector(cell);
        let tickets = sector.outline.preload_later.iter().map(|file| {
            let (vfs, file) = (self.setup.vfs.clone(), file.clone());
            map.late_reader.ask(0, move || file.hold(&vfs))
        });
        sector.held_later = tickets.collect();
    }

    /// A save has a hash of all the files of each mod. For the level's, which may be many, this spares the first save
    /// reading them. Nothing waits for it.
    pub(super) fn hash_ahead(&self, map: &Map) {
        map.hashing.get_or_init(|| {
            let (reader, vfs, id) = (Reader::default(), self.setup.vfs.clone(), self.mods[map.owner].id.clone());
            let hash =
                move || tracing::trace_span!("read", name = id.as_str()).in_scope(|| drop(vfs.content_hash(&id)));
            let ticket = reader.ask(0, hash);
            (reader, ticket)
        });
    }

    /// Waits for a sector's outline.
    pub(super) fn take_survey(&self, map: &Map, cell: Cell) {
        let mut sector = map.sector(cell);
        if let Some(survey) = sector.survey.take() {
            sector.outline = survey.wait();
        }
    }

    /// Waits for a sector's contents, and notes what is to go in. It runs no script.
    pub(super) fn take_read(&self, map: &Map, cell: Cell) {
        let Some(read) = map.sector(cell).read.take() else { return };
        let Contents { sector: Sector { outline, level, mut is_broken, problems, .. }, groups, ground, held } =
            read.wait();
        problems.into_iter().for_each(|problem| self.setup.output.problem(problem));
        if let Some((ground, why)) = ground.as_ref().and_then(|it| Some((it, self.class_named(&it.class).err()?))) {
            let mut problem = problem_from(&format!(
                "sector {}, {} is left empty, for the `class` of its terrain: {why}",
                cell.0, cell.1
            ));
            let name = bare(&ground.class);
            problem
                .help
                .get_or_insert(format!("declare it with world.class({name:?}, {{}}), or name another as `class`"));
            self.setup.output.problem(ground.place.blame(problem));
            is_broken = true;
        }
        if !is_broken {
            self.renew_ground(map, cell, ground.as_ref());
        }
        let work = (!is_broken).then(|| self.work_for(map, cell, ground, level, groups));
        let mut sector = map.sector(cell);
        (sector.outline, sector.work, sector.is_broken, sector.held) = (outline, work, is_broken, held);
    }

    /// Takes the reads that are due, and waits for any that is late.
    pub(super) fn take_due_reads(&self, map: &Map) {
        let due = |stage| map.at_stage(stage).into_iter().filter(|cell| map.sector(*cell).due <= self.tick.get());
        for cell in due(Stage::Surveying) {
            self.take_survey(map, cell);
            map.set_stage(cell, Stage::Surveyed);
        }
        for cell in due(Stage::Reading) {
            self.take_read(map, cell);
            self.pin_ground(map, cell, true);
            map.set_stage(cell, Stage::Filling);
        }
    }
}
