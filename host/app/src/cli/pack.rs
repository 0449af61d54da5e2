//! `tidelock pack`.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tidelock_api::Output;
use tidelock_vfs::{Catalog, Mod, Problem, Severity, Vfs, mods_at};

use super::check::Findings;
use super::folders;
use crate::files::write_with;
use crate::launch::scan;
use crate::voice::{Bar, Voice, counted};
use crate::{Config, Error};

pub(super) fn run(name: String, out: Option<PathBuf>, config: &Config, voice: &Voice) -> Result<(), Error> {
    let fail = |problem| voice.fail(problem);
    if let Some(out) = out.as_ref().filter(|out| !out.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))) {
        let problem = Problem::error(format!("{} would not load as a mod", out.display()));
        return Err(fail(problem.help("give `--out` a file whose name ends in .zip")).into_usage());
    }
    let catalog = scan(&config.mods_dirs);
    let mods = catalog.look_up(&name, &mut Vec::new()).map_err(fail)?;
    let [found] = &mods[..] else {
        let ids: Vec<&str> = mods.iter().map(|found| found.id.as_str()).collect();
        let problem = Problem::error(format!("`{name}` holds several mods: {}", ids.join(", ")));
        return Err(fail(problem.help("pack them one at a time")));
    };

    let findings = Findings::gather(&catalog, vec![name]);
    voice.quote_from(findings.plan.as_ref().map(|plan| plan.vfs.clone()));
    voice.problems(&findings.problems);
    let plan = findings.plan.as_ref().filter(|_| findings.count(Severity::Error) == 0);
    let Some((vfs, it)) = plan.and_then(|plan| Some((&plan.vfs, plan.vfs.mods().iter().find(|it| it.id == found.id)?)))
    else {
        return Err(fail(Problem::error(format!("`{}` is not packed, because it has errors", found.id))));
    };

    let out = out.unwrap_or_else(|| format!("{}.zip", it.release_name()).into());
    if it.origin.path().zip(out.canonicalize().ok()).is_some_and(|(a, b)| a.canonicalize().is_ok_and(|a| a == b)) {
        let problem = Problem::error(format!("{} is the mod itself", out.display()));
        return Err(fail(problem.help("choose another file with `--out`")));
    }
    if let Some(path) = it.game_output().next() {
        let problem = Problem::warning(format!("`{path}` looks like a game's output, and is packed too"));
        voice.problem(problem.in_mod(&it.id).help("move what players do not need out of the mod's folder"));
    }
    write_with(&out, |out| write(it, vfs, &catalog, out)).map_err(fail)?;
    let (files, hash) = (counted(it.file_sizes().count(), "file"), vfs.content_hash(&it.id));
    voice.reply(&format!("packed {} {}: {files}, blake3:{hash}", it.id, it.manifest.version));
    folders::print_path(&out).map_err(fail)
}

/// The zip appears only once it has been read back as the same mod.
fn write(it: &Mod, vfs: &Vfs, catalog: &Catalog, out: &Path) -> io::Result<()> {
    let workshop = folders::workshop(&out.with_file_name(""))?;
    let draft = workshop.path().join("draft.zip");
    let file = File::create_new(&draft)?;
    let bar = Bar::of_bytes("packing", it.file_sizes().sum());
    it.pack(BufWriter::new(&file), |done| bar.set(done))?;
    file.sync_all()?;

    let unsound = |problem: Problem| io::Error::other(format!("the zip would not load: {}", problem.message));
    let mods = mods_at(&draft, &mut Vec::new()).map_err(unsound)?;
    let is_same = catalog.content_hash(&mods[0]).map_err(unsound)? == vfs.content_hash(&it.id);
    if !is_same || (&mods[0].id, &mods[0].manifest.version) != (&it.id, &it.manifest.version) {
        return Err(io::Error::other("the zip would not be the same mod; was a file saved meanwhile?"));
    }
    fs::rename(draft, out)
}
