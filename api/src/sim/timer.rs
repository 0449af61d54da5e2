//! `timer`: delayed calls.

use tidelock_sim::EntityId;

use super::Sim;
use crate::declare::{Rest, Result, Seconds, namespace};
use crate::realm::pending::Handle;
use crate::vm::{Function, Value};

impl Sim {
    pub(super) fn start_timer(
        &self,
        delay: Seconds,
        repeats: bool,
        entity: Option<EntityId>,
        callback: Function,
        arguments: &[Value],
    ) -> Handle {
        let owner = if self.is_loading() { self.owner() } else { self.starter() };
        let timer = self.start("timer", owner, callback, arguments, |record, keys| {
            record.set(&keys.period, repeats.then(|| delay.ticks() as f64));
            record.set(&keys.entity, entity.map(|id| id.0 as f64));
            // A declared timer gets its tick once the baseline is taken, so that saves count that as play's doing.
            record.set(&keys.due, (!self.is_loading()).then(|| (self.tick.get() + delay.ticks()) as f64));
        });
        Handle(timer.record)
    }
}

namespace!(
    /// Delayed calls. A delay rounds to the nearest tick, and to at least one.
    pub static TIMER: Namespace<Sim> = Functions("timer");

    /// Calls `callback` once, with the arguments.
    fn after(sim: &Sim, seconds: Seconds, callback: Function, arguments: Rest) -> Result<Handle> {
        sim.in_play("`timer.after`")?;
        Ok(sim.start_timer(seconds, false, None, callback, &arguments.0))
    }

    /// Calls `callback` again and again, until it is cancelled. Top-level code may declare one.
    ///
    /// ```lua
    /// timer.every(60, function() log.info("a minute has passed") end)
    /// ```
    fn every(sim: &Sim, seconds: Seconds, callback: Function, arguments: Rest) -> Handle {
        sim.start_timer(seconds, true, None, callback, &arguments.0)
    }
);
