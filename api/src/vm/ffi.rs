//! What `native/` exports, and the layouts that it asserts.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::AtomicU64;

pub use mlua::ffi::lua_State as State;

/// Any collectable object.
pub type Gc = *mut c_void;

pub const NIL: i32 = 0;
pub const BOOLEAN: i32 = 1;
pub const HANDLE: i32 = 2;
pub const NUMBER: i32 = 3;
pub const INTEGER: i32 = 4;
pub const VECTOR: i32 = 5;
pub const STRING: i32 = 6;
pub const TABLE: i32 = 7;
pub const FUNCTION: i32 = 8;
pub const THREAD: i32 = 10;
pub const BUFFER: i32 = 11;
pub const CELL: i32 = 16;

/// The light userdata tag of a native loop's position.
pub const CURSOR_TAG: u32 = 128;

/// A `TValue`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Raw {
    pub bits: u64,
    pub extra: u32,
    pub tag: i32,
}

#[repr(C)]
pub struct Node {
    pub value: Raw,
    /// Only the low four bits of its tag are the type.
    pub key: Raw,
}

#[repr(C)]
pub struct TableView {
    header: [u8; 4],
    pub readonly: u8,
    pub safeenv: u8,
    pub log2_nodes: u8,
    mask: u8,
    pub list_size: i32,
    /// Negative: the hint for `#`.
    pub boundary: i32,
    pub metatable: Gc,
    pub list: *mut Raw,
    pub nodes: *const Node,
}

#[repr(C)]
pub struct StateView {
    header: u64,
    pub top: *mut Raw,
    pub base: *mut Raw,
}

#[repr(C)]
pub struct CellView {
    header: u64,
    pub place: *mut Raw,
}

#[repr(C)]
pub struct Meter {
    pub count: Cell<u64>,
    pub alarm: Cell<u64>,
    pub seen: Cell<u64>,
    pub beat: &'static AtomicU64,
    pub ring: unsafe extern "C-unwind" fn(*mut State),
    /// By tag, whether code is a suspended owner's. It is empty while none is suspended.
    pub stopped: Cell<*const bool>,
    pub stopped_count: Cell<usize>,
}

#[repr(C)]
pub struct ClosureView {
    pub proto: Gc,
    pub host: Option<mlua::ffi::lua_CFunction>,
    pub continuation: *const c_void,
    pub env: Gc,
    pub upvalues: *mut Raw,
    pub upvalue_count: usize,
}

#[repr(C)]
pub struct LocalView {
    pub name: Gc,
    pub start: u32,
    pub end: u32,
    pub register: u8,
}

#[repr(C)]
pub struct ProtoView {
    pub code: *const u32,
    pub code_size: usize,
    pub constants: *const Raw,
    pub constant_count: usize,
    pub children: *const Gc,
    pub child_count: usize,
    pub upvalue_names: *const Gc,
    pub upvalue_count: usize,
    pub locals: *const LocalView,
    pub local_count: usize,
    pub name: Gc,
    pub tag: *mut usize,
    pub index: u32,
    pub line: u32,
    pub parameters: u32,
    pub is_vararg: u32,
}

#[repr(C)]
pub struct FrameView {
    pub function: *const Raw,
    pub base: *const Raw,
    pub end: *const Raw,
    pub tag: usize,
    pub pc: u32,
    pub line: u32,
}

pub type Sink = unsafe extern "C" fn(*mut c_void, c_int, *const [usize; 5], *const u8, usize);

unsafe extern "C-unwind" {
    pub fn tl_prepare(state: *mut State, meter: *const Meter);
    pub fn tl_host(state: *mut State) -> *const c_void;
    pub fn tl_collect_if_due(state: *mut State);
    pub fn tl_push(state: *mut State, value: &Raw);
    pub fn tl_root(state: *mut State, roots: Gc, slot: c_int, value: &Raw);
    pub fn tl_new_string(state: *mut State, bytes: *const u8, size: usize) -> Gc;
    pub fn tl_expect_strings(state: *mut State, count: usize);
    pub fn tl_new_buffer(state: *mut State, size: usize) -> Gc;
    pub fn tl_new_table(state: *mut State, list: c_int, entries: c_int) -> Gc;
    pub fn tl_get(table: Gc, key: &Raw) -> *const Raw;
    pub fn tl_set(state: *mut State, table: Gc, key: &Raw, value: &Raw);
    pub fn tl_length(table: Gc) -> c_int;
    pub fn tl_resize_list(state: *mut State, table: Gc, size: c_int);
    pub fn tl_may_be_stopped(state: *mut State) -> bool;
    pub fn tl_freeze(table: Gc, frozen: bool);
    pub fn tl_set_metatable(state: *mut State, table: Gc, metatable: Gc);
    pub fn tl_trim(state: *mut State, table: Gc);
    pub fn tl_new_cell(state: *mut State) -> Gc;
    pub fn tl_store(state: *mut State, holder: Gc, place: *mut Raw, value: &Raw);
    pub fn tl_new_closure(state: *mut State, proto: Gc, env: Gc) -> Gc;
    pub fn tl_new_host_closure(state: *mut State, model: Gc, upvalues: c_int) -> Gc;
    pub fn tl_view_closure(closure: Gc, view: *mut ClosureView);
    pub fn tl_view_proto(proto: Gc, view: *mut ProtoView);
    pub fn tl_binding(state: *mut State) -> usize;

    pub fn tl_depth(state: *mut State) -> usize;
    pub fn tl_view_frame(state: *mut State, index: usize, view: *mut FrameView);
    pub fn tl_next_open(state: *mut State, cell: Gc) -> Gc;
    pub fn tl_push_frame(
        state: *mut State,
        values: *const Raw,
        varargs: c_int,
        slots: c_int,
        pc: c_int,
        results: c_int,
        link: c_int,
    );
    pub fn tl_reopen(state: *mut State, frame: usize, slot: usize, cell: Gc) -> bool;

    pub fn tl_compile_native(state: *mut State, id: &[u8; 16], unused: c_int, is_first: bool);

    pub fn tl_tokens(source: *const u8, size: usize, sink: Sink, context: *mut c_void);
    pub fn tl_mentions(source: *const u8, size: usize, sink: Sink, context: *mut c_void);
    pub fn tl_outline(source: *const u8, size: usize, sink: Sink, context: *mut c_void);
}

/// Views a C array, which may be null when it is empty.
///
/// # Safety
/// `size` elements must stay valid at `start` for `'a`.
pub unsafe fn array<'a, T>(start: *const T, size: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, size) } }
}

/// A string's bytes.
///
/// # Safety
/// `string` must be a Lua string that lives for `'a`.
pub unsafe fn string_bytes<'a>(string: Gc) -> &'a [u8] {
    // SAFETY: `internals.h` asserts these offsets.
    unsafe { array(string.byte_add(24).cast(), *string.byte_add(20).cast::<u32>() as usize) }
}
