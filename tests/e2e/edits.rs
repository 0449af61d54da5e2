//! Variables, tables and properties under edited code.

use crate::support::assert_has;
use crate::trial::{Trial, both_ways, script_both_ways};

#[test]
fn what_play_never_touched_follows_the_code_and_the_rest_keeps_its_value() {
    let source = "
        local SPEED, kills, rare = 3, 0, 1
        local config = { range = 10, uses = 0, gone = true, deep = { a = 1, b = 1 } }
        score, title = 0, 'old'
        events.on('tick', function()
            kills, score, config.uses, config.gone, config.deep.b = kills + 1, score + 2, config.uses + 3, nil, 7
            if kills > 99 then rare = 2 end
        end)
        events.on('show', function()
            print(SPEED, kills, rare, score, title, config.range, config.uses, config.gone, config.new, config.deep.a, config.deep.b)
        end)";
    script_both_ways(source, |game| {
        game.ticks(2);
        game.edit(&[("3, 0, 1", "4, 50, 5"), ("0, 'old'", "50, 'new'"), ("10, uses = 0", "20, uses = 50, new = 6")]);
        game.edit(&[("a = 1, b = 1", "a = 2, b = 2")]).is_quiet();
        assert_eq!(game.shown(), "4 2 5 4 new 20 6 nil 6 2 7");
    });
}

#[test]
fn a_variable_keeps_its_value_while_nothing_assigns_it() {
    let source = "
        local kills, bag = 0, {}
        events.on('tick', function() kills, bag = kills + 1, { kills } end)
        events.on('show', function() print(kills, bag[1]) end)";
    script_both_ways(source, |game| {
        game.ticks(3);
        assert_eq!(game.edit(&[("events.on('tick'", "--events.on('tick'")]).again().shown(), "3 2");
        game.edit(&[("--events", "events")]).ticks(1);
        assert_eq!(game.shown(), "4 3");
    });
}

#[test]
fn properties_follow_the_class_unless_play_changed_them() {
    let source = "
        world.class('base', { properties = { armour = 1 } })
        world.class('guard', { extends = 'base', properties = { health = 100, bag = { 'gun' }, mood = 'calm' } })
        events.on('start', function()
            world.spawn('guard')
            local hurt = world.spawn('guard', { health = 50 })
            hurt.mood, hurt.bag[2] = nil, 'key'
        end)
        events.on('show', function()
            for _, e in ipairs(world.all()) do print(e.armour, e.health, table.concat(e.bag, ','), e.mood, #e.tags) end
            print(world.all()[1].tags == world.all()[2].tags)
        end)";
    script_both_ways(source, |game| {
        game.again().edit(&[("armour = 1", "armour = 2"), ("100", "120, tags = {}"), ("gun", "bow"), ("calm", "sad")]);
        assert_eq!(game.shown(), "2 120 bow sad 0; 2 50 gun,key nil 0; false");
    });
}

#[test]
fn a_list_that_play_changed_stays_whole() {
    let source = "
        local queue, emptied, fixed = { 'a', 'b', 'c' }, { 'a' }, { 'a', 'b' }
        events.on('start', function() table.remove(queue, 1) table.remove(emptied) end)
        events.on('show', function() print(table.concat(queue), #emptied, table.concat(fixed)) end)";
    script_both_ways(source, |game| assert_eq!(game.edit(&[("{ 'a'", "{ 'x', 'y', 'a'")]).shown(), "bc 0 xyab"));
}

#[test]
fn items_of_a_list_keep_their_state_when_it_is_reordered_and_edited() {
    let source = "
        local quests = { { name = 'rats', prize = 1 }, { name = 'wolves', prize = 2 }, { id = 7 }, { id = 8 } }
        local current
        events.on('start', function() current = quests[2] current.done = true quests[3].done = true end)
        events.on('show', function()
            for _, quest in ipairs(quests) do if quest.done then print(quest.name or quest.id, quest == current) end end
            print(current.prize)
        end)";
    script_both_ways(source, |game| {
        game.edit(&[("{ name = 'rats', prize = 1 }, ", ""), ("prize = 2 }", "prize = 9 }, { name = 'bats' }")]);
        game.edit(&[("{ id = 7 }, { id = 8 }", "{ id = 8 }, { id = 7 }")]).is_quiet();
        assert_eq!(game.shown(), "wolves true; 7 false; 9");
    });
}

#[test]
fn tables_keyed_by_what_loading_made_keep_their_entries() {
    let source = "
        local SWORD, BOW = { damage = 1 }, { damage = 2 }
        local function fire() end
        local stats, owned = { [SWORD] = { hits = 0 }, [BOW] = { hits = 0 }, [print] = { hits = 0 } }, {}
        events.on('start', function() stats[BOW].hits, stats[print].hits, owned[SWORD], owned[fire] = 4, 5, 6, 7 end)
        events.on('show', function() print(stats[SWORD].hits, stats[BOW].hits, stats[print].hits, owned[SWORD], owned[fire]) end)";
    script_both_ways(source, |game| {
        game.edit(&[("SWORD, BOW = { damage = 1 }", "BOW, SWORD = { damage = 8 }"), ("fire() end", "fire(a) end")]);
        assert_eq!(game.is_quiet().shown(), "0 4 5 6 7");
    });
}

#[test]
fn dropped_variables_are_listed_and_a_kept_table_survives_any_move() {
    let helper = "local hits = 0 local kept = mod.keep('bank', { gold = 0 })
        events.on('tick', function() hits, kept.gold = hits + 1, kept.gold + 1 end)
        events.on('show', function() print(hits, kept.gold) end)";
    let init = "require('./before') local kills, idle = 0, 0 events.on('tick', function() kills = kills + 1 end)";
    both_ways(&[("m/init.lua", init), ("m/before.lua", helper)], |game| {
        game.ticks(2);
        game.sandbox.remove("m/before.lua");
        game.sandbox.write("m/after.lua", helper.replace("kept", "bank"));
        let said = game.edit(&[("before", "after"), ("kills", "frags"), ("idle", "lazy")]).said();
        assert_has(&said, "`kills` in m/init.lua");
        assert_has(&said, "`hits` in m/before.lua");
        assert!(!said.contains("idle") && !said.contains("kept`"), "{said}");
        assert_eq!(game.shown(), "0 2");
    });
}

#[test]
fn metatables_and_hidden_variables_come_back_with_the_new_methods() {
    let source = "
        local Account = {}
        Account.__index = Account
        function Account:text() return 'old ' .. self.sum end
        local function counter() local n = 0 return function() n = n + 1 return n end, function() return n end end
        local bump, peek = counter()
        local later, mine = {}
        do local secret = 0 function tell() secret = secret + 1 return secret end end
        events.on('start', function() mine = setmetatable({ sum = 5 }, Account) setmetatable(later, Account).sum = 6 bump() tell() end)
        events.on('show', function() print(mine:text(), later:text(), bump(), peek(), tell()) end)";
    script_both_ways(source, |game| assert_eq!(game.edit(&[("old", "new")]).is_quiet().shown(), "new 5 new 6 2 2 2"));
}

#[test]
fn chunks_from_strings_keep_their_own_globals() {
    let source = "
        local text = 'n = n + 1 return n'
        local early, late, shared = load(text, 'early', 't', { n = 0 })
        events.on('start', function() n, late, shared = 100, load(text, 'late', 't', { n = 10 }), loadstring(text) end)
        events.on('show', function() print(early(), late(), shared(), n) end)";
    script_both_ways(source, |game| {
        assert_eq!(game.shown(), "1 11 101 101");
        assert_eq!(game.edit(&[("local text", "\n\nlocal text")]).again().is_quiet().shown(), "2 12 102 102");
    });
}

#[test]
fn coroutines_made_while_loading_go_on_where_play_left_them() {
    let source = "
        local function count(step) local n = 0 while true do n = n + step coroutine.yield(n) end end
        local fresh, begun, unused = coroutine.wrap(count), coroutine.wrap(count), coroutine.wrap(function() return 'old' end)
        local words = string.gmatch('a b c', '%a')
        local peek
        local holder = coroutine.wrap(function() local n = 0 peek = function() return n end while true do n = n + 1 coroutine.yield() end end)
        begun(10) holder()
        events.on('start', function() fresh(1) begun() words() local run = holder run() keep = run end)
        events.on('show', function() print(fresh(), begun(), unused(), words(), peek()) end)";
    script_both_ways(source, |game| {
        assert_eq!(game.edit(&[("'old'", "'new'"), ("holder", "moved")]).shown(), "2 30 new b 2")
    });
}

#[test]
fn a_file_first_required_during_play_is_saved_and_edited_like_any_other() {
    let late = "local STEP, n = 1, 0
        timer.every(2 / 60, function() n = n + STEP end)
        return function() return n end";
    let init = "events.on('show', function() print(require('./late')()) end)";
    both_ways(&[("m/init.lua", init), ("m/late.lua", late)], |game| {
        assert_eq!(game.shown(), "0");
        game.ticks(3);
        game.sandbox.edit("m/late.lua", "1, 0", "10, 0");
        game.again().again().is_quiet().ticks(1);
        assert_eq!(game.shown(), "11");
    });
}

#[test]
fn a_late_file_keeps_what_it_read_of_the_game() {
    let init = "state = { level = 0, joined = {} }
        events.on('start', function()
            state.level, state.hero = 5, { name = 'ann' }
            require('./needs') require('./reads')
            state.level, state.joined[1] = 6, nil
        end)";
    let reads = "local level = state.level local copy = { level = state.level } table.insert(state.joined, 'x')
        events.on('show', function() print(level, copy.level, #state.joined) end)";
    let needs = "local name, n = state.hero.name, 0
        timer.every(1 / 60, function() n = n + 1 end)
        events.on('show', function() print(name, n) end)";
    both_ways(&[("m/init.lua", init), ("m/reads.lua", reads), ("m/needs.lua", needs)], |game| {
        let hash = game.ticks(2).host.state_hash();
        assert_has(&game.again().said(), "m/needs.lua goes on as it was saved");
        assert_eq!(game.again().host.state_hash(), hash);
        game.ticks(1);
        assert_eq!(game.shown(), "ann 3; 5 5 0");
    });
}

#[test]
fn an_entity_whose_state_is_gone_enters_the_initial_one() {
    let source = "
        world.class('guard', { initial_state = 'idle', states = {
            idle = { on_enter = function() print('idle') end },
            chase = { run = function() task.wait(1 / 60) print('still chasing') end },
        } })
        events.on('start', function() world.spawn('guard'):goto_state('chase') end)";
    script_both_ways(source, |game| {
        assert_eq!(game.after(0), "idle");
        assert_has(&game.edit(&[("chase", "hunt")]).said(), "the state `chase` of class `m:guard` is gone");
        assert_eq!(game.after(3), "idle");
    });
}

/// It numbers its items, so each one's `id` depends on the other mods.
const REGISTRY: &str = "
    local items, registry = {}, {}
    function registry.add(item) items[#items + 1] = item item.id, item.by = #items, mod.caller() end
    function registry.own()
        local own = {}
        for _, item in ipairs(items) do own[#own + 1] = item.by == mod.caller() and item or nil end
        return own
    end
    return registry";

/// A mod that registers look-alikes, and has no name for any of them.
fn adder(count: usize) -> String {
    format!(
        "local base = require('@base')
        for _ = 1, {count} do base.add({{ stock = 0 }}) end
        events.on('start', function() for n, item in ipairs(base.own()) do item.stock = mod.id .. n end end)
        events.on('show', function() for _, item in ipairs(base.own()) do print(item.stock) end end)"
    )
}

#[test]
fn installing_reordering_and_removing_mods_never_swaps_items() {
    let mut game = Trial::new(&[("base/init.lua", REGISTRY), ("b/init.lua", &adder(3))]);
    game.sandbox.write("a/init.lua", adder(1));
    for (mods, stocks) in [
        ("base a b", "a1; b1; b2; b3"),
        ("base b a", "b1; b2; b3; a1"),
        ("base a", "a1"),
        ("base", ""),
        ("base a", "a1"),
        ("base a b", "a1; b1; b2; b3"),
    ] {
        assert_eq!(game.with(mods).is_quiet().shown(), stocks, "with {mods}");
    }
}
