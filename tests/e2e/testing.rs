//! `tidelock test`.

use std::fs;

use crate::support::{Run, Sandbox, assert_has};

/// A mod `m` with this `init.lua` and this file of tests.
fn tested(init: &str, tests: &str) -> Sandbox {
    Sandbox::new(&[("m/init.lua", init), ("m/tests/a.lua", tests)])
}

/// What is said under the line of a test that has failed.
#[track_caller]
fn failure(run: &Run, name: &str) -> String {
    let mut lines = run.stdout.lines().skip_while(|line| !(line.starts_with("FAILED") && line.ends_with(name)));
    assert!(lines.next().is_some(), "`{name}` did not fail:\n{}", run.stdout);
    lines.take_while(|line| line.starts_with(' ')).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_test_has_a_new_world_with_the_mod_its_dependencies_and_a_player() {
    let sandbox = tested(
        "return { starts = 0 }",
        "local m, base = require('@m'), require('@base')
        world.class('crate', {})
        events.on('start', function() m.starts += 1 end)
        for _, name in ipairs({ 'first', 'second' }) do
            test(name, function()
                test.equal({ game.tick, m.starts, world.count(), base, mod.find('other') }, { 0, 1, 0, 7 })
                test.equal(test.player(), game.players()[1])
                world.spawn('crate')
                task.wait(5)
                print(game.tick, require('./_shared/helper'))
            end)
        end",
    );
    sandbox.write("m/mod.toml", "dependencies = ['base']");
    sandbox.write("m/tests/_shared/helper.lua", "return 'helped'");
    sandbox.write(
        "m/tests/deep/b.luau",
        "test('third', function() test.errors(function() world.spawn('crate') end, 'unknown') end)",
    );
    sandbox.write("m/tests/_idle.lua", "error('nothing requires it')");
    sandbox.write("base/init.lua", "return 7");
    sandbox.write("other/init.lua", "");
    let run = sandbox.run("test").exits(0);
    let (first, second) = ("ok      m/tests/a.lua: first", "ok      m/tests/a.lua: second");
    assert_eq!(run.lines()[..5], ["300\thelped", first, "300\thelped", second, "ok      m/tests/deep/b.luau: third"]);
    assert_has(&run.stdout, "3 passed, 0 failed, 0 skipped");
    assert_eq!(run.stderr, "");
}

#[test]
fn options_choose_the_world() {
    let sandbox = tested(
        "world.class('tree', {}) game.mode('calm', {}) game.mode('war', {}) console.var('haste', 1, '')",
        "test('plain', function() test.equal({ game.current_mode, mod.settings.guards }, { 'm:calm', 5 }) print(math.random()) end)
        test('chosen', { mode = 'war', level = 'levels/wood.toml', seed = 3, mods = { 'other' }, settings = { guards = 9 } }, function()
            test.equal({ game.current_mode, mod.settings.guards, game.level }, { 'm:war', 9, 'm/levels/wood.toml' })
            assert(mod.find('other'))
            print(math.random())
        end)
        test('left out', { skip = 'not yet' }, error)",
    );
    sandbox.write("m/mod.toml", "default_mode = 'calm'\n[settings.guards]\ndefault = 4");
    sandbox.write("m/levels/wood.toml", "");
    sandbox.write("other/init.lua", "");
    let run = sandbox.run("test m --set m.guards=5").exits(0);
    assert_ne!(run.lines()[0], run.lines()[2]);
    assert_has(&run.stdout, "skipped m/tests/a.lua: left out (not yet)\n2 passed, 0 failed, 1 skipped");
}

#[test]
fn actions_are_pressed_held_and_released_through_saves_and_reloads() {
    let sandbox = tested(
        "local m = { jumps = 0 }
        input.action('jump', { keys = { 'space' } })
        input.action('move', { kind = 'axis2' })
        input.on('jump', 'started', function() m.jumps += 1 end)
        events.on('load_state', function() print('loaded', game.tick) end)
        return m",
        "test('plays', function()
            local player = test.player()
            test.press('jump')
            test.press('jump')
            test.equal({ require('@m').jumps, player:action('jump'), game.tick }, { 2, false, 4 })
            test.hold('move', 0, 1)
            test.save_and_load()
            test.equal(player:action('move'), vector.create(0, 1, 0))
            test.errors(function() test.reload() error('late') end, 'late')
            test.release('move')
            test.equal(test.wait_until(function() return player:action('move').y == 0 and game.tick end), 7)
        end)",
    );
    assert_eq!(sandbox.run("test m").exits(0).lines()[..3], ["loaded\t4", "loaded\t5", "ok      m/tests/a.lua: plays"]);
}

#[test]
fn a_failed_comparison_shows_its_place_and_the_difference() {
    let sandbox = tested(
        "",
        "test('deep', function() test.equal({ kit = { 1, 2 }, x = 'a' }, { kit = { 1, 3 } }, 'the hero') end)
        test('far', function() test.near({ vector.one }, { vector.zero }, 0.5) end)
        test('quiet', function() test.errors(function() end) end)
        test('other', function() test.errors(function() error('this') end, 'a.lua') end)
        test('never', function() test.wait_until(function() end, 0.5) end)
        test('typo', function() test.press('jmup') end)
        test('alike', function()
            local a, b, same = { 1 }, { 1.0001 }, { __eq = function() return true end }
            a.ring, b.ring = a, b
            test.near(a, b)
            test.equal(setmetatable({}, same), setmetatable({ 1 }, same))
            test.errors(function() test.equal(a, b) end, 'at [1]: expected 1.0001, got 1')
            test.errors(function() test.near(0 / 0, 1) end, 'got nan')
            test.errors(function() test.equal(('a'):rep(500) .. 'b', ('a'):rep(500) .. 'c') end, 'aac\", got')
        end)",
    );
    let run = sandbox.run("test m").exits(1);
    let expected = [
        ("deep", "at kit[2]: expected 3, got 2"),
        ("far", "at [1]: expected (0, 0, 0) give or take 0.5, got (1, 1, 1)"),
        ("quiet", "expected an error, got none"),
        ("other", "expected an error with \"a.lua\", got \"this\""),
        ("never", "did not come true within 0.5 s"),
        ("typo", "there is no action `jmup`"),
    ];
    for (line, (name, words)) in (1..).zip(expected) {
        assert_has(&failure(&run, name), words);
        assert_has(&failure(&run, name), &format!("--> m/tests/a.lua:{line}:"));
    }
    assert_has(&failure(&run, "deep"), "the hero: the tables differ");
    assert_has(&run.stdout, "1 passed, 6 failed");
}

#[test]
fn a_test_that_breaks_hangs_or_quits_fails_and_the_rest_run() {
    let sandbox = tested(
        "",
        "test('waits', { limit = 1 }, function()
            task.wait_for('never')
        end)
        test('loops', { settings = { script_timeout_ms = 50 } }, function() while true do end end)
        test('quits', function() game.quit() task.wait(1) end)
        test('quits last', function() game.quit() end)
        test('rewinds', function() game.save('s') task.wait(0.2) game.load('s') task.wait(1) end)
        test('timer', function() timer.after(0.1, function() error('in a timer') end) task.wait(0.5) end)
        test('client', function() mod.shared.is_bad = true end)
        test('mode', { mode = 'none' }, function() end)
        test('nests', function() test('inner', print) end)
        test('sound', function() end)",
    );
    sandbox.write("m/client.lua", "events.on('frame', function() assert(not mod.shared.is_bad, 'in the client') end)");
    sandbox.write("m/tests/b.lua", "test('x', function()");
    sandbox.write("m/tests/c.lua", "test('x', print) test('x', print)");
    sandbox.write("m/tests/d.lua", "test('x', { sede = 1 }, print)");
    let run = sandbox.run("test m --limit 1").exits(1);
    for (name, words) in [
        ("waits", "m/tests/a.lua:2"),
        ("loops", "ran for too long"),
        ("quits", "the game quit"),
        ("quits last", "the game quit"),
        ("rewinds", "did not end within 1 game seconds"),
        ("timer", "in a timer"),
        ("client", "in the client"),
        ("mode", "unknown mode `none`"),
        ("nests", "only at the top level"),
        ("b.lua: (loading)", "m/tests/b.lua:1"),
        ("c.lua: (loading)", "has a test named \"x\" already"),
        ("d.lua: (loading)", "did you mean `seed`?"),
    ] {
        assert_has(&failure(&run, name), words);
    }
    assert_has(&run.stdout, "1 passed, 12 failed");
}

#[test]
fn tests_neither_read_nor_write_the_players_files() {
    let sandbox = tested(
        "",
        "test('writes', function() game.save('quick') game.write_level('mine', '') test.save_and_load() end)
        test('reads', function() game.load('quick') task.wait(1) end)",
    );
    sandbox.play("m --save quick", 1);
    let before = fs::read(sandbox.path("savegames/quick.save")).unwrap();
    let run = sandbox.run("test m --limit 2").exits(1);
    assert_has(&run.stdout, "ok      m/tests/a.lua: writes");
    assert_has(&failure(&run, "reads"), "quick.save");
    assert_eq!(fs::read(sandbox.path("savegames/quick.save")).unwrap(), before);
    assert_eq!(["savegames", "mods"].map(|folder| fs::read_dir(sandbox.path(folder)).unwrap().count()), [1, 1]);
}

#[test]
fn filters_choose_tests_and_finding_none_is_a_failure() {
    let sandbox = tested("", "test('Guards wake', print) test('doors', error)");
    sandbox.write("m/tests/gates.lua", "test('open', print)");
    sandbox.write("bare/init.lua", "");
    sandbox.write("broken/mod.toml", "dependencies = ['absent']");
    let listed = sandbox.run("test --list --filter guards --filter gates.lua").exits(0);
    assert_eq!(listed.lines(), ["m/tests/a.lua: Guards wake", "m/tests/gates.lua: open"]);
    let run = sandbox.run("test bare m --filter wake").exits(0).says("no tests were found in `bare`");
    assert_has(&run.stdout, "1 passed, 0 failed");
    sandbox.run("test m --filter nothing").exits(1).says("no test matches the filter `nothing`");
    sandbox.run("test bare").exits(1).says("no tests were found in `bare`");
    let run = sandbox.run("test broken m --filter wake").exits(1);
    assert_has(&failure(&run, "broken: (loading)"), "absent");
    assert_has(&run.stdout, "1 passed, 1 failed");
    sandbox.remove("m");
    sandbox.run("test").exits(1).says("no tests were found in the mods folders");
}

#[test]
fn verifying_finds_what_a_load_changes_and_strictness_finds_warnings() {
    let sandbox = tested(
        "local loads = 0
        events.on('load_state', function() loads += 1 end)",
        "test('waits', function() test.ticks(3) end)
        test('warns', function() for _ in pairs({ [{}] = 1, [{}] = 2 }) do end end)",
    );
    sandbox.write("litter/notes.txt", "");
    sandbox.run("test m --strict --filter waits").exits(0).says("holds no mod");
    sandbox.run("test m").exits(0).says("warning");
    let run = sandbox.run("test m --verify --strict").exits(1);
    assert_has(&failure(&run, "waits"), "saves and reloads on the way change this test");
    assert_has(&failure(&run, "waits"), "loads");
    assert_has(&failure(&run, "warns"), "order");
}

#[test]
fn a_logged_error_fails_no_test_but_is_shown_with_it_and_in_the_summary() {
    let tests = "test('noisy', function() for _ = 1, 2 do log.error('no route') end end)
        test('quiet', function() log.warn('far') end)";
    let run = tested("", tests).run("test m --strict --verify").exits(0);
    let expected = [
        "ok      m/tests/a.lua: noisy",
        "    [m] error: no route",
        "ok      m/tests/a.lua: quiet",
        "logged an error: m/tests/a.lua: noisy",
    ];
    assert_eq!(run.lines()[..4], expected);
    assert_has(run.lines()[4], "2 passed, 0 failed");
}

#[test]
fn junit_keeps_any_text_as_text() {
    use quick_xml::events::Event;

    let sandbox = tested(
        "",
        r#"test('<a> & "b"\n\0', function() print(']]>\255') error('</failure>\27') end)
        test('good', function() end) test('later', { skip = true }, print)"#,
    );
    sandbox.run("test m --junit out/results.xml").exits(1);
    let xml = sandbox.read("out/results.xml");
    let (mut reader, mut tags) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => tags.push(tag.name().0.to_owned()),
            Event::Eof => break,
            _ => {}
        }
    }
    let expected = "testsuites testsuite testcase failure system-out testcase testcase skipped";
    assert_eq!(tags.join(" "), expected);
    assert_has(&xml, r#"<testsuites tests="3" failures="1" errors="0" skipped="1""#);
    assert_has(&xml, r#"name="&lt;a&gt; &amp; &quot;b&quot;&#10;\u{0}""#);
    assert!(!xml.contains(|letter: char| letter.is_control() && letter != '\n'));
}

#[test]
fn coverage_counts_lines_in_both_realms_and_across_reloads() {
    let sandbox = tested(
        "-- Signs.\nreturn function(x)\n    if x < 0 then\n        return -1\n    end\n    return 1\nend\n",
        "test('signs', function() require('@m')(1) test.reload() require('@m')(2) end)",
    );
    sandbox.write("m/client.lua", "local seen = 0");
    sandbox.write("m/unused.lua", "local a = 1\n\nreturn a\n");
    let run = sandbox.run("test m --coverage lcov.info").exits(0);
    let rows: Vec<_> = run.stdout.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect();
    assert_eq!(
        rows[2..6],
        ["m/client.lua 1/1 100%", "m/init.lua 3/4 75% 4", "m/unused.lua 0/2 0% 1-3", "total 4/7 57%"]
    );
    let lcov = sandbox.read("lcov.info").replace('\\', "/");
    assert_has(&lcov, "mods/m/init.lua\nDA:2,2\nDA:3,2\nDA:4,0\nDA:6,2\nLF:4\nLH:3\nend_of_record\n");
    assert_has(&sandbox.run("test --coverage m --cover @std").exits(0).stdout, "@std/teams.lua");
    assert!(!sandbox.path("m").exists());
}

#[test]
fn coverage_counts_the_lines_of_jobs() {
    let sandbox = tested("", "test('job', function() test.equal(jobs.run('double', 2), 4) end)");
    sandbox.write("m/double.lua", "return function(x)\n    return 2 * x\nend");
    sandbox.run("test m --threads 4 --coverage lcov.info").exits(0);
    assert_has(&sandbox.read("lcov.info"), "DA:2,1\nLF:2\nLH:2\n");
}

#[test]
#[cfg(unix)]
fn watching_runs_the_tests_again_after_an_edit() {
    let sandbox = tested("return 1", "test('two', function() test.equal(require('@m'), 2) end)");
    let mut live = sandbox.spawn("test m --watch");
    live.prints("0 passed, 1 failed");
    sandbox.write("m/init.lua", "return 1 + 1");
    live.prints("1 passed, 0 failed");
    live.signal("INT");
    live.finish().exits(0).says("changed: m/init.lua");
}

#[test]
fn only_tests_have_test_and_the_checker_knows_it() {
    let sandbox = tested(
        "print(test)",
        "world.class('crate', {})\ntest('a', function() world.spawn('crate') test.equal(1, 1) end)",
    );
    assert_eq!(sandbox.play("m", 1).lines(), ["nil"]);
    sandbox.run("check m").exits(1).says("which `tidelock test` runs");
    sandbox.write("m/init.lua", "");
    assert_eq!(sandbox.run("check m").exits(0).stderr, "");
    sandbox.edit("m/tests/a.lua", "test.equal", "test.eqaul");
    sandbox.run("check m").exits(1).says("did you mean `test.equal`?");
}
