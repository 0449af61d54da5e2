//! The points of view that keep the world around them online.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::columns::flag;
use crate::limits::MOST_OBSERVERS;
use crate::{EntityId, Life, PlayerId, Refused, Slot, World};

/// Saves store this: append variants, never reorder them.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Regime {
    /// There has been no observer yet, so all are online.
    #[default]
    Unobserved,
    /// The first observer has come, and what is far from it has yet to go offline.
    Settling,
    Settled,
}

/// Saves store this as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Observers {
    pub regime: Regime,
    pub entities: BTreeSet<EntityId>,
    /// What each player possesses, and where they last saw from. A player whose entity is gone stays there.
    pub players: BTreeMap<u32, (Option<EntityId>, Vec3)>,
    /// The last entity to have had its offline update.
    pub last_turn: u64,
}

impl World {
    /// Makes an entity an observer.
    pub fn add_observer(&mut self, slot: Slot) -> Result<(), Refused> {
        let id = self.id(slot);
        if self.observers.entities.len() >= MOST_OBSERVERS && !self.observers.entities.contains(&id) {
            return Err(Refused::TooManyObservers);
        }
        self.observers.entities.insert(id);
        self.begin_observing();
        Ok(())
    }

    /// Undoes [`add_observer`](Self::add_observer), as destroying the entity does.
    pub fn remove_observer(&mut self, slot: Slot) {
        self.observers.entities.remove(&self.identity[slot].id);
    }

    /// Has a player observe from an entity; with `None`, from where they last did.
    pub fn observe_from(&mut self, player: PlayerId, slot: Option<Slot>) {
        self.follow_players();
        if let Some(slot) = slot {
            self.observers.players.insert(player.0, (Some(self.id(slot)), self.position(slot)));
            self.begin_observing();
        } else if let Some((entity, _)) = self.observers.players.get_mut(&player.0) {
            *entity = None;
        }
    }

    /// Ends a player's observing.
    pub fn remove_player(&mut self, player: PlayerId) {
        self.observers.players.remove(&player.0);
    }

    /// Goes back to the time before the first observer, for a world that has been cleared.
    pub fn forget_observers(&mut self) {
        self.observers = Observers::default();
        self.switchboard.forget_survey();
        for (_, slot) in self.everyone.dormant.iter() {
            self.flags[slot] &= !flag::OFFLINE;
        }
    }

    /// Whether there has been an observer. Until then, all entities are online.
    pub fn is_observed(&self) -> bool {
        self.observers.regime != Regime::Unobserved
    }

    /// Where the observers are: the players by id, then the others by id.
    pub fn observers(&self) -> impl Iterator<Item = Vec3> {
        let players = self.observers.players.values();
        let players = players.map(|&(id, last)| id.and_then(|id| self.place_of(id)).unwrap_or(last));
        players.chain(self.observers.entities.iter().filter_map(|&id| self.place_of(id)))
    }

    /// Where a player observes from, if they have ever possessed an entity.
    pub fn viewpoint(&self, player: PlayerId) -> Option<Vec3> {
        self.observers.players.get(&player.0).map(|&(id, last)| id.and_then(|id| self.place_of(id)).unwrap_or(last))
    }

    /// Metres to the nearest observer; infinity if there is none.
    pub fn observer_distance(&self, position: Vec3) -> f32 {
        nearest(self.observers(), position)
    }

    fn place_of(&self, id: EntityId) -> Option<Vec3> {
        self.slot(id).filter(|&slot| self.life(slot) == Life::Alive).map(|slot| self.position(slot))
    }

    fn begin_observing(&mut self) {
        if !self.is_observed() {
            self.observers.regime = Regime::Settling;
        }
    }

    pub(super) fn follow_players(&mut self) {
        let mut players = std::mem::take(&mut self.observers.players);
        for (id, last) in players.values_mut() {
            *last = id.and_then(|id| self.place_of(id)).unwrap_or(*last);
        }
        self.observers.players = players;
    }
}

#[inline]
pub(super) fn nearest(observers: impl Iterator<Item = Vec3>, position: Vec3) -> f32 {
    let squares = observers.map(|observer| observer.distance_squared(position));
    squares.fold(f32::INFINITY, |least, square| if square < least { square } else { least }).sqrt()
}
