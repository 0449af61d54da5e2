//! Tables. Every access is raw, and writes pass `table.freeze`.

use super::ffi::{self, Raw};
use super::value::Object;
use super::{Value, Vm};

/// The most elements or entries that Luau gives a table.
const MOST: usize = 1 << 26;

/// The bytes of an empty table.
const HEADER_BYTES: usize = 48;

/// A Lua table.
#[derive(Clone, PartialEq)]
pub struct Table(pub(super) Object);

impl Vm {
    /// Makes an empty table.
    pub fn table(&self) -> Table {
        self.table_with_room(0, 0)
    }

    /// Makes an empty table with room for a list and for other entries.
    pub fn table_with_room(&self, list: usize, entries: usize) -> Table {
        let (list, entries) = (list.min(MOST) as i32, entries.min(MOST) as i32);
        // SAFETY: the new table is rooted before the collector can run.
        Table(unsafe { self.hold(ffi::tl_new_table(self.state(), list, entries), ffi::TABLE) })
    }

    /// Makes a list.
    pub fn list<T: Into<Value>>(&self, items: impl IntoIterator<Item = T>) -> Table {
        let items = items.into_iter();
        let table = self.table_with_room(items.size_hint().0, 0);
        items.enumerate().for_each(|(index, item)| table.set_at(index + 1, item));
        table
    }

    /// Makes a table with named fields.
    pub fn record<const N: usize>(&self, fields: [(&str, Value); N]) -> Table {
        let table = self.table_with_room(0, N);
        fields.into_iter().for_each(|(name, value)| table.set_field(name, value));
        table
    }
}

impl Table {
    fn view(&self) -> *mut ffi::TableView {
        self.0.at.cast()
    }

    fn read<T>(&self, field: impl FnOnce(&ffi::TableView) -> T) -> T {
        // SAFETY: the table is rooted, and no caller runs Lua in `field`.
        field(unsafe { &*self.view() })
    }

    /// The VM that it belongs to.
    pub fn vm(&self) -> &Vm {
        &self.0.vm
    }

    /// See [`Value::address`].
    pub fn address(&self) -> usize {
        self.0.at as usize
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Value {
        // SAFETY: what a rooted table holds is alive.
        unsafe { self.vm().root(*ffi::tl_get(self.0.at, &key.raw())) }
    }

    /// Sets a value. Keys that Lua refuses, `nil` and NaN, are ignored.
    #[inline]
    pub fn set(&self, key: &Value, value: impl Into<Value>) {
        self.set_borrowed(key, &value.into());
    }

    /// [`Table::set`], for a value that the caller keeps.
    #[inline]
    pub fn set_borrowed(&self, key: &Value, value: &Value) {
        let usable = match key {
            Value::Nil => false,
            Value::Number(number) => !number.is_nan(),
            Value::Vector(vector) => !vector.is_nan(),
            _ => true,
        };
        if usable {
            // SAFETY: all three are rooted.
            unsafe { ffi::tl_set(self.vm().state(), self.0.at, &key.raw(), &value.raw()) }
        }
    }

    pub fn field(&self, name: &str) -> Value {
        self.get(&self.vm().string(name))
    }

    pub fn set_field(&self, name: &str, value: impl Into<Value>) {
        self.set(&self.vm().string(name), value);
    }

    /// The table in a field, which is made if the field holds anything else.
    pub fn child(&self, name: &str) -> Table {
        self.field(name).into_table().unwrap_or_else(|| {
            let child = self.vm().table();
            self.set_field(name, child.clone());
            child
        })
    }

    /// An element, counted from 1.
    pub fn at(&self, index: usize) -> Value {
        self.get(&Value::Number(index as f64))
    }

    pub fn set_at(&self, index: usize, value: impl Into<Value>) {
        self.set(&Value::Number(index as f64), value);
    }

    /// Appends to a list with no holes.
    pub fn push(&self, value: impl Into<Value>) {
        // SAFETY: the table is rooted.
        self.set_at(unsafe { ffi::tl_length(self.0.at) } as usize + 1, value);
    }

    /// The elements from 1 up to the first `nil`.
    pub fn sequence(&self) -> impl Iterator<Item = Value> + '_ {
        (1..).map(|index| self.at(index)).take_while(|value| !value.is_nil())
    }

    /// Its own size, without what it holds.
    pub fn bytes(&self) -> usize {
        let nodes = match self.read(|view| view.log2_nodes) {
            // Tables with no entries share one node.
            0 => self.hashed_entries().count(),
            log2 => 1 << log2,
        };
        HEADER_BYTES + self.list_size() * size_of::<Raw>() + nodes * size_of::<ffi::Node>()
    }

    /// The size of the array part.
    pub fn list_size(&self) -> usize {
        self.read(|view| view.list_size as usize)
    }

    pub fn resize_list(&self, size: usize) {
        // SAFETY: the table is rooted.
        unsafe { ffi::tl_resize_list(self.vm().state(), self.0.at, size.min(MOST) as i32) }
    }

    /// Luau's hint for `#`; 0 for none.
    pub fn boundary(&self) -> u32 {
        self.read(|view| view.boundary.min(0).unsigned_abs())
    }

    pub fn set_boundary(&self, boundary: u32) {
        if (1..=self.list_size()).contains(&(boundary as usize)) {
            // SAFETY: any position in the array part is a valid hint. It shares its field with the search for free
            // nodes, which then finds none and rehashes.
            unsafe { (*self.view()).boundary = -(boundary as i32) };
        }
    }

    /// The key and value at a position that counts the array part first; the table may change between calls.
    #[inline]
    fn raw_entry(&self, position: usize) -> Option<(Raw, Raw)> {
        // SAFETY: each index is checked against the part's present size.
        self.read(|view| unsafe {
            match position.checked_sub(view.list_size as usize) {
                None => Some((Value::Number(position as f64 + 1.0).raw(), *view.list.add(position))),
                Some(index) if index < 1 << view.log2_nodes => {
                    let node = &*view.nodes.add(index);
                    Some((Raw { tag: node.key.tag & 15, ..node.key }, node.value))
                }
                Some(_) => None,
            }
        })
    }

    fn raw_entries(&self, start: usize) -> impl Iterator<Item = (Raw, Raw)> + '_ {
        (start..).map_while(|position| self.raw_entry(position)).filter(|(_, value)| value.tag != ffi::NIL)
    }

    fn entries_from(&self, start: usize) -> impl Iterator<Item = (Value, Value)> + '_ {
        // SAFETY: the key of a value that is not `nil` is alive, and so is the value.
        self.raw_entries(start).map(|(key, value)| unsafe { (self.vm().root(key), self.vm().root(value)) })
    }

    /// Every key and value. The order differs between runs, so it must not reach the game.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> + '_ {
        self.entries_from(0)
    }

    /// The entries outside the array part, in an order that differs between runs.
    pub fn hashed_entries(&self) -> impl Iterator<Item = (Value, Value)> + '_ {
        self.entries_from(self.list_size())
    }

    /// Every key, in an order that differs between runs.
    pub fn keys(&self) -> impl Iterator<Item = Value> + '_ {
        // SAFETY: the key of a value that is not `nil` is alive.
        self.raw_entries(0).map(|(key, _)| unsafe { self.vm().root(key) })
    }

    /// The least key that is a number, else the least that is a string. It takes hold of no other.
    pub fn least_number_or_string(&self) -> Option<Value> {
        let (mut number, mut string) = (None::<f64>, None::<(&[u8], Raw)>);
        for (key, _) in self.raw_entries(0) {
            if key.tag == ffi::NUMBER {
                number = Some(f64::from_bits(key.bits).min(number.unwrap_or(f64::INFINITY)));
            } else if key.tag == ffi::STRING && number.is_none() {
                // SAFETY: the table keeps its keys alive, and nothing changes it here.
                let bytes = unsafe { ffi::string_bytes(key.bits as ffi::Gc) };
                if string.is_none_or(|(least, _)| bytes.iter().lt(least)) {
                    string = Some((bytes, key));
                }
            }
        }
        // SAFETY: as above.
        number.map(Value::Number).or_else(|| string.map(|(_, key)| unsafe { self.vm().root(key) }))
    }

    /// The entries that have string keys, by key.
    pub fn named_entries(&self) -> Vec<(String, Value)> {
        let mut entries: Vec<_> =
            self.hashed_entries().filter_map(|(key, value)| Some((key.to_text()?, value))).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries
    }

    pub fn metatable(&self) -> Option<Table> {
        let metatable = self.read(|view| view.metatable);
        // SAFETY: a rooted table's metatable is alive.
        (!metatable.is_null()).then(|| Table(unsafe { self.vm().hold(metatable, ffi::TABLE) }))
    }

    #[inline]
    pub fn has_metatable(&self, metatable: &Table) -> bool {
        self.read(|view| view.metatable) == metatable.0.at
    }

    pub fn set_metatable(&self, metatable: Option<&Table>) {
        let metatable = metatable.map_or(std::ptr::null_mut(), |table| table.0.at);
        // SAFETY: both are rooted.
        unsafe { ffi::tl_set_metatable(self.vm().state(), self.0.at, metatable) }
    }

    pub fn is_frozen(&self) -> bool {
        self.read(|view| view.readonly != 0)
    }

    pub fn set_frozen(&self, frozen: bool) {
        // SAFETY: the table is rooted.
        unsafe { ffi::tl_freeze(self.0.at, frozen) }
    }

    /// Freezes it, and returns it.
    pub fn frozen(self) -> Self {
        self.set_frozen(true);
        self
    }

    /// Says whether code with these globals may assume that the libraries are as they were when it was loaded.
    pub fn set_trusts_libraries(&self, trusts: bool) {
        // SAFETY: the table is rooted, and Luau checks the flag at each use.
        unsafe { (*self.view()).safeenv = u8::from(trusts) }
    }

    /// Frees the room of entries that are gone, if it is small.
    pub fn trim(&self) {
        // SAFETY: the table is rooted, and no loop depends on where its entries lie.
        unsafe { ffi::tl_trim(self.vm().state(), self.0.at) }
    }
}
