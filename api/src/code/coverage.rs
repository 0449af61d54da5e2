//! Line coverage, from Luau's own counters. Compiled scripts are shared by all VMs of the process, so this is too.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use tidelock_vfs::Vfs;

use super::{Code, Origin, Unit};
use crate::vm::Vm;

/// For each `MOD_ID/PATH`, each line that has a statement, and how often that ran.
pub type Coverage = BTreeMap<String, BTreeMap<u32, u64>>;

static IS_ON: AtomicBool = AtomicBool::new(false);
static COUNTS: Mutex<Coverage> = Mutex::new(BTreeMap::new());

/// Has scripts count how often their lines run, for the rest of the process. Call it before any is compiled. A task in
/// a save of such a process does not load in any other.
pub fn measure_coverage() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

/// The counts of the realms that have ended since the last call. Of `scripts`, those that never ran are there too.
pub fn take_coverage<'a>(scripts: impl IntoIterator<Item = (&'a Vfs, &'a str)>) -> Coverage {
    let (vm, code) = (Vm::new(1), Code::default());
    for (vfs, path) in scripts {
        let Ok(text) = vfs.read_text(path) else { continue };
        // One that does not compile has no lines that could run.
        _ = code.load(&vm, Origin { owner: None, path: path.into() }, path.into(), text.into(), false);
    }
    drop(code);
    std::mem::take(&mut *COUNTS.lock().unwrap_or_else(PoisonError::into_inner))
}

fn add(unit: &Unit) {
    let (hits, mut counts) = (unit.main().line_hits(), COUNTS.lock().unwrap_or_else(PoisonError::into_inner));
    let lines = counts.entry(unit.name.clone()).or_default();
    for (number, text) in (1..).zip(unit.text.lines().map(str::trim_start)) {
        // The statements that are written into each script land on its first line, and past its last.
        let is_code = !text.is_empty() && !text.starts_with("--") && !text.starts_with("#!");
        if let Some(count) = hits.get(&number).filter(|_| is_code) {
            *lines.entry(number).or_default() += count;
        }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if is_on() {
            self.units
                .get_mut()
                .iter()
                .filter(|unit| unit.origin.is_file() && !unit.is_stale)
                .for_each(|unit| add(unit));
        }
    }
}
