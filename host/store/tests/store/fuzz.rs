//! Seeded damage behind the checksums. Whatever a decoder accepts must be safe to use.

use tidelock_store::*;

use crate::journal;
use crate::support::*;

fn mutate(dice: &mut Dice, bytes: &mut Vec<u8>) {
    for _ in 0..=dice.below(3) {
        let at = dice.below(bytes.len());
        match dice.below(7) {
            0 => bytes[at] ^= 1 << dice.below(8),
            1 => bytes[at] = dice.bits() as u8,
            2 if bytes.len() > 1 => _ = bytes.remove(at),
            3 => bytes.insert(at, bytes[dice.below(bytes.len())]),
            4 => _ = bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f]),
            _ => bytes[at] = dice.below(12) as u8,
        }
    }
}

/// Feeds `check` damaged copies, and requires that it accept some and refuse some.
fn fuzz(original: &[u8], runs: usize, mut check: impl FnMut(Vec<u8>) -> bool) {
    let mut dice = Dice::new(original.len() as u64);
    let mut accepted = 0;
    for _ in 0..runs {
        let mut bytes = original.to_vec();
        mutate(&mut dice, &mut bytes);
        accepted += usize::from(check(bytes));
    }
    assert!(0 < accepted && accepted < runs, "accepted {accepted} of {runs}");
}

fn exercise(graph: &Graph, original: &Graph) {
    assert_eq!(hash_graph(&Graph::decode(&graph.encode()).unwrap()), hash_graph(graph));
    assert!(diff_graphs(graph, original, 20).iter().all(|found| !found.path_text().is_empty()));
    serde_json::from_str::<serde_json::Value>(&json_text(graph, graph.root)).unwrap();
    if let Ok(bytes) = sidecar::encode(graph) {
        sidecar::decode(&bytes).unwrap();
    }
}

#[test]
fn damaged_graphs_are_refused_or_usable() {
    for original in [heap_sample(), plain_sample(), web(3, 3)] {
        fuzz(&original.encode(), 20_000, |bytes| {
            Graph::decode(&bytes).map(|graph| exercise(&graph, &original)).is_ok()
        });
    }
}

#[test]
fn damaged_sidecars_are_refused_or_usable() {
    for original in [plain_sample(), records(3), web(3, 3)] {
        let bytes = sidecar::encode(&original).unwrap();
        fuzz(&bytes, 10_000, |bytes| sidecar::decode(&bytes).map(|graph| exercise(&graph, &original)).is_ok());
    }
}

#[test]
fn damaged_containers_and_metadata_are_refused_or_can_be_saved_again() {
    let save = sample_save(1).to_bytes().unwrap();
    let load = |bytes: &[u8]| Save::from_bytes(bytes).map(|save| save.to_bytes().unwrap()).is_ok();
    fuzz(&save, 2000, |bytes| load(&bytes));
    let mut meta = Vec::new();
    with_member(&save, "meta.toml", |member| meta.clone_from(member));
    fuzz(&meta, 2000, |bytes| load(&with_member(&save, "meta.toml", |member| *member = bytes)));
    assert!(!load(&with_member(&save, "meta.toml", |member| *member = format!("a = {}", "[".repeat(100_000)).into())));
}

#[test]
fn damaged_journal_records_with_right_checksums_are_refused_or_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let header_end = journal::write(file.path())[0];
    let start = std::fs::read(file.path()).unwrap()[..header_end].to_vec();
    fuzz(&postcard::to_stdvec(&journal::records()[3]).unwrap(), 1000, |payload| {
        let checksum = blake3::hash(&[&1u64.to_le_bytes(), &payload[..]].concat());
        let bytes = [&start[..], &(payload.len() as u32).to_le_bytes(), &checksum.as_bytes()[..8], &payload].concat();
        journal::read(file.path(), &bytes)
            .map(|read| assert_eq!((read.records.len(), read.truncated), (1, false)))
            .is_ok()
    });
}
