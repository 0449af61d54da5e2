//! The queue of jobs, and the threads that work through it.
//!
//! The threads are not rayon's. The main thread is in that pool, and while it waited inside a physics step it could
//! take up a long job that is not yet due. With the main thread, they are as many as the pool has.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;
use tidelock_sim::cause_of;

use crate::code::STACK_BYTES;
use crate::realm::worker::{Job, Outcome, Worker, Workshop};

/// While the results that wait for their ticks are larger than this, no thread starts a job that is not due.
const MOST_HELD: usize = 256 << 20;

/// A job, and who waits for it.
pub struct Order {
    pub job: Job,
    pub due: u64,
    pub task: u64,
    /// The task's.
    pub owner: usize,
}

/// An outcome, or the cause of a panic.
type Finished = Result<Outcome, String>;

#[derive(Default)]
struct State {
    /// What no thread has started, by due tick and task.
    queue: BTreeMap<(u64, u64), Arc<Order>>,
    /// All that is still wanted, by task.
    orders: FxHashMap<u64, (Arc<Order>, Option<Finished>)>,
    /// The tasks whose jobs threads are in.
    running: Vec<u64>,
    held: usize,
    /// The last tick at which a result was asked for.
    now: u64,
    idle: usize,
    /// The task whose job the main thread sleeps for.
    awaited: Option<u64>,
    is_closed: bool,
}

impl State {
    fn remove(&mut self, task: u64) -> Option<(Arc<Order>, Option<Finished>)> {
        let (order, finished) = self.orders.remove(&task)?;
        self.queue.remove(&(order.due, task));
        self.held -= finished.iter().flatten().map(|outcome| outcome.bytes).sum::<usize>();
        Some((order, finished))
    }

    /// The latest due tick of a job that may start now, if any may.
    fn horizon(&self) -> Option<u64> {
        if self.held < MOST_HELD { Some(u64::MAX) } else { (self.held < 2 * MOST_HELD).then_some(self.now) }
    }

    fn pop_until(&mut self, tick: u64) -> Option<Arc<Order>> {
        Some(self.queue.first_entry().filter(|first| first.key().0 <= tick)?.remove())
    }
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_work: Condvar,
    has_result: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Unlocks the state, and wakes a thread if there may be work for it.
    fn release(&self, state: MutexGuard<State>) {
        let should_wake = state.idle > 0 && !state.queue.is_empty();
        drop(state);
        if should_wake {
            self.has_work.notify_one();
        }
    }

    fn run(&self, worker: &mut Worker, order: &Arc<Order>) -> MutexGuard<'_, State> {
        let span = tracing::trace_span!("job", name = order.job.module.path.as_str());
        let finished = catch_unwind(AssertUnwindSafe(|| span.in_scope(|| worker.run(&order.job, false))))
            .map_err(|panic| format!("the job `{}`: {}", order.job.module.path, cause_of(&*panic)));
        let mut state = self.lock();
        let State { orders, held, awaited, .. } = &mut *state;
        // The task may have been cancelled meanwhile, or have gone on to another job.
        if let Some((_, place)) = orders.get_mut(&order.task).filter(|(wanted, _)| Arc::ptr_eq(wanted, order)) {
            *held += finished.as_ref().map_or(0, |outcome| outcome.bytes);
            *place = Some(finished);
            if *awaited == Some(order.task) {
                self.has_result.notify_one();
            }
        }
        state
    }

    fn work(&self, mut worker: Worker) {
        let mut state = self.lock();
        while !state.is_closed {
            if let Some(order) = state.horizon().and_then(|tick| state.pop_until(tick)) {
                state.running.push(order.task);
                self.release(state);
                state = self.run(&mut worker, &order);
                let place = state.running.iter().position(|task| *task == order.task);
                state.running.swap_remove(place.expect("it was just added"));
            } else {
                state.idle += 1;
                state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.idle -= 1;
            }
        }
    }
}

/// Withdraws a job when it is dropped.
pub struct Ticket {
    shared: Arc<Shared>,
    task: u64,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut state = self.shared.lock();
        if state.remove(self.task).is_some() {
            self.shared.release(state);
        }
    }
}

/// What came of asking for a result.
pub enum Progress {
    Ready(Arc<Order>, Outcome),
    /// The main thread has run a job of this owner, or waited for one. Ask again.
    Spent(usize),
    /// The task has no job here.
    Unknown,
}

/// The jobs of one simulation. Its threads start when they are first needed, and end with it.
pub struct Pool {
    shared: Arc<Shared>,
    workshop: Arc<Workshop>,
    unstarted: Cell<usize>,
    /// The main thread's.
    helper: RefCell<Worker>,
    threads: RefCell<Vec<thread::JoinHandle<()>>>,
}

impl Pool {
    pub fn new(workshop: Workshop) -> Self {
        let (workshop, unstarted) = (Arc::new(workshop), Cell::new(rayon::current_num_threads() - 1));
        Self {
            shared: Arc::default(),
            helper: RefCell::new(Worker::new(workshop.clone())),
            threads: RefCell::default(),
            workshop,
            unstarted,
        }
    }

    /// Queues a job for a task that has none.
    pub fn submit(&self, order: Order) -> Ticket {
        let (task, order, mut state) = (order.task, Arc::new(order), self.shared.lock());
        state.queue.insert((order.due, task), order.clone());
        state.orders.insert(task, (order, None));
        let is_short = state.idle < state.queue.len();
        self.shared.release(state);
        if is_short && self.unstarted.get() > 0 {
            self.unstarted.update(|count| count - 1);
            let (shared, workshop) = (self.shared.clone(), self.workshop.clone());
            // If the system refuses a thread, the main one does its share.
            let builder = thread::Builder::new().name("jobs".into()).stack_size(STACK_BYTES);
            self.threads.borrow_mut().extend(builder.spawn(move || shared.work(Worker::new(workshop))));
        }
        Ticket { shared: self.shared.clone(), task }
    }

    /// Withdraws the jobs of some owners.
    pub fn withdraw(&self, is_unwanted: impl Fn(usize) -> bool) {
        let mut state = self.shared.lock();
        let unwanted = state.orders.values().filter(|(order, _)| is_unwanted(order.owner));
        for task in unwanted.map(|(order, _)| order.task).collect::<Vec<_>>() {
            state.remove(task);
        }
        self.shared.release(state);
    }

    /// Whether a tick could do nothing but sleep until a job ends.
    pub fn is_late(&self, tick: u64) -> bool {
        let state = self.shared.lock();
        let is_late =
            |task| state.orders.get(task).is_some_and(|(order, finished)| order.due <= tick && finished.is_none());
        state.running.iter().any(is_late) && state.queue.first_key_value().is_none_or(|(&(due, _), _)| due > tick)
    }

    /// Takes the result of a task's job, or else runs that job or another that is due, or else sleeps until it ends.
    /// A job's panic goes on from here.
    pub fn collect(&self, task: u64, now: u64) -> Progress {
        let mut state = self.shared.lock();
        state.now = now;
        let Some((order, finished)) = state.orders.get(&task) else { return Progress::Unknown };
        let (due, owner) = (order.due, order.owner);
        if finished.is_some() {
            let Some((order, Some(finished))) = state.remove(task) else { return Progress::Unknown };
            self.shared.release(state);
            return Progress::Ready(order, finished.unwrap_or_else(|cause| resume_unwind(Box::new(cause))));
        }
        let other = |state: &mut State| state.horizon().and_then(|_| state.pop_until(now));
        if let Some(order) = state.queue.remove(&(due, task)).or_else(|| other(&mut state)) {
            self.shared.release(state);
            drop(self.shared.run(&mut self.helper.borrow_mut(), &order));
            return Progress::Spent(order.owner);
        }
        state.awaited = Some(task);
        let is_running = |state: &mut State| state.orders.get(&task).is_some_and(|(_, finished)| finished.is_none());
        self.shared.has_result.wait_while(state, is_running).unwrap_or_else(PoisonError::into_inner).awaited = None;
        Progress::Spent(owner)
    }

    /// Runs a job again, here, with a replay's wider limits.
    pub fn repeat_leniently(&self, order: &Order) -> Outcome {
        self.helper.borrow_mut().run(&order.job, true)
    }
}

impl Drop for Pool {
    /// A thread that is in a job ends after it, within the job's time limit. Only coverage waits for that.
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.has_work.notify_all();
        if crate::code::coverage::is_on() {
            self.threads.take().into_iter().for_each(|thread| drop(thread.join()));
        }
    }
}
