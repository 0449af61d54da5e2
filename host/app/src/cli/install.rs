//! `tidelock mods install` and `remove`. Neither deletes a file, nor touches a folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tidelock_api::Output;
use tidelock_vfs::{Catalog, Found, Origin, Problem, Selection, Severity, Version, identify, mods_at};

use super::check::Findings;
use super::{folders, print_rows};
use crate::files::take_turn;
use crate::launch::scan;
use crate::voice::Voice;
use crate::{Config, Error};

/// The folder, within a mods folder, for what has been replaced or removed.
const REMOVED: &str = ".removed";

/// Installs those files that it can.
pub(super) fn install(files: &[PathBuf], force: bool, config: &Config, voice: &Voice) -> Result<(), Error> {
    let folder = folders::make(&config.mods_dirs[0]).map_err(|problem| voice.fail(problem))?;
    let _turn = take_turn(&folder);
    let (mut ids, mut outcome) = (Vec::new(), Ok(()));
    for file in files {
        match install_file(file, force, config, voice) {
            Ok(mods) => ids.extend(mods.into_iter().map(|found| found.id)),
            Err(problem) => outcome = Err(voice.fail(problem)),
        }
    }
    let catalog = scan(&config.mods_dirs);
    for id in &ids {
        obstacles(&catalog, id).into_iter().for_each(|problem| voice.problem(problem));
        if catalog.get(id).is_some_and(|found| !found.manifest.enabled) {
            let problem = Problem::note(format!("`{id}` is disabled, so it loads only when it is named or needed"));
            voice.problem(problem.help(format!("tidelock mods enable {id}")));
        }
    }
    outcome
}

fn install_file(file: &Path, force: bool, config: &Config, voice: &Voice) -> Result<Vec<Found>, Problem> {
    let catalog = scan(&config.mods_dirs);
    let mods = read(file, &catalog, voice)?;
    let ids: Vec<&str> = mods.iter().map(|found| found.id.as_str()).collect();
    let old_files = files_holding(&ids, &catalog, config)?;
    let old_of = |new: &Found| catalog.get(&new.id).filter(|old| old.fault.is_none());
    if !force {
        for (new, old) in mods.iter().filter_map(|new| Some((new, old_of(new)?))) {
            let (id, new, old) = (&new.id, &new.manifest.version, &old.manifest.version);
            if new.cmp_precedence(old).is_lt() {
                let problem = Problem::error(format!("{} has `{id}` {new}, but {old} is installed", file.display()));
                return Err(problem.help("`--force` goes back to the older version"));
            }
        }
        check(file, &ids, &catalog, voice)?;
    }

    let target = config.mods_dirs[0].join(file_name(file, &mods));
    if target.symlink_metadata().is_ok() && !old_files.contains(&target) {
        let problem = Problem::error(format!("{} is there already, and is something else", target.display()));
        return Err(problem.help("rename one of them"));
    }
    let is_same = |new: &Found| old_of(new).is_some_and(|old| catalog.content_hash(old) == catalog.content_hash(new));
    let is_in_place = old_files.iter().eq([&target]) && mods.iter().all(is_same);
    let row = |new: &Found| {
        let news = match catalog.get(&new.id) {
            _ if is_in_place => "was installed already".to_owned(),
            Some(old) if old.origin == Origin::Bundled => "is installed, in place of the bundled one".to_owned(),
            Some(old) => format!("is installed, in place of {}", old.manifest.version),
            None => "is installed".to_owned(),
        };
        vec![format!("{} {} {news}: {}", new.id, new.manifest.version, folders::absolute(&target).display())]
    };
    if !is_in_place {
        let cannot = |error| Problem::error(format!("cannot install {}: {error}", file.display()));
        put(file, &target, &config.mods_dirs[0]).map_err(cannot)?;
        old_files.iter().filter(|old| **old != target).try_for_each(|old| retire(old).map(drop))?;
    }
    print_rows(&Vec::from_iter(mods.iter().map(row)))?;
    Ok(mods)
}

/// The mods in a file, if every byte of them can be read.
fn read(file: &Path, catalog: &Catalog, voice: &Voice) -> Result<Vec<Found>, Problem> {
    let refuse = |why: &str| Problem::error(format!("cannot install {}: {why}", file.display()));
    if file.metadata().map_err(|error| refuse(&error.to_string()))?.is_dir() {
        return Err(refuse("it is a folder").help("move it into the mods folder, or make a zip with `tidelock pack`"));
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if file.extension().is_none_or(|it| !it.eq_ignore_ascii_case("zip")) && ["init", "client", "mod"].contains(&&*name)
    {
        return Err(refuse("it is only part of a mod").help("a single script is named for its mod, as in lamp.lua"));
    }
    let mut warnings = Vec::new();
    let mods = mods_at(file, &mut warnings)?;
    voice.problems(&warnings);
    let mut ids = BTreeSet::new();
    for found in &mods {
        catalog.content_hash(found)?;
        if !ids.insert(&found.id) {
            return Err(refuse(&format!("it holds two copies of `{}`", found.id)).help("unpack the one that you want"));
        }
    }
    Ok(mods)
}

/// Fails if `tidelock check` finds errors in these mods. It can look only once their dependencies are there.
fn check(file: &Path, ids: &[&str], catalog: &Catalog, voice: &Voice) -> Result<(), Problem> {
    let Findings { plan, mut problems, .. } =
        Findings::gather(catalog, vec![folders::absolute(file).display().to_string()]);
    problems.retain(|it| it.severity == Severity::Error && it.mod_id.as_deref().is_some_and(|id| ids.contains(&id)));
    let Some(plan) = plan.filter(|_| !problems.is_empty()) else { return Ok(()) };
    voice.quote_from(Some(plan.vfs));
    voice.problems(&problems);
    let problem = Problem::error(format!("{} is not installed, because it has errors", file.display()));
    Err(problem.help("`--force` installs it regardless"))
}

/// The name under which a file is installed. Without a manifest, that gives the mod its id and version.
fn file_name(file: &Path, mods: &[Found]) -> PathBuf {
    let given = Path::new(file.file_name().unwrap_or_default());
    let [Found { id, manifest, .. }] = mods else {
        return given.to_string_lossy().trim_start_matches('.').into();
    };
    let version = Some(&manifest.version).filter(|it| **it != Version::new(0, 0, 0));
    let is_plain = identify(id) == (id.clone(), None) && !["init", "client"].contains(&id.as_str());
    let stem = if version.is_none() && is_plain { id.clone() } else { format!("{id}-{}", manifest.version) };
    format!("{stem}.{}", given.extension().unwrap_or_default().to_string_lossy().to_lowercase()).into()
}

/// Copies a file so that `target` is at every instant the old file or the new one, whole.
fn put(file: &Path, target: &Path, folder: &Path) -> io::Result<()> {
    let workshop = folders::workshop(folder)?;
    let draft = workshop.path().join("draft");
    let mut copy = File::create_new(&draft)?;
    io::copy(&mut File::open(file)?, &mut copy)?;
    copy.sync_all()?;
    if target.exists() {
        fs::copy(target, free_place(target)?)?;
    }
    fs::rename(draft, target)
}

/// Removes all of these mods, or none if one cannot be.
pub(super) fn remove(names: &[String], config: &Config, voice: &Voice) -> Result<(), Error> {
    let _turn = take_turn(&config.mods_dirs[0]);
    let (before, mut ids, fail) = (scan(&config.mods_dirs), Vec::new(), |problem| voice.fail(problem));
    for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        ids.extend(before.ids_of(name).map_err(fail)?);
    }
    if let Some(id) = ids.iter().find(|id| before.get(id).is_some_and(|found| found.origin == Origin::Bundled)) {
        let problem = Problem::error(format!("`{id}` comes with Tidelock, and cannot be removed"));
        return Err(fail(problem.help(format!("tidelock mods disable {id}"))));
    }
    for file in files_holding(&Vec::from_iter(ids.iter().map(String::as_str)), &before, config).map_err(fail)? {
        let place = folders::absolute(&retire(&file).map_err(fail)?);
        print_rows(&[vec![format!("moved {} to {}", file.display(), place.display())]]).map_err(fail)?;
    }
    let after = scan(&config.mods_dirs);
    for found in after.mods().iter().filter(|it| ids.iter().any(|id| it.manifest.dependencies.contains_key(id))) {
        obstacles(&after, &found.id).into_iter().for_each(|problem| voice.problem(problem));
    }
    Ok(())
}

/// Warnings of what keeps an installed mod from loading, such as a missing dependency.
fn obstacles(catalog: &Catalog, id: &str) -> Vec<Problem> {
    let selection = Selection { named: vec![id.to_owned()], ..Selection::default() };
    let problems = catalog.select(&selection).err().unwrap_or_default();
    problems.into_iter().map(|problem| Problem { severity: Severity::Warning, ..problem }).collect()
}

/// The files in the mods folders that hold any copy of these mods, if taking them away takes nothing else.
fn files_holding(ids: &[&str], catalog: &Catalog, config: &Config) -> Result<BTreeSet<PathBuf>, Problem> {
    let mut files = BTreeSet::new();
    for Found { id, origin, .. } in catalog.copies().iter().filter(|found| ids.contains(&found.id.as_str())) {
        let is_loose = |path: &&Path| config.mods_dirs.iter().any(|dir| path.parent() == Some(dir));
        let Some(file) = origin.path().filter(|path| path.is_file()).filter(is_loose) else {
            let problem = Problem::error(format!("`{id}` is in a folder, which someone may be editing: {origin}"));
            return Err(problem.help("move that out of the mods folder yourself"));
        };
        let within = catalog.copies().iter().filter(|found| found.origin.path() == Some(file));
        let others: Vec<&str> = within.map(|found| found.id.as_str()).filter(|id| !ids.contains(id)).collect();
        if !others.is_empty() {
            let problem = Problem::error(format!("`{id}` is in {}, with {}", file.display(), others.join(", ")));
            return Err(problem.help(format!("to remove them all: tidelock mods remove {id} {}", others.join(" "))));
        }
        files.insert(file.to_owned());
    }
    Ok(files)
}

/// Moves a file out of the way, and returns where to.
fn retire(file: &Path) -> Result<PathBuf, Problem> {
    let moved = free_place(file).and_then(|place| fs::rename(file, &place).map(|()| place));
    moved.map_err(|error| Problem::error(format!("cannot move {} to {REMOVED}: {error}", file.display())))
}

/// A path in [`REMOVED`] that is not taken, and gives the same id and version as `file`.
fn free_place(file: &Path) -> io::Result<PathBuf> {
    let folder = file.with_file_name(REMOVED);
    fs::create_dir_all(&folder)?;
    let [stem, extension] = [file.file_stem(), file.extension()].map(|it| it.unwrap_or_default().to_string_lossy());
    let (mut place, mut count) = (folder.join(file.file_name().unwrap_or_default()), 1);
    while place.symlink_metadata().is_ok() {
        count += 1;
        place = folder.join(format!("{stem} ({count}).{extension}"));
    }
    Ok(place)
}
