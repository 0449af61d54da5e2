//! Path requests as jobs. What they find is tested in `tests/library/navigation`.

use crate::support::Sandbox;

/// Walkers ask their way across streamed ground, while walls come and go.
const CROWD: &str = "
world.class('ground', {})
world.class('wall', { body = { shape = 'box', size = vector.create(9, 3, 1) } })
local function somewhere() return vector.create(math.random() * 56 + 4, 1, math.random() * 24 + 4) end
game.mode('walk', {
    level = 'plain',
    run = function()
        sectors.keep(0, 0) sectors.keep(1, 0)
        repeat task.wait() until sectors.state(0, 0) == 'loaded' and sectors.state(1, 0) == 'loaded'
        for round = 1, 12 do
            local wall = world.spawn('wall', { position = somewhere(), rotation = vector.create(0, round, 0) })
            wall:after(0.1, wall.destroy, wall)
            for _ = 1, 6 do
                nav.request(somewhere(), somewhere(), function(points, is_complete)
                    print(game.tick, is_complete, unpack(points))
                end)
            end
            task.wait(0.05)
        end
    end,
})";
const PLAIN: &str = "[grid]\nsize = 32\nterrain = { heights = 0 }\nsectors = [{ from = [0, 0], to = [1, 0] }]";

#[test]
fn paths_are_the_same_on_any_thread_count_and_through_saves_while_they_wait() {
    let sandbox = Sandbox::new(&[("m/init.lua", CROWD), ("m/levels/plain.toml", PLAIN)]);
    let play = |options: &str| {
        let run = sandbox.play(&format!("m --report r.json {options}"), 120);
        (run.stdout, sandbox.hash_in("r.json"))
    };
    let alone = play("--threads 1");
    assert_eq!(alone.0.lines().count(), 72);
    assert!(alone.0.lines().any(|line| line.split('\t').count() > 4), "no path has a corner");
    assert_eq!(play("--threads 4"), alone);
    let breaks = "wait 9; save s; load s; wait 8; reload; ".repeat(6);
    assert_eq!(play(&format!("--threads 2 --exec '{breaks}'")), alone);
}

#[test]
fn a_flood_of_requests_is_refused_and_does_not_delay_another_mod() {
    let flood = "events.on('start', function()
        print(select(2, pcall(function() while true do nav.request(vector.zero, vector.zero, function() end) end end)))
    end)";
    let other =
        "events.on('start', function() nav.request(vector.zero, vector.zero, function() print(game.tick) end) end)";
    let run = Sandbox::new(&[("flood/init.lua", flood), ("other/init.lua", other)]).play("flood other", 10);
    assert!(run.stdout.contains("mod `flood` is already waiting for 1,024 paths"), "{}", run.stdout);
    assert_eq!(run.lines().last(), Some(&"6"));
}

#[test]
fn an_error_in_a_callback_names_its_request() {
    let script =
        "events.on('start', function() nav.request(vector.zero, vector.one, function() error('lost') end) end)";
    let sandbox = Sandbox::new(&[("m/init.lua", script)]);
    sandbox.run("m --headless --strict --ticks 10").exits(1).says("lost").says("`nav.request` started at m/init.lua:1");
}
