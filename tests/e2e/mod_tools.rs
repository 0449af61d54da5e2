//! Enabling and disabling mods, and setting their variables from the command line.

use std::fs;

use crate::support::{Sandbox, assert_has, zip};

const SAYS_ITS_NAME: &str = "events.on('start', function() print(mod.id) end)";

/// With the bundled game out of the way.
fn sandbox(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    ["a", "b"].iter().for_each(|id| sandbox.write(&format!("{id}/init.lua"), SAYS_ITS_NAME));
    assert_eq!(sandbox.run("mods disable outpost").exits(0).lines(), ["disabled outpost"]);
    sandbox
}

fn choices(sandbox: &Sandbox) -> String {
    sandbox.read("mods/enabled.txt")
}

#[test]
fn a_plain_run_obeys_the_choices_and_a_named_mod_loads_regardless() {
    let sandbox = sandbox(&[("b/mod.toml", "enabled = false")]);
    assert_eq!(sandbox.play("--report r.json", 0).lines(), ["a"]);
    assert_eq!(sandbox.json("r.json")["mods"].as_array().unwrap().len(), 1);
    sandbox.run("mods disable A").exits(0);
    sandbox.run("mods enable b").exits(0);
    assert_eq!(sandbox.play("", 0).lines(), ["b"]);
    assert_eq!(sandbox.play("a", 0).lines(), ["a"]);
    assert_has(&sandbox.run("mods").exits(0).stdout, "disabled: loads only when named");
    assert_eq!(sandbox.read("mods/b/mod.toml"), "enabled = false");
    sandbox.run("mods enable a,b").exits(0);
    assert_eq!(sandbox.play("", 0).lines(), ["a", "b"]);
}

#[test]
fn a_zipped_pack_is_disabled_whole_and_stays_as_it_was() {
    let sandbox = sandbox(&[]);
    let bytes = zip(&[("x/init.lua", SAYS_ITS_NAME), ("y/init.lua", SAYS_ITS_NAME)]);
    sandbox.write("pack.zip", &bytes);
    assert_eq!(sandbox.run("mods disable pack").exits(0).lines(), ["disabled x", "disabled y"]);
    sandbox.run("mods enable y").exits(0);
    assert_eq!(sandbox.play("", 0).lines(), ["a", "b", "y"]);
    assert_eq!(fs::read(sandbox.path("mods/pack.zip")).unwrap(), bytes);
}

#[test]
fn a_choice_that_will_not_have_its_effect_says_why() {
    let sandbox = sandbox(&[("b/mod.toml", "dependencies = ['a']"), ("c/mod.toml", "dependencies = ['gone']")]);
    sandbox.run("mods disable a").exits(0).says("`a` still loads, because it is needed by b").says("mods disable b");
    assert_has(&sandbox.run("mods").exits(0).stdout, "disabled; needed by b");
    assert_eq!(sandbox.run("mods disable a b").exits(0).stderr, "");
    sandbox.run("mods enable c").exits(0).says("`c` is enabled, but cannot load").says("`gone`");
}

#[test]
fn an_unknown_id_gets_a_suggestion_and_changes_nothing() {
    let sandbox = sandbox(&[]);
    let before = choices(&sandbox);
    sandbox.run("mods disable a outpots").exits(1).says("did you mean `outpost`?");
    sandbox.run("mods enable").exits(2);
    assert_eq!(choices(&sandbox), before);
}

#[test]
fn the_file_may_be_edited_by_hand_and_keeps_what_it_does_not_understand() {
    let sandbox = sandbox(&[]);
    let text = "\u{feff}# Mine\r\n-outpost\r\n - A  # too loud\r\n-uninstalled\r\n[later]\r\n";
    sandbox.write("enabled.txt", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(sandbox.play("", 0).says("`[later]` is ignored").says("enabled.txt:5").lines(), ["b"]);
    sandbox.run("mods enable a b").exits(0);
    assert_eq!(choices(&sandbox), "# Mine\n-outpost\n +a  # too loud\n-uninstalled\n[later]\n+b\n");
}

#[test]
fn the_file_is_replaced_whole_or_not_at_all() {
    let sandbox = sandbox(&[]);
    let before = choices(&sandbox);
    fs::hard_link(sandbox.path("mods/enabled.txt"), sandbox.path("old")).unwrap();
    let at_once = ["a", "b"].map(|id| sandbox.spawn(&format!("mods disable {id}")));
    at_once.into_iter().for_each(|live| drop(live.finish().exits(0)));
    assert_eq!(sandbox.read("old"), before);
    ["-a\n", "-b\n"].iter().for_each(|line| assert_has(&choices(&sandbox), line));
    assert_eq!(fs::read_dir(sandbox.path("mods")).unwrap().count(), 3);

    sandbox.write("enabled.txt", vec![b'#'; 2 << 20]);
    sandbox.run("mods enable a").exits(1).says("cannot read which mods are enabled");
    assert_eq!(choices(&sandbox).len(), 2 << 20);
}

#[test]
fn start_handlers_see_a_variable_from_the_command_line() {
    let source = "local gain = console.var('gain', 1)
                  events.on('start', function() print(gain.value) gain.value = gain.value + 1 end)
                  events.on('tick', function() print(gain.value) end)";
    let sandbox = sandbox(&[("m/init.lua", source)]);
    assert_eq!(sandbox.play("m --set gain=5 --exec restart --record r.replay", 1).lines(), ["5", "5", "6"]);
    assert_eq!(sandbox.run("replay r.replay --headless").exits(0).says("matches").lines(), ["5", "5", "6"]);
    sandbox.play("a --save without", 1);
    assert_eq!(sandbox.play("a m --load without --set gain=7 --exec reload", 1).lines(), ["7", "8"]);
    sandbox.run("m --headless --ticks 1 --set gain=loud").exits(2).says("`gain` must be a number");
}
