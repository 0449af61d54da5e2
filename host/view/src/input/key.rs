//! Keys, buttons and the directions of sticks and wheels, by the names that mods use.

use minifb::{Key as K, MouseButton};

use Source::{Analog, Board, Either, Mouse, Pad, Wheel};

/// Anything that can be pressed: a key, a button of the mouse or a gamepad, or one direction of a stick or the wheel.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(u8);

impl Key {
    /// Finds a key by a name such as `w`, `left_shift`, `mouse_left` or `pad_a`.
    pub fn from_name(name: &str) -> Option<Self> {
        KEYS.iter().position(|(known, _)| *known == name).map(|index| Self(index as u8))
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        KEYS[usize::from(self.0)].0
    }

    /// The name of every key.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        KEYS.iter().map(|(name, _)| *name)
    }

    /// Its name as a player reads it, such as `Left Shift`.
    pub fn label(self) -> String {
        if let Some((_, label)) = LABELS.iter().find(|(name, _)| *name == self.name()) {
            return (*label).to_owned();
        }
        let words = self.name().split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
        words.collect::<Vec<_>>().join(" ")
    }

    /// Whether it is on a gamepad.
    pub fn is_pad(self) -> bool {
        matches!(self.source(), Pad | Analog)
    }

    /// `ctrl` for `left_ctrl` and `right_ctrl`, and likewise `shift`, `alt` and `super`.
    pub fn either_side(self) -> Option<Self> {
        let Board(key) = self.source() else { return None };
        let has_it = |(_, source): &(_, Source)| matches!(*source, Either(left, right) if key == left || key == right);
        KEYS.iter().position(has_it).map(|index| Self(index as u8))
    }

    /// Whether a binding to this key answers to `pressed`.
    pub(crate) fn covers(self, pressed: Self) -> bool {
        self == pressed
            || matches!((self.source(), pressed.source()), (Either(left, right), Board(key)) if key == left || key == right)
    }

    pub(crate) fn source(self) -> Source {
        KEYS[usize::from(self.0)].1
    }

    pub(crate) fn from_source(source: Source) -> Option<Self> {
        KEYS.iter().position(|(_, known)| *known == source).map(|index| Self(index as u8))
    }
}

impl std::fmt::Debug for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// Where a key is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Board(K),
    /// Only bindings name these; no device presses one.
    Either(K, K),
    Mouse(MouseButton),
    Wheel,
    Pad,
    /// A trigger, or one direction of a stick.
    Analog,
}

#[rustfmt::skip]
const LABELS: &[(&str, &str)] = &[
    ("apostrophe", "'"), ("backquote", "`"), ("backslash", "\\"), ("equal", "="), ("left_bracket", "["),
    ("right_bracket", "]"), ("semicolon", ";"), ("slash", "/"), ("mouse_left", "Left Mouse"),
    ("mouse_right", "Right Mouse"), ("mouse_middle", "Middle Mouse"), ("pad_up", "D-pad Up"),
    ("pad_down", "D-pad Down"), ("pad_left", "D-pad Left"), ("pad_right", "D-pad Right"),
    ("pad_left_shoulder", "LB"), ("pad_right_shoulder", "RB"), ("pad_left_trigger", "LT"),
    ("pad_right_trigger", "RT"), ("pad_left_thumb", "Left Stick Click"), ("pad_right_thumb", "Right Stick Click"),
];

#[rustfmt::skip]
const KEYS: &[(&str, Source)] = &[
    ("a", Board(K::A)), ("b", Board(K::B)), ("c", Board(K::C)), ("d", Board(K::D)), ("e", Board(K::E)),
    ("f", Board(K::F)), ("g", Board(K::G)), ("h", Board(K::H)), ("i", Board(K::I)), ("j", Board(K::J)),
    ("k", Board(K::K)), ("l", Board(K::L)), ("m", Board(K::M)), ("n", Board(K::N)), ("o", Board(K::O)),
    ("p", Board(K::P)), ("q", Board(K::Q)), ("r", Board(K::R)), ("s", Board(K::S)), ("t", Board(K::T)),
    ("u", Board(K::U)), ("v", Board(K::V)), ("w", Board(K::W)), ("x", Board(K::X)), ("y", Board(K::Y)),
    ("z", Board(K::Z)), ("0", Board(K::Key0)), ("1", Board(K::Key1)), ("2", Board(K::Key2)), ("3", Board(K::Key3)),
    ("4", Board(K::Key4)), ("5", Board(K::Key5)), ("6", Board(K::Key6)), ("7", Board(K::Key7)), ("8", Board(K::Key8)),
    ("9", Board(K::Key9)), ("f1", Board(K::F1)), ("f2", Board(K::F2)), ("f3", Board(K::F3)), ("f4", Board(K::F4)),
    ("f5", Board(K::F5)), ("f6", Board(K::F6)), ("f7", Board(K::F7)), ("f8", Board(K::F8)), ("f9", Board(K::F9)),
    ("f10", Board(K::F10)), ("f11", Board(K::F11)), ("f12", Board(K::F12)), ("up", Board(K::Up)),
    ("down", Board(K::Down)), ("left", Board(K::Left)), ("right", Board(K::Right)), ("space", Board(K::Space)),
    ("enter", Board(K::Enter)), ("escape", Board(K::Escape)), ("tab", Board(K::Tab)),
    ("backspace", Board(K::Backspace)), ("delete", Board(K::Delete)), ("insert", Board(K::Insert)),
    ("home", Board(K::Home)), ("end", Board(K::End)), ("page_up", Board(K::PageUp)),
    ("page_down", Board(K::PageDown)), ("pause", Board(K::Pause)), ("menu", Board(K::Menu)),
    ("caps_lock", Board(K::CapsLock)), ("left_shift", Board(K::LeftShift)), ("right_shift", Board(K::RightShift)),
    ("left_ctrl", Board(K::LeftCtrl)), ("right_ctrl", Board(K::RightCtrl)), ("left_alt", Board(K::LeftAlt)),
    ("right_alt", Board(K::RightAlt)), ("left_super", Board(K::LeftSuper)), ("right_super", Board(K::RightSuper)),
    ("apostrophe", Board(K::Apostrophe)), ("backquote", Board(K::Backquote)), ("backslash", Board(K::Backslash)),
    ("comma", Board(K::Comma)), ("equal", Board(K::Equal)), ("left_bracket", Board(K::LeftBracket)),
    ("right_bracket", Board(K::RightBracket)), ("minus", Board(K::Minus)), ("period", Board(K::Period)),
    ("semicolon", Board(K::Semicolon)), ("slash", Board(K::Slash)), ("numpad_0", Board(K::NumPad0)),
    ("numpad_1", Board(K::NumPad1)), ("numpad_2", Board(K::NumPad2)), ("numpad_3", Board(K::NumPad3)),
    ("numpad_4", Board(K::NumPad4)), ("numpad_5", Board(K::NumPad5)), ("numpad_6", Board(K::NumPad6)),
    ("numpad_7", Board(K::NumPad7)), ("numpad_8", Board(K::NumPad8)), ("numpad_9", Board(K::NumPad9)),
    ("numpad_dot", Board(K::NumPadDot)), ("numpad_slash", Board(K::NumPadSlash)),
    ("numpad_asterisk", Board(K::NumPadAsterisk)), ("numpad_minus", Board(K::NumPadMinus)),
    ("numpad_plus", Board(K::NumPadPlus)), ("numpad_enter", Board(K::NumPadEnter)),
    ("mouse_left", Mouse(MouseButton::Left)), ("mouse_right", Mouse(MouseButton::Right)),
    ("mouse_middle", Mouse(MouseButton::Middle)), ("mouse_back", Mouse(MouseButton::Back)),
    ("mouse_forward", Mouse(MouseButton::Forward)),
    ("ctrl", Either(K::LeftCtrl, K::RightCtrl)), ("shift", Either(K::LeftShift, K::RightShift)),
    ("alt", Either(K::LeftAlt, K::RightAlt)), ("super", Either(K::LeftSuper, K::RightSuper)), ("wheel_up", Wheel),
    ("wheel_down", Wheel), ("wheel_left", Wheel), ("wheel_right", Wheel), ("pad_a", Pad), ("pad_b", Pad),
    ("pad_x", Pad), ("pad_y", Pad), ("pad_start", Pad), ("pad_back", Pad), ("pad_up", Pad), ("pad_down", Pad),
    ("pad_left", Pad), ("pad_right", Pad), ("pad_left_shoulder", Pad), ("pad_right_shoulder", Pad),
    ("pad_left_thumb", Pad), ("pad_right_thumb", Pad), ("pad_left_trigger", Analog), ("pad_right_trigger", Analog),
    ("left_stick_left", Analog), ("left_stick_right", Analog), ("left_stick_down", Analog), ("left_stick_up", Analog),
    ("right_stick_left", Analog), ("right_stick_right", Analog), ("right_stick_down", Analog),
    ("right_stick_up", Analog),
];
