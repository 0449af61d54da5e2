//! A server's connections, from admission to farewell.

use std::collections::{BTreeMap, HashMap};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use super::budget::household;
use super::channels::Side;
use super::connection::Connection;
use super::tunnel::{Ticket, Tunnel};
use super::wire::{Application, MOST_REASON_CHARS, Refusal};
use super::{Door, MOST_PLAYERS, PeerId, PublicKey, ServerEvent, plain_text};

/// How long a ticket waits to be used.
const ENTRY_TIME: Duration = Duration::from_secs(10);
/// How long a farewell is repeated, unless it is answered.
const PARTING_TIME: Duration = Duration::from_millis(1500);
/// The most connections that are coming or going, in all and from one address.
const MOST_IN_PASSING: usize = 256;
const MOST_IN_PASSING_EACH: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Has a ticket, and holds no seat yet.
    Entering,
    Present,
    /// The game has heard that they left.
    Parting {
        until: Instant,
    },
}

struct Peer {
    address: SocketAddr,
    application: Application,
    connection: Connection,
    stage: Stage,
}

pub(super) struct Peers {
    socket: UdpSocket,
    pub door: Door,
    /// What the game has yet to hear, but for the messages of those who are present.
    pub events: Vec<ServerEvent>,
    all: BTreeMap<PeerId, Peer>,
    by_address: HashMap<SocketAddr, PeerId>,
    last_id: u64,
    most_silence: Duration,
    closing: Option<Refusal>,
}

impl Peers {
    pub fn new(socket: UdpSocket, door: Door, most_silence: Duration) -> Self {
        let (all, by_address) = Default::default();
        Self { socket, door, events: Vec::new(), all, by_address, last_id: 0, most_silence, closing: None }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn connection(&mut self, id: PeerId) -> Option<&mut Connection> {
        self.all.get_mut(&id).filter(|peer| peer.stage == Stage::Present).map(|peer| &mut peer.connection)
    }

    pub fn take_events(&mut self) -> Vec<ServerEvent> {
        for (&id, peer) in self.all.iter_mut().filter(|(_, peer)| peer.stage == Stage::Present) {
            self.events.extend(peer.messages(id));
        }
        std::mem::take(&mut self.events)
    }

    /// Makes a connection for somebody who has proven their address, the password and their key.
    pub fn admit(&mut self, address: SocketAddr, application: Application, now: Instant) -> Result<Ticket, Refusal> {
        self.check_door(address, application.key)?;
        let in_passing = || self.all.values().filter(|peer| peer.stage != Stage::Present);
        let neighbours = in_passing().filter(|peer| household(peer.address.ip()) == household(address.ip()));
        if neighbours.count() >= MOST_IN_PASSING_EACH || in_passing().count() >= MOST_IN_PASSING {
            return Err(Refusal::Full);
        }
        if let Some(&old) = self.by_address.get(&address) {
            self.remove(old, "connected again");
        }
        let (tunnel, ticket) = Tunnel::listen();
        let connection = Connection::new(Side::Server, tunnel, now);
        self.last_id += 1;
        self.by_address.insert(address, PeerId(self.last_id));
        self.all.insert(PeerId(self.last_id), Peer { address, application, connection, stage: Stage::Entering });
        Ok(ticket)
    }

    fn check_door(&self, address: SocketAddr, key: PublicKey) -> Result<(), Refusal> {
        let others = self.all.values().filter(|peer| peer.stage == Stage::Present && peer.application.key != key);
        if let Some(refusal) = &self.closing {
            Err(refusal.clone())
        } else if self.door.banned_keys.contains(&key) || self.door.bans_address(address.ip()) {
            Err(Refusal::Banned)
        } else if others.count() >= self.door.max_players.min(MOST_PLAYERS) {
            Err(Refusal::Full)
        } else {
            Ok(())
        }
    }

    pub fn hear(&mut self, from: SocketAddr, packet: &mut [u8], now: Instant) {
        let Some(&id) = self.by_address.get(&from) else { return };
        let Some(peer) = self.all.get_mut(&id) else { return };
        peer.connection.hear(packet, now, &post(&self.socket, from));
        if peer.connection.has_heard_goodbye() {
            self.remove(id, "left");
        } else if peer.stage == Stage::Entering && peer.connection.is_confirmed() {
            self.seat(id, now);
        }
    }

    fn seat(&mut self, id: PeerId, now: Instant) {
        let Some(peer) = self.all.get(&id) else { return };
        let (address, Application { key, name, is_spectator, .. }) = (peer.address, peer.application.clone());
        // Another may have taken the last seat since the ticket was given.
        if let Err(refusal) = self.check_door(address, key) {
            return self.part(id, refusal, "", now);
        }
        let old = self.all.iter().find(|(_, peer)| peer.stage == Stage::Present && peer.application.key == key);
        if let Some((&old, _)) = old {
            self.part(old, Refusal::Replaced, "connected again", now);
        }
        self.all.entry(id).and_modify(|peer| peer.stage = Stage::Present);
        let address = SocketAddr::new(address.ip().to_canonical(), address.port());
        self.events.push(ServerEvent::Arrived { peer: id, key, name, is_spectator, address });
    }

    pub fn flush(&mut self, now: Instant) {
        self.all.values_mut().for_each(|peer| peer.connection.flush(now, &post(&self.socket, peer.address)));
    }

    pub fn keep_up(&mut self, now: Instant) {
        let (mut gone, mut faulty) = (Vec::new(), Vec::new());
        for (&id, peer) in &mut self.all {
            peer.connection.keep_up(now, &post(&self.socket, peer.address));
            let is_over = match peer.stage {
                Stage::Entering => peer.connection.silence(now) > ENTRY_TIME,
                Stage::Present => peer.connection.silence(now) > self.most_silence,
                Stage::Parting { until } => now > until,
            };
            gone.extend(is_over.then_some(id));
            faulty.extend(peer.connection.channels.fault().map(|fault| (id, fault)));
        }
        gone.into_iter().for_each(|id| self.remove(id, "timed out"));
        faulty.into_iter().for_each(|(id, fault)| self.dismiss(id, &fault.to_string(), now));
    }

    pub fn dismiss(&mut self, id: PeerId, reason: &str, now: Instant) {
        let reason = plain_text(reason, MOST_REASON_CHARS);
        self.part(id, Refusal::Dismissed(reason.clone()), &reason, now);
    }

    /// Bids everybody farewell, and lets nobody else in. The first reason stands.
    pub fn close(&mut self, reason: &str, now: Instant) {
        let refusal = self.closing.get_or_insert(Refusal::Closed(plain_text(reason, MOST_REASON_CHARS))).clone();
        for id in self.all.keys().copied().collect::<Vec<_>>() {
            self.part(id, refusal.clone(), "the server closed", now);
        }
    }

    fn part(&mut self, id: PeerId, refusal: Refusal, why: &str, now: Instant) {
        let Some(peer) = self.all.get_mut(&id).filter(|peer| !matches!(peer.stage, Stage::Parting { .. })) else {
            return;
        };
        if peer.stage == Stage::Present {
            self.events.push(ServerEvent::Left { peer: id, why: why.to_owned() });
        }
        peer.stage = Stage::Parting { until: now + PARTING_TIME };
        peer.connection.channels.part(refusal, now);
    }

    fn remove(&mut self, id: PeerId, why: &str) {
        let Some(mut peer) = self.all.remove(&id) else { return };
        self.by_address.remove(&peer.address);
        peer.connection.say_goodbye(&post(&self.socket, peer.address));
        if peer.stage == Stage::Present {
            self.events.extend(peer.messages(id));
            self.events.push(ServerEvent::Left { peer: id, why: why.to_owned() });
        }
    }
}

impl Peer {
    fn messages(&mut self, peer: PeerId) -> impl Iterator<Item = ServerEvent> {
        let messages = self.connection.channels.take().into_iter();
        messages.map(move |(channel, bytes)| ServerEvent::Received { peer, channel, bytes })
    }
}

/// A packet that cannot be sent is one more that is lost.
fn post(socket: &UdpSocket, to: SocketAddr) -> impl Fn(&[u8]) {
    move |packet| drop(socket.send_to(packet, to))
}
