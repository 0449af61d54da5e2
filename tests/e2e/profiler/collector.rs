//! The collector keeps up, and frees nothing that is in use.

use crate::support::Sandbox;

/// Objects keep moving within and between large tables while those are marked. Garbage of the same shape soon takes
/// the place of any that is freed.
const JUGGLER: &str = "
local COUNT = 20000
local list, map, held, weak = {}, {}, {}, setmetatable({}, { __mode = 'kv' })
world.class('carrier', { on_update = function(self) self.item = { id = self.item.id } end })
events.on('start', function()
    for id = 1, COUNT do
        list[id], map['k' .. id], held[{ id = id }] = { id = id }, { id = id }, true
    end
    for id = 1, 1500 do world.spawn('carrier').item = { id = id } end
    for id = 1, 50 do
        task.spawn(function()
            local own = { id = id }
            while true do
                task.wait(id / 600)
                assert(own.id == id)
                own = { id = id }
            end
        end)
    end
end)
local function sum(items)
    local total = 0
    for _, item in ipairs(items) do total = total + item.id end
    return total
end
events.on('tick', function()
    local sign = game.tick % 2 * 2 - 1
    if game.tick % 7 == 0 then table.sort(list, function(a, b) return a.id * sign < b.id * sign end) end
    if game.tick % 11 == 0 then table.insert(list, 1, table.remove(list)) end
    for step = 1, 300 do
        local old = (game.tick - 1) * 300 + step
        local place = math.random(COUNT)
        map['k' .. old + COUNT], list[place], map['k' .. old] = list[place], map['k' .. old], nil
        weak[step] = list[place]
    end
    for _ = 1, 5000 do local _ = { id = 0 } end
    if game.tick % 100 == 0 then
        local all = table.clone(list)
        for _, item in pairs(map) do all[#all + 1] = item end
        local keys = 0
        for key in table.clone(held) do keys = keys + key.id end
        local carried = 0
        for _, carrier in ipairs(world.all('carrier')) do carried = carried + carrier.item.id end
        print(sum(all), keys, carried, sum(list))
    end
    if mod.settings.eager and game.tick % 13 == 0 then collectgarbage() end
end)";

#[test]
fn values_that_move_within_large_tables_survive_and_results_do_not_depend_on_the_collector() {
    let sandbox =
        Sandbox::new(&[("m/init.lua", JUGGLER), ("m/mod.toml", "id = 'm'\n[settings.eager]\ndefault = false")]);
    let paced = sandbox.play("m", 400);
    assert_eq!(paced.lines().len(), 4);
    paced.lines().iter().for_each(|line| assert!(line.starts_with("400020000\t200010000\t1125750\t"), "{line}"));
    assert_eq!(sandbox.play("m --set m.eager=true", 400).stdout, paced.stdout);
}

#[test]
fn garbage_made_in_every_tick_or_frame_does_not_pile_up() {
    let litter = "
        local most = 0
        events.on(EVENT, function()
            for _ = 1, 50 do buffer.create(10000) end
            most = math.max(most, collectgarbage('count'))
            if game.tick == 1000 then print(most < 100000) end
        end)";
    let [sim, client] = ["'tick'", "'frame'"].map(|event| litter.replace("EVENT", event));
    assert_eq!(Sandbox::new(&[("m/init.lua", &sim), ("m/client.lua", &client)]).play("m", 1000).lines(), ["true"; 2]);
}

#[test]
fn garbage_made_within_one_callback_is_collected_before_it_ends() {
    let script = "
        events.on('tick', function()
            local most = 0
            for round = 1, 400 do
                for _ = 1, 10000 do local _ = { round, round, round, round } end
                most = math.max(most, collectgarbage('count'))
            end
            print(most < 220000)
        end)";
    assert_eq!(Sandbox::script(script).play("m", 1).lines(), ["true"]);
}

#[test]
fn what_is_only_weakly_held_goes_without_a_full_collection() {
    let script = "
        local weak = setmetatable({}, { __mode = 'v' })
        local kept = {}
        events.on('start', function() weak.lost, weak.kept = {}, kept end)
        events.on('tick', function()
            buffer.create(100000)
            if game.tick == 1000 then print(weak.lost, weak.kept == kept) end
        end)";
    assert_eq!(Sandbox::script(script).play("m", 1000).lines(), ["nil\ttrue"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_reload_frees_the_game_before_it() {
    let hoard = "local hoard = string.rep('x', 1e7) events.on('tick', function() return hoard end)";
    let sandbox = Sandbox::new(&[("m/init.lua", hoard), ("m/client.lua", &hoard.replace("tick", "frame"))]);
    let reloads = "reload; wait; ".repeat(20);
    sandbox.play(&format!("m --exec '{reloads} report early.json; {reloads} report late.json'"), 50);
    let [early, late] = ["early.json", "late.json"].map(|path| sandbox.json(path)["resident_bytes"].as_u64().unwrap());
    // Either realm would leave 200 MB behind.
    assert!(late < early + 100_000_000, "{early} then {late}");
}
