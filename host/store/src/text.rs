//! Values and key paths as people read them.

use std::fmt::Write;

use crate::graph::{Graph, HandleKind, Node, ThreadStatus, Value};
use crate::parts::{FramePart, Label, kind};

/// The most bytes of a string that a message shows.
const LONGEST: usize = 200;

pub(crate) fn status(status: ThreadStatus) -> &'static str {
    match status {
        ThreadStatus::Fresh => "fresh",
        ThreadStatus::Suspended => "suspended",
        ThreadStatus::Dead => "dead",
    }
}

pub(crate) fn handle(kind: HandleKind) -> &'static str {
    match kind {
        HandleKind::Hidden => "hidden",
        HandleKind::Entity => "entity",
        HandleKind::Cursor => "cursor",
    }
}

/// The shortest text that reads back as the same number, in Lua, Ruby and (if finite) JSON.
pub(crate) fn number(number: f64) -> String {
    if number.is_nan() {
        "nan".to_owned()
    } else if number.abs() < 1e16 && (number as i64 as f64).to_bits() == number.to_bits() {
        (number as i64).to_string()
    } else {
        format!("{number:?}")
    }
}

/// Like [`number`], for a vector's component.
pub(crate) fn component(part: f32) -> String {
    if part.is_nan() { "nan".to_owned() } else { format!("{part:?}") }
}

/// A string literal with no control characters in it, cut short if it is long.
fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes[..bytes.len().min(LONGEST)].utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '\'' => text.push(letter),
                _ => text.extend(letter.escape_debug()),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.push('"');
    if bytes.len() > LONGEST {
        let _ = write!(text, "... ({} bytes)", bytes.len());
    }
    text
}

pub(crate) fn value(graph: &Graph, value: Value) -> String {
    match value {
        Value::Nil => "nil".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(value) => number(value),
        Value::Integer(integer) => format!("{integer}i"),
        Value::Vector(parts) => format!("vector({})", parts.map(component).join(", ")),
        Value::Handle(kind, id) => format!("{} {id}", handle(kind)),
        Value::String(id) => quoted(graph.string(id)),
        Value::Node(id) => match graph.node(id) {
            Node::Function(function) => format!("function {}", quoted(graph.string(function.name))),
            Node::Host(name) | Node::HostClosure { name, .. } => format!("the API's {}", quoted(graph.string(*name))),
            other => format!("a {}", kind(other)),
        },
    }
}

/// One step of a path: a string key as it is, any other key in `[]`, and what is not a key in `<>`.
pub(crate) fn step(graph: &Graph, label: Label) -> String {
    match label {
        Label::Key(key) => {
            if let Value::String(id) = key
                && graph.string(id).len() <= LONGEST
                && let Ok(text) = str::from_utf8(graph.string(id))
                && !text.starts_with(['[', '<'])
            {
                return text.to_owned();
            }
            format!("[{}]", value(graph, key))
        }
        Label::Upvalue(name) => format!("<upvalue {}>", graph.string(name).escape_ascii()),
        Label::Field(word) => format!("<{word}>"),
        Label::Item(index) => format!("<item {}>", u64::from(index) + 1),
        Label::Frame(call, part, index) => {
            let call = u64::from(call) + 1;
            match part {
                FramePart::Function => format!("<call {call}>"),
                FramePart::Position => format!("<call {call} position>"),
                FramePart::Vararg => format!("<call {call} vararg {}>", u64::from(index) + 1),
                FramePart::Slot => format!("<call {call} slot {index}>"),
                FramePart::Open => format!("<call {call} shared slot {index}>"),
            }
        }
    }
}

/// Steps joined as in Lua.
pub(crate) fn path(steps: &[String]) -> String {
    let mut text = String::new();
    for step in steps {
        let is_name = step.starts_with(|first: char| !first.is_ascii_digit())
            && step.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let _ = if step.starts_with('[') {
            write!(text, "{step}")
        } else if is_name || step.starts_with('<') {
            let dot = if text.is_empty() { "" } else { "." };
            write!(text, "{dot}{step}")
        } else {
            write!(text, "[{}]", quoted(step.as_bytes()))
        };
    }
    if text.is_empty() { "<root>".to_owned() } else { text }
}
