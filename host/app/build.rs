//! Builds the bundled mods, `stdlib/` and the host's words into the program, as lists of paths and contents.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Players keep their own mods in `mods/` too. Those must not be built in, nor their edits cause a new build.
const BUNDLED_MODS: [&str; 8] =
    ["kill_tally", "last_stand", "lost_cargo", "nail_gun", "outpost", "sappers", "tough_raiders", "tower_defence"];

fn main() -> io::Result<()> {
    let variable = |name| env::var_os(name).map(PathBuf::from).ok_or_else(|| io::Error::other(name));
    let (root, out) = (variable("CARGO_MANIFEST_DIR")?, variable("OUT_DIR")?);
    let mods = BUNDLED_MODS.map(|id| (format!("mods/{id}"), format!("{id}/"))).to_vec();
    let whole = |folder: &str| vec![(folder.to_owned(), String::new())];
    for (name, folders) in
        [("mods.rs", mods), ("stdlib.rs", whole("stdlib")), ("words.rs", whole("host/app/locale/en"))]
    {
        let mut entries = String::new();
        for (folder, prefix) in folders {
            println!("cargo::rerun-if-changed={folder}");
            list(&root.join(&folder), &prefix, &mut entries)
                .map_err(|error| io::Error::other(format!("cannot build `{folder}` into the program: {error}")))?;
        }
        fs::write(out.join(name), format!("&[\n{entries}]\n"))?;
    }
    Ok(())
}

fn list(folder: &Path, prefix: &str, entries: &mut String) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let name = path.file_name().and_then(|name| name.to_str());
        let Some(name) = name.filter(|name| !name.starts_with('.')) else { continue };
        if path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), entries)?;
        } else {
            let key = format!("{prefix}{name}");
            writeln!(entries, "({key:?}, include_bytes!({path:?})),").map_err(io::Error::other)?;
        }
    }
    Ok(())
}
