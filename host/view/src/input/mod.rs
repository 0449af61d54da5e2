//! From devices to the named actions that enter the simulation.

mod actions;
mod bindings;
pub(crate) mod key;

pub use actions::Actions;
pub use bindings::Bindings;
pub use key::{DeviceFrame, Key};
