//! The file behind `--mod-list`.

use std::fs::File;
use std::path::Path;

use crate::file::read_at_most;
use crate::{Lock, Problem, decode_text, limits, lock};

/// What a mod list holds.
#[derive(Debug, PartialEq, Eq)]
pub enum ModList {
    /// Ids or paths, in load order.
    Names(Vec<String>),
    /// Mods that must be exactly as they were.
    Lock(Lock),
}

/// Reads a list of mods.
///
/// The file has one mod a line, or is Mod Organizer's `modlist.txt` or a lock file. A list that leaves no mod is an
/// error, because an empty selection would load them all.
pub fn read_mod_list(path: &Path) -> Result<ModList, Problem> {
    let refuse = |message: String, line| Problem::error(message).at(path.display().to_string(), line);
    let bytes = File::open(path).and_then(|file| read_at_most(file, 0, limits::MANIFEST_BYTES));
    let text = decode_text(&bytes.map_err(|error| refuse(format!("cannot read the mod list: {error}"), None))?, None);

    let lines = text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    let lines: Vec<(u32, &str)> =
        (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
    if let Some((number, line)) = lines.first().filter(|(_, line)| is_later_format(line)) {
        let message = format!("the mod list has the format `{}`, which is not known", bare_name(line));
        return Err(refuse(message, Some(*number)).help("it takes a later version of Tidelock"));
    }
    let bare: Vec<_> = lines.iter().map(|&(number, line)| (number, bare_name(line))).collect();
    if bare.iter().any(|(_, line)| lock::is_telling(line)) {
        return Lock::parse(path, &bare).map(ModList::Lock);
    }
    let is_marked = |line: &str| line.starts_with(['+', '-', '*']);
    let organizer = lines.first().is_some_and(|(_, line)| is_marked(line));
    if let Some((number, line)) = lines.iter().find(|(_, line)| is_marked(line) != organizer) {
        let message = format!("the mod list mixes lines with and without a `+` or `-` mark, at `{line}`");
        return Err(refuse(message, Some(*number))
            .help("mark every line (the last to load comes first), or none (the first to load comes first)"));
    }

    let names: Vec<String> = if organizer {
        let enabled = lines.iter().rev().filter_map(|(_, line)| line.strip_prefix('+')).map(bare_name);
        enabled.filter(|name| !name.is_empty() && !name.ends_with("_separator")).map(str::to_owned).collect()
    } else {
        bare.iter().map(|(_, name)| beside(path, name)).collect()
    };
    if names.is_empty() {
        return Err(refuse("the mod list names no mod".to_owned(), None)
            .help("write one mod a line; lines that start with `#`, `-` or `*` do not count"));
    }
    Ok(ModList::Names(names))
}

/// Whether a first line is `tidelock-WORD NUMBER`, as every format that is yet to come must begin.
fn is_later_format(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|mark| mark.starts_with("tidelock-") && !lock::is_telling(mark))
        && words.next().is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Without quotes or a comment. The `#` of `Pack #2` starts none.
fn bare_name(line: &str) -> &str {
    let line = line.trim();
    if let Some((quoted, _)) = line.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        return quoted;
    }
    let starts_comment = |&at: &usize| {
        line[..at].ends_with(char::is_whitespace) && !line[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    line[..line.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(line.len())].trim_end()
}

/// A relative path means the list's own folder, if something is there.
fn beside(list: &Path, name: &str) -> String {
    let near = list.with_file_name("").join(name.replace('\\', "/"));
    if name.contains(['/', '\\', '.']) && near.exists() { near.display().to_string() } else { name.to_owned() }
}
