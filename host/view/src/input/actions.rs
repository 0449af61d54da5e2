//! From keys and mouse to the named actions that enter the simulation.

use glam::Vec2;
use rustc_hash::FxHashMap;
use tidelock_sim::{ActionDef, ActionKind, ActionValue, Input, PlayerId};

use crate::{DeviceFrame, Key};

/// Gathers device frames between ticks, and reports the actions that changed.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    held: Vec<Key>,
    tapped: Vec<Key>,
    motion: Vec2,
    /// What the simulation last heard; it takes an action that it has not heard of to be at rest.
    sent: FxHashMap<String, ActionValue>,
    resend: bool,
}

impl Actions {
    /// Takes in one frame. Call it once a frame.
    pub fn feed(&mut self, frame: &DeviceFrame) {
        self.held.clone_from(&frame.held);
        for key in &frame.pressed {
            if !self.tapped.contains(key) {
                self.tapped.push(*key);
            }
        }
        if frame.mouse_delta.is_finite() {
            self.motion += frame.mouse_delta * Vec2::new(1.0, -1.0);
        }
    }

    /// Appends an input for each action whose value changed. Call it once a tick: it spends taps and mouse motion.
    pub fn drain(&mut self, actions: &[ActionDef], player: PlayerId, inputs: &mut Vec<Input>) {
        for action in actions {
            let value = self.value(&action.kind);
            let known = self.sent.get(&action.name).copied().unwrap_or(action.kind.at_rest());
            // A button that went up and down again since the last tick is a new press.
            let is_tapped = |keys: &[String]| self.tapped.iter().any(|key| keys.iter().any(|name| name == key.name()));
            let is_again = known == ActionValue::Button(true)
                && matches!(&action.kind, ActionKind::Button { keys } if is_tapped(keys));
            if is_again {
                inputs.push(Input::Action { player, name: action.name.clone(), value: ActionValue::Button(false) });
            }
            if self.resend || value != known || is_again {
                self.sent.insert(action.name.clone(), value);
                inputs.push(Input::Action { player, name: action.name.clone(), value });
            }
        }
        self.tapped.clear();
        self.motion = Vec2::ZERO;
        self.resend = false;
    }

    /// Lets go of everything until the next frame is fed, as when the console opens or focus is lost.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.tapped.clear();
        self.motion = Vec2::ZERO;
    }

    /// Makes the next drain send every value, as is needed after a load.
    pub fn resend(&mut self) {
        self.resend = true;
    }

    fn value(&self, kind: &ActionKind) -> ActionValue {
        match kind {
            ActionKind::Button { keys } => ActionValue::Button(self.any_down(keys)),
            ActionKind::Axis { negative, positive } => ActionValue::Axis(self.axis(negative, positive)),
            ActionKind::Axis2 { left, right, down, up, mouse } => {
                let keys = Vec2::new(self.axis(left, right), self.axis(down, up)).normalize_or_zero();
                ActionValue::Axis2(if *mouse { keys + self.motion } else { keys })
            }
        }
    }

    fn axis(&self, negative: &[String], positive: &[String]) -> f32 {
        f32::from(self.any_down(positive)) - f32::from(self.any_down(negative))
    }

    fn any_down(&self, names: &[String]) -> bool {
        self.held.iter().chain(&self.tapped).any(|key| names.iter().any(|name| name == key.name()))
    }
}
