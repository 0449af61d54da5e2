//! Saves against crashes, signals, damage and changes of mods.

use std::fs;

use crate::support::{Sandbox, assert_has};

const COUNTS: &str = "
    local count, noise = 0, {}
    events.on('start', function() for i = 1, 2000 do noise[i] = math.random() end end)
    events.on('tick', function() count = count + 1 end)
    console.command('count', '', function() print(count) end)";

fn tick_of(sandbox: &Sandbox, slot: &str) -> u64 {
    sandbox.load(&["m"], slot).host.current_tick()
}

#[test]
fn the_game_goes_on_while_a_save_is_written_and_a_load_waits_for_it() {
    let sandbox = Sandbox::script(COUNTS);
    let mut game = sandbox.host(&["m"]);
    let said = game.ticks(3).command("save; echo going on").said();
    assert!(said.contains("going on") && !said.contains("saved"), "{said}");
    assert_eq!(game.ticks(2).command("save; load; count").prints(), ["5"]);
    game.ticks(1).command("save last");
    drop(game);
    assert_eq!(tick_of(&sandbox, "last"), 6);
}

#[test]
#[cfg(unix)]
fn a_kill_in_the_middle_of_saving_leaves_a_whole_save() {
    let sandbox = Sandbox::script(&format!("{COUNTS} events.on('tick', function() game.save('s') end)"));
    for saves in 1..=8 {
        let mut live = sandbox.spawn("m --headless --ticks 1000000");
        (0..saves).for_each(|_| drop(live.says("saved")));
        live.signal("KILL");
        assert_eq!(live.finish().status, None);
        assert!(tick_of(&sandbox, "s") >= saves);
    }
}

#[test]
#[cfg(unix)]
fn a_disk_with_no_room_fails_the_save_and_keeps_the_old_one() {
    let sandbox = Sandbox::script(COUNTS);
    sandbox.play("m --save s", 3);
    let mut command = std::process::Command::new("sh");
    let script = r#"trap '' XFSZ; ulimit -f 4; exec "$0" m --headless --ticks 9 --save s"#;
    command.current_dir(sandbox.path("")).args(["-c", script, env!("CARGO_BIN_EXE_tidelock")]);
    crate::support::Live::start(command).finish().exits(1).says("could not write");
    assert_eq!(tick_of(&sandbox, "s"), 3);
}

#[test]
fn a_damaged_save_is_named_and_the_one_before_is_offered() {
    let sandbox = Sandbox::script(COUNTS);
    sandbox.play("m --save s", 3);
    sandbox.play("m --save s", 4);
    let bytes = fs::read(sandbox.path("savegames/s.save")).unwrap();
    sandbox.put("savegames/s.save", &bytes[..bytes.len() / 2]);
    sandbox.run("--headless --ticks 1 --load s").exits(1).says("s.save is damaged").says("s.previous.save");
    assert_eq!(sandbox.play("--load savegames/s.previous.save --exec count", 0).lines(), ["3"]);
}

#[test]
fn autosaves_take_turns() {
    let sandbox = Sandbox::script(COUNTS);
    sandbox.play("m --set autosave=0.1 --set autosave_keep=2", 32);
    assert_eq!(["autosave-1", "autosave-2"].map(|slot| tick_of(&sandbox, slot)), [30, 24]);
    assert!(!sandbox.path("savegames/autosave-3.save").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupt_or_a_termination_saves_before_the_exit() {
    for (signal, options, slot) in [("INT", "", "autosave-1"), ("TERM", "--save mine", "mine")] {
        let sandbox = Sandbox::script(COUNTS);
        let mut live = sandbox.spawn(&format!("m --headless --exec 'step 7; count' {options}"));
        live.prints("7");
        live.signal(signal);
        live.finish().exits(0);
        assert_eq!(tick_of(&sandbox, slot), 7);
    }
}

#[test]
fn nothing_queued_before_a_load_reaches_the_loaded_world() {
    let sandbox = Sandbox::new(&[
        (
            "m/init.lua",
            "world.class('rock', {})
             events.on('start', function() world.spawn('rock') end)
             net.on('late', function() print('message') end)
             console.command('ruin', '', function()
                 timer.after(0, function() print('timer') end)
                 world.all()[1]:destroy()
                 game.players()[1]:send('late')
                 game.load('s')
                 game.save('s')
             end)",
        ),
        (
            "m/client.lua",
            "net.on('late', function() print('client') end)
             local frames = 0
             events.on('frame', function() frames = frames + 1 if frames == 5 then net.send('late') end end)",
        ),
    ]);
    let mut game = sandbox.host(&["m"]);
    let expected = game.command("save s").ticks(2).host.state_hash();
    assert_eq!(game.ticks(3).command("ruin").ticks(2).prints(), [""; 0]);
    assert_eq!(game.host.state_hash(), expected);
}

#[test]
fn a_failed_load_leaves_the_running_game_as_it_was() {
    let sandbox = Sandbox::script(COUNTS);
    sandbox.put("savegames/junk.save", "junk");
    let mut game = sandbox.host(&["m"]);
    let before = game.command("save good").ticks(4).host.state_hash();
    sandbox.write("m/init.lua", "error('broken since')");
    for (slot, complaint) in [("none", "there is no save"), ("junk", "damaged"), ("good", "broken since")] {
        assert_has(&game.host.load(slot).unwrap_err().to_string(), complaint);
        assert_has(&game.said(), complaint);
        assert_eq!(game.host.state_hash(), before);
    }
    assert_eq!(game.ticks(1).command("count").prints(), ["5"]);
}

#[test]
fn a_failed_migration_fails_the_load_but_a_saved_mod_that_is_broken_sleeps() {
    let sandbox = Sandbox::new(&[("m/init.lua", COUNTS), ("other/init.lua", "")]);
    sandbox.play("m other --save s", 2);
    sandbox.write("other/mod.toml", "version = '2.0.0'");
    sandbox.write("other/init.lua", "mod.migration('2.0.0', function() error('cannot convert') end)");
    sandbox.run("--headless --ticks 0 --load s --save t").exits(1).says("cannot convert");
    assert!(!sandbox.path("savegames/t.save").exists());
    sandbox.write("other/init.lua", "if");
    assert_eq!(
        sandbox.run("--headless --ticks 0 --load s --exec count").exits(0).says("skipping `other`").lines(),
        ["2"]
    );
}

#[test]
fn a_slot_name_from_lua_cannot_leave_the_saves_folder() {
    let sandbox = Sandbox::script("");
    let mut game = sandbox.host(&["m"]);
    for name in ["../out".to_owned(), "out.save".to_owned(), sandbox.path("out").display().to_string()] {
        assert_eq!(game.command(&format!("lua game.save({name:?})")).problems().len(), 1, "{name}");
    }
    game.host.shutdown().unwrap();
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn the_player_is_told_how_the_mods_have_changed_before_they_load() {
    let ids = ["down", "edited", "gone", "same", "up"];
    let sandbox = Sandbox::new(&[("new/init.lua", "")]);
    ids.iter().for_each(|id| sandbox.write(&format!("{id}/mod.toml"), "version = '2.0.0'"));
    sandbox.play(&format!("{} --save s", ids.join(",")), 1);
    sandbox.edit("down/mod.toml", "2.0", "1.0");
    sandbox.edit("up/mod.toml", "2.0", "3.0");
    sandbox.write("edited/init.lua", "log.info('loading')");
    let said = sandbox.play("down edited new same up --load s", 0).stderr;
    let before = said.split_once("[edited] loading").unwrap().0;
    for news in [
        "`down` was downgraded from 2.0.0 to 1.0.0",
        "`edited` 2.0.0 was edited",
        "`gone` 2.0.0 was removed",
        "`new` 0.0.0 was added",
        "`up` was updated from 2.0.0 to 3.0.0",
    ] {
        assert_has(before, news);
    }
    assert!(!said.contains("`same`"), "{said}");
}

#[test]
fn with_no_list_a_save_brings_its_own_mods_and_one_that_is_back_wakes() {
    let sandbox = Sandbox::new(&[("m/init.lua", COUNTS), ("base/init.lua", ""), ("other/init.lua", "print('other')")]);
    sandbox.play("base m --save s", 3);
    sandbox.remove("m");
    sandbox.play("--load s --save s", 5).says("`m` 0.0.0 was removed");
    sandbox.write("m/init.lua", COUNTS);
    assert_eq!(sandbox.play("--load s --exec count", 0).says("is back").lines(), ["3"]);
}
