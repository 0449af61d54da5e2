//! A bound on how much each mod may log. It goes by ticks, so a fast run says as much as a slow one.

use std::collections::BTreeMap;

const BURST: u64 = 1000;
const LINES_A_TICK: u64 = 5;

#[derive(Default)]
pub(super) struct Flood {
    /// How many lines a mod may have logged by now, not counting a burst.
    earned: u64,
    mods: BTreeMap<String, Account>,
}

#[derive(Default)]
struct Account {
    spent: u64,
    dropped: u64,
}

impl Flood {
    pub fn advance(&mut self) {
        self.earned += LINES_A_TICK;
    }

    /// Takes one line. If that is one too many, returns how many of the mod's have been dropped.
    pub fn admit(&mut self, source: &str) -> Option<u64> {
        let account = self.mods.entry(source.to_owned()).or_default();
        account.spent = account.spent.max(self.earned);
        if account.spent < self.earned + BURST {
            account.spent += 1;
            return None;
        }
        account.dropped += 1;
        Some(account.dropped)
    }

    pub fn dropped(&self) -> Vec<(String, u64)> {
        let flooding = self.mods.iter().filter(|(_, account)| account.dropped > 0);
        flooding.map(|(source, account)| (source.clone(), account.dropped)).collect()
    }
}
