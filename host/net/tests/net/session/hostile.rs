//! Clients and servers that break the rules, on loopback.

use std::time::{Duration, Instant};

use tidelock_net::download::Shelf;
use tidelock_net::session::wire::{Cargo, News, Notice, Pulse, Report, Request, decode, encode};
use tidelock_net::session::{GuestEvent, Limit, Phase};
use tidelock_net::transport::{Channel, Link, LinkState, PeerId, Server, ServerEvent};
use tidelock_sim::{ChatLine, Input, Plain, PlayerId};

use super::rig::{Dice, PATIENCE, Rig, Visitor, credentials, door, files, loopback};

fn message(args: Vec<Plain>) -> Request {
    Request::Message { epoch: 1, frame: u64::MAX, name: "hello".into(), args }
}

/// A bare link to the rig's hub, with a seat.
fn intrude(rig: &mut Rig) -> Link {
    let (link, seats) = (Link::connect(rig.hub.address(), credentials("Eve")), rig.avatars.len());
    rig.until("a connection", |_| matches!(link.state(), LinkState::Connected));
    request(&link, &[Request::Ready { epoch: 1 }]);
    rig.until("a seat", |rig| rig.avatars.len() > seats);
    link
}

fn request(link: &Link, requests: &[Request]) {
    requests.iter().for_each(|request| link.send(Channel::Control, encode(request)));
    link.flush();
}

#[test]
fn a_client_that_sends_nonsense_is_dismissed_alone() {
    let mut rig = Rig::playing();
    let nonsense = [
        (Channel::Control, vec![255; 8]),
        (Channel::Control, encode(&message(vec![Plain::Nil; 100_000]))),
        (Channel::State, [encode(&Report::default()), vec![0]].concat()),
        (Channel::Bulk, vec![0]),
    ];
    for (count, (channel, bytes)) in nonsense.into_iter().enumerate() {
        let link = intrude(&mut rig);
        rig.until("a dismissal", |rig| {
            link.send(channel, bytes.clone());
            link.flush();
            rig.departures().len() > count
        });
    }
    assert!(rig.departures().iter().all(|why| why.contains("cannot read")), "{:?}", rig.departures());
    let later = rig.tick;
    rig.until("the honest guest to play on", |rig| rig.visitors[0].tick() > later);
}

#[test]
fn the_server_holds_a_client_to_the_limits_and_tells_it() {
    let mut rig = Rig::playing();
    let link = intrude(&mut rig);
    rig.runs_clock = false;
    let mut requests = vec![Request::Ready { epoch: 1 }; 3];
    requests.extend([Plain::String(vec![0; 20_000]), Plain::Number(f64::INFINITY)].map(|value| message(vec![value])));
    requests.push(message(vec![Plain::Table(vec![(Plain::Nil, Plain::Bool(true))])]));
    requests.extend(vec![message(Vec::new()); 1000]);
    requests.extend(vec![Request::Chat("a\nb".repeat(200)); 11]);
    request(&link, &requests);
    let mut told = Vec::new();
    rig.until("the warnings", |rig| {
        let control = link.poll().into_iter().filter(|(channel, _)| *channel == Channel::Control);
        for (_, record) in control {
            told.extend(if let Some(Notice::Dropped(limit)) = decode(&record) { Some(limit) } else { None });
        }
        told.len() >= 4 && rig.said.len() >= 490
    });
    assert_eq!(told, [Limit::Size, Limit::Content, Limit::Rate, Limit::Chat]);
    assert_eq!((rig.said.len(), rig.avatars.len()), (490, 2));
    assert!(rig.said.iter().all(|input| match input {
        Input::Message { player, args, .. } => *player == PlayerId(3) && args.is_empty(),
        Input::Chat { player, text } =>
            *player == Some(PlayerId(3)) && text.chars().count() <= 256 && !text.contains('\n'),
        _ => false,
    }));
    rig.visitors[0].guest.say("still here");
    rig.until("the honest guest's line", |rig| rig.said.len() == 491);
}

/// A bare server, with a guest.
struct Trap {
    server: Server,
    peer: PeerId,
    visitor: Visitor,
    now: Instant,
}

impl Trap {
    fn new() -> Self {
        let server = Server::bind(loopback(), door()).unwrap();
        let visitor = Visitor::join(server.address());
        let mut trap = Self { server, peer: PeerId(0), visitor, now: Instant::now() };
        trap.until(|trap| match trap.server.poll().first() {
            Some(ServerEvent::Arrived { peer, .. }) => {
                trap.peer = *peer;
                true
            }
            _ => false,
        });
        trap
    }

    /// Once the guest has heard of a game, whose files never come.
    fn with_game() -> Self {
        let (mut trap, (_folder, vfs)) = (Self::new(), files(b"bait"));
        let offer = Shelf::new(&vfs).offer().clone();
        trap.notify(&[Notice::Game { epoch: 1, offer, settings: Default::default(), server_name: String::new() }]);
        trap.until(|trap| matches!(trap.visitor.guest.phase(), Phase::Downloading(_)));
        trap
    }

    fn notify(&mut self, notices: &[Notice]) {
        notices.iter().for_each(|notice| self.server.send(self.peer, Channel::Control, encode(notice)));
    }

    #[track_caller]
    fn until(&mut self, mut is_so: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(began.elapsed() < PATIENCE, "{:?}", self.visitor.events);
            self.server.flush();
            std::thread::sleep(Duration::from_millis(2));
            self.visitor.frame(self.now);
        }
    }

    /// Why the guest gave up.
    #[track_caller]
    fn ending(&mut self, mut meanwhile: impl FnMut(&mut Self)) -> String {
        self.until(|trap| {
            meanwhile(trap);
            matches!(trap.visitor.guest.phase(), Phase::Ended)
        });
        let Some(GuestEvent::Ended(problem)) = self.visitor.events.last() else { panic!("{:?}", self.visitor.events) };
        problem.message.clone()
    }
}

#[test]
fn a_guest_leaves_a_server_that_sends_nonsense_and_says_what() {
    let pulse = |pulse| encode(&News::Pulse(Pulse { epoch: 1, ..pulse }));
    let nonsense = [
        (Channel::Control, vec![255; 8], "malformed"),
        (Channel::Bulk, vec![99], "malformed"),
        (Channel::State, pulse(Pulse { speed: f32::NAN, ..Pulse::default() }), "malformed"),
        (Channel::State, pulse(Pulse { tick: u64::MAX, ..Pulse::default() }), "malformed"),
        (Channel::State, encode(&News::State { epoch: 1, bytes: &[0; 20] }), "counters are out of range"),
        (Channel::Bulk, encode(&Cargo::Resource { epoch: 1, bytes: &[255; 4] }), "is too large"),
    ];
    for (channel, bytes, cause) in nonsense {
        let why = Trap::with_game().ending(|trap| trap.server.send(trap.peer, channel, bytes.clone()));
        assert!(why.contains("cannot read") && why.contains(cause), "{why}");
    }
}

#[test]
fn a_guest_gives_up_on_a_server_that_serves_nothing() {
    for mut trap in [Trap::new(), Trap::with_game()] {
        assert!(trap.ending(|trap| trap.now += Duration::from_secs(1)).contains("stopped serving"));
    }
}

#[test]
fn messages_whose_tick_never_comes_do_not_pile_up() {
    let hoard = [Notice::Message { tick: u64::MAX, name: String::new(), args: vec![Plain::Nil; 100_000] }];
    let why = Trap::with_game().ending(|trap| {
        if trap.server.waiting(trap.peer, Channel::Control) < 20_000 {
            trap.notify(&hoard);
        }
    });
    assert!(why.contains("more messages"), "{why}");
}

#[test]
fn a_servers_chat_is_made_plain() {
    let mut trap = Trap::with_game();
    trap.notify(&[Notice::Chat(ChatLine { from: Some("A\u{202e}\n".into()), text: "\u{1b}[2J\r".repeat(2000) })]);
    trap.until(|trap| !trap.visitor.events.is_empty());
    let [GuestEvent::Chat(ChatLine { from: Some(from), text })] = &trap.visitor.events[..] else { panic!() };
    assert!(text.chars().count() <= 1024 && !(from.clone() + text).contains(['\u{202e}', '\n', '\r', '\u{1b}']));
}

#[test]
fn mutated_requests_cost_only_their_sender() {
    let (mut rig, mut dice) = (Rig::playing(), Dice(9));
    let table = Plain::Table(vec![(Plain::Number(1.0), Plain::String(b"x".into()))]);
    let good = [message(vec![table]), Request::Chat("hi".into()), Request::Ready { epoch: 1 }].map(|it| encode(&it));
    for round in 0..12 {
        let link = intrude(&mut rig);
        rig.until("a dismissal", |rig| {
            for mut bytes in good.clone() {
                let at = (dice.roll() * bytes.len() as f64) as usize;
                bytes[at] = (dice.roll() * 256.0) as u8;
                link.send(Channel::Control, bytes);
            }
            link.flush();
            rig.departures().len() > round
        });
    }
    assert!(rig.said.iter().all(|input| !format!("{input:?}").contains("PlayerId(2)")));
    let later = rig.tick;
    rig.until("the honest guest to play on", |rig| rig.visitors[0].tick() > later);
}
