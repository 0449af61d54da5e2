//! Threads and their stacks. Each realm is a thread, and so is each task.

use std::rc::Rc;

use super::evaluate::Context;
use super::values::Handle;
use super::{Debugger, Source};
use crate::code::Unit;
use crate::realm::Realm;
use crate::realm::pending::Entry;
use crate::vm::{Activation, Thread, Value};

pub(super) const SIMULATION: u32 = 1;
const CLIENT: u32 = 2;
const FIRST_TASK: u32 = 3;

/// The most waiting tasks that are listed.
const MOST_TASKS: usize = 500;

/// One call, as the user sees it.
pub struct StackFrame {
    /// For [`Debugger::scopes`] and [`Debugger::evaluate`], until the game goes on.
    pub id: u32,
    /// Its function.
    pub name: String,
    /// Its code.
    pub source: Source,
    /// The line that it has come to.
    pub line: u32,
}

/// One call of a mod's function.
#[derive(Clone)]
pub(super) struct Frame {
    pub call: Activation,
    pub unit: Rc<Unit>,
    /// The innermost task that it is part of.
    pub task: Option<u64>,
    /// As in [`Spot`](crate::vm::Spot).
    pub depth: usize,
}

/// A file ends with a call of the host's, on a line after its own.
pub(super) fn last_line(unit: &Unit) -> u32 {
    unit.text.lines().count().max(1) as u32
}

/// What to call a function of a unit.
pub(super) fn function_name(unit: &Unit, index: usize) -> String {
    let own = unit.proto(index).map(|proto| String::from_utf8_lossy(proto.name())).unwrap_or_default();
    match unit.function_label(index).as_str() {
        _ if index == unit.main().index() => "(top level)".into(),
        _ if !own.is_empty() => own.into_owned(),
        "" => "(anonymous)".into(),
        label => label.into(),
    }
}

/// Saves keep a task's id, so its thread is the same after a load or a reload.
fn thread_of(task: u64) -> u32 {
    FIRST_TASK + (task % (1 << 30)) as u32
}

/// The thread whose code is running.
pub(super) fn running_thread(realm: &Realm) -> u32 {
    let own = if realm.is_simulation { SIMULATION } else { CLIENT };
    realm.pending.running.borrow().last().map_or(own, |task| thread_of(task.id))
}

/// The calls of mods' functions on a thread, outermost first.
fn frames_on(realm: &Realm, thread: &Thread, task: Option<u64>, below: usize) -> Vec<Frame> {
    let frame = |call: Activation| {
        let unit = realm.code.unit(call.function.proto()?.tag()).filter(|unit| unit.origin.owner.is_some())?;
        Some(Frame { depth: below + call.index + 1, call, unit, task })
    };
    thread.activations().filter_map(frame).collect()
}

/// The calls that led to the running code, through any tasks and coroutines, innermost first.
pub(super) fn running_frames(realm: &Realm) -> Vec<Frame> {
    let running = realm.pending.running.borrow();
    let (mut tasks, mut frames) = (running.iter(), Vec::new());
    let (mut task, mut below) = (None, 0);
    for thread in realm.vm.running_threads() {
        if thread.task_owner().is_some() {
            (task, below) = (tasks.next().map(|task| task.id), 0);
        }
        frames.extend(frames_on(realm, &thread, task, below));
        below += thread.depth();
    }
    frames.reverse();
    frames
}

fn is_task(realm: &Realm, entry: &Entry) -> bool {
    !entry.record.get(&realm.pending.keys.thread).is_nil()
}

impl Debugger {
    /// The ids and names of the realms, the running tasks, and the oldest of those that wait.
    pub fn threads(&self) -> Vec<(u32, String)> {
        let client = self.realm(false).map(|_| (CLIENT, "client".to_owned()));
        let Some(realm) = self.realm(true) else { return vec![client.unwrap_or((SIMULATION, "simulation".into()))] };
        let mut threads: Vec<_> = [(SIMULATION, "simulation".to_owned())].into_iter().chain(client).collect();
        realm.vm.aside(|| {
            let running = realm.pending.running.borrow().clone();
            let waits = |entry: &Entry| is_task(&realm, entry) && running.iter().all(|task| task.id != entry.id);
            let waiting = realm.pending.select(waits);
            let tasks = running.iter().rev().chain(waiting.iter().take(MOST_TASKS));
            let name = |task: &Entry| realm.describe_entry(task, &format!("{}: task", realm.mods[task.owner].id));
            threads.extend(tasks.map(|task| (thread_of(task.id), name(task))));
        });
        threads
    }

    /// The realm of a thread and its calls, innermost first. A running task's go on into whatever started or woke it.
    pub(super) fn frames(&self, thread: u32) -> Option<(Rc<Realm>, Vec<Frame>)> {
        let realm = self.realm(thread != CLIENT)?;
        let frames = realm.vm.aside(|| {
            let is_its = |frame: &Frame| frame.task.map(thread_of) == (thread >= FIRST_TASK).then_some(thread);
            let running: Vec<_> = running_frames(&realm).into_iter().skip_while(|frame| !is_its(frame)).collect();
            let waits = |entry: &Entry| thread_of(entry.id) == thread && is_task(&realm, entry);
            let task = (running.is_empty() && thread >= FIRST_TASK).then(|| realm.pending.select(waits).pop());
            match task.flatten().map(|task| (task.id, task.record.get(&realm.pending.keys.thread))) {
                Some((id, Value::Thread(own))) => frames_on(&realm, &own, Some(id), 0).into_iter().rev().collect(),
                _ => running,
            }
        });
        Some((realm, frames))
    }

    /// Up to `count` calls of a thread from the one at `start`, and how many it has. It has none while the game runs.
    pub fn stack(&self, thread: u32, start: usize, count: usize) -> (Vec<StackFrame>, usize) {
        let Some((realm, frames)) = self.is_stopped.get().then(|| self.frames(thread)).flatten() else {
            return (Vec::new(), 0);
        };
        let show = |frame: &Frame| StackFrame {
            id: self.handles.add(Context { realm: realm.clone(), frame: Some(frame.clone()) }, Handle::Frame),
            name: function_name(&frame.unit, frame.call.function.proto().map_or(0, |proto| proto.index())),
            source: self.source_of(&realm, &frame.unit),
            line: frame.call.line.min(last_line(&frame.unit)),
        };
        (frames.iter().skip(start).take(count).map(show).collect(), frames.len())
    }
}
