//! Owners, and suspending those that pass their limits of [time](super::budget) or [memory](super::memory).
//!
//! Luau calls an interrupt at every call, return and loop. It only counts, and looks whether a beat has passed. Once a
//! mod is suspended, every interrupt in its code throws, so no `pcall` can keep it running.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering;
use std::time::Duration;

use mlua::ffi as lua;

use super::budget::{Budgets, beat_counter};
use super::collector::Collector;
use super::ffi::{self, Meter, State};
use super::memory::Ledger;
use super::{Core, Deferred, Site, Vm, call};
use crate::profile::Tally;

/// More than a script can allocate between two beats, but for one block.
const REPLAY_SLACK: usize = 2 << 30;

/// A budget is so many times longer under a debugger, where all code is interpreted.
const WATCHED_SLACK: u32 = 10;

pub(super) fn meter() -> Meter {
    let zero = Cell::default;
    Meter {
        count: zero(),
        alarm: Cell::new(u64::MAX),
        seen: zero(),
        beat: beat_counter(),
        ring,
        stopped: Cell::default(),
        stopped_count: Cell::new(0),
    }
}

/// A suspension that has yet to be reported, or that a replay calls for.
pub struct Halt {
    pub owner: usize,
    /// Whether it was for memory rather than time.
    pub memory: bool,
    pub interrupts: u64,
    pub trace: Vec<Site>,
}

/// The accounts of one VM's owners.
pub struct Guard {
    pub ledger: Ledger,
    pub tally: Tally,
    pub(super) collector: Collector,
    budgets: Budgets,
    suspended: Vec<Cell<bool>>,
    owner: Cell<Option<usize>>,
    /// The size of a block that is refused, and the most that an owner may hold.
    memory: Cell<usize>,
    most_held: Cell<usize>,
    /// Whether a script is waiting for errors, so that an allocation may fail.
    protected: Cell<bool>,
    refused: Cell<bool>,
    /// What the meter's `stopped` points to. It is emptied when it goes out of date.
    stopped: RefCell<Vec<bool>>,
    suspensions: Cell<usize>,
    /// Suspensions that a replay calls for, the next one last.
    planned: RefCell<Vec<Halt>>,
    halts: RefCell<Vec<Halt>>,
}

impl Guard {
    pub(super) fn new(owners: usize) -> Self {
        Self {
            ledger: Ledger::new(owners),
            tally: Tally::new(owners),
            collector: Collector::new(),
            budgets: Budgets::new(owners),
            suspended: vec![Cell::new(false); owners],
            owner: Cell::new(None),
            memory: Cell::new(usize::MAX),
            most_held: Cell::new(usize::MAX),
            protected: Cell::new(false),
            refused: Cell::new(false),
            stopped: RefCell::default(),
            suspensions: Cell::new(0),
            planned: RefCell::default(),
            halts: RefCell::default(),
        }
    }

    /// The owner of the running callback.
    pub fn owner(&self) -> Option<usize> {
        self.owner.get()
    }

    #[inline]
    pub fn is_suspended(&self, owner: usize) -> bool {
        self.suspended[owner].get()
    }

    /// How many owners are suspended.
    pub fn suspensions(&self) -> usize {
        self.suspensions.get()
    }

    /// The suspensions since the last call.
    pub fn take_halts(&self) -> Vec<Halt> {
        self.halts.take()
    }

    /// How many suspensions have yet to be taken.
    pub fn halt_count(&self) -> usize {
        self.halts.borrow().len()
    }

    pub(super) fn is_protected(&self) -> bool {
        self.protected.get()
    }

    #[inline]
    fn with_protection<T>(&self, protected: bool, work: impl FnOnce() -> T) -> T {
        let before = self.protected.replace(protected);
        let _restore = Deferred(|| self.protected.set(before));
        work()
    }

    #[inline]
    pub(super) fn protected<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_protection(true, work)
    }

    /// Runs host work whose allocations must not fail.
    #[inline]
    pub fn exempt<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_protection(false, work)
    }

    /// Whether one block is too large for any mod.
    #[inline]
    pub(super) fn refuses(&self, size: usize) -> bool {
        size >= self.memory.get() && self.protected.get()
    }

    /// Suspends an owner, and returns whether it was running. The meter must be armed again before Lua runs.
    fn stop(&self, owner: usize) -> bool {
        let was_running = !self.suspended[owner].replace(true);
        self.suspensions.update(|suspensions| suspensions + usize::from(was_running));
        self.stopped.borrow_mut().clear();
        was_running
    }

    fn suspend(&self, owner: usize, memory: bool, interrupts: u64, trace: Vec<Site>) {
        if self.stop(owner) {
            self.halts.borrow_mut().push(Halt { owner, memory, interrupts, trace });
        }
    }
}

unsafe extern "C-unwind" fn ring(state: *mut State) {
    // SAFETY: the interrupt calls this on a running thread, at a point where it may collect and throw.
    unsafe {
        let core = Core::of(state);
        if core.inspect(state, core.running_code(state)) {
            let why = match core.is_bounded() {
                true => "the debugger's evaluation has passed its limits",
                false => "the mod that this code belongs to is suspended",
            };
            core.vm().throw(state, why);
        }
    }
}

impl Core {
    #[inline]
    pub(super) fn beat(&self) -> u64 {
        self.meter.beat.load(Ordering::Relaxed)
    }

    /// Tells the interrupt what to ring for, so that it lets all else run at full speed.
    pub(super) fn arm(&self) {
        let (guard, meter) = (&self.guard, &self.meter);
        let is_suspended = |owner: Option<usize>| owner.is_some_and(|owner| guard.is_suspended(owner));
        let planned = guard.planned.borrow().last().map_or(u64::MAX, |stop| stop.interrupts);
        let is_urgent = guard.budgets.is_watchful.get() || guard.refused.get() || is_suspended(guard.owner());
        meter.alarm.set(if is_urgent { 0 } else { planned });
        if guard.suspensions() > 0 {
            let (mut stopped, owners) = (guard.stopped.borrow_mut(), self.code_owners.borrow());
            let known = stopped.len();
            stopped.extend(owners[known..].iter().map(|owner| is_suspended(*owner)));
            meter.stopped.set(stopped.as_ptr());
            meter.stopped_count.set(stopped.len());
        }
    }

    /// Counts an interrupt that is not Luau's, and returns whether it calls for a look at the limits.
    #[inline]
    fn is_due(&self) -> bool {
        let Meter { count, alarm, seen, beat, .. } = &self.meter;
        count.update(|count| count + 1);
        count.get() >= alarm.get() || beat.load(Ordering::Relaxed) != seen.get()
    }

    /// An interrupt as a host function starts. One that a library function calls would otherwise have none.
    ///
    /// # Safety
    /// `state` must be running under a protected call.
    #[inline]
    pub(super) unsafe fn interrupt(&self, state: *mut State) {
        // SAFETY: the caller's promise.
        unsafe {
            if self.is_due() || self.meter.stopped_count.get() > 0 && ffi::tl_may_be_stopped(state) {
                ring(state)
            }
        }
    }

    /// Has the next interrupt suspend the running owner for its memory.
    pub(super) fn refuse(&self) {
        self.guard.refused.set(!self.is_bounded());
        self.meter.alarm.set(0);
    }

    /// It counts as an interrupt, so that a replay does not stop the owner at the one before.
    fn suspend_for_memory(&self, owner: usize, trace: Vec<Site>) {
        self.meter.count.update(|count| count + 1);
        self.guard.suspend(owner, true, self.meter.count.get(), trace);
        self.arm();
    }

    /// The owner of the innermost Lua function.
    fn running_code(&self, state: *mut State) -> Option<usize> {
        call::sites(state).take(4).find(|site| site.tag != 0).and_then(|site| self.code_owners.borrow()[site.tag])
    }

    /// Applies the limits, and returns whether the running code, which is `code`'s, must stop.
    fn inspect(&self, state: *mut State, code: Option<usize>) -> bool {
        if let Some(must_stop) = self.consult_watch() {
            return must_stop;
        }
        let (guard, count) = (&self.guard, self.meter.count.get());
        let now = self.beat();
        let beats = now - self.meter.seen.replace(now);
        let Some(owner) = guard.owner() else { return false };

        if beats > 0 {
            self.collect_arrears(state);
        }
        if let Some(culprit) = guard.budgets.charge(owner, beats, code) {
            guard.suspend(culprit, false, count, call::trace(state));
        }
        if guard.refused.take() || beats > 0 && self.is_over_memory(state, owner) {
            guard.suspend(owner, true, count, call::trace(state));
        }
        while let Some(stop) = guard.planned.borrow_mut().pop_if(|stop| stop.interrupts <= count) {
            guard.suspend(stop.owner, stop.memory, count, call::trace(state));
        }
        self.arm();
        guard.is_suspended(owner) || code.is_some_and(|code| guard.is_suspended(code))
    }

    fn is_over_memory(&self, state: *mut State, owner: usize) -> bool {
        let guard = &self.guard;
        // SAFETY: the ledger's categories are in range.
        let measure = |category| unsafe { lua::lua_totalbytes(state, category) };
        let collect = || {
            // SAFETY: all that Rust holds is rooted, and Luau may collect at an interrupt.
            unsafe { lua::lua_gc(state, lua::LUA_GCCOLLECT, 0) };
            self.meter.seen.set(self.beat());
        };
        let is_over = guard.ledger.is_over(owner, guard.most_held.get(), measure, collect);
        // A coroutine keeps the category that it was made in, and the owner's may have changed.
        // SAFETY: the thread is alive, and the category in range.
        unsafe { lua::lua_setmemcat(state, guard.ledger.category(Some(owner))) };
        is_over
    }

    fn switch(&self, owner: Option<usize>, state: *mut State) -> Option<usize> {
        let (guard, before) = (&self.guard, self.guard.owner.replace(owner));
        if before != owner {
            if before.is_none() {
                self.meter.seen.set(self.beat());
            }
            if let Some(before) = before.filter(|_| guard.refused.take()) {
                self.suspend_for_memory(before, Vec::new());
            }
        }
        if guard.suspensions() > 0 {
            self.arm();
        }
        // SAFETY: the thread is alive, and the category in range.
        unsafe { lua::lua_setmemcat(state, guard.ledger.category(owner)) };
        before
    }
}

impl Vm {
    /// Gives every owner a new budget. `planned` lists the suspensions that a replay repeats.
    pub fn begin_round(&self, time: Duration, memory: usize, planned: Option<Vec<Halt>>) {
        let guard = self.guard();
        self.extend_round(time);
        guard.memory.set(memory.max(1 << 20));
        // Memory is measured at the beats, so a replay could otherwise find an excess sooner than its recording did.
        guard.most_held.set(guard.memory.get().saturating_add(if planned.is_some() { REPLAY_SLACK } else { 0 }));
        guard.budgets.is_watchful.set(false);
        guard.planned.replace(planned.into_iter().flatten().rev().collect());
        self.0.meter.count.set(0);
        self.0.arm();
    }

    /// Gives every owner a new budget, and goes on counting interrupts.
    pub fn extend_round(&self, time: Duration) {
        self.guard().budgets.grant(if self.is_watched() { time.saturating_mul(WATCHED_SLACK) } else { time });
    }

    /// Gives every owner the whole of this round's budget again.
    pub fn renew_budgets(&self) {
        self.guard().budgets.renew();
    }

    /// Lifts and returns the suspensions that came after the first `kept`. No Lua may be running.
    pub fn pardon(&self, kept: usize) -> Vec<Halt> {
        let (guard, count) = (self.guard(), self.0.meter.count.get());
        let halts = guard.halts.borrow_mut().split_off(kept);
        for halt in &halts {
            guard.suspended[halt.owner].set(false);
            guard.suspensions.update(|suspensions| suspensions - 1);
            guard.planned.borrow_mut().retain(|stop| stop.interrupts > count);
            guard.stopped.borrow_mut().clear();
            self.0.meter.stopped_count.set(0);
            self.0.arm();
        }
        halts
    }

    /// Suspends an owner for a reason that the caller reports, and that a replay will find again by itself.
    pub fn suspend(&self, owner: usize) {
        self.guard().stop(owner);
        self.0.arm();
    }

    /// Suspends the running owner as if an allocation had been refused.
    pub fn refuse_memory(&self, trace: Vec<Site>) {
        if let Some(owner) = self.guard().owner() {
            self.0.suspend_for_memory(owner, trace);
        }
    }

    /// An interrupt as a callback ends. One that is a host function, or that fails in one, may have had no other.
    #[inline]
    pub(super) fn end_callback(&self) {
        if self.0.is_due() {
            self.0.inspect(self.state(), self.guard().owner());
        }
    }

    /// [`Vm::as_owner`] for a callback, with the limits applied on the way in and out. It may collect garbage.
    pub fn as_callback<T>(&self, owner: usize, work: impl FnOnce() -> T) -> T {
        // The host function that leads here may have been slow, which is not this owner's doing.
        if self.guard().owner().is_some() && self.0.is_due() {
            self.0.inspect(self.state(), self.0.running_code(self.state()));
        }
        self.as_owner(owner, || {
            let result = work();
            self.end_callback();
            result
        })
    }

    /// Runs `work` in an owner's name: its time and memory are charged to that owner.
    pub fn as_owner<T>(&self, owner: usize, work: impl FnOnce() -> T) -> T {
        let (state, tally) = (self.state(), &self.guard().tally);
        let before = self.0.switch(Some(owner), state);
        let outer = tally.enter(before, owner, || self.allocated());
        let _restore = Deferred(|| {
            tally.leave(before, owner, outer, || self.allocated());
            self.0.switch(before, state);
        });
        work()
    }
}
