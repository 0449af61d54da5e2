//! The round trip, and the congestion control that renet lacks.
//!
//! The bytes in flight on a reliable channel are held to a window. It shrinks when packets begin to queue, or when many
//! are lost. A few lost at random, as on a radio link, leave it alone.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

const FIRST_WINDOW: usize = 48 << 10;
const LEAST_WINDOW: usize = 4 << 10;
const MOST_WINDOW: usize = 1 << 20;
/// A round trip that is this much above the shortest has stood in a queue.
const QUEUE_DELAY: Duration = Duration::from_millis(80);
const HEAVY_LOSS: f64 = 0.2;
/// Loss is judged on no fewer packets.
const LEAST_SAMPLE: u64 = 32;
const LONGEST_TRIP: Duration = Duration::from_secs(5);

/// A moment at the sender: its clock, and how many packets it had sent.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Stamp {
    micros: u64,
    packets: u64,
}

/// The other side's latest stamp, how many of its packets had come by then, and how long ago that was.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Echo {
    stamp: Stamp,
    received: u64,
    held_micros: u64,
}

/// What each side tells the other, several times a second.
#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    stamp: Stamp,
    echo: Option<Echo>,
}

pub(super) struct Pace {
    began: Instant,
    pub sent_packets: u64,
    pub received_packets: u64,
    /// Whether the window has held anything back since it was last judged.
    pub is_pressed: bool,
    window: usize,
    round_trip: Option<Duration>,
    shortest_trip: Duration,
    to_echo: Option<(Echo, Instant)>,
    judged_at: Instant,
    /// Where the present sample of loss begins.
    counted: Echo,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self {
            began: now,
            sent_packets: 0,
            received_packets: 0,
            is_pressed: false,
            window: FIRST_WINDOW,
            round_trip: None,
            shortest_trip: LONGEST_TRIP,
            to_echo: None,
            judged_at: now,
            counted: Echo::default(),
        }
    }

    pub fn window(&self) -> usize {
        self.window
    }

    pub fn round_trip(&self) -> Duration {
        self.round_trip.unwrap_or_default()
    }

    /// A round trip, its jitter, and the wait for a packet to carry the acknowledgement.
    pub fn resend_time(&self) -> Option<Duration> {
        self.round_trip.map(|trip| (trip * 5 / 4 + Duration::from_millis(60)).max(Duration::from_millis(100)))
    }

    pub fn timing(&self, now: Instant) -> Timing {
        let echo = self.to_echo.map(|(echo, heard)| Echo { held_micros: micros(heard, now), ..echo });
        Timing { stamp: Stamp { micros: micros(self.began, now), packets: self.sent_packets }, echo }
    }

    pub fn hear(&mut self, timing: &Timing, now: Instant) {
        if self.to_echo.is_some_and(|(echo, _)| echo.stamp.micros >= timing.stamp.micros) {
            return;
        }
        self.to_echo = Some((Echo { stamp: timing.stamp, received: self.received_packets, held_micros: 0 }, now));
        let Some(echo) = timing.echo else { return };
        let trip = micros(self.began, now).saturating_sub(echo.stamp.micros).saturating_sub(echo.held_micros);
        let trip = Duration::from_micros(trip).min(LONGEST_TRIP);
        let smoothed = self.round_trip.map_or(trip, |before| (before * 7 + trip) / 8);
        (self.round_trip, self.shortest_trip) = (Some(smoothed), self.shortest_trip.min(trip));
        if now >= self.judged_at + smoothed.max(Duration::from_millis(50)) {
            self.judged_at = now;
            self.judge(echo, smoothed.min(trip));
        }
    }

    fn judge(&mut self, echo: Echo, trip: Duration) {
        let sent = echo.stamp.packets.saturating_sub(self.counted.stamp.packets);
        let arrived = echo.received.saturating_sub(self.counted.received);
        let is_lossy = sent >= LEAST_SAMPLE && (arrived as f64) < sent as f64 * (1.0 - HEAVY_LOSS);
        if sent >= LEAST_SAMPLE {
            self.counted = echo;
        }
        if std::mem::take(&mut self.is_pressed) {
            let is_congested = is_lossy || trip > self.shortest_trip + QUEUE_DELAY;
            let window = if is_congested { self.window * 2 / 3 } else { self.window * 5 / 4 };
            self.window = window.clamp(LEAST_WINDOW, MOST_WINDOW);
        }
        // A route may have become longer for good.
        self.shortest_trip += Duration::from_micros(500);
    }
}

fn micros(from: Instant, to: Instant) -> u64 {
    to.saturating_duration_since(from).as_micros() as u64
}
