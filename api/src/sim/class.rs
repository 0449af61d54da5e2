//! Classes and modes, resolved.

mod keys;
mod resolve;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use tidelock_sim::{BodyDef, ClassId, Model, Slot, StateId, World};
use tidelock_vfs::suggest;

pub use self::keys::{CLASS, STATE};
use super::behaviour::{Behaviour, Callback};
use super::replicate::Field;
use crate::mistakes::did_you_mean;
use crate::vm::Table;

/// A class in one state, or in none.
pub struct Stance {
    pub behaviour: Behaviour,
    pub on_update: Option<Callback>,
    pub on_post_update: Option<Callback>,
    pub run: Option<Callback>,
    /// Ticks between updates.
    pub interval: u64,
}

pub struct Class {
    pub name: Arc<str>,
    pub id: ClassId,
    pub owner: usize,
    /// Its own name, and those of its ancestors and components.
    pub kinds: Vec<Arc<str>>,
    pub properties: Table,
    pub replicate: Vec<Field>,
    relevance: Option<f32>,
    body_table: Option<Table>,
    model_table: Option<Table>,
    pub body: Option<Arc<BodyDef>>,
    pub model: Option<Arc<Model>>,
    pub initial_state: Option<StateId>,
    pub persist: bool,
    pub is_ai: bool,
    pub states: Vec<(Arc<str>, StateId)>,
    priority: f64,
    stateless: Stance,
    /// By the index of a state's id.
    stances: Vec<Option<Stance>>,
}

impl Class {
    #[inline]
    pub fn stance(&self, state: Option<StateId>) -> &Stance {
        state.and_then(|state| self.stances.get(state.index())?.as_ref()).unwrap_or(&self.stateless)
    }

    fn all_stances(&self) -> impl Iterator<Item = &Stance> {
        self.stances.iter().flatten().chain([&self.stateless])
    }

    /// Whether it has a callback in any state.
    fn has(&self, callback: &str) -> bool {
        self.all_stances().any(|stance| stance.behaviour.callback(callback).is_some())
    }

    pub fn is_updated(&self) -> bool {
        self.all_stances().any(|stance| stance.on_update.is_some() || stance.on_post_update.is_some())
    }

    /// Its `body` or its `model` as a table, for an entity to vary.
    pub fn part_table(&self, part: &str) -> Option<&Table> {
        if part == "model" { self.model_table.as_ref() } else { self.body_table.as_ref() }
    }

    pub fn state_named(&self, name: &str) -> Result<StateId, String> {
        let found = self.states.iter().find(|(known, _)| **known == *name).map(|(_, id)| *id);
        found.ok_or_else(|| {
            let guess = suggest(name, self.states.iter().map(|(known, _)| &**known));
            format!("unknown state `{name}` of class `{}`{}", self.name, did_you_mean(guess))
        })
    }
}

/// All classes and modes.
#[derive(Default)]
pub struct Classes {
    by_id: Vec<Option<Rc<Class>>>,
    pub by_name: BTreeMap<Arc<str>, Rc<Class>>,
    /// For each class or component, the classes that are one.
    pub families: BTreeMap<Arc<str>, Vec<Rc<Class>>>,
    /// Those with an `on_update`, in the order in which they update; then those with an `on_post_update`.
    pub updating: [Vec<Rc<Class>>; 2],
    /// Those with an `on_offline_update`.
    pub updating_offline: Vec<Rc<Class>>,
    pub kinds: Arc<tidelock_sim::Kinds>,
    pub relevance: Arc<BTreeMap<Arc<str>, f32>>,
    pub modes: BTreeMap<String, Behaviour>,
}

impl Classes {
    #[inline]
    pub fn get(&self, id: ClassId) -> Option<&Rc<Class>> {
        self.by_id.get(id.index())?.as_ref()
    }

    /// An entity's class in its present state.
    #[inline]
    pub fn stance_of(&self, world: &World, slot: Slot) -> Option<&Stance> {
        Some(self.get(world.class(slot))?.stance(world.state(slot)))
    }
}
