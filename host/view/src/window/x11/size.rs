//! The window's size, and filling the screen.

use std::ffi::c_long;
use std::mem;

use x11_dl::xlib;

use super::Connection;

impl Connection {
    /// Asks for a window of this size, or with `None` for one that fills the screen.
    pub(in crate::window) fn reshape(&self, size: Option<(usize, usize)>) {
        let (xlib, display) = (&self.xlib, self.display);
        // SAFETY: the connection is open, the window exists, and the struct is plain C data, for which zero is valid.
        unsafe {
            let (root, mut screen) = ((xlib.XDefaultRootWindow)(display), mem::zeroed::<xlib::XWindowAttributes>());
            (xlib.XGetWindowAttributes)(display, root, &mut screen);
            let (width, height) = size.map_or((screen.width, screen.height), |(w, h)| (w as i32, h as i32));
            if screen.all_event_masks & xlib::SubstructureRedirectMask == 0 {
                let (x, y) = ((screen.width - width).max(0) / 2, (screen.height - height).max(0) / 2);
                (xlib.XMoveResizeWindow)(display, self.window, x, y, width as u32, height as u32);
            } else {
                self.ask_manager(root, size.is_none());
                if size.is_some() {
                    (xlib.XResizeWindow)(display, self.window, width as u32, height as u32);
                }
            }
            (xlib.XSync)(display, xlib::False);
        }
    }

    /// Has the window manager take the frame away and fill the monitor, or undo that.
    fn ask_manager(&self, root: xlib::Window, fills_screen: bool) {
        const FROM_AN_APPLICATION: c_long = 1;
        // SAFETY: the connection is open, the names end in zero, and a zeroed message is a valid one.
        unsafe {
            let [state, fullscreen] = [c"_NET_WM_STATE", c"_NET_WM_STATE_FULLSCREEN"]
                .map(|name| (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False));
            let mut message: xlib::XClientMessageEvent = mem::zeroed();
            (message.type_, message.window, message.message_type) = (xlib::ClientMessage, self.window, state);
            message.format = 32;
            let words = [c_long::from(fills_screen), fullscreen as c_long, 0, FROM_AN_APPLICATION];
            message.data.as_longs_mut()[..words.len()].copy_from_slice(&words);
            let mask = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
            (self.xlib.XSendEvent)(self.display, root, xlib::False, mask, &mut xlib::XEvent::from(message));
        }
    }
}
