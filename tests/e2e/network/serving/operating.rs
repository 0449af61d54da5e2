//! Passwords, kicks, bans, the remote console and the status.

use std::fs;

use super::{Guest, Sandbox, Server, WALK};
use crate::support::{Live, Run, assert_has, eventually};

fn rcon(sandbox: &Sandbox, server: &Server, password: &str, line: &str) -> Run {
    let mut command = sandbox.command(&format!("rcon {}", server.address));
    command.arg(line).env("TIDELOCK_RCON_PASSWORD", password);
    Live::start(command).finish()
}

#[test]
fn a_kicked_player_may_return_and_a_banned_one_not_even_after_a_restart() {
    let (sandbox, ann) = (Sandbox::script(WALK), Guest::new("Ann"));
    let mut server = Server::start(&sandbox, "m");
    let first = server.admit(&ann, "");
    server.send("players; kick Anne; kick ann too loud");
    assert_has(&server.says("] 1 "), "Ann");
    server.says("did you mean `Ann`?");
    first.finish().says("kicked: too loud");
    let second = server.admit(&ann, "");
    server.send("ban 1 still loud");
    second.finish().says("banned: still loud");
    server.quit();

    let mut server = Server::start(&sandbox, "m");
    ann.join(&server.address, "").finish().exits(1).says("banned");
    let _neighbour = server.admit(&Guest::new("Bob"), "");
    server.send("bans; unban ann");
    server.says(" # Ann: still loud");
    server.says("unbanned");
    server.admit(&ann, "");
}

#[test]
fn the_file_of_bans_can_be_edited_and_keeps_what_is_written_in_it() {
    let sandbox = Sandbox::script(WALK);
    let mut server = Server::start(&sandbox, "m");
    let ann = server.admit(&Guest::new("Ann"), "");
    sandbox.put("savegames/bans.txt", "\u{feff}# my list\r\n\r\nnonsense\r\n\t127.0.0.1  # us\r\n");
    server.send("bans");
    server.says("`nonsense` is neither a key nor an address");
    ann.finish().says("banned");
    server.send("unban 127.0.0.1; ban 203.0.113.7 far away");
    server.says("banned 203.0.113.7");
    server.quit();
    let text = sandbox.read("savegames/bans.txt");
    assert_eq!(text, "# my list\n\nnonsense\n203.0.113.7 # someone: far away\n");
}

#[test]
fn the_remote_console_answers_and_is_logged_but_gives_no_password_away() {
    let sandbox = Sandbox::script(WALK);
    sandbox.put("secret.cfg", "swordfish");
    let mut command = Server::command(&sandbox, "serve", "m --record r.replay --report r.json --exec 'wait 1000000'");
    command.env("TIDELOCK_PASSWORD", "swordfish").env("TIDELOCK_RCON_PASSWORD", "marlin");
    let server = Server::of(command);
    let ask = |line: &str| rcon(&sandbox, &server, "marlin", line).exits(0).stdout;
    let refused = |line: &str| rcon(&sandbox, &server, "marlin", line).exits(1).says("the command failed").stdout;
    Guest::new("Ann").join(&server.address, "--ticks 1").finish().exits(1).says("password");
    Guest::new("Ann").join(&server.address, "--ticks 1 --password swordfish").finish().exits(0);

    assert_has(&refused("lua print(6 * 7); echo said; lua error('oops')"), "42\nsaid\nerror: oops");
    assert_has(&ask("save kept"), "kept.save");
    assert!(sandbox.path("savegames/kept.save").exists());
    assert_has(&ask("lua for _ = 1, 1e4 do print('a long line') end"), "the rest is in the server's output");
    for line in ["exec secret.cfg", "report x.json", "save ../x.save", "load savegames/kept.save", "close"] {
        assert_has(&refused(line), "the remote console may not");
    }
    let answers = ask("password; help; rcon_password; lua console.get('password'); set password herring; echo after");
    assert_has(&answers, "rcon_password = (hidden)");
    let mut join = sandbox.command(&format!("join {} --headless --ticks 1", server.address));
    join.env("TIDELOCK_PASSWORD", "herring");
    Live::start(join).finish().exits(0);
    rcon(&sandbox, &server, "swordfish", "echo intruder").exits(1);
    ask("quit");

    let run = server.finish().exits(0).says("> save kept").says("password (hidden); echo after");
    let files = ["r.replay", "r.json"].map(|it| String::from_utf8_lossy(&fs::read(sandbox.path(it)).unwrap()).into());
    for text in [answers, run.stdout, run.stderr].into_iter().chain(files) {
        assert!(!["swordfish", "marlin", "herring", "intruder"].iter().any(|secret| text.contains(secret)), "{text}");
    }
}

#[test]
fn rcon_fails_each_time_that_its_command_does() {
    let sandbox = Sandbox::script(WALK);
    let server = Server::start(&sandbox, "m --set rcon_password=marlin");
    for (line, complaint) in [
        ("plyers", "did you mean `players`?"),
        ("plyers; echo after", "after"),
        ("kick nobody", "there is no player"),
        ("load nothing", "nothing.save"),
        ("step 5; echo late", "cannot wait"),
    ] {
        assert_has(&rcon(&sandbox, &server, "marlin", line).exits(1).stdout, complaint);
    }
    rcon(&sandbox, &server, "marlin", "players").exits(0);
}

#[test]
fn the_remote_console_is_off_without_a_password() {
    let sandbox = Sandbox::script(WALK);
    let mut server = Server::start(&sandbox, "m");
    rcon(&sandbox, &server, "anything", "quit").exits(1);
    assert_eq!(server.eval("1 + 1"), "2");
}

#[test]
fn the_status_has_the_game_and_its_players_under_plain_names() {
    let sandbox = Sandbox::script(WALK);
    let mut server = Server::listen(&sandbox, "m --set server_name=Camp --set player_name=Host --set max_players=5");
    let _guests = ["Host", "A\u{1b}[31m\n\u{202e}B"].map(|name| {
        let guest = Guest::new(name).join(&server.address, "");
        server.says(" joined as ");
        guest
    });
    let mut status = serde_json::Value::Null;
    assert!(eventually(|| {
        let run = sandbox.run(&format!("status {} --json", server.address)).exits(0);
        status = serde_json::from_str(&run.stdout).unwrap();
        status["players"].as_array().unwrap().len() == 3
    }));
    assert_eq!((&status["name"], &status["mode"], &status["mods"][0]), (&"Camp".into(), &"m:play".into(), &"m".into()));
    let names: Vec<_> = status["players"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert!(names.contains(&"Host") && names.contains(&"Host (2)"), "{names:?}");
    let name = server.eval("game.players()[3].name");
    assert!(name.starts_with('A') && name.ends_with('B') && !name.contains(['\u{1b}', '\u{202e}']), "{name:?}");
}
