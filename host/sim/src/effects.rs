//! Lights, particles, fog, water, and effects that pass.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A slot's light, emitter, fog or water.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenery {}

impl Scenery {
    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// How many metres it reaches from its slot.
    pub fn reach(&self) -> f32 {
        0.0
    }

    /// The path of the file that it names.
    pub fn file_mut(&mut self) -> Option<&mut Arc<str>> {
        None
    }
}

/// An effect that passes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EffectCue {}
