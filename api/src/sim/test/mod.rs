//! `test`: what the files in a mod's `tests/` declare, and what a test asks of its runner.
//!
//! Only a world with a [`TestRig`] has it. A test is an ordinary task, so saves and reloads keep it like any other.

mod compare;
mod rig;

use std::rc::Rc;

use tidelock_vfs::Problem;

use self::compare::differences;
pub use self::rig::{Gesture, TestCase, TestRig, Wish, find_tests, is_test_path};
use super::Sim;
use super::player::Player;
use super::task::Wait;
use crate::declare::{FromLua, Options, Record, Result, Returns, Seconds, Typed, bind, describe, namespace};
use crate::vm::{Call, Function, Table, Value};

/// The helpers that call a function which may wait, as no host function can.
const WAITING: &str = include_str!("waiting.lua");

/// The keys of a test's options.
pub static OPTIONS: Record = Record {
    name: "TestOptions",
    doc: "The world that a test runs in.",
    keys: &[
        ("mode", "string?", "The mode to start, in place of the default one."),
        ("level", "string?", "The level to start on, in place of the mode's own."),
        ("seed", "integer?", "The game's seed; 0 by default."),
        (
            "settings",
            "table<string, string|number|boolean>?",
            "The mod's settings by their bare names, and whatever else `--set` takes.",
        ),
        ("mods", "string[]?", "More mods to load, such as an optional dependency."),
        ("limit", "number?", "The game seconds after which it fails."),
        ("skip", "boolean|string?", "Leaves it out; a string says why."),
    ],
};

/// A wait that returns nothing.
struct Pause;

impl Typed for Pause {
    fn lua_type() -> String {
        String::new()
    }
}

impl Returns for Pause {
    fn give(self, call: &mut Call) -> Result {
        Wait::Suspend.give(call)
    }
}

impl Sim {
    fn wish(&self, function: &str, wish: Wish) -> Result {
        self.in_play(function)?;
        let place = || self.here(Problem::error(""));
        self.setup.test.as_ref().map_or(Ok(()), |rig| rig.add_wish(wish, place()))
    }

    /// Suspends the running task for some ticks, and has the runner do something meanwhile.
    fn pause(&self, function: &str, ticks: u64, wish: Option<Wish>) -> Result<Pause> {
        let task = self.waiting_task(function)?;
        wish.map_or(Ok(()), |wish| self.wish(function, wish))?;
        self.pending.set_wait(&task, Some(self.tick.get() + ticks), Value::Nil);
        Ok(Pause)
    }

    fn insist(&self, actual: &Value, expected: &Value, margin: Option<f64>, message: Option<String>) -> Result {
        match (differences(self, actual, expected, margin)?, message) {
            (None, _) => Ok(()),
            (Some(found), None) => Err(found),
            (Some(found), Some(message)) => Err(format!("{message}: {found}")),
        }
    }
}

fn action(name: String, gesture: Gesture, values: [Option<f32>; 2]) -> Wish {
    Wish::Action { name, gesture, values: values.into_iter().flatten().collect() }
}

namespace!(
    /// Tests. It exists only under `tidelock test`, which runs the files in a mod's `tests/`; see [Testing](testing.md).
    pub static TEST: Namespace<Sim> = Functions("test");

    /// Fails unless the values are equal. Tables with no metatable are compared by their contents.
    fn equal(sim: &Sim, actual: Value, expected: Value, message: Option<String>) -> Result {
        sim.insist(&actual, &expected, None, message)
    }

    /// The same as `test.equal`, but numbers and vectors, in tables too, may be `margin` apart: by default 0.001.
    fn near(sim: &Sim, actual: Value, expected: Value, margin: Option<f64>, message: Option<String>) -> Result {
        sim.insist(&actual, &expected, Some(margin.unwrap_or(1e-3)), message)
    }

    /// Waits for a number of ticks, from 1 up.
    fn ticks(sim: &Sim, count: i64) -> Result<Pause> {
        let count = u64::try_from(count).ok().filter(|count| *count > 0).ok_or("`test.ticks` waits at least 1 tick")?;
        sim.pause("`test.ticks`", count, None)
    }

    /// Holds one of the local player's actions for a tick and releases it in the next, and waits for both.
    fn press(sim: &Sim, name: String, x: Option<f32>, y: Option<f32>) -> Result<Pause> {
        sim.pause("`test.press`", 2, Some(action(name, Gesture::Press, [x, y])))
    }

    /// Holds an action from the next tick until it is released, and returns at once. A button takes no number, an axis
    /// takes `x` (by default 1), and a 2D axis takes both.
    fn hold(sim: &Sim, name: String, x: Option<f32>, y: Option<f32>) -> Result {
        sim.wish("`test.hold`", action(name, Gesture::Hold, [x, y]))
    }

    /// Puts an action at rest from the next tick, and returns at once.
    fn release(sim: &Sim, name: String) -> Result {
        sim.wish("`test.release`", action(name, Gesture::Release, [None; 2]))
    }

    /// After this tick, writes a save and loads it. The test goes on in the next.
    fn save_and_load(sim: &Sim) -> Result<Pause> {
        sim.pause("`test.save_and_load`", 1, Some(Wish::SaveAndLoad))
    }

    /// After this tick, reloads the mods. The test goes on in the next.
    fn reload(sim: &Sim) -> Result<Pause> {
        sim.pause("`test.reload`", 1, Some(Wish::Reload))
    }

    /// Returns the local player.
    fn player(sim: &Sim) -> Result<Player> {
        sim.in_play("`test.player`")?;
        sim.present(false).into_iter().next().ok_or_else(|| "no player is in the game".into())
    }
);

/// The name, parameters, result and documentation of the call of `test` itself, and of the helpers written in Lua.
pub const OTHER_FUNCTIONS: [(&str, &str, &str, &str); 3] = [
    (
        "",
        "name: string, options: TestOptions|function, body: function?",
        "",
        "Declares a test, at the top level of a file. `body` runs as a task in a new game. Without options, it comes second.",
    ),
    (
        "errors",
        "callback: function, text: string?",
        "string",
        "Fails unless `callback` raises an error whose message has `text` in it. Returns the message, without its place.",
    ),
    (
        "wait_until",
        "condition: function, seconds: number?",
        "any",
        "Calls `condition` now and in each tick until it returns a true value, and returns that. Fails after `seconds`: by default 10.",
    ),
];

/// The names of the helpers.
pub fn members() -> impl Iterator<Item = &'static str> {
    let in_lua = OTHER_FUNCTIONS.into_iter().map(|(name, ..)| name).filter(|name| !name.is_empty());
    TEST.functions.iter().map(|(signature, _)| signature.name()).chain(in_lua)
}

fn read_case(name: String, line: u32, options: Value) -> Result<TestCase> {
    let options = Options::new(&OPTIONS, options)?;
    let mut settings = Vec::new();
    for (key, value) in options.get::<Option<Table>>("settings")?.iter().flat_map(Table::entries) {
        let key = key.to_text().ok_or("`settings`: expected names as keys")?;
        let text = match &value {
            Value::String(text) => text.text().into_owned(),
            Value::Number(_) | Value::Bool(_) => describe(&value),
            _ => return Err(format!("`settings`: `{key}` is {}, not a string, number or boolean", describe(&value))),
        };
        settings.push((key, text));
    }
    settings.sort();
    let skip = match options.get("skip")? {
        Value::Nil | Value::Bool(false) => None,
        Value::Bool(true) => Some(String::new()),
        _ => Some(options.get("skip")?),
    };
    let limit = options.get::<Option<Seconds>>("limit")?;
    if limit.is_some_and(|limit| limit.0 <= 0.0) {
        return Err("`limit`: expected more than 0 seconds".into());
    }
    Ok(TestCase {
        name,
        line,
        mode: options.get("mode")?,
        level: options.get("level")?,
        seed: options.get_or("seed", 0i64)?.try_into().map_err(|_| "`seed`: expected a whole number from 0 up")?,
        settings,
        mods: options.get_or("mods", Vec::new())?,
        limit: limit.map(|limit| limit.0),
        skip,
    })
}

/// `test(name, options?, body)`. The table itself comes first.
fn declare(sim: &Sim, call: &mut Call) -> Result {
    const USAGE: &str = "help: write test(\"name\", function() ... end), with any options between the two";
    let Some(rig) = &sim.setup.test else { return Ok(()) };
    if !sim.is_loading() || sim.baseline.borrow().is_some() {
        return Err("a test can be declared only at the top level of its file, not inside another".into());
    }
    let name = String::from_lua(sim, call.argument(1)).map_err(|why| format!("bad name for a test: {why}\n{USAGE}"))?;
    let (options, body) = match (call.argument(2), call.argument(3)) {
        (body @ Value::Function(_), Value::Nil) => (Value::Nil, body),
        pair => pair,
    };
    let bad = |why: String| format!("bad options for the test {name:?}: {why}");
    if matches!(options, Value::Function(_)) {
        return Err(bad(format!("they come before the function\n{USAGE}")));
    }
    let body =
        Function::from_lua(sim, body).map_err(|why| format!("bad body for the test {name:?}: {why}\n{USAGE}"))?;
    let line = sim.callers().filter(|(unit, _)| unit.name == rig.file()).last().map_or(1, |(_, line)| line);
    let options = if options.is_nil() { sim.vm.table().into() } else { options };
    let case = read_case(name.clone(), line, options).map_err(bad)?;
    let bodies = sim.test_bodies();
    if !bodies.field(&name).is_nil() {
        return Err(format!("this file has a test named {name:?} already\nhelp: give each its own name"));
    }
    bodies.set_field(&name, body);
    rig.add_case(case);
    Ok(())
}

/// Gives a world that runs a test its `test`.
pub(super) fn install(sim: &Rc<Sim>) {
    let Some(rig) = &sim.setup.test else { return };
    rig.forget_cases();
    TEST.install(sim);
    let table = sim.libraries.child("test");
    for (name, helper) in
        sim.host_chunk("test", WAITING).first().and_then(Value::as_table).into_iter().flat_map(Table::named_entries)
    {
        table.set_field(&name, helper);
    }
    table.set_metatable(Some(&sim.metatable("test", [("__call", bind(sim, "test", declare).into())])));
}
