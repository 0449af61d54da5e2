//! What becomes of a panic, on this thread or handed to it by a worker.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tidelock_sim::{Graph, Task};
use tidelock_vfs::Problem;

use super::Host;
use crate::Error;

/// Describes a panic. The message of one from a worker names the work.
pub(crate) fn problem_of_panic(payload: &(dyn Any + Send)) -> Problem {
    Problem::error(format!("the host has crashed: {}", tidelock_sim::cause_of(payload)))
        .help("this is a fault of Tidelock's, not of a mod; nothing more is saved, so the last saves are intact")
}

/// What `crash_worker` asks for: a task of the job graph panics, on another thread if one is free.
pub(super) fn crash_worker() {
    let (has_begun, deadline) = (AtomicBool::new(false), Instant::now() + Duration::from_secs(1));
    let wait = || {
        while rayon::current_num_threads() > 1 && !has_begun.load(Ordering::Relaxed) && Instant::now() < deadline {
            std::thread::yield_now();
        }
    };
    let crash = || {
        has_begun.store(true, Ordering::Relaxed);
        panic!("the console asked for it");
    };
    Graph::default().with(Task::new("wait", &wait)).with(Task::new("crash_worker", &crash)).run();
}

impl Host {
    /// Runs `work`, unless there has been a panic. After one the game may be half changed, so it is never used again.
    pub(crate) fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.refuse_after_crash()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|payload| {
            let problem = problem_of_panic(&*payload);
            (self.crash, self.is_running, self.recorder) = (Some(problem.clone()), false, None);
            self.voice.release();
            Err(self.voice.fail(problem))
        });
        self.refuse_after_crash().and(outcome)
    }

    /// Fails if there has been a panic, which the listener has heard of.
    pub(crate) fn refuse_after_crash(&self) -> Result<(), Error> {
        self.crash.clone().map_or(Ok(()), |problem| Err(Error::new(vec![problem])))
    }
}
