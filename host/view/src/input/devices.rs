//! What the devices did in one frame.

use glam::Vec2;

use super::Key;
use super::key::Source;

/// What keyboard, mouse and gamepads did since the last frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceFrame {
    /// The keys that are down. A stick or a trigger is down from about half way.
    pub held: Vec<Key>,
    /// The keys that went down, in order, even if they are up again. Each notch of the wheel is one.
    pub pressed: Vec<Key>,
    /// The keys that repeated because they are held, for editing text and steering menus.
    pub repeated: Vec<Key>,
    /// How far triggers, and sticks in each direction, are pushed: over 0, up to 1.
    pub analog: Vec<(Key, f32)>,
    /// Pixels that the mouse moved while captured; +X is right and +Y is down.
    pub mouse_delta: Vec2,
    /// Where the free pointer is, or where it clicked, in pixels from the picture's top left; `None` when it is
    /// captured or outside.
    pub pointer: Option<Vec2>,
    /// The picture's width and height.
    pub size: Vec2,
    /// Notches that the wheel turned; +X is right and +Y is away from the player.
    pub wheel: Vec2,
    /// What was typed, without control characters.
    pub text: String,
    /// News for the player, such as that a gamepad was plugged in.
    pub notes: Vec<String>,
}

impl DeviceFrame {
    /// Adds the frame that followed, as if both were one.
    pub fn merge(&mut self, later: Self) {
        if later.has_click() || !self.has_click() {
            self.pointer = later.pointer;
        }
        (self.held, self.analog, self.size) = (later.held, later.analog, later.size);
        self.pressed.extend(later.pressed);
        self.repeated.extend(later.repeated);
        self.mouse_delta += later.mouse_delta;
        self.wheel += later.wheel;
        self.text += &later.text;
        self.notes.extend(later.notes);
    }

    /// Turns the wheel, and presses its keys once for each notch that this completes.
    pub fn turn_wheel(&mut self, turn: Vec2) {
        let notches = (self.wheel + turn).round() - self.wheel.round();
        self.wheel += turn;
        for (count, less, more) in [(notches.x, "wheel_left", "wheel_right"), (notches.y, "wheel_down", "wheel_up")] {
            let key = Key::from_name(if count < 0.0 { less } else { more });
            self.pressed.extend(key.into_iter().cycle().take(usize::from(count.abs() as u8)));
        }
    }

    fn has_click(&self) -> bool {
        self.pressed.iter().any(|key| matches!(key.source(), Source::Mouse(_)))
    }
}
