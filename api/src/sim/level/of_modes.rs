//! Which level a mode starts on.

use std::rc::Rc;

use tidelock_vfs::Problem;
use tidelock_vfs::data::Level;

use crate::sim::Sim;
use crate::sim::declarations::{Kind, Layer};

impl Sim {
    /// The full path of the level that a mode's strongest layer names.
    fn level_of(&self, mode: &Rc<Layer>) -> Result<Option<String>, Problem> {
        let layers = self.declarations.borrow().layers(self, mode)?;
        let layer = layers.iter().map(|(layer, _)| layer).rfind(|layer| !layer.def.field("level").is_nil());
        let Some(layer) = layer.filter(|layer| layer.def.field("level").is_true()) else { return Ok(None) };
        let path = layer.read::<String>(self, &layer.def, "level")?.unwrap_or_default();
        let found = Level::find(&self.setup.vfs, &path, [layer.home.as_str()].into_iter());
        found.map(Some).map_err(|why| Problem { help: why.help, ..layer.error(self, "level", &why.message) })
    }

    /// Finds each mode's level, at the end of loading.
    pub(in crate::sim) fn find_levels(&self) -> Result<(), Vec<Problem>> {
        let definitions = self.declarations.borrow().definitions.clone();
        for mode in definitions.iter().filter(|definition| definition.kind == Kind::Mode) {
            let level = self.level_of(mode).map_err(|problem| vec![problem])?;
            self.levels.borrow_mut().extend(level.map(|level| (mode.name.clone(), level)));
        }
        Ok(())
    }

    /// Puts a level in the place of the current mode's own. The path may start with the folders that hold its mod.
    pub(in crate::sim) fn choose_level(&self, path: &str) -> Result<(), Problem> {
        let (vfs, homes) = (&self.setup.vfs, self.mods.iter().rev().map(|found| found.id.as_str()));
        let tails = path.match_indices(['/', '\\']).map(|(at, _)| &path[at + 1..]);
        let mut on_disk = tails.filter_map(|tail| Level::find(vfs, tail, std::iter::empty()).ok());
        let path = Level::find(vfs, path, homes).or_else(|problem| on_disk.next().ok_or(problem))?;
        let mode = self.mode.borrow().as_ref().map(|mode| self.vm.str(mode)).into();
        self.host_record().set_field("level", self.vm.record([("path", self.vm.string(path)), ("mode", mode)]));
        Ok(())
    }

    /// The path of the current mode's level.
    pub(in crate::sim) fn mode_level(&self) -> Option<String> {
        let (mode, chosen) = (self.mode.borrow().clone(), self.host_record().field("level").into_table());
        let chosen =
            chosen.filter(|chosen| chosen.field("mode").to_text() == mode).and_then(|it| it.field("path").to_text());
        chosen.or_else(|| self.levels.borrow().get(&mode?).cloned())
    }

    /// Loads the level of the mode that has just become current.
    pub(in crate::sim) fn load_mode_level(&self) {
        if let Some(path) = self.mode_level() {
            let owner = self.owner_of_path(&path).unwrap_or_else(|| self.owner());
            self.vm.as_owner(owner, || self.load_level(&path));
        }
    }
}
