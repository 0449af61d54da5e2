//! The host's records of each mod, as a graph holds them.
//!
//! A file's table of variables holds cells, which are not Lua values and would crash a script that got hold of one. So
//! a save is refused if a script could reach that table, or any that leads to it.

use tidelock_store::{Graph, Node, Span, Step, Value};

use crate::declare::Result;

/// What an object is, on the way from the root to a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Root,
    Mods,
    Mod,
    Files,
    File,
    Variables,
    Cell,
    /// Anything that a script may hold.
    Public,
}

impl Level {
    /// What such a table may have under a key, besides public values.
    fn below(self, graph: &Graph, key: Value) -> Self {
        let Value::String(key) = key else { return Self::Public };
        match (self, graph.string(key)) {
            (Self::Root, b"mods") => Self::Mods,
            (Self::Mods, _) => Self::Mod,
            (Self::Mod, b"files") => Self::Files,
            (Self::Files, _) => Self::File,
            (Self::File, b"variables") => Self::Variables,
            (Self::Variables, _) => Self::Cell,
            _ => Self::Public,
        }
    }

    fn is_record(self) -> bool {
        !matches!(self, Self::Cell | Self::Public)
    }

    /// The level of what each path leads to.
    pub fn of_paths(graph: &Graph) -> Vec<Self> {
        let mut levels: Vec<Self> = Vec::with_capacity(graph.paths.len());
        for path in &graph.paths {
            levels.push(match (path.parent.map(|parent| levels[parent as usize]), &path.step) {
                (None, _) => Self::Mod,
                (Some(parent), Step::Key(key)) => parent.below(graph, *key),
                _ => Self::Public,
            });
        }
        levels
    }

    /// The level of each node.
    pub fn of_nodes(graph: &Graph) -> Vec<Self> {
        let plain = |node: &Node| if matches!(node, Node::Cell(_)) { Self::Cell } else { Self::Public };
        let (mut levels, paths) = (Vec::from_iter(graph.nodes.iter().map(plain)), Self::of_paths(graph));
        let anchored = graph.anchors.iter().map(|anchor| (Value::Node(anchor.node), paths[anchor.path as usize]));
        let mut waiting: Vec<_> = anchored.chain([(graph.root, Self::Root)]).collect();
        while let Some((value, level)) = waiting.pop() {
            if let (Value::Node(id), true) = (value, level.is_record() && graph.table(value).is_some())
                && levels[id.0 as usize] == Self::Public
            {
                levels[id.0 as usize] = level;
                waiting.extend(graph.entries(value).map(|(key, value)| (value, level.below(graph, key))));
            }
        }
        levels
    }
}

/// Checks that each record and cell is only where the host puts it.
pub fn check(graph: &Graph) -> Result {
    let (nodes, paths) = (Level::of_nodes(graph), Level::of_paths(graph));
    let level = |value: &Value| if let Value::Node(id) = value { nodes[id.0 as usize] } else { Level::Public };
    let is_public = |value: &Value| level(value) == Level::Public;
    let all_public = |span: Span| graph.span(span).iter().all(is_public);
    let is_sound = |(node, own): (&Node, &Level)| match node {
        Node::Table(table) => {
            let fits = |(key, value)| is_public(&key) && (is_public(&value) || level(&value) == own.below(graph, key));
            all_public(table.list)
                && graph.pairs(table.entries).all(fits)
                && table.metatable.is_none_or(|id| is_public(&Value::Node(id)))
        }
        Node::Function(function) => graph.span(function.upvalues).iter().all(|value| !level(value).is_record()),
        Node::Cell(content) => is_public(content),
        Node::Thread(thread) => thread
            .frames
            .iter()
            .all(|frame| is_public(&frame.function) && all_public(frame.varargs) && all_public(frame.slots)),
        Node::HostClosure { upvalues: span, .. } | Node::Keys(span) => all_public(*span),
        Node::Buffer(_) | Node::Host(_) => true,
    };
    let anchors_fit = graph.anchors.iter().all(|anchor| {
        let levels = [nodes[anchor.node.0 as usize], paths[anchor.path as usize]];
        (levels[0] == levels[1] || !levels.into_iter().any(Level::is_record)) && all_public(anchor.changed_keys)
    });
    let paths_fit = graph.paths.iter().all(|path| {
        matches!(path.step, Step::Key(_)) || !path.parent.is_some_and(|parent| paths[parent as usize].is_record())
    });
    if anchors_fit && paths_fit && graph.nodes.iter().zip(&nodes).all(is_sound) {
        Ok(())
    } else {
        Err("the records of a mod's files are out of place".into())
    }
}
