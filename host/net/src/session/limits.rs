//! How much a client may say.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tidelock_sim::Plain;
use tidelock_vfs::Problem;

/// The most that a client's message may weigh.
const HEAVIEST_MESSAGE: usize = 16 << 10;
const MESSAGES_A_SECOND: f64 = 120.0;
const WEIGHT_A_SECOND: f64 = 65_536.0;
/// For how many seconds an allowance of messages can be saved up.
const SAVED_SECONDS: f64 = 2.0;
const LINES_A_SECOND: f64 = 1.0;
const LINES_AT_ONCE: f64 = 5.0;
/// What each value weighs, beside the bytes of a string. Scripts are charged the same.
const VALUE_WEIGHT: usize = 16;
const MOST_DEPTH: usize = 32;
/// A sender is told of each limit once in this time.
const BETWEEN_WARNINGS: Duration = Duration::from_secs(2);

/// Characters in a line of chat.
pub(super) const LONGEST_LINE: usize = 256;
/// Characters in the name of a player or a server.
pub(super) const LONGEST_NAME: usize = 64;

/// Why something that a client sent was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// A message is too large.
    Size,
    /// A message is nested too deep, or holds a number that is not finite.
    Content,
    /// Messages come too often.
    Rate,
    /// Lines of chat come too often.
    Chat,
}

impl Limit {
    /// What to tell the sender.
    pub fn problem(self) -> Problem {
        let (message, help) = match self {
            Self::Size => (
                "a message to the server was dropped: it is larger than 16 KiB, at 16 bytes a value",
                "send less with each `net.send`",
            ),
            Self::Content => (
                "a message to the server was dropped: it holds a number that is not finite, or is nested too deep",
                "give `net.send` no `math.huge` or 0/0, and no more than 32 levels of tables",
            ),
            Self::Rate => (
                "messages to the server were dropped: there are more than 120, or 64 KiB, a second",
                "call `net.send` when something changes, not in each frame",
            ),
            Self::Chat => ("your line was not sent: you are chatting too fast", "wait a second, and say it again"),
        };
        Problem::warning(message).help(help)
    }
}

/// Roughly the bytes of a message; `None` if it is too deep, has a key that no table can have, or has a number that
/// `admits` does not.
pub(super) fn weigh(name: &str, args: &[Plain], admits: fn(f64) -> bool) -> Option<usize> {
    args.iter().try_fold(name.len(), |sum, value| Some(sum + weigh_value(value, admits, 0)?))
}

fn weigh_value(value: &Plain, admits: fn(f64) -> bool, depth: usize) -> Option<usize> {
    let inner = match value {
        _ if depth > MOST_DEPTH => None,
        Plain::Nil | Plain::Bool(_) | Plain::Entity(_) => Some(0),
        Plain::Number(number) => admits(*number).then_some(0),
        Plain::Vector(vector) => vector.to_array().into_iter().all(|part| admits(part.into())).then_some(0),
        Plain::String(bytes) => Some(bytes.len()),
        Plain::Table(entries) => entries.iter().try_fold(0, |sum, (key, value)| {
            let is_key = match key {
                Plain::Nil => false,
                Plain::Number(number) => !number.is_nan(),
                Plain::Vector(vector) => !vector.is_nan(),
                _ => true,
            };
            let weigh = |value| weigh_value(value, admits, depth + 1);
            Some(sum + weigh(key).filter(|_| is_key)? + weigh(value)?)
        }),
    };
    Some(VALUE_WEIGHT + inner?)
}

#[derive(Debug)]
struct Bucket {
    rate: f64,
    most: f64,
    left: f64,
}

impl Bucket {
    fn new(rate: f64, most: f64) -> Self {
        Self { rate, most, left: most }
    }

    fn spend(&mut self, amount: f64) -> bool {
        let is_there = self.left >= amount;
        self.left -= if is_there { amount } else { 0.0 };
        is_there
    }
}

/// What one client has left to say. It keeps one itself, so that only a dishonest one meets the server's.
#[derive(Debug)]
pub(super) struct Quota {
    messages: Bucket,
    weight: Bucket,
    lines: Bucket,
    now: Option<Instant>,
    warned: [Option<Instant>; 4],
}

impl Quota {
    /// `slack` is a factor on the bursts, for what a slow link or a stall brings all at once.
    pub fn new(slack: f64) -> Self {
        Self {
            messages: Bucket::new(MESSAGES_A_SECOND, MESSAGES_A_SECOND * SAVED_SECONDS * slack),
            weight: Bucket::new(WEIGHT_A_SECOND, WEIGHT_A_SECOND * SAVED_SECONDS * slack),
            lines: Bucket::new(LINES_A_SECOND, LINES_AT_ONCE * slack),
            now: None,
            warned: [None; 4],
        }
    }

    pub fn refill(&mut self, now: Instant) {
        let seconds = self.now.replace(now).map_or(0.0, |last| now.saturating_duration_since(last).as_secs_f64());
        for bucket in [&mut self.messages, &mut self.weight, &mut self.lines] {
            bucket.left = (bucket.left + bucket.rate * seconds).min(bucket.most);
        }
    }

    /// Charges a message, and returns its weight.
    pub fn admit_message(&mut self, name: &str, args: &[Plain]) -> Result<usize, Limit> {
        let weight = weigh(name, args, f64::is_finite).ok_or(Limit::Content)?;
        if weight > HEAVIEST_MESSAGE {
            return Err(Limit::Size);
        }
        (self.messages.spend(1.0) && self.weight.spend(weight as f64)).then_some(weight).ok_or(Limit::Rate)
    }

    pub fn admit_line(&mut self) -> Result<(), Limit> {
        self.lines.spend(1.0).then_some(()).ok_or(Limit::Chat)
    }

    /// Whether the sender has not just been told of this limit; if so, they count as told.
    pub fn is_news(&mut self, limit: Limit) -> bool {
        let warned = &mut self.warned[limit as usize];
        let is_news = warned.zip(self.now).is_none_or(|(then, now)| now >= then + BETWEEN_WARNINGS);
        if is_news {
            *warned = self.now;
        }
        is_news
    }
}
