//! The status, the search for servers, and the remote console.

use std::net::SocketAddr;
use std::thread;

use proptest::prelude::*;
use tidelock_net::transport::layers::{Answer, Question};
use tidelock_net::transport::{
    Browser, Channel, Door, Ending, PlayerStatus, ServerEvent, Status, query, remote_command,
};

use super::{Damage, Host, player, socket, wait_for};
use crate::relay::{Relay, Weather};
use crate::seeded;

fn status(name: &str, players: usize) -> Status {
    let player = |number| PlayerStatus { name: format!("{number:x>30}"), ping_ms: 40, is_spectator: number == 1 };
    let players = (0..players).map(player).collect();
    Status { name: name.into(), mods: vec!["outpost".into()], players, tick: 9, tick_ms: 1.5, ..Status::default() }
}

fn console() -> Host {
    Host::new(Door { password: "swordfish".into(), rcon_password: "hunter2!".into(), ..Door::default() })
}

/// Sends a command, has the server answer it, and gives the line that it heard and what the sender got.
fn command(host: &mut Host, address: SocketAddr, line: &str, answer: &str) -> (String, Result<String, Ending>) {
    thread::scope(|scope| {
        let sender = scope.spawn(|| remote_command(address, "hunter2!", line));
        let (id, line) = host.next("a command", |event| match event {
            ServerEvent::Command { id, line, .. } => Some((*id, line.clone())),
            _ => None,
        });
        host.server.answer(id, answer, false);
        host.server.answer(id, "a second answer", true);
        let heard = sender.join().unwrap().inspect(|heard| assert!(!heard.has_failed));
        (line, heard.map(|heard| heard.text))
    })
}

/// What `query` makes of a server that sends these bytes as its status.
fn query_mock(bytes: &[u8]) -> Result<Status, Ending> {
    let (mock, mut packet) = (socket(), [0; 1500]);
    let address = mock.local_addr().unwrap();
    thread::scope(|scope| {
        let asker = scope.spawn(|| query(address));
        while !asker.is_finished() {
            let Ok((length, from)) = mock.recv_from(&mut packet) else { continue };
            let (nonce, question) = Question::from_packet(&packet[..length]).unwrap();
            let part = |index, count| Answer::Part { edition: 0, index, count, bytes: bytes.to_vec() };
            let answers = match question {
                Some(Question::Hello) => vec![Answer::Cookie { cookie: [0; 16], has_password: false, server_id: 0 }],
                _ => vec![part(0, 0), part(9, 2), part(254, 255), part(0, 1)],
            };
            answers.iter().for_each(|answer| drop(mock.send_to(&answer.to_packet(nonce), from)));
        }
        asker.join().unwrap()
    })
}

#[test]
fn the_status_of_a_crowded_server_comes_whole_through_loss() {
    let host = console();
    host.server.set_status(status("Harbour", 200));
    let relay = Relay::start(host.address(), Weather::bad(3));
    let heard = query(relay.address()).unwrap();
    assert_eq!(heard, Status { max_players: 32, has_password: true, uptime: heard.uptime, ..status("Harbour", 200) });
}

#[test]
fn a_status_too_long_to_send_is_cut_short() {
    let host = console();
    let players = vec![PlayerStatus { name: "🦀".repeat(99), ..PlayerStatus::default() }; 999];
    host.server.set_status(Status { mods: vec!["🦀".repeat(99); 999], players, ..status("Harbour", 0) });
    let heard = query(host.address()).unwrap();
    assert!(heard.name == "Harbour" && (100..256).contains(&heard.players.len()));
}

#[test]
fn the_status_of_a_hostile_server_is_made_plain() {
    let forged = Status { tick_ms: f32::NAN, mode: "\u{1b}]0;x\u{7}".into(), ..status("a\r\nerror: \u{202e}b", 0) };
    let heard = query_mock(&postcard::to_stdvec(&forged).unwrap()).unwrap();
    assert_eq!((heard.name.as_str(), heard.mode.as_str(), heard.tick_ms), ("a  error: b", "]0;x", 0.0));
    assert!(matches!(query_mock(&[0xff; 40]), Err(Ending::Broken(_))));
}

#[test]
fn a_search_finds_the_servers_that_answer_and_follows_their_news() {
    let (one, other, silent) = (console(), Host::new(Door::default()), socket());
    one.server.set_status(status("One", 2));
    other.server.set_status(status("Other", 0));
    let browser = Browser::search(vec![one.address(), silent.local_addr().unwrap(), other.address()]).unwrap();
    let found = wait_for("both", || Some(browser.found()).filter(|found| found.len() == 2));
    let first = found.iter().find(|found| found.address == one.address()).unwrap();
    assert!(first.status.name == "One" && first.status.has_password && !first.round_trip.is_zero());
    drop(one);
    other.server.set_status(status("Renamed", 0));
    wait_for("the news", || matches!(&browser.found()[..], [only] if only.status.name == "Renamed").then_some(()));
}

#[test]
fn a_search_lists_a_server_of_another_version() {
    let (other, mut packet) = (socket(), [0; 1500]);
    let browser = Browser::search(vec![other.local_addr().unwrap()]).unwrap();
    let found = wait_for("the server", || {
        if let Ok((_, from)) = other.recv_from(&mut packet) {
            other.send_to(&[b"\xffTLA\xff\xff", &packet[6..14]].concat(), from).unwrap();
        }
        browser.found().pop()
    });
    assert_eq!((found.address, &*found.status.name), (other.local_addr().unwrap(), "(another version of Tidelock)"));
}

#[test]
fn a_command_runs_once_and_its_long_answer_comes_whole_through_loss() {
    let mut host = console();
    let relay = Relay::start(host.address(), Weather { loss: 0.1, ..Weather::bad(4) });
    let answer = (0..3000).map(|number| format!("  line {number}")).collect::<Vec<_>>().join("\n");
    let (line, heard) = command(&mut host, relay.address(), "say a\nquit", &format!("{answer}\u{1b}"));
    assert_eq!(line, "say a quit");
    assert!(heard == Ok(answer));
    let address = host.address();
    assert_eq!(command(&mut host, address, "", "").1, Ok(String::new()));
    let endless = command(&mut host, address, "dump", &"é".repeat(200_000)).1.unwrap();
    assert!(endless.ends_with("too long to send)"));
    host.assert_no_news();
}

#[test]
fn the_console_takes_only_its_own_password_and_is_off_without_one() {
    let mut host = console();
    for wrong in ["", "swordfish", "hunter2"] {
        assert_eq!(remote_command(host.address(), wrong, "quit"), Err(Ending::WrongPassword));
    }
    assert_eq!(remote_command(host.address(), "hunter2!", &"x".repeat(1025)), Err(Ending::CommandTooLong));
    host.server.set_door(Door::default());
    assert_eq!(remote_command(host.address(), "", "quit"), Err(Ending::NoConsole));
    host.assert_no_news();
}

#[test]
fn passwords_names_messages_and_commands_never_cross_the_wire_in_the_clear() {
    let mut host = console();
    host.server.set_status(status("Open Harbour", 0));
    let relay = Relay::start(host.address(), Weather::default());
    let credentials = player("Annabelle", "swordfish");
    let key = credentials.identity.key();
    let (link, peer) = host.join(relay.address(), credentials);
    link.send(Channel::Control, b"meet at dawn".to_vec());
    assert_eq!(host.message(peer), b"meet at dawn");
    assert_eq!(command(&mut host, relay.address(), "kick Robert", "he has gone").1.unwrap(), "he has gone");
    assert_eq!(remote_command(relay.address(), "hunter3!", "quit"), Err(Ending::WrongPassword));
    query(relay.address()).unwrap();

    assert!(relay.has_seen(b"Open Harbour"), "the status is public, which shows that the capture works");
    for secret in ["swordfish", "hunter2!", "hunter3!", "Annabelle", "meet at dawn", "kick Robert", "he has gone"] {
        assert!(!relay.has_seen(secret.as_bytes()), "{secret}");
    }
    assert!(!relay.has_seen(&key.0));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_damaged_status_is_refused_or_plain(damage in Damage::any()) {
        match query_mock(&damage.apply(&postcard::to_stdvec(&status("Harbour", 3)).unwrap())) {
            Ok(heard) => {
                let names = heard.players.iter().map(|player| &player.name).chain(&heard.mods).chain([&heard.name]);
                prop_assert!(heard.tick_ms.is_finite() && !names.flat_map(|name| name.chars()).any(char::is_control));
            }
            Err(ending) => prop_assert!(matches!(ending, Ending::Broken(_))),
        }
    }
}
