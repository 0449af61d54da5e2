//! Iteration in the order of the keys.
//!
//! Luau's own order depends on addresses and on the collector. A loop goes over a sorted list of the table's keys
//! instead. Tables with the same keys share that list, so a loop usually sorts nothing and makes no garbage.
//! `native/keys.cpp` answers the calls for which all is cached; the others come here.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_vfs::Problem;

use super::{Realm, hidden};
use crate::declare::{FromLua, bad_argument, bind};
use crate::vm::keys::{KeyList, KeyMemo};
use crate::vm::{Call, Str, Table, Value, Vm};

/// How much the shared lists may hold before they are dropped.
const CACHED_BYTES: usize = 32 << 20;

/// Where a key comes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank<'a> {
    Number(i64),
    String(&'a [u8]),
    Bool(bool),
    Entity(i64),
    /// Made while loading.
    Loaded(u64),
    Player(i64),
    Handle(i64),
    Vector([i64; 3]),
    Host(Rc<str>),
    Unordered(usize),
}

/// An integer that sorts as the number does.
fn sortable(number: f64) -> i64 {
    let bits = (number + 0.0).to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

/// The caches behind ordered iteration.
pub struct Order {
    /// The metatable that marks a list of keys.
    pub marker: Table,
    /// The fields that an entity has only while it is being updated.
    pub lent: [Str; 2],
    lists: RefCell<FxHashMap<u64, KeyList>>,
    cached: Cell<usize>,
    memo: KeyMemo,
    warned: RefCell<FxHashSet<usize>>,
}

impl Order {
    pub(super) fn new(vm: &Vm) -> Self {
        Self {
            marker: vm.record([("__metatable", false.into())]).frozen(),
            lent: [vm.str("position"), vm.str("velocity")],
            lists: RefCell::default(),
            cached: Cell::new(0),
            memo: KeyMemo::new(vm),
            warned: RefCell::default(),
        }
    }

    /// No cursor outlasts a tick, so that a save need not hold any.
    pub fn forget_cursors(&self) {
        self.memo.forget_cursors();
    }

    /// Makes a list of keys. All mods share it, and a script that calls `__iterate` itself gets hold of it.
    pub fn key_list(&self, keys: Vec<Value>) -> Table {
        let list = self.marker.vm().list(keys);
        list.set_metatable(Some(&self.marker));
        list.frozen()
    }
}

impl Realm {
    fn rank<'a>(&self, key: &'a Value) -> Rank<'a> {
        let id = |table: &Table, key: &Value| table.get(key).as_number().map(sortable);
        let object = match key {
            Value::Number(number) => return Rank::Number(sortable(*number)),
            Value::String(string) => return Rank::String(string.bytes()),
            Value::Bool(value) => return Rank::Bool(*value),
            Value::Vector(vector) => return Rank::Vector(vector.to_array().map(|part| sortable(part.into()))),
            Value::Table(table) => {
                id(table, &hidden::ENTITY).map(Rank::Entity).or_else(|| id(table, &hidden::PLAYER).map(Rank::Player))
            }
            _ => None,
        };
        let address = key.address().unwrap_or(0);
        object
            .or_else(|| self.data.tables.name_of(address).map(Rank::Host))
            .or_else(|| self.vm.birth(address).map(|birth| Rank::Loaded(birth.order)))
            .or_else(|| self.pending.id_of(key.as_table()?).map(|id| Rank::Handle(id as i64)))
            .or_else(|| self.hosts.borrow().name_of(address).cloned().map(Rank::Host))
            .unwrap_or(Rank::Unordered(address))
    }

    fn visible_keys<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = Value> + 'a {
        let is_entity = !table.get(&hidden::ENTITY).is_nil();
        let is_handle = table.has_metatable(self.pending.metatable());
        table.keys().filter(move |key| match key {
            Value::Hidden(_) => false,
            Value::String(name) => !(is_handle || is_entity && self.order.lent.contains(name)),
            _ => true,
        })
    }

    /// A table's keys, in order, and whether that order is promised.
    pub fn sorted_keys(&self, table: &Table) -> (Vec<Value>, bool) {
        let keys: Vec<_> = self.visible_keys(table).collect();
        let mut ranks: Vec<_> = keys.iter().map(|key| (self.rank(key), key)).collect();
        ranks.sort_by(|a, b| a.0.cmp(&b.0));
        let promised = !matches!(ranks.iter().nth_back(1), Some((Rank::Unordered(_), _)));
        (ranks.into_iter().map(|(_, key)| key.clone()).collect(), promised)
    }

    /// Puts keys and values in the order of the keys.
    pub(super) fn sort_entries(&self, entries: &mut [(Value, Value)]) {
        entries.sort_by(|a, b| self.rank(&a.0).cmp(&self.rank(&b.0)));
    }

    fn warn_of_disorder(&self) {
        if self.is_simulation && self.order.warned.borrow_mut().insert(self.calling_mod()) {
            let problem = Problem::warning(
                "this loop goes over tables or functions made during play, in an order that differs between runs",
            );
            self.setup
                .output
                .problem(self.here(problem.help("key the table by a number, a string or an entity, or keep a list")));
        }
    }

    /// The shared list of a table's keys.
    pub fn key_list(&self, table: &Table) -> Table {
        let order = &self.order;
        let hash = KeyList::hash_of(table);
        if let Some(keys) = order.lists.borrow().get(&hash).filter(|keys| keys.serves(table)) {
            order.memo.note_list(table, keys);
            return keys.list.clone();
        }
        let (keys, promised) = self.sorted_keys(table);
        // The list keeps its keys alive, and weak tables must be free to lose theirs.
        let is_weak = table.metatable().is_some_and(|metatable| !metatable.field("__mode").is_nil());
        let list = order.key_list(keys);
        if !promised {
            self.warn_of_disorder();
        } else if !is_weak && !table.has_metatable(self.pending.metatable()) {
            let keys = KeyList::new(table, list.clone());
            if order.cached.replace(order.cached.get() + keys.bytes()) > CACHED_BYTES {
                order.lists.borrow_mut().clear();
                order.memo.forget_lists();
                order.cached.set(keys.bytes());
            }
            order.memo.note_list(table, &keys);
            order.lists.borrow_mut().insert(hash, keys);
        }
        list
    }

    fn first_key(&self, table: &Table) -> Option<Value> {
        let is_plain = table.get(&hidden::ENTITY).is_nil() && !table.has_metatable(self.pending.metatable());
        let least = is_plain.then(|| table.least_number_or_string()).flatten();
        least.iter().for_each(|key| self.order.memo.note_first(table, key));
        least.or_else(|| self.visible_keys(table).min_by(|a, b| self.rank(a).cmp(&self.rank(b))))
    }

    fn key_after(&self, table: &Table, key: &Value) -> Option<Value> {
        let keys = self.order.memo.cursor_list(table).unwrap_or_else(|| self.key_list(table));
        let (rank, mut low, mut high) = (self.rank(key), 0, keys.list_size());
        while low < high {
            let middle = (low + high) / 2;
            if self.rank(&keys.at(middle + 1)) > rank { high = middle } else { low = middle + 1 }
        }
        self.order.memo.advance(table, &keys, low)
    }
}

fn table_argument(call: &Call, function: &str) -> Result<Table, String> {
    Table::from_lua(&(), call.argument(0)).map_err(|why| bad_argument("", function, "table", &why))
}

pub(super) fn install(realm: &Rc<Realm>) {
    let (vm, libraries) = (&realm.vm, &realm.libraries);
    let next_function = bind(realm, "next", |realm, call| {
        let (table, key) = (table_argument(call, "next")?, call.argument(1));
        let next = if key.is_nil() { realm.first_key(&table) } else { realm.key_after(&table, &key) };
        call.give(next.clone());
        next.into_iter().for_each(|key| call.give(table.get(&key)));
        Ok(())
    });
    let next = Value::from(next_function.clone());
    libraries.set_field("next", next.clone());

    let iterator = next.clone();
    let pairs = bind(realm, "pairs", move |_, call| {
        let table = table_argument(call, "pairs")?;
        [iterator.clone(), table.into(), Value::Nil].into_iter().for_each(|value| call.give(value));
        Ok(())
    });
    libraries.set_field("pairs", pairs.clone());

    // Gives a rewritten loop a table and its keys, or else `nil` and what the loop would have gone over.
    let (iter_key, call_key) = (vm.string("__iter"), vm.string("__call"));
    let iterate = bind(realm, "for", move |realm, call| {
        let mut parts = [0, 1, 2].map(|position| call.argument(position));
        let metatable = parts[0].as_table().and_then(Table::metatable);
        let metamethod = |key| metatable.as_ref().map_or(Value::Nil, |metatable| metatable.get(key));
        let mut plain = parts[0].as_table().cloned().filter(|_| metamethod(&call_key).is_nil());
        if let Value::Function(start) = metamethod(&iter_key) {
            let mut results = realm.vm.call_through(&start, &parts[..1]).into_iter();
            parts = std::array::from_fn(|_| results.next().unwrap_or_default());
            plain = parts[0].as_table().cloned().filter(|table| table.metatable().is_none());
        } else if !metamethod(&iter_key).is_nil() {
            return Err("`__iter` must be a function".into());
        }
        match plain.or_else(|| parts[1].as_table().cloned().filter(|_| parts[0] == next && parts[2].is_nil())) {
            Some(table) => [table.clone(), realm.key_list(&table)].into_iter().for_each(|value| call.give(value)),
            None => [Value::Nil].into_iter().chain(parts).for_each(|value| call.give(value)),
        }
        Ok(())
    });
    let writer = |name| libraries.child("table").field(name).into_function().expect("Luau has this function");
    realm.order.memo.hasten([&next_function, &pairs, &iterate], [&writer("insert"), &writer("move")]);
    let helpers = vm.record([("__iterate", iterate.into()), ("__rawget", libraries.field("rawget"))]);
    helpers.named_entries().into_iter().for_each(|(name, function)| libraries.set_field(&name, function));
    let behind_strings = vm.record([("__index", helpers.frozen().into()), ("__metatable", false.into())]).frozen();
    libraries.child("string").set_metatable(Some(&behind_strings));
}
