//! Paths that are waited for.
//!
//! A request is the record of a task or a timer, with the job [`PATH`]. It is worked out from the world as it was when
//! it was made, which no save holds. So a capture first finishes every request, and writes the result in its record.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{Agent, Errand, Plan, Planner, Route, is_usable};

use crate::declare::Result;
use crate::profile::Work;
use crate::realm::pending::Entry;
use crate::sim::Sim;
use crate::vm::Value;

/// No module has this name.
const PATH: &str = ":path";
/// How many of one mod's requests fall due on a tick.
const MOST_IN_A_TICK: usize = 8;
/// How many one mod may have waiting.
const MOST_WAITING: usize = 1024;
/// What a request takes outside Lua, with a usual result.
const REQUEST_BYTES: usize = 1000;

#[derive(Default)]
struct Book {
    /// By record, those whose results are not in it.
    plans: BTreeMap<u64, Arc<Plan>>,
    /// How many there are of each owner and due tick.
    turns: BTreeMap<(usize, u64), usize>,
}

#[derive(Default)]
pub struct Requests {
    planner: RefCell<Planner>,
    book: Rc<RefCell<Book>>,
}

/// Strikes a request from the book when its wait ends, however it ends.
struct Ticket {
    book: Rc<RefCell<Book>>,
    id: u64,
    turn: (usize, u64),
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let Book { plans, turns } = &mut *self.book.borrow_mut();
        plans.remove(&self.id);
        if let Some(others) = turns.remove(&self.turn).map(|count| count - 1).filter(|others| *others > 0) {
            turns.insert(self.turn, others);
        }
    }
}

fn encode(route: Option<Route>) -> Vec<u8> {
    let Some(Route { points, is_complete }) = route else { return Vec::new() };
    let numbers = points.into_iter().flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes);
    [u8::from(is_complete)].into_iter().chain(numbers).collect()
}

fn decode(bytes: &[u8]) -> Option<Route> {
    let (&is_complete, rest) = bytes.split_first()?;
    let points =
        rest.as_chunks::<4>().0.as_chunks::<3>().0.iter().map(|point| Vec3::from(point.map(f32::from_le_bytes)));
    let points: Vec<_> = points.collect();
    let is_sound = points.len() >= 2 && points.iter().all(|point| is_usable(*point / 2.0));
    is_sound.then_some(Route { points, is_complete: is_complete != 0 })
}

impl Sim {
    /// The first tick, after a delay, on which a mod has room for another result.
    pub(super) fn turn_for_path(&self, owner: usize, delay: u64) -> Result<u64> {
        let turns = &self.nav.requests.book.borrow().turns;
        if turns.range((owner, 0)..=(owner, u64::MAX)).map(|(_, count)| count).sum::<usize>() >= MOST_WAITING {
            return Err(format!(
                "mod `{}` is already waiting for 1,024 paths\nhelp: wait for a result, or cancel its request, before \
                 asking again; {MOST_IN_A_TICK} arrive in a tick",
                self.mods[owner].id
            ));
        }
        let mut due = self.tick.get() + delay;
        while turns.get(&(owner, due)).is_some_and(|count| *count >= MOST_IN_A_TICK) {
            due += 1;
        }
        Ok(due)
    }

    pub(super) fn queue_path(&self, entry: &Entry, agent: Agent, errand: Errand, due: u64) {
        self.pending.set_wait(entry, Some(due), Value::Nil);
        entry.record.set(&self.pending.keys.job, self.vm.string(PATH));
        let plan = self.nav.requests.planner.borrow_mut().submit(self.survey_ground(agent), errand, due);
        self.book_path(entry, self.nav.navigator.borrow_mut().take_copied());
        self.nav.requests.book.borrow_mut().plans.insert(entry.id, plan);
    }

    /// Counts a request against its mod, with so many more bytes.
    pub(in crate::sim) fn book_path(&self, entry: &Entry, bytes: usize) {
        let turn = (entry.owner, self.pending.number(&entry.record, &self.pending.keys.due).unwrap_or(0));
        self.pending.hold_for_wait(entry, || {
            let book = self.nav.requests.book.clone();
            *book.borrow_mut().turns.entry(turn).or_default() += 1;
            (Ticket { book, id: entry.id, turn }, self.vm.guard().ledger.charge(entry.owner, REQUEST_BYTES + bytes))
        });
    }

    pub(in crate::sim) fn waits_for_path(&self, entry: &Entry) -> bool {
        self.pending.is(&entry.record, &self.pending.keys.job, PATH)
    }

    pub(in crate::sim) fn is_path_late(&self, tick: u64) -> bool {
        let Requests { planner, book } = &self.nav.requests;
        book.borrow().plans.values().any(|plan| planner.borrow().is_late(plan, tick))
    }

    /// Waits for a request's result, and writes it in the record.
    pub(in crate::sim) fn finish_path(&self, entry: &Entry) {
        let Some(plan) = self.nav.requests.book.borrow_mut().plans.remove(&entry.id) else { return };
        let (route, time) = self.nav.requests.planner.borrow().finish(&plan);
        self.note_work(entry.owner, "job", "nav.path", time);
        self.warn_of_overfull_tile();
        self.vm.as_owner(entry.owner, || entry.record.set(&self.pending.keys.input, self.vm.string(encode(route))));
    }

    pub(in crate::sim) fn finish_paths(&self) {
        let ids: Vec<_> = self.nav.requests.book.borrow().plans.keys().copied().collect();
        ids.into_iter().filter_map(|id| self.pending.get(id)).for_each(|entry| self.finish_path(&entry));
    }

    /// Hands a finished request's result to its task or callback.
    pub(in crate::sim) fn deliver_path(&self, entry @ Entry { owner, record, .. }: &Entry) {
        let keys = &self.pending.keys;
        let route = record.get(&keys.input).as_str().and_then(|bytes| decode(bytes.bytes()));
        let results = match route {
            Some(route) => [self.vm.as_owner(*owner, || self.vm.list(route.points)).into(), route.is_complete.into()],
            None => [Value::Nil, false.into()],
        };
        if !record.get(&keys.thread).is_nil() {
            return self.resume(entry, &results);
        }
        let callback = record.get(&keys.callback);
        self.pending.cancel(record);
        if let Value::Function(callback) = callback {
            let work = Work::Function { kind: "callback", function: &callback };
            self.run_as(work, *owner, &callback, &results, || self.describe_entry(entry, "in the `nav.request`"));
        }
    }
}
