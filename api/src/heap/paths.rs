//! Following a save's paths through freshly loaded code.

use rustc_hash::FxHashMap;
use tidelock_store::{self as store, Graph};

use super::baseline::{Baseline, Step};
use super::closures::ENVIRONMENT;
use super::items::{Item, match_items};
use super::primitive_from_graph;
use super::records::Level;
use crate::code::Origin;
use crate::realm::Realm;
use crate::realm::plain::path_step;
use crate::vm::Value;

fn item(graph: &Graph, &store::Item { maker, place, of, print, twin, label }: &store::Item) -> Item {
    Item { maker: graph.text(maker), place, of, print, twin, label }
}

/// What each path leads to now; `nil` where there is no sure answer.
pub fn follow(realm: &Realm, graph: &Graph) -> Vec<Value> {
    let mut siblings: FxHashMap<u32, (Vec<usize>, Vec<Item>)> = FxHashMap::default();
    for (index, path) in graph.paths.iter().enumerate() {
        if let (Some(parent), store::Step::Item(saved)) = (path.parent, &path.step) {
            let (indexes, items) = siblings.entry(parent).or_default();
            indexes.push(index);
            items.push(item(graph, saved));
        }
    }
    let mut found = vec![Value::Nil; graph.paths.len()];
    for (index, path) in graph.paths.iter().enumerate() {
        // A variable that an edit made constant, or the reverse, still leads to its value.
        let parent = path.parent.map_or(Value::Nil, |parent| found[parent as usize].clone().content());
        found[index] = match (&path.step, &parent) {
            (store::Step::Mod(id), _) => {
                realm.owner_named(&graph.text(*id)).map(|owner| realm.mods[owner].record.clone()).into()
            }
            (store::Step::Content, _) => parent,
            (store::Step::Key(key), Value::Table(table)) => table.get(&primitive_from_graph(&realm.vm, graph, *key)),
            (store::Step::KeyAt(key), Value::Table(table)) => table.get(&found[*key as usize].clone().content()),
            (store::Step::Metatable, Value::Table(table)) => table.metatable().into(),
            (store::Step::Upvalue(name), Value::Function(function)) if graph.string(*name) == ENVIRONMENT => {
                function.env().into()
            }
            (store::Step::Upvalue(name), Value::Function(function)) => {
                let position = match function.proto() {
                    Some(proto) => proto.upvalue_names().position(|known| known == graph.string(*name)),
                    None => graph.text(*name).parse().ok(),
                };
                position.and_then(|position| function.upvalues().into_iter().nth(position)).into()
            }
            (store::Step::Item(_), Value::Table(table)) => {
                if let Some((indexes, old)) = path.parent.and_then(|parent| siblings.remove(&parent)) {
                    let (values, new): (Vec<_>, Vec<_>) =
                        realm.items_of(table).into_iter().map(|(value, _, item)| (value, item)).unzip();
                    for (index, position) in indexes.into_iter().zip(match_items(&old, &new)) {
                        found[index] = position.map(|position| values[position].clone()).into();
                    }
                }
                continue;
            }
            _ => Value::Nil,
        };
    }
    found
}

/// A path's steps, from its mod on.
fn steps(graph: &Graph, path: u32) -> Vec<&store::Step> {
    let chain = std::iter::successors(Some(path), |path| graph.paths[*path as usize].parent);
    let mut steps: Vec<_> = chain.map(|path| &graph.paths[path as usize].step).collect();
    steps.reverse();
    steps
}

/// A path as a modder would write it; `None` for one into the host's own records.
pub fn describe(realm: &Realm, graph: &Graph, path: u32) -> Option<String> {
    let steps = steps(graph, path);
    let key = |step: &store::Step| {
        if let store::Step::Key(key) = step { primitive_from_graph(&realm.vm, graph, *key) } else { Value::Nil }
    };
    let word = |index: usize| steps.get(index).and_then(|step| key(step).to_text()).unwrap_or_default();
    let store::Step::Mod(id) = steps[0] else { return None };
    let (place, skip) = match (word(1).as_str(), word(3).as_str()) {
        ("declared" | "resolved", _) | ("files", "declared") => return None,
        ("files", part) => (format!("{}/{}", graph.text(*id), word(2)), if part == "variables" { 4 } else { 3 }),
        (part, _) => (graph.text(*id), if part == "globals" { 2 } else { 1 }),
    };
    let parts = steps.iter().skip(skip).take(12).map(|step| match step {
        store::Step::Key(_) => path_step(&key(step)),
        store::Step::Item(item) => format!("[{}]", u64::from(item.place) + 1),
        store::Step::Upvalue(name) => format!("'s {}", graph.text(*name)),
        store::Step::KeyAt(_) => "[?]".into(),
        store::Step::Metatable => "'s metatable".into(),
        store::Step::Mod(_) | store::Step::Content => String::new(),
    });
    Some(format!("`{}` in {place}", parts.collect::<String>().trim_start_matches('.')))
}

/// For each path, the present mod that it starts from.
pub fn owners(realm: &Realm, graph: &Graph) -> Vec<Option<usize>> {
    let mut owners: Vec<Option<usize>> = Vec::with_capacity(graph.paths.len());
    for path in &graph.paths {
        owners.push(match (path.parent, &path.step) {
            (_, store::Step::Mod(id)) => realm.owner_named(&graph.text(*id)),
            (parent, _) => parent.and_then(|parent| owners[parent as usize]),
        });
    }
    owners
}

/// For each path, whether it leads nowhere because a present mod has been edited, rather than because one is missing.
pub fn edited_away(realm: &Realm, graph: &Graph, targets: &[Value]) -> Vec<bool> {
    let (owners, levels) = (owners(realm, graph), Level::of_paths(graph));
    let mut gone: Vec<bool> = Vec::with_capacity(targets.len());
    for (index, path) in graph.paths.iter().enumerate() {
        let parent = path.parent.map(|parent| parent as usize);
        let is_first_lost = targets[index].is_nil() && parent.is_some_and(|parent| !targets[parent].is_nil());
        let is_edit = || match (&path.step, levels[index]) {
            (store::Step::Item(item), _) => realm.owner_named(&graph.text(item.maker)).is_some(),
            // A file that is still there may be one that only the missing mod required.
            (store::Step::Key(store::Value::String(file)), Level::File) => {
                !realm.setup.vfs.exists(&realm.name_of(&Origin { owner: owners[index], path: graph.text(*file) }))
            }
            (_, level) => level == Level::Cell,
        };
        gone.push(parent.is_some_and(|parent| gone[parent]) || is_first_lost && is_edit());
    }
    gone
}

/// Copies the saved paths that are `wanted`, and those that they build on. Returns each one's new index.
pub fn adopt(realm: &Realm, graph: &Graph, mut wanted: Vec<bool>, baseline: &mut Baseline) -> Vec<u32> {
    for (index, path) in graph.paths.iter().enumerate().rev() {
        let key = if let store::Step::KeyAt(key) = path.step { Some(key) } else { None };
        let is_wanted = wanted[index];
        path.parent.into_iter().chain(key).for_each(|earlier| wanted[earlier as usize] |= is_wanted);
    }
    let mut adopted = vec![0; wanted.len()];
    for (index, path) in graph.paths.iter().enumerate().filter(|(index, _)| wanted[*index]) {
        let step = match &path.step {
            store::Step::Mod(id) => Step::Mod(graph.text(*id)),
            store::Step::Key(key) => match primitive_from_graph(&realm.vm, graph, *key) {
                Value::Nil => Step::Content,
                key => Step::Key(key),
            },
            store::Step::KeyAt(key) => Step::KeyAt(adopted[*key as usize]),
            store::Step::Item(saved) => Step::Item(item(graph, saved)),
            store::Step::Upvalue(name) => Step::Upvalue(graph.string(*name).into()),
            store::Step::Metatable => Step::Metatable,
            store::Step::Content => Step::Content,
        };
        adopted[index] = baseline.add_path(path.parent.map(|parent| adopted[parent as usize]), step);
    }
    adopted
}
