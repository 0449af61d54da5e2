//! A map from the addresses of Lua objects to numbers.
//!
//! Objects made together lie together and are walked together. A hash map would scatter them, and miss the cache for
//! each object of a large heap.

use rustc_hash::FxHashMap;

/// No two objects start within 16 bytes.
const GRAIN_BITS: usize = 4;
const PAGE_BITS: usize = 8;

/// The map.
#[derive(Default)]
pub struct Addresses {
    /// Where each page's numbers start.
    pages: FxHashMap<usize, usize>,
    /// Each plus one; 0 for none.
    numbers: Vec<u32>,
}

fn split(address: usize) -> (usize, usize) {
    (address >> (GRAIN_BITS + PAGE_BITS), (address >> GRAIN_BITS) % (1 << PAGE_BITS))
}

impl Addresses {
    /// Makes room for the objects of a heap of so many bytes.
    pub fn reserve(&mut self, bytes: usize) {
        _ = self.numbers.try_reserve((bytes + bytes / 2) >> GRAIN_BITS);
    }

    pub fn get(&self, address: usize) -> Option<u32> {
        let (page, offset) = split(address);
        self.numbers[self.pages.get(&page)? + offset].checked_sub(1)
    }

    #[inline]
    pub fn get_or_insert(&mut self, address: usize, make: impl FnOnce() -> u32) -> u32 {
        let (page, offset) = split(address);
        let start = *self.pages.entry(page).or_insert_with(|| {
            self.numbers.resize(self.numbers.len() + (1 << PAGE_BITS), 0);
            self.numbers.len() - (1 << PAGE_BITS)
        });
        let number = &mut self.numbers[start + offset];
        if *number == 0 {
            *number = make() + 1;
        }
        *number - 1
    }
}
