//! What a mod writes in `save_state`: plain data, readable without running its code.

use tidelock_sim::EntityId;
use tidelock_store::{self as store, Graph, HandleKind, Node, NodeId};

use super::addresses::Addresses;
use super::{primitive_from_graph, primitive_to_graph};
use crate::declare::describe;
use crate::realm::Realm;
use crate::realm::plain::{entity_id, path_step};
use crate::vm::{Table, Value};

/// How many refused values are named.
const MOST_REFUSALS: usize = 10;

#[derive(Default)]
struct Writer {
    graph: Graph,
    /// The id of each node and string.
    ids: Addresses,
    /// For each node, its table, and the node and key that it was first found under.
    tables: Vec<(Table, usize, Value)>,
    refusals: Vec<String>,
}

impl Writer {
    fn refuse(&mut self, holder: usize, key: &Value, what: &str) {
        if self.refusals.len() < MOST_REFUSALS {
            let holders =
                std::iter::successors(Some(holder), |node| Some(self.tables[*node].1)).take_while(|node| *node != 0);
            let mut steps: Vec<_> =
                [key].into_iter().chain(holders.map(|node| &self.tables[node].2)).take(40).map(path_step).collect();
            steps.reverse();
            self.refusals.push(format!("`data{}` {what}", steps.concat()));
        }
    }

    fn value(&mut self, value: &Value, holder: usize, key: &Value) -> store::Value {
        match value {
            Value::String(text) => {
                let id = self.ids.get_or_insert(text.address(), || self.graph.add_string(text.bytes()).0);
                store::Value::String(store::StringId(id))
            }
            Value::Table(table) if let Some(EntityId(id)) = entity_id(table) => {
                store::Value::Handle(HandleKind::Entity, id)
            }
            Value::Table(table) if let Some(id) = self.ids.get(table.address()) => store::Value::Node(NodeId(id)),
            Value::Table(table)
                if table.metatable().is_none_or(|metatable| metatable.field("__metatable").is_nil()) =>
            {
                if table.metatable().is_some() {
                    self.refuse(holder, key, "has a metatable");
                }
                let id = NodeId(self.tables.len() as u32);
                self.ids.get_or_insert(table.address(), || id.0);
                self.tables.push((table.clone(), holder, key.clone()));
                store::Value::Node(id)
            }
            Value::Nil | Value::Bool(_) | Value::Number(_) | Value::Vector(_) => primitive_to_graph(value),
            Value::Table(_) => self.refused(holder, key, "is a player, a handle or another protected table"),
            other => self.refused(holder, key, &format!("is {}", describe(other))),
        }
    }

    fn refused(&mut self, holder: usize, key: &Value, what: &str) -> store::Value {
        self.refuse(holder, key, what);
        store::Value::Nil
    }
}

/// Copies what is plain of a table, and says what was left out.
pub fn write(data: &Table) -> (Graph, Vec<String>) {
    let mut writer = Writer::default();
    writer.ids.reserve(data.vm().bytes(None));
    writer.ids.get_or_insert(data.address(), || 0);
    writer.tables.push((data.clone(), 0, Value::Nil));
    writer.graph.root = store::Value::Node(NodeId(0));
    let mut values = Vec::new();
    while let Some((table, ..)) = writer.tables.get(writer.graph.nodes.len()).cloned() {
        let node = writer.graph.nodes.len();
        values.extend(
            (1..=table.list_size()).map(|index| writer.value(&table.at(index), node, &Value::Number(index as f64))),
        );
        let list = writer.graph.add_values(values.drain(..));
        for (key, value) in table.hashed_entries() {
            let entry = [&key, &value].map(|part| writer.value(part, node, &key));
            values.extend(entry.into_iter().filter(|_| !entry.contains(&store::Value::Nil)));
        }
        let entries = writer.graph.add_values(values.drain(..));
        writer.graph.add_node(Node::Table(store::Table { list, entries, ..Default::default() }));
    }
    writer.refusals.sort();
    (writer.graph, writer.refusals)
}

/// Makes the table again; `None` if the graph holds none.
pub fn read(realm: &Realm, graph: &Graph, entity: &mut dyn FnMut(EntityId) -> Table) -> Option<Table> {
    let vm = &realm.vm;
    let room =
        |node: &Node| if let Node::Table(table) = node { (table.list.len, table.entries.len / 2) } else { (0, 0) };
    let tables: Vec<_> = graph
        .nodes
        .iter()
        .map(room)
        .map(|(list, entries)| vm.table_with_room(list as usize, entries as usize))
        .collect();
    vm.expect_strings(graph.string_count());
    let mut strings = vec![None; graph.string_count()];
    let mut value = |value| match value {
        store::Value::String(id) => strings[id.0 as usize].get_or_insert_with(|| vm.string(graph.string(id))).clone(),
        store::Value::Node(NodeId(id)) => tables[id as usize].clone().into(),
        store::Value::Handle(HandleKind::Entity, id) => entity(EntityId(id)).into(),
        store::Value::Handle(..) => Value::Nil,
        other => primitive_from_graph(vm, graph, other),
    };
    for (id, table) in tables.iter().enumerate() {
        graph
            .entries(store::Value::Node(NodeId(id as u32)))
            .for_each(|(key, content)| table.set(&value(key), value(content)));
    }
    value(graph.root).into_table()
}
