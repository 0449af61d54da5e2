//! Owners, and the limits on their time and memory.
//!
//! Luau calls an interrupt at every call, return and loop. It only counts, and compares a beat that one thread
//! raises every few milliseconds. Budgets are in beats, so a process that was stopped or starved is not blamed on a
//! mod. Once a mod is suspended, every interrupt in its code throws, so no `pcall` can keep it running.

use std::cell::{Cell, RefCell};
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use mlua::ffi as lua;

use super::ffi::{Meter, State};
use super::{Core, Deferred, Site, Vm, call};

const BEAT_LENGTH: Duration = Duration::from_millis(5);

static BEAT: AtomicU64 = AtomicU64::new(0);

pub(super) fn meter() -> Meter {
    static START: Once = Once::new();
    START.call_once(|| {
        let beat = || loop {
            std::thread::sleep(BEAT_LENGTH);
            BEAT.fetch_add(1, Ordering::Relaxed);
        };
        std::thread::Builder::new().name("watchdog".into()).spawn(beat).expect("a thread can be started");
    });
    let zero = Cell::default;
    Meter { count: zero(), alarm: Cell::new(u64::MAX), seen: zero(), collections: zero(), beat: &BEAT, ring }
}

/// Luau has 256 memory categories. The first is the host's, and owners share the rest in turn.
pub(super) fn category(owner: Option<usize>) -> i32 {
    owner.map_or(0, |owner| 1 + (owner % 255) as i32)
}

/// A suspension that has yet to be reported.
pub struct Halt {
    pub owner: usize,
    /// Whether it was for memory rather than time.
    pub memory: bool,
    pub interrupts: u64,
    pub trace: Vec<Site>,
}

/// Whose code ran in the last part of an owner's budget.
#[derive(Clone, Copy, Default, PartialEq)]
enum Suspect {
    #[default]
    Nobody,
    Only(usize),
    Several,
}

#[derive(Default)]
struct Account {
    time: Cell<Duration>,
    /// The round that `beats` and `suspect` belong to.
    round: Cell<u64>,
    beats: Cell<u64>,
    suspect: Cell<Suspect>,
    /// Memory is checked again only above this, so that living near the limit does not mean collecting all the time.
    collected_at: Cell<usize>,
    suspended: Cell<bool>,
}

/// The accounts of one VM's owners.
pub struct Guard {
    accounts: Vec<Account>,
    owner: Cell<Option<usize>>,
    since: Cell<Instant>,
    round: Cell<u64>,
    budget: Cell<u64>,
    memory: Cell<usize>,
    /// Whether a script is waiting for errors, so that an allocation may fail.
    protected: Cell<bool>,
    refused: Cell<bool>,
    /// Whether every interrupt must be looked at.
    watchful: Cell<bool>,
    suspensions: Cell<usize>,
    /// Suspensions that a replay calls for, the next one last.
    planned: RefCell<Vec<(u64, usize)>>,
    halts: RefCell<Vec<Halt>>,
}

impl Guard {
    pub(super) fn new(owners: usize) -> Self {
        Self {
            accounts: (0..owners).map(|_| Account::default()).collect(),
            owner: Cell::new(None),
            since: Cell::new(Instant::now()),
            round: Cell::new(0),
            budget: Cell::new(u64::MAX),
            memory: Cell::new(usize::MAX),
            protected: Cell::new(false),
            refused: Cell::new(false),
            watchful: Cell::new(false),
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
        self.accounts[owner].suspended.get()
    }

    /// How many owners are suspended.
    pub fn suspensions(&self) -> usize {
        self.suspensions.get()
    }

    /// Time spent in an owner's callbacks.
    pub fn time(&self, owner: usize) -> Duration {
        self.accounts[owner].time.get()
    }

    /// The suspensions since the last call.
    pub fn take_halts(&self) -> Vec<Halt> {
        self.halts.take()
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
        let refuses = size >= self.memory.get() && self.protected.get();
        if refuses {
            self.refused.set(true);
        }
        refuses
    }

    fn suspend(&self, owner: usize, memory: bool, interrupts: u64, trace: Vec<Site>) {
        if !self.accounts[owner].suspended.replace(true) {
            self.suspensions.set(self.suspensions.get() + 1);
            self.watchful.set(true);
            self.halts.borrow_mut().push(Halt { owner, memory, interrupts, trace });
        }
    }

    /// Charges time, and returns whom to suspend if the budget is gone. `code` owns the running function.
    fn charge(&self, owner: usize, beats: u64, code: Option<usize>) -> Option<usize> {
        let (account, budget) = (&self.accounts[owner], self.budget.get());
        if account.round.replace(self.round.get()) != self.round.get() {
            account.beats.set(0);
            account.suspect.set(Suspect::Nobody);
        }
        account.beats.set(account.beats.get() + beats);
        if account.beats.get() < budget - budget / 4 {
            return None;
        }
        // A callback that is stuck in another mod's function never comes back to its own code.
        self.watchful.set(true);
        account.suspect.set(match (account.suspect.get(), code) {
            (suspect, None) => suspect,
            (Suspect::Nobody, Some(code)) => Suspect::Only(code),
            (Suspect::Only(only), Some(code)) if only == code => Suspect::Only(only),
            _ => Suspect::Several,
        });
        if account.beats.get() <= budget {
            return None;
        }
        account.beats.set(0);
        Some(if let Suspect::Only(only) = account.suspect.take() { only } else { owner })
    }
}

unsafe extern "C-unwind" fn ring(state: *mut State) {
    // SAFETY: the interrupt calls this on a running thread, at a point where it may collect and throw.
    unsafe {
        let core = Core::of(state);
        if core.inspect(state) {
            core.vm().throw(state, "the mod that this code belongs to is suspended");
        }
    }
}

impl Core {
    fn arm(&self) {
        let planned = self.guard.planned.borrow().last().map_or(u64::MAX, |(interrupts, _)| *interrupts);
        self.meter.alarm.set(if self.guard.watchful.get() { 0 } else { planned });
    }

    /// Applies the limits, and returns whether the running code must stop.
    fn inspect(&self, state: *mut State) -> bool {
        let (guard, count) = (&self.guard, self.meter.count.get());
        let now = BEAT.load(Ordering::Relaxed);
        let beats = now - self.meter.seen.replace(now);
        let Some(owner) = guard.owner() else { return false };
        let code =
            call::sites(state).take(4).find(|site| site.tag != 0).and_then(|site| self.code_owners.borrow()[site.tag]);

        if let Some(culprit) = guard.charge(owner, beats, code) {
            guard.suspend(culprit, false, count, call::trace(state));
        }
        if guard.refused.take() || beats > 0 && self.is_over_memory(state, owner) {
            guard.suspend(owner, true, count, call::trace(state));
        }
        while let Some((_, culprit)) = guard.planned.borrow_mut().pop_if(|(interrupts, _)| *interrupts <= count) {
            guard.suspend(culprit, false, count, call::trace(state));
        }
        self.arm();
        guard.is_suspended(owner) || code.is_some_and(|code| guard.is_suspended(code))
    }

    fn is_over_memory(&self, state: *mut State, owner: usize) -> bool {
        let (account, limit) = (&self.guard.accounts[owner], self.guard.memory.get());
        // SAFETY: the category is in range.
        let bytes = || unsafe { lua::lua_totalbytes(state, category(Some(owner))) };
        if bytes() <= limit.max(account.collected_at.get() + limit / 8) {
            return false;
        }
        // SAFETY: all that Rust holds is rooted, and Luau may collect at an interrupt.
        unsafe { lua::lua_gc(state, lua::LUA_GCCOLLECT, 0) };
        self.meter.seen.set(BEAT.load(Ordering::Relaxed));
        account.collected_at.set(bytes());
        bytes() > limit
    }

    fn switch(&self, owner: Option<usize>, state: *mut State) -> Option<usize> {
        let (guard, before) = (&self.guard, self.guard.owner.replace(owner));
        if before != owner {
            let now = Instant::now();
            let spent = now - guard.since.replace(now);
            match before {
                Some(before) => guard.accounts[before].time.update(|time| time + spent),
                None => self.meter.seen.set(BEAT.load(Ordering::Relaxed)),
            }
            if let Some(before) = before.filter(|_| guard.refused.take()) {
                guard.suspend(before, true, self.meter.count.get(), Vec::new());
                self.arm();
            }
        }
        // SAFETY: the thread is alive, and the category in range.
        unsafe { lua::lua_setmemcat(state, category(owner)) };
        before
    }
}

impl Vm {
    /// Gives every owner a new budget. `planned` lists suspensions to repeat: a count of interrupts, and an owner.
    pub fn begin_round(&self, time: Duration, memory: usize, mut planned: Vec<(u64, usize)>) {
        let guard = self.guard();
        self.extend_round(time);
        guard.memory.set(memory.max(1 << 20));
        guard.watchful.set(guard.suspensions() > 0);
        planned.reverse();
        guard.planned.replace(planned);
        self.0.meter.count.set(0);
        self.0.arm();
    }

    /// Gives every owner a new budget, and goes on counting interrupts.
    pub fn extend_round(&self, time: Duration) {
        let guard = self.guard();
        guard.round.set(guard.round.get() + 1);
        guard.budget.set(time.as_micros().div_ceil(BEAT_LENGTH.as_micros()).clamp(2, 1 << 60) as u64);
    }

    /// Runs `work` in an owner's name: its time and memory are charged to that owner.
    pub fn as_owner<T>(&self, owner: usize, work: impl FnOnce() -> T) -> T {
        let state = self.state();
        let before = self.0.switch(Some(owner), state);
        let _restore = Deferred(|| _ = self.0.switch(before, state));
        work()
    }
}
