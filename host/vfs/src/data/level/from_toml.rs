//! Levels in TOML: an `[[entity]]` for each.

use std::sync::Arc;

use super::{EventTarget, Turn, Unlinked, scale, triple};
use crate::data::refusal::{Refusal, refuse, table, text};
use crate::data::source::Source;
use crate::data::{Key, Keys, Place, Value, grid, sector, toml};
use crate::{Problem, suggest};

fn event(key: &Key, item: &Value) -> Result<EventTarget<Arc<Key>>, Refusal> {
    let wrong = || refuse("events", key, "a list of { on = \"...\", target = \"...\", send = \"...\" }");
    let Value::Table(keys) = item else { return Err(wrong()) };
    let get = |name: &str| keys.get(name).ok_or_else(wrong);
    Ok(EventTarget { on: text("on", get("on")?)?, target: get("target")?.clone(), send: text("send", get("send")?)? })
}

fn entry(place: Place, keys: Keys) -> Result<Unlinked, Refusal> {
    let mut read = Unlinked::new(place, ["class", "archetype"].map(|word| (word, keys.get(word))))?;
    for (name, key) in &keys {
        match &**name {
            "class" | "archetype" => {}
            "id" => read.id = Some(text(name, key)?),
            "name" => read.entry.name = Some(text(name, key)?),
            "position" => read.entry.position = Some(triple(name, key)?),
            "rotation" => read.entry.turn = Some(Turn::Angles(triple(name, key)?)),
            "scale" => read.entry.scale = Some(scale(name, key)?),
            "parent" => read.parent = Some(key.clone()),
            "links" => read.links.extend(table(name, key)?.iter().map(|(name, key)| (name.to_string(), key.clone()))),
            "events" => read.events = key.value.items().iter().map(|it| event(key, it)).collect::<Result<_, _>>()?,
            "properties" => read.entry.fields.extend(table(name, key)?.clone()),
            _ => drop(read.entry.fields.insert(name.clone(), key.clone())),
        }
    }
    Ok(read)
}

/// A file's entries, and the keys that make it a grid or a sector.
pub(super) fn read(source: &Source) -> (Vec<Result<Unlinked, Refusal>>, Keys) {
    let (root, mut entries) = (toml::parse(source), Vec::new());
    let known = || sector::KEYS.into_iter().chain([grid::KEY]);
    let (others, lists): (Vec<_>, Vec<_>) =
        root.get_ref().iter().partition(|(name, _)| known().any(|known| known == name.get_ref()));
    for (name, list) in lists {
        let Some(list) = list.get_ref().as_array().filter(|_| matches!(&**name.get_ref(), "entity" | "entities"))
        else {
            let problem = Problem::error(format!("`{}` has no meaning in a level", name.get_ref()));
            let problem = problem.help("start each entry with `[[entity]]`");
            source.report(&source.place(name.span().start), problem.or_did_you_mean(suggest(name.get_ref(), known())));
            continue;
        };
        entries.extend(list.iter().map(|item| {
            let place = source.place(item.span().start);
            let table =
                item.get_ref().as_table().ok_or_else(|| (place.clone(), Problem::error("it is not a table")))?;
            let keys = toml::keys(source, table, 1);
            if keys.len() < table.len() {
                return Err((place, Problem::error("one of its keys cannot be read")));
            }
            entry(place, keys)
        }));
    }
    (entries, toml::keys(source, others, 0))
}
