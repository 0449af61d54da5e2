//! Going through a table in the order of its keys: the caches that `native/keys.cpp` answers from.

use std::ffi::c_int;

use super::ffi::{self, Gc, Raw, State};
use super::{Function, Table, Value, Vm};

unsafe extern "C-unwind" {
    fn tl_prepare_memo(state: *mut State, memo: Gc, firsts: Gc);
    fn tl_hasten_keys(state: *mut State, memo: Gc, functions: &[Gc; 5]);
    fn tl_shape_hash(table: Gc) -> u64;
    fn tl_has_shape(table: Gc, shape: Gc) -> bool;
    fn tl_new_shape(state: *mut State, table: Gc, list: Gc) -> Gc;
    fn tl_note_list(state: *mut State, memo: Gc, table: Gc, shape: Gc, list: Gc);
    fn tl_forget_lists(memo: Gc);
    fn tl_note_first(state: *mut State, memo: Gc, table: Gc, key: &Raw);
    fn tl_cursor_list(memo: Gc, table: Gc) -> Gc;
    fn tl_advance_cursor(state: *mut State, memo: Gc, table: Gc, list: Gc, position: c_int) -> c_int;
    fn tl_forget_cursors(memo: Gc);
}

/// A sorted list of keys, and the slots that they had in a table. It serves any table with the same keys in the same
/// slots.
pub struct KeyList {
    pub list: Table,
    /// A buffer. It holds the keys by address, and the list keeps them alive.
    shape: super::value::Object,
}

impl KeyList {
    /// `list` must hold each key of `table` that is an object, or else the caller must keep that key alive.
    pub fn new(table: &Table, list: Table) -> Self {
        let vm = table.vm();
        // SAFETY: both tables are rooted, and so is the buffer before the collector can run.
        let shape = unsafe { vm.hold(tl_new_shape(vm.state(), table.0.at, list.0.at), ffi::BUFFER) };
        Self { list, shape }
    }

    /// A hash that is equal for the tables that one list serves.
    pub fn hash_of(table: &Table) -> u64 {
        // SAFETY: the table is rooted.
        unsafe { tl_shape_hash(table.0.at) }
    }

    /// Roughly, the memory that it takes.
    pub fn bytes(&self) -> usize {
        // SAFETY: the buffer is rooted, and `internals.h` asserts this offset.
        let shape = unsafe { *self.shape.at.byte_add(4).cast::<u32>() };
        256 + shape as usize + 16 * self.list.list_size()
    }

    pub fn serves(&self, table: &Table) -> bool {
        // SAFETY: both are rooted, and the buffer is a shape.
        unsafe { tl_has_shape(table.0.at, self.shape.at) }
    }
}

/// The lists that were used lately, the least keys of some tables, and the places that `next` has come to.
pub struct KeyMemo(Table);

impl KeyMemo {
    pub fn new(vm: &Vm) -> Self {
        let (memo, firsts) = (vm.table(), vm.table());
        firsts.set_metatable(Some(&vm.record([("__mode", vm.string("v"))])));
        // SAFETY: both tables are rooted and empty, and no script ever gets hold of them.
        unsafe { tl_prepare_memo(vm.state(), memo.0.at, firsts.0.at) };
        Self(memo)
    }

    fn at(&self) -> Gc {
        self.0.0.at
    }

    fn state(&self) -> *mut State {
        self.0.vm().state()
    }

    /// Has `next`, `pairs` and `__iterate`, which [`Vm::bind`] made, answer from here whenever they can. `writers` are
    /// `table.insert` and `table.move`. Call it once, and with the same host code in every VM.
    pub fn hasten(&self, [next, pairs, iterate]: [&Function; 3], writers: [&Function; 2]) {
        let functions = [next, pairs, iterate, writers[0], writers[1]];
        assert!(functions.iter().all(|function| function.host_code().is_some()));
        [next, pairs, iterate].iter().for_each(|function| function.set_upvalue(1, &self.0.clone().into()));
        // SAFETY: all five are rooted host functions, and the first three have just been given the memo.
        unsafe { tl_hasten_keys(self.state(), self.at(), &functions.map(|function| function.0.at)) }
    }

    /// Notes the list that serves a table.
    pub fn note_list(&self, table: &Table, keys: &KeyList) {
        // SAFETY: all are rooted.
        unsafe { tl_note_list(self.state(), self.at(), table.0.at, keys.shape.at, keys.list.0.at) }
    }

    pub fn forget_lists(&self) {
        // SAFETY: the memo is rooted.
        unsafe { tl_forget_lists(self.at()) }
    }

    /// Notes a table's least key, a number or a string. It holds until a key is added, or that one removed.
    pub fn note_first(&self, table: &Table, key: &Value) {
        // SAFETY: all are rooted.
        unsafe { tl_note_first(self.state(), self.at(), table.0.at, &key.raw()) }
    }

    /// The keys that a `next` loop over a table is going through.
    pub fn cursor_list(&self, table: &Table) -> Option<Table> {
        // SAFETY: both are rooted, and the memo keeps the list alive.
        unsafe {
            let list = tl_cursor_list(self.at(), table.0.at);
            (!list.is_null()).then(|| Table(table.vm().hold(list, ffi::TABLE)))
        }
    }

    /// The first key of `list`, after the first `passed`, that the table still has. The table's cursor moves there.
    pub fn advance(&self, table: &Table, list: &Table, passed: usize) -> Option<Value> {
        let passed = passed.min(list.list_size()) as c_int;
        // SAFETY: all are rooted, and the position is within the list or at its end.
        let position = unsafe { tl_advance_cursor(self.state(), self.at(), table.0.at, list.0.at, passed) };
        usize::try_from(position).ok().map(|position| list.at(position + 1))
    }

    pub fn forget_cursors(&self) {
        // SAFETY: the memo is rooted.
        unsafe { tl_forget_cursors(self.at()) }
    }
}
