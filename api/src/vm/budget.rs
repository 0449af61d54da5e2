//! Who has used how much time.
//!
//! One thread counts a beat every few milliseconds, and a beat goes to the owner that is running as it is noticed.
//! Budgets are in beats, so a process that was stopped or starved is not blamed on a mod.

use std::cell::Cell;
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const BEAT_LENGTH: Duration = Duration::from_millis(5);

/// The beats of this process. The first call starts the thread that counts them.
pub(super) fn beat_counter() -> &'static AtomicU64 {
    static BEATS: AtomicU64 = AtomicU64::new(0);
    static START: Once = Once::new();
    START.call_once(|| {
        let count = || loop {
            std::thread::sleep(BEAT_LENGTH);
            BEATS.fetch_add(1, Ordering::Relaxed);
        };
        std::thread::Builder::new().name("watchdog".into()).spawn(count).expect("a thread can be started");
    });
    &BEATS
}

/// Whose code ran in the last part of an owner's budget.
#[derive(Clone, Copy, Default)]
enum Suspect {
    #[default]
    Nobody,
    Only(usize),
    Several,
}

#[derive(Clone, Default)]
struct Account {
    /// The round that `beats` and `suspect` belong to.
    round: Cell<u64>,
    beats: Cell<u64>,
    suspect: Cell<Suspect>,
}

/// The time of one VM's owners.
pub(super) struct Budgets {
    accounts: Vec<Account>,
    round: Cell<u64>,
    /// The beats that each owner may use in this round.
    allowed: Cell<u64>,
    /// Whether every interrupt must be looked at, because a budget is nearly gone.
    pub is_watchful: Cell<bool>,
}

impl Budgets {
    pub fn new(owners: usize) -> Self {
        Self {
            accounts: vec![Account::default(); owners],
            round: Cell::new(0),
            allowed: Cell::new(u64::MAX),
            is_watchful: Cell::new(false),
        }
    }

    /// Gives every owner a new budget, of at least two beats.
    pub fn grant(&self, time: Duration) {
        self.allowed.set(time.as_micros().div_ceil(BEAT_LENGTH.as_micros()).clamp(2, 1 << 60) as u64);
        self.renew();
    }

    /// Gives every owner the whole of the last budget again.
    pub fn renew(&self) {
        self.round.update(|round| round + 1);
    }

    /// Charges time, and returns whom to suspend if the budget is gone. `code` owns the running function.
    pub fn charge(&self, owner: usize, beats: u64, code: Option<usize>) -> Option<usize> {
        let (account, allowed) = (&self.accounts[owner], self.allowed.get());
        if account.round.replace(self.round.get()) != self.round.get() {
            account.beats.set(0);
            account.suspect.set(Suspect::Nobody);
        }
        account.beats.update(|used| used + beats);
        if account.beats.get() < allowed - allowed / 4 {
            return None;
        }
        // A callback that is stuck in another mod's function never comes back to its own code.
        self.is_watchful.set(true);
        account.suspect.set(match (account.suspect.get(), code) {
            (suspect, None) => suspect,
            (Suspect::Nobody, Some(code)) => Suspect::Only(code),
            (Suspect::Only(only), Some(code)) if only == code => Suspect::Only(only),
            _ => Suspect::Several,
        });
        if account.beats.get() <= allowed {
            return None;
        }
        account.beats.set(0);
        Some(if let Suspect::Only(only) = account.suspect.take() { only } else { owner })
    }
}
