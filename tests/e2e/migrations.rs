//! `mod.migration`, `mod.rename_class`, and `save_state`.

use crate::support::assert_has;
use crate::trial::{Trial, both_ways, script_both_ways};

const FIRST: &str = "
    local kills, stats, SWORD = 0, { gold = 10, steps = 0, inner = { luck = 3 } }, { damage = 1 }
    local weapon
    world.class('guard', { properties = { health = 1 } })
    events.on('start', function() kills, stats.steps, weapon = 3, 4, SWORD world.spawn('guard', { health = 5 }):after(1 / 60, function(...) print('timer') end) end)
    events.on('save_state', function(data) data.best = 9 end)
    events.on('show', function() print(kills, world.count()) end)";

fn from_version_one(test: impl Fn(&mut Trial)) {
    both_ways(&[("m/mod.toml", "id = 'm'\nversion = '1.0.0'"), ("m/init.lua", FIRST)], test);
}

fn publish(game: &Trial, version: &str, source: &str) {
    game.sandbox.write("m/mod.toml", format!("id = 'm'\nversion = '{version}'"));
    game.sandbox.write("m/init.lua", source);
}

#[test]
fn each_due_step_runs_once_in_order_before_load_state() {
    let steps = "world.class('guard', {})
        for _, version in ipairs({ '4.0', '1.0', '5.0', '2.0', '2.10', '2.9' }) do
            mod.migration(version, function(data) data.best = data.best + 1 print(version, world.count()) end)
        end
        events.on('load_state', function(data) print('loaded', data.best) end)
        events.on('mods_changed', function(changes) print(changes[1].change, changes[1].old_version) end)";
    from_version_one(|game| {
        publish(game, "4.0.0", steps);
        assert_eq!(game.again().after(0), "2.0 1; 2.9 1; 2.10 1; 4.0 1; loaded 13; updated 1.0.0");
        assert_eq!(game.again().after(0), "loaded nil");
    });
}

#[test]
fn a_step_sees_the_variables_as_they_were_saved() {
    let second = "local stats, SWORD, held = { inner = {} }, { damage = 2 }
        mod.migration('2.0', function(_, old)
            local saved = old['init.lua']
            held, stats.score = saved.weapon, saved.kills + saved.stats.gold + saved.stats.steps + saved.stats.inner.luck
        end)
        events.on('show', function() print(stats.score, held == SWORD) end)";
    from_version_one(|game| {
        publish(game, "2.0.0", second);
        assert!(!game.again().said().contains("dropped"));
        assert_eq!(game.again().shown(), "20 true");
    });
}

#[test]
fn a_failed_step_is_named_and_changes_nothing() {
    let broken = "mod.migration('2.0', function() world.all()[1]:destroy() end) mod.migration('3.0', function() error('no') end)";
    let mut game = Trial::new(&[("m/mod.toml", "id = 'm'\nversion = '1.0.0'"), ("m/init.lua", FIRST)]);
    game.host.save("old").unwrap();
    let (hash, path) = (game.host.state_hash(), game.sandbox.path("savegames/old.save"));
    let bytes = std::fs::read(&path).unwrap();
    publish(&game, "3.0.0", &format!("{FIRST} {broken}"));
    assert!(game.host.reload().is_err() && game.host.load("old").is_err());
    assert_has(&game.said(), "migration 3.0.0 of mod `m` failed");
    assert_eq!(game.host.state_hash(), hash);
    game.sandbox.run("--load old --save old --headless --ticks 1").exits(1).says("migration 3.0.0");
    assert_eq!(std::fs::read(&path).unwrap(), bytes);
}

#[test]
fn the_player_is_told_of_each_change_and_of_a_downgrade() {
    let mut game =
        Trial::new(&[("m/mod.toml", "id = 'm'\nversion = '2.0.0'"), ("m/init.lua", ""), ("gone/init.lua", "")]);
    game.sandbox.write("fresh/init.lua", "");
    publish(&game, "3.0.0", "");
    let said = game.with("m fresh").said();
    for (id, word) in [("`m`", "updated"), ("fresh", "added"), ("gone", "removed")] {
        assert!(said.lines().any(|line| line.contains(id) && line.contains(word)), "{id} {word}: {said}");
    }
    publish(&game, "1.0.0", "mod.migration('1.0', function() print('ran') end)");
    assert_has(&game.again().said(), "downgraded");
    assert_eq!(game.after(0), "");
}

#[test]
fn one_mods_migration_does_not_hide_what_another_dropped() {
    let other = "local lost = 0 events.on('start', function() lost = 1 end)";
    both_ways(&[("m/mod.toml", "id = 'm'\nversion = '1.0.0'"), ("m/init.lua", ""), ("o/init.lua", other)], |game| {
        publish(game, "2.0.0", "mod.migration('2.0', function() end)");
        game.sandbox.write("o/init.lua", "");
        assert_has(&game.again().said(), "`lost` in o/init.lua");
    });
}

#[test]
fn a_renamed_class_takes_its_entities_along() {
    let renamed = "world.class('knight', { properties = { health = 2, rank = 1 } })
        mod.rename_class('guard', 'soldier') mod.rename_class('soldier', 'knight')
        events.on('show', function() for _, e in ipairs(world.all('knight')) do print(e.class, e.health, e.rank) end end)";
    from_version_one(|game| {
        publish(game, "1.0.0", "");
        assert_has(&game.again().said(), "mod.rename_class");
        publish(game, "1.0.0", renamed);
        assert_eq!(game.again().after(1), "timer");
        assert_eq!(game.again().shown(), "m:knight 5 1");
    });
}

#[test]
fn each_mod_gets_back_its_own_plain_data() {
    let source = "world.class('thing', {}) local live, dead
        events.on('start', function() live, dead = world.spawn('thing'), world.spawn('thing') dead:destroy() end)
        events.on('save_state', function(data)
            assert(next(data) == nil)
            data.id, data.live, data[dead], data.self, data.odd = mod.id, live, vector.create(1, 2, 3), data, { 0 / 0, -0.0, 2 ^ 53, 'a\\0b' }
        end)
        events.on('load_state', function(data)
            print(data.id, data.live == live, data[dead].z, data.self == data, data.odd[1], 1 / data.odd[2], data.odd[3] == 2 ^ 53, #data.odd[4])
        end)";
    both_ways(&[("a/init.lua", source), ("b/init.lua", source)], |game| {
        game.ticks(1);
        assert_eq!(game.again().after(0), "a true 3 true nan -inf true 3; b true 3 true nan -inf true 3");
    });
}

#[test]
fn a_faulty_save_state_is_reported_and_costs_no_progress() {
    for (fault, message) in
        [("data.quests = { { reward = print } }", "`data.quests[1].reward`"), ("error('oops')", "oops")]
    {
        let source = format!(
            "local n = 0
            events.on('tick', function() n = n + 1 end)
            events.on('save_state', function(data) {fault} data.n = n end)
            events.on('load_state', function(data) n = data.n end)
            events.on('show', function() print(n) end)"
        );
        let mut game = Trial::new(&[("bad/init.lua", &source), ("good/init.lua", &source.replace(fault, ""))]);
        game.ticks(3).host.save("trial").unwrap();
        let problem = game.problems().into_iter().find(|problem| problem.message.contains(message)).unwrap();
        assert_eq!(problem.mod_id.as_deref(), Some("bad"));
        assert_eq!(game.load_with("bad good").shown(), "3; 3");
    }
}

#[test]
fn start_comes_once_for_each_mod() {
    script_both_ways("events.on('start', function() print(mod.id, 'starts at', game.tick) end)", |game| {
        assert_eq!(game.after(2), "m starts at 0");
        assert_eq!(game.again().after(0), "");
        game.sandbox.write("late/init.lua", "events.on('start', function() print('late starts at', game.tick) end)");
        assert_eq!(game.with("m late").after(1), "late starts at 2");
        assert_eq!(game.with("m").with("m late").after(1), "");
    });
}
