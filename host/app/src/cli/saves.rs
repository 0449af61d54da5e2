//! `tidelock saves`. Nothing here runs a mod.

use std::collections::BTreeSet;
use std::path::PathBuf;

use tidelock_api::Snapshot;
use tidelock_store::{
    Graph, Meta, ModRecord, Save, Slot, Slots, diff_graphs, previous_path, read_meta, read_thumbnail, write_save,
};
use tidelock_vfs::Problem;

use super::args::SavesCommand;
use super::{print_rows, save_json, to_stdout};
use crate::Config;
use crate::calendar::date;
use crate::error::{problem_from, unknown};
use crate::host::read_snapshot;

/// A save that has been read and checked.
pub(super) struct Opened {
    pub path: PathBuf,
    pub meta: Meta,
    pub snapshot: Snapshot,
}

impl Opened {
    fn read(slots: &Slots, save: &str) -> Result<Self, Problem> {
        let path = slots.resolve(save).map_err(problem_from)?;
        let (snapshot, _) = read_snapshot(&path, false)?;
        Ok(Self { meta: read_meta(&path).map_err(problem_from)?, snapshot, path })
    }

    /// The records of some mods; with no `ids`, those that pass `otherwise`.
    fn records(&self, ids: &[String], otherwise: fn(&ModRecord) -> bool) -> Result<Vec<ModRecord>, Problem> {
        let mods = &self.meta.mods;
        if let Some(id) = ids.iter().find(|id| mods.iter().all(|record| record.id != **id)) {
            let known = mods.iter().map(|record| record.id.as_str());
            return Err(unknown("saved mod", id, known, "`tidelock saves show` lists a save's mods"));
        }
        Ok(mods
            .iter()
            .filter(|it| if ids.is_empty() { otherwise(it) } else { ids.contains(&it.id) })
            .cloned()
            .collect())
    }
}

pub(super) fn run(command: Option<SavesCommand>, config: &Config) -> Result<(), Problem> {
    let slots = Slots::new(&config.saves_dir);
    match command.unwrap_or(SavesCommand::List) {
        SavesCommand::List => list(&slots),
        SavesCommand::Show { save, mods, json } => {
            let save = Opened::read(&slots, &save)?;
            let mods = save.records(&mods, |_| true)?;
            if json { to_stdout(|output| save_json::write(save, &mods, output)) } else { show(&save, &mods) }
        }
        SavesCommand::Diff { first, second, limit } => {
            diff(&Opened::read(&slots, &first)?, &Opened::read(&slots, &second)?, limit)
        }
        SavesCommand::Purge { save, mods } => purge(Opened::read(&slots, &save)?, &mods),
    }
}

fn list(slots: &Slots) -> Result<(), Problem> {
    let found = slots.list().map_err(problem_from)?;
    if found.is_empty() {
        tracing::info!("there are no saves in {}", slots.dir().display());
        return Ok(());
    }
    let row = |Slot { name, meta, .. }| match meta {
        Ok(Meta { saved_at, tick, mode, mods, .. }) => {
            let ids: Vec<String> = mods.into_iter().filter(|it| !it.dormant).map(|it| it.id).collect();
            vec![name, date(saved_at), tick.to_string(), mode.unwrap_or_default(), ids.join(", ")]
        }
        Err(error) => vec![name, error.to_string()],
    };
    let head = ["slot", "saved (UTC)", "tick", "mode", "mods"].map(str::to_owned).to_vec();
    print_rows(&[head].into_iter().chain(found.into_iter().map(row)).collect::<Vec<_>>())
}

fn show(save: &Opened, mods: &[ModRecord]) -> Result<(), Problem> {
    let (meta, entities) = (&save.meta, save.snapshot.world.listing());
    let mut rows = vec![
        ("file", save.path.display().to_string()),
        ("saved", format!("{} UTC, by Tidelock {}, in format {}", date(meta.saved_at), meta.host_version, meta.format)),
    ];
    rows.extend(facts(save));
    rows.push(("hash", save.snapshot.hash()));
    for record in mods {
        let count = entities.iter().filter(|entity| save_json::owner(&entity.class) == record.id).count();
        rows.push(("mod", format!("{} {}, {count} entities", record.id, describe(record))));
    }
    print_rows(&rows.into_iter().map(|(name, value)| vec![name.to_owned(), value]).collect::<Vec<_>>())
}

fn facts(save: &Opened) -> [(&'static str, String); 4] {
    [
        ("tick", save.meta.tick.to_string()),
        ("seed", save.meta.seed.to_string()),
        ("mode", save.meta.mode.clone().unwrap_or_else(|| "none".to_owned())),
        ("entities", save.snapshot.world.listing().len().to_string()),
    ]
}

fn describe(record: &ModRecord) -> String {
    let settings: String = record.settings.iter().map(|(name, value)| format!(", {name}={value}")).collect();
    let files: String = record.hash.chars().take(8).collect();
    format!("{} (files {files}){}{settings}", record.version, if record.dormant { ", dormant" } else { "" })
}

fn diff(first: &Opened, second: &Opened, limit: usize) -> Result<(), Problem> {
    let (a, b) = (&first.snapshot, &second.snapshot);
    let mut lines = Vec::new();
    let mut compare = |name: &str, left: String, right: String| {
        lines.extend((left != right).then(|| format!("{name}: {left} -> {right}")));
    };
    facts(first).into_iter().zip(facts(second)).for_each(|((name, left), (_, right))| compare(name, left, right));
    let ids: BTreeSet<&String> = a.mods.iter().chain(&b.mods).map(|record| &record.id).collect();
    for &id in &ids {
        let side = |save: &Snapshot| save.mods.iter().find(|it| it.id == *id).map_or("absent".to_owned(), describe);
        compare(&format!("mod {id}"), side(a), side(b));
    }
    let (empty, mut values) = (Graph::default(), Vec::new());
    let sidecars =
        ids.iter().map(|&id| (format!("sidecar {id} "), [a, b].map(|it| it.sidecars.get(id).unwrap_or(&empty))));
    for (prefix, [left, right]) in [(String::new(), [&a.scripts, &b.scripts])].into_iter().chain(sidecars) {
        let found = diff_graphs(left, right, limit.saturating_add(1)).into_iter();
        values.extend(found.map(|it| format!("{prefix}{}: {} -> {}", it.path_text(), it.left, it.right)));
    }
    values.extend(entity_changes(a, b));
    if values.len() > limit {
        values.truncate(limit);
        values.push("... and more; `--limit` shows them".to_owned());
    }
    lines.extend(values);
    if lines.is_empty() {
        let rest = a.world.first_difference(&b.world).map(|(_, path)| path);
        lines.push(rest.unwrap_or_else(|| "the saves hold the same game".to_owned()));
    }
    print_rows(&lines.into_iter().map(|line| vec![line]).collect::<Vec<_>>())
}

fn entity_changes(first: &Snapshot, second: &Snapshot) -> Vec<String> {
    let sides = [first.world.listing(), second.world.listing()];
    let ids: BTreeSet<_> = sides.iter().flatten().map(|entity| entity.id).collect();
    let change = |id: tidelock_sim::EntityId| {
        let [left, right] = sides.each_ref().map(|side| {
            let Ok(place) = side.binary_search_by_key(&id, |entity| entity.id) else { return "absent".to_owned() };
            let entity = &side[place];
            let labels: String =
                [&entity.name, &entity.state].into_iter().flatten().map(|it| format!(" `{it}`")).collect();
            format!("{}{labels} at {}", entity.class, entity.position)
        });
        (left != right).then(|| format!("entity {}: {left} -> {right}", id.0))
    };
    ids.into_iter().filter_map(change).collect()
}

fn purge(mut save: Opened, ids: &[String]) -> Result<(), Problem> {
    let doomed: Vec<String> = save.records(ids, |record| record.dormant)?.into_iter().map(|it| it.id).collect();
    if doomed.is_empty() {
        tracing::info!("{} has no dormant mods, and is left as it is", save.path.display());
        return Ok(());
    }
    doomed.iter().for_each(|id| save.snapshot.purge(id));
    let thumbnail = read_thumbnail(&save.path);
    write_save(&save.path, &Save { thumbnail, ..save.snapshot.into_save(save.meta.saved_at) }).map_err(problem_from)?;
    let (path, previous) = (save.path.display(), previous_path(&save.path));
    tracing::info!("purged {} from {path}; the save as it was is {}", doomed.join(", "), previous.display());
    Ok(())
}
