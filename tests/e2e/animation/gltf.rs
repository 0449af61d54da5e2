//! Clips and morph targets of glTF files.

use serde_json::json;

use crate::support::{Run, Sandbox};

/// A triangle on the node `face`, with the target `smile`. In two seconds the clip `Nod` lifts `neck` and smiles.
fn bust() -> Sandbox {
    let points = [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let numbers = [&points[..], &[0.0, 2.0], &[0.0, 1.0, 0.0, 0.0, 3.0, 0.0], &[0.0, 1.0]].concat();
    let accessor = |first: usize, count: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind });
    let mut positions = accessor(0, 3, "VEC3");
    (positions["min"], positions["max"]) = (json!([0, 0, 0]), json!([1, 1, 0]));
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "neck", "translation": [0, 1, 0], "children": [1] }, { "name": "face", "mesh": 0 }],
        "meshes": [{
            "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 0 }] }],
            "extras": { "targetNames": ["smile"] },
        }],
        "animations": [{
            "name": "Nod",
            "samplers": [{ "input": 1, "output": 2 }, { "input": 1, "output": 3 }],
            "channels": [
                { "sampler": 0, "target": { "node": 0, "path": "translation" } },
                { "sampler": 1, "target": { "node": 1, "path": "weights" } },
            ],
        }],
        "accessors": [positions, accessor(9, 2, "SCALAR"), accessor(11, 2, "VEC3"), accessor(17, 2, "SCALAR")],
        "bufferViews": [{ "buffer": 0, "byteLength": 4 * numbers.len() }],
        "buffers": [{ "uri": "bust.bin", "byteLength": 4 * numbers.len() }],
    });
    let sandbox = Sandbox::new(&[("m/bust.gltf", &file.to_string()), ("m/clips.toml", "[Nod]\nnotifies.blink = 0.25")]);
    sandbox.write("m/bust.bin", numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
    sandbox
}

fn printed(parts: &str, body: &str) -> Run {
    let sandbox = bust();
    let source = format!(
        "world.class('bust', {{
            model = {{ clips = 'clips.toml', parts = {{ {parts} }} }},
            on_blink = function() print('blink', game.tick) end,
        }})
        local function show(number) print(string.format('%.2f', number)) end
        events.on('start', function() task.spawn(function() local e = world.spawn('bust') {body} end) end)"
    );
    sandbox.write("m/init.lua", source);
    sandbox.run("m --headless --ticks 70").exits(0)
}

#[test]
fn a_files_clip_moves_slots_on_its_bones_and_takes_notifies_from_data() {
    let parts =
        "{ name = 'hat', parent = 'face', offset = vector.create(0, 0.5, 0) }, { file = 'bust.gltf', scale = 2 }";
    let run = printed(parts, "show(e:bone('hat').y) e:play('Nod') task.wait(1) show(e:bone('hat').y)");
    assert_eq!(run.lines(), ["3.00", "blink\t15", "5.00"], "{}", run.stderr);
}

#[test]
fn a_morph_eases_to_a_scripts_weight_and_back_to_the_clips() {
    let body = "e:set_morph('smile', 1, { fade = 0.2, ease = 'in' }) task.wait(0.1) show(e:morph('smile'))
        e:play('Nod', { start = 1, speed = 0, fade = 0 }) task.wait(0.1) show(e:morph('smile'))
        e:set_morph('smile', nil) show(e:morph('smile'))";
    let run = printed("{ file = 'bust.gltf' }", body);
    assert_eq!(run.lines(), ["0.25", "1.00", "0.50"], "{}", run.stderr);
}

#[test]
fn a_ring_or_a_missing_parent_is_told_once_and_does_no_harm() {
    for (parent, message) in [("face", "hangs from itself"), ("nekc", "did you mean `neck`?")] {
        let parts = format!("{{ name = 'bust', file = 'bust.gltf', parent = '{parent}' }}");
        let run = printed(&parts, "show(e:bone('face').y) e:show_slot('bust', false) show(e:bone('face').y)");
        assert_eq!(run.lines(), ["1.00", "1.00"], "{}", run.stderr);
        assert_eq!(run.stderr.matches(message).count(), 1, "{}", run.stderr);
    }
}
