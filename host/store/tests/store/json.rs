use serde_json::json;
use tidelock_store::*;

use crate::support::*;

fn parsed(graph: &Graph, value: Value) -> serde_json::Value {
    serde_json::from_str(&json_text(graph, value)).unwrap()
}

#[test]
fn ordinary_data_is_ordinary_json_with_sorted_keys() {
    let data = graph(|g| {
        let (name, empty) = (g.text("a\"\n"), g.empty());
        let list = g.make(&[number(1.5), Value::Nil], &[(number(3), empty), (number(2), number(-0.0))]);
        g.record(&[("name", name), ("list", list), ("$ref", Value::Bool(true))])
    });
    assert_eq!(json_text(&data, data.root), r#"{"$$ref":true,"list":[1.5,-0.0,{}],"name":"a\"\n"}"#);
}

#[test]
fn what_json_lacks_has_a_tagged_form() {
    let data = graph(|g| {
        let (root, bytes) = (g.empty(), g.text(b"\xff\0"));
        let keyed = g.make(&[], &[(bytes, number(f64::NAN)), (number(5), Value::Integer(-2))]);
        g.fill(root, &[root, keyed, keyed, Value::Vector([0.1, f32::INFINITY, 0.0])], &[])
    });
    let keyed = json!({"$id": 2, "$entries": [[5, {"$integer": "-2"}], [{"$bytes": "ff00"}, {"$number": "nan"}]]});
    let list = json!([{"$ref": 1}, keyed, {"$ref": 2}, {"$vector": [0.1, {"$number": "inf"}, 0.0]}]);
    assert_eq!(parsed(&data, data.root), json!({"$id": 1, "$list": list}));
}

#[test]
fn functions_threads_and_entities_are_shown() {
    let heap = heap_sample();
    let all = parsed(&heap, heap.root);
    let think = json!({"$id": 1, "$function": "think", "mod": "patrol", "file": "init.lua", "upvalues": {"kills": 3}});
    let frame = json!({"function": think, "line": 9, "varargs": [true], "slots": [3, null], "locals": [["kills", 0]]});
    let wrapped = json!({"$host": "wrap", "upvalues": [{"$thread": "suspended", "frames": [frame]}]});
    let others =
        json!([wrapped, {"$keys": [2]}, {"$buffer": "\0\x01"}, {"$host": "wrap"}, {"$cursor": 5}, {"$entity": 7}]);
    assert_eq!(all, json!({"kills": 3, "others": others, "think": {"$ref": 1}, "$metatable": {}}));

    let (_, entity) = heap.entries(heap.field(heap.root, "others")).last().unwrap();
    assert_eq!(parsed(&heap, entity), json!({"$entity_id": 7, "health": 100}));
}

#[test]
fn a_very_deep_list_is_written() {
    let deep = chain(100_000, number(1));
    assert!(json_text(&deep, deep.root) == format!("{}1{}", r#"{"next":"#.repeat(100_000), "}".repeat(100_000)));
}
