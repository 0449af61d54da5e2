//! From the mods that were asked for to the ones that run.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use semver::Version;

use crate::found::keep_newer;
use crate::path::fold;
use crate::resolve::{Candidate, Resolver};
use crate::{Catalog, Found, Manifest, Mod, Problem, Severity, Vfs};

/// Which mods to load. By default, that is every enabled mod.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Ids or paths. If one cannot load, the selection fails.
    pub named: Vec<String>,
    /// Ids, such as a save's. They come before those only in `named`, and one that cannot load is skipped.
    pub wanted: Vec<String>,
    /// Whether empty lists mean no mods, rather than every enabled one.
    pub is_exact: bool,
    /// Ids to treat as broken, each with the reason.
    pub excluded: Vec<(String, String)>,
    /// Whether only the `wanted` mods load, and `named` merely says where some of them are.
    pub is_subset: bool,
}

impl Selection {
    /// Only the mods `ids`, in that order, out of those that `named` stands for and those that are installed.
    pub fn subset(named: Vec<String>, ids: Vec<String>) -> Self {
        Self { named, wanted: ids, is_exact: true, is_subset: true, ..Self::default() }
    }

    /// Whether it lists no mods of its own, and so follows the player's choices.
    pub fn takes_all_enabled(&self) -> bool {
        self.named.is_empty() && self.wanted.is_empty() && !self.is_exact
    }
}

/// A mod that was selected but does not load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// Its id.
    pub id: String,
    /// 0.0.0 if unknown.
    pub version: Version,
    /// Why it does not load.
    pub reason: String,
}

/// The outcome of a [`Selection`].
#[derive(Clone, Debug)]
pub struct Plan {
    /// The mods that load, and their files.
    pub vfs: Arc<Vfs>,
    /// The mods that do not.
    pub skipped: Vec<Skipped>,
    /// Warnings about the selected mods, with one for each cause of skipping. None repeats the catalog's.
    pub problems: Vec<Problem>,
    /// As `mod_id:name`: that of the last named mod that has one, else of the first loaded. A server's mods have none.
    pub default_mode: Option<String>,
}

impl Catalog {
    /// Chooses, orders and mounts mods. Fails, with one error for each cause, if a named mod cannot load.
    pub fn select(&self, selection: &Selection) -> Result<Plan, Vec<Problem>> {
        let (mut problems, mut skipped) = (Vec::new(), Vec::new());
        let mut named = self.named_mods(&selection.named, &mut problems);
        named.retain(|found| !selection.is_subset || selection.wanted.contains(&found.id));
        let mut resolver = Resolver::new(self, self.chosen(selection, &named, &mut skipped));
        let order = resolver.resolve(&selection.excluded);

        for Skipped { id, .. } in &skipped {
            let problem = self.missing(id, format!("skipping `{id}`: it is not installed")).in_mod(id);
            problems.push(Problem { severity: Severity::Warning, ..problem });
        }
        problems.append(&mut resolver.problems);
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            problems.retain(|problem| problem.severity == Severity::Error);
            return Err(problems);
        }

        let mount = |candidate: &Candidate| Mod::new(&candidate.found, candidate.named, candidate.listing.clone());
        let mut idle = Vec::new();
        for candidate in &resolver.mods {
            if let Some(reason) = candidate.skipped.clone() {
                let Found { id, manifest, .. } = &candidate.found;
                skipped.push(Skipped { id: id.clone(), version: manifest.version.clone(), reason });
                idle.push(mount(candidate));
            }
        }
        let loaded = || order.iter().map(|&index| &resolver.mods[index]);
        problems.extend(loaded().flat_map(|candidate| candidate.found.warnings.clone()));
        let default_mode = named
            .iter()
            .rev()
            .chain(loaded().map(|candidate| &candidate.found))
            .find_map(|found| full_mode(&found.manifest));
        let vfs = Vfs::mount(self, loaded().map(mount).collect(), idle, &mut problems);
        Ok(Plan { vfs: Arc::new(vfs), skipped, problems, default_mode })
    }

    /// In the order given, one for each id.
    fn named_mods(&self, names: &[String], problems: &mut Vec<Problem>) -> Vec<Found> {
        let mut named: Vec<Found> = Vec::new();
        let mut places = HashMap::new();
        for name in names {
            let mods = self.look_up(name, problems).unwrap_or_else(|problem| {
                problems.push(problem);
                Vec::new()
            });
            for found in mods {
                match *places.entry(found.id.clone()).or_insert(named.len()) {
                    place if place < named.len() => problems.extend(keep_newer(&mut named[place], found)),
                    _ => named.push(found),
                }
            }
        }
        named
    }

    /// Each chosen mod, and whether it was named. The wanted mods that are not installed go to `absent`.
    fn chosen(&self, selection: &Selection, named: &[Found], absent: &mut Vec<Skipped>) -> Vec<(Found, bool)> {
        if selection.takes_all_enabled() {
            let enabled = self.mods().iter().filter(|found| found.manifest.enabled);
            return enabled.map(|found| (found.clone(), false)).collect();
        }
        let by_id: HashMap<&str, &Found> = named.iter().map(|found| (found.id.as_str(), found)).collect();
        let ids = selection.wanted.iter().map(|id| fold(id)).chain(named.iter().map(|found| found.id.clone()));
        let (mut chosen, mut seen) = (Vec::new(), HashSet::new());
        for id in ids.filter(|id| seen.insert(id.clone())) {
            let named = by_id.get(id.as_str()).copied();
            match named.or_else(|| self.get(&id)) {
                Some(found) => chosen.push((found.clone(), named.is_some() && !selection.is_subset)),
                None => {
                    absent.push(Skipped { id, version: Version::new(0, 0, 0), reason: "it is not installed".into() })
                }
            }
        }
        chosen
    }
}

/// A mod's default mode, as `mod_id:name`.
pub(crate) fn full_mode(manifest: &Manifest) -> Option<String> {
    let mode = manifest.default_mode.as_deref()?;
    let (id, name) = mode.split_once(':').unwrap_or((&manifest.id, mode));
    Some(format!("{}:{name}", fold(id)))
}
