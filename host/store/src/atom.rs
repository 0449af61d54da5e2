//! Labels and parts as 128-bit numbers, which compare equal across graphs when their contents do.

use crate::graph::{Graph, HandleKind, Node, NodeId, Value};
use crate::parts::{Label, Part};

/// A tag in the top byte, and 120 bits of contents.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Atom(pub u128);

/// The order is part of every state hash.
#[derive(Clone, Copy)]
pub(crate) enum Tag {
    Word,
    Nil,
    Number,
    Integer,
    String,
    Bool,
    Vector,
    Handle,
    Host,
    Source,
    Upvalue,
    Item,
    Frame,
    /// An object, by its place in a canonical order.
    Numbered,
    /// An object, by a hash of its surroundings.
    Coloured,
    /// An object, by its index: the one tag that means nothing outside its graph.
    Node,
}

impl Atom {
    pub fn new(tag: Tag, contents: u128) -> Atom {
        Atom((tag as u128) << 120 | contents & (u128::MAX >> 8))
    }

    pub fn of_node(id: NodeId) -> Atom {
        Atom::new(Tag::Node, id.0.into())
    }

    pub fn of_handle(kind: HandleKind, id: u64) -> Atom {
        Atom::new(Tag::Handle, (kind as u128) << 64 | u128::from(id))
    }

    pub fn node(self) -> Option<NodeId> {
        (self.0 >> 120 == Tag::Node as u128).then_some(NodeId(self.0 as u32))
    }

    /// Folds the atom into a running 64-bit hash.
    pub fn mix_into(self, hash: u64) -> u64 {
        mix(mix(hash ^ (self.0 >> 64) as u64) ^ self.0 as u64)
    }
}

/// Scrambles bits the same way on every machine, which the hashers made for maps do not promise.
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Short text itself and long text's hash, then a byte that tells which.
fn pack(bytes: &[u8]) -> u128 {
    let mut packed = [0; 16];
    if bytes.len() <= 14 {
        packed[1..=bytes.len()].copy_from_slice(bytes);
        packed[15] = bytes.len() as u8;
    } else {
        packed[1..15].copy_from_slice(&blake3::hash(bytes).as_bytes()[..14]);
        packed[15] = u8::MAX;
    }
    u128::from_be_bytes(packed)
}

/// Makes a graph's atoms, reading each string once however often it is used.
pub(crate) struct Atoms<'a> {
    pub graph: &'a Graph,
    strings: Vec<u128>,
    sources: Vec<u128>,
}

impl<'a> Atoms<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let ids = (0..graph.string_count() as u32).map(crate::graph::StringId);
        let names =
            graph.sources.iter().map(|source| format!("{}:{}{}", source.owner.len(), source.owner, source.path));
        Atoms {
            graph,
            strings: ids.map(|id| pack(graph.string(id))).collect(),
            sources: names.map(|name| pack(name.as_bytes())).collect(),
        }
    }

    pub fn value(&self, value: Value) -> Atom {
        match value {
            Value::Nil => Atom::new(Tag::Nil, 0),
            Value::Bool(flag) => Atom::new(Tag::Bool, flag.into()),
            Value::Number(number) if number.is_nan() => Atom::new(Tag::Number, u64::MAX.into()),
            Value::Number(number) => Atom::new(Tag::Number, number.to_bits().into()),
            Value::Integer(integer) => Atom::new(Tag::Integer, (integer as u64).into()),
            Value::Vector(parts) => {
                let bits = parts.map(|part| if part.is_nan() { u32::MAX } else { part.to_bits() });
                Atom::new(Tag::Vector, bits.into_iter().fold(0, |all, part| all << 32 | u128::from(part)))
            }
            Value::Handle(kind, id) => Atom::of_handle(kind, id),
            Value::String(id) => Atom::new(Tag::String, self.strings[id.0 as usize]),
            Value::Node(id) => match self.graph.node(id) {
                // Its name is its identity.
                Node::Host(name) => Atom::new(Tag::Host, self.strings[name.0 as usize]),
                _ => Atom::of_node(id),
            },
        }
    }

    pub fn label(&self, label: Label) -> Atom {
        match label {
            Label::Key(key) => self.value(key),
            Label::Upvalue(name) => Atom::new(Tag::Upvalue, self.strings[name.0 as usize]),
            Label::Field(word) => Atom::new(Tag::Word, pack(word.as_bytes())),
            Label::Item(index) => Atom::new(Tag::Item, index.into()),
            Label::Frame(call, part, index) => {
                Atom::new(Tag::Frame, u128::from(call) << 64 | (part as u128) << 32 | u128::from(index))
            }
        }
    }

    pub fn part(&self, part: Part) -> Atom {
        match part {
            Part::Value(value) => self.value(value),
            Part::Word(word) => Atom::new(Tag::Word, pack(word.as_bytes())),
            Part::Source(index) => Atom::new(Tag::Source, self.sources[index as usize]),
        }
    }
}
