//! The value graph: a Lua heap as flat, plain data.
//!
//! Nodes refer to each other by index, so no walk over a graph needs recursion, however deep the heap was.
//! Variants and fields are the save format: append, never reorder.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Index of a node in [`Graph::nodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(pub u32);

/// Index of a byte string in [`Graph::strings`]. Equal strings may have different ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StringId(pub u32);

/// A run of [`Graph::values`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// Index of the first value.
    pub start: u32,
    /// Number of values.
    pub len: u32,
}

/// What a [`Value::Handle`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HandleKind {
    /// A key that scripts cannot see; see [`ENTITY_ID_KEY`].
    Hidden,
    /// An entity, by id. Only sidecars use it: among the scripts' values an entity is a table.
    Entity,
    /// The position of a suspended `for` loop.
    Cursor,
}

/// The key under which an entity's table holds its id, as a number.
pub const ENTITY_ID_KEY: Value = Value::Handle(HandleKind::Hidden, 1);

/// One Lua value. `codec.rs` reads these by their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// `nil`.
    #[default]
    Nil,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Luau's 64-bit integer.
    Integer(i64),
    /// A vector.
    Vector([f32; 3]),
    /// Something that the host holds.
    Handle(HandleKind, u64),
    /// A string.
    String(StringId),
    /// An object.
    Node(NodeId),
}

/// One object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    /// A table.
    Table(Table),
    /// A Lua function.
    Function(Function),
    /// A variable that closures share. Only upvalues, [`Thread::open`] and a file's variables refer to one.
    Cell(Value),
    /// A coroutine.
    Thread(Box<Thread>),
    /// A buffer's bytes.
    Buffer(StringId),
    /// A function or table of the API, by name.
    Host(StringId),
    /// A function that the API made for a script, such as the result of `coroutine.wrap`.
    HostClosure {
        /// Which function it is.
        name: StringId,
        /// Its state.
        upvalues: Span,
    },
    /// The keys that a suspended loop has yet to go through, from its first.
    Keys(Span),
}

/// A table's contents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The array part: values of the keys from 1 up, holes and unused room included as `nil`.
    pub list: Span,
    /// The other entries, key and value in turn, in no particular order. Neither is `nil`.
    pub entries: Span,
    /// The metatable.
    pub metatable: Option<NodeId>,
    /// Luau's hint for `#`, which decides the length of a list with holes; 0 for none.
    pub boundary: u32,
    /// Whether `table.freeze` was called on it.
    pub frozen: bool,
}

/// A closure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Index into [`Graph::sources`].
    pub source: u32,
    /// Which of that source's functions it is, counted in the order in which they end.
    pub index: u32,
    /// Its name in the source, for people.
    pub name: StringId,
    /// Upvalues, name and value in turn.
    pub upvalues: Span,
}

/// How far a coroutine has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ThreadStatus {
    /// Not resumed yet: the stack holds its function alone.
    Fresh,
    /// In the middle of a yield.
    Suspended,
    /// Returned or failed.
    Dead,
}

/// A coroutine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    /// How far it has come.
    pub status: ThreadStatus,
    /// Its calls, outermost first. A fresh coroutine has one, with no slots.
    pub frames: Vec<Frame>,
    /// Variables on its stack that closures share: frame, slot, and the cell that they know it as.
    pub open: Vec<(u32, u32, NodeId)>,
}

/// One call on a coroutine's stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The function called.
    pub function: Value,
    /// Arguments received through `...`.
    pub varargs: Span,
    /// Its registers below the call in progress; `nil` where the code will not read one again.
    pub slots: Span,
    /// For a Lua function, the instruction to resume at.
    pub pc: u32,
    /// The source line of the call in progress.
    pub line: u32,
    /// Names of the local variables in scope, name and slot number in turn.
    pub locals: Span,
}

/// The text that some saved functions were compiled from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The mod whose globals the code sees.
    pub owner: String,
    /// The path within that mod; `@std/...` for the library, and `=NAME` for code compiled from a string.
    pub path: String,
    /// The code.
    pub text: Arc<str>,
}

/// One step of the path to something that loading made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// The start: the record of a mod's files and declarations.
    Mod(StringId),
    /// The value under a key that is not an object.
    Key(Value),
    /// The value under a key that has the given path itself.
    KeyAt(u32),
    /// An element of a list, known by what it is rather than where.
    Item(Item),
    /// A function's upvalue.
    Upvalue(StringId),
    /// A table's metatable.
    Metatable,
    /// The value in a cell.
    Content,
}

/// What tells one element of a list from the others, as loading left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// The mod that was loading when it was made.
    pub maker: StringId,
    /// Its place among that mod's elements of the list.
    pub place: u32,
    /// How many of those there were.
    pub of: u32,
    /// A hash of its plain contents, or of a function's text.
    pub print: u64,
    /// Its place among the elements with the same `print`.
    pub twin: u32,
    /// A hash of its `id` or `name` field, or of a function's name and surroundings; 0 for none.
    pub label: u64,
}

/// A path, as a step from a shorter one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    /// Index of an earlier path in [`Graph::paths`]; `None` for [`Step::Mod`].
    pub parent: Option<u32>,
    /// The last step.
    pub step: Step,
}

/// Marks a node as made by loading, and says what play has changed in it since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The node, which holds the object's whole present contents.
    pub node: NodeId,
    /// Index into [`Graph::paths`].
    pub path: u32,
    /// A table's keys that play set or removed.
    pub changed_keys: Span,
    /// Play changed a table's list part, or the contents of anything but a table.
    pub changed: bool,
    /// Play changed a table's metatable, or froze it.
    pub changed_metatable: bool,
}

/// Byte strings, stored end to end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strings {
    pub(crate) bytes: Vec<u8>,
    pub(crate) lengths: Vec<u32>,
    #[serde(skip)]
    pub(crate) starts: Vec<usize>,
}

/// A heap, or a piece of plain data.
///
/// Accessors panic on an index out of range; a graph read from a file has been validated and has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// The value that everything else is reached from.
    pub root: Value,
    /// All objects.
    #[serde(deserialize_with = "crate::codec::presized")]
    pub nodes: Vec<Node>,
    /// The contents of the nodes.
    #[serde(deserialize_with = "crate::codec::presized")]
    pub values: Vec<Value>,
    /// All strings.
    pub strings: Strings,
    /// The code of the functions.
    pub sources: Vec<Source>,
    /// Paths to what loading made.
    pub paths: Vec<Path>,
    /// The nodes that loading made.
    pub anchors: Vec<Anchor>,
}

impl Graph {
    /// Stores a string.
    pub fn add_string(&mut self, bytes: &[u8]) -> StringId {
        let strings = &mut self.strings;
        strings.starts.push(strings.bytes.len());
        strings.lengths.push(bytes.len() as u32);
        strings.bytes.extend_from_slice(bytes);
        StringId(strings.lengths.len() as u32 - 1)
    }

    /// Stores a run of values.
    pub fn add_values(&mut self, values: impl IntoIterator<Item = Value>) -> Span {
        let start = self.values.len();
        self.values.extend(values);
        Span { start: start as u32, len: (self.values.len() - start) as u32 }
    }

    /// Stores a node.
    pub fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The number of strings.
    pub fn string_count(&self) -> usize {
        self.strings.lengths.len()
    }

    /// A string's bytes.
    pub fn string(&self, id: StringId) -> &[u8] {
        let index = id.0 as usize;
        &self.strings.bytes[self.strings.starts[index]..][..self.strings.lengths[index] as usize]
    }

    /// A string as text, with any invalid bytes replaced.
    pub fn text(&self, id: StringId) -> String {
        String::from_utf8_lossy(self.string(id)).into_owned()
    }

    /// A run of values.
    pub fn span(&self, span: Span) -> &[Value] {
        &self.values[span.start as usize..][..span.len as usize]
    }

    /// A run of values, two at a time.
    pub fn pairs(&self, span: Span) -> impl ExactSizeIterator<Item = (Value, Value)> + '_ {
        self.span(span).chunks_exact(2).map(|pair| (pair[0], pair[1]))
    }

    /// A node.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    /// The table that a value refers to, if it is one.
    pub fn table(&self, value: Value) -> Option<&Table> {
        match value {
            Value::Node(id) => match self.node(id) {
                Node::Table(table) => Some(table),
                _ => None,
            },
            _ => None,
        }
    }

    /// Every key and value of a table, the list part first; nothing for any other value.
    pub fn entries(&self, value: Value) -> impl Iterator<Item = (Value, Value)> + '_ {
        self.table(value).into_iter().flat_map(|table| {
            let list = self.span(table.list).iter().enumerate().filter(|(_, value)| !matches!(value, Value::Nil));
            list.map(|(index, value)| (Value::Number(index as f64 + 1.0), *value)).chain(self.pairs(table.entries))
        })
    }

    /// The id of the entity whose table a value is, if it is one's.
    pub fn entity_id(&self, value: Value) -> Option<u64> {
        self.pairs(self.table(value)?.entries).find_map(|entry| match entry {
            (ENTITY_ID_KEY, Value::Number(id)) => Some(id as u64),
            _ => None,
        })
    }

    /// The value under a string key of a table, found by a linear search; `Nil` if there is none.
    pub fn field(&self, table: Value, name: &str) -> Value {
        let found = self.table(table).and_then(|table| {
            self.pairs(table.entries)
                .find(|(key, _)| matches!(key, Value::String(id) if self.string(*id) == name.as_bytes()))
        });
        found.map_or(Value::Nil, |(_, value)| value)
    }
}
