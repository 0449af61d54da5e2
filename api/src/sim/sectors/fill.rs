//! Putting sectors in, a little each tick, and taking them out.

use std::collections::{BTreeMap, VecDeque};

use tidelock_vfs::data::{Cell, Entry, Kind, Level};

use super::ground::Ground;
use super::map::{Map, Stage};
use crate::sim::Sim;
use crate::vm::Value;

/// What of a sector is to go in.
pub struct Work {
    ground: Option<Ground>,
    level: Option<Level>,
    /// The entries that have not been made, in the groups that go in together.
    groups: VecDeque<Vec<usize>>,
}

/// What is left of a tick's share.
struct Allowance {
    has_ground: bool,
    things: usize,
}

/// What the record counts an entry as, in `placed`, while its sector is half full. A place in the file would mean
/// another entry after an edit.
fn tally_name(entry: &Entry) -> String {
    entry.label.clone().unwrap_or_else(|| match &entry.kind {
        Kind::Class(name) => format!("class {name}"),
        Kind::Archetype(name) => format!("archetype {name}"),
    })
}

impl Sim {
    pub(super) fn work_for(
        &self,
        map: &Map,
        cell: Cell,
        ground: Option<Ground>,
        level: Option<Level>,
        mut groups: Vec<Vec<usize>>,
    ) -> Work {
        if let Some((placed, level)) =
            map.visited(cell).and_then(|it| it.field("placed").into_table()).zip(level.as_ref())
        {
            let counts =
                placed.named_entries().into_iter().map(|(name, count)| (name, count.as_number().unwrap_or(0.0)));
            let mut left: BTreeMap<_, _> = counts.collect();
            let mut is_new = |index: &usize| {
                let count = left.get_mut(&tally_name(&level.entries[*index])).filter(|count| **count >= 1.0);
                count.map(|count| *count -= 1.0).is_none()
            };
            groups.iter_mut().for_each(|group| group.retain(&mut is_new));
            groups.retain(|group| !group.is_empty());
        }
        Work { ground, level, groups: groups.into() }
    }

    /// Whether a sector that had been filled has more to go in, as an edit can bring about.
    pub(super) fn has_work(&self, map: &Map, cell: Cell) -> bool {
        let left = map.sector(cell).work.as_ref().map(|work| (!work.groups.is_empty(), work.ground.is_some()));
        left.is_some_and(|(has_things, has_ground)| has_things || has_ground && self.lacks_ground(map, cell))
    }

    /// Does a tick's share of the work, nearest sector first, and ends the loads that are whole.
    pub(super) fn fill_sectors(&self, map: &Map) {
        let mut filling = map.at_stage(Stage::Filling);
        if filling.len() > 1 {
            let observers: Vec<_> = self.world().observers().collect();
            // Floats that are not negative sort as their bits do.
            filling.sort_by_cached_key(|cell| map.least_distance(&observers, *cell).to_bits());
        }
        let mut allowance = Allowance { has_ground: true, things: map.grid.things_per_tick };
        for together in filling.into_iter().map(|cell| map.with_dependencies(cell)) {
            if together.iter().all(|cell| map.has_reached(*cell, Stage::Filling)) {
                let mut unfilled = together.into_iter().filter(|cell| map.stage(*cell) == Some(Stage::Filling));
                _ = unfilled.all(|cell| self.fill(map, cell, &mut allowance));
            }
        }

        let mut whole = map.at_stage(Stage::Filled);
        whole.retain(|cell| map.with_dependencies(*cell).into_iter().all(|it| map.has_reached(it, Stage::Filled)));
        for &cell in &whole {
            map.set_stage(cell, Stage::Loaded);
            self.world_mut().set_ground_missing(cell, false);
            self.ask_late_preloads(map, cell);
        }
        whole.into_iter().for_each(|cell| self.announce_sector("sector_loaded", cell));
    }

    /// Returns whether all of the sector is in now.
    fn fill(&self, map: &Map, cell: Cell, allowance: &mut Allowance) -> bool {
        let mut work = map.sector(cell).work.take();
        let is_done = work.as_mut().is_none_or(|work| {
            self.fill_ground(map, cell, work, allowance) && self.fill_things(map, cell, work, allowance)
        });
        if is_done {
            map.set_stage(cell, Stage::Filled);
            // Freeing a long list of entries takes a while.
            map.reader.discard(work);
        } else {
            map.sector(cell).work = work;
        }
        is_done
    }

    fn fill_ground(&self, map: &Map, cell: Cell, work: &Work, allowance: &mut Allowance) -> bool {
        let Some(ground) = &work.ground else { return true };
        let is_held_up = self.lacks_ground(map, cell) && !std::mem::take(&mut allowance.has_ground);
        if is_held_up || self.vm.guard().is_suspended(map.owner) {
            return false;
        }
        self.lay_ground(map, cell, ground);
        !self.is_ground_switching(map, cell)
    }

    fn fill_things(&self, map: &Map, cell: Cell, work: &mut Work, allowance: &mut Allowance) -> bool {
        let Some(level) = work.level.as_ref().filter(|_| !work.groups.is_empty()) else { return true };
        let mut batch = Vec::new();
        // A group that is larger than a tick's share has a tick to itself.
        while let Some(group) = work
            .groups
            .pop_front_if(|group| group.len() <= allowance.things || allowance.things == map.grid.things_per_tick)
        {
            allowance.things = allowance.things.saturating_sub(group.len());
            batch.extend(group);
        }
        if batch.is_empty() {
            return false;
        }
        // Fewer are tried only if the mod is suspended, and the reload that ends that works the groups out again.
        let (tried, _) = self.vm.as_owner(map.owner, || self.make_entries(level, &batch));
        let (visited, is_full) = (map.visit(cell), work.groups.is_empty() && tried == batch.len());
        if is_full {
            visited.set_field("is_full", true);
            visited.set_field("placed", Value::Nil);
        } else {
            let placed = visited.child("placed");
            for name in batch[..tried].iter().map(|index| tally_name(&level.entries[*index])) {
                placed.set_field(&name, placed.field(&name).as_number().unwrap_or(0.0) + 1.0);
            }
            work.groups.extend(Some(batch.split_off(tried)).filter(|rest| !rest.is_empty()));
        }
        is_full
    }

    /// Frees a sector's terrain and preloads. It runs no script.
    pub(super) fn take_out(&self, map: &Map, cell: Cell) {
        if map.has_reached(cell, Stage::Filling) {
            self.renew_ground(map, cell, None);
            self.pin_ground(map, cell, false);
            self.world_mut().set_ground_missing(cell, map.grid.has(cell));
        }
        map.forget(cell);
    }

    pub(super) fn announce_sector(&self, event: &str, (x, z): Cell) {
        self.emit(event, &[f64::from(x).into(), f64::from(z).into()]);
    }
}
