//! Leaving out the picture, AI or physics, from the command line and the console.

use crate::support::{Sandbox, assert_has};

const YARD: &str = "
world.class('stone', { body = { kind = 'dynamic', shape = 'sphere' } })
local function think(self) self.thoughts = self.thoughts + 1 end
world.class('dog', { update_phase = 'ai', properties = { thoughts = 0 }, on_update = think })
events.on('start', function() world.spawn('stone', { name = 'stone' }) world.spawn('dog', { name = 'dog' }) end)
console.command('look', '', function() print(world.find('dog').thoughts, world.find('stone').position.y < 0) end)";

#[test]
fn masks_are_set_by_option_or_console_and_are_kept_by_saves_and_replays() {
    let sandbox = Sandbox::script(YARD);
    let commands = "wait 5; look; no_ai off; wait 3; look; save masked; no_physics 0; no_ai 1; wait 3; look";
    let options = format!("m --set no_ai=1 --set no_physics=true --record run.replay --exec '{commands}'");
    let expected = ["0\tfalse", "3\tfalse", "3\ttrue"];
    assert_eq!(sandbox.play(&options, 12).lines(), expected);
    assert_eq!(sandbox.run("replay run.replay --headless").exits(0).says("matches the recording").lines(), expected);
    assert_eq!(sandbox.play("--load masked --exec 'wait 2; look'", 3).lines(), ["5\tfalse"]);
    assert_eq!(sandbox.play("--load masked --set no_physics=0 --exec 'wait 2; look'", 3).lines(), ["5\ttrue"]);
    sandbox.run("m --headless --ticks 1 --set no_ai=perhaps").exits(2).says("`no_ai`");
    sandbox.run("replay run.replay --headless --set no_ai=0").exits(2).says("not changed");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb and xdotool"]
fn window_under_no_picture_draws_nothing_and_still_takes_keys() {
    let script = "events.on('tick', function() print('tick', game.tick) end)";
    let sandbox = Sandbox::script(script);
    let server = crate::x_server::XServer::start(&sandbox, [320, 180]);
    let mut game = server.play(&sandbox, "m --set no_picture=1 --set no_sound=1 --report r.json");
    game.prints("tick\t10");
    server.focus();
    server.xdotool("key F5");
    game.says("saved");
    game.terminate();
    let phases = sandbox.json("r.json")["frame_phases"].to_string();
    assert!(phases.contains("present") && !phases.contains("draw") && !phases.contains("publish"), "{phases}");

    server.play(&sandbox, "m --ticks 3 --report r.json").finish().exits(0);
    assert_has(&sandbox.json("r.json")["frame_phases"].to_string(), "draw");
}
