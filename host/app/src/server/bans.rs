//! `bans.txt`: one ban a line, as keys and addresses, and then `# NAME: REASON`.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use tidelock_net::transport::PublicKey;
use tidelock_vfs::Problem;

use crate::files::{read_text, replace, write_with};

const FILE: &str = "bans.txt";

/// The file's lines, as they were written.
pub(super) struct Bans {
    path: PathBuf,
    lines: Vec<String>,
}

/// A key or an address.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Key(PublicKey),
    Address(IpAddr),
}

impl Target {
    pub fn parse(word: &str) -> Option<Self> {
        let address = || word.parse().ok().map(|address: IpAddr| Self::Address(address.to_canonical()));
        word.to_ascii_lowercase().parse().ok().map(Self::Key).or_else(address)
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key}"),
            Self::Address(address) => write!(f, "{address}"),
        }
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('#').next().unwrap_or_default().split_whitespace()
}

impl Bans {
    /// Reads those of a folder of saves, which need have none.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let path = folder.join(FILE);
        let text = if path.exists() { read_text(&path)? } else { String::new() };
        let lines = text.replace("\r\n", "\n").split_terminator(['\n', '\r']).map(str::to_owned).collect();
        Ok(Self { path, lines })
    }

    /// A warning for each of the first words that ban nobody.
    pub fn mistakes(&self) -> Vec<Problem> {
        let numbered = (1..).zip(&self.lines).flat_map(|(number, line)| words(line).map(move |word| (number, word)));
        let warn = |(number, word): (u32, &str)| {
            Problem::warning(format!("`{word}` is neither a key nor an address, so it bans nobody"))
                .at(self.path.display().to_string(), Some(number))
                .help("put `#` before a name or a reason")
        };
        numbered.filter(|(_, word)| Target::parse(word).is_none()).take(10).map(warn).collect()
    }

    fn targets(&self) -> impl Iterator<Item = Target> {
        self.lines.iter().flat_map(|line| words(line)).filter_map(Target::parse)
    }

    pub fn keys(&self) -> Vec<PublicKey> {
        self.targets().filter_map(|target| if let Target::Key(key) = target { Some(key) } else { None }).collect()
    }

    pub fn addresses(&self) -> Vec<IpAddr> {
        self.targets().filter_map(|it| if let Target::Address(address) = it { Some(address) } else { None }).collect()
    }

    /// The lines that ban somebody.
    pub fn list(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| line.trim()).filter(|line| words(line).any(|word| Target::parse(word).is_some()))
    }

    /// The name and the reason must be plain lines.
    pub fn add(&mut self, targets: &[Target], name: &str, reason: &str) {
        let targets: Vec<String> = targets.iter().map(Target::to_string).collect();
        self.lines.push(format!("{} # {name}: {reason}", targets.join(" ")).trim_end().to_owned());
    }

    /// Removes the bans that have a key, an address or a name, and returns how many.
    pub fn remove(&mut self, whom: &str) -> usize {
        let (before, target, name) = (self.lines.len(), Target::parse(whom), format!("{}:", whom.to_lowercase()));
        let is_named = |note: &str| format!("{}:", note.trim().to_lowercase()).starts_with(&name);
        self.lines.retain(|line| match target {
            Some(_) => words(line).all(|word| Target::parse(word) != target),
            None => words(line).next().is_none() || !line.split_once('#').is_some_and(|(_, note)| is_named(note)),
        });
        before - self.lines.len()
    }

    pub fn write(&self) -> Result<(), Problem> {
        let text: String = self.lines.iter().flat_map(|line| [line, "\n"]).collect();
        write_with(&self.path, |path| replace(path, text.as_bytes()))
    }
}
