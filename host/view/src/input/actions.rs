//! From keys, mouse and gamepad to the values of actions.
//!
//! Each key goes to the longest chord that it completes, and among those to the highest priority. A button needs a
//! press of its own, so a key that was already down when its context came on does nothing; an axis follows any key.

use glam::Vec2;
use rustc_hash::FxHashMap;
use tidelock_sim::{ActionDef, ActionKind, ActionValue, ControlScheme, Input, PlayerId};

use super::key::Source;
use super::{Bindings, Chord, DeviceFrame, Key};

/// What decides, beside the devices, the values of one frame.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    /// An action's claim to its keys; `None` while it is off.
    pub priority: &'a dyn Fn(&ActionDef) -> Option<i64>,
    /// The frame's length in seconds.
    pub dt: f32,
    /// A factor on the mouse's motion.
    pub sensitivity: Vec2,
}

/// An action, as of one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// Its value. The mouse and the wheel give what they did in this frame.
    pub value: ActionValue,
    /// Whether a button went down.
    pub is_pressed: bool,
    /// What mouse and wheel have added since the last tick.
    pub unsent: Vec2,
}

/// What a client learns of the devices in one frame.
#[derive(Clone, Debug, Default)]
pub struct Sensed {
    /// The actions that the devices drive, by name.
    pub actions: FxHashMap<String, Reading>,
    /// Pixels that the captured mouse moved, times the player's sensitivity; +Y is up.
    pub mouse: Vec2,
    /// Notches that the wheel turned.
    pub wheel: Vec2,
    /// The free pointer's place, in the HUD's units.
    pub pointer: Option<Vec2>,
    /// Whether the last thing that the player touched was a gamepad.
    pub uses_pad: bool,
}

/// Gathers device frames between ticks, and reports the actions that changed.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    slots: Vec<Slot>,
    /// Each key that is down, with those that were down before it.
    down: Vec<(Key, Vec<Key>)>,
    resend: bool,
}

#[derive(Clone, Debug, Default)]
struct Slot {
    def: ActionDef,
    /// Its keys, with the way that each pushes.
    keys: Vec<(Chord, Vec2)>,
    priority: Option<i64>,
    state: State,
    /// What the simulation last heard; it takes an action that it has not heard of to be at rest.
    sent: Option<ActionValue>,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// The keys whose press it got, and which are still down.
    held_by: Vec<Key>,
    /// The push of the keys that are down.
    level: Vec2,
    /// The push at the last press since the last tick, so that no tap is lost.
    tap: Option<Vec2>,
    /// What mouse and wheel have added since the last tick.
    motion: Vec2,
}

/// What one frame's keys do to one action.
#[derive(Clone, Default)]
struct Pushes {
    held: Vec<(Key, Vec2)>,
    pressed: Vec<(Key, Vec2)>,
    notches: Vec2,
}

impl Actions {
    /// Takes the actions and their keys. Those that it had before keep their state.
    pub fn bind(&mut self, scheme: &ControlScheme, bindings: &Bindings) {
        let mut before = std::mem::take(&mut self.slots);
        for def in &scheme.actions {
            let known = before.iter().position(|slot| slot.def.name == def.name && slot.def.kind == def.kind);
            let slot = known.map(|index| before.swap_remove(index)).unwrap_or_default();
            let parts = def.kind.parts().iter();
            let keys = parts.flat_map(|part| bindings.keys(def, *part).into_iter().map(|key| (key, part.direction())));
            self.slots.push(Slot { def: def.clone(), keys: keys.collect(), ..slot });
        }
    }

    /// Takes in one frame, and returns each action as of that frame.
    pub fn listen(&mut self, frame: &DeviceFrame, conditions: Conditions) -> FxHashMap<String, Reading> {
        self.slots.iter_mut().for_each(|slot| slot.priority = (conditions.priority)(&slot.def));
        let pushes = self.route(frame);
        let mouse = frame.mouse_delta * Vec2::new(1.0, -1.0) * conditions.sensitivity;
        let claims = self.slots.iter().filter(|slot| slot.def.mouse.is_some());
        let claim = claims.filter_map(|slot| slot.priority).max();
        let readings = self.slots.iter_mut().zip(pushes).map(|(slot, pushes)| {
            let has_mouse = slot.def.mouse.is_some() && slot.priority == claim && mouse.is_finite();
            (slot.def.name.clone(), slot.take(&pushes, if has_mouse { mouse } else { Vec2::ZERO }, conditions.dt))
        });
        readings.collect()
    }

    /// Appends an input for each of the simulation's actions whose value changed. Call it once a tick: it spends taps
    /// and mouse motion.
    pub fn drain(&mut self, player: PlayerId, inputs: &mut Vec<Input>) {
        for slot in &mut self.slots {
            let (tap, motion) = (slot.state.tap.take(), std::mem::take(&mut slot.state.motion));
            if slot.def.is_local {
                continue;
            }
            let level = tap.filter(|_| slot.state.level == Vec2::ZERO).unwrap_or(slot.state.level);
            let value = slot.value(level, motion);
            let known = slot.sent.replace(value).unwrap_or(slot.def.kind.at_rest());
            // A button that went up and down again since the last tick is a new press.
            let is_again = known == ActionValue::Button(true) && tap.is_some();
            let mut send = |value| inputs.push(Input::Action { player, name: slot.def.name.clone(), value });
            if is_again {
                send(ActionValue::Button(false));
            }
            if self.resend || value != known || is_again {
                send(value);
            }
        }
        self.resend = false;
    }

    /// Makes the next drain send every value, as is needed after a load.
    pub fn resend(&mut self) {
        self.resend = true;
    }

    /// Gives each key to the actions that have the best claim to it.
    fn route(&mut self, frame: &DeviceFrame) -> Vec<Pushes> {
        let mut pushes = vec![Pushes::default(); self.slots.len()];
        for &key in &frame.pressed {
            self.down.retain(|(known, _)| *known != key);
            let others: Vec<Key> = self.down.iter().map(|(other, _)| *other).collect();
            for (index, push) in self.winners(key, &others) {
                match (key.source(), self.slots[index].def.kind) {
                    (_, ActionKind::Button) => pushes[index].pressed.push((key, push)),
                    (Source::Wheel, _) => pushes[index].notches += push,
                    (Source::Analog, _) => {}
                    _ => pushes[index].pressed.push((key, push)),
                }
            }
            self.down.push((key, others));
        }
        self.down.retain(|(key, _)| frame.held.contains(key));
        let tilt = |key: Key| frame.analog.iter().find(|(known, _)| *known == key).map(|(_, tilt)| *tilt);
        let tilted = frame.analog.iter().map(|(key, _)| key).filter(|key| !frame.held.contains(key));
        for &key in frame.held.iter().chain(tilted) {
            let others = self.down.iter().find(|(known, _)| *known == key).map_or(&frame.held, |(_, others)| others);
            for (index, push) in self.winners(key, others) {
                if self.slots[index].def.kind != ActionKind::Button || frame.held.contains(&key) {
                    pushes[index].held.push((key, push * tilt(key).unwrap_or(1.0)));
                }
            }
        }
        pushes
    }

    fn winners(&self, key: Key, others: &[Key]) -> Vec<(usize, Vec2)> {
        let mut claims = Vec::new();
        for (index, slot) in self.slots.iter().enumerate() {
            let fits = slot.keys.iter().filter_map(|(chord, push)| Some((chord.fit(key, others)?, *push)));
            claims.extend(fits.filter_map(|(length, push)| Some(((length, slot.priority?), index, push))));
        }
        let best = claims.iter().map(|(rank, ..)| *rank).max();
        claims.into_iter().filter(|(rank, ..)| Some(*rank) == best).map(|(_, index, push)| (index, push)).collect()
    }
}

impl Slot {
    fn take(&mut self, Pushes { held, pressed, notches }: &Pushes, mouse: Vec2, dt: f32) -> Reading {
        if self.priority.is_none() {
            self.state = State::default();
            return Reading { value: self.def.kind.at_rest(), is_pressed: false, unsent: Vec2::ZERO };
        }
        let (level, now) = if self.def.kind == ActionKind::Button {
            let held_by = &mut self.state.held_by;
            held_by.extend(pressed.iter().map(|(key, _)| *key));
            held_by.retain(|key| held.iter().any(|(held, _)| held == key));
            let level = if held_by.is_empty() { Vec2::ZERO } else { Vec2::X };
            (level, if pressed.is_empty() { level } else { Vec2::X })
        } else {
            (self.level(held.iter()), self.level(held.iter().chain(pressed)))
        };
        let motion = *notches + mouse + now * self.def.mouse.unwrap_or(0.0) * dt;
        let tap = if pressed.is_empty() { self.state.tap } else { Some(now) };
        (self.state.level, self.state.tap, self.state.motion) = (level, tap, self.state.motion + motion);
        let is_pressed = self.def.kind == ActionKind::Button && !pressed.is_empty();
        Reading { value: self.value(now, motion), is_pressed, unsent: self.state.motion * self.def.scale + 0.0 }
    }

    /// The strongest push each way, less the dead zone, and no longer than 1.
    fn level<'a>(&self, pushes: impl Iterator<Item = &'a (Key, Vec2)>) -> Vec2 {
        let widen = |(least, most): (Vec2, Vec2), (_, push): &(Key, Vec2)| (least.min(*push), most.max(*push));
        let (least, most) = pushes.fold((Vec2::ZERO, Vec2::ZERO), widen);
        let (sum, dead_zone) = (least + most, self.def.dead_zone);
        sum.normalize_or_zero() * ((sum.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
    }

    fn value(&self, level: Vec2, motion: Vec2) -> ActionValue {
        // Beside the mouse, keys are already part of the motion. Adding zero leaves no minus zero.
        let sum = if self.def.mouse.is_some() { motion } else { level + motion } * self.def.scale + 0.0;
        self.def.admit(match self.def.kind {
            ActionKind::Button => ActionValue::Button(level != Vec2::ZERO),
            ActionKind::Axis => ActionValue::Axis(sum.x),
            ActionKind::Axis2 => ActionValue::Axis2(sum),
        })
    }
}
