//! The player's own choice of keys.

use serde::{Deserialize, Serialize};

/// What the player has rebound. It can be stored as a TOML table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings {}
