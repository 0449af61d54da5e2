//! From a list of mods to a running game. Starts, loads and reloads all come this way, and none touches the old game.

mod changes;
mod guest;
mod progress;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use tidelock_api::{Client, Limits, Output, Restore, Setup, Simulation, Snapshot, TestRig};
use tidelock_vfs::{Catalog, Embedded, Plan, Problem, Selection, SettingValue, Severity};

pub(crate) use self::guest::launch_guest;
use self::progress::Reporting;
pub(crate) use self::progress::{Progress, Stage};
use crate::Error;
use crate::console::shadow_warnings;
use crate::game::{Game, Role, Settings};
use crate::voice::{Deaf, Voice};

const MODS: Embedded = include!(concat!(env!("OUT_DIR"), "/mods.rs"));
const STDLIB: Embedded = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

/// Starts the note that a subset of the mods lacks the mode or the level that was asked for.
pub(crate) const PLAYED_WITHOUT: &str = "these mods were played without";

/// The bundled mods and those in `mods_dirs`, as they are now.
pub(crate) fn scan(mods_dirs: &[PathBuf]) -> Catalog {
    Catalog::scan(mods_dirs, MODS, STDLIB)
}

/// Where a game's state comes from.
#[derive(Clone, Copy)]
pub(crate) enum Begin<'a> {
    New { seed: u64, mode: Option<&'a str>, level: Option<&'a str> },
    Load(&'a Snapshot),
    Reload(&'a Snapshot),
}

/// All that a game is made from.
pub(crate) struct Launch<'a> {
    pub role: Role,
    pub catalog: &'a Catalog,
    pub selection: Selection,
    /// Mods that are not skipped if they are broken, although they were not named.
    pub essential: Vec<String>,
    pub settings: Settings,
    /// Values for the mods' console variables.
    pub variables: Vec<(String, String)>,
    pub limits: Limits,
    pub begin: Begin<'a>,
    pub progress: Progress,
    pub test: Option<Rc<TestRig>>,
}

impl Launch<'_> {
    /// Makes the game. A mod that was merely found and fails to load is left out, and the rest are tried again.
    pub fn run(self, voice: &Rc<Voice>) -> Result<Game, Error> {
        let old_files = voice.quote_from(None);
        self.try_until_settled(voice).inspect_err(|_| drop(voice.quote_from(old_files)))
    }

    fn try_until_settled(&self, voice: &Rc<Voice>) -> Result<Game, Error> {
        let mut selection = self.selection.clone();
        loop {
            let plan = self.select(&selection).map_err(|problems| voice.fail_with(problems))?;
            voice.quote_from(Some(plan.vfs.clone()));
            voice.hold();
            let problems = match self.attempt(&plan, voice) {
                Ok(game) => {
                    voice.forget();
                    voice.release();
                    return Ok(game);
                }
                Err(problems) => problems,
            };
            let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
            let culprits: Option<Vec<String>> = errors.map(|error| self.dispensable(error, &plan)).collect();
            let Some(culprits) = culprits.filter(|culprits| !culprits.is_empty()) else {
                voice.release();
                return Err(voice.fail_with(problems));
            };
            voice.discard();
            voice.problems(&problems);
            selection.excluded.extend(culprits.into_iter().map(|id| (id, "its scripts failed to load".to_owned())));
        }
    }

    fn select(&self, selection: &Selection) -> Result<Plan, Vec<Problem>> {
        let plan = self.catalog.select(selection)?;
        let is_installed = |id: &str| self.catalog.mods().iter().any(|found| found.id == id);
        let Some(lost) = plan.skipped.iter().find(|it| self.essential.contains(&it.id) && is_installed(&it.id)) else {
            return Ok(plan);
        };
        // Naming it turns the cause from a warning into an error.
        let mut insistent = selection.clone();
        insistent.named.push(lost.id.clone());
        self.catalog.select(&insistent)?;
        Err(vec![Problem::error(format!("`{}` cannot load: {}", lost.id, lost.reason)).in_mod(&lost.id)])
    }

    /// The mod to blame for an error, if the game may go on without it.
    fn dispensable(&self, error: &Problem, plan: &Plan) -> Option<String> {
        let culprit = plan.vfs.mods().iter().find(|loaded| Some(&loaded.id) == error.mod_id.as_ref())?;
        (!culprit.named && !self.essential.contains(&culprit.id)).then(|| culprit.id.clone())
    }

    fn attempt(&self, plan: &Plan, voice: &Rc<Voice>) -> Result<Game, Vec<Problem>> {
        voice.problems(&plan.problems);
        let settings = checked_settings(&self.settings, plan, voice);
        let (variables, limits) = (self.variables.clone(), self.limits);
        let assets = std::sync::Arc::new(tidelock_assets::Library::new(plan.vfs.clone()));
        let output = Rc::new(Reporting::new(voice.clone(), self.progress.clone(), &plan.vfs));
        let setup =
            Setup { vfs: plan.vfs.clone(), assets, settings, variables, limits, output, test: self.test.clone() };
        let sim = match self.begin {
            Begin::New { seed, mode, level } if self.selection.is_subset => {
                start_subset(&setup, plan, seed, mode, level)
            }
            Begin::New { seed, mode, level } => {
                Simulation::start(setup.clone(), seed, mode.or(plan.default_mode.as_deref()), level)
            }
            Begin::Load(snapshot) => {
                changes::since(&snapshot.mods, &plan.vfs).into_iter().for_each(|change| voice.problem(change));
                Simulation::restore(setup.clone(), snapshot, Restore::Load)
            }
            Begin::Reload(snapshot) => Simulation::restore(setup.clone(), snapshot, Restore::Reload),
        }?;
        sim.preload();
        shadow_warnings(sim.owned_console_entries(), plan).for_each(|warning| voice.problem(warning));
        if self.role == Role::Server {
            // Scripts that every player would fail to load must not reach them.
            Client::start(Setup { output: Voice::new(Rc::new(Deaf)), ..setup.clone() })?;
        }
        let client =
            if self.role == Role::Server { Client::idle(setup.clone()) } else { Client::start(setup.clone())? };
        Ok(Game::new(self.role, sim, client, setup, plan.clone(), self.selection.clone()))
    }
}

/// Starts a game of some of the mods, without the mode or the level if that went with the others.
fn start_subset(
    setup: &Setup,
    plan: &Plan,
    seed: u64,
    mode: Option<&str>,
    level: Option<&str>,
) -> Result<Simulation, Vec<Problem>> {
    let mut choices = Vec::new();
    for choice in [(mode, level), (None, level), (mode, None), (None, None)] {
        choices.extend((!choices.contains(&choice)).then_some(choice));
    }
    let mut failure = Vec::new();
    for (kept_mode, kept_level) in choices {
        match Simulation::start(setup.clone(), seed, kept_mode.or(plan.default_mode.as_deref()), kept_level) {
            Ok(sim) => {
                for (what, asked, kept) in [("mode", mode, kept_mode), ("level", level, kept_level)] {
                    let Some(lost) = asked.filter(|_| kept.is_none()) else { continue };
                    setup
                        .output
                        .problem(Problem::note(format!("{PLAYED_WITHOUT} the {what} `{lost}`, which they lack")));
                }
                return Ok(sim);
            }
            Err(problems) if problems.iter().any(|problem| problem.mod_id.is_some()) => return Err(problems),
            Err(problems) => failure = problems,
        }
    }
    Err(failure)
}

/// The settings that the mods, as they are now, still allow.
fn checked_settings(
    settings: &Settings,
    plan: &Plan,
    voice: &Voice,
) -> BTreeMap<String, BTreeMap<String, SettingValue>> {
    let mut checked = BTreeMap::<String, BTreeMap<_, _>>::new();
    for loaded in plan.vfs.mods() {
        for (name, text) in settings.get(&loaded.id).into_iter().flatten() {
            let setting = loaded.manifest.settings.get(name).ok_or_else(|| "the mod no longer has it".to_owned());
            match setting.and_then(|setting| setting.parse(text)) {
                Ok(value) => drop(checked.entry(loaded.id.clone()).or_default().insert(name.clone(), value)),
                Err(why) => {
                    let message = format!("the setting `{}.{name}` = {text} is dropped: {why}", loaded.id);
                    voice.problem(Problem::warning(message).in_mod(&loaded.id));
                }
            }
        }
    }
    checked
}
