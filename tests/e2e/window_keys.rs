//! The host's own keys, console and frame limit, in a real window. These need `Xvfb` and `xdotool`.

use crate::support::Sandbox;
use crate::x_server::XServer;

const SIZE: [u32; 2] = [160, 120];

#[test]
fn keys_step_save_load_and_open_the_console() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "events.on('tick', function() print('tick ' .. game.tick) end)"),
        ("m/client.lua", "events.on('frame', function() print('frame') end)"),
    ]);
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "m --set paused=true");
    live.prints("frame");
    server.xdotool("key F5");
    live.says("quick.save");
    for _ in 0..2 {
        server.xdotool("key F10");
        assert_eq!(live.prints("tick "), "1");
        server.xdotool("key F9");
        live.says("loaded");
    }
    server.xdotool("key grave key F5");
    live.says("saved");
    server.xdotool("key q u i t Return");
    live.finish().exits(0).says("> quit");
}

#[test]
fn a_low_frame_limit_changes_the_frames_and_not_the_game() {
    let sandbox = Sandbox::script("local sum = 0 events.on('tick', function() sum = sum + math.random() end)");
    let server = XServer::start(&sandbox, SIZE);
    server.play(&sandbox, "m --ticks 30 --set fps_max=10 --report shown.json").finish().exits(0);
    sandbox.play("m --report headless.json", 30);
    let (shown, headless) = (sandbox.json("shown.json"), sandbox.json("headless.json"));
    assert_eq!(shown["state_hash"], headless["state_hash"]);
    assert!((2..15).contains(&shown["frames"].as_u64().unwrap()), "{shown}");
}
