//! Who holds how much memory.
//!
//! Luau counts its own by category, and has 256. The first is the host's. If the owners are too many for the rest,
//! they start in shared categories, and one that is running as its category fills up is given one of its own. What the
//! host keeps outside Lua on an owner's behalf is counted by [`Charge`]s.

use std::cell::Cell;
use std::rc::Rc;

const CATEGORIES: usize = 256;
/// How many categories are shared, if any must be.
const SHARED: usize = 127;

/// Bytes that count against an owner for as long as this lives.
pub struct Charge {
    total: Rc<Cell<usize>>,
    bytes: usize,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.update(|total| total - self.bytes);
    }
}

struct Holding {
    category: Cell<usize>,
    outside: Rc<Cell<usize>>,
    /// It is looked at again only above this, so that living near the limit does not mean collecting all the time.
    collected_at: Cell<usize>,
}

/// The memory of one VM's owners.
pub struct Ledger {
    holdings: Vec<Holding>,
    /// For each shared category, the bytes that are put down to owners who have left it.
    left_behind: Vec<Cell<usize>>,
    unused: Cell<usize>,
}

impl Ledger {
    pub(super) fn new(owners: usize) -> Self {
        let (shared, span) = if owners < CATEGORIES { (0, CATEGORIES) } else { (SHARED, SHARED) };
        let holding = |owner| Holding {
            category: Cell::new(1 + owner % span),
            outside: Rc::default(),
            collected_at: Cell::new(0),
        };
        Self {
            holdings: (0..owners).map(holding).collect(),
            left_behind: vec![Cell::new(0); shared],
            unused: Cell::new(SHARED + 1),
        }
    }

    pub(super) fn category(&self, owner: Option<usize>) -> i32 {
        owner.map_or(0, |owner| self.holdings[owner].category.get() as i32)
    }

    /// Counts memory outside Lua against an owner.
    pub fn charge(&self, owner: usize, bytes: usize) -> Charge {
        let total = self.holdings[owner].outside.clone();
        total.update(|total| total + bytes);
        Charge { total, bytes }
    }

    /// An owner's bytes, given those of its category.
    pub(super) fn bytes(&self, owner: usize, in_category: usize) -> usize {
        let holding = &self.holdings[owner];
        let left_behind = self.left_behind.get(holding.category.get() - 1).map_or(0, Cell::get);
        in_category.saturating_sub(left_behind) + holding.outside.get()
    }

    /// Whether an owner holds more than `limit`. `measure` gives the bytes in a category, garbage included.
    pub(super) fn is_over(
        &self,
        owner: usize,
        limit: usize,
        measure: impl Fn(i32) -> usize,
        collect: impl FnOnce(),
    ) -> bool {
        let holding = &self.holdings[owner];
        let in_category = || measure(self.category(Some(owner)));
        let left_behind = self.left_behind.get(holding.category.get() - 1);
        if let Some(left_behind) = left_behind {
            left_behind.update(|bytes| bytes.min(in_category()));
            if in_category() - left_behind.get() > limit / 8 && self.unused.get() < CATEGORIES {
                left_behind.set(in_category());
                holding.category.set(self.unused.replace(self.unused.get() + 1));
                return false;
            }
        }
        if self.bytes(owner, in_category()) <= limit.max(holding.collected_at.get() + limit / 8) {
            return false;
        }
        collect();
        holding.collected_at.set(self.bytes(owner, in_category()));
        let is_over = holding.collected_at.get() > limit;
        left_behind.filter(|_| is_over).into_iter().for_each(|left_behind| left_behind.set(in_category()));
        is_over
    }
}
