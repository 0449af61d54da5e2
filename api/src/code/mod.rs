//! Scripts as code: compiling them, and knowing their functions well enough to find them again after an edit.

pub mod bytecode;
mod cache;
pub mod coverage;
pub mod matching;
mod outline;
mod rewrite;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use cache::{STACK_BYTES, compile, compiling_ahead};
pub use outline::{Compiled, Outline, SyntaxError, fingerprint};
pub use rewrite::lua_habits;

use crate::vm::{Charge, Proto, Vm};

/// Where a piece of code comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The mod whose globals it sees; `None` for the host's own.
    pub owner: Option<usize>,
    /// The path within that mod, `@std/PATH`, or `=NAME` for code compiled from a string.
    pub path: String,
}

impl Origin {
    pub fn is_file(&self) -> bool {
        !self.path.starts_with('=')
    }

    pub fn is_library(&self) -> bool {
        self.path.starts_with("@std/")
    }
}

/// One text, loaded into the VM.
pub struct Unit {
    pub origin: Origin,
    /// What errors call it.
    pub name: String,
    pub text: Arc<str>,
    pub compiled: Arc<Compiled>,
    /// Whether a save brought it, and the file has changed since.
    pub is_stale: bool,
    protos: Vec<Option<Proto>>,
    /// For the text, its bytecode and its outline, which last as long as the VM.
    _charge: Option<Charge>,
}

impl Unit {
    pub fn outline(&self) -> &Outline {
        &self.compiled.outline
    }

    /// What a function is assigned or passed to, for people to read, as in `events.on(tick)`; empty if nothing.
    pub fn function_label(&self, index: usize) -> String {
        let label = self.outline().functions.get(index).map_or("", |function| &function.label);
        label.replace("(,", "(").replace(",)", ")")
    }

    pub fn proto(&self, index: usize) -> Option<&Proto> {
        self.protos.get(index)?.as_ref()
    }

    /// The whole chunk.
    pub fn main(&self) -> &Proto {
        self.proto(self.protos.len() - 1).expect("a chunk has a main function")
    }
}

type UnitKey = (Origin, Arc<str>);

/// All code of one VM.
#[derive(Default)]
pub struct Code {
    /// By tag, less one.
    units: RefCell<Vec<Rc<Unit>>>,
    known: RefCell<FxHashMap<UnitKey, Rc<Unit>>>,
}

impl Code {
    /// Loads a text, unless it has been loaded before.
    pub fn load(
        &self,
        vm: &Vm,
        origin: Origin,
        name: String,
        text: Arc<str>,
        is_stale: bool,
    ) -> Result<Rc<Unit>, SyntaxError> {
        let key = (origin, text);
        if let Some(unit) = self.known.borrow().get(&key) {
            return Ok(unit.clone());
        }
        let (origin, text) = key.clone();
        let compiled = compile(&text, origin.is_file())?;
        let protos = vm.load(&name, &compiled.bytecode, origin.owner, compiled.outline.showcase);
        let _charge =
            vm.guard().owner().map(|owner| vm.guard().ledger.charge(owner, 1024 + name.len() + 3 * text.len()));
        let unit = Rc::new(Unit { origin, name, text, compiled, is_stale, protos, _charge });
        self.units.borrow_mut().push(unit.clone());
        self.known.borrow_mut().insert(key, unit.clone());
        vm.note_load(unit.main().tag());
        Ok(unit)
    }

    /// The unit with a tag; `None` for a host function's.
    pub fn unit(&self, tag: usize) -> Option<Rc<Unit>> {
        self.units.borrow().get(tag.checked_sub(1)?).cloned()
    }

    /// The unit that a function is part of.
    pub fn unit_of(&self, proto: &Proto) -> Rc<Unit> {
        self.unit(proto.tag()).expect("all code is loaded through `Code`")
    }
}
