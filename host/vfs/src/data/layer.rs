//! What one place says about one section.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Key, Keys, Place, Value};
use crate::path::fold;
use crate::{Problem, limits};

/// What a layer does to its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Makes it, or adds to it.
    Define,
    /// Changes it, if anything defines it.
    Patch,
    /// Changes it, or else makes it.
    PatchOrDefine,
    /// Hides it, once its children have inherited from it.
    Delete,
}

/// The order of one mod's layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Definition,
    Patch,
    PatchFile,
    Script,
}

/// What a line does to a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Set,
    Drop,
    Append,
    Remove,
}

/// A definition of a section, or a patch to one.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) name: String,
    /// Its name within a library.
    pub(super) short_name: Option<String>,
    pub(super) role: Role,
    pub(super) place: Place,
    /// The position of its mod in the load order, and its stage there.
    pub(super) order: (usize, Stage),
    /// One that starts with `!` is removed.
    pub(super) parents: Vec<String>,
    pub(super) changes: Vec<(Change, Arc<str>, Arc<Key>)>,
}

impl Layer {
    pub(super) fn new(name: &str, role: Role, place: Place) -> Self {
        let order = (0, if role == Role::Define { Stage::Definition } else { Stage::Patch });
        Self { name: fold(name.trim()), short_name: None, role, place, order, parents: Vec::new(), changes: Vec::new() }
    }

    /// Takes keys to set, but for `extends`, which names parents.
    pub(super) fn with_keys(mut self, mut keys: Keys) -> Self {
        let parents = keys.remove("extends").map(|key| key.value.items()).unwrap_or_default();
        let names = parents.iter().map(|parent| parent.text().unwrap_or_else(|| parent.describe()));
        self.parents.extend(names.map(|name| fold(name.trim())));
        self.changes.extend(keys.into_iter().map(|(name, key)| (Change::Set, name, key)));
        self
    }

    /// What a script says. It comes after the files of the mod at `position` in the load order.
    pub fn of_script(name: &str, role: Role, keys: Keys, place: Place, position: usize) -> Self {
        Self { order: (position, Stage::Script), ..Self::new(name, role, place) }.with_keys(keys)
    }
}

/// Refuses an overlong name for a section, since that is copied for each of its parents.
pub fn check_name(name: &str) -> Result<(), Problem> {
    let limit = limits::SECTION_NAME_BYTES;
    if name.len() <= limit {
        Ok(())
    } else {
        Err(Problem::error(format!("this name is longer than the limit of {limit} bytes")))
    }
}

/// Layers, weakest first: the first definition, so that no patch comes too early for it, and then by load order.
pub(super) fn in_order(layers: &[Layer]) -> Vec<&Layer> {
    let mut layers: Vec<_> = layers.iter().collect();
    layers.sort_by_key(|layer| layer.order);
    if let Some(first) = layers.iter().position(|layer| layer.role == Role::Define) {
        layers[..=first].rotate_right(1);
    }
    layers
}

/// The keys of a section that several mods set or drop. Changes to a list do not contend, since all of them count.
pub(super) fn contested(section: &str, layers: &[Layer]) -> Vec<(String, Vec<String>)> {
    fn note(path: String, key: &Key, setters: &mut BTreeMap<String, Vec<String>>) {
        if let Value::Table(keys) = &key.value {
            return keys.iter().for_each(|(name, key)| note(format!("{path}.{name}"), key, setters));
        }
        let mods = setters.entry(path).or_default();
        mods.retain(|id| **id != *key.place.mod_id);
        mods.push(key.place.mod_id.to_string());
    }
    let mut setters = BTreeMap::new();
    if layers.len() > 1 {
        let changes = in_order(layers).into_iter().flat_map(|layer| &layer.changes);
        for (_, name, key) in changes.filter(|(change, ..)| matches!(change, Change::Set | Change::Drop)) {
            note(format!("{section}.{name}"), key, &mut setters);
        }
    }
    setters.into_iter().filter(|(_, mods)| mods.len() > 1).collect()
}
