//! The funnel: everything that enters the simulation from outside.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Plain;

/// A player's number. The local player is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

/// One thing that enters the simulation. Replays store these: append variants, never reorder them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// A player arrives. Nothing happens if they are already in the game.
    Join {
        /// Who.
        player: PlayerId,
        /// Their name.
        name: String,
    },
    /// A player goes.
    Leave {
        /// Who.
        player: PlayerId,
    },
    /// An action takes a value, which it keeps until it gets another.
    Action {
        /// Whose.
        player: PlayerId,
        /// The action's name.
        name: String,
        /// Its value.
        value: ActionValue,
    },
    /// A client called `net.send`.
    Message {
        /// The sender.
        player: PlayerId,
        /// The message's name.
        name: String,
        /// Its arguments.
        args: Vec<Plain>,
    },
    /// A console command that a mod declared.
    Command {
        /// The command's name.
        name: String,
        /// The words after it.
        args: Vec<String>,
    },
    /// A new value for a console variable that a mod declared.
    Variable {
        /// The variable's name.
        name: String,
        /// The value, as typed.
        value: String,
    },
    /// Lua typed at the console.
    Lua {
        /// The code.
        code: String,
    },
}

/// The value of an action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ActionValue {
    /// Whether a button is held.
    Button(bool),
    /// From -1 to 1.
    Axis(f32),
    /// X is right and Y is up. Keys give a length of at most 1; the mouse gives pixels moved since the last tick.
    Axis2(Vec2),
}

/// An action that a mod declared.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionDef {
    /// Its name.
    pub name: String,
    /// What drives it.
    pub kind: ActionKind,
}

/// An action's type, with its default keys by name, such as `w`, `space` or `mouse_left`.
#[derive(Clone, Debug, PartialEq)]
pub enum ActionKind {
    /// Held or not.
    Button {
        /// Any of these holds it.
        keys: Vec<String>,
    },
    /// One dimension.
    Axis {
        /// Keys toward -1.
        negative: Vec<String>,
        /// Keys toward 1.
        positive: Vec<String>,
    },
    /// Two dimensions.
    Axis2 {
        /// Keys toward -X.
        left: Vec<String>,
        /// Keys toward +X.
        right: Vec<String>,
        /// Keys toward -Y.
        down: Vec<String>,
        /// Keys toward +Y.
        up: Vec<String>,
        /// Whether the mouse's motion adds to it.
        mouse: bool,
    },
}

impl ActionKind {
    /// The value of such an action when nothing is pressed.
    pub fn at_rest(&self) -> ActionValue {
        match self {
            Self::Button { .. } => ActionValue::Button(false),
            Self::Axis { .. } => ActionValue::Axis(0.0),
            Self::Axis2 { .. } => ActionValue::Axis2(Vec2::ZERO),
        }
    }
}
