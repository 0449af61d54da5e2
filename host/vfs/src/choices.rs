//! The player's choice of which mods are enabled, and in what order.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::file::{open_regular, read_at_most};
use crate::naming::as_id;
use crate::{Problem, decode_text, limits};

/// Its name, in the first mods folder.
const FILE: &str = "enabled.txt";

const HEADING: &str = "# +ID enables a mod and -ID disables it, whatever its mod.toml says.";

/// The lines of `enabled.txt`. Its version is its shape: a line that has none of today's is kept, and otherwise ignored.
#[derive(Debug)]
pub struct Choices {
    /// Where the file is, or would be.
    pub path: PathBuf,
    lines: Vec<String>,
}

/// A line without its comment.
fn content(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// The id that a line names, and whether it enables that mod.
fn choice(line: &str) -> Option<(String, bool)> {
    let line = content(line);
    // Word processors turn a hyphen into a dash or a minus sign.
    let id = line.strip_prefix(['+', '-', '\u{2013}', '\u{2212}'])?;
    Some((as_id(id.trim())?, line.starts_with('+')))
}

/// The ids in a line `order: a, b`.
fn order(line: &str) -> Option<Vec<String>> {
    let (word, ids) = content(line).split_once(':')?;
    let ids = ids.split([',', ';', ' ', '\t']).filter_map(as_id);
    word.trim().eq_ignore_ascii_case("order").then(|| ids.collect())
}

impl Choices {
    /// Reads the file in a mods folder. If there is none, nothing has been chosen.
    pub fn read(mods_dir: &Path) -> Result<Self, Problem> {
        let path = mods_dir.join(FILE);
        let bytes = match open_regular(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(HEADING.into()),
            file => file.and_then(|file| read_at_most(file, 0, limits::MANIFEST_BYTES)),
        };
        match bytes {
            Ok(bytes) => Ok(Self { lines: decode_text(&bytes, None).lines().map(Into::into).collect(), path }),
            Err(error) => Err(Problem::error(format!("cannot read which mods are enabled: {error}"))
                .at(path.display().to_string(), None)),
        }
    }

    /// Whether each mod that it names is enabled. The last line about a mod counts.
    pub fn by_id(&self) -> BTreeMap<String, bool> {
        self.lines.iter().filter_map(|line| choice(line)).collect()
    }

    /// The mods that load before all others, first to last. The last such line counts.
    pub fn order(&self) -> Vec<String> {
        self.lines.iter().rev().find_map(|line| order(line)).unwrap_or_default()
    }

    /// Replaces the order.
    pub fn set_order(&mut self, ids: &[String]) {
        self.lines.retain(|line| order(line).is_none());
        self.lines.push(format!("order: {}", ids.join(", ")));
    }

    /// A warning for each of the first lines that are ignored.
    pub(crate) fn problems(&self) -> impl Iterator<Item = Problem> {
        let is_odd = |line: &str| !content(line).is_empty() && choice(line).is_none() && order(line).is_none();
        let odd = (1..).zip(&self.lines).filter(move |(_, line)| is_odd(line));
        odd.take(10).map(|(number, line)| {
            Problem::warning(format!("the line `{}` is ignored", content(line)))
                .at(self.path.display().to_string(), Some(number))
                .help("write +ID to enable a mod, or -ID to disable it, one a line")
        })
    }

    /// Changes the lines about a mod, or adds one. Comments stay.
    pub fn set(&mut self, id: &str, is_enabled: bool) {
        let new = format!("{}{id}", if is_enabled { '+' } else { '-' });
        if !self.by_id().contains_key(id) {
            self.lines.push(new.clone());
        }
        for line in self.lines.iter_mut().filter(|line| choice(line).is_some_and(|(named, _)| named == id)) {
            *line = line.replacen(content(line), &new, 1);
        }
    }

    /// What the file should hold.
    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}
