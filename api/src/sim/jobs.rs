//! `jobs`: pure functions on worker VMs.
//!
//! A job is its task's record: the module, the packed input and the due tick. That is all that a save holds. The pool
//! only works ahead, and a restored game queues its jobs again.

mod pool;

use std::cell::{Cell, OnceCell};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use tidelock_vfs::Problem;

use self::pool::{Order, Pool, Progress};
use super::Sim;
use super::task::Wait;
use crate::Stop;
use crate::declare::{Options, Record, Result, Seconds, alias, namespace};
use crate::realm::pending::Entry;
use crate::realm::worker::{Ending, Job, Outcome, Workshop};
use crate::vm::{Failure, Table, Value};

const DEFAULT_DELAY: Seconds = Seconds(0.05);

/// What a job takes in the queue, beside its input.
const ORDER_BYTES: usize = 400;

/// The jobs that tasks wait for.
#[derive(Default)]
pub struct Jobs {
    pool: OnceCell<Pool>,
    /// How many mods were suspended when their jobs were last withdrawn.
    suspensions: Cell<usize>,
}

/// The options of `jobs.run`.
pub static OPTIONS: Record = Record {
    name: "JobOptions",
    doc: "When a job's result arrives.",
    keys: &[("delay", "number?", "Seconds of game time until then; by default 0.05, which is three ticks.")],
};

alias!(JobOptions(Table) = "JobOptions");

namespace!(
    /// Pure functions on other threads.
    pub static JOBS: Namespace<Sim> = Functions("jobs");

    /// Calls the function that a module returns, on another thread, with a copy of `input`. The task waits, and gets a
    /// copy of the result after a fixed delay; an error in the job is raised here. The module is named as for `require`.
    /// It sees no world, and keeps nothing from one job to the next.
    fn run(sim: &Sim, module: String, input: Value, options: Option<JobOptions>) -> Result<Wait> {
        let task = sim.waiting_task("`jobs.run`")?;
        let delay = options.map(|options| Options::new(&OPTIONS, options.0.into())?.get_or("delay", DEFAULT_DELAY));
        let due = sim.tick.get() + delay.unwrap_or(Ok(DEFAULT_DELAY))?.ticks();
        let module = sim.vm.string(sim.name_of(&sim.resolve(&module)?));
        let input = sim.vm.string(sim.pack(&input, "input").map_err(|why| format!("cannot start the job: {why}"))?);
        if !sim.pending.is_over(&task.record) {
            sim.pending.set_wait(&task, Some(due), Value::Nil);
            task.record.set(&sim.pending.keys.job, module);
            task.record.set(&sim.pending.keys.input, input);
            sim.queue_job(&task);
        }
        Ok(Wait::Suspend)
    }
);

/// What the deliveries of one tick have in common.
struct Round {
    planned: Option<Vec<Stop>>,
    /// How long each owner's jobs have held the tick up.
    waited: FxHashMap<usize, Duration>,
}

impl Sim {
    /// Hands out the results that are due, and runs the timers and tasks that are.
    pub(super) fn run_jobs_and_timers(&self) {
        let mut round = Round { planned: self.planned_stops(), waited: FxHashMap::default() };
        self.withdraw_suspended();
        self.realm.run_due(|task| self.deliver_result(task, &mut round));
    }

    /// Starts the jobs of a restored game again, once its tasks are indexed.
    pub(super) fn resume_jobs(&self) {
        let has_job = |task: &Entry| !task.record.get(&self.pending.keys.job).is_nil() && !self.is_asleep(&task.record);
        let mut missing: Vec<_> = Vec::new();
        for task in self.pending.select(has_job) {
            match self.missing_mod_of_job(&task) {
                Some(id) => missing.push((id, task.owner)),
                None if self.waits_for_path(&task) => self.book_path(&task, 0),
                None => _ = self.queue_job(&task),
            }
        }
        missing.sort();
        missing.dedup();
        for (id, owner) in missing {
            let problem = Problem::warning(format!("tasks wait for jobs of the missing mod `{id}` until it is back"));
            let help = "after `tidelock saves purge`, their `jobs.run` raises an error";
            self.setup.output.problem(problem.in_mod(&self.mods[owner].id).help(help));
        }
    }

    pub(super) fn is_job_late(&self, tick: u64) -> bool {
        self.jobs.pool.get().is_some_and(|pool| pool.is_late(tick))
    }

    fn pool(&self) -> &Pool {
        self.jobs.pool.get_or_init(|| Pool::new(Workshop::new(self, self.seed)))
    }

    fn module_of_job(&self, task: &Entry) -> String {
        task.record.get(&self.pending.keys.job).to_text().unwrap_or_default()
    }

    fn missing_mod_of_job(&self, task: &Entry) -> Option<String> {
        let module = self.module_of_job(task);
        module.split('/').next().filter(|id| self.dormant.borrow().mods.contains_key(*id)).map(Into::into)
    }

    /// Queues the job that a task's record describes, and returns whether its module exists.
    fn queue_job(&self, task @ &Entry { id, owner, ref record, .. }: &Entry) -> bool {
        let Some(module) = self.script_at(owner, &self.module_of_job(task)) else { return false };
        let input = record.get(&self.pending.keys.input).as_str().map_or(Vec::new(), |input| input.bytes().to_vec());
        let charge = self.vm.guard().ledger.charge(owner, ORDER_BYTES + input.len());
        let due = self.pending.number(record, &self.pending.keys.due).unwrap_or(0);
        let job = Job { module, input, limits: self.limits.get() };
        self.pending.hold_for_wait(task, || (self.pool().submit(Order { job, due, task: id, owner }), charge));
        true
    }

    /// A suspended mod's jobs run again after the reload that wakes it.
    fn withdraw_suspended(&self) {
        let guard = self.vm.guard();
        if let Some(pool) = self.jobs.pool.get()
            && self.jobs.suspensions.replace(guard.suspensions()) != guard.suspensions()
        {
            pool.withdraw(|owner| guard.is_suspended(owner));
        }
    }

    /// Lets a task go on with the result of its job, which is due.
    fn deliver_result(&self, task: &Entry, round: &mut Round) {
        if self.is_asleep(&task.record) || self.missing_mod_of_job(task).is_some() {
            return;
        }
        let recorded = round.planned.iter().flatten().find_map(|stop| match *stop {
            Stop::Job { task: id, memory } if id == task.id => Some(memory),
            _ => None,
        });
        if let Some(memory) = recorded {
            return self.suspend_for_job(task, memory, self.overrun(task.owner, memory), None);
        }
        if self.waits_for_path(task) {
            return self.await_path(task, round);
        }
        let Some(Outcome { ending, said, .. }) = self.await_job(task, round) else { return };
        let (parcel, failure) = match ending {
            Ending::Returned(parcel) => (parcel, None),
            Ending::Failed(parcel, problem) => (parcel, Some(problem)),
            Ending::Overran { memory, problem } => {
                let help =
                    (!memory).then(|| "look for an endless loop, split the job, or raise script_timeout_ms".into());
                let overrun = self.overrun(task.owner, memory);
                let overrun = Problem { help: help.or(overrun.help), ..overrun };
                return self.suspend_for_job(task, memory, overrun, Some(*problem));
            }
        };
        self.vm.as_callback(task.owner, || said.into_iter().for_each(|saying| saying.tell(&*self.setup.output)));
        let value = self.vm.as_owner(task.owner, || self.unpack(&parcel)).unwrap_or_default();
        match failure {
            None => self.resume(task, &[value]),
            Some(problem) => self.raise_in_task(task, &value, problem.map(|problem| *problem)),
        }
    }

    /// Waits for a job, and helps with those that are due. With no outcome, the task has been dealt with.
    fn await_job(&self, task: &Entry, round: &mut Round) -> Option<Outcome> {
        self.withdraw_suspended();
        loop {
            let began = Instant::now();
            match self.pool().collect(task.id, self.tick.get()) {
                Progress::Ready(order, mut outcome) => {
                    if round.planned.is_some() && matches!(outcome.ending, Ending::Overran { .. }) {
                        outcome = self.pool().repeat_leniently(&order);
                    }
                    self.note_work(task.owner, "job", &self.module_of_job(task), outcome.time);
                    return Some(outcome);
                }
                Progress::Spent(owner) => *round.waited.entry(owner).or_default() += began.elapsed(),
                Progress::Unknown if self.queue_job(task) => {}
                Progress::Unknown => {
                    let (module, help) = (self.module_of_job(task), "it was removed while the task waited for it");
                    let message = self.vm.string(format!("the job {module} no longer exists\nhelp: {help}"));
                    self.raise_in_task(task, &message, None);
                    return None;
                }
            }
            if self.loses_patience(task, round) {
                return None;
            }
        }
    }

    fn await_path(&self, request: &Entry, round: &mut Round) {
        let began = Instant::now();
        self.finish_path(request);
        *round.waited.entry(request.owner).or_default() += began.elapsed();
        if !self.loses_patience(request, round) {
            self.deliver_path(request);
        }
    }

    /// Suspends a task's mod if it has held the tick up for too long.
    fn loses_patience(&self, task: &Entry, round: &Round) -> bool {
        let limits = self.limits.get();
        let patience = limits.load_timeout.max(limits.timeout.saturating_mul(2));
        let is_over = round.planned.is_none() && round.waited.get(&task.owner).is_some_and(|waited| *waited > patience);
        if is_over {
            let help = "its jobs held one tick up for longer than script_load_timeout_ms: start fewer at a time";
            self.suspend_for_job(task, false, self.overrun(task.owner, false).help(help), None);
        }
        is_over
    }

    /// Gives a problem the place and the calls that it had in the job, if any, and then those of the waiting task.
    fn trace_job(&self, task: &Entry, problem: Problem, in_job: Option<Problem>) -> Problem {
        let Value::Thread(thread) = task.record.get(&self.pending.keys.thread) else { return problem };
        let context = self.describe_entry(task, &format!("in the job {} of the task", self.module_of_job(task)));
        let waiting = self.problem_of(&Failure { error: Value::Nil, trace: thread.trace() }, task.owner, &context);
        let traces: Vec<_> = in_job.iter().chain([&waiting]).filter_map(|place| place.trace.as_deref()).collect();
        let trace = Some(traces.join("\n"));
        let Problem { file, line, .. } = in_job.filter(|place| place.file.is_some()).unwrap_or(waiting);
        Problem { file, line, trace, ..problem }
    }

    /// Suspends a task's mod. The task keeps its job.
    fn suspend_for_job(&self, task: &Entry, memory: bool, problem: Problem, in_job: Option<Problem>) {
        self.vm.suspend(task.owner);
        self.note_stop(Stop::Job { task: task.id, memory });
        self.setup.output.problem(self.trace_job(task, problem, in_job));
        self.withdraw_suspended();
    }

    /// Raises a job's error where its task waits. If nothing catches it, the report shows its place in the job.
    fn raise_in_task(&self, task: &Entry, error: &Value, in_job: Option<Problem>) {
        let report = in_job.map(|problem| self.trace_job(task, problem.clone(), Some(problem)));
        let Some(failure) = self.step_task(task, |thread| thread.raise(error)) else { return };
        match report.filter(|_| failure.error.is(error)) {
            Some(problem) => self.vm.as_callback(task.owner, || self.setup.output.problem(problem)),
            None => self.report_task(task, &failure),
        }
    }
}
