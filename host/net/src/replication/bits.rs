//! Numbers of any width, packed from the lowest bit up; and numbers of whole bytes.

use std::ops::Range;

use super::{Malformed, malformed, require};

/// The width that says that the real one follows.
const WIDE: u32 = 15;

pub fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63) as u64
}

pub fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

fn width_of(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

fn mask(width: u32) -> u64 {
    ((1_u128 << width) - 1) as u64
}

/// How many bits [`Writer::number`] takes.
pub fn number_bits(value: u64) -> usize {
    let width = width_of(value);
    (width.saturating_sub(1) + if width < WIDE { 4 } else { 10 }) as usize
}

/// How many bytes [`put_varint`] takes, and postcard too.
pub fn varint_bytes(value: u64) -> usize {
    width_of(value | 1).div_ceil(7) as usize
}

pub fn put_varint(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

pub fn take_varint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let (value, rest) = postcard::take_from_bytes(bytes)?;
    *bytes = rest;
    Ok(value)
}

pub fn take_bytes<'a>(bytes: &mut &'a [u8], count: u64) -> Result<&'a [u8], Malformed> {
    let taken = usize::try_from(count).ok().and_then(|count| bytes.split_off(..count));
    taken.ok_or_else(|| malformed("the game's state is cut short"))
}

#[derive(Default)]
pub struct Writer {
    words: Vec<u64>,
    len: usize,
}

impl Writer {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Writes the lowest bits of a value.
    pub fn put(&mut self, value: u64, width: u32) {
        let (value, used) = (value & mask(width), (self.len % 64) as u32);
        self.len += width as usize;
        if let Some(last) = self.words.last_mut().filter(|_| used > 0) {
            *last |= value << used;
        }
        if self.len > 64 * self.words.len() {
            self.words.push(value >> ((64 - used) % 64));
        }
    }

    pub fn flag(&mut self, is_set: bool) {
        self.put(is_set.into(), 1);
    }

    fn width(&mut self, width: u32) {
        self.put(width.min(WIDE).into(), 4);
        if width >= WIDE {
            self.put((width - WIDE).into(), 6);
        }
    }

    /// Its width, and then all but its highest bit.
    pub fn number(&mut self, value: u64) {
        self.width(width_of(value));
        self.put(value, width_of(value).saturating_sub(1));
    }

    /// X and Z share a width, since worlds are flat.
    pub fn vector(&mut self, parts: [i64; 3]) {
        let [x, y, z] = parts.map(zigzag);
        let (across, up) = (width_of(x | z), width_of(y));
        self.width(across);
        self.put(x, across);
        self.put(z, across);
        self.width(up);
        self.put(y, up.saturating_sub(1));
    }

    pub fn float(&mut self, value: f32) {
        self.flag(value.to_bits() != 0);
        self.put(value.to_bits().into(), if value.to_bits() == 0 { 0 } else { 32 });
    }

    pub fn append(&mut self, other: &Self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let width = (64 - at % 64).min(range.end - at);
            self.put(other.words[at / 64] >> (at % 64), width as u32);
            at += width;
        }
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).take(self.len.div_ceil(8))
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn take(&mut self, width: u32) -> Result<u64, Malformed> {
        let end = self.at + width as usize;
        let bytes = self.bytes.get(self.at / 8..end.div_ceil(8)).ok_or_else(|| malformed("a packet is cut short"))?;
        let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u128::from(byte)) >> (self.at % 8);
        self.at = end;
        Ok(value as u64 & mask(width))
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.take(1)? == 1)
    }

    /// Reads a flag, and if that is set, what follows it.
    pub fn maybe<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Malformed>) -> Result<Option<T>, Malformed> {
        self.flag()?.then(|| read(self)).transpose()
    }

    fn width(&mut self) -> Result<u32, Malformed> {
        let short = self.take(4)? as u32;
        let width = if short < WIDE { short } else { WIDE + self.take(6)? as u32 };
        require(width <= u64::BITS, "a number is too wide").map(|()| width)
    }

    pub fn number(&mut self) -> Result<u64, Malformed> {
        let Some(rest) = self.width()?.checked_sub(1) else { return Ok(0) };
        Ok(1 << rest | self.take(rest)?)
    }

    pub fn vector(&mut self) -> Result<[i64; 3], Malformed> {
        let across = self.width()?;
        let (x, z) = (self.take(across)?, self.take(across)?);
        Ok([x, self.number()?, z].map(unzigzag))
    }

    pub fn float(&mut self) -> Result<f32, Malformed> {
        Ok(f32::from_bits(self.maybe(|bits| bits.take(32))?.unwrap_or(0) as u32))
    }
}
