//! Routes that are worked out ahead, on other threads.
//!
//! The threads are not rayon's: the main thread is in that pool, and could take up a route that is not yet due while
//! it waits inside a physics step.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::{Errand, Route, Survey};
use crate::cause_of;
use crate::graph::lock;

const MOST_THREADS: usize = 4;
/// After so many plans, the queue is cleared of those that nobody holds any more.
const TIDY_AT: u64 = 4096;

/// A route that is wanted for as long as this is held.
pub struct Plan {
    survey: Survey,
    errand: Errand,
    due: u64,
    is_begun: AtomicBool,
    /// The route or the cause of a panic, and the time that it took.
    outcome: OnceLock<(Result<Option<Route>, String>, Duration)>,
}

impl Plan {
    /// Works it out, or waits for the thread that does.
    fn outcome(&self) -> &(Result<Option<Route>, String>, Duration) {
        self.is_begun.store(true, Ordering::Relaxed);
        self.outcome.get_or_init(|| {
            let (began, _span) = (Instant::now(), tracing::trace_span!("job", name = "path").entered());
            let route = catch_unwind(AssertUnwindSafe(|| self.survey.route(&self.errand)));
            (route.map_err(|panic| format!("a path: {}", cause_of(&*panic))), began.elapsed())
        })
    }
}

#[derive(Default)]
struct Queue {
    /// By due tick and age.
    plans: BTreeMap<(u64, u64), Weak<Plan>>,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    has_work: Condvar,
}

impl Shared {
    fn work(&self) {
        loop {
            let waited =
                self.has_work.wait_while(lock(&self.queue), |queue| queue.plans.is_empty() && !queue.is_closed);
            // It is empty only once it is closed.
            let Some((_, plan)) = waited.unwrap_or_else(PoisonError::into_inner).plans.pop_first() else { return };
            if let Some(plan) = plan.upgrade().filter(|plan| !plan.is_begun.load(Ordering::Relaxed)) {
                plan.outcome();
            }
        }
    }
}

/// The routes of one simulation. Its threads start with the first, and end with it.
#[derive(Default)]
pub struct Planner {
    shared: Arc<Shared>,
    threads: Option<usize>,
    count: u64,
}

impl Planner {
    /// Has a route worked out. Those that are due soonest go first.
    pub fn submit(&mut self, survey: Survey, errand: Errand, due: u64) -> Arc<Plan> {
        let plan = Arc::new(Plan { survey, errand, due, is_begun: AtomicBool::new(false), outcome: OnceLock::new() });
        let start = |_: &usize| {
            let shared = self.shared.clone();
            std::thread::Builder::new().name("paths".into()).spawn(move || shared.work()).is_ok()
        };
        let wanted = (rayon::current_num_threads() - 1).min(MOST_THREADS);
        if *self.threads.get_or_insert_with(|| (0..wanted).filter(start).count()) > 0 {
            self.count += 1;
            let mut queue = lock(&self.shared.queue);
            queue.plans.insert((due, self.count), Arc::downgrade(&plan));
            if self.count.is_multiple_of(TIDY_AT) {
                queue.plans.retain(|_, plan| plan.strong_count() > 0);
            }
            drop(queue);
            self.shared.has_work.notify_one();
        }
        plan
    }

    /// Whether a plan is due by a tick, and another thread has yet to finish it.
    pub fn is_late(&self, plan: &Plan, tick: u64) -> bool {
        self.threads > Some(0) && plan.due <= tick && plan.outcome.get().is_none()
    }

    /// A plan's route, and the time that it took. While another thread is at it, this one helps with those due as soon.
    pub fn finish(&self, plan: &Plan) -> (Option<Route>, Duration) {
        while plan.is_begun.load(Ordering::Relaxed) && plan.outcome.get().is_none() {
            let next =
                lock(&self.shared.queue).plans.first_entry().filter(|it| it.key().0 <= plan.due).map(|it| it.remove());
            let Some(next) = next else { break };
            next.upgrade().iter().for_each(|other| _ = other.outcome());
        }
        let (route, time) = plan.outcome().clone();
        (route.unwrap_or_else(|cause| resume_unwind(Box::new(cause))), time)
    }
}

impl Drop for Planner {
    fn drop(&mut self) {
        *lock(&self.shared.queue) = Queue { is_closed: true, ..Queue::default() };
        self.shared.has_work.notify_all();
    }
}
