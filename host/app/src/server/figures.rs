//! What a server has sent, received and spent.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde::Serialize;
use tidelock_net::session::PeerInfo;

use crate::TimeStats;
use crate::profile::Histogram;
use crate::report::milliseconds;

/// Beyond this many, the oldest visits that are over count only in the totals.
const MOST_VISITS: usize = 512;
/// The weight of the last tick in the running mean.
const SMOOTHING: f64 = 1.0 / 60.0;

/// The network's part of a [`Report`](crate::Report), if the game has been open to others.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ServerReport {
    /// Where it listened.
    pub address: SocketAddr,
    /// The most who were connected at once.
    pub peak_players: usize,
    /// Bytes on the wire to all of them.
    pub sent_bytes: u64,
    /// And from them.
    pub received_bytes: u64,
    /// The game's time for the network in each tick: hearing, publishing, encoding and sending.
    pub network_ms: TimeStats,
    /// Each connection, the oldest first.
    pub players: Vec<PlayerReport>,
}

/// One connection of a [`ServerReport`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PlayerReport {
    /// The player's id, once they are in the game.
    pub id: Option<u32>,
    /// Their name.
    pub name: String,
    /// Whether they only watch.
    pub is_spectator: bool,
    /// Whether it lasts.
    pub is_connected: bool,
    /// How long it has lasted.
    pub seconds: f64,
    /// Its round trip.
    pub ping_ms: f64,
    /// The share of packets that are lost.
    pub loss: f32,
    /// Bytes on the wire to the player, mods included.
    pub sent_bytes: u64,
    /// And from them.
    pub received_bytes: u64,
}

#[derive(Clone)]
struct Visit {
    report: PlayerReport,
    since: Instant,
    /// The bytes sent and received before then.
    before: [u64; 2],
}

#[derive(Clone, Default)]
struct Visits {
    by_peer: BTreeMap<u64, Visit>,
    /// The bytes of those that are no longer listed.
    dropped: [u64; 2],
    peak: usize,
}

impl Visits {
    fn observe(&mut self, peers: &[PeerInfo], now: Instant) {
        self.peak = self.peak.max(peers.len());
        self.by_peer.values_mut().for_each(|visit| visit.report.is_connected = false);
        for PeerInfo { peer, name, is_spectator, player, stats, .. } in peers {
            let fresh = || Visit { report: PlayerReport::default(), since: now, before: [0, 0] };
            let visit = self.by_peer.entry(peer.0).or_insert_with(fresh);
            visit.report = PlayerReport {
                id: player.map(|player| player.0),
                name: name.clone(),
                is_spectator: *is_spectator,
                is_connected: true,
                seconds: now.duration_since(visit.since).as_secs_f64(),
                ping_ms: milliseconds(stats.round_trip),
                loss: stats.loss,
                sent_bytes: stats.sent_bytes.saturating_sub(visit.before[0]),
                received_bytes: stats.received_bytes.saturating_sub(visit.before[1]),
            };
        }
        while self.by_peer.len() > MOST_VISITS {
            let over = self.by_peer.iter().filter(|(_, visit)| !visit.report.is_connected);
            let oldest = over.min_by_key(|(_, visit)| visit.since).map(|(peer, _)| *peer);
            let Some(Visit { report, .. }) = oldest.and_then(|peer| self.by_peer.remove(&peer)) else { return };
            self.dropped = [self.dropped[0] + report.sent_bytes, self.dropped[1] + report.received_bytes];
        }
    }
}

#[derive(Default)]
pub(super) struct Figures {
    visits: Visits,
    network_times: Histogram,
    /// On the network, since the last tick ended.
    spent: Duration,
    tick_began: Option<Instant>,
    /// The running mean of a tick, with its publishing.
    pub recent_tick_ms: f64,
}

impl Figures {
    pub fn observe(&mut self, peers: &[PeerInfo], now: Instant) {
        self.visits.observe(peers, now);
    }

    pub fn reset(&mut self, peers: &[PeerInfo], now: Instant) {
        let visit = |PeerInfo { peer, stats, .. }: &PeerInfo| {
            let before = [stats.sent_bytes, stats.received_bytes];
            (peer.0, Visit { report: PlayerReport::default(), since: now, before })
        };
        self.visits = Visits { by_peer: peers.iter().map(visit).collect(), ..Visits::default() };
        self.visits.observe(peers, now);
        self.network_times = Histogram::default();
    }

    pub fn spend(&mut self, time: Duration) {
        self.spent += time;
    }

    /// What a pause has cost belongs to no tick.
    pub fn stand_still(&mut self) {
        self.spent = Duration::ZERO;
    }

    pub fn begin_tick(&mut self) {
        self.tick_began = Some(Instant::now());
    }

    pub fn end_tick(&mut self) {
        self.network_times.add(std::mem::take(&mut self.spent));
        let time = self.tick_began.take().map_or(0.0, |began| milliseconds(began.elapsed()));
        self.recent_tick_ms += (time - self.recent_tick_ms) * SMOOTHING;
    }

    pub fn report(&self, address: SocketAddr, peers: &[PeerInfo], now: Instant) -> ServerReport {
        let mut visits = self.visits.clone();
        visits.observe(peers, now);
        let mut listed: Vec<Visit> = visits.by_peer.into_values().collect();
        listed.sort_by_key(|visit| visit.since);
        let players: Vec<PlayerReport> = listed.into_iter().map(|visit| visit.report).collect();
        ServerReport {
            address,
            peak_players: visits.peak,
            sent_bytes: visits.dropped[0] + players.iter().map(|it| it.sent_bytes).sum::<u64>(),
            received_bytes: visits.dropped[1] + players.iter().map(|it| it.received_bytes).sum::<u64>(),
            network_ms: self.network_times.times(),
            players,
        }
    }
}
