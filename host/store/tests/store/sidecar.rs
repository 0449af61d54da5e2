use tidelock_store::*;

use crate::support::*;

fn assert_round_trip(graph: &Graph) {
    let back = sidecar::decode(&sidecar::encode(graph).unwrap()).unwrap();
    assert_eq!(diff_graphs(graph, &back, 3), []);
    assert_eq!(hash_graph(graph), hash_graph(&back));
}

#[test]
fn awkward_values_come_back_exactly() {
    assert_round_trip(&plain_sample());
    assert_round_trip(&Graph::default());
    (0..300).for_each(|seed| assert_round_trip(&web(seed, seed)));
}

#[test]
fn a_very_deep_list_and_many_records_come_back() {
    assert_round_trip(&chain(100_000, number(1)));
    assert_round_trip(&records(200_000));
}

#[test]
fn a_general_marshal_reader_follows_the_same_links() {
    let bytes = sidecar::encode(&plain_sample()).unwrap();
    let rewritten = marshal_rs::dump(&marshal_rs::load(&bytes).unwrap());
    assert_eq!(hash_graph(&sidecar::decode(&rewritten).unwrap()), hash_graph(&plain_sample()));

    let data = graph(|g| {
        let list = [Value::Vector([0.5; 3]), Value::Handle(HandleKind::Entity, u64::MAX), g.text("x"), g.text("x")];
        g.make(&list, &[])
    });
    let bytes = sidecar::encode(&data).unwrap();
    let arena = marshal_rs::load(&bytes).unwrap();
    assert_eq!(marshal_rs::ValueRef::root(&arena).array().last().unwrap().as_bytes(), Some(&b"x"[..]));
}

#[test]
fn a_value_that_is_not_plain_is_refused_with_its_path() {
    let mut heap = heap_sample();
    assert!(sidecar::encode(&heap).unwrap_err().starts_with("<root> is a table with a metatable"));
    let list = heap.make(&[number(1), heap.field(heap.root, "think")], &[]);
    heap.root = heap.record(&[("fine", number(1)), ("hooks", list)]);
    assert!(sidecar::encode(&heap).unwrap_err().starts_with(r#"hooks[2] is function "think""#));
}

#[test]
fn foreign_or_impossible_streams_are_refused() {
    let streams: [&[u8]; 6] = [
        b"",
        b"\x04\x08@\x00",
        b"\x04\x08{\x060T",
        b"\x04\x08[\x04\xff\xff\xff\x3f",
        b"\x04\x08o:\x06A\x00",
        b"\x04\x0800",
    ];
    assert!(streams.iter().all(|stream| sidecar::decode(stream).is_err()));
}
