//! Channels inside a tunnel: one end of a connection, at a server or at a client.

use std::time::{Duration, Instant};

use super::LinkStats;
use super::budget::{Budget, Rate};
use super::channels::{Channels, Side};
use super::tunnel::{Heard, Tunnel};

/// The packets that a server reads from one client, which is several times what a client sends.
const CLIENT_PACKETS: Rate = Rate::per_second(1000, 1000);
/// Those of UDP and IPv4.
const HEADER_BYTES: u64 = 28;
/// A goodbye is not acknowledged, so it goes several times.
const GOODBYES: usize = 4;

/// Sends a packet to the other end.
pub(super) type Post<'a> = &'a dyn Fn(&[u8]);

pub(super) struct Connection {
    pub channels: Channels,
    tunnel: Tunnel,
    side: Side,
    began: Instant,
    clock: Instant,
    /// When data last came. Nothing forged or repeated counts.
    heard_at: Option<Instant>,
    has_heard_goodbye: bool,
    budget: Budget,
    sent_bytes: u64,
    received_bytes: u64,
}

impl Connection {
    pub fn new(side: Side, tunnel: Tunnel, now: Instant) -> Self {
        Self {
            channels: Channels::new(side, now),
            tunnel,
            side,
            began: now,
            clock: now,
            heard_at: None,
            has_heard_goodbye: false,
            budget: Budget::default(),
            sent_bytes: 0,
            received_bytes: 0,
        }
    }

    /// Whether the other side has sent data, and so has finished the handshake too.
    pub fn is_confirmed(&self) -> bool {
        self.heard_at.is_some()
    }

    pub fn has_heard_goodbye(&self) -> bool {
        self.has_heard_goodbye
    }

    pub fn silence(&self, now: Instant) -> Duration {
        now.saturating_duration_since(self.heard_at.unwrap_or(self.began))
    }

    pub fn stats(&self) -> LinkStats {
        LinkStats { sent_bytes: self.sent_bytes, received_bytes: self.received_bytes, ..self.channels.stats() }
    }

    pub fn hear(&mut self, packet: &mut [u8], now: Instant, post: Post) {
        match self.tunnel.hear(packet) {
            Heard::Nothing => return,
            Heard::Reply(reply) => self.send(&reply, post),
            Heard::Goodbye => self.has_heard_goodbye = true,
            // Only what is authentic is charged, or a forger could spend a player's budget.
            Heard::Payload(payload) => {
                self.heard_at = Some(now);
                if self.side == Side::Client || self.budget.take(CLIENT_PACKETS, now) {
                    self.channels.hear(&payload, now);
                }
            }
        }
        self.received_bytes += packet.len() as u64 + HEADER_BYTES;
    }

    /// Sends whatever time has made due.
    pub fn keep_up(&mut self, now: Instant, post: Post) {
        if let Some(packet) = self.tunnel.advance(now.saturating_duration_since(self.clock)) {
            self.send(&packet, post);
        }
        self.clock = self.clock.max(now);
        if self.channels.is_due(now) {
            self.transmit(now, post);
        }
    }

    /// renet has an acknowledgement to send whenever it is asked, so it is not asked for nothing.
    pub fn flush(&mut self, now: Instant, post: Post) {
        if self.channels.has_queued() {
            self.transmit(now, post);
        }
    }

    fn transmit(&mut self, now: Instant, post: Post) {
        // netcode repeats the last packet of its handshake only while the server sends nothing else.
        let may_speak = if self.side == Side::Server { self.is_confirmed() } else { self.tunnel.is_open() };
        if !may_speak {
            return;
        }
        for payload in self.channels.transmit(now) {
            if let Some(packet) = self.tunnel.seal(&payload) {
                self.sent_bytes += packet.len() as u64 + HEADER_BYTES;
                post(packet);
            }
        }
    }

    pub fn say_goodbye(&mut self, post: Post) {
        if let Some(packet) = self.tunnel.shut() {
            (0..GOODBYES).for_each(|_| self.send(&packet, post));
        }
    }

    fn send(&mut self, packet: &[u8], post: Post) {
        self.sent_bytes += packet.len() as u64 + HEADER_BYTES;
        post(packet);
    }
}
