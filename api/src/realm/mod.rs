//! What the simulation and the client have in common: a sandboxed VM, its mods, and their callbacks.

mod bits;
mod compat;
pub mod data;
pub mod events;
mod failure;
mod files;
pub mod hints;
mod io;
mod log;
pub mod mods;
pub mod order;
mod parcel;
pub mod pending;
pub mod plain;
mod require;
mod safeguards;
mod sandbox;
pub mod tasks;
mod vfs;
pub mod worker;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use tidelock_vfs::Problem;

pub use sandbox::{Hosts, NAMESPACES};

use crate::code::{Code, Unit, compiling_ahead};
use crate::debug::Debugger;
use crate::declare::{Context, Result};
use crate::heap::Baseline;
use crate::profile::Work;
use crate::vm::{Charge, Deferred, Function, Halt, Table, Value, Vm};
use crate::{Limits, Setup, Stop, Usage};

/// The keys of what the host keeps in tables that scripts hold. Saves store them.
pub mod hidden {
    use crate::vm::Value;

    /// An entity's id.
    pub const ENTITY: Value = Value::Hidden(1);
    /// A destroyed entity's class.
    pub const CLASS: Value = Value::Hidden(2);
    /// A destroyed entity's last position.
    pub const POSITION: Value = Value::Hidden(3);
    /// A player's id.
    pub const PLAYER: Value = Value::Hidden(4);
    /// The rest of a player.
    pub const RECORD: Value = Value::Hidden(5);
    /// The entities inside a trigger, by id.
    pub const VISITORS: Value = Value::Hidden(6);
    /// The id of the mod that spawned an entity, unless the class is that mod's own.
    pub const SPAWNER: Value = Value::Hidden(7);
    /// The fields that an archetype or a level gave an entity, and which one that was.
    pub const START: Value = Value::Hidden(8);
    /// What an entity's broadcasts set off.
    pub const TARGETS: Value = Value::Hidden(9);
}

/// The id under which typed code has globals of its own, and belongs to no mod.
pub const CONSOLE: &str = "console";

/// How deeply callbacks may set each other off.
const MOST_NESTING: usize = 60;

/// One VM and its mods. An owner is an index into [`Realm::mods`].
pub struct Realm {
    pub vm: Vm,
    pub setup: Setup,
    pub limits: Cell<Limits>,
    /// In load order, then the console.
    pub mods: Vec<mods::Mod>,
    /// The libraries and the API, which every mod's globals fall back on.
    pub libraries: Table,
    pub hosts: RefCell<Hosts>,
    pub code: Code,
    pub data: data::Sections,
    pub order: order::Order,
    pub pending: pending::Pending,
    /// What loading made; `None` until it is over, and in a realm that is not saved.
    pub baseline: RefCell<Option<Baseline>>,
    /// The number that `tostring` shows for each object.
    pub serials: RefCell<Table>,
    pub tick: Cell<u64>,
    /// Whether this is the simulation or runs its jobs, and so must be deterministic.
    pub is_simulation: bool,
    /// `None` unless this realm runs jobs.
    job: Option<worker::JobState>,
    loading: Cell<bool>,
    files: files::Files,
    public_modules: OnceCell<require::PublicModules>,
    nesting: Cell<usize>,
    /// Set from the moment that nesting went too deep until all those callbacks have ended.
    runaway: Cell<bool>,
    stops: RefCell<Vec<Stop>>,
    /// Those that a replay recorded for this round.
    planned: RefCell<Option<Vec<Stop>>>,
    /// For the messages of this round.
    charges: RefCell<Vec<Charge>>,
    unfinished_lines: io::Lines,
}

impl Context for Realm {
    fn realm(&self) -> &Realm {
        self
    }
}

impl Drop for Realm {
    fn drop(&mut self) {
        self.vm.drop_bindings();
    }
}

impl Realm {
    /// A realm with the libraries and the common API. Add the rest, then call [`Realm::seal`].
    pub fn new(setup: Setup, seed: u64, is_simulation: bool) -> Rc<Self> {
        let make = |setup| Self::with_job(setup, seed, is_simulation, None);
        match Debugger::current() {
            Some(debugger) => debugger.watch(setup, make),
            None => make(setup),
        }
    }

    fn with_job(setup: Setup, seed: u64, is_simulation: bool, job: Option<worker::JobState>) -> Rc<Self> {
        let vm = Vm::new(setup.vfs.mods().len() + 1);
        let ids = setup.vfs.mods().iter().map(|found| found.id.as_str()).chain([CONSOLE]);
        let realm = Rc::new(Self {
            mods: ids.map(|id| mods::Mod::new(&vm, id, seed)).collect(),
            limits: Cell::new(setup.limits),
            libraries: vm.libraries(),
            hosts: RefCell::default(),
            code: Code::default(),
            data: data::Sections::new(&setup.vfs),
            order: order::Order::new(&vm),
            pending: pending::Pending::new(&vm),
            baseline: RefCell::default(),
            serials: RefCell::new(vm.table()),
            tick: Cell::new(0),
            is_simulation,
            job,
            loading: Cell::new(false),
            files: files::Files::default(),
            public_modules: OnceCell::new(),
            nesting: Cell::new(0),
            runaway: Cell::new(false),
            stops: RefCell::default(),
            planned: RefCell::default(),
            charges: RefCell::default(),
            unfinished_lines: io::Lines::default(),
            setup,
            vm,
        });
        sandbox::install(&realm);
        realm
    }

    /// The owner that has an id.
    pub fn owner_named(&self, id: &str) -> Option<usize> {
        self.mods.iter().position(|found| found.id == id)
    }

    /// The mod whose callback is running, or that is being loaded.
    pub fn owner(&self) -> usize {
        self.vm.guard().owner().unwrap_or(self.mods.len() - 1)
    }

    /// Counts memory outside Lua against the running mod.
    pub fn charge(&self, bytes: usize) -> Charge {
        self.vm.guard().ledger.charge(self.owner(), bytes)
    }

    /// The code that led to the running host function, innermost first, with its line. The host's own is left out.
    pub fn callers(&self) -> impl Iterator<Item = (Rc<Unit>, u32)> + '_ {
        let units = self.vm.sites().filter_map(|site| Some((self.code.unit(site.tag)?, site.line)));
        units.filter(|(unit, _)| unit.origin.owner.is_some())
    }

    /// The mod of the file that called the running host function.
    pub fn calling_mod(&self) -> usize {
        self.callers().next().and_then(|(unit, _)| unit.origin.owner).unwrap_or_else(|| self.owner())
    }

    /// Turns a bare name into `mod_id:name`.
    pub fn full_name(&self, name: &str) -> String {
        if name.contains(':') { name.into() } else { self.full_name_in(self.calling_mod(), name) }
    }

    /// The same for a name that is written in a file of `owner`.
    pub fn full_name_in(&self, owner: usize, name: &str) -> String {
        if name.contains(':') { name.into() } else { format!("{}:{name}", self.mods[owner].id) }
    }

    /// Whether top-level code is running.
    pub fn is_loading(&self) -> bool {
        self.loading.get()
    }

    /// Runs `work` under the rules for top-level code.
    pub fn while_loading<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.loading.replace(true);
        let _restore = Deferred(|| self.loading.set(before));
        if self.is_simulation { self.vm.noting_births(work) } else { work() }
    }

    /// Refuses what would make a load or a reload differ from the one before.
    pub fn in_play(&self, what: &str) -> Result {
        if !self.is_loading() || !self.is_simulation || self.is_job() {
            return Ok(());
        }
        Err(format!(
            "{what} cannot be used while scripts load, because top-level code runs again at every load and reload\n\
             help: do this in events.on(\"start\", function() ... end)"
        ))
    }

    /// A mod's time for loading, starting, migrating or saving, which is never less than that for a tick.
    pub fn long_budget(&self) -> Duration {
        let limits = self.limits.get();
        limits.load_timeout.max(limits.timeout)
    }

    /// Gives each mod a new budget, the long one if `slow`. `planned` are a replay's suspensions.
    pub fn begin_round(&self, slow: bool, planned: Option<Vec<Stop>>) {
        let limits = self.limits.get();
        let time = if slow || planned.is_some() { self.long_budget() } else { limits.timeout };
        let halt = |stop: &Stop| match *stop {
            Stop::Mod { ref mod_id, interrupts, memory } => {
                Some(Halt { owner: self.owner_named(mod_id)?, memory, interrupts, trace: Vec::new() })
            }
            _ => None,
        };
        let halts = planned.as_ref().map(|stops| stops.iter().filter_map(halt).collect());
        self.planned.replace(planned);
        self.charges.take();
        self.vm.begin_round(time, limits.memory, halts);
        self.order.forget_cursors();
    }

    /// Runs Lua in an owner's name, unless that owner is suspended or callbacks have set each other off too deeply.
    pub fn enter<T>(&self, owner: usize, work: impl FnOnce() -> T) -> Option<T> {
        if self.vm.guard().is_suspended(owner) || self.runaway.get() {
            return None;
        }
        let depth = self.nesting.replace(self.nesting.get() + 1);
        let _leave = Deferred(|| {
            self.nesting.set(depth);
            self.runaway.set(self.runaway.get() && depth > 0);
        });
        Some(self.vm.as_callback(owner, work))
    }

    /// To be called by each host function that runs callbacks. Once they nest too deeply, the whole cascade ends.
    pub fn check_nesting(&self) -> Result {
        if self.nesting.get() < MOST_NESTING {
            return Ok(());
        }
        self.runaway.set(true);
        Err(format!(
            "callbacks set each other off more than {MOST_NESTING} deep\n\
             help: look for events, messages or tasks that start each other, and break the ring with timer.after"
        ))
    }

    /// Runs a callback, and reports its error with `context`. Returns its results if it ran to its end.
    pub fn run(
        &self,
        owner: usize,
        function: &Function,
        arguments: &[Value],
        context: impl FnOnce() -> String,
    ) -> Option<Vec<Value>> {
        self.run_as(Work::Function { kind: "callback", function }, owner, function, arguments, context)
    }

    /// [`Realm::run`], for what the profile knows as `work`.
    pub fn run_as(
        &self,
        work: Work,
        owner: usize,
        function: &Function,
        arguments: &[Value],
        context: impl FnOnce() -> String,
    ) -> Option<Vec<Value>> {
        let report = |failure| self.report(&failure, owner, &context());
        self.enter(owner, || self.measure(owner, work, || self.vm.call(function, arguments)).map_err(report).ok())?
    }

    /// Runs each mod's `file`, then the handlers of `mods_loaded`. The dependants of a mod that fails are left out.
    pub fn load_mods(&self, file: &str) -> std::result::Result<(), Vec<Problem>> {
        let vfs = &self.setup.vfs;
        let entries: Vec<_> = vfs.mods().iter().filter_map(|it| vfs.find(&format!("{}/{file}.lua", it.id))).collect();
        compiling_ahead(vfs, &entries, || self.run_entries(file))
    }

    fn run_entries(&self, file: &str) -> std::result::Result<(), Vec<Problem>> {
        let (mut problems, mut broken) = (Vec::new(), Vec::new());
        for (owner, found) in self.setup.vfs.mods().iter().enumerate() {
            if found.manifest.dependencies.keys().any(|id| broken.contains(&id)) {
                broken.push(&found.id);
                continue;
            }
            self.setup.output.loading(owner);
            self.begin_round(true, None);
            let result = self.while_loading(|| self.load_entry(owner, file).and_then(|()| self.load_tests(owner)));
            let halts = self.take_halts();
            let failed = if halts.is_empty() { result.err().into_iter().collect() } else { halts };
            broken.extend(failed.first().map(|_| &found.id));
            problems.extend(failed);
        }
        if problems.is_empty() {
            self.setup.output.loading(self.setup.vfs.mods().len());
            self.begin_round(true, None);
            self.while_loading(|| self.emit("mods_loaded", &[]));
            problems = self.take_halts();
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// Ends a round: reports the mods that were suspended in it.
    pub fn end_round(&self) {
        self.finish_lines();
        self.take_halts().into_iter().for_each(|problem| self.setup.output.problem(problem));
    }

    /// Notes that a clock or the collector cut something short, for a replay to do the same.
    pub fn note_stop(&self, stop: Stop) {
        self.stops.borrow_mut().push(stop);
    }

    /// In a replay, what was cut short in this round. No clock may then cut anything else.
    pub fn planned_stops(&self) -> Option<Vec<Stop>> {
        self.planned.borrow().clone()
    }

    /// What was cut short since the last call.
    pub fn take_stops(&self) -> Vec<Stop> {
        self.stops.take()
    }

    /// What each mod has used.
    pub fn usage(&self) -> Vec<Usage> {
        let guard = self.vm.guard();
        let usage = |(owner, found): (usize, &tidelock_vfs::Mod)| Usage {
            id: found.id.clone(),
            suspended: guard.is_suspended(owner),
            memory: self.vm.bytes(Some(owner)),
        };
        self.setup.vfs.mods().iter().enumerate().map(usage).collect()
    }
}
