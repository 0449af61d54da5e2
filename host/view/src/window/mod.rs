//! The window, with its keyboard and mouse.

#[cfg(all(unix, not(target_os = "macos")))]
#[allow(unsafe_code)]
mod x11;

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec2;
use minifb::{MouseButton, MouseMode, ScaleMode, WindowOptions};

use crate::input::key::Source;
use crate::{DeviceFrame, Key, Picture};

const BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::Back, MouseButton::Forward];

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// The system has no display to put one on.
    #[error("cannot open a window: there is no display (DISPLAY is not set)")]
    NoDisplay,
    /// The display could not be reached, or refused.
    #[error("cannot open a window on the display: {0}")]
    Refused(String),
}

/// A resizable window.
pub struct Window {
    // Before `inner`, so that it is dropped while the window still exists.
    #[cfg(all(unix, not(target_os = "macos")))]
    pointer: Option<x11::Pointer>,
    inner: minifb::Window,
    frame: Rc<RefCell<DeviceFrame>>,
    captured: bool,
    focused: bool,
    dragged_from: Option<Vec2>,
}

impl Window {
    /// Opens a window whose picture has this size.
    pub fn open(title: &str, width: usize, height: usize) -> Result<Self, WindowError> {
        if cfg!(all(unix, not(target_os = "macos"))) && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
            return Err(WindowError::NoDisplay);
        }
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let (width, height) = (width.clamp(1, Picture::MAX_SIDE), height.clamp(1, Picture::MAX_SIDE));
        let mut inner = minifb::Window::new(&title.replace('\0', ""), width, height, options).map_err(|error| {
            WindowError::Refused(match error {
                minifb::Error::WindowCreate(cause) => cause,
                other => other.to_string(),
            })
        })?;
        inner.set_target_fps(0);
        let frame = Rc::<RefCell<DeviceFrame>>::default();
        inner.set_input_callback(Box::new(Keyboard(frame.clone())));
        Ok(Self {
            #[cfg(all(unix, not(target_os = "macos")))]
            pointer: x11::Pointer::new(&inner),
            inner,
            frame,
            captured: false,
            focused: true,
            dragged_from: None,
        })
    }

    /// The width and height of a picture that fills it.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = self.inner.get_size();
        (width.clamp(1, Picture::MAX_SIDE), height.clamp(1, Picture::MAX_SIDE))
    }

    /// False once the player has closed it.
    pub fn is_open(&self) -> bool {
        self.inner.is_open()
    }

    /// Whether it had the keyboard at the last poll. With no window manager to take the focus away, it does.
    pub fn is_focused(&self) -> bool {
        self.focused
    }

    /// Shows a picture, without waiting for any frame rate.
    pub fn present(&mut self, picture: &Picture) {
        let (width, height) = picture.size();
        // This fails only for a buffer smaller than its stated size, which no picture is.
        let _ = self.inner.update_with_buffer(picture.pixels(), width, height);
        self.read_buttons();
    }

    /// What the devices did since the last poll. Call it once a frame.
    pub fn poll(&mut self) -> DeviceFrame {
        self.inner.update();
        self.read_buttons();
        let was_focused = self.focused;
        self.focused = self.has_focus();
        let dragged = self.drag();
        let mouse_delta = self.grabbed_motion().unwrap_or(dragged);

        let mut frame = self.frame.borrow_mut();
        if was_focused && !self.focused {
            // Their releases will go to another window.
            frame.held.clear();
        }
        let next = DeviceFrame { held: frame.held.clone(), ..DeviceFrame::default() };
        let pointer = self.inner.get_mouse_pos(MouseMode::Discard).filter(|_| !self.captured).map(Vec2::from);
        DeviceFrame { mouse_delta, pointer, ..std::mem::replace(&mut *frame, next) }
    }

    /// Asks for the mouse's motion. While the window has the focus, the pointer is hidden and kept inside; where the
    /// system does not allow that, dragging with the right button gives the motion.
    pub fn set_captured(&mut self, captured: bool) {
        self.captured = captured;
        if !captured {
            self.grabbed_motion();
        }
    }

    /// Whether the mouse's motion is asked for.
    pub fn is_captured(&self) -> bool {
        self.captured
    }

    fn has_focus(&mut self) -> bool {
        #[cfg(all(unix, not(target_os = "macos")))]
        if self.pointer.as_ref().is_some_and(x11::Pointer::keyboard_follows) {
            return true;
        }
        self.inner.is_active()
    }

    /// Grabs or frees the pointer as is now due, and gives its motion if it is grabbed.
    fn grabbed_motion(&mut self) -> Option<Vec2> {
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(pointer) = &mut self.pointer {
            return pointer.update(self.captured && self.focused, self.inner.get_size());
        }
        None
    }

    fn drag(&mut self) -> Vec2 {
        let button = Key::from_source(Source::Mouse(MouseButton::Right));
        let dragging = self.captured && button.is_some_and(|key| self.frame.borrow().held.contains(&key));
        let now = self.inner.get_mouse_pos(MouseMode::Pass).filter(|_| dragging).map(Vec2::from);
        let before = std::mem::replace(&mut self.dragged_from, now);
        now.zip(before).map_or(Vec2::ZERO, |(now, before)| now - before)
    }

    fn read_buttons(&mut self) {
        let mut frame = self.frame.borrow_mut();
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(pointer) = &mut self.pointer {
            pointer.buttons(|button, down| set_key(&mut frame, Source::Mouse(button), down));
            return;
        }
        for button in BUTTONS {
            set_key(&mut frame, Source::Mouse(button), self.inner.get_mouse_down(button));
        }
    }
}

fn set_key(frame: &mut DeviceFrame, source: Source, down: bool) {
    let Some(key) = Key::from_source(source) else { return };
    if !down {
        frame.held.retain(|held| *held != key);
    } else if !frame.held.contains(&key) {
        frame.held.push(key);
        frame.pressed.push(key);
    } else if matches!(source, Source::Board(_)) {
        frame.repeated.push(key);
    }
}

/// Hears every key event, where polling would miss a tap shorter than a frame.
struct Keyboard(Rc<RefCell<DeviceFrame>>);

impl minifb::InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().text.extend(char::from_u32(code).filter(|typed| !typed.is_control()));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        set_key(&mut self.0.borrow_mut(), Source::Board(key), down);
    }
}
