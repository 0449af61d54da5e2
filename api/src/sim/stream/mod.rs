//! Levels that are a grid of sectors.

use super::Sim;
use crate::declare::namespace;

/// The sectors of the present level.
#[derive(Default)]
pub struct Stream {}

namespace!(
    /// Levels that are a grid of sectors.
    pub static SECTORS: Namespace<Sim> = Functions("sectors");
);

impl Sim {
    /// Loads and unloads sectors, each tick, just before entities switch.
    pub(super) fn stream_sectors(&self) {}

    /// Takes up streaming in a restored game, before any script runs.
    pub(super) fn resume_streaming(&self) {}

    /// Forgets the level's sectors, as a mode ends and before its entities go.
    pub(super) fn end_streaming(&self) {}
}
