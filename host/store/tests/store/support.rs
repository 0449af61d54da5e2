//! Graphs and saves to test with.

use std::io::{Cursor, Read, Write};

use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tidelock_store::*;
use zip::write::SimpleFileOptions;

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|index| items.swap(index, self.below(index + 1)));
    }
}

pub fn number(value: impl Into<f64>) -> Value {
    Value::Number(value.into())
}

pub trait Build {
    fn text(&mut self, text: impl AsRef<[u8]>) -> Value;
    fn object(&mut self, node: Node) -> Value;
    /// Makes a table, which may be one made earlier.
    fn fill(&mut self, table: Value, list: &[Value], entries: &[(Value, Value)]) -> Value;

    fn empty(&mut self) -> Value {
        self.object(Node::Table(Table::default()))
    }

    fn make(&mut self, list: &[Value], entries: &[(Value, Value)]) -> Value {
        let table = self.empty();
        self.fill(table, list, entries)
    }

    fn record(&mut self, fields: &[(&str, Value)]) -> Value {
        let entries: Vec<_> = fields.iter().map(|(name, value)| (self.text(name), *value)).collect();
        self.make(&[], &entries)
    }

    fn entity(&mut self, id: u32, health: u32) -> Value {
        let name = self.text("health");
        self.make(&[], &[(ENTITY_ID_KEY, number(id)), (name, number(health))])
    }
}

impl Build for Graph {
    fn text(&mut self, text: impl AsRef<[u8]>) -> Value {
        Value::String(self.add_string(text.as_ref()))
    }

    fn object(&mut self, node: Node) -> Value {
        Value::Node(self.add_node(node))
    }

    fn fill(&mut self, table: Value, list: &[Value], entries: &[(Value, Value)]) -> Value {
        let list = self.add_values(list.iter().copied());
        let entries = self.add_values(entries.iter().flat_map(|(key, value)| [*key, *value]));
        self.nodes[id(table).0 as usize] = Node::Table(Table { list, entries, ..Table::default() });
        table
    }
}

pub fn id(value: Value) -> NodeId {
    let Value::Node(id) = value else { panic!("{value:?} is not an object") };
    id
}

pub fn graph(root: impl FnOnce(&mut Graph) -> Value) -> Graph {
    let mut graph = Graph::default();
    graph.root = root(&mut graph);
    graph
}

pub fn chain(depth: usize, end: Value) -> Graph {
    graph(|g| (0..depth).fold(end, |next, _| g.record(&[("next", next)])))
}

pub fn records(count: u32) -> Graph {
    graph(|g| {
        let keys = ["id", "name", "health", "position", "alive"].map(|key| g.text(key));
        let record = |index: u32| {
            let place = [1.37, 0.011, -7.3].map(|scale| (index % 9973) as f32 * scale);
            let name = g.text(format!("guard_{index}"));
            let values = [number(index), name, number(index % 100), Value::Vector(place), Value::Bool(index > 9)];
            g.make(&[], &keys.into_iter().zip(values).collect::<Vec<_>>())
        };
        let list: Vec<_> = (0..count).map(record).collect();
        g.make(&list, &[])
    })
}

/// Every kind of plain value, with the awkward cases of each.
pub fn plain_sample() -> Graph {
    graph(|g| {
        let (root, shared) = (g.empty(), g.empty());
        let edge = f64::from(1 << 30);
        let numbers = [0.0, -0.0, 0.1, 1e300, 5e-324, 2f64.powi(53), edge, edge - 1.0, -edge, -edge - 1.0];
        let mut list = numbers.map(number).to_vec();
        list.extend([f64::INFINITY, f64::NEG_INFINITY, f64::NAN].map(number));
        list.extend([Value::Nil, Value::Integer(i64::MIN), Value::Integer(7), Value::Bool(false)]);
        list.extend([Value::Vector([0.1, -0.0, f32::NAN]), Value::Vector([f32::MAX, f32::NEG_INFINITY, 1.0])]);
        list.extend([3, u64::MAX].map(|id| Value::Handle(HandleKind::Entity, id)));
        list.extend([g.text(b"a\0\xff"), g.text(""), g.text("1"), shared, root]);
        let keys = [g.text("1"), number(-1), number(0.5), Value::Bool(true), Value::Vector([1.0; 3]), shared, root];
        g.fill(root, &list, &keys.map(|key| (key, shared)))
    })
}

/// Every kind of object, with paths and an anchor.
pub fn heap_sample() -> Graph {
    graph(|g| {
        g.sources.push(Source { owner: "patrol".into(), path: "init.lua".into(), text: "return 1".into() });
        let [name, kills, wrap, bytes] = ["think", "kills", "wrap", "\0\x01"].map(|text| g.add_string(text.as_bytes()));
        let cell = g.object(Node::Cell(number(3)));
        let upvalues = g.add_values([Value::String(kills), cell]);
        let function = g.object(Node::Function(Function { source: 0, index: 0, name, upvalues }));
        let varargs = g.add_values([Value::Bool(true)]);
        let slots = g.add_values([number(3), Value::Nil]);
        let locals = g.add_values([Value::String(kills), number(0)]);
        let frames = vec![Frame { function, varargs, slots, pc: 4, line: 9, locals }];
        let thread = Thread { status: ThreadStatus::Suspended, frames, open: vec![(0, 0, id(cell))] };
        let thread = g.object(Node::Thread(Box::new(thread)));
        let (upvalues, keys) = (g.add_values([thread]), g.add_values([number(2)]));
        let others =
            [Node::HostClosure { name: wrap, upvalues }, Node::Keys(keys), Node::Buffer(bytes), Node::Host(wrap)];
        let mut list = others.map(|node| g.object(node)).to_vec();
        list.extend([Value::Handle(HandleKind::Cursor, 5), g.entity(7, 100)]);
        let (others, metatable) = (g.make(&list, &[]), g.empty());
        let root = g.record(&[("kills", cell), ("think", function), ("others", others)]);
        table_mut(g, root).metatable = Some(id(metatable));
        let item = Item { maker: name, place: 0, of: 1, print: 1, twin: 0, label: 0 };
        let steps = [Step::Key(number(1)), Step::KeyAt(1), Step::Item(item), Step::Upvalue(kills), Step::Content];
        g.paths.push(Path { parent: None, step: Step::Mod(name) });
        g.paths.extend(steps.map(|step| Path { parent: Some(0), step }));
        let changed_keys = g.add_values([Value::String(kills)]);
        let (changed, changed_metatable) = (false, false);
        g.anchors.push(Anchor { node: id(root), path: 0, changed_keys, changed, changed_metatable });
        root
    })
}

pub fn table_mut(graph: &mut Graph, table: Value) -> &mut Table {
    let Node::Table(table) = &mut graph.nodes[id(table).0 as usize] else { panic!("not a table") };
    table
}

pub fn frame_mut(graph: &mut Graph) -> &mut Frame {
    &mut thread_mut(graph).frames[0]
}

pub fn thread_mut(graph: &mut Graph) -> &mut Thread {
    let thread =
        graph.nodes.iter_mut().find_map(|node| if let Node::Thread(thread) = node { Some(thread) } else { None });
    thread.unwrap()
}

/// A web of tables, fixed by `seed` and stored in a manner fixed by `layout`. Many keys are tables that look alike.
pub fn web(seed: u64, layout: u64) -> Graph {
    let (mut dice, mut layout) = (Dice::new(seed), Dice::new(layout));
    graph(|g| {
        let mut tables: Vec<_> = (0..2 + dice.below(14)).map(|_| g.empty()).collect();
        layout.shuffle(&mut tables);
        for (index, table) in tables.iter().enumerate() {
            let mut keys = tables.clone();
            if index > 0 {
                keys.extend([g.text("a"), g.text("a key too long to be packed"), Value::Bool(true)]);
            }
            dice.shuffle(&mut keys);
            keys.truncate(if index == 0 { 6 } else { dice.below(3) });
            let listed = dice.below(3) * dice.below(2);
            let mut value = || match dice.below(8) {
                0..3 => tables[dice.below(tables.len())],
                3 => number(f64::from_bits(dice.bits())),
                _ => Value::Bool(true),
            };
            let mut entries: Vec<_> = keys.into_iter().map(|key| (key, value())).collect();
            let mut list: Vec<_> = (0..listed).map(|_| value()).collect();
            let kept = layout.below(listed + 1);
            entries.extend((kept as u32 + 1..).map(number).zip(list.split_off(kept)));
            list.resize(kept + layout.below(3), Value::Nil);
            // Unused room may not hide a key that is among the entries.
            list.truncate(if kept < listed { kept } else { usize::MAX });
            layout.shuffle(&mut entries);
            g.fill(*table, &list, &entries);
        }
        tables[0]
    })
}

pub fn sample_save(tick: u64) -> Save {
    let settings = [("guards".to_owned(), "4 \"\n[x]".to_owned())].into();
    let patrol = ModRecord { id: "patrol".into(), version: "1.2.0".into(), hash: "9f".into(), dormant: true, settings };
    Save {
        meta: Meta { tick, seed: u64::MAX, mode: Some("outpost:single".into()), mods: vec![patrol], ..Meta::default() },
        world: tick.to_le_bytes().repeat(20),
        physics_cache: vec![1, 2, 3],
        scripts: heap_sample(),
        sidecars: [("patrol".to_owned(), chain(3, number(tick as u32))), ("../é x".to_owned(), records(2))].into(),
        thumbnail: None,
    }
}

/// Whether two saves hold the same state.
pub fn same(a: &Save, b: &Save) -> bool {
    let sidecars =
        |save: &Save| save.sidecars.iter().map(|(id, data)| (id.clone(), hash_graph(data))).collect::<Vec<_>>();
    (&a.meta, &a.world, &a.physics_cache, &a.scripts, sidecars(a))
        == (&b.meta, &b.world, &b.physics_cache, &b.scripts, sidecars(b))
}

/// The save with one member changed or added, and right checksums.
pub fn with_member(save: &[u8], name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(save)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut bytes = Vec::new();
    let changed = old.index_for_name(name);
    for index in 0..old.len() {
        let mut member = old.by_index(index).unwrap();
        match changed == Some(index) {
            true => _ = member.read_to_end(&mut bytes).unwrap(),
            false => new.raw_copy_file(member).unwrap(),
        }
    }
    change(&mut bytes);
    new.start_file(name, SimpleFileOptions::default()).unwrap();
    new.write_all(&bytes).unwrap();
    new.finish().unwrap().into_inner()
}

pub fn json_text(graph: &Graph, value: Value) -> String {
    let mut bytes = Vec::new();
    to_json(graph, value, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}
