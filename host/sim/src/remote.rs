//! What passes between a server and a player at another machine, beside the replica.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{ActionValue, EntityId, Plain, PlayerId, ReplicaControls, SoundCue};

/// The part of a [`Replica`](crate::Replica) that differs from one player to the next.
#[derive(Clone, Debug)]
pub struct PlayerView {
    /// Whose it is.
    pub player: PlayerId,
    /// What they possess.
    pub entity: Option<EntityId>,
    /// Where they observe from, if anywhere.
    pub center: Option<Vec3>,
    /// Their `player.shared`.
    pub shared: Plain,
    /// How their controls stand.
    pub controls: ReplicaControls,
    /// The sounds that are playing for them.
    pub sounds: Vec<SoundCue>,
    /// What their client predicts from; `Nil` if it is not to predict.
    pub predicted: Plain,
}

/// A player's actions in one tick of their client.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputFrame {
    /// Counts up from 1.
    pub number: u64,
    /// The actions that are away from rest, by name.
    pub values: Vec<(String, ActionValue)>,
}

/// The server's latest word on a player's own entity, with nothing rounded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Authority {
    /// The server's tick at whose end this was so.
    pub tick: u64,
    /// The number of the last [`InputFrame`] that the server had played.
    pub frame: u64,
    /// The entity.
    pub entity: EntityId,
    /// [`PlayerView::predicted`].
    pub state: Plain,
}

/// A line of chat, as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    /// The name of the player who said it; `None` for the game or the server.
    pub from: Option<String>,
    /// What was said.
    pub text: String,
}
