//! Levels as CryEngine exports them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{EventTarget, Turn, Unlinked, scale, triple};
use crate::data::Key;
use crate::data::refusal::{Refusal, refuse};
use crate::data::source::Source;
use crate::data::xml::{self, Element};
use crate::{Problem, suggest};

/// The attributes that are worth a warning when they are misspelt. An export has many more, which mean nothing here.
const ATTRIBUTES: [&str; 7] = ["Name", "EntityClass", "Archetype", "EntityId", "Pos", "Rotate", "Scale"];

/// `OnTurnOn` is the event `turn_on`.
fn event_name(written: &str) -> String {
    let (mut name, mut after_lower) = (String::new(), false);
    for letter in written.chars() {
        name.extend((after_lower && letter.is_uppercase()).then_some('_'));
        name.extend(letter.to_lowercase());
        after_lower = letter.is_lowercase() || letter.is_numeric();
    }
    name.strip_prefix("on_").unwrap_or(&name).into()
}

fn required<'a>(element: &'a Element, names: &[&str]) -> Result<&'a Arc<Key>, Refusal> {
    let missing = || (element.place.clone(), Problem::error(format!("its `{}` has no `{}`", element.name(), names[0])));
    names.iter().find_map(|name| element.attribute(name)).ok_or_else(missing)
}

fn quaternion(key: &Key) -> Result<[f32; 4], Refusal> {
    let length = |parts: &[f32; 4]| parts.iter().map(|part| part * part).sum::<f32>().sqrt();
    let parts = key.value.numbers().filter(|parts| length(parts).is_normal());
    parts
        .map(|parts| parts.map(|part| part / length(&parts)))
        .ok_or_else(|| refuse("Rotate", key, "a quaternion, as w,x,y,z"))
}

fn entry(source: &Source, element: &Element, is_z_up: bool) -> Result<Unlinked, Refusal> {
    for name in element.attribute_names().filter(|name| !name.to_lowercase().ends_with("guid")) {
        let meant = match name.to_lowercase().as_str() {
            "position" => Some("Pos"),
            "rotation" | "angles" => Some("Rotate"),
            _ => suggest(name, ATTRIBUTES),
        };
        if let Some(meant) =
            meant.filter(|meant| element.attribute(meant).is_none() && !meant.eq_ignore_ascii_case(name))
        {
            let problem = Problem::warning(format!("the attribute `{name}` is ignored"));
            source.report(&element.place, problem.or_did_you_mean(Some(meant)));
        }
    }
    let kinds = ["EntityClass", "Archetype"].map(|word| (word, element.attribute(word)));
    let mut read = Unlinked::new(element.place.clone(), kinds)?;
    // A quarter turn about X, which keeps the handedness, and takes CryEngine's forward, +Y, to ours.
    let upright = |[x, y, z]: [f32; 3]| if is_z_up { [x, z, 0.0 - y] } else { [x, y, z] };
    let (entry, get) = (&mut read.entry, |name| element.attribute(name));
    entry.position = get("Pos").map(|key| triple("Pos", key)).transpose()?.map(upright);
    entry.scale = get("Scale").map(|key| scale("Scale", key)).transpose()?.map(|it| upright(it).map(f32::abs));
    entry.turn = get("Rotate").map(|key| quaternion(key)).transpose()?.map(|[w, x, y, z]| {
        let [x, y, z] = upright([x, y, z]);
        Turn::Quaternion([x, y, z, w])
    });
    (entry.name, entry.fields) = (element.text_of("Name"), element.properties());
    (read.id, read.parent) = (element.text_of("EntityId"), get("ParentId").cloned());

    let word = |element, name| required(element, &[name]).map(|key| key.value.text().unwrap_or_default());
    let mut counts = BTreeMap::new();
    for link in element.within("EntityLinks") {
        let name = word(link, "Name")?;
        let count: &mut u32 = counts.entry(name.clone()).or_default();
        *count += 1;
        let name = if *count == 1 { name } else { format!("{name}{count}") };
        read.links.push((name, required(link, &["TargetId", "Target"])?.clone()));
    }
    for event in element.within("EventTargets") {
        let (on, send) = (event_name(&word(event, "SourceEvent")?), event_name(&word(event, "Event")?));
        read.events.push(EventTarget { on, target: required(event, &["Target", "TargetId"])?.clone(), send });
    }
    Ok(read)
}

pub(super) fn entries(source: &Source) -> Vec<Result<Unlinked, Refusal>> {
    let Some(root) = xml::parse(source) else { return Vec::new() };
    let up = root.text_of("Up").map_or("Y".into(), |up| up.to_uppercase());
    let lists: Vec<_> = [&root].into_iter().chain(&root.children).filter(|element| element.is("Objects")).collect();
    if lists.is_empty() || !matches!(up.as_str(), "Y" | "Z") {
        let why = if lists.is_empty() { "this level has no `Objects`" } else { "`Up` must be Y or Z" };
        source.leave_out(&root.place, Problem::error(why));
        return Vec::new();
    }
    let elements = lists.into_iter().flat_map(|list| &list.children).filter(|element| !element.is_broken);
    let read = elements.filter_map(|element| {
        if element.is("Entity") || element.attribute("EntityClass").is_some() {
            return Some(entry(source, element, up == "Z"));
        }
        let problem = Problem::warning(format!("this `{}` is ignored, as it is not an `Entity`", element.name()));
        source.report(&element.place, problem);
        None
    });
    read.collect()
}
