//! Shapes, light and shadow.

use std::time::Duration;

use glam::{Vec3, vec3};
use tidelock_sim::{Color, EntityId, Heightfield, Shape};
use tidelock_view::{AdaptiveScale, Line, Renderer};

use crate::stage::{GREEN, RED, Stage, WHITE, changed, cube, middle, rgb};

#[test]
fn any_number_of_threads_draws_the_same_picture() {
    let stage = Stage::valley();
    for scale in [1.0, 0.7] {
        let [one, two, five] = [1, 2, 5].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let mut renderer = Renderer::new();
                renderer.render_scale = scale;
                stage.draw_with(&mut renderer, (483, 271))
            })
        });
        assert_eq!((changed(&one, &two), changed(&one, &five)), (None, None));
    }
}

#[test]
fn earlier_frames_leave_no_trace() {
    let mut renderer = Renderer::new();
    Stage::valley().draw_with(&mut renderer, (700, 500));
    let stage = Stage::valley();
    assert_eq!(changed(&stage.draw_with(&mut renderer, (320, 180)), &stage.draw()), None);
}

#[test]
fn the_nearer_surface_wins_where_shapes_cross() {
    let mut stage = Stage::new();
    for (color, yaw) in [(RED, 0.5), (GREEN, -0.5)] {
        let part = stage.add(Shape::Box { size: vec3(8.0, 4.0, 0.01) }, color, Vec3::ZERO);
        (part.rotation.y, part.glow) = (yaw, true);
    }
    let picture = stage.draw();
    assert_eq!((rgb(&picture, 140, 90), rgb(&picture, 180, 90)), ([255, 0, 0], [0, 255, 0]));
}

#[test]
fn every_shape_has_its_stated_size() {
    let (radius, height) = (5.0, 20.0);
    let mut empty = Stage::new();
    empty.look(Vec3::Z * 1000.0, Vec3::ZERO);
    // Four pixels to a metre.
    empty.shown.camera.as_mut().unwrap().fov = 2.0 * 0.0225_f32.atan();
    for (shape, tall) in [
        (Shape::Box { size: vec3(10.0, height, 1.0) }, 80),
        (Shape::Sphere { radius }, 40),
        (Shape::Capsule { radius, height }, 80),
        (Shape::Cylinder { radius, height }, 80),
        (Shape::Cone { radius, height }, 80),
    ] {
        let mut stage = empty.clone();
        stage.add(shape.clone(), RED, Vec3::ZERO);
        let [left, top, right, bottom] = changed(&stage.draw(), &empty.draw()).unwrap();
        assert!((right - left).abs_diff(40) <= 2 && (bottom - top).abs_diff(tall) <= 2, "{shape:?}");
    }
}

#[test]
fn ground_that_passes_behind_the_camera_has_no_holes_or_speckles() {
    for side in [400.0, 200_000.0] {
        let mut stage = Stage::new();
        stage.add(Shape::Box { size: vec3(side, 1.0, side) }, RED, Vec3::NEG_Y * 0.5);
        stage.look(vec3(1.0, 1.7, 2.0), vec3(-3.0, 1.7, -9.0));
        let picture = stage.draw();
        assert!(picture.pixels()[95 * 320..].iter().all(|pixel| pixel >> 16 > 220 && pixel & 0xff < 40), "{side}");
    }
}

#[test]
fn shapes_cast_shadows_unless_hidden_glowing_or_translucent() {
    let ground_under = |color: Color, glow: bool, hidden: bool| {
        let mut stage = Stage::new();
        stage.shown.drawing.environment.sun_direction = Some(vec3(1.0, 1.0, 0.0));
        stage.look(vec3(0.0, 6.0, 6.0), Vec3::ZERO);
        stage.add(cube(2.0), color, vec3(20.0, 20.0, 0.0)).glow = glow;
        stage.add(Shape::Box { size: vec3(50.0, 1.0, 50.0) }, Color([150, 150, 150, 255]), Vec3::NEG_Y * 0.5);
        stage.shown.hidden.extend(hidden.then_some(EntityId(1)));
        middle(&stage.draw())[0]
    };
    let lit = ground_under(WHITE, false, true);
    assert!(ground_under(WHITE, false, false) < lit - 50);
    assert_eq!(ground_under(WHITE, true, false), lit);
    assert_eq!(ground_under(Color([255, 255, 255, 100]), false, false), lit);
}

#[test]
fn a_translucent_part_tints_only_what_is_behind_it() {
    let seen = |z: f32| {
        let mut stage = Stage::new();
        stage.add(cube(1.0), Color([0, 255, 0, 128]), Vec3::Z * z).glow = true;
        stage.add(cube(2.0), RED, Vec3::ZERO).glow = true;
        middle(&stage.draw())
    };
    assert!(matches!(seen(3.0), [126..=129, 126..=129, 0]));
    assert_eq!(seen(-3.0), [255, 0, 0]);
}

#[test]
fn a_hill_shades_the_ground_behind_it() {
    let ground = |hill: f32| {
        let heights = (0..21 * 21).map(|at| if at % 21 == 15 { hill } else { 0.0 }).collect();
        let field = Heightfield { columns: 21, rows: 21, size: vec3(20.0, 1.0, 20.0), heights, colors: Vec::new() };
        let mut stage = Stage::new();
        stage.shown.drawing.environment.sun_direction = Some(vec3(1.0, 1.0, 0.0));
        stage.look(vec3(0.0, 6.0, 6.0), Vec3::ZERO);
        stage.add(Shape::Heightfield(field.into()), RED, Vec3::ZERO);
        middle(&stage.draw())[0]
    };
    assert_eq!(ground(3.0), ground(0.0));
    assert!(ground(8.0) < ground(0.0) - 50);
}

#[test]
fn heightfields_that_abut_are_shaded_as_one() {
    let picture = |tiles: u32| {
        let (mut stage, cells) = (Stage::new(), 8 / tiles);
        stage.shown.drawing.environment.sun_direction = Some(vec3(0.5, 1.0, 0.4));
        stage.look(vec3(4.0, 8.0, 6.0), vec3(4.0, 0.0, 4.0));
        for (left, top) in (0..tiles * tiles).map(|tile| (tile % tiles * cells, tile / tiles * cells)) {
            // A ridge along each seam, where the slopes on its two sides differ most.
            let height =
                |at: u32| -0.3 * ((left + at % (cells + 1)).abs_diff(4) + (top + at / (cells + 1)).abs_diff(4)) as f32;
            let (heights, side) = ((0..(cells + 1).pow(2)).map(height).collect(), cells as f32);
            let size = vec3(side, 1.0, side);
            let field = Heightfield { columns: cells + 1, rows: cells + 1, size, heights, colors: Vec::new() };
            stage.add(
                Shape::Heightfield(field.into()),
                RED,
                vec3(left as f32, 0.0, top as f32) + size.with_y(0.0) / 2.0,
            );
        }
        stage.draw()
    };
    let (whole, tiled) = (picture(1), picture(2));
    let differing = whole.pixels().iter().zip(tiled.pixels()).filter(|(a, b)| (*a >> 16).abs_diff(*b >> 16) > 2);
    assert!(differing.count() < 20);
}

#[test]
fn a_slanted_edge_is_smoothed() {
    let mut stage = Stage::new();
    stage.add(Shape::Box { size: vec3(100.0, 100.0, 0.0) }, GREEN, Vec3::NEG_Z).glow = true;
    stage.add(Shape::Sphere { radius: 3.0 }, RED, Vec3::ZERO).glow = true;
    let mixed = stage.draw().pixels().iter().filter(|pixel| (30..226).contains(&(*pixel >> 16))).count();
    // Of about 300 pixels around it.
    assert!((130..300).contains(&mixed), "{mixed}");
}

#[test]
fn fog_hides_what_is_beyond_its_distance() {
    let mut stage = Stage::new();
    let sky = middle(&stage.draw());
    stage.add(cube(2.0), RED, Vec3::ZERO);
    assert_ne!(middle(&stage.draw()), sky);
    stage.shown.drawing.environment.fog_distance = Some(8.0);
    assert_eq!(middle(&stage.draw()), sky);
}

#[test]
fn a_thin_line_shows_from_either_end_unless_it_is_covered() {
    for end in [vec3(5.0, 0.0, 0.0), vec3(-5.0, 0.0, 0.0), vec3(5.0, 0.0, 30.0)] {
        let mut stage = Stage::new();
        stage.shown.drawing.lines.push(Line { from: -end, to: end, width: 0.0, color: RED });
        assert!(middle(&stage.draw())[2] < 100, "{end}");
        stage.add(cube(1.0), GREEN, Vec3::Z * 3.0).glow = true;
        assert_eq!(middle(&stage.draw()), [0, 255, 0]);
    }
}

#[test]
fn an_entity_is_drawn_between_its_last_two_places() {
    let mut stage = Stage::new();
    stage.add(cube(1.0), RED, Vec3::X * 4.0).glow = true;
    stage.replica.entities[0].previous_position = Vec3::X * -4.0;
    let picture = stage.draw_between(&mut Renderer::new(), (320, 180), 0.5);
    assert_eq!(middle(&picture), [255, 0, 0]);
}

#[test]
fn with_no_camera_the_overview_finds_the_entities() {
    let mut stage = Stage::default();
    stage.add(cube(400.0), RED, vec3(5000.0, 0.0, -900.0));
    assert!(matches!(middle(&stage.draw()), [150..=255, ..110, ..110]));
}

#[test]
fn a_reduced_world_stays_close_to_the_full_one() {
    let (stage, mut renderer) = (Stage::valley(), Renderer::new());
    let full = stage.draw_with(&mut renderer, (640, 360));
    renderer.render_scale = 0.5;
    let half = stage.draw_with(&mut renderer, (640, 360));
    let green = |pixel: &u32| pixel >> 8 & 0xff;
    let error: u32 = full.pixels().iter().zip(half.pixels()).map(|(a, b)| green(a).abs_diff(green(b))).sum();
    assert!(error > 0 && error < 3 * 640 * 360, "{error}");
}

#[test]
fn a_saved_picture_reads_back() {
    let (picture, folder) = (Stage::valley().draw(), tempfile::tempdir().unwrap());
    let path = folder.path().join("shot.png");
    picture.save_png(&path).unwrap();
    let mut bytes = vec![0; 320 * 180 * 3];
    let file = std::io::Cursor::new(std::fs::read(path).unwrap());
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut bytes).unwrap();
    assert_eq!(bytes[(150 * 320 + 77) * 3..][..3], rgb(&picture, 77, 150));
}

#[test]
fn the_quality_gives_way_before_the_scale_goes_under_three_quarters() {
    let budget = Duration::from_millis(16);
    let mut scale = AdaptiveScale::new(budget);
    let mut settle = |load: f32, steps: usize| {
        let last = (0..15 * steps).map(|_| scale.update(budget.mul_f32(load))).fold(0.0, |_, scale| scale);
        (last, scale.is_eased())
    };
    assert_eq!(settle(1.2, 4), (0.75, false));
    assert_eq!(settle(1.2, 1), (0.75, true));
    assert_eq!(settle(2.0, 9), (0.5, true));
    assert_eq!(settle(0.9, 9), (0.5, true));
    assert_eq!(settle(0.7, 9), (0.75, true));
    assert_eq!(settle(0.5, 9), (1.0, false));
}
