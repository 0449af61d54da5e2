//! A VM under a debugger.
//!
//! It runs the same bytecode as any other, but all of it in the interpreter, since native code has no hooks and need
//! not keep its registers up to date. The debugger works on a thread of its own, so it leaves the stopped one as it is.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;

use mlua::ffi as lua;

use super::ffi::{self, Gc, Raw, State};
use super::{Core, Deferred, Function, Proto, Thread, Value, Vm, call};

const BREAK: u8 = 1;
const RETURN: u8 = 22;

/// What [`Vm::bounded`] allows: a second, and these bytes more than there were.
const MOST_BEATS: u64 = 200;
const MOST_GROWTH: usize = 256 << 20;

type Hook = unsafe extern "C-unwind" fn(*mut State, *mut c_void);
type Passage = unsafe extern "C-unwind" fn(*mut State);

unsafe extern "C-unwind" {
    fn tl_watch(state: *mut State, on_break: Hook, enter: Passage, leave: Passage);
    fn tl_set_step_hook(state: *mut State, hook: Option<Hook>);
    fn tl_set_break(state: *mut State, proto: Gc, pc: u32, is_on: bool);
    fn tl_compiled_opcodes(proto: Gc) -> *const u8;
    fn tl_line_at(proto: Gc, pc: u32) -> u32;
    fn tl_opcode_at(state: *mut State, pc: u32, as_compiled: bool) -> u8;
    fn tl_set_register(state: *mut State, place: *mut Raw, value: &Raw);
}

/// An instruction that is about to run.
#[derive(Clone, Copy)]
pub struct Spot {
    pub tag: usize,
    pub line: u32,
    pub pc: u32,
    /// How many tasks are running, each inside the one before.
    pub tasks: usize,
    /// How many calls are open in the innermost of those, or outside any.
    pub depth: usize,
    pub has_breakpoint: bool,
    pub is_return: bool,
}

/// Hears what a VM does. It may use the VM only inside [`Vm::aside`].
pub trait Watcher {
    /// At a breakpoint, and at every instruction while the VM is stepping.
    fn arrive(&self, spot: Spot);
    /// At an error that no script catches, while its calls can still be read.
    fn fail(&self, error: &Value);
    /// Every few milliseconds while a script runs.
    fn beat(&self);
    /// When a chunk has been loaded, before it runs.
    fn load(&self, tag: usize);
}

#[derive(Clone, Copy)]
struct Bound {
    last_beat: u64,
    most_bytes: usize,
    is_passed: bool,
}

pub(super) struct Watch {
    watcher: Rc<dyn Watcher>,
    /// The debugger's thread, kept alive by the registry.
    scratch: *mut State,
    /// The main thread, and then each that the one before has resumed.
    running: RefCell<Vec<*mut State>>,
    /// Whether a breakpoint was set on the instruction at which a step had already stopped.
    skips_break: Cell<bool>,
    bound: Cell<Option<Bound>>,
}

impl Watch {
    /// # Safety
    /// `state` must belong to a watched [`Vm`] that is not being closed.
    unsafe fn of<'a>(state: *mut State) -> &'a Self {
        // SAFETY: the caller's promise.
        unsafe { Core::of(state) }.watch.get().expect("only a watched VM has hooks")
    }

    /// # Safety
    /// `state` must be in a hook of a Lua function.
    unsafe fn spot(&self, state: *mut State, has_breakpoint: bool) -> Spot {
        // SAFETY: the caller's promise, and a thread that has been resumed is alive.
        unsafe {
            let (mut tasks, mut depth) = (0, 0);
            for &thread in self.running.borrow().iter() {
                if !lua::lua_getthreaddata(thread).is_null() {
                    (tasks, depth) = (tasks + 1, 0);
                }
                depth += ffi::tl_depth(thread);
            }
            let ffi::FrameView { tag, line, pc, .. } = call::frame(state, ffi::tl_depth(state) - 1);
            let is_return = tl_opcode_at(state, pc - 1, true) == RETURN;
            Spot { tag, line, pc: pc - 1, tasks, depth, has_breakpoint, is_return }
        }
    }
}

unsafe extern "C-unwind" fn on_break(state: *mut State, _: *mut c_void) {
    // SAFETY: Luau calls this as a hook of a watched VM.
    unsafe {
        let watch = Watch::of(state);
        if !watch.skips_break.take() {
            watch.watcher.arrive(watch.spot(state, true));
        }
    }
}

unsafe extern "C-unwind" fn on_step(state: *mut State, _: *mut c_void) {
    // SAFETY: Luau calls this as a hook of a watched VM.
    unsafe {
        let watch = Watch::of(state);
        let spot = watch.spot(state, false);
        watch.watcher.arrive(spot);
        watch.skips_break.set(tl_opcode_at(state, spot.pc, false) == BREAK);
    }
}

unsafe extern "C-unwind" fn enter(state: *mut State) {
    // SAFETY: Luau calls this as it resumes a thread of a watched VM.
    unsafe { Watch::of(state) }.running.borrow_mut().push(state);
}

unsafe extern "C-unwind" fn leave(state: *mut State) {
    // SAFETY: Luau calls this as that thread comes back.
    unsafe { Watch::of(state) }.running.borrow_mut().pop();
}

impl Core {
    /// Whether the running code is the debugger's.
    pub(super) fn is_bounded(&self) -> bool {
        self.watch.get().is_some_and(|watch| watch.bound.get().is_some())
    }

    /// The watcher's part of an interrupt. While the debugger's own code runs, it alone says whether that must stop.
    pub(super) fn consult_watch(&self) -> Option<bool> {
        let watch = self.watch.get()?;
        let Some(mut bound) = watch.bound.get() else {
            if self.beat() != self.meter.seen.get() {
                watch.watcher.beat();
            }
            return None;
        };
        bound.is_passed |= self.beat() > bound.last_beat || self.vm().bytes(None) > bound.most_bytes;
        watch.bound.set(Some(bound));
        self.meter.seen.set(self.beat());
        self.meter.alarm.set(if bound.is_passed { 0 } else { u64::MAX });
        Some(bound.is_passed)
    }

    /// Tells the watcher of the error on top of a thread's stack. `has_ended` if the error has left that thread.
    ///
    /// # Safety
    /// The thread must be alive, and have the error on its stack.
    pub(super) unsafe fn show_error(&self, state: *mut State, has_ended: bool) {
        let Some(watch) = self.watch.get() else { return };
        // SAFETY: the caller's promise.
        let error = unsafe { self.vm().root(*(*state.cast::<ffi::StateView>()).top.sub(1)) };
        watch.running.borrow_mut().extend(has_ended.then_some(state));
        watch.watcher.fail(&error);
        watch.running.borrow_mut().pop_if(|_| has_ended);
    }
}

impl Vm {
    /// Puts the VM under a debugger. No file may have been loaded yet.
    pub fn watch(&self, watcher: Rc<dyn Watcher>) {
        let main = self.0.main.get();
        // SAFETY: no Lua is running, and the registry keeps the new thread alive.
        let scratch = unsafe {
            tl_watch(main, on_break, enter, leave);
            let scratch = lua::lua_newthread(main);
            lua::lua_ref(main, -1);
            lua::lua_settop(main, -2);
            scratch
        };
        let (running, skips_break, bound) = (RefCell::new(vec![main]), Cell::new(false), Cell::new(None));
        self.0.watch.get_or_init(|| Watch { watcher, scratch, running, skips_break, bound });
    }

    pub(super) fn is_watched(&self) -> bool {
        self.0.watch.get().is_some()
    }

    fn watched(&self) -> &Watch {
        self.0.watch.get().expect("the debugger uses only the VMs that it watches")
    }

    /// Tells the watcher, if there is one, that the chunk with this tag is ready.
    pub fn note_load(&self, tag: usize) {
        self.0.watch.get().into_iter().for_each(|watch| watch.watcher.load(tag));
    }

    /// Says whether the watcher hears of every instruction.
    pub fn set_stepping(&self, is_on: bool) {
        // SAFETY: the state is alive, and the interpreter reads the hook anew at each instruction.
        unsafe { tl_set_step_hook(self.0.main.get(), (is_on && self.is_watched()).then_some(on_step as Hook)) }
    }

    /// Does the debugger's work. Its time, its interrupts and what it makes while mods load are counted nowhere.
    pub fn aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let core = &*self.0;
        let (count, born, seen) = (core.meter.count.get(), core.born.get(), core.meter.seen.get());
        let (began, current) = (core.beat(), core.current.replace(self.watched().scratch));
        let _restore = Deferred(|| {
            core.current.set(current);
            core.born.set(born);
            core.meter.count.set(count);
            core.meter.seen.set(seen + (core.beat() - began));
            core.arm();
        });
        self.guard().exempt(work)
    }

    /// Runs the debugger's own Lua under limits that suspend nobody. Returns `None` if it passed them.
    pub fn bounded<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let bound = &self.watched().bound;
        let (last_beat, most_bytes) = (self.0.beat() + MOST_BEATS, self.bytes(None) + MOST_GROWTH);
        let outer = bound.replace(Some(Bound { last_beat, most_bytes, is_passed: false }));
        let result = self.aside(work);
        bound.replace(outer).is_some_and(|bound| !bound.is_passed).then_some(result)
    }

    /// The main thread, and then each that the one before has resumed.
    pub fn running_threads(&self) -> Vec<Thread> {
        // SAFETY: a thread is alive while it runs, and while its error is shown.
        let hold = |state: &*mut State| Thread(unsafe { self.hold(state.cast(), ffi::THREAD) });
        self.watched().running.borrow().iter().map(hold).collect()
    }
}

impl Proto {
    /// `code` with the opcodes that breakpoints have replaced.
    pub(super) fn without_breakpoints<'a>(&'a self, code: &'a [u32]) -> Cow<'a, [u32]> {
        // SAFETY: the holder keeps the prototype alive.
        let opcodes = unsafe { tl_compiled_opcodes(self.at) };
        if opcodes.is_null() {
            return Cow::Borrowed(code);
        }
        // SAFETY: there is one for each word of code, for as long as the prototype lives.
        let words = code.iter().zip(unsafe { ffi::array(opcodes, code.len()) });
        words
            .map(|(&word, &opcode)| if word as u8 == BREAK { word & !0xff | u32::from(opcode) } else { word })
            .collect()
    }

    /// The line of an instruction.
    pub fn line_at(&self, pc: u32) -> u32 {
        assert!((pc as usize) < self.view().code_size);
        // SAFETY: the holder keeps the prototype alive, and the place is in its code.
        unsafe { tl_line_at(self.at, pc) }
    }

    /// Sets or clears a breakpoint, at one of the places that `bytecode::stops` gives.
    pub fn set_breakpoint(&self, pc: u32, is_on: bool) {
        let vm = &self.holder.0.vm;
        assert!(vm.is_watched() && (pc as usize) < self.view().code_size);
        // SAFETY: as in `line_at`; a watched VM has no native code that would miss the change.
        vm.guard().exempt(|| unsafe { tl_set_break(vm.state(), self.at, pc, is_on) })
    }
}

/// One call of a Lua function, on any thread.
#[derive(Clone)]
pub struct Activation {
    thread: Thread,
    /// Its place among the thread's calls, from the outermost.
    pub index: usize,
    pub function: Function,
    /// The instruction that it has come to.
    pub pc: u32,
    pub line: u32,
}

impl Thread {
    /// How many calls it has open, those of host functions too.
    pub fn depth(&self) -> usize {
        // SAFETY: the thread is rooted.
        unsafe { ffi::tl_depth(self.0.at.cast()) }
    }

    /// Its calls of Lua functions, outermost first.
    pub fn activations(&self) -> impl Iterator<Item = Activation> + '_ {
        (0..self.depth()).filter_map(|index| {
            let view = Some(call::frame(self.0.at.cast(), index)).filter(|view| view.tag != 0)?;
            // SAFETY: a thread keeps the functions of its calls alive.
            let function = unsafe { self.0.vm.root(*view.function) }.into_function()?;
            Some(Activation { thread: self.clone(), index, function, pc: view.pc.saturating_sub(1), line: view.line })
        })
    }
}

impl Activation {
    /// `None` if the call has gone on since, as when an evaluation woke its task.
    fn view(&self) -> Option<ffi::FrameView> {
        let view = (self.index < self.thread.depth()).then(|| call::frame(self.thread.0.at.cast(), self.index))?;
        // SAFETY: the frame was just read from a rooted thread.
        let function = unsafe { (*view.function).bits } as usize;
        (function == self.function.address() && view.pc.saturating_sub(1) == self.pc).then_some(view)
    }

    fn place(&self, register: u8) -> Option<*mut Raw> {
        let view = self.view()?;
        Some(view.base.wrapping_add(register.into())).filter(|place| *place < view.end).map(<*const Raw>::cast_mut)
    }

    /// The value of a local variable that is in scope.
    pub fn get(&self, register: u8) -> Value {
        // SAFETY: the collector keeps all that lies below a thread's top alive.
        self.place(register).map_or(Value::Nil, |place| unsafe { self.thread.0.vm.root(*place) })
    }

    /// Sets such a variable.
    pub fn set(&self, register: u8, value: &Value) {
        if let Some(place) = self.place(register) {
            // SAFETY: the place is in the frame, and the interpreter checks the type of whatever it follows.
            unsafe { tl_set_register(self.thread.0.at.cast(), place, &value.raw()) }
        }
    }

    /// What `...` holds.
    pub fn varargs(&self) -> Vec<Value> {
        let parameters = self.function.proto().map(|proto| proto.parameters());
        let (Some(view), Some((fixed, true))) = (self.view(), parameters) else { return Vec::new() };
        let first = view.function.wrapping_add(1 + fixed);
        let places = (0..).map(|index| first.wrapping_add(index)).take_while(|place| *place < view.base);
        // SAFETY: they lie between the function and its registers, below the thread's top.
        places.map(|place| unsafe { self.thread.0.vm.root(*place) }).collect()
    }
}
