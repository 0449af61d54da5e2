//! `tidelock check`: what it finds, and what it leaves alone.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has, paths_in, root};

const NEEDS_BASE: &str = "dependencies = ['base']";
const BASE: (&str, &str) = (
    "base/init.lua",
    "world.class('guard', { states = { idle = {}, chase = {} } }) world.component('health', {})
     game.mode('siege', {}) input.action('jump') return {}",
);

fn document(sandbox: &Sandbox, mods: &str) -> Value {
    let run = sandbox.run(&format!("check {mods} --json"));
    let document: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    assert_eq!(run.exits(i32::from(document["errors"] != 0)).stderr, "");
    document
}

/// Insists on just these errors and warnings, in order. Each is the start of `SEVERITY FILE:LINE`, and parts of its
/// message and help, with ` | ` between them.
#[track_caller]
fn finds(files: &[(&str, &str)], mods: &str, expected: &[&str]) {
    let document = document(&Sandbox::new(files), mods);
    let problems = document["problems"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    let describe = |it: &Value| {
        let [severity, file, message, help] =
            ["severity", "file", "message", "help"].map(|key| it[key].as_str().unwrap_or("-"));
        format!("{severity} {file}:{} {message} {help}", it["line"])
    };
    let found: Vec<String> = problems.map(describe).collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        expected.split(" | ").for_each(|part| assert_has(found, part));
    }
}

/// The same for lines that run only in play, the first of them line 2 of a mod `m` that depends on [`BASE`].
#[track_caller]
fn finds_in_play(lines: &[&str], expected: &[&str]) {
    let source = format!("events.on('tick', function(e)\n{}\nend)", lines.join("\n"));
    finds(
        &[BASE, ("m/mod.toml", NEEDS_BASE), ("m/init.lua", &source), ("m/lib/json.lua", ""), ("m/intro.txt", "")],
        "m",
        expected,
    );
}

#[test]
fn nothing_is_played_and_prints_stay_off_standard_output() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "print('top') events.on('start', function() error('started') end) events.on('tick', error)"),
        ("m/client.lua", "print('top') events.on('frame', error)"),
    ]);
    let run = sandbox.run("check m").exits(0);
    assert_eq!((run.lines(), run.stderr.as_str()), (vec!["checked 1 mod: 0 errors, 0 warnings"], ""));
}

#[test]
fn problems_are_rendered_like_any_other_and_json_holds_the_same() {
    let sandbox = Sandbox::script("print('top')\nreturn function() timer.aftr(1, print) end");
    let run = sandbox.run("check m").exits(1).says("error: unknown member `timer.aftr`").says("m/init.lua:2");
    assert_eq!(run.says("^^^^^^^^^^ did you mean `timer.after`?").lines(), ["checked 1 mod: 1 error, 0 warnings"]);
    let problem = json!({
        "severity": "error", "mod": "m", "file": "m/init.lua", "line": 2,
        "message": "unknown member `timer.aftr`", "help": "did you mean `timer.after`?", "trace": null,
    });
    let whole =
        json!({ "mods": ["m"], "skipped": [], "errors": 1, "warnings": 0, "problems": [problem], "contested": [] });
    assert_eq!(document(&sandbox, "m"), whole);
}

#[test]
fn syntax_errors_are_found_once_in_every_script() {
    let files = [
        ("m/init.lua", "require('./used')"),
        ("m/used.lua", "\nif 1 != 2 then end"),
        ("m/client.lua", "local = 1"),
        ("m/old/unused.LUAU", "\n\nfor"),
    ];
    finds(&files, "m", &["error m/client.lua:1", "error m/old/unused.LUAU:3", "error m/used.lua:2 | ~="]);
}

#[test]
fn unknown_globals_and_members_get_suggestions() {
    finds_in_play(
        &[
            "prnit(1)",
            "local health = 1 print(helth)",
            "print(nowhere_at_all)",
            "print(later) local later = 1",
            "local t = timer t.evry(1, print)",
            "print(math.flor(game.tik), game.tick, physics.gravity, mod.id)",
            "print(mod.settings.guards)",
            "hud.text('hello')",
            "dofile('x') os.exit()",
        ],
        &[
            "error m/init.lua:2 | `prnit` | `print`",
            "error m/init.lua:3 | `helth` | `health`",
            "error m/init.lua:4 | `nowhere_at_all`",
            "error m/init.lua:5 | below its declaration",
            "error m/init.lua:6 | `timer.every`",
            "error m/init.lua:7 | `math.floor`",
            "error m/init.lua:7 | `game.tick`",
            "error m/init.lua:8 | unknown setting",
            "error m/init.lua:9 | only in client.lua",
            "error m/init.lua:10 | require(",
            "error m/init.lua:10 | game.quit()",
        ],
    );
}

#[test]
fn a_script_is_held_to_the_realm_that_requires_it() {
    let files = [
        ("m/init.lua", "score = 0 require('./both')"),
        ("m/client.lua", "require('./both') return function() require('./view') print(score) end"),
        ("m/view.lua", "return function() hud.text('x') world.spawn(_VERSION) end"),
        ("m/both.lua", "return function() hud.text('x') timer.after(1, print) end"),
    ];
    finds(&files, "m", &["warning m/client.lua:1 | other realm", "error m/view.lua:1 | only in the simulation"]);
}

#[test]
fn feature_tests_and_the_mods_own_globals_are_no_mistakes() {
    finds_in_play(
        &[
            "if setfenv then setfenv(1, {}) end",
            "print(unpack or table.unpack, math.type or math.floor, table.unpack or old_unpack)",
            "if jit then ffi.cdef('') end",
            "if _VERSION == 'Lua 5.1' then newproxy() end",
            "print(type(love) == 'table' and love.graphics, not ngx, lfs ~= nil, _G.anything)",
            "local getfenv, run = getfenv, os.execute if run then run() end",
            "pcall(require, 'lpeg') pcall(function() os.getenv('HOME') end)",
            "counter = (counter or 0) + 1 function helper() end helper() _G.made = 1 print(made)",
            "rawset(_G, 'raw', 1) loadstring('from_text = 1')() print(raw, from_text)",
            "mod.cache = {} print(mod.cache, require('string'))",
            "print(meant_to_be_nil) -- check: allow",
            "print(vfs.read('custom.cfg') or '', vfs.exists('extra.txt') and vfs.read('extra.txt'))",
            "local menu = {} function menu:action() end menu:action('jum')",
        ],
        &[],
    );
    let files = [
        ("m/init.lua", "return function() require('./other') helper() load(vfs.read('rules.lua'), '', 't', {}) end"),
        ("m/other.lua", "function helper() end local world = {} world.anything()"),
        ("m/rules.lua", "rule('prints')"),
    ];
    finds(&files, "m", &[]);
}

#[test]
fn every_misspelt_callback_and_key_is_found_though_another_mod_fails() {
    let class = "world.class('a', {\non_updte = print,\non_spwn = print,\nstates = { idle = { on_entr = print } },
                 body = { kind = 'static', shape = 'sphere', raduis = 1 } })\ngame.mode('b', { on_strat = print })";
    let files = [("m/init.lua", class), ("n/init.lua", "world.spawn(mod.id)"), ("n/client.lua", "error('no screen')")];
    let expected = [
        "error m/init.lua:2 | `on_update`",
        "error m/init.lua:3 | `on_spawn`",
        "error m/init.lua:4 | `on_enter`",
        "error m/init.lua:5 | `radius`",
        "error m/init.lua:6 | `on_start`",
        "error n/client.lua:1 | no screen",
        "error n/init.lua:1 | while scripts load",
    ];
    finds(&files, "m n", &expected);
}

#[test]
fn a_mod_that_breaks_off_loading_is_not_blamed_for_what_it_had_yet_to_declare() {
    let source = "prnit(1)\nworld.class('door', { states = { open = {} } })
                  return function(e) world.spawn('door') e:goto_state('open') world.spawn('dor') end";
    let files = [("base/init.lua", source), ("m/mod.toml", NEEDS_BASE), ("m/init.lua", "world.patch('base:door', {})")];
    finds(&files, "m", &["error base/init.lua:1 | `print`", "error base/init.lua:3 | `base:door`"]);
}

#[test]
fn misspelt_names_are_found_in_code_that_has_not_run() {
    finds_in_play(
        &[
            "world.spawn('base:gaurd') world.spawn('base:guard')",
            "world.count('guard')",
            "if e:is_a('base:helth') or e:is_a('base:health') then end",
            "world.spawn('base:health')",
            "game.set_mode('base:seige')",
            "e:goto_state('chse') e:goto_state('chase')",
            "e:pressed('jmup') e:action('jump')",
            "e:goto_state('of_a_later_mod')",
        ],
        &[
            "error m/init.lua:2 | `base:gaurd` | `base:guard`",
            "error m/init.lua:3 | `m:guard` | `base:guard`",
            "error m/init.lua:4 | `base:health`",
            "error m/init.lua:5 | is a component",
            "error m/init.lua:6 | `base:siege`",
            "error m/init.lua:7 | `chase`",
            "error m/init.lua:8 | `jump`",
            "warning m/init.lua:9",
        ],
    );
    finds(&[BASE, ("base/mod.toml", "\ndefault_mode = 'seige'")], "base", &["error base/mod.toml:2 | `base:siege`"]);
}

#[test]
fn near_misses_of_event_names_are_found() {
    finds_in_play(
        &[
            "events.on('entity_spwned', print)",
            "task.wait_for('on_start')",
            "events.on('kick', print)",
            "events.on('stark', print) events.emit('stark') events.on('alarm_of_another_mod', print)",
        ],
        &["error m/init.lua:2 | `entity_spawned`", "error m/init.lua:3 | `start`", "warning m/init.lua:4 | `tick`"],
    );
}

#[test]
fn missing_scripts_and_assets_are_found() {
    finds_in_play(
        &[
            "require('lib.jsno') require('lib.json') require('@std/movement')",
            "print(vfs.read('intr.txt'), vfs.read('M/Intro.txt'))",
            "data.load('tables/loot.ltx')",
            "world.load_level('levels/yard.toml')",
        ],
        &[
            "error m/init.lua:2 | `json`",
            "error m/init.lua:3 | `m/intro.txt`",
            "error m/init.lua:4 | no file `tables/loot.ltx`",
            "error m/init.lua:5 | no level",
        ],
    );
}

#[test]
fn data_and_levels_are_checked_with_the_names_in_them() {
    let files = [
        ("m/init.lua", "world.class('guard', {})\nreturn function() world.spawn('Veteran') world.spawn('vetran') end"),
        ("m/data/a.ltx", "[veteran]\nclass = guard\n[rookie]\nclass = gaurd\n![veterna]\nhealth = 1"),
        ("m/levels/yard.toml", "[[entity]]\nclass = 'gard'\n[[entity]]\narchetype = 'rooky'\n[[entity]]\nname = 'x'"),
    ];
    let expected = [
        "error m/data/a.ltx:4 | `m:guard`",
        "error m/data/a.ltx:5 | does nothing | `veteran`",
        "error m/init.lua:2 | `vetran` | `veteran`",
        "error m/levels/yard.toml:1 | `m:guard`",
        "error m/levels/yard.toml:3 | `rookie`",
        "error m/levels/yard.toml:5 | left out",
    ];
    finds(&files, "m", &expected);
}

#[test]
fn a_use_of_another_mod_needs_a_dependency() {
    let source = "return function()\nrequire('@base')\nworld.spawn('base:guard')\ngame.set_mode('base:siege')
                  world.all('base:guard') end";
    let files = |manifest| [BASE, ("m/init.lua", source), ("m/mod.toml", manifest)];
    let expected = [
        "error m/init.lua:2 | base = \"*\" under [dependencies]",
        "error m/init.lua:3 | not a dependency",
        "error m/init.lua:4 | not a dependency",
        "warning m/init.lua:5 | [optional_dependencies]",
    ];
    for mods in ["m", "base m"] {
        finds(&files(""), mods, &expected);
        finds(&files(NEEDS_BASE), mods, &[]);
        finds(&files("optional_dependencies = ['base']"), mods, &[]);
    }
}

#[test]
fn overrides_and_patches_need_a_target_unless_it_is_optional() {
    let files = [
        BASE,
        ("m/mod.toml", "dependencies = ['base']\noptional_dependencies = ['weather']"),
        ("m/init.lua", "world.patch('base:gaurd', {})\ngame.patch('base:seige', {})\nworld.patch('weather:cloud', {})"),
        ("m/overrides/base/int.lua", ""),
        ("m/overrides/weather/sky.lua", "print(a_global_of_weather)"),
    ];
    let expected = [
        "error m/init.lua:1 | `base:guard`",
        "error m/init.lua:2 | `base:siege`",
        "error m/overrides/base/int.lua | `base/init.lua`",
    ];
    finds(&files, "m", &expected);
}

#[test]
fn mods_that_cannot_load_are_errors_and_the_rest_are_checked() {
    let files = [("a/mod.toml", "dependencies = ['gone']"), ("m/init.lua", "prnit()"), ("old.rar", "Rar!")];
    for mods in ["", "a m"] {
        finds(&files, mods, &["error | `a` needs `gone`", "warning | old.rar", "error m/init.lua:1"]);
    }
    assert_eq!(document(&Sandbox::new(&files), "")["skipped"][0]["id"], "a");
    finds(&files[..1], "nothing", &["error | `nothing` is not installed"]);
}

#[test]
fn files_and_keys_that_two_mods_change_are_listed_with_the_winner() {
    let sandbox = Sandbox::new(&[
        ("base/sky.txt", ""),
        ("base/data/a.ltx", "[rifle]\ndamage = 1\nrange = 9"),
        ("a/overrides/base/sky.txt", ""),
        ("a/data/a.ltx", "![rifle]\ndamage = 2"),
        ("b/overrides/base/sky.txt", ""),
        ("b/data/b.ltx", "![rifle]\ndamage = 3"),
        ("base/mod.toml", ""),
    ]);
    let run = sandbox.run("check base b a").exits(0);
    assert_eq!(
        run.lines()[..2],
        ["file  base/sky.txt  a wins over base, b", "key   rifle.damage  a wins over base, b"]
    );
    let contested = json!({ "kind": "key", "name": "rifle.damage", "mods": ["base", "a", "b"], "winner": "b" });
    assert_eq!(document(&sandbox, "base a b")["contested"][1], contested);
}

#[test]
fn the_games_own_mods_and_test_cases_have_no_errors() {
    let (root, sandbox) = (root(), Sandbox::new(&[]));
    let examples = document(&sandbox, &format!("'{}'", root.join("mods").display()));
    assert!(examples["mods"].as_array().unwrap().len() >= 4 && examples["problems"] == json!([]), "{examples:#}");

    let support = root.join("tests/lua/support");
    for case in paths_in(&root.join("tests/lua")).iter().filter(|path| **path != support) {
        let checked = document(&sandbox, &format!("'{}' '{}'", support.join("check.lua").display(), case.display()));
        assert_eq!(checked["errors"], 0, "{checked:#}");
    }
}

#[test]
fn what_a_library_would_do_on_other_hosts_is_only_noted() {
    let library = "return { save = function() os.remove('x') end, fast = function() return require('lpeg') end }";
    let sandbox = Sandbox::new(&[("m/init.lua", "require('library')"), ("m/library.lua", library)]);
    let run = sandbox.run("check m").exits(0).says("note: unknown member `os.remove`").says("note: module \"lpeg\"");
    assert_has(&run.stdout, "0 errors, 0 warnings");
}

#[test]
fn the_module_of_a_job_must_exist() {
    let script = "return function() jobs.run('./work', 1)\njobs.run('./wrok', 1) end";
    finds(
        &[("m/init.lua", script), ("m/work.lua", "return function(n) return n end")],
        "m",
        &["error m/init.lua:2 | wrok"],
    );
}
