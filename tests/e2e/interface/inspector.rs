//! The `inspect` command.

use crate::support::{Sandbox, assert_has};

const GUARD: &str = "world.class('guard', {
    properties = { health = 80, bag = { 'rope', coins = 3 } },
    initial_state = 'idle',
    states = { idle = { run = function()
        task.wait_for('alarm', 10)
    end } },
})
events.on('start', function()
    local guard = world.spawn('guard', { name = 'bob', position = vector.create(1, 2, 3) })
    guard:after(2, print)
    guard.friend, guard.bag.bag, guard.many = guard, guard.bag, table.create(100000, 7)
    guard.trap = setmetatable({}, { __index = print, __tostring = print, __iter = print, __len = print })
end)";

#[test]
fn inspect_shows_class_state_fields_timers_tasks_and_mod() {
    let mut game = Sandbox::script(GUARD).host(&["m"]);
    let said = game.ticks(30).command("inspect bob").said().split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "class m:guard",
        "mod m ",
        "state idle",
        "position (1, 2, 3)",
        "health 80",
        "bag { \"rope\", bag = { \"rope\", bag = {...}, coins = 3 }, coins = 3 }",
        "friend entity 1 (m:guard)",
        "many { 7, 7, 7, 7, 7, 7, 7, 7, ... }",
        "m/init.lua:10 in 1.50 s",
        "m/init.lua:5 the state's run, waits for `alarm`, in 9.50 s",
    ] {
        assert_has(&said, part);
    }
    assert_has(&game.command("inspect 77").said(), "there is no entity `77`");
}

#[test]
fn inspecting_runs_no_script_and_keeps_the_state_hash() {
    let sandbox = Sandbox::script(GUARD);
    let (mut watched, mut alone) = (sandbox.host(&["m"]), sandbox.host(&["m"]));
    for _ in 0..5 {
        assert_has(&watched.command("inspect 1").ticks(1).said(), "trap");
        assert_eq!(watched.host.state_hash(), alone.ticks(1).host.state_hash());
    }
    assert_eq!(watched.prints(), [""; 0]);
}
