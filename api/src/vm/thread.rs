//! Coroutines: resuming them, reading their frames, and building them from frames.

use mlua::ffi as lua;
use tidelock_store::ThreadStatus;

use super::ffi::{self, Raw, State};
use super::value::Object;
use super::{Failure, Function, Site, Value, Variable, Vm, call};

/// The most calls that a thread can hold.
const MOST_FRAMES: usize = 22_499;

/// A coroutine.
#[derive(Clone, PartialEq)]
pub struct Thread(pub(super) Object);

/// How a resumed thread came back.
pub enum Resumed {
    Yielded,
    Finished,
    Failed(Failure),
}

/// One call of a suspended thread.
#[derive(Clone)]
pub struct FrameImage {
    pub function: Function,
    pub varargs: Vec<Value>,
    /// Its registers below the call in progress.
    pub slots: Vec<Value>,
    pub pc: u32,
    pub line: u32,
}

/// How a frame calls the next one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// An ordinary call that wants so many results; -1 for all.
    Call(i32),
    /// A loop calls its iterator for so many results.
    Iterator(i32),
    /// `pcall` or `xpcall`.
    Protected,
    /// It is the innermost, and yielded.
    Yield,
}

impl Vm {
    /// Makes a coroutine with nothing to run.
    pub fn thread(&self) -> Thread {
        // SAFETY: room is made for the thread, which is left on the stack.
        unsafe {
            lua::lua_rawcheckstack(self.state(), 1);
            lua::lua_newthread(self.state());
        }
        let Value::Thread(thread) = self.pop(self.state()) else { unreachable!("a thread was just pushed") };
        thread
    }
}

impl Thread {
    fn state(&self) -> *mut State {
        self.0.at.cast()
    }

    /// Whether it is the thread that called the running host function.
    pub fn is_current(&self) -> bool {
        self.state() == self.0.vm.state()
    }

    /// The owner of the task that it runs; `None` for a script's own coroutine.
    pub fn task_owner(&self) -> Option<usize> {
        // SAFETY: the thread is rooted, and the field is the host's to use.
        unsafe { lua::lua_getthreaddata(self.state()) }.addr().checked_sub(1)
    }

    pub fn set_task_owner(&self, owner: usize) {
        // SAFETY: as in `task_owner`; Luau never follows the pointer.
        unsafe { lua::lua_setthreaddata(self.state(), std::ptr::without_provenance_mut(owner + 1)) }
    }

    /// How far it has come; `None` while it runs.
    pub fn status(&self) -> Option<ThreadStatus> {
        // SAFETY: the thread is rooted.
        let (status, yielded) = unsafe {
            (lua::lua_costatus(self.0.vm.state(), self.state()), lua::lua_status(self.state()) == lua::LUA_YIELD)
        };
        match status {
            lua::LUA_COSUS if yielded => Some(ThreadStatus::Suspended),
            lua::LUA_COSUS => Some(ThreadStatus::Fresh),
            lua::LUA_COFIN | lua::LUA_COERR => Some(ThreadStatus::Dead),
            _ => None,
        }
    }

    /// Empties a thread that is not running, and gives it a function to start with, if any.
    pub fn reset(&self, function: Option<&Function>) {
        assert!(self.status().is_some());
        // SAFETY: it is not running.
        unsafe { lua::lua_resetthread(self.state()) };
        if let Some(function) = function {
            self.0.vm.push(self.state(), &function.clone().into());
        }
    }

    /// Runs it in the present owner's name, and drops what it yields or returns.
    pub fn resume(&self, arguments: &[Value]) -> Resumed {
        match self.status() {
            Some(ThreadStatus::Fresh | ThreadStatus::Suspended) => self.go_on(arguments, false),
            _ => Resumed::Finished,
        }
    }

    /// [`Thread::resume`], but the call that suspended it throws `error`.
    pub fn raise(&self, error: &Value) -> Resumed {
        match self.status() {
            Some(ThreadStatus::Suspended) => self.go_on(std::slice::from_ref(error), true),
            _ => Resumed::Finished,
        }
    }

    fn go_on(&self, arguments: &[Value], throws: bool) -> Resumed {
        let (vm, state) = (&self.0.vm, self.state());
        vm.guard().exempt(|| arguments.iter().for_each(|argument| vm.push(state, argument)));
        // SAFETY: the thread can be resumed, and has its arguments. After an error its frames stay readable.
        unsafe {
            lua::lua_setmemcat(state, vm.guard().ledger.category(vm.guard().owner()));
            let resume = || match throws {
                true => lua::lua_resumeerror(state, vm.state()),
                false => lua::lua_resume_(state, vm.state(), arguments.len() as i32),
            };
            match vm.guard().protected(resume) {
                status @ (lua::LUA_OK | lua::LUA_YIELD) => {
                    lua::lua_settop(state, 0);
                    if status == lua::LUA_OK { Resumed::Finished } else { Resumed::Yielded }
                }
                _ => {
                    vm.0.show_error(state, true);
                    Resumed::Failed(Failure { trace: call::trace(state), error: vm.pop(state) })
                }
            }
        }
    }

    /// Where its Lua functions have come to, innermost first.
    pub fn trace(&self) -> Vec<Site> {
        call::trace(self.state())
    }

    /// Its calls, outermost first; a fresh thread has one. `live` says which registers of a frame will be read again.
    /// The others may hold anything, and come back as `nil`.
    pub fn frames(&self, mut live: impl FnMut(&Function, u32) -> [u64; 4]) -> Vec<FrameImage> {
        let (vm, state) = (&self.0.vm, self.state());
        // SAFETY: the thread is rooted and not running, so its stack stays put, and the collector keeps all that
        // lies below its top alive.
        unsafe {
            let function_at = |at: *const Raw| vm.root(*at).into_function().expect("a frame has a function");
            let image = |function| FrameImage { function, varargs: Vec::new(), slots: Vec::new(), pc: 0, line: 0 };
            match self.status() {
                Some(ThreadStatus::Fresh) => return vec![image(function_at((*state.cast::<ffi::StateView>()).base))],
                Some(ThreadStatus::Suspended) => {}
                _ => return Vec::new(),
            }
            let depth = ffi::tl_depth(state);
            let frames = (0..depth).map(|index| {
                let view = call::frame(state, index);
                let mut frame = FrameImage { pc: view.pc, line: view.line, ..image(function_at(view.function)) };
                let run =
                    |start: *const Raw, end: *const Raw| ffi::array(start, end.offset_from(start).max(0) as usize);
                let mut mask = [u64::MAX; 4];
                if let Some(proto) = frame.function.proto() {
                    mask = live(&frame.function, view.pc);
                    if let (fixed, true) = proto.parameters() {
                        frame.varargs =
                            run(view.function.add(1 + fixed), view.base).iter().map(|raw| vm.root(*raw)).collect();
                    }
                }
                if index + 1 < depth {
                    let slots = run(view.base, view.end).iter().enumerate();
                    let keep = |slot: usize| mask[slot / 64 % 4] >> (slot % 64) & 1 != 0;
                    frame.slots =
                        slots.map(|(slot, raw)| if keep(slot) { vm.root(*raw) } else { Value::Nil }).collect();
                }
                frame
            });
            frames.collect()
        }
    }

    /// The registers that closures share: frame, slot and variable, from the outermost.
    pub fn open_variables(&self) -> Vec<(u32, u32, Variable)> {
        let (vm, state) = (&self.0.vm, self.state());
        let mut open = Vec::new();
        if self.status() != Some(ThreadStatus::Suspended) {
            return open;
        }
        // SAFETY: the thread is rooted and suspended. It keeps its open cells alive, listed from the top down, and each
        // points into one of its frames.
        unsafe {
            let mut frame = ffi::tl_depth(state) - 1;
            let mut cell = ffi::tl_next_open(state, std::ptr::null_mut());
            while !cell.is_null() {
                let variable = Variable(vm.hold(cell, ffi::CELL));
                while call::frame(state, frame).base > variable.place() {
                    frame -= 1;
                }
                open.push((
                    frame as u32,
                    variable.place().offset_from(call::frame(state, frame).base) as u32,
                    variable,
                ));
                cell = ffi::tl_next_open(state, cell);
            }
        }
        open.reverse();
        open
    }

    /// Makes it a suspended thread with these frames, while the collector is stopped. Each link and number of slots
    /// must be what the frame's code has at its `pc`. Returns whether the rest made sense.
    pub fn rebuild(&self, frames: &[(FrameImage, Link)], open: &[(u32, u32, Variable)]) -> bool {
        let values: usize = frames.iter().map(|(frame, _)| frame.varargs.len() + 256).sum();
        let in_range = |&(frame, slot, _): &(u32, u32, Variable)| {
            frames.get(frame as usize).is_some_and(|(frame, _)| (slot as usize) < frame.slots.len())
        };
        let yields = frames.iter().position(|(_, link)| *link == Link::Yield);
        if frames.len() > MOST_FRAMES
            || values > 1 << 24
            || yields != frames.len().checked_sub(1)
            || !open.iter().all(in_range)
        {
            return false;
        }
        self.reset(None);
        let mut caller = Link::Protected;
        for (frame, link) in frames {
            let function = Raw::object(frame.function.0.at, ffi::FUNCTION);
            let values: Vec<_> =
                [function].into_iter().chain(frame.varargs.iter().chain(&frame.slots).map(Value::raw)).collect();
            let results = if let Link::Call(results) | Link::Iterator(results) = caller { results } else { -1 };
            let flags = i32::from(!matches!(caller, Link::Call(_)))
                | i32::from(*link == Link::Protected) << 1
                | i32::from(matches!(link, Link::Iterator(_))) << 2;
            let (varargs, slots) = (frame.varargs.len() as i32, frame.slots.len() as i32);
            // SAFETY: the values are rooted, the sizes bounded, and the geometry is the code's own.
            unsafe {
                ffi::tl_push_frame(self.state(), values.as_ptr(), varargs, slots, frame.pc as i32, results, flags)
            };
            caller = *link;
        }
        // SAFETY: each register was checked to be in its frame.
        open.iter().all(|(frame, slot, cell)| unsafe {
            ffi::tl_reopen(self.state(), *frame as usize, *slot as usize, cell.0.at)
        })
    }
}
