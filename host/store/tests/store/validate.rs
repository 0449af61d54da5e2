use tidelock_store::*;

use crate::support::*;

#[test]
fn every_kind_of_object_comes_back_from_its_bytes() {
    assert_eq!(Graph::decode(&heap_sample().encode()), Ok(heap_sample()));
    let bytes = plain_sample().encode();
    assert_eq!(Graph::decode(&bytes).unwrap().encode(), bytes);
}

#[test]
fn each_broken_rule_is_refused_with_its_reason() {
    const CELL: Value = Value::Node(NodeId(0));
    fn root(g: &mut Graph) -> &mut Table {
        table_mut(g, g.root)
    }
    type Damage = fn(&mut Graph);
    let cases: [(&str, Damage); 22] = [
        ("object that does not exist", |g| g.root = Value::Node(NodeId(999))),
        ("string that does not exist", |g| g.values.push(Value::String(StringId(999)))),
        ("past the last value", |g| root(g).list = Span { start: u32::MAX, len: 2 }),
        ("overlap", |g| root(g).list = Span { start: 0, len: g.values.len() as u32 }),
        ("odd length", |g| root(g).entries.len -= 1),
        ("key is nil", |g| _ = g.make(&[], &[(Value::Nil, number(1))])),
        ("key is NaN", |g| _ = g.make(&[], &[(number(f64::NAN), number(1))])),
        ("vector with a NaN", |g| _ = g.make(&[], &[(Value::Vector([0.0, f32::NAN, 0.0]), number(1))])),
        ("value is nil", |g| _ = g.make(&[], &[(number(1), Value::Nil)])),
        ("shared variable", |g| _ = g.make(&[], &[(CELL, number(1))])),
        ("shared variable", |g| g.nodes[0] = Node::Cell(CELL)),
        ("shared variable", |g| frame_mut(g).slots = g.add_values([CELL])),
        ("metatable is not a table", |g| root(g).metatable = Some(NodeId(1))),
        ("length hint", |g| root(g).boundary = 1),
        ("source does not exist", |g| g.sources.clear()),
        ("not on its stack", |g| thread_mut(g).open[0].1 = 2),
        ("not a cell", |g| thread_mut(g).open[0].2 = NodeId(1)),
        ("not an earlier one", |g| g.paths[1].parent = Some(1)),
        ("not an earlier one", |g| g.paths[2].step = Step::KeyAt(2)),
        ("start at a mod", |g| g.paths[1].parent = None),
        ("path does not exist", |g| g.anchors[0].path = 99),
        ("buffers share", |g| g.nodes.extend(vec![Node::Buffer(StringId(0)); 99])),
    ];
    for (reason, damage) in cases {
        let mut graph = heap_sample();
        damage(&mut graph);
        let error = Graph::decode(&graph.encode()).expect_err(reason);
        assert!(error.contains(reason), "{error:?} should say {reason:?}");
    }
}

#[test]
fn a_graph_cut_short_or_followed_by_more_is_refused() {
    let bytes = heap_sample().encode();
    assert!((0..bytes.len()).all(|length| Graph::decode(&bytes[..length]).is_err()));
    assert!(Graph::decode(&[&bytes[..], &[0]].concat()).is_err());
}
