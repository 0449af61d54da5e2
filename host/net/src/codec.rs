//! Records as bytes, in postcard's format.

use serde::{Deserialize, Serialize};

/// The bytes of a record.
pub fn encode(record: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(record).expect("plain data can be written to memory")
}

/// The record that is exactly these bytes.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(record, _)| record)
}
