//! A look at each of renet's packets before renet has it.
//!
//! renet 2.0 trusts an authenticated peer. A slice whose index is out of range makes it panic, slices that disagree on
//! their count upset its account of memory, and it keeps any number of empty messages from the far future. We cut long
//! messages up ourselves, so slices are refused outright, and a reliable message must lie within its channel's window.

use super::{Channel, MOST_STATE_BYTES};

const RELIABLE: u8 = 0;
const UNRELIABLE: u8 = 1;
const ACKNOWLEDGEMENT: u8 = 4;

/// Whether renet may have the packet. The ids of a reliable channel's messages must be below its `window_end`.
pub(super) fn passes(packet: &[u8], window_end: impl Fn(Channel) -> u64) -> bool {
    check(Reader(packet), window_end).is_some()
}

fn check(mut reader: Reader, window_end: impl Fn(Channel) -> u64) -> Option<()> {
    let kind = reader.take(1)?[0];
    if kind == ACKNOWLEDGEMENT {
        return Some(());
    }
    let _sequence = reader.number()?;
    let id = reader.take(1)?[0];
    let channel = [Channel::Control, Channel::State, Channel::Bulk].into_iter().find(|it| *it as u8 == id)?;
    let is_reliable = channel != Channel::State;
    (kind == if is_reliable { RELIABLE } else { UNRELIABLE }).then_some(())?;
    for _ in 0..big_endian(0, reader.take(2)?) {
        if is_reliable && reader.number()? >= window_end(channel) {
            return None;
        }
        let length = usize::try_from(reader.number()?).ok().filter(|length| *length <= MOST_STATE_BYTES)?;
        reader.take(length)?;
    }
    Some(())
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// QUIC's form, in which the first two bits give the length.
    fn number(&mut self) -> Option<u64> {
        let first = self.take(1)?[0];
        Some(big_endian((first & 63).into(), self.take((1 << (first >> 6)) - 1)?))
    }
}

fn big_endian(high: u64, digits: &[u8]) -> u64 {
    digits.iter().fold(high, |number, &digit| number << 8 | u64::from(digit))
}
