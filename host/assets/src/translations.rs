//! Translations, from Fluent files, and the fonts that they need.

mod fonts;
mod source;

use std::collections::BTreeMap;
use std::fmt;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use tidelock_vfs::{Problem, Vfs};
use unic_langid::LanguageIdentifier;

pub use self::fonts::Font;

/// The language that all others fall back to.
const ENGLISH: &str = "en";
const LONGEST_TEXT: usize = 16 << 10;
const LARGEST_FILE: u64 = 1 << 20;
const MOST_BYTES: u64 = 64 << 20;
const MOST_LANGUAGES: usize = 256;

/// A value that a message can show, or choose its wording by.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// Shown as it is.
    Text(String),
    /// Has a plural form.
    Number(f64),
}

macro_rules! arguments {
    ($($from:ty),* => |$it:ident| $argument:expr) => {$(
        impl From<$from> for Argument {
            fn from($it: $from) -> Self {
                $argument
            }
        }
    )*};
}

arguments!(&str, &String, String => |text| Self::Text(text.to_string()));
arguments!(i32, u32, f32 => |number| Self::Number(number.into()));
arguments!(f64 => |number| Self::Number(number));
arguments!(i64, u64, usize => |number| Self::Number(number as f64));

/// A language that has messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Language {
    /// Such as `pt-BR`.
    pub code: String,
    /// Its message `language-name`, or else its code.
    pub name: String,
}

/// Messages in every language. All share one space of keys, in which the later file wins.
#[derive(Default)]
pub struct Translations {
    bundles: BTreeMap<String, FluentBundle<FluentResource>>,
    fonts: Vec<Font>,
}

impl Translations {
    /// Reads each mod's `locale/LANG.ftl`, `locale/LANG/*.ftl` and `fonts/`, in load order.
    pub fn of_mods(vfs: &Vfs, report: &mut dyn FnMut(Problem)) -> Self {
        let mut all = Self { fonts: fonts::of_mods(vfs, report), ..Self::default() };
        let mut bytes = 0;
        for entry in vfs.mods().iter().flat_map(|it| vfs.list(&format!("{}/locale", it.id))) {
            let name = entry.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let (language, files) = match entry.ends_with('/') {
                true => (name, vfs.list(&entry)),
                false => (name.rsplit_once('.').map_or(name, |(stem, _)| stem), vec![entry.clone()]),
            };
            for path in files.iter().filter(|path| path.to_ascii_lowercase().ends_with(".ftl")) {
                let size = vfs.size(path).unwrap_or(0);
                let text = if size > LARGEST_FILE || bytes + size > MOST_BYTES {
                    let help = "a `.ftl` file may have 1 MB, and all together 64 MB; split it into `locale/LANG/*.ftl`";
                    Err(Problem::error("this translation is too large").at(path, None).help(help))
                } else {
                    bytes += size;
                    vfs.read_text(path)
                };
                let problems = text.map_or_else(|problem| vec![problem], |text| all.add(language, path, text));
                problems.into_iter().for_each(|problem| report(problem.in_mod(vfs.provider(path).unwrap_or_default())));
            }
        }
        all
    }

    /// Adds the messages of one file, and returns what is wrong with it. Its sound messages are kept in any case.
    pub fn add(&mut self, language: &str, path: &str, text: String) -> Vec<Problem> {
        let Some(language) = identify(language) else {
            let problem = Problem::error(format!("`{language}` is not the code of a language")).at(path, None);
            return vec![problem.help("name it like `locale/de.ftl`, `locale/pt-BR.ftl` or `locale/de/items.ftl`")];
        };
        if self.bundles.len() >= MOST_LANGUAGES && !self.bundles.contains_key(&language.to_string()) {
            return vec![Problem::error(format!("there are more than {MOST_LANGUAGES} languages")).at(path, None)];
        }
        let (resource, problems) = source::parse(path, text);
        let bundle = self.bundles.entry(language.to_string()).or_insert_with(|| {
            let mut bundle = FluentBundle::new_concurrent(vec![language]);
            // The marks that isolate arguments are for text that runs both ways, which is not drawn.
            bundle.set_use_isolating(false);
            let _ = bundle.add_function("NUMBER", number_function);
            bundle
        });
        resource.into_iter().for_each(|resource| bundle.add_resource_overriding(resource));
        problems
    }

    /// The message for a key, or for `key.attribute`: in `pt-BR`, else in `pt`, else in English.
    pub fn find(&self, language: &str, key: &str, arguments: &[(&str, Argument)]) -> Option<String> {
        let mut code = identify(language).map(|it| it.to_string()).unwrap_or_default();
        while !code.is_empty() {
            if let Some(text) = self.find_in(&code, key, arguments) {
                return Some(text);
            }
            code.truncate(code.rfind('-').unwrap_or(0));
        }
        self.find_in(ENGLISH, key, arguments)
    }

    /// Every language that has a file, and English, by code.
    pub fn languages(&self) -> Vec<Language> {
        let mut codes: Vec<_> = self.bundles.keys().map(String::as_str).chain([ENGLISH]).collect();
        codes.sort_unstable();
        codes.dedup();
        let language = |code: &str| {
            let name = self.find_in(code, "language-name", &[]);
            Language { code: code.into(), name: name.unwrap_or(if code == ENGLISH { "English" } else { code }.into()) }
        };
        codes.into_iter().map(language).collect()
    }

    /// The mods' fonts, for letters that the built-in ones lack.
    pub fn fonts(&self) -> &[Font] {
        &self.fonts
    }

    fn find_in(&self, code: &str, key: &str, arguments: &[(&str, Argument)]) -> Option<String> {
        let bundle = self.bundles.get(code)?;
        let pattern = match key.split_once('.') {
            Some((key, attribute)) => bundle.get_message(key)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(key)?.value()?,
        };
        let mut values = FluentArgs::new();
        for (name, argument) in arguments {
            match argument {
                Argument::Text(text) => values.set(*name, head(text, LONGEST_TEXT)),
                Argument::Number(number) => values.set(*name, rounded(*number, 6)),
            }
        }
        // What cannot be resolved shows in the text, as `{$name}`.
        let mut text = Bounded(String::new());
        bundle.write_pattern(&mut text, pattern, Some(&values), &mut Vec::new()).ok()?;
        Some(text.0)
    }
}

fn identify(language: &str) -> Option<LanguageIdentifier> {
    language.parse().ok().filter(|it: &LanguageIdentifier| language.len() < 36 && it.language.as_str().len() <= 3)
}

fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The plural rules cannot take every number, so the wildest become text.
fn rounded(number: f64, digits: i32) -> FluentValue<'static> {
    let scale = 10_f64.powi(digits);
    match number.abs() {
        ..1e9 => ((number * scale).round() / scale + 0.0).into(),
        ..1e18 => number.round().into(),
        _ => format!("{number:e}").into(),
    }
}

/// Fluent's `NUMBER`, with its digits bounded.
fn number_function<'a>(values: &[FluentValue<'a>], options: &FluentArgs) -> FluentValue<'a> {
    let Some(FluentValue::Number(given)) = values.first() else {
        return values.first().cloned().unwrap_or(FluentValue::Error);
    };
    let mut options_now = given.options.clone();
    options_now.merge(options);
    options_now.minimum_fraction_digits = options_now.minimum_fraction_digits.map(|digits| digits.min(6));
    let mut value = rounded(given.value, options_now.maximum_fraction_digits.map_or(6, |digits| digits.min(6) as i32));
    if let FluentValue::Number(number) = &mut value {
        number.options = options_now;
    }
    value
}

/// Drops what is written beyond [`LONGEST_TEXT`].
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += head(text, LONGEST_TEXT - self.0.len());
        Ok(())
    }
}
