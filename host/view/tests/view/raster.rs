//! All that a scene can hold, drawn from plain data.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use tidelock_assets::Image;
use tidelock_view::scene::{Decal, Instance, Lamp, Lights, Mesh, Mist, Sprite, Vertex, View, Water};
use tidelock_view::{Camera, Picture, Quality, Rasteriser, Scene};

use crate::stage::{changed, middle, rgb};

const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = vec4(0.0, 1.0, 0.0, 1.0);
const GREY: Vec4 = vec4(0.5, 0.5, 0.5, 1.0);

fn scene(eye: Vec3, target: Vec3) -> Scene {
    let (sun, sky, horizon) = (Vec3::ONE, vec3(0.2, 0.4, 0.8), vec3(0.7, 0.8, 0.9));
    let lights = Lights { sun_direction: vec3(0.0, 0.8, 0.6), sun, sky, horizon, ..Lights::default() };
    Scene::empty(View::of(&Camera::new(eye, target, 1.0)).unwrap(), lights)
}

/// Seen from ten metres along +Z, where a metre is 16.5 pixels.
fn ahead() -> Scene {
    scene(Vec3::Z * 10.0, Vec3::ZERO)
}

/// A grey floor, seen from ten metres above.
fn above() -> Scene {
    let mut scene = scene(vec3(0.0, 10.0, 0.01), Vec3::ZERO);
    scene.opaque.push(level(40.0, 0.0, GREY));
    scene
}

/// A square that faces +Z.
fn square(side: f32, z: f32, color: Vec4) -> Instance {
    let corners = [vec2(0.0, 1.0), Vec2::ONE, vec2(1.0, 0.0), Vec2::ZERO];
    let vertex = |uv: Vec2| Vertex { position: vec3(uv.x - 0.5, 0.5 - uv.y, 0.0), normal: Vec3::Z, color, uv };
    let mesh = Mesh::new(corners.map(vertex).into(), vec![[0, 1, 2], [0, 2, 3]], true);
    Instance { scale: Vec3::splat(side), ..Instance::new(mesh, Vec3::Z * z) }
}

fn glowing(side: f32, z: f32, color: Vec4) -> Instance {
    Instance { glow: true, ..square(side, z, color) }
}

fn level(side: f32, y: f32, color: Vec4) -> Instance {
    Instance { position: Vec3::Y * y, orientation: Quat::from_rotation_x(-FRAC_PI_2), ..square(side, 0.0, color) }
}

/// An image of 64 by 64 texels.
fn image(texel: impl Fn(usize, usize) -> u32) -> Option<Arc<Image>> {
    Some(Arc::new(Image::new(64, 64, (0..64 * 64).map(|at| texel(at % 64, at / 64)).collect())))
}

/// Red at the top left, green at the top right, blue at the bottom left, and clear at the bottom right.
fn quarters() -> Option<Arc<Image>> {
    image(|x, y| [0xffff_0000, 0xff00_ff00, 0xff00_00ff, 0][x / 32 + y / 32 * 2])
}

fn around_the_middle(picture: &Picture) -> [[u8; 3]; 4] {
    [(140, 70), (180, 70), (140, 110), (180, 110)].map(|(x, y)| rgb(picture, x, y))
}

fn sprite(z: f32, color: Vec4) -> Sprite {
    Sprite { position: Vec3::Z * z, size: 5.0, stretch: Vec3::ZERO, angle: 0.0, color, additive: false, texture: None }
}

fn sea(y: f32) -> Water {
    Water { position: Vec3::Y * y, size: None, color: vec3(0.0, 0.2, 0.6), clarity: 4.0, waves: 0.0 }
}

fn lamp(position: Vec3) -> Lamp {
    Lamp { position, color: Vec3::X, intensity: 2.0, radius: 5.0, cone: None }
}

fn decal(color: Vec4) -> Decal {
    let orientation = Quat::from_rotation_x(-FRAC_PI_2);
    Decal { position: Vec3::ZERO, orientation, size: vec3(5.0, 5.0, 1.0), color, texture: None }
}

fn mist(z: f32) -> Mist {
    Mist { position: Vec3::Z * z, orientation: Quat::IDENTITY, radii: Vec3::splat(2.0), color: Vec3::Y, density: 0.4 }
}

fn draw_with(mut rasteriser: Rasteriser, scene: &Scene, scale: f32) -> Picture {
    let mut picture = Picture::new(320, 180);
    rasteriser.draw(scene, scale, &mut picture);
    picture
}

fn draw(scene: &Scene) -> Picture {
    draw_with(Rasteriser::default(), scene, 1.0)
}

/// The picture of a scene after a change.
fn with(scene: &Scene, change: impl FnOnce(&mut Scene)) -> Picture {
    let mut scene = scene.clone();
    change(&mut scene);
    draw(&scene)
}

/// The mean difference between the channels of two pictures.
fn difference(one: &Picture, other: &Picture) -> f32 {
    let bytes = |picture: &Picture| picture.pixels().iter().flat_map(|pixel| pixel.to_le_bytes()).collect::<Vec<_>>();
    let total: u32 = bytes(one).into_iter().zip(bytes(other)).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
    total as f32 / (one.pixels().len() * 3) as f32
}

/// Something of every kind.
pub fn dressed() -> Scene {
    let mut scene = scene(vec3(3.0, 3.0, 10.0), Vec3::Y);
    (scene.lights.clouds, scene.lights.wetness, scene.lights.night) = (0.5, 0.5, 0.5);
    (scene.lights.fog_density, scene.time) = (0.005, 3.0);
    scene.opaque.push(Instance { texture: quarters(), two_sided: true, ..square(4.0, 0.0, Vec4::ONE) });
    scene.opaque.push(level(9.0, 0.0, GREY));
    scene.translucent.push(square(2.0, 3.0, GREEN.with_w(0.5)));
    scene.lamps.push(Lamp { cone: Some((Vec3::NEG_Y, 0.5)), ..lamp(vec3(2.0, 2.0, 2.0)) });
    scene.mists.push(mist(-1.0));
    scene.waters.push(Water { waves: 0.4, ..sea(-0.3) });
    scene.decals.push(Decal { texture: quarters(), ..decal(Vec4::ONE) });
    scene.sprites.push(Sprite { texture: quarters(), ..sprite(1.0, GREY.with_w(0.5)) });
    scene.sprites.push(Sprite { size: 0.1, stretch: Vec3::Y, ..sprite(4.0, RED) });
    scene
}

#[test]
fn a_texture_is_upright_and_has_holes_at_every_quality() {
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        let mut scene = Scene { quality, ..ahead() };
        scene.opaque = vec![Instance { texture: quarters(), ..glowing(5.0, 0.0, Vec4::ONE) }];
        scene.opaque.push(glowing(9.0, -1.0, Vec4::ONE));
        assert_eq!(around_the_middle(&draw(&scene)), [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]], "{quality:?}");
    }
}

#[test]
fn a_texture_too_fine_to_see_is_drawn_as_its_mean() {
    let texture = image(|x, y| if (x + y) % 2 == 0 { 0xffff_ffff } else { 0xff00_0000 });
    let wall = Instance { texture, tiling: Vec2::splat(23.3), ..glowing(30.0, 0.0, Vec4::ONE) };
    let picture = with(&ahead(), |scene| scene.opaque.push(wall));
    assert!(picture.pixels().iter().all(|pixel| (120..136).contains(&(pixel & 255))));
}

#[test]
fn the_sun_shines_through_the_holes_in_a_texture() {
    let mut scene = above();
    scene.lights.sun_direction = Vec3::Y;
    let open = around_the_middle(&draw(&scene));
    scene.opaque.push(Instance { texture: quarters(), ..level(5.0, 12.0, Vec4::ONE) });
    let shaded = around_the_middle(&draw(&scene));
    assert!((0..3).all(|corner| shaded[corner][0] < open[corner][0] - 40), "{shaded:?}");
    assert_eq!(shaded[3], open[3]);
}

#[test]
fn only_a_two_sided_face_is_seen_from_behind_and_it_is_lit_as_a_front() {
    let back = Instance { orientation: Quat::from_rotation_y(FRAC_PI_2 * 2.0), ..square(4.0, 0.0, RED) };
    assert_eq!(changed(&with(&ahead(), |scene| scene.opaque.push(back.clone())), &draw(&ahead())), None);
    let front = middle(&with(&ahead(), |scene| scene.opaque.push(square(4.0, 0.0, RED))));
    let back = middle(&with(&ahead(), |scene| scene.opaque.push(Instance { two_sided: true, ..back })));
    assert!(front[0] > 200 && back[0].abs_diff(front[0]) < 4, "{front:?} {back:?}");
}

#[test]
fn what_is_additive_only_adds() {
    let mut scene = ahead();
    scene.opaque.push(glowing(9.0, -3.0, RED));
    let face = Instance { additive: true, ..glowing(2.0, 0.0, GREEN) };
    assert_eq!(middle(&with(&scene, |scene| scene.translucent.push(face))), [255, 255, 0]);
    let spark = Sprite { additive: true, ..sprite(0.0, GREEN) };
    assert!(matches!(middle(&with(&scene, |scene| scene.sprites.push(spark))), [255, 250..=255, 0]));
}

#[test]
fn a_lamp_lights_as_far_as_its_radius_and_a_spot_light_only_its_cone() {
    let unlit = draw(&above());
    let width = |cone| {
        let picture = with(&above(), |scene| scene.lamps.push(Lamp { cone, ..lamp(Vec3::Y * 3.0) }));
        changed(&picture, &unlit).map(|[left, _, right, _]| (right - left) as f32 / 16.5)
    };
    assert!((7.0..8.1).contains(&width(None).unwrap()));
    assert!((2.8..3.6).contains(&width(Some((Vec3::NEG_Y, 0.866))).unwrap()));
    assert_eq!(width(Some((Vec3::Y, 0.5))), None);
}

#[test]
fn lamps_elsewhere_do_not_crowd_out_one_that_is_near() {
    let alone = with(&above(), |scene| scene.lamps.push(lamp(Vec3::Y)));
    let crowded = with(&above(), |scene| {
        scene.lamps = vec![lamp(Vec3::Y * 7.0); 100];
        scene.lamps.push(lamp(Vec3::Y));
    });
    assert!(middle(&alone)[0] > middle(&draw(&above()))[0] + 30);
    assert_eq!(changed(&crowded, &alone), None);
}

#[test]
fn a_decal_is_upright_marks_only_what_is_in_its_box_and_covers_older_ones() {
    let (scene, marked) = (above(), Decal { texture: quarters(), ..decal(Vec4::ONE) });
    let seen = around_the_middle(&with(&scene, |scene| scene.decals.push(marked.clone())));
    assert!((0..3).all(|corner| seen[corner][corner] > 200 && seen[corner][(corner + 1) % 3] < 60), "{seen:?}");
    assert_eq!(seen[3], around_the_middle(&draw(&scene))[3]);
    let lifted = with(&scene, |scene| scene.decals.push(Decal { position: Vec3::Y, ..marked }));
    assert_eq!(changed(&lifted, &draw(&scene)), None);
    let piled = with(&scene, |scene| scene.decals = [vec![decal(RED); 50], vec![decal(GREEN)]].concat());
    assert!(matches!(middle(&piled), [..60, 200..=255, _]));
}

#[test]
fn a_mist_hides_what_is_behind_it_by_the_depth_of_fog_between() {
    let red = |z: f32| {
        let mut scene = ahead();
        (scene.opaque, scene.mists) = (vec![glowing(9.0, 0.0, RED)], vec![mist(z)]);
        middle(&draw(&scene))[0]
    };
    // Through the middle, a ray meets two thirds of the density for four metres.
    assert!((80..105).contains(&red(3.0)) && (145..160).contains(&red(0.0)), "{} {}", red(3.0), red(0.0));
    assert_eq!(red(-3.0), 255);
}

#[test]
fn water_hides_more_of_its_bed_the_deeper_it_is() {
    let red = |depth: f32| middle(&with(&above(), |scene| scene.waters.push(sea(depth))))[0];
    assert_eq!(red(-1.0), middle(&draw(&above()))[0]);
    assert!(red(-1.0) > red(0.3) && red(0.3) > red(1.0) + 20 && red(5.0) < 20);
}

#[test]
fn a_pool_has_its_size_and_a_sea_reaches_the_horizon() {
    let pool = with(&above(), |scene| scene.waters.push(Water { size: Some(vec2(4.0, 2.0)), ..sea(5.0) }));
    let [left, top, right, bottom] = changed(&pool, &draw(&above())).unwrap();
    assert!((right - left).abs_diff(132) <= 2 && (bottom - top).abs_diff(66) <= 2);
    let [left, top, right, bottom] =
        changed(&with(&ahead(), |scene| scene.waters.push(sea(-2.0))), &draw(&ahead())).unwrap();
    assert_eq!([left, top, right, bottom], [0, 90, 320, 180]);
}

#[test]
fn waves_move_with_time_and_a_mirror_does_not() {
    let moves = |waves: f32| {
        let scene = Scene { waters: vec![Water { waves, ..sea(-2.0) }], ..ahead() };
        difference(&draw(&scene), &with(&scene, |scene| scene.time = 1.0))
    };
    assert!(moves(0.0) == 0.0 && moves(0.5) > 1.0);
}

#[test]
fn under_water_what_is_far_is_lost() {
    let red = |z: f32| {
        let scene = Scene { waters: vec![sea(5.0)], opaque: vec![glowing(4.0, z, RED)], ..ahead() };
        middle(&draw(&scene))[0]
    };
    assert!(red(9.5) > 130 && red(-15.0) < 10, "{} {}", red(9.5), red(-15.0));
}

#[test]
fn water_dims_a_sprite_below_it_and_not_one_above() {
    let red = |y: f32| {
        let (mut scene, position) = (above(), Vec3::Y * y);
        (scene.waters, scene.sprites) = (vec![sea(5.0)], vec![Sprite { position, ..sprite(0.0, RED) }]);
        middle(&draw(&scene))[0]
    };
    assert!(red(6.0) > 250 && (40..160).contains(&red(4.0)), "{} {}", red(6.0), red(4.0));
}

#[test]
fn sprites_and_translucent_faces_are_laid_in_order_behind_what_is_opaque() {
    let seen = |z: f32| {
        let mut scene = ahead();
        (scene.opaque, scene.translucent) =
            (vec![glowing(9.0, -5.0, Vec4::W)], vec![glowing(2.0, 0.0, GREEN.with_w(0.5))]);
        middle(&with(&scene, |scene| scene.sprites.push(sprite(z, RED))))
    };
    assert!(matches!(seen(2.0), [250..=255, ..5, 0]));
    assert!(matches!(seen(-2.0), [120..=130, 125..=130, 0]));
    assert!(matches!(seen(-6.0), [0, 125..=130, 0]));
}

#[test]
fn a_sprite_shows_its_texture_upright_and_a_streak_is_long_and_thin() {
    let marked = Sprite { texture: quarters(), ..sprite(0.0, Vec4::ONE) };
    let seen = around_the_middle(&with(&ahead(), |scene| scene.sprites.push(marked)));
    assert_eq!(seen, [[255, 0, 0], [0, 255, 0], [0, 0, 255], around_the_middle(&draw(&ahead()))[3]]);
    let rain = Sprite { size: 0.04, stretch: Vec3::Y * 2.0, ..sprite(0.0, RED) };
    let [left, top, right, bottom] =
        changed(&with(&ahead(), |scene| scene.sprites.push(rain)), &draw(&ahead())).unwrap();
    assert!(right - left <= 2 && (45..=67).contains(&(bottom - top)), "{:?}", [left, top, right, bottom]);
}

#[test]
fn clouds_cover_their_share_of_the_sky_and_drift() {
    let sky = scene(Vec3::ZERO, vec3(0.0, 1.0, -1.0));
    let covered = |clouds: f32| {
        let (cloudy, clear) = (with(&sky, |scene| scene.lights.clouds = clouds), draw(&sky));
        cloudy.pixels().iter().zip(clear.pixels()).filter(|(a, b)| a != b).count() * 100 / (320 * 180)
    };
    assert!(covered(0.1) < 15 && (15..80).contains(&covered(0.5)) && covered(1.0) > 98);
    let cloudy = Scene { lights: Lights { clouds: 0.5, ..sky.lights }, ..sky };
    assert!(difference(&draw(&cloudy), &with(&cloudy, |scene| scene.lights.cloud_drift = Vec2::X * 200.0)) > 3.0);
}

#[test]
fn stars_come_out_at_night_around_the_moon() {
    let mut sky = scene(Vec3::ZERO, vec3(0.0, 0.8, 0.6));
    (sky.lights.sky, sky.lights.horizon, sky.lights.sun) = (Vec3::ZERO, Vec3::ZERO, Vec3::splat(0.3));
    let specks = |picture: &Picture| picture.pixels()[..320 * 50].iter().filter(|pixel| *pixel & 255 > 50).count();
    let night = with(&sky, |scene| scene.lights.night = 1.0);
    assert!(specks(&draw(&sky)) == 0 && specks(&night) > 5 && middle(&night)[2] > 180);
}

#[test]
fn wet_ground_is_darker() {
    assert!(middle(&with(&above(), |scene| scene.lights.wetness = 1.0))[0] < middle(&draw(&above()))[0] - 10);
}

#[test]
fn terrain_has_a_grain_that_stays_where_it_is() {
    let mut scene = above();
    let (smooth, floor) = (draw(&scene), scene.opaque[0].mesh.clone());
    scene.opaque[0].mesh = Mesh::new(floor.vertices.clone(), floor.triangles.clone(), false);
    let reds = |picture: &Picture, from: usize| (from..from + 200).map(|x| rgb(picture, x, 20)[0]).collect::<Vec<_>>();
    let spread = |reds: Vec<u8>| reds.iter().max().unwrap() - reds.iter().min().unwrap();
    let rough = draw(&scene);
    assert!(spread(reds(&rough, 40)) > spread(reds(&smooth, 40)) + 5);
    // By twenty pixels.
    let moved = with(&scene, |scene| scene.view.eye.x += 20.0 * 10.0 / (scene.view.zoom * 180.0));
    assert!(reds(&moved, 20).into_iter().zip(reds(&rough, 40)).all(|(a, b)| a.abs_diff(b) <= 2));
}

#[test]
fn a_dressed_scene_is_the_same_on_any_number_of_threads() {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, three] = [1, 3].map(|threads| pool(threads).install(|| draw(&dressed())));
    assert_eq!(changed(&one, &three), None);
}

#[test]
fn every_processor_and_quality_draws_nearly_the_same() {
    for scale in [1.0, 0.75] {
        let [best, portable] =
            [Rasteriser::default(), Rasteriser::portable()].map(|it| draw_with(it, &dressed(), scale));
        assert!(difference(&best, &portable) < 0.2, "{}", difference(&best, &portable));
    }
    for quality in [Quality::Low, Quality::High] {
        let change = difference(&draw(&dressed()), &with(&dressed(), |scene| scene.quality = quality));
        assert!(change > 0.0 && change < 4.0, "{quality:?}: {change}");
    }
}
