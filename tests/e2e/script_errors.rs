//! What a modder is told when a script is wrong, and how little else the mistake stops.

use tidelock::Severity;

use crate::support::{Sandbox, assert_has};

/// Plays `source` as a file of the mod `m`, and insists on some text and a line in what is said.
#[track_caller]
fn says(file: &str, source: &str, line: u32, parts: &[&str]) {
    let sandbox = Sandbox::new(&[("m/init.lua", "")]);
    sandbox.write(&format!("m/{file}"), source);
    let said = sandbox.run("m --headless --ticks 2 --threads 1").stderr;
    assert_has(&said, &format!("--> m/{file}:{line}:"));
    // The quoted source must not pass for the message.
    let said = said.replace(source.lines().nth(line as usize - 1).unwrap(), "");
    parts.iter().for_each(|part| assert_has(&said, part));
}

#[test]
fn a_zero_byte_does_not_silently_end_a_script() {
    for source in ["print(1)\nprint(2) -- a\0 comment\nprint(3)", "local kept = 1\nprint(kept)\0"] {
        says("init.lua", source, 2, &["zero byte"]);
    }
}

#[test]
fn what_other_luas_have_comes_with_what_to_write_instead() {
    for (source, help) in [
        ("io.open('x')", "vfs.read"),
        ("dofile('x.lua')", "require("),
        ("setfenv(1, {})", "load(source"),
        ("module('x', package.seeall)", "return a table"),
        ("os.exit()", "game.quit()"),
        ("require('ffi')", "native code"),
        ("print(math.mod(3, 2))", "math.fmod"),
        ("string.gfind('a', 'a')", "string.gmatch"),
        ("function string.trim() end", "a table of your own"),
        ("setmetatable(_G, {})", "its own globals"),
        ("local a <const> = 1", "Lua 5.4"),
        ("local a = 1 << 2", "bit.lshift"),
        ("local a = 1LL", "2^53"),
        ("if 1 != 2 then end", "~="),
        ("goto done ::done::", "innermost loop"),
        ("local a = vector.new(1, 2, 3)", "vector.create"),
        ("local a = vector(1, 2, 3)", "vector.create"),
        ("local a = vector.one a.x = 2", "cannot be changed"),
        ("wrold.class('a', {})", "did you mean `world`?"),
        ("world.clas('a', {})", "did you mean `world.class`?"),
    ] {
        says("init.lua", &format!("for _ in {{}} do\nend\n{source}"), 3, &[help]);
    }
}

#[test]
fn a_name_from_the_other_realm_says_where_it_belongs() {
    for (file, source, help) in [
        ("init.lua", "hud.text('x')", "`hud` exists only in client.lua"),
        ("init.lua", "net.send('x')", "`net.send` exists only in client.lua"),
        ("init.lua", "print(game.player.id)", "`game.player` exists only in client.lua"),
        ("init.lua", "events.on('frame', print)", "never emits `frame`"),
        ("client.lua", "timer.after(1, print)", "`timer` exists only in the simulation"),
        ("client.lua", "world.spawn('x')", "`world.spawn` exists only in the simulation"),
        ("client.lua", "events.on('tick', print)", "never emits `tick`"),
        ("client.lua", "mod.shared.score = 1", "net.send"),
    ] {
        says(file, source, 1, &[help]);
    }
}

#[test]
fn a_mistake_in_a_class_is_shown_on_its_own_line() {
    for (entry, parts) in [
        ("states = { chase = { on_updte = print } }", ["in state `chase` of class `m:guard`", "mean `on_update`?"]),
        ("propertys = {}", ["unknown key `propertys`", "mean `properties`?"]),
        ("on_spawn = 3", ["`on_spawn`", "must be a function"]),
        ("initial_state = 'idel', states = { idle = {} }", ["unknown state `idel`", "mean `idle`?"]),
        ("states = { 'idle' }", ["not a list", "idle = {}"]),
        ("states = { dead = { body = false } }", ["state `dead` cannot have `body`", "on_enter"]),
        ("extends = 'gaurd2'", ["unknown class", "`m:gaurd2`"]),
        ("extends = 'health'", ["`m:health` is a component", "`components` takes"]),
        ("components = { health = {} }", ["`components`", "expected a list"]),
        ("properties = { state = 1 }", ["`state` is a field of every entity", "another name"]),
        ("name = 'Guard'", ["warning: `name` of `m:guard` is hidden", "`properties`"]),
        ("body = { shape = 'ball' }", ["unknown `shape`", "box, sphere"]),
        ("body = { shape = 'sphere', radius = -1 }", ["`radius`", "but is -1"]),
        ("model = { colour = '#fff' }", ["unknown key `colour`", "mean `color`?"]),
    ] {
        let source = format!("world.component('health', {{}})\nworld.class('guard', {{\n\n{entry},\n}})");
        says("init.lua", &source, 4, &parts);
    }
}

#[test]
fn a_mistake_in_play_names_its_line_and_its_callback() {
    for (statement, part) in [
        ("self:goto_stat('x')", "did you mean `goto_state`?"),
        ("self.destroy()", "called with a colon"),
        ("task.wait(1)", "task.spawn("),
        ("world.spawn(self)", "expected a string, got a table"),
        ("world.spawn('gaurd')", "did you mean `m:guard`?"),
        ("self.model = { color = '#f00' }", ":set_model("),
        ("error({ message = 'my own' })", "in `on_update` of entity 1 (m:guard)"),
        ("for _ in pairs({ [{}] = 1, [{}] = 2 }) do end", "order that differs"),
    ] {
        let class = format!("world.class('guard', {{ on_update = function(self)\n{statement}\nend }})");
        says("init.lua", &format!("events.on('start', function() world.spawn('guard') end)\n{class}"), 3, &[part]);
    }
}

#[test]
fn an_error_ends_only_its_own_callback() {
    let sandbox = Sandbox::script(
        "local function fail(what) return function() error(what) end end
        world.class('bad', {
            on_spawn = fail('spawn'), on_poke = fail('poke'), on_destroy = fail('destroy'), initial_state = 'a',
            on_update = function(self) print('update', self.id) error('update') end,
            states = { a = { on_exit = fail('exit'), run = fail('run') }, b = { on_enter = fail('enter') } },
        })
        timer.every(0, fail('timer'))
        events.on('start', fail('handler'))
        events.on('start', function()
            local bad = world.spawn('bad')
            bad:send('poke')
            bad:goto_state('b')
            task.spawn(fail('task'))
            world.spawn('bad'):destroy()
            world.spawn('bad')
            print(bad.state, world.count())
        end)",
    );
    let run = sandbox.run("m --headless --ticks 2 --report r.json").exits(0);
    assert_eq!(run.lines(), ["b\t2", "update\t1", "update\t3", "update\t1", "update\t3"]);
    let report = sandbox.json("r.json");
    let errors = report["errors"].as_array().unwrap().iter();
    let mut counts: Vec<_> = errors.map(|error| format!("{} {}", error["message"], error["count"])).collect();
    counts.sort();
    assert_eq!(
        counts.join(" ").replace('"', ""),
        "destroy 1 enter 1 exit 1 handler 1 poke 1 run 3 spawn 3 task 1 timer 2 update 4"
    );
}

#[test]
fn an_error_is_blamed_on_the_mod_whose_code_failed() {
    let sandbox = Sandbox::new(&[
        ("base/init.lua", "world.class('guard', {})\nevents.on('start', function() world.spawn('guard') end)"),
        ("extra/init.lua", "world.patch('base:guard', require('lib.patch'))"),
        ("extra/lib/patch.lua", "return {\non_spawn = function(self) return self.gear.hat end }"),
    ]);
    let problems = sandbox.host(&["base", "extra"]).problems();
    let places = problems.iter().map(|problem| (problem.mod_id.as_deref(), problem.file.as_deref(), problem.line));
    assert_eq!(Vec::from_iter(places), [(Some("extra"), Some("extra/lib/patch.lua"), Some(2))]);
}

#[test]
fn an_update_that_leaves_a_bad_vector_keeps_the_old_one() {
    for bad in ["vector.normalize(vector.zero)", "vector.create(1e300, 0, 0)", "nil", "{ 1, 2, 3 }"] {
        let sandbox = Sandbox::script(&format!(
            "world.class('bird', {{
                on_update = function(self) self.position = {bad} end,
                on_post_update = function(self) print(self.position) end,
            }})
            events.on('start', function() world.spawn('bird', {{ position = vector.one }}) end)"
        ));
        let mut game = sandbox.host(&["m"]);
        let problems = game.ticks(1).problems();
        assert_eq!((problems.len(), problems[0].mod_id.as_deref(), problems[0].line), (1, Some("m"), Some(2)));
        assert_has(&problems[0].message, "entity 1 (m:bird): `position`");
        assert_eq!(game.prints(), ["1, 1, 1"]);
    }
}

#[test]
fn only_the_first_unordered_loop_is_warned_of() {
    let sandbox = Sandbox::script(
        "events.on('tick', function()
            for _ in pairs({ [{}] = 1, [{}] = 2 }) do end
            for _ in pairs({ [{}] = 1, [{}] = 2 }) do end
        end)",
    );
    let problems = sandbox.host(&["m"]).ticks(2).problems();
    let seen = problems.iter().map(|problem| (problem.severity, problem.line));
    assert_eq!(Vec::from_iter(seen), [(Severity::Warning, Some(2))]);
}

#[test]
fn events_that_emit_each_other_end_with_an_error() {
    let sandbox = Sandbox::script(
        "events.on('tick', function() events.emit('ring') print('went on') end)
        events.on('ring', function() events.emit('ring') events.emit('ring') end)",
    );
    let mut game = sandbox.host(&["m"]);
    assert_has(&game.ticks(2).said(), "set each other off");
    assert_eq!(game.prints(), ["went on", "went on"]);
}

#[test]
fn a_class_or_component_of_the_library_names_the_module_to_require() {
    says("init.lua", "world.class('a', { components = { 'life' } })", 1, &["add require(\"@std/life\")"]);
    says("init.lua", "world.class('a', { extends = 'car' })", 1, &["add require(\"@std/vehicles\")"]);
    says("init.lua", "events.on('start', function() world.spawn('team_flag') end)", 1, &["(\"@std/match/flags\")"]);
}

#[test]
fn a_migration_beyond_the_mods_version_gets_a_warning() {
    says("init.lua", "mod.migration('3.0', print)", 1, &["the migration to 3.0.0 will not run", "raise `version`"]);
}

#[test]
fn a_client_that_counts_on_a_missing_field_hears_of_replicate() {
    says("client.lua", "local e = {} events.on('frame', function() print(e.health + 1) end)", 1, &["`replicate`"]);
}

#[test]
fn a_misspelt_message_or_widget_gets_a_warning() {
    let client = "local w = require('@std/hud/client') w.remove('helth') w.remove('of_an_absent_mod')
        events.on('frame', function() net.send('trad') end)";
    let sandbox = Sandbox::new(&[("m/client.lua", client), ("m/init.lua", "net.on('trade', print)")]);
    let run = sandbox.play("m", 1).says("there is no widget `helth`; did you mean `health`?");
    assert!(!run.stderr.contains("absent"), "{}", run.stderr);
    sandbox.run("check m").says("nothing handles the message `trad`").says("did you mean `trade`?");
}

#[test]
fn a_message_that_nothing_handles_gets_one_warning_in_play() {
    let client = "events.on('frame', function() net.send('trad') net.send('trade') net.send('unlike_any') end)";
    let sandbox = Sandbox::new(&[("m/client.lua", client), ("m/init.lua", "net.on('trade', print)")]);
    let run = sandbox.play("m", 5).says("the message `trad`").says("did you mean `trade`?").says("`unlike_any`");
    assert_eq!(run.stderr.matches("warning: ").count(), 2, "{}", run.stderr);
}

#[test]
fn only_a_slip_in_the_name_of_a_sent_event_gets_a_warning() {
    let source = "world.class('guard', { states = { idle = { on_alarm = print } }, on_hear = print })
        world.component('unused', { on_alarms = print })
        world.class('rock', {})
        events.on('tick', function()
            local rock = world.spawn('rock')
            for _, event in { 'alarm', 'alarms', 'heal', 'unlike_any' } do rock:send(event) end
            rock:send('alram')
            rock:send('on_hear')
        end)";
    let problems = Sandbox::script(source).host(&["m"]).ticks(3).problems();
    let told: Vec<_> = problems.iter().map(|it| (it.severity, it.line, it.help.as_deref())).collect();
    let warning = |line, help| (Severity::Warning, Some(line), Some(help));
    assert_eq!(told, [warning(7, "did you mean `alarm`?"), warning(8, "did you mean `hear`?")]);
}

#[test]
fn a_body_that_falls_off_the_world_gets_one_warning() {
    let source = "world.class('floor', { body = { size = vector.create(10, 1, 10) } })
        world.class('ball', { body = { kind = 'dynamic' } })
        local pit = { shape = 'heightfield', size = vector.one * 10, heights = { { -900, -900 }, { -900, -900 } } }
        events.on('start', function()
            world.spawn('floor')
            world.spawn('floor', { name = 'pit', body = pit, position = vector.create(-50, 0, 0) })
            world.spawn('ball', { position = vector.create(30, -300, 0) })
        end)";
    let mut game = Sandbox::script(source).host(&["m"]);
    assert_eq!(game.ticks(300).problems(), []);
    let said = game.command("lua world.find('pit'):destroy()").ticks(600).said();
    assert_has(&said, "entity 3 (m:ball) has fallen off the world, below X 30");
    assert_eq!(said.matches("warning: ").count(), 1, "{said}");
}

#[test]
fn a_class_of_the_library_is_traced_to_its_module_unless_a_mod_has_one() {
    let spawn = "events.on('start', function() world.spawn('barrel') end)";
    says("init.lua", spawn, 1, &["unknown class `m:barrel`", "add require(\"@std/destructible\")"]);
    let sandbox = Sandbox::new(&[("m/init.lua", spawn), ("other/init.lua", "world.class('barrel', {})")]);
    assert_has(&sandbox.host(&["other", "m"]).said(), "did you mean `other:barrel`?");
}

#[test]
fn a_modes_on_tick_is_taken_for_on_update() {
    says("init.lua", "game.mode('a', { on_tick = print })", 1, &["did you mean `on_update`?"]);
}
