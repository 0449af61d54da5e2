//! The saved variables, as a migration sees them.

use rustc_hash::FxHashMap;
use tidelock_store::{self as store, Node, NodeId, Step};

use super::Restorer;
use crate::declare::Result;
use crate::vm::{Table, Value};

/// How far into a variable the tables are compared.
const MOST_DEPTH: usize = 32;

/// A table that loading made is merged with its successor, which may lack keys that play never touched. A migration
/// needs those too, so where the two differ it gets a copy of the saved one.
pub struct Past<'r, 'a> {
    restorer: &'r mut Restorer<'a>,
    /// The path of each node that loading made, and whether it was found in the new code.
    anchors: FxHashMap<NodeId, (u32, bool)>,
    done: FxHashMap<NodeId, Value>,
}

impl<'r, 'a> Past<'r, 'a> {
    pub fn new(restorer: &'r mut Restorer<'a>) -> Self {
        let anchors = restorer.graph.anchors.iter().zip(&restorer.found);
        let anchors = anchors.map(|(anchor, found)| (anchor.node, (anchor.path, *found))).collect();
        Self { restorer, anchors, done: FxHashMap::default() }
    }

    /// A mod's variables, by file and name.
    pub fn variables_of(mut self, id: &str) -> Result<Table> {
        let (graph, old) = (self.restorer.graph, self.restorer.realm.vm.table());
        for (path, file) in graph.entries(graph.field(graph.field(graph.field(graph.root, "mods"), id), "files")) {
            let (saved, variables) = (graph.field(file, "variables"), self.restorer.realm.vm.table());
            for (name, value) in graph.entries(saved) {
                // What a file returns has its path from there.
                let holders = [file, saved, value];
                let content = match value {
                    store::Value::Node(id) if let Node::Cell(content) = graph.node(id) => *content,
                    other => other,
                };
                variables.set(&self.restorer.restore(name)?, self.as_saved(content, &holders, 0)?);
            }
            old.set(&self.restorer.restore(path)?, variables);
        }
        Ok(old)
    }

    /// Whether a table was merged, and has its path through one of `holders`. Others are only pointed to from there.
    fn is_merged_below(&self, id: NodeId, holders: &[store::Value]) -> bool {
        let Some(&(path, true)) = self.anchors.get(&id) else { return false };
        let path = &self.restorer.graph.paths[path as usize];
        let path_of =
            |holder: &store::Value| if let store::Value::Node(id) = holder { self.anchors.get(id) } else { None };
        path.step != Step::Metatable
            && holders.iter().filter_map(path_of).any(|(holder, _)| Some(*holder) == path.parent)
    }

    fn as_saved(&mut self, value: store::Value, holders: &[store::Value], depth: usize) -> Result<Value> {
        let (graph, present) = (self.restorer.graph, self.restorer.restore(value)?);
        let (store::Value::Node(id), Value::Table(table)) = (value, &present) else { return Ok(present) };
        if depth == MOST_DEPTH || !self.is_merged_below(id, holders) {
            return Ok(present);
        }
        if let Some(done) = self.done.get(&id) {
            return Ok(done.clone());
        }
        let copy = table.vm().table();
        copy.set_metatable(table.metatable().as_ref());
        for (key, content) in graph.entries(value) {
            copy.set(&self.restorer.restore(key)?, self.as_saved(content, &[value], depth + 1)?);
        }
        let is_same = copy.keys().count() == table.keys().count()
            && copy.entries().all(|(key, saved)| table.get(&key).is(&saved));
        Ok(self.done.entry(id).or_insert(if is_same { present.clone() } else { copy.into() }).clone())
    }
}
