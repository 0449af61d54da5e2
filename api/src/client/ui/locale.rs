//! `locale`: messages in the player's language.

use tidelock_assets::Argument;

use crate::client::Viewer;
use crate::declare::{Result, alias, namespace};
use crate::vm::{Table, Value};

const MOST_ARGUMENTS: usize = 64;

alias!(Arguments(Table) = "table<string, any>");

fn language(viewer: &Viewer) -> Result<String> {
    if viewer.is_loading() && viewer.ui.language.borrow().is_empty() {
        let help = "keep the key, and translate it in the `frame` event, so that it follows a change of language";
        return Err(format!("the language is not known while scripts load\nhelp: {help}"));
    }
    Ok(viewer.ui.language.borrow().clone())
}

namespace!(
    /// Translations, from the Fluent files in each mod's `locale/`.
    pub static LOCALE: Namespace<Viewer> = Functions("locale");

    /// Returns the message for a key, or for `key.attribute`, in the player's language; else in English; else the key.
    ///
    /// ```lua client
    /// events.on("frame", function()
    ///     hud.text(locale.text("arrows-left", { count = 3 }))
    /// end)
    /// ```
    fn text(viewer: &Viewer, key: String, arguments: Option<Arguments>) -> Result<String> {
        let given = arguments.iter().flat_map(|arguments| arguments.0.hashed_entries()).take(MOST_ARGUMENTS + 1);
        let given: Vec<_> = given.filter(|(name, _)| name.as_str().is_some()).collect();
        if given.len() > MOST_ARGUMENTS {
            return Err(format!("a message may have at most {MOST_ARGUMENTS} arguments"));
        }
        let names = given.iter().map(|(name, _)| viewer.shown_text(name)).collect::<Result<Vec<_>>>()?;
        let argument = |value: &Value| {
            value.as_number().map_or_else(|| viewer.shown_text(value).map(Argument::Text), |it| Ok(it.into()))
        };
        let arguments = names.iter().zip(&given).map(|(name, (_, value))| Ok((name.as_str(), argument(value)?)));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        Ok(viewer.setup.assets.translations().find(&language(viewer)?, &key, &arguments).unwrap_or(key))
    }
);

namespace!(
    pub static LOCALE_FIELDS: Namespace<Viewer> = Fields("locale");

    /// The console variable `language`, such as `"en"` or `"pt-BR"`.
    fn get_language(viewer: &Viewer) -> Result<String> {
        language(viewer)
    }
);
