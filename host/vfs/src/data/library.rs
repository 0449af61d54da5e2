//! CryEngine's libraries of archetypes.

use std::collections::BTreeSet;

use super::source::Source;
use super::{Layer, Role, check_name, xml};
use crate::Problem;
use crate::path::fold;

/// A section named `LIBRARY.NAME` for each `EntityPrototype`.
pub(super) fn layers(source: &Source) -> Vec<Layer> {
    let Some(root) = xml::parse(source) else { return Vec::new() };
    if !root.is("EntityPrototypeLibrary") {
        let problem = Problem::warning(format!("this file is ignored, as its root is `{}`", root.name()));
        source.report(&root.place, problem.help("a library's is `EntityPrototypeLibrary`; levels go in levels/"));
        return Vec::new();
    }
    let stem = source.path().rsplit(['/', '.']).nth(1).unwrap_or_default();
    let library = fold(&root.text_of("Name").unwrap_or_else(|| stem.into()));
    if let Err(problem) = check_name(&library) {
        source.report(&root.place, problem);
        return Vec::new();
    }
    let names: BTreeSet<_> = root.children.iter().filter_map(|child| Some(fold(&child.text_of("Name")?))).collect();
    let mut layers = Vec::new();
    for element in root.children.iter().filter(|element| !element.is_broken) {
        let Some(name) = element.text_of("Name").filter(|_| element.is("EntityPrototype")) else {
            let problem = Problem::error(format!("this `{}` is left out", element.name()));
            source.report(&element.place, problem.help("write <EntityPrototype Name=\"...\" Class=\"...\">"));
            continue;
        };
        let mut keys = element.properties();
        keys.extend(element.attribute("Class").map(|class| ("class".into(), class.clone())));
        keys.extend(element.attribute("Parent").map(|parents| ("extends".into(), parents.clone())));
        let mut layer = Layer::new(&format!("{library}.{name}"), Role::Define, element.place.clone()).with_keys(keys);
        for parent in layer.parents.iter_mut().filter(|parent| names.contains(*parent)) {
            *parent = format!("{library}.{parent}");
        }
        layers.push(Layer { short_name: Some(fold(&name)), ..layer });
    }
    layers
}
