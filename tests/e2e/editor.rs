//! Outpost's level editor.

use crate::support::{Sandbox, assert_has};

/// A bell that tells who rings it, and a report on the level two seconds into any mode but the editor.
const SCRIPT: &str = r#"
world.class("bell", { on_ring = function(self, sender) print(sender.name .. " rings " .. self.name) end })
local function report()
    local guard, plate = world.find("guard"), world.find("plate")
    print(plate:linked("watcher").id == guard.id, plate.radius, plate.position.x, string.format("%.2f", plate.rotation.y))
    print(plate.note == 'a "b" \\ c\n[[entity]] \u{436}', world.count("outpost:palisade") > 0)
    plate:broadcast("entered")
end
timer.every(2, function()
    local editor = mod.find("outpost").shared.editor
    if not editor or editor.is_trying then report() end
end)
"#;

/// The messages of a player who builds a trap.
const BUILD: &str = r#"
local function edit(...) net.send("std:edit", ...) end
edit("place", "archer", 20, 4, 10) edit("name", "guard")
edit("place", "m:bell", 0, 9, 0) edit("name", "the bell")
edit("place", "trigger", 0, 4, 20) edit("name", "plate")
edit("move", 7.5, 4, 20) edit("turn", 0.5) edit("set", "radius", 3)
edit("set", "note", 'a "b" \\ c\n[[entity]] \u{436}')
edit("link", "watcher", "guard") edit("event", "entered", "ring", "the bell")
"#;

const REPORT: [&str; 3] = ["true\t3\t7.5\t0.50", "true\ttrue", "plate rings the bell"];

const YARD: &str = r#"
[[entity]]
class = "bell"   # of this mod
name = 'one'
links.twin = "two"
properties = { tone = 3 }

[[entity]]
class = "bell"
name = "two"
position = [
    1, 2.5, -3e1,
]
"#;

fn sandbox(client: &str) -> Sandbox {
    Sandbox::new(&[("m/mod.toml", "dependencies = ['outpost']"), ("m/init.lua", SCRIPT), ("m/client.lua", client)])
}

fn level(sandbox: &Sandbox, name: &str) -> String {
    sandbox.read(&format!("mods/my_levels/levels/{name}.toml"))
}

#[test]
fn a_written_level_plays_in_another_mode_and_opens_unchanged() {
    let sandbox = sandbox(&format!("{BUILD} edit('write', 'trap')"));
    sandbox.play("m --mode outpost:editor", 5);
    sandbox.remove("m/client.lua");
    assert_eq!(sandbox.play("m my_levels --mode outpost:explore --level trap", 125).lines(), REPORT);
    sandbox.play("m my_levels --mode outpost:editor --level trap --exec 'edit write again'", 5);
    assert_eq!(level(&sandbox, "again"), level(&sandbox, "trap"));
}

#[test]
fn a_trial_has_the_links_and_event_targets() {
    let sandbox = sandbox(&format!("{BUILD} edit('try')"));
    assert_eq!(sandbox.play("m --mode outpost:editor", 125).lines(), REPORT);
}

#[test]
fn deleting_drops_links_and_undo_brings_them_back() {
    let edits = "edit('write', 'before') edit('select', 'guard') edit('delete') edit('write', 'deleted')
        edit('undo') edit('write', 'undone') edit('redo') edit('write', 'redone')";
    let sandbox = sandbox(&format!("{BUILD} {edits}"));
    sandbox.play("m --mode outpost:editor", 5);
    assert_has(&level(&sandbox, "before"), "watcher");
    assert!(!level(&sandbox, "deleted").contains("watcher"));
    assert_eq!(level(&sandbox, "undone"), level(&sandbox, "before"));
    assert_eq!(level(&sandbox, "redone"), level(&sandbox, "deleted"));
}

#[test]
fn wrong_edits_change_nothing() {
    let edits = "edit('write', 'before') edit('place', 'nothing', 0, 0, 0) edit('move', 0 / 0, 0, 0) edit('move', 1)
        edit('name', 'guard') edit('set', 'class', 'x') edit('set', 'a b', 1) edit('link', 'x', 'nobody')
        edit('name', '\\255') edit({}) edit('place') edit('set', 'scale', 0)
        edit('write', '../out') edit('write', 'after')";
    let sandbox = sandbox(&format!("{BUILD} {edits}"));
    sandbox.play("m --mode outpost:editor", 5);
    assert_eq!(level(&sandbox, "after"), level(&sandbox, "before"));
}

#[test]
fn enemies_hold_still_while_they_are_edited() {
    let sandbox = sandbox("");
    let edits = "edit place soldier 0 9 20; edit name a; edit place soldier 4 9 20; edit set team blue; edit name b";
    let ask = "lua timer.after(5, function() for _, name in ipairs({ \"a\", \"b\" }) do local e = world.find(name) \
        print(math.floor(e.position.y), e.max_health - e.health) end end)";
    let run = sandbox.play(&format!("m --mode outpost:editor --exec '{edits}; {ask}'"), 305);
    assert_eq!(run.lines(), ["9\t0", "9\t0"]);
}

#[test]
fn a_level_that_was_written_by_hand_keeps_its_classes_links_and_fields() {
    let sandbox = sandbox("");
    sandbox.write("m/levels/yard.toml", YARD);
    sandbox.play("m --mode outpost:editor --level yard --exec 'edit write'", 5);
    let expected = "[[entity]]\nclass = \"m:bell\"\nid = 1\nname = \"one\"\nlinks = { twin = 2 }\n\
        properties = { tone = 3 }\n\n[[entity]]\nclass = \"m:bell\"\nid = 2\nname = \"two\"\nposition = [1, 2.5, -30]\n";
    assert_eq!(level(&sandbox, "my_yard"), expected);
}
