//! Keeping a client in step with its server.

use std::collections::VecDeque;
use std::time::Instant;

use tidelock_sim::TICK_SECONDS;

/// By how many ticks the newest state should be ahead of the one shown, when it is late.
const MARGIN: i64 = 2;
/// How many ticks may be shown beyond the newest.
const MOST_AHEAD: u64 = 2;
/// Further behind than this, it does not wait to be sure before it catches up.
const MOST_BEHIND: u64 = 60;
/// How many ticks of arrivals it remembers, and how many it needs before it shortens the delay.
const REMEMBERED: usize = 150;
const RECENT: usize = 30;
/// A lasting change of more ticks than this is made in one jump.
const LEAP: i64 = 8;
/// Ticks between two small changes of the delay.
const SETTLING: u32 = 5;

/// The ticks over which a server's rate is measured, and how many such measures are kept.
const BATCH: u32 = 15;
const BATCHES: usize = 5;
/// Above this share of its speed, a server is taken to be keeping up.
const KEEPING_UP: f64 = 0.96;

/// The factor on a client's clock that brings the `surplus` frames in its server's queue to none.
pub fn nudge(surplus: f32) -> f64 {
    // Gentle enough not to swing with a round trip of a second.
    (1.0 - 0.015 * f64::from(surplus)).clamp(0.75, 1.25)
}

/// Chooses the tick that a client shows: the latest for which state nearly always arrives in time.
#[derive(Debug, Default)]
pub struct Playhead {
    shown: Option<u64>,
    /// The client's own ticks.
    count: i64,
    /// The newest tick less `count`, at each of the last ticks. Only jitter and drift change it.
    leads: VecDeque<i64>,
    settling: u32,
}

impl Playhead {
    /// The tick that it last chose.
    pub fn shown(&self) -> Option<u64> {
        self.shown
    }

    /// Chooses the next tick, given the `newest` that has arrived. It is never less than the last.
    pub fn advance(&mut self, newest: u64, is_paused: bool) -> u64 {
        self.count += 1;
        self.settling = self.settling.saturating_sub(1);
        let next = match self.shown {
            Some(shown) if newest <= shown + MOST_BEHIND && !is_paused => self.follow(shown, newest),
            Some(shown) if newest <= shown + MOST_BEHIND => {
                self.leads.clear();
                shown + u64::from(shown < newest)
            }
            _ => {
                self.leads.clear();
                newest.saturating_sub(MARGIN as u64 + 1)
            }
        };
        *self.shown.insert(next)
    }

    fn follow(&mut self, shown: u64, newest: u64) -> u64 {
        if shown >= newest + MOST_AHEAD {
            // A stall says nothing of the jitter.
            return shown;
        }
        if self.leads.len() == REMEMBERED {
            self.leads.pop_front();
        }
        self.leads.push_back(newest as i64 - self.count);
        let low = self.low_lead();
        if self.leads.iter().rev().take(RECENT).all(|lead| *lead > low + LEAP) {
            self.leads.drain(..self.leads.len().saturating_sub(RECENT));
        }
        let early = self.low_lead() + self.count - MARGIN - (shown as i64 + 1);
        let change = match early {
            _ if self.settling > 0 => 0,
            ..0 => -1,
            _ if self.leads.len() < RECENT => 0,
            0..=1 => 0,
            2..=LEAP => 1,
            _ => early,
        };
        if change != 0 {
            self.settling = SETTLING;
        }
        (shown + 1).saturating_add_signed(change).min(newest + MOST_AHEAD)
    }

    /// The lead that all but a twentieth of the ticks had.
    fn low_lead(&self) -> i64 {
        let mut leads: Vec<i64> = self.leads.iter().copied().collect();
        *leads.select_nth_unstable(self.leads.len() / 20).1
    }
}

/// Measures how fast a server really runs, so that its clients slow down with one that is overloaded.
#[derive(Debug)]
pub struct Tempo {
    wanted: f64,
    /// When the batch in hand began, and its ticks.
    batch: Option<(Instant, u32)>,
    seconds: VecDeque<f64>,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { wanted: 1.0, batch: None, seconds: VecDeque::new() }
    }
}

impl Tempo {
    /// Takes the speed that the server is set to.
    pub fn set(&mut self, wanted: f64) {
        if wanted != self.wanted {
            *self = Self { wanted, ..Self::default() };
        }
    }

    /// Takes the time of a tick.
    pub fn tick(&mut self, now: Instant) {
        let Some((began, ticks)) = &mut self.batch else {
            self.batch = Some((now, 0));
            return;
        };
        *ticks += 1;
        if *ticks >= BATCH && now > *began {
            if self.seconds.len() == BATCHES {
                self.seconds.pop_front();
            }
            self.seconds.push_back((now - *began).as_secs_f64() / f64::from(*ticks));
            self.batch = Some((now, 0));
        }
    }

    /// Game seconds to a real one. A single stall does not change it.
    pub fn speed(&self) -> f64 {
        let mut seconds: Vec<f64> = self.seconds.iter().copied().collect();
        seconds.sort_by(f64::total_cmp);
        let measured = seconds.get(BATCHES / 2).filter(|_| seconds.len() == BATCHES).map(|tick| TICK_SECONDS / tick);
        measured.filter(|speed| *speed < self.wanted * KEEPING_UP).unwrap_or(self.wanted)
    }
}
