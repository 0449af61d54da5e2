//! The three channels of one connection: messages on one side, and the payloads of packets on the other.
//!
//! renet numbers, acknowledges and resends. It also disconnects when a channel's memory fills, so a sender may be only a
//! window of pieces ahead of what the receiver has taken in, and a receiver whose game is busy stops taking them in.
//!
//! A payload is a run of frames, each after its length in two bytes. A frame is one of renet's packets, or a pulse.

use std::fmt;
use std::time::{Duration, Instant};

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};
use serde::{Deserialize, Serialize};

use super::pace::{Pace, Timing};
use super::stream::{PIECE_BYTES, Stream};
use super::wire::Refusal;
use super::{Channel, LinkStats, MOST_BYTES_TO_CLIENT, MOST_BYTES_TO_SERVER, MOST_STATE_BYTES, screen};
use crate::codec::encode;

/// On renet's clock.
const RESEND: Duration = Duration::from_millis(250);
const PULSE_INTERVAL: Duration = Duration::from_millis(100);
/// How soon to transmit again without being told to: while a transfer is under way, and otherwise.
const BUSY_INTERVAL: Duration = Duration::from_millis(4);
const IDLE_INTERVAL: Duration = Duration::from_millis(25);
/// How long a farewell waits for the messages that were sent before it.
const FAREWELL_WAIT: Duration = Duration::from_millis(700);
/// The most new pieces that a channel sends at once, which a socket's buffer must hold.
const BURST_PIECES: usize = 32;
const MOST_PAYLOAD_BYTES: usize = 1210;
/// What a message counts for in an inbox, beyond its length.
const MESSAGE_WEIGHT: usize = 256;
/// The first byte of a pulse, which is none of renet's.
const PULSE: u8 = 0xff;
const RELIABLE: [Channel; 2] = [Channel::Control, Channel::Bulk];

/// Which end this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Server,
    Client,
}

/// How much one end takes from the other.
#[derive(Clone, Copy)]
struct Intake {
    message_bytes: usize,
    window_pieces: u64,
    /// Between two polls, for reliable messages and again for the others.
    inbox_bytes: usize,
    /// What may wait to be sent to it, on each reliable channel.
    backlog_bytes: usize,
}

const AT_SERVER: Intake =
    Intake { message_bytes: MOST_BYTES_TO_SERVER, window_pieces: 128, inbox_bytes: 128 << 10, backlog_bytes: 16 << 20 };
const AT_CLIENT: Intake =
    Intake { message_bytes: MOST_BYTES_TO_CLIENT, window_pieces: 1024, inbox_bytes: 8 << 20, backlog_bytes: 48 << 20 };

/// Why the channels can go on no longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Malformed,
    TooLong,
    Backlog,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "a packet was malformed",
            Self::TooLong => "a message was too long",
            Self::Backlog => "the link is too slow for what must be sent",
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Pulse {
    timing: Timing,
    /// The pieces taken in, on each reliable channel.
    credits: [u64; 2],
    farewell: Option<Refusal>,
}

/// One end.
pub struct Channels {
    renet: RenetClient,
    ours: Intake,
    theirs: Intake,
    streams: [Stream; 2],
    pace: Pace,
    inbox: Vec<(Channel, Vec<u8>)>,
    reliable_weight: usize,
    state_weight: usize,
    clock: Instant,
    transmitted_at: Option<Instant>,
    pulsed_at: Option<Instant>,
    /// Whether pieces have been taken in since the last transmission.
    owes_news: bool,
    /// Whether the game has sent anything since then.
    has_queued: bool,
    fault: Option<Fault>,
    parting: Option<(Refusal, Instant)>,
    farewell: Option<Refusal>,
}

impl Channels {
    pub fn new(side: Side, now: Instant) -> Self {
        let (ours, theirs) = if side == Side::Server { (AT_SERVER, AT_CLIENT) } else { (AT_CLIENT, AT_SERVER) };
        // A `RenetClient` is either end: it sends on the "client" channels.
        let mut renet = RenetClient::new(ConnectionConfig {
            available_bytes_per_tick: 256 << 10,
            client_channels_config: theirs.channels(),
            server_channels_config: ours.channels(),
        });
        renet.set_connected();
        Self {
            renet,
            ours,
            theirs,
            streams: Default::default(),
            pace: Pace::new(now),
            inbox: Vec::new(),
            reliable_weight: 0,
            state_weight: 0,
            clock: now,
            transmitted_at: None,
            pulsed_at: None,
            owes_news: false,
            has_queued: false,
            fault: None,
            parting: None,
            farewell: None,
        }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.fault.or(self.renet.is_disconnected().then_some(Fault::Malformed))
    }

    /// Why the other side is ending the connection, once it has said so.
    pub fn farewell(&self) -> Option<&Refusal> {
        self.farewell.as_ref()
    }

    /// Tells the other side why the connection ends, after what is waiting on [`Channel::Control`].
    pub fn part(&mut self, why: Refusal, now: Instant) {
        self.parting = Some((why, now + FAREWELL_WAIT));
    }

    pub fn send(&mut self, channel: Channel, message: Vec<u8>) {
        self.has_queued = true;
        if channel == Channel::State {
            if message.len() <= MOST_STATE_BYTES {
                self.renet.send_message(channel as u8, message);
            } else {
                tracing::warn!("dropped a message of {} bytes, too long for the state channel", message.len());
            }
        } else if message.len() > self.theirs.message_bytes {
            self.fault = Some(Fault::TooLong);
        } else if self.waiting(channel) + message.len() > self.theirs.backlog_bytes {
            self.fault = Some(Fault::Backlog);
        } else if self.fault.is_none() {
            self.streams[lane(channel)].write(&message);
        }
    }

    /// The bytes that are not yet acknowledged, or for [`Channel::State`] not yet sent.
    pub fn waiting(&self, channel: Channel) -> usize {
        let unsent = if channel == Channel::State { 0 } else { self.streams[lane(channel)].unsent_bytes() };
        unsent + self.in_flight(channel)
    }

    fn in_flight(&self, channel: Channel) -> usize {
        self.theirs.memory() - self.renet.channel_available_memory(channel as u8)
    }

    /// The messages that have come.
    pub fn take(&mut self) -> Vec<(Channel, Vec<u8>)> {
        let messages = std::mem::take(&mut self.inbox);
        (self.reliable_weight, self.state_weight) = (0, 0);
        self.fill_inbox();
        messages
    }

    /// Without the counts of bytes.
    pub fn stats(&self) -> LinkStats {
        let loss = self.renet.packet_loss().clamp(0.0, 1.0) as f32;
        LinkStats { round_trip: self.pace.round_trip(), loss, ..LinkStats::default() }
    }

    pub fn hear(&mut self, mut payload: &[u8], now: Instant) {
        self.advance(now);
        self.pace.received_packets += 1;
        while self.fault().is_none() && !payload.is_empty() {
            if next_frame(&mut payload).and_then(|frame| self.hear_frame(frame, now)).is_none() {
                self.fault = Some(Fault::Malformed);
            }
        }
        self.fill_inbox();
    }

    fn hear_frame(&mut self, frame: &[u8], now: Instant) -> Option<()> {
        if let Some(pulse) = frame.strip_prefix(&[PULSE]) {
            let pulse: Pulse = postcard::from_bytes(pulse).ok()?;
            for (stream, credit) in self.streams.iter_mut().zip(pulse.credits) {
                stream.credited = stream.credited.max((credit <= stream.cut).then_some(credit)?);
            }
            self.pace.hear(&pulse.timing, now);
            self.farewell = self.farewell.take().or(pulse.farewell);
            return Some(());
        }
        let window_end = |channel| self.streams[lane(channel)].joined + self.ours.window_pieces;
        screen::passes(frame, window_end).then(|| self.renet.process_packet(frame))
    }

    fn fill_inbox(&mut self) {
        while let Some(message) = self.renet.receive_message(Channel::State as u8) {
            if self.state_weight < self.ours.inbox_bytes {
                self.state_weight += message.len() + MESSAGE_WEIGHT;
                self.inbox.push((Channel::State, message.into()));
            }
        }
        for channel in RELIABLE {
            while self.fault.is_none()
                && self.reliable_weight < self.ours.inbox_bytes
                && let Some(piece) = self.renet.receive_message(channel as u8)
            {
                self.owes_news = true;
                let messages = self.streams[lane(channel)].join_piece(&piece, self.ours.message_bytes);
                self.fault = messages.is_none().then_some(Fault::TooLong);
                for message in messages.into_iter().flatten() {
                    self.reliable_weight += message.len() + MESSAGE_WEIGHT;
                    self.inbox.push((channel, message));
                }
            }
        }
    }

    pub fn has_queued(&self) -> bool {
        self.has_queued
    }

    /// Whether it is time to transmit, though the game has not asked for it.
    pub fn is_due(&self, now: Instant) -> bool {
        let is_busy = self.owes_news || RELIABLE.into_iter().any(|it| self.has_piece(it) && self.has_room(it));
        self.transmitted_at.is_none_or(|last| now >= last + if is_busy { BUSY_INTERVAL } else { IDLE_INTERVAL })
    }

    /// Whether there is a piece to send that the other side can take in.
    fn has_piece(&self, channel: Channel) -> bool {
        let stream = &self.streams[lane(channel)];
        stream.unsent_bytes() > 0 && stream.cut - stream.credited < self.theirs.window_pieces
    }

    /// Whether the link bears another. Credit may come before the acknowledgement that frees renet's memory.
    fn has_room(&self, channel: Channel) -> bool {
        self.in_flight(channel) + PIECE_BYTES <= self.pace.window().min(self.theirs.memory())
    }

    /// The payloads to send now.
    pub fn transmit(&mut self, now: Instant) -> Vec<Vec<u8>> {
        self.advance(now);
        (self.transmitted_at, self.has_queued) = (Some(now), false);
        for channel in RELIABLE {
            for _ in 0..BURST_PIECES {
                if self.has_piece(channel) && self.has_room(channel) {
                    self.renet.send_message(channel as u8, self.streams[lane(channel)].cut_piece());
                }
            }
            self.pace.is_pressed |= self.has_piece(channel) && !self.has_room(channel);
        }
        let mut payloads: Vec<Vec<u8>> = Vec::new();
        for frame in self.pulse(now).into_iter().chain(self.renet.get_packets_to_send()) {
            let length = (frame.len() as u16).to_le_bytes();
            match payloads.iter_mut().rev().take(4).find(|it| it.len() + 2 + frame.len() <= MOST_PAYLOAD_BYTES) {
                Some(payload) => payload.extend(length.iter().chain(&frame)),
                None => payloads.push([&length[..], &frame].concat()),
            }
        }
        self.pace.sent_packets += payloads.len() as u64;
        payloads
    }

    fn pulse(&mut self, now: Instant) -> Option<Vec<u8>> {
        let control = &self.streams[lane(Channel::Control)];
        let is_settled = control.unsent_bytes() == 0 && control.credited == control.cut;
        let farewell = self.parting.as_ref().filter(|(_, by)| is_settled || now >= *by).map(|(why, _)| why.clone());
        let is_due = self.pulsed_at.is_none_or(|last| now >= last + PULSE_INTERVAL);
        (std::mem::take(&mut self.owes_news) || is_due || farewell.is_some()).then(|| {
            self.pulsed_at = Some(now);
            let credits = self.streams.each_ref().map(|stream| stream.joined);
            encode(&(PULSE, Pulse { timing: self.pace.timing(now), credits, farewell }))
        })
    }

    /// renet's time for a resend is fixed, so its clock runs at whatever speed makes that suit the round trip.
    fn advance(&mut self, now: Instant) {
        let speed = RESEND.div_duration_f64(self.pace.resend_time().unwrap_or(RESEND));
        self.renet.update(now.saturating_duration_since(self.clock).mul_f64(speed));
        self.clock = self.clock.max(now);
    }
}

impl Intake {
    fn memory(self) -> usize {
        self.window_pieces as usize * PIECE_BYTES
    }

    fn channels(self) -> Vec<ChannelConfig> {
        let reliable = SendType::ReliableOrdered { resend_time: RESEND };
        let config = |channel: Channel| ChannelConfig {
            channel_id: channel as u8,
            max_memory_usage_bytes: self.memory(),
            send_type: if channel == Channel::State { SendType::Unreliable } else { reliable.clone() },
        };
        [Channel::Control, Channel::State, Channel::Bulk].map(config).into()
    }
}

/// The place of a reliable channel's stream.
fn lane(channel: Channel) -> usize {
    usize::from(channel == Channel::Bulk)
}

fn next_frame<'a>(payload: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = payload.split_off(..2)?;
    payload.split_off(..usize::from(u16::from_le_bytes([length[0], length[1]])))
}
