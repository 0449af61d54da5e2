//! What an editor needs in a mod's folder: settings, the stubs, and the sources that `require` can reach.

use std::fs;
use std::path::Path;

use tidelock_api::Output;
use tidelock_vfs::{Catalog, Found, Origin, Problem, Selection};

use super::folders;
use crate::files::{cannot_write, read_text, write_with};
use crate::launch::scan;
use crate::voice::Voice;
use crate::{Config, Error};

/// All that is in it is ours to replace.
const LIBRARY: &str = ".tidelock";
const LUARC: &str = ".luarc.json";
/// These are the modder's, once they are there.
const SETTINGS: [(&str, &str); 6] = [
    (LUARC, include_str!("../../template/editor/luarc.json")),
    (".vscode/extensions.json", include_str!("../../template/editor/extensions.json")),
    (".vscode/settings.json", include_str!("../../template/editor/settings.json")),
    (".vscode/launch.json", include_str!("../../template/editor/launch.json")),
    (".vscode/extensions/tidelock/package.json", include_str!("../../../../editors/vscode/package.json")),
    (".vscode/extensions/tidelock/extension.js", include_str!("../../../../editors/vscode/extension.js")),
];

/// `tidelock new MOD --editor`.
pub(super) fn run(name: &str, config: &Config, voice: &Voice) -> Result<(), Error> {
    let (catalog, fail) = (scan(&config.mods_dirs), |problem| voice.fail(problem));
    let mods = catalog.look_up(name, &mut Vec::new()).map_err(fail)?;
    let [Found { origin: Origin::Folder(folder), manifest, .. }] = &mods[..] else {
        let problem = Problem::error(format!("`{name}` is not the folder of one mod"));
        return Err(fail(problem.help("only a mod that is a folder has room for an editor's files")));
    };
    let needs = manifest.dependencies.keys().chain(manifest.optional_dependencies.keys());
    write(folder, needs.map(String::as_str), &catalog).map_err(fail)?;
    let luarc = folder.join(LUARC);
    if read_text(&luarc).is_ok_and(|text| !text.contains(LIBRARY)) {
        let problem = Problem::warning(format!("this file is kept, and does not mention `{LIBRARY}`"));
        let help = "remove it and run this again, or add the folder to its `workspace.library`";
        voice.problem(problem.at(luarc.display().to_string(), None).help(help));
    }
    folders::print_path(&folders::absolute(&folder.join(LIBRARY))).map_err(fail)
}

/// Writes the library anew, with the scripts of those of `needs` that can load, and any settings that are missing.
pub(super) fn write<'a>(
    folder: &Path,
    needs: impl IntoIterator<Item = &'a str>,
    catalog: &Catalog,
) -> Result<(), Problem> {
    let library = folder.join(LIBRARY);
    let cannot = |error| cannot_write(&library, error);
    let workshop = folders::workshop(folder).map_err(cannot)?;
    let draft = workshop.path().join("new");
    let put = |path: &str, text: &str| write_with(&draft.join(path), |path| fs::write(path, text));

    let version = env!("CARGO_PKG_VERSION");
    put(".gitignore", &format!("# From Tidelock {version}. `tidelock new MOD --editor` replaces this folder.\n*\n"))?;
    for (path, text) in tidelock_api::generated_files() {
        path.strip_prefix("stubs/").map_or(Ok(()), |name| put(name, &text))?;
    }
    let wanted = needs.into_iter().map(str::to_owned).collect();
    let plan = catalog.select(&Selection { wanted, is_exact: true, ..Selection::default() });
    let vfs = plan.map_err(|mut problems| problems.swap_remove(0))?.vfs;
    let mut paths = vfs.list("");
    while let Some(path) = paths.pop() {
        if path.ends_with('/') {
            paths.extend(vfs.list(&path).into_iter().filter(|it| *it != format!("{path}tests/")));
        } else if path.ends_with(".lua") {
            // The language server takes the `@` of `require("@std/name")` for part of a folder's name.
            put(&format!("@{}", path.trim_start_matches('@')), &vfs.read_text(&path)?)?;
        }
    }
    if library.symlink_metadata().is_ok() {
        fs::rename(&library, workshop.path().join("old")).map_err(cannot)?;
    }
    fs::rename(&draft, &library).map_err(cannot)?;

    for (path, text) in SETTINGS.map(|(path, text)| (folder.join(path), text)) {
        if path.symlink_metadata().is_err() {
            write_with(&path, |path| fs::write(path, text))?;
        }
    }
    Ok(())
}
