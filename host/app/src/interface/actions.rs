//! The host's own actions, for shared games. Players bind them like a mod's.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec2;
use tidelock_sim::{ActionDef, ActionKind, ActionPart, ActionValue, ContextDef, ControlScheme};
use tidelock_view::{Chord, Sensed};

use crate::Host;

/// Their owner, which is no mod's id.
pub(crate) const OWNER: &str = "@host";

pub(super) const CHAT: &str = "text_chat";
pub(super) const SCOREBOARD: &str = "player_list";
pub(super) const NEXT: &str = "spectate_next";
pub(super) const PREVIOUS: &str = "spectate_previous";
pub(super) const FLY: &str = "spectate_fly";
pub(super) const RISE: &str = "spectate_rise";
pub(super) const HURRY: &str = "spectate_fast";
pub(super) const LOOK: &str = "spectate_look";

const SPECTATING: &str = "@spectating";

pub(crate) static SCHEME: LazyLock<ControlScheme> = LazyLock::new(|| {
    use ActionKind::{Axis, Axis2, Button};
    // The keys of each part, in the order of `ActionKind::parts`.
    let action = |name: &str, kind: ActionKind, keys: &[&str]| ActionDef {
        name: name.to_owned(),
        owner: OWNER.to_owned(),
        is_local: true,
        kind,
        label: Some(format!("action-{}", name.replace('_', "-"))),
        keys: kind
            .parts()
            .iter()
            .zip(keys)
            .map(|(part, it)| (*part, it.split(' ').map(Into::into).collect()))
            .collect(),
        mouse: (name == LOOK).then_some(900.0),
        dead_zone: 0.15,
        scale: Vec2::ONE,
        contexts: Vec::from_iter(name.starts_with("spectate_").then(|| SPECTATING.to_owned())),
        ..ActionDef::default()
    };
    let turns = ["up right_stick_up", "down right_stick_down", "left right_stick_left", "right right_stick_right"];
    let named = |action: ActionDef, labels: &[&str]| {
        let labels = action.kind.parts().iter().zip(labels).map(|(part, it)| (*part, format!("action-fly-{it}")));
        ActionDef { labels: labels.collect(), ..action }
    };
    let moves = ["w left_stick_up", "s left_stick_down", "a left_stick_left", "d left_stick_right"];
    let actions = vec![
        action(CHAT, Button, &["y"]),
        action(SCOREBOARD, Button, &["tab pad_back"]),
        action(NEXT, Button, &["e mouse_left pad_right_shoulder"]),
        action(PREVIOUS, Button, &["q pad_left_shoulder"]),
        named(action(FLY, Axis2, &moves), &["forward", "back", "left", "right"]),
        named(action(RISE, Axis, &["space pad_a", "left_ctrl c pad_b"]), &["up", "down"]),
        action(HURRY, Button, &["left_shift pad_left_thumb"]),
        action(LOOK, Axis2, &turns),
    ];
    let label = Some("action-spectating".to_owned());
    ControlScheme { actions, contexts: vec![ContextDef { name: SPECTATING.to_owned(), label, ..Default::default() }] }
});

/// How they stand.
#[derive(Default)]
pub(crate) struct OwnActions {
    /// From the devices, in this frame.
    sensed: BTreeMap<&'static str, ActionValue>,
    /// From `--input` and the console, until they give another value.
    scripted: BTreeMap<&'static str, ActionValue>,
    /// The buttons that have gone down, and have not been asked about since.
    pressed: Vec<&'static str>,
}

impl OwnActions {
    /// Takes them from a frame's readings. One whose name a mod has taken is not the host's in `scheme`.
    pub fn sense(&mut self, scheme: &ControlScheme, sensed: &Sensed) {
        self.sensed.clear();
        for name in SCHEME.actions.iter().map(|action| action.name.as_str()) {
            let is_own = scheme.action(name).is_some_and(|action| action.owner == OWNER);
            let Some(reading) = sensed.actions.get(name).filter(|_| is_own) else { continue };
            self.sensed.insert(name, reading.value);
            if reading.is_pressed {
                self.press(name);
            }
        }
    }

    fn press(&mut self, name: &'static str) {
        if !self.pressed.contains(&name) {
            self.pressed.push(name);
        }
    }

    pub(super) fn take_press(&mut self, name: &str) -> bool {
        self.pressed.extract_if(.., |it| *it == name).count() > 0
    }

    /// A held button pushes along X, as does an axis.
    pub(super) fn push(&self, name: &str) -> Vec2 {
        let values = [&self.sensed, &self.scripted].into_iter().filter_map(|values| values.get(name));
        let push = |value: &ActionValue| match *value {
            ActionValue::Button(is_held) => Vec2::X * f32::from(is_held),
            ActionValue::Axis(amount) => Vec2::X * amount,
            ActionValue::Axis2(amount) => amount,
        };
        values.map(push).sum()
    }

    pub(super) fn is_held(&self, name: &str) -> bool {
        self.push(name) != Vec2::ZERO
    }
}

impl Host {
    /// The claim of one of the host's actions to its keys. Chat and the scoreboard give way to any action of a mod's
    /// that is on; a spectator's camera to none.
    pub(crate) fn own_priority(&self, action: &ActionDef) -> Option<i64> {
        if action.contexts.is_empty() {
            self.is_shared().then_some(i64::MIN)
        } else {
            self.is_spectating().then_some(i64::MAX)
        }
    }

    /// Gives one of the host's actions a value, until it gets another. False if there is no such action.
    pub(crate) fn drive_own_action(&mut self, name: &str, value: ActionValue) -> bool {
        let Some(action) = SCHEME.action(name) else { return false };
        if self.scheme().action(name).is_none_or(|action| action.owner != OWNER) {
            return false;
        }
        let (actions, value) = (&mut self.interface.actions, action.admit(value));
        if actions.scripted.insert(&action.name, value) != Some(value) && value == ActionValue::Button(true) {
            actions.press(&action.name);
        }
        true
    }

    /// The keys of the keyboard and the mouse that one part of the host's action is bound to.
    pub(super) fn own_keys(&self, name: &str, part: ActionPart) -> Vec<Chord> {
        let keys = SCHEME.action(name).map(|action| self.bindings.keys(action, part)).unwrap_or_default();
        keys.into_iter().filter(|key| !key.is_pad()).collect()
    }
}
