//! From layers to sections: patches, then inheritance, then changes to lists.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::layer::{Change, in_order};
use super::value::merge;
use super::{Data, Key, Keys, Place, Role, Section, Value};
use crate::{Problem, limits};

/// How many names of a ring a message spells out.
const RING_SHOWN: usize = 12;

/// A section that waits for its parents.
struct Visit {
    name: String,
    /// Weakest first, each with the place that names it.
    parents: Vec<(String, Place)>,
    /// How many of them have been gone into.
    done: usize,
}

impl Data {
    /// Resolves some sections anew, each after its parents. It does not recurse, so any depth will do.
    pub(super) fn resolve(&mut self, names: &BTreeSet<String>) {
        let mut waiting = names.clone();
        while let Some(name) = waiting.pop_first() {
            let mut open = BTreeMap::from([(name.clone(), 0)]);
            let mut stack = vec![self.visit(name)];
            while let Some(mut visit) = stack.pop() {
                let Some((parent, place)) = visit.parents.get(visit.done).cloned() else {
                    open.remove(&visit.name);
                    self.finish(&visit);
                    continue;
                };
                if let Some(start) = open.get(&parent) {
                    let ring = stack[*start..].iter().chain([&visit]).map(|visit| visit.name.as_str());
                    let ring = ring.take(RING_SHOWN).collect::<Vec<_>>().join(" -> ");
                    let more = if stack.len() - start >= RING_SHOWN { " -> ..." } else { "" };
                    let problem = Problem::error(format!(
                        "sections inherit from each other in a cycle: {ring}{more} -> {parent}"
                    ));
                    self.report(&visit.name, place.blame(problem.help("remove one of these parents")), None);
                    visit.parents[visit.done].0.clear();
                }
                visit.done += 1;
                stack.push(visit);
                if waiting.remove(&parent) {
                    open.insert(parent.clone(), stack.len());
                    stack.push(self.visit(parent));
                }
            }
        }
    }

    fn report(&mut self, name: &str, problem: Problem, unknown: Option<&str>) {
        self.drafts.entry(name.into()).or_default().problems.push((problem, unknown.map(Into::into)));
    }

    fn visit(&mut self, name: String) -> Visit {
        // The last mention of a parent decides whether it counts, and how strongly.
        let (mut parents, mut mentioned) = (Vec::new(), BTreeSet::new());
        for layer in in_order(&self.drafts[&name].layers).into_iter().rev() {
            for written in layer.parents.iter().rev() {
                let parent = self.full_name(written.trim_start_matches('!').trim());
                if mentioned.insert(parent.clone()) && !written.starts_with('!') {
                    parents.push((parent, layer.place.clone()));
                }
            }
        }
        parents.reverse();
        mentioned.iter().filter_map(|parent| self.children.get_mut(parent).map(|it| it.remove(&name))).for_each(drop);
        for (parent, _) in &parents {
            self.children.entry(parent.clone()).or_default().insert(name.clone());
        }
        self.drafts.entry(name.clone()).or_default().problems.clear();
        Visit { name, parents, done: 0 }
    }

    fn finish(&mut self, Visit { name, parents, .. }: &Visit) {
        let layers = in_order(&self.drafts[name].layers);
        let Some(definition) = layers.iter().find(|layer| matches!(layer.role, Role::Define | Role::PatchOrDefine))
        else {
            let idle = Problem::warning(format!("this patch does nothing: there is no section `{name}`"))
                .help("to make the section where there is none, write `@[name]` in .ltx, or call data.add");
            let places: Vec<_> = layers.iter().map(|layer| layer.place.clone()).collect();
            return places.iter().for_each(|place| self.report(name, place.blame(idle.clone()), Some(name)));
        };
        let (place, is_deleted) = (definition.place.clone(), layers.iter().any(|layer| layer.role == Role::Delete));
        let changes = || layers.iter().flat_map(|layer| &layer.changes);
        let others = self.copied - self.drafts[name].copied;
        let (mut own, mut keys, mut missing, mut copied) = (Keys::new(), Keys::new(), Vec::new(), others);
        for (change, name, key) in changes() {
            match change {
                Change::Set if copied <= limits::DATA_KEYS => copied += merge(&mut own, name, key),
                Change::Drop => drop(own.remove(name)),
                _ => {}
            }
        }
        let mut sources = Vec::new();
        for (parent, place) in parents.iter().filter(|(parent, _)| !parent.is_empty()) {
            match self.drafts.get(parent).and_then(|draft| draft.section.as_ref()) {
                Some(section) => sources.push(&section.keys),
                None => missing.push((parent, place)),
            }
        }
        for source in sources.into_iter().chain([&own]) {
            if copied <= limits::DATA_KEYS {
                copied += source.iter().map(|(name, key)| merge(&mut keys, name, key)).sum::<usize>();
            }
        }
        for (change, name, key) in changes().filter(|(change, ..)| matches!(change, Change::Append | Change::Remove)) {
            if copied <= limits::DATA_KEYS {
                copied += edit_list(&mut keys, *change, name, key);
            }
        }

        for (parent, place) in missing {
            let problem = Problem::warning(format!("section `{name}` inherits from `{parent}`, which does not exist"));
            self.report(name, place.blame(problem), Some(parent));
        }
        if copied > limits::DATA_KEYS && self.copied <= limits::DATA_KEYS {
            let message = format!(
                "the data has more than the limit of {} keys, inherited ones included; `{name}` and the sections not \
                 yet resolved are left out",
                limits::DATA_KEYS
            );
            self.file_problems.push(place.blame(Problem::error(message)));
        }
        self.copied = copied;
        let draft = self.drafts.entry(name.clone()).or_default();
        draft.copied = copied - others;
        draft.is_deleted = is_deleted || copied > limits::DATA_KEYS;
        draft.section = Some(Section { name: name.clone(), place, keys });
    }
}

/// What a copy of some values counts for, in keys.
fn weight(values: &[Value]) -> usize {
    let inner = |value: &Value| match value {
        Value::Written(text) | Value::Text(text) => text.len() / 64,
        Value::List(items) => weight(items),
        Value::Table(keys) => keys.len(),
        Value::Bool(_) | Value::Number(_) | Value::Vector(_) => 0,
    };
    values.len() + values.iter().map(inner).sum::<usize>()
}

/// Appends to a list, or removes from it. Returns a measure of the work.
fn edit_list(keys: &mut Keys, change: Change, name: &Arc<str>, key: &Key) -> usize {
    let (mut items, given) = (keys.get(name).map(|old| old.value.items()).unwrap_or_default(), key.value.items());
    let mut work = weight(&items);
    if change == Change::Append {
        items.extend(given);
    } else if !keys.contains_key(name) {
        return 1;
    } else {
        work += work * given.len();
        let given: Vec<_> = given.iter().map(Value::typed).collect();
        items.retain(|item| work > limits::DATA_KEYS || !given.contains(&item.typed()));
    }
    keys.insert(name.clone(), Arc::new(Key { value: Value::List(items), place: key.place.clone() }));
    work + 1
}
