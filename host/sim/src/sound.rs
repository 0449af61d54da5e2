//! Sounds, as the simulation asks for them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A slot's sound.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SoundSource {}

impl SoundSource {
    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// The path of the file that it names.
    pub fn file_mut(&mut self) -> Option<&mut Arc<str>> {
        None
    }
}

/// A sound that starts, changes or stops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SoundCue {}
