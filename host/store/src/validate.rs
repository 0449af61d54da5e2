//! The checks that make a graph safe to walk and to restore.

use std::ops::Range;

use crate::graph::{Anchor, Graph, Node, NodeId, Path, Span, Step, StringId, Table, Thread, Value};

type Checked = Result<(), String>;

impl Graph {
    /// Checks that every index is in range and that every value is of a kind allowed where it stands.
    ///
    /// The spans together may not be longer than [`Graph::values`], nor the buffers than the strings, so what is
    /// built from a valid graph is no larger than a constant times the graph.
    pub fn validate(&self) -> Result<(), String> {
        self.check_strings()?;
        let cells = self.nodes.iter().map(|node| matches!(node, Node::Cell(_))).collect();
        let mut check =
            Checker { graph: self, cells, values_left: self.values.len(), bytes_left: self.strings.bytes.len() };
        check.lone(self.root).map_err(|why| format!("the root: {why}"))?;
        // A large graph is checked in two halves at once, each with the whole allowance.
        let half = if self.values.len() > 1 << 16 { self.nodes.len() / 2 } else { self.nodes.len() };
        let (mut other, middle) = (check.clone(), self.values.len() / 2);
        std::thread::scope(|scope| {
            let mut second = || other.part(middle..self.values.len(), half..self.nodes.len());
            if half == self.nodes.len() {
                return check.part(0..middle, 0..half).and_then(|()| second());
            }
            let second = scope.spawn(second);
            check.part(0..middle, 0..half).and(second.join().expect("a check does not panic"))
        })?;
        let (values_used, bytes_used) =
            (self.values.len() - other.values_left, self.strings.bytes.len() - other.bytes_left);
        check.values_left = check.values_left.checked_sub(values_used).ok_or("spans overlap")?;
        check.bytes_left.checked_sub(bytes_used).ok_or("buffers share their bytes")?;
        for (index, path) in self.paths.iter().enumerate() {
            check.path(index, path).map_err(|why| format!("path {index}: {why}"))?;
        }
        for (index, anchor) in self.anchors.iter().enumerate() {
            check.anchor(anchor).map_err(|why| format!("anchor {index}: {why}"))?;
        }
        Ok(())
    }

    fn check_strings(&self) -> Checked {
        let strings = &self.strings;
        let total: u64 = strings.lengths.iter().map(|length| u64::from(*length)).sum();
        require(total == strings.bytes.len() as u64, "the lengths of the strings do not add up to their bytes")?;
        require(strings.starts.len() == strings.lengths.len(), "the strings have no index; use Graph::decode")
    }
}

#[inline]
fn require(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

#[derive(Clone)]
struct Checker<'a> {
    graph: &'a Graph,
    /// Whether each node is a cell. It fits in the cache, where the nodes do not.
    cells: Vec<bool>,
    values_left: usize,
    bytes_left: usize,
}

impl<'a> Checker<'a> {
    fn part(&mut self, values: Range<usize>, nodes: Range<usize>) -> Checked {
        let graph = self.graph;
        for index in values {
            self.in_range(graph.values[index]).map_err(|why| format!("value {index}: {why}"))?;
        }
        nodes
            .into_iter()
            .try_for_each(|index| self.node(&graph.nodes[index]).map_err(|why| format!("object {index}: {why}")))
    }

    fn string(&self, id: StringId) -> Checked {
        require((id.0 as usize) < self.graph.string_count(), "it names a string that does not exist")
    }

    fn object(&self, id: NodeId) -> Result<&'a Node, String> {
        self.graph.nodes.get(id.0 as usize).ok_or_else(|| "it names an object that does not exist".to_owned())
    }

    #[inline]
    fn in_range(&self, value: Value) -> Checked {
        match value {
            Value::String(id) => self.string(id),
            Value::Node(id) => self.object(id).map(drop),
            _ => Ok(()),
        }
    }

    fn not_cell(&self, value: Value) -> Checked {
        let is_cell = matches!(value, Value::Node(id) if self.cells.get(id.0 as usize) == Some(&true));
        require(!is_cell, "a shared variable stands where a value must")
    }

    /// For a value that is not in a span.
    fn lone(&self, value: Value) -> Checked {
        self.in_range(value)?;
        self.not_cell(value)
    }

    #[inline]
    fn key(&self, key: Value) -> Checked {
        match key {
            Value::Nil => require(false, "a key is nil"),
            Value::Number(number) => require(!number.is_nan(), "a key is NaN"),
            Value::Vector(parts) => require(!parts.iter().any(|part| part.is_nan()), "a key is a vector with a NaN"),
            _ => self.not_cell(key),
        }
    }

    fn span(&mut self, span: Span) -> Result<&'a [Value], String> {
        let values = self.graph.values.get(span.start as usize..).and_then(|rest| rest.get(..span.len as usize));
        let values = values.ok_or("a span runs past the last value")?;
        self.values_left = self.values_left.checked_sub(values.len()).ok_or("spans overlap")?;
        Ok(values)
    }

    fn span_without_cells(&mut self, span: Span) -> Checked {
        self.span(span)?.iter().try_for_each(|value| self.not_cell(*value))
    }

    fn pairs(&mut self, span: Span) -> Result<&'a [[Value; 2]], String> {
        let (pairs, odd) = self.span(span)?.as_chunks();
        require(odd.is_empty(), "a span of pairs has an odd length")?;
        Ok(pairs)
    }

    fn node(&mut self, node: &Node) -> Checked {
        match node {
            Node::Table(table) => self.table(table),
            Node::Function(function) => {
                require((function.source as usize) < self.graph.sources.len(), "its source does not exist")?;
                self.string(function.name)?;
                let named = self.pairs(function.upvalues)?.iter().all(|pair| matches!(pair[0], Value::String(_)));
                require(named, "the name of an upvalue is not a string")
            }
            Node::Cell(value) => self.lone(*value),
            Node::Thread(thread) => self.thread(thread),
            Node::Buffer(id) => {
                self.string(*id)?;
                let length = self.graph.string(*id).len();
                self.bytes_left = self.bytes_left.checked_sub(length).ok_or("buffers share their bytes")?;
                Ok(())
            }
            Node::Host(name) => self.string(*name),
            Node::HostClosure { name, upvalues } => {
                self.string(*name)?;
                self.span(*upvalues).map(drop)
            }
            Node::Keys(keys) => self.span_without_cells(*keys),
        }
    }

    fn table(&mut self, table: &Table) -> Checked {
        self.span(table.list)?;
        require(table.boundary <= table.list.len, "its length hint is beyond its list")?;
        for [key, value] in self.pairs(table.entries)? {
            self.key(*key)?;
            require(!matches!(value, Value::Nil), "an entry's value is nil")?;
        }
        match table.metatable.map(|id| self.object(id)).transpose()? {
            None | Some(Node::Table(_) | Node::Host(_)) => Ok(()),
            Some(_) => require(false, "its metatable is not a table"),
        }
    }

    fn thread(&mut self, thread: &Thread) -> Checked {
        for frame in &thread.frames {
            self.lone(frame.function)?;
            self.span_without_cells(frame.varargs)?;
            self.span_without_cells(frame.slots)?;
            let locals = self.pairs(frame.locals)?;
            let named = locals.iter().all(|pair| matches!(pair, [Value::String(_), Value::Number(_)]));
            require(named, "a local variable is not a name and a slot number")?;
        }
        for (frame, slot, cell) in &thread.open {
            let on_stack = thread.frames.get(*frame as usize).is_some_and(|frame| *slot < frame.slots.len);
            require(on_stack, "an open variable is not on its stack")?;
            require(matches!(self.object(*cell)?, Node::Cell(_)), "an open variable is not a cell")?;
        }
        Ok(())
    }

    fn path(&self, index: usize, path: &Path) -> Checked {
        let earlier = |other: u32| require((other as usize) < index, "it builds on a path that is not an earlier one");
        let starts = matches!(path.step, Step::Mod(_));
        require(starts == path.parent.is_none(), "a path must start at a mod, and only start there")?;
        path.parent.map_or(Ok(()), earlier)?;
        match &path.step {
            Step::Mod(name) | Step::Upvalue(name) => self.string(*name),
            Step::Key(key) => {
                require(!matches!(key, Value::Node(_)), "its key is an object")?;
                self.in_range(*key)?;
                self.key(*key)
            }
            Step::KeyAt(other) => earlier(*other),
            Step::Item(item) => self.string(item.maker),
            Step::Metatable | Step::Content => Ok(()),
        }
    }

    fn anchor(&mut self, anchor: &Anchor) -> Checked {
        self.object(anchor.node)?;
        require((anchor.path as usize) < self.graph.paths.len(), "its path does not exist")?;
        self.span(anchor.changed_keys)?.iter().try_for_each(|key| self.key(*key))
    }
}
