//! How entities come, sleep and go, and the indexes that follow them.

use std::sync::Arc;

use glam::Vec3;

use super::columns::{Identity, Motion, Turn, flag};
use super::parts::Parts;
use super::roster::strike;
use crate::limits::{check_parts, usable};
use crate::{BodyDef, ClassId, EntityId, Model, Refused, Slot, World, orientation};

/// Whether an entity takes part in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// It does.
    Alive,
    /// Its mod is missing: it keeps all its data, but has no body, does not move and is found by no query.
    Dormant,
    /// It is gone for good. Its data can be read until the next sweep.
    Destroyed,
}

/// What a new entity starts with.
#[derive(Clone, Debug)]
pub struct Spawn {
    /// Its class.
    pub class: ClassId,
    /// Its name.
    pub name: Option<Arc<str>>,
    /// Where it is.
    pub position: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Pitch, yaw and roll.
    pub rotation: Vec3,
    /// Its body.
    pub body: Option<Arc<BodyDef>>,
    /// Its model.
    pub model: Option<Arc<Model>>,
    /// Whether `body` was given to this entity rather than taken from its class.
    pub own_body: bool,
    /// Whether `model` was given to this entity rather than taken from its class.
    pub own_model: bool,
    /// Whether it can go offline, and online, where that is not as its class says.
    pub can_switch: [Option<bool>; 2],
}

impl Spawn {
    /// A bare entity at rest at the origin.
    pub fn new(class: ClassId) -> Self {
        let (position, velocity, rotation) = Default::default();
        Self {
            class,
            name: None,
            position,
            velocity,
            rotation,
            body: None,
            model: None,
            own_body: false,
            own_model: false,
            can_switch: [None; 2],
        }
    }
}

impl World {
    /// The id that the next entity will get.
    pub fn next_id(&self) -> EntityId {
        EntityId(self.last_id + 1)
    }

    /// Makes an entity, which queries see at once. Far from every observer it starts offline. A refusal uses up no id.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<Slot, Refused> {
        let Spawn { class, name, position, velocity, rotation, body, model, own_body, own_model, can_switch } = spawn;
        usable("position", position)?;
        usable("velocity", velocity)?;
        let orientation = orientation(usable("rotation", rotation)?);
        check_parts(body.as_deref(), model.as_deref())?;
        let id = self.next_id();
        self.last_id = id.0;
        let slot = self.allocate(
            Identity { id, class, state: None, updated: self.tick },
            Motion { position, velocity, settled: position, previous: position },
            Turn { orientation, rotation, angular_velocity: Vec3::ZERO, previous: orientation },
            Parts { name, body, model, own_body, own_model, can_switch, ..Parts::default() },
        );
        self.set_flag(slot, flag::OFFLINE, self.starts_offline(slot));
        self.list(slot);
        self.rebuild_body(slot);
        Ok(slot)
    }

    /// Whether an entity is alive, dormant or destroyed.
    #[inline]
    pub fn life(&self, slot: Slot) -> Life {
        match self.flags[slot] & flag::ABSENT {
            0 => Life::Alive,
            flag::DORMANT => Life::Dormant,
            _ => Life::Destroyed,
        }
    }

    /// Ends an entity: queries lose it at once, and it leaves its parent and its children.
    pub fn destroy(&mut self, slot: Slot) {
        if self.has(slot, flag::DESTROYED) {
            return;
        }
        self.unlist(slot);
        self.flags[slot] |= flag::DESTROYED;
        self.rebuild_body(slot);
        self.leave_family(slot);
        self.forces.remove(&self.id(slot));
        self.remove_observer(slot);
        self.destroyed.push(slot);
    }

    /// Frees the slots of destroyed entities, at the end of a tick.
    pub fn sweep(&mut self) {
        for slot in self.destroyed.drain(..) {
            self.slots.set(self.identity[slot].id, None);
            self.links.remove(&slot);
            self.pools.remove(&self.identity[slot].id);
            self.parts[slot] = self.everyone.usual_parts.clone();
            self.switchboard.scenery.remove(&slot);
            self.free.push(slot);
        }
    }

    /// Makes an entity dormant, or brings it back.
    pub fn set_dormant(&mut self, slot: Slot, dormant: bool) {
        if self.life(slot) == if dormant { Life::Alive } else { Life::Dormant } {
            self.unlist(slot);
            self.flags[slot] ^= flag::DORMANT;
            self.flags[slot] &= !flag::WAITING;
            let motion = &mut self.motion[slot];
            (motion.settled, motion.previous) = (motion.position, motion.position);
            self.list(slot);
            self.rebuild_body(slot);
            // They switch with a parent only while it is alive.
            self.children(slot).collect::<Vec<_>>().into_iter().for_each(|(_, child)| self.activate(child));
        }
    }

    /// Moves an entity to another class. Its body and model stay until [`set_class_parts`](Self::set_class_parts).
    pub fn set_class(&mut self, slot: Slot, class: ClassId) {
        if class != self.class(slot) {
            self.unlist(slot);
            self.identity[slot].class = class;
            self.list(slot);
        }
    }

    /// Fills a slot, which is then in no index but that of ids.
    pub(super) fn allocate(&mut self, identity: Identity, motion: Motion, turn: Turn, parts: Parts) -> Slot {
        let reused = self.free.pop();
        let slot = reused.unwrap_or(Slot::new(self.flags.len()));
        // A freed slot can still be in the lists of the active and the watched.
        self.flags.put(slot, reused.map_or(0, |slot| self.flags[slot] & (flag::ACTIVE | flag::WATCHED)));
        self.identity.put(slot, identity);
        self.motion.put(slot, motion);
        self.turn.put(slot, turn);
        let parts = self.share_parts(identity.class, parts);
        self.parts.put(slot, parts);
        self.note_parts(slot);
        self.slots.set(identity.id, Some(slot));
        slot
    }

    /// Enters an entity in the indexes that its life calls for.
    pub(super) fn list(&mut self, slot: Slot) {
        let (Identity { id, class, .. }, life, is_online) =
            (self.identity[slot], self.life(slot), self.is_online(slot));
        for members in [&mut self.everyone, &mut self.by_class[class.index()]] {
            match life {
                Life::Alive => members.living.insert(id, slot),
                Life::Dormant => members.dormant.insert(id, slot),
                Life::Destroyed => {}
            }
            if life == Life::Alive && is_online {
                members.online.insert(id, slot);
            }
        }
        if life == Life::Alive {
            self.grid.insert(self.tier(slot), slot, self.motion[slot].settled);
            self.list_name(slot);
            self.activate(slot);
        }
    }

    fn unlist(&mut self, slot: Slot) {
        let Identity { id, class, .. } = self.identity[slot];
        for members in [&mut self.everyone, &mut self.by_class[class.index()]] {
            members.living.remove(id);
            members.online.remove(id);
            members.dormant.remove(id);
        }
        if !self.has(slot, flag::ABSENT) {
            self.grid.remove(self.tier(slot), slot, self.motion[slot].settled);
            self.unlist_name(slot);
        }
    }

    pub(super) fn list_name(&mut self, slot: Slot) {
        if let (Some(name), Life::Alive) = (&self.parts[slot].name, self.life(slot)) {
            self.by_name.entry(name.clone()).or_default().insert(self.identity[slot].id, slot);
        }
    }

    pub(super) fn unlist_name(&mut self, slot: Slot) {
        if let Some(name) = &self.parts[slot].name {
            strike(&mut self.by_name, name, self.identity[slot].id);
        }
    }
}
