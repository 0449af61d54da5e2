//! `tidelock new`, the editor's files, and `tidelock folders`.

use std::fs;
use std::process::Command;

use crate::support::{Sandbox, assert_has};

#[test]
fn a_new_mod_is_clean_passes_its_tests_and_plays_alone_and_in_outpost() {
    let sandbox = Sandbox::new(&[]);
    let made = sandbox.run("new 'Night \"Lamp\"'").exits(0).says("tidelock test night_lamp");
    assert!(made.stdout.ends_with("/mods/night_lamp\n"), "{}", made.stdout);
    assert_eq!(sandbox.run("check night_lamp").exits(0).lines(), ["checked 1 mod: 0 errors, 0 warnings"]);
    assert_has(&sandbox.run("test night_lamp").exits(0).stdout, "2 passed, 0 failed");
    let ask = "--exec 'wait 40; lua print(game.current_mode, world.count(\"night_lamp:orb\"))'";
    assert_eq!(sandbox.play(&format!("night_lamp {ask}"), 45).lines(), ["night_lamp:yard\t1"]);
    assert_eq!(sandbox.play(&format!("outpost night_lamp {ask}"), 45).lines(), ["outpost:single\t1"]);
    let name = sandbox.play("night_lamp --exec 'lua print(mod.find(\"night_lamp\").name)'", 1);
    assert_eq!(name.lines(), ["Night \"Lamp\""]);
}

#[test]
fn a_new_mod_takes_no_name_that_is_used_or_unfit() {
    let sandbox = Sandbox::new(&[("Lamp-1.2.lua", "-- mine"), ("notes/todo.txt", "mine")]);
    sandbox.run("new lamp").exits(1).says("there is a mod `lamp` already");
    sandbox.run("new notes").exits(1).says("is there already");
    sandbox.run("new outpost").exits(1).says("comes with Tidelock");
    for name in ["../out", "std", "???", "''"] {
        sandbox.run(&format!("new {name}")).exits(2).says("cannot be the name of a mod");
    }
    assert_eq!(fs::read_dir(sandbox.path("mods")).unwrap().count(), 2);
    assert_eq!(fs::read_dir(sandbox.path("mods/notes")).unwrap().count(), 1);
}

#[test]
fn the_next_steps_work_for_a_name_like_a_command_and_another_mods_folder() {
    let made = Sandbox::new(&[]).run("new check --mods-dir 'my mods'").exits(0);
    assert_has(&made.stderr, "tidelock run check --mods-dir 'my mods'");
    assert!(!made.stderr.contains("warning"), "{}", made.stderr);
}

#[test]
fn the_editors_files_are_refreshed_and_its_settings_kept() {
    let sandbox = Sandbox::new(&[
        ("m/mod.toml", "dependencies = ['base', 'absent']"),
        ("m/.luarc.json", "{}"),
        ("m/.tidelock/stale.lua", ""),
        ("base/init.lua", "return 7"),
        ("one.lua", ""),
    ]);
    sandbox.run("new m --editor").exits(0).says("does not mention `.tidelock`");
    assert_eq!(sandbox.read("mods/m/.luarc.json"), "{}");
    assert_eq!(sandbox.read("mods/m/.tidelock/@base/init.lua"), "return 7");
    assert_eq!(sandbox.read("mods/m/.tidelock/@std/teams.lua"), include_str!("../../stdlib/teams.lua"));
    assert_has(&sandbox.read("mods/m/.tidelock/client.lua"), "function hud.text(");
    assert!(sandbox.path("mods/m/.vscode/settings.json").exists());
    assert!(!sandbox.path("mods/m/.tidelock/stale.lua").exists() && !sandbox.path("mods/m/init.lua").exists());
    sandbox.run("new one --editor").exits(1).says("is not the folder of one mod");
}

#[test]
#[ignore = "needs lua-language-server"]
fn the_language_server_finds_a_new_mod_clean_and_a_planted_mistake_in_each_realm_and_library() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("new m").exits(0);
    let mistakes = [
        ("timer.after('soon', print)", "param-type-mismatch"),
        ("hud.txet('a')", "undefined-field"),
        ("require('@std/players').place()", "missing-parameter"),
        ("require('@outpost/probe')(1)", "redundant-parameter"),
        ("require('./near')(1)", "redundant-parameter"),
    ];
    sandbox.write("m/planted.lua", mistakes.map(|(line, _)| line).join("\n"));
    sandbox.write("m/near.lua", "return function() end");
    sandbox.write("m/.tidelock/@outpost/probe.lua", "return function() end");
    let options = [("check", "mods/m"), ("check_out_path", "found.json"), ("logpath", "log"), ("metapath", "meta")];
    let options = options.map(|(name, path)| format!("--{name}={}", sandbox.path(path).display()));
    Command::new("lua-language-server").args(options).output().unwrap();

    let mut found = Vec::new();
    for (file, problems) in sandbox.json("found.json").as_object().unwrap() {
        assert!(file.ends_with("/planted.lua"), "{file}: {problems:#}");
        let describe = |it: &serde_json::Value| (it["range"]["start"]["line"].as_u64(), it["code"].to_string());
        found.extend(problems.as_array().unwrap().iter().map(describe));
    }
    found.sort();
    assert_eq!(found, Vec::from_iter((0..).zip(mistakes).map(|(line, (_, code))| (Some(line), format!("{code:?}")))));
}

#[test]
fn the_users_folders_are_named_and_made() {
    let sandbox = Sandbox::new(&[]);
    fs::remove_dir(sandbox.path("mods")).unwrap();
    let [mods, saves] = ["mods", "savegames"].map(|name| sandbox.path(".local/share/tidelock").join(name));
    sandbox.run("mods").exits(0).says(&format!("mods go in {}, and saves in {}", mods.display(), saves.display()));
    assert!(mods.is_dir());
    assert_eq!(sandbox.run("folders saves").exits(0).lines(), [saves.to_str().unwrap()]);
    assert!(saves.is_dir());
    let both = sandbox.run("folders").exits(0);
    assert_eq!(both.lines(), [format!("mods   {}", mods.display()), format!("saves  {}", saves.display())]);
    sandbox.put("file", "");
    sandbox.run("folders mods --mods-dir file/mods").exits(1).says("cannot make the folder");
}
