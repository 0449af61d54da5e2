//! The command `lua`, and the mod that it runs as.

use tidelock_api::CONSOLE;
use tidelock_sim::Input;
use tidelock_vfs::Problem;

use super::Variable;
use crate::error::unknown;
use crate::{Error, Host};

pub(super) fn run(host: &mut Host, words: &[String]) -> Result<(), Error> {
    let (mod_id, choices) = (host.lua_mod(), host.lua_mods());
    if !choices.contains(&mod_id) {
        let advice = "set `lua_mod` to one that `mods` lists, or to \"\" for the last";
        return Err(host.voice.fail(unknown("loaded mod", &mod_id, choices.iter().map(String::as_str), advice)));
    }
    if mod_id != CONSOLE && host.is_suspended(&mod_id) {
        let problem = Problem::error(format!("`lua` cannot run as `{mod_id}`, which is suspended"));
        return Err(host.voice.fail(problem.help("`reload` wakes it, and `lua_mod console` runs Lua as no mod")));
    }
    host.apply(Input::Lua { code: words[0].clone(), mod_id });
    Ok(())
}

impl Host {
    /// The chosen mod, or else the last to load. That is the last one named, unless an earlier one depends on it.
    /// If that is suspended, it is none, so that the game can still be looked into.
    pub(super) fn lua_mod(&self) -> String {
        match self.variables.text(Variable::LuaMod) {
            "" => self.game.mod_ids().pop().filter(|id| !self.is_suspended(id)).unwrap_or_else(|| CONSOLE.to_owned()),
            chosen => chosen.to_lowercase(),
        }
    }

    fn is_suspended(&self, id: &str) -> bool {
        self.game.sim.usage().iter().any(|usage| usage.id == id && usage.suspended)
    }

    /// What `lua_mod` can name.
    pub(super) fn lua_mods(&self) -> Vec<String> {
        self.game.mod_ids().into_iter().chain([CONSOLE.to_owned()]).collect()
    }
}
