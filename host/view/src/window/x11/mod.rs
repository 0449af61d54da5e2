//! What minifb lacks on X11: pointer capture, clicks shorter than a frame, focus without a window manager, changes of
//! size, and pictures in shared memory.

mod shared;
mod size;

use std::ffi::c_uint;
use std::{mem, ptr};

use glam::{IVec2, Vec2};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use x11_dl::xlib::{self, Xlib};

use super::{BUTTONS, Heard};
use crate::input::key::Source;

/// X's numbers for [`BUTTONS`].
const BUTTON_NUMBERS: [c_uint; 5] = [1, 3, 2, 8, 9];

/// X reports each notch of a wheel as a press of one of these.
const NOTCHES: [(c_uint, Vec2); 4] = [(4, Vec2::Y), (5, Vec2::NEG_Y), (6, Vec2::NEG_X), (7, Vec2::X)];

/// A second connection to one window, which must outlive it.
///
/// minifb keeps only the latest state of each button, so button events are taken over by this one.
pub(super) struct Connection {
    xlib: Box<Xlib>,
    display: *mut xlib::Display,
    window: xlib::Window,
    blank: xlib::Cursor,
    /// Where the pointer last was, while it is grabbed.
    grabbed_at: Option<IVec2>,
    /// `None` where the server cannot share memory.
    shared: Option<shared::Shared>,
}

impl Connection {
    /// Gives `None`, and leaves the window as it was, where it is not X11's or no second connection is to be had.
    pub(super) fn new(owner: &minifb::Window) -> Option<Self> {
        let RawWindowHandle::Xlib(window) = owner.window_handle().ok()?.as_raw() else { return None };
        let RawDisplayHandle::Xlib(theirs) = owner.display_handle().ok()?.as_raw() else { return None };
        let (window, theirs) = (window.window, theirs.display?.as_ptr().cast::<xlib::Display>());
        let xlib = Box::new(Xlib::open().ok()?);
        // SAFETY: `theirs` and `window` live as long as `owner`; `display` is checked before use; the structs are
        // plain C data, for which zero is valid; and a bitmap of one pixel reads one byte.
        unsafe {
            let display = (xlib.XOpenDisplay)((xlib.XDisplayString)(theirs));
            if display.is_null() {
                return None;
            }
            // X lets only one connection at a time hear a window's button presses.
            let buttons = xlib::ButtonPressMask | xlib::ButtonReleaseMask;
            let mut attributes: xlib::XWindowAttributes = mem::zeroed();
            (xlib.XGetWindowAttributes)(theirs, window, &mut attributes);
            (xlib.XSelectInput)(theirs, window, attributes.your_event_mask & !buttons);
            (xlib.XSync)(theirs, xlib::False);
            (xlib.XSelectInput)(display, window, buttons);

            let bitmap = (xlib.XCreateBitmapFromData)(display, window, [0].as_ptr(), 1, 1);
            let mut black: xlib::XColor = mem::zeroed();
            let blank = (xlib.XCreatePixmapCursor)(display, bitmap, bitmap, &raw mut black, &raw mut black, 0, 0);
            (xlib.XFreePixmap)(display, bitmap);
            (xlib.XFlush)(display);
            let shared = shared::Shared::new(&xlib, display, window, &attributes);
            Some(Self { xlib, display, window, blank, grabbed_at: None, shared })
        }
    }

    /// Whether keys go to whatever lies under the pointer, as they do with no window manager.
    pub(super) fn keyboard_follows(&self) -> bool {
        let (mut focus, mut revert) = (0, 0);
        // SAFETY: the connection is open, and the results go to live locals.
        unsafe { (self.xlib.XGetInputFocus)(self.display, &mut focus, &mut revert) };
        focus == xlib::PointerRoot as xlib::Window
    }

    /// Takes in each press, release and notch since the last call, in order.
    pub(super) fn buttons(&mut self, heard: &mut Heard) {
        while let Some(event) = self.next_button() {
            let is_down = event.type_ == xlib::ButtonPress;
            if let Some(index) = BUTTON_NUMBERS.iter().position(|number| *number == event.button) {
                heard.set_key(Source::Mouse(BUTTONS[index]), is_down);
                if is_down {
                    heard.clicked_at = Some(IVec2::new(event.x, event.y).as_vec2());
                }
            } else if let Some((_, turn)) = NOTCHES.iter().find(|(number, _)| is_down && *number == event.button) {
                heard.frame.turn_wheel(*turn);
            }
        }
    }

    fn next_button(&mut self) -> Option<xlib::XButtonEvent> {
        // SAFETY: the connection is open; zero is a valid event; and `button` is read only from a button event.
        unsafe {
            while (self.xlib.XPending)(self.display) > 0 {
                let mut event: xlib::XEvent = mem::zeroed();
                (self.xlib.XNextEvent)(self.display, &mut event);
                if matches!(event.get_type(), xlib::ButtonPress | xlib::ButtonRelease) {
                    return Some(event.button);
                }
            }
        }
        None
    }

    /// Grabs or frees the pointer. While it is grabbed, gives its motion and moves it back to the window's middle.
    pub(super) fn capture(&mut self, wanted: bool, (width, height): (usize, usize)) -> Option<Vec2> {
        if !wanted {
            if self.grabbed_at.take().is_some() {
                // SAFETY: the connection is open.
                unsafe {
                    (self.xlib.XUngrabPointer)(self.display, xlib::CurrentTime);
                    (self.xlib.XFlush)(self.display);
                }
            }
            return None;
        }
        // A grab fails until the window is on screen, and while another program holds one; so it is tried anew.
        if self.grabbed_at.is_none() && !self.grab() {
            return None;
        }
        let middle = IVec2::new(width as i32, height as i32) / 2;
        let now = self.position().unwrap_or(middle);
        if now != middle {
            // SAFETY: the connection is open and the window exists.
            unsafe {
                (self.xlib.XWarpPointer)(self.display, 0, self.window, 0, 0, 0, 0, middle.x, middle.y);
                (self.xlib.XFlush)(self.display);
            }
        }
        Some((now - self.grabbed_at.replace(middle).unwrap_or(now)).as_vec2())
    }

    fn grab(&self) -> bool {
        let events = (xlib::ButtonPressMask | xlib::ButtonReleaseMask) as c_uint;
        let (mode, window) = (xlib::GrabModeAsync, self.window);
        // SAFETY: the connection is open, and the window and the cursor exist.
        let status = unsafe {
            (self.xlib.XGrabPointer)(self.display, window, 0, events, mode, mode, window, self.blank, xlib::CurrentTime)
        };
        status == xlib::GrabSuccess
    }

    fn position(&self) -> Option<IVec2> {
        let (mut root, mut child, mut on_root, mut at, mut mask) = (0, 0, IVec2::ZERO, IVec2::ZERO, 0);
        // SAFETY: the connection is open, the window exists, and the results go to live locals.
        let same_screen = unsafe {
            (self.xlib.XQueryPointer)(
                self.display,
                self.window,
                &mut root,
                &mut child,
                &mut on_root.x,
                &mut on_root.y,
                &mut at.x,
                &mut at.y,
                &mut mask,
            )
        };
        (same_screen != 0).then_some(at)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stop_sharing();
        // SAFETY: the connection is open and not used again. Closing it ends the grab and frees the cursor.
        unsafe { (self.xlib.XCloseDisplay)(mem::replace(&mut self.display, ptr::null_mut())) };
    }
}
