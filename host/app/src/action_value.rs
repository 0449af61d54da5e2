//! An action's value, as other programs give it. The simulation's own type would tie them to our version of glam.

use tidelock_sim::ActionValue as Simulated;

/// What [`Host::set_action`](crate::Host::set_action) gives an action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ActionValue {
    /// Whether a button is held.
    Button(bool),
    /// From -1 to 1; or for the wheel, the notches turned in a tick.
    Axis(f32),
    /// Right and up, with a length of at most 1; or for the mouse, the pixels moved in a tick.
    Axis2([f32; 2]),
}

impl ActionValue {
    pub(crate) fn simulated(self) -> Simulated {
        match self {
            Self::Button(is_held) => Simulated::Button(is_held),
            Self::Axis(amount) => Simulated::Axis(amount),
            Self::Axis2(amount) => Simulated::Axis2(amount.into()),
        }
    }
}
