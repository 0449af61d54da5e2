//! The parts of Lua's libraries that differ here: those that Luau lacks, and those that would tell the time, leak an
//! order, reach the host's keys or run for long without an interrupt.

use std::rc::Rc;

use tidelock_sim::{Random, TICK_SECONDS};

use super::plain::{ENTITY_FIELDS, entity_id};
use super::{Realm, hidden};
use crate::declare::{Rest, Result, bind, namespace};
use crate::vm::{Call, Function, Str, Table, Value};

/// The most byte comparisons, or elements moved, that one call of a library function may need.
const MOST_WORK: f64 = 134_217_728.0;

/// The most elements, with a string counting once more for each 32 bytes, that are sorted with no interrupt.
const MOST_QUICK_SORT: usize = 1 << 17;

/// Makes a comparator in Lua, which has interrupts, out of none or a host function.
const COMPARATOR: &str =
    "return function(less) return less and function(a, b) return less(a, b) end or function(a, b) return a < b end end";

impl Realm {
    /// Seconds of game time.
    pub fn time(&self) -> f64 {
        self.tick.get() as f64 / TICK_SECONDS.recip().round()
    }

    /// [`Realm::time`], for a script that may read it.
    fn read_clock(&self, what: &str) -> Result<f64> {
        if self.is_job() {
            return Err(format!(
                "{what} cannot be used in a job, which has no clock\nhelp: pass the time in its input"
            ));
        }
        self.in_play(what).map(|()| self.time())
    }

    /// One of Luau's own functions that the sandbox has replaced.
    fn original(&self, name: &str) -> Function {
        let original = self.hosts.borrow().get(&format!("<{name}>")).cloned();
        original.and_then(Value::into_function).expect("`install` keeps it")
    }
}

/// Source is text, so bytes that are not become escapes, which mean the same inside a quoted string.
fn source_text(bytes: &[u8]) -> String {
    let escape = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte}")).collect::<String>();
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &escape(chunk.invalid())).collect()
}

namespace!(
    /// Habits from Lua 5.1.
    pub static GLOBALS: Namespace<Realm> = Functions("");

    /// Compiles source, or what a function returns piece by piece. Returns the chunk, or `nil` and the error. The
    /// chunk sees `env`, or else the mod's globals. `mode` is ignored.
    fn load(
        realm: &Realm,
        source: Value,
        name: Option<String>,
        _mode: Value,
        env: Option<Table>,
    ) -> Result<(Option<Function>, Option<String>)> {
        let mut bytes = source.as_str().map_or(Vec::new(), |text| text.bytes().to_vec());
        match &source {
            Value::String(_) => {}
            Value::Function(reader) => {
                while let Some(Value::String(piece)) = realm.vm.call_through(reader, &[]).first()
                    && !piece.bytes().is_empty()
                    && bytes.len() < 1 << 25
                {
                    bytes.extend_from_slice(piece.bytes());
                }
            }
            _ => return Err("expected source to load, as a string or a function".into()),
        }
        let name = name.as_deref().map_or("[string]", |name| name.trim_start_matches(['=', '@']));
        Ok(match realm.compile_string(realm.calling_mod(), name, &source_text(&bytes), env) {
            Ok(chunk) => (Some(chunk), None),
            Err(message) => (None, Some(message)),
        })
    }

    /// Compiles source. Returns the chunk, or `nil` and the error.
    fn loadstring(realm: &Realm, source: Str, name: Option<String>) -> Result<(Option<Function>, Option<String>)> {
        load(realm, source.into(), name, Value::Nil, None)
    }

    /// With `"count"`, returns the kibibytes of Lua memory in use. With `"collect"` or nothing, collects all garbage.
    /// The host paces the collector, so other options do nothing.
    fn collectgarbage(realm: &Realm, option: Option<String>) -> f64 {
        match option.as_deref() {
            Some("count") => return realm.vm.bytes(None) as f64 / 1024.0,
            Some("collect") | None => realm.vm.collect(),
            Some(_) => {}
        }
        0.0
    }
);

namespace!(
    /// Random numbers. Each mod has its own stream, which starts from the game's seed and is saved.
    pub static MATH: Namespace<Realm> = Functions("math");

    /// Returns a number from 0 up to 1; or a whole number from 1 to `first`, or from `first` to `last`.
    fn random(realm: &Realm, first: Option<i64>, last: Option<i64>) -> Result<f64> {
        realm.in_play("`math.random`")?;
        let mut stream = realm.mods[realm.owner()].random.borrow_mut();
        let (low, high) = match (first, last) {
            (None, _) => return Ok(stream.next_f64()),
            (Some(high), None) => (1, high),
            (Some(low), Some(high)) => (low, high),
        };
        if low > high {
            Err(format!("there is no whole number from {low} to {high}: the interval is empty"))
        } else {
            Ok(stream.range(low, high) as f64)
        }
    }

    /// Starts the mod's stream again from a seed.
    fn randomseed(realm: &Realm, seed: f64) -> Result {
        realm.in_play("`math.randomseed`")?;
        realm.mods[realm.owner()].random.replace(Random::new(seed.to_bits(), ""));
        Ok(())
    }
);

namespace!(
    /// Game time. Scripts cannot read the machine's clock.
    pub static OS: Namespace<Realm> = Functions("os");

    /// Returns the seconds of game time.
    fn clock(realm: &Realm) -> Result<f64> {
        realm.read_clock("`os.clock`")
    }

    /// Returns the whole seconds of game time, or those from 1970 to a date.
    fn time(realm: &Realm, date: Option<Table>) -> Result<Value> {
        let Some(date) = date else { return realm.read_clock("`os.time`").map(|time| time.floor().into()) };
        Ok(realm.vm.call_through(&realm.original("os.time"), &[date.into()]).into_iter().next().into())
    }

    /// Formats a time, by default the game's, in UTC.
    fn date(realm: &Realm, format: Option<String>, seconds: Option<f64>) -> Result<Rest> {
        let seconds = seconds.map_or_else(|| time(realm, None), |seconds| Ok(seconds.into()))?;
        let format = format!("!{}", format.as_deref().unwrap_or("%c").trim_start_matches('!'));
        Ok(Rest(realm.vm.call_through(&realm.original("os.date"), &[realm.vm.string(format), seconds])))
    }
);

namespace!(
    /// Where code is.
    pub static DEBUG: Namespace<Realm> = Functions("debug");

    /// Describes a function, or the one running at a level, where 1 is the caller. The table has `source`, `short_src`,
    /// `what`, `currentline`, `linedefined`, `name`, `nparams` and `isvararg`.
    fn getinfo(realm: &Realm, target: Value) -> Option<Table> {
        let vm = &realm.vm;
        let (function, line) = match target {
            Value::Function(function) => (function, Value::Number(-1.0)),
            level => {
                // To Luau, this function is one level more.
                let level = level.as_number().filter(|level| (0.0..1e6).contains(level))? + 1.0;
                let mut found = vm.call_through(&realm.original("debug.info"), &[level.into(), vm.string("lf")]);
                (found.pop()?.into_function()?, found.pop()?)
            }
        };
        let proto = function.proto();
        let tag = proto.as_ref().map_or(0, |proto| proto.tag());
        let (name, what) = realm.code.unit(tag).map_or(("[C]".into(), "C"), |unit| (unit.name.clone(), "Lua"));
        let info = vm.record([
            ("source", vm.string(format!("@{name}"))),
            ("short_src", vm.string(name)),
            ("what", vm.string(what)),
            ("currentline", line),
        ]);
        if let Some(proto) = proto {
            info.set_field("linedefined", f64::from(proto.line()));
            info.set_field("name", (!proto.name().is_empty()).then(|| vm.str(proto.name())));
            info.set_field("nparams", proto.parameters().0 as f64);
            info.set_field("isvararg", proto.parameters().1);
        }
        Some(info)
    }
);

namespace!(
    /// Tables.
    pub static TABLE: Namespace<Realm> = Functions("table");

    /// Calls `callback(key, value)` in the order of the keys, until it returns something, and returns that.
    fn foreach(realm: &Realm, table: Table, callback: Function) -> Value {
        let entries =
            realm.key_list(&table).sequence().collect::<Vec<_>>().into_iter().map(|key| [key.clone(), table.get(&key)]);
        let mut results = entries
            .filter(|[_, value]| !value.is_nil())
            .filter_map(|entry| realm.vm.call_through(&callback, &entry).into_iter().next());
        results.find(|result| !result.is_nil()).into()
    }
);

/// Puts a check before a library function. The check returns whether it has answered the call itself.
fn guard(realm: &Rc<Realm>, library: &str, name: &str, check: fn(&Realm, &mut Call) -> Result<bool>) {
    let table = if library.is_empty() { realm.libraries.clone() } else { realm.libraries.child(library) };
    let original = table.field(name).into_function().expect("Luau has this function");
    let guarded = bind(realm, name, move |realm, call| {
        if !check(realm, call)? {
            call.delegate(&original);
        }
        Ok(())
    });
    table.set_field(name, guarded);
}

/// The text and the needle of a search that could take long.
fn long_search(call: &Call) -> Option<(Str, Str)> {
    let (Value::String(text), Value::String(needle)) = (call.argument(0), call.argument(1)) else { return None };
    (needle.bytes().len() > 16 && text.bytes().len() as f64 * needle.bytes().len() as f64 > MOST_WORK)
        .then_some((text, needle))
}

/// Refuses to empty an entity or a player.
fn refuse_host_table(_: &Realm, call: &mut Call) -> Result<bool> {
    let is_marked = |table: &Table| !table.get(&hidden::ENTITY).is_nil() || !table.get(&hidden::PLAYER).is_nil();
    if call.argument(0).as_table().is_some_and(is_marked) {
        Err("attempt to modify a readonly table".into())
    } else {
        Ok(false)
    }
}

/// Lets `%s`, and the `%*` of an interpolated string, show any value as `tostring` does.
fn format_any_value(realm: &Realm, call: &mut Call) -> Result<bool> {
    let is_text = |value: &Value| matches!(value, Value::String(_) | Value::Number(_));
    if (1..call.len()).all(|position| is_text(&call.argument(position))) {
        return Ok(false);
    }
    let Value::String(format) = call.argument(0) else { return Ok(false) };
    let (mut arguments, mut bytes) =
        (Vec::from_iter((0..call.len()).map(|at| call.argument(at))), format.bytes().iter());
    let conversions = std::iter::from_fn(|| {
        bytes.find(|byte| **byte == b'%')?;
        bytes.find(|byte| !b"-+ #.0123456789".contains(byte))
    });
    for (conversion, value) in conversions.filter(|byte| **byte != b'%').zip(&mut arguments[1..]) {
        if b"s*".contains(conversion) {
            *value = realm.text_of(value)?.into();
        } else if !is_text(value) {
            // Luau's own message names the line.
            return Ok(false);
        }
    }
    call.give(realm.vm.call_through(&realm.original("string.format"), &arguments).into_iter().next());
    Ok(true)
}

/// Sorts through a Lua comparator if Luau's own sort could run for long with no interrupt. The order is the same.
fn sort_with_interrupts(realm: &Realm, call: &mut Call) -> Result<bool> {
    let (Value::Table(list), less) = (call.argument(0), call.argument(1)) else { return Ok(false) };
    let weight = |(_, value): (Value, Value)| match value {
        Value::String(text) => 1 + text.bytes().len() / 32,
        Value::Table(table) if table.metatable().is_some() => MOST_QUICK_SORT,
        _ => 1,
    };
    let may_be_long = match &less {
        Value::Nil => list.entries().map(weight).try_fold(MOST_QUICK_SORT, usize::checked_sub).is_none(),
        Value::Function(less) => less.proto().is_none(),
        _ => false,
    };
    if may_be_long {
        let comparator = realm.vm.call_through(&realm.original("comparator"), &[less]).into_iter().next();
        realm.vm.call_through(&realm.original("table.sort"), &[list.into(), comparator.into()]);
    }
    Ok(may_be_long)
}

/// A handle, or `coroutine.running`, can show one mod the coroutine of another's task.
fn refuse_foreign_task(realm: &Realm, call: &mut Call) -> Result<bool> {
    let Value::Thread(thread) = call.argument(0) else { return Ok(false) };
    match thread.task_owner().filter(|owner| *owner != realm.calling_mod()) {
        Some(owner) => Err(format!("this coroutine is a task of mod `{}`", realm.mods[owner].id)),
        None => Ok(false),
    }
}

pub(super) fn install(realm: &Rc<Realm>) {
    for (library, name) in [("os", "time"), ("os", "date"), ("string", "format"), ("debug", "info"), ("table", "sort")]
    {
        realm.hosts.borrow_mut().add(&format!("<{library}.{name}>"), realm.libraries.child(library).field(name));
    }
    let comparator = realm.host_chunk("table.sort", COMPARATOR);
    realm.hosts.borrow_mut().add("<comparator>", comparator.into_iter().next().into());
    guard(realm, "table", "sort", sort_with_interrupts);
    // Every guarded function has an interrupt, which this one needs when it is the `__eq` of what it searches.
    guard(realm, "table", "find", |_, _| Ok(false));
    ["close", "resume"].into_iter().for_each(|name| guard(realm, "coroutine", name, refuse_foreign_task));
    guard(realm, "string", "find", |_, call| {
        let is_plain = |(_, needle): &(Str, Str)| {
            call.argument(3).is_true() || !needle.bytes().iter().any(|byte| b"^$*+?.([%-".contains(byte))
        };
        let Some((text, needle)) = long_search(call).filter(is_plain) else { return Ok(false) };
        let (text, first) = (text.bytes(), call.argument(2).as_number().unwrap_or(1.0));
        let start = ((if first < 0.0 { text.len() as f64 + first } else { first - 1.0 }) as usize).min(text.len());
        match memchr::memmem::find(&text[start..], needle.bytes()) {
            Some(at) => {
                [start + at + 1, start + at + needle.bytes().len()].into_iter().for_each(|at| call.give(at as f64))
            }
            None => call.give(Value::Nil),
        }
        Ok(true)
    });
    guard(realm, "string", "split", |_, call| {
        long_search(call).map_or(Ok(false), |_| {
            Err("the separator is too long for a text of this size\nhelp: use string.find".into())
        })
    });
    guard(realm, "table", "move", |_, call| {
        let [first, last] = [1, 2].map(|position| call.argument(position).as_number().unwrap_or(f64::NAN));
        if last - first < MOST_WORK / 8.0 {
            Ok(false)
        } else {
            Err("`table.move` needs numbers that are less than 16,777,216 apart".into())
        }
    });
    guard(realm, "table", "clear", refuse_host_table);
    guard(realm, "", "rawset", |_, call| {
        let key = call.argument(0).as_table().and_then(entity_id).and_then(|_| call.argument(1).to_text());
        match key.filter(|key| ENTITY_FIELDS.contains(&key.as_str())) {
            Some(key) => Err(format!("`{key}` is a field of every entity, so `rawset` cannot set it")),
            None => Ok(false),
        }
    });
    guard(realm, "string", "format", format_any_value);
}
