//! Variables and evaluation, and what they leave as it was.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{debug, stopped_at};
use crate::support::{Sandbox, assert_has};

const GUARD: &str = "local alarms, unused = 0, 'aside'
rank = 3
local function report(self, word, ...)
    local big, odd = {}, setmetatable({ 1, 2, x = { y = 1 }, [true] = 'yes' }, { __index = error, __tostring = error })
    for i = 1, 5000 do big[i] = i * 2 end
    alarms = alarms + 1
    print(word, alarms, rank, odd.x.y, self.health, self.position.x, self.name)
end
world.class('guard', { properties = { health = 100 }, on_update = function(self) report(self, 'hello', 8, 9) end })
events.on('start', function() world.spawn('guard', { position = vector.create(1, 2, 3) }) end)";

#[test]
fn scopes_tables_and_entities_are_shown_and_large_tables_come_in_pages() {
    let sandbox = Sandbox::script(GUARD);
    let (_game, mut editor) = stopped_at(&sandbox, 7, "--ticks 1");
    let odd = "odd = { 1, 2, x = {...}, [true] = \"yes\" }";
    let locals = ["self = entity 1 (m:guard)", "word = \"hello\"", "big = { 5000 entries }", odd, "... = { 8, 9 }"];
    assert_eq!(editor.variables("Locals"), locals);
    assert_eq!(editor.variables("Upvalues"), ["alarms = 1"]);
    assert_eq!(
        editor.variables("File"),
        ["alarms = 1", "report = function report at m/init.lua:3", "unused = \"aside\""]
    );
    assert!(editor.variables("Globals").contains(&"rank = 3".to_owned()));
    assert_eq!(editor.expand("odd")[2..4], ["x = { y = 1 }", "[true] = \"yes\""]);
    assert_has(&editor.expand("odd")[4], "(metatable) = { __index");
    let fields = editor.expand("self");
    for field in ["class = \"m:guard\"", "position = vector.create(1, 2, 3)", "health = 100"] {
        assert_eq!(fields.iter().filter(|row| *row == field).count(), 1, "{fields:?}");
    }

    let big = editor.evaluate("big").unwrap();
    assert_eq!(big["indexedVariables"], 5000);
    let page =
        json!({ "variablesReference": big["variablesReference"], "filter": "indexed", "start": 4998, "count": 100 });
    assert_eq!(editor.rows(page.clone()), ["[4999] = 9998", "[5000] = 10000"]);
    assert!(editor.rows(json!({ "variablesReference": big["variablesReference"], "filter": "named" })).is_empty());
    assert_eq!(editor.expand("big").len(), 1001);
    editor.go("next");
    assert_eq!(editor.try_ask("variables", page).unwrap_err(), "the game has gone on since this was shown");
}

#[test]
fn variables_of_every_kind_can_be_set() {
    let sandbox = Sandbox::script(GUARD);
    let (game, mut editor) = stopped_at(&sandbox, 7, "--ticks 1 --strict");
    let [locals, upvalues, globals] = ["Locals", "Upvalues", "Globals"].map(|name| editor.scope(name));
    let [table, entity] = ["odd.x", "self"].map(|code| editor.evaluate(code).unwrap()["variablesReference"].take());
    editor.value("self.name = unused .. select('#', ...)");
    let mut set = |reference, name, value| {
        let arguments = json!({ "variablesReference": reference, "name": name, "value": value });
        editor.try_ask("setVariable", arguments).map(|mut shown| shown["value"].take())
    };
    assert_eq!(set(&locals, "word", "word .. '!'").unwrap(), "\"hello!\"");
    for (reference, name) in [(&upvalues, "alarms"), (&globals, "rank"), (&table, "y"), (&entity, "health")] {
        set(reference, name, "7").unwrap();
    }
    set(&entity, "position", "vector.create(5, 0, 0)").unwrap();
    assert_has(&set(&entity, "id", "2").unwrap_err(), "read-only");
    editor.resume();
    assert_eq!(game.finish().exits(0).lines(), ["hello!\t7\t7\t7\t7\t5\taside2"]);
}

#[test]
fn neither_a_long_stop_nor_a_runaway_evaluation_suspends_the_mod() {
    let sandbox = Sandbox::script(GUARD);
    let (game, mut editor) =
        stopped_at(&sandbox, 4, "--ticks 2 --strict --set script_timeout_ms=80 --set script_memory_mb=32");
    assert_has(
        &editor.evaluate("while true do pcall(function() while true do end end) end").unwrap_err(),
        "was stopped",
    );
    assert_has(&editor.evaluate("string.rep('x', 2^28)").unwrap_err(), "memory");
    assert_has(&editor.evaluate("task.wait(1)").unwrap_err(), "only in a task's own code");
    assert_has(&editor.evaluate("1 +").unwrap_err(), "Expected");
    assert!(editor.try_ask("evaluate", json!({ "expression": "rank = 4", "context": "hover" })).is_err());
    editor.resume();
    assert_eq!(game.finish().exits(0).lines().len(), 2);
}

#[test]
fn a_call_of_a_nameless_function_is_named_for_what_took_it() {
    let sandbox = Sandbox::script("events.on('tick', function()\nprint(1)\nend)");
    let (_game, mut editor) = stopped_at(&sandbox, 2, "");
    assert_eq!(editor.frames()[0]["name"], "events.on(tick)");
}

#[test]
fn the_time_of_a_stop_is_not_played_afterwards() {
    let script = "local last = 0
        events.on('frame', function()
            last = game.tick
        end)";
    let sandbox = Sandbox::new(&[("m/client.lua", script)]);
    let (_game, mut editor) = debug(&sandbox, "");
    editor.break_at("m/client.lua", &[3]);
    let (began, tick, mut held) = (Instant::now(), Duration::from_secs(1) / 60, Duration::ZERO);
    editor.start().stops();
    for _ in 0..30 {
        let stopped = Instant::now();
        std::thread::sleep(tick);
        held += stopped.elapsed();
        editor.go("continue");
    }
    // Each tick is paid for by time outside the stops. A slow machine only adds to that.
    let (running, ticks) = (began.elapsed() - held, editor.value("game.tick").parse::<u32>().unwrap());
    assert!(ticks >= 30 && running >= tick * (ticks - 1), "{ticks} ticks in {running:?}");
}

#[test]
fn looking_leaves_the_state_hash_and_the_save_as_they_are_without_the_debugger() {
    let sandbox = Sandbox::script(
        "local log, names = {}, { tostring({}) }
        names[2] = tostring({})
        world.class('c', { on_update = function(self, dt) self.velocity = vector.create(math.random(), 0, dt) end })
        events.on('start', function()
            task.spawn(function(list)
                for _, step in pairs({ a = 1, b = 2, c = 3, d = 4 }) do
                    log[step], list[step] = { tostring({}) }, world.spawn('c').id
                    task.wait(0.1)
                    print(step, log[step][1], names[2], list[1])
                end
            end, { 1, 2, 3, nil, nil, nil, nil, nil })
        end)",
    );
    let options = |name| format!("--report {name}.json --save {name} --exec 'wait 8; reload'");
    let plain = sandbox.play(&format!("m {}", options("plain")), 15);
    let (game, mut editor) = debug(&sandbox, &format!("--ticks 15 --strict {}", options("debugged")));
    let look = json!({ "line": 2, "condition": "tostring({}) == ''" });
    let lines = [7, 8, 9].map(|line| json!({ "line": line }));
    editor.set_breakpoints("m/init.lua", lines.into_iter().chain([look]).collect());
    editor.start();
    for _ in 0..8 {
        editor.stops();
        ["Locals", "Upvalues", "File", "Globals"].iter().for_each(|scope| drop(editor.variables(scope)));
        editor.expand("world.all()");
        editor.value("tostring(log), #log, #list, next(names)");
        editor.resume();
    }
    assert_eq!(game.finish().exits(0).stdout, plain.stdout);
    assert_eq!(sandbox.hash_in("debugged.json"), sandbox.hash_in("plain.json"));
    let [after, expected] = ["debugged", "plain"].map(|save| sandbox.play(&format!("--load {save}"), 20).stdout);
    assert_eq!((after.lines().count(), &after), (2, &expected));
}

#[test]
fn a_function_that_an_evaluation_leaves_in_the_game_runs_after_a_load_without_the_debugger() {
    let sandbox = Sandbox::script(GUARD);
    let (game, mut editor) = stopped_at(&sandbox, 7, "--ticks 1 --strict --save s");
    editor.value("timer.after(0.05, function() print('later', word, rank) end)");
    editor.resume();
    game.finish().exits(0);
    assert_has(&sandbox.play("--load s", 5).stdout, "later\thello\t3");
}
