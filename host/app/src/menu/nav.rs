//! What keys and pad buttons mean in the menus.

use tidelock_ui::is_typing_key;
use tidelock_view::DeviceFrame;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Nav {
    Up,
    Down,
    Left,
    Right,
    Accept,
    Back,
    /// The pad's way in and out of the pause menu.
    Start,
    /// The second thing that a row can do.
    Extra,
    Earlier,
    Later,
    Type(String),
    Erase,
}

impl Nav {
    fn of_key(name: &str) -> Option<Self> {
        Some(match name {
            "up" | "pad_up" | "left_stick_up" => Self::Up,
            "down" | "tab" | "pad_down" | "left_stick_down" => Self::Down,
            "left" | "pad_left" | "left_stick_left" => Self::Left,
            "right" | "pad_right" | "left_stick_right" => Self::Right,
            "enter" | "numpad_enter" | "pad_a" => Self::Accept,
            "escape" | "pad_b" | "mouse_back" => Self::Back,
            "pad_start" => Self::Start,
            "delete" | "pad_x" => Self::Extra,
            "page_up" | "pad_left_shoulder" => Self::Earlier,
            "page_down" | "pad_right_shoulder" => Self::Later,
            "backspace" => Self::Erase,
            _ => return None,
        })
    }

    /// What a frame's keys mean, in order, each with the name of its key. Text comes apart from keys, so
    /// each key that types takes one character of it, and the last takes the rest.
    pub fn of_frame(devices: &DeviceFrame) -> Vec<(Self, &'static str)> {
        let (mut text, mut all) = (devices.text.chars(), Vec::new());
        let mut typing = devices.pressed.iter().filter(|key| is_typing_key(key.name())).count();
        for name in devices.pressed.iter().map(|key| key.name()) {
            if !is_typing_key(name) {
                all.extend(Self::of_key(name).map(|nav| (nav, name)));
                continue;
            }
            typing -= 1;
            let typed: String = text.by_ref().take(if typing == 0 { usize::MAX } else { 1 }).collect();
            match all.last_mut() {
                Some((Self::Type(before), _)) => *before += &typed,
                _ if typed.is_empty() => {}
                _ => all.push((Self::Type(typed), name)),
            }
        }
        let repeated = devices.repeated.iter().filter_map(|key| Some((Self::of_key(key.name())?, key.name())));
        all.extend(repeated.filter(|(nav, _)| !matches!(nav, Self::Accept | Self::Back | Self::Start | Self::Extra)));
        all.extend(Some(text.as_str()).filter(|rest| !rest.is_empty()).map(|rest| (Self::Type(rest.to_owned()), "")));
        all
    }

    /// -1 for left, 1 for right, and else 0.
    pub fn step(&self) -> i32 {
        i32::from(*self == Self::Right) - i32::from(*self == Self::Left)
    }
}
