//! The host's own keys, console and frame limit, in a real window. These need `Xvfb` and `xdotool`.

use std::time::Instant;

use crate::support::Sandbox;
use crate::x_server::XServer;

const SIZE: [u32; 2] = [160, 120];

#[test]
#[ignore = "needs Xvfb and xdotool"]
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
#[ignore = "needs Xvfb"]
fn a_low_frame_limit_changes_the_frames_and_not_the_game() {
    let sandbox = Sandbox::script("local sum = 0 events.on('tick', function() sum = sum + math.random() end)");
    let server = XServer::start(&sandbox, SIZE);
    server.play(&sandbox, "m --ticks 30 --set fps_max=10 --report shown.json").finish().exits(0);
    sandbox.play("m --report headless.json", 30);
    let (shown, headless) = (sandbox.json("shown.json"), sandbox.json("headless.json"));
    assert_eq!(shown["state_hash"], headless["state_hash"]);
    assert!((2..15).contains(&shown["frames"].as_u64().unwrap()), "{shown}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn window_gives_chords_clicks_and_the_wheel_to_both_realms() {
    let init = "input.action('back', { keys = 's' })
        input.action('stash', { keys = 'ctrl+s' })
        input.action('fire', { keys = 'mouse_left' })
        for _, name in { 'back', 'stash', 'fire' } do input.on(name, 'started', function() print('did ' .. name) end) end";
    let client = "input.action('zoom', { wheel = true })
        local zoom = 0
        input.on('zoom', 'triggered', function(notches) zoom = zoom + notches; print('zoom ' .. zoom .. ';') end)
        input.on('fire', 'started', function() print('at ' .. input.pointer.x .. ' ' .. input.pointer.y) end)
        events.on('frame', function() if game.frame_count == 2 then print('ready') end end)";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/client.lua", client)]);
    let server = XServer::start(&sandbox, SIZE);
    let mut live = server.play(&sandbox, "m --set fps_max=30");
    live.prints("ready");
    server.xdotool("mousemove 40 30 click 1");
    assert_eq!(live.prints("at "), "240 180");
    server.xdotool("key ctrl+s");
    live.prints("did stash");
    server.xdotool("click 4 click 4 click 4");
    live.prints("zoom 3;");
    assert!(!live.terminate().stdout.contains("did back"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn window_rebinds_an_action_to_a_chord_on_the_controls_page() {
    let init = "input.action('jump', { keys = 'space' }) input.on('jump', 'started', function() print('jumped') end)";
    let client = "events.on('frame', function() print('key ' .. input.key_name('jump') .. ';') end)";
    let sandbox = Sandbox::new(&[("m/init.lua", init), ("m/client.lua", client)]);
    let server = XServer::start(&sandbox, [640, 360]);
    let mut live = server.play(&sandbox, "m --set fps_max=20");
    live.prints("key Space;");
    // A page takes no keys until it has been laid out, so each waits out all the frames that can have begun before it.
    for key in ["Escape", "Up", "Up", "Up", "Return", "Return", "ctrl+j", "Escape", "Escape"] {
        let began = Instant::now();
        server.xdotool(&format!("key {key}"));
        for _ in 0..began.elapsed().as_millis() / 50 + 6 {
            live.prints("key ");
        }
    }
    live.prints("key Ctrl+J;");
    server.xdotool("key ctrl+j");
    live.prints("jumped");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn window_changes_size_and_fills_the_screen() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", ""),
        ("m/client.lua", "events.on('frame', function() print(input.pointer and `at {input.pointer.y};`) end)"),
    ]);
    let server = XServer::start(&sandbox, [480, 360]);
    let mut live = server.play(&sandbox, "m --set fps_max=20 --exec 'wait 5; window_height 180'");
    server.xdotool("mousemove 240 135");
    // The HUD is always 720 high, and the window is in the screen's middle.
    live.prints("at 180;");
    for place in [270, 180] {
        server.xdotool("key F11");
        live.prints(&format!("at {place};"));
    }
}
