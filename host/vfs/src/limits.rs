//! The largest input that is accepted. Each limit is far above real use.

/// Bytes in a zip, packed or unpacked.
pub const ARCHIVE_BYTES: u64 = 4 << 30;
/// Files and folders in one zip or one mod, or searched for mods under one entry of a mods folder.
pub const ENTRIES: usize = 100_000;
/// Bytes in one file.
pub const FILE_BYTES: u64 = 512 << 20;
/// Bytes in a manifest or a mod list.
pub(crate) const MANIFEST_BYTES: u64 = 1 << 20;
/// Names in the path of a file within its mod or zip.
pub const PATH_DEPTH: usize = 32;
/// Folders around a mod.
pub const WRAPPERS: usize = 6;
/// Bytes of text in a data file or a level.
pub(crate) const DATA_FILE_BYTES: u64 = 32 << 20;
/// Bytes in the name of a section or a library.
pub const SECTION_NAME_BYTES: usize = 256;
/// Keys in all sections, inherited ones included.
pub(crate) const DATA_KEYS: usize = 10_000_000;
/// Files that include each other in a line.
pub const INCLUDE_DEPTH: usize = 32;
/// Paths that includes with `*` are tried on.
pub(crate) const INCLUDE_SEARCH: usize = 1_000_000;
/// Tables, lists or elements within each other, and the parents of an entity of a level.
pub const NESTING: usize = 32;

/// A limit in bytes, as messages spell it.
pub(crate) fn spell(bytes: u64) -> String {
    if bytes >= 1 << 30 { format!("{} GiB", bytes >> 30) } else { format!("{} MiB", bytes >> 20) }
}
