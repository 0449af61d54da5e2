//! `input`: the named actions that players drive.

use std::sync::Arc;

use tidelock_sim::ActionPhase;

use super::Sim;
use crate::actions::{self, ActionOptions, ContextOptions, find_action, find_context};
use crate::declare::{Result, namespace};
use crate::realm::pending::Handle;
use crate::vm::Function;

namespace!(
    /// Players' input. Scripts handle it with `input.on`, or read it with `player:action`.
    pub static INPUT: Namespace<Sim> = Functions("input");

    /// Declares an action. All mods share one space of names, and the last to declare one sets its keys.
    ///
    /// ```lua
    /// input.action("jump", { label = "Jump", keys = { "space", "pad_a" } })
    /// input.action("move", { left = "a", right = "d", down = "s", up = "w", stick = "left" })
    /// ```
    fn action(sim: &Sim, name: String, def: ActionOptions) -> Result {
        sim.declaring("an action")?;
        let (action, mut scheme) = (actions::read_action(sim, name, def)?, sim.scheme.borrow_mut());
        if let Some(why) = action.contexts.iter().find_map(|name| find_context(&scheme, name).err()) {
            return Err(if why.contains('\n') { why } else { why + "\nhelp: declare it first, with `input.context`" });
        }
        actions::add_action(Arc::make_mut(&mut scheme), action)
    }

    /// Declares a context, which `player:set_context` switches. Declare it before its actions.
    ///
    /// ```lua
    /// input.context("car", { label = "Driving", exclusive = true })
    /// input.action("horn", { keys = "space", context = "car" })
    /// ```
    fn context(sim: &Sim, name: String, def: ContextOptions) -> Result {
        sim.declaring("a context")?;
        let context = actions::read_context(name, def)?;
        actions::add_context(Arc::make_mut(&mut sim.scheme.borrow_mut()), context)
    }

    /// Calls `callback(player, value, seconds)` early in each tick in which a player's action is in that phase.
    /// `seconds` is how long it has been held.
    ///
    /// ```lua
    /// input.action("revive", { keys = "e", hold = 2 })
    /// input.on("revive", "triggered", function(player) print(player.name, "is back") end)
    /// ```
    fn on(sim: &Sim, name: String, phase: ActionPhase, callback: Function) -> Result<Handle> {
        find_action(&sim.scheme.borrow(), &name)?;
        Ok(sim.listen(actions::event(&name, phase).as_bytes(), callback))
    }
);
