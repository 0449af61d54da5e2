//! What an entity's model is doing.

use serde::{Deserialize, Serialize};

/// What an entity's model is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Animation {}
