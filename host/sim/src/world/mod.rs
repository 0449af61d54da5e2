//! The entities of one game.
//!
//! A tick visits only the *active* entities: those that move or were written to. Visiting one that is at rest must
//! change nothing, because a restore makes all of them active. Work that reaches physics is done in id order, never
//! in slot order.

mod animations;
mod bodies;
mod capture;
mod columns;
mod crafts;
mod explosions;
mod family;
mod grid;
mod ground;
mod joints;
mod lag;
mod life;
mod motion;
mod names;
mod observers;
mod parts;
mod pieces;
mod queries;
mod ragdolls;
mod roster;
mod senses;
mod sockets;
mod step;
mod switching;
mod water;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use columns::Slot;
use columns::{Column, Identity, Motion, Turn, flag};
pub use explosions::{Aftermath, Explosion};
use family::Families;
pub(crate) use family::MOST_GENERATIONS;
use glam::Vec3;
use grid::{Grid, Tier};
pub(crate) use ground::Ground;
pub use joints::Anchors;
pub(crate) use lag::Lag;
pub use lag::MOST_TRAILS;
pub use life::{Life, Spawn};
use names::Interner;
pub use names::{ClassId, StateId};
pub(crate) use observers::{Observers, Regime};
use parts::Parts;
pub use pieces::Piece;
use roster::{Directory, Roster};
use rustc_hash::FxHashMap;
pub use senses::{Gaze, Presence};
pub(crate) use sockets::Socket;
pub use step::Relief;
use switching::Switchboard;
pub use switching::{Borders, Switching};
pub(crate) use water::{Pool, pools_of, surface_among};

use crate::physics::Physics;
use crate::{EntityId, ReplicaEntity, Weather, is_usable};

#[derive(Default)]
struct Members {
    living: Roster,
    online: Roster,
    dormant: Roster,
    usual_parts: Arc<Parts>,
    switching: Switching,
}

/// The entities of one game, and their physics.
#[derive(Default)]
pub struct World {
    /// Time of day, weather and wind.
    pub weather: Weather,
    tick: u64,
    last_id: u64,
    classes: Interner,
    states: Interner,

    flags: Column<u16>,
    identity: Column<Identity>,
    motion: Column<Motion>,
    turn: Column<Turn>,
    parts: Column<Arc<Parts>>,
    links: FxHashMap<Slot, BTreeMap<String, EntityId>>,
    families: Families,
    joints: joints::Joints,
    animations: animations::Animations,
    crafts: crafts::Crafts,
    pools: water::Pools,

    slots: Directory,
    everyone: Members,
    by_class: Vec<Members>,
    by_name: FxHashMap<Arc<str>, Roster>,
    grid: Grid,
    active: Vec<Slot>,
    destroyed: Vec<Slot>,
    free: Vec<Slot>,

    observers: Observers,
    lag: Lag,
    switchboard: Switchboard,
    ground: Ground,
    /// Whether a cell has gone missing since the last step.
    has_lost_ground: bool,

    pub(crate) physics: Physics,
    is_physics_masked: bool,
    /// Whether the running step has listed bodies that were halted since.
    has_halted: bool,
    /// For the next step.
    forces: BTreeMap<EntityId, Vec3>,
    scratch: step::Scratch,
}

impl World {
    /// An empty world at tick 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tick that is running, or between ticks the one that ended.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The number for a class's full name.
    pub fn intern_class(&mut self, name: &str) -> ClassId {
        let class = ClassId(self.classes.intern(name));
        self.by_class.resize_with(self.classes.names.len(), Members::default);
        class
    }

    /// A class's full name.
    pub fn class_name(&self, class: ClassId) -> &Arc<str> {
        &self.classes.names[class.index()]
    }

    /// The number for a state's name.
    pub fn intern_state(&mut self, name: &str) -> StateId {
        StateId::new(self.states.intern(name))
    }

    /// A state's name.
    pub fn state_name(&self, state: StateId) -> &Arc<str> {
        &self.states.names[state.index()]
    }

    /// Finds an entity that is alive, dormant, or destroyed but not yet swept.
    #[inline]
    pub fn slot(&self, id: EntityId) -> Option<Slot> {
        self.slots.get(id)
    }

    /// An entity's id.
    #[inline]
    pub fn id(&self, slot: Slot) -> EntityId {
        self.identity[slot].id
    }

    /// An entity's class.
    #[inline]
    pub fn class(&self, slot: Slot) -> ClassId {
        self.identity[slot].class
    }

    /// An entity's state.
    #[inline]
    pub fn state(&self, slot: Slot) -> Option<StateId> {
        self.identity[slot].state
    }

    /// Sets an entity's state.
    #[inline]
    pub fn set_state(&mut self, slot: Slot, state: Option<StateId>) {
        self.identity[slot].state = state;
    }

    /// The tick of an entity's last `on_update`; at first, that of its spawn.
    #[inline]
    pub fn updated(&self, slot: Slot) -> u64 {
        self.identity[slot].updated
    }

    /// Notes the tick of an entity's `on_update`.
    #[inline]
    pub fn set_updated(&mut self, slot: Slot, tick: u64) {
        self.identity[slot].updated = tick;
    }

    /// An entity's name.
    pub fn name(&self, slot: Slot) -> Option<&Arc<str>> {
        self.parts[slot].name.as_ref()
    }

    /// Names an entity. Several may share a name.
    pub fn set_name(&mut self, slot: Slot, name: Option<Arc<str>>) {
        self.unlist_name(slot);
        self.change_parts(slot, |parts| parts.name = name);
        self.list_name(slot);
    }

    /// The living entity of that name with the lowest id.
    pub fn find(&self, name: &str) -> Option<Slot> {
        self.by_name.get(name)?.iter().next().map(|(_, slot)| slot)
    }

    /// Points an entity's named link at another entity, or removes it. A link outlasts its target.
    pub fn link(&mut self, slot: Slot, name: &str, target: Option<EntityId>) {
        if let Some(target) = target {
            self.links.entry(slot).or_default().insert(name.to_owned(), target);
        } else if let Some(links) = self.links.get_mut(&slot) {
            links.remove(name);
        }
    }

    /// Where a link points.
    pub fn linked(&self, slot: Slot, name: &str) -> Option<EntityId> {
        self.links.get(&slot)?.get(name).copied()
    }

    /// An entity's links, by name.
    pub fn links(&self, slot: Slot) -> impl Iterator<Item = (&str, EntityId)> {
        self.links.get(&slot).into_iter().flatten().map(|(name, &target)| (name.as_str(), target))
    }

    /// The living entities of exactly that class, by id.
    #[inline]
    pub fn of_class(&self, class: ClassId) -> impl DoubleEndedIterator<Item = (EntityId, Slot)> + Clone {
        self.by_class[class.index()].living.iter()
    }

    /// Fills `slots` with those of them that are online and older than `newest`.
    pub fn list_online(&self, class: ClassId, newest: EntityId, slots: &mut Vec<Slot>) {
        self.by_class[class.index()].online.list_below(newest, slots);
    }

    /// How many living entities are of exactly that class.
    pub fn count_class(&self, class: ClassId) -> usize {
        self.by_class[class.index()].living.len()
    }

    /// The living entities, by id.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = (EntityId, Slot)> + Clone {
        self.everyone.living.iter()
    }

    /// How many entities are alive.
    pub fn count(&self) -> usize {
        self.everyone.living.len()
    }

    /// The living entities that are online, by id.
    pub fn online(&self) -> impl Iterator<Item = (EntityId, Slot)> + Clone {
        self.everyone.online.iter()
    }

    /// How many they are.
    pub fn count_online(&self) -> usize {
        self.everyone.online.len()
    }

    /// The dormant entities, by id.
    pub fn dormant(&self) -> impl DoubleEndedIterator<Item = (EntityId, Slot)> + Clone {
        self.everyone.dormant.iter()
    }

    /// The living entities within `radius`, nearest first and then by id, as of the last step, spawn or teleport.
    pub fn near(&self, position: Vec3, radius: f32) -> Vec<(EntityId, Slot)> {
        self.near_where(position, radius, None, |_| true)
    }

    /// Those of [`near`](Self::near) that are wanted, and that are online or offline if `online` says which.
    pub fn near_where(
        &self,
        position: Vec3,
        radius: f32,
        online: Option<bool>,
        is_wanted: impl Fn(Slot) -> bool,
    ) -> Vec<(EntityId, Slot)> {
        let mut found = Vec::new();
        for (tier, is_online) in [(Tier::Online, true), (Tier::Offline, false)] {
            if is_usable(position) && radius >= 0.0 && online != Some(!is_online) {
                self.grid.around(tier, position, radius, |slot| {
                    let square = self.motion[slot].settled.distance_squared(position);
                    if square <= radius * radius && is_wanted(slot) {
                        // Floats that are not negative sort as their bits do.
                        found.push((square.to_bits(), self.id(slot), slot));
                    }
                });
            }
        }
        found.sort_unstable_by_key(|&(square, id, _)| (square, id));
        found.into_iter().map(|(_, id, slot)| (id, slot)).collect()
    }

    /// Replaces the contents of `entities` with the online entities, by id, leaving their `fields` empty.
    pub fn publish(&self, entities: &mut Vec<ReplicaEntity>) {
        entities.clear();
        entities.reserve(self.count_online());
        entities.extend(self.online().map(|(id, slot)| ReplicaEntity {
            id,
            class: self.class_name(self.class(slot)).clone(),
            name: self.name(slot).cloned(),
            state: self.state(slot).map(|state| self.state_name(state).clone()),
            parent: self.parent(slot).map(|parent| self.id(parent)),
            position: self.motion[slot].position,
            orientation: self.turn[slot].orientation,
            previous_position: self.motion[slot].previous,
            previous_orientation: self.turn[slot].previous,
            velocity: self.motion[slot].velocity,
            body: self.body(slot).cloned(),
            model: self.model(slot).cloned(),
            animation: self.animation(slot).cloned(),
            fields: Vec::new(),
        }));
        self.publish_wheels(entities);
    }

    /// Whether an entity has any of these flags.
    #[inline]
    fn has(&self, slot: Slot, flags: u16) -> bool {
        self.flags[slot] & flags != 0
    }

    fn set_flag(&mut self, slot: Slot, flag: u16, is_set: bool) {
        self.flags[slot] = self.flags[slot] & !flag | if is_set { flag } else { 0 };
    }

    #[inline]
    fn tier(&self, slot: Slot) -> Tier {
        if self.is_online(slot) { Tier::Online } else { Tier::Offline }
    }

    /// Has the next step visit an entity.
    #[inline]
    fn activate(&mut self, slot: Slot) {
        self.flags[slot] &= !flag::IN_STEP;
        if !self.has(slot, flag::ACTIVE) {
            self.flags[slot] |= flag::ACTIVE;
            self.active.push(slot);
        }
    }
}
