//! What the cases in `tests/lua` cannot show of `@std`: errors, edits, other mods, and what a load leaves out.

use crate::support::{Sandbox, assert_has};

#[test]
fn a_spawner_with_a_bad_table_is_removed_with_one_clear_error() {
    for (fields, why) in [
        ("", "`spawns` must name a class"),
        ("spawns = { {} }", "`spawns` must hold only names"),
        ("spawns = 'rat', count = 'many'", "`count` must be a number"),
        ("spawns = 'rat', weights = { 1, 2 }", "more `weights` than `spawns`"),
        ("spawns = 'rat', weights = 0", "must be above 0"),
    ] {
        let script = format!(
            "require('@std/spawner')
            events.on('start', function() world.spawn('spawner', {{ {fields} }}) print(world.count()) end)"
        );
        let sandbox = Sandbox::new(&[("m/init.lua", &script)]);
        assert_eq!(sandbox.run("m --headless --ticks 30 --report r.json").exits(0).says(why).lines(), ["0"]);
        assert_eq!(sandbox.json("r.json")["errors"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_spawner_follows_an_edit_to_its_table() {
    let script = "require('@std/spawner')
        world.class('rat', {})
        events.on('start', function() world.add_observer(world.spawn('hole')) end)
        timer.every(1, function() print(world.count('rat')) end)";
    let table = |count| format!("[hole]\nclass = 'spawner'\nspawns = 'rat'\ncount = {count}");
    let sandbox = Sandbox::new(&[("m/init.lua", script), ("m/data/holes.toml", &table(2))]);
    sandbox.run("check m").exits(0);
    assert_eq!(sandbox.play("m --save s", 60).lines(), ["2"]);
    sandbox.write("m/data/holes.toml", table(5));
    assert_eq!(sandbox.play("--load s", 60).lines(), ["5"]);
}

#[test]
fn an_entity_respawns_once_however_many_mods_use_the_library() {
    let script = "require('@std/respawn')
        world.class('coin', { components = { 'respawns' } })
        events.on('start', function() world.spawn('coin', { respawn_delay = 0.5 }):destroy() end)
        timer.every(1, function() print(world.count('coin')) end)";
    assert_eq!(Sandbox::new(&[("a/init.lua", script), ("b/init.lua", script)]).play("a b", 60).lines(), ["1", "1"]);
}

#[test]
fn debris_that_a_load_leaves_out_takes_no_room_and_an_edited_limit_holds() {
    let script = |count| {
        format!(
            "local debris = require('@std/limiter').new('debris', {{ count = {count} }})
            world.class('wreck', {{}})
            world.class('spark', {{ persist = false }})
            events.on('start', function()
                for _, class in ipairs({{ 'wreck', 'spark', 'spark' }}) do debris:add(world.spawn(class)) end
            end)
            events.on('tick', function()
                if game.tick > 1 then debris:add(world.spawn('wreck')) end
                print(debris:count(), world.get(1) ~= nil)
            end)"
        )
    };
    let sandbox = Sandbox::new(&[("m/init.lua", &script(3))]);
    assert_eq!(sandbox.play("m --save s", 1).lines(), ["3\ttrue"]);
    sandbox.write("m/init.lua", script(2));
    assert_eq!(sandbox.play("--load s", 2).lines(), ["2\ttrue", "2\tfalse"]);
}

#[test]
fn a_mod_cannot_require_a_private_file_however_it_names_it() {
    let script = r#"require('@std/ai')
        for _, name in ipairs({ '@std/ai/brain', '@std/AI\\Brain.lua', '@std/life/../ai/brain', '@std/ai/brian' }) do
            print(select(2, pcall(require, name)))
        end
        print(select(2, pcall(loadstring('return require("@std/ai/brain")'))))
        events.on('start', function() task.spawn(function() print(select(2, pcall(jobs.run, '@std/ai/brain'))) end) end)"#;
    let said = Sandbox::script(script).play("m", 1).stdout;
    assert_eq!(said.matches("is private to the library\nhelp: did you mean `@std/ai`?").count(), 5, "{said}");
    assert_has(&said, "there is no @std/ai/brian.lua\nhelp: did you mean `@std/ai`?");
}

#[test]
fn check_finds_a_private_or_misspelt_module_that_play_has_yet_to_require() {
    let sandbox = Sandbox::script("timer.every(9, function()\nrequire('@std/ai/brain')\nrequire('@std/wepons') end)");
    let run = sandbox.run("check m").exits(1).says("is private to the library").says("m/init.lua:2");
    run.says("did you mean `@std/weapons`?");
}

#[test]
fn private_files_that_the_library_required_during_play_come_back_with_a_save() {
    let sandbox = Sandbox::script(
        "events.on('tick', function()
            machine = machine or require('@std/machine')
            print(machine == require('@std/machine'), type(machine))
        end)",
    );
    assert_eq!(sandbox.play("m --save s", 1).lines(), ["true\ttable"]);
    assert_eq!(sandbox.play("--load s", 1).lines(), ["true\ttable"]);
}

#[test]
fn all_mods_share_the_colors_of_the_hud() {
    let sandbox = Sandbox::new(&[
        (
            "game/client.lua",
            "local style = require('@std/hud/client/style')
            events.on('frame', function() print(style.colors.text) end)",
        ),
        ("theme/client.lua", "require('@std/hud/client/style').colors.text = '#123456'"),
    ]);
    assert_eq!(sandbox.play("game theme", 1).lines().last(), Some(&"#123456"));
}
