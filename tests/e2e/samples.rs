//! The sample of each format version still loads. `savegames/v1/README.md` describes it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tidelock_store::{Node, read_save};

use crate::support::Sandbox;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/savegames/v1");

/// The mods that the sample was last saved with; `visitor` is dormant in it.
pub const MODS: [&str; 1] = ["sample"];

/// A copy of the sample's mods, with the sample in the slot `sample`.
pub fn sample_sandbox() -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(&[]), Path::new(FOLDER));
    for file in ["sample/init.lua", "sample/late.lua", "visitor/init.lua"] {
        sandbox.write(file, fs::read(folder.join("mods").join(file)).unwrap());
    }
    sandbox.put("savegames/sample.save", fs::read(folder.join("sample.save")).unwrap());
    sandbox
}

#[test]
fn the_sample_of_version_1_goes_on_as_it_did_when_it_was_made() {
    let expected = fs::read_to_string(Path::new(FOLDER).join("expected.txt")).unwrap();
    let run = sample_sandbox().play("sample visitor --load sample", 10);
    assert_eq!(run.lines(), expected.lines().collect::<Vec<_>>());
    assert!(!run.stderr.contains("dropped") && !run.stderr.contains("old source"), "{}", run.stderr);
}

#[test]
fn the_sample_of_version_1_has_every_kind_of_object() {
    let save = read_save(Path::new(FOLDER).join("sample.save")).unwrap();
    let kind = |node: &Node| match node {
        Node::Thread(thread) => format!("{:?}", thread.status),
        other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    };
    let kinds: BTreeSet<_> = save.scripts.nodes.iter().map(kind).collect();
    let all = ["Buffer", "Cell", "Dead", "Fresh", "Function", "Host", "HostClosure", "Keys", "Suspended", "Table"];
    assert_eq!(Vec::from_iter(kinds), all);
    assert!(save.meta.format == 1 && save.meta.mods.iter().any(|found| found.dormant));
}

#[test]
fn a_campaign_of_version_1_goes_on_with_the_present_library() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("savegames/outpost.save", fs::read(Path::new(FOLDER).join("outpost.save")).unwrap());
    let run = sandbox.play("--load outpost --set script_timeout_ms=60000 --report report.json", 60);
    assert!(!run.stderr.contains("dropped") && !run.stderr.contains("dormant"), "{}", run.stderr);
    let report = sandbox.json("report.json");
    assert!(report["tick"] == 660 && report["online"].as_u64() > Some(10), "{report}");
}
