//! One stopwatch for a whole VM. Each lap goes to the innermost callback alone, so nothing is counted twice.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{Cost, Phases};

/// Later callbacks are not told apart.
const MOST_ROWS: usize = 10_000;

/// What tells a row from all others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// An owner, the address of a class's name or of code, and a hash of the callback's name or kind.
    Own(usize, usize, u64),
    /// An owner's part of another's row, as when it has patched a class's `on_update`.
    Part(usize, usize),
}

/// What a row stands for.
#[derive(Clone, Default)]
pub(super) struct Label {
    pub class: Option<Arc<str>>,
    /// Empty for the rest of an owner's work.
    pub name: String,
    pub place: Option<String>,
}

pub(super) struct Row {
    pub owner: usize,
    pub label: Label,
    pub cost: Cost,
}

pub(super) struct Rows {
    /// The first, one for each owner, take the work that is no callback's.
    pub list: Vec<Row>,
    places: FxHashMap<Key, usize>,
}

impl Rows {
    #[inline]
    pub fn find(&mut self, key: Key, owner: usize, label: impl FnOnce(&[Row]) -> Label) -> usize {
        if let Some(&row) = self.places.get(&key) {
            return row;
        }
        if self.places.len() >= MOST_ROWS {
            return owner;
        }
        self.places.insert(key, self.list.len());
        self.list.push(Row { owner, label: label(&self.list), cost: Cost::default() });
        self.list.len() - 1
    }
}

/// The time and allocation of one VM's callbacks, and the phases of its tick.
pub struct Tally {
    pub(super) rows: RefCell<Rows>,
    pub(super) phases: RefCell<Phases>,
    /// The row of the innermost callback.
    pub(super) current: Cell<Option<usize>>,
    /// Whether the lap has only just begun, with a change of owner whose undoing will end it.
    pub(super) is_fresh: Cell<bool>,
    since: Cell<Instant>,
    allocated: Cell<u64>,
}

impl Tally {
    pub fn new(owners: usize) -> Self {
        let list = (0..owners).map(|owner| Row { owner, label: Label::default(), cost: Cost::default() }).collect();
        Self {
            rows: RefCell::new(Rows { list, places: FxHashMap::default() }),
            phases: RefCell::default(),
            current: Cell::new(None),
            is_fresh: Cell::new(false),
            since: Cell::new(Instant::now()),
            allocated: Cell::new(0),
        }
    }

    /// Ends a lap that `owner` ran, and that ends a call in its name if `is_leaving`.
    #[inline]
    pub(super) fn lap(&self, owner: Option<usize>, allocated: u64, is_leaving: bool) {
        let now = Instant::now();
        let (since, before) = (self.since.replace(now), self.allocated.replace(allocated));
        let Some(mut row) = self.current.get().or(owner) else { return };
        let (mut rows, mut calls) = (self.rows.borrow_mut(), 0);
        if let Some(owner) = owner.filter(|owner| *owner != rows.list[row].owner) {
            calls = is_leaving.into();
            row = rows.find(Key::Part(owner, row), owner, |list| list[row].label.clone());
        }
        rows.list[row].cost += Cost { calls, time: now - since, allocated: allocated - before };
    }

    /// Notes that work begins in an owner's name, after `before`'s. Returns what [`Tally::leave`] needs.
    #[inline]
    pub fn enter(&self, before: Option<usize>, owner: usize, allocated: impl FnOnce() -> u64) -> Option<usize> {
        self.is_fresh.set(before != Some(owner));
        if self.is_fresh.get() {
            self.lap(before, allocated(), false);
        }
        self.current.get()
    }

    /// Notes that it has ended.
    #[inline]
    pub fn leave(&self, before: Option<usize>, owner: usize, outer: Option<usize>, allocated: impl FnOnce() -> u64) {
        if before != Some(owner) {
            self.lap(Some(owner), allocated(), true);
        }
        self.current.set(outer);
        self.is_fresh.set(false);
    }
}
