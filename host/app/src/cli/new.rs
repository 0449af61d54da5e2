//! `tidelock new`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use tidelock_vfs::{Origin, Problem, is_sound_id, to_id};

use super::args::Cli;
use super::{editor_files, folders};
use crate::files::{cannot_write, write_with};
use crate::launch::scan;
use crate::voice::{Voice, harmless};
use crate::{Config, Error};

const MANIFEST: &str = include_str!("../../template/mod.toml");
const FILES: [(&str, &str); 4] = [
    ("init.lua", include_str!("../../template/init.lua")),
    ("client.lua", include_str!("../../template/client.lua")),
    ("tests/orbs.lua", include_str!("../../template/tests/orbs.lua")),
    (".gitignore", "*.zip\n"),
];

pub(super) fn run(name: &str, config: &Config, voice: &Voice) -> Result<(), Error> {
    let name = name.trim();
    let id = id_for(name).map_err(|problem| voice.fail(problem).into_usage())?;
    let fail = |problem| voice.fail(problem);
    let folder = folders::make(&config.mods_dirs[0]).map_err(fail)?.join(&id);
    let taken = match scan(&config.mods_dirs).get(&id).map(|found| &found.origin) {
        Some(Origin::Bundled) => Some(format!("a mod `{id}` comes with Tidelock")),
        Some(origin) => Some(format!("there is a mod `{id}` already, at {origin}")),
        None => folder.symlink_metadata().is_ok().then(|| format!("{} is there already", folder.display())),
    };
    if let Some(why) = taken {
        let help = "choose another name; `--editor` writes only the editor's files of a mod that exists";
        return Err(fail(Problem::error(why).help(help)));
    }
    create(&id, name, &folder, config).map_err(fail)?;
    folders::print_path(&folder).map_err(fail)?;
    let _ = io::stderr().write_all(harmless(&next_steps(&id, &folder, config)).as_bytes());
    Ok(())
}

fn id_for(name: &str) -> Result<String, Problem> {
    let id = to_id(name);
    let (why, help) = if name.contains(['/', '\\']) {
        ("it is a path", "give a name, and choose the folder around it with `--mods-dir`")
    } else if !id.starts_with(char::is_alphanumeric) {
        ("it does not start with a letter or a digit", "try one like `night_lamp`")
    } else if !is_sound_id(&id) {
        ("it is reserved, or too long", "choose another")
    } else {
        return Ok(id);
    };
    Err(Problem::error(format!("`{name}` cannot be the name of a mod: {why}")).help(help))
}

/// The folder appears whole, or not at all.
fn create(id: &str, name: &str, folder: &Path, config: &Config) -> Result<(), Problem> {
    let cannot = |error| cannot_write(folder, error);
    let workshop = folders::workshop(&config.mods_dirs[0]).map_err(cannot)?;
    let draft = workshop.path().join(id);
    let manifest = format!("id = {}\nname = {}\n{MANIFEST}", toml::Value::from(id), toml::Value::from(name));
    for (path, text) in FILES.into_iter().chain([("mod.toml", manifest.as_str())]) {
        write_with(&draft.join(path), |path| fs::write(path, text))?;
    }
    editor_files::write(&draft, ["outpost"], &scan(&config.mods_dirs))?;
    fs::rename(&draft, folder).map_err(cannot)
}

fn next_steps(id: &str, folder: &Path, config: &Config) -> String {
    let dirs = config.mods_dirs.iter().filter(|_| !folders::has_default_mods_dir(config));
    let options: String = dirs.map(|dir| format!(" --mods-dir {}", quoted(dir))).collect();
    let play = if Cli::command().find_subcommand(id).is_some() || id == "help" { "run " } else { "" };
    let steps = [
        (format!("{play}{id}"), "play it alone"),
        (format!("outpost {id}"), "play it in Outpost"),
        (format!("test {id}"), "run its tests"),
        (format!("check {id}"), "find its mistakes"),
        (format!("pack {id}"), "make a zip to share"),
    ];
    let width = steps.iter().map(|(words, _)| words.chars().count()).max().unwrap_or(0) + options.chars().count();
    let rows = steps.map(|(words, effect)| format!("  tidelock {:width$}  # {effect}\n", words + &options)).concat();
    format!(
        "Made the mod `{id}`. Next:\n\n{rows}\nOpen the folder {} in an editor that has lua-language-server.\n\
         Change init.lua while you play, and save it.\n",
        folder.display()
    )
}

/// A path as a shell takes it.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
