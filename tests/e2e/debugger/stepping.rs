//! Pausing and stepping, also in tasks.

use serde_json::json;

use super::{debug, stopped_at};
use crate::support::{Sandbox, assert_has, eventually};

#[test]
fn steps_go_in_over_and_out_and_the_last_lets_the_game_go_on() {
    let sandbox = Sandbox::script(
        "local function double(x)
            local result = x * 2
            return result
        end
        local function work()
            local a = double(1)
            a = a + double(a)
            for _, key in pairs({ x = 1 }) do
                a = coroutine.wrap(double)(a)
            end
            print(a)
        end
        events.on('start', work)
        events.on('start', function() print('next') end)",
    );
    let (game, mut editor) = stopped_at(&sandbox, 6, "--ticks 1");
    let steps = [
        ("stepIn", "double:2"),
        ("next", "double:3"),
        ("next", "work:7"),
        ("next", "work:8"),
        ("next", "work:9"),
        ("stepIn", "double:2"),
    ];
    for (command, place) in steps {
        assert_eq!(editor.go(command), format!("step {place}"));
    }
    assert_eq!(editor.stack(), ["double:2", "work:9"]);
    assert_eq!(editor.go("stepOut"), "step work:9");
    assert_eq!(editor.variables("Locals"), ["a = 6", "_ = \"x\"", "key = 1"]);
    while editor.go("next") != "step work:12" {}
    editor.ask("next", json!({ "threadId": 1 }));
    assert_eq!(game.finish().exits(0).lines(), ["12", "next"]);
}

const PATROLS: &str = "local function rest(seconds)
    task.wait(seconds)
end
local function patrol(name, seconds)
    while true do
        rest(seconds)
        print(name)
    end
end
events.on('start', function()
    task.start('slow', patrol, 'slow', 0.5)
    task.start('quick', patrol, 'quick', 0)
end)";

#[test]
fn a_step_over_a_wait_ends_in_the_same_task_even_after_a_reload() {
    let sandbox = Sandbox::script(PATROLS);
    let (_game, mut editor) = stopped_at(&sandbox, 6, "--ticks 100 --exec 'wait 10; reload'");
    let thread = editor.thread.clone();
    assert_eq!(editor.stack().len(), 2, "a new task's stack goes on into what started it");
    assert_eq!(editor.go("next"), "step patrol:7");
    assert_eq!((editor.value("name, game.tick"), &editor.thread), ("\"slow\", 30".to_owned(), &thread));
}

#[test]
fn waiting_tasks_are_threads_that_can_be_read_changed_and_stepped() {
    let sandbox = Sandbox::script(PATROLS);
    let (game, mut editor) = stopped_at(&sandbox, 7, "--ticks 31");
    let threads = editor.ask("threads", json!({}))["threads"].take();
    let names: Vec<_> = threads.as_array().unwrap().iter().map(|thread| thread["name"].as_str().unwrap()).collect();
    let tasks = ["m: task `quick` started at m/init.lua:12", "m: task `slow` started at m/init.lua:11"];
    assert_eq!(names, ["simulation", tasks[0], tasks[1]]);

    editor.thread = threads[2]["id"].clone();
    assert_eq!(editor.stack(), ["rest:2", "patrol:6"]);
    editor.frame = editor.frames()[1]["id"].take();
    editor.value("name = name:upper()");
    assert_eq!(editor.go("stepOut"), "step patrol:7");
    editor.resume();
    assert_has(&game.finish().exits(0).stdout, "SLOW");
}

#[test]
fn a_task_left_on_old_source_shows_that_source() {
    let sandbox = Sandbox::script(PATROLS);
    let (_game, mut editor) = stopped_at(&sandbox, 11, "--ticks 100 --exec reload");
    sandbox.edit("m/init.lua", "rest(seconds)\n        print", "rest(seconds) rest(1)\n        print");
    editor.go("stepIn");
    while editor.go("next") != "step patrol:7" {}
    let source = editor.frames()[0]["source"].take();
    assert_has(source["name"].as_str().unwrap(), "m/init.old-");
    assert_eq!(editor.ask("source", json!({ "source": source }))["content"], PATROLS);
}

#[test]
fn a_pause_stops_an_endless_loop_which_can_then_be_ended() {
    let sandbox = Sandbox::script(
        "spins = true\nlocal function spin() print('spinning') while spins do end end\nevents.on('tick', spin)",
    );
    let (mut game, mut editor) = debug(&sandbox, "--ticks 1 --strict");
    editor.start();
    game.prints("spinning");
    assert_eq!(editor.go("pause"), "pause spin:2");
    editor.value("spins = false");
    editor.resume();
    game.finish().exits(0);
}

#[test]
fn a_game_in_which_no_script_runs_pauses_between_frames() {
    let sandbox = Sandbox::script("events.on('start', function() world.spawn('c') end) world.class('c', {})");
    let (_game, mut editor) = debug(&sandbox, "--ticks 1000000000");
    editor.start();
    assert!(eventually(|| editor.evaluate("world.count()").is_ok_and(|count| count["result"] == "1")));
    assert_eq!(editor.try_ask("next", json!({ "threadId": 1 })).unwrap_err(), "the game is running; pause it first");
    assert_eq!(editor.go("pause"), "pause between frames");
    assert_eq!(editor.value("world.all()"), "{ entity 1 (m:c) }");
}
