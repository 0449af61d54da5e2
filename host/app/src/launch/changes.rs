//! What has happened to the mods since a save was made.

use std::cmp::Ordering;

use tidelock_store::ModRecord;
use tidelock_vfs::{Mod, Problem, Vfs, parse_version};

/// One message for each mod that is not as it was.
pub(super) fn since(saved: &[ModRecord], now: &Vfs) -> Vec<Problem> {
    let is_gone = |record: &&ModRecord| !record.dormant && now.mods().iter().all(|loaded| loaded.id != record.id);
    let removed = saved.iter().filter(is_gone).map(|ModRecord { id, version, .. }| {
        Problem::warning(format!("mod `{id}` {version} was removed since this save; its state is kept, dormant"))
            .help(format!("load `{id}` again to wake it, or drop its state with `tidelock saves purge`"))
    });
    let record_of = |loaded: &Mod| saved.iter().find(|record| record.id == loaded.id);
    removed.chain(now.mods().iter().filter_map(|loaded| change(record_of(loaded), loaded, now))).collect()
}

fn change(record: Option<&ModRecord>, loaded: &Mod, files: &Vfs) -> Option<Problem> {
    let (id, new) = (&loaded.id, &loaded.manifest.version);
    let Some(ModRecord { version: old, hash, dormant, .. }) = record else {
        return Some(Problem::note(format!("mod `{id}` {new} was added since this save")));
    };
    Some(match parse_version(old).map_or(Ordering::Less, |old| old.cmp_precedence(new)) {
        Ordering::Less => Problem::note(format!("mod `{id}` was updated from {old} to {new} since this save")),
        Ordering::Greater => Problem::warning(format!("mod `{id}` was downgraded from {old} to {new} since this save"))
            .help("it may not understand what the newer version saved"),
        Ordering::Equal if *dormant => Problem::note(format!("mod `{id}` {new} is back, and its state wakes")),
        Ordering::Equal if *hash != files.content_hash(id) => {
            Problem::note(format!("mod `{id}` {new} was edited since this save"))
        }
        Ordering::Equal => return None,
    })
}
