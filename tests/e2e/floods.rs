//! Too much of anything: entities, timers, tasks, lines, bodies and mods.

use crate::containment::{
    CLIENT, LITTLE_MEMORY, MEMORY, SHORT_TIME, SIMULATION, TICKS, TIME, all_suspended, culprits, play_on, suspended,
};
use crate::support::{Sandbox, assert_has};

const CLASSES: &str = "
    world.class('bare', {})
    world.class('box', { body = { kind = 'dynamic' } })
    world.class('wall', { body = {} })
    world.class('walker', { body = { kind = 'character', shape = 'capsule' } })
    world.class('lift', { body = { kind = 'kinematic' } })
    world.class('zone', { body = { kind = 'trigger' } })
    world.class('ground', { body = { shape = 'heightfield', heights = { { 0, 0 }, { 0, 0 } }, size = vector.one } })";

/// Gives Lua `at(x, y, z)` and `terrain(points, metres)`, each the fields of a new entity.
const PLACES: &str = "
    local function at(x, y, z) return { position = vector.create(x, y, z) } end
    local function terrain(points, metres)
        local heights = table.create(points, table.create(points, 0))
        return { body = { heights = heights, size = vector.create(metres, 1, metres) } }
    end";

/// The mod `things`, which only has classes; `m`, which runs `start` and `tick`; and `zz`, which counts ticks.
fn scene(start: &str, tick: &str) -> Sandbox {
    let sandbox = culprits(SIMULATION, &[]);
    sandbox.write("things/init.lua", CLASSES);
    let handlers = format!("events.on('start', function() {start} end) events.on('tick', function() {tick} end)");
    sandbox.write("m/init.lua", format!("{PLACES} {handlers}"));
    sandbox
}

const SCENE: [(&str, &str); 2] = [("things", ""), ("m", "")];

#[test]
fn tables_that_are_held_many_times_over_are_not_copied_without_end() {
    let source = "local ring = {}
        for index = 1, 40 do ring['next' .. index] = ring end
        world.class('parent', { properties = { ring = ring } })
        world.class('child', { extends = 'parent', properties = { ring = ring } })
        events.on('start', function()
            local copy = world.spawn('child').ring
            print(copy ~= ring and copy.next40 == copy)
            local parts = table.create(1024, table.create(300000, false))
            print((pcall(world.spawn, 'child', { model = { parts = parts } })))
            local long = string.rep('x', 60000)
            local wheels = table.create(200000, { offset = vector.zero, slot = long })
            print((pcall(world.spawn, 'child', { body = { kind = 'dynamic', wheels = wheels } })))
            print((pcall(net.on, 'x', print, { args = table.create(200000, { type = 'string', choices = long }) })))
        end)";
    assert_eq!(Sandbox::script(source).play("m", 1).lines(), ["true", "false", "false", "false"]);
}

#[test]
fn a_flood_of_timers_tasks_or_handlers_is_stopped() {
    let handlers = ("handlers", "while true do events.on('never', print) end");
    let names = ("names", "local long = string.rep('e', 1e4) for i = 1, 1e9 do events.on(long .. i, print) end");
    all_suspended(CLIENT, LITTLE_MEMORY, MEMORY, &[handlers, names]);
    let cases = [
        ("timers", "while true do timer.after(100, print) end"),
        ("breeding", "local function f() for _ = 1, 9 do timer.after(0, f) end end f()"),
        ("tasks", "while true do task.spawn(task.wait, 100) end"),
        ("messages", "local s = string.rep('a', 1e6) for _ = 1, 9000 do game.players()[1]:send('x', s) end"),
        handlers,
        names,
    ];
    all_suspended(SIMULATION, LITTLE_MEMORY, MEMORY, &cases);
}

#[test]
fn a_flood_of_lines_is_stopped() {
    let cases = [("logs", "while true do log.info('x') end"), ("writes", "while true do io.stderr:write('x\\n') end")];
    for realm in [SIMULATION, CLIENT] {
        let sandbox = culprits(realm, &cases);
        let run = play_on(&sandbox, &cases, SHORT_TIME).says(&format!("mod `logs` {TIME}"));
        assert_eq!(suspended(&sandbox), ["logs", "writes"]);
        assert!(run.stderr.lines().count() < 3000);
    }
}

#[test]
fn what_entities_hold_outside_lua_is_charged_to_the_mod_that_made_it() {
    let long = "local long = string.rep('n', 6e4)";
    // Each would stay within 8 MiB if only Lua's memory counted.
    for tick in [
        "for _ = 1, 1200 do world.spawn('things:bare') end",
        "for i = 1, 400 do world.spawn('things:wall', at(game.tick * 2, 0, i * 2)) end",
        "for _ = 1, 9 do world.spawn('things:ground', terrain(200, 100)) end",
        "local parts = table.create(1000, {}) for _ = 1, 20 do world.spawn('things:bare'):set_model({ parts = parts }) end",
        &format!("{long} for _ = 1, 20 do world.spawn('things:bare').name = long end"),
        &format!("{long} for _ = 1, 20 do local e = world.spawn('things:bare') e:link(long, e) end"),
    ] {
        let sandbox = scene("", tick);
        play_on(&sandbox, &SCENE, LITTLE_MEMORY).says(&format!("mod `m` {MEMORY}"));
        assert_eq!(suspended(&sandbox), ["m"], "{tick}");
    }
}

#[test]
fn destroying_entities_gives_their_memory_back() {
    let tick = "local long = string.rep('n', 1e4)
        for _ = 1, 200 do
            local e = world.spawn('things:wall', { name = long, model = {} })
            e:link(long, e)
            e:destroy()
        end";
    play_on(&scene("", tick), &SCENE, &format!("{LITTLE_MEMORY} --strict"));
}

#[test]
fn a_large_table_in_every_entity_is_not_copied_to_the_client_without_end() {
    let sandbox = Sandbox::new(&[
        (
            "m/init.lua",
            "world.class('c', { replicate = { 'load' } })
            events.on('start', function()
                local load = string.rep('x', 3e6)
                for _ = 1, 10000 do world.spawn('c', { load = load }) end
            end)",
        ),
        ("m/client.lua", "events.on('frame', function() print(world.count()) end)"),
    ]);
    assert_eq!(sandbox.run("m --headless --ticks 1").exits(0).says("over 32 MiB").lines(), ["10000"]);
}

#[test]
fn bodies_that_would_stall_physics_suspend_the_mod_that_spawned_them() {
    let gather = "for _, e in ipairs(world.all()) do e.position = vector.zero end";
    for (start, tick) in [
        ("for _ = 1, 2000 do world.spawn('things:box') end", ""),
        ("for _ = 1, 2000 do world.spawn('things:walker') end", ""),
        ("for _ = 1, 2000 do world.spawn('things:zone') world.spawn('things:lift') end", ""),
        ("for _ = 1, 4500 do world.spawn('things:wall') end", ""),
        ("for i = 1, 2000 do world.spawn('things:box', at(i * 2, 0, 0)) end", gather),
        (
            "for i = 1, 900 do world.spawn('things:lift', at(i * 2, 0, 0)).velocity = vector.create(-i * 4, 0, 0) end",
            "",
        ),
        (
            "world.spawn('things:ground', terrain(800, 80)) world.spawn('things:box', { body = { size = vector.one * 80 } })",
            "",
        ),
    ] {
        let sandbox = scene(start, tick);
        play_on(&sandbox, &SCENE, "").says("the bodies of mod `m` would take too long");
        assert_eq!(suspended(&sandbox), ["m"], "{start}");
    }
}

#[test]
fn halted_bodies_keep_their_state_while_others_move_and_come_back_at_a_load() {
    let start =
        "world.spawn('things:wall', { position = vector.create(0, -9, 0), body = { size = vector.create(99, 1, 99) } })
        for _ = 1, 1000 do world.spawn('things:box', { name = 'crowded', velocity = vector.one }) end";
    let sandbox = scene(start, "");
    let watcher =
        "events.on('start', function() own = world.spawn('things:box', { position = vector.create(9, -7, 0) }) end)
        timer.every(1, function()
            local crowded = world.find('crowded')
            print(math.round(own.position.y), crowded.position == vector.zero and crowded.velocity == vector.one)
        end)";
    sandbox.write("zz/init.lua", watcher);
    let run = sandbox.run("things m zz --headless --ticks 60 --save s --record r.replay").exits(0).says("1000 of them");
    assert_eq!(run.lines(), ["-8\ttrue"]);
    sandbox.run("replay r.replay --headless").exits(0).says("matches").says("1000 of them");

    // The same mod is blamed again, until its code deals with the crowd.
    assert_eq!(sandbox.run("--load s --headless --ticks 60").exits(0).says("mod `m`").lines(), ["-8\ttrue"]);
    let spread = "for id, e in ipairs(world.all('things:box')) do if e.name then e:teleport(vector.create(id * 2, 0, 0)) end end";
    sandbox.write("m/init.lua", format!("events.on('load_state', function() {spread} end)"));
    assert_eq!(sandbox.play("--load s", 60).lines(), ["-8\tfalse"]);
}

#[test]
fn busy_but_honest_physics_is_left_alone() {
    let start = "world.spawn('things:ground', terrain(257, 128))
        world.spawn('things:zone', { body = { size = vector.one * 100 } })
        for i = 0, 1999 do world.spawn('things:box', at(i % 20 * 1.05, 1 + i // 400 * 1.05, i // 20 % 20 * 1.05)) end
        for i = 1, 100 do world.spawn('things:walker', at(i - 50, 1, -20)) end
        for _ = 1, 60 do world.spawn('things:box', at(-20, 1, 0)) end";
    play_on(&scene(start, ""), &SCENE, "--strict");
}

#[test]
fn a_query_over_too_much_terrain_is_an_error() {
    let start = "world.spawn('things:ground', terrain(600, 60))
        local wide, narrow = { size = vector.one * 60 }, { size = vector.one }
        print(pcall(physics.overlap, wide, vector.zero))
        print(pcall(physics.slide, wide, vector.zero, vector.one))
        print(#physics.overlap(narrow, vector.zero) + #physics.overlap(wide, vector.create(0, 99, 0)))";
    let run = scene(start, "").play("things m", 1);
    run.lines()[..2].iter().for_each(|line| assert_has(line, "cells of terrain"));
    assert_eq!(run.lines()[2], "1");
}

fn many_mods(count: usize, script: &str) -> (Sandbox, Vec<String>) {
    let (sandbox, ids) = (Sandbox::new(&[]), Vec::from_iter((0..count).map(|number| format!("m{number}"))));
    ids.iter().for_each(|id| sandbox.write(&format!("{id}/init.lua"), script));
    (sandbox, ids)
}

#[test]
fn a_thousand_mods_load_play_and_are_saved() {
    let (sandbox, ids) = many_mods(
        1000,
        "local ticks = 0
        world.class('c', { on_update = function() ticks = ticks + 1 end })
        events.on('start', function()
            world.spawn('c')
            task.spawn(function() task.wait(0.1) print(mod.id, ticks) end)
        end)",
    );
    ids.iter().for_each(|id| sandbox.write(&format!("{id}/client.lua"), "events.on('frame', function() end)"));
    sandbox.play(&format!("{} --save s", ids.join(",")), 3);
    assert_eq!(sandbox.play("--load s", 3).lines(), Vec::from_iter(ids.iter().map(|id| format!("{id}\t5"))));
}

#[test]
fn mods_that_outnumber_the_memory_categories_are_not_blamed_for_each_other() {
    let (sandbox, ids) = many_mods(400, "");
    // These share a category with the first, and are busy for long enough to be measured.
    let busy = "events.on('tick', function() for _ = 1, 2e5 do end end)";
    ["m127", "m254", "m255"].iter().for_each(|id| sandbox.write(&format!("{id}/init.lua"), busy));
    sandbox.write(
        "m0/init.lua",
        "events.on('tick', function() while true do kept = { kept, buffer.create(1e4) } end end)",
    );
    sandbox.run(&format!("{} --headless --ticks {TICKS} --report r.json {LITTLE_MEMORY}", ids.join(","))).exits(0);
    assert_eq!(suspended(&sandbox), ["m0"]);
}
