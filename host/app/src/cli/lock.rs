//! `tidelock mods lock`.

use std::path::Path;

use tidelock_vfs::{Lock, ModList, Problem, Selection, read_mod_list};

use super::args::ModArgs;
use super::folders::print_path;
use crate::files::{replace, write_with};
use crate::launch::scan;
use crate::voice::Voice;
use crate::{Config, Error};

pub(super) const FILE: &str = "mods.lock";

pub(super) fn run(args: &ModArgs, out: &Path, config: &Config, voice: &Voice) -> Result<(), Error> {
    // A file of the usual name is ours even if it is damaged.
    if out.exists() && !out.ends_with(FILE) && !matches!(read_mod_list(out), Ok(ModList::Lock(_))) {
        let problem = Problem::error(format!("{} is there already, and is no lock file", out.display()));
        return Err(voice.fail(problem.help("remove it, or choose another with `--out`")));
    }
    let named = args.names().map_err(|problem| voice.fail(problem))?;
    let catalog = scan(&config.mods_dirs);
    voice.problems(catalog.problems());
    let selection = Selection { named, ..Selection::default() };
    let mut plan = catalog.select(&selection).map_err(|problems| voice.fail_with(problems))?;
    voice.problems(&plan.problems);
    if plan.vfs.mods().is_empty() {
        return Err(voice.fail(Problem::error("no mod would load, so there is nothing to lock").help("name some")));
    }
    if let (Some(list), true) = (&args.mod_list, args.mods.is_empty())
        && let Ok(ModList::Lock(old)) = read_mod_list(list)
    {
        plan.default_mode = old.mode.or(plan.default_mode);
    }
    let text = Lock::of(&plan).to_string();
    write_with(out, |path| replace(path, text.as_bytes())).map_err(|problem| voice.fail(problem))?;
    let mods: Vec<String> = plan.vfs.mods().iter().map(|it| format!("{} {}", it.id, it.manifest.version)).collect();
    voice.reply(&format!("locked {}", mods.join(", ")));
    print_path(out).map_err(|problem| voice.fail(problem))
}
