//! `tidelock saves show --json`.

use std::collections::HashMap;
use std::io::{self, Write};

use tidelock_sim::Listed;
use tidelock_store::{Graph, ModRecord, Node, Table, Value, to_json};

use super::saves::Opened;

/// The mod that a class belongs to.
pub(super) fn owner(class: &str) -> &str {
    class.split(':').next().unwrap_or_default()
}

/// Writes what a save holds of `mods`, as one object.
pub(super) fn write(save: Opened, mods: &[ModRecord], mut output: &mut dyn Write) -> io::Result<()> {
    let Opened { meta, mut snapshot, .. } = save;
    let hash = snapshot.hash();
    let meta = tidelock_store::Meta { mods: mods.to_vec(), ..meta };
    write!(output, r#"{{"meta":{},"state_hash":"{hash}","sidecars":{{"#, serde_json::to_string(&meta)?)?;
    let sidecars = snapshot.sidecars.iter().filter(|(id, _)| mods.iter().any(|record| record.id == **id));
    for (place, (id, graph)) in sidecars.enumerate() {
        write!(output, "{}{}:", if place == 0 { "" } else { "," }, serde_json::to_string(id)?)?;
        to_json(graph, graph.root, &mut output)?;
    }
    write!(output, r#"}},"state":"#)?;
    let state = view(&mut snapshot.scripts, &snapshot.world.listing(), mods);
    to_json(&snapshot.scripts, state, &mut output)?;
    writeln!(output, "}}")
}

/// Adds a root with only what `mods` own, in which each entity is spelled out. It is written in one go, so that an
/// object held in two places is known for one.
fn view(graph: &mut Graph, listing: &[Listed], mods: &[ModRecord]) -> Value {
    let root = graph.root;
    let is_shown = |id: &[u8]| mods.iter().any(|record| record.id.as_bytes() == id);
    let names_shown = |value: Value| matches!(value, Value::String(id) if is_shown(graph.string(id)));
    let items = |name: &str| graph.entries(graph.field(root, name)).map(|(_, item)| item);
    let states = graph.entries(graph.field(root, "mods")).filter(|(id, _)| names_shown(*id)).collect();
    let pending: Vec<Value> = items("pending").filter(|item| names_shown(graph.field(*item, "_owner"))).collect();
    let id_of = |table: Value| Some((graph.entity_id(table)?, table));
    let tables: HashMap<u64, Value> = items("entities").filter_map(id_of).collect();

    let shown = listing.iter().filter(|entity| is_shown(owner(&entity.class).as_bytes()));
    let entities = shown.map(|it| entity(graph, it, tables.get(&it.id.0).copied().unwrap_or_default())).collect();
    let members = [
        ("mods", table(graph, Vec::new(), states)),
        ("entities", table(graph, entities, Vec::new())),
        ("pending", table(graph, pending, Vec::new())),
        ("players", graph.field(root, "players")),
    ];
    record(graph, members)
}

fn entity(graph: &mut Graph, entity: &Listed, own: Value) -> Value {
    let fields = graph.entries(own).filter(|(key, _)| !matches!(key, Value::Handle(..))).collect();
    let members = [
        ("id", Value::Number(entity.id.0 as f64)),
        ("class", text(graph, &entity.class)),
        ("name", entity.name.as_ref().map_or(Value::Nil, |name| text(graph, name))),
        ("state", entity.state.as_ref().map_or(Value::Nil, |state| text(graph, state))),
        ("position", Value::Vector(entity.position.to_array())),
        ("dormant", Value::Bool(entity.dormant)),
        ("fields", table(graph, Vec::new(), fields)),
    ];
    record(graph, members)
}

fn text(graph: &mut Graph, text: &str) -> Value {
    Value::String(graph.add_string(text.as_bytes()))
}

fn record<const N: usize>(graph: &mut Graph, members: [(&str, Value); N]) -> Value {
    let present = members.into_iter().filter(|(_, value)| !matches!(value, Value::Nil));
    let entries = present.map(|(name, value)| (text(graph, name), value)).collect();
    table(graph, Vec::new(), entries)
}

fn table(graph: &mut Graph, list: Vec<Value>, entries: Vec<(Value, Value)>) -> Value {
    let (list, entries) = (graph.add_values(list), graph.add_values(entries.into_iter().flat_map(<[Value; 2]>::from)));
    Value::Node(graph.add_node(Node::Table(Table { list, entries, ..Table::default() })))
}
