//! libasound, opened at run time, so that building needs none of its headers and playing does not need it at all.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr::null_mut;

use libloading::Library;

use crate::SAMPLE_RATE;

const PLAYBACK: c_int = 0;
const NONBLOCK: c_int = 1;
const S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 50_000;
/// How often one write may be refused or interrupted before the device counts as lost.
const MOST_TRIES: usize = 16;

type Handle = *mut c_void;
/// The last argument is a `va_list`, which is never read.
type Reporter = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

extern "C" fn say_nothing(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}

/// The functions that playing needs. The library is never unloaded, since its plugins may have started threads.
pub(crate) struct Alsa {
    open: unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int,
    nonblock: unsafe extern "C" fn(Handle, c_int) -> c_int,
    set_params: unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int,
    write: unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
}

impl Alsa {
    /// Loads the library, and keeps it from printing on this thread.
    pub fn load() -> Result<Self, libloading::Error> {
        // SAFETY: libasound's initialisers need nothing of us, and each type is that of the function in its headers.
        unsafe {
            let library: &Library = Box::leak(Box::new(Library::new("libasound.so.2")?));
            if let Ok(report_to) = library.get::<unsafe extern "C" fn(Reporter) -> Handle>("snd_lib_error_set_local") {
                report_to(say_nothing);
            }
            Ok(Self {
                open: *library.get("snd_pcm_open")?,
                nonblock: *library.get("snd_pcm_nonblock")?,
                set_params: *library.get("snd_pcm_set_params")?,
                write: *library.get("snd_pcm_writei")?,
                recover: *library.get("snd_pcm_recover")?,
                close: *library.get("snd_pcm_close")?,
                describe: *library.get("snd_strerror")?,
            })
        }
    }

    fn check(&self, code: c_int) -> Result<(), String> {
        if code >= 0 {
            return Ok(());
        }
        // SAFETY: it returns a string for any code, which lasts at least until the next call.
        Err(unsafe { CStr::from_ptr((self.describe)(code)) }.to_string_lossy().into_owned())
    }

    /// Opens the default device, without waiting for one that is busy.
    pub fn open(&self) -> Result<Pcm<'_>, String> {
        let mut handle = null_mut();
        // SAFETY: both pointers are valid for the call.
        self.check(unsafe { (self.open)(&mut handle, c"default".as_ptr(), PLAYBACK, NONBLOCK) })?;
        let pcm = Pcm { alsa: self, handle };
        // SAFETY: the handle is open.
        unsafe {
            self.check((self.nonblock)(handle, 0))?;
            self.check((self.set_params)(handle, S16, INTERLEAVED, 2, SAMPLE_RATE, 1, LATENCY_MICROSECONDS))?;
        }
        Ok(pcm)
    }
}

/// An open device.
pub(crate) struct Pcm<'a> {
    alsa: &'a Alsa,
    handle: Handle,
}

impl Pcm<'_> {
    /// Waits until the device has taken the samples. It gets over an underrun or a suspend; an error means it is lost.
    pub fn write(&mut self, mut samples: &[i16]) -> Result<(), String> {
        for _ in 0..MOST_TRIES {
            // SAFETY: the handle is open for two channels of `i16`, and the slice holds that many frames.
            let taken =
                unsafe { (self.alsa.write)(self.handle, samples.as_ptr().cast(), samples.len() as c_ulong / 2) };
            match usize::try_from(taken) {
                Ok(frames) if frames * 2 >= samples.len() => return Ok(()),
                Ok(frames) => samples = &samples[frames * 2..],
                // SAFETY: the handle is open.
                Err(_) => self.alsa.check(unsafe { (self.alsa.recover)(self.handle, taken as c_int, 1) })?,
            }
        }
        Err("it takes no more sound".into())
    }
}

impl Drop for Pcm<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.alsa.close)(self.handle) };
    }
}
