//! Where a realm's time and memory go.

use std::sync::Arc;

use crate::realm::Realm;
use crate::vm::Function;

/// What is being measured.
pub enum Work<'a> {
    /// A callback of a class, for `calls` entities in a row.
    Entities { class: &'a Arc<str>, callback: &'a str, calls: usize },
    /// A function that no class holds. `kind` is a word such as `timer` or `task`.
    Function { kind: &'a str, function: &'a Function },
}

impl Realm {
    /// Runs `run`, which does `work` for `owner`.
    #[inline]
    pub fn measure<T>(&self, _owner: usize, _work: Work, run: impl FnOnce() -> T) -> T {
        run()
    }

    /// Ends the tick's present phase, and begins the one named, if any.
    pub fn phase(&self, _name: Option<&'static str>) {}
}
