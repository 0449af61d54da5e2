//! The game's state, from a server to each client.

use std::collections::VecDeque;

use tidelock_sim::{Authority, Cue, EntityId, PlayerView, Replica};

/// What one client may be sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// Bytes a second on the wire, once the client has its surroundings.
    pub bytes_per_second: u32,
    /// Metres within which entities are sent, unless their class has a `relevance`.
    pub distance: f32,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { bytes_per_second: 60_000, distance: 750.0 }
    }
}

/// What a [`Feed`] has for its client in one tick.
#[derive(Debug, Default)]
pub struct Outgoing {
    /// Packets that may be lost, repeated or reordered.
    pub state: Vec<Vec<u8>>,
    /// Messages that must all arrive, in order.
    pub bulk: Vec<Vec<u8>>,
}

/// Why a [`Mirror`] refused what a server sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub String);

/// The server's game, ready for any number of feeds.
#[derive(Default)]
pub struct Source(Replica);

impl Source {
    /// Takes the game as it is after a tick.
    pub fn update(&mut self, replica: &Replica) {
        self.0 = replica.clone();
    }
}

/// What one client is sent.
#[derive(Default)]
pub struct Feed {}

impl Feed {
    /// For a client that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes what [`Mirror::ack`] gave.
    pub fn hear(&mut self, _ack: &[u8]) {}

    /// Makes this tick's packets. `frame` is the number of the client's last input frame that has been played.
    pub fn send(&mut self, source: &Source, view: &PlayerView, frame: u64, cues: &[Cue], _: Allowance) -> Outgoing {
        let mut replica = Replica { controls: view.controls.clone(), sounds: view.sounds.clone(), ..source.0.clone() };
        replica.players.iter_mut().filter(|it| it.id == view.player).for_each(|it| it.shared = view.shared.clone());
        let authority =
            view.entity.map(|entity| Authority { tick: replica.tick, frame, entity, state: view.predicted.clone() });
        Outgoing { state: Vec::new(), bulk: postcard::to_stdvec(&(replica, authority, cues)).into_iter().collect() }
    }
}

/// A client's copy of the game.
#[derive(Default)]
pub struct Mirror {
    replicas: VecDeque<Replica>,
    authority: Option<Authority>,
    cues: Vec<(u64, Cue)>,
}

impl Mirror {
    /// One that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes one of [`Outgoing::state`].
    pub fn hear_state(&mut self, packet: &[u8]) -> Result<(), Malformed> {
        self.hear_bulk(packet)
    }

    /// Takes the next of [`Outgoing::bulk`].
    pub fn hear_bulk(&mut self, message: &[u8]) -> Result<(), Malformed> {
        let (replica, authority, cues): (Replica, _, Vec<Cue>) =
            postcard::from_bytes(message).map_err(|why| Malformed(why.to_string()))?;
        self.authority = authority;
        self.cues.extend(cues.into_iter().map(|cue| (replica.tick, cue)));
        self.replicas.push_front(replica);
        self.replicas.truncate(64);
        Ok(())
    }

    /// What has arrived, for [`Feed::hear`]. Send it each tick; it may be lost.
    pub fn ack(&self) -> Vec<u8> {
        Vec::new()
    }

    /// The latest tick that it has heard of; 0 at first.
    pub fn newest_tick(&self) -> u64 {
        self.replicas.front().map_or(0, |replica| replica.tick)
    }

    /// Whether the player's surroundings have arrived.
    pub fn is_ready(&self) -> bool {
        !self.replicas.is_empty()
    }

    /// The game at a tick.
    pub fn replica(&mut self, tick: u64) -> Replica {
        let found = self.replicas.iter().find(|replica| replica.tick <= tick).or(self.replicas.back());
        Replica { tick, ..found.cloned().unwrap_or_default() }
    }

    /// The server's latest word on the player's own entity.
    pub fn authority(&self) -> Option<&Authority> {
        self.authority.as_ref()
    }

    /// The effects and sounds up to a tick, each once.
    pub fn take_cues(&mut self, until_tick: u64) -> Vec<Cue> {
        self.cues.extract_if(.., |(tick, _)| *tick <= until_tick).map(|(_, cue)| cue).collect()
    }

    /// The latest tick at which an entity is known to have been as the mirror has it.
    pub fn heard_tick(&self, id: EntityId) -> Option<u64> {
        self.replicas.front().filter(|replica| replica.entity(id).is_some()).map(|replica| replica.tick)
    }
}
