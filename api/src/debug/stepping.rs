//! Pausing and stepping.
//!
//! A step remembers a task and a depth of calls, not a Lua thread, so it outlasts a wait, and a reload during the wait.

use super::stack::{self, Frame};
use super::{Cause, Debugger};
use crate::realm::Realm;
use crate::vm::Spot;

/// If no script has run for so many frames, a pause takes place between two of them.
const PATIENCE: u32 = 10;

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// To the next line, also in a function that this one calls.
    In,
    /// To the next line of this function.
    Over,
    /// To the caller.
    Out,
}

/// Where to stop next.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    Anywhere { is_pause: bool, frames: u32 },
    From(Anchor),
}

/// The call that a step is measured from.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    is_simulation: bool,
    task: Option<u64>,
    depth: usize,
    line: u32,
    pc: u32,
    /// With `Out`, this is the call to come back to.
    step: Step,
}

impl Goal {
    fn at(realm: &Realm, Frame { call, task, depth, .. }: &Frame, step: Step) -> Self {
        let is_simulation = realm.is_simulation;
        Self::From(Anchor { is_simulation, task: *task, depth: *depth, line: call.line, pc: call.pc, step })
    }
}

impl Anchor {
    /// Whether an instruction is in the anchor's task, or like it in none.
    fn shares_task(&self, realm: &Realm, spot: Spot) -> bool {
        let running = realm.pending.running.borrow();
        let task = spot.tasks.checked_sub(1).and_then(|place| running.get(place)).map(|task| task.id);
        self.is_simulation == realm.is_simulation && self.task == task
    }

    fn ends_at(&self, realm: &Realm, spot: Spot) -> bool {
        if !self.shares_task(realm, spot) {
            // A task that the anchor's starts or wakes is like a function that it calls.
            let is_running = |id| realm.pending.running.borrow().iter().any(|task| task.id == id);
            return self.step == Step::In
                && self.is_simulation == realm.is_simulation
                && self.task.is_none_or(is_running);
        }
        if spot.depth > self.depth {
            return self.step == Step::In;
        }
        self.step == Step::Out || spot.depth < self.depth || spot.line != self.line || spot.pc == self.pc
    }
}

fn is_in_mod(realm: &Realm, spot: Spot) -> bool {
    realm.code.unit(spot.tag).is_some_and(|unit| unit.origin.owner.is_some() && spot.line <= stack::last_line(&unit))
}

impl Debugger {
    pub(super) fn aim(&self, goal: Option<Goal>) {
        self.goal.set(goal);
        self.realms().iter().for_each(|(_, realm)| realm.vm.set_stepping(goal.is_some()));
    }

    /// Stops the game at the next line that runs.
    pub fn pause(&self) {
        if !self.is_stopped.get() {
            self.aim(Some(Goal::Anywhere { is_pause: true, frames: 0 }));
        }
    }

    /// Has the game stop again once a thread has made a step. One that leaves the outermost function just goes on.
    pub fn step(&self, thread: u32, step: Step) {
        self.aim(match self.frames(thread).filter(|(_, frames)| !frames.is_empty()) {
            Some((realm, frames)) => {
                frames.get(usize::from(step == Step::Out)).map(|frame| Goal::at(&realm, frame, step))
            }
            None => Some(Goal::Anywhere { is_pause: false, frames: 0 }),
        });
    }

    /// Whether a pause or a step ends at an instruction.
    pub(super) fn reached(&self, realm: &Realm, spot: Spot) -> Option<Cause> {
        let cause = match self.goal.get()? {
            Goal::Anywhere { is_pause: true, .. } => Cause::Pause,
            Goal::From(anchor) if !anchor.ends_at(realm, spot) => return None,
            _ => Cause::Step,
        };
        is_in_mod(realm, spot).then_some(cause)
    }

    /// As the call of a step returns, hands the step on to its caller. Else the next callback would pass for that call.
    pub(super) fn follow_return(&self, realm: &Realm, spot: Spot) {
        if let Some(Goal::From(anchor)) = self.goal.get()
            && spot.is_return
            && spot.depth <= anchor.depth
            && anchor.shares_task(realm, spot)
        {
            let is_caller = |frame: &&Frame| frame.task != anchor.task || frame.depth < spot.depth;
            let frames = realm.vm.aside(|| stack::running_frames(realm));
            self.aim(frames.iter().find(is_caller).map(|caller| Goal::at(realm, caller, Step::Out)));
        }
    }

    /// Between frames: drops a step whose call is gone, and says whether to stop here for want of a script to stop in.
    pub(super) fn review_goal(&self) -> Option<Cause> {
        match self.goal.get()? {
            Goal::Anywhere { is_pause, frames: PATIENCE } => {
                return Some(if is_pause { Cause::Pause } else { Cause::Step });
            }
            Goal::Anywhere { is_pause, frames } => self.goal.set(Some(Goal::Anywhere { is_pause, frames: frames + 1 })),
            Goal::From(Anchor { task, .. }) => {
                if task.and_then(|task| self.realm(true)?.pending.get(task)).is_none() {
                    self.aim(None);
                }
            }
        }
        None
    }
}
