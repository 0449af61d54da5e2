//! A server's socket, and the thread that attends to it.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::address::{Tray, bind};
use super::gate::{Gate, Outcome};
use super::peers::Peers;
use super::wire::Question;
use super::{Channel, Door, LinkStats, Patience, PublicKey, Status, lock};

const UPKEEP_INTERVAL: Duration = Duration::from_millis(4);
/// While the game has this many events to catch up on, strangers go unanswered.
const MOST_EVENTS: usize = 1024;

/// One connection. A server never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PeerId(pub u64);

impl fmt::Display for PeerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A remote command that awaits its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CommandId(pub(super) u64);

/// What has happened at a [`Server`]. For each peer, `Arrived` comes first and `Left` last, each once.
#[derive(Clone, Debug, PartialEq)]
pub enum ServerEvent {
    /// Somebody has connected.
    Arrived {
        /// Their connection.
        peer: PeerId,
        /// The key that they have proven to hold.
        key: PublicKey,
        /// Plain, and not empty. Others may have the same.
        name: String,
        /// Whether they ask only to watch.
        is_spectator: bool,
        /// Where they are.
        address: SocketAddr,
    },
    /// A connection has ended, be it by [`Server::dismiss`].
    Left {
        /// The connection.
        peer: PeerId,
        /// Such as `left`, `timed out` or the reason for a dismissal.
        why: String,
    },
    /// A message has come.
    Received {
        /// From whom.
        peer: PeerId,
        /// On which channel.
        channel: Channel,
        /// The message.
        bytes: Vec<u8>,
    },
    /// Somebody who knows the remote console's password has sent a command.
    Command {
        /// For [`Server::answer`].
        id: CommandId,
        /// Where they are.
        address: SocketAddr,
        /// One plain line.
        line: String,
    },
}

/// The two locks are never held together. The gate has its own, so that a handshake's arithmetic holds up no tick.
struct Shared {
    socket: UdpSocket,
    gate: Mutex<Gate>,
    peers: Mutex<Peers>,
    is_closing: AtomicBool,
}

/// Listens on one UDP port. Calls that name a peer who has left do nothing.
pub struct Server {
    shared: Arc<Shared>,
    address: SocketAddr,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Begins to listen. With port 0 the system chooses one.
    pub fn bind(address: SocketAddr, door: Door) -> io::Result<Self> {
        Self::bind_with(address, door, Patience::default())
    }

    /// The same, with other waits.
    pub fn bind_with(address: SocketAddr, door: Door, patience: Patience) -> io::Result<Self> {
        let socket = bind(address)?;
        let address = socket.local_addr()?;
        let shared = Arc::new(Shared {
            gate: Mutex::new(Gate::new(door.clone(), Instant::now())),
            peers: Mutex::new(Peers::new(socket.try_clone()?, door, patience.silence)),
            socket,
            is_closing: AtomicBool::new(false),
        });
        let attendant = Arc::clone(&shared);
        let thread = thread::Builder::new().name("server socket".to_owned()).spawn(move || attendant.attend())?;
        Ok(Self { shared, address, thread: Some(thread) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Changes whom it lets in. Those who are in stay, until they are dismissed.
    pub fn set_door(&self, door: Door) {
        lock(&self.shared.gate).set_door(door.clone());
        lock(&self.shared.peers).door = door;
    }

    /// Changes what it answers to a query.
    pub fn set_status(&self, status: Status) {
        lock(&self.shared.gate).set_status(status);
    }

    /// What has happened since the last call. No peer can make that more than about a thousand events.
    pub fn poll(&self) -> Vec<ServerEvent> {
        lock(&self.shared.peers).take_events()
    }

    /// Queues a message. A peer for whom 48 MiB wait on one channel is dismissed: see [`Server::waiting`].
    pub fn send(&self, peer: PeerId, channel: Channel, message: Vec<u8>) {
        if let Some(connection) = lock(&self.shared.peers).connection(peer) {
            connection.channels.send(channel, message);
        }
    }

    /// The bytes that the peer has not yet acknowledged.
    pub fn waiting(&self, peer: PeerId, channel: Channel) -> usize {
        lock(&self.shared.peers).connection(peer).map_or(0, |connection| connection.channels.waiting(channel))
    }

    /// Sends what is queued now, rather than within some 30 ms.
    pub fn flush(&self) {
        lock(&self.shared.peers).flush(Instant::now());
    }

    /// How the peer's connection fares.
    pub fn stats(&self, peer: PeerId) -> LinkStats {
        lock(&self.shared.peers).connection(peer).map(|connection| connection.stats()).unwrap_or_default()
    }

    /// Ends a connection. The peer hears what waits on [`Channel::Control`], and then the reason.
    pub fn dismiss(&self, peer: PeerId, reason: &str) {
        lock(&self.shared.peers).dismiss(peer, reason, Instant::now());
    }

    /// Answers a remote command, once. Its sender waits 20 s.
    pub fn answer(&self, command: CommandId, text: &str, has_failed: bool) {
        lock(&self.shared.gate).answer(command, text, has_failed, &mut self.shared.post());
    }

    /// Tells everybody why the server ends, and frees the port. It waits up to 1.5 s for those who are slow to hear.
    pub fn close(self, reason: &str) {
        lock(&self.shared.peers).close(reason, Instant::now());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        lock(&self.shared.peers).close("", Instant::now());
        self.shared.is_closing.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn attend(&self) {
        let mut tray = Tray::new();
        let (mut next_upkeep, mut next_sweep) = (Instant::now(), Instant::now());
        loop {
            match tray.receive(&self.socket) {
                Some((packet, from)) if Question::is_meant(packet) => self.hear_stranger(from, packet),
                Some((packet, from)) => lock(&self.peers).hear(from, packet, Instant::now()),
                None => {}
            }
            let now = Instant::now();
            if now >= next_upkeep {
                next_upkeep = now + UPKEEP_INTERVAL;
                let mut peers = lock(&self.peers);
                peers.keep_up(now);
                if peers.is_empty() && self.is_closing.load(Ordering::Relaxed) {
                    return;
                }
            }
            if now >= next_sweep {
                next_sweep = now + Duration::from_secs(1);
                lock(&self.gate).forget_old(now);
            }
        }
    }

    fn hear_stranger(&self, address: SocketAddr, packet: &[u8]) {
        if lock(&self.peers).events.len() >= MOST_EVENTS {
            return;
        }
        let outcome = lock(&self.gate).hear(address, packet, Instant::now(), &mut self.post());
        match outcome {
            Some(Outcome::Applied(id, application)) => {
                let decision = lock(&self.peers).admit(address, application, Instant::now());
                lock(&self.gate).decide(id, decision, &mut self.post());
            }
            Some(Outcome::Command(id, line)) => {
                lock(&self.peers).events.push(ServerEvent::Command { id, address, line })
            }
            None => {}
        }
    }

    fn post(&self) -> impl FnMut(SocketAddr, &[u8]) {
        |to, packet| drop(self.socket.send_to(packet, to))
    }
}
