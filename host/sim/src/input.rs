//! The funnel: everything that enters the simulation from outside.

mod phases;
mod scheme;

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::phases::{ActionPhase, ActionTrigger};
pub use self::scheme::{ActionDef, ActionKind, ActionPart, ContextDef, ControlScheme};
use crate::Plain;

/// A player's number. The local player is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId(pub u32);

/// One thing that enters the simulation. Replays store these: append variants, never reorder them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// A player arrives. If they are already in the game, they only take the name.
    Join {
        /// Who.
        player: PlayerId,
        /// Their name.
        name: String,
        /// The public key by which a server knows them again; empty for the local player.
        key: String,
        /// Whether they only watch.
        is_spectator: bool,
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
        /// The mod that it runs as.
        mod_id: String,
    },
    /// How far behind the server a player sees the others, from now on.
    Lag {
        /// Who.
        player: PlayerId,
        /// By how many ticks.
        ticks: u8,
    },
    /// A line of chat.
    Chat {
        /// Who said it; `None` for the server's console.
        player: Option<PlayerId>,
        /// What they said.
        text: String,
    },
}

/// The value of an action, after its dead zone and scale.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ActionValue {
    /// Whether a button is held.
    Button(bool),
    /// Keys give -1 to 1; the wheel gives the notches turned since the last tick.
    Axis(f32),
    /// X is right and Y is up. Keys give a length of at most 1; the mouse gives pixels moved since the last tick.
    Axis2(Vec2),
}

/// What a client is told of its own player's controls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReplicaControls {
    /// What the simulation's scripts declared.
    pub scheme: Arc<ControlScheme>,
    /// The contexts that are on.
    pub contexts: Vec<String>,
    /// The actions that were away from rest in the last tick.
    pub values: Vec<(String, ActionValue)>,
}
