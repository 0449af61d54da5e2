//! The messages of a download.

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use serde::{Deserialize, Serialize};

use super::Hash;
use crate::codec;

/// The largest message of a download, in either direction.
pub const MOST_MESSAGE_BYTES: usize = 16 << 10;
/// Of a file, in each piece but its last.
pub(super) const PIECE_BYTES: usize = 16_000;
/// How many files one request can take up in the middle.
pub(super) const MOST_RESUMED: usize = 16;

/// What a client wants, in place of whatever it wanted before.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request<'a> {
    /// The fingerprint of the offer that it answers.
    pub offer: Hash,
    /// Comes back in each answer, so that answers to an earlier request can be told apart.
    pub ticket: u64,
    /// A bit for each file of the offer, the lowest first.
    pub wanted: &'a [u8],
    /// The positions of the files of which the client has the start, and how many bytes that is.
    pub resumed: Vec<(usize, u64)>,
}

/// What a server sends. Both sides know which file comes next, and how long each piece is.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Answer<'a> {
    pub ticket: u64,
    #[serde(borrow)]
    pub piece: Piece<'a>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Piece<'a> {
    Plain(&'a [u8]),
    Deflated(&'a [u8]),
    /// The server no longer has the file as it offered it.
    Gone,
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    codec::decode(Some(bytes).filter(|bytes| bytes.len() <= MOST_MESSAGE_BYTES)?)
}

/// `bytes` deflated, if that makes them fewer.
pub(super) fn deflate(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut packed = Vec::with_capacity(bytes.len());
    // Higher levels save little, and this runs between a server's ticks.
    let status = Compress::new(Compression::new(3), false).compress_vec(bytes, &mut packed, FlushCompress::Finish);
    (matches!(status, Ok(Status::StreamEnd)) && packed.len() < bytes.len()).then_some(packed)
}

/// `packed` inflated, if that gives just `length` bytes. No more than that is ever unpacked.
pub(super) fn inflate(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length + 1);
    let status = Decompress::new(false).decompress_vec(packed, &mut bytes, FlushDecompress::Finish);
    (matches!(status, Ok(Status::StreamEnd)) && bytes.len() == length).then_some(bytes)
}
