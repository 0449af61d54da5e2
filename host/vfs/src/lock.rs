//! A mod list that pins each mod by version and content hash.

use std::fmt;
use std::path::Path;

use semver::Version;

use crate::naming::as_id;
use crate::select::full_mode;
use crate::{Catalog, Found, Origin, Plan, Problem, parse_version};

const MARK: &str = "tidelock-lock";
const FORMAT: &str = "1";
const HASH_PREFIX: &str = "blake3:";
const MODE: &str = "mode:";

/// The contents of a lock file, which it also displays as.
#[derive(Debug, PartialEq, Eq)]
pub struct Lock {
    /// The default mode, where naming all the mods in order would give another.
    pub mode: Option<String>,
    file: String,
    pins: Vec<Pin>,
}

#[derive(Debug, PartialEq, Eq)]
struct Pin {
    id: String,
    version: Version,
    hash: String,
    line: Option<u32>,
}

/// Whether only a lock file would have this line.
pub(crate) fn is_telling(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    line.split_whitespace().next() == Some(MARK) || line.contains(HASH_PREFIX)
}

impl Lock {
    /// Pins the mods that load.
    pub fn of(plan: &Plan) -> Self {
        let mods = plan.vfs.mods();
        let pins = mods.iter().map(|it| Pin {
            id: it.id.clone(),
            version: it.manifest.version.clone(),
            hash: it.listing.content_hash(),
            line: None,
        });
        let implied = mods.iter().rev().find_map(|it| full_mode(&it.manifest));
        let mode = plan.default_mode.clone().filter(|mode| Some(mode) != implied.as_ref());
        Self { mode, file: String::new(), pins: pins.collect() }
    }

    /// Takes the lines that are neither empty nor comments, each with its number.
    pub(crate) fn parse(path: &Path, lines: &[(u32, &str)]) -> Result<Self, Problem> {
        let mut lock = Self { mode: None, file: path.display().to_string(), pins: Vec::new() };
        let refuse = |message: String, line| {
            Problem::error(message).at(path.display().to_string(), line).help("`tidelock mods lock` writes one anew")
        };
        for (index, &(number, line)) in lines.iter().enumerate() {
            let refuse = |message| refuse(message, Some(number));
            match (index, &line.split_whitespace().collect::<Vec<_>>()[..]) {
                (0, [MARK, FORMAT]) => {}
                (0, [MARK, format, ..]) if *format != FORMAT => {
                    let problem = refuse(format!("the lock file has format {format}, and only {FORMAT} is known"));
                    return Err(problem.help("it takes a later version of Tidelock"));
                }
                (0, _) => return Err(refuse(format!("a lock file starts with `{MARK} {FORMAT}`"))),
                (_, [MODE, ..]) => lock.mode = Some(line[MODE.len()..].trim().to_owned()),
                (_, words) => {
                    let malformed = || refuse(format!("expected `ID VERSION {HASH_PREFIX}HASH`, with 64 hex digits"));
                    let pin = Pin::parse(words, number).ok_or_else(malformed)?;
                    if lock.pins.iter().any(|other| other.id == pin.id) {
                        return Err(refuse(format!("`{}` is locked twice", pin.id)));
                    }
                    lock.pins.push(pin);
                }
            }
        }
        if lock.pins.is_empty() { Err(refuse("the lock file names no mod".to_owned(), None)) } else { Ok(lock) }
    }

    /// The ids of its mods, in load order.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.pins.iter().map(|pin| pin.id.as_str())
    }

    /// The names that select its mods, in load order, or an error for each that is missing or differs. A mod in one of
    /// `given`, which are ids or paths, stands in for the installed one.
    pub fn verify(&self, catalog: &Catalog, given: &[String]) -> Result<Vec<String>, Vec<Problem>> {
        let mods_of = |name: &String| catalog.look_up(name, &mut Vec::new()).unwrap_or_default();
        let given: Vec<(&String, Found)> =
            given.iter().flat_map(|name| mods_of(name).into_iter().map(move |found| (name, found))).collect();
        let (mut names, mut problems) = (Vec::new(), Vec::new());
        for pin in &self.pins {
            let mut copies: Vec<_> = given.iter().filter(|it| it.1.id == pin.id).map(|it| (it.0, &it.1)).collect();
            if copies.is_empty() {
                copies.extend(catalog.get(&pin.id).map(|found| (&pin.id, found)));
            }
            let difference = match copies.first() {
                Some(&(name, _)) => {
                    names.push(name.clone());
                    copies.iter().find_map(|(_, found)| pin.difference(found, catalog))
                }
                None => {
                    let message = format!("`{}` {} is locked, but is not installed", pin.id, pin.version);
                    Some(Problem::error(message).help("install it with `tidelock mods install FILE`"))
                }
            };
            problems.extend(difference.map(|problem| problem.in_mod(&pin.id).at(&self.file, pin.line)));
        }
        if problems.is_empty() { Ok(names) } else { Err(problems) }
    }
}

impl Pin {
    fn parse(words: &[&str], line: u32) -> Option<Self> {
        let [id, version, hash] = words else { return None };
        let hash = blake3::Hash::from_hex(hash.to_ascii_lowercase().strip_prefix(HASH_PREFIX)?).ok()?;
        Some(Self { id: as_id(id)?, version: parse_version(version)?, hash: hash.to_string(), line: Some(line) })
    }

    fn difference(&self, found: &Found, catalog: &Catalog) -> Option<Problem> {
        let Self { id, version, .. } = self;
        let place =
            if found.origin == Origin::Bundled { "the bundled one".to_owned() } else { found.origin.to_string() };
        let how = match catalog.content_hash(found) {
            Err(fault) => format!("is broken: {}", fault.message),
            Ok(_) if found.manifest.version != *version => format!("is version {}", found.manifest.version),
            Ok(hash) if hash != self.hash => "has other contents".to_owned(),
            Ok(_) => return None,
        };
        let remedy = match found.origin {
            Origin::Bundled => "use the Tidelock that wrote the lock file",
            Origin::Folder(_) => "put the locked one in its place",
            _ => "install the locked one with `tidelock mods install --force FILE`",
        };
        let problem = Problem::error(format!("`{id}` {version} is locked, but {place} {how}"));
        Some(problem.help(format!("{remedy}, or lock the mods anew with `tidelock mods lock`")))
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Written by `tidelock mods lock`. To play exactly these mods: tidelock --mod-list FILE")?;
        writeln!(f, "{MARK} {FORMAT}")?;
        self.mode.iter().try_for_each(|mode| writeln!(f, "{MODE} {}", mode.replace(char::is_control, " ")))?;
        self.pins.iter().try_for_each(|pin| writeln!(f, "{} {} {HASH_PREFIX}{}", pin.id, pin.version, pin.hash))
    }
}
