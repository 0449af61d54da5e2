//! The predicted fields of an entity, after one frame of input.

use std::collections::BTreeMap;

use glam::Vec3;
use tidelock_sim::{Authority, EntityId, Plain, is_usable};

use crate::sim::predict::{HEIGHT, STEP};

/// The fields that the host itself reads.
const VECTORS: [&str; 3] = ["position", "velocity", "rotation"];

#[derive(Clone, PartialEq)]
pub struct State {
    pub entity: EntityId,
    /// The name of the step that leads on from it.
    pub step: Vec<u8>,
    pub frame: u64,
    /// The server's tick in which that frame was played, or will be.
    pub tick: u64,
    /// Of a character's body.
    pub height: Option<f32>,
    pub fields: BTreeMap<String, Plain>,
}

impl State {
    /// `None` if there is nothing to predict, or nothing that makes sense.
    pub fn of(authority: &Authority) -> Option<Self> {
        let Authority { tick, frame, entity, state: Plain::Table(entries) } = authority else { return None };
        let (mut step, mut height, mut fields) = (None, None, BTreeMap::new());
        for (key, value) in entries {
            match (key, value) {
                (Plain::String(name), _) => _ = fields.insert(String::from_utf8(name.clone()).ok()?, value.clone()),
                (_, Plain::String(name)) if *key == STEP => step = Some(name.clone()),
                (_, Plain::Number(metres)) if *key == HEIGHT && (0.0..1e6).contains(metres) => {
                    height = Some(*metres as f32);
                }
                _ => return None,
            }
        }
        let state = Self { entity: *entity, step: step?, frame: *frame, tick: *tick, height, fields };
        state.fault().is_none().then_some(state)
    }

    /// The first of [`VECTORS`] that it has, but not as a finite vector.
    pub fn fault(&self) -> Option<&'static str> {
        VECTORS.into_iter().find(|name| self.fields.contains_key(*name) && !self.vector(name).is_some_and(is_usable))
    }

    pub fn vector(&self, name: &str) -> Option<Vec3> {
        if let Plain::Vector(vector) = self.fields.get(name)? { Some(*vector) } else { None }
    }

    pub fn is_of_same_step(&self, other: &Self) -> bool {
        self.entity == other.entity && self.step == other.step
    }
}
