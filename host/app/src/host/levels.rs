//! The levels that editors write.

use std::fs;

use tidelock_api::Output;
use tidelock_vfs::Problem;

use crate::Host;
use crate::files::{replace, write_with};

const MANIFEST: &str = "name = \"My levels\"\ndescription = \"Levels that were made in an editor.\"\n";

impl Host {
    /// Writes a level into the mod `my_levels`, which is made if need be.
    pub(super) fn write_level(&self, name: &str, text: &str) {
        let Some(folder) = self.config.mods_dirs.first().map(|mods| mods.join("my_levels")) else {
            return self.voice.problem(Problem::error("there is no mods folder to write a level to"));
        };
        let (path, manifest) = (folder.join(format!("levels/{name}.toml")), folder.join("mod.toml"));
        let written = write_with(&path, |path| {
            if !manifest.exists() {
                replace(&manifest, MANIFEST.as_bytes())?;
            }
            if let Some(old) = fs::read(path).ok().filter(|old| old != text.as_bytes()) {
                replace(&path.with_extension("toml.old"), &old)?;
            }
            replace(path, text.as_bytes())
        });
        match written {
            Ok(()) => self.voice.announce(&format!("wrote {}", path.display())),
            Err(problem) => self.voice.problem(problem),
        }
    }
}
