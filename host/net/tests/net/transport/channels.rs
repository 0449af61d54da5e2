//! The channels alone, on a clock of the test's and a simulated wire.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use tidelock_net::transport::layers::{Channels, Fault, Side};
use tidelock_net::transport::{Channel, MOST_BYTES_TO_SERVER, MOST_STATE_BYTES};

use super::Damage;
use crate::seeded;

const STEP: Duration = Duration::from_millis(2);

/// A server and a client, 150 ms apart. Towards the client there is a bottleneck, with a queue of a second.
struct Pair {
    server: Channels,
    client: Channels,
    now: Instant,
    loss_percent: u64,
    bytes_per_second: f64,
    bottleneck_free_at: Instant,
    /// By when they are due; with whether they are for the client.
    on_the_way: BTreeMap<(Instant, u64), (bool, Vec<u8>)>,
    random: u64,
    longest_payload: usize,
}

impl Pair {
    fn new(loss_percent: u64, bytes_per_second: f64) -> Self {
        let now = Instant::now();
        Self {
            server: Channels::new(Side::Server, now),
            client: Channels::new(Side::Client, now),
            now,
            loss_percent,
            bytes_per_second,
            bottleneck_free_at: now,
            on_the_way: BTreeMap::new(),
            random: 1,
            longest_payload: 0,
        }
    }

    fn step(&mut self) {
        self.now += STEP;
        while let Some(entry) = self.on_the_way.first_entry().filter(|entry| entry.key().0 <= self.now) {
            let (is_for_client, payload) = entry.remove();
            if is_for_client { &mut self.client } else { &mut self.server }.hear(&payload, self.now);
        }
        for is_for_client in [true, false] {
            let sender = if is_for_client { &mut self.server } else { &mut self.client };
            let payloads = if sender.is_due(self.now) { sender.transmit(self.now) } else { Vec::new() };
            payloads.into_iter().for_each(|payload| self.carry(is_for_client, payload));
        }
        assert_eq!((self.server.fault(), self.client.fault()), (None, None));
    }

    fn carry(&mut self, is_for_client: bool, payload: Vec<u8>) {
        self.longest_payload = self.longest_payload.max(payload.len());
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let mut leaves = self.now;
        if is_for_client {
            if self.queue() > Duration::from_secs(1) {
                return;
            }
            leaves += self.queue() + Duration::from_secs_f64(payload.len() as f64 / self.bytes_per_second);
            self.bottleneck_free_at = leaves;
        }
        if (self.random >> 33) % 100 >= self.loss_percent {
            let due = leaves + Duration::from_millis(60 + (self.random >> 48) % 31);
            self.on_the_way.insert((due, self.random), (is_for_client, payload));
        }
    }

    fn queue(&self) -> Duration {
        self.bottleneck_free_at.saturating_duration_since(self.now)
    }

    /// Keeps the bulk channel busy, and gives the bytes that arrived in a second, and the mean wait at the bottleneck.
    fn download(&mut self, seconds: u32) -> (f64, Duration) {
        let (mut bytes, mut waited, steps) = (0, Duration::ZERO, seconds * 500);
        for _ in 0..steps {
            while self.server.waiting(Channel::Bulk) < 512 << 10 {
                self.server.send(Channel::Bulk, vec![7; 16 << 10]);
            }
            self.step();
            bytes += self.client.take().iter().map(|(_, message)| message.len()).sum::<usize>();
            waited += self.queue();
        }
        (bytes as f64 / f64::from(seconds), waited / steps)
    }
}

fn message(number: usize) -> Vec<u8> {
    let length = [0, 1, 1175, 1176, 1177, 1180, 2400, 40, 9000][number % 9];
    (0..length).map(|place| (place * 7 + number) as u8).collect()
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes()[..], bytes].concat()
}

#[test]
fn reliable_messages_arrive_whole_once_and_in_order_despite_heavy_loss() {
    let mut pair = Pair::new(25, 1e7);
    let sent: Vec<_> = (0..90).map(message).collect();
    for message in &sent {
        pair.server.send(Channel::Bulk, message.clone());
        pair.client.send(Channel::Control, message.clone());
    }
    (0..20_000).for_each(|_| pair.step());
    for (end, channel) in [(&mut pair.client, Channel::Bulk), (&mut pair.server, Channel::Control)] {
        let heard = [end.take(), end.take()].concat();
        assert!(heard.iter().all(|it| it.0 == channel) && heard.iter().map(|it| &it.1).eq(&sent));
        assert_eq!(end.waiting(Channel::Bulk) + end.waiting(Channel::Control), 0);
    }
}

#[test]
fn a_download_goes_fast_through_random_loss_and_the_link_is_measured() {
    let mut pair = Pair::new(5, 1e7);
    let (rate, _) = pair.download(8);
    let stats = pair.server.stats();
    assert!(rate > 1e6, "{rate} bytes a second");
    assert!((135..180).contains(&stats.round_trip.as_millis()) && (0.03..0.08).contains(&stats.loss), "{stats:?}");
    // With the headers of netcode, UDP and IPv6, that is the 1280 bytes that every link must carry.
    assert!(pair.longest_payload + 20 + 48 <= 1280, "{}", pair.longest_payload);
}

#[test]
fn a_download_fills_a_slow_link_without_drowning_it() {
    let mut pair = Pair::new(0, 100_000.0);
    pair.download(10);
    let (rate, wait) = pair.download(20);
    assert!(rate > 70_000.0 && wait < Duration::from_millis(150), "{rate} bytes a second, after {wait:?}");
}

#[test]
fn a_game_that_does_not_poll_holds_the_sender_back_and_loses_nothing() {
    let mut pair = Pair::new(0, 1e7);
    (0..1000).for_each(|number| pair.client.send(Channel::Control, vec![number as u8; 1000]));
    (0..5000).for_each(|_| pair.step());
    assert!(pair.client.waiting(Channel::Control) > 700_000);
    let mut heard = Vec::new();
    for _ in 0..5000 {
        heard.extend(pair.server.take());
        pair.step();
    }
    assert!(heard.into_iter().eq((0..1000).map(|number| (Channel::Control, vec![number as u8; 1000]))));
}

#[test]
fn a_flood_of_tiny_messages_gives_the_server_only_so_many_at_a_poll() {
    let mut pair = Pair::new(0, 1e7);
    for _ in 0..50_000 {
        pair.client.send(Channel::Control, Vec::new());
        pair.client.send(Channel::State, Vec::new());
    }
    (0..500).for_each(|_| pair.step());
    assert!((512..1400).contains(&pair.server.take().len()));
}

#[test]
fn too_much_to_send_is_a_fault_but_on_the_state_channel_a_loss() {
    let mut pair = Pair::new(0, 1e7);
    pair.server.send(Channel::State, vec![1; MOST_STATE_BYTES + 1]);
    pair.server.send(Channel::State, vec![2; MOST_STATE_BYTES]);
    (0..100).for_each(|_| pair.step());
    assert!(pair.client.take() == [(Channel::State, vec![2; MOST_STATE_BYTES])]);
    pair.client.send(Channel::Control, vec![0; MOST_BYTES_TO_SERVER + 1]);
    (0..49).for_each(|_| pair.server.send(Channel::Control, vec![0; 1 << 20]));
    assert_eq!((pair.client.fault(), pair.server.fault()), (Some(Fault::TooLong), Some(Fault::Backlog)));
}

#[test]
fn packets_that_would_crash_renet_or_fill_its_memory_are_faults() {
    let whole_slice = |kind: u8, channel: u8| [&[kind, 0, channel, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    let cases = [
        ("slice 9 of 2", whole_slice(2, 0), Fault::Malformed),
        ("the same, unreliable", whole_slice(3, 1), Fault::Malformed),
        ("an empty message from the far future", vec![0, 0, 0, 0, 1, 0xbf, 0xff, 0xff, 0xff, 0], Fault::Malformed),
        ("an unknown channel", vec![1, 0, 9, 0, 0], Fault::Malformed),
        ("credit for what was never sent", vec![0xff, 1, 1, 0, 5, 0, 0], Fault::Malformed),
        ("a message of 4 GiB", vec![0, 0, 0, 0, 1, 0, 4, 0xff, 0xff, 0xff, 0xff], Fault::TooLong),
    ];
    for (what, packet, fault) in cases {
        for side in [Side::Server, Side::Client] {
            let mut channels = Channels::new(side, Instant::now());
            channels.hear(&frame(&packet), Instant::now());
            assert_eq!(channels.fault(), Some(fault), "{what}");
        }
    }
}

#[test]
fn scattered_packet_numbers_end_the_connection_rather_than_pile_up() {
    let now = Instant::now();
    let mut server = Channels::new(Side::Server, now);
    for sequence in (0..2000u16).rev() {
        let [high, low] = (0x4000 | (sequence * 2)).to_be_bytes();
        server.hear(&frame(&[1, high, low, 1, 0, 0]), now);
    }
    server.transmit(now);
    assert_eq!(server.fault(), Some(Fault::Malformed));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_payload_from_an_authenticated_peer_crashes_the_channels(
        is_server in any::<bool>(),
        damages in prop::collection::vec(Damage::any(), 12),
        loose_frame in prop::collection::vec(prop_oneof![0..5u8, any::<u8>()], 0..24),
    ) {
        let mut now = Instant::now();
        let sides = if is_server { [Side::Server, Side::Client] } else { [Side::Client, Side::Server] };
        let [mut victim, mut peer] = sides.map(|side| Channels::new(side, now));
        for (round, damage) in damages.iter().enumerate() {
            now += Duration::from_millis(110);
            let channel = [Channel::Control, Channel::State, Channel::Bulk][round % 3];
            peer.send(channel, vec![round as u8; round * 90]);
            victim.send(channel, vec![round as u8; 900]);
            // Only a few are damaged, since the first fault ends the matter.
            let damage = if round % 4 == 3 { damage } else { &Damage::None };
            peer.transmit(now).iter().for_each(|payload| victim.hear(&damage.apply(payload), now));
            victim.transmit(now).iter().for_each(|payload| peer.hear(payload, now));
        }
        victim.hear(&frame(&loose_frame), now);
        victim.transmit(now);
        let stats = victim.stats();
        prop_assert!((0.0..=1.0).contains(&stats.loss) && stats.round_trip <= Duration::from_secs(5));
        prop_assert!(victim.take().iter().map(|(_, message)| message.len()).sum::<usize>() < 8000);
    }
}
