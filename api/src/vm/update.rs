//! Many calls under one protection, each of which lends a table two vectors as plain fields.

use std::ffi::{c_int, c_void};

use glam::Vec3;

use super::ffi::{Gc, State};
use super::{Failure, Function, Seats, Str, Vm};

type Work = unsafe extern "C-unwind" fn(*mut State, *const c_void);

unsafe extern "C-unwind" {
    fn tl_protect(state: *mut State, handler: Gc, work: Work, context: *const c_void) -> c_int;
    fn tl_update(state: *mut State, function: Gc, table: Gc, keys: &[Gc; 2], vectors: &[Vec3; 2], number: f64);
    fn tl_reclaim(table: Gc, keys: &[Gc; 2], vectors: &mut [Vec3; 2]);
}

/// Exists only while [`Vm::updating`] waits for errors.
pub struct Updater<'a> {
    vm: &'a Vm,
    state: *mut State,
    seats: &'a Seats,
    keys: [Gc; 2],
    work: &'a dyn Fn(&Updater),
}

impl Updater<'_> {
    /// Sets the two fields of a seat's table, and calls `function(table, number)`. An error unwinds the caller.
    #[inline]
    pub fn call(&self, function: &Function, seat: usize, vectors: &[Vec3; 2], number: f64) {
        let Some(table) = self.seats.raw(seat) else { return };
        // SAFETY: all are rooted, a `Vec3` is three floats, and a protected call is waiting for any error.
        unsafe { tl_update(self.state, function.0.at, table, &self.keys, vectors, number) };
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
        let updater = Updater { vm: self, state, seats, keys: [keys[0].0.at, keys[1].0.at], work };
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
    /// Removes the fields that [`Updater::call`] set, and returns them. One that no longer holds a vector gives NaN.
    #[inline]
    pub fn reclaim(&self, seat: usize, keys: &[Str; 2]) -> [Vec3; 2] {
        let mut vectors = [Vec3::NAN; 2];
        if let Some(table) = self.raw(seat) {
            // SAFETY: the table and the keys are rooted.
            unsafe { tl_reclaim(table, &[keys[0].0.at, keys[1].0.at], &mut vectors) };
        }
        vectors
    }
}
