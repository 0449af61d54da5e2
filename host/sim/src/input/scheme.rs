//! The actions and contexts that mods declare.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{ActionTrigger, ActionValue};

/// The most notches that a wheel can turn in one tick.
const MOST_NOTCHES: f32 = 100.0;

/// An action's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionKind {
    /// Held or not.
    #[default]
    Button,
    /// One dimension.
    Axis,
    /// Two dimensions.
    Axis2,
}

impl ActionKind {
    /// The value of such an action when nothing is pressed.
    pub fn at_rest(self) -> ActionValue {
        match self {
            Self::Button => ActionValue::Button(false),
            Self::Axis => ActionValue::Axis(0.0),
            Self::Axis2 => ActionValue::Axis2(Vec2::ZERO),
        }
    }

    /// What keys can be bound to, in the order that a player reads them.
    pub fn parts(self) -> &'static [ActionPart] {
        match self {
            Self::Button => &[ActionPart::Keys],
            Self::Axis => &[ActionPart::Positive, ActionPart::Negative],
            Self::Axis2 => &[ActionPart::Up, ActionPart::Down, ActionPart::Left, ActionPart::Right],
        }
    }
}

/// The part of an action that a key is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ActionPart {
    /// A button.
    Keys,
    /// An axis, toward 1.
    Positive,
    /// An axis, toward -1.
    Negative,
    /// A 2D axis, toward +Y.
    Up,
    /// A 2D axis, toward -Y.
    Down,
    /// A 2D axis, toward -X.
    Left,
    /// A 2D axis, toward +X.
    Right,
}

impl ActionPart {
    /// Every part.
    pub const ALL: [Self; 7] =
        [Self::Keys, Self::Positive, Self::Negative, Self::Up, Self::Down, Self::Left, Self::Right];

    /// Its name in scripts and in the player's bindings.
    pub fn name(self) -> &'static str {
        ["keys", "positive", "negative", "up", "down", "left", "right"][self as usize]
    }

    /// The way that it pushes. An axis lies along X.
    pub fn direction(self) -> Vec2 {
        match self {
            Self::Keys | Self::Positive | Self::Right => Vec2::X,
            Self::Negative | Self::Left => Vec2::NEG_X,
            Self::Up => Vec2::Y,
            Self::Down => Vec2::NEG_Y,
        }
    }
}

/// An action that a mod declared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActionDef {
    /// Its name.
    pub name: String,
    /// The id of the mod.
    pub owner: String,
    /// Whether `client.lua` declared it, so that the simulation never hears of it.
    pub is_local: bool,
    /// Its type.
    pub kind: ActionKind,
    /// What players call it.
    pub label: Option<String>,
    /// What they call its parts.
    pub labels: BTreeMap<ActionPart, String>,
    /// Its default keys, such as `w`, `ctrl+s` or `pad_a`.
    pub keys: BTreeMap<ActionPart, Vec<String>>,
    /// If the mouse's motion adds to it, the pixels a second that a held key counts as.
    pub mouse: Option<f32>,
    /// The share of a stick's or a trigger's travel that counts as rest.
    pub dead_zone: f32,
    /// A factor on each dimension; negative where it is inverted.
    pub scale: Vec2,
    /// When it triggers.
    pub trigger: ActionTrigger,
    /// It works while any of these is on; with none, always.
    pub contexts: Vec<String>,
}

impl ActionDef {
    /// The greatest size of its value, if it is an axis.
    pub fn reach(&self) -> f32 {
        let has_wheel = self.keys.values().flatten().any(|key| key.contains("wheel_"));
        self.scale.x.abs() * if has_wheel { MOST_NOTCHES } else { 1.0 }
    }

    /// The nearest to `value` that it can be.
    pub fn admit(&self, value: ActionValue) -> ActionValue {
        match (self.kind, value) {
            (ActionKind::Button, ActionValue::Button(_)) => value,
            (ActionKind::Axis, ActionValue::Axis(value)) if !value.is_nan() => {
                ActionValue::Axis(value.min(self.reach()).max(-self.reach()))
            }
            (ActionKind::Axis2, ActionValue::Axis2(value)) => {
                ActionValue::Axis2(value.map(|part| if part.is_finite() { part } else { 0.0 }))
            }
            _ => self.kind.at_rest(),
        }
    }
}

/// A set of actions that scripts switch on and off together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContextDef {
    /// Its name.
    pub name: String,
    /// What players call it.
    pub label: Option<String>,
    /// A key goes to the highest context that has it. Actions without a context are at 0.
    pub priority: i64,
    /// Whether it is on until a script says otherwise.
    pub is_active: bool,
    /// Whether, while it is on, all actions of lower priority are off.
    pub is_exclusive: bool,
}

/// Actions and contexts, in the order of their declaration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ControlScheme {
    /// The actions.
    pub actions: Vec<ActionDef>,
    /// The contexts.
    pub contexts: Vec<ContextDef>,
}

impl ControlScheme {
    /// Finds an action.
    pub fn action(&self, name: &str) -> Option<&ActionDef> {
        self.actions.iter().find(|action| action.name == name)
    }

    /// Finds a context.
    pub fn context(&self, name: &str) -> Option<&ContextDef> {
        self.contexts.iter().find(|context| context.name == name)
    }

    /// This, and then all of `other` whose names are still free.
    pub fn joined(&self, other: &Self) -> Self {
        let actions = other.actions.iter().filter(|action| self.action(&action.name).is_none());
        let contexts = other.contexts.iter().filter(|context| self.context(&context.name).is_none());
        Self {
            actions: self.actions.iter().chain(actions).cloned().collect(),
            contexts: self.contexts.iter().chain(contexts).cloned().collect(),
        }
    }

    /// An action's claim to its keys, or `None` while the contexts have it off.
    pub fn priority(&self, action: &ActionDef, is_on: impl Fn(&ContextDef) -> bool) -> Option<i64> {
        let own = self.contexts.iter().filter(|context| action.contexts.contains(&context.name) && is_on(context));
        let priority = if action.contexts.is_empty() { 0 } else { own.map(|context| context.priority).max()? };
        let shuts_out = |context: &ContextDef| context.is_exclusive && context.priority > priority && is_on(context);
        (!self.contexts.iter().any(shuts_out)).then_some(priority)
    }
}
