//! From a plain graph to Marshal.

use marshal_rs::{Tag, Writer};
use rustc_hash::FxHashMap;

use super::{ENTITY, VECTOR};
use crate::graph::{Graph, HandleKind, Node, NodeId, StringId, Table, Value};
use crate::parts::Label;
use crate::text;

/// Marshal's small integers are those that fit 31 bits.
const FIXNUMS: std::ops::Range<i32> = -(1 << 30)..1 << 30;

/// Encodes a plain graph. The error for a value that is not plain gives its key path.
pub fn encode(graph: &Graph) -> Result<Vec<u8>, String> {
    graph.validate()?;
    let mut encoder = Encoder {
        graph,
        writer: Writer::new(Vec::new()),
        objects: 0,
        tables: vec![None; graph.nodes.len()],
        strings: vec![None; graph.string_count()],
        texts: FxHashMap::default(),
        symbols: Vec::new(),
        open: Vec::new(),
    };
    let Ok(()) = encoder.writer.write_header();
    encoder.value(graph.root)?;
    while let Some((table, written)) = encoder.open.last_mut() {
        match item(graph, table, *written) {
            Some(value) => {
                *written += 1;
                encoder.value(value)?;
            }
            None => _ = encoder.open.pop(),
        }
    }
    let bytes = encoder.writer.into_inner();
    if i32::try_from(bytes.len()).is_err() {
        return Err("the data takes more than the 2 GiB that a sidecar can hold".to_owned());
    }
    Ok(bytes)
}

fn is_array(table: &Table) -> bool {
    table.entries.len == 0 && table.list.len > 0
}

/// What follows a table's header: an array's values, or a hash's keys and values in turn, the list part first.
fn item(graph: &Graph, table: &Table, index: usize) -> Option<Value> {
    let list = graph.span(table.list);
    if is_array(table) {
        list.get(index).copied()
    } else if let Some(value) = list.get(index / 2) {
        Some(if index.is_multiple_of(2) { Value::Number((index / 2 + 1) as f64) } else { *value })
    } else {
        graph.span(table.entries).get(index - list.len() * 2).copied()
    }
}

struct Encoder<'a> {
    graph: &'a Graph,
    writer: Writer<Vec<u8>>,
    /// Links count everything written but `nil`, booleans, small integers and symbols.
    objects: u32,
    tables: Vec<Option<u32>>,
    strings: Vec<Option<u32>>,
    texts: FxHashMap<&'a [u8], u32>,
    symbols: Vec<&'static [u8]>,
    /// The tables being written, each with the number of items begun.
    open: Vec<(&'a Table, usize)>,
}

impl Encoder<'_> {
    fn value(&mut self, value: Value) -> Result<(), String> {
        match value {
            Value::Nil => _ = self.writer.write_nil(),
            Value::Bool(flag) => _ = self.writer.write_bool(flag),
            Value::Number(number) => {
                let whole = number as i32;
                if FIXNUMS.contains(&whole) && f64::from(whole).to_bits() == number.to_bits() {
                    let Ok(()) = self.writer.write_fixnum(whole);
                } else {
                    self.float(&text::number(number));
                }
            }
            Value::Integer(integer) => self.bignum(integer < 0, integer.unsigned_abs()),
            Value::Vector(parts) => {
                self.begin_struct(VECTOR.0, parts.len());
                for (name, part) in VECTOR.1.into_iter().zip(parts) {
                    self.symbol(name);
                    self.float(&text::component(part));
                }
            }
            Value::Handle(HandleKind::Entity, id) => {
                self.begin_struct(ENTITY.0, 1);
                self.symbol(ENTITY.1[0]);
                match i32::try_from(id) {
                    Ok(small) if FIXNUMS.contains(&small) => _ = self.writer.write_fixnum(small),
                    _ => self.bignum(false, id),
                }
            }
            Value::Handle(..) => return Err(self.refusal(&text::value(self.graph, value))),
            Value::String(id) => self.string(id),
            Value::Node(id) => self.table(id)?,
        }
        Ok(())
    }

    fn float(&mut self, text: &str) {
        self.objects += 1;
        let Ok(()) = self.writer.write_float(text.as_bytes());
    }

    fn bignum(&mut self, negative: bool, magnitude: u64) {
        self.objects += 1;
        let Ok(()) = self.writer.write_bignum(negative, &magnitude.to_le_bytes());
    }

    fn begin_struct(&mut self, name: &'static [u8], members: usize) {
        self.objects += 1;
        let Ok(()) = self.writer.write_tag(Tag::Struct);
        self.symbol(name);
        let Ok(()) = self.writer.write_len(members as u32);
    }

    fn symbol(&mut self, name: &'static [u8]) {
        let Ok(()) = match self.symbols.iter().position(|known| *known == name) {
            Some(index) => self.writer.write_symbol_link(index as u32),
            None => {
                self.symbols.push(name);
                self.writer.write_symbol_new(name)
            }
        };
    }

    fn string(&mut self, id: StringId) {
        let bytes = self.graph.string(id);
        let link = *self.strings[id.0 as usize].get_or_insert_with(|| *self.texts.entry(bytes).or_insert(self.objects));
        let Ok(()) = if link == self.objects {
            self.objects += 1;
            self.writer.write_string_bytes(bytes)
        } else {
            self.writer.write_object_link(link)
        };
    }

    fn table(&mut self, id: NodeId) -> Result<(), String> {
        if let Some(link) = self.tables[id.0 as usize] {
            let Ok(()) = self.writer.write_object_link(link);
            return Ok(());
        }
        let table = match self.graph.node(id) {
            Node::Table(table) if table.metatable.is_none() => table,
            Node::Table(_) => return Err(self.refusal("a table with a metatable")),
            _ => return Err(self.refusal(&text::value(self.graph, Value::Node(id)))),
        };
        self.tables[id.0 as usize] = Some(self.objects);
        self.objects += 1;
        self.open.push((table, 0));
        let Ok(()) = match is_array(table) {
            true => self.writer.write_array_header(table.list.len),
            false => self.writer.write_hash_header(table.list.len + table.entries.len / 2, false),
        };
        Ok(())
    }

    fn refusal(&self, what: &str) -> String {
        let steps = self.open.iter().map(|(table, begun)| {
            let label = if is_array(table) {
                Label::Key(Value::Number(*begun as f64))
            } else if begun.is_multiple_of(2) {
                Label::Key(item(self.graph, table, begun - 2).unwrap_or_default())
            } else {
                Label::Field("key")
            };
            text::step(self.graph, label)
        });
        let path = text::path(&steps.collect::<Vec<_>>());
        format!(
            "{path} is {what}; only plain tables, strings, numbers, booleans, vectors and entities can be kept here"
        )
    }
}
