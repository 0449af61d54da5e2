//! Bad packets at a real server, while somebody plays on it.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tidelock_net::transport::layers::{Caller, Heard, Question, Tunnel};
use tidelock_net::transport::{Channel, Door, Ending, PeerId, ServerEvent};

use super::{Host, PATIENT, connect, ending, player, socket, wait_for};
use crate::relay::{Packet, Relay, Weather};

/// A client who is properly let in, and then sends whatever it likes.
struct Rogue {
    socket: UdpSocket,
    tunnel: Tunnel,
    peer: PeerId,
}

impl Rogue {
    fn join(host: &mut Host) -> Self {
        let (socket, never) = (socket(), AtomicBool::new(false));
        socket.connect(host.address()).unwrap();
        let mut tunnel = Caller::new(&socket, PATIENT.answer, &never).apply(&player("Rogue", "")).unwrap();
        let mut packet = [0; 1500];
        wait_for("the tunnel", || {
            let heard = socket.recv(&mut packet).map_or(Heard::Nothing, |length| tunnel.hear(&mut packet[..length]));
            let next =
                if let Heard::Reply(reply) = heard { Some(reply) } else { tunnel.advance(Duration::from_millis(10)) };
            next.map(|next| socket.send(&next));
            tunnel.is_open().then_some(())
        });
        socket.send(tunnel.seal(&[]).unwrap()).unwrap();
        Self { socket, tunnel, peer: host.arrival() }
    }

    fn send_frame(&mut self, frame: &[u8]) {
        let payload = [&(frame.len() as u16).to_le_bytes()[..], frame].concat();
        let _ = self.socket.send(self.tunnel.seal(&payload).unwrap());
    }
}

/// Runs `play` while `flood` is called over and over, and for at least 5,000 calls.
fn during_flood(mut flood: impl FnMut(usize) + Send, play: impl FnOnce()) {
    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }
    let (is_over, count) = (AtomicBool::new(false), AtomicUsize::new(0));
    thread::scope(|scope| {
        let _stop = Stop(&is_over);
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                (0..50).for_each(|_| flood(count.fetch_add(1, Ordering::Relaxed)));
                thread::sleep(Duration::from_millis(1));
            }
        });
        wait_for("the flood", || (count.load(Ordering::Relaxed) >= 5000).then_some(()));
        play();
    });
}

fn junk(number: usize) -> Vec<u8> {
    let length = [0, 1, 17, 18, 19, 64, 1078, 1400, 1401, 9000, 60_000][number % 11];
    let mut bytes = vec![(number / 11) as u8; length];
    if number.is_multiple_of(3) {
        bytes.splice(..0, Question::Hello.to_packet(number as u64).into_iter().take(14));
    }
    bytes
}

#[test]
fn a_stranger_who_floods_with_junk_and_greetings_leaves_others_playing_and_joining() {
    let mut host = Host::new(Door::default());
    let (address, stranger): (SocketAddr, _) = (host.address(), socket());
    let first = host.join(address, player("Ann", ""));
    let flood = |number: usize| {
        let packet = if number.is_multiple_of(7) { Question::Hello.to_packet(number as u64) } else { junk(number) };
        let _ = stranger.send_to(&packet, address);
    };
    during_flood(flood, || {
        let second = host.join(address, player("Bob", ""));
        host.assert_playing(&first);
        host.assert_playing(&second);
        host.assert_no_news();
    });
}

#[test]
fn junk_in_the_name_of_a_player_or_of_the_server_costs_neither_anything() {
    let mut host = Host::new(Door::default());
    let relay = Relay::start(host.address(), Weather::default());
    let joined = host.join(relay.address(), player("Ann", ""));
    let client = relay.captured()[0].client;
    let flood = |number: usize| {
        relay.inject(&Packet { client, is_to_server: number.is_multiple_of(2), bytes: junk(number / 2) })
    };
    during_flood(flood, || host.assert_playing(&joined));
    host.assert_no_news();
}

#[test]
fn replayed_packets_deliver_nothing_twice_and_bring_nobody_back() {
    let mut host = Host::new(Door { password: "swordfish".into(), ..Door::default() });
    let relay = Relay::start(host.address(), Weather::default());
    let credentials = player("Ann", "swordfish");
    let earlier = host.join(relay.address(), credentials.clone());
    host.assert_playing(&earlier);
    drop(earlier);
    host.departure();

    let joined = host.join(relay.address(), credentials);
    joined.0.send(Channel::State, b"fire".to_vec());
    assert_eq!(host.message(joined.1), b"fire");
    host.assert_playing(&joined);
    let recorded = relay.captured();
    let client = recorded.last().unwrap().client;
    for packet in &recorded {
        relay.inject(packet);
        relay.inject(&Packet { client, ..packet.clone() });
        relay.inject(&Packet { is_to_server: !packet.is_to_server, ..packet.clone() });
    }
    host.assert_playing(&joined);
    host.assert_no_news();
}

#[test]
fn a_player_who_sends_a_malformed_or_oversized_message_is_the_only_one_to_go() {
    let mut host = Host::new(Door::default());
    let joined = host.join(host.address(), player("Ann", ""));
    let bad_slice = [&[2, 0, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    let huge_message = vec![0, 0, 0, 0, 1, 0, 4, 0, 0, 0, 1];
    for (frame, why) in [(bad_slice, "a packet was malformed"), (huge_message, "a message was too long")] {
        let mut rogue = Rogue::join(&mut host);
        rogue.send_frame(&frame);
        assert_eq!(host.departure(), (rogue.peer, why.to_owned()));
        host.assert_playing(&joined);
    }
    host.assert_no_news();
}

#[test]
fn a_player_who_floods_is_heard_only_within_a_budget() {
    let mut host = Host::new(Door::default());
    let joined = host.join(host.address(), player("Ann", ""));
    let began = Instant::now();
    let mut rogue = Rogue::join(&mut host);
    let (flooder, mut heard) = (rogue.peer, 0);
    during_flood(
        |_| rogue.send_frame(&[1, 0, 1, 0, 1, 1, 42]),
        || {
            for _ in 0..20 {
                host.assert_playing(&joined);
                heard += host.events.len();
                assert!(
                    host.events.drain(..).all(|it| matches!(it, ServerEvent::Received { peer, .. } if peer == flooder))
                );
            }
        },
    );
    assert!((1..=1000 + began.elapsed().as_millis() as usize).contains(&heard), "{heard}");
}

#[test]
fn guessing_is_slowed_while_those_who_are_in_play_on() {
    let mut host = Host::new(Door { password: "swordfish".into(), ..Door::default() });
    let joined = host.join(host.address(), player("Ann", "swordfish"));
    let guesses = (0..20).map(|number| ending(&connect(host.address(), player("Eve", &format!("guess {number}")))));
    let (tried, last) = guesses.enumerate().find(|(_, ending)| *ending != Ending::WrongPassword).unwrap();
    assert!(tried >= 5 && matches!(last, Ending::TooManyGuesses { seconds: 1..=10 }), "{tried}, {last:?}");
    assert!(last.problem().to_string().contains("try again in"));
    host.assert_playing(&joined);
    host.assert_no_news();
}
