//! `data` and archetypes, through saves and reloads. The formats themselves are tested with the file system.

use crate::support::{Sandbox, assert_has};

const GUNS: &str =
    "[gun]\ndamage = 10\nammo = ball, shot\nserial = 007\nmuzzle = 0, 1, 2\nloud = 1\n[Rifle]:gun\nrange = 90";

const GUARD: &str = r#"world.class("guard", {
    properties = { health = 100, speed = 3, post = vector.zero, bag = { "bread" }, gait = { walk = 1, run = 2 } },
    body = { kind = "static", shape = "sphere", radius = 1 },
})"#;

const VETERAN: &str = "[soldier]\nclass = 'guard'\nhealth = 150\nspeed = 3\n\
    [veteran]\nextends = 'soldier'\npost = [1, 2, 3]\ngait.run = 5\nbag = ['wine']\nbody.radius = 2";

fn guns(script: &str) -> Sandbox {
    Sandbox::new(&[("m/data/guns.ltx", GUNS), ("m/init.lua", script)])
}

fn veterans(script: &str) -> Sandbox {
    Sandbox::new(&[("m/data/men.toml", VETERAN), ("m/init.lua", &format!("{GUARD}\n{script}"))])
}

#[test]
fn both_realms_read_sections_and_cannot_write_them() {
    let script = "local rifle = data.get('RIFLE')
        print(rifle.damage + rifle.range, rifle.ammo[2], data.get('none'), rifle == data.get('rifle'))
        print((pcall(function() rifle.damage = 1 end)), (pcall(table.insert, rifle.ammo, 1)))";
    let sandbox = guns(script);
    sandbox.write("m/client.lua", script);
    assert_eq!(sandbox.play("m", 1).lines(), ["100\tshot\tnil\ttrue", "false\tfalse"].repeat(2));
}

#[test]
fn defaults_give_types_and_fill_gaps() {
    let mut game = guns("").host(&["m"]);
    game.command(
        "lua g = data.get('gun', { serial = '', muzzle = vector.zero, loud = false, damage = { 0 }, new = 4 })",
    );
    assert_eq!(game.ask("g.serial, g.muzzle.z, g.loud, g.damage[1], g.new, #g.ammo"), "007 2 true 10 4 2");
    assert_eq!(game.ask("data.get('none', { k = 1 }).k, table.isfrozen(g)"), "1 true");
    game.command("lua g = data.get('gun', { ammo = 5 })");
    let said = game.said();
    ["`ammo` must be a number, but is `ball, shot`", "m/data/guns.ltx:3"]
        .iter()
        .for_each(|part| assert_has(&said, part));
    assert_eq!(game.ask("g.ammo"), "5");
}

#[test]
fn sections_are_listed_and_keys_know_their_origin() {
    let sandbox = guns("");
    sandbox.write("n/data/more.toml", "[gun]\n\nsight.zoom = 2\n[carbine]\nextends = 'rifle'");
    let mut game = sandbox.host(&["m", "n"]);
    assert_eq!(game.ask("unpack(data.sections())"), "carbine gun rifle");
    assert_eq!(game.ask("unpack(data.sections('gun'))"), "carbine rifle");
    game.command("lua a, b = data.origin('carbine', 'damage'), data.origin('rifle', 'sight.zoom')");
    assert_eq!(game.ask("a.mod, a.file, a.line, b.mod, b.line"), "m m/data/guns.ltx 2 n 3");
    assert_eq!(game.ask("data.origin('gun', 'none')"), "nil");
}

#[test]
fn one_file_loads_with_its_includes_and_patches() {
    let sandbox = Sandbox::new(&[
        (
            "m/init.lua",
            "local all = data.load('cfg/a.ltx') print(all.a.k, all.b.k, data.get('a'), data.load('no.ltx'))",
        ),
        ("m/cfg/a.ltx", "#include \"b.ltx\"\n[A]:b"),
        ("m/cfg/b.ltx", "[b]\nk = 1"),
        ("m/cfg/mod_a_fix.ltx", "![a]\nk = 2"),
    ]);
    assert_eq!(sandbox.play("m", 0).lines(), ["2\t1\tnil\tnil\tthere is no file `m/no.ltx`"]);
}

#[test]
fn scripts_add_and_patch_sections_in_load_order_but_only_while_loading() {
    let sandbox = guns(
        "local rifle = data.get('rifle')
        data.add('pistol', { extends = 'gun', range = 5, kick = vector.one })
        data.patch('gun', { damage = 11, loud = false })
        events.on('start', function()
            local pistol = data.get('pistol')
            print(rifle.damage, rifle.loud, rifle.worn, pistol.range, pistol.kick.x, data.origin('gun', 'loud').line)
            print(select(2, pcall(data.patch, 'gun', {})))
        end)",
    );
    sandbox.write("n/data/x.ltx", "![gun]\ndamage = 12\n![pistol]\nrange = 6");
    sandbox.write("n/init.lua", "data.patch('gun', { worn = true })");
    let run = sandbox.play("m n", 0);
    assert_eq!((run.lines()[0], &*run.stderr), ("12\tfalse\ttrue\t6\t1\t3", ""));
    assert_has(&run.stdout, "only be changed while mods load");
}

#[test]
fn a_script_cannot_add_what_is_not_data() {
    let sandbox = Sandbox::script(
        "local ring, wide = {}, {}
        ring.next = ring
        for _ = 1, 30 do wide = { wide, wide } end
        for _, keys in ipairs({ { f = print }, ring, { w = wide }, { 1 } }) do print(pcall(data.add, 's', keys)) end
        data.patch('nothing', {})",
    );
    let run = sandbox.play("m", 0).says("there is no section `nothing`").says("m/init.lua:5");
    assert_eq!(run.stdout.matches("cannot make data of").count(), 4, "{}", run.stdout);
}

#[test]
fn scripts_cannot_add_data_without_end() {
    let sandbox =
        Sandbox::script("local text = ('x'):rep(2 ^ 20) for at = 1, 100 do data.add('s' .. at, { k = text }) end");
    sandbox.run("m --headless --ticks 0").exits(1).says("64 MiB");
}

#[test]
fn a_bad_file_is_reported_with_its_line_and_the_game_starts() {
    let sandbox = guns("print(data.get('gun').damage)");
    sandbox.write("m/data/bad.toml", "[a]\nk = oops");
    assert_eq!(sandbox.run("m --headless --ticks 1").exits(0).says("m/data/bad.toml:2").lines(), ["10"]);
    sandbox.write("m/init.lua", "print(data.get('a').k)");
    sandbox.run("m --headless --ticks 1").exits(1).says("m/data/bad.toml:2").says("m/init.lua:1");
}

#[test]
fn tables_fetched_while_loading_or_in_play_follow_an_edit() {
    let sandbox = guns(
        "local early, typed, late, ammo = data.get('gun'), data.get('gun', { damage = 0 })
        events.on('start', function() late = data.get('rifle') ammo = late.ammo end)
        events.on('tick', function() print(early.damage, typed.damage, late.damage, ammo[1], late == data.get('rifle')) end)",
    );
    let mut game = sandbox.host(&["m"]);
    sandbox.edit("m/data/guns.ltx", "10\nammo = ball", "20\nammo = dart");
    assert_eq!(game.command("reload").ticks(1).prints(), ["20\t20\t20\tdart\ttrue"]);
}

#[test]
fn the_watcher_reloads_an_edited_data_file() {
    let sandbox = guns("print('damage', data.get('gun').damage)");
    let mut live = sandbox.spawn("m --headless");
    live.prints("damage\t10");
    live.send("lua print('ready')");
    live.prints("ready");
    sandbox.edit("m/data/guns.ltx", "damage = 10", "damage = 25");
    live.prints("damage\t25");
    live.quit();
}

#[test]
fn a_broken_edit_leaves_the_old_game_running() {
    let sandbox = guns("");
    sandbox.write("old/data/bad.ltx", "[never closed");
    let mut game = sandbox.host(&["m", "old"]);
    sandbox.edit("m/data/guns.ltx", "damage = 10", "damage = 20\n[oops");
    let said = game.command("reload").said();
    ["m/data/guns.ltx:3", "the old code goes on"].iter().for_each(|part| assert_has(&said, part));
    assert_eq!(game.ask("data.get('gun').damage"), "10");
    // The fault that another mod has had all along stops nothing.
    sandbox.edit("m/data/guns.ltx", "[oops", "");
    game.command("reload").said();
    assert_eq!(game.ask("data.get('gun').damage"), "20");
}

#[test]
fn a_missing_mods_section_keeps_its_contents_and_is_found_again() {
    let sandbox = guns("");
    sandbox.write("n/init.lua", "timer.every(1 / 60, function() held = held or data.get('gun') print(held.damage, held == data.get('gun')) end)");
    sandbox.play("m n --save a", 1);
    assert_eq!(sandbox.play("n --load a --save b", 1).lines(), ["10\tfalse"]);
    sandbox.edit("m/data/guns.ltx", "10", "20");
    assert_eq!(sandbox.play("m n --load b", 1).lines(), ["20\ttrue"]);
}

#[test]
fn saves_change_nothing_for_a_mod_that_keeps_and_compares_sections() {
    let sandbox = veterans(
        "local early, counts, kept, dead = data.get('soldier'), {}, {}, {}
        local weak = setmetatable({}, { __mode = 'k' })
        events.on('tick', function()
            local section = data.get(game.tick % 3 == 0 and 'soldier' or 'veteran')
            counts[section] = (counts[section] or 0) + 1
            weak[data.get('rifle')] = (weak[data.get('rifle')] or 0) + 1
            kept[#kept + 1] = { section == early, section.bag, tostring(data.get('gun')), weak[data.get('rifle')] }
            for key, count in pairs(counts) do table.insert(kept, key.health + count) end
            kept.typed = data.get('gun', { ammo = { '' } })
            if game.tick == 9 then kept.late = require('./late') == data.get('gun').ammo end
            local guard = world.spawn('veteran')
            if game.tick % 2 == 0 then dead[#dead + 1] = guard guard:destroy() end
        end)",
    );
    sandbox.write("m/data/guns.ltx", GUNS);
    sandbox.write("m/late.lua", "return data.get('gun').ammo");
    sandbox.run("verify m --ticks 20 --every 1").exits(0).says("the game is the same up to tick 20");
}

#[test]
fn an_archetypes_keys_become_fields_typed_like_the_properties() {
    let sandbox = veterans("");
    sandbox.write("n/data/x.ltx", "[cook]:veteran\nbag = soup\nname = 12\nposition = 0, 9, 0");
    let mut game = sandbox.host(&["m", "n"]);
    game.command("lua a, b = world.spawn('Veteran', { speed = 9 }), world.spawn('cook') table.insert(a.bag, 1)");
    assert_eq!(game.ask("a.class, a.health, a.speed, a.post.z, a.gait.walk, a.gait.run"), "m:guard 150 9 3 1 5");
    assert_eq!(game.ask("b.bag[1], world.find('12') == b, b.position.y, #world.spawn('veteran').bag"), "soup true 9 1");
    assert_eq!(game.ask("physics.raycast(vector.create(5, 0, 0), vector.create(-1, 0, 0), 9).distance"), "3");
}

#[test]
fn a_class_comes_before_an_archetype_unless_that_is_its_own() {
    let script = "world.class('soldier', {}) events.on('start', function()
        print(world.spawn('soldier').class, world.spawn('guard').health, world.spawn('m:guard').health) end)";
    let sandbox = veterans(script);
    sandbox.write("m/data/x.ltx", "[guard]\nclass = guard\nhealth = 7");
    assert_eq!(sandbox.play("m", 0).lines(), ["m:soldier\t7\t100"]);
}

#[test]
fn a_bad_archetype_is_explained() {
    let sandbox = veterans("");
    sandbox.write("m/data/x.ltx", "[plain]\n[odd]\nclass = gaurd");
    let mut game = sandbox.host(&["m"]);
    for (name, part) in [("veterin", "`veteran`?"), ("plain", "no `class`"), ("odd", "m/data/x.ltx:3: unknown class")] {
        assert_has(&game.command(&format!("lua world.spawn('{name}')")).said(), part);
    }
}

#[test]
fn an_edited_archetype_reaches_the_fields_that_play_left_alone() {
    let sandbox = veterans("");
    let mut game = sandbox.host(&["m"]);
    game.command("lua a, b = world.spawn('veteran'), world.spawn('veteran') b.health = 1 b.bag[2] = 'cheese'");
    game.command("save before");
    sandbox.edit("m/data/men.toml", "health = 150", "health = 200\nrank = 4");
    sandbox.edit("m/data/men.toml", "post = [1, 2, 3]\n", "");
    sandbox.edit("m/data/men.toml", "['wine']\nbody.radius = 2", "['ale']\nbody.radius = 4");
    // The archetype sets `speed` to what the class had, and goes on doing so.
    sandbox.edit("m/init.lua", "speed = 3", "speed = 8");
    sandbox.edit("m/init.lua", "walk = 1", "walk = 6");
    for command in ["reload", "load before"] {
        game.command(command);
        assert_eq!(game.ask("a.health, a.rank, a.post.x, a.bag[1], a.speed, a.gait.walk"), "200 4 0 ale 3 6");
        assert_eq!(game.ask("b.health, b.bag[1]"), "1 wine");
        assert_eq!(game.ask("physics.raycast(vector.create(5, 0, 0), vector.create(-1, 0, 0), 9).distance"), "1");
    }
}

#[test]
fn a_section_serves_as_properties_that_are_copied_and_patched() {
    let sandbox = guns(
        "world.class('a', { properties = data.get('gun') })
        world.class('b', { properties = { gun = data.get('gun') } })
        world.patch('b', { properties = { gun = { damage = 1 } } })",
    );
    let mut game = sandbox.host(&["m"]);
    game.command("lua a, b = world.spawn('m:a'), world.spawn('m:b') table.insert(a.ammo, 'dart')");
    sandbox.edit("m/data/guns.ltx", "10", "20");
    game.command("reload");
    assert_eq!(game.ask("a.damage, #a.ammo, b.gun.damage, b.gun.serial, data.get('gun').damage"), "20 3 1 7 20");
}
