//! From the heap to a graph. No script runs meanwhile, and no walk recurses.

use rustc_hash::FxHashMap;
use tidelock_store::{self as store, Anchor, Graph, Node, NodeId, Source, Span, StringId, ThreadStatus};

use super::addresses::Addresses;
use super::baseline::{Baseline, Sleeper, Step};
use super::closures::ENVIRONMENT;
use super::frames::Pauses;
use super::prefault::Prefault;
use super::primitive_to_graph;
use crate::realm::{Hosts, Realm};
use crate::vm::{Function, Table, Thread, Value};

/// One capture in progress.
pub struct Capture<'a> {
    realm: &'a Realm,
    baseline: &'a Baseline,
    hosts: &'a Hosts,
    graph: Graph,
    /// The id of each node and string. Nothing is collected during a capture, so no address is used twice.
    ids: Addresses,
    names: FxHashMap<Vec<u8>, StringId>,
    /// By a unit's tag.
    sources: FxHashMap<usize, u32>,
    waiting: Vec<(NodeId, Value)>,
    /// Tables that are written last, when it is known what else holds their contents.
    weak: Vec<(NodeId, Table, [bool; 2])>,
    anchored: Vec<(NodeId, usize)>,
    pauses: Pauses,
    mode: Value,
}

impl<'a> Capture<'a> {
    /// Captures `root`. `notes` becomes the first node, which the root does not reach, so no hash covers it.
    pub fn run(realm: &Realm, root: &Table, notes: &Table) -> Graph {
        let (baseline, hosts) = (realm.baseline.borrow(), realm.hosts.borrow());
        let mut capture = Capture {
            realm,
            baseline: baseline.as_ref().expect("loading is over"),
            hosts: &hosts,
            graph: Graph::default(),
            ids: Addresses::default(),
            names: FxHashMap::default(),
            sources: FxHashMap::default(),
            waiting: Vec::new(),
            weak: Vec::new(),
            anchored: Vec::new(),
            pauses: Pauses::default(),
            mode: realm.vm.string("__mode"),
        };
        capture.reserve(realm.vm.bytes(None));
        let data_names = realm.data.tables.names();
        let index = (!data_names.is_empty()).then(|| notes.child("data"));
        capture.value(&notes.clone().into());
        capture.graph.root = capture.value(&root.clone().into());
        capture.baseline.ghosts.iter().for_each(|ghost| _ = capture.value(ghost));
        capture.finish();
        index.into_iter().for_each(|index| capture.name_data(&index, &data_names));
        capture.graph
    }

    /// Fills the node of an empty table with the name of each section's table that the graph holds.
    fn name_data(&mut self, index: &Table, names: &[(usize, std::rc::Rc<str>)]) {
        let (id, entries) = (
            self.node_id(&index.clone().into()),
            self.run_of(|this| {
                for (address, name) in names {
                    if let Some(node) = this.ids.get(*address) {
                        let name = this.name(name.as_bytes());
                        this.graph.values.extend([store::Value::Node(NodeId(node)), store::Value::String(name)]);
                    }
                }
            }),
        );
        if let Node::Table(table) = &mut self.graph.nodes[id.0 as usize] {
            table.entries = entries;
        }
    }

    /// Makes room for all that a heap of this size is likely to hold. Room that stays unused is never touched, whereas
    /// growing would touch everything twice.
    fn reserve(&mut self, bytes: usize) {
        _ = self.graph.values.try_reserve(bytes / 16);
        _ = self.graph.nodes.try_reserve(bytes / 128);
        self.ids.reserve(bytes);
    }

    fn finish(&mut self) {
        let [mut values, mut nodes] = Prefault::for_heap(self.realm.vm.bytes(None));
        loop {
            values.follow(&self.graph.values);
            nodes.follow(&self.graph.nodes);
            if let Some((id, object)) = self.waiting.pop() {
                self.graph.nodes[id.0 as usize] = self.node(id, &object);
            } else if let Some((id, table, weakness)) = self.weak.pop() {
                self.graph.nodes[id.0 as usize] = self.table(&table, weakness);
            } else if let Some((node, address)) = self.anchored.pop() {
                self.anchor(node, address);
            } else {
                break;
            }
        }
        for (parent, step) in &self.baseline.paths {
            let step = match step {
                Step::Mod(id) => store::Step::Mod(self.name(id.as_bytes())),
                Step::Key(key) => store::Step::Key(self.value(key)),
                Step::KeyAt(path) => store::Step::KeyAt(*path),
                Step::Item(item) => {
                    let (maker, place, of) = (self.name(item.maker.as_bytes()), item.place, item.of);
                    store::Step::Item(store::Item {
                        maker,
                        place,
                        of,
                        print: item.print,
                        twin: item.twin,
                        label: item.label,
                    })
                }
                Step::Upvalue(name) => store::Step::Upvalue(self.name(name)),
                Step::Metatable => store::Step::Metatable,
                Step::Content => store::Step::Content,
            };
            self.graph.paths.push(store::Path { parent: *parent, step });
        }
    }

    fn anchor(&mut self, node: NodeId, address: usize) {
        let entry = self.baseline.entry(address).expect("only baseline objects are anchored");
        let mut changes = entry.changes();
        changes.keys.retain(|key| self.is_held(key));
        let changed_keys = self.span(&changes.keys);
        let (changed, changed_metatable) = (changes.contents, changes.metatable);
        self.graph.anchors.push(Anchor { node, path: entry.path, changed_keys, changed, changed_metatable });
    }

    fn name(&mut self, name: &[u8]) -> StringId {
        if let Some(id) = self.names.get(name) {
            return *id;
        }
        let id = self.graph.add_string(name);
        self.names.insert(name.into(), id);
        id
    }

    #[inline]
    fn value(&mut self, value: &Value) -> store::Value {
        if let Value::String(text) = value {
            let id = self.ids.get_or_insert(text.address(), || self.graph.add_string(text.bytes()).0);
            return store::Value::String(StringId(id));
        }
        let Some(address) = value.address() else { return primitive_to_graph(value) };
        let (graph, waiting) = (&mut self.graph, &mut self.waiting);
        let mut add = || {
            let id = graph.add_node(Node::Cell(store::Value::Nil));
            waiting.push((id, value.clone()));
            id.0
        };
        // Whether two loops share their list of keys depends on a cache, so each gets its own.
        let is_key_list = value.as_table().is_some_and(|table| table.has_metatable(&self.realm.order.marker));
        store::Value::Node(NodeId(if is_key_list { add() } else { self.ids.get_or_insert(address, add) }))
    }

    fn node_id(&mut self, object: &Value) -> NodeId {
        let store::Value::Node(id) = self.value(object) else { unreachable!("it is an object") };
        id
    }

    /// Writes the values that `write` pushes as one span.
    fn run_of(&mut self, write: impl FnOnce(&mut Self)) -> Span {
        let start = self.graph.values.len();
        write(self);
        Span { start: start as u32, len: (self.graph.values.len() - start) as u32 }
    }

    #[inline]
    fn push(&mut self, value: &Value) {
        let value = self.value(value);
        self.graph.values.push(value);
    }

    fn span(&mut self, values: &[Value]) -> Span {
        self.run_of(|this| values.iter().for_each(|value| this.push(value)))
    }

    fn named<'b>(&mut self, pairs: impl Iterator<Item = (&'b [u8], Value)>) -> Span {
        self.run_of(|this| {
            for (name, value) in pairs {
                let name = this.name(name);
                this.graph.values.push(store::Value::String(name));
                this.push(&value);
            }
        })
    }

    /// Whether a full collection would leave a value alive.
    fn is_held(&self, value: &Value) -> bool {
        let is_held = |address| {
            self.ids.get(address).is_some()
                || self.baseline.entry(address).is_some()
                || self.hosts.name_of(address).is_some()
        };
        value.address().is_none_or(is_held) || self.realm.data.tables.holds(value)
    }

    fn node(&mut self, id: NodeId, object: &Value) -> Node {
        let address = object.address().expect("only objects wait");
        if let Some(name) = self.hosts.name_of(address) {
            return Node::Host(self.name(name.as_bytes()));
        }
        if self.baseline.entry(address).is_some() {
            self.anchored.push((id, address));
        }
        match (object, self.baseline.sleepers.get(&address)) {
            (_, Some((_, sleeper))) => self.sleeper(sleeper),
            (Value::Table(keys), _) if keys.has_metatable(&self.realm.order.marker) => {
                Node::Keys(self.span(&keys.sequence().collect::<Vec<_>>()))
            }
            (Value::Table(table), _) => {
                let metatable = table.metatable();
                let mode = metatable.as_ref().map(|metatable| metatable.get(&self.mode));
                let weakness = [b'k', b'v']
                    .map(|side| mode.as_ref().and_then(Value::as_str).is_some_and(|mode| mode.bytes().contains(&side)));
                if weakness == [false; 2] {
                    return self.table(table, weakness);
                }
                self.value(&metatable.into());
                for entry in table.entries() {
                    [entry.0, entry.1]
                        .iter()
                        .zip(weakness)
                        .filter(|(_, is_weak)| !is_weak)
                        .for_each(|(value, _)| _ = self.value(value));
                }
                self.weak.push((id, table.clone(), weakness));
                Node::Cell(store::Value::Nil)
            }
            (Value::Function(function), _) => self.function(function),
            (Value::Thread(thread), _) => self.thread(thread),
            (Value::Buffer(buffer), _) => Node::Buffer(self.graph.add_string(&buffer.to_vec())),
            (other, _) => Node::Cell(self.value(&other.clone().content())),
        }
    }

    fn table(&mut self, table: &Table, weakness: [bool; 2]) -> Node {
        let is_lost = |this: &Self, side: usize, value: &Value| weakness[side] && !this.is_held(value);
        let list = self.run_of(|this| {
            for value in (1..=table.list_size()).map(|index| table.at(index)) {
                this.push(if is_lost(this, 1, &value) { &Value::Nil } else { &value });
            }
        });
        let entries = self.run_of(|this| {
            for (key, value) in table.hashed_entries() {
                if !is_lost(this, 0, &key) && !is_lost(this, 1, &value) {
                    this.push(&key);
                    this.push(&value);
                }
            }
        });
        let metatable = table.metatable().map(|metatable| self.node_id(&metatable.into()));
        Node::Table(store::Table {
            list,
            entries,
            metatable,
            boundary: table.boundary().min(list.len),
            frozen: table.is_frozen(),
        })
    }

    fn source(&mut self, source: Source) -> u32 {
        let known = self.graph.sources.iter().position(|known| *known == source);
        known.unwrap_or_else(|| {
            self.graph.sources.push(source);
            self.graph.sources.len() - 1
        }) as u32
    }

    fn function(&mut self, function: &Function) -> Node {
        let Some(proto) = function.proto() else {
            let name = self.hosts.model_of(function).map_or("?", |(name, _)| name);
            return Node::HostClosure { name: self.name(name.as_bytes()), upvalues: self.span(&function.upvalues()) };
        };
        let (realm, unit) = (self.realm, self.realm.code.unit_of(&proto));
        let owner = unit.origin.owner.map(|owner| &realm.mods[owner]);
        let sources = &mut self.graph.sources;
        let source = *self.sources.entry(proto.tag()).or_insert_with(|| {
            let owner = owner.map_or(String::new(), |owner| owner.id.clone());
            sources.push(Source { owner, path: unit.origin.path.clone(), text: unit.text.clone() });
            sources.len() as u32 - 1
        });
        let environment =
            Some(function.env()).filter(|env| env != owner.map_or(&realm.libraries, |owner| &owner.globals));
        let upvalues =
            proto.upvalue_names().zip(function.upvalues()).chain(environment.map(|env| (ENVIRONMENT, env.into())));
        let upvalues = self.named(upvalues);
        Node::Function(store::Function { source, index: proto.index() as u32, name: self.name(proto.name()), upvalues })
    }

    fn thread(&mut self, thread: &Thread) -> Node {
        let status = thread.status().unwrap_or(ThreadStatus::Dead);
        let shared = thread.open_variables();
        let mut images = thread.frames(|function, pc| self.pauses.at(function, pc).map_or([0; 4], |pause| pause.live));
        // A register that a closure shares counts, even if its own function is done with it.
        for (frame, slot, variable) in &shared {
            images[*frame as usize].slots[*slot as usize] = variable.get();
        }
        let frames = images.into_iter().map(|image| {
            let proto = image.function.proto().filter(|_| status == ThreadStatus::Suspended);
            let locals = proto
                .iter()
                .flat_map(|proto| proto.locals_at(image.pc - 1))
                .filter(|(name, _)| !name.starts_with(b"__"));
            let locals = self.named(locals.map(|(name, register)| (name, Value::Number(register.into()))));
            let (varargs, slots) = (self.span(&image.varargs), self.span(&image.slots));
            store::Frame {
                function: self.value(&image.function.into()),
                varargs,
                slots,
                pc: image.pc,
                line: image.line,
                locals,
            }
        });
        let frames = frames.collect();
        let open =
            shared.into_iter().map(|(frame, slot, variable)| (frame, slot, self.node_id(&Value::Variable(variable))));
        Node::Thread(Box::new(store::Thread { status, frames, open: open.collect() }))
    }

    fn sleeper(&mut self, sleeper: &Sleeper) -> Node {
        match sleeper {
            Sleeper::Function { source, index, name, upvalues } => {
                let upvalues = self.named(upvalues.iter().map(|(name, value)| (name.as_slice(), value.clone())));
                Node::Function(store::Function {
                    source: self.source(source.clone()),
                    index: *index,
                    name: self.name(name),
                    upvalues,
                })
            }
            Sleeper::Thread { frames, open } => {
                let frames = frames.iter().map(|frame| {
                    let [varargs, slots, locals] =
                        [&frame.varargs, &frame.slots, &frame.locals].map(|values| self.span(values));
                    store::Frame {
                        function: self.value(&frame.function),
                        varargs,
                        slots,
                        pc: frame.pc,
                        line: frame.line,
                        locals,
                    }
                });
                let frames = frames.collect();
                let open = open.iter().map(|(frame, slot, cell)| (*frame, *slot, self.node_id(cell))).collect();
                Node::Thread(Box::new(store::Thread { status: ThreadStatus::Suspended, frames, open }))
            }
        }
    }
}
