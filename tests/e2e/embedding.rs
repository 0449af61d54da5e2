//! The library, as another program uses it.

use tidelock::ActionValue;

use crate::command_line::STEERED;
use crate::support::{Sandbox, assert_has};

#[test]
fn a_host_plays_as_the_program_does_and_saves_as_it_shuts_down() {
    let sandbox = Sandbox::script(STEERED);
    let mut game = sandbox.try_host(&["m"], |config| config.save = Some("end".into())).unwrap();
    game.ticks(2).host.set_action("jump", ActionValue::Button(true));
    assert_eq!(game.ticks(8).prints(), ["8 0"]);
    let hash = game.host.state_hash();
    game.host.shutdown().unwrap();
    assert_eq!(sandbox.load(&[], "end").host.state_hash(), hash);

    sandbox.put("keys.txt", "3 jump on");
    sandbox.play("m --input keys.txt --report r.json", 10);
    assert_eq!(sandbox.hash_in("r.json"), hash);
}

#[test]
fn two_hosts_on_one_thread_share_nothing() {
    let sandbox = Sandbox::script("ticks = 0 events.on('tick', function() ticks = ticks + 1 print(ticks) end)");
    let (mut first, mut second) = (sandbox.host(&["m"]), sandbox.host(&["m"]));
    first.ticks(2);
    assert_eq!(second.ticks(1).prints(), ["1"]);
    assert_eq!(first.ticks(1).prints(), ["1", "2", "3"]);
}

#[test]
fn a_game_that_has_quit_plays_no_more_ticks() {
    let mut game =
        Sandbox::script("events.on('tick', function() if game.tick == 3 then game.quit() end end)").host(&["m"]);
    assert!(game.ticks(2).host.is_running());
    assert!(!game.ticks(5).host.is_running());
    assert_eq!(game.host.current_tick(), 3);
}

#[test]
fn a_start_that_fails_returns_its_problems() {
    let error = Sandbox::script("\nerror('no')").try_host(&["m"], |_| {}).err().unwrap();
    assert_eq!((error.problems[0].mod_id.as_deref(), error.problems[0].line), (Some("m"), Some(2)));
    assert_has(&error.to_string(), "m/init.lua:2");
}
