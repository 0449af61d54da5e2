//! A safe layer over Luau, and all the `unsafe` code of this crate but for `heap/prefault.rs`.
//!
//! It uses mlua's raw bindings, not its wrappers: those put userdata, which no save can hold, in errors and
//! functions, and cost too much for each entity. Every object that Rust holds is rooted, so no [`Value`] dangles.
//! A Lua error is a C++ exception, and unwinds through host functions as a panic would.
#![allow(unsafe_code)]

mod budget;
mod call;
mod collector;
mod ffi;
mod function;
mod guard;
pub mod keys;
mod memory;
pub mod mentions;
mod seats;
pub mod syntax;
mod table;
mod thread;
mod update;
mod value;
mod watch;

use std::alloc::{self, Layout};
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::rc::{Rc, Weak};

use mlua::ffi as lua;
use rustc_hash::FxHashMap;

pub use call::{Call, Failure, Site};
pub use function::{Bytecode, Function, Proto, Variable};
pub use guard::{Guard, Halt};
pub use memory::Charge;
pub use seats::Seats;
pub use table::Table;
pub use thread::{FrameImage, Link, Resumed, Thread};
pub use update::{Field, Updater};
pub use value::{Str, Value};
pub use watch::{Activation, Spot, Watcher};

use ffi::{Gc, Raw, State};

/// When, and in whose name, loading made an object.
#[derive(Clone, Copy, Debug)]
pub struct Birth {
    /// Counts up.
    pub order: u64,
    /// The owner at the time.
    pub maker: usize,
}

type Binding = Rc<dyn Fn(&mut Call) -> Result<(), String>>;

/// Starts with the meter, so that one pointer serves the interrupt and the host's callbacks.
#[repr(C)]
struct Core {
    meter: ffi::Meter,
    this: Weak<Core>,
    main: Cell<*mut State>,
    /// The thread whose host function is running; else the main one.
    current: Cell<*mut State>,
    /// A Lua list of what Rust holds.
    roots: Cell<Gc>,
    /// For each slot of `roots`, its number of holders; for a free one, the next free slot.
    holders: RefCell<Vec<u32>>,
    free: Cell<u32>,
    /// The function that notes where an error happened, kept alive by the registry.
    handler: Cell<Gc>,
    trace: RefCell<Vec<Site>>,
    bindings: RefCell<Vec<Binding>>,
    /// The owner of each tag that [`Vm::load`] gave out.
    code_owners: RefCell<Vec<Option<usize>>>,
    births: RefCell<FxHashMap<usize, Birth>>,
    born: Cell<u64>,
    guard: Guard,
    has_native_code: Cell<bool>,
    watch: OnceCell<watch::Watch>,
}

impl Core {
    /// The core of a thread.
    ///
    /// # Safety
    /// `state` must belong to a [`Vm`] that is not being closed.
    unsafe fn of<'a>(state: *mut State) -> &'a Core {
        // SAFETY: `Vm::new` stored the core's address, and the core owns the state.
        unsafe { &*ffi::tl_host(state).cast() }
    }

    fn vm(&self) -> Vm {
        Vm(self.this.upgrade().expect("whoever runs Lua holds the VM"))
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        // SAFETY: each rooted object holds the core, so none is left; closing calls nothing but the allocator.
        unsafe { lua::lua_close(self.main.get()) }
    }
}

unsafe extern "C" fn allocate(core: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: `core` is the address given to `lua_newstate`. Luau passes only blocks that came from here, with their
    // sizes, and a new size is checked to have a layout.
    unsafe {
        let layout = |size| Layout::from_size_align_unchecked(size, 16);
        let core = core.cast::<Core>();
        match (block.is_null(), new) {
            (true, 0) => null_mut(),
            (false, 0) => {
                alloc::dealloc(block.cast(), layout(old));
                null_mut()
            }
            _ if new > old && (*core).guard.refuses(new) => {
                (*core).refuse();
                null_mut()
            }
            _ if new > isize::MAX as usize / 2 => null_mut(),
            (true, _) => alloc::alloc(layout(new)).cast(),
            (false, _) => alloc::realloc(block.cast(), layout(old), new).cast(),
        }
    }
}

unsafe extern "C-unwind" fn note_birth(state: *mut State, at: Gc, _: usize, _: usize, _: u8, tag: c_int, _: c_int) {
    if matches!(tag, ffi::TABLE | ffi::FUNCTION | ffi::THREAD | ffi::BUFFER | ffi::CELL) {
        // SAFETY: the callback is only set while a `Vm` is borrowed.
        let core = unsafe { Core::of(state) };
        let order = core.born.replace(core.born.get() + 1);
        core.births.borrow_mut().insert(at as usize, Birth { order, maker: core.guard.owner().unwrap_or(0) });
    }
}

/// One Luau state.
#[derive(Clone)]
pub struct Vm(Rc<Core>);

impl Vm {
    /// A state with Luau's libraries, for scripts of `owners` different owners.
    pub fn new(owners: usize) -> Self {
        let core = Rc::new_cyclic(|this| Core {
            meter: guard::meter(),
            this: this.clone(),
            main: Cell::default(),
            current: Cell::default(),
            roots: Cell::default(),
            holders: RefCell::default(),
            free: Cell::new(0),
            handler: Cell::default(),
            trace: RefCell::default(),
            bindings: RefCell::default(),
            code_owners: RefCell::new(vec![None]),
            births: RefCell::default(),
            born: Cell::new(0),
            guard: Guard::new(owners),
            has_native_code: Cell::new(false),
            watch: OnceCell::new(),
        });
        // SAFETY: the core outlives the state, which it closes. The registry keeps both objects alive.
        unsafe {
            let state = lua::lua_newstate(allocate, Rc::as_ptr(&core).cast_mut().cast());
            assert!(!state.is_null(), "there is memory for a Lua state");
            core.main.set(state);
            core.current.set(state);
            ffi::tl_prepare(state, Rc::as_ptr(&core).cast());
            lua::luaL_openlibs(state);
            lua::lua_createtable(state, 0, 0);
            lua::lua_pushcfunction(state, call::note_error);
            for (place, index) in [(&core.roots, -2), (&core.handler, -1)] {
                place.set(lua::lua_topointer(state, index).cast_mut());
                lua::lua_ref(state, index);
            }
            lua::lua_settop(state, 0);
        }
        Self(core)
    }

    fn state(&self) -> *mut State {
        self.0.current.get()
    }

    fn push(&self, state: *mut State, value: &Value) {
        // SAFETY: the value is rooted, and `state` is a live thread of this VM.
        unsafe { ffi::tl_push(state, &value.raw()) }
    }

    /// Takes a thread's values above `keep` off its stack.
    fn pop_above(&self, state: *mut State, keep: c_int) -> Vec<Value> {
        // SAFETY: the values lie between the frame's base and the top, and rooting does not move the stack.
        unsafe {
            let base = (*state.cast::<ffi::StateView>()).base;
            let values = (keep..lua::lua_gettop(state)).map(|index| self.root(*base.add(index as usize))).collect();
            lua::lua_settop(state, keep);
            values
        }
    }

    fn pop(&self, state: *mut State) -> Value {
        // SAFETY: callers have just pushed a value.
        unsafe {
            let view = state.cast::<ffi::StateView>();
            let value = self.root(*(*view).top.sub(1));
            (*view).top = (*view).top.sub(1);
            value
        }
    }

    /// The table that holds the libraries. Scripts see it only through their own globals.
    pub fn libraries(&self) -> Table {
        // SAFETY: pushes one value on the main thread, which has room.
        unsafe { lua::lua_pushvalue(self.0.main.get(), lua::LUA_GLOBALSINDEX) };
        self.pop(self.0.main.get()).into_table().expect("the globals are a table")
    }

    /// The metatable of strings or of vectors, given one.
    pub fn metatable_of(&self, value: &Value) -> Option<Table> {
        let state = self.state();
        self.push(state, value);
        // SAFETY: a value was just pushed.
        let found = unsafe { lua::lua_getmetatable(state, -1) } != 0;
        let metatable = found.then(|| self.pop(state));
        self.pop(state);
        metatable?.into_table()
    }

    /// Who may run, and for how long.
    pub fn guard(&self) -> &Guard {
        &self.0.guard
    }

    /// Runs `work`, noting the birth of each object that it makes.
    pub fn noting_births<T>(&self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the callbacks live as long as the state.
        let callback = unsafe { &raw mut (*lua::lua_callbacks(self.state())).onallocate };
        // SAFETY: as above.
        let before = unsafe { callback.replace(Some(note_birth)) };
        // SAFETY: as above.
        let _restore = Deferred(|| unsafe { callback.write(before) });
        work()
    }

    /// The birth of an object. It holds until [`Vm::forget_births`], and only while births are being noted, since an
    /// address can be used again.
    pub fn birth(&self, address: usize) -> Option<Birth> {
        self.0.births.borrow().get(&address).copied()
    }

    /// Drops the births of all but the objects that the caller keeps alive.
    pub fn forget_births(&self, keep: impl Fn(usize) -> bool) {
        self.0.births.borrow_mut().retain(|address, _| keep(*address));
    }

    /// Runs `work` after a full collection, with the collector stopped, so that it may relink threads and cells.
    pub fn without_collector<T>(&self, work: impl FnOnce() -> T) -> T {
        self.collect();
        // SAFETY: the state is alive.
        let control = |what| unsafe { lua::lua_gc(self.state(), what, 0) };
        control(lua::LUA_GCSTOP);
        let _restart = Deferred(|| _ = control(lua::LUA_GCRESTART));
        work()
    }

    /// Collects all garbage.
    pub fn collect(&self) {
        // SAFETY: all that Rust holds is rooted.
        unsafe { lua::lua_gc(self.state(), lua::LUA_GCCOLLECT, 0) };
    }

    /// Bytes in use: by one owner, with what the host keeps for it; or by all Lua.
    pub fn bytes(&self, owner: Option<usize>) -> usize {
        let ledger = &self.guard().ledger;
        // SAFETY: the category is in range.
        let bytes = unsafe { lua::lua_totalbytes(self.state(), owner.map_or(-1, |_| ledger.category(owner))) };
        owner.map_or(bytes, |owner| ledger.bytes(owner, bytes))
    }
}

/// Runs a closure when dropped, also when a Lua error unwinds past it.
pub struct Deferred<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Deferred<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Raw {
    fn object(at: Gc, tag: i32) -> Self {
        Self { bits: at as u64, extra: 0, tag }
    }
}
