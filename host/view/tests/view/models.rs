//! Slots, files, culling and levels of detail, as they reach the scene.

mod files;
mod reading;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, vec3};
use tidelock_assets::{Asset, Image, Library, camera_path};
use tidelock_sim::{Content, Heightfield, Model, ModelPart, Shape};
use tidelock_view::scene::{Instance, SceneBuilder};
use tidelock_view::{Effects, Frame, Picture, Quality, Rasteriser, Scene};

use self::files::{Folder, Gltf, png};
use crate::stage::{RED, Stage, WHITE, cube, no_assets, rgb};

const SIZE: (usize, usize) = (320, 180);

fn build(stage: &Stage, assets: &Library, quality: Quality) -> Scene {
    let (replica, presentation, effects) = (&stage.replica, &stage.shown, &Effects::default());
    let frame = Frame { replica, blend: 1.0, presentation, effects, assets, quality };
    SceneBuilder::default().build(&frame, presentation.camera.as_ref(), SIZE)
}

fn scene(stage: &Stage) -> Scene {
    build(stage, &no_assets(), Quality::Medium)
}

fn draw(scene: &Scene) -> Picture {
    let mut picture = Picture::new(SIZE.0, SIZE.1);
    Rasteriser::default().draw(scene, 1.0, &mut picture);
    picture
}

fn with_file(bytes: &[u8], eye: Vec3) -> Scene {
    let (mut stage, folder) = (Stage::new(), Folder::new(&[("a.glb", bytes)]));
    stage.add(cube(1.0), WHITE, Vec3::ZERO).content = Content::File("m/a.glb".into());
    stage.look(eye, Vec3::ZERO);
    build(&stage, &folder.library(), Quality::Medium)
}

fn with_parts(parts: Vec<ModelPart>) -> Stage {
    let mut stage = Stage::new();
    stage.add(cube(1.0), WHITE, Vec3::ZERO);
    stage.replica.entities[0].model = Some(Arc::new(Model::of(parts)));
    stage
}

fn points(instance: &Instance) -> impl Iterator<Item = Vec3> {
    instance.mesh.vertices.iter().map(|vertex| instance.position + instance.basis() * vertex.position)
}

fn triangles(scene: &Scene) -> usize {
    scene.opaque.iter().map(|instance| instance.mesh.triangles.len()).sum()
}

/// The left and the right half of an unlit square whose texture is red, and then green and a quarter opaque.
fn halves(node: &str, material: &str, eye: Vec3) -> [[u8; 3]; 2] {
    let mut gltf = Gltf::square();
    let image = gltf.view(&png([255, 0, 0, 255], [0, 255, 0, 64]));
    let rest = format!(
        r#""nodes":[{{{node}"mesh":0}}],"textures":[{{"source":0}}],"images":[{{"bufferView":{image}}}],
        "meshes":[{{"primitives":[{{"mode":5,"material":0,"attributes":{{"POSITION":0,"TEXCOORD_0":1}}}}]}}],
        "materials":[{{{material}"extensions":{{"KHR_materials_unlit":{{}}}},
            "pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}}}}}}]"#
    );
    let picture = draw(&with_file(&gltf.glb(&rest), eye));
    [rgb(&picture, 140, 90), rgb(&picture, 180, 90)]
}

#[test]
fn a_file_is_textured_by_its_alpha_mode() {
    let (eye, sky) = (Vec3::Z * 4.0, halves(r#""translation":[0,99,0],"#, "", Vec3::Z * 4.0)[1]);
    assert!(matches!(halves("", "", eye), [[250..=255, ..5, ..5], [..5, 250..=255, ..5]]));
    assert_eq!(halves("", r#""alphaMode":"MASK","#, eye)[1], sky);
    assert!(matches!(halves("", r#""alphaMode":"MASK","alphaCutoff":0.1,"#, eye)[1], [..5, 250..=255, ..5]));
    let blue = halves("", r#""alphaMode":"BLEND","#, eye)[1][2];
    assert!(blue.abs_diff(sky[2] / 4 * 3) < 8, "{blue} against {sky:?}");
}

#[test]
fn mirrored_nodes_and_double_sides_are_seen() {
    let is_flipped = |seen: [[u8; 3]; 2]| matches!(seen, [[..5, 250..=255, ..5], [250..=255, ..5, ..5]]);
    assert!(is_flipped(halves(r#""scale":[-1,1,1],"#, "", Vec3::Z * 4.0)));
    assert!(is_flipped(halves("", r#""doubleSided":true,"#, Vec3::Z * -4.0)));
    assert!(!is_flipped(halves("", "", Vec3::Z * -4.0)));
}

#[test]
fn morph_targets_and_joints_move_the_vertices() {
    let (gltf, rest) = reading::rich();
    let scene = with_file(&gltf.glb(&rest), Vec3::Z * 10.0);
    for corner in [vec3(-1.0, 2.0, 0.0), vec3(-1.0, -1.0, 0.0), vec3(3.0, 1.0, 0.0)] {
        assert!(points(&scene.opaque[0]).any(|point| point.distance(corner) < 1e-4), "{corner}");
    }
}

#[test]
fn a_missing_file_is_a_cube_at_any_scale_and_one_message() {
    let (mut stage, folder) = (Stage::new(), Folder::new(&[("wolf.glb", b"")]));
    let part = stage.add(cube(1.0), RED, Vec3::ZERO);
    (part.content, part.scale) = (Content::File("m/wlof.glb".into()), Vec3::splat(0.01));
    let library = folder.library();
    for _ in 0..2 {
        let scene = build(&stage, &library, Quality::Medium);
        assert!(scene.opaque[0].scale == Vec3::ONE && scene.opaque[0].texture.is_some());
    }
    let [problem] = &library.take_problems()[..] else { panic!("not one problem") };
    assert_eq!((problem.mod_id.as_deref(), problem.help.as_deref()), (Some("m"), Some("did you mean `m/wolf.glb`?")));
}

#[test]
fn a_texture_is_upright_and_unmirrored_on_the_front_of_a_solid() {
    let folder = Folder::new(&[("a.png", &png([255, 0, 0, 255], [0, 255, 0, 255]))]);
    for shape in [cube(4.0), Shape::Sphere { radius: 3.0 }, Shape::Cylinder { radius: 3.0, height: 3.0 }] {
        let mut stage = Stage::new();
        stage.look(Vec3::Z * -10.0, Vec3::ZERO);
        let part = stage.add(shape.clone(), WHITE, Vec3::ZERO);
        (part.texture, part.glow) = (Some("m/a.png".into()), true);
        let picture = draw(&build(&stage, &folder.library(), Quality::Medium));
        let seen = [rgb(&picture, 135, 90), rgb(&picture, 185, 90)];
        assert!(matches!(seen, [[240..=255, ..15, _], [..15, 240..=255, _]]), "{shape:?}: {seen:?}");
    }
}

#[test]
fn a_hidden_slot_hides_what_hangs_from_it() {
    let part = ModelPart::new(Content::Shape(cube(1.0)), RED);
    let count = |visible| {
        let child = ModelPart { parent: Some("arm".into()), ..part.clone() };
        let arm = ModelPart { name: Some("arm".into()), visible, ..part.clone() };
        scene(&with_parts(vec![child, arm, part.clone()])).opaque.len()
    };
    assert_eq!([count(true), count(false)], [3, 1]);
}

#[test]
fn a_slot_on_a_bone_with_a_shared_name_is_hidden_with_that_file() {
    let (gltf, rest) = reading::rich();
    let folder = Folder::new(&[("a.glb", &gltf.glb(&rest))]);
    let file =
        |name: &str| ModelPart { name: Some(name.into()), ..ModelPart::new(Content::File("m/a.glb".into()), RED) };
    let count = |visible| {
        let held = ModelPart { parent: Some("right/hand".into()), ..ModelPart::new(Content::Shape(cube(1.0)), RED) };
        let stage = with_parts(vec![file("left"), ModelPart { visible, ..file("right") }, held]);
        build(&stage, &folder.library(), Quality::Medium).opaque.len()
    };
    assert_eq!([count(true), count(false)], [3, 1]);
}

#[test]
fn only_the_latest_images_of_cameras_are_kept() {
    for (side, kept) in [(1, 1024), (1024, 47)] {
        let (library, image) = (no_assets(), Arc::new(Image::new(side, side, Vec::new())));
        let paths: Vec<_> = (0..2000).map(|number| camera_path(&number.to_string())).collect();
        paths.iter().for_each(|path| library.put_camera_image(path, image.clone()));
        assert_eq!(Arc::strong_count(&image), 1 + kept);
        assert!(Arc::ptr_eq(&library.get(&paths[1999]), &image));
        assert!(*library.get::<Image>(&paths[0]) == Image::placeholder() && library.take_problems().is_empty());
    }
}

#[test]
fn near_and_far_choose_between_slots() {
    let part = |side| ModelPart::new(Content::Shape(cube(side)), RED);
    let mut stage = with_parts(vec![ModelPart { far: 20.0, ..part(2.0) }, ModelPart { near: 20.0, ..part(3.0) }]);
    for (distance, side) in [(19.9, 2.0), (20.0, 3.0)] {
        stage.look(Vec3::Z * distance, Vec3::ZERO);
        assert_eq!(scene(&stage).opaque.iter().map(|it| it.scale.x).collect::<Vec<_>>(), [side]);
    }
}

#[test]
fn what_is_out_of_sight_is_left_out_unless_its_shadow_is_in_it() {
    let is_kept = |side: f32, position: Vec3| {
        let mut stage = Stage::new();
        stage.add(cube(side), RED, position);
        !scene(&stage).opaque.is_empty()
    };
    let sun = scene(&Stage::new()).lights.sun_direction;
    assert!(is_kept(3.0, sun * 60.0) && is_kept(3.0, Vec3::NEG_Z * 300.0) && is_kept(3.0, vec3(104.0, 0.0, -100.0)));
    assert!(!is_kept(3.0, Vec3::Z * 300.0) && !is_kept(3.0, vec3(400.0, 0.0, -50.0)));
    assert!(!is_kept(0.1, Vec3::NEG_Z * 300.0));
}

#[test]
fn a_distant_file_has_fewer_triangles_and_the_same_size() {
    let place = |at: u16| glam::Vec2::new(f32::from(at % 65), f32::from(at / 65)) / 32.0 - 1.0;
    let (mut gltf, cells) = (Gltf::default(), (0..64 * 65).filter(|at| at % 65 < 64));
    gltf.floats(
        &(0..65 * 65).map(|at| place(at).extend(-place(at).length_squared() / 2.0).to_array()).collect::<Vec<_>>(),
    );
    gltf.shorts(
        &cells.flat_map(|at: u16| [at, at + 1, at + 65, at + 1, at + 66, at + 65]).map(|at| [at]).collect::<Vec<_>>(),
    );
    let bytes =
        gltf.glb(r#""nodes":[{"mesh":0}],"meshes":[{"primitives":[{"indices":1,"attributes":{"POSITION":0}}]}]"#);
    let [near, far] = [2.0, 40.0].map(|distance| with_file(&bytes, Vec3::Z * distance));
    assert!(triangles(&near) == 8192 && (8..400).contains(&triangles(&far)), "{}", triangles(&far));
    assert!(far.opaque[0].mesh.bounds[1].x > 0.75);
}

#[test]
fn terrain_grows_coarser_with_distance_and_has_no_cracks() {
    // Neither side is a whole number of patches.
    let (columns, rows) = (100, 130);
    let heights =
        (0..columns * rows).map(|at| ((at % columns) as f32 * 0.2).sin() * ((at / columns) as f32 * 0.13).cos());
    let field =
        Heightfield { columns, rows, size: vec3(99.0, 1.0, 129.0), heights: heights.collect(), colors: Vec::new() };
    let mut stage = Stage::new();
    stage.add(Shape::Heightfield(field.into()), RED, Vec3::ZERO);
    stage.look(vec3(0.0, 30.0, 125.0), Vec3::ZERO);
    let scenes = [Quality::Low, Quality::Medium, Quality::High].map(|quality| build(&stage, &no_assets(), quality));
    let counts = scenes.each_ref().map(triangles);
    assert!(counts[0] < counts[1] && counts[1] < counts[2] && counts[1] < 99 * 129 / 2, "{counts:?}");
    for scene in scenes {
        // Every edge within the field must be run along once in each direction.
        let mut balance = BTreeMap::new();
        for instance in &scene.opaque {
            let grid: Vec<_> =
                points(instance).map(|at| [at.x + 49.5, at.z + 64.5].map(|it| it.round() as i32)).collect();
            for [a, b, c] in instance.mesh.triangles.iter().map(|corners| corners.map(|at| grid[at as usize])) {
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
                }
            }
        }
        assert_eq!(balance.values().filter(|sum| **sum != 0).count(), 2 * (99 + 129));
    }
}

#[test]
fn too_many_slots_drop_the_farthest_with_one_message() {
    let mut stage = with_parts(vec![ModelPart::new(Content::Shape(cube(1.0)), RED); 1000]);
    let first = stage.replica.entities.remove(0);
    for position in (0..260).rev().map(|at| Vec3::Z * at as f32 * -0.1) {
        stage.replica.entities.push(tidelock_sim::ReplicaEntity {
            position,
            previous_position: position,
            ..first.clone()
        });
    }
    let library = no_assets();
    let scene = build(&stage, &library, Quality::Low);
    assert!(scene.opaque.len() == 250_000 && scene.opaque.iter().all(|it| it.position.z > -24.95));
    assert_eq!(library.take_problems().len(), 1);
}
