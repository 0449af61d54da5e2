//! No value from a script may panic, hang or spoil the rest of the picture.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use tidelock_sim::{Color, Heightfield, Shape};
use tidelock_view::{Camera, Line, Picture, Quality, Rasteriser, Renderer};

use crate::raster::dressed;
use crate::stage::{RED, Stage, changed, cube, middle};

const ODD: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30, 1e20, 9e8, -9e8, 3e4, 1e-40, 0.0, -1.0];

/// A seeded stream of numbers, of which a quarter are odd.
struct Dice(u64);

impl Dice {
    fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let roll = (self.0 >> 33) as usize;
        ODD.get(roll % (ODD.len() * 4)).copied().unwrap_or((roll % 1000) as f32 / 100.0)
    }

    fn pair(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    fn point(&mut self) -> Vec3 {
        self.pair().extend(self.number())
    }

    fn stage(&mut self) -> Stage {
        let mut stage = Stage::new();
        let (radius, height) = self.pair().into();
        let heights = (0..9).map(|_| self.number()).collect();
        let field = Heightfield { columns: 3, rows: 3, size: self.point(), heights, colors: vec![RED; 4] };
        for shape in [
            Shape::Box { size: self.point() },
            Shape::Sphere { radius },
            Shape::Capsule { radius, height },
            Shape::Cylinder { radius, height },
            Shape::Cone { radius, height },
            Shape::Heightfield(Arc::new(field)),
        ] {
            let color = Color([200, 90, 40, if self.number() > 6.0 { 100 } else { 255 }]);
            stage.add(shape, color, self.point()).rotation.x = self.number();
        }
        stage.replica.entities[0].orientation = Quat::from_xyzw(self.number(), 0.0, 0.0, self.number());
        stage.shown.camera = Some(Camera::new(self.point(), self.point(), self.number() / 4.0));
        stage.shown.drawing.environment.sun_direction = Some(self.point());
        stage.shown.drawing.environment.fog_distance = Some(self.number() * 30.0);
        stage.shown.drawing.lines.push(Line { from: self.point(), to: self.point(), width: self.number(), color: RED });
        stage
    }
}

#[test]
fn odd_numbers_anywhere_still_give_a_picture() {
    let (mut dice, mut renderer) = (Dice(7), Renderer::new());
    for round in 0..300 {
        let stage = dice.stage();
        renderer.render_scale = dice.number() / 5.0;
        let picture = stage.draw_with(&mut renderer, (97, 65));
        assert!(picture.pixels().iter().all(|pixel| pixel >> 24 == 0), "round {round}");
    }
    let valley = Stage::valley();
    renderer.render_scale = 1.0;
    assert_eq!(changed(&valley.draw_with(&mut renderer, (320, 180)), &valley.draw()), None);
}

#[test]
fn odd_numbers_in_any_part_of_a_scene_still_give_a_picture() {
    let (mut dice, mut picture) = (Dice(11), Picture::new(67, 41));
    let mut rasterisers = [Rasteriser::default(), Rasteriser::portable()];
    for round in 0..600 {
        let mut scene = dressed();
        let (a, b, [x, y, z]) = (dice.point(), dice.point(), dice.point().to_array());
        let (lights, turn) = (&mut scene.lights, Quat::from_xyzw(x, y, 0.0, z));
        let (lamp, mist, water) = (&mut scene.lamps[0], &mut scene.mists[0], &mut scene.waters[0]);
        let (decal, sprite, solid) = (&mut scene.decals[0], &mut scene.sprites[round / 16 % 2], &mut scene.opaque[0]);
        match round / 2 % 8 {
            0 => (lamp.position, lamp.color, lamp.radius, lamp.intensity, lamp.cone) = (a, b, x, y, Some((b, z))),
            1 => (mist.position, mist.radii, mist.density, mist.orientation) = (a, b, x, turn),
            2 => (water.position, water.color, water.clarity, water.waves, scene.time) = (a, b, x, y, z.into()),
            3 => (decal.position, decal.size, decal.color, decal.orientation) = (a, b, b.extend(x), turn),
            4 => (sprite.position, sprite.stretch, sprite.size, sprite.angle) = (a, b, x, y),
            5 => (solid.position, solid.scale, solid.tiling, solid.color.x) = (a, b, Vec2::new(x, y), z),
            6 => (lights.sun, lights.sky, lights.clouds, lights.night, lights.wetness) = (a, b, x, y, z),
            _ => (lights.sun_direction, lights.cloud_drift, lights.fog_density) = (a, b.truncate(), x),
        }
        scene.quality = [Quality::Low, Quality::Medium, Quality::High][round % 3];
        rasterisers[round % 2].draw(&scene, 1.0, &mut picture);
        assert!(picture.pixels().iter().all(|pixel| pixel >> 24 == 0), "round {round}");
    }
    let mut fresh = picture.clone();
    rasterisers[0].draw(&dressed(), 1.0, &mut picture);
    Rasteriser::default().draw(&dressed(), 1.0, &mut fresh);
    assert_eq!(changed(&picture, &fresh), None);
}

#[test]
fn what_cannot_be_drawn_is_left_out() {
    let mut stage = Stage::valley();
    let before = stage.draw();
    for odd in [f32::NAN, f32::INFINITY, -1e30] {
        stage.add(cube(odd), RED, Vec3::ZERO);
        stage.add(cube(5.0), RED, Vec3::X * odd);
        stage.shown.drawing.lines.push(Line { from: Vec3::ZERO, to: Vec3::Y * odd, width: 1.0, color: RED });
    }
    for (columns, rows) in [(0, 0), (1, 4), (3, 3), (u32::MAX, u32::MAX)] {
        let field = Heightfield { columns, rows, size: Vec3::ONE * 9.0, heights: vec![1.0; 4], colors: Vec::new() };
        stage.add(Shape::Heightfield(Arc::new(field)), RED, Vec3::ZERO);
    }
    assert_eq!(changed(&stage.draw(), &before), None);
}

#[test]
fn of_thousands_of_layers_the_nearest_is_seen() {
    for opacity in [255, 254] {
        let mut stage = Stage::new();
        for layer in 0..5000 {
            let color = if layer == 2500 { Color([0, 255, 0, opacity]) } else { Color([255, 0, 0, opacity]) };
            let z = if layer == 2500 { 5.0 } else { layer as f32 * -0.01 };
            stage.add(Shape::Box { size: Vec3::new(500.0, 500.0, 0.001) }, color, Vec3::Z * z).glow = true;
        }
        assert!(matches!(middle(&stage.draw()), [..=2, 253..=255, 0]));
    }
}

#[test]
fn a_picture_of_any_shape_is_filled() {
    let stage = Stage::valley();
    let mut renderer = Renderer::new();
    for (size, scale) in [((0, 0), 1.0), ((1, 300), 0.3), ((300, 1), 1.0), ((33, 33), 0.5), ((usize::MAX, 2), 1.0)] {
        renderer.render_scale = scale;
        assert!(!stage.draw_with(&mut renderer, size).pixels().contains(&0), "{size:?}");
    }
}
