//! Bytes, as their difference from other bytes.
//!
//! A patch is a varint, twice the length of the result and 1 more if the rest is deflated, and then steps. A step is
//! some new bytes and, unless those end the result, a run of the base: its length, and how far from the expected place.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::bits::{put_varint, take_bytes, take_varint, unzigzag, zigzag};
use super::{Malformed, malformed, require};

/// A shorter run costs more than its bytes.
const SHORTEST_RUN: usize = 4;
/// How many bytes are hashed to find a run that has moved.
const KEY: usize = 12;
/// Fewer bytes of steps are not worth deflating.
const LEAST_DEFLATED: usize = 400;

/// Finds where some bytes may be in a base.
struct Index {
    places: Vec<u32>,
    shift: u32,
}

impl Index {
    fn of(base: &[u8]) -> Self {
        let stride = (base.len() / 1024).clamp(4, 16);
        let size = (2 * base.len() / stride).next_power_of_two().max(2);
        let mut index = Self { places: vec![0; size], shift: u64::BITS - size.ilog2() };
        for at in (0..base.len()).step_by(stride).rev() {
            if let Some(bucket) = index.bucket(&base[at..]) {
                index.places[bucket] = at as u32;
            }
        }
        index
    }

    fn bucket(&self, bytes: &[u8]) -> Option<usize> {
        let key = bytes.first_chunk::<KEY>()?;
        let (low, high) = (u64::from_le_bytes(*key.first_chunk()?), u64::from_le_bytes(*key.last_chunk()?));
        let mixed = low.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ high;
        Some((mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> self.shift) as usize)
    }
}

fn common_length(a: &[u8], b: &[u8]) -> usize {
    let whole = 8 * a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0).take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

fn put_steps(steps: &mut Vec<u8>, base: &[u8], new: &[u8]) {
    let index = Index::of(base);
    // Where the last run ended, in each.
    let (mut done, mut base_done) = (0, 0);
    let mut at = if base.is_empty() { new.len() } else { 0 };
    while at < new.len() {
        let run_from = |from: usize| (common_length(base.get(from..).unwrap_or_default(), &new[at..]), from);
        let in_step = run_from(base_done + at - done);
        let moved = index.bucket(&new[at..]).map(|bucket| index.places[bucket] as usize);
        let moved = moved.filter(|from| *from != in_step.1).map(run_from);
        let (length, from) = moved.filter(|(length, _)| *length >= KEY.max(in_step.0 + 4)).unwrap_or(in_step);
        if length < SHORTEST_RUN {
            at += 1;
            continue;
        }
        let earlier = new[done..at].iter().rev().zip(base[..from].iter().rev()).take_while(|(a, b)| a == b).count();
        let fresh = &new[done..at - earlier];
        put_varint(steps, fresh.len() as u64);
        steps.extend(fresh);
        put_varint(steps, (earlier + length) as u64);
        put_varint(steps, zigzag(from as i64 - in_step.1 as i64));
        at += length;
        (done, base_done) = (at, from + length);
    }
    if done < new.len() {
        put_varint(steps, (new.len() - done) as u64);
        steps.extend(&new[done..]);
    }
}

/// The patch that makes `new` of `base`, which may be empty.
pub fn make(base: &[u8], new: &[u8]) -> Vec<u8> {
    let start = |is_deflated: bool| {
        let mut patch = Vec::with_capacity(64);
        put_varint(&mut patch, 2 * new.len() as u64 + u64::from(is_deflated));
        patch
    };
    let mut patch = start(false);
    let head = patch.len();
    put_steps(&mut patch, base, new);
    if patch.len() < LEAST_DEFLATED {
        return patch;
    }
    let mut encoder = DeflateEncoder::new(start(true), Compression::new(2));
    let deflated = encoder.write_all(&patch[head..]).and_then(|()| encoder.finish());
    deflated.ok().filter(|deflated| deflated.len() < patch.len()).unwrap_or(patch)
}

/// What a patch makes of its base, if that has no more than `most` bytes.
pub fn apply(base: &[u8], patch: &[u8], most: usize) -> Result<Vec<u8>, Malformed> {
    let mut inflated = Vec::new();
    let mut patch = patch;
    let head = take_varint(&mut patch)?;
    require(head / 2 <= most as u64, "a part of the game's state is too large")?;
    let length = (head / 2) as usize;
    if head % 2 == 1 {
        let read = DeflateDecoder::new(patch).take(2 * length as u64 + 16).read_to_end(&mut inflated);
        read.map_err(|_| malformed("a part of the game's state cannot be inflated"))?;
        patch = &inflated;
    }
    let (mut new, mut expected) = (Vec::with_capacity(length), 0);
    while new.len() < length {
        let count = take_varint(&mut patch)?;
        new.extend(take_bytes(&mut patch, count)?);
        if new.len() >= length {
            break;
        }
        let (run, shift) = (take_varint(&mut patch)?, unzigzag(take_varint(&mut patch)?));
        let from = u64::wrapping_add_signed(expected + count, shift);
        let mut rest = base;
        take_bytes(&mut rest, from)?;
        require(run <= (length - new.len()) as u64, "a patch is too long")?;
        new.extend(take_bytes(&mut rest, run)?);
        expected = from + run;
    }
    require(new.len() == length, "a patch is too long").map(|()| new)
}
