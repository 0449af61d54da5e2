//! A worker's panic.

use std::fs;

use crate::support::{Sandbox, assert_has};

const SAVER: &str = "events.on('tick', function() if game.tick % 5 == 0 then game.save('scripted') end end)";
const CAUSE: &str = "the host has crashed: in the task `crash_worker`: the console asked for it";

#[test]
fn a_workers_panic_fails_the_run_with_its_cause_and_leaves_every_save_as_it_was() {
    for (threads, thread) in [(1, "thread 'main'"), (3, "thread 'worker ")] {
        let sandbox = Sandbox::script(SAVER);
        sandbox.play("m --save end", 2);
        let before = fs::read(sandbox.path("savegames/end.save")).unwrap();
        let run = sandbox.run(&format!(
            "m --headless --ticks 100 --threads {threads} --save end --set autosave=0.08 --set autosave_keep=1 \
             --report r.json --trace t.json --record run.replay --exec 'wait 9; crash_worker; wait; save end'"
        ));
        assert_eq!(run.status, Some(1), "{}", run.stderr);
        assert_eq!(run.says(thread).stderr.matches(CAUSE).count(), 1);

        assert_eq!(fs::read(sandbox.path("savegames/end.save")).unwrap(), before);
        let slots = fs::read_dir(sandbox.path("savegames")).unwrap().map(|entry| entry.unwrap().path());
        let others: Vec<_> = slots.filter(|path| !path.ends_with("end.save")).collect();
        assert_eq!(others.len(), 2, "{others:?}");
        for path in others {
            assert_eq!(sandbox.load(&[], path.to_str().unwrap()).host.current_tick(), 5);
        }
        assert_eq!(sandbox.json("r.json")["errors"][0]["message"], CAUSE);
        assert!(
            sandbox.json("t.json")["traceEvents"].as_array().unwrap().iter().any(|it| it["name"] == "crash_worker")
        );
        sandbox.run("replay run.replay --headless").exits(0);
    }
}

#[test]
fn an_embedder_gets_a_workers_panic_from_tick_and_can_save_no_more() {
    let sandbox = Sandbox::script(SAVER);
    let mut game = sandbox.try_host(&["m"], |config| config.save = Some("end".into())).unwrap();
    game.ticks(4).command("crash_worker");
    assert_has(&game.host.tick().unwrap_err().to_string(), CAUSE);
    assert_has(&game.said(), CAUSE);
    assert!(!game.host.is_running());
    for outcome in [game.host.tick(), game.host.save("late"), game.host.reload()] {
        assert_has(&outcome.unwrap_err().to_string(), CAUSE);
    }
    game.command("save typed");
    assert_has(&game.host.shutdown().unwrap_err().to_string(), CAUSE);
    assert!(!sandbox.path("savegames").exists());
}
