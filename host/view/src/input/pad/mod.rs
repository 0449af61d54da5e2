//! Gamepads: from the events of Linux's evdev to keys.

#[cfg(target_os = "linux")]
mod linux;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::key::Source;
use super::{DeviceFrame, Key};

const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;
const ABS_RX: u16 = 3;

/// Sony and Nintendo, whose drivers number the upper and left buttons by place; the others go by an Xbox pad's letters.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

/// How far a stick or a trigger goes to count as down, and how far back to count as up.
const DOWN_AND_UP: (f32, f32) = (0.55, 0.4);

/// How many presses wait for a frame that does not come.
const MOST_PRESSES: usize = 256;

const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(120);

#[rustfmt::skip]
const BUTTONS: &[(u16, &str)] = &[
    (0x130, "pad_a"), (0x131, "pad_b"), (0x133, "pad_x"), (0x134, "pad_y"), (0x136, "pad_left_shoulder"),
    (0x137, "pad_right_shoulder"), (0x138, "pad_left_trigger"), (0x139, "pad_right_trigger"), (0x13a, "pad_back"),
    (0x13b, "pad_start"), (0x13d, "pad_left_thumb"), (0x13e, "pad_right_thumb"), (0x220, "pad_up"),
    (0x221, "pad_down"), (0x222, "pad_left"), (0x223, "pad_right"), (0x2c0, "pad_left"), (0x2c1, "pad_right"),
    (0x2c2, "pad_up"), (0x2c3, "pad_down"),
];

/// An absolute axis of a device.
#[derive(Clone, Copy, Debug)]
pub struct PadAxis {
    /// Its evdev code.
    pub code: u16,
    /// Its least value.
    pub min: i32,
    /// Its greatest value.
    pub max: i32,
}

/// The state of one gamepad.
#[derive(Clone, Debug, Default)]
pub struct Pad {
    /// Each axis, with the keys at its low end (none for a trigger) and its high end.
    axes: Vec<(PadAxis, Option<Key>, Key)>,
    is_by_place: bool,
    tilts: BTreeMap<Key, f32>,
    held: Vec<Key>,
    pressed: Vec<Key>,
}

impl Pad {
    /// A pad at rest, from its maker's USB id and its axes.
    pub fn new(vendor: u16, axes: &[PadAxis]) -> Self {
        // Pads without RX and RY have their right stick where others have their triggers.
        let has_rx = axes.iter().any(|axis| axis.code == ABS_RX);
        let with_keys = |axis: &PadAxis| {
            let (low, high) = match (axis.code, has_rx) {
                (0, _) => ("left_stick_left", "left_stick_right"),
                (1, _) => ("left_stick_up", "left_stick_down"),
                (3, _) | (2, false) => ("right_stick_left", "right_stick_right"),
                (4, _) | (5, false) => ("right_stick_up", "right_stick_down"),
                (2 | 0x0a | 0x15, _) => ("", "pad_left_trigger"),
                (5 | 0x09 | 0x14, _) => ("", "pad_right_trigger"),
                (0x10, _) => ("pad_left", "pad_right"),
                (0x11, _) => ("pad_up", "pad_down"),
                _ => return None,
            };
            Some((*axis, Key::from_name(low), Key::from_name(high)?))
        };
        let axes = axes.iter().filter(|axis| axis.min < axis.max).filter_map(with_keys).collect();
        Self { axes, is_by_place: VENDORS_BY_PLACE.contains(&vendor), ..Self::default() }
    }

    /// Takes in an event, by its type, code and value.
    pub fn event(&mut self, kind: u16, code: u16, value: i32) {
        if kind == EV_KEY {
            let code = match code {
                0x133 if self.is_by_place => 0x134,
                0x134 if self.is_by_place => 0x133,
                code => code,
            };
            let key = BUTTONS.iter().find(|(known, _)| *known == code).and_then(|(_, name)| Key::from_name(name));
            // Some triggers are a button as well as an axis, which says more.
            if let Some(key) = key.filter(|key| !self.is_trigger(*key)) {
                self.tilt(key, f32::from(value != 0));
            }
        } else if let Some(&(axis, low, high)) = self.axes.iter().find(|(axis, ..)| kind == EV_ABS && axis.code == code)
        {
            let [value, min, max] = [value, axis.min, axis.max].map(f64::from);
            let share = ((value - min) / (max - min)).clamp(0.0, 1.0) as f32;
            let Some(low) = low else { return self.tilt(high, share) };
            self.tilt(low, 1.0 - share * 2.0);
            self.tilt(high, share * 2.0 - 1.0);
        }
    }

    /// Adds its state, and the presses since the last call, to a frame.
    pub fn report(&mut self, frame: &mut DeviceFrame) {
        frame.pressed.append(&mut self.pressed);
        for key in &self.held {
            if !frame.held.contains(key) {
                frame.held.push(*key);
            }
        }
        for (&key, &tilt) in self.tilts.iter().filter(|(_, tilt)| **tilt > 0.0) {
            match frame.analog.iter_mut().find(|(known, _)| *known == key) {
                Some((_, other)) => *other = other.max(tilt),
                None => frame.analog.push((key, tilt)),
            }
        }
    }

    fn is_trigger(&self, key: Key) -> bool {
        self.axes.iter().any(|(_, low, high)| low.is_none() && *high == key)
    }

    fn tilt(&mut self, key: Key, tilt: f32) {
        if key.source() == Source::Analog {
            self.tilts.insert(key, tilt);
        }
        if tilt < DOWN_AND_UP.1 {
            self.held.retain(|held| *held != key);
        } else if tilt > DOWN_AND_UP.0 && !self.held.contains(&key) {
            self.held.push(key);
            self.pressed.extend((self.pressed.len() < MOST_PRESSES).then_some(key));
        }
    }
}

/// What the threads that read devices share with the window.
#[derive(Default)]
struct Plugged {
    /// By the name of the device.
    pads: BTreeMap<String, Pad>,
    notes: Vec<String>,
}

fn lock(plugged: &Mutex<Plugged>) -> MutexGuard<'_, Plugged> {
    plugged.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Every gamepad of the machine, as one.
pub(crate) struct Gamepads {
    plugged: Arc<Mutex<Plugged>>,
    /// The last key to go down, and when it repeats.
    repeat: Option<(Key, Instant)>,
}

impl Gamepads {
    /// Looks for pads on another thread, for as long as this lives.
    pub(crate) fn watch() -> Self {
        let plugged = Arc::default();
        #[cfg(target_os = "linux")]
        linux::watch(Arc::downgrade(&plugged));
        Self { plugged, repeat: None }
    }

    /// Adds what the pads did to a frame; without the focus, only the notes.
    pub(crate) fn poll(&mut self, frame: &mut DeviceFrame, is_focused: bool) {
        let (mut own, mut plugged, now) = (DeviceFrame::default(), lock(&self.plugged), Instant::now());
        plugged.pads.values_mut().for_each(|pad| pad.report(&mut own));
        frame.notes.append(&mut plugged.notes);
        let newest = own.pressed.last().map(|key| (*key, now + REPEAT_DELAY));
        self.repeat = newest.or(self.repeat).filter(|(key, _)| is_focused && own.held.contains(key));
        if let Some((key, due)) = self.repeat.as_mut().filter(|(_, due)| *due <= now) {
            frame.repeated.push(*key);
            *due = now + REPEAT_INTERVAL;
        }
        if is_focused {
            frame.held.extend(own.held);
            frame.pressed.extend(own.pressed);
            frame.analog = own.analog;
        }
    }
}
