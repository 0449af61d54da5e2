//! Which bodies meet which.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::limits::check_name;

/// A choice among layers. By default it has them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LayerSet {
    /// With a list, it has no others.
    pub only: Option<Vec<Arc<str>>>,
    /// It lacks these.
    pub except: Vec<Arc<str>>,
}

/// A body's layer, and those that it meets. Two bodies meet if each meets the other's layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// Its own.
    pub own: Arc<str>,
    /// Those that it meets.
    pub meets: LayerSet,
}

impl LayerSet {
    /// The most names in each list.
    pub const MOST_NAMES: usize = 32;

    /// Whether it has the layer of a body with these layers.
    pub fn admits(&self, layers: Option<&Layers>) -> bool {
        let name = layers.map_or(Layers::DEFAULT, |layers| &layers.own);
        let is_in = |list: &[Arc<str>]| list.iter().any(|listed| **listed == *name);
        self.only.as_deref().is_none_or(is_in) && !is_in(&self.except)
    }

    /// Says what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        if self.only.iter().chain([&self.except]).any(|list| list.len() > Self::MOST_NAMES) {
            return Err(format!("a list of layers has at most {} names", Self::MOST_NAMES));
        }
        self.only.iter().flatten().chain(&self.except).try_for_each(|name| check_name(name))
    }
}

impl Layers {
    /// The layer of a body that names none.
    pub const DEFAULT: &str = "default";

    pub(crate) fn meet(a: Option<&Self>, b: Option<&Self>) -> bool {
        a.is_none_or(|a| a.meets.admits(b)) && b.is_none_or(|b| b.meets.admits(a))
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check_name(&self.own).and(self.meets.check())
    }
}
