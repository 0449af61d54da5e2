//! The game of a guest: the client scripts of a server's mods, beside a simulation that has none and never ticks.

use std::rc::Rc;
use std::sync::Arc;

use tidelock_api::{Client, Limits, Output, Setup, Simulation};
use tidelock_assets::Library;
use tidelock_vfs::{Plan, Problem, Selection};

use super::progress::Reporting;
use super::{Progress, checked_settings, scan};
use crate::Error;
use crate::game::{Game, Role, Settings};
use crate::voice::Voice;

/// Loads the client scripts of `plan`, under this machine's `limits`.
pub(crate) fn launch_guest(
    plan: Plan,
    settings: &Settings,
    limits: Limits,
    progress: &Progress,
    voice: &Rc<Voice>,
) -> Result<Game, Error> {
    let old_files = voice.quote_from(Some(plan.vfs.clone()));
    let setup = Setup {
        vfs: plan.vfs.clone(),
        assets: Arc::new(Library::new(plan.vfs.clone())),
        settings: checked_settings(settings, &plan, voice),
        variables: Vec::new(),
        limits,
        output: Rc::new(Reporting::new(voice.clone(), progress.clone(), &plan.vfs)),
        test: None,
    };
    let realms = empty_simulation(limits, voice.clone()).and_then(|sim| Ok((sim, Client::start(setup.clone())?)));
    let (sim, client) =
        realms.map_err(|problems| voice.fail_with(problems)).inspect_err(|_| drop(voice.quote_from(old_files)))?;
    voice.forget();
    Ok(Game::new(Role::Guest, sim, client, setup, plan, Selection::default()))
}

fn empty_simulation(limits: Limits, output: Rc<dyn Output>) -> Result<Simulation, Vec<Problem>> {
    let Plan { vfs, .. } = scan(&[]).select(&Selection { is_exact: true, ..Selection::default() })?;
    let (assets, settings, variables) = (Arc::new(Library::new(vfs.clone())), Default::default(), Vec::new());
    Simulation::start(Setup { vfs, assets, settings, variables, limits, output, test: None }, 0, None, None)
}
