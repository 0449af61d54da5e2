//! `task`: functions that can wait.

use super::Sim;
use crate::declare::{Rest, Result, Returns, Seconds, Typed, namespace};
use crate::realm::pending::{Entry, Handle};
use crate::vm::{Call, Function, Str, Value};

/// The outcome of a function that may suspend the task that called it.
pub enum Wait {
    Suspend,
    Return(Vec<Value>),
}

impl Typed for Wait {
    fn lua_type() -> String {
        Rest::lua_type()
    }
}

impl Returns for Wait {
    fn give(self, call: &mut Call) -> Result {
        match self {
            Self::Suspend => call.suspend(),
            Self::Return(values) => Rest(values).give(call)?,
        }
        Ok(())
    }
}

impl Sim {
    /// The task that a call of `function` may suspend.
    pub(super) fn waiting_task(&self, function: &str) -> Result<Entry> {
        self.in_play(function)?;
        self.current_task().ok_or_else(|| {
            format!("{function} works only in a task's own code, not in a callback, a metamethod or a coroutine\nhelp: wrap the code in task.spawn(function() ... end)")
        })
    }

    fn suspend_task(&self, function: &str, delay: Option<Seconds>, event: Value) -> Result<Wait> {
        let task = self.waiting_task(function)?;
        self.pending.set_wait(&task, delay.map(|delay| self.tick.get() + delay.ticks()), event);
        Ok(Wait::Suspend)
    }
}

namespace!(
    /// Functions that can wait. A task in the middle of a wait survives saves and reloads.
    pub static TASK: Namespace<Sim> = Functions("task");

    /// Starts a task, and runs it at once to its first wait.
    ///
    /// ```lua
    /// events.on("start", function()
    ///     task.spawn(function()
    ///         for count = 3, 1, -1 do
    ///             print(count)
    ///             task.wait(1)
    ///         end
    ///     end)
    /// end)
    /// ```
    fn spawn(sim: &Sim, callback: Function, arguments: Rest) -> Result<Handle> {
        sim.in_play("`task.spawn`")?;
        sim.check_nesting()?;
        Ok(Handle(sim.spawn_task(sim.starter(), callback, &arguments.0, |_, _| {}).record))
    }

    /// Starts a task in place of this mod's task of the same name.
    fn start(sim: &Sim, name: Str, callback: Function, arguments: Rest) -> Result<Handle> {
        sim.in_play("`task.start`")?;
        sim.check_nesting()?;
        let owner = sim.starter();
        sim.pending.named(owner, name.bytes()).into_iter().for_each(|old| sim.pending.cancel(&old.record));
        Ok(Handle(sim.spawn_task(owner, callback, &arguments.0, |record, keys| record.set(&keys.name, name)).record))
    }

    /// Returns this mod's running task of that name, or `nil`.
    fn find(sim: &Sim, name: Str) -> Option<Handle> {
        sim.pending.named(sim.starter(), name.bytes()).map(|task| Handle(task.record))
    }

    /// Suspends the task; by default for one tick.
    fn wait(sim: &Sim, seconds: Option<Seconds>) -> Result<Wait> {
        sim.suspend_task("`task.wait`", seconds.or(Some(Seconds(0.0))), Value::Nil)
    }

    /// Suspends the task until an event. Returns the event's arguments, or `true` if it has none; after `timeout`
    /// seconds, returns nothing.
    ///
    /// ```lua
    /// game.mode("siege", {
    ///     run = function()
    ///         local gate = task.wait_for("gate_opened", 10)
    ///         print(gate and "they are in" or "the gate has held")
    ///     end,
    /// })
    /// ```
    fn wait_for(sim: &Sim, event: Str, timeout: Option<Seconds>) -> Result<Wait> {
        sim.suspend_task("`task.wait_for`", timeout, event.into())
    }
);
