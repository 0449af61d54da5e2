//! Many calls under one protection, each of which lends a table two vectors as plain fields.

use std::ffi::{c_int, c_void};

use glam::Vec3;

use super::ffi::{self, Gc, Node, Raw, State, TableView};
use super::{Failure, Function, Seats, Str, Vm};

type Work = unsafe extern "C-unwind" fn(*mut State, *const c_void);

unsafe extern "C-unwind" {
    fn tl_protect(state: *mut State, handler: Gc, work: Work, context: *const c_void) -> c_int;
    fn tl_add_field(state: *mut State, table: Gc, key: Gc) -> *mut Raw;
    fn tl_update(state: *mut State, function: Gc, table: Gc, number: f64);
}

/// A string, with its hash.
#[derive(Clone, Copy)]
struct Key(Gc, usize);

impl Key {
    #[inline]
    fn of(string: &Str) -> Self {
        // SAFETY: the string is rooted, and `internals.h` asserts this offset.
        Self(string.0.at, unsafe { *string.0.at.byte_add(16).cast::<u32>() } as usize)
    }

    /// Where a table has this key, even if its value is `nil`.
    ///
    /// # Safety
    /// The table and the string must be alive.
    #[inline(always)]
    unsafe fn find(self, table: Gc) -> Option<*mut Raw> {
        // SAFETY: the caller's promise. The upper bits of a key's tag lead to the next node of its chain.
        unsafe {
            let view = table.cast::<TableView>();
            let mut node: *const Node = (*view).nodes.add(self.1 & ((1 << (*view).log2_nodes) - 1));
            while (*node).key.bits != self.0 as u64 || (*node).key.tag & 15 != ffi::STRING {
                match (*node).key.tag >> 4 {
                    0 => return None,
                    next => node = node.offset(next as isize),
                }
            }
            Some((&raw const (*node).value).cast_mut())
        }
    }
}

/// Writes a vector in one store. Native code reads it in one load, which would have to wait for several stores to land.
///
/// # Safety
/// `place` must be the value of a live table's entry.
#[inline(always)]
unsafe fn store(place: *mut Raw, Vec3 { x, y, z }: Vec3) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the caller's promise; every x86-64 has these instructions.
    unsafe {
        use std::arch::x86_64::{_mm_set_ps, _mm_storeu_ps};
        _mm_storeu_ps(place.cast(), _mm_set_ps(f32::from_bits(ffi::VECTOR as u32), z, y, x));
    }
    #[cfg(not(target_arch = "x86_64"))]
    // SAFETY: the caller's promise.
    unsafe {
        place.write(super::Value::Vector(Vec3 { x, y, z }).raw());
    }
}

/// Exists only while [`Vm::updating`] waits for errors.
pub struct Updater<'a> {
    vm: &'a Vm,
    state: *mut State,
    seats: &'a Seats,
    keys: [Key; 2],
    work: &'a dyn Fn(&Updater),
}

impl Updater<'_> {
    /// Sets the two fields of a seat's table, and calls `function(table, number)`. An error unwinds the caller.
    #[inline(always)]
    pub fn call(&self, function: &Function, seat: usize, first: Vec3, second: Vec3, number: f64) {
        let Some(table) = self.seats.raw(seat) else { return };
        // SAFETY: all are rooted, and a protected call is waiting for any error.
        unsafe {
            let place = |key: Key| key.find(table).unwrap_or_else(|| tl_add_field(self.state, table, key.0));
            store(place(self.keys[0]), first);
            store(place(self.keys[1]), second);
            tl_update(self.state, function.0.at, table, number);
        }
        self.vm.end_callback();
    }
}

unsafe extern "C-unwind" fn run(_: *mut State, updater: *const c_void) {
    // SAFETY: `Vm::updating` passes its own updater.
    let updater = unsafe { &*updater.cast::<Updater>() };
    (updater.work)(updater);
}

impl Vm {
    /// Runs `work` until its end, or the first error in a function that it calls. `keys` name the two fields.
    pub fn updating(&self, seats: &Seats, keys: &[Str; 2], work: &dyn Fn(&Updater)) -> Result<(), Failure> {
        let state = self.state();
        let updater = Updater { vm: self, state, seats, keys: keys.each_ref().map(Key::of), work };
        // SAFETY: the updater outlives the call. After an error the handler and the error are on the stack.
        let call = || unsafe { tl_protect(state, self.0.handler.get(), run, (&raw const updater).cast()) };
        if self.guard().protected(call) == 0 {
            return Ok(());
        }
        let failure = self.failure(state);
        self.pop(state);
        Err(failure)
    }
}

impl Seats {
    /// Removes a field that [`Updater::call`] set, and returns it; NaN if it no longer holds a vector.
    #[inline(always)]
    pub fn reclaim(&self, seat: usize, key: &Str) -> Vec3 {
        // SAFETY: the table and the key are rooted, and storing `nil` needs no barrier.
        unsafe {
            match self.raw(seat).and_then(|table| Key::of(key).find(table)) {
                Some(place) if std::mem::replace(&mut (*place).tag, ffi::NIL) == ffi::VECTOR => {
                    let parts = place.cast::<f32>();
                    Vec3::new(*parts, *parts.add(1), *parts.add(2))
                }
                _ => Vec3::NAN,
            }
        }
    }
}
