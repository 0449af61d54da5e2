//! Saves whose checksums and indexes are sound, but whose heap is nonsense. `TIDELOCK_FUZZ=N` tries N times as many.

use tidelock_sim::Random;
use tidelock_store::{Graph, HandleKind, Node, NodeId, Save, Span, Step, StringId, ThreadStatus, Value, read_save};

use crate::samples::{MODS, sample_sandbox};
use crate::support::{Game, Sandbox, assert_has, fuzz_scale};

struct Vandal(Random);

impl Vandal {
    fn below(&mut self, count: usize) -> usize {
        self.0.range(0, count as i64 - 1) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn number(&mut self, old: u32) -> u32 {
        let small = self.below(60) as u32;
        self.pick(&[0, old.wrapping_add(1), old.wrapping_sub(1), small, small, u32::MAX])
    }

    fn node(&mut self, graph: &Graph) -> NodeId {
        NodeId(self.below(graph.nodes.len()) as u32)
    }

    fn string(&mut self, graph: &Graph) -> StringId {
        StringId(self.below(graph.string_count()) as u32)
    }

    fn value(&mut self, graph: &Graph) -> Value {
        match self.below(8) {
            0 => Value::Number(self.pick(&[
                0.0,
                -1.0,
                1.0,
                2.0,
                0.5,
                4294967296.0,
                1e18,
                1e300,
                f64::NAN,
                f64::INFINITY,
            ])),
            1 => self.pick(&[Value::Nil, Value::Bool(true), Value::Integer(-1), Value::Vector([f32::NAN; 3])]),
            2 => Value::Handle(self.pick(&[HandleKind::Hidden, HandleKind::Cursor]), self.number(2).into()),
            3 => Value::String(self.string(graph)),
            4 => self.pick(&graph.values),
            _ => Value::Node(self.node(graph)),
        }
    }

    fn span(&mut self, graph: &mut Graph, span: &mut Span) {
        let mut values = graph.span(*span).to_vec();
        match self.below(4) {
            0 => values.truncate(values.len().saturating_sub(1 + self.below(2))),
            1 => values.extend((0..1 + self.below(2)).map(|_| self.value(graph))),
            _ if values.is_empty() => {}
            _ => {
                let index = self.below(values.len());
                values[index] = self.value(graph);
            }
        }
        *span = graph.add_values(values);
    }

    fn harm_node(&mut self, graph: &mut Graph, id: NodeId) {
        let mut node = graph.node(id).clone();
        match (&mut node, self.below(8)) {
            (node, 0) => *node = graph.node(self.node(graph)).clone(),
            (Node::Table(table), 1) => table.metatable = Some(self.node(graph)),
            (Node::Table(table), 2) => (table.frozen, table.boundary) = (!table.frozen, self.number(table.boundary)),
            (Node::Table(table), 3) => self.span(graph, &mut table.list),
            (Node::Table(table), _) => self.span(graph, &mut table.entries),
            (Node::Function(function), 1) => function.source = self.number(function.source),
            (Node::Function(function), 2..5) => function.index = self.number(function.index),
            (Node::Function(function), _) => self.span(graph, &mut function.upvalues),
            (Node::Thread(thread), 1) => thread.status = self.pick(&[ThreadStatus::Fresh, ThreadStatus::Suspended]),
            (Node::Thread(thread), 2) => {
                thread.open.push((self.below(3) as u32, self.below(6) as u32, self.node(graph)))
            }
            (Node::Thread(thread), _) if !thread.frames.is_empty() => {
                let index = self.below(thread.frames.len());
                let frame = &mut thread.frames[index];
                match self.below(10) {
                    0 => frame.pc = self.number(frame.pc),
                    1 => frame.function = self.value(graph),
                    2 => self.span(graph, &mut frame.varargs),
                    3 => _ = thread.frames.remove(index),
                    4 => thread.frames.insert(index, self.pick(&thread.frames)),
                    _ => self.span(graph, &mut frame.slots),
                }
            }
            (Node::Cell(content), _) => *content = self.value(graph),
            (Node::HostClosure { upvalues: span, .. } | Node::Keys(span), _) => self.span(graph, span),
            (Node::Buffer(text) | Node::Host(text), _) => *text = self.string(graph),
            (Node::Thread(_), _) => {}
        }
        graph.nodes[id.0 as usize] = node;
    }

    fn harm(&mut self, graph: &mut Graph) {
        let (anchor, path) = (self.below(graph.anchors.len()), self.below(graph.paths.len()));
        match self.below(12) {
            0 => graph.anchors[anchor].path = path as u32,
            1 => graph.anchors[anchor].node = self.node(graph),
            2 => (graph.anchors[anchor].changed, graph.anchors[anchor].changed_metatable) = (true, true),
            3 => {
                let mut keys = graph.anchors[anchor].changed_keys;
                self.span(graph, &mut keys);
                graph.anchors[anchor].changed_keys = keys;
            }
            4 => graph.paths[path].step = self.pick(&graph.paths).step,
            5 => graph.paths[path].step = Step::KeyAt(self.below(path + 1) as u32),
            6..9 => {
                let threads =
                    (0..graph.nodes.len() as u32).filter(|id| matches!(graph.node(NodeId(*id)), Node::Thread(_)));
                let id = NodeId(self.pick(&threads.collect::<Vec<_>>()));
                self.harm_node(graph, id);
            }
            _ => {
                let id = self.node(graph);
                self.harm_node(graph, id);
            }
        }
    }
}

/// The sample's game, with short limits, since a harmed loop may never end; and its save.
fn rich_game() -> (Sandbox, Game, Save) {
    let sandbox = sample_sandbox();
    let mut game = sandbox.load(&MODS, "sample");
    game.command("script_timeout_ms 50; script_load_timeout_ms 1000; script_memory_mb 64").host.save("rich").unwrap();
    let save = read_save(sandbox.path("savegames/rich.save")).unwrap();
    (sandbox, game, save)
}

#[test]
fn a_harmed_heap_is_refused_or_plays_and_saves() {
    let (sandbox, mut game, save) = rich_game();
    let cases = 400 * fuzz_scale();
    let mut loaded = 0;
    for seed in 0..cases {
        let (mut vandal, mut harmed) = (Vandal(Random::new(seed, "harm")), save.clone());
        for _ in 0..=vandal.below(6) {
            let mut graph = harmed.scripts.clone();
            vandal.harm(&mut graph);
            if graph.validate().is_ok() {
                harmed.scripts = graph;
            }
        }
        println!("seed {seed}");
        sandbox.put("savegames/harmed.save", harmed.to_bytes().unwrap());
        if game.host.load("harmed").is_ok() {
            loaded += 1;
            game.ticks(3).command("lua collectgarbage()").host.state_hash();
            _ = game.host.reload();
            game.ticks(1);
        }
        game.said();
    }
    assert!((cases / 4..cases).contains(&loaded), "{loaded} of {cases} loaded");
}

#[test]
fn a_save_that_hands_a_script_the_hosts_records_is_refused() {
    let (sandbox, mut game, mut save) = rich_game();
    let graph = &mut save.scripts;
    let record = graph.field(graph.field(graph.root, "mods"), MODS[0]);
    let cell = graph.nodes.iter().position(|node| matches!(node, Node::Cell(_))).unwrap();
    graph.nodes[cell] = Node::Cell(record);
    sandbox.put("savegames/harmed.save", save.to_bytes().unwrap());
    assert!(game.host.load("harmed").is_err());
    assert_has(&game.said(), "damaged");
}
