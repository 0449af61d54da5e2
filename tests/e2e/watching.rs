//! Edits on disk reach a running game.

use std::fs;

use crate::support::{Live, Sandbox, assert_has};

fn version(word: &str) -> String {
    format!(
        "local asked = 0
         console.command('ask', '', function() asked = asked + 1 print('answer {word} ' .. asked) end)"
    )
}

fn ask(live: &mut Live) -> String {
    live.send("ask");
    live.prints("answer ")
}

#[test]
fn each_manner_of_saving_a_script_reloads_it_once_and_keeps_the_state() {
    let sandbox = Sandbox::script(&version("first"));
    let mut live = sandbox.spawn("m --headless");
    assert_eq!(ask(&mut live), "first 1");

    sandbox.write("m/init.lua", version("in place"));
    live.says("reloaded");
    assert_eq!(ask(&mut live), "in place 2");

    sandbox.put("draft", version("renamed"));
    fs::rename(sandbox.path("draft"), sandbox.path("mods/m/init.lua")).unwrap();
    live.says("reloaded");
    assert_eq!(ask(&mut live), "renamed 3");

    sandbox.remove("m/init.lua");
    sandbox.write("m/init.lua", version("created"));
    live.says("reloaded");
    assert_eq!(ask(&mut live), "created 4");
    assert_eq!(live.quit().stderr.matches("reloaded").count(), 3);
}

#[test]
fn a_broken_edit_leaves_the_old_code_running_until_it_is_fixed() {
    let sandbox = Sandbox::script(&version("old"));
    let mut live = sandbox.spawn("m --headless");
    assert_eq!(ask(&mut live), "old 1");
    sandbox.write("m/init.lua", version("new") + "\nif");
    live.says("m/init.lua:3");
    assert_eq!(ask(&mut live), "old 2");
    sandbox.write("m/init.lua", version("new"));
    live.says("reloaded");
    assert_eq!(ask(&mut live), "new 3");
}

#[test]
fn a_running_mod_that_was_only_found_is_not_dropped_by_a_broken_edit() {
    for (file, text) in [("m/init.lua", "error('no')"), ("m/client.lua", "error('no')"), ("m/mod.toml", "version = [")]
    {
        let sandbox = Sandbox::new(&[("m/init.lua", &version("old")), ("outpost/init.lua", "")]);
        let mut game = sandbox.host(&[]);
        sandbox.write(file, text);
        assert!(game.host.reload().is_err());
        assert_has(&game.said(), file);
        assert_eq!(game.command("ask").prints(), ["answer old 1"]);
    }
}

#[test]
fn a_skipped_mod_joins_the_game_once_it_is_mended() {
    let sandbox = Sandbox::new(&[("m/init.lua", "if"), ("outpost/init.lua", "")]);
    let mut live = sandbox.spawn("--headless");
    live.says("skipping `m`");
    sandbox.write("m/init.lua", "events.on('start', function() print('joined') end)");
    live.prints("joined");
}

#[test]
fn an_error_that_outlives_a_reload_is_shown_again() {
    let sandbox = Sandbox::script("events.on('tick', function() error('still') end)");
    let mut game = sandbox.host(&["m"]);
    assert_eq!(game.ticks(3).problems().len(), 1);
    assert_eq!(game.command("reload").ticks(3).problems().len(), 1);
    assert_eq!(game.host.report().errors[0].count, 6);
}
