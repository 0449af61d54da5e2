//! Closures, the variables that they share, and their compiled code.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;

use mlua::ffi as lua;

use super::ffi::{self, Gc, Raw};
use super::value::Object;
use super::{Table, Value, Vm};

/// Larger bytecode is interpreted: the time to make native code of a function grows faster than its length.
const MOST_NATIVE_BYTES: usize = 1 << 20;

/// Functions that the compiler must really call: two round differently in native code, and the sandbox guards one.
const DISABLED: [&CStr; 3] = [c"vector.lerp", c"math.lerp", c"rawset"];

/// A Lua or host function.
#[derive(Clone, PartialEq)]
pub struct Function(pub(super) Object);

/// A variable that closures share.
#[derive(Clone, PartialEq)]
pub struct Variable(pub(super) Object);

/// The compiled code of one function.
#[derive(Clone)]
pub struct Proto {
    /// A closure that keeps it alive.
    pub(super) holder: Function,
    pub(super) at: Gc,
}

impl Variable {
    pub(super) fn place(&self) -> *mut Raw {
        // SAFETY: the cell is rooted.
        unsafe { (*self.0.at.cast::<ffi::CellView>()).place }
    }

    pub fn get(&self) -> Value {
        // SAFETY: a rooted cell's content is alive.
        unsafe { self.0.vm.root(*self.place()) }
    }

    /// Sets its content, which cannot be another variable.
    pub fn set(&self, value: Value) {
        // SAFETY: both are rooted.
        unsafe { ffi::tl_store(self.0.vm.state(), self.0.at, self.place(), &value.content().raw()) }
    }
}

impl Function {
    pub(super) fn view(&self) -> ffi::ClosureView {
        let mut view = MaybeUninit::uninit();
        // SAFETY: the closure is rooted, and the call fills the whole view.
        unsafe {
            ffi::tl_view_closure(self.0.at, view.as_mut_ptr());
            view.assume_init()
        }
    }

    /// See [`Value::address`].
    pub fn address(&self) -> usize {
        self.0.at as usize
    }

    /// Its code; `None` for a host function.
    pub fn proto(&self) -> Option<Proto> {
        let at = self.view().proto;
        (!at.is_null()).then(|| Proto { holder: self.clone(), at })
    }

    /// The address of a host function's machine code.
    pub fn host_code(&self) -> Option<usize> {
        self.view().host.map(|function| function as usize)
    }

    /// What all closures of the same code have in common.
    #[inline]
    pub fn code_address(&self) -> usize {
        let view = self.view();
        view.host.map_or(view.proto as usize, |host| host as usize)
    }

    /// Whether it is a host function that needs state of its own to go on after a yield.
    pub fn has_continuation(&self) -> bool {
        !self.view().continuation.is_null()
    }

    /// Its globals.
    pub fn env(&self) -> Table {
        // SAFETY: a rooted closure's environment is alive.
        Table(unsafe { self.0.vm.hold(self.view().env, ffi::TABLE) })
    }

    /// Its upvalues: variables, and copies of those that never change.
    pub fn upvalues(&self) -> Vec<Value> {
        let view = self.view();
        // SAFETY: a rooted closure's upvalues are alive.
        unsafe { ffi::array(view.upvalues, view.upvalue_count).iter().map(|raw| self.0.vm.root(*raw)).collect() }
    }

    /// Sets an upvalue of a closure that has not run. One that its code assigns must be given a variable, and a host
    /// closure's must have the types of its model's.
    pub fn set_upvalue(&self, index: usize, value: &Value) {
        let view = self.view();
        assert!(index < view.upvalue_count);
        // SAFETY: both are rooted, and the index is in range.
        unsafe { ffi::tl_store(self.0.vm.state(), self.0.at, view.upvalues.add(index), &value.raw()) }
    }

    /// A host function with the same code and upvalues.
    pub fn duplicate_host(&self) -> Function {
        assert!(self.host_code().is_some());
        let (vm, upvalues) = (&self.0.vm, self.upvalues());
        // SAFETY: the model is a rooted host function, and the copy is rooted before the collector can run.
        let copy = Function(unsafe {
            vm.hold(ffi::tl_new_host_closure(vm.state(), self.0.at, upvalues.len() as i32), ffi::FUNCTION)
        });
        upvalues.iter().enumerate().for_each(|(index, value)| copy.set_upvalue(index, value));
        copy
    }
}

impl Proto {
    pub(super) fn view(&self) -> ffi::ProtoView {
        let mut view = MaybeUninit::uninit();
        // SAFETY: the holder keeps the prototype alive, and the call fills the whole view.
        unsafe {
            ffi::tl_view_proto(self.at, view.as_mut_ptr());
            view.assume_init()
        }
    }

    fn name_at(&self, string: Gc) -> &[u8] {
        // SAFETY: callers pass this prototype's own strings.
        if string.is_null() { &[] } else { unsafe { ffi::string_bytes(string) } }
    }

    /// The tag that [`Vm::load`] gave its chunk.
    pub fn tag(&self) -> usize {
        // SAFETY: points into the prototype.
        unsafe { *self.view().tag }
    }

    /// Its place among the chunk's functions, in the order in which they end.
    pub fn index(&self) -> usize {
        self.view().index as usize
    }

    /// The line on which it starts.
    pub fn line(&self) -> u32 {
        self.view().line
    }

    /// Its name; empty for none.
    pub fn name(&self) -> &[u8] {
        self.name_at(self.view().name)
    }

    /// Its number of named parameters, and whether it takes `...`.
    pub fn parameters(&self) -> (usize, bool) {
        let view = self.view();
        (view.parameters as usize, view.is_vararg != 0)
    }

    /// Its instructions, as they are without breakpoints.
    pub fn code(&self) -> Cow<'_, [u32]> {
        let view = self.view();
        // SAFETY: the array lives as long as the prototype. The interpreter patches it only while it runs.
        self.without_breakpoints(unsafe { ffi::array(view.code, view.code_size) })
    }

    /// A string constant; empty for any other.
    pub fn string_constant(&self, index: usize) -> &[u8] {
        let view = self.view();
        // SAFETY: the array lives as long as the prototype.
        let constant = unsafe { ffi::array(view.constants, view.constant_count) }.get(index);
        constant.filter(|raw| raw.tag == ffi::STRING).map_or(&[], |raw| self.name_at(raw.bits as Gc))
    }

    /// The functions written directly inside it.
    pub fn children(&self) -> Vec<Proto> {
        let view = self.view();
        // SAFETY: the array lives as long as the prototype, which keeps its children alive.
        let children = unsafe { ffi::array(view.children, view.child_count) };
        children.iter().map(|&at| Proto { holder: self.holder.clone(), at }).collect()
    }

    pub fn upvalue_names(&self) -> impl Iterator<Item = &[u8]> {
        let view = self.view();
        // SAFETY: the array lives as long as the prototype.
        unsafe { ffi::array(view.upvalue_names, view.upvalue_count) }.iter().map(|name| self.name_at(*name))
    }

    /// The name and register of each local variable in scope at an instruction.
    pub fn locals_at(&self, pc: u32) -> impl Iterator<Item = (&[u8], u8)> {
        let view = self.view();
        // SAFETY: the array lives as long as the prototype.
        let locals = unsafe { ffi::array(view.locals, view.local_count) }.iter();
        locals.filter(move |local| (local.start..local.end).contains(&pc)).map(|l| (self.name_at(l.name), l.register))
    }

    /// For each line of its chunk that has a statement, how often that has run, if it was compiled to count them.
    pub fn line_hits(&self) -> BTreeMap<u32, u64> {
        unsafe extern "C-unwind" fn note(
            lines: *mut c_void,
            _: *const c_char,
            _: c_int,
            _: c_int,
            hits: *const c_int,
            size: usize,
        ) {
            // SAFETY: Luau passes on the map that it was given, with `size` counts, one for each line.
            let (lines, hits) =
                unsafe { (&mut *lines.cast::<BTreeMap<u32, u64>>(), std::slice::from_raw_parts(hits, size)) };
            for (line, count) in (0..).zip(hits).filter_map(|(line, count)| Some((line, u64::try_from(*count).ok()?))) {
                lines.entry(line).and_modify(|most| *most = count.max(*most)).or_insert(count);
            }
        }
        let (vm, mut lines) = (&self.holder.0.vm, BTreeMap::new());
        let state = vm.state();
        // SAFETY: a Lua function is on top for the call, and the map outlives it.
        vm.guard().exempt(|| unsafe {
            vm.push(state, &self.holder.clone().into());
            lua::lua_getcoverage(state, -1, (&raw mut lines).cast(), note);
            lua::lua_pop(state, 1);
        });
        lines
    }

    /// Makes a closure whose upvalues are yet to be set.
    pub fn instantiate(&self, env: &Table) -> Function {
        let vm = &self.holder.0.vm;
        // SAFETY: both are alive, and the closure is rooted before the collector can run.
        Function(unsafe { vm.hold(ffi::tl_new_closure(vm.state(), self.at, env.0.at), ffi::FUNCTION) })
    }
}

/// Code that Luau's compiler made. The VM trusts it, so nothing else can make one.
pub struct Bytecode(Vec<u8>);

impl Bytecode {
    /// Compiles a script. `live` are globals whose fields change. An error has its line and message.
    pub fn compile(source: &[u8], live: &[&CStr], counts_lines: bool) -> Result<Self, (u32, String)> {
        let list = |names: &[&CStr]| names.iter().map(|name| name.as_ptr()).chain([std::ptr::null()]).collect();
        let (live, disabled): (Vec<*const c_char>, Vec<_>) = (list(live), list(&DISABLED));
        let mut options = lua::lua_CompileOptions::default();
        // Level 2 inlines, which would change the upvalues of functions that were not edited.
        options.optimizationLevel = 1;
        options.debugLevel = 2;
        options.typeInfoLevel = 1;
        options.coverageLevel = counts_lines.into();
        options.mutableGlobals = live.as_ptr();
        options.disabledBuiltins = disabled.as_ptr();
        // SAFETY: both lists end in null, and outlive the call.
        let bytes = unsafe { lua::luau_compile(source, options) };
        let Some(error) = bytes.strip_prefix(b"\0:") else { return Ok(Self(bytes)) };
        let error = String::from_utf8_lossy(error);
        let (line, message) = error.split_once(": ").unwrap_or(("1", &error));
        Err((line.parse().unwrap_or(1), message.to_owned()))
    }
}

impl Vm {
    /// Makes a variable.
    pub fn variable(&self, content: Value) -> Variable {
        // SAFETY: the new cell is rooted before the collector can run.
        let variable = Variable(unsafe { self.hold(ffi::tl_new_cell(self.state()), ffi::CELL) });
        variable.set(content);
        variable
    }

    /// Loads a chunk and returns its functions by index, the chunk itself last; dead code leaves gaps. They share a
    /// tag, which counts up from 1. Only names in the libraries are resolved ahead.
    ///
    /// A file has a `showcase`, the index of a function that is never called. Its other functions become native code.
    pub fn load(
        &self,
        name: &str,
        bytecode: &Bytecode,
        owner: Option<usize>,
        showcase: Option<usize>,
    ) -> Vec<Option<Proto>> {
        let state = self.state();
        let name = CString::new(format!("@{}", name.replace('\0', ""))).expect("it has no zero byte");
        let meter = &self.0.meter;
        let count = meter.count.get();
        let showcase = showcase.filter(|_| !self.is_watched());
        // SAFETY: the bytecode came from the compiler. Loading leaves one value on the stack.
        let status = self.guard().exempt(|| unsafe {
            lua::lua_rawcheckstack(state, 2);
            let status = lua::luau_load(state, name.as_ptr(), bytecode.0.as_ptr().cast(), bytecode.0.len(), 0);
            if let Some(showcase) = showcase.filter(|_| status == 0 && bytecode.0.len() <= MOST_NATIVE_BYTES) {
                let id = *blake3::hash(&bytecode.0).as_bytes().first_chunk().expect("a hash has 32 bytes");
                ffi::tl_compile_native(state, &id, showcase as i32, !self.0.has_native_code.replace(true));
            }
            status
        });
        meter.count.set(count);
        assert_eq!(status, 0, "Luau loads what it compiled");
        let main = self.pop(state).into_function().and_then(|main| main.proto()).expect("a chunk is a Lua function");

        let mut owners = self.0.code_owners.borrow_mut();
        let mut protos = vec![None; main.index() + 1];
        let mut waiting = vec![main];
        while let Some(proto) = waiting.pop() {
            // SAFETY: the field is the host's to use.
            unsafe { *proto.view().tag = owners.len() };
            waiting.extend(proto.children());
            let index = proto.index();
            protos[index] = Some(proto);
        }
        owners.push(owner);
        protos
    }
}
