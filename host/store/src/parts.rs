//! What counts as a graph's state: each object as a set of labelled parts, free of how it happens to be stored.
//!
//! The hash and the diff both read this view, so they agree on what a difference is.

use crate::graph::{Graph, Node, NodeId, Span, StringId, Thread, Value};

/// Where in an object a part is.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    Key(Value),
    Upvalue(StringId),
    /// A part that an object has once, such as its metatable. The word has at most 14 bytes.
    Field(&'static str),
    /// A numbered part of a host function or of a loop's keys.
    Item(u32),
    /// A numbered part of a numbered call.
    Frame(u32, FramePart, u32),
}

#[derive(Clone, Copy)]
pub(crate) enum FramePart {
    Function,
    Position,
    Vararg,
    Slot,
    Open,
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Value(Value),
    /// At most 14 bytes.
    Word(&'static str),
    /// The owner and path of a source.
    Source(u32),
}

/// Calls `visit` with each part of an object. Every object has at least one.
pub(crate) fn each_part(graph: &Graph, id: NodeId, mut visit: impl FnMut(Label, Part)) {
    let node = graph.node(id);
    visit(Label::Field("kind"), Part::Word(kind(node)));
    let mut put = |label, value| visit(label, Part::Value(value));
    match node {
        Node::Table(table) => {
            graph.entries(Value::Node(id)).for_each(|(key, value)| put(Label::Key(key), value));
            if let Some(metatable) = table.metatable {
                put(Label::Field("metatable"), Value::Node(metatable));
            }
            if table.frozen {
                put(Label::Field("frozen"), Value::Bool(true));
            }
        }
        Node::Function(function) => {
            put(Label::Field("name"), Value::String(function.name));
            for (name, value) in graph.pairs(function.upvalues) {
                if let Value::String(name) = name {
                    put(Label::Upvalue(name), value);
                }
            }
            visit(Label::Field("source"), Part::Source(function.source));
        }
        Node::Cell(value) => put(Label::Field("content"), *value),
        Node::Thread(thread) => {
            frames(graph, thread, &mut put);
            visit(Label::Field("status"), Part::Word(crate::text::status(thread.status)));
        }
        Node::Buffer(bytes) => put(Label::Field("bytes"), Value::String(*bytes)),
        Node::Host(name) => put(Label::Field("name"), Value::String(*name)),
        Node::HostClosure { name, upvalues } => {
            put(Label::Field("name"), Value::String(*name));
            numbered(graph, *upvalues).for_each(|(index, value)| put(Label::Item(index), value));
        }
        Node::Keys(keys) => numbered(graph, *keys).for_each(|(index, value)| put(Label::Item(index), value)),
    }
}

fn numbered(graph: &Graph, span: Span) -> impl Iterator<Item = (u32, Value)> {
    (0..).zip(graph.span(span).iter().copied())
}

fn frames(graph: &Graph, thread: &Thread, put: &mut impl FnMut(Label, Value)) {
    for (call, frame) in (0..).zip(&thread.frames) {
        put(Label::Frame(call, FramePart::Function, 0), frame.function);
        put(Label::Frame(call, FramePart::Position, 0), Value::Number(frame.pc.into()));
        for (part, span) in [(FramePart::Vararg, frame.varargs), (FramePart::Slot, frame.slots)] {
            numbered(graph, span).for_each(|(index, value)| put(Label::Frame(call, part, index), value));
        }
    }
    for (call, slot, cell) in &thread.open {
        put(Label::Frame(*call, FramePart::Open, *slot), Value::Node(*cell));
    }
}

/// The name of an object's kind.
pub(crate) fn kind(node: &Node) -> &'static str {
    match node {
        Node::Table(_) => "table",
        Node::Function(_) => "function",
        Node::Cell(_) => "variable",
        Node::Thread(_) => "coroutine",
        Node::Buffer(_) => "buffer",
        Node::Host(_) => "host object",
        Node::HostClosure { .. } => "host function",
        Node::Keys(_) => "key list",
    }
}

/// For each node, its id if it is an entity's table.
pub(crate) fn entity_ids(graph: &Graph) -> Vec<Option<u64>> {
    (0..graph.nodes.len() as u32).map(|id| graph.entity_id(Value::Node(NodeId(id)))).collect()
}

/// The value in a cell, or the value itself.
pub(crate) fn through_cell(graph: &Graph, value: Value) -> Value {
    match value {
        Value::Node(id) => match graph.node(id) {
            Node::Cell(content) => *content,
            _ => value,
        },
        _ => value,
    }
}
