use tidelock_store::*;

use crate::support::*;

fn differences(a: &Graph, b: &Graph) -> Vec<String> {
    let line = |found: &Difference| format!("{}: {} / {}", found.path_text(), found.left, found.right);
    diff_graphs(a, b, 10).iter().map(line).collect()
}

#[test]
fn the_hash_ignores_how_a_state_is_stored() {
    for seed in 0..1500 {
        let hash = hash_graph(&web(seed, 0));
        assert!((1..4).all(|layout| hash_graph(&web(seed, layout)) == hash), "seed {seed}");
    }
}

#[test]
fn any_changed_value_changes_the_hash_and_is_found() {
    for seed in 0..300 {
        // Through the sidecar, so that the root reaches every value.
        let a = sidecar::decode(&sidecar::encode(&web(seed, 0)).unwrap()).unwrap();
        for (index, _) in a.values.iter().enumerate().filter(|(_, value)| **value == Value::Bool(true)) {
            let mut b = a.clone();
            b.values[index] = Value::Bool(false);
            assert_ne!(hash_graph(&a), hash_graph(&b), "seed {seed}");
            assert!(!diff_graphs(&a, &b, 1).is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn the_hash_ignores_source_text_lines_and_anchors() {
    let mut edited = heap_sample();
    edited.sources[0].text = "-- a comment\nreturn 1".into();
    frame_mut(&mut edited).line += 1;
    edited.anchors.clear();
    edited.paths.clear();
    assert_eq!(hash_graph(&edited), hash_graph(&heap_sample()));
}

#[test]
fn code_and_its_progress_count_as_state() {
    let changed = |change: fn(&mut Graph)| {
        let mut other = heap_sample();
        change(&mut other);
        differences(&heap_sample(), &other)
    };
    assert_eq!(changed(|g| frame_mut(g).pc = 5), ["others[1].<item 1>.<call 1 position>: 4 / 5"]);
    assert_eq!(changed(|g| g.sources[0].owner = "raid".into()), ["think.<source>: patrol/init.lua / raid/init.lua"]);
    assert_eq!(changed(|g| g.nodes[0] = Node::Cell(number(4))), ["kills: 3 / 4"]);
    assert_eq!(changed(|g| table_mut(g, g.root).frozen = true), ["<frozen>: nil / true"]);
    assert_eq!(changed(|g| table_mut(g, g.root).metatable = None), ["<metatable>: a table / nil"]);
}

#[test]
fn minus_zero_counts_and_nan_payloads_do_not() {
    let hash = |value: f64| hash_graph(&chain(1, number(value)));
    assert_ne!(hash(0.0), hash(-0.0));
    assert_eq!(hash(f64::NAN), hash(f64::from_bits(0xfff8_0000_0000_0123)));
}

#[test]
fn one_table_held_twice_differs_from_two_equal_tables() {
    let holding = |share: bool| {
        graph(|g| {
            let (first, second) = (g.empty(), g.empty());
            g.record(&[("a", first), ("b", if share { first } else { second })])
        })
    };
    assert_eq!(differences(&holding(true), &holding(false)), ["b: a table, shared with a / a table"]);
}

#[test]
fn a_difference_has_a_lua_path_and_the_shortest_comes_first() {
    let state = |kills: u32| {
        graph(|g| {
            let cell = g.object(Node::Cell(number(kills)));
            let file = g.record(&[("kills", cell)]);
            let files = g.record(&[("init.lua", file)]);
            let (one, bracket, files_key) = (g.text("1"), g.text("[1]"), g.text("files"));
            g.make(&[number(kills)], &[(files_key, files), (one, number(kills)), (bracket, number(kills))])
        })
    };
    let expected = ["[1]: 1 / 2", r#"["1"]: 1 / 2"#, r#"["[1]"]: 1 / 2"#, r#"files["init.lua"].kills: 1 / 2"#];
    assert_eq!(differences(&state(1), &state(2)), expected);
    assert_eq!(diff_graphs(&state(1), &state(2), 9)[3].path, ["files", "init.lua", "kills"]);
    assert_eq!(diff_graphs(&state(1), &state(2), 2).len(), 2);
}

#[test]
fn entities_are_matched_by_id_as_keys_and_as_values() {
    let state = |threats: [(u32, u32); 2]| {
        graph(|g| {
            let mut entries = threats.map(|(id, threat)| (g.entity(id, 100), number(threat))).to_vec();
            entries.push((g.text("target"), entries[0].0));
            g.make(&[], &entries)
        })
    };
    let found = differences(&state([(1, 10), (2, 20)]), &state([(2, 21), (1, 10)]));
    assert_eq!(found, ["target: entity 1 / entity 2", "[entity 2]: 20 / 21"]);
}

#[test]
fn a_change_in_one_of_many_table_keys_is_the_only_difference() {
    let set = |names: [u32; 4]| {
        graph(|g| {
            let entries = names.map(|name| (g.record(&[("name", number(name))]), Value::Bool(true)));
            g.make(&[], &entries)
        })
    };
    assert_eq!(differences(&set([1, 2, 3, 4]), &set([4, 9, 2, 1])), ["[a table].<key>.name: 3 / 9"]);
}

#[test]
fn the_order_of_a_long_list_under_a_table_key_counts() {
    let marked_at = |mark: u32| {
        graph(|g| {
            let head =
                (0..200).fold(number(0), |next, at| g.record(&[("next", next), ("mark", Value::Bool(at == mark))]));
            g.make(&[], &[(head, Value::Bool(true))])
        })
    };
    assert_ne!(hash_graph(&marked_at(100)), hash_graph(&marked_at(101)));
}

#[test]
fn a_difference_at_the_end_of_a_very_deep_list_is_found() {
    let found = diff_graphs(&chain(100_000, number(1)), &chain(100_000, number(2)), 5);
    assert_eq!(found.iter().map(|found| found.path.len()).collect::<Vec<_>>(), [100_000]);
}
