//! The bundled game and the example mods, as built into the program.

use crate::support::{Game, Sandbox, assert_has};

/// Steers and shoots, while scripted input holds the key for walking.
const AUTOPILOT: &str = r#"
local routes = {
    beacon = { { 2, 34 }, { 0, 18 }, { 0, 4 }, { -2, 2 } },
    exit = { { 0, 4 }, { 0, 20 }, { 2, 34 }, { -46, 34 } },
}
local laps = { { -2, -2 }, { 2, -2 }, { 2, 2 }, { -2, 2 } }
events.on("tick", function()
    local hero, place = game.players()[1].entity, mod.find("outpost").shared.place
    if not place then return end
    local route = routes[place.name]
    local goal = route[1] or laps[math.floor(game.time / 0.8) % 4 + 1]
    local x, z = hero.position.x - goal[1], hero.position.z - goal[2]
    hero.rotation = vector.create(0, math.atan2(x, z), 0)
    if x * x + z * z < 1 then table.remove(route, 1) end

    local eye = hero.position + vector.create(0, hero.eye_height, 0)
    for _, guard in ipairs(world.near(eye, 30, "outpost:guard")) do
        local hit = guard.state ~= "dead" and physics.raycast(eye, guard.position - eye, 30, { ignore = hero })
        if hit and hit.entity == guard then return hero:fire(eye, vector.normalize(guard.position - eye)) end
    end
end)
events.on("outpost:alarm", function() print("alarm") end)
events.on("outpost:reinforcements", function() print("wave") end)
events.on("outpost:mission_ended", function(result) print(result) game.quit() end)
"#;

/// Names for the tests' own scripts.
const PRELUDE: &str = r#"
local ground = require("@outpost").ground
local shared = function() return mod.find("outpost").shared end
local function hero() return game.players()[1].entity end
local function move_to(x, z) hero():teleport(ground(x, z, 1)) end
local function clear_guards() for _, guard in ipairs(world.all("outpost:guard")) do guard:destroy() end end
"#;

/// A mod `m` that runs `body` as a task, from the first tick.
fn scenario(body: &str) -> Sandbox {
    let task = format!("events.on('start', function() task.spawn(function() task.wait()\n{body}\nend) end)");
    Sandbox::new(&[("m/mod.toml", "dependencies = ['outpost']"), ("m/init.lua", &format!("{PRELUDE}{task}"))])
}

/// What a scenario prints under scripted input. It must cause no error or warning.
#[track_caller]
fn played(mods: &str, body: &str, input: &str, ticks: u64) -> Vec<String> {
    let sandbox = scenario(body);
    sandbox.put("keys", input);
    let run = sandbox.play(&format!("{mods} m --input keys"), ticks);
    assert_eq!(run.stderr, "");
    run.lines().into_iter().map(String::from).collect()
}

fn ask(game: &mut Game, expression: &str) -> String {
    game.command(&format!("lua print({expression})")).prints().concat()
}

#[test]
fn walking_the_route_and_shooting_wins_the_mission() {
    let sandbox = Sandbox::script(AUTOPILOT);
    sandbox.put("keys", "1 move 0 1");
    let run = sandbox.play("outpost m --input keys --set outpost.difficulty=easy", 7200);
    assert_eq!((run.lines(), &*run.stderr), (vec!["alarm", "wave", "wave", "wave", "won"], ""));
}

#[test]
fn standing_in_the_open_loses_and_enter_starts_afresh() {
    let body = "local entities = world.count()
        move_to(0, 28)
        print(task.wait_for('outpost:mission_ended'), hero().state, hero().health)
        while shared().result do task.wait() end
        print(hero().state, hero().health, world.count() == entities, shared().place.name)";
    // The first press comes during the mission, and must do nothing.
    let input = "20 again on\n21 again off\n1790 again on";
    assert_eq!(played("outpost", body, input, 1800), ["lost\tdead\t0", "active\t100\ttrue\tbeacon"]);
}

#[test]
fn the_start_is_out_of_the_guards_sight() {
    let body = "events.on('state_entered', print) task.wait(20) print(hero().health)";
    assert_eq!(played("outpost", body, "", 1210), ["100"]);
}

#[test]
fn the_hero_walks_sprints_jumps_and_turns() {
    let body = "clear_guards() move_to(-10, 5) hero().rotation = vector.create(0, -math.pi / 2, 0)
        local function speed()
            local from = hero().position
            task.wait(0.5)
            return string.format('%.1f', (hero().position.x - from.x) * 2)
        end
        task.wait(0.5) print(speed())
        task.wait(0.5) print(speed())
        local floor = hero().position.y
        task.wait(0.4) print(hero().position.y - floor > 1)
        task.wait(1) print(math.abs(hero().position.y - floor) < 0.05, string.format('%.2f', hero().rotation.y))";
    let input = "1 move 0 1\n62 sprint on\n122 move 0 0\n122 jump on\n123 jump off\n\
        150 turn -1 0\n180 turn 0 0\n190 look 100 0\n191 look 0 0";
    // Half a second of the left arrow is 1.1 radians, and 100 pixels to the right are 0.22.
    assert_eq!(played("outpost", body, input, 220), ["5.5", "9.0", "true", "true\t-0.69"]);
}

#[test]
fn a_step_of_movement_changes_neither_its_state_nor_the_world() {
    let body = "task.wait(1)
        local step, at = require('@std/movement').step, hero().position
        local state = table.freeze({
            shape = { shape = 'capsule', radius = 0.4, height = 1.8 }, gait = hero().gait, entity = hero(),
            position = at, velocity = vector.zero, rotation = vector.zero, grounded = true,
        })
        local input = table.freeze({ move = vector.create(0, 1, 0) })
        local first, second = step(state, input, 0.1), step(state, input, 0.1)
        print(first.position.z < at.z - 0.3, first.position == second.position, hero().position == at)";
    assert_eq!(played("outpost", body, "", 70), ["true\ttrue\ttrue"]);
}

#[test]
fn a_guard_notices_chases_and_dies_under_fire() {
    let body = "clear_guards() move_to(0, 12) hero().rotation = vector.zero
        events.on('state_entered', function(entity, state) print(state) end)
        events.on('outpost:guard_killed', function(_, killer) print('killed', killer == hero()) end)
        local still = { position = ground(0, 4, 1.05), rotation = vector.create(0, math.pi, 0), chase_speed = 0 }
        local guard = world.spawn('outpost:guard', still)
        task.wait(15)
        print(guard.alive, shared().kills, hero().health < 100)";
    let expected = ["idle", "alert", "chase", "dead", "killed\ttrue", "false\t1\ttrue"];
    assert_eq!(played("outpost", body, "240 fire on\n300 fire off", 910), expected);
}

#[test]
fn a_guard_outside_the_walls_finds_a_gate() {
    let body = "clear_guards() move_to(11, 11)
        world.spawn('outpost:guard', { position = ground(22, 11, 1.05) }):send('alarm', hero())
        task.wait(11)
        print(hero().health < 100)";
    assert_eq!(played("outpost", body, "", 670), ["true"]);
}

#[test]
fn the_rifle_overheats_and_cools() {
    let body = "task.wait(3.5) print(hero().overheated) task.wait(2) print(hero().overheated)";
    assert_eq!(played("outpost", body, "1 fire on", 340), ["true", "false"]);
}

#[test]
fn reinforcements_come_some_seconds_after_the_trigger() {
    let body = "clear_guards() task.wait(6) print(world.count('outpost:guard'))
        move_to(2, 2)
        local began = task.wait_for('outpost:alarm') and game.time
        local guards = task.wait_for('outpost:reinforcements')
        print(math.round(game.time - began), #guards, world.count('outpost:guard'))
        local distance = vector.magnitude(guards[1].position)
        task.wait(2) print(vector.magnitude(guards[1].position) < distance - 5)";
    assert_eq!(played("outpost", body, "", 740), ["0", "4\t3\t3", "true"]);
}

#[test]
fn crates_tumble_when_shot_or_pushed() {
    let body = "clear_guards() move_to(0, 13) hero().rotation = vector.create(-0.21, 0, 0)
        local crate = world.spawn('outpost:crate', { position = ground(0, 9, 0.5) })
        local from, tilt = crate.position, 0
        for _ = 1, 120 do
            task.wait()
            tilt = math.max(tilt, math.abs(crate.forward.y))
        end
        print(crate.position.z < from.z - 0.5, tilt > 0.5)";
    for (input, expected) in
        [("", "false\tfalse"), ("20 fire on\n21 fire off", "true\ttrue"), ("1 move 0 1", "true\ttrue")]
    {
        assert_eq!(played("outpost", body, input, 125), [expected], "{input}");
    }
}

#[test]
fn a_shot_barrel_kills_the_guard_beside_it() {
    let body = "local barrel = world.near(ground(4.6, 20.4), 2, 'outpost:barrel')[1]
        local guard = world.near(barrel.position, 5, 'outpost:guard')[1]
        barrel:send('hit', 30, hero())
        task.wait(0.5) print(barrel.alive, guard.state)";
    assert_eq!(played("outpost", body, "", 40), ["false\tdead"]);
}

#[test]
fn tough_guards_have_more_health_and_a_shield() {
    let body = "local guard = world.all('outpost:guard')[1]
        for _ = 1, 3 do guard:send('hit', 10, hero()) print(guard.health) end";
    assert_eq!(played("outpost", body, "", 2), ["45", "35", "25"]);
    assert_eq!(played("tough_guards", body, "", 2), ["80", "80", "70"]);
}

#[test]
fn the_supply_drop_counts_on_after_a_load_and_its_medkit_heals() {
    let sandbox = Sandbox::new(&[]);
    let mut game = sandbox.host(&["supply_drop"]);
    game.ticks(15 * 60).command("save mid");
    drop(game);
    let mut game = sandbox.load(&["supply_drop"], "mid");
    let state = "mod.find('supply_drop').shared.seconds, world.count('outpost:medkit')";
    assert_eq!(ask(&mut game, state), "5\t3");
    assert_eq!(ask(game.ticks(5 * 60), state), "20\t4");

    game.command(
        "lua local h = game.players()[1].entity h.health = 50 h:teleport(world.all('outpost:medkit')[4].position)",
    );
    assert_eq!(ask(game.ticks(5), "game.players()[1].entity.health, world.count('outpost:medkit')"), "80\t3");
    assert_eq!(game.problems().len(), 0);
}

#[test]
fn hopper_counts_a_well_timed_hop_and_forgets_it_on_landing() {
    let sandbox = Sandbox::script(
        "timer.every(1, function() local shared = mod.find('hopper').shared print(shared.hops, shared.best) end)",
    );
    sandbox.put("keys", "10 hop on\n11 hop off\n42 hop on\n43 hop off");
    let run = sandbox.play("hopper m --input keys", 240);
    assert_eq!((run.lines()[0], run.lines()[3], &*run.stderr), ("1\t1", "0\t1", ""));
}

#[test]
fn a_mod_dropped_into_mods_joins_outpost() {
    let script = "world.patch('outpost:hero', { properties = { max_health = 250 } })
        timer.every(0.1, function() print(game.current_mode, game.players()[1].entity.health) end)";
    let sandbox = Sandbox::new(&[("my_mod/init.lua", script)]);
    assert_eq!(sandbox.play("outpost my_mod", 6).lines(), ["outpost:mission\t250"]);
}

#[test]
fn another_mode_can_reuse_the_valley_and_the_hero() {
    let script = "local populate = require('@outpost').populate
        game.mode('duel', {
            on_start = function()
                populate.valley()
                populate.place({ class = 'outpost:guard', x = 15, z = 51, yaw = math.pi })
            end,
            on_player_joined = populate.hero,
        })
        events.on('outpost:hero_killed', function(_, attacker) print(attacker.class) game.quit() end)";
    let sandbox = Sandbox::new(&[("m/mod.toml", "dependencies = ['outpost']"), ("m/init.lua", script)]);
    let run = sandbox.play("m --mode duel", 3600);
    assert_eq!((run.lines(), &*run.stderr), (vec!["outpost:guard"], ""));
}

#[test]
fn with_no_mods_named_outpost_plays_without_the_examples() {
    let sandbox = Sandbox::new(&[]);
    assert_eq!(sandbox.play("--report report.json", 5).stderr, "");
    let mods = sandbox.json("report.json")["mods"].as_array().unwrap().clone();
    assert_eq!(mods.iter().map(|found| &found["id"]).collect::<Vec<_>>(), ["outpost"]);
}

#[test]
fn saving_and_loading_change_nothing_in_a_fight() {
    let sandbox = scenario(
        "move_to(2, 4)
        for _, barrel in ipairs(world.all('outpost:barrel')) do barrel:send('hit', 30, hero()) end",
    );
    sandbox.put("keys", "1 fire on\n1 move 1 0\n1 turn 1 0");
    let run = sandbox.run("verify outpost m --input keys --ticks 300 --every 15").exits(0);
    assert_has(&run.stderr, "the game is the same up to tick 300");
}
