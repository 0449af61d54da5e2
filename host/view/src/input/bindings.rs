//! The player's own choice of keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tidelock_sim::{ActionDef, ActionPart, ActionTrigger, ControlScheme};

use super::Chord;

/// What the player has rebound, by the action's name. It can be stored as a TOML table: a button's entry is a list of
/// keys, and an axis's a table of such lists. An entry that means nothing here is kept as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings(BTreeMap<String, Entry>);

/// Whatever a hand may have written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Entry {
    Text(String),
    Flag(bool),
    Whole(i64),
    Fraction(Fraction),
    List(Vec<Entry>),
    Table(BTreeMap<String, Entry>),
}

/// Equal to itself even if it is not a number, so that bindings do not seem to change for ever.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Fraction(f64);

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Entry {
    /// Each key in it, or the text that is none.
    fn chords(&self) -> Vec<Result<Chord, String>> {
        match self {
            Self::Text(text) if text.is_empty() => Vec::new(),
            Self::Text(text) => vec![Chord::parse(text)],
            Self::Whole(digit) => vec![Chord::parse(&digit.to_string())],
            Self::List(list) => list.iter().flat_map(Self::chords).take(Bindings::MOST_KEYS).collect(),
            Self::Flag(flag) => vec![Err(flag.to_string())],
            Self::Fraction(number) => vec![Err(number.0.to_string())],
            Self::Table(_) => vec![Err("{ ... }".into())],
        }
    }
}

impl Bindings {
    /// The most keys on one part of an action.
    pub const MOST_KEYS: usize = 16;

    /// The keys of one part of an action: the player's, or the mod's if the player has named none that exist.
    pub fn keys(&self, action: &ActionDef, part: ActionPart) -> Vec<Chord> {
        let chosen = self.entry(action, part).map(Entry::chords);
        match chosen.filter(|chosen| chosen.is_empty() || chosen.iter().any(Result::is_ok)) {
            Some(chosen) => chosen.into_iter().flatten().collect(),
            None => defaults(action, part),
        }
    }

    /// Gives one part of an action its keys. The mod's own choice is not stored, so that it follows the mod.
    pub fn set(&mut self, action: &ActionDef, part: ActionPart, keys: &[Chord]) {
        let sorted = |keys: &[Chord]| {
            let (pad, others): (Vec<_>, Vec<_>) = keys.iter().cloned().partition(Chord::is_pad);
            [others, pad]
        };
        let list = keys.iter().take(Self::MOST_KEYS).map(|key| Entry::Text(key.to_string()));
        let entry = (sorted(keys) != sorted(&defaults(action, part))).then(|| Entry::List(list.collect()));
        let entry = match (part, self.0.remove(&action.name)) {
            (ActionPart::Keys, _) => entry,
            (_, before) => {
                let mut parts = if let Some(Entry::Table(parts)) = before { parts } else { BTreeMap::new() };
                parts.remove(part.name());
                parts.extend(entry.map(|entry| (part.name().to_owned(), entry)));
                (!parts.is_empty()).then_some(Entry::Table(parts))
            }
        };
        self.0.extend(entry.map(|entry| (action.name.clone(), entry)));
    }

    /// Gives one part of an action the mod's keys again.
    pub fn reset(&mut self, action: &ActionDef, part: ActionPart) {
        self.set(action, part, &defaults(action, part));
    }

    /// Whether the player has chosen the keys of this part.
    pub fn is_changed(&self, action: &ActionDef, part: ActionPart) -> bool {
        self.entry(action, part).is_some()
    }

    /// What is wrong with the entries of these actions.
    pub fn faults(&self, scheme: &ControlScheme) -> Vec<String> {
        let mut faults = Vec::new();
        for action in &scheme.actions {
            let (name, parts) = (&action.name, action.kind.parts());
            let fits = match self.0.get(name) {
                Some(Entry::Table(table)) => table.keys().all(|key| parts.iter().any(|part| part.name() == key)),
                entry => entry.is_none() || parts == [ActionPart::Keys],
            };
            if !fits {
                let parts = parts.iter().map(|part| part.name()).collect::<Vec<_>>().join(", ");
                faults.push(format!("the binding of `{name}` should be a table of: {parts}"));
            }
            let keys = parts.iter().filter_map(|part| self.entry(action, *part)).flat_map(Entry::chords);
            let unknown = keys.filter_map(Result::err);
            faults.extend(unknown.map(|key| format!("the binding of `{name}` names `{key:.60}`, which is no key")));
        }
        faults
    }

    /// The other actions, and parts of this one, that a press of `key` sets off along with this part. A tap and a hold
    /// may share a key, and so may actions of different contexts.
    pub fn rivals<'a>(
        &self,
        scheme: &'a ControlScheme,
        action: &ActionDef,
        part: ActionPart,
        key: &Chord,
    ) -> Vec<(&'a ActionDef, ActionPart)> {
        use ActionTrigger::{Hold, Tap};
        let can_clash = |other: &&ActionDef| {
            let is_pair = matches!((action.trigger, other.trigger), (Tap(_), Hold { .. }) | (Hold { .. }, Tap(_)));
            let meets = other.contexts.iter().any(|name| action.contexts.contains(name));
            !is_pair && (meets || other.contexts == action.contexts)
        };
        let others = scheme.actions.iter().filter(can_clash);
        let parts = others.flat_map(|other| other.kind.parts().iter().map(move |part| (other, *part)));
        parts
            .filter(|(other, other_part)| other.name != action.name || *other_part != part)
            .filter(|(other, part)| self.keys(other, *part).iter().any(|other| other.overlaps(key)))
            .collect()
    }

    fn entry(&self, action: &ActionDef, part: ActionPart) -> Option<&Entry> {
        match self.0.get(&action.name)? {
            Entry::Table(parts) => parts.get(part.name()),
            entry => (part == ActionPart::Keys).then_some(entry),
        }
    }
}

fn defaults(action: &ActionDef, part: ActionPart) -> Vec<Chord> {
    action.keys.get(&part).into_iter().flatten().filter_map(|key| Chord::parse(key).ok()).collect()
}
