//! A removed mod lies dormant, and returns whole.

use crate::support::assert_has;
use crate::trial::Trial;

const BASE: &str = "
    local base = { held = {}, by_name = {} }
    events.on('show', function()
        local held = base.held
        print(world.count(), held.pet.alive, held.pet.dormant, held.bag.gold, select('#', held.greet()), held.greet())
    end)
    return base";

const PETS: &str = "
    local base, fed, bag = require('@base'), 0, { gold = 1 }
    base.by_name.bone = { left = 5 }
    world.class('dog', { properties = { barks = 0 }, on_update = function(self) self.barks = self.barks + 1 end })
    timer.every(5 / 60, function() print('every') end)
    events.on('start', function()
        bag.gold, base.by_name.bone.left = 2, 4
        base.held = { pet = world.spawn('dog'), bag = bag, greet = function() return 'fed ' .. fed end }
        base.held.pet:after(4 / 60, function() print('after', require('./late').uses) end)
        require('./late').uses = 8
        task.spawn(function() local own = 'task' task.wait(3 / 60) print(own, math.random(1000000)) end)
        events.on('tick', function() fed = fed + 1 end)
    end)
    events.on('save_state', function(data) data.fed = fed end)
    events.on('load_state', function(data) print('loaded', data.fed, base.held.pet.barks, base.by_name.bone.left) end)";

fn with_pets() -> Trial {
    let mut game = Trial::new(&[("base/init.lua", BASE), ("pets/init.lua", PETS), ("pets/late.lua", "return {}")]);
    game.ticks(2);
    game
}

#[test]
fn all_of_a_mod_returns_after_any_number_of_saves() {
    let straight = with_pets().after(4);
    let mut game = with_pets();
    for _ in 0..3 {
        assert_eq!(game.with("base").is_quiet().after(10), "");
    }
    assert_eq!(game.with("base pets").is_quiet().after(4), format!("loaded 2 2 4; {straight}"));
    assert_eq!(game.shown(), "1 true false 2 1 fed 6");
}

#[test]
fn what_others_hold_of_it_is_dormant_and_warns_once() {
    let mut game = with_pets();
    game.with("base").with("base").said();
    assert_eq!(game.shown(), "0 false true 2 0");
    assert_eq!(game.said().matches("missing mod `pets`").count(), 1);
}

#[test]
fn changes_to_its_tables_and_to_its_code_meanwhile_both_count() {
    let mut game = with_pets();
    game.with("base").command("lua require('@base').held.bag.gold = 30");
    game.sandbox.edit("pets/init.lua", "'fed '", "'ate '");
    game.sandbox.edit(
        "pets/init.lua",
        "timer.every",
        "mod.migration('9.0', function(_, old) fed = old['init.lua'].fed * 10 end) timer.every",
    );
    game.sandbox.write("pets/mod.toml", "id = 'pets'\nversion = '9.0.0'");
    assert_eq!(game.with("base").with("base pets").shown(), "1 true false 30 1 ate 20");
}

#[test]
fn a_missing_mod_does_not_hide_what_an_edit_of_another_dropped() {
    let mut game =
        Trial::new(&[("m/init.lua", "local n = 0 events.on('tick', function() n = n + 1 end)"), ("o/init.lua", "")]);
    game.ticks(1);
    assert_has(&game.with("m").edit(&[("local n", "n")]).said(), "`n` in m/init.lua");
}

#[test]
fn a_purged_mod_starts_afresh() {
    let mut game = with_pets();
    game.with("base").host.save("trial").unwrap();
    game.sandbox.run("saves purge trial").exits(0);
    assert_eq!(game.load_with("base").is_quiet().shown(), "0 false false 2 0");
    assert_eq!(game.with("base pets").after(3).split(' ').next(), Some("task"));
    assert_eq!(game.shown(), "1 true false 2 1 fed 3");
}

/// A task of `m` that waits inside a function of `talk`.
fn inside_a_missing_mod() -> Trial {
    let talk = "return function(line) local seen = line task.wait(2 / 60) return seen end";
    let story = "local say = mod.find('talk') and require('@talk')
        events.on('start', function() task.start('story', function() print(pcall(say, 'hello')) end) end)
        events.on('stop', function() task.find('story'):cancel() end)";
    let mut game = Trial::new(&[("talk/init.lua", talk), ("m/init.lua", story)]);
    assert_has(&game.with("m").said(), "the task `story` started at m/init.lua:2 waits inside a missing mod");
    assert_eq!(game.with("m").after(5), "");
    game
}

#[test]
fn a_task_inside_a_missing_mod_waits_for_it() {
    assert_eq!(inside_a_missing_mod().with("talk m").after(1), "true hello");
}

#[test]
fn a_task_inside_a_missing_mod_can_be_cancelled() {
    let mut game = inside_a_missing_mod();
    game.command("lua events.emit('stop')");
    assert_eq!(game.with("talk m").after(5), "");
}

#[test]
fn a_task_inside_a_purged_mod_goes_on_without_it() {
    let mut game = inside_a_missing_mod();
    game.host.save("trial").unwrap();
    game.sandbox.run("saves purge trial talk").exits(0);
    assert_eq!(game.load_with("m").after(1), "true");
}
