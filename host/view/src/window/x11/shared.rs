//! Pictures in memory that the X server shares, which spares sending each one through its socket.

use std::ffi::{c_char, c_int, c_uint};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use x11_dl::xlib::{self, Xlib};
use x11_dl::xshm::{XShmSegmentInfo, Xext};

use super::Connection;
use crate::Picture;

// System V's shared memory, from the C library.
unsafe extern "C" {
    fn shmget(key: c_int, size: usize, flags: c_int) -> c_int;
    fn shmat(id: c_int, address: *const c_char, flags: c_int) -> *mut c_char;
    fn shmdt(address: *const c_char) -> c_int;
    fn shmctl(id: c_int, command: c_int, status: *mut c_char) -> c_int;
}

const IPC_PRIVATE: c_int = 0;
const IPC_RMID: c_int = 0;
const CREATE_FOR_THIS_USER: c_int = 0o1600;

/// Xlib's own answer to an error, such as a server on another machine gives, is to end the program.
static IS_REFUSED: AtomicBool = AtomicBool::new(false);

extern "C" fn note_refusal(_: *mut xlib::Display, _: *mut xlib::XErrorEvent) -> c_int {
    IS_REFUSED.store(true, Ordering::Relaxed);
    0
}

pub(super) struct Shared {
    xext: Xext,
    context: xlib::GC,
    visual: *mut xlib::Visual,
    depth: c_uint,
    segment: Option<Segment>,
}

struct Segment {
    /// The image points to it.
    info: Box<XShmSegmentInfo>,
    image: *mut xlib::XImage,
    size: (usize, usize),
}

impl Shared {
    /// # Safety
    ///
    /// The connection must be open, and the window must exist and have these attributes.
    pub(super) unsafe fn new(
        xlib: &Xlib,
        display: *mut xlib::Display,
        window: xlib::Window,
        attributes: &xlib::XWindowAttributes,
    ) -> Option<Self> {
        let xext = Xext::open().ok()?;
        // SAFETY: as the caller promises. minifb makes its window with the default visual.
        unsafe {
            ((xext.XShmQueryExtension)(display) != 0).then(|| Self {
                xext,
                context: (xlib.XCreateGC)(display, window, 0, ptr::null_mut()),
                visual: (xlib.XDefaultVisual)(display, (xlib.XDefaultScreen)(display)),
                depth: attributes.depth as c_uint,
                segment: None,
            })
        }
    }
}

impl Connection {
    /// Shows a picture, or gives false if memory cannot be shared.
    pub(in crate::window) fn present(&mut self, picture: &Picture) -> bool {
        let Some(shared) = self.shared.as_ref().filter(|_| !IS_REFUSED.load(Ordering::Relaxed)) else { return false };
        if shared.segment.as_ref().is_none_or(|segment| segment.size != picture.size()) {
            self.detach();
            self.attach(picture.size());
        }
        let Some(Shared { xext, context, segment: Some(segment), .. }) = &self.shared else {
            IS_REFUSED.store(true, Ordering::Relaxed);
            return false;
        };
        let (pixels, (width, height)) = (picture.pixels(), picture.size());
        // SAFETY: the segment holds exactly this many pixels, and after the sync the server has done reading them.
        unsafe {
            (self.xlib.XSync)(self.display, xlib::False);
            ptr::copy_nonoverlapping(pixels.as_ptr(), segment.info.shmaddr.cast(), pixels.len());
            let (width, height) = (width as c_uint, height as c_uint);
            (xext.XShmPutImage)(self.display, self.window, *context, segment.image, 0, 0, 0, 0, width, height, 0);
            (self.xlib.XFlush)(self.display);
        }
        true
    }

    /// Frees all that was shared. The extension's library must stay loaded until the connection is closed.
    pub(super) fn stop_sharing(&mut self) {
        self.detach();
        if let Some(shared) = &self.shared {
            // SAFETY: the connection is open, and is closed next.
            unsafe { (self.xlib.XFreeGC)(self.display, shared.context) };
        }
    }

    fn attach(&mut self, size @ (width, height): (usize, usize)) {
        let (Some(shared), xlib, display) = (&mut self.shared, &self.xlib, self.display) else { return };
        // SAFETY: the connection is open; each result is checked before it is used; and `info` stays at its address
        // for as long as the image lives.
        unsafe {
            let shmid = shmget(IPC_PRIVATE, width * height * 4, CREATE_FOR_THIS_USER);
            if shmid < 0 {
                return;
            }
            let shmaddr = shmat(shmid, ptr::null(), 0);
            let mut info = Box::new(XShmSegmentInfo { shmseg: 0, shmid, shmaddr, readOnly: xlib::True });
            let (visual, depth, (w, h)) = (shared.visual, shared.depth, (width as c_uint, height as c_uint));
            let image = (shared.xext.XShmCreateImage)(display, visual, depth, xlib::ZPixmap, shmaddr, &mut *info, w, h);
            let is_mapped = shmaddr as isize != -1;
            let handler = (xlib.XSetErrorHandler)(Some(note_refusal));
            let is_asked = is_mapped
                && !image.is_null()
                && (*image).bytes_per_line as usize == width * 4
                && (shared.xext.XShmAttach)(display, &mut *info) != 0;
            (xlib.XSync)(display, xlib::False);
            (xlib.XSetErrorHandler)(handler);
            // It now lasts only while it is attached, however the program ends.
            shmctl(shmid, IPC_RMID, ptr::null_mut());
            if is_asked && !IS_REFUSED.load(Ordering::Relaxed) {
                shared.segment = Some(Segment { info, image, size });
                return;
            }
            if !image.is_null() {
                (xlib.XFree)(image.cast());
            }
            if is_mapped {
                shmdt(shmaddr);
            }
        }
    }

    fn detach(&mut self) {
        let Some(shared) = &mut self.shared else { return };
        let Some(mut segment) = shared.segment.take() else { return };
        // SAFETY: the segment is attached, the image owns nothing but itself, and neither is used again.
        unsafe {
            (shared.xext.XShmDetach)(self.display, &mut *segment.info);
            (self.xlib.XSync)(self.display, xlib::False);
            (self.xlib.XFree)(segment.image.cast());
            shmdt(segment.info.shmaddr);
        }
    }
}
