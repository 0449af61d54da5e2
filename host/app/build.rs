//! Builds `mods/` and `stdlib/` into the program, as lists of paths and contents.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| env::var_os(name).map(PathBuf::from).ok_or_else(|| io::Error::other(name));
    let (root, out) = (variable("CARGO_MANIFEST_DIR")?, variable("OUT_DIR")?);
    for folder in ["mods", "stdlib"] {
        println!("cargo::rerun-if-changed={folder}");
        let mut entries = String::new();
        if root.join(folder).is_dir() {
            list(&root.join(folder), "", &mut entries)?;
        }
        fs::write(out.join(format!("{folder}.rs")), format!("&[\n{entries}]\n"))?;
    }
    Ok(())
}

fn list(folder: &Path, prefix: &str, entries: &mut String) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        // A link in `mods/` is someone's own mod, kept elsewhere.
        let name = path.file_name().and_then(|name| name.to_str());
        let Some(name) = name.filter(|name| !name.starts_with('.') && !path.is_symlink()) else { continue };
        if path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), entries)?;
        } else {
            let key = format!("{prefix}{name}");
            writeln!(entries, "({key:?}, include_bytes!({path:?})),").map_err(io::Error::other)?;
        }
    }
    Ok(())
}
