//! The mods' files, from a server to the clients that lack them.
//!
//! A server's [`Shelf`] makes an [`Offer`]: every file by path, size and hash. A client's [`Download`] asks once for
//! those that it lacks, and that client's [`Upload`] sends them in the offer's order, in compressed pieces. The
//! messages need a reliable, ordered channel. Files are kept under their hashes, so no name that a server chose ever
//! reaches the disk.

mod cache;
mod fetch;
mod local;
mod offer;
mod shelf;
mod upload;
mod wire;

pub use cache::prune_cache;
pub use fetch::{Download, Progress};
pub(crate) use offer::MOST_OFFER_BYTES;
pub use offer::{Offer, OfferedFile, OfferedMod};
pub use shelf::Shelf;
pub use upload::Upload;
pub use wire::MOST_MESSAGE_BYTES;

/// The BLAKE3 hash of a file.
type Hash = [u8; 32];
