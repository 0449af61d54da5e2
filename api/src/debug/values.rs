//! Values, as the user sees and sets them. Showing one runs no script.

use std::cell::{Cell, RefCell};

use super::evaluate::Context;
use super::scopes::Scope;
use super::{Debugger, stack};
use crate::declare::describe;
use crate::realm::plain::{ENTITY_FIELDS, entity_id, path_step};
use crate::realm::{Realm, hidden};
use crate::vm::{Table, Value};

/// A table with more entries is shown in pages.
const MOST_UNPAGED: usize = 100;
/// The most rows that are given at once.
const MOST_ROWS: usize = 1000;
/// How many entries the summary of a table has.
const MOST_IN_BRIEF: usize = 5;
/// The bytes of a string that are shown: by itself, and in the summary of a table.
const MOST_TEXT: [usize; 2] = [10_000, 40];

const PLAYER_FIELDS: [&str; 4] = ["id", "name", "entity", "shared"];
const METATABLE: &str = "(metatable)";

/// A named value.
#[derive(Default)]
pub struct Shown {
    /// Its variable, key or scope.
    pub name: String,
    /// Its summary.
    pub value: String,
    /// Its type.
    pub kind: &'static str,
    /// For [`Debugger::variables`], until the game goes on; 0 if it holds nothing.
    pub reference: u32,
    /// How many [`Rows::Paged`] it has.
    pub paged: usize,
}

/// Which rows of a value to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// Those that are always few.
    Named,
    /// The entries of a large table.
    Paged,
    /// Both.
    All,
}

/// What a reference stands for.
#[derive(Clone)]
pub(super) enum Handle {
    Frame,
    Scope(Scope),
    Table(Table),
}

/// The references of the present stop. Those of earlier ones are not used again.
#[derive(Default)]
pub(super) struct Handles {
    list: RefCell<Vec<(Context, Handle)>>,
    spent: Cell<u32>,
}

impl Handles {
    pub fn add(&self, context: Context, handle: Handle) -> u32 {
        self.list.borrow_mut().push((context, handle));
        self.spent.get() + self.list.borrow().len() as u32
    }

    pub fn get(&self, reference: u32) -> Result<(Context, Handle), String> {
        let place = reference.checked_sub(self.spent.get() + 1);
        let found = place.and_then(|place| self.list.borrow().get(place as usize).cloned());
        found.ok_or_else(|| "the game has gone on since this was shown".into())
    }

    pub fn clear(&self) {
        let count = self.list.take().len() as u32;
        self.spent.update(|spent| (spent + count) % (1 << 30));
    }
}

/// A field that the host keeps for an entity or a player.
fn host_field(realm: &Realm, table: &Table, name: &Value) -> Value {
    let index = table.metatable().and_then(|metatable| metatable.field("__index").into_function());
    match (table.get(name), index.filter(|index| index.host_code().is_some())) {
        (Value::Nil, Some(index)) => {
            let results = realm.vm.bounded(|| realm.vm.call(&index, &[table.clone().into(), name.clone()]).ok());
            results.flatten().into_iter().flatten().next().into()
        }
        (own, _) => own,
    }
}

/// The names of those fields.
fn host_names(realm: &Realm, table: &Table) -> Vec<Value> {
    let names = match entity_id(table) {
        Some(_) => &ENTITY_FIELDS[..],
        None if !table.get(&hidden::PLAYER).is_nil() => &PLAYER_FIELDS[..],
        None => return Vec::new(),
    };
    let lister = table.metatable().and_then(|metatable| metatable.field("__fields").into_function());
    let lister = lister.filter(|lister| lister.host_code().is_some());
    let replicated =
        lister.and_then(|lister| realm.vm.bounded(|| realm.vm.call(&lister, &[table.clone().into()]).ok())?);
    names.iter().map(|name| realm.vm.string(name)).chain(replicated.into_iter().flatten()).collect()
}

fn count(table: &Table) -> usize {
    table.keys().filter(|key| !matches!(key, Value::Hidden(_))).count()
}

/// Each key of a table has a name of its own, by which it can be set.
fn key_name(realm: &Realm, key: &Value) -> String {
    match key {
        Value::Table(table) if entity_id(table).is_some() => format!("[{}]", in_brief(realm, key, 1)),
        Value::String(text) if text.bytes().is_empty() || text.bytes().len() >= 60 => {
            format!("[{}]", in_brief(realm, key, 0))
        }
        Value::String(_) => path_step(key).trim_start_matches('.').to_owned(),
        _ => match key.address() {
            Some(address) => format!("[{} {address:#x}]", key.type_name()),
            None => format!("[{}]", in_brief(realm, key, 1)),
        },
    }
}

fn table_in_brief(realm: &Realm, table: &Table, depth: usize) -> String {
    let field = |name| host_field(realm, table, &realm.vm.string(name));
    if let Some(id) = entity_id(table) {
        return format!("entity {} ({})", id.0, field("class").to_text().unwrap_or_else(|| "gone".into()));
    }
    if !table.get(&hidden::PLAYER).is_nil() {
        return format!("player {}", describe(&table.get(&hidden::PLAYER)));
    }
    if realm.pending.id_of(table).is_some() {
        let kind = table.get(&realm.pending.keys.kind).to_text().unwrap_or_default();
        return format!("a {kind}{}", if realm.pending.is_over(table) { " that is over" } else { "" });
    }
    if depth > 0 {
        return if table.keys().next().is_none() { "{}" } else { "{...}" }.into();
    }
    match count(table) {
        0 => "{}".into(),
        count if count > MOST_UNPAGED => format!("{{ {count} entries }}"),
        count => {
            let entry = |(place, key): (usize, &Value)| match in_brief(realm, &table.get(key), 1) {
                value if key.as_number() == Some(place as f64 + 1.0) => value,
                value => format!("{:.40} = {value}", key_name(realm, key)),
            };
            let parts: Vec<_> = realm.sorted_keys(table).0.iter().enumerate().take(MOST_IN_BRIEF).map(entry).collect();
            format!("{{ {}{} }}", parts.join(", "), if count > MOST_IN_BRIEF { ", ..." } else { "" })
        }
    }
}

/// A value on one line. `depth` is 1 inside the summary of a table.
pub(super) fn in_brief(realm: &Realm, value: &Value, depth: usize) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Vector(vector) => format!("vector.create({}, {}, {})", vector.x, vector.y, vector.z),
        Value::String(text) => {
            let start = &text.bytes()[..text.bytes().len().min(MOST_TEXT[depth])];
            format!("{:?}{}", String::from_utf8_lossy(start), if start.len() < text.bytes().len() { "..." } else { "" })
        }
        Value::Table(table) => table_in_brief(realm, table, depth),
        Value::Function(function) => match function.proto().filter(|_| depth == 0) {
            Some(proto) => {
                let unit = realm.code.unit_of(&proto);
                format!("function {} at {}:{}", stack::function_name(&unit, proto.index()), unit.name, proto.line())
            }
            None => "a function".into(),
        },
        Value::Buffer(buffer) => format!("a buffer of {} bytes", buffer.len()),
        other => describe(other),
    }
}

/// The same, but a string is its own text.
pub(super) fn as_text(realm: &Realm, value: &Value) -> String {
    let start = |bytes: &[u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_TEXT[0])]).into_owned();
    value.as_str().map_or_else(|| in_brief(realm, value, 0), |text| start(text.bytes()))
}

/// A table's own keys, in order, but for those that the host shows.
fn own_keys(realm: &Realm, table: &Table, host_names: &[Value]) -> Vec<Value> {
    realm.sorted_keys(table).0.into_iter().filter(|key| !host_names.contains(key)).collect()
}

impl Debugger {
    pub(super) fn show(&self, context: &Context, name: String, value: &Value) -> Shown {
        let table =
            value.as_table().filter(|table| self.is_stopped.get() && context.realm.pending.id_of(table).is_none());
        Shown {
            name,
            value: in_brief(&context.realm, value, 0),
            kind: if value.as_table().and_then(entity_id).is_some() { "entity" } else { value.type_name() },
            reference: table.map_or(0, |table| self.handles.add(context.clone(), Handle::Table(table.clone()))),
            paged: table.map(count).filter(|count| *count > MOST_UNPAGED).unwrap_or(0),
        }
    }

    /// The scopes of a call: its locals, its upvalues and its file's variables if it has any, and its mod's globals.
    pub fn scopes(&self, frame: u32) -> Result<Vec<Shown>, String> {
        let (context, _) = self.handles.get(frame)?;
        let frame = context.frame.as_ref().ok_or("this is not a call")?;
        context.realm.vm.aside(|| {
            let is_shown =
                |scope: &Scope| *scope == Scope::Locals || !scope.variables(&context.realm, frame).is_empty();
            let show = |scope: Scope| Shown {
                name: scope.name().into(),
                reference: self.handles.add(context.clone(), Handle::Scope(scope)),
                ..Shown::default()
            };
            let globals = self.show(&context, "Globals".into(), &frame.call.function.env().into());
            Ok(Scope::ALL.into_iter().filter(is_shown).map(show).chain([globals]).collect())
        })
    }

    /// Up to `count` rows of a scope or a table, from the one at `start`.
    pub fn variables(&self, reference: u32, rows: Rows, start: usize, count: usize) -> Result<Vec<Shown>, String> {
        let (context, handle) = self.handles.get(reference)?;
        let realm = &*context.realm;
        Ok(realm.vm.aside(|| {
            let (mut first, mut keys, mut last) = (Vec::new(), Vec::new(), None);
            match (&handle, &context.frame) {
                (Handle::Scope(scope), Some(frame)) => {
                    first.extend(scope.variables(realm, frame).into_iter().map(|(name, place)| (name, place.get())));
                    let varargs = frame.call.varargs();
                    let has_varargs = *scope == Scope::Locals && !varargs.is_empty();
                    last = has_varargs.then(|| ("...".to_owned(), Value::from(realm.vm.list(varargs))));
                }
                (Handle::Table(table), _) => {
                    let names = host_names(realm, table);
                    let fields = names.iter().map(|name| (key_name(realm, name), host_field(realm, table, name)));
                    first.extend(fields.filter(|(_, value)| !value.is_nil()));
                    let is_paged = self::count(table) > MOST_UNPAGED;
                    if rows == Rows::All || is_paged == (rows == Rows::Paged) {
                        keys.extend(own_keys(realm, table, &names).into_iter().map(|key| (table, key)));
                    }
                    // Those of the host are all protected.
                    let metatable = table.metatable().filter(|metatable| metatable.field("__metatable").is_nil());
                    last = metatable.map(|metatable| (METATABLE.to_owned(), metatable.into()));
                }
                _ => {}
            }
            if rows == Rows::Paged {
                (first, last) = (Vec::new(), None);
            }
            let entries = keys.iter().skip(start.saturating_sub(first.len()));
            let entries = entries.map(|(table, key)| (key_name(realm, key), table.get(key)));
            let last = last.filter(|_| start <= first.len() + keys.len());
            let mut all = first.into_iter().skip(start).chain(entries).chain(last).take(count);
            let mut shown: Vec<_> =
                all.by_ref().take(MOST_ROWS).map(|(name, value)| self.show(&context, name, &value)).collect();
            let more = Shown { name: "(more)".into(), value: "evaluate a key to see it".into(), ..Shown::default() };
            shown.extend(all.next().map(|_| more));
            shown
        }))
    }

    /// Gives a row of a scope or a table the value of an expression, as an assignment in the script would.
    pub fn set_variable(&self, reference: u32, name: &str, expression: &str) -> Result<Shown, String> {
        let (context, handle) = self.handles.get(reference)?;
        let (realm, unknown) = (&*context.realm, || format!("`{name}` is not a variable that can be set"));
        realm.vm.aside(|| {
            let value = match (&handle, &context.frame) {
                (Handle::Scope(scope), Some(frame)) => {
                    let mut variables = scope.variables(realm, frame).into_iter();
                    let (_, place) = variables.find(|(known, _)| known == name).ok_or_else(unknown)?;
                    place.set(name, &context.value_of(expression)?)?;
                    place.get()
                }
                (Handle::Table(table), _) => {
                    let mut keys = host_names(realm, table).into_iter().chain(realm.sorted_keys(table).0);
                    let key = keys.find(|key| key_name(realm, key) == name).ok_or_else(unknown)?;
                    let value = context.value_of(expression)?;
                    context.run_chunk("local t, k, v = ... t[k] = v", &[table.clone().into(), key, value.clone()])?;
                    value
                }
                _ => return Err(unknown()),
            };
            Ok(self.show(&context, name.into(), &value))
        })
    }
}
