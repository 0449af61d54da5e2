//! The search for servers: a greeting to some addresses, broadcast ones as a rule, and a query to whoever answers.

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::address::{Tray, bind_any_port};
use super::wire::{Answer, PARTS_AT_ONCE, Puzzle, Question};
use super::{Ending, Status, lock};
use crate::random_number;

const ROUND: Duration = Duration::from_secs(1);
/// A server that has been silent for so long is taken off the list.
const MEMORY: Duration = Duration::from_secs(4);
const MOST_SERVERS: usize = 256;
/// Stands for the name of a server whose status cannot be read. Joining it says which side is older.
const OTHER_VERSION: &str = "(another version of Tidelock)";

/// A server that answered.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// Where to join it.
    pub address: SocketAddr,
    /// What it says of itself.
    pub status: Status,
    /// How long it took to answer.
    pub round_trip: Duration,
}

struct Sighting {
    server_id: u64,
    asked_at: Instant,
    puzzle: Puzzle,
    found: Option<Found>,
}

impl Sighting {
    fn new(server_id: u64, found: Option<Found>) -> Self {
        Self { server_id, asked_at: Instant::now(), puzzle: Puzzle::default(), found }
    }
}

type Sightings = Mutex<BTreeMap<SocketAddr, Sighting>>;

/// Looks for servers, once a second, until it is dropped.
pub struct Browser(Arc<Sightings>);

impl Browser {
    /// Begins to ask these addresses: see [`search_targets`](super::search_targets).
    pub fn search(targets: Vec<SocketAddr>) -> io::Result<Self> {
        let sightings = Arc::default();
        let (v4, v6): (Vec<_>, Vec<_>) = targets.into_iter().partition(SocketAddr::is_ipv4);
        for targets in [v4, v6].into_iter().filter(|targets| !targets.is_empty()) {
            let (is_ipv6, is_local) = (targets[0].is_ipv6(), targets.iter().all(|target| target.ip().is_loopback()));
            let socket = bind_any_port(is_ipv6, is_local)?;
            if !is_ipv6 && !is_local {
                socket.set_broadcast(true)?;
            }
            let sightings = Arc::downgrade(&sightings);
            thread::Builder::new()
                .name("server search".to_owned())
                .spawn(move || look(&socket, &targets, &sightings))?;
        }
        Ok(Self(sightings))
    }

    /// The servers that are answering, by address. One on this machine is listed once, at its loopback address.
    pub fn found(&self) -> Vec<Found> {
        let sightings = lock(&self.0);
        let all = || sightings.values().filter_map(|sighting| Some((sighting.server_id, sighting.found.as_ref()?)));
        let is_local = |found: &Found| found.address.ip().is_loopback();
        let local: Vec<u64> = all().filter(|(_, found)| is_local(found)).map(|(id, _)| id).collect();
        all().filter(|(id, found)| is_local(found) || !local.contains(id)).map(|(_, found)| found.clone()).collect()
    }
}

fn look(socket: &UdpSocket, targets: &[SocketAddr], sightings: &Weak<Sightings>) {
    let (nonce, mut tray, mut next_round) = (random_number(), Tray::new(), Instant::now());
    while let Some(sightings) = sightings.upgrade() {
        if Instant::now() >= next_round {
            next_round = Instant::now() + ROUND;
            lock(&sightings).retain(|_, sighting| sighting.asked_at.elapsed() < MEMORY);
            // A machine without a network cannot broadcast, and still finds its own servers.
            targets.iter().for_each(|target| drop(socket.send_to(&Question::Hello.to_packet(nonce), target)));
        }
        let Some((packet, address)) = tray.receive(socket) else { continue };
        let mut sightings = lock(&sightings);
        let is_due = match sightings.get(&address) {
            Some(known) => known.asked_at.elapsed() > ROUND / 2,
            None => sightings.len() < MOST_SERVERS,
        };
        match Answer::from_packet(packet, nonce) {
            Some(Ok(Answer::Cookie { cookie, server_id, .. })) if is_due => {
                let found = sightings.remove(&address).and_then(|known| known.found);
                sightings.insert(address, Sighting::new(server_id, found));
                let _ = socket.send_to(&Question::Status { cookie }.to_packet(nonce), address);
            }
            Some(Err(Ending::Version { .. })) if is_due => {
                let status = Status { name: OTHER_VERSION.to_owned(), ..Status::default() };
                let found = Found { address, status, round_trip: (next_round - ROUND).elapsed() };
                sightings.insert(address, Sighting::new(random_number(), Some(found)));
            }
            Some(Ok(part @ Answer::Part { count, .. })) if usize::from(count) <= PARTS_AT_ONCE => {
                if let Some(sighting) = sightings.get_mut(&address)
                    && let Some(status) = sighting.puzzle.add(part).and_then(|bytes| Status::from_bytes(&bytes))
                {
                    sighting.found = Some(Found { address, status, round_trip: sighting.asked_at.elapsed() });
                }
            }
            _ => {}
        }
    }
}
