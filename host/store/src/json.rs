//! A graph as JSON, for people and their tools. Keys that start with one `$` hold what JSON has no form for.

use std::io::{self, BufWriter, Write};

use crate::graph::{ENTITY_ID_KEY, Graph, Node, NodeId, Span, Table, Thread, Value};
use crate::parts::{entity_ids, through_cell};
use crate::text;

/// Writes a value, and all that it reaches, as one line of JSON with sorted keys and no line end.
///
/// An object met more than once has an `$id` the first time and is a `$ref` after that. An entity's table is just
/// `{"$entity": id}`, unless it is `value` itself.
pub fn to_json(graph: &Graph, value: Value, output: impl Write) -> io::Result<()> {
    let start = through_cell(graph, value);
    let mut entities = entity_ids(graph);
    if let Value::Node(id) = start {
        entities[id.0 as usize] = None;
    }
    let mut json = Json { graph, entities, shared: vec![false; graph.nodes.len()], pieces: Vec::new() };
    json.find_shared(start);
    let mut output = BufWriter::new(output);
    json.write(start, &mut output)?;
    output.flush()
}

enum Piece<'a> {
    Raw(&'static str),
    Value(Value),
    /// A string that need not be in the graph.
    Text(&'a str),
    /// A member's name, from a script.
    Name(&'a str),
}

struct Json<'a> {
    graph: &'a Graph,
    entities: Vec<Option<u64>>,
    shared: Vec<bool>,
    /// What is still to be written, last first.
    pieces: Vec<Piece<'a>>,
}

impl<'a> Json<'a> {
    /// The object that a value is written out as, unless a name or an id stands for it.
    fn object(&self, value: Value) -> Option<NodeId> {
        let Value::Node(id) = through_cell(self.graph, value) else { return None };
        (self.entities[id.0 as usize].is_none() && !matches!(self.graph.node(id), Node::Host(_))).then_some(id)
    }

    fn find_shared(&mut self, start: Value) {
        let mut seen = vec![false; self.shared.len()];
        self.pieces.push(Piece::Value(start));
        while let Some(piece) = self.pieces.pop() {
            if let Piece::Value(value) = piece
                && let Some(id) = self.object(value)
            {
                match std::mem::replace(&mut seen[id.0 as usize], true) {
                    true => self.shared[id.0 as usize] = true,
                    false => _ = self.members(id),
                }
            }
        }
    }

    fn write(&mut self, start: Value, output: &mut impl Write) -> io::Result<()> {
        let mut ids = vec![0u32; self.shared.len()];
        let mut last_id = 0;
        self.pieces.push(Piece::Value(start));
        while let Some(piece) = self.pieces.pop() {
            match piece {
                Piece::Raw(raw) => output.write_all(raw.as_bytes())?,
                Piece::Text(text) => serde_json::to_writer(&mut *output, text)?,
                Piece::Name(name) if name.starts_with('$') => serde_json::to_writer(&mut *output, &format!("${name}"))?,
                Piece::Name(name) => serde_json::to_writer(&mut *output, name)?,
                Piece::Value(value) => match self.object(value) {
                    None => self.leaf(through_cell(self.graph, value), output)?,
                    Some(id) if ids[id.0 as usize] != 0 => write!(output, r#"{{"$ref":{}}}"#, ids[id.0 as usize])?,
                    Some(id) => {
                        let mark = self.pieces.len();
                        let is_list = self.members(id);
                        let is_empty = self.pieces.len() == mark;
                        if self.shared[id.0 as usize] {
                            last_id += 1;
                            ids[id.0 as usize] = last_id;
                            let next = if is_empty { "" } else { "," };
                            write!(output, r#"{{"$id":{last_id}{next}{}"#, if is_list { r#""$list":"# } else { "" })?;
                        } else if !is_list {
                            output.write_all(b"{")?;
                        }
                        if self.shared[id.0 as usize] || !is_list {
                            self.raw("}");
                        }
                        self.pieces[mark..].reverse();
                    }
                },
            }
        }
        Ok(())
    }

    fn leaf(&self, value: Value, output: &mut impl Write) -> io::Result<()> {
        let number = |text: String, finite: bool| if finite { text } else { format!(r#"{{"$number":"{text}"}}"#) };
        match value {
            Value::Nil => write!(output, "null"),
            Value::Bool(flag) => write!(output, "{flag}"),
            Value::Number(value) => write!(output, "{}", number(text::number(value), value.is_finite())),
            Value::Integer(integer) => write!(output, r#"{{"$integer":"{integer}"}}"#),
            Value::Vector(parts) => {
                let parts = parts.map(|part| number(text::component(part), part.is_finite()));
                write!(output, r#"{{"$vector":[{}]}}"#, parts.join(","))
            }
            Value::Handle(kind, id) => write!(output, r#"{{"${}":{id}}}"#, text::handle(kind)),
            Value::String(id) => match str::from_utf8(self.graph.string(id)) {
                Ok(text) => Ok(serde_json::to_writer(output, text)?),
                Err(_) => {
                    write!(output, r#"{{"$bytes":""#)?;
                    self.graph.string(id).iter().try_for_each(|byte| write!(output, "{byte:02x}"))?;
                    write!(output, r#""}}"#)
                }
            },
            Value::Node(id) => match (self.graph.node(id), self.entities[id.0 as usize]) {
                (Node::Host(name), _) => {
                    write!(output, r#"{{"$host":"#)?;
                    self.leaf(Value::String(*name), output)?;
                    write!(output, "}}")
                }
                (_, entity) => write!(output, r#"{{"$entity":{}}}"#, entity.unwrap_or_default()),
            },
        }
    }

    fn raw(&mut self, raw: &'static str) {
        self.pieces.push(Piece::Raw(raw));
    }

    fn member(&mut self, opening: &'static str, value: Value) {
        self.pieces.extend([Piece::Raw(opening), Piece::Value(value)]);
    }

    /// Pushes items with commas between them.
    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut push: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.raw(",");
            }
            push(self, item);
        }
    }

    fn array(&mut self, opening: &'static str, values: impl IntoIterator<Item = Value>) {
        self.raw(opening);
        self.separated(values, |json, value| json.pieces.push(Piece::Value(value)));
        self.raw("]");
    }

    fn span(&mut self, opening: &'static str, span: Span) {
        self.array(opening, self.graph.span(span).iter().copied());
    }

    /// Pushes an object's members in order, without braces; for a list, pushes an array and returns true.
    fn members(&mut self, id: NodeId) -> bool {
        let graph = self.graph;
        match graph.node(id) {
            Node::Table(table) => return self.table(id, table),
            Node::Function(function) => {
                let source = &graph.sources[function.source as usize];
                self.member(r#""$function":"#, Value::String(function.name));
                self.pieces.extend([Piece::Raw(r#","mod":"#), Piece::Text(&source.owner)]);
                self.pieces.extend([Piece::Raw(r#","file":"#), Piece::Text(&source.path)]);
                self.raw(r#","upvalues":{"#);
                self.entries(graph.pairs(function.upvalues).collect());
                self.raw("}");
            }
            Node::Thread(thread) => self.thread(thread),
            Node::Buffer(bytes) => self.member(r#""$buffer":"#, Value::String(*bytes)),
            Node::HostClosure { name, upvalues } => {
                self.member(r#""$host":"#, Value::String(*name));
                self.span(r#","upvalues":["#, *upvalues);
            }
            Node::Keys(keys) => self.span(r#""$keys":["#, *keys),
            Node::Cell(_) | Node::Host(_) => {}
        }
        false
    }

    fn thread(&mut self, thread: &'a Thread) {
        self.pieces.extend([Piece::Raw(r#""$thread":"#), Piece::Text(text::status(thread.status))]);
        self.raw(r#","frames":["#);
        self.separated(&thread.frames, |json, frame| {
            json.member(r#"{"function":"#, frame.function);
            json.member(r#","line":"#, Value::Number(frame.line.into()));
            json.span(r#","varargs":["#, frame.varargs);
            json.span(r#","slots":["#, frame.slots);
            json.raw(r#","locals":["#);
            json.separated(json.graph.pairs(frame.locals), |json, (name, slot)| json.array("[", [name, slot]));
            json.raw("]}");
        });
        self.raw("]");
    }

    fn table(&mut self, id: NodeId, table: &Table) -> bool {
        let mut entries: Vec<_> = self.graph.entries(Value::Node(id)).collect();
        entries.sort_by(|a, b| self.rank(a.0).cmp(&self.rank(b.0)));
        let counts_up = (1..).zip(&entries).all(|(index, (key, _))| *key == Value::Number(f64::from(index)));
        if counts_up && !entries.is_empty() && table.metatable.is_none() {
            self.array("[", entries.into_iter().map(|(_, value)| value));
            return true;
        }
        let mark = self.pieces.len();
        self.entries(entries);
        if let Some(metatable) = table.metatable {
            self.comma_since(mark);
            self.member(r#""$metatable":"#, Value::Node(metatable));
        }
        false
    }

    fn comma_since(&mut self, mark: usize) {
        if self.pieces.len() > mark {
            self.raw(",");
        }
    }

    fn entries(&mut self, entries: Vec<(Value, Value)>) {
        let mark = self.pieces.len();
        let mut others = Vec::new();
        for (key, value) in entries {
            let name = match key {
                Value::String(id) => str::from_utf8(self.graph.string(id)).ok().map(Piece::Name),
                _ => (key == ENTITY_ID_KEY).then_some(Piece::Text("$entity_id")),
            };
            match name {
                Some(name) => {
                    self.comma_since(mark);
                    self.pieces.push(name);
                    self.member(":", value);
                }
                None => others.push([key, value]),
            }
        }
        if !others.is_empty() {
            self.comma_since(mark);
            self.raw(r#""$entries":["#);
            self.separated(others, |json, pair| json.array("[", pair));
            self.raw("]");
        }
    }

    /// Sorts keys as scripts see them.
    fn rank(&self, key: Value) -> (u8, u64, &'a [u8]) {
        match key {
            Value::Number(number) if number.is_sign_negative() => (0, !number.to_bits(), &[]),
            Value::Number(number) => (0, number.to_bits() | 1 << 63, &[]),
            Value::String(id) => (1, 0, self.graph.string(id)),
            Value::Bool(flag) => (2, flag.into(), &[]),
            Value::Handle(_, id) => (3, id, &[]),
            Value::Node(id) => self.entities[id.0 as usize].map_or((4, 0, &[]), |entity| (3, entity, &[])),
            _ => (4, 0, &[]),
        }
    }
}
