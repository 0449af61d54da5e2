//! A map that keeps neighbouring ids side by side.
//!
//! A step pushes everything else out of the processor's cache, and the world then goes over the bodies in id order. With
//! an ordinary hash, each look-up would wait for memory.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::EntityId;

pub(super) type ById<T> = HashMap<EntityId, T, BuildHasherDefault<InRuns>>;

/// How many ids in a row stay together. Runs are scattered, so that no pattern of ids piles up in one place.
const RUN: u64 = 256;
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub(super) struct InRuns(u64);

impl Hasher for InRuns {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |id, &byte| id.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, id: u64) {
        self.0 = id;
    }

    /// The map finds a place by the low bits, and tells that place's entries apart by the high ones.
    #[inline]
    fn finish(&self) -> u64 {
        let place = ((self.0 / RUN).wrapping_mul(SCATTER) >> 32) * RUN + self.0 % RUN;
        (self.0.wrapping_mul(SCATTER) & (u64::MAX << 48)) | place
    }
}
