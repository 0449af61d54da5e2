//! The server's side.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use tidelock_sim::{ChatLine, Cue, Input, Message, PlayerId, PlayerView, Replica};
use tidelock_vfs::{Problem, Vfs};

use super::Announcement;
use super::clock::Tempo;
use super::peer::Peer;
use super::wire::{Notice, Pulse, encode};
use crate::download::Shelf;
use crate::replication::{Allowance, Source};
use crate::transport::{CommandId, Door, LinkStats, PeerId, PublicKey, Server, ServerEvent, Status};

/// While no tick is published, clients hear of the server this often.
const BETWEEN_PULSES: Duration = Duration::from_millis(30);
/// The same tick is sent again no more often, however short a paused server's frames are.
const BETWEEN_REPEATS: Duration = Duration::from_millis(15);
/// No more of a stall of the server's own counts against its clients.
const LONGEST_FRAME: Duration = Duration::from_secs(1);

/// A client that is connected.
#[derive(Clone, Debug)]
pub struct PeerInfo {
    /// The connection.
    pub peer: PeerId,
    /// Who they are.
    pub key: PublicKey,
    /// What they call themselves.
    pub name: String,
    /// Whether they only want to watch.
    pub is_spectator: bool,
    /// Where they are.
    pub address: SocketAddr,
    /// Their seat, once they have one.
    pub player: Option<PlayerId>,
    /// How their link is doing.
    pub stats: LinkStats,
}

/// What a server must act on.
#[derive(Clone, Debug)]
pub enum HubEvent {
    /// A client has connected, and is fetching the mods.
    Arrived {
        /// What they call themselves.
        name: String,
        /// Where they are.
        address: SocketAddr,
    },
    /// A client has the mods, and needs a seat. It does not come again after a reload or a load.
    Ready {
        /// The connection.
        peer: PeerId,
        /// Who they are.
        key: PublicKey,
        /// What they call themselves.
        name: String,
        /// Whether they only want to watch.
        is_spectator: bool,
    },
    /// A client has gone, or was dismissed.
    Left {
        /// The connection.
        peer: PeerId,
        /// What they called themselves.
        name: String,
        /// Their seat, if they had one.
        player: Option<PlayerId>,
        /// The cause.
        why: String,
    },
    /// A line from the remote console.
    Command {
        /// What to answer it by.
        id: CommandId,
        /// Where it came from.
        address: SocketAddr,
        /// The line.
        line: String,
    },
}

/// The game that was last announced.
pub(super) struct Game {
    pub epoch: u64,
    pub shelf: Shelf,
    /// The last tick that was published in this epoch.
    pub tick: u64,
    notice: Vec<u8>,
}

/// A server, with its clients.
pub struct Hub {
    server: Server,
    peers: BTreeMap<PeerId, Peer>,
    game: Option<Game>,
    source: Source,
    allowance: Allowance,
    tempo: Tempo,
    events: Vec<HubEvent>,
    /// The time of the last poll.
    now: Option<Instant>,
    fed: Option<Instant>,
    pulsed: Option<Instant>,
    pulses: u64,
}

impl Hub {
    /// Listens at an address. Clients that connect wait for [`Hub::announce`].
    pub fn open(address: SocketAddr, door: Door) -> io::Result<Self> {
        Ok(Self {
            server: Server::bind(address, door)?,
            peers: BTreeMap::new(),
            game: None,
            source: Source::default(),
            allowance: Allowance::default(),
            tempo: Tempo::default(),
            events: Vec::new(),
            now: None,
            fed: None,
            pulsed: None,
            pulses: 0,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.server.address()
    }

    /// Changes who may come in.
    pub fn set_door(&mut self, door: Door) {
        self.server.set_door(door);
    }

    /// Changes the answer to a query.
    pub fn set_status(&mut self, status: Status) {
        self.server.set_status(status);
    }

    /// Changes how much each client is sent.
    pub fn set_allowance(&mut self, allowance: Allowance) {
        self.allowance = allowance;
    }

    /// Takes the game seconds to a real one; 0 is paused.
    pub fn set_speed(&mut self, speed: f64) {
        self.tempo.set(speed);
    }

    /// Tells the clients, and those to come, of a game that has been started, loaded or reloaded.
    pub fn announce(&mut self, vfs: &Arc<Vfs>, announcement: Announcement) {
        let Announcement { settings, is_same_world, server_name } = announcement;
        let (epoch, tick) = match &self.game {
            Some(game) if is_same_world => (game.epoch, game.tick),
            game => {
                self.source = Source::default();
                self.peers.values_mut().for_each(Peer::begin_epoch);
                (game.as_ref().map_or(1, |game| game.epoch + 1), 0)
            }
        };
        let shelf = Shelf::new(vfs);
        let notice = encode(&Notice::Game { epoch, offer: shelf.offer().clone(), settings, server_name });
        self.peers.values_mut().for_each(|peer| peer.notify(notice.clone()));
        self.game = Some(Game { epoch, shelf, tick, notice });
    }

    /// A warning for each file of the announced game that clients cannot have.
    pub fn withheld(&self) -> &[Problem] {
        self.game.as_ref().map_or(&[], |game| game.shelf.withheld())
    }

    /// Hears the clients, and sends them what is due. Call it in each frame, paused or not.
    pub fn poll(&mut self, now: Instant) -> Vec<HubEvent> {
        let elapsed = self.now.replace(now).map_or(Duration::ZERO, |last| now.saturating_duration_since(last));
        let age = |(id, peer): (&PeerId, &mut Peer)| {
            peer.age(&self.server, now, elapsed.min(LONGEST_FRAME)).err().map(|reason| (*id, reason))
        };
        let overdue: Vec<_> = self.peers.iter_mut().filter_map(age).collect();
        overdue.iter().for_each(|(peer, reason)| self.dismiss(*peer, reason));
        self.server.poll().into_iter().for_each(|event| self.hear(event));
        if let Some(game) = &self.game {
            self.peers.values_mut().for_each(|peer| peer.serve_files(&self.server, game, now));
        }
        if self.pulsed.is_none_or(|then| now >= then + BETWEEN_PULSES) {
            self.pulse();
        }
        self.send();
        std::mem::take(&mut self.events)
    }

    /// Makes a client a player. Call it again if a load gives them another id.
    pub fn seat(&mut self, peer: PeerId, player: PlayerId) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.seat(player);
        }
    }

    /// Whether any client has a seat. If none has, there is no need to publish.
    pub fn has_players(&self) -> bool {
        self.peers.values().any(|peer| peer.info.player.is_some())
    }

    /// The clients' input for the next tick, each for their own seat. Call it once a tick.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        let (mut inputs, tick) = (Vec::new(), self.game.as_ref().map_or(0, |game| game.tick));
        self.peers.values_mut().for_each(|peer| peer.play(tick, &mut inputs));
        inputs
    }

    /// Sends the clients the tick that has just ended. Views and messages for other players are ignored.
    ///
    /// While the game is paused, publish the same tick in each frame, so that what a client lacks still reaches it.
    pub fn publish(
        &mut self,
        mut common: Replica,
        views: &[PlayerView],
        cues: &[Cue],
        messages: &[(PlayerId, Message)],
    ) {
        let Some(game) = &mut self.game else { return };
        let (epoch, is_repeat) = (game.epoch, std::mem::replace(&mut game.tick, common.tick) == common.tick);
        let is_early = self.fed.zip(self.now).is_some_and(|(then, now)| now < then + BETWEEN_REPEATS);
        if is_repeat && is_early && cues.is_empty() && messages.is_empty() {
            return;
        }
        self.fed = self.now;
        self.now.iter().filter(|_| !is_repeat).for_each(|now| self.tempo.tick(*now));
        for peer in self.peers.values_mut() {
            let Some(id) = peer.info.player else { continue };
            common.players.iter_mut().filter(|player| player.id == id).for_each(|player| player.ping = peer.ping);
            for (_, Message { name, args }) in messages.iter().filter(|(to, _)| *to == id) {
                peer.notify(encode(&Notice::Message { tick: common.tick, name: name.clone(), args: args.clone() }));
            }
        }
        self.feed(epoch, &common, views, cues);
        self.pulse();
        self.send();
    }

    /// Shows a line of chat to one player, or to all.
    pub fn chat(&mut self, to: Option<PlayerId>, line: &ChatLine) {
        let notice = encode(&Notice::Chat(line.clone()));
        let hears = |peer: &&mut Peer| peer.info.player.is_some_and(|player| to.is_none_or(|to| to == player));
        self.peers.values_mut().filter(hears).for_each(|peer| peer.notify(notice.clone()));
    }

    /// Sends a client away. The next poll says that they left.
    pub fn dismiss(&mut self, peer: PeerId, reason: &str) {
        if let Some(leaver) = self.peers.get_mut(&peer) {
            leaver.send(&self.server);
            self.server.dismiss(peer, reason);
            self.forget(peer, reason.into());
        }
    }

    /// Answers a line from the remote console.
    pub fn answer(&mut self, id: CommandId, text: &str, has_failed: bool) {
        self.server.answer(id, text, has_failed);
    }

    /// The clients that are connected, with a seat or not.
    pub fn peers(&self) -> Vec<PeerInfo> {
        self.peers.values().map(|peer| peer.info.clone()).collect()
    }

    /// Tells the clients why the game ends, and stops listening.
    pub fn close(mut self, reason: &str) {
        self.send();
        self.server.close(reason);
    }

    fn hear(&mut self, event: ServerEvent) {
        match event {
            ServerEvent::Arrived { peer, key, name, is_spectator, address } => {
                let stats = self.server.stats(peer);
                let info = PeerInfo { peer, key, name: name.clone(), is_spectator, address, player: None, stats };
                let mut newcomer = Peer::new(info);
                self.game.iter().for_each(|game| newcomer.notify(game.notice.clone()));
                self.peers.insert(peer, newcomer);
                self.events.push(HubEvent::Arrived { name, address });
            }
            ServerEvent::Left { peer, why } => self.forget(peer, why),
            ServerEvent::Received { peer, channel, bytes } => {
                let Some(sender) = self.peers.get_mut(&peer) else { return };
                let Some(game) = &self.game else { return self.dismiss(peer, "spoke before there was a game") };
                let had_been_ready = sender.has_been_ready;
                if let Err(reason) = sender.hear(game, channel, &bytes) {
                    self.dismiss(peer, &reason);
                } else if sender.has_been_ready && !had_been_ready {
                    let PeerInfo { key, name, is_spectator, .. } = sender.info.clone();
                    self.events.push(HubEvent::Ready { peer, key, name, is_spectator });
                }
            }
            ServerEvent::Command { id, address, line } => self.events.push(HubEvent::Command { id, address, line }),
        }
    }

    fn forget(&mut self, peer: PeerId, why: String) {
        let Some(Peer { info: PeerInfo { name, player, .. }, .. }) = self.peers.remove(&peer) else { return };
        // A seat given now would never be vacated.
        self.events.retain(|event| !matches!(event, HubEvent::Ready { peer: ready, .. } if *ready == peer));
        self.events.push(HubEvent::Left { peer, name, player, why });
        if !self.has_players() {
            self.source = Source::default();
        }
    }

    fn feed(&mut self, epoch: u64, common: &Replica, views: &[PlayerView], cues: &[Cue]) {
        let view_of = |player: Option<PlayerId>| views.iter().find(|view| Some(view.player) == player);
        let viewers = self.peers.values_mut().filter_map(|peer| Some((view_of(peer.info.player)?, peer)));
        let viewers: Vec<_> = viewers.collect();
        if viewers.is_empty() {
            return;
        }
        self.source.update(common);
        let (source, allowance) = (&self.source, self.allowance);
        viewers.into_par_iter().for_each(|(view, peer)| {
            peer.look(view);
            peer.feed(source, epoch, cues, allowance);
        });
    }

    fn pulse(&mut self) {
        let Some(&Game { epoch, tick, .. }) = self.game.as_ref() else { return };
        (self.pulsed, self.pulses) = (self.now, self.pulses + 1);
        let pulse = Pulse { epoch, number: self.pulses, tick, speed: self.tempo.speed() as f32, ..Pulse::default() };
        self.peers.values_mut().for_each(|peer| peer.pulse(pulse));
    }

    fn send(&mut self) {
        self.peers.values_mut().for_each(|peer| peer.send(&self.server));
        self.server.flush();
    }
}
