//! A key, with the others that must be down before it.

use std::fmt;

use super::Key;

const MOST_KEYS: usize = 4;

/// What a binding is made to, such as `s` or `ctrl+s`. It displays as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    /// Sorted, so that `ctrl+shift+s` is `shift+ctrl+s`.
    modifiers: Vec<Key>,
    key: Key,
}

impl Chord {
    /// `key`, pressed while the modifiers are down. Those beyond three are left out.
    pub fn new(modifiers: impl IntoIterator<Item = Key>, key: Key) -> Self {
        let mut modifiers: Vec<Key> = modifiers.into_iter().filter(|modifier| *modifier != key).collect();
        modifiers.sort();
        modifiers.dedup();
        modifiers.truncate(MOST_KEYS - 1);
        Self { modifiers, key }
    }

    /// Reads names joined by `+`, in any case. The error is the part that names no key.
    pub fn parse(text: &str) -> Result<Self, String> {
        let names = text.splitn(MOST_KEYS, '+').map(|name| name.trim().to_lowercase());
        let mut keys = names.map(|name| Key::from_name(&name).ok_or(name)).collect::<Result<Vec<_>, _>>()?;
        let key = keys.pop().ok_or_else(String::new)?;
        Ok(Self::new(keys, key))
    }

    /// As a player reads it, such as `Ctrl+S`.
    pub fn label(&self) -> String {
        self.keys().map(Key::label).collect::<Vec<_>>().join("+")
    }

    /// Whether it ends on a gamepad.
    pub fn is_pad(&self) -> bool {
        self.key.is_pad()
    }

    /// How many keys it has, if it answers to a press of `key` while `others` are down.
    pub(super) fn fit(&self, key: Key, others: &[Key]) -> Option<usize> {
        let is_down = |modifier: &Key| others.iter().any(|other| modifier.covers(*other));
        (self.key.covers(key) && self.modifiers.iter().all(is_down)).then_some(self.modifiers.len() + 1)
    }

    /// Whether one press can answer to both, with neither the longer.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let is_alike = |(one, other): (Key, Key)| one.covers(other) || other.covers(one);
        self.modifiers.len() == other.modifiers.len() && self.keys().zip(other.keys()).all(is_alike)
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        self.modifiers.iter().copied().chain([self.key])
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.keys().map(Key::name).collect::<Vec<_>>().join("+"))
    }
}
