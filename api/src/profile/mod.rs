//! Where a realm's time and memory go.

mod phases;
mod tally;
pub mod weight;

use std::hash::BuildHasher;
use std::ops::AddAssign;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxBuildHasher;

use self::phases::Phases;
pub use self::tally::Tally;
use self::tally::{Key, Label};
use crate::realm::Realm;
use crate::vm::{Deferred, Function};

/// The most characters of a name.
const LONGEST_NAME: usize = 120;

/// What is being measured.
pub enum Work<'a> {
    /// A callback of a class, for `calls` entities in a row.
    Entities { class: &'a Arc<str>, callback: &'a str, calls: usize },
    /// A function that no class holds. `kind` is a word such as `timer` or `task`.
    Function { kind: &'a str, function: &'a Function },
}

/// A callback, by names that outlast a reload.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    /// The mod in whose name it runs.
    pub mod_id: String,
    /// The full name of the class whose callback it is.
    pub class: Option<String>,
    /// What it is called; empty for the rest of the mod's work, such as loading.
    pub name: String,
    /// Where a function that no class holds begins, as `MOD_ID/PATH:LINE`.
    pub place: Option<String>,
}

/// What a callback has used, without the callbacks that it set off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// How often it ran.
    pub calls: u64,
    /// For how long.
    pub time: Duration,
    /// Bytes of Lua memory, whether they are kept or not.
    pub allocated: u64,
}

impl AddAssign for Cost {
    #[inline]
    fn add_assign(&mut self, more: Self) {
        self.calls += more.calls;
        self.time += more.time;
        self.allocated += more.allocated;
    }
}

/// What the living entities of exactly one class hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    /// The class's full name.
    pub class: String,
    /// How many there are.
    pub entities: usize,
    /// Bytes of their Lua tables and of what those alone lead to, estimated from a sample.
    pub memory: usize,
}

fn clip(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}

impl Label {
    fn title(&self) -> String {
        let parts = [self.class.as_deref(), Some(self.name.as_str()), self.place.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl Realm {
    fn tally(&self) -> &Tally {
        &self.vm.guard().tally
    }

    #[cold]
    fn label(&self, work: &Work) -> Label {
        let (kind, function) = match *work {
            Work::Entities { class, callback, .. } => {
                return Label { class: Some(class.clone()), name: clip(callback), place: None };
            }
            Work::Function { kind, function } => (kind, function),
        };
        let Some(proto) = function.proto() else { return Label { name: clip(kind), ..Label::default() } };
        let unit = self.code.unit_of(&proto);
        let written = unit.function_label(proto.index());
        let name = if kind == "callback" && !written.is_empty() { written } else { format!("{kind} {written}") };
        let place = unit.origin.is_file().then(|| format!("{}:{}", unit.name, proto.line()));
        Label { class: None, name: clip(name.trim_end()), place }
    }

    /// Runs `run`, which does `work` for `owner`. Straight after a change of owner, it reads no clock of its own.
    #[inline]
    pub fn measure<T>(&self, owner: usize, work: Work, run: impl FnOnce() -> T) -> T {
        let tally = self.tally();
        let (address, name, calls) = match work {
            Work::Entities { class, callback, calls } => (class.as_ptr() as usize, callback, calls),
            Work::Function { kind, function } => (function.code_address(), kind, 1),
        };
        let mut rows = tally.rows.borrow_mut();
        let row = rows.find(Key::Own(owner, address, FxBuildHasher.hash_one(name)), owner, |_| self.label(&work));
        rows.list[row].cost.calls += calls as u64;
        let span =
            tracing::trace_span!("callback", name = rows.list[row].label.title(), "mod" = self.mods[owner].id, calls);
        drop(rows);
        let _span = span.entered();

        let (is_fresh, outer) = (tally.is_fresh.take(), tally.current.get());
        let turn_to = |row| {
            tally.lap(self.vm.guard().owner(), self.vm.allocated(), false);
            tally.current.set(row);
        };
        if is_fresh {
            tally.current.set(Some(row))
        } else {
            turn_to(Some(row))
        }
        let _end = Deferred(|| {
            if !is_fresh {
                turn_to(outer);
            }
        });
        run()
    }

    /// Counts time that another thread spent for `owner`, on the `kind` of work that is called `name`.
    pub fn note_work(&self, owner: usize, kind: &str, name: &str, time: Duration) {
        let mut rows = self.tally().rows.borrow_mut();
        let label = |_: &[_]| Label { name: clip(&format!("{kind} {name}")), ..Label::default() };
        let row = rows.find(Key::Own(owner, 0, FxBuildHasher.hash_one((kind, name))), owner, label);
        rows.list[row].cost += Cost { calls: 1, time, allocated: 0 };
    }

    /// Ends the tick's present phase, and begins the one named, if any.
    pub fn phase(&self, name: Option<&'static str>) {
        self.tally().phases.borrow_mut().turn(name);
    }

    /// Hands over the phases that have ended since the last call.
    pub fn take_phases(&self, mut take: impl FnMut(&'static str, Duration)) {
        self.tally().phases.borrow_mut().ended.drain(..).for_each(|(name, time)| take(name, time));
    }

    /// What each callback has used. A subject may come more than once.
    pub fn costs(&self) -> Vec<(Subject, Cost)> {
        let rows = self.tally().rows.borrow();
        let used = rows.list.iter().filter(|row| row.cost != Cost::default());
        used.map(|row| {
            let Label { class, name, place } = row.label.clone();
            let (mod_id, class) = (self.mods[row.owner].id.clone(), class.as_deref().map(Into::into));
            (Subject { mod_id, class, name, place }, row.cost)
        })
        .collect()
    }

    /// Starts all counts again from zero.
    pub fn forget_costs(&self) {
        self.tally().rows.borrow_mut().list.iter_mut().for_each(|row| row.cost = Cost::default());
    }
}
