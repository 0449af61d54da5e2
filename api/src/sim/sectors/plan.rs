//! Fitting the wanted sectors into the budget, and starting the reads and unloads that lead there.

use std::collections::BTreeSet;

use tidelock_sim::delay_ticks;
use tidelock_vfs::Problem;
use tidelock_vfs::data::Cell;

use super::map::{Account, MOST_TOGETHER, Map, Stage};
use super::wishes::Need;
use crate::sim::Sim;
use crate::sim::rules::STREAM_MEMORY_MB;

/// Ticks between two plans while no sector changes its stage.
const PLAN_INTERVAL: u64 = 10;
/// How many sectors may be on their way in before another has to wait.
const MOST_UNDER_WAY: usize = 16;
/// The same for one that an observer stands on.
const MOST_UNDERFOOT: usize = 256;
/// How many sectors go out in a tick, beside those that depend on them.
const MOST_UNLOADS: usize = 8;
/// A read is due one tick later for each so many bytes.
const BYTES_A_TICK: u64 = 1 << 20;

/// Sectors that are to be read together.
struct Batch {
    need: Need,
    cells: Vec<Cell>,
    /// Whether a sector that has begun to go in waits for them.
    is_awaited: bool,
}

#[derive(Default)]
struct Plan {
    /// All that are wanted, or that a wanted one depends on.
    wanted: BTreeSet<Cell>,
    /// Those that there is room for.
    chosen: BTreeSet<Cell>,
    surveys: Vec<Batch>,
    reads: Vec<Batch>,
}

impl Sim {
    /// The most bytes that sectors may hold.
    pub(super) fn stream_budget(&self) -> u64 {
        (self.rule_number(&STREAM_MEMORY_MB) * f64::from(1 << 20)) as u64
    }

    fn warn_of_memory(&self, map: &Map, need: Need) {
        let what = match need {
            Need::Underfoot => "the sectors that observers stand on are loaded, though they need more memory than",
            Need::Kept => "a sector that a script keeps is not loaded, as that would need more memory than",
            Need::Near => "some sectors within reach are not loaded, as that would need more memory than",
        };
        let problem = Problem::warning(format!("{what} stream_memory_mb ({})", self.rule_number(&STREAM_MEMORY_MB)));
        let help = "raise it, or give the grid a shorter `distance`, coarser terrain or fewer preloads";
        self.setup.output.problem(map.grid.place.blame(problem.help(help)));
    }

    fn choose(&self, map: &Map) -> Plan {
        let (mut plan, mut account, budget) = (Plan::default(), Account::default(), self.stream_budget());
        let (mut short, mut is_cut) = (BTreeSet::new(), false);
        for (need, cell) in self.wishes(map) {
            let (together, is_awaited) = (map.with_dependencies(cell), map.has_reached(cell, Stage::Reading));
            let tracked = map.tracked();
            let mut dependencies =
                together.iter().filter_map(|it| tracked.get(it)).flat_map(|it| &it.outline.dependencies);
            is_cut |= together.len() == MOST_TOGETHER && dependencies.any(|other| !together.contains(other));
            plan.wanted.extend(&together);
            let (mut known, unknown): (Vec<_>, Vec<_>) =
                together.into_iter().partition(|cell| map.has_reached(*cell, Stage::Surveyed));
            if !unknown.is_empty() {
                plan.surveys.push(Batch { need, cells: unknown, is_awaited });
                if !is_awaited {
                    continue;
                }
            }
            known.retain(|cell| !plan.chosen.contains(cell));
            let extra = account.extra(known.iter().map(|cell| &tracked[cell].outline));
            if extra.bytes > 0 && account.bytes + extra.bytes > budget {
                short.insert(need);
                if need != Need::Underfoot {
                    continue;
                }
            }
            account.add(extra);
            plan.chosen.extend(&known);
            plan.reads.push(Batch { need, cells: known, is_awaited });
        }
        short.first().into_iter().for_each(|need| self.warn_of_memory(map, *need));
        if is_cut {
            let message =
                format!("a sector's dependencies lead to more than {MOST_TOGETHER} sectors; the rest are ignored");
            self.setup.output.problem(map.grid.place.blame(Problem::warning(message)));
        }
        plan
    }

    /// Takes out some of the sectors that were not chosen, and returns whether that was all of them.
    fn unload(&self, map: &Map, plan: &Plan) -> bool {
        let (mut doomed, mut leaving) = (Vec::new(), Vec::new());
        for (&cell, sector) in map.tracked().iter().filter(|(cell, _)| !plan.chosen.contains(cell)) {
            match sector.stage {
                Stage::Surveying | Stage::Surveyed if plan.wanted.contains(&cell) => {}
                Stage::Surveying | Stage::Surveyed | Stage::Reading => leaving.push(cell),
                _ => doomed.push(cell),
            }
        }
        let mut next = leaving.len();
        leaving.extend(doomed.drain(..doomed.len().min(MOST_UNLOADS)));
        while let Some(&cell) = leaving.get(next) {
            let tracked = map.tracked();
            leaving.extend(doomed.extract_if(.., |other| tracked[other].outline.dependencies.contains(&cell)));
            next += 1;
        }
        let loaded: Vec<_> = leaving.iter().copied().filter(|cell| map.has_reached(*cell, Stage::Loaded)).collect();
        leaving.into_iter().for_each(|cell| self.take_out(map, cell));
        loaded.into_iter().for_each(|cell| self.announce_sector("sector_unloaded", cell));
        doomed.is_empty()
    }

    /// Asks for the reads that take sectors to `stage`, while there is room in the queue, and fixes when each is due.
    fn start_reads(&self, map: &Map, batches: impl Iterator<Item = Batch>, stage: Stage) {
        let (is_survey, queue) = (stage == Stage::Surveying, map.at_stage(stage));
        let mut last = queue.iter().map(|cell| map.sector(*cell).due).max().unwrap_or(0);
        let mut under_way = queue.len() + if is_survey { 0 } else { map.at_stage(Stage::Filling).len() };
        let soonest = self.tick.get() + delay_ticks(map.grid.read_time.into());
        for Batch { need, cells, is_awaited } in batches {
            let is_urgent = need == Need::Underfoot;
            if under_way >= if is_urgent { MOST_UNDERFOOT } else { MOST_UNDER_WAY } && !is_awaited {
                continue;
            }
            for cell in cells.into_iter().filter(|cell| !map.has_reached(*cell, stage)) {
                let mut sector = map.sector(cell);
                let bytes = sector.outline.bytes + sector.outline.preload.iter().map(|file| file.bytes).sum::<u64>();
                let due = if is_urgent { soonest } else { soonest.max(last + 1) } + bytes / BYTES_A_TICK;
                (sector.due, last, under_way) = (due, last.max(due), under_way + 1);
                drop(sector);
                map.set_stage(cell, stage);
                if is_survey { self.ask_survey(map, cell, due) } else { self.ask_read(map, cell, due) }
            }
        }
    }

    /// Makes a plan and starts on it, if it is time to, or if an observer has come to a sector that is not on its way.
    pub(super) fn plan_sectors(&self, map: &Map) {
        let (now, next) = (self.tick.get(), map.record.field("next").as_number().unwrap_or(0.0) as u64);
        let is_surprise = |cell| map.grid.has(cell) && !map.has_reached(cell, Stage::Reading);
        if (now + 1..=now + PLAN_INTERVAL).contains(&next)
            && !self.world().observers().any(|observer| is_surprise(map.cell_at(observer)))
        {
            return;
        }
        map.record.set_field("next", (now + PLAN_INTERVAL) as f64);
        let plan = self.choose(map);
        // The room that was planned with is there only when all that must go has gone.
        let has_room = self.unload(map, &plan);
        self.start_reads(map, plan.surveys.into_iter(), Stage::Surveying);
        let reads = plan.reads.into_iter().filter(|batch| has_room || batch.need == Need::Underfoot);
        self.start_reads(map, reads, Stage::Reading);
    }
}
