//! The realm that runs jobs.
//!
//! A new VM for each job would cost more than a small job does. So a worker keeps its VM and its compiled code, and
//! empties all that a script can change: each job starts with no file run, no globals and a new random stream.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tidelock_sim::Random;
use tidelock_vfs::data::Data;
use tidelock_vfs::{Problem, SettingValue, Vfs};

use super::Realm;
use super::failure::is_for_memory;
use crate::code::Origin;
use crate::declare::describe;
use crate::vm::{Failure, Value};
use crate::{Limits, Output, Setup, Stop};

/// A VM that a job leaves larger than this is dropped.
const MOST_LEFT: usize = 32 << 20;

/// How many bytes a job may print and log, with [`LINE_COST`] more for each line.
const MOST_SAID: usize = 1 << 20;
const LINE_COST: usize = 100;

/// What the workers of one simulation share.
pub struct Workshop {
    vfs: Arc<Vfs>,
    settings: BTreeMap<String, BTreeMap<String, SettingValue>>,
    data: Arc<Data>,
    seed: u64,
    /// Each script as it was first read, so that an edit reaches no worker before the reload.
    scripts: Mutex<FxHashMap<String, Arc<str>>>,
}

impl Workshop {
    /// Call it once the mods have loaded, and so have made their changes to the data.
    pub fn new(realm: &Realm, seed: u64) -> Self {
        let (vfs, settings) = (realm.setup.vfs.clone(), realm.setup.settings.clone());
        Self { vfs, settings, data: realm.data.get().clone(), seed, scripts: Mutex::default() }
    }
}

/// What only a realm for jobs has.
pub(super) struct JobState {
    workshop: Arc<Workshop>,
    /// The mods that the present job has run files of.
    visited: RefCell<Vec<usize>>,
}

impl JobState {
    pub fn script(&self, name: &str) -> Result<Arc<str>, Problem> {
        let mut scripts = self.workshop.scripts.lock().unwrap_or_else(PoisonError::into_inner);
        if !scripts.contains_key(name) {
            scripts.insert(name.into(), self.workshop.vfs.read_text(name)?.into());
        }
        Ok(scripts[name].clone())
    }
}

/// One call of a module's function.
pub struct Job {
    pub module: Origin,
    /// A parcel.
    pub input: Vec<u8>,
    pub limits: Limits,
}

/// How a job ended.
pub enum Ending {
    /// With a parcel.
    Returned(Vec<u8>),
    /// With a parcel of what was thrown, and the report for it if it has a place in a file.
    Failed(Vec<u8>, Option<Box<Problem>>),
    /// It passed a limit. The problem says where.
    Overran { memory: bool, problem: Box<Problem> },
}

/// A call of [`Output`] that has yet to be made.
pub enum Saying {
    Print(Vec<u8>),
    Log(tracing::Level, String, String),
    Problem(Box<Problem>),
}

impl Saying {
    pub fn tell(self, output: &dyn Output) {
        match self {
            Self::Print(line) => output.print(&line),
            Self::Log(level, mod_id, text) => output.log(level, &mod_id, &text),
            Self::Problem(problem) => output.problem(*problem),
        }
    }
}

/// All that comes of a job.
pub struct Outcome {
    pub ending: Ending,
    pub said: Vec<Saying>,
    pub time: Duration,
    /// Roughly, what this holds.
    pub bytes: usize,
}

#[derive(Default)]
struct Transcript {
    said: RefCell<Vec<Saying>>,
    bytes: Cell<usize>,
}

impl Transcript {
    fn add(&self, bytes: usize, saying: impl FnOnce() -> Saying) {
        let before = self.bytes.replace(self.bytes.get() + bytes + LINE_COST);
        if self.bytes.get() <= MOST_SAID {
            self.said.borrow_mut().push(saying());
        } else if before <= MOST_SAID {
            let problem = Problem::warning("a job printed more than 1 MiB, and the rest is left out");
            self.said.borrow_mut().push(Saying::Problem(problem.into()));
        }
    }
}

impl Output for Transcript {
    fn print(&self, line: &[u8]) {
        self.add(line.len(), || Saying::Print(line.into()));
    }

    fn log(&self, level: tracing::Level, mod_id: &str, text: &str) {
        self.add(text.len(), || Saying::Log(level, mod_id.into(), text.into()));
    }

    fn problem(&self, problem: Problem) {
        self.add(problem.message.len(), || Saying::Problem(problem.into()));
    }
}

/// Runs jobs, one at a time, on the thread that made it.
pub struct Worker {
    workshop: Arc<Workshop>,
    transcript: Rc<Transcript>,
    realm: Option<Rc<Realm>>,
}

impl Worker {
    pub fn new(workshop: Arc<Workshop>) -> Self {
        Self { workshop, transcript: Rc::default(), realm: None }
    }

    fn new_realm(&self, limits: Limits) -> Rc<Realm> {
        let Workshop { vfs, settings, data, seed, .. } = &*self.workshop;
        let (vfs, settings, output) = (vfs.clone(), settings.clone(), self.transcript.clone());
        let assets = Arc::new(tidelock_assets::Library::new(vfs.clone()));
        let setup = Setup { vfs, assets, settings, variables: Vec::new(), limits, output, test: None };
        let state = JobState { workshop: self.workshop.clone(), visited: RefCell::default() };
        let realm = Realm::with_job(setup, *seed, true, Some(state));
        realm.data.replace(data.clone());
        realm.libraries.set_field("events", Value::Nil);
        realm.seal(realm.vm.table());
        realm
    }

    /// Runs a job. One that a replay knows to have ended is run `leniently`, as a replay's ticks are.
    pub fn run(&mut self, job: &Job, leniently: bool) -> Outcome {
        let began = Instant::now();
        let realm = self.realm.take().unwrap_or_else(|| self.new_realm(job.limits));
        realm.limits.set(job.limits);
        realm.begin_round(false, leniently.then(Vec::new));
        // Objects then sort by age as keys, and not by their addresses.
        let ending = realm.vm.noting_births(|| realm.call_module(job));
        realm.finish_lines();
        let memory = || realm.take_stops().iter().any(|stop| matches!(stop, Stop::Mod { memory: true, .. }));
        let ending = match realm.take_halts().pop() {
            Some(problem) => Ending::Overran { memory: memory(), problem: problem.into() },
            None => {
                self.realm = (realm.forget_job() < MOST_LEFT.min(job.limits.memory / 4)).then_some(realm);
                ending
            }
        };
        let parcel = if let Ending::Returned(parcel) | Ending::Failed(parcel, _) = &ending { parcel.len() } else { 0 };
        let bytes = parcel + self.transcript.bytes.take().min(MOST_SAID);
        Outcome { ending, said: self.transcript.said.take(), time: began.elapsed(), bytes }
    }
}

impl Realm {
    /// Whether this realm runs jobs.
    pub fn is_job(&self) -> bool {
        self.job.is_some()
    }

    /// Gives a mod its globals, if a job is about to run the first of its files.
    pub(super) fn visit(&self, owner: usize) {
        if let Some(job) = self.job.as_ref().filter(|job| !job.visited.borrow().contains(&owner)) {
            job.visited.borrow_mut().push(owner);
            self.mods[owner].random.replace(Random::new(job.workshop.seed, "job"));
            self.vm.guard().exempt(|| self.furnish(owner));
        }
    }

    /// Empties what a job could change, and returns about how many bytes are left.
    fn forget_job(&self) -> usize {
        let visited = self.job.as_ref().map(|job| job.visited.take()).unwrap_or_default();
        let serials = self.serials.borrow().clone();
        let tables = visited.iter().flat_map(|owner| [&self.mods[*owner].record, &self.mods[*owner].globals]);
        for table in tables.chain([&serials]) {
            table.keys().for_each(|key| table.set(&key, Value::Nil));
            table.resize_list(0);
        }
        visited.iter().for_each(|owner| self.mods[*owner].files.borrow_mut().clear());
        self.files.take_mistake();
        self.order.forget_cursors();
        self.vm.bytes(None).max(visited.iter().map(|owner| self.vm.bytes(Some(*owner))).sum())
    }

    /// The ending means nothing if a mod has been suspended on the way.
    fn call_module(&self, job: &Job) -> Ending {
        let (owner, name) = (job.module.owner.unwrap_or(0), self.name_of(&job.module));
        let refuse = |why: &str| {
            let message = self.vm.string(format!("the job {name} {why}"));
            Ending::Failed(self.pack(&message, "error").unwrap_or_default(), None)
        };
        let function = match self.try_file(&job.module) {
            Ok(Value::Function(function)) => function,
            Ok(other) => {
                let returned = if other == Value::Bool(true) { "nothing".into() } else { describe(&other) };
                let help = "end the file with `return function(input) ... end`";
                return refuse(&format!("must return a function, and it returned {returned}\nhelp: {help}"));
            }
            Err(failure) => return self.job_failure(&failure, owner),
        };
        let Some(input) = self.vm.as_owner(owner, || self.unpack(&job.input)) else {
            return refuse("cannot run, because the save has damaged its input");
        };
        let result = self.enter(owner, || self.vm.call(&function, &[input])).unwrap_or(Ok(Vec::new()));
        match result.map(|results| self.pack(results.first().unwrap_or(&Value::Nil), "result")) {
            Ok(Ok(parcel)) => Ending::Returned(parcel),
            Ok(Err(why)) => refuse(&format!("cannot return this: {why}")),
            Err(failure) => self.job_failure(&failure, owner),
        }
    }

    fn job_failure(&self, failure: &Failure, owner: usize) -> Ending {
        if is_for_memory(failure) {
            self.vm.as_owner(owner, || self.vm.refuse_memory(failure.trace.clone()));
        }
        let problem = self.problem_of(failure, owner, "");
        let message = |_| self.pack(&self.vm.string(&problem.message), "error");
        let thrown = self.pack(&failure.error, "error").or_else(message).unwrap_or_default();
        Ending::Failed(thrown, problem.file.is_some().then(|| problem.into()))
    }
}
