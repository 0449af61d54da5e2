//! Models as scripts and data describe them: slots, their paths, and what edits do to them.

use crate::shot::Shot;
use crate::support::{Sandbox, assert_has};

const TURRET: &str = "
    world.class('turret', { model = { color = '#808080', parts = {
        { name = 'base', shape = 'cylinder', radius = 1, height = 2 },
        { name = 'barrel', parent = 'base', size = vector.create(1, 1, 3) },
        { name = 'muzzle', parent = 'barrel', offset = vector.create(0, 0, -2) },
        { name = 'flag', shape = 'cone' },
    } } })
";

fn on_start(declarations: &str, body: &str) -> String {
    format!("{declarations}\nevents.on('start', function()\n{body}\nend)")
}

#[test]
fn slots_are_read_changed_added_and_removed_by_name() {
    let body = "
        local e, other = world.spawn('turret'), world.spawn('turret')
        assert(e:get_slot('muzzle').shape == nil and e:get_slot('barrel').shape == 'box')
        e:set_slot('base', { radius = 3, scale = 2 })
        local base = e:get_slot('base')
        assert(base.radius == 3 and base.height == 2 and base.scale == vector.one * 2 and base.color == '#808080')
        e:set_slot('base', base)
        e:set_slot('hat', { parent = 'base', file = 'hat.glb' })
        assert(e:get_slot('hat').file == 'm/hat.glb' and e:get_slot('hat').color == '#ffffff')
        assert(e:remove_slot('hat'))
        e:show_slot('flag', false)
        assert(not e:get_slot('flag').visible and other:get_slot('flag').visible)
        assert(e:remove_slot('barrel') and not e:get_slot('muzzle') and not e:remove_slot('barrel'))
        print('done')
    ";
    assert_eq!(Sandbox::script(&on_start(TURRET, body)).play("m", 1).lines(), ["done"]);
}

#[test]
fn a_bad_slot_is_explained_and_changes_nothing() {
    for (call, complaint) in [
        ("e:show_slot('barel')", "did you mean `barrel`?"),
        ("e:set_slot('base', { parent = 'muzzle' })", "hangs from itself"),
        ("e:set_slot('base', { parent = 'flg' })", "did you mean `flag`?"),
        ("e:set_slot('base', { radius = 2, scale = 0 / 0 })", "`scale` must be from 0"),
        ("e:set_slot('base', { near = 5, far = 4 })", "`far` must be more than `near`"),
        ("e:set_slot('base', { shape = 'box', file = 'a.glb' })", "both `shape` and `file`"),
        ("e:set_model({ parts = { { name = 'a' }, { name = 'a' } } })", "two slots are named `a`"),
        ("local t = {}; t.parts = { t, t }; world.spawn('turret', { model = t })", "no `parts` of its own"),
    ] {
        let body = format!(
            "local e = world.spawn('turret'); print(select(2, pcall(function() {call} end)))
            assert(e:get_slot('base').radius == 1 and not e:get_slot('base').parent)"
        );
        assert_has(&Sandbox::script(&on_start(TURRET, &body)).play("m", 1).stdout, complaint);
    }
}

const EDITS: &str = "
    e = world.spawn('turret')
    e:set_slot('base', { color = '#ff0000' })
    e:set_slot('lamp', { shape = 'sphere' })
    e:remove_slot('flag')
    timer.every(0.01, function()
        e:show_slot('muzzle', game.tick % 2 == 0)
        if not e:remove_slot('spark') then e:set_slot('spark', { parent = 'muzzle', glow = true }) end
    end)
";

#[test]
fn what_a_script_left_alone_follows_an_edit_to_the_class() {
    let sandbox = Sandbox::script(&on_start(TURRET, EDITS));
    sandbox.play("m --save one", 3);
    sandbox.edit("m/init.lua", "#808080", "#0000ff");
    sandbox.edit("m/init.lua", "radius = 1,", "radius = 4,");
    let show = "local function s(name) return e:get_slot(name) end
        events.on('tick', function() print(s'base'.color, s'base'.radius, s'barrel'.color, s'lamp'.shape, s'flag') end)
        events.on('start'";
    sandbox.edit("m/init.lua", "events.on('start'", show);
    assert_eq!(sandbox.play("m --load one", 1).lines(), ["#ff0000\t4\t#0000ff\tsphere\tnil"]);
}

#[test]
fn changed_slots_survive_a_save_at_any_tick() {
    let sandbox = Sandbox::script(&on_start(TURRET, EDITS));
    sandbox.play("m --report whole.json", 6);
    for tick in 1..4 {
        sandbox.play("m --save part", tick);
        sandbox.play("m --load part --report rest.json", 6 - tick);
        assert_eq!(sandbox.hash_in("whole.json"), sandbox.hash_in("rest.json"));
    }
}

#[test]
fn a_path_starts_at_the_mod_that_wrote_it() {
    let declarations = "
        world.patch('base:wolf', { model = { texture = 'skin.png' } })
        world.class('cub', { extends = 'base:wolf', model = { scale = 0.5 } })
        world.class('toy', { extends = 'base:box', model = { file = 'toy.glb' } })
    ";
    let body = "
        local function show(e) local s = e:get_slot('it'); print(s.file, s.texture, s.color, s.scale.x) end
        show(world.spawn('cub'))
        show(world.spawn('toy'))
        show(world.spawn('alpha'))
        show(world.spawn('alpha', { model = { file = 'own.glb' } }))
        show(world.load_level('levels/den.toml')[1])
    ";
    let base = "world.class('wolf', { model = { name = 'it', file = 'wolf.glb', scale = 2 } })
        world.class('box', { model = { name = 'it', shape = 'box', color = '#ff0000' } })";
    let sandbox = Sandbox::new(&[
        ("base/init.lua", base),
        ("base/data/a.toml", "[alpha]\nclass = 'wolf'\nmodel = { texture = 'alpha.png' }"),
        ("m/mod.toml", "[dependencies]\nbase = '*'"),
        ("m/levels/den.toml", "[[entity]]\nclass = 'base:wolf'\nscale = [3, 3, 3]\nmodel = { file = 'old.glb' }"),
        ("m/init.lua", &on_start(declarations, body)),
    ]);
    let expected = [
        "base/wolf.glb\tm/skin.png\t#ffffff\t0.5",
        "m/toy.glb\tnil\t#ffffff\t1",
        "base/wolf.glb\tbase/alpha.png\t#ffffff\t2",
        "m/own.glb\tbase/alpha.png\t#ffffff\t2",
        "m/old.glb\tm/skin.png\t#ffffff\t6",
    ];
    assert_eq!(sandbox.run("m --headless --ticks 1").exits(0).says("no file `base/wolf.glb`").lines(), expected);
}

#[test]
fn check_reports_missing_and_broken_files() {
    let classes = "world.class('a', { model = { file = 'wlof.glb' } })\n\
        world.class('b', { model = { parts = {\n{ texture = 'bad.png' },\n{ file = 'wolf.glb' },\n{ sound = { file = 'bad.wav' } } } } })";
    let sandbox = Sandbox::new(&[
        ("m/init.lua", classes),
        ("m/wolf.glb", "junk"),
        ("m/bad.png", "junk"),
        ("m/bad.wav", "junk"),
        ("m/data/a.toml", "[c]\nclass = 'a'\nmodel = { texture = 'gone.png' }"),
    ]);
    let run = sandbox.run("check m").exits(1);
    for part in
        ["did you mean `m/wolf.glb`?", "m/init.lua:1", "image cannot be read", "not glTF", "sound cannot", "m/gone.png"]
    {
        assert_has(&format!("{}{}", run.stdout, run.stderr), part);
    }
}

#[test]
fn a_held_model_shows_in_front_of_a_wall_that_it_would_sink_into() {
    let client = "events.on('frame', function()
        camera.look_at(vector.create(5, 0, 0), vector.create(9, 0, 0))
        draw.model({ size = vector.create(1, 9, 9), color = '#00ff00', glow = true }, vector.create(5.9, 0, 0))
        local gun = { size = vector.one * 0.2, color = '#ff0000', glow = true }
        draw.model(gun, vector.create(0, 0, -1), nil, { held = true })
    end)";
    let sandbox = Sandbox::new(&[("m/client.lua", client)]);
    sandbox.play("m --screenshot a.png --set window_width=320 --set window_height=240", 2);
    let shot = Shot::read(&sandbox.path("a.png"));
    assert_eq!([160, 220].map(|x| shot.at(x, 120)), [[255, 0, 0], [0, 255, 0]]);
}
