//! Taking a mod out of a captured game.

use std::collections::BTreeSet;

use tidelock_store::{Graph, Item, Node, Step, Value};

use super::{Snapshot, is_text};
use crate::heap::records::Level;

/// Keeps the entries of one of the root's tables for which `keep` holds. A list closes up.
fn retain(graph: &mut Graph, name: &str, keep: impl Fn(&Graph, Value, Value) -> bool) {
    let (Value::Node(id), Some(mut table)) =
        (graph.field(graph.root, name), graph.table(graph.field(graph.root, name)).cloned())
    else {
        return;
    };
    let list: Vec<_> = graph.span(table.list).iter().copied().filter(|value| keep(graph, Value::Nil, *value)).collect();
    let entries: Vec<_> =
        graph.pairs(table.entries).filter(|(key, value)| keep(graph, *key, *value)).flat_map(<[_; 2]>::from).collect();
    (table.list, table.entries, table.boundary) = (graph.add_values(list), graph.add_values(entries), 0);
    graph.nodes[id.0 as usize] = Node::Table(table);
}

/// For each node, whether the root leads to it.
fn reached(graph: &Graph) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; graph.nodes.len()], vec![graph.root]);
    while let Some(value) = waiting.pop() {
        let Value::Node(id) = value else { continue };
        if std::mem::replace(&mut is_reached[id.0 as usize], true) {
            continue;
        }
        match graph.node(id) {
            Node::Table(table) => {
                waiting.extend(graph.span(table.list).iter().chain(graph.span(table.entries)));
                waiting.extend(table.metatable.map(Value::Node));
            }
            Node::Thread(thread) => {
                for frame in &thread.frames {
                    waiting.extend(
                        graph.span(frame.varargs).iter().chain(graph.span(frame.slots)).chain([&frame.function]),
                    );
                }
                waiting.extend(thread.open.iter().map(|(.., cell)| Value::Node(*cell)));
            }
            Node::Function(function) => waiting.extend(graph.span(function.upvalues)),
            Node::HostClosure { upvalues: span, .. } | Node::Keys(span) => waiting.extend(graph.span(*span)),
            Node::Cell(content) => waiting.push(*content),
            Node::Buffer(_) | Node::Host(_) => {}
        }
    }
    is_reached
}

/// Makes each suspended call of a mod's function return nothing when its coroutine is next resumed.
fn leave_calls(graph: &mut Graph, mod_id: &str) {
    let is_its =
        |node: &Node| matches!(node, Node::Function(own) if graph.sources[own.source as usize].owner == mod_id);
    let is_its: Vec<_> = graph.nodes.iter().map(is_its).collect();
    for node in &mut graph.nodes {
        let Node::Thread(thread) = node else { continue };
        let first =
            thread.frames.iter().position(|frame| matches!(frame.function, Value::Node(id) if is_its[id.0 as usize]));
        if let Some(first) = first {
            // The innermost frame is the host function that yielded.
            thread.frames.drain(first..thread.frames.len() - 1);
            thread.open.retain(|(frame, ..)| (*frame as usize) < first);
        }
    }
}

impl Snapshot {
    /// Removes a mod's entities, variables, timers, tasks and sidecar for good. What other mods hold of it stays.
    pub fn purge(&mut self, mod_id: &str) {
        let prefix = format!("{mod_id}:");
        self.mods.retain(|found| found.id != mod_id);
        self.sidecars.remove(mod_id);
        self.world.purge(|class| class.starts_with(&prefix));
        let left: BTreeSet<_> = self.world.listing().iter().map(|entity| entity.id.0).collect();
        let graph = &mut self.scripts;
        let levels = Level::of_nodes(graph);
        for name in ["mods", "random", "dormant_since"] {
            retain(graph, name, |graph, key, _| !is_text(graph, key, mod_id));
        }
        retain(
            graph,
            "defaults",
            |graph, key, _| !matches!(key, Value::String(id) if graph.string(id).starts_with(prefix.as_bytes())),
        );
        retain(graph, "pending", |graph, _, record| !is_text(graph, graph.field(record, "_owner"), mod_id));
        retain(graph, "late_files", |graph, _, file| {
            !graph.entries(file).next().is_some_and(|(_, id)| is_text(graph, id, mod_id))
        });
        retain(graph, "entities", |graph, _, entity| graph.entity_id(entity).is_some_and(|id| left.contains(&id)));
        // Without their anchors its objects are neither kept as ghosts nor merged into the mod if it comes back.
        let mut is_its: Vec<bool> = Vec::with_capacity(graph.paths.len());
        for path in &graph.paths {
            let named = match &path.step {
                Step::Mod(id) | Step::Item(Item { maker: id, .. }) => graph.string(*id) == mod_id.as_bytes(),
                _ => false,
            };
            is_its.push(named || path.parent.is_some_and(|parent| is_its[parent as usize]));
        }
        graph.anchors.retain(|anchor| !is_its[anchor.path as usize]);
        leave_calls(graph, mod_id);
        // What it put in another mod's tables has that mod's path. Once no mod is dormant, nothing can claim it.
        if !self.mods.iter().any(|found| found.dormant) {
            let is_reached = reached(graph);
            graph.anchors.retain(|anchor| is_reached[anchor.node.0 as usize]);
        }
        // Its records are out of reach now, and only a record within reach may hold a variable.
        for (index, (before, after)) in levels.into_iter().zip(Level::of_nodes(graph)).enumerate() {
            if before != after {
                graph.nodes[index] = Node::Table(Default::default());
            }
        }
    }
}
