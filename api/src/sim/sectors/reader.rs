//! Reading away from the main thread. These are threads of their own, as a read may block for any time.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, SendError, Sender, TryRecvError};
use std::sync::{Arc, Weak};
use std::thread;

use tidelock_sim::cause_of;
use tracing::{Dispatch, dispatcher};

struct Task {
    due: u64,
    /// What must still be there for the work to be worth doing.
    ticket: Weak<()>,
    work: Box<dyn FnOnce() + Send>,
}

/// The result of a read, once it is done. Dropping it frees the result, or cancels a read that has not begun.
pub struct Ticket<T> {
    result: Receiver<thread::Result<T>>,
    arrived: OnceCell<thread::Result<T>>,
    _is_wanted: Arc<()>,
}

impl<T> Ticket<T> {
    pub fn is_done(&self) -> bool {
        if let Ok(result) = self.result.try_recv() {
            _ = self.arrived.set(result);
        }
        self.arrived.get().is_some()
    }

    /// Waits for the result. A panic of the read goes on here.
    pub fn wait(self) -> T {
        let result = self.arrived.into_inner().or_else(|| self.result.recv().ok());
        result
            .expect("a read that is wanted is done")
            .unwrap_or_else(|panic| resume_unwind(Box::new(format!("reading a sector: {}", cause_of(&*panic)))))
    }
}

/// One thread that reads, earliest due first. It starts with its first task and ends after this is dropped.
#[derive(Default)]
pub struct Reader(OnceCell<Sender<Task>>);

fn serve(tasks: &Receiver<Task>) {
    let mut queue = BTreeMap::new();
    for age in 0u64.. {
        let next = if queue.is_empty() { tasks.recv().map_err(Into::into) } else { tasks.try_recv() };
        match next {
            Ok(task) => drop(queue.insert((task.due, age), task)),
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) => {
                if let Some((_, task)) = queue.pop_first().filter(|(_, task)| task.ticket.strong_count() > 0) {
                    (task.work)();
                }
            }
        }
    }
}

impl Reader {
    pub fn ask<T: Send + 'static>(&self, due: u64, read: impl FnOnce() -> T + Send + 'static) -> Ticket<T> {
        let ((sender, result), is_wanted) = (mpsc::sync_channel(1), Arc::new(()));
        // The spans of a read go where those of the thread that asked for it do.
        let tracer = dispatcher::get_default(Dispatch::clone);
        let work = move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| dispatcher::with_default(&tracer, read))));
        self.send(Task { due, ticket: Arc::downgrade(&is_wanted), work: Box::new(work) });
        Ticket { result, arrived: OnceCell::new(), _is_wanted: is_wanted }
    }

    /// Has the thread drop a value.
    pub fn discard(&self, value: impl Send + 'static) {
        self.send(Task { due: 0, ticket: Weak::new(), work: Box::new(move || drop(value)) });
    }

    fn send(&self, task: Task) {
        let tasks = self.0.get_or_init(|| {
            let (sender, tasks) = mpsc::channel();
            _ = thread::Builder::new().name("sectors".into()).spawn(move || serve(&tasks));
            sender
        });
        // This fails only if the system had no thread to give.
        if let Err(SendError(task)) = tasks.send(task) {
            (task.work)();
        }
    }
}
