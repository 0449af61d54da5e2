//! `jobs`: pure functions on worker VMs.

use super::Sim;
use crate::declare::namespace;

/// The jobs that tasks wait for.
#[derive(Default)]
pub struct Jobs {}

namespace!(
    /// Pure functions on other threads.
    pub static JOBS: Namespace<Sim> = Functions("jobs");
);

impl Sim {
    /// Hands out the results that are due, and runs the timers and tasks that are.
    pub(super) fn run_jobs_and_timers(&self) {
        self.realm.run_due();
    }

    /// Starts the jobs of a restored game again, once its tasks are indexed.
    pub(super) fn resume_jobs(&self) {}
}
