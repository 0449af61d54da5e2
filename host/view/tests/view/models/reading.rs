//! What is read from glTF files, sound or not.

use std::sync::Arc;

use glam::{Vec3, vec3};
use tidelock_assets::{Asset, Channel, Image, Interpolation, ModelFile};

use super::files::{Folder, Gltf, png, read};

const PLAIN: &str = r#""nodes":[{"mesh":0}],"meshes":[{"primitives":[{"mode":5,"attributes":{"POSITION":0}}]}]"#;

/// A textured square with a sparse morph target at half weight, whose right edge follows a second joint.
pub fn rich() -> (Gltf, String) {
    let mut gltf = Gltf::square();
    let joints = gltf.shorts(&[[0, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0]]);
    let weights = gltf.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]);
    let inverses = [0.0, -1.0].map(|x| glam::Mat4::from_translation(Vec3::X * x).to_cols_array());
    let (inverses, times) = (gltf.floats(&inverses), gltf.floats(&[[0.0], [1.0]]));
    let moves = gltf.floats(&[[3.0, 0.0, 0.0], [6.0, 0.0, 0.0]]);
    let (which, by) = (gltf.view(&[0]), gltf.view(&[0.0_f32, 2.0, 0.0].map(f32::to_le_bytes).concat()));
    let morph = gltf.accessor(format!(
        r#""componentType":5126,"count":4,"type":"VEC3","sparse":{{"count":1,
        "indices":{{"bufferView":{which},"componentType":5121}},"values":{{"bufferView":{by}}}}}"#
    ));
    let image = gltf.view(&png([255, 0, 0, 255], [0, 255, 0, 255]));
    let rest = format!(
        r#""nodes":[{{"name":"hand","translation":[3,0,0]}},{{"name":"arm","children":[0]}},{{"mesh":0,"skin":0}}],
        "skins":[{{"joints":[1,0],"inverseBindMatrices":{inverses}}}],
        "meshes":[{{"weights":[0.5],"extras":{{"targetNames":["smile"]}},"primitives":[{{"mode":5,"material":0,
            "targets":[{{"POSITION":{morph}}}],
            "attributes":{{"POSITION":0,"TEXCOORD_0":1,"JOINTS_0":{joints},"WEIGHTS_0":{weights}}}}}]}}],
        "materials":[{{"pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}}}}}}],
        "textures":[{{"source":0}}],"images":[{{"bufferView":{image}}}],
        "animations":[{{"name":"reach","samplers":[{{"input":{times},"output":{moves},"interpolation":"STEP"}}],
            "channels":[{{"sampler":0,"target":{{"node":0,"path":"translation"}}}},
                {{"sampler":0,"target":{{"path":"pointer"}}}}]}}]"#
    );
    (gltf, rest)
}

#[test]
fn nodes_clips_skins_and_morphs_are_read() {
    let (gltf, rest) = rich();
    let (file, said) = read(&gltf.glb(&rest));
    assert_eq!(said, "");
    let hand = file.nodes.iter().position(|node| node.name == "hand").unwrap();
    assert_eq!(file.nodes[file.nodes[hand].parent.unwrap()].name, "arm");
    assert_eq!(file.nodes[file.pieces[0].node].morphs, [("smile".to_owned(), 0.5)]);
    let [track] = &file.clips[0].tracks[..] else { panic!("{:?}", file.clips) };
    assert_eq!((track.node, track.channel, track.interpolation), (hand, Channel::Translation, Interpolation::Step));
    assert_eq!(file.bounds, [vec3(-1.0, -1.0, 0.0), vec3(3.0, 1.0, 0.0)]);
    assert!(file.reach >= 6.0_f32.hypot(1.0));
}

#[test]
fn strips_and_fans_with_no_normals_face_their_front() {
    let mut gltf = Gltf::square();
    let around = gltf.shorts(&[[0], [1], [3], [2]]);
    for rest in [PLAIN.to_owned(), PLAIN.replace(r#""mode":5"#, &format!(r#""mode":6,"indices":{around}"#))] {
        let geometry = read(&gltf.glb(&rest)).0.pieces[0].geometry.clone();
        assert_eq!(geometry.levels[0].triangles.len(), 2);
        assert!(geometry.points.iter().all(|point| point.normal == Vec3::Z));
    }
}

#[test]
fn buffers_come_from_data_uris_and_from_files_within_the_mod() {
    let gltf = Gltf::square();
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let bit = |at: usize| gltf.bytes.get(at / 8).map_or(0, |byte| usize::from(byte >> (7 - at % 8) & 1));
    let digit = |at: usize| char::from(digits[(0..6).fold(0, |sum, step| sum * 2 + bit(at * 6 + step))]);
    let encoded: String = (0..(gltf.bytes.len() * 8).div_ceil(6)).map(digit).collect();
    for (uri, complaint) in [
        (&*format!("data:application/octet-stream;base64,{encoded}="), ""),
        ("My%20Mesh.bin", ""),
        ("my mseh.bin", "did you mean `m/my mesh.bin`?"),
        ("../other/mesh.bin", "outside its mod"),
        ("/mesh.bin", "outside its mod"),
    ] {
        let text = format!("\u{feff}{}", gltf.json(&format!(r#""uri":"{uri}","#), PLAIN));
        let folder = Folder::new(&[("a.gltf", text.as_bytes()), ("my mesh.bin", &gltf.bytes)]);
        let library = folder.library();
        assert_eq!(library.get::<ModelFile>("m/a.gltf").pieces.len(), usize::from(complaint.is_empty()), "{uri}");
        assert!(library.take_problems().iter().map(ToString::to_string).collect::<String>().contains(complaint));
    }
}

#[test]
fn a_broken_file_is_explained() {
    let gltf = Gltf::square();
    let changed = |from: &str, to: &str| gltf.pack(gltf.json("", PLAIN).replace(from, to).into_bytes());
    for (bytes, complaint) in [
        (changed(r#""nodes""#, r#""extensionsRequired":["KHR_draco_mesh_compression"],"nodes""#), "without Draco"),
        (changed(r#"{"mesh":0}"#, r#"{"children":[1]},{"children":[0]}"#), "ring"),
        (changed(r#""POSITION":0"#, r#""POSITION":7"#), "no accessor 7"),
        (changed(r#""count":4"#, r#""count":4000000000"#), "too large"),
        (changed(r#""count":4"#, r#""count":5"#), "too short"),
        (changed("2.0", "1.0"), "not glTF 2.0"),
        (gltf.glb(PLAIN)[..60].to_vec(), "cut short"),
        (b"glTF\x02\0\0\0\0\0\0\0".to_vec(), "cut short"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "git lfs pull"),
    ] {
        let (file, said) = read(&bytes);
        assert!(file.is_placeholder && said.contains(complaint) && said.contains("--> m/a.glb"), "{complaint}: {said}");
    }
}

#[test]
fn no_damage_to_a_file_panics() {
    let ((gltf, rest), folder, mut seed) = (rich(), Folder::new(&[]), 1_u64);
    let (json, library, mut readable) = (gltf.json("", &rest).into_bytes(), folder.library(), 0);
    let mut roll = |sides: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % sides
    };
    let odd = ["0", "1", "2", "3", "5", "9", "5121", "5125", "65536", "4294967295", "18446744073709551615", "1e38"];
    for round in 0..3000 {
        let mut text = json.clone();
        for _ in 0..round % 3 {
            let starts: Vec<_> =
                (1..text.len()).filter(|at| text[*at].is_ascii_digit() && b":[,".contains(&text[at - 1])).collect();
            let start = starts[roll(starts.len())];
            let end = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            drop(text.splice(start..end, odd[roll(odd.len())].bytes()));
        }
        let mut bytes = gltf.pack(text);
        for _ in 0..if round % 3 == 0 { 4 } else { 0 } {
            let at = if round % 2 == 0 { roll(bytes.len()) } else { bytes.len() - 1 - roll(gltf.bytes.len()) };
            bytes[at] = [0, 0x7f, 0xff, roll(256) as u8][roll(4)];
        }
        if let Ok(file) = ModelFile::decode(&bytes, "m/a.glb", &library) {
            assert!(file.reach.is_finite() && file.bounds.iter().all(|corner| corner.is_finite()), "round {round}");
            readable += 1;
        }
    }
    assert!((300..2700).contains(&readable), "{readable}");
}

#[test]
fn a_reload_decodes_only_what_has_changed() {
    let (gltf, image) = (Gltf::square(), png([1; 4], [2; 4]));
    let text = gltf.json(r#""uri":"kept.bin","#, PLAIN);
    let folder = Folder::new(&[("kept.gltf", text.as_bytes()), ("kept.bin", &gltf.bytes), ("kept.png", &image)]);
    let both = |library: &tidelock_assets::Library| {
        (library.get::<ModelFile>("m/kept.gltf"), library.get::<Image>("m/kept.png"))
    };
    let libraries = [folder.library(), folder.library()];
    let (first, second) = (both(&libraries[0]), both(&libraries[1]));
    assert!(Arc::ptr_eq(&first.0, &second.0) && Arc::ptr_eq(&first.1, &second.1));

    folder.write("kept.bin", &[&(-5.0_f32).to_le_bytes(), &gltf.bytes[4..]].concat());
    let third = both(&folder.library());
    assert!(third.0.bounds[0].x == -5.0 && Arc::ptr_eq(&first.1, &third.1));
}
