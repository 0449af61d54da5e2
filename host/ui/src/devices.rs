//! From the devices to egui's events.

use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use tidelock_view::{DeviceFrame, Key};

/// What egui has been told so far.
#[derive(Default)]
pub(crate) struct Devices {
    down: Vec<Key>,
    pointer: Option<Pos2>,
    modifiers: Modifiers,
    /// What was last cut or copied.
    pub copied: String,
}

impl Devices {
    pub fn events(&mut self, frame: &DeviceFrame, scale: f32, has_focus: bool) -> Vec<Event> {
        let mut events = Vec::new();
        let is_down = |end: &str| frame.held.iter().chain(&frame.pressed).any(|key| key.name().ends_with(end));
        let (ctrl, shift, alt) = (is_down("_ctrl"), is_down("_shift"), is_down("_alt"));
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd: false, command: ctrl };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            events.push(Event::ModifiersChanged(modifiers));
        }
        let pointer = frame.pointer.filter(|at| at.is_finite()).map(|at| Pos2::new(at.x, at.y) / scale);
        let last = std::mem::replace(&mut self.pointer, pointer);
        events.extend(pointer.filter(|_| pointer != last).map(Event::PointerMoved));
        if frame.wheel != glam::Vec2::ZERO && frame.wheel.is_finite() {
            let (delta, source) = (egui::vec2(frame.wheel.x, frame.wheel.y), MouseWheelSource::Wheel);
            events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Line,
                delta,
                phase: TouchPhase::Move,
                source,
                modifiers,
            });
        }

        // Text comes apart from keys. One character for each key that types puts them back in order.
        let keys = || frame.repeated.iter().chain(&frame.pressed);
        let mut typing = keys().filter(|key| is_typing_key(key.name())).count();
        let mut text = frame.text.chars().filter(|_| !ctrl || alt);
        let mut write = |events: &mut Vec<Event>, most: usize| {
            events.extend(
                Some(text.by_ref().take(most).collect::<String>()).filter(|it| !it.is_empty()).map(Event::Text),
            );
        };
        write(&mut events, if typing == 0 { usize::MAX } else { 0 });
        for &key in keys() {
            events.extend(self.press(key, has_focus));
            if !self.down.contains(&key) {
                self.down.push(key);
            }
            if is_typing_key(key.name()) {
                typing -= 1;
                write(&mut events, if typing == 0 { usize::MAX } else { 1 });
            }
        }

        for key in self.down.extract_if(.., |key| !frame.held.contains(key)) {
            // A button that is let go with no pointer ends a drag, and clicks nothing.
            events.extend(change(key.name(), false, pointer.or(Some(Pos2::new(-1e4, -1e4))), modifiers));
        }
        if pointer.is_none() && last.is_some() {
            events.push(Event::PointerGone);
        }
        events
    }

    fn press(&self, key: Key, has_focus: bool) -> Option<Event> {
        let is_shortcut = self.modifiers.ctrl && !self.modifiers.alt;
        match key.name() {
            "c" if is_shortcut => Some(Event::Copy),
            "x" if is_shortcut => Some(Event::Cut),
            "v" if is_shortcut => Some(Event::Paste(self.copied.clone())),
            name if !has_focus && arrow(name).is_some() => Some(key_event(egui::Key::Tab, true, Modifiers::NONE)),
            name => change(name, true, self.pointer, self.modifiers),
        }
    }
}

/// Whether the key of this name types a character.
pub fn is_typing_key(name: &str) -> bool {
    const SIGNS: &str =
        "space apostrophe backquote backslash comma equal left_bracket right_bracket minus period semicolon slash";
    name.len() == 1
        || name.starts_with("numpad_") && name != "numpad_enter"
        || SIGNS.split(' ').any(|sign| sign == name)
}

fn arrow(name: &str) -> Option<egui::Key> {
    match name.strip_prefix("pad_").or(name.strip_prefix("left_stick_")).unwrap_or(name) {
        "up" => Some(egui::Key::ArrowUp),
        "down" => Some(egui::Key::ArrowDown),
        "left" => Some(egui::Key::ArrowLeft),
        "right" => Some(egui::Key::ArrowRight),
        _ => None,
    }
}

fn key_event(key: egui::Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

fn change(name: &str, pressed: bool, pointer: Option<Pos2>, modifiers: Modifiers) -> Option<Event> {
    let button = |button| Some(Event::PointerButton { pos: pointer?, button, pressed, modifiers });
    let key = match name {
        "mouse_left" => return button(PointerButton::Primary),
        "mouse_right" => return button(PointerButton::Secondary),
        "mouse_middle" => return button(PointerButton::Middle),
        "pad_a" | "numpad_enter" => egui::Key::Enter,
        "page_up" => egui::Key::PageUp,
        "page_down" => egui::Key::PageDown,
        _ => arrow(name).or_else(|| egui::Key::from_name(&(name[..1].to_uppercase() + &name[1..])))?,
    };
    Some(key_event(key, pressed, modifiers))
}
