//! What to play, and where its files are.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::Listener;
use crate::voice::Terminal;

/// The options of a [`Host`](crate::Host). The defaults are those of the command line.
///
/// Start from [`Config::new`] or [`Config::default`], and assign the fields that differ.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// Ids or paths. With none: the mods of the save in `load`, else every enabled mod.
    pub mods: Vec<String>,
    /// Where mods are looked for, besides the bundled ones.
    pub mods_dirs: Vec<PathBuf>,
    /// Where save slots are.
    pub saves_dir: PathBuf,
    /// The mode that a new game starts in, in place of the mods' default.
    pub mode: Option<String>,
    /// The level that a new game starts on, in place of its mode's.
    pub level: Option<String>,
    /// The seed of a new game.
    pub seed: u64,
    /// A save to start from: a slot name, or a path that ends in `.save`.
    pub load: Option<String>,
    /// The save that [`Host::shutdown`](crate::Host::shutdown) writes.
    pub save: Option<String>,
    /// Where to write a replay.
    pub record: Option<PathBuf>,
    /// Console variables and mod settings, as names and values.
    pub set: Vec<(String, String)>,
    /// Whether an edit to a mod's files reloads it. Off by default.
    pub watch: bool,
    /// Hears prints, log lines and problems.
    pub listener: Rc<dyn Listener>,
}

impl Config {
    /// The defaults, with these ids or paths as `mods`.
    pub fn new(mods: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { mods: mods.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Default for Config {
    fn default() -> Self {
        let data = directories::ProjectDirs::from("", "", "tidelock").filter(|_| !Path::new("mods").is_dir());
        let home = data.as_ref().map_or(Path::new(""), |dirs| dirs.data_dir());
        Self {
            mods: Vec::new(),
            mods_dirs: vec![home.join("mods")],
            saves_dir: home.join("savegames"),
            mode: None,
            level: None,
            seed: 0,
            load: None,
            save: None,
            record: None,
            set: Vec::new(),
            watch: false,
            listener: Rc::new(Terminal),
        }
    }
}
