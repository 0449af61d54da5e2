//! Running timers and tasks.

use tidelock_store::ThreadStatus;

use super::Realm;
use super::pending::{Entry, Keys};
use crate::profile::Work;
use crate::vm::{Deferred, Failure, Function, Resumed, Table, Thread, Value};

impl Realm {
    /// Starts a task, and runs it to its first wait.
    pub fn spawn_task(
        &self,
        owner: usize,
        callback: Function,
        arguments: &[Value],
        fill: impl FnOnce(&Table, &Keys),
    ) -> Entry {
        let entry = self.start("task", owner, callback, arguments, fill);
        self.restart_task(&entry);
        entry
    }

    /// Runs a task from the start of its function.
    pub fn restart_task(&self, entry: &Entry) {
        let (keys, thread) = (&self.pending.keys, self.vm.thread());
        thread.reset(entry.record.get(&keys.callback).into_function().as_ref());
        thread.set_task_owner(entry.owner);
        entry.record.set(&keys.thread, thread);
        // If it cannot run now, as when its mod is suspended, it starts at the next chance.
        self.pending.set_wait(entry, Some(self.tick.get() + 1), Value::Nil);
        self.resume(entry, &[]);
    }

    /// Whether a task is suspended inside a function of a missing mod. It goes on when that mod is back.
    pub fn is_asleep(&self, record: &Table) -> bool {
        let baseline = self.baseline.borrow();
        baseline.as_ref().filter(|baseline| !baseline.sleepers.is_empty()).is_some_and(|baseline| {
            record.get(&self.pending.keys.thread).address().is_some_and(|at| baseline.sleepers.contains_key(&at))
        })
    }

    /// Lets a task go on; its wait returns `results`.
    pub fn resume(&self, entry: &Entry, results: &[Value]) {
        let failure = self.step_task(entry, |thread| match thread.status() {
            Some(ThreadStatus::Fresh) => thread.resume(&self.pending.arguments(&entry.record)),
            _ => thread.resume(results),
        });
        failure.iter().for_each(|failure| self.report_task(entry, failure));
    }

    /// Reports the error that ended a task.
    pub fn report_task(&self, entry: &Entry, failure: &Failure) {
        self.report(failure, entry.owner, &self.describe_entry(entry, "in the task"));
    }

    /// Has `step` run a task's thread, if it can run, and returns the error that ended the task.
    pub fn step_task(&self, entry: &Entry, step: impl FnOnce(&Thread) -> Resumed) -> Option<Failure> {
        let (pending, record) = (&self.pending, &entry.record);
        let Value::Thread(thread) = record.get(&pending.keys.thread) else { return None };
        thread.status().filter(|_| !self.is_asleep(record))?;
        let resumed = self.enter(entry.owner, || {
            pending.set_wait(entry, None, Value::Nil);
            pending.running.borrow_mut().push(entry.clone());
            let _leave = Deferred(|| _ = pending.running.borrow_mut().pop());
            match record.get(&pending.keys.callback) {
                Value::Function(function) => {
                    self.measure(entry.owner, Work::Function { kind: "task", function: &function }, || step(&thread))
                }
                _ => step(&thread),
            }
        });
        match resumed {
            None => {}
            // A bare `coroutine.yield` waits one tick.
            Some(Resumed::Yielded)
                if record.get(&pending.keys.due).is_nil() && record.get(&pending.keys.event).is_nil() =>
            {
                pending.set_wait(entry, Some(self.tick.get() + 1), Value::Nil);
            }
            Some(Resumed::Yielded) => {}
            Some(Resumed::Finished) => pending.cancel(record),
            Some(Resumed::Failed(failure)) => {
                pending.cancel(record);
                return Some(failure);
            }
        }
        None
    }

    /// The task whose own code called the running host function, if that function could suspend it.
    pub fn current_task(&self) -> Option<Entry> {
        let entry = self.pending.running.borrow().last().cloned().filter(|_| self.vm.can_yield())?;
        match entry.record.get(&self.pending.keys.thread) {
            Value::Thread(thread) if !thread.is_current() => None,
            _ => Some(entry),
        }
    }

    /// Runs the timers and tasks that are due. Those of a suspended mod stay overdue until it is reloaded.
    /// `deliver` sees to each that waits for a job or a path.
    pub fn run_due(&self, mut deliver: impl FnMut(&Entry)) {
        let (pending, keys) = (&self.pending, &self.pending.keys);
        while let Some((tick, id)) = pending.pop_due(self.tick.get()) {
            let is_ready = |entry: &Entry| {
                pending.number(&entry.record, &keys.due) == Some(tick) && !self.vm.guard().is_suspended(entry.owner)
            };
            let Some(entry) = pending.get(id).filter(is_ready) else { continue };
            let record = &entry.record;
            if !record.get(&keys.job).is_nil() {
                deliver(&entry);
                continue;
            }
            if !record.get(&keys.thread).is_nil() {
                self.resume(&entry, &[]);
                continue;
            }
            let (callback, arguments) = (record.get(&keys.callback), pending.arguments(record));
            match pending.number(record, &keys.period) {
                Some(period) => {
                    pending.set_wait(&entry, Some(self.tick.get().saturating_add(period.max(1))), Value::Nil)
                }
                None => pending.cancel(record),
            }
            if let Value::Function(callback) = callback {
                let work = Work::Function { kind: "timer", function: &callback };
                self.run_as(work, entry.owner, &callback, &arguments, || self.describe_entry(&entry, "in the timer"));
            }
        }
    }

    /// Gives each declared timer its first tick, and brings it forward if an edit has shortened its period.
    pub fn arm_declared_timers(&self) {
        let (pending, keys) = (&self.pending, &self.pending.keys);
        for entry in pending.declared() {
            if let Some(period) = pending.number(&entry.record, &keys.period) {
                let latest = self.tick.get().saturating_add(period);
                let due = pending.number(&entry.record, &keys.due);
                if due.is_none_or(|due| due > latest) {
                    pending.set_wait(&entry, Some(latest), Value::Nil);
                }
            }
        }
    }
}
