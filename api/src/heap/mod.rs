//! The Lua heap as a value graph, and back: the one mechanism behind save, load and hot reload.
//!
//! Loading only declares. The [`Baseline`] then notes each object that it made, by its path from a mod, with a shallow
//! copy. [`Capture`] writes all that is reachable, and anchors each baseline object with what play has changed in it.
//! [`Restorer`] follows the saved paths through freshly loaded code, applies those changes to the objects that it
//! finds, and makes everything else anew. So what play changed keeps its value, and the rest follows the code.

mod addresses;
mod baseline;
mod capture;
mod closures;
mod frames;
mod items;
mod past;
mod paths;
mod prefault;
pub mod records;
mod restore;
pub mod sidecar;
mod walk;

pub use baseline::Baseline;
pub use capture::Capture;
pub use past::Past;
pub use restore::{DORMANT, Restorer};

use tidelock_store as store;

use crate::vm::{Value, Vm};

/// A value that is neither a string nor an object, for a graph.
#[inline]
fn primitive_to_graph(value: &Value) -> store::Value {
    match *value {
        Value::Bool(value) => store::Value::Bool(value),
        Value::Number(number) => store::Value::Number(number),
        Value::Integer(integer) => store::Value::Integer(integer),
        Value::Vector(vector) => store::Value::Vector(vector.into()),
        Value::Hidden(key) => store::Value::Handle(store::HandleKind::Hidden, key),
        Value::Cursor(position) => store::Value::Handle(store::HandleKind::Cursor, position),
        _ => store::Value::Nil,
    }
}

/// A value that is not an object, from a graph.
#[inline]
fn primitive_from_graph(vm: &Vm, graph: &store::Graph, value: store::Value) -> Value {
    match value {
        store::Value::Bool(value) => Value::Bool(value),
        store::Value::Number(number) => Value::Number(number),
        store::Value::Integer(integer) => Value::Integer(integer),
        store::Value::Vector(vector) => Value::Vector(vector.into()),
        store::Value::Handle(store::HandleKind::Hidden, key) => Value::Hidden(key),
        store::Value::Handle(store::HandleKind::Cursor, position) => Value::Cursor(position),
        store::Value::String(id) => vm.string(graph.string(id)),
        _ => Value::Nil,
    }
}
