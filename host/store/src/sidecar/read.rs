//! From Marshal to a plain graph.

use std::str::FromStr;

use marshal_rs::{Reader, Token};

use super::{ENTITY, VECTOR};
use crate::graph::{Graph, HandleKind, Node, NodeId, Table, Value};

/// Reads and validates what [`encode`](super::encode) wrote.
pub fn decode(bytes: &[u8]) -> Result<Graph, String> {
    let mut symbols = Vec::new();
    let mut decoder = Decoder {
        reader: Reader::new(bytes, &mut symbols).map_err(|error| error.to_string())?,
        graph: Graph::default(),
        objects: Vec::new(),
        items: Vec::new(),
        open: Vec::new(),
    };
    loop {
        decoder.item()?;
        while let Some(table) = decoder.open.pop_if(|table| decoder.items.len() == table.end) {
            decoder.close(&table);
        }
        if decoder.open.is_empty() {
            break;
        }
    }
    if decoder.reader.remaining() > 0 {
        return Err("there are bytes after the end of the data".to_owned());
    }
    decoder.graph.root = decoder.items[0];
    decoder.graph.validate()?;
    Ok(decoder.graph)
}

/// A table whose items are being read into `start..end` of [`Decoder::items`].
struct Open {
    id: NodeId,
    is_array: bool,
    start: usize,
    end: usize,
}

/// Nothing is allocated for a declared length, only for what has been read.
struct Decoder<'a, 'b> {
    reader: Reader<'a, 'b>,
    graph: Graph,
    /// What links refer to.
    objects: Vec<Value>,
    items: Vec<Value>,
    open: Vec<Open>,
}

fn float<T: FromStr>(text: &[u8]) -> Result<T, String> {
    str::from_utf8(text).ok().and_then(|text| text.parse().ok()).ok_or_else(|| "a number is malformed".to_owned())
}

fn magnitude(bytes: &[u8]) -> Result<u64, String> {
    let mut padded = [0; 8];
    padded.get_mut(..bytes.len()).ok_or("an integer has more than 64 bits")?.copy_from_slice(bytes);
    Ok(u64::from_le_bytes(padded))
}

impl<'a> Decoder<'a, '_> {
    fn token(&mut self) -> Result<Token<'a>, String> {
        self.reader.next().map_err(|error| error.to_string())
    }

    fn unexpected(&self) -> String {
        format!("the value that ends at byte {} is not plain data", self.reader.position())
    }

    fn object(&mut self, value: Value) -> Value {
        self.objects.push(value);
        value
    }

    fn item(&mut self) -> Result<(), String> {
        let value = match self.token()? {
            Token::Nil => Value::Nil,
            Token::True => Value::Bool(true),
            Token::False => Value::Bool(false),
            Token::Fixnum(number) => Value::Number(number.into()),
            Token::Float(text) => self.object(Value::Number(float(text)?)),
            Token::Bignum { negative, magnitude_le } => {
                let signed = i128::from(magnitude(magnitude_le)?) * if negative { -1 } else { 1 };
                self.object(Value::Integer(signed.try_into().map_err(|_| "an integer has more than 64 bits")?))
            }
            Token::Str(bytes) => {
                let id = self.graph.add_string(bytes);
                self.object(Value::String(id))
            }
            Token::Link(index) => *self.objects.get(index as usize).ok_or("a link leads nowhere")?,
            Token::BeginArray(length) => self.begin(true, length as usize),
            Token::BeginHash { len, has_default: false } => self.begin(false, len as usize * 2),
            Token::BeginStruct { class, len } => {
                let link = self.objects.len();
                self.objects.push(Value::Nil);
                self.objects[link] = match len {
                    3 if class == VECTOR.0 => self.vector()?,
                    1 if class == ENTITY.0 => self.entity()?,
                    _ => return Err(self.unexpected()),
                };
                self.objects[link]
            }
            _ => return Err(self.unexpected()),
        };
        self.items.push(value);
        Ok(())
    }

    fn member(&mut self, name: &[u8]) -> Result<Token<'a>, String> {
        if self.token()? == Token::Symbol(name) { self.token() } else { Err(self.unexpected()) }
    }

    fn vector(&mut self) -> Result<Value, String> {
        let mut parts = [0f32; 3];
        for (part, name) in parts.iter_mut().zip(VECTOR.1) {
            let Token::Float(text) = self.member(name)? else { return Err(self.unexpected()) };
            *part = float(text)?;
            self.objects.push(Value::Number((*part).into()));
        }
        Ok(Value::Vector(parts))
    }

    fn entity(&mut self) -> Result<Value, String> {
        let id = match self.member(ENTITY.1[0])? {
            Token::Fixnum(id @ 0..) => id as u64,
            Token::Bignum { negative: false, magnitude_le } => {
                let id = magnitude(magnitude_le)?;
                self.objects.push(Value::Integer(id as i64));
                id
            }
            _ => return Err(self.unexpected()),
        };
        Ok(Value::Handle(HandleKind::Entity, id))
    }

    fn begin(&mut self, is_array: bool, items: usize) -> Value {
        let id = self.graph.add_node(Node::Table(Table::default()));
        // The table itself is about to be pushed, as an item of its parent.
        let start = self.items.len() + 1;
        self.open.push(Open { id, is_array, start, end: start + items });
        self.object(Value::Node(id))
    }

    fn close(&mut self, open: &Open) {
        let items = &self.items[open.start..];
        let mut table = Table::default();
        if open.is_array {
            table.list = self.graph.add_values(items.iter().copied());
        } else {
            let keys = (1..).zip(items.iter().step_by(2));
            let listed = keys.take_while(|(index, key)| **key == Value::Number(f64::from(*index))).count();
            let (list, entries) = items.split_at(listed * 2);
            table.list = self.graph.add_values(list.iter().skip(1).step_by(2).copied());
            table.entries = self.graph.add_values(entries.iter().copied());
        }
        self.graph.nodes[open.id.0 as usize] = Node::Table(table);
        self.items.truncate(open.start);
    }
}
