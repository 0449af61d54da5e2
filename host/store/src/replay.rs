//! The journal that a replay is kept in: append-only, and readable up to its last whole record after a crash.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The version of the framing.
pub const JOURNAL_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"TLREPLAY";

/// Why a journal could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    /// The system refused, or a record could not be encoded.
    #[error("could not {action} the replay {}: {source}", path.display())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// The file is not a journal of the expected records.
    #[error("the replay {} cannot be played: {reason}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// A later version of the program wrote it.
    #[error("the replay {} has format {version}; update Tidelock to play it", path.display())]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its version.
        version: u32,
    },
}

/// What could be read of a journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Journal<Header, Record> {
    /// The header.
    pub header: Header,
    /// The records before the first that is cut short or damaged.
    pub records: Vec<Record>,
    /// Whether the file goes on after those.
    pub truncated: bool,
}

/// Covers the frame's place too, so that a frame lost or repeated is noticed.
fn checksum(index: u64, payload: &[u8]) -> [u8; 8] {
    let hash = blake3::Hasher::new().update(&index.to_le_bytes()).update(payload).finalize();
    std::array::from_fn(|byte| hash.as_bytes()[byte])
}

/// Writes a journal. Records are buffered until [`JournalWriter::flush`], or until it is dropped.
#[derive(Debug)]
pub struct JournalWriter {
    path: PathBuf,
    output: BufWriter<File>,
    frames: u64,
}

impl JournalWriter {
    /// Starts a journal in place of any file at `path`, making its folder if need be, and flushes the header.
    pub fn create<Header: Serialize>(path: impl AsRef<Path>, header: &Header) -> Result<JournalWriter, JournalError> {
        let path = path.as_ref();
        let start = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut output = BufWriter::new(File::create(path)?);
            output.write_all(MAGIC)?;
            output.write_all(&JOURNAL_VERSION.to_le_bytes())?;
            Ok(output)
        };
        let output = start().map_err(|source| writing(path, source))?;
        let mut writer = JournalWriter { path: path.to_owned(), output, frames: 0 };
        writer.append(header)?;
        writer.flush()?;
        Ok(writer)
    }

    /// Adds a record. After a failure, readers stop at the record before, whatever is added later.
    pub fn append<Record: Serialize>(&mut self, record: &Record) -> Result<(), JournalError> {
        let index = self.frames;
        self.frames += 1;
        let mut write = || {
            let payload = postcard::to_stdvec(record).map_err(io::Error::other)?;
            let length = u32::try_from(payload.len()).map_err(io::Error::other)?;
            self.output.write_all(&length.to_le_bytes())?;
            self.output.write_all(&checksum(index, &payload))?;
            self.output.write_all(&payload)
        };
        write().map_err(|source| writing(&self.path, source))
    }

    /// Hands the records to the system, where they outlive this process. It does not wait for the disk.
    pub fn flush(&mut self) -> Result<(), JournalError> {
        self.output.flush().map_err(|source| writing(&self.path, source))
    }
}

fn writing(path: &Path, source: io::Error) -> JournalError {
    JournalError::Io { action: "write", path: path.to_owned(), source }
}

/// Reads a journal up to its last whole record.
pub fn read_journal<Header: DeserializeOwned, Record: DeserializeOwned>(
    path: impl AsRef<Path>,
) -> Result<Journal<Header, Record>, JournalError> {
    let path = path.as_ref();
    let damaged = |reason: &str| JournalError::Damaged { path: path.to_owned(), reason: reason.to_owned() };
    let mut bytes = Vec::new();
    crate::file::open_regular(path)
        .and_then(|(mut file, _)| file.read_to_end(&mut bytes))
        .map_err(|source| JournalError::Io { action: "read", path: path.to_owned(), source })?;

    let start = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (version, mut rest) = start.ok_or_else(|| damaged("it is not a replay"))?;
    match u32::from_le_bytes(*version) {
        0 => return Err(damaged("there is no format 0")),
        version if version > JOURNAL_VERSION => return Err(JournalError::Newer { path: path.to_owned(), version }),
        _ => {}
    }
    let header = take_frame(&mut rest, 0).ok_or_else(|| damaged("its header is cut short or damaged"))?;
    let foreign = |what: &str| damaged(&format!("{what} was written by another version of Tidelock"));
    let header = decode(header).ok_or_else(|| foreign("its header"))?;
    let mut records = Vec::new();
    while let Some(payload) = take_frame(&mut rest, records.len() as u64 + 1) {
        records.push(decode(payload).ok_or_else(|| foreign(&format!("record {}", records.len() + 1)))?);
    }
    Ok(Journal { header, records, truncated: !rest.is_empty() })
}

/// Takes the payload of the next frame, if that is whole.
fn take_frame<'a>(bytes: &mut &'a [u8], index: u64) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (stated, rest) = rest.split_first_chunk()?;
    let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    (*stated == checksum(index, payload)).then(|| {
        *bytes = rest;
        payload
    })
}

fn decode<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    postcard::take_from_bytes(payload).ok().filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
}
