//! Reading the keys of levels, grids and terrain as what they must be.

use std::sync::Arc;

use super::{Key, Keys, Place, Value};
use crate::{Problem, suggest};

/// Why something is left out, and where it is written.
pub(super) type Refusal = (Place, Problem);

pub(super) fn refuse(name: &str, key: &Key, kind: &str) -> Refusal {
    (key.place.clone(), Problem::error(format!("`{name}` must be {kind}, but is {}", key.value.describe())))
}

pub(super) fn table<'a>(name: &str, key: &'a Key) -> Result<&'a Keys, Refusal> {
    if let Value::Table(keys) = &key.value { Ok(keys) } else { Err(refuse(name, key, "a table")) }
}

pub(super) fn text(name: &str, key: &Key) -> Result<String, Refusal> {
    let text = key.value.text().filter(|text| !text.is_empty() && !matches!(key.value, Value::List(_)));
    text.ok_or_else(|| refuse(name, key, "a name"))
}

/// An error for each key that is not among those `known`.
pub(super) fn unknown_keys(keys: &Keys, known: &[&str], within: &str) -> Vec<Refusal> {
    let refusal = |(name, key): (&Arc<str>, &Arc<Key>)| {
        let problem = Problem::error(format!("`{name}` has no meaning in `{within}`"))
            .help(format!("its keys are {}; any other goes above the first `[...]`", known.join(", ")));
        (key.place.clone(), problem.or_did_you_mean(suggest(name, known.iter().copied())))
    };
    keys.iter().filter(|(name, _)| !known.contains(&&***name)).map(refusal).collect()
}
