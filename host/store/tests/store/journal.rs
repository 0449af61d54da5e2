use std::fs;
use std::path::Path;

use tidelock_store::replay::{Journal, JournalError, JournalWriter, read_journal};

pub type Record = (u64, String);

pub fn records() -> Vec<Record> {
    (0..5).map(|tick| (tick, "jump".repeat(tick as usize))).collect()
}

/// Writes [`records`], and returns the file's length after the header and after each record.
pub fn write(path: &Path) -> Vec<usize> {
    let mut writer = JournalWriter::create(path, &"outpost").unwrap();
    let mut ends = vec![fs::read(path).unwrap().len()];
    for record in records() {
        writer.append(&record).unwrap();
        writer.flush().unwrap();
        ends.push(fs::read(path).unwrap().len());
    }
    ends
}

pub fn read(path: &Path, bytes: &[u8]) -> Result<Journal<String, Record>, JournalError> {
    fs::write(path, bytes).unwrap();
    read_journal(path)
}

#[test]
fn a_journal_cut_or_damaged_anywhere_gives_the_whole_records_before() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/run.replay");
    let ends = write(&path);
    let bytes = fs::read(&path).unwrap();
    for length in 0..=bytes.len() {
        let whole = ends.iter().rposition(|end| *end <= length);
        let expected = |truncated| {
            whole.map(|count| Journal { header: "outpost".to_owned(), records: records()[..count].to_vec(), truncated })
        };
        assert_eq!(read(&path, &bytes[..length]).ok(), expected(!ends.contains(&length)), "cut at {length}");
        if length < bytes.len() {
            let mut flipped = bytes.clone();
            flipped[length] ^= 0x81;
            assert_eq!(read(&path, &flipped).ok(), expected(true), "damage at {length}");
        }
    }
}

#[test]
fn a_lost_record_a_newer_version_and_other_types_are_noticed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let ends = write(file.path());
    assert!(matches!(read_journal::<String, u8>(file.path()), Err(JournalError::Damaged { .. })));
    let mut bytes = fs::read(file.path()).unwrap();
    bytes.drain(ends[1]..ends[2]);
    assert_eq!(read(file.path(), &bytes).unwrap().records, records()[..1]);
    bytes[8] = 2;
    assert!(matches!(read(file.path(), &bytes), Err(JournalError::Newer { version: 2, .. })));
}
