//! The window, with its keyboard, mouse and gamepads.

#[cfg(all(unix, not(target_os = "macos")))]
#[allow(unsafe_code)]
mod x11;

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec2;
use minifb::{MouseButton, MouseMode, ScaleMode, WindowOptions};

use crate::input::key::Source;
use crate::input::pad::Gamepads;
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
    x11: Option<x11::Connection>,
    inner: minifb::Window,
    title: String,
    heard: Rc<RefCell<Heard>>,
    pads: Gamepads,
    /// Its size whenever it is not borderless.
    framed_size: (usize, usize),
    borderless: bool,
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
        let (title, framed_size, heard) = (title.replace('\0', ""), Picture::bounded((width, height)), Rc::default());
        let inner = create(&title, framed_size, false, &heard)?;
        Ok(Self {
            #[cfg(all(unix, not(target_os = "macos")))]
            x11: x11::Connection::new(&inner),
            inner,
            title,
            heard,
            pads: Gamepads::watch(),
            framed_size,
            borderless: false,
            captured: false,
            focused: true,
            dragged_from: None,
        })
    }

    /// The width and height of a picture that fills it.
    pub fn size(&self) -> (usize, usize) {
        Picture::bounded(self.inner.get_size())
    }

    /// Asks for another size, which [`Self::size`] gives after a later poll. A borderless window keeps it for when it
    /// has a frame again.
    pub fn resize(&mut self, width: usize, height: usize) {
        let before = std::mem::replace(&mut self.framed_size, Picture::bounded((width, height)));
        if !self.borderless && (self.framed_size != before || self.framed_size != self.size()) {
            self.reshape();
        }
    }

    /// Fills the screen, with no frame; or goes back to the size that it had.
    pub fn set_borderless(&mut self, borderless: bool) {
        if std::mem::replace(&mut self.borderless, borderless) != borderless {
            self.reshape();
        }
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
        #[cfg(all(unix, not(target_os = "macos")))]
        if self.x11.as_mut().is_some_and(|x11| x11.present(picture)) {
            return;
        }
        let (width, height) = picture.size();
        // This fails only for a buffer smaller than its stated size, which no picture is.
        let _ = self.inner.update_with_buffer(picture.pixels(), width, height);
        self.read_buttons();
    }

    /// What the devices did since the last poll. Call it once a frame.
    pub fn poll(&mut self) -> DeviceFrame {
        let before = self.size();
        self.inner.update();
        if !self.borderless && self.size() != before {
            self.framed_size = self.size();
        }
        self.read_buttons();
        let was_focused = self.focused;
        self.focused = self.has_focus();
        let dragged = self.drag();
        let mouse_delta = self.grabbed_motion().unwrap_or(dragged);

        let mut heard = self.heard.borrow_mut();
        if was_focused && !self.focused {
            // Their releases will go to another window.
            heard.frame.held.clear();
        }
        let next = DeviceFrame { held: heard.frame.held.clone(), ..DeviceFrame::default() };
        let pointer = heard.clicked_at.take().or(self.inner.get_mouse_pos(MouseMode::Discard).map(Vec2::from));
        let (pointer, (width, height)) = (pointer.filter(|_| !self.captured), self.size());
        let size = Vec2::new(width as f32, height as f32);
        let mut frame = DeviceFrame { mouse_delta, pointer, size, ..std::mem::replace(&mut heard.frame, next) };
        self.pads.poll(&mut frame, self.focused);
        frame
    }

    /// Asks for the mouse's motion. While the window has the focus, the pointer is hidden and kept inside; where the
    /// system does not allow that, dragging with the right button gives the motion.
    pub fn set_captured(&mut self, captured: bool) {
        self.captured = captured;
        if !captured {
            self.grabbed_motion();
        }
    }

    fn reshape(&mut self) {
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(x11) = &self.x11 {
            return x11.reshape((!self.borderless).then_some(self.framed_size));
        }
        // minifb can neither change a window nor tell the screen's size.
        if let Ok(inner) = create(&self.title, self.framed_size, self.borderless, &self.heard) {
            self.inner = inner;
            self.heard.take();
        }
    }

    fn has_focus(&mut self) -> bool {
        #[cfg(all(unix, not(target_os = "macos")))]
        if self.x11.as_ref().is_some_and(x11::Connection::keyboard_follows) {
            return true;
        }
        self.inner.is_active()
    }

    /// Grabs or frees the pointer as is now due, and gives its motion if it is grabbed.
    fn grabbed_motion(&mut self) -> Option<Vec2> {
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(x11) = &mut self.x11 {
            return x11.capture(self.captured && self.focused, self.inner.get_size());
        }
        None
    }

    fn drag(&mut self) -> Vec2 {
        let button = Key::from_source(Source::Mouse(MouseButton::Right));
        let dragging = self.captured && button.is_some_and(|key| self.heard.borrow().frame.held.contains(&key));
        let now = self.inner.get_mouse_pos(MouseMode::Pass).filter(|_| dragging).map(Vec2::from);
        let before = std::mem::replace(&mut self.dragged_from, now);
        now.zip(before).map_or(Vec2::ZERO, |(now, before)| now - before)
    }

    fn read_buttons(&mut self) {
        let mut heard = self.heard.borrow_mut();
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(x11) = &mut self.x11 {
            return x11.buttons(&mut heard);
        }
        for button in BUTTONS {
            heard.set_key(Source::Mouse(button), self.inner.get_mouse_down(button));
        }
        // Systems differ in what they call a notch.
        let turn = self.inner.get_scroll_wheel().map_or(Vec2::ZERO, Vec2::from);
        heard.frame.turn_wheel(turn.clamp(Vec2::NEG_ONE, Vec2::ONE));
    }
}

fn create(
    title: &str,
    (width, height): (usize, usize),
    borderless: bool,
    heard: &Rc<RefCell<Heard>>,
) -> Result<minifb::Window, WindowError> {
    let options = WindowOptions { resize: true, borderless, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
    let mut window = minifb::Window::new(title, width, height, options).map_err(|error| {
        WindowError::Refused(match error {
            minifb::Error::WindowCreate(cause) => cause,
            other => other.to_string(),
        })
    })?;
    window.set_target_fps(0);
    window.set_input_callback(Box::new(Keyboard(heard.clone())));
    Ok(window)
}

/// What keyboard and mouse have done since the last poll.
#[derive(Default)]
struct Heard {
    frame: DeviceFrame,
    /// The pointer may have moved on by the time of the poll.
    clicked_at: Option<Vec2>,
}

impl Heard {
    fn set_key(&mut self, source: Source, down: bool) {
        let (Some(key), frame) = (Key::from_source(source), &mut self.frame) else { return };
        if !down {
            frame.held.retain(|held| *held != key);
        } else if !frame.held.contains(&key) {
            frame.held.push(key);
            frame.pressed.push(key);
        } else if matches!(source, Source::Board(_)) {
            frame.repeated.push(key);
        }
    }
}

/// Hears every key event, where polling would miss a tap shorter than a frame.
struct Keyboard(Rc<RefCell<Heard>>);

impl minifb::InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        self.0.borrow_mut().frame.text.extend(char::from_u32(code).filter(|typed| !typed.is_control()));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        self.0.borrow_mut().set_key(Source::Board(key), down);
    }
}
