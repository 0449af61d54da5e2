//! Time of day, weather and wind.

use serde::{Deserialize, Serialize};

/// Time of day, weather and wind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weather {}

impl Weather {
    pub(crate) fn check(&self) -> Result<(), String> {
        Ok(())
    }
}
