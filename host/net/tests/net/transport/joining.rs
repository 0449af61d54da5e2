//! Coming and going, between a real server and real links.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::time::Duration;

use tidelock_net::transport::layers::Question;
use tidelock_net::transport::{
    Channel, Credentials, Door, Ending, Link, LinkState, PROTOCOL, Patience, Server, ServerEvent,
};

use super::{Host, PATIENT, any_port, connect, ending, player, socket, wait_for};
use crate::relay::{Relay, Weather};

#[test]
fn a_player_arrives_under_a_plain_name_talks_and_leaves() {
    let mut host = Host::new(Door::default());
    let credentials = Credentials { is_spectator: true, ..player(" Ann\n\u{1b}[2J\u{202e}", "not needed") };
    let own_key = credentials.identity.key();
    let link = connect(host.address(), credentials);
    link.send(Channel::Control, b"sent early".to_vec());
    let ServerEvent::Arrived { peer, key, name, is_spectator, .. } = host.next("any event", |it| Some(it.clone()))
    else {
        panic!("the arrival comes first");
    };
    assert_eq!((key, name.as_str(), is_spectator), (own_key, "Ann [2J", true));
    assert_eq!(host.message(peer), b"sent early");
    link.send(Channel::Control, b"last words".to_vec());
    drop(link);
    assert_eq!(host.departure(), (peer, "left".to_owned()));
    assert_eq!(host.message(peer), b"last words");
}

#[test]
fn several_join_and_talk_through_a_bad_link() {
    let mut host = Host::new(Door { password: "swordfish".into(), ..Door::default() });
    let relay = Relay::start(host.address(), Weather { loss: 0.15, ..Weather::bad(1) });
    let links: Vec<Link> = (0..6).map(|_| connect(relay.address(), player("Ann", "swordfish"))).collect();
    let large: Vec<u8> = (0..20_000u32).map(|it| (it % 251) as u8).collect();
    let peers: Vec<_> = links.iter().map(|_| host.arrival()).collect();
    peers.iter().for_each(|&peer| host.server.send(peer, Channel::Bulk, large.clone()));
    for link in &links {
        assert!(wait_for("the message", || link.poll().pop()) == (Channel::Bulk, large.clone()));
        let stats = wait_for("a round trip", || Some(link.stats()).filter(|it| !it.round_trip.is_zero()));
        assert!(stats.round_trip >= Duration::from_millis(100) && stats.received_bytes > 20_000, "{stats:?}");
    }
}

#[test]
fn a_join_tries_five_times_and_says_why_it_failed() {
    let silent = socket();
    let patience = Patience { answer: Duration::from_millis(100), ..PATIENT };
    let link = Link::connect_with(silent.local_addr().unwrap(), player("Ann", ""), patience);
    let problem = ending(&link).problem().to_string();
    assert!(problem.contains("did not answer, in 5 attempts") && problem.contains("firewall"), "{problem}");
    let (mut attempts, mut packet) = (BTreeSet::new(), [0; 1500]);
    while let Ok(length) = silent.recv(&mut packet) {
        attempts.insert(Question::from_packet(&packet[..length]).unwrap().0);
    }
    assert_eq!(attempts.len(), 5);
}

#[test]
fn a_later_attempt_succeeds_when_the_link_comes_up() {
    let mut host = Host::new(Door::default());
    let relay = Relay::start(host.address(), Weather { loss: 1.0, ..Weather::default() });
    let patience = Patience { answer: Duration::from_secs(1), ..PATIENT };
    let link = Link::connect_with(relay.address(), player("Ann", ""), patience);
    wait_for("a retry", || (link.state() != LinkState::Connecting { attempt: 1 }).then_some(()));
    relay.set(Weather::default());
    let peer = host.arrival();
    host.assert_playing(&(link, peer));
}

#[test]
fn a_refusal_says_why() {
    let banned = player("Bob", "swordfish");
    let banned_keys = vec![banned.identity.key()];
    let door = Door { password: "swordfish".into(), max_players: 1, banned_keys, ..Door::default() };
    let mut host = Host::new(door.clone());
    let address = host.address();
    let refusal = |credentials| ending(&connect(address, credentials));
    assert_eq!(refusal(player("Ann", "")), Ending::WrongPassword);
    assert_eq!(refusal(player("Ann", "Swordfish")), Ending::WrongPassword);
    assert_eq!(refusal(banned), Ending::Banned);
    let first = host.join(address, player("Ann", "swordfish"));
    assert_eq!(refusal(player("Cat", "swordfish")), Ending::Full);
    let mapped = Ipv4Addr::LOCALHOST.to_ipv6_mapped().into();
    host.server.set_door(Door { max_players: 8, banned_addresses: vec![mapped], ..door });
    assert_eq!(refusal(player("Cat", "swordfish")), Ending::Banned);
    host.assert_playing(&first);
    host.assert_no_news();
}

#[test]
fn of_those_who_come_at_once_only_as_many_as_fit_get_in() {
    let mut host = Host::new(Door { max_players: 2, ..Door::default() });
    let relay = Relay::start(host.address(), Weather { round_trip: Duration::from_millis(60), ..Weather::default() });
    let links: Vec<Link> = (0..6).map(|_| connect(relay.address(), player("Ann", ""))).collect();
    let count = |state: LinkState| links.iter().filter(|link| link.state() == state).count();
    wait_for("two seats", || {
        (count(LinkState::Connected) == 2 && count(LinkState::Ended(Ending::Full)) == 4).then_some(())
    });
    assert_ne!(host.arrival(), host.arrival());
    host.assert_no_news();
}

#[test]
fn a_server_of_another_version_is_named_as_such() {
    let other = socket();
    let link = connect(other.local_addr().unwrap(), player("Ann", ""));
    let mut packet = [0; 1500];
    let (_, client) = wait_for("a greeting", || other.recv_from(&mut packet).ok());
    other.send_to(&[b"\xffTLA", &(PROTOCOL + 1).to_le_bytes()[..], &packet[6..14]].concat(), client).unwrap();
    assert_eq!(ending(&link), Ending::Version { theirs: PROTOCOL + 1 });
}

#[test]
fn a_key_that_connects_again_replaces_its_connection_even_on_a_full_server() {
    let mut host = Host::new(Door { max_players: 1, ..Door::default() });
    let credentials = player("Ann", "");
    let (old_link, old_peer) = host.join(host.address(), credentials.clone());
    let link = connect(host.address(), credentials);
    let first_event = host.next("any event", |event| Some(event.clone()));
    assert_eq!(first_event, ServerEvent::Left { peer: old_peer, why: "connected again".into() });
    assert_eq!(ending(&old_link), Ending::Replaced);
    let peer = host.arrival();
    host.assert_playing(&(link, peer));
}

#[test]
fn a_dismissed_player_hears_the_last_messages_and_the_reason() {
    let mut host = Host::new(Door::default());
    let (link, peer) = host.join(host.address(), player("Ann", ""));
    host.server.send(peer, Channel::Control, b"first this".to_vec());
    host.server.dismiss(peer, "kicked:\nerror: forged");
    host.server.dismiss(peer, "again");
    assert_eq!(ending(&link), Ending::Dismissed("kicked: error: forged".into()));
    assert_eq!(link.poll(), [(Channel::Control, b"first this".to_vec())]);
    assert_eq!(host.departure(), (peer, "kicked: error: forged".to_owned()));
    host.assert_no_news();
}

#[test]
fn a_server_that_closes_says_why_and_frees_its_port() {
    let mut host = Host::new(Door::default());
    let address = host.address();
    let (link, _) = host.join(address, player("Ann", ""));
    host.server.close("back at noon");
    Server::bind(address, Door::default()).unwrap();
    assert_eq!(ending(&link), Ending::Closed("back at noon".into()));
}

#[test]
fn both_sides_time_out_when_the_link_goes_down_but_not_while_their_games_are_busy() {
    let patience = Patience { silence: Duration::from_millis(1500), ..PATIENT };
    let mut host =
        Host { server: Server::bind_with(any_port(), Door::default(), patience).unwrap(), events: Vec::new() };
    let relay = Relay::start(host.address(), Weather::default());
    let link = Link::connect_with(relay.address(), player("Ann", ""), patience);
    let joined = (link, host.arrival());
    std::thread::sleep(patience.silence + Duration::from_millis(200));
    host.assert_playing(&joined);
    relay.set(Weather { loss: 1.0, ..Weather::default() });
    // What was recorded keeps neither side waiting.
    let recorded = relay.captured();
    wait_for("the time-out", || {
        recorded.iter().take(12).for_each(|packet| relay.inject(packet));
        (joined.0.state() == LinkState::Ended(Ending::TimedOut)).then_some(())
    });
    assert_eq!(host.departure(), (joined.1, "timed out".to_owned()));
}
