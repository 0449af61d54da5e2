//! Bodies whose shapes come from glTF files.

use serde_json::json;

use crate::support::Sandbox;

/// Two faces of a tetrahedron: a floor, and a wall along X. Their node lifts them by a metre.
fn corner(script: &str) -> Sandbox {
    let points = [0.0f32, 0., 0., 0., 0., 2., 2., 0., 0., 0., 0., 0., 2., 0., 0., 0., 2., 0.];
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "translation": [0, 1, 0], "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [2, 2, 2] },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [{ "uri": "corner.bin", "byteLength": 72 }],
    });
    let top = "local function top(e)
        local hit = physics.raycast(vector.create(0.25, 50, 0.25), vector.create(0, -1, 0), 99)
        print(string.format('%.2f', hit.point.y))
        e:destroy()
    end\n";
    let sandbox = Sandbox::new(&[("m/corner.gltf", &file.to_string()), ("m/init.lua", &format!("{top}{script}"))]);
    sandbox.write("m/corner.bin", points.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
    sandbox
}

#[test]
fn a_file_gives_a_mesh_a_hull_or_a_part() {
    let sandbox = corner(
        "world.class('rock', { body = { file = 'corner.gltf' } })
        events.on('start', function()
            top(world.spawn('rock'))
            top(world.spawn('rock', { body = { kind = 'dynamic' } }))
            top(world.spawn('rock', { body = { shape = 'convex', scale = 2 } }))
            local e = world.spawn('rock')
            e:set_body({ parts = { { file = 'corner.gltf', offset = vector.create(0, 10, 0) } } })
            top(e)
        end)",
    );
    assert_eq!(sandbox.play("m", 1).lines(), ["1.00", "2.50", "5.50", "12.50"]);
}

#[test]
fn a_missing_file_gives_a_box_and_one_message() {
    let sandbox = corner(
        "world.class('rock', { body = { file = 'gone.glb' } })
        events.on('start', function() top(world.spawn('rock')) top(world.spawn('rock', { body = { mass = 1 } })) end)",
    );
    let run = sandbox.run("m --headless --ticks 2").exits(0);
    assert_eq!(run.lines(), ["0.50", "0.50"]);
    assert_eq!(
        run.stderr.lines().filter(|line| line.contains(": ") && line.contains("gone.glb")).count(),
        1,
        "{}",
        run.stderr
    );
}

#[test]
fn a_client_sees_files_parts_and_layers() {
    let sandbox = corner(
        "world.class('rock', { body = { layer = 'rocks', parts = { { name = 'peak', file = 'corner.gltf' } } } })
        events.on('start', function() world.spawn('rock') end)",
    );
    sandbox.write(
        "m/client.lua",
        "events.on('frame', function()
            local from, down = vector.create(0.25, 9, 0.25), vector.create(0, -1, 0)
            local hit = physics.raycast(from, down, 20, { layers = 'rocks', static = true })
            print(hit.part, math.round(hit.distance * 10), physics.raycast(from, down, 20, { ignore_layers = 'rocks' }))
        end)",
    );
    assert_eq!(sandbox.play("m", 2).lines().last(), Some(&"peak\t65\tnil"));
}
