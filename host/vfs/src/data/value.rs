//! Values, and where they were written.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Problem;

/// A line of a mod's file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The mod that provides the file.
    pub mod_id: Arc<str>,
    /// A `MOD_ID/PATH`.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
}

impl Place {
    /// Gives a problem this place.
    pub fn blame(&self, problem: Problem) -> Problem {
        problem.in_mod(&*self.mod_id).at(&*self.file, Some(self.line))
    }

    /// Turns a bare name that is written here into `mod_id:name`. An override speaks for the mod whose file it replaces.
    pub fn full_name(&self, name: &str) -> String {
        let home = self.file.split('/').next().filter(|home| !home.starts_with('@')).unwrap_or(&self.mod_id);
        if name.contains(':') { name.into() } else { format!("{home}:{name}") }
    }
}

/// A value with its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// What it holds.
    pub value: Value,
    /// Where it was last set or changed.
    pub place: Place,
}

/// Keys by name. Sections share what they inherit.
pub type Keys = BTreeMap<Arc<str>, Arc<Key>>;

/// What a key holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// As it stands in a format without types, quotes and all; see [`Value::infer`].
    Written(String),
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
    /// A script's vector.
    Vector([f32; 3]),
    /// A list.
    List(Vec<Value>),
    /// Keys within a key.
    Table(Keys),
}

/// The characters of a text that are outside quotes, with their offsets. A quote with no partner is a character.
pub(super) fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let Some(length) = text.get(at..).and_then(|rest| rest.strip_prefix('"')?.find('"')) {
            at += length + 2;
        }
        at += 1;
        text.as_bytes().get(at - 1).map(|byte| (at - 1, *byte))
    })
}

fn within_quotes(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"').filter(|inner| !inner.contains('"'))
}

fn number_in(text: &str) -> Option<f64> {
    text.trim().replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

fn bool_in(text: &str) -> Option<bool> {
    let is_any = |words: [&str; 3]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_any(["true", "on", "yes"]) { Some(true) } else { is_any(["false", "off", "no"]).then_some(false) }
}

impl Value {
    /// What written text looks like: a list if it has a comma, else a number, a boolean or text.
    pub fn infer(text: &str) -> Self {
        if unquoted(text).any(|(_, byte)| byte == b',') {
            return Self::List(Self::Written(text.into()).items());
        }
        let typed = number_in(text).map(Self::Number).or_else(|| bool_in(text).map(Self::Bool));
        typed.unwrap_or_else(|| Self::Text(within_quotes(text).unwrap_or(text).into()))
    }

    /// It as a list, where one value is a list of one, and an empty value has no items.
    pub fn items(&self) -> Vec<Self> {
        match self {
            Self::List(items) => items.clone(),
            Self::Written(text) => {
                let commas = unquoted(text).filter(|(_, byte)| *byte == b',').map(|(at, _)| at);
                let mut start = 0;
                let item = |end| Self::Written(text[std::mem::replace(&mut start, end + 1)..end].trim().into());
                let mut items: Vec<_> = commas.chain([text.len()]).map(item).collect();
                items.pop_if(|last| *last == Self::Written(String::new()));
                items
            }
            Self::Table(keys) if keys.is_empty() => Vec::new(),
            other => vec![other.clone()],
        }
    }

    /// It as text, unless it is a table or a vector. Written text stays as it is, but for quotes around it.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Written(text) => Some(within_quotes(text).unwrap_or(text).into()),
            Self::Text(text) => Some(text.clone()),
            Self::Bool(value) => Some(value.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::List(items) => Some(items.iter().map(Self::text).collect::<Option<Vec<_>>>()?.join(", ")),
            Self::Vector(_) | Self::Table(_) => None,
        }
    }

    /// It as a number, if it is or spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Written(_) | Self::Text(_) => number_in(&self.text()?),
            _ => None,
        }
    }

    /// It as a boolean, for which 1 and 0 will do.
    pub fn boolean(&self) -> Option<bool> {
        let text = self.text()?;
        bool_in(&text).or_else(|| ["0", "1"].iter().position(|digit| *digit == text).map(|digit| digit == 1))
    }

    /// It as exactly `N` finite numbers.
    pub fn numbers<const N: usize>(&self) -> Option<[f32; N]> {
        let numbers: Vec<f32> = match self {
            Self::Vector(vector) => vector.to_vec(),
            Self::Text(text) => return Self::Written(text.clone()).numbers(),
            other => other.items().iter().map(|item| Some(item.number()? as f32)).collect::<Option<_>>()?,
        };
        numbers.iter().all(|number| number.is_finite()).then(|| numbers.try_into().ok())?
    }

    /// It with written text given its type, so that equal values compare equal.
    pub(super) fn typed(&self) -> Self {
        if let Self::Written(text) = self { Self::infer(text) } else { self.clone() }
    }

    /// It as a message shows it.
    pub fn describe(&self) -> String {
        self.text().map_or("a table".into(), |text| format!("`{}`", text.chars().take(60).collect::<String>()))
    }
}

/// Sets a key. Tables merge by key, and anything else is replaced. Returns how many keys that copied.
pub(super) fn merge(into: &mut Keys, name: &Arc<str>, key: &Arc<Key>) -> usize {
    let (Some(Value::Table(old)), Value::Table(new)) = (into.get(name).map(|old| &old.value), &key.value) else {
        into.insert(name.clone(), key.clone());
        return 1;
    };
    let mut merged = old.clone();
    let copied = merged.len() + new.iter().map(|(name, key)| merge(&mut merged, name, key)).sum::<usize>();
    into.insert(name.clone(), Arc::new(Key { value: Value::Table(merged), place: key.place.clone() }));
    copied + 1
}
