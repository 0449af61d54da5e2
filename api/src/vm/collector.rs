//! Collecting garbage in bounded steps.
//!
//! Luau's own pacer rests for some ticks and then does most of a cycle in one. Here a cycle is always under way. Each
//! byte allocated is owed a fixed time, so chosen that a cycle ends as the heap has grown by its goal, and each round
//! ends by paying a part of what is owed. A script that runs up a large debt within one round pays at the beats.

use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::time::Instant;

use mlua::ffi as lua;

use super::ffi::{Gc, State};
use super::{Core, Vm};

const MEBIBYTE: f64 = (1 << 20) as f64;
/// The part of the debt that a round pays.
const INSTALMENT: f64 = 1.0 / 8.0;
/// Seconds: a round pays no less, and pays more than the second only for its own allocation.
const LEAST_SLICE: f64 = 5e-6;
const USUAL_SLICE: f64 = 1e-3;
/// A step counts as no longer than this. Else one in which the thread lost its core would make later rounds dearer.
const LONGEST_STEP: f64 = 1e-4;

/// Luau's stages.
const RESTING: c_int = 0;
const FIRST_MARKING: c_int = 1;

unsafe extern "C-unwind" {
    fn tl_new_marking() -> *mut c_void;
    fn tl_free_marking(marking: *mut c_void);
    fn tl_take_collector(state: *mut State, marking: *mut c_void) -> bool;
    fn tl_step_collector(state: *mut State, marking: *mut c_void, roots: Gc) -> c_int;
}

/// The accounts of the collector, in bytes and seconds.
#[derive(Default)]
struct Pace {
    /// How much may be allocated during a cycle.
    goal: f64,
    /// What a byte was owed in the last cycles.
    usual_price: f64,
    owed: f64,
    /// The time of the present cycle so far.
    spent: f64,
    /// All that had been allocated when the debt was last brought up to date, at the last round's end, and as the
    /// first marking ended.
    counted: u64,
    at_round: u64,
    at_remarking: u64,
}

impl Pace {
    /// It rises in a cycle that outlasts those before it, so every cycle ends.
    fn price(&self) -> f64 {
        self.usual_price.max(self.spent / self.goal)
    }

    /// The debt that may stand.
    fn credit(&self) -> f64 {
        (self.goal / 4.0).clamp(4.0 * MEBIBYTE, 32.0 * MEBIBYTE)
    }

    /// A small heap may double, and a large one grow by half.
    fn aim(&mut self, live: f64) {
        self.goal = live.clamp(4.0 * MEBIBYTE, (live / 2.0).max(64.0 * MEBIBYTE));
    }

    fn end_cycle(&mut self, heap: f64, allocated: u64) {
        // Much of what was made after the first marking has survived only by being new.
        self.aim((heap - (allocated - self.at_remarking) as f64).max(heap / 3.0));
        self.usual_price = self.usual_price.midpoint(std::mem::take(&mut self.spent) / self.goal);
    }
}

/// One VM's collector. Luau paces it until [`Vm::pace_collector`].
pub(super) struct Collector {
    marking: *mut c_void,
    pace: RefCell<Option<Pace>>,
    allocated: Cell<u64>,
    /// The heap's size when `allocated` was last brought up to date.
    heap: Cell<usize>,
}

impl Collector {
    pub(super) fn new() -> Self {
        // SAFETY: it only allocates.
        let marking = unsafe { tl_new_marking() };
        Self { marking, pace: RefCell::default(), allocated: Cell::new(0), heap: Cell::new(0) }
    }
}

impl Drop for Collector {
    fn drop(&mut self) {
        // SAFETY: it was made in `new`, and freeing it touches no Lua object.
        unsafe { tl_free_marking(self.marking) }
    }
}

impl Core {
    #[inline]
    fn heap_size(&self) -> usize {
        // SAFETY: the state is alive.
        unsafe { lua::lua_totalbytes(self.main.get(), -1) }
    }

    /// Bytes allocated so far. It is exact while all collecting is done by [`Core::collect_some`].
    #[inline]
    fn allocated(&self) -> u64 {
        let (collector, heap) = (&self.guard.collector, self.heap_size());
        collector.allocated.update(|bytes| bytes + heap.saturating_sub(collector.heap.replace(heap)) as u64);
        collector.allocated.get()
    }

    /// Pays for the bytes that `choose` picks, given the accounts. `state` is the running thread.
    fn collect_some(&self, state: *mut State, choose: impl FnOnce(&mut Pace) -> f64) {
        let collector = &self.guard.collector;
        let mut pace = collector.pace.borrow_mut();
        // SAFETY: the state is alive, and the marking is its own.
        let Some(pace) = pace.as_mut().filter(|_| unsafe { tl_take_collector(state, collector.marking) }) else {
            return;
        };
        let allocated = self.allocated();
        pace.owed += (allocated - std::mem::replace(&mut pace.counted, allocated)) as f64;
        let mut due = choose(pace);
        if due * pace.price() < LEAST_SLICE {
            return;
        }
        let mut last = Instant::now();
        while due > 0.0 {
            // SAFETY: the collector has been taken, all that Rust holds is rooted, and callers are between rounds or
            // at an interrupt, where Luau may collect.
            let stage = self.guard.exempt(|| unsafe { tl_step_collector(state, collector.marking, self.roots.get()) });
            let now = Instant::now();
            let time = (now - std::mem::replace(&mut last, now)).as_secs_f64();
            pace.spent += time.min(LONGEST_STEP);
            due -= time / pace.price();
            pace.owed = (pace.owed - time.min(LONGEST_STEP) / pace.price()).max(0.0);
            match stage {
                FIRST_MARKING => pace.at_remarking = allocated,
                RESTING => {
                    pace.end_cycle(self.heap_size() as f64, allocated);
                    // A second cycle in one slice finds all that there is.
                    if pace.at_remarking == allocated {
                        due = due.min(pace.goal);
                        pace.owed = pace.owed.min(pace.goal);
                    }
                }
                _ => {}
            }
        }
        collector.heap.set(self.heap_size());
    }

    /// Keeps the garbage of a long round within bounds. Call it at an interrupt of the thread `state`.
    pub(super) fn collect_arrears(&self, state: *mut State) {
        self.collect_some(state, |pace| pace.owed - 2.0 * pace.credit());
    }
}

impl Vm {
    /// Bytes of Lua memory allocated so far, whether they are still in use or not.
    #[inline]
    pub fn allocated(&self) -> u64 {
        self.0.allocated()
    }

    /// Takes over the pacing of the collector, or forgives its debt.
    pub fn pace_collector(&self) {
        let (core, allocated) = (&self.0, self.0.allocated());
        let mut pace = core.guard.collector.pace.borrow_mut();
        let pace = pace.get_or_insert_with(|| Pace { usual_price: 5e-10, ..Pace::default() });
        (pace.owed, pace.counted, pace.at_round, pace.at_remarking) = (0.0, allocated, allocated, allocated);
        pace.aim(core.heap_size() as f64);
        // SAFETY: the state is alive, and the marking is its own.
        unsafe { tl_take_collector(self.state(), core.guard.collector.marking) };
    }

    /// Does a round's share of collecting, and paces the collector from then on. Call it between rounds.
    pub fn collect_share(&self) {
        if self.guard().collector.pace.borrow().is_none() {
            self.pace_collector();
        }
        self.0.collect_some(self.state(), |pace| {
            let own = (pace.counted - std::mem::replace(&mut pace.at_round, pace.counted)) as f64;
            (pace.owed * INSTALMENT).min(own.max(USUAL_SLICE / pace.price())).max(pace.owed - pace.credit())
        });
    }
}
