//! Mod ids, and how one is made from the name of a folder or file.

use semver::Version;
use unicode_normalization::UnicodeNormalization;

use crate::path::fold;
use crate::version::parse_version;

/// Ids that the host uses for itself.
pub(crate) const RESERVED: [&str; 3] = ["std", "console", "tidelock"];

/// Lower case, with one `_` for each run of anything but letters, digits, `_` and `-`.
pub fn to_id(name: &str) -> String {
    let name = plain(name);
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// The id that `text` spells, if it needs no repair.
pub(crate) fn as_id(text: &str) -> Option<String> {
    Some(to_id(text)).filter(|id| !id.is_empty() && *id == plain(text.trim()))
}

/// East Asian keyboards type full-width letters, which would make an id that only looks right.
fn plain(name: &str) -> String {
    fold(&name.nfkc().collect::<String>())
}

/// The id, and any version, in a name that browsers and code hosts have added to: `Lamp-1.2 (1)`, `lamp-main`.
pub fn identify(name: &str) -> (String, Option<Version>) {
    let folded = fold(name);
    let mut name = folded.trim();
    if let Some((before, count)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('('))
        && count.parse::<u32>().is_ok()
        && !before.is_empty()
    {
        name = before.trim_end();
    }
    for ending in [" - copy", " copy", "-main", "-master"] {
        name = name.strip_suffix(ending).unwrap_or(name);
    }
    // Without a dot, as in `level_2`, the number is part of the name.
    let versioned = name.match_indices(['-', '_', ' ']).find_map(|(at, _)| {
        let rest = &name[at + 1..];
        let version =
            parse_version(rest).filter(|_| rest.split('-').next().is_some_and(|start| start.contains('.')))?;
        Some((to_id(name[..at].trim_end_matches(['-', ' '])), Some(version)))
    });
    versioned.unwrap_or_else(|| (to_id(name), None))
}

/// `a`, `b` and `c`, each in backquotes; a long list is cut short.
pub(crate) fn spell_list(names: &[&str]) -> String {
    const SHOWN: usize = 8;
    let mut words: Vec<String> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    if names.len() > SHOWN {
        words.push(format!("{} more", names.len() - SHOWN));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}
