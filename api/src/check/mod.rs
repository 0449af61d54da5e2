//! Finding mistakes in mods without playing them.
//!
//! Both realms load as they would for a game, which tells what the mods declare. Then every script is read for names
//! that nothing declares. An error is what must fail once it is reached; what only probably does is a warning.

mod assets;
mod data;
mod events;
mod files;
mod globals;
mod names;
mod needs;
mod scripts;
mod sectors;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use tidelock_vfs::data::Data;
use tidelock_vfs::{Problem, Severity, Vfs};

use self::needs::Needs;
use self::scripts::Script;
use crate::mistakes::split_help;
use crate::realm::Realm;
use crate::sim::survey::{self, Declared};
use crate::{Limits, Output, OwnedEntry, Setup, client};

/// A handler of `mods_loaded` could report problems for as long as it may run.
const MOST_HEARD: usize = 10_000;

const ABOUT_PATHS: &str = "a path starts at the mod's root, or with the id of a loaded mod";

/// Keeps the problems of loading, and drops what scripts say.
#[derive(Default)]
struct Collector(RefCell<Vec<Problem>>);

impl Output for Collector {
    fn print(&self, _: &[u8]) {}

    fn log(&self, _: tracing::Level, _: &str, _: &str) {}

    fn problem(&self, problem: Problem) {
        let mut heard = self.0.borrow_mut();
        if heard.len() < MOST_HEARD {
            heard.push(problem);
        }
    }
}

/// All that is known of the mods.
struct Subject {
    vfs: Arc<Vfs>,
    /// The simulation, and then the client.
    realms: [Rc<Realm>; 2],
    declared: Declared,
    needs: Needs,
    /// By owner, and then by path.
    scripts: Vec<Script>,
}

impl Subject {
    fn simulation(&self) -> &Realm {
        &self.realms[0]
    }

    fn owner_named(&self, id: &str) -> Option<usize> {
        self.simulation().owner_named(id)
    }

    /// The sections, as the simulation's scripts have left them.
    fn data(&self) -> Arc<Data> {
        self.simulation().data.get().clone()
    }

    fn scripts_of(&self, owner: usize) -> &[Script] {
        let [start, end] = [owner, owner + 1].map(|owner| self.scripts.partition_point(|it| it.owner < owner));
        &self.scripts[start..end]
    }

    /// The patches with no target, other than those for a mod that is allowed to be missing or broke off loading.
    fn idle_patches(&self) -> impl Iterator<Item = Problem> {
        self.declared.idle_patches.iter().filter_map(|(name, problem)| {
            let (patcher, target) = (self.owner_named(problem.mod_id.as_ref()?)?, name.split(':').next()?);
            let is_excused = match self.owner_named(target) {
                Some(target) => self.declared.unfinished.contains(&target),
                None => self.needs.declares(patcher, target),
            };
            (!is_excused).then(|| Problem { severity: Severity::Error, ..problem.clone() })
        })
    }
}

/// What [`check`] finds.
#[derive(Debug)]
pub struct Checked {
    /// What is wrong, in no order.
    pub problems: Vec<Problem>,
    /// Each `section.key` that several mods set, by file or by script, with those mods. The last wins.
    pub contested_keys: Vec<(String, Vec<String>)>,
    /// The console commands and variables that the mods declare.
    pub console: Vec<OwnedEntry>,
}

/// Loads the mods in both realms, and reads all their scripts, data and levels. No game starts.
pub fn check(vfs: &Arc<Vfs>, limits: Limits) -> Checked {
    let heard = Rc::new(Collector::default());
    let assets = Arc::new(tidelock_assets::Library::new(vfs.clone()));
    let setup = Setup {
        vfs: vfs.clone(),
        assets,
        settings: BTreeMap::new(),
        variables: Vec::new(),
        limits,
        output: heard.clone(),
        test: None,
    };
    let (simulation, declared) = survey::load(setup.clone());
    let realms = [simulation, client::survey(setup)];
    let (scripts, mut found) = scripts::read_all(&realms);
    let subject = Subject { vfs: vfs.clone(), realms, declared, needs: Needs::new(vfs), scripts };

    globals::check(&subject, &mut found);
    files::check(&subject, &mut found);
    assets::check(&subject, &mut found);
    names::check(&subject, &mut found);
    events::check(&subject, &mut found);
    data::check(&subject, &mut found);
    tidelock_assets::Translations::of_mods(vfs, &mut |problem| found.push(problem));
    let allowed: BTreeSet<_> = subject
        .scripts
        .iter()
        .flat_map(|it| it.allowed_lines().map(|line| (Some(it.path.clone()), Some(line))))
        .collect();
    found.retain(|problem| !allowed.contains(&(problem.file.clone(), problem.line)));

    let mut of_loading = heard.0.take();
    of_loading.retain(|problem| subject.declared.idle_patches.iter().all(|(_, idle)| idle != problem));
    of_loading.extend(subject.idle_patches());
    of_loading.retain(|problem| !found.iter().any(|cause| explains(cause, problem)));
    found.append(&mut of_loading);

    let mut seen = HashSet::new();
    found.retain(|problem| seen.insert((problem.file.clone(), problem.line, problem.message.clone())));
    Checked { problems: found, contested_keys: subject.data().contested(), console: subject.declared.console }
}

/// Whether a failure of loading is only the effect of a mistake that reading has found.
fn explains(cause: &Problem, effect: &Problem) -> bool {
    let is_same_place = cause.line.is_some() && (&cause.file, cause.line) == (&effect.file, effect.line);
    let names_it =
        || cause.message.split('`').skip(1).step_by(2).any(|name| effect.message.contains(&format!("`{name}`")));
    is_same_place && cause.severity <= effect.severity && (effect.message.contains("nil") || names_it())
}

/// An error if the mistake is certain, and else a warning.
fn finding(is_certain: bool, message: String) -> Problem {
    if is_certain { Problem::error(message) } else { Problem::warning(message) }
}

/// The same for a message of the API, which may end in help.
fn finding_with_help(is_certain: bool, text: &str, otherwise: &str) -> Problem {
    let (message, help) = split_help(text);
    finding(is_certain, message.into()).help(help.unwrap_or(otherwise))
}
