//! A client's connection, and the thread that attends to it.

use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::address::{Tray, dial};
use super::caller::{Caller, persist};
use super::channels::Side;
use super::connection::Connection;
use super::{Channel, Credentials, Ending, LinkStats, Patience, lock};

/// How long a client that leaves waits for its last messages on [`Channel::Control`] to be acknowledged.
const LAST_WORDS: Duration = Duration::from_millis(600);
/// netcode's handshake, and the first data, take three round trips.
const ENTRY_WAITS: u32 = 2;

/// Where a [`Link`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkState {
    /// The handshake is under way.
    Connecting {
        /// From 1 to [`ATTEMPTS`](super::ATTEMPTS).
        attempt: u32,
    },
    /// Messages pass.
    Connected,
    /// For good. [`Link::poll`] still gives what came before.
    Ended(Ending),
}

struct Line {
    state: LinkState,
    connection: Option<Connection>,
    /// What was sent while connecting.
    early: Vec<(Channel, Vec<u8>)>,
}

struct Shared {
    socket: OnceLock<UdpSocket>,
    line: Mutex<Line>,
    is_leaving: AtomicBool,
}

/// A connection to a server. Dropping it says goodbye.
pub struct Link {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    /// Begins to connect, and returns at once. A refusal ends it; silence is met with four more attempts.
    pub fn connect(server: SocketAddr, credentials: Credentials) -> Self {
        Self::connect_with(server, credentials, Patience::default())
    }

    /// The same, with other waits.
    pub fn connect_with(server: SocketAddr, credentials: Credentials, patience: Patience) -> Self {
        let line = Line { state: LinkState::Connecting { attempt: 1 }, connection: None, early: Vec::new() };
        let shared = Arc::new(Shared { socket: OnceLock::new(), line: line.into(), is_leaving: false.into() });
        let attendant = Arc::clone(&shared);
        let spawned = thread::Builder::new().name("client socket".to_owned()).spawn(move || {
            let outcome = attendant.attend(server, &credentials, patience);
            // Whoever sees the end may join again, and must find the identity's file unlocked.
            drop(credentials);
            if let Err(ending) = outcome {
                lock(&attendant.line).state = LinkState::Ended(ending);
            }
        });
        let thread = spawned.map_err(|error| lock(&shared.line).state = LinkState::Ended(error.into())).ok();
        Self { shared, thread }
    }

    /// Where it stands.
    pub fn state(&self) -> LinkState {
        lock(&self.shared.line).state.clone()
    }

    /// The messages that have come since the last call.
    pub fn poll(&self) -> Vec<(Channel, Vec<u8>)> {
        lock(&self.shared.line).established().map(|connection| connection.channels.take()).unwrap_or_default()
    }

    /// Queues a message. A reliable one waits for the connection to be made.
    pub fn send(&self, channel: Channel, message: Vec<u8>) {
        let line = &mut *lock(&self.shared.line);
        match (&line.state, &mut line.connection) {
            (LinkState::Connected, Some(connection)) => connection.channels.send(channel, message),
            (LinkState::Connecting { .. }, _) if channel != Channel::State => line.early.push((channel, message)),
            _ => {}
        }
    }

    /// Sends what is queued now, rather than within some 30 ms.
    pub fn flush(&self) {
        if let Some(connection) = lock(&self.shared.line).established() {
            connection.flush(Instant::now(), &self.shared.post());
        }
    }

    /// How it fares.
    pub fn stats(&self) -> LinkStats {
        lock(&self.shared.line).established().map(|connection| connection.stats()).unwrap_or_default()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.shared.is_leaving.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

impl Line {
    fn established(&mut self) -> Option<&mut Connection> {
        self.connection.as_mut().filter(|_| !matches!(self.state, LinkState::Connecting { .. }))
    }
}

impl Shared {
    /// Returns when the connection ends, with `Ok` if this side left.
    fn attend(&self, server: SocketAddr, credentials: &Credentials, patience: Patience) -> Result<(), Ending> {
        let socket = dial(server)?;
        let socket = self.socket.get_or_init(|| socket);
        persist(|attempt| {
            lock(&self.line).state = LinkState::Connecting { attempt };
            let tunnel = Caller::new(socket, patience.answer, &self.is_leaving).apply(credentials)?;
            lock(&self.line).connection = Some(Connection::new(Side::Client, tunnel, Instant::now()));
            let outcome = self.converse(socket, patience);
            if let Some(connection) = &mut lock(&self.line).connection {
                connection.say_goodbye(&self.post());
            }
            outcome
        })
    }

    fn converse(&self, socket: &UdpSocket, patience: Patience) -> Result<(), Ending> {
        let (mut tray, mut leave_by) = (Tray::new(), None);
        loop {
            let received = tray.receive(socket);
            let Line { state, connection: Some(connection), early } = &mut *lock(&self.line) else { return Ok(()) };
            let now = Instant::now();
            if let Some((packet, _)) = received {
                connection.hear(packet, now, &self.post());
            }
            if let Some(ending) = ending_of(connection, now, patience) {
                return Err(ending);
            }
            if connection.is_confirmed() && *state != LinkState::Connected {
                *state = LinkState::Connected;
                early.drain(..).for_each(|(channel, message)| connection.channels.send(channel, message));
            }
            connection.keep_up(now, &self.post());
            if self.is_leaving.load(Ordering::Relaxed)
                && (connection.channels.waiting(Channel::Control) == 0
                    || now > *leave_by.get_or_insert(now + LAST_WORDS))
            {
                return Ok(());
            }
        }
    }

    /// A packet that cannot be sent is one more that is lost.
    fn post(&self) -> impl Fn(&[u8]) {
        |packet| drop(self.socket.get().map(|socket| socket.send(packet)))
    }
}

fn ending_of(connection: &Connection, now: Instant, patience: Patience) -> Option<Ending> {
    if let Some(farewell) = connection.channels.farewell() {
        Some(farewell.clone().into())
    } else if let Some(fault) = connection.channels.fault() {
        Some(Ending::Broken(fault.to_string()))
    } else if connection.has_heard_goodbye() {
        Some(Ending::Dismissed(String::new()))
    } else if connection.is_confirmed() {
        (connection.silence(now) > patience.silence).then_some(Ending::TimedOut)
    } else {
        (connection.silence(now) > patience.answer * ENTRY_WAITS).then_some(Ending::NoAnswer)
    }
}
