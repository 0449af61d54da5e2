//! Who is let in, and how a stop ends without its editor.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::editor::{Editor, address, connect};
use super::stopped_at;
use crate::support::{Sandbox, assert_has};

const TICKER: &str = "events.on('tick', function()\n    print('tick', game.tick)\nend)";

#[test]
fn what_is_not_the_protocol_is_dropped_unanswered() {
    let sandbox = Sandbox::script(TICKER);
    let mut game = sandbox.spawn("m --headless --threads 1 --debug 0");
    let address = address(&mut game);
    assert!(address.starts_with("127.0.0.1:"));
    let framed = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let greeting = framed(r#"{"seq":1,"type":"request","command":"initialize"}"#);
    let rubbish = [
        "G".to_owned(),
        format!("POST / HTTP/1.1\r\n{greeting}"),
        "Content-Length: 99999999999\r\n\r\n".to_owned(),
        "Content-Length: -1\r\n\r\n".to_owned(),
        framed("{"),
        framed(&"[".repeat(5000)),
        framed(r#"{"seq":1,"type":"request","command":"pause"}"#),
    ];
    for text in rubbish {
        let mut stream = connect(&address);
        stream.write_all(text.as_bytes()).unwrap();
        let outcome = stream.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(outcome, Ok(0) | Err(ErrorKind::ConnectionReset)), "{text}: {outcome:?}");
    }

    let _silent = connect(&address);
    let mut editor = Editor::attach_at(&address);
    assert_has(&Editor::at(&address).try_ask("initialize", json!({})).unwrap_err(), "another editor is attached");
    for command in
        ["launch", "scopes", "variables", "setVariable", "setBreakpoints", "source", "stepIn", "restartFrame"]
    {
        for arguments in [json!(null), json!({ "frameId": 0, "variablesReference": -1, "threadId": 1e99, "source": 3 })]
        {
            assert!(editor.try_ask(command, arguments).is_err(), "{command}");
        }
    }
    assert_eq!(editor.value("6 * 7"), "42");
    game.quit();
}

#[test]
fn the_game_goes_on_when_its_editor_leaves_vanishes_or_babbles() {
    let sandbox = Sandbox::script(TICKER);
    let mut game = sandbox.spawn("m --headless --threads 1 --debug 0");
    let address = address(&mut game);
    for way in ["leaves", "vanishes", "babbles"] {
        let mut editor = Editor::attach_at(&address);
        editor.break_at("m/init.lua", &[2]);
        editor.stops();
        let later = editor.value("game.tick + 2");
        match way {
            "leaves" => drop(editor.ask("disconnect", json!({}))),
            "babbles" => editor.write(b"hello"),
            _ => drop(editor),
        }
        game.says("the editor has left");
        game.prints(&format!("tick\t{later}\n"));
    }
    game.quit();
}

#[test]
fn a_signal_ends_a_game_that_is_stopped_or_waits_for_an_editor() {
    let sandbox = Sandbox::script(TICKER);
    let (game, mut editor) = stopped_at(&sandbox, 2, "--save last");
    game.signal("TERM");
    editor.event("terminated");
    game.finish().exits(0);
    assert!(sandbox.path("savegames/last.save").exists());

    let mut game = sandbox.spawn("m --headless --debug 0 --debug-wait");
    game.says("waiting for an editor");
    assert_eq!(game.terminate().stdout, "");
}

#[test]
fn a_port_that_is_taken_fails_the_run_and_without_the_option_nothing_listens() {
    let (sandbox, taken) = (Sandbox::script(TICKER), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    sandbox.run(&format!("--debug {port} m --headless")).exits(1).says("cannot listen on 127.0.0.1:").says("--debug 0");
    sandbox.run("m --headless --debug 70000").exits(2);
    assert!(!sandbox.play("m", 1).stderr.contains("debugger"));
}
