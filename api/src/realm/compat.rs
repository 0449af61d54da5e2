//! The parts of Lua's libraries that the host supplies: those that Luau lacks, and those that would tell the time or
//! leak an order.

use tidelock_sim::{Random, TICK_SECONDS};

use super::Realm;
use crate::declare::{Rest, Result, namespace};
use crate::vm::{Function, Str, Table, Value};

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
        Ok(realm.vm.call_through(&realm.host_function("os.time"), &[date.into()]).into_iter().next().into())
    }

    /// Formats a time, by default the game's, in UTC.
    fn date(realm: &Realm, format: Option<String>, seconds: Option<f64>) -> Result<Rest> {
        let seconds = seconds.map_or_else(|| time(realm, None), |seconds| Ok(seconds.into()))?;
        let format = format!("!{}", format.as_deref().unwrap_or("%c").trim_start_matches('!'));
        Ok(Rest(realm.vm.call_through(&realm.host_function("os.date"), &[realm.vm.string(format), seconds])))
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
                let mut found = vm.call_through(&realm.host_function("debug.info"), &[level.into(), vm.string("lf")]);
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
