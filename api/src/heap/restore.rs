//! From a graph to the heap of freshly loaded code. No script runs meanwhile, and no walk recurses.
//!
//! The graph has been validated, but may still be nonsense: whatever the VM trusts is checked here.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_sim::EntityId;
use tidelock_store::{self as store, Anchor, Graph, Node, NodeId, Span};
use tidelock_vfs::Problem;

use super::baseline::{Changes, Sleeper};
use super::closures::Sources;
use super::frames::{Pauses, Rebuild};
use super::{paths, primitive_from_graph};
use crate::declare::Result;
use crate::realm::Realm;
use crate::realm::plain::entity_id;
use crate::vm::{Table, Value};

/// The name of the host function that stands in for those of a missing mod.
pub const DORMANT: &str = "<dormant>";

/// One restore in progress. Run it with the collector stopped.
pub struct Restorer<'a> {
    pub(super) realm: &'a Realm,
    pub(super) graph: &'a Graph,
    /// For each node, its object once it has one.
    objects: Vec<Value>,
    strings: Vec<Value>,
    /// For each anchor, whether its object was found in the new code.
    pub(super) found: Vec<bool>,
    /// For each path, whether an edit has removed what it led to.
    edited_away: Vec<bool>,
    /// Objects that have been made, and have yet to get their contents.
    waiting: Vec<NodeId>,
    pub(super) sources: Sources,
    pub(super) pauses: Pauses,
    pub(super) rebuilds: Vec<Rebuild>,
    pub(super) sleepers: FxHashMap<usize, (Value, Sleeper)>,
    /// The functions that go on in their old source.
    pub(super) stale: BTreeSet<String>,
    /// Every entity's table, destroyed ones too.
    pub entities: FxHashMap<EntityId, Table>,
}

impl<'a> Restorer<'a> {
    /// Finds the successor of each object that loading made.
    pub fn new(realm: &'a Realm, graph: &'a Graph) -> Self {
        realm.vm.expect_strings(graph.string_count());
        let (targets, baseline) = (paths::follow(realm, graph), realm.baseline.borrow());
        let (mut objects, mut claimed) = (vec![Value::Nil; graph.nodes.len()], FxHashSet::default());
        let find = |anchor: &Anchor| {
            let (node, target) = (graph.node(anchor.node), targets[anchor.path as usize].clone());
            let target = if matches!(node, Node::Cell(_)) { target } else { target.content() };
            let fits = match (node, &target) {
                (Node::Table(_), Value::Table(_))
                | (Node::Cell(_), Value::Variable(_))
                | (Node::Thread(_), Value::Thread(_)) => true,
                (Node::Function(_), Value::Function(function)) => function.proto().is_some(),
                (Node::HostClosure { name, .. }, Value::Function(function)) => realm
                    .hosts
                    .borrow()
                    .model_of(function)
                    .is_some_and(|(known, _)| known.as_bytes() == graph.string(*name)),
                (Node::Buffer(bytes), Value::Buffer(buffer)) => {
                    !anchor.changed || graph.string(*bytes).len() == buffer.len()
                }
                _ => false,
            };
            let is_free = |address| {
                baseline.as_ref().is_some_and(|baseline| baseline.entry(address).is_some()) && claimed.insert(address)
            };
            let is_found = fits && objects[anchor.node.0 as usize].is_nil() && target.address().is_some_and(is_free);
            if is_found {
                objects[anchor.node.0 as usize] = target;
            }
            is_found
        };
        let found = graph.anchors.iter().map(find).collect();
        for (node, name) in data_names(graph) {
            objects[node.0 as usize] = realm.data_table_named(&name).into();
        }
        let (strings, sources) = (vec![Value::Nil; graph.string_count()], Sources::default());
        let (waiting, pauses, rebuilds, sleepers, stale, entities) = Default::default();
        let edited_away = paths::edited_away(realm, graph, &targets);
        Self {
            realm,
            graph,
            objects,
            strings,
            found,
            edited_away,
            waiting,
            sources,
            pauses,
            rebuilds,
            sleepers,
            stale,
            entities,
        }
    }

    /// Applies play's changes to the objects that were found, charging the memory to their mods.
    ///
    /// A file first required during play saw the game as it was then, and has now run again without it. So with
    /// `undo_late`, for when no code has changed, whatever such files made or touched is put back as it was saved.
    pub fn merge(&mut self, undo_late: bool) -> Result {
        let (realm, graph) = (self.realm, self.graph);
        let is_late = |anchor: &Anchor| {
            let (baseline, address) = (realm.baseline.borrow(), self.objects[anchor.node.0 as usize].address());
            baseline.as_ref().zip(address).is_some_and(|(baseline, address)| baseline.is_late_or_changed(address))
        };
        let is_data = |anchor: &Anchor| realm.data.tables.holds(&self.objects[anchor.node.0 as usize]);
        let found = graph.anchors.iter().zip(&self.found).filter(|(anchor, found)| **found && !is_data(anchor));
        let mut found: Vec<_> = found.map(|(anchor, _)| (anchor, undo_late && is_late(anchor))).collect();
        // Functions take their upvalues from their file's variables.
        found.sort_by_key(|(anchor, _)| matches!(graph.node(anchor.node), Node::Function(_)));
        let owners = paths::owners(realm, graph);
        for (anchor, is_whole) in found {
            if is_whole || is_changed(anchor) || matches!(graph.node(anchor.node), Node::HostClosure { .. }) {
                realm.vm.as_owner(owners[anchor.path as usize].unwrap_or(0), || {
                    if is_whole { self.overwrite(anchor.node) } else { self.apply(anchor) }.and_then(|()| self.drain())
                })?;
            }
        }
        Ok(())
    }

    fn overwrite(&mut self, id: NodeId) -> Result {
        match (self.graph.node(id), &self.objects[id.0 as usize]) {
            (Node::Table(saved), Value::Table(table)) => {
                table.keys().collect::<Vec<_>>().iter().for_each(|key| table.set(key, Value::Nil));
                table.resize_list(saved.list.len as usize);
            }
            (Node::Buffer(bytes), Value::Buffer(buffer)) if self.graph.string(*bytes).len() != buffer.len() => {
                return Ok(());
            }
            _ => {}
        }
        self.fill(id)
    }

    fn apply(&mut self, anchor: &Anchor) -> Result {
        let graph = self.graph;
        let (Node::Table(saved), Value::Table(table)) =
            (graph.node(anchor.node), self.objects[anchor.node.0 as usize].clone())
        else {
            return self.fill(anchor.node);
        };
        if anchor.changed {
            let list = self.values(saved.list)?;
            (1..=table.sequence().count().max(list.len())).for_each(|index| table.set_at(index, Value::Nil));
            table.resize_list(list.len());
            list.into_iter().enumerate().for_each(|(index, value)| table.set_at(index + 1, value));
        }
        let changed = self.realm.vm.table();
        for key in self.values(anchor.changed_keys)? {
            table.set(&key, Value::Nil);
            changed.set(&key, true);
        }
        if anchor.changed_keys.len > 0 {
            for (key, value) in graph.entries(store::Value::Node(anchor.node)) {
                // An object that has not been made is not among the changed keys.
                let key = if let store::Value::Node(id) = key {
                    self.objects[id.0 as usize].clone()
                } else {
                    self.value(key)?
                };
                if changed.get(&key).is_true() {
                    table.set(&key, self.value(value)?);
                }
            }
        }
        if table.list_size() == saved.list.len as usize {
            table.set_boundary(saved.boundary);
        }
        if anchor.changed_metatable { self.finish_table(&table, saved) } else { Ok(()) }
    }

    /// A saved value with all that it holds, but for coroutines, which [`Restorer::finish`] completes.
    pub fn restore(&mut self, value: store::Value) -> Result<Value> {
        let value = self.value(value)?;
        self.drain().map(|()| value)
    }

    fn drain(&mut self) -> Result {
        while let Some(id) = self.waiting.pop() {
            self.fill(id)?;
        }
        Ok(())
    }

    /// The value, which if it is a new object is still empty.
    #[inline]
    pub(super) fn value(&mut self, value: store::Value) -> Result<Value> {
        self.prepare(value).map(|()| self.prepared(value).into_owned())
    }

    /// Makes a string or an object, unless it has been made.
    #[inline(always)]
    fn prepare(&mut self, value: store::Value) -> Result {
        match value {
            store::Value::String(id) if self.strings[id.0 as usize].is_nil() => {
                self.strings[id.0 as usize] = self.realm.vm.string(self.graph.string(id));
            }
            store::Value::Node(id) if self.objects[id.0 as usize].is_nil() => {
                self.objects[id.0 as usize] = self.make(id)?;
                self.waiting.push(id);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn prepared(&self, value: store::Value) -> Cow<'_, Value> {
        match value {
            store::Value::String(id) => Cow::Borrowed(&self.strings[id.0 as usize]),
            store::Value::Node(id) => Cow::Borrowed(&self.objects[id.0 as usize]),
            other => Cow::Owned(primitive_from_graph(&self.realm.vm, self.graph, other)),
        }
    }

    pub(super) fn values(&mut self, span: Span) -> Result<Vec<Value>> {
        self.graph.span(span).iter().map(|value| self.value(*value)).collect()
    }

    fn make(&mut self, id: NodeId) -> Result<Value> {
        let (vm, graph) = (&self.realm.vm, self.graph);
        let unknown = |name| format!("it uses `{}`, which this version of Tidelock lacks", graph.text(name));
        Ok(match graph.node(id) {
            Node::Table(table) => vm.table_with_room(table.list.len as usize, table.entries.len as usize / 2).into(),
            Node::Keys(_) => self.realm.order.key_list(Vec::new()).into(),
            Node::Cell(_) => Value::Variable(vm.variable(Value::Nil)),
            Node::Thread(_) => vm.thread().into(),
            Node::Buffer(bytes) => Value::Buffer(vm.buffer(graph.string(*bytes).len()).ok_or("a buffer is too large")?),
            Node::Function(function) => self.make_function(function)?.into(),
            Node::Host(name) => {
                self.realm.hosts.borrow().get(&graph.text(*name)).ok_or_else(|| unknown(*name))?.clone()
            }
            Node::HostClosure { name, .. } => self
                .realm
                .hosts
                .borrow()
                .model_named(graph.string(*name))
                .ok_or_else(|| unknown(*name))?
                .duplicate_host()
                .into(),
        })
    }

    fn fill(&mut self, id: NodeId) -> Result {
        let graph = self.graph;
        match (graph.node(id), self.objects[id.0 as usize].clone()) {
            (Node::Table(saved), Value::Table(table)) => {
                for (value, index) in graph.span(saved.list).iter().zip(1u32..) {
                    self.prepare(*value)?;
                    table.set_borrowed(&Value::Number(index.into()), &self.prepared(*value));
                }
                for (key, value) in graph.pairs(saved.entries) {
                    self.prepare(key)?;
                    self.prepare(value)?;
                    table.set_borrowed(&self.prepared(key), &self.prepared(value));
                }
                table.set_boundary(saved.boundary);
                self.entities.extend(entity_id(&table).map(|entity| (entity, table.clone())));
                self.finish_table(&table, saved)?;
            }
            (Node::Keys(keys), Value::Table(list)) => {
                list.resize_list(keys.len as usize);
                self.values(*keys)?.into_iter().enumerate().for_each(|(index, key)| list.set_at(index + 1, key));
            }
            (Node::Cell(content), Value::Variable(variable)) => variable.set(self.value(*content)?),
            (Node::Buffer(bytes), Value::Buffer(buffer)) => buffer.fill(graph.string(*bytes)),
            (Node::Function(saved), Value::Function(function)) => self.fill_function(saved, &function)?,
            (Node::Thread(saved), Value::Thread(thread)) => self.plan_thread(saved, thread)?,
            (Node::HostClosure { upvalues, .. }, Value::Function(function)) => {
                let (upvalues, model) = (self.values(*upvalues)?, function.upvalues());
                let fits = |(saved, model): (&Value, &Value)| {
                    saved.type_name() == model.type_name()
                        && saved.as_number().is_none_or(|position| (0.0..2e9).contains(&position))
                };
                if upvalues.len() != model.len() || !upvalues.iter().zip(&model).all(fits) {
                    return Err("an iterator's state is not what the library gives it".into());
                }
                upvalues.iter().enumerate().for_each(|(index, value)| function.set_upvalue(index, value));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish_table(&mut self, table: &Table, saved: &store::Table) -> Result {
        let metatable = saved.metatable.map(|id| self.value(store::Value::Node(id))).transpose()?;
        table.set_metatable(metatable.and_then(Value::into_table).as_ref());
        table.set_frozen(saved.frozen);
        Ok(())
    }

    /// Completes the coroutines, and returns what the modder should know. While any mod is missing, what was not
    /// found is kept as ghosts, since that mod may have made it. The `migrated` mods have dealt with what they dropped.
    pub fn finish(mut self, is_any_missing: bool, migrated: &[usize]) -> Result<Vec<Problem>> {
        let (realm, graph) = (self.realm, self.graph);
        let lost = graph.anchors.iter().zip(&self.found).filter(|(_, found)| !**found).map(|(anchor, _)| anchor);
        let (kept, lost): (Vec<_>, Vec<_>) =
            lost.partition(|anchor| is_any_missing && !self.edited_away[anchor.path as usize]);
        let (mut ghosts, mut wanted) = (Vec::new(), vec![false; graph.paths.len()]);
        for anchor in kept {
            let changes = Changes {
                keys: self.values(anchor.changed_keys)?,
                contents: anchor.changed,
                metatable: anchor.changed_metatable,
            };
            ghosts.push((self.value(store::Value::Node(anchor.node))?, anchor.path, changes));
            wanted[anchor.path as usize] = true;
        }
        self.drain()?;
        self.rebuilds.drain(..).try_for_each(|rebuild| rebuild.run(&mut self.pauses))?;

        for (node, name) in data_names(graph) {
            self.objects[node.0 as usize].as_table().into_iter().for_each(|table| realm.data.tables.name(table, &name));
        }

        let mut baseline = realm.baseline.borrow_mut();
        let baseline = baseline.as_mut().expect("loading is over");
        let adopted = paths::adopt(realm, graph, wanted, baseline);
        for (object, path, changes) in ghosts {
            if object.address().is_some_and(|address| baseline.entry(address).is_none()) {
                baseline.ghosts.push(object.clone());
                baseline.add(object, adopted[path as usize], changes);
            }
        }
        baseline.sleepers = self.sleepers;

        let owners = paths::owners(realm, graph);
        let is_migrated = |anchor: &Anchor| owners[anchor.path as usize].is_some_and(|owner| migrated.contains(&owner));
        let dropped = lost.iter().filter(|anchor| is_changed(anchor) && !is_migrated(anchor));
        let dropped: BTreeSet<_> =
            dropped.filter_map(|anchor| paths::describe(realm, graph, anchor.path)).take(200).collect();
        let notices = [
            (
                dropped,
                "play had changed these, and they are dropped because the code has no sure match for them",
                "to carry a value over, use mod.migration; to name a table for good, use mod.keep",
            ),
            (
                self.stale,
                "these functions have no sure match in the edited code, and go on in their old source",
                "they last as long as a timer, task or variable holds them",
            ),
        ];
        let notices = notices.into_iter().filter(|(names, ..)| !names.is_empty()).map(|(names, what, help)| {
            let more = if names.len() > 20 { ", and more" } else { "" };
            Problem::warning(format!("{what}: {}{more}", Vec::from_iter(names.into_iter().take(20)).join(", ")))
                .help(help)
        });
        Ok(notices.collect())
    }
}

/// The nodes that were the tables of data sections, with their names.
fn data_names(graph: &Graph) -> impl Iterator<Item = (NodeId, String)> {
    graph.entries(graph.field(store::Value::Node(NodeId(0)), "data")).filter_map(|entry| match entry {
        (store::Value::Node(id), store::Value::String(name)) if matches!(graph.node(id), Node::Table(it) if it.frozen) => {
            Some((id, graph.text(name)))
        }
        _ => None,
    })
}

fn is_changed(anchor: &Anchor) -> bool {
    anchor.changed || anchor.changed_metatable || anchor.changed_keys.len > 0
}
