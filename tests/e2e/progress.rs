//! Progress bars, on a terminal that `script` of util-linux makes.

use std::process::Command;

use crate::support::Sandbox;

const ENDLESS: &str = "m --headless --ticks 1000000000000";

#[test]
fn a_bar_comes_on_a_terminal_and_is_wiped_before_other_output() {
    let sandbox = Sandbox::script("");
    let mut script = Command::new("script");
    // The commands come once the bar has been seen.
    let program = env!("CARGO_BIN_EXE_tidelock");
    let line = format!(
        "(until grep -qs 'ticks \\[' seen; do sleep 0.1; done; echo 'lua print(42); quit') | '{program}' {ENDLESS}"
    );
    script.current_dir(sandbox.path("")).env("TERM", "xterm").env("SHELL", "sh").args(["-qefc", &line, "seen"]);
    let mut live = sandbox.start(script);
    live.prints("\x1b[2K42");
    let shown = live.finish().exits(0).stdout;
    assert!(shown.contains("/1,000,000,000,000"), "{shown:?}");
}

#[test]
fn a_pipe_gets_no_bar() {
    let mut live = Sandbox::script("").spawn(ENDLESS);
    // Longer than a bar waits; on a slow machine the test only proves less.
    std::thread::sleep(std::time::Duration::from_millis(1200));
    live.send("echo done");
    live.says("done");
    assert_eq!(live.quit().stderr, "[tidelock] done\n");
}
