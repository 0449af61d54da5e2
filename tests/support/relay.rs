//! A UDP relay on loopback that delays, reorders and loses packets, and keeps a copy of each.
//!
//! Like a NAT, it gives each client a port of its own towards the server. It needs only the standard library.

#![allow(dead_code, reason = "each program that includes this uses a part of it")]

use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How soon the threads notice that the relay was dropped.
const NAP: Duration = Duration::from_millis(50);
/// Beyond this, packets are no longer kept.
const MOST_CAPTURED_BYTES: usize = 64 << 20;

/// What happens to packets. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    /// The mean delay, there and back.
    pub round_trip: Duration,
    /// Each way, a packet is up to this much early or late, and so may overtake others.
    pub jitter: Duration,
    /// The share of packets that is lost each way, from 0 to 1.
    pub loss: f64,
    /// Seeds the losses and the jitter.
    pub seed: u64,
}

impl Weather {
    /// 150 ms, 15 ms of jitter and 5% loss.
    pub fn bad(seed: u64) -> Self {
        Self { round_trip: Duration::from_millis(150), jitter: Duration::from_millis(15), loss: 0.05, seed }
    }
}

/// A packet that reached the relay, whether or not it went on.
#[derive(Clone, Debug)]
pub struct Packet {
    /// Whose it is.
    pub client: SocketAddr,
    /// Which way it went.
    pub is_to_server: bool,
    /// What it held.
    pub bytes: Vec<u8>,
}

#[derive(Default)]
struct State {
    weather: Weather,
    random: u64,
    /// By when they are due, and then by arrival.
    delayed: BTreeMap<(Instant, u64), Packet>,
    count: u64,
    captured: Vec<Packet>,
    captured_bytes: usize,
    /// Each client's socket towards the server.
    backs: HashMap<SocketAddr, Arc<UdpSocket>>,
}

struct Shared {
    front: UdpSocket,
    server: SocketAddr,
    state: Mutex<State>,
    has_news: Condvar,
    is_over: AtomicBool,
}

/// Runs until it is dropped.
pub struct Relay {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Relay {
    /// Begins to relay between any number of clients and `server`, which is on 127.0.0.1.
    pub fn start(server: SocketAddr, weather: Weather) -> Self {
        assert_eq!(server.ip(), Ipv4Addr::LOCALHOST, "the relay stays on loopback");
        let state = Mutex::new(State { weather, random: weather.seed, ..State::default() });
        let shared =
            Arc::new(Shared { front: socket(), server, state, has_news: Condvar::new(), is_over: false.into() });
        let (listener, carrier) = (Arc::clone(&shared), Arc::clone(&shared));
        let threads = vec![thread::spawn(move || listener.hear_clients()), thread::spawn(move || carrier.carry())];
        Self { shared, threads }
    }

    /// Where clients connect.
    pub fn address(&self) -> SocketAddr {
        self.shared.front.local_addr().unwrap()
    }

    /// Changes the weather, for packets that have yet to come.
    pub fn set(&self, weather: Weather) {
        let mut state = self.shared.state.lock().unwrap();
        (state.weather, state.random) = (weather, weather.seed);
    }

    /// Every packet so far, in order.
    pub fn captured(&self) -> Vec<Packet> {
        self.shared.state.lock().unwrap().captured.clone()
    }

    /// Whether any packet so far held these bytes.
    pub fn has_seen(&self, bytes: &[u8]) -> bool {
        let state = self.shared.state.lock().unwrap();
        state.captured.iter().any(|packet| packet.bytes.windows(bytes.len()).any(|window| window == bytes))
    }

    /// Delivers a packet at once, as if a client that the relay knows, or the server, had sent it.
    pub fn inject(&self, packet: &Packet) {
        self.shared.deliver(&self.shared.state.lock().unwrap(), packet);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.is_over.store(true, Ordering::Relaxed);
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Shared {
    fn hear_clients(&self) {
        thread::scope(|scope| {
            self.listen(&self.front, |client, bytes| {
                self.state.lock().unwrap().backs.entry(client).or_insert_with(|| {
                    let back = Arc::new(socket());
                    let heard = Arc::clone(&back);
                    scope.spawn(move || {
                        self.listen(&heard, |_, bytes| self.accept(Packet { client, is_to_server: false, bytes }));
                    });
                    back
                });
                self.accept(Packet { client, is_to_server: true, bytes });
            });
        });
    }

    fn listen(&self, socket: &UdpSocket, mut hear: impl FnMut(SocketAddr, Vec<u8>)) {
        let mut buffer = vec![0; 1 << 16];
        while !self.is_over.load(Ordering::Relaxed) {
            if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                hear(from, buffer[..length].to_vec());
            }
        }
    }

    fn accept(&self, packet: Packet) {
        let mut state = self.state.lock().unwrap();
        if state.captured_bytes < MOST_CAPTURED_BYTES {
            state.captured_bytes += packet.bytes.len();
            state.captured.push(packet.clone());
        }
        let Weather { round_trip, jitter, loss, .. } = state.weather;
        if state.draw() < loss {
            return;
        }
        let delay = (round_trip / 2 + jitter.mul_f64(2.0 * state.draw())).saturating_sub(jitter);
        if delay.is_zero() {
            return self.deliver(&state, &packet);
        }
        state.count += 1;
        let place = (Instant::now() + delay, state.count);
        state.delayed.insert(place, packet);
        self.has_news.notify_one();
    }

    fn carry(&self) {
        let mut state = self.state.lock().unwrap();
        while !self.is_over.load(Ordering::Relaxed) {
            let next = state.delayed.first_key_value().map(|((due, _), _)| *due);
            let wait = next.map_or(NAP, |due| due.saturating_duration_since(Instant::now()).min(NAP));
            if !wait.is_zero() {
                state = self.has_news.wait_timeout(state, wait).unwrap().0;
            } else if let Some((_, packet)) = state.delayed.pop_first() {
                self.deliver(&state, &packet);
            }
        }
    }

    fn deliver(&self, state: &State, packet: &Packet) {
        let back = &state.backs[&packet.client];
        let (socket, to) = if packet.is_to_server { (&**back, self.server) } else { (&self.front, packet.client) };
        let _ = socket.send_to(&packet.bytes, to);
    }
}

impl State {
    /// From 0 up to 1, by SplitMix64.
    fn draw(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    socket.set_read_timeout(Some(NAP)).unwrap();
    socket
}
