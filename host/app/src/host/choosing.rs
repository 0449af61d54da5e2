//! What the menus ask of the host: another mode, other mods, other settings.

use std::fs;
use std::path::Path;

use tidelock_vfs::{Choices, Problem, Selection};

use super::Host;
use super::lifecycle::overlay;
use crate::Error;
use crate::files::{replace, take_turn, write_with};
use crate::game::Settings;

/// Changes `enabled.txt` in a mods folder.
pub(crate) fn edit_choices(folder: &Path, edit: impl FnOnce(&mut Choices)) -> Result<(), Problem> {
    // If the folder cannot be made, writing says why.
    let _turn = fs::create_dir_all(folder).ok().and_then(|()| take_turn(folder));
    let mut choices = Choices::read(folder)?;
    edit(&mut choices);
    write_with(&choices.path, |path| replace(path, choices.text().as_bytes()))
}

/// Other mods and settings for the game.
pub(crate) struct ModChoice {
    pub selection: Selection,
    /// The ids of the mods that are meant to load.
    pub ids: Vec<String>,
    /// Only those that change.
    pub settings: Settings,
}

impl Host {
    /// Starts a new game in a mode. If that fails, the old one goes on.
    pub(crate) fn play_mode(&mut self, mode: Option<String>) -> Result<(), Error> {
        self.starting_in(mode, Self::restart)
    }

    /// Ends the game, for one that idles behind the main menu.
    pub(crate) fn return_to_title(&mut self) -> Result<(), Error> {
        let selection = Selection { named: self.config.mods.clone(), ..Selection::default() };
        self.starting_in(None, |host| host.start_over(selection, Vec::new(), true))?;
        self.hang_up();
        Ok(())
    }

    /// The same, with no mods behind the menu.
    pub(crate) fn empty_title(&mut self) -> Result<(), Error> {
        self.config.set.clear();
        let selection = Selection { is_exact: true, ..Selection::default() };
        self.starting_in(None, |host| host.start_over(selection, Vec::new(), true))
    }

    fn starting_in(
        &mut self,
        mode: Option<String>,
        start: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let before = (std::mem::replace(&mut self.config.mode, mode), self.config.level.take());
        start(self).inspect_err(|_| (self.config.mode, self.config.level) = before)
    }

    /// Goes on with other mods and settings, by a reload. If that fails, all stays as it was.
    pub(crate) fn choose_mods(&mut self, ModChoice { selection, ids, settings }: ModChoice) -> Result<(), Error> {
        let before = self.chosen.clone();
        self.chosen = overlay(before.clone(), &settings);
        let outcome = if self.is_at_title {
            self.start_over(selection, Vec::new(), true)
        } else {
            let essential = self.essential_mods().into_iter().filter(|id| ids.contains(id)).collect();
            self.reload_with(selection, essential)
        };
        outcome.inspect_err(|_| self.chosen = before)?;
        if !self.config.mods.is_empty() {
            // Later loads go by this list.
            let name = |loaded: &tidelock_vfs::Mod| match loaded.origin.path().filter(|_| loaded.named) {
                Some(path) => path.display().to_string(),
                None => loaded.id.clone(),
            };
            self.config.mods = self.game.plan.vfs.mods().iter().map(name).collect();
        }
        let modes = self.game.sim.modes();
        self.config
            .mode
            .take_if(|mode| !modes.iter().any(|it| it.name == *mode || it.name.ends_with(&format!(":{mode}"))));
        Ok(())
    }
}
