//! The host's own keys, console and frame limit, in a real window. These need `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::{Live, Sandbox};

/// An X server of the test's own, and its display's name.
struct Desk {
    server: Child,
    display: String,
}

impl Desk {
    fn new() -> Self {
        let options = ["-displayfd", "1", "-screen", "0", "160x120x24", "-nolisten", "tcp", "-terminate"];
        let mut server =
            Command::new("Xvfb").args(options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, display: format!(":{number}") }
    }

    fn play(&self, sandbox: &Sandbox, line: &str) -> Live {
        let mut command = sandbox.command(&format!("{line} --set window_width=160 --set window_height=120"));
        command.env("DISPLAY", &self.display);
        Live::start(command)
    }

    fn xdotool(&self, arguments: &[&str]) {
        assert!(Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).status().unwrap().success());
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        // It has usually gone already, with its last client.
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
fn keys_step_save_load_and_open_the_console() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "events.on('tick', function() print('tick ' .. game.tick) end)"),
        ("m/client.lua", "events.on('frame', function() print('frame') end)"),
    ]);
    let desk = Desk::new();
    let mut live = desk.play(&sandbox, "m --set paused=true");
    live.prints("frame");
    desk.xdotool(&["key", "F5"]);
    live.says("quick.save");
    for _ in 0..2 {
        desk.xdotool(&["key", "F10"]);
        assert_eq!(live.prints("tick "), "1");
        desk.xdotool(&["key", "F9"]);
        live.says("loaded");
    }
    desk.xdotool(&["key", "grave", "key", "F5"]);
    live.says("saved");
    desk.xdotool(&["key", "q", "u", "i", "t", "Return"]);
    live.finish().exits(0).says("> quit");
}

#[test]
fn a_low_frame_limit_changes_the_frames_and_not_the_game() {
    let sandbox = Sandbox::script("local sum = 0 events.on('tick', function() sum = sum + math.random() end)");
    let desk = Desk::new();
    desk.play(&sandbox, "m --ticks 30 --set fps_max=10 --report shown.json").finish().exits(0);
    sandbox.play("m --report headless.json", 30);
    let (shown, headless) = (sandbox.json("shown.json"), sandbox.json("headless.json"));
    assert_eq!(shown["state_hash"], headless["state_hash"]);
    assert!((2..15).contains(&shown["frames"].as_u64().unwrap()), "{shown}");
}
