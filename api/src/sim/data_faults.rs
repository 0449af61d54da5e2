//! What a fault in a data file does to a start, a load or a reload.

use tidelock_vfs::data::Level;
use tidelock_vfs::{Problem, Severity};

use super::{Sim, Snapshot};

impl Sim {
    /// Reports what is wrong with the data. In a reload, an error in a mod that has been edited since `before` fails
    /// it instead, as an error in a script would.
    pub(super) fn check_data(&self, before: Option<&Snapshot>) -> Result<(), Vec<Problem>> {
        let fatal = self.report_unless(self.data.take_problems(), |id| before.is_some_and(|it| self.is_edited(id, it)));
        if fatal.is_empty() { Ok(()) } else { Err(fatal) }
    }

    /// Fails a reload for an error in an edited mod's level, if it is one of those `in_use` or a mode's.
    pub(super) fn check_levels(&self, mut in_use: Vec<Level>, before: &Snapshot) -> Result<(), Vec<Problem>> {
        let vfs = &self.setup.vfs;
        for path in self.levels.borrow().values().filter(|path| self.is_edited(vfs.provider(path), before)) {
            if in_use.iter().all(|level| level.path != *path) {
                in_use.push(Level::load(vfs, path));
            }
        }
        let edited = in_use.into_iter().filter(|level| self.is_edited(vfs.provider(&level.path), before));
        let errors: Vec<_> =
            edited.flat_map(|level| level.problems).filter(|problem| problem.severity == Severity::Error).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn is_edited(&self, id: Option<&str>, before: &Snapshot) -> bool {
        let saved = before.mods.iter().find(|saved| Some(saved.id.as_str()) == id && !saved.dormant);
        saved.is_some_and(|saved| saved.hash != self.setup.vfs.content_hash(&saved.id))
    }

    /// Puts before the scripts' errors those in the same mods' data, which are the likely cause.
    pub(super) fn with_data_errors(&self, errors: Vec<Problem>) -> Vec<Problem> {
        let has_failed = |id: Option<&str>| errors.iter().any(|error| error.mod_id.as_deref() == id);
        [self.report_unless(self.data.take_problems(), has_failed), errors].concat()
    }

    /// Reports problems, but for the errors of some mods, which it returns.
    fn report_unless(&self, problems: Vec<Problem>, is_fatal: impl Fn(Option<&str>) -> bool) -> Vec<Problem> {
        let is_fatal = |problem: &Problem| problem.severity == Severity::Error && is_fatal(problem.mod_id.as_deref());
        let (fatal, rest): (Vec<_>, Vec<_>) = problems.into_iter().partition(is_fatal);
        rest.into_iter().for_each(|problem| self.setup.output.problem(problem));
        fatal
    }
}
