//! `tidelock saves`.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_has};

const PATROL: &str = "
    print('running')
    local kills = 0
    world.class('guard', { properties = { health = 100 } })
    events.on('start', function()
        world.spawn('guard', { name = 'bob', health = 50, velocity = vector.create(60, 0, 0) })
        timer.after(100, function() end)
    end)
    events.on('tick', function() kills = kills + 1 end)
    events.on('save_state', function(data) data.best = kills * 2 end)";

/// With the saves `early` and `late`, of the mods `patrol` and `base`.
fn saved() -> Sandbox {
    let sandbox = Sandbox::new(&[("patrol/init.lua", PATROL), ("base/init.lua", "")]);
    sandbox.play("base patrol --save early", 3);
    sandbox.play("base patrol --save late", 5);
    sandbox
}

fn shown(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("saves show {arguments} --json")).exits(0).stdout).unwrap()
}

#[test]
fn the_list_is_newest_first_and_marks_damage() {
    let sandbox = saved();
    sandbox.put("savegames/junk.save", "junk");
    let run = sandbox.run("saves list").exits(0);
    let rows: Vec<&str> = run.lines().into_iter().skip(1).filter(|row| !row.starts_with("junk")).collect();
    assert_eq!(rows.iter().map(|row| row.split_whitespace().nth(3).unwrap()).collect::<Vec<_>>(), ["5", "3"]);
    assert_has(rows[0], "base, patrol");
    assert_has(&run.stdout, "junk.save is damaged");
}

#[test]
fn a_saves_date_is_shown_by_the_calendar() {
    let sandbox = saved();
    let path = sandbox.path("savegames/late.save");
    let mut save = tidelock_store::read_save(&path).unwrap();
    for (seconds, date) in [(0, "1970-01-01 00:00"), (1_709_251_199, "2024-02-29 23:59"), (4_107_542_400, "2100-03-01")]
    {
        save.meta.saved_at = seconds;
        tidelock_store::write_save(&path, &save).unwrap();
        assert_has(&sandbox.run("saves show late").exits(0).stdout, date);
    }
}

#[test]
fn show_prints_a_mods_state_without_its_code() {
    let sandbox = saved();
    sandbox.remove("patrol");
    let all = shown(&sandbox, "late");
    assert_eq!((&all["meta"]["tick"], &all["sidecars"]["patrol"]), (&json!(5), &json!({ "best": 10 })));
    assert_eq!(all["state"]["mods"]["patrol"]["files"]["init.lua"]["variables"]["kills"], 5);
    let guard = &all["state"]["entities"][0];
    assert_eq!([&guard["class"], &guard["name"]], ["patrol:guard", "bob"]);
    assert_eq!(guard["fields"]["health"], 50);
    assert!(!shown(&sandbox, "late base").to_string().contains("kills"));
    sandbox.run("saves show late patrl").exits(1).says("did you mean `patrol`?");
}

#[test]
fn diff_names_each_value_that_changed() {
    let sandbox = saved();
    let changes = sandbox.run("saves diff early late").exits(0).stdout;
    for change in ["tick: 3 -> 5", "sidecar patrol best: 6 -> 10", "entity 1: patrol:guard `bob` at [3"] {
        assert_has(&changes, change);
    }
    assert!(changes.lines().any(|line| line.contains("kills") && line.ends_with(": 3 -> 5")), "{changes}");
    assert_has(&sandbox.run("saves diff late savegames/late.save").exits(0).stdout, "the same game");
}

#[test]
fn purge_drops_a_dormant_mod_and_keeps_the_save_as_it_was_beside_it() {
    let sandbox = saved();
    sandbox.run("saves purge late").exits(0).says("no dormant mods");
    sandbox.play("base --load late --save late", 1);
    assert_has(&sandbox.run("saves show late").exits(0).stdout, "dormant");
    sandbox.run("saves purge late").exits(0).says("purged patrol");
    assert!(!shown(&sandbox, "late").to_string().contains("patrol"));
    assert_eq!(shown(&sandbox, "savegames/late.previous.save")["sidecars"]["patrol"]["best"], 10);
    sandbox.play("base patrol --load late --save again", 1).says("was added");
    assert_eq!(shown(&sandbox, "again")["sidecars"]["patrol"]["best"], 2);
}
