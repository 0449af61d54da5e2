//! A graph of native tasks, run on the caller's rayon pool. Running one allocates nothing.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST_TASKS: usize = 16;

/// A piece of native work. Tasks that no dependency orders may run at once, so they must share no result.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// For dependencies, traces and errors.
    pub name: &'static str,
    /// Of the tasks that are ready, the one with the highest starts first. Ties go by the order of adding.
    pub priority: i32,
    /// The tasks that must end before it starts.
    pub after: &'a [&'static str],
    /// Whether it is worth waking another thread for.
    pub is_heavy: bool,
    /// What it does.
    pub work: &'a (dyn Fn() + Sync),
}

impl<'a> Task<'a> {
    /// A heavy task of priority 0, which waits for none.
    pub fn new(name: &'static str, work: &'a (dyn Fn() + Sync)) -> Self {
        Self { name, priority: 0, after: &[], is_heavy: true, work }
    }
}

#[derive(Default)]
struct Progress {
    /// A bit for each task, as in `done`.
    started: u32,
    done: u32,
    failure: Option<String>,
}

/// Up to 16 tasks.
#[derive(Default)]
pub struct Graph<'a> {
    /// Each with the bits of those that it waits for.
    tasks: [Option<(Task<'a>, u32)>; MOST_TASKS],
    progress: Mutex<Progress>,
}

/// Locks what threads share. After a panic nothing more runs, so poison tells nothing new.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a caught panic says.
pub fn cause_of(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("an unknown cause")
}

impl<'a> Graph<'a> {
    /// Adds a task. Those that it waits for must be there already, so there can be no ring.
    pub fn with(mut self, task: Task<'a>) -> Self {
        let bit_of = |name: &&str| {
            let place = self.tasks.iter().flatten().position(|(other, _)| other.name == *name);
            1 << place.unwrap_or_else(|| panic!("the task `{}` waits for `{name}`, which is not there", task.name))
        };
        let after = task.after.iter().map(bit_of).fold(0, |bits, bit| bits | bit);
        *self.tasks.iter_mut().find(|place| place.is_none()).expect("a graph has room") = Some((task, after));
        self
    }

    /// Runs every task. If one panics, no more start, and the panic goes on in the caller's thread, as a `String` that
    /// names the task.
    pub fn run(self) {
        self.drain();
        if let Some(failure) = lock(&self.progress).failure.take() {
            resume_unwind(Box::new(failure));
        }
    }

    /// Runs tasks until none is ready. Whoever ends a task looks again, so none is left behind.
    fn drain(&self) {
        while let Some((place, task, has_company)) = self.claim() {
            if has_company {
                let go_on = || {
                    self.perform(place, task);
                    self.drain();
                };
                rayon::join(go_on, || self.drain());
            } else {
                self.perform(place, task);
            }
        }
    }

    /// Takes the next task, and says whether another thread should take one meanwhile.
    fn claim(&self) -> Option<(usize, &Task<'a>, bool)> {
        let mut progress = lock(&self.progress);
        let Progress { started, done, failure: None } = *progress else { return None };
        let tasks = self.tasks.iter().flatten().enumerate();
        let ready = tasks.filter(|(place, (_, after))| started & 1 << place == 0 && after & !done == 0);
        let (place, (task, _)) = ready.clone().min_by_key(|(_, (task, _))| std::cmp::Reverse(task.priority))?;
        progress.started |= 1 << place;
        Some((place, task, task.is_heavy && ready.filter(|(_, (task, _))| task.is_heavy).count() > 1))
    }

    fn perform(&self, place: usize, task: &Task) {
        let span = task.is_heavy.then(|| tracing::trace_span!("task", name = task.name).entered());
        let outcome = catch_unwind(AssertUnwindSafe(task.work));
        drop(span);
        let mut progress = lock(&self.progress);
        progress.done |= 1 << place;
        if let Err(panic) = outcome {
            progress.failure.get_or_insert(format!("in the task `{}`: {}", task.name, cause_of(&*panic)));
        }
    }
}
