//! How much a sender may ask of a server.

use std::hash::{BuildHasher, Hash, RandomState};
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// So many at once, and then one in each interval.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    burst: u32,
    interval: Duration,
}

impl Rate {
    pub const fn per_second(count: u64, burst: u32) -> Self {
        Self { burst, interval: Duration::from_nanos(1_000_000_000 / count) }
    }

    const fn every(seconds: u64, burst: u32) -> Self {
        Self { burst, interval: Duration::from_secs(seconds) }
    }
}

/// What one sender has spent, as the time at which it will all be forgotten.
#[derive(Clone, Copy, Default)]
pub(super) struct Budget(Option<Instant>);

impl Budget {
    /// Spends one, unless there is none left.
    pub fn take(&mut self, rate: Rate, now: Instant) -> bool {
        let has_room = self.wait(rate, now).is_zero();
        if has_room {
            self.spend(1, rate, now);
        }
        has_room
    }

    /// Spends, even into debt.
    pub fn spend(&mut self, count: usize, rate: Rate, now: Instant) {
        self.0 = Some(now + self.debt(now) + rate.interval * count as u32);
    }

    /// How long until there is one to spend.
    pub fn wait(&self, rate: Rate, now: Instant) -> Duration {
        self.debt(now).saturating_sub(rate.interval * (rate.burst - 1))
    }

    fn debt(&self, now: Instant) -> Duration {
        self.0.map_or(Duration::ZERO, |clear| clear.saturating_duration_since(now))
    }
}

/// A budget for each of any number of senders, in constant memory. A few share one, and cannot choose with whom.
pub(super) struct Budgets {
    slots: Vec<Budget>,
    hasher: RandomState,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { slots: vec![Budget::default(); 1 << 14], hasher: RandomState::new() }
    }
}

impl Budgets {
    pub fn of(&mut self, sender: impl Hash) -> &mut Budget {
        let slot = self.hasher.hash_one(sender) as usize % self.slots.len();
        &mut self.slots[slot]
    }
}

/// What counts as one sender: an IPv4 address, or the IPv6 network that one subscriber is given.
pub(super) fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// The wrong guesses at one password.
///
/// Addresses that have guessed wrong of late share one overall budget, and all others another, so that a few who keep
/// guessing do not shut the door on those who know the password.
#[derive(Default)]
pub(super) struct Guesses {
    each: Budgets,
    suspicion: Budgets,
    suspects: Budget,
    newcomers: Budget,
}

impl Guesses {
    const EACH: Rate = Rate::every(10, 5);
    const OVERALL: Rate = Rate::every(1, 30);
    const SUSPICION: Rate = Rate::every(600, 1);

    /// How long until a password from this address may be tried, be it right or wrong.
    pub fn wait(&mut self, address: IpAddr, now: Instant) -> Duration {
        let (own, overall) = self.budgets(address, now);
        own.wait(Self::EACH, now).max(overall.wait(Self::OVERALL, now))
    }

    pub fn count_wrong(&mut self, address: IpAddr, now: Instant) {
        let (own, overall) = self.budgets(address, now);
        own.spend(1, Self::EACH, now);
        overall.spend(1, Self::OVERALL, now);
        self.suspicion.of(household(address)).take(Self::SUSPICION, now);
    }

    fn budgets(&mut self, address: IpAddr, now: Instant) -> (&mut Budget, &mut Budget) {
        let is_suspect = !self.suspicion.of(household(address)).debt(now).is_zero();
        (self.each.of(household(address)), if is_suspect { &mut self.suspects } else { &mut self.newcomers })
    }
}
