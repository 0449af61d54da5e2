//! Which files an `#include` names, and which file a `mod_X_*.ltx` patches.

use crate::path::{fold, tidy};
use crate::{Problem, Vfs, limits, normalize};

/// A path's folder and its name.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Whether a name fits a pattern in which `*` stands for anything.
fn fits(name: &str, pattern: &str) -> bool {
    let Some((head, pattern)) = pattern.split_once('*') else { return name == pattern };
    let (middle, tail) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    rest.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// The files that an `#include` in `from` names. `searched` counts the paths that patterns have been tried on.
pub(super) fn find(vfs: &Vfs, from: &str, written: &str, searched: &mut usize) -> Result<Vec<String>, Problem> {
    let is_absolute = tidy(&written.replace("..", "."), 0).is_none();
    let path = normalize(&format!("{}/{written}", split(from).0)).filter(|_| !is_absolute).ok_or_else(|| {
        Problem::error(format!("cannot include `{written}`, which is outside this mod"))
            .help("all mods' sections are one set, so another mod's need no include")
    })?;
    if !path.contains('*') {
        return vfs.find(&path).map(|path| vec![path.to_owned()]).ok_or_else(|| {
            // A file of nothing but such lines must not cost a search for a similar name on each.
            *searched += limits::INCLUDE_SEARCH / 1000;
            let plain = Problem::error(format!("there is no file `{path}`"));
            if *searched > limits::INCLUDE_SEARCH { plain } else { vfs.read(&path).err().unwrap_or(plain) }
        });
    }
    let pattern = fold(&path);
    let (mount, pattern) = pattern.split_once('/').unwrap_or_default();
    let mut found = vec![format!("{mount}/")];
    for part in pattern.split('/') {
        if *searched > limits::INCLUDE_SEARCH {
            let limit = limits::INCLUDE_SEARCH;
            return Err(Problem::error(format!(
                "includes with `*` have searched more than the limit of {limit} paths"
            )));
        }
        found = found.iter().filter(|path| path.ends_with('/')).flat_map(|folder| vfs.list(folder)).collect();
        *searched += found.len();
        found.retain(|path| fits(&fold(split(path.trim_end_matches('/')).1), part));
    }
    found.retain(|path| path != from && fold(path).ends_with(".ltx") && !is_patch(path));
    Ok(found)
}

/// What follows `mod_` in the name of a patch file, without its ending.
fn patch_stem(path: &str) -> Option<String> {
    let name = fold(split(path).1);
    name.strip_prefix("mod_")?.strip_suffix(".ltx").filter(|stem| stem.contains('_')).map(Into::into)
}

/// Whether a file is named like `mod_X_*.ltx`.
pub(super) fn is_patch(path: &str) -> bool {
    patch_stem(path).is_some()
}

/// A path without its mod, folded: what a file and its patches in other mods have in common.
pub(super) fn within_mod(path: &str) -> String {
    fold(path.split_once('/').unwrap_or_default().1)
}

/// The file that a patch file is for, as [`within_mod`] gives it. The longest name that some mod has wins.
pub(super) fn target(vfs: &Vfs, patch: &str) -> Option<String> {
    let (stem, patch) = (patch_stem(patch)?, within_mod(patch));
    let folder = &patch[..patch.len() - split(&patch).1.len()];
    let mut candidates = stem.rmatch_indices('_').map(|(at, _)| format!("{folder}{}.ltx", &stem[..at]));
    candidates.find(|path| vfs.mods().iter().any(|loaded| vfs.exists(&format!("{}/{path}", loaded.id))))
}
