//! `tidelock status` and `tidelock rcon`, against a server's socket in this process.

use std::net::UdpSocket;

use tidelock_net::transport::{Door, PlayerStatus, Server, ServerEvent, Status};

use crate::support::{Live, Run, Sandbox, assert_has, eventually};

fn server() -> Server {
    let door = Door { rcon_password: "two words".into(), max_players: 8, ..Door::default() };
    Server::bind(([127, 0, 0, 1], 0).into(), door).unwrap()
}

fn start(sandbox: &Sandbox, line: &str, variables: &[(&str, &str)]) -> Live {
    let mut command = sandbox.command(line);
    command.envs(variables.iter().copied());
    Live::start(command)
}

/// Answers the next command with its own line.
fn echo(server: &Server, sender: Live) -> Run {
    assert!(eventually(|| {
        let Some(ServerEvent::Command { id, line, .. }) = server.poll().pop() else { return false };
        server.answer(id, &format!("ran:\n  {line}\n"), false);
        true
    }));
    sender.finish()
}

#[test]
fn status_prints_a_table_or_json() {
    let (sandbox, server) = (Sandbox::new(&[]), server());
    let players = vec![PlayerStatus { name: "Ann\u{1b}[2J".into(), ping_ms: 42, is_spectator: true }];
    server.set_status(Status { name: "Harbour".into(), tick: 600, tick_ms: 0.1, players, ..Status::default() });
    let table = sandbox.run(&format!("status {}", server.address())).exits(0).stdout;
    for part in ["name      Harbour\n", "600, 0.10 ms each", "players   1 of 8\n", "42 ms  watching  Ann[2J\n"] {
        assert_has(&table, part);
    }
    let json = sandbox.run(&format!("status {} --json", server.address())).exits(0).stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["players"], serde_json::json!([{ "name": "Ann[2J", "ping_ms": 42, "is_spectator": true }]));
    assert!(json["address"] == server.address().to_string() && json["tick_ms"] == 0.1 && json["max_players"] == 8);
}

#[test]
fn status_fails_with_the_cause() {
    let (sandbox, silent) = (Sandbox::new(&[]), UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = silent.local_addr().unwrap();
    let run = start(&sandbox, &format!("status {address} --json"), &[("TIDELOCK_RETRY_MS", "20")]).finish();
    assert_eq!(run.exits(1).says(&format!("{address}: the server did not answer")).stdout, "");
    sandbox.run("status 7777").exits(1).says("`7777` is not an address");
}

#[test]
fn rcon_takes_its_password_from_a_file_or_the_environment() {
    let (sandbox, server) = (Sandbox::new(&[]), server());
    let rcon = |rest: &str, password: &str| {
        start(&sandbox, &format!("rcon {} {rest}", server.address()), &[("TIDELOCK_RCON_PASSWORD", password)])
    };
    assert_eq!(echo(&server, rcon("gravity -3", "two words")).exits(0).stdout, "ran:\n  gravity -3\n");
    sandbox.put("secret", "\u{feff}two words\r\n");
    assert_eq!(echo(&server, rcon("players --password-file secret", "stale")).exits(0).stdout, "ran:\n  players\n");

    let wrong = rcon("quit", "three words").finish().exits(1).says("the password is wrong");
    assert!(!wrong.stderr.contains("three words"));
    rcon("quit", "").finish().exits(2).says("set TIDELOCK_RCON_PASSWORD");
    rcon("quit --password-file missing", "").finish().exits(2).says("cannot read missing");
    assert_eq!(server.poll(), []);
}
