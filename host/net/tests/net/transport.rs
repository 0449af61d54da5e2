//! Connections: the handshake, the channels, and what a server answers without one.

mod asking;
mod channels;
mod files;
mod gate;
mod hostile;
mod joining;

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use tidelock_net::transport::{
    Channel, Credentials, Door, Ending, Identity, Link, LinkState, Patience, PeerId, Server, ServerEvent,
};

/// So long that no load on the machine makes an attempt fail.
const PATIENT: Patience = Patience { answer: Duration::from_secs(30), silence: Duration::from_secs(60) };

/// Something that happens to a good packet.
#[derive(Clone, Debug)]
enum Damage {
    None,
    Set(Vec<(usize, u8)>),
    Cut(usize),
    Replace(Vec<u8>),
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        // Headers are at the front.
        let place = prop_oneof![0..24usize, 0..1400usize];
        prop_oneof![
            1 => Just(Self::None),
            4 => prop::collection::vec((place.clone(), any::<u8>()), 1..4).prop_map(Self::Set),
            1 => place.prop_map(Self::Cut),
            1 => prop::collection::vec(any::<u8>(), 0..80).prop_map(Self::Replace),
        ]
    }

    fn apply(&self, good: &[u8]) -> Vec<u8> {
        let mut bytes = good.to_vec();
        match self {
            Self::None => {}
            Self::Set(changes) => changes.iter().for_each(|&(place, byte)| bytes[place % good.len()] = byte),
            Self::Cut(length) => bytes.truncate(length % good.len()),
            Self::Replace(other) => bytes.clone_from(other),
        }
        bytes
    }
}

fn any_port() -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 0).into()
}

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind(any_port()).unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(10))).unwrap();
    socket
}

#[track_caller]
fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

fn player(name: &str, password: &str) -> Credentials {
    Credentials { identity: Identity::random(), name: name.into(), password: password.into(), is_spectator: false }
}

fn connect(address: SocketAddr, credentials: Credentials) -> Link {
    Link::connect_with(address, credentials, PATIENT)
}

#[track_caller]
fn ending(link: &Link) -> Ending {
    wait_for("the link to end", || match link.state() {
        LinkState::Ended(ending) => Some(ending),
        _ => None,
    })
}

/// A server, and the events that no test has yet asked for.
struct Host {
    server: Server,
    events: Vec<ServerEvent>,
}

impl Host {
    fn new(door: Door) -> Self {
        Self { server: Server::bind_with(any_port(), door, PATIENT).unwrap(), events: Vec::new() }
    }

    fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// Takes the first event of which `pick` makes something.
    #[track_caller]
    fn next<T>(&mut self, what: &str, pick: impl Fn(&ServerEvent) -> Option<T>) -> T {
        wait_for(what, || {
            self.events.extend(self.server.poll());
            let place = self.events.iter().position(|event| pick(event).is_some())?;
            pick(&self.events.remove(place))
        })
    }

    #[track_caller]
    fn arrival(&mut self) -> PeerId {
        self.next("an arrival", |event| match event {
            ServerEvent::Arrived { peer, .. } => Some(*peer),
            _ => None,
        })
    }

    #[track_caller]
    fn departure(&mut self) -> (PeerId, String) {
        self.next("a departure", |event| match event {
            ServerEvent::Left { peer, why } => Some((*peer, why.clone())),
            _ => None,
        })
    }

    #[track_caller]
    fn message(&mut self, from: PeerId) -> Vec<u8> {
        self.next("a message", |event| match event {
            ServerEvent::Received { peer, bytes, .. } if *peer == from => Some(bytes.clone()),
            _ => None,
        })
    }

    /// Joins by way of `address`, which is the server's or a relay's.
    #[track_caller]
    fn join(&mut self, address: SocketAddr, credentials: Credentials) -> (Link, PeerId) {
        let link = connect(address, credentials);
        wait_for("an answer", || (!matches!(link.state(), LinkState::Connecting { .. })).then_some(()));
        assert_eq!(link.state(), LinkState::Connected);
        (link, self.arrival())
    }

    /// A message goes each way, and is the next to come.
    #[track_caller]
    fn assert_playing(&mut self, (link, peer): &(Link, PeerId)) {
        link.send(Channel::Control, b"still here".to_vec());
        assert_eq!(self.message(*peer), b"still here");
        self.server.send(*peer, Channel::Control, b"so am I".to_vec());
        let heard = wait_for("a reply", || Some(link.poll()).filter(|heard| !heard.is_empty()));
        assert_eq!(heard, [(Channel::Control, b"so am I".to_vec())]);
    }

    #[track_caller]
    fn assert_no_news(&mut self) {
        self.events.extend(self.server.poll());
        assert_eq!(self.events, []);
    }
}
