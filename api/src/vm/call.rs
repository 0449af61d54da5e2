//! Calls in both directions.

use std::ffi::{CString, c_int};
use std::mem::MaybeUninit;
use std::rc::Rc;

use mlua::ffi as lua;

use super::ffi::{self, Raw, State};
use super::{Core, Deferred, Function, Str, Value, Vm};

/// How many of the innermost calls a traceback holds.
const TRACE_DEPTH: usize = 24;

/// A place in running code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The chunk's tag; 0 in a host function.
    pub tag: usize,
    pub line: u32,
}

/// An error that ended a protected call.
pub struct Failure {
    /// What was thrown.
    pub error: Value,
    /// The Lua calls at the time, innermost first.
    pub trace: Vec<Site>,
}

/// A call from Lua to the host.
pub struct Call<'a> {
    vm: &'a Vm,
    state: *mut State,
    arguments: usize,
    results: c_int,
    yields: bool,
}

impl Call<'_> {
    pub fn vm(&self) -> &Vm {
        self.vm
    }

    /// The number of arguments.
    pub fn len(&self) -> usize {
        self.arguments
    }

    /// An argument, counted from 0; `nil` past the last.
    #[inline]
    pub fn argument(&self, index: usize) -> Value {
        if index >= self.arguments {
            return Value::Nil;
        }
        // SAFETY: the arguments stay at the frame's base for the whole call.
        unsafe { self.vm.root(*(*self.state.cast::<ffi::StateView>()).base.add(index)) }
    }

    /// Removes an argument.
    pub fn skip(&mut self, index: usize) {
        if index < self.arguments {
            // SAFETY: the index is on the stack.
            unsafe { lua::lua_remove(self.state, index as c_int + 1) };
            self.arguments -= 1;
        }
    }

    /// The value that the running function was bound with, or given since.
    pub fn upvalue(&self) -> Value {
        // SAFETY: each bound function has two upvalues, and a host function has room for one more value.
        unsafe { lua::lua_pushvalue(self.state, lua::lua_upvalueindex(2)) };
        self.vm.pop(self.state)
    }

    /// Adds a result.
    #[inline]
    pub fn give(&mut self, value: impl Into<Value>) {
        self.vm.push(self.state, &value.into());
        self.results += 1;
    }

    /// Suspends the thread when the host function returns, if it can be suspended here.
    pub fn suspend(&mut self) {
        self.yields = self.vm.can_yield();
    }

    /// Lets a function of Luau's libraries that has no upvalues answer the call.
    pub fn delegate(&mut self, function: &Function) {
        let view = function.view();
        let host = view.host.filter(|_| view.upvalue_count == 0).expect("a plain library function");
        // SAFETY: such a function needs only its arguments, which are in place.
        self.results = unsafe { host(self.state) };
    }
}

unsafe extern "C-unwind" fn dispatch(state: *mut State) -> c_int {
    // SAFETY: Luau calls this for a function that `Vm::bind` made, on a running thread of that VM. An error thrown
    // here unwinds through Rust frames, which `C-unwind` allows.
    unsafe {
        let core = Core::of(state);
        core.interrupt(state);
        let vm = core.vm();
        let outer = core.current.replace(state);
        let _restore = Deferred(|| core.current.set(outer));
        let binding = Rc::clone(&core.bindings.borrow()[ffi::tl_binding(state)]);
        let mut call = Call { vm: &vm, state, arguments: lua::lua_gettop(state) as usize, results: 0, yields: false };
        if let Err(message) = binding(&mut call) {
            vm.throw(state, &message);
        }
        ffi::tl_collect_if_due(state);
        if call.yields { lua::lua_yield(state, 0) } else { call.results }
    }
}

pub(super) unsafe extern "C-unwind" fn note_error(state: *mut State) -> c_int {
    // SAFETY: Luau calls this on a running thread, with the error as its argument.
    unsafe {
        let core = Core::of(state);
        core.show_error(state, false);
        *core.trace.borrow_mut() = trace(state);
    }
    1
}

/// One call on a thread's stack, counted from the outermost.
pub(super) fn frame(state: *mut State, index: usize) -> ffi::FrameView {
    let mut view = MaybeUninit::uninit();
    // SAFETY: callers pass a live thread. The index is checked, and the call fills the whole view.
    unsafe {
        assert!(index < ffi::tl_depth(state));
        ffi::tl_view_frame(state, index, view.as_mut_ptr());
        view.assume_init()
    }
}

/// Where each call on a thread's stack has come to, innermost first.
pub(super) fn sites(state: *mut State) -> impl Iterator<Item = Site> {
    // SAFETY: callers pass a live thread.
    let depth = unsafe { ffi::tl_depth(state) };
    (0..depth).rev().map(move |index| frame(state, index)).map(|view| Site { tag: view.tag, line: view.line })
}

pub(super) fn trace(state: *mut State) -> Vec<Site> {
    sites(state).filter(|site| site.tag != 0).take(TRACE_DEPTH).collect()
}

impl Vm {
    /// Makes a function that Lua can call. An `Err` becomes a Lua error at the caller's line.
    pub fn bind(&self, name: &str, binding: impl Fn(&mut Call) -> Result<(), String> + 'static) -> Function {
        let state = self.state();
        let index = self.0.bindings.borrow().len();
        self.0.bindings.borrow_mut().push(Rc::new(binding));
        self.push(state, &Value::Number(index as f64));
        self.push(state, &Value::Nil);
        let name = CString::new(name).expect("a name has no zero byte");
        // SAFETY: two upvalues were just pushed, and Luau copies the name.
        unsafe { lua::lua_pushcclosurek(state, dispatch, name.as_ptr(), 2, None) };
        self.pop(state).into_function().expect("a function was just pushed")
    }

    /// Drops the host's functions, after which no script may run. They hold values, and so the VM that holds them.
    pub fn drop_bindings(&self) {
        drop(self.0.bindings.take());
    }

    /// Throws an error with the position of the innermost Lua function.
    ///
    /// # Safety
    /// `state` must be running under a protected call.
    pub(super) unsafe fn throw(&self, state: *mut State, message: &str) -> ! {
        let level = sites(state).position(|site| site.tag != 0).unwrap_or(0);
        // SAFETY: the caller's promise; room is made for the two strings.
        unsafe {
            lua::lua_rawcheckstack(state, 2);
            lua::luaL_where(state, level as c_int);
            self.push(state, &self.string(message));
            lua::lua_concat(state, 2);
            lua::lua_error(state)
        }
    }

    /// The calls that led to the running host function, innermost first.
    pub fn sites(&self) -> impl Iterator<Item = Site> + '_ {
        sites(self.state())
    }

    /// Whether the running host function could suspend its thread.
    pub fn can_yield(&self) -> bool {
        // SAFETY: the current thread is alive.
        self.state() != self.0.main.get() && unsafe { lua::lua_isyieldable(self.state()) } != 0
    }

    pub(super) fn failure(&self, state: *mut State) -> Failure {
        Failure { error: self.pop(state), trace: self.0.trace.take() }
    }

    /// Calls a function, and catches its error. It cannot yield.
    pub fn call(&self, function: &Function, arguments: &[Value]) -> Result<Vec<Value>, Failure> {
        let state = self.state();
        // SAFETY: the handler, function and arguments are pushed in the order that `lua_pcall` wants, and the stack is
        // put back after it.
        unsafe {
            let top = lua::lua_gettop(state);
            self.guard().exempt(|| {
                ffi::tl_push(state, &Raw::object(self.0.handler.get(), ffi::FUNCTION));
                ffi::tl_push(state, &Raw::object(function.0.at, ffi::FUNCTION));
                arguments.iter().for_each(|argument| self.push(state, argument));
            });
            let status = self.guard().protected(|| lua::lua_pcall(state, arguments.len() as c_int, -1, top + 1));
            let result = if status == 0 { Ok(self.pop_above(state, top + 1)) } else { Err(self.failure(state)) };
            lua::lua_settop(state, top);
            result
        }
    }

    /// Calls a function from a host function, and lets its error pass on to the script that called that.
    pub fn call_through(&self, function: &Function, arguments: &[Value]) -> Vec<Value> {
        assert!(self.guard().is_protected());
        let state = self.state();
        // SAFETY: a protected call is waiting for any error.
        unsafe {
            let top = lua::lua_gettop(state);
            ffi::tl_push(state, &Raw::object(function.0.at, ffi::FUNCTION));
            arguments.iter().for_each(|argument| self.push(state, argument));
            lua::lua_call(state, arguments.len() as c_int, -1);
            self.pop_above(state, top)
        }
    }

    /// Luau's own text for a value that is not an object.
    pub fn primitive_text(&self, value: &Value) -> Str {
        assert!(value.address().is_none());
        let state = self.state();
        self.push(state, value);
        // SAFETY: a value was just pushed. It has no `__tostring`, so no script runs.
        unsafe { lua::luaL_tolstring_(state, -1, std::ptr::null_mut()) };
        let text = self.pop(state);
        self.pop(state);
        text.as_str().expect("the result is a string").clone()
    }
}
