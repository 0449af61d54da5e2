//! Telling the elements of a list apart by what they are, so that a new mod or an edit cannot swap two.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::fingerprint;
use crate::code::matching::Pairing;
use crate::realm::Realm;
use crate::vm::{Function, Table, Value};

/// A [`tidelock_store::Item`], with its maker by name.
#[derive(Clone)]
pub struct Item {
    pub maker: String,
    pub place: u32,
    pub of: u32,
    pub print: u64,
    pub twin: u32,
    pub label: u64,
}

/// How many entries of one table count toward a print.
const PRINTED_ENTRIES: usize = 64;

/// Fields in which a registry may number its items. Such a number moves when another mod registers first, so it is no
/// part of a print, and is a label only for lack of a name.
const SERIALS: [&str; 2] = ["id", "index"];

impl Realm {
    /// A function's print and label.
    fn marks_of(&self, function: &Function) -> (u64, String) {
        let Some(proto) = function.proto() else { return (0, String::new()) };
        let unit = self.code.unit_of(&proto);
        let outline = &unit.outline().functions[proto.index()];
        (outline.print, outline.label.clone())
    }

    fn feed(&self, hasher: &mut blake3::Hasher, value: &Value, depth: usize) {
        hasher.update(value.type_name().as_bytes());
        match value {
            Value::String(text) => _ = hasher.update(text.bytes()),
            Value::Function(function) => {
                hasher.update(&self.marks_of(function).0.to_le_bytes());
                // Closures of one function differ by what they hold.
                let held = function.upvalues().into_iter().filter(|value| value.address().is_none());
                held.for_each(|value| self.feed(hasher, &value, 0));
            }
            Value::Table(table) if depth > 0 => {
                // A large table within an item is likely to be one that all the items share.
                if depth == 1 && table.keys().nth(PRINTED_ENTRIES).is_some() {
                    return;
                }
                let is_number = |key: &Value| table.get(key).as_number().is_some();
                let is_serial = |key: &Value| key.to_text().is_some_and(|key| SERIALS.contains(&&*key));
                let keys = self.sorted_keys(table).0.into_iter();
                let keys = keys.filter(|key| key.address().is_none() && !(is_number(key) && is_serial(key)));
                let keys: Vec<_> = match self.pending.id_of(table) {
                    Some(_) => [&self.pending.keys.event, &self.pending.keys.period, &self.pending.keys.callback]
                        .map(Value::clone)
                        .into(),
                    None => keys.take(PRINTED_ENTRIES).collect(),
                };
                for key in keys {
                    self.feed(hasher, &key, 0);
                    self.feed(hasher, &table.get(&key), depth - 1);
                }
            }
            other if other.address().is_none() => _ = hasher.update(self.vm.primitive_text(other).bytes()),
            _ => {}
        }
    }

    fn label_of(&self, value: &Value) -> u64 {
        let (keys, mut hasher) = (&self.pending.keys, blake3::Hasher::new());
        match value {
            Value::Function(function) => _ = hasher.update(self.marks_of(function).1.as_bytes()),
            Value::Table(record) if self.pending.id_of(record).is_some() => {
                self.feed(&mut hasher, &record.get(&keys.event), 0);
                hasher.update(&self.label_of(&record.get(&keys.callback)).to_le_bytes());
            }
            Value::Table(table) => {
                let names = ["id", "name", "index"].into_iter().map(|key| table.field(key));
                let names = names.filter(|name| !name.is_nil() && name.address().is_none());
                let Some(name) = names.min_by_key(|name| name.as_str().is_none()) else { return 0 };
                self.feed(&mut hasher, &name, 0);
            }
            _ => return 0,
        }
        fingerprint(&hasher)
    }

    /// The objects made while loading that a table lists, has as keys or holds under the API's own objects, each with its
    /// maker and marks.
    pub(super) fn items_of(&self, table: &Table) -> Vec<(Value, usize, Item)> {
        let born = |value: Value| Some((self.vm.birth(value.address()?)?, value));
        let is_host = |key: &Value| key.address().is_some_and(|key| self.hosts.borrow().name_of(key).is_some());
        let keys = table.hashed_entries().map(|(key, value)| if is_host(&key) { value } else { key });
        let mut keys: Vec<_> = keys.filter_map(born).collect();
        keys.sort_by_key(|(birth, _)| birth.order);
        let (mut places, mut twins) = (FxHashMap::<usize, u32>::default(), FxHashMap::<(usize, u64), u32>::default());
        let count = |counter: &mut u32| std::mem::replace(counter, *counter + 1);
        let mut items = Vec::new();
        for (birth, value) in table.sequence().filter_map(born).chain(keys) {
            let mut hasher = blake3::Hasher::new();
            self.feed(&mut hasher, &value, 2);
            let (maker, print, label) = (birth.maker, fingerprint(&hasher), self.label_of(&value));
            let (place, twin) =
                (count(places.entry(maker).or_default()), count(twins.entry((maker, print)).or_default()));
            items.push((value, maker, Item { maker: self.mods[maker].id.clone(), place, of: 0, print, twin, label }));
        }
        items.iter_mut().for_each(|(_, maker, item)| item.of = places[maker]);
        items
    }
}

/// The makers whose items are what and where they were, but do not have all the labels that they had.
fn renumbered<'a>(old: &'a [Item], new: &[Item]) -> FxHashSet<&'a str> {
    let placed: FxHashSet<_> = new.iter().map(|item| (&item.maker, item.place, item.of, item.print)).collect();
    let labels: FxHashSet<_> = new.iter().map(|item| (&item.maker, item.label)).collect();
    let relabelled = old.iter().filter(|item| !labels.contains(&(&item.maker, item.label)));
    let mut makers: FxHashSet<_> = relabelled.map(|item| item.maker.as_str()).collect();
    for item in old.iter().filter(|item| !placed.contains(&(&item.maker, item.place, item.of, item.print))) {
        makers.remove(item.maker.as_str());
    }
    makers
}

type Rule<'a> = &'a dyn Fn(&Item) -> Option<[u64; 3]>;

/// For each old item, the new one that it surely is.
pub fn match_items(old: &[Item], new: &[Item]) -> Vec<Option<usize>> {
    let renumbered = renumbered(old, new);
    let rules: [Rule; 7] = [
        &|item| renumbered.contains(item.maker.as_str()).then_some([item.place.into(), 0, 0]),
        &|item| (item.label != 0).then_some([item.print, item.label, 0]),
        &|item| Some([item.print, item.place.into(), item.of.into()]),
        &|item| Some([item.print, 0, 0]),
        &|item| (item.label != 0).then_some([item.label, 0, 0]),
        &|item| Some([item.print, item.twin.into(), 0]),
        &|item| Some([item.label, item.place.into(), item.of.into()]),
    ];
    let mut pairing = Pairing::new(old.len(), new.len());
    for rule in rules {
        let keyed = [old, new].map(|items| {
            items.iter().enumerate().filter_map(move |(index, item)| Some((index, (&item.maker, rule(item)?))))
        });
        pairing.pair(keyed, usize::MAX);
    }
    pairing.found
}
