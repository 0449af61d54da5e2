//! Where the time of ticks, frames and callbacks has gone, through all loads and reloads.

mod histogram;
mod show;
mod trace;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use tidelock_api::{Cost, Simulation, Subject};
use tracing::span::EnteredSpan;

pub(crate) use self::histogram::Histogram;
pub(crate) use self::trace::Trace;
use crate::game::Game;
use crate::report::milliseconds;
use crate::{CallbackReport, PhaseReport, Realm};

/// Beyond this many, the callbacks of games that have been replaced are not told apart.
const MOST_PAST: usize = 20_000;

/// How many frames the overlay's graph shows.
pub(crate) const RECENT_FRAMES: usize = 180;

type Costs = BTreeMap<(Realm, Subject), Cost>;

/// One phase of a frame, while it lasts.
pub(crate) struct Lap {
    name: &'static str,
    began: Instant,
    _span: EnteredSpan,
}

impl Lap {
    pub fn begin(name: &'static str) -> Self {
        Self { name, _span: tracing::trace_span!("frame", name).entered(), began: Instant::now() }
    }
}

#[derive(Default)]
struct Phase {
    name: &'static str,
    total: Duration,
    longest: Duration,
    /// In the present tick or frame.
    now: Duration,
    in_frame: Duration,
}

/// The phases of ticks, or of frames, in the order in which each first came.
#[derive(Default)]
struct Phases {
    list: Vec<Phase>,
    rounds: u64,
    /// Phases mostly come in the same order, so the search for one starts here.
    next: usize,
}

impl Phases {
    fn add(&mut self, name: &'static str, time: Duration) {
        let is_next = self.list.get(self.next).is_some_and(|phase| phase.name == name);
        let found = if is_next { Some(self.next) } else { self.list.iter().position(|phase| phase.name == name) };
        let place = found.unwrap_or_else(|| {
            self.list.insert(self.next, Phase { name, ..Phase::default() });
            self.next
        });
        self.list[place].now += time;
        self.next = place + 1;
    }

    fn end_round(&mut self) {
        (self.rounds, self.next) = (self.rounds + 1, 0);
        for phase in &mut self.list {
            let time = std::mem::take(&mut phase.now);
            (phase.total, phase.longest) = (phase.total + time, phase.longest.max(time));
            phase.in_frame += time;
        }
    }

    fn reports(&self) -> Vec<PhaseReport> {
        let report = |phase: &Phase| PhaseReport {
            name: phase.name.to_owned(),
            total_ms: milliseconds(phase.total),
            mean_ms: milliseconds(phase.total) / self.rounds.max(1) as f64,
            max_ms: milliseconds(phase.longest),
        };
        self.list.iter().map(report).collect()
    }
}

/// All that `profile reset` forgets, but for what the running game has counted itself.
#[derive(Default)]
pub(crate) struct Profile {
    pub tick_times: Histogram,
    tick: Phases,
    frame: Phases,
    frame_began: Option<Instant>,
    recent_frames: VecDeque<f32>,
    /// Of the games that have been replaced.
    past: Costs,
}

impl Profile {
    pub fn begin_frame(&mut self) {
        self.frame_began = Some(Instant::now());
    }

    /// Ends a phase of the frame, and returns its length.
    pub fn end(&mut self, lap: Lap) -> Duration {
        let time = lap.began.elapsed();
        self.frame.add(lap.name, time);
        time
    }

    /// [`Self::end`], for a tick that `sim` has played.
    pub fn end_tick(&mut self, lap: Lap, sim: &Simulation) {
        let time = self.end(lap);
        self.tick_times.add(time);
        sim.take_phases(|name, time| self.tick.add(name, time));
        self.tick.end_round();
    }

    /// Ends the frame, and returns its line for `host_speeds` if that `is_wanted`.
    pub fn end_frame(&mut self, is_wanted: bool) -> Option<String> {
        let named = self.frame.list.iter().map(|phase| phase.now).sum();
        let whole = self.frame_began.take().map_or(named, |began| began.elapsed());
        self.frame.add("other", whole.saturating_sub(named));
        self.frame.end_round();
        if self.recent_frames.len() == RECENT_FRAMES {
            self.recent_frames.pop_front();
        }
        self.recent_frames.push_back(milliseconds(whole) as f32);
        let line = is_wanted.then(|| self.speeds());
        self.frame.list.iter_mut().chain(&mut self.tick.list).for_each(|phase| phase.in_frame = Duration::ZERO);
        line
    }

    pub fn frames(&self) -> u64 {
        self.frame.rounds
    }

    /// The milliseconds that the last frames worked, oldest first.
    pub fn recent_frames(&self) -> &VecDeque<f32> {
        &self.recent_frames
    }

    pub fn ticks(&self) -> u64 {
        self.tick.rounds
    }

    /// The phases of the tick, and those of the frame.
    pub fn phases(&self) -> [Vec<PhaseReport>; 2] {
        [self.tick.reports(), self.frame.reports()]
    }

    /// Keeps the counts of a game that has been replaced.
    pub fn remember(&mut self, game: &Game) {
        add_costs(&mut self.past, game, MOST_PAST);
    }

    /// Every callback of `game` and of those before it, the dearest first.
    pub fn callbacks(&self, game: &Game) -> Vec<CallbackReport> {
        let mut costs = self.past.clone();
        add_costs(&mut costs, game, usize::MAX);
        let report = |((realm, subject), cost): ((Realm, Subject), Cost)| CallbackReport {
            mod_id: subject.mod_id,
            realm,
            class: subject.class,
            name: if subject.name.is_empty() { "(other)".to_owned() } else { subject.name },
            place: subject.place,
            calls: cost.calls,
            cpu_ms: milliseconds(cost.time),
            allocated_bytes: cost.allocated,
        };
        let mut reports: Vec<_> = costs.into_iter().map(report).collect();
        reports.sort_by(|a, b| b.cpu_ms.total_cmp(&a.cpu_ms));
        reports
    }
}

fn add_costs(costs: &mut Costs, game: &Game, most: usize) {
    for (realm, list) in [(Realm::Simulation, game.sim.costs()), (Realm::Client, game.client.costs())] {
        for (subject, cost) in list {
            let mut key = (realm, subject);
            if costs.len() >= most && !costs.contains_key(&key) {
                key.1 = Subject { class: None, name: String::new(), place: None, ..key.1 };
            }
            *costs.entry(key).or_default() += cost;
        }
    }
}

/// Bytes of this process that are in physical memory now, and the most that ever were, where the system tells.
pub(crate) fn resident_memory() -> [Option<u64>; 2] {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    ["VmRSS:", "VmHWM:"].map(|key| {
        let value = status.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
    })
}
