//! From devices to the named actions that enter the simulation.

mod actions;
mod bindings;
mod chord;
mod devices;
pub(crate) mod key;
pub(crate) mod pad;

pub use actions::{Actions, Conditions, Reading, Sensed};
pub use bindings::Bindings;
pub use chord::Chord;
pub use devices::DeviceFrame;
pub use key::Key;
pub use pad::{Pad, PadAxis};
