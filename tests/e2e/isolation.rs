//! No mod can reach or change what belongs to another mod, to the host or to the machine.

use crate::api_fuzz::global_names;
use crate::containment::{CLIENT, SIMULATION};
use crate::support::Sandbox;

#[test]
fn a_destroyed_entity_never_becomes_another() {
    let sandbox = Sandbox::script(
        "world.class('c', {})
        local dead = {}
        events.on('tick', function()
            local new = world.spawn('c')
            for _, old in ipairs(dead) do
                assert(not old.alive and old ~= new and old.id < new.id and not world.get(old.id))
                assert(not pcall(old.destroy, old) and not pcall(function() old.name = 'x' end))
            end
            assert(new.alive and not new.name)
            new:destroy()
            dead[#dead + 1] = new
            print(#dead)
        end)",
    );
    let run = sandbox.play("m --exec 'wait 5; save s; load s; wait 5; reload'", 20);
    assert_eq!(run.says("loaded").says("reloaded").lines().last(), Some(&"20"));
}

/// Tries every way of writing to every table that it can reach without being handed it, and prints what gave way.
const MEDDLER: &str = "
    local seen, reached = { [_G] = true, [mod] = true, [package] = true }, {}
    local function reach(name, value)
        if type(value) ~= 'table' or seen[value] then return end
        seen[value], reached[#reached + 1] = true, { name, value }
        reach('metatable of ' .. name, getmetatable(value))
        for key, inner in pairs(value) do reach(name .. '.' .. tostring(key), inner) end
    end
    for name in NAMES:gmatch('%S+') do reach(name, _G[name]) end
    for name, value in pairs({ string = '', vector = vector.zero, globals = _G, mod = mod, handle = events.on('x', print) }) do
        reach('metatable of ' .. name, getmetatable(value))
    end
    reach('handle', events.on('x', print))
    reach('settings', mod.find('victim').settings)
    assert(#reached > 18)

    local ways = {
        assign = function(t) t.planted = 1 end,
        erase = function(t) t[next(t) or 'tick'] = nil end,
        rawset = function(t) rawset(t, 'planted', 1) end,
        insert = function(t) table.insert(t, 1) end,
        insert_at = function(t) table.insert(t, 1, 1) end,
        move = function(t) table.move({ 1 }, 1, 1, 1, t) end,
        clear = table.clear,
        sort = table.sort,
        setmetatable = function(t) setmetatable(t, {}) end,
        as_globals = function(t) load('planted = 1', 'x', 't', t)() end,
        as_newindex = function(t) setmetatable({}, { __newindex = t }).planted = 1 end,
    }
    for _, target in ipairs(reached) do
        for way, change in pairs(ways) do
            if pcall(change, target[2]) then print(target[1], way) end
        end
        package.loaded = target[2]
        pcall(require, 'string')
    end
    package.loaded = {}
    assert(not pcall(setmetatable, _G, nil) and not pcall(setmetatable, mod, nil))

    for _, name in ipairs({ 'getfenv', 'setfenv', 'dofile', 'loadfile', 'newproxy', 'secret' }) do assert(not _G[name], name) end
    assert(not (io.open or io.popen or io.lines or os.execute or os.getenv or os.remove or string.dump or package.loadlib))
    assert(not (debug.getupvalue or debug.setupvalue or debug.getlocal or debug.getregistry or debug.setmetatable))
    assert(not load('\\27Lua') and not load('\\6\\3\\0\\0'))
    for _, path in ipairs({ OUTSIDE, '../outside.lua', '../../outside.lua', 'meddler/../../outside.lua' }) do
        local is_read, text = pcall(vfs.read, path)
        assert(not (is_read and text) and not pcall(require, path), path)
    end
    assert(loadstring('return secret')() == nil)
    secret, print, math = 'stolen', nil, nil";

#[test]
fn no_mod_can_change_the_libraries_the_api_or_another_mods_globals() {
    let names = global_names().join(" ");
    for (file, event) in [SIMULATION, CLIENT] {
        let victim = format!(
            "secret = 'kept'
            events.on('{event}', function() print(secret, math.floor(1.5), ('a'):upper(), game.tick, planted, game[1]) end)"
        );
        let sandbox = Sandbox::new(&[(&format!("victim/{file}"), &victim)]);
        sandbox.put("outside.lua", "return true");
        let outside = sandbox.path("outside.lua");
        sandbox.write(&format!("meddler/{file}"), format!("local NAMES, OUTSIDE = '{names}', {outside:?} {MEDDLER}"));
        assert_eq!(sandbox.play("victim meddler", 1).lines(), ["kept\t1\tA\t1\tnil\tnil"]);
    }
}

#[test]
fn a_handle_does_not_give_away_another_mods_task() {
    let sandbox = Sandbox::new(&[
        (
            "victim/init.lua",
            "events.on('start', function() events.emit('started', task.spawn(function() task.wait(0.1) print('ends') end)) end)",
        ),
        (
            "meddler/init.lua",
            "events.on('started', function(given) handle = given end)
            events.on('tick', function()
                if not handle:is_active() then return end
                assert(not pcall(coroutine.close, handle._thread) and not pcall(coroutine.resume, handle._thread))
            end)",
        ),
    ]);
    assert_eq!(sandbox.play("victim meddler --exec 'wait 2; reload'", 9).lines(), ["ends"]);
}
