//! Where the game stops.

use serde_json::json;

use super::editor::Editor;
use super::{debug, stopped_at};
use crate::support::{Sandbox, assert_has, zip};

const COUNTER: &str = "local count = 0
local function bump()
    -- a comment

    count = count + 1
end
events.on('start', function()
    print('started')
end)
events.on('tick', bump)";

#[test]
fn breakpoints_set_before_loading_stop_at_top_level_in_start_and_on_the_next_line_with_code() {
    let sandbox = Sandbox::script(COUNTER);
    let (game, mut editor) = debug(&sandbox, "--ticks 3");
    let path = sandbox.path("mods/m/init.lua");
    let set = editor.break_at(&path, &[3, 8, 10, 99]);
    assert_eq!(set[0]["verified"], false);
    assert_eq!(editor.start().stops(), "breakpoint (top level):10");
    assert_eq!(editor.event("breakpoint")["breakpoint"], json!({ "id": set[0]["id"], "verified": true, "line": 5 }));
    assert_eq!(editor.frames()[0]["source"]["path"], json!(path));
    assert!(editor.go("continue").ends_with(":8"));
    assert_eq!(editor.go("continue"), "breakpoint bump:5");
    assert_eq!(editor.output(), "started");
    let set = editor.break_at(&path, &[99]);
    assert_eq!(set[0]["verified"], false);
    editor.resume();
    editor.event("terminated");
    assert_eq!(game.finish().exits(0).lines(), ["started"]);
}

#[test]
fn conditions_choose_the_stop_and_log_points_only_print() {
    let sandbox = Sandbox::script(COUNTER);
    let (_game, mut editor) = debug(&sandbox, "--ticks 100");
    let log = json!({ "line": 5, "condition": "count % 2 == 1", "logMessage": "at {count}: {#{1, 2}} {nope.x} {" });
    editor.set_breakpoints("m/init.lua", json!([log, { "line": 6, "condition": "count == 4" }]));
    assert_eq!(editor.start().stops(), "breakpoint bump:6");
    assert_eq!(editor.value("game.tick"), "4");
    let lines = [(); 3].map(|()| editor.output());
    assert_eq!(lines[1..], [1, 3].map(|count| format!("at {count}: 2 <attempt to index nil with 'x'> {{")));

    editor.set_breakpoints("m/init.lua", json!([{ "line": 5, "condition": "count ==" }]));
    assert_eq!(editor.go("continue"), "breakpoint bump:5");
    assert_has(&editor.output(), "the breakpoint on line 5 failed: Expected identifier");
}

#[test]
fn breakpoints_hold_across_an_edit_and_a_load() {
    let sandbox = Sandbox::script("local word = 'old'\nconsole.command('go', '', function()\n    print(word)\nend)");
    let (mut game, mut editor) = debug(&sandbox, "--exec 'save first; go'");
    editor.break_at(sandbox.path("mods/m/init.lua"), &[3]);
    editor.start().stops();
    assert_eq!(editor.value("word"), "\"old\"");
    editor.resume();

    sandbox.edit(
        "m/init.lua",
        "'old'\nconsole.command('go', '', function()",
        "'new'\nconsole.command('go', '', function()\n",
    );
    for line in ["reload; go", "load first; go"] {
        game.send(line);
        assert!(editor.stops().ends_with(":4"));
        assert_eq!(editor.value("word"), "\"new\"");
        editor.resume();
    }
    game.quit();
}

#[test]
fn only_errors_that_no_script_catches_stop_the_game_with_their_calls_intact() {
    let sandbox = Sandbox::script(
        "local function fail(why) error(why) end
        events.on('start', function() pcall(fail, 'caught') fail('in a handler') end)
        world.class('c', { on_update = function(self) self:destroy() fail('in an update') end })
        timer.every(0.1, function() task.spawn(function() task.wait(0) fail('in a task') end) end)
        local function deep(why) return 1 + deep(why) end
        events.on('tick', function() if game.tick == 1 then world.spawn('c') elseif game.tick == 9 then deep('deep') end end)",
    );
    let (game, mut editor) = debug(&sandbox, "--ticks 10");
    editor.ask("setExceptionBreakpoints", json!({ "filters": ["errors"] }));
    editor.start();
    for why in ["in a handler", "in an update", "in a task", "deep"] {
        let stop = editor.event("stopped");
        assert_eq!(stop["reason"], "exception");
        assert_has(stop["text"].as_str().unwrap(), if why == "deep" { "stack overflow" } else { why });
        editor.thread = stop["threadId"].clone();
        editor.stack();
        assert_eq!(editor.variables("Locals"), [format!("why = {why:?}")]);
        assert_eq!(editor.value("#why"), why.len().to_string());
        editor.resume();
    }
    assert_has(&editor.output(), "error: in a handler");
    game.finish().exits(0).says("at m/init.lua:3").says("in a task");
}

#[test]
fn bundled_and_zipped_files_are_served_and_take_breakpoints() {
    let sandbox = Sandbox::new(&[]);
    let script = "local axes = require('@std/axes')\nevents.on('tick', function()\n    axes.wrap(7)\nend)";
    sandbox.write("m.zip", zip(&[("init.lua", script)]));
    let (_game, mut editor) = stopped_at(&sandbox, 3, "--ticks 9");
    let stop = editor.go("stepIn");
    let frames = editor.frames();
    let mut text = |frame: usize| editor.ask("source", json!({ "source": frames[frame]["source"] }))["content"].take();
    assert_eq!([text(0), text(1)], [include_str!("../../../stdlib/axes.lua"), script]);

    let source = json!({ "sourceReference": frames[0]["source"]["sourceReference"] });
    editor.ask("setBreakpoints", json!({ "source": source, "breakpoints": [{ "line": frames[0]["line"] }] }));
    assert_eq!(editor.go("continue"), stop.replace("step", "breakpoint"));
    assert_eq!(editor.value("game.tick"), "2");
    let sources = editor.ask("loadedSources", json!({}));
    assert_eq!(sources["sources"], json!([frames[0]["source"], frames[1]["source"]]));
}

#[test]
fn a_server_and_its_guest_are_each_debugged_in_their_own_realm() {
    let sandbox = Sandbox::new(&[
        (
            "m/init.lua",
            "world.class('pawn', { properties = { health = 80 }, replicate = { 'health' }, model = { shape = 'box' } })
            events.on('player_joined', function(player)
                player:possess(world.spawn('pawn'))
            end)",
        ),
        (
            "m/client.lua",
            "events.on('frame', function()
                for _, pawn in ipairs(world.all('pawn')) do
                    print(pawn.health)
                end
            end)",
        ),
    ]);
    let mut server = sandbox.spawn("serve m --bind 127.0.0.1:0 --threads 1 --debug 0");
    let mut at_server = Editor::attach(&mut server);
    let address = server.says("listening on ");
    assert_eq!(at_server.break_at(sandbox.path("mods/m/init.lua"), &[3])[0]["verified"], true);
    let mut guest = sandbox.spawn(&format!("join {address} --name Ada --headless --threads 1 --debug 0 --debug-wait"));
    let mut at_guest = Editor::attach(&mut guest);
    at_guest.break_at(sandbox.path("mods/m/client.lua"), &[3]);
    at_guest.start();

    at_server.stops();
    assert!(at_server.expand("player").contains(&"name = \"Ada\"".to_owned()));
    at_server.resume();
    at_guest.stops();
    assert_eq!(at_guest.ask("threads", json!({}))["threads"], json!([{ "id": at_guest.thread, "name": "client" }]));
    assert_eq!(at_guest.frames()[0]["source"]["path"], json!(sandbox.path("mods/m/client.lua")));
    assert!(at_guest.expand("pawn").contains(&"health = 80".to_owned()));
}

#[test]
fn a_test_can_be_debugged_through_its_save_and_load() {
    let script = "test('it', function()\n    local answer = game.tick\n    test.save_and_load()\n    test.equal(answer, 2)\nend)";
    let sandbox = Sandbox::new(&[("m/init.lua", ""), ("m/tests/it.lua", script)]);
    let mut run = sandbox.spawn("test m --debug 0 --debug-wait");
    let mut editor = Editor::attach(&mut run);
    editor.break_at(sandbox.path("mods/m/tests/it.lua"), &[3]);
    editor.start().stops();
    assert!(editor.go("next").ends_with(":4"));
    editor.value("answer = 2");
    editor.resume();
    assert_has(&run.finish().exits(0).stdout, "1 passed");
}
