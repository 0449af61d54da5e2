//! Many calls under one protection, each of which lends a table two vectors as plain fields.

use std::cell::Cell;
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

/// Where a table has a string as a key, even if its value is `nil`.
///
/// # Safety
/// The table and the string must be alive.
unsafe fn find(table: Gc, key: Gc) -> Option<usize> {
    // SAFETY: the caller's promise; `internals.h` asserts where a string's hash is. The upper bits of a key's tag lead
    // to the next node of its chain.
    unsafe {
        let (view, hash) = (table.cast::<TableView>(), *key.byte_add(16).cast::<u32>() as usize);
        let mut place = hash & ((1 << (*view).log2_nodes) - 1);
        loop {
            let node = &*(*view).nodes.add(place);
            match node.key.tag >> 4 {
                _ if has_key(node, key) => return Some(place),
                0 => return None,
                next => place = place.wrapping_add_signed(next as isize),
            }
        }
    }
}

#[inline(always)]
fn has_key(node: &Node, key: Gc) -> bool {
    node.key.bits == key as u64 && node.key.tag & 15 == ffi::STRING
}

/// The name of a lent field, with where it was last found. The entities of a class tend to be laid out alike.
pub struct Field {
    name: Str,
    hint: Cell<usize>,
}

impl Field {
    pub fn new(name: Str) -> Self {
        Self { name, hint: Cell::new(0) }
    }

    /// Its value in a table, if that has the key.
    ///
    /// # Safety
    /// The table must be alive.
    #[inline(always)]
    unsafe fn value_in(&self, table: Gc) -> Option<*mut Raw> {
        // SAFETY: the caller's promise; the name is rooted, and the hint is checked against the table's size.
        unsafe {
            let (view, key) = (table.cast::<TableView>(), self.name.0.at);
            if self.hint.get() >> (*view).log2_nodes != 0 || !has_key(&*(*view).nodes.add(self.hint.get()), key) {
                std::hint::cold_path();
                self.hint.set(find(table, key)?);
            }
            Some((&raw const (*(*view).nodes.add(self.hint.get())).value).cast_mut())
        }
    }

    /// Removes it from a table, and returns it; NaN if it is not a vector.
    ///
    /// # Safety
    /// The table must be alive.
    #[inline(always)]
    unsafe fn remove(&self, table: Gc) -> Vec3 {
        // SAFETY: the caller's promise. Storing `nil` needs no barrier.
        unsafe {
            match self.value_in(table) {
                Some(value) if std::mem::replace(&mut (*value).tag, ffi::NIL) == ffi::VECTOR => {
                    let parts = value.cast::<f32>();
                    Vec3::new(*parts, *parts.add(1), *parts.add(2))
                }
                _ => Vec3::NAN,
            }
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
    fields: &'a [Field; 2],
    work: &'a dyn Fn(&Updater),
}

impl Updater<'_> {
    /// Sets the two fields of a seat's table, and calls `function(table, number)`. An error unwinds the caller.
    #[inline(always)]
    pub fn call(&self, function: &Function, seat: usize, first: Vec3, second: Vec3, number: f64) {
        let Some(table) = self.seats.raw(seat) else { return };
        // SAFETY: all are rooted, and a protected call is waiting for any error.
        unsafe {
            let value = |field: &Field| {
                field.value_in(table).unwrap_or_else(|| tl_add_field(self.state, table, field.name.0.at))
            };
            store(value(&self.fields[0]), first);
            store(value(&self.fields[1]), second);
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
    /// Runs `work` until its end, or the first error in a function that it calls.
    pub fn updating(&self, seats: &Seats, fields: &[Field; 2], work: &dyn Fn(&Updater)) -> Result<(), Failure> {
        let state = self.state();
        let updater = Updater { vm: self, state, seats, fields, work };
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
    #[inline(always)]
    pub fn reclaim(&self, seat: usize, fields: &[Field; 2]) -> (Vec3, Vec3) {
        let table = self.raw(seat).expect("a table with lent fields has its seat");
        // SAFETY: its page keeps the table alive.
        unsafe { (fields[0].remove(table), fields[1].remove(table)) }
    }
}
