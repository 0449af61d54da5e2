//! A mod's `save_state` data as a Ruby Marshal 4.8 stream, which other tools can read without running any code.
//!
//! A plain graph has only tables without metatables, strings, numbers, booleans, vectors and entity handles.

mod read;
mod write;

pub use read::decode;
pub use write::encode;

/// The name of a Marshal struct, and of its members.
type Shape<const N: usize> = (&'static [u8], [&'static [u8]; N]);

const VECTOR: Shape<3> = (b"Vector", [b"x", b"y", b"z"]);
const ENTITY: Shape<1> = (b"Entity", [b"id"]);
