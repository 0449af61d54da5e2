//! What the simulation publishes: all that a client can know of the game.

mod checks;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Animation, BodyDef, EffectCue, Model, Plain, PlayerId, SoundCue, Weather};

/// An entity's number, from 1 up. None is ever used twice in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityId(pub u64);

/// For each class, its full name and those of its ancestors and components.
pub type Kinds = BTreeMap<Arc<str>, Vec<Arc<str>>>;

/// The game at the end of one tick, as one player may see it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replica {
    /// The tick that ended.
    pub tick: u64,
    /// The full name of the current mode.
    pub mode: Option<String>,
    /// Time of day, weather and wind.
    pub weather: Weather,
    /// Metres a second, each second.
    pub gravity: Vec3,
    /// The living entities, by id.
    pub entities: Vec<ReplicaEntity>,
    /// What each class is.
    pub kinds: Arc<Kinds>,
    /// For each class that has a `relevance`, the metres within which a server sends its entities; may be infinite.
    pub relevance: Arc<BTreeMap<Arc<str>, f32>>,
    /// Each mod's `mod.shared`.
    pub shared: BTreeMap<String, Plain>,
    /// The sounds that the simulation has playing, each as its last cue.
    pub sounds: Vec<SoundCue>,
    /// The players, by id.
    pub players: Vec<ReplicaPlayer>,
    /// The controls of the player whom it is for.
    pub controls: crate::ReplicaControls,
}

impl Replica {
    /// Finds a living entity.
    pub fn entity(&self, id: EntityId) -> Option<&ReplicaEntity> {
        self.entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|index| &self.entities[index])
    }
}

/// One entity of a [`Replica`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReplicaEntity {
    /// Its id.
    pub id: EntityId,
    /// The full name of its class.
    pub class: Arc<str>,
    /// Its name.
    pub name: Option<Arc<str>>,
    /// Its state.
    pub state: Option<Arc<str>>,
    /// What it is attached to.
    pub parent: Option<EntityId>,
    /// Where it is.
    pub position: Vec3,
    /// Which way it is turned.
    pub orientation: Quat,
    /// Where it was a tick ago; its present place just after a spawn or a teleport.
    pub previous_position: Vec3,
    /// Which way it was turned a tick ago.
    pub previous_orientation: Quat,
    /// Metres a second.
    pub velocity: Vec3,
    /// What it is to physics.
    pub body: Option<Arc<BodyDef>>,
    /// What it looks like.
    pub model: Option<Arc<Model>>,
    /// What its model is doing.
    pub animation: Option<Arc<Animation>>,
    /// The fields that its class lists in `replicate`.
    pub fields: Vec<(Arc<str>, Plain)>,
}

impl ReplicaEntity {
    /// An entity that stands still, and has nothing but a class and a place.
    pub fn at(id: EntityId, class: Arc<str>, position: Vec3) -> Self {
        Self {
            id,
            class,
            name: None,
            state: None,
            parent: None,
            position,
            orientation: Quat::IDENTITY,
            previous_position: position,
            previous_orientation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            body: None,
            model: None,
            animation: None,
            fields: Vec::new(),
        }
    }

    /// Its place and turn between the last two ticks: 0 is the earlier, 1 the later.
    pub fn pose(&self, blend: f32) -> (Vec3, Quat) {
        (self.previous_position.lerp(self.position, blend), self.previous_orientation.slerp(self.orientation, blend))
    }
}

/// One player of a [`Replica`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplicaPlayer {
    /// Their id.
    pub id: PlayerId,
    /// Their name.
    pub name: String,
    /// What they possess.
    pub entity: Option<EntityId>,
    /// Whether they only watch.
    pub is_spectator: bool,
    /// Their `player.score`, if that is a number.
    pub score: Option<f64>,
    /// Their round trip to the server, in milliseconds; 0 for a player at the server.
    pub ping: u16,
    /// Their `player.shared`; `Nil` in the replica of any other player.
    pub shared: Plain,
}

/// What `player:send` or `net.send` sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// The message's name.
    pub name: String,
    /// Its arguments.
    pub args: Vec<Plain>,
}

/// Something that happens once, for players to see or hear. It changes nothing in the simulation, and is not saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    /// An effect.
    Effect(EffectCue),
    /// A sound.
    Sound(SoundCue),
}
