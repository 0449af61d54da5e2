//! Faults in data files and levels, and the classes and archetypes that they name.

use std::collections::BTreeSet;

use tidelock_vfs::data::{Data, Entry, Kind, Level, Place};
use tidelock_vfs::{Problem, Severity, suggest};

use super::{Subject, finding_with_help, sectors};
use crate::mistakes::unknown;

/// Starts the warning about a patch to a section that does not exist.
const IDLE_PATCH: &str = "this patch does nothing";

/// The archetype that a name is likely a misspelling of.
pub fn similar_archetype<'a>(data: &'a Data, name: &str) -> Option<&'a str> {
    let archetypes = data.sections().filter(|section| section.keys.contains_key("class"));
    suggest(name, archetypes.map(|section| section.name.as_str()))
}

impl Subject {
    fn may_be_for_a_missing_mod(&self, id: Option<&str>) -> bool {
        id.and_then(|id| self.owner_named(id)).is_some_and(|owner| self.misses_a_mod(owner))
    }

    /// With `is_spawned`, the file makes an entity of the class. Other games' data may name classes only in passing.
    pub(super) fn check_class(&self, name: &str, place: &Place, is_spawned: bool) -> Option<Problem> {
        let (id, classes) = (name.split(':').next()?, &self.declared.classes);
        let is_own = place.file.split('/').next() == Some(id);
        let undeclared = self.undeclared_by(self.owner_named(&place.mod_id)?, id, name, true);
        let home = self.owner_named(id).filter(|home| !self.declared.unfinished.contains(home));
        if home.is_none() || classes.contains(name) {
            return undeclared.filter(|_| !is_own);
        }
        let why = unknown("class", name, classes.iter().map(String::as_str));
        Some(finding_with_help(
            is_spawned || why.contains("\nhelp: "),
            &why,
            &format!("mod `{id}` declares no such class"),
        ))
    }

    fn check_archetype(&self, data: &Data, name: &str, place: &Place) -> Option<Problem> {
        if data.section(name).is_some_and(|section| section.class().is_some()) || !self.declared.unfinished.is_empty() {
            return None;
        }
        let problem = Problem::error(format!("unknown archetype `{name}`"));
        match similar_archetype(data, name) {
            Some(meant) => Some(problem.help(format!("did you mean `{meant}`?"))),
            None if self.may_be_for_a_missing_mod(Some(&place.mod_id)) => None,
            None => Some(problem.help("an archetype is a section of a file in data/ that has a `class` key")),
        }
    }
}

pub fn check(subject: &Subject, found: &mut Vec<Problem>) {
    let (data, vfs) = (subject.data(), &subject.vfs);
    let (mut levels, mut files) = (BTreeSet::from_iter(Level::paths(vfs)), BTreeSet::new());
    for script in &subject.scripts {
        levels.extend(script.given_to(&["world.load_level"]).filter_map(|path| subject.level_of(script, path).ok()));
        files.extend(
            script.given_to(&["data.load"]).map(|path| subject.simulation().asset_path_in(script.owner, &path.text)),
        );
    }
    // A file in levels/ that a script reads as data is no level.
    levels.retain(|level| files.iter().all(|file| vfs.find(file) != Some(level)));

    let loaded = files.iter().filter_map(|path| Data::load_file(vfs, path).ok());
    let faults = subject.realms.iter().flat_map(|realm| realm.data.take_problems());
    for problem in faults.chain(loaded.flat_map(|data| data.problems().to_vec())) {
        if !problem.message.starts_with(IDLE_PATCH) {
            found.push(problem);
        } else if !subject.may_be_for_a_missing_mod(problem.mod_id.as_deref()) {
            found.push(Problem { severity: Severity::Error, ..problem });
        }
    }

    // A name is told of once in each file, though a level may have it thousands of times.
    let mut told = BTreeSet::new();
    for (class, place) in
        data.classes().into_iter().filter(|(class, place)| told.insert((place.file.clone(), class.clone())))
    {
        found.extend(subject.check_class(&class, &place, false).map(|problem| place.blame(problem)));
    }
    let mut check_entries = |level: &Level| {
        let check = |entry: &Entry| {
            let (Kind::Class(name) | Kind::Archetype(name)) = &entry.kind;
            let problem = match entry.kind {
                _ if !told.insert((entry.place.file.clone(), name.clone())) => None,
                Kind::Class(_) => subject.check_class(name, &entry.place, true),
                Kind::Archetype(_) => subject.check_archetype(&data, name, &entry.place),
            };
            problem.map(|problem| entry.place.blame(problem))
        };
        level.entries.iter().filter_map(check).collect::<Vec<_>>()
    };
    let (mut idle, mut sector_files) = (Vec::new(), BTreeSet::new());
    for level in levels.iter().map(|path| Level::load(vfs, path)) {
        found.extend(level.problems.iter().cloned().chain(check_entries(&level)));
        idle.extend(level.idle_sector_keys());
        if let Some(grid) = &level.grid {
            found.extend(sectors::check(subject, grid, |file| {
                sector_files.insert(file.path.clone());
                check_entries(file)
            }));
        }
    }
    found.extend(idle.into_iter().filter(|problem| problem.file.as_ref().is_none_or(|it| !sector_files.contains(it))));
}
