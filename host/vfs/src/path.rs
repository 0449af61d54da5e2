//! Paths within the virtual file system.

use unicode_normalization::UnicodeNormalization;

/// Where a game that is run from within a mod's folder writes.
const OUTPUT_FOLDERS: [&str; 4] = ["savegames", "saves", "screenshots", "reports"];

/// Tidies a `MOD_ID/PATH`: forward slashes, none at either end, and no `.` or `..`. Letter case is kept.
///
/// Returns `None` if the path is absolute, or if a `..` leaves the mod, even to come back.
pub fn normalize(path: &str) -> Option<String> {
    tidy(path, 1)
}

/// Like [`normalize`], where `..` may not remove the first `fixed` names.
pub(crate) fn tidy(path: &str, fixed: usize) -> Option<String> {
    let on_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if on_drive || path.starts_with(['/', '\\']) || path.contains('\0') {
        return None;
    }
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.len() <= fixed => return None,
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// The spelling by which names are compared. macOS stores `é` as two characters, where editors type one.
pub(crate) fn fold(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { path.chars().flat_map(char::to_lowercase).nfc().collect() }
}

/// What follows the last dot, in lower case.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// Whether a file or folder of this name was left by a system, an editor, a download or the game, and is no part of
/// any mod. A change here changes content hashes, which players' lock files hold.
pub(crate) fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 4] = ["__macosx", "thumbs.db", "desktop.ini", "4913"];
    const ENDINGS: [&str; 13] = [
        "~",
        ".swp",
        ".swo",
        ".swx",
        ".tmp",
        ".bak",
        ".orig",
        ".kate-swp",
        "___jb_tmp___",
        "___jb_old___",
        ".part",
        ".crdownload",
        ".save",
    ];
    let name = name.to_ascii_lowercase();
    name.starts_with('.')
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&name.as_str())
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a file, by its folded path in a mod, is of a kind that packing or locking the mod writes. Counting it as
/// part of the mod would change the hash that it was made from.
pub(crate) fn is_product(key: &str) -> bool {
    key.ends_with(".zip") || key.ends_with(".lock") && !key.contains('/')
}

/// Whether a game that is run from within the mod's folder writes this file, by its folded path.
pub(crate) fn is_record(key: &str) -> bool {
    match key.split_once('/') {
        Some((folder, _)) => OUTPUT_FOLDERS.contains(&folder),
        None => matches!(extension(key).as_str(), "log" | "replay"),
    }
}
