//! The host's own words, in the player's language.

use std::sync::{Arc, LazyLock};

use tidelock_assets::{Argument, Font, Language, Translations};
use tidelock_vfs::Embedded;

use crate::Host;
use crate::console::Variable;

const FILES: Embedded = include!(concat!(env!("OUT_DIR"), "/words.rs"));

static ENGLISH: LazyLock<Translations> = LazyLock::new(|| {
    let mut english = Translations::default();
    for (name, bytes) in FILES {
        let problems = english.add("en", name, String::from_utf8_lossy(bytes).into_owned());
        problems.iter().for_each(|problem| tracing::error!("{problem}"));
    }
    english
});

/// The mods' messages in one language, over the host's English ones. The default has only the latter.
#[derive(Clone, Default)]
pub(crate) struct Words {
    mods: Arc<Translations>,
    language: String,
}

impl Words {
    /// A message, or else its key.
    pub fn get(&self, key: &str) -> String {
        self.with(key, &[])
    }

    /// The same, with arguments.
    pub fn with(&self, key: &str, arguments: &[(&str, Argument)]) -> String {
        let found = self.mods.find(&self.language, key, arguments);
        found.or_else(|| ENGLISH.find("en", key, arguments)).unwrap_or_else(|| key.to_owned())
    }

    pub fn languages(&self) -> Vec<Language> {
        self.mods.languages()
    }

    pub fn fonts(&self) -> &[Font] {
        self.mods.fonts()
    }
}

impl Host {
    /// The words of the loaded mods, in the language that is chosen now.
    pub(crate) fn words(&self) -> Words {
        let language = self.variables.text(Variable::Language).to_owned();
        Words { mods: self.game.setup.assets.translations().clone(), language }
    }
}
