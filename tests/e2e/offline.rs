//! Online and offline life, where it needs more than a case in `tests/lua`.

use crate::replays::replays_as;
use crate::support::Sandbox;

const PRELUDE: &str = "
    local function at(x) return vector.create(x, 0, 0) end
    world.class('eye', {})
    local function watch() eye = world.spawn('eye'); world.add_observer(eye) end\n";

fn script(source: &str) -> Sandbox {
    Sandbox::script(&format!("{PRELUDE}{source}"))
}

#[test]
fn a_town_comes_online_over_many_ticks_nearest_first() {
    let sandbox = script(
        "local woken, farthest = 0, 0
         world.class('house', { on_online = function(self)
             assert(self.position.x > farthest)
             woken, farthest = woken + 1, self.position.x
         end })
         events.on('start', function()
             watch()
             for number = 1000, 1, -1 do world.spawn('house', { position = at(5000 + number / 2) }) end
             timer.after(0.1, function() eye:teleport(at(5000)) end)
         end)
         events.on('tick', function() if woken > 0 then print(woken) end woken = 0 end)",
    );
    assert_eq!(sandbox.play("m", 30).lines(), ["200"; 5]);
    assert_eq!(sandbox.play("m --set switch_budget=600", 30).lines(), ["600", "400"]);
}

#[test]
fn the_report_counts_the_online_and_the_client_sees_no_others() {
    let sandbox = script(
        "events.on('start', function()
             for number = 1, 5000 do world.spawn('eye', { position = at(number) }) end
             watch()
         end)",
    );
    sandbox.write("m/client.lua", "events.on('frame', function() if game.tick == 2 then print(world.count()) end end)");
    assert_eq!(sandbox.play("m --report r.json", 2).lines(), ["826"]);
    let report = sandbox.json("r.json");
    assert_eq!([&report["entities"], &report["online"]], [5001, 826]);
    assert_eq!(sandbox.play("m --set switch_distance=100 --set switch_factor=0.5", 2).lines(), ["151"]);
}

#[test]
fn a_replay_cuts_the_round_of_offline_updates_where_the_time_cap_did() {
    let sandbox = script(
        "local turns = 0
         world.class('nomad', { on_offline_update = function()
             turns = turns + 1
             for _ = 1, 1e5 do end
         end })
         events.on('start', function()
             watch()
             for _ = 1, 1000 do world.spawn('nomad', { position = at(5000) }) end
         end)
         events.on('tick', function() print(turns) end)",
    );
    let options = "--set offline_updates=1000 --set offline_cap_ms=0.5 --record r.replay --report r.json";
    let recorded = sandbox.play(&format!("m {options}"), 11);
    let turns: u32 = recorded.lines()[10].parse().unwrap();
    assert!((10..10_000).contains(&turns), "{turns}");
    replays_as(&sandbox, &recorded);
}

#[test]
fn an_edit_to_a_classs_flag_reaches_its_entities() {
    let sandbox = script(
        "world.class('mast', { can_switch_offline = true })
         events.on('start', function() watch(); world.spawn('mast', { name = 'mast', position = at(5000) }) end)
         events.on('tick', function() print(world.find('mast').online) end)",
    );
    assert_eq!(sandbox.play("m --save s", 2).lines(), ["false", "false"]);
    sandbox.edit("m/init.lua", "offline = true", "offline = false");
    assert_eq!(sandbox.play("--load s", 2).lines(), ["false", "true"]);
}

#[test]
fn offline_bodies_cost_their_mod_no_memory_for_physics() {
    let sandbox = script(
        "world.class('crate', { body = { shape = 'box' } })
         events.on('start', function()
             watch()
             for number = 1, 20000 do world.spawn('crate', { position = at(1000 + number) }) end
         end)",
    );
    sandbox.play("m --set script_memory_mb=16 --report r.json", 2);
    assert_eq!(sandbox.json("r.json")["mods"][0]["status"], "running");
}
