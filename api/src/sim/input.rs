//! `input`: the named actions that players drive.

use tidelock_sim::{ActionDef, ActionKind};
use tidelock_vfs::suggest;
use tidelock_view::Key;

use super::Sim;
use crate::declare::{FromLua, Namespace, Options, Record, Result, Typed, namespace};
use crate::vm::Value;

/// Its methods of players.
pub static MEMBERS: &[&Namespace<Sim>] = &[];

/// Its option tables.
pub static RECORDS: &[&Record] = &[&ACTION];

/// The keys of an action.
pub static ACTION: Record = Record {
    name: "Action",
    doc: "What drives an action. Keys have names such as `w`, `space`, `left_shift` and `mouse_left`.",
    keys: &[
        ("kind", "\"button\"|\"axis\"|\"axis2\"?", "By default, whichever its other keys call for."),
        ("keys", "string|string[]?", "A button's keys; any of them holds it."),
        ("negative", "string|string[]?", "Keys that push an axis toward -1."),
        ("positive", "string|string[]?", "Keys that push an axis toward 1."),
        ("left", "string|string[]?", "Keys that push a 2D axis toward -X."),
        ("right", "string|string[]?", "Keys that push it toward +X."),
        ("down", "string|string[]?", "Keys that push it toward -Y."),
        ("up", "string|string[]?", "Keys that push it toward +Y."),
        ("mouse", "boolean?", "Whether the mouse's motion, in pixels a tick, adds to a 2D axis."),
    ],
};

impl Typed for ActionKind {
    fn lua_type() -> String {
        ACTION.name.into()
    }
}

impl<C> FromLua<C> for ActionKind {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let options = Options::new(&ACTION, value)?;
        let read = |key: &str| -> Result<Vec<String>> {
            let names: Vec<String> = options.get_or(key, Vec::new())?;
            let Some(name) = names.iter().find(|name| Key::from_name(name).is_none()) else { return Ok(names) };
            let help = suggest(name, Key::names()).map_or_else(
                || format!("the keys are {}", Vec::from_iter(Key::names()).join(", ")),
                |key| format!("did you mean `{key}`?"),
            );
            Err(format!("`{key}`: there is no key `{name}`\nhelp: {help}"))
        };
        let (keys, negative, positive) = (read("keys")?, read("negative")?, read("positive")?);
        let (left, right, down, up, mouse) =
            (read("left")?, read("right")?, read("down")?, read("up")?, options.get_or("mouse", false)?);
        let is_plane = mouse || [&left, &right, &down, &up].iter().any(|keys| !keys.is_empty());
        let implied = if is_plane { 2 } else { usize::from(negative.len() + positive.len() > 0) };
        Ok(match options.choice("kind", &[("button", 0), ("axis", 1), ("axis2", 2)])?.unwrap_or(implied) {
            0 => Self::Button { keys },
            1 => Self::Axis { negative, positive },
            _ => Self::Axis2 { left, right, down, up, mouse },
        })
    }
}

namespace!(
    /// Players' input. Scripts read it with `player:action`.
    pub static INPUT: Namespace<Sim> = Functions("input");

    /// Declares an action. All mods share one space of names, and the last to declare one sets its keys.
    ///
    /// ```lua
    /// input.action("jump", { keys = "space" })
    /// input.action("move", { left = "a", right = "d", down = "s", up = "w" })
    /// ```
    fn action(sim: &Sim, name: String, def: Option<ActionKind>) -> Result {
        sim.declaring("an action")?;
        let kind = def.unwrap_or(ActionKind::Button { keys: Vec::new() });
        sim.actions.borrow_mut().insert(name.clone(), ActionDef { name, kind });
        Ok(())
    }
);
